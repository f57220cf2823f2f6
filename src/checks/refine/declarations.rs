//! Compares everything but the functions' bodies: structs, data, externs, and which functions there are.
//!
//! Claim: the module has just the source's functions, each with its signature and mode, and its structs and
//! the bytes of its data. Each is worked out from the source and compared, and what is left over on either
//! side is an error.

use bumpalo::Bump;
use rustc_hash::{FxHashMap, FxHashSet};

use super::modes::{Calls, Modes};
use sysi_ir::abi::{self, Layouts, platform};
use sysi_ir::form::Build;
use sysi_ir::graph::sysi as ir;
use sysi_ir::text::Print;
use sysi_ir::tree::checked::*;
use sysi_ir::tree::stated::Contracts;
use sysi_ir::tree::{Op, Signatures};
use sysi_ir::{Attributes, Code, Diagnostic, Mode, Name, Privilege, Scalar, Span, Type};
use sysi_smt::Key;

pub struct Declarations<'a> {
    program: Program<'a>,
    pub layouts: Layouts,
    pub signatures: Signatures<'a>,
    pub contracts: Contracts<'a>,
    /// With the definition of `sysi_cells_free`.
    pub functions: FxHashMap<Name, &'a Fn<'a>>,
    pub data: FxHashMap<Name, &'a Data<'a>>,
    modes: Modes,
    /// The target and the structs, as text.
    types: String,
}

fn signature(params: &[Param], result: Type) -> ir::Signature {
    let params = params.iter().map(|&Param { mode, name, ty, .. }| ir::Param { mode, name, ty });
    ir::Signature { params: params.collect(), result }
}

