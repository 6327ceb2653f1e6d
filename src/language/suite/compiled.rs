//! Suites in C++ and Java, which are compiled together with the student's code.

use std::collections::BTreeSet;

use super::{Framework, base_name, harness, holds, is_framework_source};
use crate::files::text;
use crate::language::{Family, Program, SourceFile, lexer};

const CPP_ENDINGS: [&str; 4] = [".cpp", ".cc", ".cxx", ".c"];

pub fn join_c(program: &mut Program, suite: &[SourceFile], framework: &Framework) {
    for file in program.files.iter_mut().filter(|file| suite.contains(file) && !is_framework_source(file)) {
        let is_own_runner = holds(file, "CATCH_CONFIG_RUNNER") && !holds(file, "TEST_CASE");
        if CPP_ENDINGS.iter().any(|ending| file.name.ends_with(ending)) && !is_own_runner {
            // The harness has the `main`, and Catch2's own code.
            let code = text::decode(&file.bytes).replace("CATCH_CONFIG_MAIN", "MINOS_HAS_THE_MAIN");
            file.bytes = (code + "\n#pragma weak main\n").into_bytes();
            program.units.push(file.name.clone());
        }
    }
    let folders = suite.iter().map(|file| file.name.rsplit_once('/').map_or("", |(folder, _)| folder));
    program.flags.extend(BTreeSet::from_iter(folders).iter().map(|folder| format!("-iquote./{folder}")));
    program.starts_with_all_headers = false;
    if suite.iter().any(|file| holds(file, "gmock/")) {
        program.libraries.insert(0, "-lgmock".into());
    }

    let mut files = vec![harness(&framework.harness), harness("report.hpp")];
    let framework_sources = suite.iter().filter(|file| is_framework_source(file));
    files
        .extend(framework_sources.map(|it| SourceFile::new(format!(".minos/{}", base_name(it)), &*it.bytes)));
    let compile = ["{compiler}", "-O0", "-w", "-c", "{sources}", "-o", "{output}"].map(String::from);
    let (language, units) = (program.language.clone(), vec![files[0].name.clone()]);
    let support = Program { language, files, units, compile: Some(compile.into()), ..Program::default() };
    program.support = Some(support.with_ordinary_link().into());
}

pub fn join_java(program: &mut Program, suite: &[SourceFile], framework: &Framework) {
    for file in program.files.iter_mut().filter(|file| file.name.ends_with(".java") && suite.contains(file)) {
        file.bytes = text::decode(&file.bytes).into_bytes();
        program.units.push(file.name.clone());
    }
    for file in [harness(&framework.harness), harness("MinosReport.java")] {
        // Its classes are looked for outside folders whose names begin with a dot.
        let name = file.name.replace(".minos/", "minos.harness/");
        program.units.push(name.clone());
        program.files.push(SourceFile { name, ..file });
    }
    program.main_class = Some(framework.harness.replace(".java", ""));
}

pub fn class_of(file: &SourceFile) -> Option<String> {
    let stem = crate::files::last_part(&file.name).strip_suffix(".java")?;
    let code = lexer::code_only(&text::decode(&file.bytes), Family::Java);
    let mut tokens = lexer::tokens(&code);
    let has_package = tokens.next() == Some("package");
    let package: String = tokens.take_while(|token| has_package && *token != ";").collect();
    Some(if has_package { format!("{package}.{stem}") } else { stem.to_owned() })
}
