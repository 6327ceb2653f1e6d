//! Makes a program of a student's functions, by joining a caller to them.

use std::collections::BTreeSet;

use super::text::Text;
use super::{Draft, c, defined_in, entry, jvm, provided};
use crate::base::Fault;
use crate::grammar::Function;
use crate::language::caller::{self, Definition, Target, embedded};
use crate::language::{Family, Language, Program, SourceFile, lexer};

const JAVASCRIPT_HOOK: &str = "globalThis.minosScope = (minosName) => eval(minosName);";

/// Chooses the file that holds the functions, and gives it what a whole source of its language has.
pub fn choose_home(
    draft: &mut Draft,
    target: Target,
    functions: &[Function],
    entry: Option<&str>,
) -> Result<(), Fault> {
    let merit = |source: &Text| {
        let defined: BTreeSet<String> = defined_in(&source.code).into_iter().map(Function::key).collect();
        let count = |has: &dyn Fn(&Function) -> bool| functions.iter().filter(|it| has(it)).count();
        let named = count(&|function| caller::spelling(&source.code, function).is_some());
        // A starter file that was sent along untouched does not count.
        let is_stub = ["NotImplementedError", "UnsupportedOperationException", "todo!()", "not written yet"]
            .iter()
            .any(|it| source.text.contains(it));
        let defined = BTreeSet::from_iter(
            functions.iter().map(|it| Function::key(&it.name)).filter(|key| defined.contains(key)),
        );
        (defined.len(), !is_stub, named, defined)
    };
    let own = draft.sources.iter().enumerate().filter(|(_, source)| !source.is_provided);
    let best = own.clone().map(|(_, source)| merit(source)).max();
    let homes = Vec::from_iter(own.filter(|(_, source)| Some(merit(source)) == best).map(|(index, _)| index));
    let signatures =
        Vec::from_iter(functions.iter().map(|it| format!("`{}`", caller::signature(target, it))));
    draft.program.compile_hints.push(format!("Minos calls {}", signatures.join(" and ")));
    let chosen = entry.and_then(|entry| entry::named(&draft.sources, entry).first().copied());
    if chosen.is_none() && homes.len() > 1 && best.is_some_and(|(defined, ..)| defined > 0) {
        return Err(entry::several_entries(
            homes.iter().map(|&index| draft.sources[index].own_name.as_str()),
        ));
    } else if matches!(target, Target::C | Target::Cpp) {
        // All the other files are linked in, so they must not define the functions again.
        let mut index = 0..;
        draft.sources.retain(|_| {
            index.next().is_some_and(|it| Some(it) == chosen || !homes.contains(&it) || chosen.is_none())
        });
        return Ok(());
    }
    draft.entry = chosen.or(homes.first().copied());
    let Some(home) = draft.entry.map(|index| &mut draft.sources[index]) else { return Ok(()) };
    match target {
        Target::Java if jvm::classes(home).is_empty() => {
            let imports = home
                .code
                .split_inclusive(';')
                .take_while(|it| matches!(lexer::tokens(it).next(), Some("import" | "package")));
            let start = imports.map(str::len).sum();
            home.text.insert_str(start, "import java.util.*; class MinosSolution {");
            home.text += "\n}\n";
            home.code = lexer::code_only(&home.text, Family::Java);
        }
        Target::Go => {
            let folder = home.folder().to_owned();
            for source in draft.sources.iter_mut().filter(|source| source.folder() == folder) {
                match &lexer::spans(&source.text, Family::Go)[..] {
                    [first, name, ..] if source.text[first.clone()] == *"package" => {
                        source.text.replace_range(name.clone(), "main")
                    }
                    _ => source.text.insert_str(0, "package main; "),
                }
                source.code = lexer::code_only(&source.text, Family::Go);
            }
        }
        _ => {}
    }
    Ok(())
}

/// Once the sources are arranged.
pub fn add_caller(draft: &mut Draft, language: &Language, target: Target, functions: &[Function]) {
    let is_found = match (target, draft.entry) {
        (Target::C | Target::Cpp, _) => in_c(draft, target, functions),
        (_, None) => false,
        (Target::Rust, Some(home)) => in_rust(draft, home, functions),
        (Target::Go, Some(home)) => in_go(draft, home, functions),
        (_, Some(home)) => {
            match target {
                Target::Python => add(draft, ".minos/caller.py".into(), embedded("caller.py"), false),
                Target::Java => in_java(draft, language),
                _ => in_javascript(draft, home, language),
            }
            functions.iter().any(|function| caller::spelling(&draft.sources[home].code, function).is_some())
        }
    };
    if !is_found {
        let wanted =
            Vec::from_iter(functions.iter().map(|it| format!("    {}\n", caller::signature(target, it))));
        draft.program.rejection =
            Some(format!("The function that Minos calls is missing; define it as\n{}", wanted.concat()));
    }
}

