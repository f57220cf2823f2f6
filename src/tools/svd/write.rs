//! Writes the declarations. Blocks with the same registers share one type, so one driver serves them all.

use rustc_hash::{FxHashMap, FxHashSet};
use svd_parser::svd::{Access, DimElement};
use sysi_ir::{Target, limits};

use super::names::{self, Scope};
use super::tree::{Kind, Node, Tree, element_name};

/// The most elements of an array that are written out one by one.
const MOST_WRITTEN_OUT: u32 = 4096;
/// The most registers, fields and values that a file may come to.
const MOST_ITEMS: usize = 1 << 21;
const DEEPEST: usize = limits::TYPE_DEPTH / 4;

/// What a register takes from the blocks around it.
#[derive(Clone, Copy)]
struct Around {
    size: u32,
    access: Option<Access>,
    /// The address of the block, or of its first element.
    address: u64,
    depth: usize,
}

/// A type of device in the making.
#[derive(Default)]
struct Block {
    members: Scope,
    /// Its registers without their comments, and its constants: what makes two types the same.
    shape: String,
    text: String,
    /// The end of each one's name, and the rest of its declaration.
    constants: Vec<(String, String)>,
    end: u64,
    align: u64,
}

struct Writer<'w> {
    tree: &'w Tree,
    /// The widest register, in bits.
    widest: u32,
    names: Scope,
    /// The name of each type, by its shape.
    types: FxHashMap<String, String>,
    items: usize,
    text: String,
    warnings: &'w mut Vec<String>,
    warned: FxHashSet<usize>,
}

pub fn declarations(
    tree: &Tree,
    widest: u32,
    target: Target,
    warnings: &mut Vec<String>,
) -> Result<String, String> {
    let (device, (names, types, warned)) = (&tree.0[0], Default::default());
    let text = format!(";;{}, as `sysi svd` wrote it.\n", names::comment(&device.name));
    let mut writer = Writer { tree, widest, names, types, items: 0, text, warnings, warned };
    let mut interrupts = FxHashSet::default();
    // These come first, so that none has to give way to an enumerated value.
    let instances: Vec<Vec<_>> = (device.children.iter())
        .map(|&id| {
            writer
                .elements(id)
                .into_iter()
                .map(|(name, at)| (writer.names.claim(names::of_constant(&name)), at))
                .collect()
        })
        .collect();
    for (&id, instances) in device.children.iter().zip(instances) {
        let node = &tree.0[id];
        let around = Around { size: device.size.unwrap_or(32), access: device.access, address: 0, depth: 0 };
        let block = writer.block(id, around, &node.name);
        let (size, align) = (block.size(), block.align);
        let ty = (block.end > 0).then(|| writer.declare(block, node, &node.name));
        for (name, address) in instances {
            match &ty {
                None => writer.leave_out(id, "it has no register that can be declared"),
                Some(_) if u128::from(address) + u128::from(size) > 1 << target.register_bits() => {
                    writer.leave_out(id, &format!("it lies beyond the addresses of `{target}`"))
                }
                Some(_) if address % align != 0 => {
                    writer.leave_out(id, &format!("its address, {address:#x}, is misaligned"))
                }
                Some(ty) => writer.text += &format!("\n(mmio {name} {ty} {address:#010x})\n"),
            }
        }
        for (name, number) in node.interrupts.iter().filter(|&it| interrupts.insert(it)) {
            writer.text +=
                &format!("(const {} w32 {number})\n", writer.names.claim(names::of_constant(name) + "-IRQ"));
        }
    }
    match writer.items > MOST_ITEMS {
        true => Err(format!("it comes to too many registers, fields and values; the limit is {MOST_ITEMS}")),
        false => Ok(writer.text),
    }
}

/// A comment on a line of its own, if there is anything to say.
fn comment(node: &Node, notes: &str) -> String {
    match names::comment(node.description.as_deref().unwrap_or_default()) + notes {
        line if line.is_empty() => String::new(),
        line => format!(";;{line}\n"),
    }
}

/// Whether the elements are numbered as an array's are.
fn counts_from_zero(dim: &DimElement) -> bool {
    dim.dim > 0
        && dim.dim < 1 << 24
        && dim.dim_index.iter().flatten().zip(0u32..).all(|(index, at)| *index == at.to_string())
}

