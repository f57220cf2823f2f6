//! From the optimised module to the bytes of a file.

use rustc_hash::FxHashMap;

use sysi_board::Board;
use sysi_board::flat::Format;

use super::board::{self, Stack, StackSize};
use super::{Session, Step, Stop, fixed};
use crate::passes::Stage;
use crate::passes::machine::assembly;
use crate::passes::machine::encode::{self, Encoding, Line, Listing};
use crate::passes::options::Emit;
use sysi_ir::graph::sysi;
use sysi_ir::machine::hints::FunctionHints;
use sysi_ir::machine::{Traffic, relaxed};
use sysi_ir::{Abi, Code, Diagnostic, Name, Platform, SourceFile, Span, Target, Unit};
use sysi_link::runtime::{self, Needs, Runtime};
use sysi_link::{self as link, Executable, Layout, Object, SectionKind};
use sysi_manager::ENCODE;
use sysi_riscv::{Imm, Routine};

/// How a program is linked and marked.
#[derive(Clone, Debug, Default)]
pub struct Linking {
    /// By default, the target's usual one.
    pub abi: Option<Abi>,
    /// On bare metal, if it is not `virt`.
    pub board: Option<Board>,
    /// Write what is flashed, in place of the executable.
    pub flat: Option<Format>,
    /// On bare metal, if not the board's own.
    pub load_address: Option<u64>,
    pub stack_size: Option<StackSize>,
    pub heap_size: Option<u64>,
    /// Add debugging information.
    pub debug: bool,
}

/// A file that has been built, but not yet validated or written.
pub struct Built {
    /// What the back end was given, unless the input was a machine dump.
    pub module: Option<sysi::Module>,
    /// An executable, an object or assembly text, as `--emit` says.
    pub bytes: Vec<u8>,
    pub hints: Vec<FunctionHints>,
    pub listings: Vec<Listing>,
    /// In an executable, the address of each symbol.
    pub addresses: Vec<(Name, u64)>,
    /// The file of `--emit bin` or `--emit hex`, which is written in place of the executable.
    pub flat: Option<Vec<u8>>,
    /// The text of `--map`, for an executable.
    pub map: Option<String>,
    /// On bare metal.
    pub stack: Option<Stack>,
}

impl<'a> Session<'a> {
    /// Every pass and every check. Nothing is written.
    pub fn build(&mut self, unit: Unit<'a>) -> Step<Built> {
        let unit = self.refined(unit)?;
        let built = self.validated(unit)?;
        self.limit_stack(&built)?;
        Ok(built)
    }

    /// The machine passes, the encoder and the linker, on a module or a machine dump.
    pub fn generate(&mut self, unit: Unit<'a>) -> Step<Built> {
        let Linking { stack_size, heap_size, .. } = self.linking;
        if self.cx.options.platform == Platform::Linux && (stack_size.is_some() || heap_size.is_some()) {
            return Err(self.usage(
                "Linux sizes the stack and the heap; these options need `--board` or `--platform virt`",
            ));
        }
        if let Some(format) = self.linking.flat.filter(|_| self.board().is_none()) {
            return Err(self.usage(format!("`--emit {format}` needs a board")));
        }
        self.board()
            .map_or(Ok(()), |board| board.check(self.cx.options.target))
            .map_err(|why| self.usage(why))?;
        if self.linking.debug && self.cx.options.emit == Emit::Asm {
            return Err(self.usage("`-g` needs `--emit exe` or `--emit obj`"));
        }
        let (abi, others) = (self.abi()?, self.assemble_inputs()?);
        let module = if let Unit::Sysi(module) = &unit { Some(module.clone()) } else { None };
        self.cx.options.other_code_bytes =
            runtime::CODE_SIZE + others.iter().map(Object::code_size).sum::<u64>();
        let target = self.cx.options.target;
        let is_soft = |instr: &sysi::Instr| matches!(instr, sysi::Instr::Let(sysi::Let { op: sysi::Op::Float(node), .. }) if !target.computes(node.op));
        if module.iter().flat_map(|it| &it.functions).flat_map(|it| it.each_instr()).any(is_soft) {
            self.cx.options.other_code_bytes += runtime::FLOAT_CODE_SIZE;
        }
        module.as_ref().map_or(Ok(()), |module| self.check_float_abi(module, abi))?;
        if others.iter().flat_map(|object| &object.sections).any(|section| {
            section.kind == SectionKind::TextInRam
                || self.board().is_some_and(|board| board.sections.iter().any(|it| it.0 == section.name))
        }) {
            // RAM may be anywhere.
            self.cx.options.other_code_bytes += 1 << 31;
        }
        self.cx.options.masks_inline = self.masks_inline(&others);
        let unit = self.run_stage(Stage::Machine, unit)?;
        self.manager.before(&self.cx, ENCODE, &unit)?;
        let code: relaxed::Module = self.expect(unit)?;
        let is_object = self.cx.options.emit == Emit::Obj;
        let encoding = self.manager.timed(ENCODE, || encode::run(&code, is_object));
        let mut encoding = self.or_stop(encoding)?;
        if self.linking.debug {
            let (passes, declassified, started) =
                (&self.manager.passes, self.manager.declassified, std::time::Instant::now());
            sysi_debug::add(
                &mut encoding,
                &sysi_debug::Build { cx: &self.cx, passes, source: self.source, declassified, is_object },
            );
            *self.manager.times.entry("describe".into()).or_default() += started.elapsed();
        }
        let Encoding { object, hints, listings } = encoding;
        self.count_traffic(&listings);
        self.check_runtime_symbols(&code, &object)?;
        let (bytes, addresses, flat, map, stack) = Default::default();
        let mut built = Built { module, bytes, hints, listings, addresses, flat, map, stack };
        match self.cx.options.emit {
            Emit::Exe => self.link_executable(&mut built, &code, object, others, abi)?,
            Emit::Obj => built.bytes = self.link_object(object, others, abi)?,
            Emit::Asm => built.bytes = self.assembly_text(&built, &code, &object, &others)?.into_bytes(),
            other @ (Emit::C | Emit::Header) => {
                return Err(self.usage(format!("`--emit {other}` gives no machine code")));
            }
        }
        Ok(built)
    }

