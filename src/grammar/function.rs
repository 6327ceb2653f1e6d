//! A declared function: its calls, and whether two of its results are the same.

use std::collections::BTreeMap;
use std::fmt;

use super::cursor::is_name;
use super::parse::{Builder, narrowed, unordered};
use super::shape::{Field, Role};
use super::{Form, ListKind, Result, Shape, Type, Value, Width, excerpt, literal};

/// A longer bag of floats is compared only in sorted order.
const MOST_MATCHED: usize = 2_000;

#[derive(Clone, Debug)]
pub struct Function {
    pub name: String,
    pub parameters: Shape,
    pub returns: Type,
    pub any_order: bool,
}

#[derive(Clone)]
pub struct Call<'a> {
    /// Its function's place among the problem's.
    pub index: usize,
    pub function: &'a Function,
    /// A list, with the forms of the parameters.
    pub arguments: Value,
    /// The indices of the arguments that are written as tuples, which is how Python then gets them.
    pub tuples: Vec<usize>,
}

impl Function {
    /// `narrower` has a group's types, by parameter.
    pub fn parse(
        name: &str,
        parameters: &[String],
        returns: &str,
        any_order: bool,
        narrower: &BTreeMap<String, String>,
    ) -> Result<Self> {
        let table = format!("[functions.{name}]");
        if !is_name(name) || Self::key(name) == "main" {
            return Err(format!(
                "{table}: is not a name that every language takes; use letters, digits and `_`, and not `main`"
            ));
        }
        let (mut builder, mut fields) = (Builder::default(), Vec::new());
        let slot = builder.add_slot(name.into(), Role::None)?;
        for typed in parameters {
            let (own, wide) =
                typed.split_once(':').map(|(own, wide)| (own.trim(), wide.trim())).unwrap_or_default();
            if !is_name(own) || builder.scope.iter().any(|(known, _)| Self::key(known) == Self::key(own)) {
                return Err(format!(
                    "{table} parameters: `{}` needs a name of its own and a type, like \"n: int 1..9\"",
                    excerpt(typed)
                ));
            }
            let narrow = narrower.get(own);
            builder.place =
                if narrow.is_some() { format!("values.{own}") } else { format!("{table} parameter {own}") };
            let of = builder.whole_type(&narrowed(wide, narrow), own).and_then(unordered);
            let of = of.map_err(|why| format!("{}: {why}", builder.place))?;
            builder.scope.push((own.into(), of.slot));
            fields.push(Field { name: own.into(), of, ends_line: false });
        }
        let returns = builder.clone().whole_type(returns, "the result").and_then(unordered);
        let returns = returns.map_err(|why| format!("{table} returns: {why}"))?;
        if any_order
            && !matches!(
                returns.all()[usize::from(matches!(returns.form, Form::Optional(_)))].form,
                Form::List(_)
            )
        {
            return Err(format!("{table} any_order: is for a list; remove it"));
        }
        Ok(Self { name: name.into(), parameters: builder.finish(slot, fields, false), returns, any_order })
    }

    /// What `top_k`, `topK` and `TopK` have in common.
    pub fn key(name: &str) -> String {
        name.replace('_', "").to_lowercase()
    }

    /// A result as it is stored, where a map's keys are always text.
    pub fn stored_result(&self, value: Value) -> Result<Value> {
        conform(&self.returns, value, true)
    }

    /// A result as a program gave it. The error says what in it has the wrong type.
    pub fn result(&self, value: Value) -> Result<Value> {
        conform(&self.returns, value, false)
    }

    /// Both have the result's form.
    pub fn is_same(&self, got: &Value, expected: &Value, rules: &dyn Fn(&Value, &Value) -> bool) -> bool {
        let (Value::List(got), Value::List(expected), true) = (got, expected, self.any_order) else {
            return is_same(got, expected, rules);
        };
        let [mut got, expected] = [got, expected].map(|items| {
            let mut items = Vec::from_iter(items.iter().cloned().map(with_sorted_maps));
            items.sort();
            items
        });
        // Numbers that are close enough may still sort differently.
        got.len() == expected.len()
            && (got.iter().zip(&expected).all(|(got, expected)| is_same(got, expected, rules))
                || got.len() <= MOST_MATCHED
                    && expected.iter().all(|it| {
                        got.iter().position(|got| is_same(got, it, rules)).map(|at| got.remove(at)).is_some()
                    }))
    }
}

fn with_sorted_maps(value: Value) -> Value {
    match value {
        Value::List(items) => Value::List(items.into_iter().map(with_sorted_maps).collect()),
        Value::Map(entries) => {
            let mut entries = Vec::from_iter(entries.into_iter().map(with_sorted_maps));
            entries.sort();
            Value::Map(entries)
        }
        _ => value,
    }
}

/// `rules` may let two scalars pass that are not equal.
fn is_same(got: &Value, expected: &Value, rules: &dyn Fn(&Value, &Value) -> bool) -> bool {
    let (mut one, mut other) = (Vec::from_iter(got.items()), Vec::from_iter(expected.items()));
    match (got, expected) {
        (Value::Map(_), Value::Map(_)) => {
            [&mut one, &mut other].into_iter().for_each(|entries| entries.sort())
        }
        (Value::List(_), Value::List(_)) => {}
        _ => return got == expected || rules(got, expected),
    }
    one.len() == other.len() && one.iter().zip(other).all(|(got, expected)| is_same(got, expected, rules))
}

