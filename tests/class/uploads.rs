//! What an upload does to the grades that an LMS already has.

use crate::CANVAS_BOOK;
use crate::common::{Desk, SUM_PY};

#[test]
fn what_the_lms_has_stays_unless_a_grade_replaces_it() {
    let desk = Desk::with_sum();
    desk.write_all(&[
        ("in/ana_1_91_a.py", SUM_PY),
        ("in/bo_2_92_a.py", SUM_PY),
        ("in/cy_3_93_a.pdf", "%PDF-"),
    ]);
    desk.write(
        "r.csv",
        format!("{CANVAS_BOOK}Ana,1,,,A,7.00\nBo,2,,,A,EX\nCy,3,,,A,8.50\nDi,4,,,A,EX\nEd,5,,,A,6.00\n"),
    );
    let uploaded = || desk.columns("out/canvas-grades.csv", &["HW (77)"])[1..].join("|");
    desk.grade("in", &["--roster", "r.csv", "--only", "Bo"]);
    assert_eq!(uploaded(), "7.00|EX|8.50|EX|6.00");

    let ran = desk.grade("in", &["--roster", "r.csv"]).says("scaled from 100 to 10 points");
    assert!(
        ran.stdout
            .starts_with("1 grade in the gradebook will be replaced by the upload:\n  Ana (1): 7.00 -> 10\n")
    );
    assert_eq!(uploaded(), "10|EX|8.50|EX|6.00");
    assert_eq!(desk.totals(), ["Ana|100", "Bo|100", "Cy|", "Di|", "Ed|60"]);
    desk.assert_noted("1", "scaled: 10 out of 10");
    assert!(desk.read("out/feedback/1.html").contains("scaled: 10 out of 10"));
    assert!(desk.read("out/feedback/2.html").contains("(excused), which stays"));
}

#[test]
fn without_a_sheet_no_blank_is_uploaded_and_nothing_is_scaled() {
    let desk = Desk::with_sum();
    desk.write_all(&[("in/ana_1_91_a.py", SUM_PY), ("in/cy_3_93_a.pdf", "%PDF-")]);
    desk.grade("in", &["--column", "HW"]).says("grades are not scaled");
    assert_eq!(desk.columns("out/canvas-grades.csv", &["ID", "HW"]), ["|100", "1|100"]);
}

#[test]
fn blackboard_in_dutch_with_an_odd_maximum() {
    let desk = Desk::with_sum();
    let stem = "in/HW1_ana_poging_2027-01-08-10-00-00";
    desk.write_all(&[
        (&format!("{stem}_sum.py"), SUM_PY),
        (&format!("{stem}.txt"), "Naam: Ana Abel (ana)\n"),
    ]);
    let sheet = |most: &str| {
        let column = format!("HW1 [Totaal aantal punten: {most} Score] |66");
        desk.write(
            "r.csv",
            format!("Achternaam;Voornaam;Gebruikersnaam;Quiz [Punten: 5] |2;{column}\nAbel;Ana;ana;4;\n"),
        )
    };
    sheet("3.125");
    desk.grade("in", &["--roster", "r.csv"]);
    assert!(desk.read("out/blackboard-grades.csv").ends_with("\r\nAbel,Ana,ana,3.125\r\n"));
    sheet("1,000");
    desk.try_grade("in", &["--roster", "r.csv"]).exits(2).says("set `out_of`");
    desk.write("hw.toml", "out_of = 1000");
    desk.grade("in", &["--roster", "r.csv", "--assignment", "hw.toml"]);
    assert!(desk.read("out/blackboard-grades.csv").ends_with("ana,1000\r\n"));
}

#[test]
fn brightspace_has_attempts_times_and_an_import() {
    let desk = Desk::with_sum();
    desk.write_all(&[
        ("in/50101-7001 - Ana Lee - Nov 25, 2026 810 PM/sum.py", "print(0)"),
        ("in/50101-7001 - Ana Lee - Nov 26, 2026 933 PM/sum.py", SUM_PY),
        ("in/50102-7001 - Bo Kim - Nov 25, 2026 1101 AM - sum.py", SUM_PY),
        ("in/index.html", "<html></html>"),
        ("hw.toml", "due = 2026-11-25T23:59:00Z\n[late]\nper_day = '10%'\ncutoff = '5d'"),
    ]);
    let column = "HW Points Grade <Numeric MaxPoints:20 Weight:5>";
    let rows = "#71,#alee,Lee,Ana,,#\n#72,#bkim,Kim,Bo,,#\n#73,#cwu,Wu,Cy,,#\n";
    desk.write(
        "r.csv",
        format!("OrgDefinedId,Username,Last Name,First Name,{column},End-of-Line Indicator\n{rows}"),
    );
    desk.grade("in", &["--roster", "r.csv", "--assignment", "hw.toml"]).says("from Brightspace");
    assert_eq!(
        desk.read("out/brightspace-grades.csv").replace('\r', ""),
        format!(
            "\u{feff}OrgDefinedId,Username,{column},End-of-Line Indicator\n#71,#alee,18,#\n#72,#bkim,20,#\n#73,#cwu,0,#\n"
        )
    );
    let page = desk.read("out/feedback/50101.html");
    for reason in
        ["this late one counts", "deadline was 2026-11-25 23:59:00", "10% for each day begun (1 day)"]
    {
        assert!(page.contains(reason), "{reason}");
    }
}

#[test]
fn marks_come_from_real_tests() {
    let desk = Desk::with_sum();
    desk.write("in/ana.py", "print(3)");
    desk.grade("in", &[]);
    assert_eq!(desk.totals(), ["ana|0"]);

    let refused = |problem: &str, why: &str| {
        desk.minos(&["grade", "in", "--problem", problem, "--out", "out"]).exits(2).says(why);
        desk.minos(&["export", problem, "--to", "gradescope", "--out", "a.zip"]).exits(2).says(why);
    };
    desk.minos(&["gen", "sum"]).exits(0);
    std::fs::remove_dir_all(desk.path("sum/tests/secret")).unwrap();
    refused("sum", "lacks tests/secret/");
    let package = "problem_format_version: 2025-09\nname: P\nlimits:\n  time_limit: 1\n";
    desk.write_all(&[
        ("p/problem.yaml", package),
        ("p/data/sample/1.in", "1 2\n"),
        ("p/data/sample/1.ans", "3\n"),
    ]);
    refused("p", "has only its samples");
    desk.write_all(&[("p/data/secret/1-own.in", "1 2\n"), ("p/data/secret/1-own.ans", "3\n")]);
    desk.write(
        "p/generators/generators.yaml",
        "data:\n  secret:\n    data:\n    - own: {in: '1 2'}\n    - big: gen.py 9\n",
    );
    refused("p", "lacks its generated test big");
}

#[test]
fn a_grading_folder_remembers_its_seed() {
    let desk = Desk::new();
    desk.write_all(&[
        ("sum/problem.toml", "title = 'S'\n[programs]\ngenerator = 'g.py'\nsolver = 's.py'\n[[groups]]\nname = 'a'\ntests = { one = '' }"),
        ("sum/g.py", "import sys\nprint(sys.argv[-1], 0)"),
        ("sum/s.py", SUM_PY),
    ]);
    desk.minos(&["gen", "sum"]).exits(0);
    desk.write("in/ana.py", format!("print({})", desk.read("sum/tests/a/one.ans").trim()));
    for flags in [&["--budget", "0", "--seed", "private"][..], &["--budget", "0"]] {
        desk.grade("in", flags);
        assert_eq!(desk.totals(), ["ana|0"]);
    }
}