    pub(super) fn abi(&self) -> Step<Abi> {
        let target = self.cx.options.target;
        match self.linking.abi {
            Some(abi) if target.with_abi(abi) != Some(target) => Err(self.usage(format!(
                "`--abi {abi}` does not suit `--target {target}`, whose ABI is `{}`",
                target.usual_abi()
            ))),
            abi => Ok(abi.unwrap_or(target.usual_abi())),
        }
    }

    /// A file may be marked for registers that its target lacks, so long as no float would have to travel in them.
    fn check_float_abi(&self, module: &sysi::Module, abi: Abi) -> Step<()> {
        let (target, is_whole) =
            (module.target, self.cx.options.emit == Emit::Exe && self.assembly.is_empty());
        if is_whole || abi.floats() == target.usual_abi().floats() {
            return Ok(());
        }
        let layouts = sysi_ir::abi::Layouts::of_module(module);
        let mut marked = layouts.clone();
        marked.target = target.with(sysi_ir::Extension::D).with_abi(abi).unwrap_or(target);
        let exported = module.functions.iter().filter(|it| it.exported).map(|it| (it.name, &it.signature));
        let mut seen = exported.chain(module.externs.iter().map(|it| (it.name, &it.signature)));
        match seen.find(|(_, it)| {
            sysi_ir::abi::Convention::of(&layouts, *it) != sysi_ir::abi::Convention::of(&marked, *it)
        }) {
            Some((name, _)) => Err(self.usage(format!(
                "under `--abi {abi}`, `{name}` passes a float in a register that `--target {}` lacks",
                target.isa()
            ))),
            None => Ok(()),
        }
    }

    fn or_stop_all<T>(&self, result: Result<T, Vec<Diagnostic>>) -> Step<T> {
        result.map_err(|errors| Stop::with_all(&self.cx, errors))
    }

    pub(super) fn assemble(&self, file: &SourceFile) -> Result<Object, Vec<Diagnostic>> {
        link::assemble_among(Some(&self.cx.sources), file, self.cx.options.target)
    }

    fn assemble_inputs(&self) -> Step<Vec<Object>> {
        let assemble = |file| self.or_stop_all(self.assemble(file));
        // Every file is tried, so that one run reports the errors of all.
        self.assembly.iter().copied().map(assemble).collect::<Vec<_>>().into_iter().collect()
    }

    fn count_traffic(&self, listings: &[Listing]) {
        for listing in listings {
            let count =
                |traffic| listing.lines.iter().filter(|line| line.traffic == Some(traffic)).count() as u64;
            self.cx.figure(Some(listing.name), "spill_stores", count(Traffic::Spill));
            self.cx.figure(Some(listing.name), "reloads", count(Traffic::Reload));
        }
        self.cx.figure(None, "code_bytes", listings.iter().map(Listing::size).sum());
    }

