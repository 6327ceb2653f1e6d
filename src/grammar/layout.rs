//! Reads the layout of an input: its lines, its arrays and what it repeats.

use std::collections::{BTreeMap, BTreeSet};

use super::cursor::Cursor;
use super::graph::Graph;
use super::parse::{Builder, narrowed};
use super::shape::{Field, Order, Role};
use super::{Form, List, ListKind, Result, Shape, Type, Value};

const DEEPEST: usize = 8;

/// `[input]`, as it is typed.
#[derive(Clone, Copy)]
pub struct Layout<'a> {
    pub lines: &'a str,
    pub values: &'a BTreeMap<String, String>,
    pub graphs: &'a BTreeMap<String, String>,
    /// A group's narrower types.
    pub narrower: &'a BTreeMap<String, String>,
}

#[derive(Clone, Copy)]
struct Line<'a> {
    number: usize,
    indent: usize,
    text: &'a str,
}

struct Reader<'a> {
    layout: Layout<'a>,
    builder: Builder,
    used: BTreeSet<&'a str>,
    used_graphs: BTreeSet<&'a str>,
}

impl<'a> Layout<'a> {
    pub(super) fn shape(self) -> Result<Shape> {
        let line = |(index, text): (usize, &'a str)| Line {
            number: index + 1,
            indent: text
                .chars()
                .take_while(|it| it.is_whitespace())
                .map(|it| if it == '\t' { 4 } else { 1 })
                .sum(),
            text: text.trim(),
        };
        let lines = Vec::from_iter(self.lines.lines().enumerate().map(line).filter(|it| !it.text.is_empty()));
        if lines.is_empty() {
            return Err("[input] layout: is empty; name the values of each line".into());
        }
        let (builder, used, used_graphs) = Default::default();
        let mut reader = Reader { layout: self, builder, used, used_graphs };
        let slot = reader.builder.add_slot("the input".into(), Role::None)?;
        let fields = reader.block(&lines)?;
        if let Some(name) = self.values.keys().find(|name| !reader.used.contains(name.as_str())) {
            return Err(format!("[input.values] {name}: is not in the layout; add it there, or remove it"));
        } else if let Some(name) = self.narrower.keys().find(|name| !self.values.contains_key(*name)) {
            return Err(format!("values.{name}: is not under [input.values]; correct the name"));
        } else if let Some(pair) = self.graphs.keys().find(|pair| !reader.used_graphs.contains(pair.as_str()))
        {
            return Err(format!(
                "[input.graphs] \"{pair}\": must be two integers of one `repeat`, such as \"u v\""
            ));
        }
        Ok(reader.builder.finish(slot, fields, true))
    }
}

impl Line<'_> {
    fn place(self) -> String {
        format!("[input] layout, line {}", self.number)
    }

    fn at(self) -> impl Fn(String) -> String {
        let place = self.place();
        move |why| format!("{place}: {why}")
    }
}