fn add(draft: &mut Draft, name: String, text: &str, is_unit: bool) {
    draft.others.retain(|other| other.name != name);
    draft.program.units.extend(is_unit.then(|| name.clone()));
    draft.program.provided.insert(name.clone());
    draft.program.files.push(SourceFile::new(name, text));
}

fn in_java(draft: &mut Draft, language: &Language) {
    let own = draft.sources.iter().filter(|source| source.is_unit && !source.is_provided);
    draft.program.run = Some(language.run.iter().cloned().chain(own.flat_map(jvm::classes)).collect());
    draft.program.main_class = Some("minos.Caller".into());
    let (name, language) = ("Caller.java".to_owned(), language.id.clone());
    let files = vec![SourceFile::new(&name, embedded(&name))];
    draft.program.support = Some(Program { language, files, units: vec![name], ..Program::default() }.into());
}

fn in_javascript(draft: &mut Draft, home: usize, language: &Language) {
    let home = &mut draft.sources[home];
    let tokens = lexer::outermost(&home.code);
    if tokens.windows(2).any(|pair| pair[0] == "export" || pair[0] == "import" && pair[1] != "(") {
        home.name = format!("{}{}.mjs", home.folder(), home.stem());
    }
    // On a line that is there already, so that line numbers stay, and after what must come first.
    let shebang = if home.text.starts_with("#!") {
        home.text.find('\n').map_or(home.text.len(), |end| end + 1)
    } else {
        0
    };
    let first = lexer::spans(&home.text[shebang..], Family::JavaScript)
        .first()
        .map(|it| &home.text[shebang..][it.clone()]);
    let strict = if first.is_some_and(|it| it.contains("use strict")) { "\"use strict\"; " } else { "" };
    home.text.insert_str(shebang, &format!("{strict}{JAVASCRIPT_HOOK}"));
    let mut run = language.run.clone();
    run.insert(
        run.iter().position(|word| word.contains("{entry}")).unwrap_or(run.len()),
        "{build}/.minos/caller.cjs".into(),
    );
    draft.program.run = Some(run);
    add(draft, ".minos/caller.cjs".into(), embedded("caller.cjs"), false);
}

fn in_rust(draft: &mut Draft, home: usize, functions: &[Function]) -> bool {
    let home = &mut draft.sources[home];
    provided::rename(home, "main", Family::Rust);
    let found = Vec::from_iter(functions.iter().map(|it| caller::locate(&home.code, Family::Rust, it)));
    let tokens = Vec::from_iter(lexer::tokens(&home.code));
    // Some sites declare the struct for the student.
    let is_undeclared = |name: &&String| {
        !["struct", "enum", "type"].iter().any(|it| lexer::has_sequence(&tokens, &[it, name]))
    };
    let owners: BTreeSet<_> =
        found.iter().flatten().filter_map(|it| it.owner.as_ref()).filter(is_undeclared).collect();
    let structs: String = owners.iter().map(|name| format!("struct {name};\n")).collect();
    let arm = |(index, found): (usize, &Option<Definition>)| {
        Some(format!("{index} => {},\n", caller::rust_glue(&functions[index], found.as_ref()?, &tokens)))
    };
    let arms: String = found.iter().enumerate().filter_map(arm).collect();
    home.text += &format!(
        "\n{structs}#[allow(warnings)]\nmod minos_caller;\n#[allow(warnings)]\nfn main() {{\nminos_caller::run(|index, calls| {{\n\
         let mut line = String::new();\nmatch index {{\n{arms}_ => line.push('!'),\n}}\nline\n}})\n}}\n"
    );
    let name = format!("{}minos_caller.rs", home.folder());
    draft.program.flags.push("-Adead_code".into());
    add(draft, name, embedded("minos_caller.rs"), false);
    !arms.is_empty()
}