    /// As far as the options say.
    pub(super) fn bare_runtime(&self) -> Runtime<'_> {
        Runtime {
            target: self.cx.options.target,
            platform: self.cx.options.platform,
            board: self.board(),
            user_mode: !self.cx.options.user_entries.is_empty(),
            for_size: self.cx.options.level.is_for_size(),
            heap_size: self.linking.heap_size,
            ..Runtime::default()
        }
    }

    fn runtime<'s>(
        &'s self,
        code: &relaxed::Module,
        stack: Option<Stack>,
        needs: Option<&'s Needs>,
    ) -> Runtime<'s> {
        let gives_value = |block: &relaxed::PooledBlock| match &block.end {
            relaxed::Terminator::Ret(ret) => !ret.uses.is_empty(),
            other @ (relaxed::Terminator::Jump(_)
            | relaxed::Terminator::Br(_)
            | relaxed::Terminator::Switch(_)
            | relaxed::Terminator::Unreachable(_)
            | relaxed::Terminator::Tail(_)
            | relaxed::Terminator::Fall(_)
            | relaxed::Terminator::FarJump(_)) => matches!(other, relaxed::Terminator::Tail(_)),
        };
        let main = code.functions.iter().find(|function| function.name == "main");
        // A `main` in assembly is like one in C.
        let main_returns_status = main.is_none_or(|main| main.blocks.iter().any(gives_value));
        Runtime {
            main_returns_status,
            stack_size: stack.map(|stack| stack.size),
            needs,
            ..self.bare_runtime()
        }
    }

    /// The run-time's symbols are weak, so a declaration that happened to have one would take its place.
    fn check_runtime_symbols(&self, code: &relaxed::Module, object: &Object) -> Step<()> {
        let has_main = code.functions.iter().any(|function| function.name == "main");
        if self.source.is_none() || self.cx.options.emit == Emit::Obj || !has_main {
            return Ok(());
        }
        let runtime = std::cell::LazyCell::new(|| self.runtime(code, None, None).object());
        let mut defined = object.symbols.iter().filter(|symbol| symbol.section().is_some());
        let Some(clash) = defined.find(|symbol| {
            ["_", "sysp_"].iter().any(|prefix| symbol.name.as_str().starts_with(prefix))
                && runtime.symbols.iter().any(|theirs| theirs.name == symbol.name)
        }) else {
            return Ok(());
        };
        let message = format!("the run-time needs the symbol `{}`; rename this declaration", clash.name);
        self.or_stop(Err(Diagnostic::error(Code::Link, clash.span, message)))
    }

    fn link_executable(
        &mut self,
        built: &mut Built,
        code: &relaxed::Module,
        object: Object,
        others: Vec<Object>,
        abi: Abi,
    ) -> Step<()> {
        let defines =
            |object: &Object, name| object.global(name).is_some_and(|symbol| symbol.section().is_some());
        if !others
            .iter()
            .chain([&object])
            .any(|object| ["main", "_start"].iter().any(|name| defines(object, name)))
        {
            let error = Diagnostic::error(Code::Link, Span::NONE, "an executable needs a function `main`");
            return self.or_stop(Err(error.note("`--emit obj` builds a library")));
        }
        if self.board().is_none() {
            self.or_stop(fixed::check_process(code, built.module.as_ref()))?;
        }
        built.stack = self.choose_stack(built, &others)?;
        let cannot_trap = others.is_empty() && self.cannot_trap(built);
        let object = self.or_stop(keep_namesakes(object, &others))?;
        let started = std::time::Instant::now();
        let linked =
            self.link(code, std::iter::once(object).chain(others).collect(), built.stack, cannot_trap, abi)?;
        *self.manager.times.entry("link".into()).or_default() += started.elapsed();
        self.memory = self
            .board()
            .zip(built.stack)
            .map(|(board, stack)| self.measure(board, code, &linked, stack))
            .transpose()?;
        let flat = self.linking.flat.map(|format| board::flatten(&linked)?.write(format)).transpose();
        let unwritable =
            |why| Diagnostic::error(Code::Link, Span::NONE, format!("the image cannot be written: {why}"));
        built.flat = self.or_stop(flat.map_err(unwritable))?;
        built.map = Some(super::map::text(&linked, self.memory));
        (built.bytes, built.addresses) = (linked.bytes, linked.addresses);
        Ok(())
    }

    /// Where there is flash it links twice, so that start-up need not see to what the program lacks.
    fn link(
        &self,
        code: &relaxed::Module,
        mut objects: Vec<Object>,
        stack: Option<Stack>,
        cannot_trap: bool,
        abi: Abi,
    ) -> Step<Executable> {
        let needs = self.needs(code, &Vec::from_iter(&objects))?;
        let (mut runtime, load_address) =
            (self.runtime(code, stack, needs.as_ref()), self.linking.load_address);
        let Runtime { target, platform, board, .. } = runtime;
        objects.extend(float_routines(&objects[0], target));
        let layout = Layout { target, platform, board, abi: Some(abi), load_address };
        if board.is_some_and(|board| board.flash.is_some()) {
            let size = objects[0].code_size() + self.cx.options.other_code_bytes;
            let is_apart = |it: &relaxed::Function| it.name == "main" && it.attributes.may_lie_apart();
            runtime.is_near =
                !code.functions.iter().any(is_apart) && Imm::J.fits(size.next_multiple_of(2) as i64, target);
            runtime.unused.traps = cannot_trap;
            let first = link::link(objects.iter().cloned().chain([runtime.object()]), &layout);
            runtime.unused =
                runtime::Unused { traps: cannot_trap, ..board::unused(&self.or_stop_all(first)?) };
        }
        objects.push(runtime.object());
        self.or_stop_all(link::link(objects, &layout))
    }

    fn needs(&self, code: &relaxed::Module, objects: &[&Object]) -> Step<Option<Needs>> {
        self.or_stop(self.board().map(|board| fixed::needs(board, code, objects)).transpose())
    }

    fn link_object(&self, object: Object, others: Vec<Object>, abi: Abi) -> Step<Vec<u8>> {
        let target = self.cx.options.target;
        let routines = needs_routines(&object, target).then(|| runtime::arithmetic_object(target));
        let floats = float_routines(&object, target);
        let objects =
            heading(&object).into_iter().chain([object]).chain(others).chain(routines).chain(floats);
        let merged = self.or_stop_all(link::merge(objects))?;
        Ok(link::write_relocatable(merged, target, abi))
    }

    /// The `.s` inputs stay files of their own, so that their local names cannot collide.
    fn assembly_text(
        &self,
        built: &Built,
        code: &relaxed::Module,
        object: &Object,
        others: &[Object],
    ) -> Step<String> {
        let mut text = self.or_stop(assembly::print(code))?;
        if code.functions.iter().any(|function| function.name == "main") {
            // Where the board's own sections go is up to the script that links the text.
            let needs = self.needs(code, &[])?;
            text += &self.runtime(code, self.choose_stack(built, others)?, needs.as_ref()).text();
        } else if needs_routines(object, code.target) {
            text += &runtime::arithmetic_text(code.target);
        }
        Ok(text + &runtime::float_text(code.target, &floats_needed(object, code.target)))
    }
}

