//! The declarations of a program by name, what each uses, and the cycles of recursion.
//!
//! Claim: the key of a declaration covers all that its proof reads, and each recursive call lies in a cycle
//! that is found here. Both follow from `uses` listing every name that the declaration mentions.

use bumpalo::Bump;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use sysi_ir::text::Print;
use sysi_ir::tree::checked::visit::{self, Visit};
use sysi_ir::tree::checked::*;
use sysi_ir::{Code, Diagnostic, Name, Target, Type};
use sysi_smt::{Engine, Key};

/// What a caller knows of a function, extern, lemma or spec function.
#[derive(Clone, Copy)]
pub struct Contract<'a> {
    pub name: Name,
    pub params: &'a [Param],
    pub result: Type,
    pub clauses: &'a [Clause<'a>],
}

pub fn decreases<'a>(clauses: &[Clause<'a>]) -> Option<&'a Decreases<'a>> {
    clauses.iter().find_map(|clause| if let Clause::Decreases(found) = clause { Some(*found) } else { None })
}

/// The parts of a measure, in order.
pub fn measures<'a>(clauses: &[Clause<'a>]) -> impl Iterator<Item = Spec<'a>> {
    clauses
        .iter()
        .filter_map(|clause| if let Clause::Decreases(found) = clause { Some(found.measure) } else { None })
}

/// The name that reveals an opaque `spec`.
pub fn opaque(clauses: &[Clause]) -> Option<Name> {
    clauses.iter().find_map(|clause| if let Clause::Opaque(found) = clause { Some(found.name) } else { None })
}

pub fn is_transparent(decl: Decl) -> bool {
    matches!(decl, Decl::Fn(function) if function.clauses.iter().any(|it| matches!(it, Clause::Transparent(_))))
}

pub fn writes<'a>(clauses: &[Clause<'a>]) -> Option<&'a [Path<'a>]> {
    clauses
        .iter()
        .find_map(|clause| if let Clause::Writes(found) = clause { Some(found.paths) } else { None })
}

pub fn name_of(decl: Decl) -> Name {
    match decl {
        Decl::Struct(decl) => decl.name,
        Decl::Data(decl) => decl.name,
        Decl::Fn(_) | Decl::Extern(_) | Decl::SpecFn(_) | Decl::Lemma(_) => {
            contract_of(decl).expect("a callable").name
        }
    }
}

