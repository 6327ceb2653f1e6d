//! Values as C has them: a list is a pointer and then a length.

use super::Definition;
use crate::grammar::{Form, Function, ListKind, Type, Value, Width};
use crate::language::lexer;

const MEMBERS: [&str; 6] = ["first", "second", "third", "fourth", "fifth", "sixth"];

/// The types that C can take, each with the scalars in it.
enum Layout<'a> {
    Scalar(&'a Type),
    /// A pointer that may be null.
    Optional(&'a Type),
    /// One parameter for each part.
    Tuple(Vec<&'a Type>),
    List(&'a Type),
    /// Rows, their number, and the length of each.
    Grid(&'a Type),
    Structs(Vec<&'a Type>),
    /// Keys, values and their number.
    Map(Vec<&'a Type>),
}

fn layout(of: &Type) -> Option<Layout<'_>> {
    fn scalars(of: &Type) -> Option<Vec<&Type>> {
        Some(of.parts()).filter(|parts| parts.len() <= MEMBERS.len() && parts.iter().all(|it| it.is_scalar()))
    }
    Some(match &of.form {
        Form::Optional(inner) if is_text(inner) => Layout::Scalar(inner),
        Form::Optional(_) => Layout::Optional(scalars(of)?[0]),
        Form::Tuple(_) => Layout::Tuple(scalars(of)?),
        Form::List(list) => match &list.item.form {
            _ if list.kind == ListKind::Map => Layout::Map(scalars(&list.item)?),
            Form::Tuple(_) => Layout::Structs(scalars(&list.item)?),
            Form::List(_) => Layout::Grid(scalars(&list.item)?[0]),
            _ => Layout::List(scalars(of)?[0]),
        },
        _ => Layout::Scalar(of),
    })
}

pub fn can_express(function: &Function) -> bool {
    function.parameters.root.parts().into_iter().chain([&function.returns]).all(|of| layout(of).is_some())
}

pub fn is_text(of: &Type) -> bool {
    match &of.form {
        Form::Choice(choices) => matches!(choices[0], Value::Text(_)),
        form => matches!(form, Form::Text { .. }),
    }
}

/// It ends so that a name can follow.
fn scalar(of: &Type) -> &'static str {
    match of.form {
        _ if is_text(of) => "char *",
        Form::Int(Width::Bits64 | Width::BeyondDouble) => "long long ",
        Form::Float { .. } => "double ",
        Form::Bool => "bool ",
        _ => "int ",
    }
}

fn struct_name(function: &Function, name: &str) -> String {
    format!("{}_{name}_item", function.name)
}

/// The structs that a function's signature names.
pub fn structs(function: &Function) -> String {
    let named = function.parameters.root.fields().iter().map(|field| (&*field.name, &field.of));
    let declare = |(name, of): (&str, &Type)| {
        let Layout::Structs(parts) = layout(of)? else { return None };
        let members: String =
            parts.iter().zip(MEMBERS).map(|(part, member)| format!(" {}{member};", scalar(part))).collect();
        Some(format!("typedef struct {{{members} }} {};\n\n", struct_name(function, name)))
    };
    named.chain([("result", &function.returns)]).filter_map(declare).collect()
}

/// The parameters that stand for one value, each as its type and its name.
fn declared(function: &Function, name: &str, of: &Type) -> Vec<(String, String)> {
    let part = |of: &str, suffix: &str| (of.to_owned(), format!("{name}{suffix}"));
    let (pointer, length) = (|of: &Type| format!("{}*", scalar(of)), part("int ", "_len"));
    match layout(of) {
        Some(Layout::Scalar(of)) => vec![part(scalar(of), "")],
        Some(Layout::Optional(of)) => vec![part(&pointer(of), "")],
        Some(Layout::Tuple(parts)) => {
            parts.iter().zip(MEMBERS).map(|(of, it)| part(scalar(of), &format!("_{it}"))).collect()
        }
        Some(Layout::List(of)) => vec![part(&pointer(of), ""), length],
        Some(Layout::Grid(of)) => vec![part(&(pointer(of) + "*"), ""), length, part("int *", "_lens")],
        Some(Layout::Structs(_)) => vec![part(&(struct_name(function, name) + " *"), ""), length],
        Some(Layout::Map(parts)) => {
            vec![part(&pointer(parts[0]), "_keys"), part(&pointer(parts[1]), "_values"), length]
        }
        None => Vec::new(),
    }
}

/// What the function returns, and the parameters through which it gives the rest of its result.
fn result(function: &Function) -> (String, Vec<(String, String)>) {
    let mut parts = declared(function, "result", &function.returns);
    let returns_first = !matches!(layout(&function.returns), Some(Layout::Tuple(_) | Layout::Map(_)) | None);
    (if returns_first { parts.remove(0).0 } else { "void ".into() }, parts)
}

pub fn signature(function: &Function, rename: impl Fn(&str) -> String) -> String {
    let given =
        function.parameters.root.fields().iter().flat_map(|field| declared(function, &field.name, &field.of));
    let (returns, outputs) = result(function);
    let all = given
        .map(|(of, name)| of + &rename(&name))
        .chain(outputs.into_iter().map(|(of, name)| format!("{of}*{name}")));
    let all = Vec::from_iter(all).join(", ");
    format!("{returns}{}({})", rename(&function.name), if all.is_empty() { "void" } else { &all })
}

/// What a parameter's type points to in the end, as the student wrote it: `long` for `const long xs[]`.
fn base_type(tokens: &[String]) -> String {
    let before_brackets = tokens.iter().map(String::as_str).take_while(|token| !["[", "="].contains(token));
    let mut words = Vec::from_iter(
        before_brackets.filter(|it| it.starts_with(lexer::is_word) && !it.contains("restrict")),
    );
    words.pop();
    let is_constant_text = words.contains(&"char") && words.first() == Some(&"const");
    words.retain(|word| *word != "const" && *word != "std");
    format!("{}{} ", if is_constant_text { "const " } else { "" }, words.join(" "))
}

fn get(of: &Type) -> &'static str {
    match of.form {
        _ if is_text(of) => "minos_text()",
        Form::Float { .. } => "minos_float()",
        _ => "minos_int()",
    }
}

fn put(of: &Type, value: &str) -> String {
    match of.form {
        _ if is_text(of) => format!("MINOS_PUT_TEXT({value});"),
        Form::Bool => format!("minos_put_bool({value} != 0);"),
        _ => format!("MINOS_PUT_NUMBER({value});"),
    }
}

/// Writes the statements of a call. Its variables have the student's own types, so `size_t` or `long` do as well.
struct Glue<'a> {
    typed: &'a [Vec<String>],
    arguments: Vec<String>,
    code: String,
}

impl Glue<'_> {
    /// Declares the next argument with so many stars, and returns its name and the type that it points to.
    fn next(&mut self, of: Option<&Type>, stars: &str) -> (String, String) {
        let (name, typed) = (format!("minos_{}", self.arguments.len()), self.typed.get(self.arguments.len()));
        let base = typed.map_or("int ".into(), |tokens| base_type(tokens));
        let depth = typed.map_or(0, |tokens| tokens.iter().filter(|it| *it == "*" || *it == "[").count());
        let base = base + if of.is_some_and(is_text) && depth > stars.len() { "*" } else { "" };
        self.code += &format!("{base}{stars}{name} = 0;\n");
        self.arguments.push(name.clone());
        (name, base)
    }

    fn scalar(&mut self, of: &Type) {
        let (name, base) = self.next(Some(of), "");
        let first_letter = if is_text(of) && !base.ends_with('*') { "[0]" } else { "" };
        self.code += &format!("{name} = {}{first_letter};\n", get(of));
    }

    /// Declares the length that follows the arrays, and runs `body` for each item.
    fn each(&mut self, arrays: &[(String, String)], body: impl Fn(&mut Self) -> String) {
        let (length, _) = self.next(None, "");
        let body = body(self);
        self.code += &format!("{length} = minos_int();\n");
        self.code
            .extend(arrays.iter().map(|(name, base)| format!("{name} = MINOS_NEW({base}, {length});\n")));
        self.code += &format!("MINOS_EACH(minos_i, {length}) {{ {body} }}\n");
    }

    fn read(&mut self, layout: Layout) {
        match layout {
            Layout::Scalar(of) => self.scalar(of),
            Layout::Tuple(parts) => {
                self.code += "minos_int();\n";
                parts.into_iter().for_each(|part| self.scalar(part));
            }
            Layout::Optional(of) => {
                let (name, base) = self.next(None, "*");
                self.code += &format!(
                    "if (!minos_null()) {{ {name} = MINOS_NEW({base}, 1); *{name} = {}; }}\n",
                    get(of)
                );
            }
            Layout::List(of) => self.arrays(&[of]),
            Layout::Map(parts) => self.arrays(&parts),
            Layout::Structs(parts) => {
                let array = self.next(None, "*");
                let members = parts
                    .iter()
                    .zip(MEMBERS)
                    .map(|(of, it)| format!(" {}[minos_i].{it} = {};", array.0, get(of)));
                let body = format!("minos_int();{}", members.collect::<String>());
                self.each(&[array], |_| body.clone());
            }
            Layout::Grid(of) => {
                let (rows, base) = self.next(Some(of), "**");
                self.each(&[(rows.clone(), format!("{base}*"))], |glue| {
                    let (lengths, of_length) = glue.next(None, "*");
                    let count = &glue.arguments[glue.arguments.len() - 2];
                    format!(
                        "if (!{lengths}) {lengths} = MINOS_NEW({of_length}, {count});\n{lengths}[minos_i] = minos_int();\n\
                         {rows}[minos_i] = MINOS_NEW({base}, {lengths}[minos_i]);\n\
                         MINOS_EACH(minos_j, {lengths}[minos_i]) {rows}[minos_i][minos_j] = {};",
                        get(of)
                    )
                });
            }
        }
    }

    fn arrays(&mut self, parts: &[&Type]) {
        let arrays = Vec::from_iter(parts.iter().map(|of| self.next(Some(of), "*")));
        let body: String = arrays
            .iter()
            .zip(parts)
            .map(|((name, _), of)| format!("{name}[minos_i] = {}; ", get(of)))
            .collect();
        self.each(&arrays, |_| body.clone());
    }
}

pub fn call(function: &Function, found: &Definition) -> String {
    let mut glue = Glue { typed: &found.parameters, arguments: Vec::new(), code: String::new() };
    function.parameters.root.parts().into_iter().filter_map(layout).for_each(|layout| glue.read(layout));
    let ((returns, outputs), given) = (result(function), glue.arguments.len());
    let out = Vec::from_iter(
        outputs.iter().map(|(of, _)| glue.next(None, of.trim_start_matches(|it| it != '*')).0),
    );
    glue.arguments[given..].iter_mut().for_each(|name| name.insert(0, '&'));
    let callee =
        if found.owner.is_some() || !found.modules.is_empty() { found.paths().1 } else { found.name.clone() };
    let call = format!("{callee}({})", glue.arguments.join(", "));
    let call = if returns == "void " { call } else { format!("__typeof__({call}) minos_r = {call}") };
    let list = |length: &str, index: &str, body: String| {
        format!("minos_put_count('l', {length}); MINOS_EACH({index}, {length}) {{ {body} }}")
    };
    let tuple = |parts: &[&Type], place: &dyn Fn(usize) -> String| {
        let puts: String = parts.iter().enumerate().map(|(index, of)| put(of, &place(index))).collect();
        format!("minos_put_count('l', {}); {puts}", parts.len())
    };
    let write = match layout(&function.returns) {
        Some(Layout::Scalar(of)) => put(of, "minos_r"),
        Some(Layout::Optional(of)) => {
            format!("if (minos_r) {{ {} }} else minos_put_text(0);", put(of, "*minos_r"))
        }
        Some(Layout::Tuple(parts)) => tuple(&parts, &|index| out[index].clone()),
        Some(Layout::List(of)) => list(&out[0], "minos_i", put(of, "minos_r[minos_i]")),
        Some(Layout::Structs(parts)) => {
            list(&out[0], "minos_i", tuple(&parts, &|it| format!("minos_r[minos_i].{}", MEMBERS[it])))
        }
        Some(Layout::Grid(of)) => list(
            &out[0],
            "minos_i",
            list(&format!("{}[minos_i]", out[1]), "minos_j", put(of, "minos_r[minos_i][minos_j]")),
        ),
        Some(Layout::Map(parts)) => {
            let puts: String =
                parts.iter().zip(&out).map(|(of, name)| put(of, &format!("{name}[minos_i]"))).collect();
            format!("minos_put_count('m', {0}); MINOS_EACH(minos_i, {0}) {{ {puts} }}", out[2])
        }
        None => String::new(),
    };
    format!("{}{call};\n{write}\n", glue.code)
}
