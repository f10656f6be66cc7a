//! The tokens of a run are items. One that no row defines is made a plain key.

use super::syntax::{Field, Fields, Node, Span, Value};
use super::tree::{RawRow, Tree, is_fit_name};
use super::{Branch, Category, DepthRow, Id, ItemKind, Kind, LockKind, Mechanic, Reward, Tables};
use std::borrow::Cow;

impl Tables {
    /// Whether the pack's game has branches, and gates that tokens open.
    pub(crate) fn has_branching(&self) -> bool {
        self.pack.supports(Mechanic::Branches)
    }

    /// What each branch and `[depth]` row puts on its level.
    pub(crate) fn rewards(&self) -> impl Iterator<Item = Reward<'_>> {
        let branches = self.branches.iter().map(|(_, row)| row.reward());
        let all = branches.chain(self.depth_rows.iter().map(|(_, row)| row.reward()));
        all.filter(|_| self.has_branching())
    }

    /// Whether a branch or a depth gives an item, for the player to carry from level to level.
    pub fn is_token(&self, item: Id<ItemKind>) -> bool {
        self.rewards().any(|reward| reward.gives.contains(&item))
    }
}

impl<'a> Tree<'a> {
    /// Adds an item for each token that has none.
    pub(super) fn add_token_items(&mut self) {
        let rows = [Branch::WORD, DepthRow::WORD].map(|word| self.table(word).values());
        let lists = rows
            .into_iter()
            .flatten()
            .flat_map(|row| ["gives", "needs"].map(|field| row.fields.get(field)));
        let tokens: Vec<_> = lists.flatten().flat_map(names_in).collect();
        if tokens.is_empty() {
            return;
        }
        let Some(category) = self.category_of_keys() else { return };
        for (name, span) in tokens.into_iter().filter(|(name, _)| is_fit_name(name)) {
            let items = self.table_mut(ItemKind::WORD);
            items.entry(name).or_insert_with(|| plain_key(&category, span));
        }
    }

    /// That of a lock's key, or else of any vital item, or else any at all.
    fn category_of_keys(&self) -> Option<String> {
        let items = self.table(ItemKind::WORD);
        let text_of = |row: &RawRow, field| Some(names_in(row.fields.get(field)?).pop()?.0);
        let keys = self
            .table(LockKind::WORD)
            .values()
            .filter_map(|lock| items.get(&text_of(lock, "key")?));
        let vital = items.values().filter(|item| item.fields.get("vital").is_some());
        let own = keys.chain(vital).find_map(|item| text_of(item, "category"));
        own.or_else(|| self.table(Category::WORD).keys().next().cloned())
    }
}

/// One name or a list of them, each with where it stands.
fn names_in(node: &Node) -> Vec<(String, Span)> {
    match &node.value {
        Value::Text(name) => vec![(name.to_string(), node.span.clone())],
        Value::List(nodes) => nodes.iter().flat_map(names_in).collect(),
        Value::Whole(_) | Value::Real(_) | Value::Flag(_) | Value::Table(_) => Vec::new(),
    }
}

/// A row that seems to stand where its token is first named.
fn plain_key<'a>(category: &str, span: Span) -> RawRow<'a> {
    let field = |key: &'static str, value| Field {
        key: Cow::Borrowed(key),
        span: span.clone(),
        node: Node { span: span.clone(), value, in_braces: false },
    };
    let fields = Fields(vec![
        field("category", Value::Text(category.to_owned().into())),
        field("vital", Value::Flag(true)),
        field("weight", Value::Whole(0)),
    ]);
    RawRow::implied(span, fields)
}
