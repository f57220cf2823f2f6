//! Keeps a header's names and the C library's macros out of each other's way.

use super::names::{is_listed, may_be_built_in};

/// Macros without parameters, of ISO C and POSIX, that have a lower-case letter or fit no family below.
const OBJECTS: &str = "errno stdin stdout stderr complex imaginary noreturn math_errhandling L_tmpnam L_ctermid \
    P_tmpdir h_errno h_addr st_atime st_mtime st_ctime sa_handler sa_sigaction si_pid si_uid si_addr si_status \
    si_value si_code si_band si_fd s6_addr d_fileno sched_priority ifr_name ifr_addr ifr_flags I BUFSIZ NAN \
    INFINITY CHAR_BIT LONG_BIT WORD_BIT CLOCKS_PER_SEC TIME_UTC WEOF DECIMAL_DIG ONCE_FLAG_INIT NDEBUG NSIG \
    LITTLE_ENDIAN BIG_ENDIAN BYTE_ORDER PAGE_SIZE PAGESIZE F_OK R_OK W_OK X_OK WNOHANG WUNTRACED FD_SETSIZE MAXFLOAT";
/// How the other macros start, which have only capitals, digits and `_` but for those of `<inttypes.h>`.
const FAMILIES: &str = "SIG FLT_ DBL_ LDBL_ FE_ FP_ LC_ SEEK_ EXIT_ ATOMIC_ HUGE_ MATH_ M_ O_ F_ S_I SA_ CLOCK_ \
    POLL PROT_ MAP_ AF_ PF_ SO_ SOCK_ MSG_ IP_ PTHREAD_ STDIN_ STDOUT_ STDERR_";
/// Macros with parameters, which replace only the name of a function.
const FUNCTIONS: &str = "assert getc getchar setjmp alloca va_arg va_start va_end va_copy kill_dependency \
    fpclassify signbit major minor makedev htons htonl ntohs ntohl basename timeradd timersub timercmp";
/// Functions and types of the C library that a constant might well be named after.
const DECLARED: &str = "time clock read write open close link signal raise select remove rename div rand random \
    system sleep pause alarm access sync pipe dup nice kill wait send bind listen accept poll stat daylight timezone \
    environ optind uint ulong ushort";
/// Members of C++'s standard classes that a constant might well be named after.
const MEMBERS: &str = "max_size value_type size_type max_length bucket_count load_factor max_load_factor max_digits10 \
    max_exponent min_exponent word_size state_size block_size default_seed table_size use_count file_size";

/// Whether the C library may have a macro that would replace this name wherever it stands. It errs towards yes.
pub fn may_be_replaced(name: &str) -> bool {
    let is_capitals = !name.contains(char::is_lowercase);
    let is_error_number = name.len() > 2 && name.starts_with('E') && !name.contains('_');
    let is_family = FAMILIES.split_whitespace().any(|start| name.starts_with(start));
    let is_limit = name.ends_with("_MAX") || name.ends_with("_MIN");
    is_listed(OBJECTS, name)
        || is_capitals && (is_error_number || is_family || is_limit)
        || ["PRI", "SCN"].iter().any(|start| name.starts_with(start))
}

pub fn may_replace_function(name: &str) -> bool {
    may_be_replaced(name) || is_listed(FUNCTIONS, name) || may_be_built_in(sysi_ir::Name::new(name))
}

/// Whether a macro of this name would be likely to replace a member or a variable of other code. One
/// that is named after a function stays a macro, since anything else would clash with its declaration.
pub fn is_common_word(name: &str) -> bool {
    let is_word = name.contains(char::is_lowercase) && !name.contains('_');
    (is_word || is_listed(MEMBERS, name)) && !is_listed(DECLARED, name) && !super::names::is_built_in(name)
}

/// Wherever one of `names` is a macro already, `body` has it with a `_` at its end. `only_members`
/// says that a name is only that of fields and parameters.
pub fn renaming(names: &[String], only_members: impl Fn(&str) -> bool, body: &str) -> String {
    let (mut before, mut after) = (String::new(), String::new());
    for name in names {
        // glibc defines each stream as itself, which does a member no harm.
        let is_harmless = ["stdin", "stdout", "stderr"].contains(&name.as_str()) && only_members(name);
        let unless = if is_harmless { " && !defined(__GLIBC__)" } else { "" };
        before += &format!(
            "#if defined({name}){unless}\n#pragma push_macro(\"{name}\")\n#undef {name}\n\
             #define {name} {name}_\n#define SYSP_RENAMED_{name}\n#endif\n"
        );
        after += &format!(
            "#ifdef SYSP_RENAMED_{name}\n#undef SYSP_RENAMED_{name}\n#pragma pop_macro(\"{name}\")\n#endif\n"
        );
    }
    format!("{before}{body}{after}")
}