/// The value in the type's own form: 2 for a float becomes 2.0. Bounds are not checked.
fn conform(of: &Type, value: Value, has_text_keys: bool) -> Result<Value> {
    let each = |items: Vec<Value>| -> Result<Vec<Value>> {
        items
            .into_iter()
            .enumerate()
            .map(|(index, item)| conform(of.part(index), item, has_text_keys))
            .collect()
    };
    let is_integer = match &of.form {
        Form::Choice(choices) => matches!(choices[0], Value::Int(_)),
        form => matches!(form, Form::Int(_)),
    };
    let is_map = matches!(&of.form, Form::List(list) if list.kind == ListKind::Map);
    match (&of.form, value) {
        (Form::Optional(_), Value::Null) => Ok(Value::Null),
        (Form::Optional(inner), value) => conform(inner, value, has_text_keys),
        (_, value @ (Value::Int(_) | Value::Big(_))) if is_integer => Ok(value),
        (_, Value::Float(number)) if is_integer && number.fract() == 0.0 && number.abs() < 9e18 => {
            Ok(Value::Int(number as i64))
        }
        (Form::Float { .. }, Value::Float(number)) if number.is_nan() => Ok(Value::Float(f64::NAN)),
        (Form::Float { .. }, value @ (Value::Int(_) | Value::Big(_) | Value::Float(_))) => {
            Ok(Value::Float(value.measure().real()))
        }
        (Form::Bool, value @ Value::Bool(_)) => Ok(value),
        (Form::Text { .. } | Form::Choice(_), value @ Value::Text(_)) if !is_integer => Ok(value),
        (Form::List(list), Value::Map(mut entries)) if is_map => {
            let key = list.key_type();
            for written in entries
                .iter_mut()
                .filter_map(|entry| entry.items_mut()?.first_mut())
                .filter(|_| has_text_keys)
            {
                if let Value::Text(text) = &*written
                    && conform(key, Value::Int(0), false).is_ok()
                    && let Some(number) = Value::integer(text)
                {
                    *written = number;
                }
            }
            each(entries).map(Value::Map)
        }
        (Form::List(_), Value::List(items)) if !is_map => each(items).map(Value::List),
        (Form::Tuple(_) | Form::Record(_), Value::List(items)) if items.len() == of.parts().len() => {
            each(items).map(Value::List)
        }
        (form, value) => {
            let kind = match form {
                _ if is_integer => "an integer".into(),
                _ if is_map => "a map".into(),
                Form::Float { .. } => "a number".into(),
                Form::Bool => "true or false".into(),
                Form::List(_) => "a list".into(),
                Form::Tuple(parts) => format!("a tuple of {}", parts.len()),
                _ => "text".into(),
            };
            Err(format!("{} is not {kind}", excerpt(&format!("{value:#}"))))
        }
    }
}

impl Type {
    /// Fails if an integer is too large for the type that Java, C and the like give it.
    pub fn ensure_fits(&self, value: &Value) -> Result<()> {
        match (&self.form, value) {
            (Form::Optional(inner), _) => inner.ensure_fits(value),
            (Form::Int(Width::Bits32), Value::Int(number)) if i32::try_from(*number).is_err() => {
                Err(format!("{number} does not fit an `int`, which has 32 bits; declare it `long`"))
            }
            (_, Value::Big(digits)) => Err(format!(
                "{} does not fit 64 bits; narrow the bounds, or allow only Python",
                excerpt(digits)
            )),
            _ => value
                .items()
                .iter()
                .enumerate()
                .try_for_each(|(index, item)| self.part(index).ensure_fits(item)),
        }
    }
}

impl<'a> Call<'a> {
    pub fn parse(functions: &'a [Function], text: &str) -> Result<Self> {
        let (name, arguments, tuples) = literal::parse_call(text)?;
        let Some(index) =
            functions.iter().position(|function| Function::key(&function.name) == Function::key(name))
        else {
            let known = Vec::from_iter(functions.iter().map(|function| function.name.as_str())).join(" or ");
            return Err(format!("`{name}` is not one of the problem's functions; call {known}"));
        };
        let (function, root) = (&functions[index], &functions[index].parameters.root);
        if arguments.len() != root.fields().len() {
            let names = Vec::from_iter(root.fields().iter().map(|field| field.name.as_str())).join(", ");
            return Err(format!("the call has the wrong number of arguments; it is {name}({names})"));
        }
        Ok(Self { index, function, tuples, arguments: conform(root, Value::List(arguments), true)? })
    }
}

impl fmt::Display for Call<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let written = |(index, argument): (usize, &Value)| match argument.to_string() {
            list if self.tuples.contains(&index) => {
                format!(
                    "({}{})",
                    &list[1..list.len() - 1],
                    if argument.items().len() == 1 { "," } else { "" }
                )
            }
            other => other,
        };
        let arguments = Vec::from_iter(self.arguments.items().iter().enumerate().map(written));
        write!(out, "{}({})", self.function.name, arguments.join(", "))
    }
}
