//! The file that a student starts from: each function's signature, in the language's own types and style.

use super::{Target, c};
use crate::grammar::{Form, Function, ListKind, Type, Width};
use crate::language::Language;

/// Words that some language keeps for itself.
const RESERVED: &str = "and as auto bool break byte case catch chan char class const continue def default defer del \
    delete do double else enum except export extends final float fn for from func function go goto if impl import in int \
    interface is lambda let long loop map match mod move mut namespace new not or package pass private public pub \
    range ref register return select self short signed static string struct super switch template this throw trait try \
    type union unsigned use var void where while with yield";

pub struct Starter {
    /// The language's id.
    pub language: String,
    pub file_name: String,
    pub text: String,
}

pub fn starter(language: &Language, functions: &[Function]) -> Option<Starter> {
    let target = Target::of(language, functions)?;
    let bodies = Vec::from_iter(functions.iter().map(|function| stub(target, function))).join("\n");
    let (stem, text) = match target {
        Target::Python => {
            // Older versions cannot evaluate `int | None`.
            let future = if bodies.contains('|') { "from __future__ import annotations\n\n\n" } else { "" };
            ("solution", format!("{future}{}", bodies.replace("\n\ndef", "\n\n\ndef")))
        }
        Target::Java => (
            "Solution",
            format!(
                "import java.util.*;\n\npublic class Solution {{\n{}}}\n",
                textwrap::indent(&bodies, "    ")
            ),
        ),
        Target::C => ("solution", format!("#include <stdbool.h>\n#include <stdlib.h>\n\n{bodies}")),
        Target::Cpp => {
            let used = [
                ("map", "map"),
                ("optional", "optional"),
                ("string", "string"),
                ("tuple", "tuple"),
                ("pair", "utility"),
                ("vector", "vector"),
            ];
            let headers = used.iter().filter(|(name, _)| bodies.contains(&format!("std::{name}")));
            let headers: String = headers.map(|(_, header)| format!("#include <{header}>\n")).collect();
            ("solution", format!("{headers}\n{bodies}").trim_start().to_owned())
        }
        Target::Rust if bodies.contains("HashMap") => {
            ("solution", format!("use std::collections::HashMap;\n\n{bodies}"))
        }
        Target::Go => ("solution", format!("package main\n\n{bodies}")),
        Target::Rust | Target::JavaScript => ("solution", bodies),
    };
    Some(Starter {
        language: language.id.clone(),
        file_name: format!("{stem}.{}", language.extensions[0]),
        text,
    })
}

fn stub(target: Target, function: &Function) -> String {
    let signature = signature(target, function);
    match target {
        Target::Python => format!("{signature}:\n    raise NotImplementedError\n"),
        Target::Java => format!("{signature} {{\n    throw new UnsupportedOperationException();\n}}\n"),
        Target::Cpp => format!("{signature} {{\n    throw \"not written yet\";\n}}\n"),
        Target::C => {
            let advice = if signature.contains("*result") {
                "/* Set what the result parameters point to. Arrays may come from malloc. */\n"
            } else {
                ""
            };
            format!("{}{advice}{signature} {{\n    abort();\n}}\n", c::structs(function))
        }
        Target::JavaScript => {
            let fields = function.parameters.root.fields().iter();
            let lines: String = fields
                .map(|it| {
                    format!(" * @param {{{}}} {}\n", type_in(target, &it.of), name_in(target, &it.name))
                })
                .collect();
            let returns = type_in(target, &function.returns);
            format!(
                "/**\n{lines} * @returns {{{returns}}}\n */\n{signature} {{\n  throw new Error(\"not written yet\");\n}}\n"
            )
        }
        Target::Rust => format!("{signature} {{\n    todo!()\n}}\n"),
        Target::Go => format!("{signature} {{\n\tpanic(\"not written yet\")\n}}\n"),
    }
}

