//! Reads JSON with integers of any length. It takes Python's spelling too, as teachers paste it.

use super::cursor::is_name_part;
use super::{MOST_VALUES, Result, Value, excerpt};

const DEEPEST: usize = 64;

pub fn parse(text: &str) -> Result<Value> {
    let mut reader = Reader { rest: text, count: 0, tuples: Vec::new() };
    let value = reader.value(0)?;
    reader.finish().map(|()| value)
}

/// A name, its arguments, and the indices of those that are in round brackets.
pub fn parse_call(text: &str) -> Result<(&str, Vec<Value>, Vec<usize>)> {
    let text = text.trim_start();
    let (name, rest) = text.split_at(text.find(|next| !is_name_part(next)).unwrap_or(text.len()));
    let mut reader = Reader { rest, count: 0, tuples: Vec::new() };
    if name.is_empty() || !reader.eat('(') {
        return Err(format!("`{}` is not a call; write one like f([1, 2], \"a\")", excerpt(text.trim_end())));
    }
    let arguments = reader.items(')', 0)?;
    reader.finish().map(|()| (name, arguments, reader.tuples))
}

struct Reader<'a> {
    rest: &'a str,
    count: usize,
    tuples: Vec<usize>,
}

impl Reader<'_> {
    fn eat(&mut self, mark: char) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.strip_prefix(mark).map(|rest| self.rest = rest).is_some()
    }

    fn wants(&self, what: &str) -> String {
        match self.rest.trim() {
            "" => format!("it ends where {what} should follow"),
            rest => format!("{what} should stand at `{}`", excerpt(rest)),
        }
    }

    fn finish(&self) -> Result<()> {
        if self.rest.trim().is_empty() { Ok(()) } else { Err(self.wants("nothing")) }
    }

    fn items(&mut self, close: char, depth: usize) -> Result<Vec<Value>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            self.tuples.extend((depth == 0 && self.rest.starts_with('(')).then_some(items.len()));
            let item = self.value(depth + 1)?;
            items.push(match close {
                '}' if self.eat(':') => Value::List(vec![item, self.value(depth + 1)?]),
                '}' => return Err(self.wants("`:`")),
                _ => item,
            });
            if !self.eat(',') && !self.rest.starts_with(close) {
                return Err(self.wants(&format!("`,` or `{close}`")));
            }
        }
        Ok(items)
    }

    fn value(&mut self, depth: usize) -> Result<Value> {
        self.count += 1;
        if depth > DEEPEST || self.count > MOST_VALUES {
            return Err(format!("it has more than {MOST_VALUES} values, or more than {DEEPEST} levels"));
        } else if self.eat('[') {
            return self.items(']', depth).map(Value::List);
        } else if self.eat('(') {
            return self.items(')', depth).map(Value::List);
        } else if self.eat('{') {
            return self.items('}', depth).map(Value::Map);
        } else if let Some(quote) = ['"', '\''].into_iter().find(|quote| self.eat(*quote)) {
            return self.text(quote).map(Value::Text);
        }
        let length = self.rest.find(|next| !is_name_part(next) && !"+-.".contains(next));
        let (word, rest) = self.rest.split_at(length.unwrap_or(self.rest.len()));
        let value = match word {
            "null" | "None" => Some(Value::Null),
            "true" | "True" => Some(Value::Bool(true)),
            "false" | "False" => Some(Value::Bool(false)),
            _ => Value::integer(word).or_else(|| word.parse().ok().map(Value::Float)),
        };
        let value = value.ok_or_else(|| self.wants("a JSON value"))?;
        self.rest = rest;
        Ok(value)
    }

    fn text(&mut self, quote: char) -> Result<String> {
        let (mut letters, mut units) = (self.rest.chars(), Vec::new());
        loop {
            let letter = match letters.next().ok_or("a quote is left open")? {
                '\\' => match letters.next() {
                    Some('u') => {
                        let digits: String = letters.by_ref().take(4).collect();
                        units.push(
                            u16::from_str_radix(&digits, 16).map_err(|_| "`\\u` needs four hex digits")?,
                        );
                        continue;
                    }
                    Some('n') => '\n',
                    Some('t') => '\t',
                    Some('r') => '\r',
                    Some('b') => '\x08',
                    Some('f') => '\x0c',
                    Some(letter @ ('"' | '\'' | '\\' | '/')) => letter,
                    _ => return Err("a backslash starts no known escape; write `\\\\` for one".into()),
                },
                letter if letter == quote => break,
                letter => letter,
            };
            units.extend_from_slice(letter.encode_utf16(&mut [0; 2]));
        }
        self.rest = letters.as_str();
        Ok(String::from_utf16_lossy(&units))
    }
}
