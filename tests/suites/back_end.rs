//! Every program that has an expected output gives it, by each route through the back end.

use std::path::Path;

use sysi::ir::{Platform, Target};
use sysi::passes::Options;
use sysi::passes::options::{Allocator, Emit, Level};

use crate::allocators::measure::with_program;
use crate::machine::{TARGETS, gcc, qemu, qemu_file, qemu_for, simulate};
use crate::support::{CROSS_GCC, Outcome, Run, Scratch, Suite, runnable};

#[derive(Clone)]
struct Program {
    text: String,
    input: Vec<u8>,
    output: Vec<u8>,
}

pub fn register(suite: &mut Suite) {
    for path in runnable() {
        let (name, program) = (path.file_stem().unwrap().display(), Program::read(&path));
        for target in TARGETS {
            let (linux, virt) = (qemu_for(target, Platform::Linux), qemu_for(target, Platform::Virt));
            let mut test = |route: &str, needs: &[_], body: fn(&Program, Target)| {
                let program = program.clone();
                suite.test(format!("back_end::{route}::{target}::{name}"), needs, move || {
                    body(&program, target)
                });
            };
            test("allocators", &[], Program::with_each_allocator);
            test("qemu", &[linux], Program::on_simulator_and_qemu);
            test("gnu", &[linux, CROSS_GCC], Program::through_the_gnu_assembler);
            if !path.parent().unwrap().ends_with("bench") {
                test("bare_metal", &[virt], Program::on_bare_metal);
            }
        }
    }
}

impl Program {
    fn read(source: &Path) -> Program {
        Program {
            text: std::fs::read_to_string(source).unwrap(),
            input: std::fs::read(source.with_extension("in")).unwrap_or_default(),
            output: std::fs::read(source.with_extension("out")).unwrap(),
        }
    }

    fn build(&self, options: Options) -> Vec<u8> {
        with_program(&self.text, options, |session, unit| session.build(unit)).unwrap().bytes
    }

    #[track_caller]
    fn expect(&self, outcome: Outcome, how: &str) {
        assert_eq!(outcome.text(), String::from_utf8_lossy(&self.output), "{how}: {}", outcome.stderr);
        assert!(outcome.status.is_some_and(|status| status < 124), "{how}: {outcome:?}");
    }

    fn with_each_allocator(&self, target: Target) {
        let checked = with_program(&self.text, Options { target, ..Options::default() }, |session, unit| {
            let module = session.optimise(unit)?;
            for (&allocator, registers) in
                Allocator::ALL.iter().flat_map(|it| [3, 5, 27].map(|count| (it, count)))
            {
                // RV32 shares the allocators, so one size does for it.
                if target == Target::RV64IM || registers == 3 {
                    session.cx.options =
                        Options { target, ..crate::allocators::options(allocator, registers) };
                    session.manager.passes = sysi::passes::for_options(&session.cx.options);
                    let built = session.generate(module.clone())?;
                    self.expect(
                        simulate(&built.bytes, &self.input),
                        &format!("{allocator} with {registers}"),
                    );
                }
            }
            Ok(())
        });
        checked.unwrap();
    }

    fn on_simulator_and_qemu(&self, target: Target) {
        for &level in Level::ALL {
            let elf = self.build(Options { target, level, ..Options::default() });
            let (ours, theirs) =
                (simulate(&elf, &self.input), qemu(&elf, target, Platform::Linux, &self.input));
            assert_eq!(ours.status, theirs.status);
            self.expect(ours, &format!("the simulator at -O{level}"));
            self.expect(theirs, &format!("QEMU at -O{level}"));
        }
    }

    fn through_the_gnu_assembler(&self, target: Target) {
        let scratch = Scratch::new();
        let source =
            scratch.write("program.s", self.build(Options { target, emit: Emit::Asm, ..Options::default() }));
        gcc(target, "imac").arg(source).arg("-o").arg(scratch.path("program")).succeeds();
        self.expect(qemu_file(&scratch.path("program"), target, Platform::Linux, &self.input), "GNU as");
    }

    fn on_bare_metal(&self, target: Target) {
        let elf = self.build(Options { target, platform: Platform::Virt, ..Options::default() });
        self.expect(simulate(&elf, &self.input), "the simulator");
        self.expect(qemu(&elf, target, Platform::Virt, &self.input), "QEMU");
    }
}
