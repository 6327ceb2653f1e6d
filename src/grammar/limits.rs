//! The bounds in words, for a statement.

use super::shape::Slot;
use super::{Form, Function, ListKind, Shape, Type, Value};

pub fn of_function(function: &Function) -> String {
    let names = Vec::from_iter(function.parameters.root.fields().iter().map(|field| field.name.as_str()));
    let order = if function.any_order { " may return its items in any order" } else { "" };
    format!("- `{}({})`{order}\n{}", function.name, names.join(", "), of(&function.parameters, "  "))
}

pub fn of(shape: &Shape, indent: &str) -> String {
    let mut items = Vec::new();
    for item in shape.root.all().into_iter().flat_map(|part| sentences(shape, part)) {
        if !items.contains(&item) {
            items.push(item);
        }
    }
    items.iter().map(|item| format!("{indent}- {item}\n")).collect()
}

/// Text that Markdown shows as it is.
fn code(text: &str) -> String {
    if text.contains('`') { format!("`` {text} ``") } else { format!("`{text}`") }
}

fn own_name(slot: &Slot) -> String {
    code(slot.name.strip_prefix("len(").map_or(&slot.name, |inner| &inner[..inner.len() - 1]))
}

fn sentences(shape: &Shape, of: &Type) -> Vec<String> {
    let (slot, mut all) = (&shape.slots[of.slot], Vec::new());
    let name = own_name(slot);
    match (&slot.range, &of.form) {
        (Some([low, high]), Form::List(list)) if list.kind == ListKind::LinesUntilEnd => {
            all.push(format!("The last part is repeated from `{}` to `{}` times", low.text, high.text));
        }
        (_, Form::List(list)) if list.has_lines() || slot.is_fixed() && shape.is_layout => {}
        (Some([only, _]), _) if slot.is_fixed() => all.push(format!("`{} = {}`", slot.name, only.text)),
        (Some([low, high]), _) => all.push(format!("`{} ≤ {} ≤ {}`", low.text, slot.name, high.text)),
        (None, _) => {}
    }
    all.extend(
        slot.total.iter().map(|total| format!("The sum of all `{}` is at most `{}`", slot.name, total.text)),
    );
    match &of.form {
        Form::Float { digits: Some(digits) } => {
            all.push(format!("{name} has at most {digits} digits after the point"))
        }
        Form::Choice(choices) => {
            let word =
                |it: &Value| if let Value::Text(text) = it { code(text) } else { code(&it.to_string()) };
            all.push(format!("{name} is one of {}", Vec::from_iter(choices.iter().map(word)).join(", ")));
        }
        Form::Text { alphabet: Some(letters), .. } => {
            all.push(format!("{name} holds only {}", runs(letters)))
        }
        Form::Optional(_) => all.push(format!("{name} may be null")),
        Form::List(list) => {
            let subject = if list.has_lines() { own_name(&shape.slots[list.item.slot]) } else { name };
            let rule = match (list.order.permutation, list.order.sorted, list.order.distinct) {
                _ if list.kind == ListKind::Map => None,
                (true, ..) => Some("a permutation"),
                (_, true, true) => Some("strictly increasing"),
                (_, true, false) => Some("in non-decreasing order"),
                (_, false, distinct) => distinct.then_some("distinct"),
            };
            all.extend(rule.map(|rule| format!("The values of {subject} are {rule}")));
            all.extend(list.graph.map(|graph| {
                let [from, to] = graph.slots.map(|slot| &shape.slots[slot]);

                format!("The graph with the edges `{} {}` is {}", from.name, to.name, graph.words())
            }));
        }
        _ => {}
    }
    all
}

/// An alphabet, with `a` to `z` for a long run.
fn runs(letters: &[char]) -> String {
    let runs = letters.chunk_by(|one, next| {
        one.is_alphanumeric() && next.is_alphanumeric() && *one as u32 + 1 == *next as u32
    });
    let word = |letter: &char| if *letter == ' ' { "spaces".into() } else { code(&letter.to_string()) };
    let run = |run: &[char]| match run {
        [first, _, .., last] => vec![format!("{} to {}", word(first), word(last))],
        _ => run.iter().map(word).collect(),
    };
    Vec::from_iter(runs.flat_map(run)).join(", ")
}
