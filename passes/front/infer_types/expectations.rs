//! Types the `expect` of a test.
//!
//! Claim: no proof of a program rests on this. An `expect` is refused outside a `test`, and only `sysi test` builds
//! one.

use sysi_framework::options::Tests;
use sysi_ir::abi::platform::FIRST_EXPECTATION;
use sysi_ir::form::Build;
use sysi_ir::syntax::resolved as from;
use sysi_ir::tree::UnaryOp;
use sysi_ir::tree::typed::*;
use sysi_ir::{Code, Diagnostic, Mode, Name, Scalar, Span, Type};

use super::Checked;
use super::code::Body;
use super::literals::Ty;

impl<'a> Body<'_, '_, 'a> {
    pub fn expectation(&mut self, span: Span, test: from::Expr<'a>) -> Checked<Expr<'a>> {
        let (cx, operand, mut steps) = (self.cx, self.check(test, Ty::BOOL), Vec::new());
        if !cx.tests.borrow().keys().any(|test| test.contains(span)) {
            return Err(self.report(Diagnostic::error(Code::Syntax, span, "`expect` belongs in a `test`")));
        } else if let Tests::Compiled(_) = cx.options.tests {
            let status =
                (FIRST_EXPECTATION + cx.expectations.borrow_mut().insert_full(span).0).min(u8::MAX.into());
            let args = cx.list([self.given(self.int(Scalar::I64, status as u8))]);
            let test = cx.node(Unary { span, op: UnaryOp::Not, ty: Type::Bool, operand });
            return Ok(cx.node(When { span, test, body: cx.node(Call { span, callee: self.exit(), args }) }));
        }
        let mut named = |value: Expr<'a>, ty| {
            cx.node(SpecVar { span: value.span(), name: self.bind(&mut steps, value, ty).name })
        };
        // The operands of a comparison get names, so that a failure can show them.
        let claim = if let Expr::Binary(&Binary { op, ty, lhs, rhs, .. }) = operand
            && op.is_comparison()
        {
            cx.node(SpecBinary { span, op, lhs: named(lhs, ty), rhs: named(rhs, ty) })
        } else {
            named(operand, Type::Bool)
        };
        Ok(self.block(span, steps, self.obligation(span, Code::Expect, claim)))
    }

    /// The run-time's extern, which the program need not have imported.
    fn exit(&mut self) -> Name {
        let (span, name) = (Span::NONE, Name::new("sysp-exit"));
        if self.tables.written(name).is_none() {
            let params =
                self.cx.list([Param { span, mode: Mode::Value, name: "status".into(), ty: Type::I64 }]);
            self.tables.added.insert(
                name,
                self.cx.node(Extern { span, name, library: true, params, result: Type::Never, clauses: &[] }),
            );
        }
        name
    }
}