fn in_go(draft: &mut Draft, home: usize, functions: &[Function]) -> bool {
    let own = || draft.sources.iter().filter(|source| source.is_unit && !source.is_provided);
    let value = |function| match own().find_map(|source| caller::locate(&source.code, Family::Go, function)) {
        Some(Definition { owner: Some(owner), name, .. }) => format!("new({owner}).{name}"),
        Some(found) => found.name,
        None => "nil".into(),
    };
    let values = Vec::from_iter(functions.iter().map(value));
    let table = format!("\nfunc init() {{ minosFunctions = []interface{{}}{{{}}} }}\n", values.join(", "));
    let name = format!("{}minos_caller.go", draft.sources[home].folder());
    add(draft, name, &(embedded("minos_caller.go").to_owned() + &table), true);
    values.iter().any(|value| value != "nil")
}

fn in_c(draft: &mut Draft, target: Target, functions: &[Function]) -> bool {
    let (mut declarations, mut cases, mut opened) = (String::new(), String::new(), BTreeSet::new());
    let macros = macros(draft);
    let shield = |code: &str| {
        let saved: String =
            macros.iter().map(|name| format!("#pragma push_macro(\"{name}\")\n#undef {name}\n")).collect();
        let restored: String = macros.iter().map(|name| format!("#pragma pop_macro(\"{name}\")\n")).collect();
        format!("{saved}{code}{restored}")
    };
    for (index, function) in functions.iter().enumerate() {
        let own = draft.sources.iter().chain(&draft.others).filter(|text| !text.is_provided);
        let Some((home, found)) =
            own.into_iter().find_map(|it| Some((it, caller::locate(&it.code, Family::C, function)?)))
        else {
            continue;
        };
        let (name, file_name) = (home.name.clone(), home.file_name().to_lowercase());
        let sees_it = |it: &Text| {
            it.is_unit && (it.name == name || c::included_names([it].into_iter()).contains(&file_name))
        };
        let unit = draft.sources.iter().position(sees_it).unwrap_or_else(|| {
            let extension = if target == Target::C { "c" } else { "cpp" };
            let mut unit =
                Text::new(&format!(".minos/call{index}.{extension}"), format!("#include \"{name}\"\n"));
            draft.program.provided.insert(unit.name.clone());
            (unit.is_unit, unit.is_provided) = (true, true);
            draft.sources.push(unit);
            draft.sources.len() - 1
        });
        if opened.insert(unit) {
            draft.sources[unit].text += &preamble(target, &shield);
        }
        draft.sources[unit].text += &caller::c_glue(target, index, function, &found, &shield);
        // Or the compiler would put its own `strlen` or `abs` in place of the student's.
        draft.program.flags.extend((target == Target::C).then(|| format!("-fno-builtin-{}", found.name)));
        declarations += &format!("void minos_call_{index}(void);\n");
        cases += &format!("if (index == {index}) minos_call_{index}(); else ");
    }
    let dispatch =
        format!("{declarations}void minos_call(minos_long index) {{ {cases}minos_put_missing(); }}\n");
    add(draft, ".minos/caller.c".into(), &(embedded("caller.c").to_owned() + &dispatch), true);
    ["caller.h", "caller.hpp"]
        .into_iter()
        .for_each(|name| add(draft, format!(".minos/{name}"), embedded(name), false));
    !cases.is_empty()
}

/// The student's macros, such as the `int` of `#define int long long`.
fn macros(draft: &Draft) -> BTreeSet<String> {
    fn defined(line: &str) -> Option<&str> {
        let mut tokens = lexer::tokens(line);
        (tokens.next()? == "#" && tokens.next()? == "define")
            .then(|| tokens.next())?
            .filter(|name| !name.starts_with('_'))
    }
    let lines = draft.sources.iter().chain(&draft.others).flat_map(|it| it.code.lines());
    lines.filter_map(defined).map(String::from).collect()
}

/// A pointer of the wrong type would give a wrong verdict, so it is an error. The caller's own code gives no warning.
fn preamble(target: Target, shield: &dyn Fn(&str) -> String) -> String {
    let (header, errors) = match target {
        Target::C => ("caller.h", &["incompatible-pointer-types", "int-conversion"][..]),
        _ => ("caller.hpp", &[][..]),
    };
    let errors: String =
        errors.iter().map(|name| format!("#pragma GCC diagnostic error \"-W{name}\"\n")).collect();
    let quiet = ["all", "extra", "conversion", "sign-conversion", "pedantic"]
        .map(|it| format!("#pragma GCC diagnostic ignored \"-W{it}\"\n"));
    let include = shield(&format!("#include \".minos/{header}\"\n"));
    format!("\n\n#line 1 \"the call that Minos makes\"\n{}{errors}{include}", quiet.concat())
}
