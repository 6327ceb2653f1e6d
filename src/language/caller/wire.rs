//! What Minos and a caller say to each other, in words that are easy to read in any language.
//!
//! The file of calls starts with their number. A call is its function's index, its name, whether the result may have
//! any order, and its arguments as a list. The file of results has a line for each call: a value, or `!` if there
//! is no such function. A value is a letter and what follows it:
//!
//! - `n` null, `b` 0 or 1, `f` a float, `s` text in hex
//! - `i` an integer; `j` one of 64 bits; `h` one that may be past 2^53
//! - `l` a list, `t` a tuple, `m` a map: a count, and then so many values, or keys and values
//! - `o` something else, as text in hex

use std::fmt::Write;

use crate::grammar::{Call, Form, ListKind, Type, Value, Width};

pub const CALLS: &str = "minos.calls";
pub const RESULTS: &str = "minos.results";
const DEEPEST: usize = 64;

pub enum Reply {
    Returned(Value),
    NoSuchFunction,
}

pub fn write_calls(calls: &[Call]) -> String {
    let mut text = calls.len().to_string();
    for Call { index, function, arguments, tuples } in calls {
        text += &format!(
            "\n{index} {} {} t{}",
            function.name,
            u8::from(function.any_order),
            arguments.items().len()
        );
        for (place, argument) in arguments.items().iter().enumerate() {
            let start = text.len();
            write(&mut text, function.parameters.root.part(place), argument);
            if tuples.contains(&place) {
                text.replace_range(start..start + 2, " t");
            }
        }
    }
    text + "\n"
}

fn write(text: &mut String, of: &Type, value: &Value) {
    let count = value.items().len();
    // Writing to a string cannot fail.
    let _ = match (&of.form, value) {
        (_, Value::Null) => write!(text, " n"),
        (Form::Optional(inner), _) => return write(text, inner, value),
        (_, Value::Bool(truth)) => write!(text, " b{}", u8::from(*truth)),
        (_, Value::Float(_)) => write!(text, " f{value}"),
        (_, Value::Text(word)) => {
            text.write_str(" s").and_then(|()| word.bytes().try_for_each(|it| write!(text, "{it:02x}")))
        }
        (Form::Int(Width::Bits64), _) => write!(text, " j{value}"),
        (Form::Int(Width::BeyondDouble), _) => write!(text, " h{value}"),
        (Form::List(list), _) if list.kind == ListKind::Map => {
            *text += &format!(" m{count}");
            let parts = value.items().iter().flat_map(|entry| entry.items().iter().enumerate());
            return parts.for_each(|(index, part)| write(text, list.item.part(index), part));
        }
        (Form::List(list), _) if list.kind == ListKind::List => write!(text, " l{count}"),
        _ if of.is_scalar() => write!(text, " i{value}"),
        _ => write!(text, " t{count}"),
    };
    value.items().iter().enumerate().for_each(|(index, item)| write(text, of.part(index), item));
}

/// Those before the first line that is cut short or makes no sense.
pub fn read_replies(text: &str) -> Vec<Reply> {
    let reply = |line: &str| {
        let mut words = line.strip_suffix('\n')?.split_ascii_whitespace();
        let reply =
            if line.trim() == "!" { return Some(Reply::NoSuchFunction) } else { read(&mut words, 0)? };
        words.next().is_none().then_some(Reply::Returned(reply))
    };
    text.split_inclusive('\n').map_while(reply).collect()
}

fn read(words: &mut dyn Iterator<Item = &str>, depth: usize) -> Option<Value> {
    let (letter, rest) = words.next().filter(|_| depth < DEEPEST)?.split_at_checked(1)?;
    let text = || {
        let bytes = (0..rest.len()).step_by(2).map(|at| u8::from_str_radix(rest.get(at..at + 2)?, 16).ok());
        Some(String::from_utf8_lossy(&bytes.collect::<Option<Vec<_>>>()?).into_owned())
    };
    let mut items = |count: usize| (0..count).map(|_| read(words, depth + 1)).collect::<Option<Vec<_>>>();
    Some(match letter {
        "n" => Value::Null,
        "b" => Value::Bool(rest == "1"),
        "i" => Value::integer(rest)?,
        "f" => Value::Float(rest.parse().ok()?),
        "s" => Value::Text(text()?),
        "o" => Value::Other(text()?),
        "l" => Value::List(items(rest.parse().ok()?)?),
        "m" => Value::Map(
            (0..rest.parse::<usize>().ok()?).map(|_| items(2).map(Value::List)).collect::<Option<_>>()?,
        ),
        _ => return None,
    })
}
