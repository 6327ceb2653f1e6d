//! An input as text: values apart by one space, and a line break after each line. Reading is strict.

use std::fmt::Write;

use super::check::{Checker, Seen};
use super::shape::Field;
use super::{Form, List, ListKind, MOST_VALUES, Number, Result, Shape, Type, Value, excerpt};

pub fn write(shape: &Shape, value: &Value) -> String {
    let mut text = String::new();
    write_into(&mut text, &shape.root, value);
    text
}

fn write_into(text: &mut String, of: &Type, value: &Value) {
    let has_words = of.is_scalar() && !matches!(value, Value::Text(word) if word.is_empty());
    if has_words && !text.is_empty() && !text.ends_with('\n') {
        text.push(' ');
    }
    // Writing to a string cannot fail.
    let _ = match (&of.form, value) {
        (_, Value::Text(word)) => text.write_str(word),
        (Form::Float { digits: Some(digits) }, Value::Float(number)) => {
            write!(text, "{number:.0$}", *digits as usize)
        }
        (_, Value::Float(number)) if number.fract() == 0.0 => write!(text, "{number:.1}"),
        (_, Value::Float(number)) => write!(text, "{number}"),
        _ if of.is_scalar() => write!(text, "{value}"),
        _ => Ok(()),
    };
    for (index, item) in value.items().iter().enumerate() {
        write_into(text, of.part(index), item);
        let ends_line = match &of.form {
            Form::Record(fields) => fields[index].ends_line,
            Form::List(list) => list.has_lines() && list.item.fields().is_empty(),
            _ => false,
        };
        text.extend(ends_line.then_some('\n'));
    }
}

pub fn read(shape: &Shape, text: &str) -> Result<(Value, Vec<Seen>)> {
    let mut reader = Reader { checker: Checker::new(shape), rest: text, line: 1, at_start: true, count: 0 };
    let read = reader.record(shape.root.fields()).and_then(|value| match reader.rest.lines().next() {
        None => Ok(value),
        Some("") => Err("an empty line follows the end of the input".into()),
        Some(extra) => Err(format!("`{}` follows the end of the input", excerpt(extra))),
    });
    let value = read.map_err(|why| format!("line {}: {why}", reader.line))?;
    Ok((value, reader.checker.finish()?))
}

struct Reader<'a> {
    checker: Checker<'a>,
    rest: &'a str,
    line: usize,
    at_start: bool,
    count: usize,
}

impl<'a> Reader<'a> {
    fn record(&mut self, fields: &[Field]) -> Result<Value> {
        let read = |field: &Field| match &field.of.form {
            Form::List(list) if list.has_lines() => self.rows(field.of.slot, list),
            _ => self.checked(&field.of, field.ends_line),
        };
        fields.iter().map(read).collect::<Result<_>>().map(Value::List)
    }

    fn checked(&mut self, of: &Type, ends_line: bool) -> Result<Value> {
        let value = self.value(of)?;
        self.checker.value(of, &value)?;
        if !ends_line {
            return Ok(value);
        }
        let extra = self.rest.split('\n').next().unwrap_or_default();
        self.rest = self.rest.strip_prefix('\n').ok_or_else(|| match extra.trim() {
            _ if extra.is_empty() => "has no line break at its end".to_owned(),
            "" => "ends in a space or another blank".to_owned(),
            extra => format!("`{}` is more than the layout has on this line", excerpt(extra)),
        })?;
        (self.line, self.at_start) = (self.line + 1, true);
        Ok(value)
    }

    /// The number of items, unless only the end of the line or of the input tells.
    fn fixed_length(&self, slot: usize) -> Result<Option<usize>> {
        let slot = &self.checker.shape.slots[slot];
        let length = || match slot.ends(&self.checker.known)?[0].floor() {
            length @ ..0 => Err(format!("{} would be {length}", slot.name)),
            length => Ok(length.min(MOST_VALUES as i128 + 1) as usize),
        };
        slot.is_fixed().then(length).transpose()
    }