pub fn contract_of(decl: Decl<'_>) -> Option<Contract<'_>> {
    let (name, params, result, clauses) = match decl {
        Decl::Fn(decl) => (decl.name, decl.params, decl.result, decl.clauses),
        Decl::Extern(decl) => (decl.name, decl.params, decl.result, decl.clauses),
        Decl::SpecFn(decl) => (decl.name, decl.params, decl.result, decl.clauses),
        Decl::Lemma(decl) => (decl.name, decl.params, Type::Unit, decl.clauses),
        Decl::Struct(_) | Decl::Data(_) => return None,
    };
    Some(Contract { name, params, result, clauses })
}

/// The declarations that some text names.
#[derive(Default)]
struct Uses(IndexSet<Name, FxBuildHasher>);

impl Uses {
    fn of_type(&mut self, ty: Type) {
        match ty {
            Type::Struct(name) => _ = self.0.insert(name),
            Type::Array(element, _) | Type::Buf(element) | Type::Cells(element) | Type::Seq(element) => {
                self.of_type(*element)
            }
            Type::Scalar(_)
            | Type::Float(_)
            | Type::Bool
            | Type::Unit
            | Type::Never
            | Type::Int
            | Type::Device(_)
            | Type::Address => {}
        }
    }
}

impl<'a> Visit<'a> for Uses {
    fn visit_member(&mut self, member: Member) {
        self.of_type(member.ty);
    }

    fn visit_clause(&mut self, clause: Clause<'a>) {
        if let Clause::GhostField(field) = clause {
            self.of_type(field.ty);
        }
        visit::walk_clause(self, clause);
    }

    fn visit_param(&mut self, param: Param) {
        self.of_type(param.ty);
    }

    fn visit_expr(&mut self, expr: Expr<'a>) {
        match expr {
            Expr::Call(call) => _ = self.0.insert(call.callee),
            Expr::New(&New { ty, .. })
            | Expr::Zero(&Zero { ty, .. })
            | Expr::Allocate(&Allocate { ty, .. }) => self.of_type(ty),
            Expr::Let(binding) => self.of_type(binding.ty),
            Expr::Int(_)
            | Expr::Bool(_)
            | Expr::Var(_)
            | Expr::Read(_)
            | Expr::Len(_)
            | Expr::Set(_)
            | Expr::Replace(_)
            | Expr::Do(_)
            | Expr::Discard(_)
            | Expr::If(_)
            | Expr::Break(_)
            | Expr::Continue(_)
            | Expr::Return(_)
            | Expr::Binary(_)
            | Expr::Unary(_)
            | Expr::Logic(_)
            | Expr::Convert(_)
            | Expr::Float(_)
            | Expr::Free(_)
            | Expr::Displace(_)
            | Expr::DmaAddress(_)
            | Expr::MmioRead(_)
            | Expr::MmioWrite(_)
            | Expr::Atomic(_)
            | Expr::SuchThat(_)
            | Expr::Prove(_)
            | Expr::Loop(_)
            | Expr::Move(_) => {}
        }
        visit::walk_expr(self, expr);
    }

    fn visit_place(&mut self, place: Place<'a>) {
        if let Place::Global(&PlaceGlobal { name, .. }) | Place::Data(&PlaceData { name, .. }) = place {
            self.0.insert(name);
        }
        visit::walk_place(self, place);
    }

    fn visit_spec(&mut self, spec: Spec<'a>) {
        if let Spec::Apply(&SpecApply { callee: name, .. })
        | Spec::Data(&SpecData { name, .. })
        | Spec::Global(&SpecGlobal { name, .. }) = spec
        {
            self.0.insert(name);
        } else if let Spec::Built(node) = spec {
            self.of_type(node.ty);
        } else if let Spec::Variant(node) = spec {
            self.0.insert(node.owner);
        }
        visit::walk_spec(self, spec);
    }

    fn visit_datum(&mut self, datum: Datum<'a>) {
        if let Datum::Same(constant) = datum {
            self.0.insert(constant.name);
        }
        visit::walk_datum(self, datum);
    }

    fn visit_proof(&mut self, proof: Proof<'a>) {
        if let Proof::Use(step) = proof {
            self.0.insert(step.lemma);
        }
        visit::walk_proof(self, proof);
    }
}

/// Numbers the strongly connected components of a graph, each after all that it reaches.
fn components(edges: &[Vec<usize>]) -> Vec<usize> {
    const NONE: usize = usize::MAX;
    let (mut order, mut lowest, mut component) =
        (vec![NONE; edges.len()], vec![0; edges.len()], vec![NONE; edges.len()]);
    let (mut open, mut visited, mut count) = (Vec::new(), 0, 0);
    for root in 0..edges.len() {
        let mut stack = if order[root] == NONE { vec![(root, 0)] } else { Vec::new() };
        while let Some((node, edge)) = stack.pop() {
            if order[node] == NONE {
                (order[node], lowest[node], visited) = (visited, visited, visited + 1);
                open.push(node);
            }
            match edges[node].get(edge) {
                Some(&next) if order[next] == NONE => stack.extend([(node, edge), (next, 0)]),
                Some(&next) => {
                    lowest[node] =
                        lowest[node].min(if component[next] == NONE { lowest[next] } else { NONE });
                    stack.push((node, edge + 1));
                }
                None if lowest[node] == order[node] => {
                    let first = open.iter().rposition(|&member| member == node).expect("an open node");
                    open.drain(first..).for_each(|member| component[member] = count);
                    count += 1;
                }
                None => {}
            }
        }
    }
    component
}

pub struct Index<'a> {
    pub target: Target,
    pub decls: &'a [Decl<'a>],
    positions: FxHashMap<Name, usize>,
    fields: FxHashMap<(Name, Name), usize>,
    /// Of each struct, with its ghost fields last.
    members: FxHashMap<Name, Vec<Member>>,
    uses: Vec<Vec<usize>>,
    component: Vec<usize>,
    recursive: Vec<bool>,
    /// How many scalars each struct holds, counting an array's element once.
    leaves: FxHashMap<Name, u64>,
}

