//! The classic faults, planted in the assembly of a library. All but the last two still compute the right result.

use crate::support::{Run, Scratch, sysi};

const SOURCE: &str = "(fn choose ((c (secret bool)) (a (secret w32)) (b (secret w32))) (secret w32) (select c a b))
    (fn lower ((a (secret w32)) (b (secret w32))) (secret w32) (inline never) (min a b))
    (fn differ ((a (secret w32)) (b (secret w32)) (c (secret w32)) (d (secret w32))) (secret bool) (!= (| (^ a b) (^ c d)) 0))
    (fn first ((ref table (array w32 4)) (s (secret w32))) w32 (get table 0))
    (fn loaded ((ref key (array (secret w32) 4))) (secret w32) (get key 1))
    (fn called ((a (secret w32))) (secret w32) (+ (lower a 9) 1))
    (global key-word (secret w32) 5) (fn shared () (secret w32) (atomic key-word key-word))
    (fn in-row ((ref row (buf (secret w32)))) (secret w32) (requires (> (len row) 0)) (get row 0))
    (struct Held (count w32) (row (buf (secret w32))))
    (fn in-struct ((ref held Held)) (secret w32) (requires (> (len held.row) 0)) (get held.row 0))
    (const KEYS (array (secret w32) 2) (new (array (secret w32) 2) 5 6)) (fn in-constant ((at w32)) (secret w32) (get KEYS (& at 1)))
    (extern fetch ((mut key (array (secret w32) 2))) unit)
    (fn from-extern () (secret w32) (let key (zero (array (secret w32) 2))) (fetch key) (get key 1))
    (fn store ((mut key (array (secret w32) 64)) (at w32) (s (secret w32))) unit (inline never) (put key (& at 63) s))
    (fn copied ((at w32) (s (secret w32))) (secret w32)
      (let key (zero (array (secret w32) 64))) (store key at s) (let other key) (store other 0 0) (store key 0 0) (get other 9))
    (fn concealed ((a w32)) (secret w32) a)
    (fn mixed ((a (secret w32)) (b (secret w32))) (secret w32) (scrub) (+ (lower a b) b))
    (fn forget ((mut key (secret w32))) unit (wipe key))";

const SKIP: &str = "beqz a0, 1f; addi t3, t3, 1; 1:";

pub fn are_caught() {
    let scratch = Scratch::new();
    let (source, options) = (scratch.write("a.sysp", SOURCE), ["--target", "rv32im"]);
    sysi()
        .args(["build", "--emit", "asm", "-o"])
        .arg(scratch.path("a.s"))
        .args(options)
        .arg(&source)
        .succeeds();
    let text = std::fs::read_to_string(scratch.path("a.s")).unwrap();
    let validate = |function: &str, change: &dyn Fn(&str) -> String| {
        let start = text.find(&format!("\n{function}:\n")).unwrap() + function.len() + 3;
        let end = start + text[start..].find(".size").unwrap();
        let body: String = text[start..end]
            .lines()
            .map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ") + "\n")
            .collect();
        let changed = scratch.write("b.s", format!("{}{}\n{}", &text[..start], change(&body), &text[end..]));
        sysi()
            .args(["build", "--emit", "obj", "-o"])
            .arg(scratch.path("b.o"))
            .args(options)
            .arg(changed)
            .succeeds();
        sysi().args(["validate", "--binary"]).arg(scratch.path("b.o")).args(options).arg(&source).outcome()
    };
    // With no fault the code passes, and only the later comparison with a fresh object fails.
    validate("choose", &str::to_owned).expect_stderr("in its layout or its symbols");
    let branch = "a branch depends on a secret";
    for (function, body, why) in [
        ("choose", "beqz a0, 1f; mv a2, a1; 1: mv a0, a2; ret", branch),
        ("lower", "bgeu a1, a0, 1f; mv a0, a1; 1: ret", branch),
        ("differ", "xor a0, a0, a1; bnez a0, 1f; xor a0, a2, a3; 1: snez a0, a0; ret", branch),
        ("first", "sub a1, a1, a1; add a0, a0, a1; lw a0, 0(a0); ret", "an address depends on a secret"),
        ("first", "divu a1, a0, a1; lw a0, 0(a0); ret", "a division depends on a secret"),
        ("first", "sub a1, a1, a1; add ra, ra, a1; lw a0, 0(a0); ret", "a jump depends on a secret"),
        ("first", "beqz t4, 1f; addi t3, t3, 1; 1: lw a0, 0(a0); ret", branch),
        ("loaded", &format!("lw a0, 4(a0); {SKIP} ret"), branch),
        ("concealed", &format!("ori a0, a0, 0; {SKIP} ret"), branch),
    ] {
        validate(function, &|_| body.into()).expect_status(1).expect_stderr(why);
    }
    let before_return = |function: &str, code: &str| {
        validate(function, &|body| {
            body.replace(
                "ret
",
                &format!(
                    "{code} ret
"
                ),
            )
        })
        .expect_status(1)
    };
    for function in ["called", "shared", "in_row", "in_struct", "in_constant", "from_extern", "copied"] {
        before_return(function, SKIP).expect_stderr(branch);
    }
    before_return("called", &format!("xori a0, a0, 0; {SKIP}"))
        .expect_stderr("does nothing that a module can");
    let scrubbing =
        |from: &str, to: &str| validate("mixed", &|body| body.replacen(from, to, 1)).expect_status(1);
    scrubbing("tail sysi_op_scrub", "ret").expect_stderr("returns without scrubbing");
    scrubbing("tail sysi_op_scrub", "addi a2, a2, -4; tail sysi_op_scrub").expect_stderr("bytes of stack");
    scrubbing("tail sysi_op_scrub", "mv a1, a0; tail sysi_op_scrub")
        .expect_stderr("a secret is left in `a1`");
    scrubbing("tail sysi_op_scrub", "mv s1, a0; tail sysi_op_scrub").expect_stderr("the saved register `s1`");
    validate("forget", &|_| "ret".into()).expect_status(1).expect_stderr("error[validate]");
}
