//! Checks a module: names, operand shapes, that each value is defined once and dominates its uses,
//! and that each access names a region that allows it.
//!
//! Claim: in a module that passes, every run defines a value before it reads it, since the definition dominates the
//! use. So the checks may look up any name, label or value.

use rustc_hash::{FxHashMap, FxHashSet};

use super::any::*;
use super::{Cfg, FORMAT_VERSION, Label, Value};
use crate::abi::{Convention, Layouts};
use crate::ir::{Code, Diagnostic, Dialect, Mode, Name, Region, Span, Type, Width, limits};

type Checked<T = ()> = Result<T, Diagnostic>;

fn require(holds: bool, span: Span, message: impl FnOnce() -> String) -> Checked {
    if holds { Ok(()) } else { Err(Diagnostic::error(Code::Ir, span, message())) }
}

/// The first mistake of each function.
pub fn validate(module: &Module, dialect: Dialect) -> Vec<Diagnostic> {
    let globals = match Globals::of(module) {
        Ok(globals) => globals,
        Err(error) => return vec![error],
    };
    let check = |function: &Function| {
        let error = Body::check(&globals, function, dialect).err()?;
        Some(Diagnostic { message: format!("in `{}`, {}", function.name, error.message), ..error })
    };
    module.functions.iter().filter_map(check).collect()
}

struct Globals {
    data: FxHashSet<Name>,
    callees: FxHashMap<Name, (Convention, Type)>,
}

impl Globals {
    fn of(module: &Module) -> Checked<Globals> {
        require((1..=FORMAT_VERSION).contains(&module.version), Span::NONE, || {
            format!(
                "this module has format version {}, and this compiler reads up to {FORMAT_VERSION}",
                module.version
            )
        })?;
        let mut layouts = Layouts::new(module.target);
        for Struct { span, name, attributes, members } in &module.structs {
            require(layouts.get(*name).is_none(), *span, || format!("`{name}` is declared twice"))?;
            let added =
                layouts.add(*name, *attributes, members.iter().map(|member| (member.name, member.ty)));
            added.map_err(|why| Diagnostic::error(Code::Ir, *span, why))?;
        }
        let mut symbols = FxHashSet::default();
        let mut declare = |name: Name, span| {
            let text = name.as_str();
            let is_symbol = text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
                && !text.starts_with(|c: char| c.is_ascii_digit());
            require(is_symbol, span, || {
                format!("`{name}` is not a symbol, which has only letters, digits and `_`")
            })?;
            require(symbols.insert(name), span, || format!("`{name}` is declared twice"))
        };
        let mut stored = 0;
        for data in &module.data {
            declare(data.name, data.span)?;
            stored += if (data.writable || data.attributes.at.is_some()) && data.bytes.as_slice().is_empty() {
                0
            } else {
                u64::from(data.size)
            };
            require(stored <= 2 * limits::DATA_BYTES, data.span, || "there is too much data".into())?;
            require(data.bytes.as_slice().len() <= data.size as usize, data.span, || {
                "there are more bytes than `size`".into()
            })?;
            check_extent(data.size, (data.align, sysi_base::Attributes::MOST_ALIGNED), data.span)?;
            data.attributes
                .check_datum(data.writable, data.bytes)
                .map_err(|why| Diagnostic::error(Code::Ir, data.span, why))?;
        }
        let mut callees = FxHashMap::default();
        let externs = module.externs.iter().map(|node| (node.span, node.name, &node.signature));
        for (span, name, signature) in
            externs.chain(module.functions.iter().map(|node| (node.span, node.name, &node.signature)))
        {
            declare(name, span)?;
            let types = signature
                .params
                .iter()
                .map(|param| param.ty)
                .chain(Some(signature.result).filter(|ty| ty.has_value()));
            types
                .into_iter()
                .try_for_each(|ty| layouts.check(ty))
                .map_err(|why| Diagnostic::error(Code::Ir, span, why))?;
            callees.insert(name, (Convention::of(&layouts, signature), signature.result));
        }
        Ok(Globals { data: module.data.iter().map(|data| data.name).collect(), callees })
    }
}

fn check_extent(size: u32, (align, most): (u32, u32), span: Span) -> Checked {
    require(align.is_power_of_two() && align <= most, span, || {
        format!("an alignment is a power of two up to {most}")
    })?;
    require(u64::from(size) < limits::TYPE_BYTES, span, || "a size is below 2^31".into())
}