pub fn signature(target: Target, function: &Function) -> String {
    let parameter = |field: &crate::grammar::Field| {
        let (name, of) = (name_in(target, &field.name), type_in(target, &field.of));
        match target {
            Target::Python | Target::Rust => format!("{name}: {of}"),
            Target::Java | Target::Cpp | Target::C => format!("{of} {name}"),
            Target::Go => format!("{name} {of}"),
            Target::JavaScript => name,
        }
    };
    let parameters = Vec::from_iter(function.parameters.root.fields().iter().map(parameter)).join(", ");
    let (call, returns) =
        (format!("{}({parameters})", name_in(target, &function.name)), type_in(target, &function.returns));
    match target {
        Target::Python => format!("def {call} -> {returns}"),
        Target::Java => format!("public static {returns} {call}"),
        Target::Cpp => format!("{returns} {call}"),
        Target::C => c::signature(function, |name| name_in(target, name)),
        Target::JavaScript => format!("function {call}"),
        Target::Rust => format!("fn {call} -> {returns}"),
        Target::Go => format!("func {call} {returns}"),
    }
}

fn name_in(target: Target, name: &str) -> String {
    let mut parts = name.split('_').filter(|part| !part.is_empty());
    let first = parts.next().unwrap_or(name).to_owned();
    let name = match target {
        Target::Java | Target::JavaScript | Target::Go => {
            parts.fold(first, |name, part| name + &part[..1].to_uppercase() + &part[1..])
        }
        _ => name.to_owned(),
    };
    if RESERVED.split_whitespace().any(|word| word == name) { name + "_" } else { name }
}

/// C has types of its own, in `c.rs`.
pub fn type_in(target: Target, of: &Type) -> String {
    use Target::*;
    let parts =
        |of: &Type| Vec::from_iter(of.parts().into_iter().map(|it| boxed(target, type_in(target, it))));
    let is_map = matches!(&of.form, Form::List(list) if list.kind == ListKind::Map);
    let parts = parts(if is_map { of.part(0) } else { of });
    let (all, is_uniform) = (parts.join(", "), parts.iter().all(|part| *part == parts[0]));
    let pick = |names: [&str; 6]| {
        names[[Python, Java, Cpp, JavaScript, Rust, Go].iter().position(|it| *it == target).unwrap_or(2)]
            .to_owned()
    };
    match (&of.form, target) {
        _ if c::is_text(of) => pick(["str", "String", "std::string", "string", "String", "string"]),
        (Form::Int(Width::BeyondDouble), JavaScript) => "bigint".into(),
        (Form::Int(Width::Bits32) | Form::Choice(_), _) => {
            pick(["int", "int", "int", "number", "i32", "int"])
        }
        (Form::Int(_), _) => pick(["int", "long", "long long", "number", "i64", "int64"]),
        (Form::Float { .. }, _) => pick(["float", "double", "double", "number", "f64", "float64"]),
        (Form::Bool, _) => pick(["bool", "boolean", "bool", "boolean", "bool", "bool"]),
        (Form::List(_), Go) if is_map => format!("map[{}]{}", parts[0], parts[1]),
        (Form::List(_), _) if is_map => {
            pick(["dict[_]", "Map<_>", "std::map<_>", "Record<_>", "HashMap<_>", ""]).replace('_', &all)
        }
        (Form::List(list), Python) if list.kind == ListKind::Sequence => format!("tuple[{all}, ...]"),
        (Form::List(_), _) => {
            pick(["list[_]", "List<_>", "std::vector<_>", "Array<_>", "Vec<_>", "[]_"]).replace('_', &all)
        }
        (Form::Optional(_), _) => {
            pick(["_ | None", "_", "std::optional<_>", "_ | null", "Option<_>", "*_"]).replace('_', &all)
        }
        (_, Java) => format!("List<{}>", if is_uniform { &parts[0] } else { "Object" }),
        (_, Go) if is_uniform => format!("[{}]{}", parts.len(), parts[0]),
        (_, Go) => format!(
            "struct{{ {} }}",
            Vec::from_iter(parts.iter().zip('A'..).map(|(of, name)| format!("{name} {of}"))).join("; ")
        ),
        (_, Cpp | C) if parts.len() == 2 => format!("std::pair<{all}>"),
        (_, Rust) if parts.len() == 1 => format!("({all},)"),
        _ => pick(["tuple[_]", "", "std::tuple<_>", "[_]", "(_)", ""]).replace('_', &all),
    }
}

/// Java's collections hold no primitives.
fn boxed(target: Target, of: String) -> String {
    match &*of {
        "int" if target == Target::Java => "Integer".into(),
        "long" | "double" | "boolean" if target == Target::Java => of[..1].to_uppercase() + &of[1..],
        _ => of,
    }
}
