//! The names that could be typed at a position.

use lsp_types::{CompletionItem, CompletionItemKind, Position, TextEdit};

use super::client::Client;
use super::index::{Definition, Sort};
use super::queries::kinds;
use super::workspace::Workspace;
use crate::ir::syntax::builtin_names;

impl Workspace {
    pub fn completion(&self, position: Position, client: &Client) -> Option<Vec<CompletionItem>> {
        let (document, all) = (&self.files[0], &self.index.definitions);
        let offset = document.offset(position);
        let word =
            document.text[..offset].rsplit(|c: char| c.is_whitespace() || "()[]".contains(c)).next()?;
        let typed = word.rsplit(['.', ':']).next()?;
        let (before, start) = (&word[..word.len() - typed.len()], offset - typed.len());
        // Editors end a word at `-`, so each item says what it replaces.
        let range = document.range(&(start..offset));
        let item = |name: &str, kind, detail: &str| CompletionItem {
            label: name.into(),
            kind: Some(client.completion_kind(kind)),
            detail: detail.lines().next().map(String::from),
            text_edit: Some(TextEdit::new(range, name.into()).into()),
            ..Default::default()
        };
        let defined = |it: &Definition| item(&it.name, kinds(it.sort).0, &it.heading);
        let members = |ty: &str, sort| -> Vec<_> {
            self.index.fields(ty).map(|id| &all[id]).filter(|it| it.sort == sort).map(defined).collect()
        };
        if before.ends_with('.') {
            return Some(members(&all[self.index.find(start - 1)?.0].ty, Sort::Field));
        }
        if let Some(before) = before.strip_suffix(':') {
            let Some(&file) = self.parsed[0].prefixes.get(before) else {
                return Some(members(before, Sort::Variant));
            };
            let is_declared =
                |it: &&Definition| it.file == file && it.owner.is_none() && it.sort != Sort::Variable;
            return Some(all.iter().filter(is_declared).map(defined).collect());
        }
        let slot = self.index.slots.iter().find(|slot| (slot.at.start..=slot.at.end).contains(&offset));
        if let Some(wanted) = slot.map(|slot| members(&slot.owner, slot.sort)).filter(|it| !it.is_empty()) {
            return Some(wanted);
        }
        let is_visible = |it: &&Definition| match it.sort {
            Sort::Variable => it.file == 0 && (it.extent.start..=it.extent.end).contains(&offset),
            _ => it.owner.is_none(),
        };
        let mut seen = rustc_hash::FxHashSet::default();
        let visible = all.iter().rev().filter(is_visible).filter(|it| seen.insert(&it.name));
        let keywords = builtin_names().map(|name| item(name, CompletionItemKind::KEYWORD, ""));
        Some(visible.map(defined).chain(keywords).collect())
    }
}
