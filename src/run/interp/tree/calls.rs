//! Calls functions, with places before `laid-out` and with words after.

use super::*;
use sysi_ir::Mode;
use sysi_ir::abi;

impl<'a> Interpreter<'a, '_, '_> {
    pub(super) fn call(
        &mut self,
        span: Span,
        callee: Name,
        into: Option<Place<'a>>,
        args: &[Arg<'a>],
    ) -> Run {
        let decl = self.decls[&callee];
        let (params, result) = decl.signature().expect("a valid callee");
        let result = into.map_or(Ok(0), |place| self.locate(place, result).map(|cell| cell.address))?;
        for &arg in args {
            match arg {
                Arg::Value(arg) => self.expr(arg.value).map(|words| self.operands.push(words))?,
                Arg::Lend(&ArgLend { place, .. }) | Arg::Give(&ArgGive { place, .. }) => {
                    self.prepare(place)?
                }
            }
        }
        let cells = args.iter().zip(params).rev().map(|(&arg, param)| self.argument(arg, param));
        let mut cells = cells.collect::<Run<smallvec::SmallVec<[Cell; 8]>>>()?;
        cells.reverse();
        self.check_apart(span, params, &cells)?;
        self.enter(span, decl, &cells, result)
    }

    fn check_apart(&mut self, span: Span, params: &[Param], cells: &[Cell]) -> Run<()> {
        let mut lent: Vec<(Mode, std::ops::Range<i64>)> = Vec::new();
        for (param, &cell) in params
            .iter()
            .zip(cells)
            .filter(|(it, _)| self.contracts && matches!(it.mode, Mode::Ref | Mode::Mut))
            .collect::<Vec<_>>()
        {
            let bytes = match cell.ty {
                Type::Buf(_) => self
                    .elements(span, cell)
                    .map(|[first, length]| first..self.element(cell.ty, first, length).address)?,
                ty => cell.address..cell.address + i64::from(self.layouts.size(ty)),
            };
            let overlaps =
                |other: &std::ops::Range<i64>| other.start.max(bytes.start) < other.end.min(bytes.end);
            if lent.iter().any(|(mode, other)| [*mode, param.mode].contains(&Mode::Mut) && overlaps(other)) {
                return Err(broken(Code::Alias, span, "two arguments overlap"));
            }
            lent.push((param.mode, bytes));
        }
        Ok(())
    }

    /// The memory that the parameter will name.
    fn argument(&mut self, arg: Arg<'a>, &Param { mode, ty, .. }: &Param) -> Run<Cell> {
        let span = arg.span();
        let address = match arg {
            Arg::Value(node) => {
                let value = self.operand();
                self.temporary(node, span, ty, &value)?
            }
            Arg::Lend(node) if node.ty != ty => {
                let pair = self.find(node.place, node.ty).and_then(|array| self.elements(span, array))?;
                self.temporary(node, span, ty, &pair)?
            }
            Arg::Lend(&ArgLend { place, .. }) | Arg::Give(&ArgGive { place, .. }) => {
                self.find(place, ty)?.address
            }
        };
        let is_shared_already = matches!(arg, Arg::Lend(ArgLend { place: Place::Global(_), .. }));
        if mode == Mode::Shared && !is_shared_already {
            self.check_shared_invariant(Cell { ty, address })?;
        }
        Ok(Cell { ty, address })
    }

    pub(super) fn enter(&mut self, span: Span, decl: Decl<'a>, cells: &[Cell], result: i64) -> Run {
        let (params, _) = decl.signature().expect("a valid callee");
        let variables = params.iter().map(|param| param.name).zip(cells.iter().copied()).collect();
        self.in_frame(span, Frame { variables, result, ..Frame::default() }, |this| {
            this.under_contract(span, decl, |this| match decl {
                Decl::Fn(function) => this.body(function),
                Decl::Extern(function)
                    if this.has_adversary()
                        && (!function.library
                            || abi::hardware::Instruction::of_symbol(function.name).is_some_and(|it| {
                                it != abi::hardware::Instruction::Jump && !it.is_inert()
                            })) =>
                {
                    this.play_extern(span, function)
                }
                _ => {
                    let words = cells.iter().map(|&cell| this.read(span, cell)).collect::<Run<Vec<_>>>()?;
                    this.call_words(span, decl.name(), &words.iter().flatten().copied().collect::<Vec<_>>())
                }
            })
        })
    }

    pub(super) fn call_words(&mut self, span: Span, callee: Name, words: &[i64]) -> Run {
        let Decl::Fn(function) = self.decls[&callee] else {
            return Ok(self.world.call(span, abi::symbol(callee), words)?.into_iter().collect());
        };
        let names = function.clauses.iter().flat_map(|clause| match clause {
            Clause::Arrives(Arrives { names, .. }) | Clause::Receives(Receives { names, .. }) => *names,
            _ => &[],
        });
        self.in_frame(span, Frame::default(), |this| {
            names.zip(words).try_for_each(|(&name, &word)| this.declare(span, name, Type::I64, &[word]))?;
            this.body(function)
        })
    }

    fn body(&mut self, function: &Fn<'a>) -> Run {
        match self.expr(function.body) {
            Err(Unwind::Return(words)) => Ok(words),
            outcome => outcome,
        }
    }

    pub(super) fn in_frame<T>(
        &mut self,
        span: Span,
        frame: Frame,
        work: impl FnOnce(&mut Self) -> Run<T>,
    ) -> Run<T> {
        self.world.step(span)?;
        let (height, operands, caller) = (
            self.world.memory.stack_height(),
            self.operands.len(),
            std::mem::replace(&mut self.frame, frame),
        );
        let outcome = work(self);
        std::mem::replace(&mut self.frame, caller).proof.release(&mut self.world.memory);
        self.world.memory.pop_to(height);
        self.operands.truncate(operands);
        outcome
    }
}