    fn rows(&mut self, slot: usize, list: &List) -> Result<Value> {
        let count = if list.kind == ListKind::Lines { self.fixed_length(slot)? } else { None };
        let (mut rows, mut lines) = (Vec::new(), Vec::new());
        while count.map_or(!self.rest.is_empty(), |count| rows.len() < count) {
            self.count_one()?;
            lines.push(self.line);
            let before = self.rest.len();
            rows.push(match list.item.fields() {
                [] => self.checked(&list.item, true)?,
                fields => self.record(fields)?,
            });
            if count.is_none() && self.rest.len() == before {
                break;
            }
        }
        let own = self.checker.number(slot, Number::Whole(rows.len() as i128)).map_err(|why| (None, why));
        own.and_then(|()| self.checker.list(list, &rows)).map_err(|(index, why)| {
            self.line = index.map(|index| lines[index]).or(lines.last().copied()).unwrap_or(self.line);
            why
        })?;
        Ok(Value::List(rows))
    }

    fn count_one(&mut self) -> Result<()> {
        self.count += 1;
        if self.count > 2 * MOST_VALUES {
            Err(format!("the input has more than {MOST_VALUES} values"))
        } else {
            Ok(())
        }
    }

    fn is_at_line_end(&self) -> bool {
        self.rest.is_empty() || self.rest.starts_with('\n')
    }

    fn value(&mut self, of: &Type) -> Result<Value> {
        self.count_one()?;
        let name = &self.checker.shape.slots[of.slot].name;
        match &of.form {
            Form::Tuple(parts) => {
                parts.iter().map(|part| self.value(part)).collect::<Result<_>>().map(Value::List)
            }
            Form::List(list) => {
                let (count, mut items) = (self.fixed_length(of.slot)?, Vec::new());
                while !self.is_at_line_end()
                    && self.rest != " "
                    && !self.rest.starts_with(" \n")
                    && Some(items.len()) != count
                {
                    items.push(self.value(&list.item)?);
                }
                Ok(Value::List(items))
            }
            Form::Text { .. }
                if self.rest.starts_with('\n') && self.checker.shape.slots[of.slot].range.is_some() =>
            {
                Ok(Value::Text(String::new()))
            }
            form => {
                let word = self.word(name, matches!(form, Form::Text { has_spaces: true, .. }))?;
                scalar(form, word).map_err(|kind| format!("{name} = `{}` is not {kind}", excerpt(word)))
            }
        }
    }

    fn word(&mut self, name: &str, takes_line: bool) -> Result<&'a str> {
        let name = name.strip_prefix("len(").map_or(name, |inner| &inner[..inner.len() - 1]);
        if self.is_at_line_end() && !(takes_line && self.rest.starts_with('\n')) {
            return Err(format!(
                "the {} ends before {name}",
                if self.rest.is_empty() { "input" } else { "line" }
            ));
        }
        let rest = if std::mem::take(&mut self.at_start) {
            self.rest
        } else {
            self.rest.strip_prefix(' ').unwrap_or(self.rest)
        };
        let length = rest.bytes().position(|byte| byte == b'\n' || !takes_line && byte.is_ascii_whitespace());
        let word;
        (word, self.rest) = rest.split_at(length.unwrap_or(rest.len()));
        match word {
            "" if !takes_line => Err(format!("a space too many, or a tab, stands before {name}")),
            _ => Ok(word),
        }
    }
}

/// The error is what the word should have been.
fn scalar(form: &Form, word: &str) -> std::result::Result<Value, &'static str> {
    let is_plain = |digits: &str| {
        let unsigned = digits.strip_prefix('-').unwrap_or(digits);
        !unsigned.is_empty()
            && unsigned.bytes().all(|it| it.is_ascii_digit())
            && (unsigned == "0" || !unsigned.starts_with('0'))
    };
    match form {
        Form::Choice(choices) if matches!(choices[0], Value::Text(_)) => Ok(Value::Text(word.into())),
        Form::Int(_) | Form::Choice(_) => Value::integer(word)
            .filter(|_| is_plain(word) && word != "-0")
            .ok_or("an integer, written plainly"),
        Form::Float { .. } => {
            let (whole, fraction) = word.split_once('.').unwrap_or((word, "0"));
            let is_decimal =
                is_plain(whole) && !fraction.is_empty() && fraction.bytes().all(|it| it.is_ascii_digit());
            word.parse().ok().filter(|_| is_decimal).map(Value::Float).ok_or("a number, written like -1.25")
        }
        Form::Bool => word.parse().map(Value::Bool).map_err(|_| "true or false"),
        _ => Ok(Value::Text(word.into())),
    }
}