fn keyword(access: Option<Access>) -> &'static str {
    match access {
        Some(Access::ReadOnly) => " read-only",
        Some(Access::WriteOnly | Access::WriteOnce) => " write-only",
        Some(Access::ReadWrite | Access::ReadWriteOnce) | None => "",
    }
}

impl Block {
    fn size(&self) -> u64 {
        self.end.next_multiple_of(self.align)
    }

    /// `rest` is what follows the offset: without comments, and with them.
    fn add(
        &mut self,
        comment: &str,
        name: &str,
        ty: &str,
        offset: u64,
        (size, align): (u64, u64),
        rest: [&str; 2],
    ) {
        let start = format!("({} {ty} {offset:#x}", self.members.claim(names::of_member(name)));
        self.shape += &format!("{start}{})", rest[0]);
        self.text += &format!("\n{comment}{start}{})", rest[1]);
        (self.end, self.align) =
            (self.end.max(offset.saturating_add(size)).min(1 << 62), self.align.max(align));
    }
}

impl Writer<'_> {
    fn leave_out(&mut self, id: usize, why: &str) {
        if self.warned.insert(id) {
            self.warnings.push(format!("`{}` is left out: {why}", self.tree.path(id)));
        }
    }

    /// The name and the offset of a node, or of each of its elements.
    fn elements(&mut self, id: usize) -> Vec<(String, u64)> {
        let node = &self.tree.0[id];
        let all = match &node.dim {
            _ if self.items > MOST_ITEMS => Vec::new(),
            None => vec![(node.name.clone(), node.number)],
            Some(dim) if dim.dim > MOST_WRITTEN_OUT || dim.dim == 0 => {
                self.leave_out(id, &format!("it has {} elements, and is no plain array", dim.dim));
                Vec::new()
            }
            Some(dim) => {
                let offset = |at: u64| node.number.saturating_add(at * u64::from(dim.dim_increment));
                dim.indexes()
                    .zip(0..)
                    .map(|(index, at)| (element_name(&node.name, &index), offset(at)))
                    .collect()
            }
        };
        self.items += all.len();
        all
    }

    fn block(&mut self, id: usize, outer: Around, path: &str) -> Block {
        let (node, mut block) = (&self.tree.0[id], Block { align: 1, ..Block::default() });
        let around = Around {
            size: node.size.unwrap_or(outer.size),
            access: node.access.or(outer.access),
            address: outer.address.wrapping_add(node.number),
            depth: outer.depth + 1,
        };
        for &member in &node.children {
            self.items += 1;
            match self.tree.0[member].kind {
                _ if self.items > MOST_ITEMS => break,
                Kind::Block if around.depth > DEEPEST => self.leave_out(member, "it is nested too deeply"),
                Kind::Block => self.cluster(&mut block, member, around, path),
                Kind::Register => self.register(&mut block, member, around),
                Kind::Field | Kind::Values | Kind::Value => {}
            }
        }
        block
    }

    /// Gives the name of the type, which is written unless an earlier one is the same.
    fn declare(&mut self, block: Block, node: &Node, path: &str) -> String {
        let shape = format!("{}{:?}", block.shape, block.constants);
        if let Some(known) = self.types.get(&shape) {
            return known.clone();
        }
        let path = node.type_name.as_deref().unwrap_or(path);
        let name = self.names.claim(names::of_type(path));
        self.text += &format!("\n{}(device {name}{})\n", comment(node, ""), block.text);
        self.text.extend((!block.constants.is_empty()).then_some('\n'));
        for (end, rest) in block.constants {
            self.text += &format!(
                "(const {} {rest})\n",
                self.names.claim(names::of_constant(&format!("{path} {end}")))
            );
        }
        self.types.insert(shape, name.clone());
        name
    }

    /// Adds a member as one array if its elements lie side by side, and else one element at a time.
    fn place(
        &mut self,
        block: &mut Block,
        id: usize,
        around: Around,
        ty: &str,
        (size, align): (u64, u64),
        rest: [&str; 2],
    ) {
        let node = &self.tree.0[id];
        let row =
            node.dim.as_ref().filter(|dim| counts_from_zero(dim) && u64::from(dim.dim_increment) == size);
        let (ty, size, places) = match row {
            Some(dim) => (
                format!("(array {ty} {})", dim.dim),
                size * u64::from(dim.dim),
                vec![(node.name.clone(), node.number)],
            ),
            None => (ty.into(), size, self.elements(id)),
        };
        let mut about = comment(node, if node.clears_on_one { " (writing 1 clears a bit)" } else { "" });
        for (name, offset) in places {
            if offset % align != 0 || !around.address.is_multiple_of(align) {
                self.leave_out(
                    id,
                    &format!("its offset, {offset:#x}, or its address is not a multiple of {align}"),
                );
            } else if offset + size > limits::TYPE_BYTES {
                self.leave_out(id, "it lies more than 2 GiB into its block");
            } else {
                block.add(&std::mem::take(&mut about), &name, &ty, offset, (size, align), rest);
            }
        }
    }

    fn cluster(&mut self, block: &mut Block, id: usize, around: Around, path: &str) {
        let (node, path) = (&self.tree.0[id], format!("{path} {}", self.tree.0[id].name));
        let mut inner = self.block(id, around, &path);
        if inner.end == 0 {
            return self.leave_out(id, "it has no register that can be declared");
        }
        // A device ends with its last register, so one more fills the gap to the next element.
        let stride = node
            .dim
            .as_ref()
            .filter(|dim| counts_from_zero(dim))
            .map_or(0, |dim| u64::from(dim.dim_increment));
        if stride > inner.size() && stride % inner.align == 0 {
            inner.add("", "padding", "w8", stride - 1, (1, 1), [" read-only"; 2]);
        }
        let extent = (inner.size(), inner.align);
        let ty = self.declare(inner, node, &path);
        self.place(block, id, around, &ty, extent, [""; 2]);
    }

    fn register(&mut self, block: &mut Block, id: usize, around: Around) {
        let tree = self.tree;
        let (node, bits) = (&tree.0[id], tree.0[id].size.unwrap_or(around.size));
        if !matches!(bits, 8 | 16 | 32 | 64) || bits > self.widest.max(32) {
            return self
                .leave_out(id, &format!("its size in bits is {bits}, and no one access has that size"));
        }
        // Fields that all agree say more than the default of a whole block.
        let mut stated = node.children.iter().map(|&field| tree.0[field].access);
        let agreed = stated.next().flatten().filter(|&first| stated.all(|access| access == Some(first)));
        let access = keyword(node.access.or(agreed).or(around.access));
        let (mut fields, mut plain, mut commented) = (Scope::default(), String::new(), String::new());
        for &field in &node.children {
            let own = &tree.0[field];
            let differs = Some(keyword(own.access)).filter(|word| !word.is_empty() && *word != access);
            let notes = differs.map(|word| format!(" ({})", word.trim())).unwrap_or_default();
            let mut about =
                comment(own, &(notes + if own.clears_on_one { " (writing 1 clears it)" } else { "" }));
            let width = own.size.unwrap_or(0);
            for (name, lowest) in self.elements(field) {
                if width == 0 || lowest.saturating_add(width.into()) > bits.into() {
                    self.leave_out(field, &format!("its bits are not among the register's {bits}"));
                    continue;
                }
                let text = format!("({} {lowest} {width})", fields.claim(names::of_member(&name)));
                (plain, commented) = (plain + &text, commented + "\n" + &std::mem::take(&mut about) + &text);
            }
            self.values(block, node, field, bits);
        }
        let rest = [plain, commented]
            .map(|text| if text.is_empty() { access.into() } else { format!("{access}\n(bits{text})") });
        self.place(
            block,
            id,
            around,
            &format!("w{bits}"),
            (u64::from(bits / 8), u64::from(bits / 8)),
            [&rest[0], &rest[1]],
        );
    }

    /// A constant for each enumerated value, as the field holds it.
    fn values(&mut self, block: &mut Block, register: &Node, field: usize, bits: u32) {
        let (tree, mut seen) = (self.tree, FxHashSet::default());
        let field = &tree.0[field];
        for &id in field.children.iter().flat_map(|&values| &tree.0[values].children) {
            let Node { name, number, .. } = &tree.0[id];
            self.items += 1;
            if number.unbounded_shr(field.size.unwrap_or(0).min(bits)) != 0 {
                self.leave_out(id, "its value does not fit its field");
            } else if seen.insert((name, number)) {
                block
                    .constants
                    .push((format!("{} {} {name}", register.name, field.name), format!("w{bits} {number}")));
            }
        }
    }
}
