//! Calls of the platform's functions, in any dialect, and the externs that they need.

use sysi_framework::Context;
use sysi_ir::abi::platform::Function;
use sysi_ir::form::{Build, Holds};
use sysi_ir::tree::forms::{ArgValue, Call, Extern, Param};
use sysi_ir::{Mode, Span};

#[derive(Default)]
pub struct PlatformCalls {
    used: Vec<Function>,
}

impl PlatformCalls {
    pub fn call<'a, E, A>(&mut self, cx: &Context<'a>, span: Span, function: Function, args: &[E]) -> E
    where
        E: Holds<'a, Call<'a, A>> + Copy + 'a,
        A: Holds<'a, ArgValue<E>> + Copy + 'a,
    {
        if !self.used.contains(&function) {
            self.used.push(function);
        }
        let args = cx.list(args.iter().map(|&value| cx.node(ArgValue { span, value })));
        cx.node(Call { span, callee: function.symbol.into(), args })
    }

    /// Says whether `function` was called, and leaves it out of `externs`.
    pub fn take(&mut self, function: Function) -> bool {
        self.used.extract_if(.., |used| *used == function).count() > 0
    }

    pub fn externs<'a, D: Holds<'a, Extern<'a, Param, C>>, C: 'a>(
        &self,
        cx: &Context<'a>,
    ) -> impl Iterator<Item = D> {
        self.used.iter().map(|function| {
            let (name, result) = (function.symbol.into(), function.result);
            cx.node(Extern {
                span: Span::NONE,
                name,
                library: true,
                params: params(cx, function),
                result,
                clauses: &[],
            })
        })
    }
}

pub fn params<'a>(cx: &Context<'a>, function: &Function) -> &'a [Param] {
    cx.list(function.params.iter().map(|&(name, ty)| Param {
        span: Span::NONE,
        mode: Mode::Value,
        name: name.into(),
        ty,
    }))
}
