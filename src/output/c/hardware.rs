//! Devices, the processor's own instructions and handlers, in the words of GCC and Clang.

use sysi_ir::abi::hardware::{Instruction, MSTATUS_MIE};
use sysi_ir::graph::sysi::{Data, Module};
use sysi_ir::{Name, Target};

use super::names::{data_name, function_name};

/// `volatile` orders a device's accesses only among themselves, so a barrier stands on each side of one.
pub const BARRIER: &str = "#ifdef __GNUC__
#define SYSI_BARRIER() __asm__ __volatile__(\"\" ::: \"memory\")
#else
#include <stdatomic.h>
#define SYSI_BARRIER() atomic_signal_fence(memory_order_seq_cst)
#endif
";
const DEVICES: &str = "#define SYSI_DEVICE(name, type) \\
    SYSI_HELPER sysi_word sysi_device_load_##name(sysi_word at) { \\
        SYSI_BARRIER(); type word = *(volatile type *)SYSI_POINTER(at); SYSI_BARRIER(); return (sysi_word)word; } \\
    SYSI_HELPER void sysi_device_store_##name(sysi_word at, sysi_word word) { \\
        SYSI_BARRIER(); *(volatile type *)SYSI_POINTER(at) = (type)word; SYSI_BARRIER(); }
SYSI_DEVICE(i8, int8_t) SYSI_DEVICE(i16, int16_t) SYSI_DEVICE(i32, int32_t) SYSI_DEVICE(i64, int64_t)
SYSI_DEVICE(u8, uint8_t) SYSI_DEVICE(u16, uint16_t) SYSI_DEVICE(u32, uint32_t)
";

/// The definitions that `code` needs.
pub fn macros(code: &str) -> String {
    if code.contains("sysi_device_") { [BARRIER, DEVICES].concat() } else { String::new() }
}

/// The body of a function whose parameter is `value`, or `place`. `.insn` needs no extension in `-march`.
pub fn assembly(instruction: Instruction) -> String {
    let signed = |number: u16| (i32::from(number) << 20) >> 20;
    let csr = |function: u8, number| format!(".insn i 0x73, {function}, zero, %0, {}", signed(number));
    let fence_i = ".insn i 0x0F, 1, zero, zero, 0";
    let (text, input) = match instruction {
        Instruction::CsrRead(number) => {
            let read =
                format!("\".insn i 0x73, 2, %0, zero, {}\" : \"=r\"(value) : : \"memory\"", signed(number));
            return format!("intptr_t value;\n    __asm__ __volatile__({read});\n    return value;");
        }
        Instruction::Mark(..) => return "return value;".into(),
        Instruction::Keep(_) => (String::new(), Some("place".into())),
        Instruction::CsrWrite(number) => (csr(1, number), Some("value".into())),
        Instruction::CsrSet(number) => (csr(2, number), Some("value".into())),
        Instruction::CsrClear(number) => (csr(3, number), Some("value".into())),
        Instruction::EnableInterrupts => (csr(2, 0x300), Some(MSTATUS_MIE.to_string())),
        Instruction::Fence => ("fence".into(), None),
        Instruction::FenceInstructions => (fence_i.into(), None),
        Instruction::Wait => ("wfi".into(), None),
        Instruction::Jump => (format!("fence; {fence_i}; jr %0"), Some("value".into())),
    };
    let input = input.map_or(String::new(), |input: String| format!("\"r\"((uintptr_t){input})"));
    format!("__asm__ __volatile__(\"{text}\" : : {input} : \"memory\");")
}

/// The function on words that stands for an instruction.
pub fn instruction(instruction: Instruction, takes_pair: bool, target: Target) -> String {
    let (param, result) = instruction.signature(target);
    let (params, unused) = match (matches!(instruction, Instruction::Keep(_)), takes_pair) {
        (true, true) => ("sysi_word place, sysi_word length", "(void)length;\n    "),
        (true, false) => ("sysi_word place", ""),
        (false, _) => (if param.is_some() { "sysi_word value" } else { "void" }, ""),
    };
    let (result, name) =
        (if result.has_value() { "sysi_word" } else { "void" }, function_name(instruction.symbol()));
    format!("static {result} {name}({params}) {{\n    {unused}{}\n}}\n", assembly(instruction))
}

/// What the program's trap vector jumps to.
pub fn handler(symbol: Name) -> String {
    format!(
        "\n__attribute__((interrupt, aligned(4))) void {symbol}(void) {{\n    {}();\n}}\n",
        function_name(symbol)
    )
}

/// A datum that lies at an address.
pub fn placed(data: &Data) -> Option<String> {
    Some(format!("#define {} SYSI_POINTER({:#x}u)\n", data_name(data.name, false), data.attributes.at?))
}

/// C's start-up knows nothing of placed data, so `main` clears it.
pub fn clear_placed(module: &Module) -> String {
    let cleared = module.data.iter().filter(|data| data.writable && !data.attributes.noinit);
    cleared
        .filter_map(|data| Some(format!("sysi_clear({:#x}u, {});\n    ", data.attributes.at?, data.size)))
        .collect()
}
