//! Function tasks: the code that calls a student's function, and the file that the student starts from.

mod c;
mod cpp;
mod locate;
mod starter;
pub mod wire;

use include_dir::{Dir, include_dir};

pub(super) use self::locate::{Definition, locate, spelling};
pub use self::starter::{Starter, signature, starter};
use super::{Family, Language};
use crate::grammar::Function;

static CALLERS: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/language/caller/callers");

/// Compiled here so that it is linted. It runs only within a submission.
#[cfg(test)]
#[allow(dead_code)]
#[path = "callers/minos_caller.rs"]
mod rust_caller;

/// The languages that have a caller.
#[derive(Clone, Copy, PartialEq)]
pub enum Target {
    Python,
    Java,
    Cpp,
    C,
    JavaScript,
    Rust,
    Go,
}

impl Target {
    /// `None` if the language has no caller, or cannot express one of the functions.
    pub fn of(language: &Language, functions: &[Function]) -> Option<Self> {
        Some(match language.family {
            Family::Python => Self::Python,
            Family::Java => Self::Java,
            Family::C if language.owns("main.c") => {
                functions.iter().all(c::can_express).then_some(Self::C)?
            }
            Family::C => Self::Cpp,
            Family::JavaScript => Self::JavaScript,
            Family::Rust => Self::Rust,
            Family::Go => Self::Go,
            Family::Kotlin | Family::Plain => return None,
        })
    }
}

pub(super) fn embedded(name: &str) -> &'static str {
    CALLERS.get_file(name).and_then(|file| file.contents_utf8()).expect("the callers are embedded text")
}

/// A function `minos_call_INDEX` that reads the arguments, makes the call and writes the result.
/// `shield` puts code out of reach of the student's macros.
pub(super) fn c_glue(
    target: Target,
    index: usize,
    function: &Function,
    found: &Definition,
    shield: &dyn Fn(&str) -> String,
) -> String {
    let define = |body: String| format!("void minos_call_{index}(void) {{\n{body}}}\n");
    // C++ may be written as C is, with pointers and lengths.
    let has_pointers =
        found.parameters.iter().chain([&found.returns]).flatten().any(|it| it == "*" || it == "[");
    match target == Target::C || has_pointers && c::can_express(function) {
        true => define(c::call(function, found)),
        false => shield(&(cpp::deductions(index, found) + &define(cpp::call(index, function, found)))),
    }
}

/// An expression that makes the call, with `calls` to read from.
pub(super) fn rust_glue(function: &Function, found: &Definition, code: &[&str]) -> String {
    let takes_self = found.parameters.first().is_some_and(|first| first.iter().any(|it| it == "self"));
    let typed = found.parameters.iter().skip(takes_self.into());
    let argument = |(index, field): (usize, &crate::grammar::Field)| {
        let typed = typed.clone().nth(index).map_or(&[][..], Vec::as_slice);
        let is_open = found.is_generic || typed.iter().any(|it| it == "impl");
        let borrow = if typed.iter().any(|it| it == "&") { "&mut " } else { "" };
        match is_open && !field.of.is_scalar() {
            true => format!("{borrow}calls.get::<{}>()", starter::type_in(Target::Rust, &field.of)),
            false => "calls.get()".into(),
        }
    };
    let arguments =
        Vec::from_iter(function.parameters.root.fields().iter().enumerate().map(argument)).join(", ");
    let path = Vec::from_iter(found.modules.iter().chain(&found.owner).cloned()).join("::");
    let has = |words: &[&str]| super::lexer::has_sequence(code, words);
    let callee = match found.owner.as_deref() {
        Some(_) if takes_self && has(&["fn", "new", "(", ")"]) => format!("{path}::new()."),
        Some(_) if takes_self && has(&["Default"]) => format!("{path}::default()."),
        Some(_) if takes_self => format!("({path} {{}})."),
        _ if path.is_empty() => "self::".into(),
        _ => format!("{path}::"),
    };
    format!("minos_caller::Out::put(&{callee}{}({arguments}), &mut line)", found.name)
}