/// A file symbol that no other object of a link has, by which `validate` tells this one's local
/// symbols from their namesakes.
fn heading(object: &Object) -> Option<Object> {
    let exported =
        object.symbols.iter().find(|it| it.binding == link::Binding::Global && it.section().is_some())?;
    let symbol = link::Symbol {
        binding: link::Binding::Local,
        kind: link::SymbolKind::File,
        definition: link::Definition::Absolute(0),
        ..link::Symbol::undefined(Name::new(&format!("sysp:{}", exported.name)))
    };
    Some(Object { symbols: vec![symbol], ..Object::default() })
}

fn floats_needed(object: &Object, target: Target) -> Vec<Name> {
    object.needs().filter(|&name| matches!(Routine::named(name, target), Some(Routine::Float(_)))).collect()
}

fn float_routines(object: &Object, target: Target) -> Option<Object> {
    let needed = floats_needed(object, target);
    (!needed.is_empty()).then(|| runtime::float_object(target, &needed))
}

fn needs_routines(object: &Object, target: Target) -> bool {
    object.needs().any(|name| Routine::named(name, target).is_some())
}

impl Built {
    /// The program's own instructions among the addresses of a profile, with their counts.
    pub fn lines_run<'b>(&'b self, profile: &'b [(u64, u64)]) -> impl Iterator<Item = (&'b Line, u64)> {
        // Of two symbols with one name, the earlier is the module's.
        let addresses: FxHashMap<Name, u64> = self.addresses.iter().rev().copied().collect();
        let placed =
            self.listings.iter().filter_map(move |listing| Some((listing, *addresses.get(&listing.name)?)));
        placed.flat_map(move |(listing, start)| {
            let within = profile[profile.partition_point(|&(address, _)| address < start)..].iter();
            within.map_while(move |&(address, count)| {
                Some((&listing.lines[listing.line_at(address - start)?], count))
            })
        })
    }
}

/// `validate` finds the compiler's symbols by name, so none may be dropped or hidden in favour of an
/// assembly file's symbol of that name.
fn keep_namesakes(mut object: Object, others: &[Object]) -> Result<Object, Diagnostic> {
    let defined = others
        .iter()
        .flat_map(|other| &other.symbols)
        .filter(|it| it.section().is_some() && !it.is_temporary());
    for theirs in defined {
        let Some(ours) = object.symbols.iter().find(|ours| ours.name == theirs.name) else { continue };
        let Some(section) = ours.section() else { continue };
        if ours.binding == link::Binding::Local && theirs.binding != link::Binding::Local {
            let error =
                Diagnostic::error(Code::Link, theirs.span, format!("`{}` is defined twice", ours.name));
            return Err(error.label(ours.span, "first defined here"));
        }
        object.sections[section].keep = true;
    }
    Ok(object)
}
