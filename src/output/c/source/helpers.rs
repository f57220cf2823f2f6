//! What the program's text leans on. Each helper is written only if it is used.

use super::Printer;
use crate::types::scalar;
use sysi_ir::abi::hardware::Instruction;
use sysi_ir::tree::Op;
use sysi_ir::{Scalar, Type};

const FIXED: &[(&str, &str)] = &[
    ("sysp_alloc", "void *sysp_alloc(int64_t count, int64_t size);\n"),
    ("sysp_free", "void sysp_free(void *pointer);\n"),
    ("sysp_irq_save", "uintptr_t sysp_irq_save(void);\n"),
    ("sysp_irq_restore", "void sysp_irq_restore(uintptr_t state);\n"),
    ("SYSI_TEXT", "#define SYSI_TEXT(text) ((struct sysp_ref_u8){(const uint8_t *)text, sizeof text - 1})\n"),
    (
        "SYSI_FROM",
        "/* An empty buffer's pointer may be null, to which C adds nothing, not even 0. */\n#define SYSI_FROM(pointer, index) ((index) != 0 ? (pointer) + (index) : (pointer))\n",
    ),
    (
        "SYSI_MAY_NOT_END",
        "/* C lets a compiler drop a loop that never ends, unless it has an effect. */\n#ifdef __GNUC__\n#define SYSI_MAY_NOT_END() __asm__ __volatile__(\"\")\n#else\n#define SYSI_MAY_NOT_END() do { volatile char turn = 0; (void)turn; } while (0)\n#endif\n",
    ),
    (
        "sysi_copy_bytes",
        "static inline void sysi_copy_bytes(void *to, const void *from, size_t size) {\n    for (size_t i = 0; i < size; i++) ((unsigned char *)to)[i] = ((const unsigned char *)from)[i];\n}\n",
    ),
    (
        "sysi_zero_bytes",
        "static inline void sysi_zero_bytes(void *to, size_t size) {\n    for (size_t i = 0; i < size; i++) ((unsigned char *)to)[i] = 0;\n}\n",
    ),
    ("barrier", crate::hardware::BARRIER),
    ("float options", crate::FLOAT_OPTIONS),
    ("words", crate::PRELUDE),
    ("floats on words", crate::FLOATS),
];

impl Printer<'_, '_> {
    pub(super) fn helper(&mut self, name: &'static str) -> &'static str {
        (name == "floats on words").then(|| self.helper("words"));
        let text = FIXED.iter().find(|it| it.0 == name).expect("a known helper").1;
        self.helpers.entry(name.into()).or_insert_with(|| text.into());
        name
    }

    /// Clang warns of a `static inline` function that is not used, and not every one that another needs is.
    pub(super) fn inline_function(&mut self, name: &str, result: &str, params: &str, body: &str) -> String {
        let text = || format!("SYSI_INLINE {result} {name}({params}) {{\n    {body}\n}}\n");
        let attribute = "#ifdef __GNUC__\n#define SYSI_INLINE static inline __attribute__((unused))\n#else\n#define SYSI_INLINE static inline\n#endif\n";
        self.helpers.entry("SYSI_INLINE".into()).or_insert_with(|| attribute.into());
        self.helpers.entry(name.into()).or_insert_with(text);
        name.into()
    }

    pub(super) fn extreme(&mut self, op: Op, ty: Type) -> String {
        let (c_type, name) = (self.types.of(ty), format!("sysi_{op}_{}", self.types.tag(ty)));
        let body = format!("return a {} b ? a : b;", if op == Op::Min { "<" } else { ">" });
        self.inline_function(&name, &c_type, &format!("{c_type} a, {c_type} b"), &body)
    }

    pub(super) fn allocator(&mut self, ty: Type) -> String {
        let (pair, element) = (self.types.of(ty), self.types.of(ty.element().expect("a buffer or cells")));
        let body = format!(
            "return ({pair}){{{}(len > 1 ? len : 1, sizeof({element})), len}};",
            self.helper("sysp_alloc")
        );
        self.inline_function(
            &self.types.tag(ty).replacen("sysp_", "sysi_new_", 1),
            &pair,
            "int64_t len",
            &body,
        )
    }

    /// `volatile` orders a device's accesses only among themselves, so a barrier stands on each side of one.
    pub(super) fn device_access(&mut self, way: &str, ty: Scalar) -> String {
        let (name, ty) = (format!("sysi_mmio_{way}_{}", self.types.tag(ty.into())), scalar(ty));
        self.helper("barrier");
        let (result, params, access, end) = match way {
            "load" => (
                ty.as_str(),
                String::new(),
                format!("{ty} value = *(volatile {ty} *)address;"),
                "\n    return value;",
            ),
            _ => ("void", format!(", {ty} value"), format!("*(volatile {ty} *)address = value;"), ""),
        };
        self.inline_function(
            &name,
            result,
            &format!("uintptr_t address{params}"),
            &format!("SYSI_BARRIER();\n    {access}\n    SYSI_BARRIER();{end}"),
        )
    }

    pub(super) fn instruction(&mut self, instruction: Instruction) -> String {
        let (param, result) = instruction.signature(self.layouts.target);
        let (mut result_type, mut statement) =
            (self.types.of(result), crate::hardware::assembly(instruction));
        let params = if matches!(instruction, Instruction::Keep(_)) {
            "const void *place".into()
        } else {
            param.map_or("void".into(), |ty| format!("{} value", self.types.of(ty)))
        };
        if result == Type::Never {
            (result_type, statement) = (format!("_Noreturn {result_type}"), statement + "\n    for (;;) {}");
        }
        self.inline_function(instruction.symbol().as_str(), &result_type, &params, &statement)
    }
}