impl<'a> Index<'a> {
    pub fn new(program: &Program<'a>) -> Index<'a> {
        let decls = program.decls;
        let positions = decls.iter().enumerate().map(|(at, &decl)| (name_of(decl), at)).collect();
        let (fields, members, leaves) = Default::default();
        let mut index = Index {
            target: program.target,
            decls,
            positions,
            fields,
            members,
            leaves,
            uses: Vec::new(),
            component: Vec::new(),
            recursive: Vec::new(),
        };
        for &decl in decls {
            if let Decl::Struct(decl) = decl {
                let ghost = |clause: &Clause| {
                    if let Clause::GhostField(&GhostField { span, name, ty }) = *clause {
                        Some(Member { span, name, ty })
                    } else {
                        None
                    }
                };
                let members: Vec<_> =
                    decl.members.iter().copied().chain(decl.clauses.iter().filter_map(ghost)).collect();
                index
                    .fields
                    .extend(members.iter().enumerate().map(|(at, member)| ((decl.name, member.name), at)));
                let leaves =
                    members.iter().fold(1, |sum: u64, member| sum.saturating_add(index.leaves(member.ty)));
                index.members.insert(decl.name, members);
                index.leaves.insert(decl.name, leaves);
            }
            index.uses.push(index.used_by(decl, true));
        }
        // Only calls make a cycle: a struct's invariant may use a spec function over that struct.
        let calls = |uses: &Vec<usize>| {
            uses.iter().copied().filter(|&used| contract_of(decls[used]).is_some()).collect()
        };
        let calls: Vec<Vec<usize>> = index.uses.iter().map(calls).collect();
        let component = components(&calls);
        index.recursive = (0..decls.len())
            .map(|at| calls[at].iter().any(|&used| component[used] == component[at]))
            .collect();
        Index { component, ..index }
    }

    /// What a declaration names; without `bodies`, only in the part that its users see.
    fn used_by(&self, decl: Decl<'a>, bodies: bool) -> Vec<usize> {
        let mut uses = Uses::default();
        match (decl, contract_of(decl)) {
            (Decl::Fn(_) | Decl::Lemma(_), Some(contract)) if !bodies && !is_transparent(decl) => {
                contract.params.iter().for_each(|&param| uses.visit_param(param));
                contract.clauses.iter().for_each(|&clause| uses.visit_clause(clause));
            }
            (Decl::Data(data), _) => {
                uses.of_type(data.ty);
                uses.visit_datum(data.value);
            }
            _ => uses.visit_decl(decl),
        }
        uses.of_type(contract_of(decl).map_or(Type::Unit, |contract| contract.result));
        uses.0.iter().map(|name| self.positions[name]).collect()
    }

    pub fn decl(&self, name: Name) -> Decl<'a> {
        self.decls[self.positions[&name]]
    }

