//! Whose files are paired, and what becomes of those that cannot be compared.

use crate::common::Desk;
use crate::pairs;
use crate::programs::program;

#[test]
fn a_student_is_never_paired_with_themselves() {
    let work = program([1, 2], "a");
    let attempt = |user: &str, minute: u32| format!("HW_{user}_attempt_2026-01-31-02-{minute}-33_main.py");
    for names in [
        ["ana/main.py".into(), "ana/old/main.py".into(), "bo/main.py".into()],
        ["ana_11_501_main.py".into(), "ana_11_502_main-1.py".into(), "bo_12_503_main.py".into()],
        [attempt("ana", 10), attempt("ana", 20), attempt("bo", 30)],
    ] {
        let desk = Desk::new();
        for (name, ending) in names.iter().zip(["", "print(1)", ""]) {
            desk.write(&format!("class/{name}"), work.clone() + ending);
        }
        let pairs = pairs(&desk, &["class"]);
        assert_eq!(pairs.len(), 1, "{pairs:?}");
        assert!(pairs.iter().all(|(pair, _)| pair.ends_with(&names[2])), "{pairs:?}");
    }
}

#[test]
fn files_compare_alike_however_they_were_saved() {
    let (desk, work) = (Desk::new(), program([1, 2], "a"));
    desk.write("class/ana.py", &work);
    let windows = format!("\u{feff}{}", work.replace('\n', "\r\n"));
    desk.write("class/bo.PY", windows.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>());
    desk.write("class/cy.py.txt", windows.replace(' ', "\u{a0}"));
    let pairs = pairs(&desk, &["class"]);
    assert!(pairs.len() == 3 && pairs.iter().all(|(_, score)| *score == 1.0), "{pairs:?}");
}

#[test]
fn unreadable_work_is_named_and_stops_nothing() {
    let (desk, work) = (Desk::new(), program([1, 2], "a"));
    desk.write_all(&[("class/ana.py", &work), ("class/bo.py", &work), ("class/empty.py", "")]);
    desk.write_all(&[("class/cy.pdf", "%PDF-1.4"), ("class/di/work.zip", "PK\x03\x04 torn")]);
    desk.write("class/ed.py", "x = 1\n".repeat(200_000));
    let ran = desk.minos(&["similar", "class", "--json"]).exits(0);
    let report = ran.says("cy.pdf: no source code").says("broken zip").says("ed.py: larger than").json();
    assert_eq!(report["skipped"].as_array().unwrap().len(), 3);
    assert_eq!(pairs(&desk, &["class"]), [("ana.py bo.py".into(), 1.0)]);
}

#[test]
fn a_path_without_programs_is_refused() {
    let desk = Desk::new();
    desk.write_all(&[("class/ana.py", "print(1)"), ("essays/ana.docx", "words")]);
    desk.minos(&["similar", "essays"]).exits(2).says("essays: holds no source code");
    desk.minos(&["similar", "class", "--against", "essays"]).exits(2).says("essays: holds no source code");
    desk.minos(&["similar", "class", "--starter", "gone.py"]).exits(2).says("gone.py");
}