struct Body<'m> {
    globals: &'m Globals,
    function: &'m Function,
    cfg: Cfg,
    /// By number, each value with its block, and its place there: 0 for a parameter.
    definitions: FxHashMap<usize, (Value, Label, usize)>,
    /// Whether each named region may be written.
    regions: FxHashMap<Name, bool>,
    slots: FxHashSet<Name>,
}

impl<'m> Body<'m> {
    fn check(globals: &'m Globals, function: &'m Function, dialect: Dialect) -> Checked {
        let (span, convention) = (function.span, &globals.callees[&function.name].0);
        Body::check_labels(function)?;
        let (definitions, regions, slots) = Default::default();
        let mut body = Body { globals, function, cfg: function.cfg(), definitions, regions, slots };
        let (wanted, given) = (convention.arguments.len(), function.blocks[0].params.len());
        require(wanted == given, span, || {
            format!("the signature has {wanted} words, but the entry block takes {given}")
        })?;
        require(body.cfg.predecessors[0].is_empty(), span, || "an edge leads to the entry block".into())?;
        let lent = convention.lent().map(|lent| (lent.name, lent.mode != Mode::Ref));
        for (name, writable) in lent.chain(function.slots.iter().map(|slot| (slot.name, true))) {
            require(body.regions.insert(name, writable).is_none(), span, || {
                format!("two regions are called `{name}`")
            })?;
        }
        function
            .slots
            .iter()
            .try_for_each(|slot| check_extent(slot.size, (slot.align, Layouts::MOST_KEPT), span))?;
        body.slots = function.slots.iter().map(|slot| slot.name).collect();
        function.blocks.iter().try_for_each(|block| body.define(block))?;
        function.blocks.iter().try_for_each(|block| {
            require(
                dialect != Dialect::Sysi || body.cfg.is_reachable(block.label),
                block.end.span(),
                || format!("{} is unreachable", block.label),
            )?;
            body.block(block, convention)
        })
    }

    fn check_labels(function: &Function) -> Checked {
        require(!function.blocks.is_empty(), function.span, || "there is no block".into())?;
        let mut labels = FxHashSet::default();
        for block in &function.blocks {
            require(labels.insert(block.label), block.end.span(), || {
                format!("two blocks are called {}", block.label)
            })?;
        }
        for block in &function.blocks {
            block.end.edges().iter().try_for_each(|edge| {
                require(labels.contains(&edge.label), block.end.span(), || {
                    format!("there is no block {}", edge.label)
                })
            })?;
        }
        let in_place = function.blocks.iter().enumerate().all(|(at, block)| block.label.index() == at);
        require(in_place, function.span, || "a block's label is not its position".into())
    }

    fn define(&mut self, block: &PooledBlock) -> Checked {
        let params = block.params.iter().map(|value| (value, 0, block.end.span()));
        let results = self.function.instrs[block.body]
            .iter()
            .zip(1..)
            .flat_map(|(instr, at)| instr.results().iter().map(move |value| (value, at, instr.span())));
        params.chain(results).try_for_each(|(&value, at, span)| {
            require(self.definitions.insert(value.index(), (value, block.label, at)).is_none(), span, || {
                format!("{value} is defined twice")
            })
        })
    }

