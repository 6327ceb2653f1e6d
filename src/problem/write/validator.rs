//! A description of the input as a Python program, since other judges cannot read one.

use crate::grammar::{Bound, Expression, Form, ListKind, Number, Shape, Type, Value};

pub fn python(shape: &Shape) -> String {
    let root = reader(shape, &shape.root);
    format!("{}\n\nvalidate({root})\n", include_str!("described.py"))
}

fn expression(of: &Expression) -> String {
    match of {
        Expression::Constant(Number::Whole(number)) => format!("({number})"),
        Expression::Constant(Number::Real(number)) => format!("({number:?})"),
        Expression::Slot(slot) => format!("known[{slot}]"),
        Expression::Binary(operator, sides) => {
            let [left, right] = [0, 1].map(|side| expression(&sides[side]));
            match operator {
                '<' => format!("min({left}, {right})"),
                '>' => format!("max({left}, {right})"),
                '/' => format!("divide({left}, {right})"),
                '^' => format!("({left} ** {right})"),
                _ => format!("({left} {operator} {right})"),
            }
        }
    }
}

/// JSON's strings are Python's too.
fn quoted(text: &str) -> String {
    Value::Text(text.into()).to_string()
}

fn slot(shape: &Shape, index: usize) -> String {
    let (slot, lambda) =
        (&shape.slots[index], |bound: &Bound| format!("lambda: {}", expression(&bound.expression)));
    let [low, high] =
        slot.range.as_ref().map_or(["None", "None"].map(String::from), |range| range.each_ref().map(lambda));
    format!(
        "Slot({index}, {}, {low}, {high}, {})",
        quoted(&slot.name),
        slot.total.as_ref().map_or("None".into(), lambda)
    )
}

fn reader(shape: &Shape, of: &Type) -> String {
    let (own, truth) = (slot(shape, of.slot), |truth: bool| if truth { "True" } else { "False" });
    match &of.form {
        Form::Int(_) => format!("integer({own})"),
        Form::Float { digits } => {
            format!("real({own}, {})", digits.map_or("None".into(), |digits| digits.to_string()))
        }
        Form::Bool => format!("choice({own}, [\"false\", \"true\"])"),
        Form::Choice(choices) => format!("choice({own}, {})", Value::List(choices.clone())),
        Form::Text { alphabet, has_spaces } => {
            let alphabet =
                alphabet.as_ref().map_or("None".into(), |letters| quoted(&String::from_iter(letters)));
            format!("text({own}, {alphabet}, {})", truth(*has_spaces))
        }
        Form::List(list) => {
            let mut item = reader(shape, &list.item);
            if list.has_lines() && list.item.fields().is_empty() {
                item = format!("line({item})");
            }
            let rules = [(list.order.sorted, "in_order"), (list.order.distinct, "distinct")];
            let mut rules = Vec::from_iter(rules.into_iter().filter(|it| it.0).map(|it| it.1.to_owned()));
            rules.extend(
                list.order.permutation.then(|| format!("permutation({})", slot(shape, list.item.slot))),
            );
            rules.extend(list.graph.map(|it| {
                let [tree, connected, simple] = [it.tree, it.connected, it.simple].map(truth);
                format!("graph({}, {:?}, {tree}, {connected}, {simple})", slot(shape, it.slots[0]), it.fields)
            }));
            let end = match list.kind {
                ListKind::LinesUntilEnd => "at_end",
                _ if shape.slots[of.slot].is_fixed() => "None",
                _ => "at_line_end",
            };
            format!("items({own}, {item}, {end}, [{}])", rules.join(", "))
        }
        _ => {
            let part =
                |(index, part): (usize, &Type)| match of.fields().get(index).is_some_and(|it| it.ends_line) {
                    true => format!("\n    line({})", reader(shape, part)),
                    false => format!("\n    {}", reader(shape, part)),
                };
            format!("record({})", Vec::from_iter(of.parts().into_iter().enumerate().map(part)).join(","))
        }
    }
}
