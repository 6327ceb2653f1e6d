//! Class lists, as spreadsheets save them.

use crate::common::{Desk, SUM_PY};

fn two_senders() -> Desk {
    let desk = Desk::with_sum();
    desk.write_all(&[("in/0071.py", SUM_PY), ("in/0072.py", SUM_PY)]);
    desk
}

#[test]
fn every_way_of_saving_adds_those_who_sent_nothing() {
    let desk = two_senders();
    for roster in [
        "name,id\nAl Ek,0071\nAl Ek,0072\nZoë Wu,73\n",
        "\u{feff}Class 7b;;\r\n;;\r\nFirst name;Last name;Student ID\r\nAl;Ek;71\r\nAl;Ek;72.0\r\nZoë;Wu;73\r\n;;\r\n",
        "No.\tName\tMatrikel\n1\tAl Ek\t71\n2\tAl Ek\t72\n3\t Zoë Wu \t73\n3\tZoë Wu\t73",
        "Al Ek,71\nAl Ek,72\nZoë Wu,73\n",
        "```csv\nname,id\nAl Ek,71\nAl Ek,72\nZoë Wu,73\n```\n",
    ] {
        desk.write("roster.csv", roster);
        desk.grade("in", &["--roster", "roster.csv"]);
        let rows = desk.columns("out/grades.csv", &["student", "id", "status"]);
        assert_eq!(rows, ["Al Ek|0071|graded", "Al Ek|0072|graded", "Zoë Wu|73|missing"], "{roster}");
    }
}

#[test]
fn a_roster_that_would_mislead_is_refused() {
    let desk = two_senders();
    for (roster, cause) in [
        (&b"name,id\nAl,1\nBo,2\n"[..], "no column holds the ids"),
        (b"name,id\nAl,71\nBo,71\nCy,72\n", "both Al and Bo"),
        (b"name,id\nZo\xeb,71\n", "CSV UTF-8"),
        (b"PK\x03\x04", "workbook"),
    ] {
        desk.write("roster.csv", roster);
        desk.try_grade("in", &["--roster", "roster.csv"]).exits(2).says("roster.csv").says(cause);
    }
}

#[test]
fn work_under_part_of_a_name_is_settled_by_renaming_it() {
    let desk = Desk::with_sum();
    desk.write_all(&[
        ("in/Al Ek.py", SUM_PY),
        ("in/ed_hw1.py", SUM_PY),
        ("roster.csv", "name\nAl Ek\nEd Park\nZoe\u{308}ed Wu\n"),
    ]);
    desk.grade("in", &["--roster", "roster.csv"]);
    desk.assert_noted("Ed Park", "unless the work of `ed_hw1` is theirs");
    desk.assert_noted("ed_hw1", "may be the work of Ed Park;");
    std::fs::rename(desk.path("in/ed_hw1.py"), desk.path("in/Ed Park.py")).unwrap();
    desk.grade("in", &["--roster", "roster.csv"]);
    assert_eq!(desk.grades()[..2], ["Al Ek|100|graded", "Ed Park|100|graded"]);
}

#[test]
fn a_numbered_copy_may_be_a_second_try() {
    let desk = Desk::with_sum();
    let names = ["al", "al (1)", "bo", "bo - Copy", "cy", "cy(2)", "di (1)"];
    names.into_iter().for_each(|name| drop(desk.write(&format!("in/{name}.py"), SUM_PY)));
    desk.grade("in", &[]).says("1 graded, 0 missing, 6 to review");
    desk.assert_noted("al", "`al` and `al (1)` may be one student's");
}

#[test]
fn nobody_is_missing_while_unlisted_work_may_be_theirs() {
    let desk = Desk::with_sum();
    desk.write_all(&[("in/Ek, Al.py", SUM_PY), ("in/bo_lee.py", SUM_PY), ("in/cywu_final.py", SUM_PY)]);
    desk.write("roster.csv", "name,id\nAl Ek,1\nBo Lee,2\nBo Lee,3\nCy Wu,4\nDi Fo,5\n");
    desk.write("hw.toml", "missing = \"blank\"\nroster = \"roster.csv\"\n");
    desk.grade("in", &["--assignment", "hw.toml"]);
    let mut grades = desk.grades();
    grades.sort();
    assert_eq!(
        grades,
        [
            "2||review",
            "3||review",
            "4||review",
            "5||review",
            "Ek, Al|100|graded",
            "bo_lee||review",
            "cywu_final||review"
        ]
    );
    desk.assert_noted("bo_lee", "may be the work of Bo Lee (2) or Bo Lee (3)");
}