impl<'a> Declarations<'a> {
    pub fn new(
        arena: &'a Bump,
        program: &Program<'a>,
        entries: &[String],
        gates: &[String],
    ) -> Declarations<'a> {
        let (helper, layouts) = (cells_free(arena), Layouts::of_module(program));
        let (mut functions, mut data) = (FxHashMap::from_iter([(helper.name, helper)]), FxHashMap::default());
        for &decl in program.decls {
            match decl {
                Decl::Fn(function) => _ = functions.insert(function.name, function),
                Decl::Data(datum) => _ = data.insert(datum.name, datum),
                Decl::Struct(_) | Decl::Extern(_) | Decl::SpecFn(_) | Decl::Lemma(_) => {}
            }
        }
        let fields = |name| {
            layouts
                .fields(name)
                .iter()
                .map(|field| format!("{} {} ", field.name, field.ty))
                .collect::<String>()
        };
        let structs: String = layouts
            .structs()
            .map(|(name, it)| format!("({name} {} {:?} {})", it.align, it.variants, fields(name)))
            .collect();
        let (modes, types) =
            (Modes::new(&functions, entries, gates), format!("{} {structs}", program.target));
        Declarations {
            program: *program,
            layouts,
            signatures: program.signatures(),
            contracts: Contracts::of(program),
            functions,
            data,
            modes,
            types,
        }
    }

    /// The symbol that a call of a `fn` or `extern` goes to.
    pub fn symbol(&self, from: Privilege, callee: Name) -> Name {
        if self.functions.contains_key(&callee) {
            self.modes.symbol(from, callee)
        } else {
            abi::symbol(callee)
        }
    }

    /// Adds all that the check of this function sees of the source to a key.
    pub fn describe(&self, function: &ir::Function, key: &mut Key) {
        let source = self.functions[&function.source.name];
        key.add(&self.types).add_text(widen_decl(&Bump::new(), &Decl::Fn(source)).print());
        let stated = self.contracts.within(source);
        key.add((&stated.on_entry, stated.at_heads.values().collect::<Vec<_>>()));
        for callee in Calls::of(source).callees {
            let (params, result) = self.signatures[&callee];
            key.add((
                self.symbol(function.mode, callee),
                signature(params, result),
                self.contracts.result_of(callee),
            ));
        }
    }

    pub fn compare(&self, module: &ir::Module) -> Vec<Diagnostic> {
        if module.target != self.program.target {
            let message = format!(
                "the module is for {}, and the source was checked for {}",
                module.target, self.program.target
            );
            return vec![Diagnostic::error(Code::Refine, Span::NONE, message)];
        }
        let mut errors = Vec::new();
        let mut require = |holds: bool, span: Span, name: Name, otherwise: &str| {
            errors.extend(
                (!holds).then(|| Diagnostic::error(Code::Refine, span, format!("`{name}` {otherwise}"))),
            )
        };
        self.compare_structs(module, &mut require);
        self.compare_data(module, &mut require);
        self.compare_externs(module, &mut require);
        self.compare_functions(module, &mut require);
        errors
    }

    fn compare_structs(&self, module: &ir::Module, require: &mut impl FnMut(bool, Span, Name, &str)) {
        let attributes_of =
            |decl: &Decl| if let Decl::Struct(it) = decl { Some((it.name, it.attributes)) } else { None };
        let structs: FxHashMap<_, _> = self.program.decls.iter().filter_map(attributes_of).collect();
        for ir::Struct { span, name, attributes, members } in &module.structs {
            let fields = self
                .layouts
                .get(*name)
                .map(|layout| layout.fields.iter().map(|field| (field.name, field.ty)));
            let same =
                fields.is_some_and(|fields| fields.eq(members.iter().map(|member| (member.name, member.ty))));
            let same = same && (structs.get(name) == Some(attributes));
            require(same, *span, *name, "is not the source's struct of that name");
        }
    }

    fn compare_data(&self, module: &ir::Module, require: &mut impl FnMut(bool, Span, Name, &str)) {
        let mut declared: FxHashMap<_, _> =
            self.data.values().map(|&data| (abi::symbol(data.name), data)).collect();
        for datum @ &ir::Data { span, name, writable, size, align, .. } in &module.data {
            let given = datum.bytes.as_slice();
            let Some(data) = declared.remove(&name) else {
                let is_text =
                    name == abi::text_symbol(datum.bytes) && size as usize == given.len() && !writable;
                require(is_text, span, name, "is no constant, global or string of the source");
                continue;
            };
            let stated = data.attributes.align.unwrap_or(1);
            let shape =
                (data.writable, self.layouts.size(data.ty), self.layouts.full_align(data.ty).max(stated));
            let attributes = Attributes { align: None, ..data.attributes };
            require(datum.attributes == attributes, span, name, "differs from the source in its attributes");
            require(
                shape == (writable, size, align),
                span,
                name,
                "differs from the source in size, alignment or being writable",
            );
            let mut bytes = vec![0; given.len()];
            let same = self.write(&mut bytes, &mut FxHashMap::default(), (0, data.ty), data.value).is_some()
                && bytes == given;
            require(same, span, name, "does not hold the bytes that the source gives it");
        }
        for decl in self.program.decls {
            if let Decl::Data(data) = decl {
                let is_missing = data.writable && declared.contains_key(&abi::symbol(data.name));
                require(!is_missing, data.span, data.name, "is missing from the module");
            }
        }
    }

    /// Fails if a byte that is not zero lies past the end. `whole` says where the constants that are
    /// parts of this one already stand in full.
    fn write(
        &self,
        bytes: &mut [u8],
        whole: &mut FxHashMap<Name, usize>,
        (offset, ty): (u32, Type),
        value: Datum,
    ) -> Option<()> {
        match value {
            Datum::Zero(_) => Some(()),
            Datum::Text(_) => None,
            Datum::Number(number) => {
                let own = number.value.to_le_bytes().into_iter().take(self.layouts.size(ty) as usize);
                let mut set = (offset as usize..).zip(own).filter(|&(_, byte)| byte != 0);
                set.try_for_each(|(at, byte)| bytes.get_mut(at).map(|place| *place = byte))
            }
            Datum::Parts(node) => {
                let mut parts = self.layouts.parts(ty).zip(node.parts);
                parts.try_for_each(|((at, ty), &part)| self.write(bytes, whole, (offset + at, ty), part))
            }
            Datum::Same(node) => {
                let (start, size) = (offset as usize, self.layouts.size(ty) as usize);
                let fits = start + size <= bytes.len();
                match whole.get(&node.name).filter(|_| fits) {
                    Some(&first) => bytes.copy_within(first..first + size, start),
                    None => self.write(bytes, whole, (offset, ty), self.data[&node.name].value)?,
                }
                whole.extend(fits.then_some((node.name, start)));
                Some(())
            }
        }
    }

    fn compare_externs(&self, module: &ir::Module, require: &mut impl FnMut(bool, Span, Name, &str)) {
        let mut allowed = FxHashMap::default();
        for platform::Function { symbol, params, result } in platform::ALL {
            let params =
                params.iter().map(|&(name, ty)| ir::Param { mode: Mode::Value, name: name.into(), ty });
            allowed.insert(Name::new(symbol), ir::Signature { params: params.collect(), result });
        }
        for decl in self.program.decls {
            allowed.extend(match decl {
                Decl::Extern(it) => Some((abi::symbol(it.name), signature(it.params, it.result))),
                Decl::Fn(it) if self.modes.gates.contains(&it.name) => {
                    Some((platform::gate_symbol(it.name), signature(it.params, it.result)))
                }
                Decl::Struct(_) | Decl::Fn(_) | Decl::SpecFn(_) | Decl::Lemma(_) | Decl::Data(_) => None,
            });
        }
        for ir::Extern { span, name, signature } in &module.externs {
            require(
                allowed.get(name) == Some(signature),
                *span,
                *name,
                "is no extern of the source or the platform with that signature",
            );
        }
    }

    fn compare_functions(&self, module: &ir::Module, require: &mut impl FnMut(bool, Span, Name, &str)) {
        let instrs = module.functions.iter().flat_map(|function| function.each_instr());
        let called: FxHashSet<_> = instrs
            .filter_map(|instr| if let ir::Instr::Call(call) = instr { Some(call.callee) } else { None })
            .collect();
        for function @ &ir::Function { span, name, exported, mode, .. } in &module.functions {
            let twin = function.source.twin;
            let Some(source) =
                self.functions.get(&function.source.name).filter(|_| !twin || called.contains(&name))
            else {
                require(false, span, name, "is in the module, but not in the source");
                continue;
            };
            let (symbol, privilege) = match twin {
                true => (platform::twin_symbol(source.name), Privilege::Kernel),
                false => (abi::function_symbol(source.name), self.modes.of(source.name)),
            };
            require(
                name == symbol,
                span,
                name,
                "is not the symbol of the function that it names as its source",
            );
            require(mode == privilege, span, name, "runs in the wrong mode");
            let is_local = source.library || source.attributes.local;
            require(exported != is_local, span, name, "is exported just if the source exports it");
            let attributes = Attributes { local: false, ..source.attributes };
            require(
                function.attributes == attributes,
                span,
                name,
                "differs from the source in its attributes",
            );
            require(
                function.signature == signature(source.params, source.result),
                span,
                name,
                "differs from the source in its signature",
            );
        }
        let present: FxHashSet<_> = module.functions.iter().map(|function| function.name).collect();
        for decl in self.program.decls {
            if let Decl::Fn(it) = decl {
                require(
                    present.contains(&abi::function_symbol(it.name)),
                    it.span,
                    it.name,
                    "is missing from the module",
                );
            }
        }
    }
}

