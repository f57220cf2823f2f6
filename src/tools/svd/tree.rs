//! A device as one kind of node, with every `derivedFrom` carried out.

use svd_parser::svd::{
    self, Access, DimElement, MaybeArray, ModifiedWriteValues, RegisterCluster, RegisterProperties,
};

/// The most nodes in a chain of `derivedFrom`.
const LONGEST_CHAIN: usize = 64;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Kind {
    /// The device, a peripheral or a cluster.
    #[default]
    Block,
    Register,
    Field,
    Values,
    Value,
}

#[derive(Clone, Default)]
pub struct Node {
    pub kind: Kind,
    pub name: String,
    /// What the file would have a block's type called.
    pub type_name: Option<String>,
    pub description: Option<String>,
    pub dim: Option<DimElement>,
    /// An address, an offset, a lowest bit or a value.
    pub number: u64,
    /// In bits.
    pub size: Option<u32>,
    pub access: Option<Access>,
    pub clears_on_one: bool,
    pub interrupts: Vec<(String, u32)>,
    pub children: Vec<usize>,
    /// Afterwards, only that of one whose base was not found.
    pub derived_from: Option<String>,
    /// Its base has been looked for, so a chain that meets it again is a cycle.
    is_deriving: bool,
    parent: usize,
}

/// The device is node 0.
pub struct Tree(pub Vec<Node>);

fn dim<T>(item: &MaybeArray<T>) -> Option<DimElement> {
    if let MaybeArray::Array(_, dim) = item { Some(dim.clone()) } else { None }
}

fn node(
    kind: Kind,
    name: &str,
    description: &Option<String>,
    derived_from: &Option<String>,
    number: u64,
) -> Node {
    Node {
        kind,
        name: name.into(),
        description: description.clone(),
        derived_from: derived_from.clone(),
        number,
        ..Node::default()
    }
}

impl Node {
    fn with(self, properties: &RegisterProperties, dim: Option<DimElement>) -> Node {
        Node { size: properties.size, access: properties.access, dim, ..self }
    }

    /// Whether it has this name, or is an array with an element that has.
    fn answers_to(&self, name: &str) -> bool {
        let is_element =
            |dim: &DimElement| dim.indexes().take(4096).any(|index| element_name(&self.name, &index) == name);
        self.name == name || self.dim.as_ref().is_some_and(is_element)
    }
}

pub fn element_name(pattern: &str, index: &str) -> String {
    if pattern.contains("%s") {
        pattern.replace("[%s]", index).replace("%s", index)
    } else {
        format!("{pattern}{index}")
    }
}

impl Tree {
    pub fn of(device: &svd::Device, warnings: &mut Vec<String>) -> Tree {
        let root = node(Kind::Block, &device.name, &Some(device.description.clone()), &None, 0);
        let mut tree = Tree(vec![root.with(&device.default_register_properties, None)]);
        for it in &device.peripherals {
            let block = Node {
                type_name: it.header_struct_name.clone(),
                interrupts: it.interrupt.iter().map(|it| (it.name.clone(), it.value)).collect(),
                ..node(Kind::Block, &it.name, &it.description, &it.derived_from, it.base_address)
            };
            let id = tree.add(0, block.with(&it.default_register_properties, dim(it)));
            it.registers.iter().flatten().for_each(|member| tree.add_member(id, member));
        }
        (0..tree.0.len()).for_each(|id| tree.derive(id, 0));
        for (id, node) in tree.0.iter().enumerate() {
            if let Some(base) = &node.derived_from {
                warnings.push(format!("`{}` inherits nothing: it is derived from `{base}`, which is not there or leads back to it", tree.path(id)));
            }
        }
        tree
    }

    /// Its name, after those of the nodes that it is written in.
    pub fn path(&self, id: usize) -> String {
        let outward =
            std::iter::successors(Some(id), |&id| Some(self.0[id].parent).filter(|&parent| parent != 0));
        outward
            .map(|id| self.0[id].name.clone())
            .reduce(|inner, outer| format!("{outer}.{inner}"))
            .unwrap_or_default()
    }

    fn add(&mut self, parent: usize, node: Node) -> usize {
        let id = self.0.len();
        self.0.push(Node { parent, ..node });
        self.0[parent].children.push(id);
        id
    }

