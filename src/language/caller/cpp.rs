//! A call in C++. The compiler tells the student's parameter types, so any container will do.

use super::starter::type_in;
use super::{Definition, Target};
use crate::grammar::Function;

/// Declarations that turn a pointer to the function into a tuple of its parameters. Their number picks an overload.
pub fn deductions(index: usize, found: &Definition) -> String {
    let each =
        |prefix: &str| Vec::from_iter((0..found.parameters.len()).map(|it| format!("{prefix}Minos{it}")));
    let (types, plain) = (
        each("").join(", "),
        Vec::from_iter(each("").iter().map(|it| format!("minos::Plain<{it}>"))).join(", "),
    );
    let declare = |(classes, pointer, suffix): (&str, &str, &str)| {
        let classes = [vec![classes.to_owned()], each("class ")].concat().join(", ");
        format!(
            "template <{classes}> std::tuple<{plain}> minos_types_{index}(MinosR ({pointer})({types}){suffix});\n"
        )
    };
    let member = "class MinosR, class MinosC";
    [("class MinosR", "*", ""), (member, "MinosC::*", ""), (member, "MinosC::*", " const")]
        .map(declare)
        .concat()
}

pub fn call(index: usize, function: &Function, found: &Definition) -> String {
    let ((path, callee), parts) = (found.paths(), function.parameters.root.parts());
    let tuple = match found.is_generic || found.parameters.len() < parts.len() {
        true => format!(
            "std::tuple<{}>",
            Vec::from_iter(parts.iter().map(|of| type_in(Target::Cpp, of))).join(", ")
        ),
        false => format!("decltype(minos_types_{index}(&{path}))"),
    };
    let arguments = Vec::from_iter((0..parts.len()).map(|it| format!("std::get<{it}>(minos_a)")));
    let reads: String = arguments.iter().map(|it| format!("minos::Wire::get({it});\n")).collect();
    format!("{tuple} minos_a;\n{reads}minos::Wire::put({callee}({}));\n", arguments.join(", "))
}