/// What `cells-free` means: `(for (i 0 (len cells)) (free (get cells i)))`, and then the row is freed.
fn cells_free(arena: &Bump) -> &Fn<'_> {
    let (span, ty, (cells, container)) = (Span::NONE, Type::I64, platform::CELLS_FREE.params[0]);
    let (cells, name) = (Name::new(cells), Name::new("i"));
    let (var, place) = (|name| arena.node(Var { span, name }), |name| arena.node(PlaceVar { span, name }));
    let int = |value| arena.node(Int { span, ty: Scalar::I64, value });
    let binary = |op, rhs| arena.node(Binary { span, op, ty, lhs: var(name), rhs });
    let free = |value| arena.node(Free { span, ty: Type::TEXT, value });
    let cell = arena.node(PlaceElement { span, container, base: place(cells), index: var(name) });
    let each = arena.node(Loop {
        span,
        test: binary(Op::Lt, arena.node(Len { span, container, place: place(cells) })),
        clauses: &[],
        body: free(arena.node(Read { span, ty: Type::TEXT, place: cell })),
        step: arena.node(Set { span, ty, place: place(name), value: binary(Op::Add, int(1)) }),
    });
    let body = arena.list([arena.node(Let { span, name, ty, value: int(0) }), each, free(var(cells))]);
    arena.alloc(Fn {
        span,
        name: platform::CELLS_FREE.symbol.into(),
        library: true,
        attributes: Attributes::default(),
        params: arena.list([Param { span, mode: Mode::Value, name: cells, ty: container }]),
        result: Type::Unit,
        clauses: &[],
        body: arena.node(Do { span, body }),
    })
}