    pub fn contract(&self, name: Name) -> Contract<'a> {
        contract_of(self.decl(name)).expect("a callable")
    }

    pub fn structure(&self, name: Name) -> &'a Struct<'a> {
        if let Decl::Struct(found) = self.decl(name) { found } else { unreachable!("`{name}` is a struct") }
    }

    pub fn members(&self, ty: Type) -> &[Member] {
        if let Type::Struct(name) = ty { &self.members[&name] } else { &[] }
    }

    pub fn data(&self, name: Name) -> &'a Data<'a> {
        if let Decl::Data(found) = self.decl(name) { found } else { unreachable!("`{name}` is data") }
    }

    pub fn field(&self, owner: Name, field: Name) -> usize {
        self.fields[&(owner, field)]
    }

    pub fn leaves(&self, ty: Type) -> u64 {
        match ty {
            Type::Struct(name) => self.leaves[&name],
            Type::Scalar(_)
            | Type::Float(_)
            | Type::Bool
            | Type::Unit
            | Type::Never
            | Type::Int
            | Type::Seq(_)
            | Type::Device(_)
            | Type::Address
            | Type::Array(..)
            | Type::Buf(_)
            | Type::Cells(_) => ty.element().map_or(1, |element| self.leaves(element)),
        }
    }

    /// The declarations that this one's text names.
    pub fn uses(&self, name: Name) -> impl Iterator<Item = Decl<'a>> {
        self.uses[self.positions[&name]].iter().map(|&used| self.decls[used])
    }

    pub fn is_recursive(&self, name: Name) -> bool {
        self.recursive[self.positions[&name]]
    }

    /// A number that the members of a cycle share, and that is above that of all else they call.
    pub fn cycle(&self, name: Name) -> usize {
        self.component[self.positions[&name]]
    }

    /// Whether a call from `caller` to `callee` is part of a cycle.
    pub fn recurs(&self, caller: Name, callee: Name) -> bool {
        self.cycle(caller) == self.cycle(callee)
    }

    /// Each member of a cycle that needs a `decreases` and has none.
    pub fn recursion_errors(&self) -> Vec<Diagnostic> {
        let members = self.decls.iter().filter_map(|&decl| Some((decl, contract_of(decl)?)));
        let members =
            members.filter(|&(decl, contract)| self.is_recursive(contract.name) && !is_transparent(decl));
        let measured = members.clone().filter(|(_, contract)| decreases(contract.clauses).is_some());
        let measured: FxHashMap<_, _> =
            measured.map(|(_, contract)| (self.cycle(contract.name), contract.name)).collect();
        let error = |(decl, Contract { name, .. }): (Decl, Contract)| {
            let reason = match decl {
                Decl::Fn(_) => {
                    format!("`{}` in the same cycle of recursion has one", measured.get(&self.cycle(name))?)
                }
                Decl::Struct(_) | Decl::Extern(_) | Decl::SpecFn(_) | Decl::Lemma(_) | Decl::Data(_) => {
                    "it is recursive, and a proof could rest on itself".to_owned()
                }
            };
            Some(Diagnostic::error(
                Code::Decreases,
                decl.span(),
                format!("`{name}` needs a `decreases` clause: {reason}"),
            ))
        };
        members.filter(|(_, contract)| decreases(contract.clauses).is_none()).filter_map(error).collect()
    }

    /// For each declaration, a hash of its text and of all that its proof can see of others.
    pub fn keys(&self, engine: &Engine) -> Vec<Key> {
        let whole = |decl: Decl| {
            let arena = Bump::new();
            let mut key = engine.key("prove");
            key.add_text(widen_decl(&arena, &decl).print());
            key
        };
        let mut keys: Vec<_> = self.decls.iter().map(|&decl| whole(decl)).collect();
        let seen_uses: Vec<_> = self.decls.iter().map(|&decl| self.used_by(decl, false)).collect();
        let component = components(&seen_uses);
        let mut order: Vec<_> = (0..self.decls.len()).collect();
        order.sort_by_key(|&at| (component[at], name_of(self.decls[at])));
        let mut seen: Vec<[u8; 32]> = Vec::new();
        for members in order.chunk_by(|&a, &b| component[a] == component[b]) {
            let mut key = engine.key("prove");
            for &at in members {
                match (self.decls[at], contract_of(self.decls[at])) {
                    (Decl::Fn(_) | Decl::Lemma(_), Some(Contract { name, params, result, clauses }))
                        if !is_transparent(self.decls[at]) =>
                    {
                        let head = Extern {
                            span: Default::default(),
                            name,
                            library: false,
                            params,
                            result,
                            clauses,
                        };
                        key.add(whole(Decl::Extern(&head)).digest())
                    }
                    _ => key.add(keys[at].digest()),
                };
                seen_uses[at].iter().for_each(|&used| _ = key.add(seen.get(component[used])));
            }
            seen.push(key.digest());
        }
        for (at, key) in keys.iter_mut().enumerate() {
            for &used in &self.uses[at] {
                key.add((seen[component[used]], self.component[used] == self.component[at]));
            }
        }
        keys
    }
}