impl<'a> Reader<'a> {
    fn block(&mut self, mut lines: &[Line<'a>]) -> Result<Vec<Field>> {
        let mut fields: Vec<Field> = Vec::new();
        while let [line, rest @ ..] = lines {
            let inner = rest.iter().take_while(|next| next.indent > line.indent).count();
            if matches!(fields.last(), Some(Field { of: Type { form: Form::List(list), .. }, .. }) if list.kind == ListKind::LinesUntilEnd)
            {
                return Err(line.at()(
                    "follows `until end`, which reads all that is left; move it above".into(),
                ));
            }
            let mut cursor = Cursor::new(line.text).map_err(line.at())?;
            if cursor.eat_word("repeat") {
                fields.push(self.repeat(*line, cursor, &rest[..inner])?);
            } else if inner > 0 {
                return Err(rest[0].at()("is indented, but follows no `repeat`; line it up".into()));
            } else {
                fields.extend(self.line(*line, cursor)?);
            }
            lines = &rest[inner..];
        }
        Ok(fields)
    }

    fn repeat(&mut self, line: Line<'a>, mut cursor: Cursor<'a>, block: &[Line<'a>]) -> Result<Field> {
        self.builder.place = line.place();
        let name = format!("the number of repeats of layout line {}", line.number);
        let slot = self.builder.add_slot(name, Role::Length).map_err(line.at())?;
        if cursor.peek_word() != "until" {
            self.builder.range(&mut cursor, slot).map_err(line.at())?;
        }
        let until_end = cursor.eat_word("until");
        let fault = match () {
            () if until_end && !cursor.eat_word("end") => "write `until end`",
            () if until_end && self.builder.depth > 0 => "`until end` cannot be repeated; give a count",
            () if !until_end && !self.builder.slots[slot].is_fixed() => "a range needs `until end` after it",
            () if self.builder.depth >= DEEPEST => "is nested more than 8 deep; simplify it",
            () if !cursor.eat(":") && !cursor.rest.is_empty() => "write `:` after the count",
            () if cursor.rest.is_empty() == block.is_empty() => {
                "give either one line after `:`, or an indented block"
            }
            () => "",
        };
        if !fault.is_empty() {
            return Err(line.at()(fault.into()));
        }
        let kind = if until_end { ListKind::LinesUntilEnd } else { ListKind::Lines };
        let own = [Line { text: cursor.rest, ..line }];
        let (body, outer_scope) = (if block.is_empty() { &own } else { block }, self.builder.scope.len());
        self.builder.depth += 1;
        let list = self.rows(body, kind)?;
        self.builder.depth -= 1;
        self.builder.scope.truncate(outer_scope);
        Ok(Field { name: String::new(), of: Type { slot, form: Form::List(list.into()) }, ends_line: false })
    }

    fn rows(&mut self, body: &[Line<'a>], kind: ListKind) -> Result<List> {
        // One value to a line may have an order, as an array may.
        if let [only] = body
            && self.layout.values.contains_key(only.text)
        {
            let before = self.builder.clone();
            let (item, order) = self.value(*only, only.text, only.text)?;
            if order != Order::default() {
                let mut list = List { item, kind, order, graph: None };
                return list.set_order(order).map_err(|why| self.placed(why)).map(|()| list);
            }
            self.builder = before;
        }
        let slot = self.builder.add_slot("a row".into(), Role::None).map_err(body[0].at())?;
        let fields = self.block(body)?;
        let mut graph = None;
        for (pair, rules) in self.layout.graphs {
            let placed = |why| format!("[input.graphs] \"{pair}\": {why}");
            if let Some(found) =
                Graph::among(&fields, pair, rules, &mut self.builder.slots).map_err(placed)?
            {
                self.used_graphs.insert(pair);
                if graph.replace(found).is_some() {
                    return Err(placed("is a second graph in one `repeat`; keep one".into()));
                }
            }
        }
        Ok(List { item: Type { slot, form: Form::Record(fields) }, kind, order: Order::default(), graph })
    }

    fn line(&mut self, line: Line<'a>, mut cursor: Cursor<'a>) -> Result<Vec<Field>> {
        let mut fields = Vec::new();
        while !cursor.rest.is_empty() {
            let name = cursor.name().map_err(line.at())?;
            let of =
                if cursor.eat("[") { self.array(line, &mut cursor, name)? } else { self.single(line, name)? };
            let ends_line = cursor.rest.is_empty();
            self.ensure_readable(&of, ends_line).map_err(|why| line.at()(format!("`{name}` {why}")))?;
            self.builder.scope.push((name.into(), of.slot));
            fields.push(Field { name: name.into(), of, ends_line });
        }
        Ok(fields)
    }

    fn single(&mut self, line: Line, name: &'a str) -> Result<Type> {
        match self.value(line, name, name)? {
            (of, order) if order == Order::default() => Ok(of),
            _ => Err(self.placed(format!("has an order, but is one value; write `{name}[n]` in the layout"))),
        }
    }

    fn array(&mut self, line: Line, cursor: &mut Cursor, name: &'a str) -> Result<Type> {
        self.builder.place = line.place();
        let slot = self.builder.add_slot(format!("len({name})"), Role::Length).map_err(line.at())?;
        self.builder.range(cursor, slot).and_then(|()| cursor.expect("]")).map_err(line.at())?;
        self.builder.depth += 1;
        let (item, order) = self.value(line, name, &format!("{name}[i]"))?;
        self.builder.depth -= 1;
        let mut list = List { item, kind: ListKind::List, order, graph: None };
        list.set_order(order).map_err(|why| self.placed(why))?;
        Ok(Type { slot, form: Form::List(list.into()) })
    }

    fn value(&mut self, line: Line, name: &'a str, shown: &str) -> Result<(Type, Order)> {
        let missing = || line.at()(format!("`{name}` has no type; add it under [input.values]"));
        let (wide, narrow) =
            (self.layout.values.get(name).ok_or_else(missing)?, self.layout.narrower.get(name));
        self.used.insert(name);
        self.builder.place =
            if narrow.is_some() { format!("values.{name}") } else { format!("[input.values] {name}") };
        self.builder.whole_type(&narrowed(wide, narrow), shown).map_err(|why| self.placed(why))
    }

    fn placed(&self, why: String) -> String {
        format!("{}: {why}", self.builder.place)
    }

    /// Spaces alone must tell where each value ends.
    fn ensure_readable(&self, of: &Type, is_last: bool) -> Result<()> {
        let slot = &self.builder.slots[of.slot];
        let is_odd = |it: &Value| matches!(it, Value::Text(text) if text.is_empty() || text.contains(' '));
        match &of.form {
            Form::Optional(_) => Err("is optional, which only a parameter can be; change its type".into()),
            Form::Choice(choices) if choices.iter().any(is_odd) => {
                Err("has a choice that is not one word; change it".into())
            }
            Form::Text { has_spaces: true, .. } if !is_last => {
                Err("may hold spaces; put it last on its line".into())
            }
            Form::Text { .. } if !is_last && slot.extremes[0].floor() == 0 && slot.range.is_some() => {
                Err("may be empty; put it last on its line, or make its length at least 1".into())
            }
            Form::List(list) if list.kind == ListKind::Map => {
                Err("is a map, which only a parameter can be; use `repeat`".into())
            }
            Form::List(_) if !is_last && !slot.is_fixed() => {
                Err("has no fixed length; put it last on its line".into())
            }
            _ => of.parts().into_iter().try_for_each(|part| match part.form {
                Form::List(_) => Err("is a list within a list; use `repeat` for its lines".into()),
                _ => self.ensure_readable(part, false),
            }),
        }
    }
}
