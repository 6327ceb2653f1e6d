//! Finds how a student has defined a function in C, C++, Rust or Go.

use crate::grammar::Function;
use crate::language::{Family, lexer};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Definition {
    /// As the student spells it.
    pub name: String,
    /// The namespaces or modules around it.
    pub modules: Vec<String>,
    /// The class or type whose method it is.
    pub owner: Option<String>,
    /// The tokens of each.
    pub parameters: Vec<Vec<String>>,
    /// The tokens before its name.
    pub returns: Vec<String>,
    pub is_generic: bool,
}

enum Scope<'a> {
    Module(&'a str),
    Owner(&'a str),
    /// Such as `extern "C"`, or a namespace with no name.
    Open,
    Body,
}

/// How `code` spells the function's name, if it has it at all.
pub fn spelling<'a>(code: &'a str, function: &Function) -> Option<&'a str> {
    let key = Function::key(&function.name);
    let length = key.len()..=key.len() * 2 + 2;
    lexer::tokens(code).find(|token| length.contains(&token.len()) && Function::key(token) == key)
}

/// Of several, the one with the declared number of parameters, and then the one with the declared spelling.
pub fn locate(code: &str, family: Family, function: &Function) -> Option<Definition> {
    let lines = code.lines().filter(|line| family != Family::C || !line.trim_start().starts_with('#'));
    let tokens = Vec::from_iter(lines.flat_map(lexer::tokens));
    let (key, mut scopes, mut start, mut found) = (Function::key(&function.name), Vec::new(), 0, Vec::new());
    for (at, &token) in tokens.iter().enumerate() {
        let header = &tokens[start..at];
        match token {
            "{" => scopes.push(scope_of(header, family)),
            "}" => drop(scopes.pop()),
            ";" => {}
            _ => {
                if !scopes.iter().any(|it| matches!(it, Scope::Body)) && Function::key(token) == key {
                    found.extend(definition(header, &tokens[at..], &scopes, family));
                }
                continue;
            }
        }
        start = at + 1;
    }
    let count = function.parameters.root.fields().len();
    let arity =
        |it: &Definition| it.parameters.iter().filter(|tokens| !tokens.contains(&"self".into())).count();
    found.into_iter().min_by_key(|it| (arity(it).abs_diff(count), it.name != function.name))
}

fn scope_of<'a>(header: &[&'a str], family: Family) -> Scope<'a> {
    let after = |words: &[&str]| {
        header.iter().rposition(|it| words.contains(it)).map(|at| header.get(at + 1).copied())
    };
    match family {
        Family::Rust if header.contains(&"fn") => Scope::Body,
        Family::Rust => match (after(&["impl", "for"]), after(&["mod"])) {
            (Some(Some(name)), _) => Scope::Owner(name),
            (_, Some(Some(name))) if !header.contains(&"test") => Scope::Module(name),
            _ => Scope::Body,
        },
        Family::C if !header.contains(&"(") && !header.contains(&"=") => {
            match (after(&["class", "struct"]), after(&["namespace"])) {
                (_, Some(Some(name))) => Scope::Module(name),
                (Some(Some(name)), None) => Scope::Owner(name),
                _ => Scope::Open,
            }
        }
        _ => Scope::Body,
    }
}

/// `rest` starts with the name.
fn definition(header: &[&str], rest: &[&str], scopes: &[Scope], family: Family) -> Option<Definition> {
    let open =
        rest.iter().take(60).position(|token| *token == "(").filter(|&at| at == 1 || rest[1] == "<")?;
    let (parameters, length) = split(&rest[open + 1..])?;
    let mut owner = scopes.iter().find_map(|it| if let Scope::Owner(name) = it { Some(*name) } else { None });
    let is_definition = match (family, header) {
        (Family::Rust, [.., "fn"]) | (Family::Go, [.., "func"]) => true,
        (Family::Go, [.., name, ")"]) => {
            owner = Some(*name);
            header.iter().rev().take(6).any(|token| *token == "func")
        }
        (Family::C, [.., before])
            if before.starts_with(lexer::is_word) || ["*", "&", ">"].contains(before) =>
        {
            let end = rest[open + length..].iter().find(|token| ["{", ";"].contains(token));
            // A member may be defined outside its class.
            !header.contains(&"=") && (end == Some(&"{") || owner.is_some())
        }
        _ => false,
    };
    let module = |it: &Scope| if let Scope::Module(name) = it { Some((*name).to_owned()) } else { None };
    is_definition.then(|| Definition {
        name: rest[0].into(),
        modules: scopes.iter().filter_map(module).collect(),
        owner: owner.map(String::from),
        is_generic: open > 1
            || header.contains(&"template")
            || parameters.iter().flatten().any(|it| it == "auto"),
        parameters,
        returns: header.iter().map(|&token| token.into()).collect(),
    })
}

/// The parameters before the closing bracket, and how many tokens they take.
fn split(tokens: &[&str]) -> Option<(Vec<Vec<String>>, usize)> {
    let (mut parameters, mut depth) = (vec![Vec::new()], 0);
    for (at, &token) in tokens.iter().enumerate().take(2_000) {
        match token {
            ")" if depth == 0 => {
                parameters.retain(|tokens: &Vec<String>| !tokens.is_empty() && tokens != &["void"]);
                return Some((parameters, at));
            }
            "," if depth == 0 => {
                parameters.push(Vec::new());
                continue;
            }
            "(" | "[" | "<" | "{" => depth += 1,
            ")" | "]" | ">" | "}" if depth > 0 => depth -= 1,
            _ => {}
        }
        parameters.last_mut()?.push(token.into());
    }
    None
}

impl Definition {
    /// How C++ names it from outside, and how it is called.
    pub(super) fn paths(&self) -> (String, String) {
        let outer: String = self.modules.iter().map(|name| format!("::{name}")).collect();
        match &self.owner {
            Some(owner) => (
                format!("{outer}::{owner}::{}", self.name),
                format!("(new {outer}::{owner}())->{}", self.name),
            ),
            None => (format!("{outer}::{}", self.name), format!("{outer}::{}", self.name)),
        }
    }
}
