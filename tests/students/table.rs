//! The user's own table of languages.

use crate::needs;
use crate::teacher::{CPP, Teacher};

#[test]
fn the_documented_example_adds_a_language() {
    needs!("perl");
    let page = include_str!("../../docs/reference/languages.md");
    let example = page.split("```toml").nth(1).unwrap().split("```").next().unwrap();
    let teacher = Teacher::new().with_languages(example);
    teacher.judge("sum.pl", "my ($a, $b) = split ' ', <STDIN>; print $a + $b;").accepted();
    teacher.judge("sum.pl", "print (;").verdict("CE").says("sum.pl line 1");
}

#[test]
fn an_edited_flag_takes_effect() {
    needs!("g++");
    let teacher = Teacher::new().with_languages("[languages.cpp]\nflags = ['-DSIGN=+']");
    teacher.judge("a.cpp", CPP.replace('+', "SIGN")).accepted();
    let teacher = teacher.with_languages("[languages.cpp]\nflags = ['-DSIGN=-']");
    teacher.judge_with("a.cpp", &[]).verdict("WA");
}

#[test]
fn a_slip_is_named_with_its_line() {
    let teacher = Teacher::new().with_languages("[languages.cpp]\nflgs = []");
    teacher.judge("a.cpp", CPP).refused().says("languages.toml, line 2").says("did you mean `flags`");
}

#[test]
fn a_compiler_that_rejects_everything_is_not_the_students_fault() {
    needs!("g++");
    let teacher = Teacher::new().with_languages("[languages.cpp]\nflags = ['--no-such-flag']");
    teacher.judge("a.cpp", CPP).refused().says("cannot build even").says("--no-such-flag");
}
