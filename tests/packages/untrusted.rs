//! A package is a stranger's work.

use std::fs::{self, File};
use std::io::Write;
use std::os::unix::fs::symlink;

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::common::{Desk, assert_verdict, lacks};
use crate::{ECHO, package};

fn zip(desk: &Desk, files: &[(&str, &str)], links: &[(&str, &str)]) {
    let mut zip = ZipWriter::new(File::create(desk.path("p.zip")).unwrap());
    for (name, target) in links {
        zip.add_symlink(name, target, SimpleFileOptions::default()).unwrap();
    }
    let usual = [("p/problem.yaml", "limits:\n  time_limit: 1"), ("p/data/secret/1.in", "1\n")];
    for (name, contents) in usual.iter().chain(files) {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(contents.as_bytes()).unwrap();
    }
    zip.finish().unwrap();
}

#[test]
fn a_zip_with_a_link_inside_it_is_judged() {
    if lacks("python3") {
        return;
    }
    let desk = Desk::new();
    zip(&desk, &[("__MACOSX/p/._problem.yaml", "")], &[("p/data/secret/1.ans", "1.in")]);
    assert_verdict(&desk.judge("p.zip", "a.py", ECHO), "AC");
}

#[test]
fn a_zip_neither_reads_nor_writes_outside_itself() {
    let desk = Desk::new();
    let private = desk.write("private/file", "1\n");
    zip(&desk, &[], &[("p/data/secret/1.ans", private.to_str().unwrap())]);
    desk.minos(&["show", "p.zip"]).exits(2).says("1.ans: is a link that leaves");
    zip(&desk, &[("p/../../escaped", "")], &[]);
    desk.minos(&["show", "p.zip"]).exits(2).says("leads out of the archive");
    zip(&desk, &[("p/door/planted", "")], &[("p/door", desk.path("private").to_str().unwrap())]);
    desk.minos(&["show", "p.zip"]).exits(2).says("p/door");
    assert!(!desk.path("private/planted").exists());
}

#[test]
fn a_link_that_leaves_the_folder_or_loops_is_refused() {
    for link in
        ["data/secret/1.out", "statement/problem.en.md", "submissions/accepted/a.py", "include/default/a.h"]
    {
        let desk = package("", &[("secret/1", "1\n")]);
        let link = desk.path("p").join(link);
        fs::create_dir_all(link.parent().unwrap()).unwrap();
        symlink(desk.write("private", "secret"), link).unwrap();
        desk.minos(&["show", "p"]).exits(2).says("is a link that leaves");
    }
    let desk = package("", &[("secret/1", "1\n")]);
    symlink(".", desk.path("p/data/secret/again")).unwrap();
    desk.minos(&["show", "p"]).exits(2).says("a link that loops");
}

#[test]
fn scripts_run_in_the_sandbox() {
    if lacks("python3") {
        return;
    }
    let desk = package("validation: custom", &[("secret/1", "1\n")]);
    let (private, planted) = (desk.write("private", "secret"), desk.path("planted"));
    let reach_out = format!("echo x > {}\ncat {} && exit 43\n", planted.display(), private.display());
    desk.write("p/output_validators/v/build", format!("{reach_out}exit 0\n"));
    desk.write("p/output_validators/v/run", format!("{reach_out}exit 42\n"));
    assert_verdict(&desk.judge("p", "a.py", ECHO), "AC");
    assert!(!planted.exists());
}

#[test]
fn an_input_validator_that_links_outside_is_refused_only_where_it_is_needed() {
    if lacks("python3") {
        return;
    }
    let desk = package("", &[("secret/1", "1\n")]);
    desk.write("p/input_validators/v/main.py", "import shared; exit(42)");
    symlink(desk.write("shared.py", ""), desk.path("p/input_validators/v/shared.py")).unwrap();
    assert_verdict(&desk.judge("p", "a.py", ECHO), "AC");
    desk.minos(&["verify", "p", "--only", "inputs"]).exits(1).says("is a link that leaves");
}

#[test]
fn a_copy_of_the_tests_takes_nothing_from_outside() {
    let desk = Desk::with_sum();
    symlink(desk.write("private.txt", "secret"), desk.path("sum/notes.txt")).unwrap();
    desk.minos(&["gen", "sum", "--out", "copy"]).exits(2).says("notes.txt: is a link that leaves");
    assert!(!desk.path("copy/notes.txt").exists());
}
