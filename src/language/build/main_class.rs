//! Chooses the class that a Java or Kotlin program starts in, from its compiled classes.

use std::path::Path;

use anyhow::Result;

use super::class_file::{self, Class};
use super::compile::Rejected;
use crate::base::Fault;
use crate::files::{self, MIB};
use crate::language::Program;
use crate::language::examine::several_entries;

pub fn find(classes: &Path, program: &Program) -> Result<String> {
    let mut mains = Vec::new();
    for path in files::descendants(classes)? {
        mains.extend(class_file::read(&files::read(&path, 64 * MIB)?).filter(|class| class.has_main));
    }
    if mains.is_empty() {
        let remedy = "declare `public static void main(String[] args)` in Java, or `fun main()` in Kotlin";
        return Err(Rejected(format!("No class has a main method to start in; {remedy}.")).into());
    }
    if let Some(wanted) = &program.main_class {
        let is_wanted =
            |class: &Class| format!(".{}", class.name.replace('$', ".")).ends_with(&format!(".{wanted}"));
        if !narrow(&mut mains, |class| class.name == *wanted) && !narrow(&mut mains, is_wanted) {
            let known: Vec<String> = mains.iter().map(|class| describe(class, program)).collect();
            let known = known.join(", ");
            return Err(Fault::files(format!(
                "--entry {wanted}: no such file or main class; choose from {known}"
            ))
            .into());
        }
    } else if let Some(entry) = &program.entry {
        // Within one file, the class that shares its name is the one that a terminal would start.
        let entry = files::name_of(Path::new(entry));
        narrow(&mut mains, |class| class.source == entry);
        narrow(&mut mains, |class| class.name.rsplit('.').next() == entry.split('.').next());
    }
    match &mains[..] {
        [only] => Ok(only.name.clone()),
        _ => {
            let names: Vec<String> = mains.iter().map(|class| describe(class, program)).collect();
            Err(several_entries(names.iter().map(String::as_str)).into())
        }
    }
}

/// Keeps the classes that pass the test, unless none does.
fn narrow(classes: &mut Vec<Class>, test: impl Fn(&Class) -> bool) -> bool {
    let any = classes.iter().any(&test);
    classes.retain(|class| !any || test(class));
    any
}

fn describe(class: &Class, program: &Program) -> String {
    let built =
        program.units.iter().find(|unit| Path::new(unit).ends_with(&class.source)).unwrap_or(&class.source);
    format!("{} (in {})", class.name, program.own_names.get(built).unwrap_or(built))
}
