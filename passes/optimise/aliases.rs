//! Values that stand for others. A chain of them leads to its end.

use sysi_ir::graph::Value;

#[derive(Default)]
pub struct Aliases(Vec<Option<Value>>);

impl Aliases {
    pub fn set(&mut self, value: Value, meaning: Value) {
        self.0.resize(self.0.len().max(value.index() + 1), None);
        self.0[value.index()] = Some(meaning);
    }

    pub fn get(&self, mut value: Value) -> Value {
        while let Some(&Some(next)) = self.0.get(value.index()) {
            value = next;
        }
        value
    }

    pub fn apply<'v>(&self, values: impl IntoIterator<Item = &'v mut Value>) {
        values.into_iter().for_each(|value| *value = self.get(*value));
    }
}