    fn add_member(&mut self, parent: usize, member: &RegisterCluster) {
        let clears = |how| how == Some(ModifiedWriteValues::OneToClear);
        let register = match member {
            RegisterCluster::Register(register) => register,
            RegisterCluster::Cluster(it) => {
                let block =
                    node(Kind::Block, &it.name, &it.description, &it.derived_from, it.address_offset.into());
                let block = Node { type_name: it.header_struct_name.clone(), ..block };
                let id = self.add(parent, block.with(&it.default_register_properties, dim(it)));
                return it.children.iter().for_each(|member| self.add_member(id, member));
            }
        };
        let own = node(
            Kind::Register,
            &register.name,
            &register.description,
            &register.derived_from,
            register.address_offset.into(),
        );
        let own = Node { clears_on_one: clears(register.modified_write_values), ..own };
        let owner = self.add(parent, own.with(&register.properties, dim(register)));
        for it in register.fields() {
            let field = Node {
                size: Some(it.bit_range.width),
                access: it.access,
                dim: dim(it),
                clears_on_one: clears(it.modified_write_values),
                ..node(Kind::Field, &it.name, &it.description, &it.derived_from, it.bit_range.offset.into())
            };
            let field = self.add(owner, field);
            for it in &it.enumerated_values {
                let values = self.add(
                    field,
                    node(Kind::Values, it.name.as_deref().unwrap_or_default(), &None, &it.derived_from, 0),
                );
                for (it, value) in it.values.iter().filter_map(|it| Some((it, it.value?))) {
                    self.add(values, node(Kind::Value, &it.name, &it.description, &None, value));
                }
            }
        }
    }

    /// The node that a dotted path names, seen from `id`: beside it, or else ever further out.
    fn find(&mut self, id: usize, path: &str, depth: usize) -> Option<usize> {
        let (kind, mut scope) = (self.0[id].kind, id);
        while scope != 0 {
            scope = self.0[scope].parent;
            // A set of values may be named alone, from a field of the same register.
            let is_near = kind == Kind::Values && self.0[scope].kind == Kind::Register;
            for start in
                [scope].into_iter().chain(self.0[scope].children.clone().into_iter().filter(|_| is_near))
            {
                let found = path.split('.').try_fold(start, |at, name| {
                    self.derive(at, depth + 1);
                    self.0[at]
                        .children
                        .iter()
                        .copied()
                        .find(|&child| child != id && self.0[child].answers_to(name))
                });
                if let Some(found) = found.filter(|&found| self.0[found].kind == kind) {
                    return Some(found);
                }
            }
        }
        let is_namesake =
            |&other: &usize| other != id && self.0[other].kind == Kind::Values && self.0[other].name == path;
        (0..self.0.len()).filter(|_| kind == Kind::Values).find(is_namesake)
    }

    fn derive(&mut self, id: usize, depth: usize) {
        let Some(path) =
            self.0[id].derived_from.clone().filter(|_| depth < LONGEST_CHAIN && !self.0[id].is_deriving)
        else {
            return;
        };
        self.0[id].is_deriving = true;
        let found = self.find(id, &path, depth).inspect(|&base| self.derive(base, depth + 1));
        let Some(base) = found.map(|base| self.0[base].clone()).filter(|base| base.derived_from.is_none())
        else {
            return;
        };
        // A block's own members replace those of their names; any other node's replace them all.
        let own = self.0[id].clone();
        let is_inherited = |&child: &usize| {
            own.children.is_empty()
                || own.kind == Kind::Block
                    && own.children.iter().all(|&it| self.0[it].name != self.0[child].name)
        };
        let children =
            base.children.iter().copied().filter(is_inherited).chain(own.children.iter().copied()).collect();
        self.0[id] = Node {
            type_name: own.type_name.or(base.type_name),
            description: own.description.or(base.description),
            dim: own.dim.or(base.dim.filter(|_| own.name.contains("%s"))),
            size: own.size.or(base.size),
            access: own.access.or(base.access),
            clears_on_one: own.clears_on_one || base.clears_on_one,
            children,
            derived_from: None,
            ..own
        };
    }
}
