//! Interpreters for every dialect after type inference. They share nothing with the passes, so
//! running a program at each dialect shows which pass, if any, changed its meaning.

pub mod graph;
mod hardware;
pub mod machine;
mod memory;
pub mod tree;
mod world;

pub use world::{Halt, World};

use sysi_ir::{Code, Diagnostic, Span, Superset};

/// Runs `main`, and gives the exit status. With `contracts`, specifications are checked too.
pub fn run(program: &Superset, world: &mut World, contracts: bool) -> Result<u8, Diagnostic> {
    let ended = match program {
        Superset::Syntax(_) => Err(Halt::Trap(Diagnostic::error(
            Code::Usage,
            Span::NONE,
            "a program runs only once it has types",
        ))),
        Superset::Tree(program) => {
            let arena = bumpalo::Bump::new();
            let program = sysi_ir::tree::without_aliases(&arena, *program);
            tree::Interpreter::new(&program, world, contracts).and_then(|mut interpreter| interpreter.main())
        }
        Superset::Graph(module) => graph::run(module, world),
        Superset::Machine(module) => machine::run(module, world),
    };
    world.flush();
    match ended {
        Ok(status) | Err(Halt::Exit(status)) => Ok(status as u8),
        Err(Halt::Trap(error)) => Err(error),
        Err(Halt::OutOfFuel) => {
            Err(Diagnostic::error(Code::Trap, Span::NONE, "the program ran for too long"))
        }
    }
}

fn no_main() -> Halt {
    Halt::Trap(Diagnostic::error(Code::Link, Span::NONE, "the program has no `main` to run"))
}