    fn check_uses<'v>(
        &self,
        values: impl IntoIterator<Item = &'v Value>,
        (block, at): (Label, usize),
        span: Span,
    ) -> Checked {
        values.into_iter().try_for_each(|value| {
            let definition = self.definitions.get(&value.index()).filter(|defined| defined.0 == *value);
            require(definition.is_some(), span, || format!("{value} is never defined"))?;
            let dominates = |&(_, home, defined): &(Value, Label, usize)| match home == block {
                true => defined < at,
                false => !self.cfg.is_reachable(block) || self.cfg.dominates(home, block),
            };
            require(definition.is_some_and(dominates), span, || {
                format!("the definition of {value} does not dominate its use in {block}")
            })
        })
    }

    fn block(&self, block: &PooledBlock, convention: &Convention) -> Checked {
        if let Some(cut) = &block.cut {
            self.check_uses(cut.operands(), (block.label, 1), cut.span)?;
            let hinted = |var: &Var| {
                cut.hint.iter().any(
                    |home| matches!(home, Home::Ssa(ssa) if ssa.name == var.name && ssa.values == var.values),
                )
            };
            require(cut.vars.iter().all(hinted), cut.span, || {
                "the cut's `vars` and its `hint` disagree".into()
            })?;
        }
        for (instr, at) in self.function.instrs[block.body].iter().zip(1..) {
            self.check_uses(instr.operands(), (block.label, at), instr.span())?;
            self.instr(instr, at == block.body.len() && matches!(block.end, Terminator::Unreachable(_)))?;
        }
        let span = block.end.span();
        self.check_uses(block.end.operands(), (block.label, block.body.len() + 1), span)?;
        for Edge { label, args } in block.end.edges() {
            let (wanted, given) = (self.function.block(*label).params.len(), args.len());
            require(wanted == given, span, || {
                format!("{label} takes {wanted} values, but is given {given}")
            })?;
        }
        match &block.end {
            Terminator::Switch(switch) => {
                require(!switch.edges.is_empty(), span, || "a `switch` has no edge".into())
            }
            Terminator::Return(_) if self.function.signature.result == Type::Never => {
                require(false, span, || "a `never` function returns".into())
            }
            Terminator::Return(Return { values, .. }) => {
                let wanted = convention.results.len();
                require(values.len() == wanted, span, || {
                    format!("the result has {wanted} words, not {}", values.len())
                })
            }
            Terminator::Jump(_) | Terminator::Br(_) | Terminator::Unreachable(_) => Ok(()),
        }
    }

    fn region(&self, region: Region, writes: bool, span: Span) -> Checked {
        let writable = match region {
            Region::Named(name) => self.regions.get(&name).copied(),
            Region::Heap | Region::Shared | Region::Const => Some(region != Region::Const),
        };
        require(writable.is_some(), span, || format!("`{region}` is no slot or parameter"))?;
        require(!writes || writable == Some(true), span, || format!("the region `{region}` is read-only"))
    }

    fn instr(&self, instr: &Instr, ends_function: bool) -> Checked {
        let span = instr.span();
        let ordered = |range: &Option<Range>| {
            require(range.as_ref().is_none_or(|range| range.lo <= range.hi), span, || {
                "a range is empty".into()
            })
        };
        let block = |size: u32, align: u32| {
            check_extent(size, (align, Layouts::MOST_KEPT), span).and_then(|()| {
                require(size.is_multiple_of(align), span, || {
                    "the size is no multiple of the alignment".into()
                })
            })
        };
        match instr {
            Instr::Let(Let { op, .. }) => match op {
                Op::Binary(node) => ordered(&node.range),
                Op::Sext(node) => require(node.width.is_signed() && node.width != Width::I64, span, || {
                    "`sext` takes `i8`, `i16` or `i32`".into()
                }),
                Op::Float(Float { op, .. }) if op.keeps_bits() => {
                    require(false, span, || format!("a float is its bits, so there is no `{op}`"))
                }
                Op::Float(Float { op, operands }) => require(operands.len() == op.arity(), span, || {
                    format!("`{op}` takes {} operands", op.arity())
                }),
                Op::SlotAddress(node) => require(self.slots.contains(&node.name), span, || {
                    format!("there is no slot `{}`", node.name)
                }),
                Op::DataAddress(node) => require(self.globals.data.contains(&node.name), span, || {
                    format!("there is no data `{}`", node.name)
                }),
                Op::Load(node) => self.region(node.region, false, span).and(ordered(&node.range)),
                Op::Const(_) | Op::DeviceLoad(_) | Op::GetVar(_) => Ok(()),
            },
            Instr::Store(node) => self.region(node.region, true, span),
            Instr::Copy(node) => block(node.size, node.align)
                .and(self.region(node.to_region, true, span))
                .and(self.region(node.from_region, false, span)),
            Instr::Clear(node) => block(node.size, node.align).and(self.region(node.region, true, span)),
            Instr::Call(call) => self.call(call, ends_function),
            Instr::DeviceStore(_) | Instr::SetVar(_) | Instr::Anchor(_) => Ok(()),
        }
    }

    fn call(&self, Call { span, callee, args, lends, results }: &Call, ends_function: bool) -> Checked {
        let found = self.globals.callees.get(callee);
        let (convention, result) = found
            .ok_or_else(|| Diagnostic::error(Code::Ir, *span, format!("there is no function `{callee}`")))?;
        let counts = [
            ("arguments", convention.arguments.len(), args.len()),
            ("lent regions", convention.lent().count(), lends.len()),
            ("results", convention.results.len(), results.len()),
        ];
        for (what, wanted, given) in counts {
            require(wanted == given, *span, || {
                format!("`{callee}` has {wanted} {what}, but this call has {given}")
            })?;
        }
        require(*result != Type::Never || ends_function, *span, || {
            format!("`{callee}` does not return, so `unreachable` must follow")
        })?;
        convention
            .lent()
            .zip(lends)
            .try_for_each(|(lent, &region)| self.region(region, lent.mode != Mode::Ref, *span))
    }
}
