//! Calls, and freeing.

use super::code::{Code, Statement};
use super::effects::Operand;
use super::places::{Found, is_indirect, operands_of};
use super::scope::Form;
use super::{Declared, Printer};
use sysi_ir::abi::Passing;
use sysi_ir::abi::hardware::Instruction;
use sysi_ir::tree::declassified::*;
use sysi_ir::{Mode, Type};

impl<'a> Printer<'_, 'a> {
    /// A place of type `own`, as a parameter of type `ty` takes it.
    pub(super) fn lend(&mut self, found: &Found, mode: Mode, own: Type, ty: Type) -> Code {
        let c_type = self.types.of_param(mode, ty);
        if Passing::of(self.layouts, mode, ty) != Passing::Pair {
            return if matches!(ty, Type::Array(..)) { found.first(own) } else { found.address() };
        }
        match found.code.text.strip_prefix("(const uint8_t *)\"") {
            Some(_) if found.code.is_fixed => Code::atom(format!(
                "{}({})",
                self.helper("SYSI_TEXT"),
                &found.code.text["(const uint8_t *)".len()..]
            )),
            _ if own.is_pair() && found.length.is_none() && found.is_view == (mode == Mode::Ref) => {
                found.lvalue()
            }
            _ => Code::atom(format!("({c_type}){{{}, {}}}", found.first(own).text, found.count(own).text)),
        }
    }

    pub(super) fn call(&mut self, node: &Call<'a>) -> Code {
        let (params, _) = self.decls[&node.callee].callable().expect("a callee");
        let (mut operands, mut found) = (Vec::new(), Vec::new());
        for (arg, param) in node.args.iter().zip(params) {
            match *arg {
                Arg::Value(arg) => operands.push(Operand::of(arg.value, param.ty)),
                Arg::Lend(arg) => {
                    operands.extend(operands_of(arg.place, arg.ty.is_pair()));
                    found.extend((arg.ty.is_pair() || is_indirect(arg.place)).then_some(arg.place));
                }
            }
        }
        let mut codes = self.operands(&operands, &found).into_iter();
        let mut args = Vec::new();
        let instruction = Instruction::of_symbol(node.callee);
        for (arg, param) in node.args.iter().zip(params) {
            args.push(match *arg {
                Arg::Value(_) => codes.next().expect("its value"),
                Arg::Lend(arg) => match self.find(arg.place, &mut codes, true) {
                    place if instruction.is_some() && arg.ty.is_pair() => place.first(arg.ty),
                    place => self.lend(&place, arg.mode, arg.ty, param.ty),
                },
            });
        }
        match instruction {
            Some(Instruction::Mark(..)) => args.remove(0),
            Some(instruction) => Code::call(&self.instruction(instruction), &args),
            None => {
                self.used.insert(node.callee);
                Code::call(&self.names.global(node.callee), &args)
            }
        }
    }

    pub(super) fn free(&mut self, &Free { ty, value, .. }: &Free<'a>) {
        let code = self.value(value, ty);
        let code = if matches!(value, Expr::Var(_)) { code } else { self.keep(code, ty) };
        self.release(&Found::new(code, Form::Value), ty);
    }

    fn release(&mut self, found: &Found, ty: Type) {
        let free = self.helper("sysp_free");
        if let Type::Struct(owner) = ty {
            for field in self.layouts.fields(owner).iter().filter(|it| self.layouts.is_owning(it.ty)) {
                let path = self.field(owner, field.name).0.expect("it is no enum");
                self.release(&Found::new(found.member(&path), Form::Value), field.ty);
            }
            return;
        }
        let (first, count) = (found.first(ty).text, found.count(ty).text);
        if let Type::Cells(_) = ty {
            let i = self.nested(|this| this.names.fresh("i").1).0;
            self.block.push(Statement::Block(
                format!("for (int64_t {i} = 0; {i} < {count}; {i}++)"),
                vec![Statement::Line(format!("{free}({first}[{i}].ptr);"))],
            ));
        }
        self.line(format!("{free}({first});"));
    }
}
