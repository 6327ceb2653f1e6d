//! Whose work each submission is.

use crate::common::{Desk, SUM_PY};
use crate::{CANVAS_BOOK, zip};

const WRONG: &str = "print(0)\n";
const ROSTER: [&str; 2] = ["--roster", "r.csv"];
const WITH_FILE: [&str; 4] = ["--roster", "r.csv", "--assignment", "hw.toml"];

fn class(files: &[(&str, &str)], roster: &str) -> Desk {
    let desk = Desk::with_sum();
    desk.write("in.zip", zip(files));
    desk.write("r.csv", roster);
    desk
}

#[test]
fn row_numbers_are_no_ids() {
    let files =
        [("Ana Silva_1_assignsubmission_file/a.py", SUM_PY), ("Bo Chen_2_assignsubmission_file/a.py", WRONG)];
    let desk = class(&files, "ID,Name,Student number\n1,Bo Chen,77001\n2,Ana Silva,77003\n");
    desk.grade("in.zip", &ROSTER);
    assert_eq!(desk.totals(), ["Ana Silva|100", "Bo Chen|0"]);
    desk.grade("in.zip", &["--roster", "r.csv", "--dry-run"]).says("matched by name, since no column");

    // The teacher's word does not overrule a name that is another student's.
    desk.grade("in.zip", &["--roster", "r.csv", "--id-column", "ID"])
        .says("0 graded, 0 missing, 4 to review");
    desk.assert_noted("1-stray", "may be the work of Bo Chen (1) or Ana Silva (2)");
    desk.try_grade("in.zip", &["--roster", "r.csv", "--id-column", "Nmae"])
        .exits(2)
        .says("did you mean `Name`?");
}

#[test]
fn two_columns_that_disagree_are_a_doubt_until_one_is_named() {
    let desk =
        class(&[("701.py", SUM_PY), ("702.py", WRONG)], "Name,Old,New\nAl Ek,701,702\nBo Li,702,701\n");
    desk.grade("in.zip", &ROSTER).says("0 graded");
    desk.write("hw.toml", "id_column = 'New'");
    desk.grade("in.zip", &WITH_FILE);
    assert_eq!(desk.totals(), ["Al Ek|0", "Bo Li|100"]);
}

#[test]
fn one_mailbox_on_another_domain_is_someone_else() {
    let desk = class(
        &[("jo@example.com.py", SUM_PY)],
        "Name,Email\nJo Adams,jo@example.edu\nJo Brown,jo@example.com\n",
    );
    desk.grade("in.zip", &ROSTER);
    assert_eq!(desk.totals(), ["Jo Adams|0", "Jo Brown|100"]);
    desk.write("r.csv", "Name,Login,Email\nJo Adams,jo,jo@example.edu\n");
    desk.grade("in.zip", &ROSTER).says("0 graded");
}

#[test]
fn names_match_in_any_normal_form_and_the_exact_one_first() {
    let files = [
        ("Zoe\u{308} Li/a.py", SUM_PY),
        ("Zoe Li/a.py", WRONG),
        ("\u{1100}\u{1175}\u{11b7}/a.py", SUM_PY),
        ("Jose Paz.py", SUM_PY),
    ];
    let desk = class(&files, "Name\nZoë Li\nZoe Li\n김\nJosé Paz\n");
    desk.grade("in.zip", &ROSTER);
    assert_eq!(desk.totals(), ["José Paz|100", "Zoe Li|0", "Zoë Li|100", "김|100"]);
}

#[test]
fn garbled_names_hold_up_every_zero_until_the_encoding_is_named() {
    let desk = class(&[], "Name\nAna Lee\n林小雨\n");
    let gbk = encoding_rs::GBK.encode("林小雨").0;
    let mut download = zip(&[("XXXXXX/a.py", SUM_PY), ("Ana Lee/a.py", SUM_PY)]);
    while let Some(at) = download.windows(6).position(|name| name == b"XXXXXX") {
        download[at..at + 6].copy_from_slice(&gbk);
    }
    desk.write("in.zip", download);
    desk.grade("in.zip", &ROSTER).says("0 missing, 1 to review");
    desk.try_grade("in.zip", &["--roster", "r.csv", "--encoding", "gbk"]).exits(2).says("is not in GBK");
    desk.write("r.csv", [b"Name\nAna Lee\n", &*gbk].concat());
    desk.grade("in.zip", &["--roster", "r.csv", "--encoding", "gbk"]);
    assert_eq!(desk.totals(), ["Ana Lee|100", "林小雨|100"]);
}

#[test]
fn the_teacher_names_an_owner_or_settles_all_the_absent() {
    let desk = class(&[("Al Ek.py", SUM_PY), ("final.py", SUM_PY)], "Name\nAl Ek\nBo Li\nCy Wu\n");
    desk.grade("in.zip", &ROSTER).says("\"unowned work\" = \"judged\"");
    for (file, expected) in [
        ("[owners]\nfinal = 'Cy Wu'", &["Al Ek|100", "Bo Li|0", "Cy Wu|100"][..]),
        ("[owners]\nfinal = ''", &["Al Ek|100", "Bo Li|0", "Cy Wu|0"]),
        ("[settle]\n'unowned work' = 'judged'", &["Al Ek|100", "Bo Li|0", "Cy Wu|0", "final|100"]),
    ] {
        desk.write("hw.toml", file);
        desk.grade("in.zip", &WITH_FILE);
        assert_eq!(desk.totals(), expected, "{file}");
    }
}

#[test]
fn a_canvas_groups_other_members_did_not_fail_to_send_work() {
    let book = format!(
        "{CANVAS_BOOK}\"Abel, Ana\",101,s1,ana,A,\n\"Baker, Bo\",102,s2,bo,A,\n\"Cole, Cy\",103,s3,cy,A,\n"
    );
    let desk = class(&[("teamred_101_9001_linkedlist.py", SUM_PY)], &book);
    let uploaded = || desk.columns("out/canvas-grades.csv", &["HW (77)"])[1..].join("|");
    desk.grade("in.zip", &ROSTER);
    assert_eq!(uploaded(), "10||");
    desk.write("hw.toml", "[groups]\nred = [101, 'Baker, Bo']\n[students.101]\ncomment = 'For Ana alone'");
    desk.grade("in.zip", &WITH_FILE);
    assert_eq!(uploaded(), "10|10|0");
    let feedback = desk.unzip("out/canvas-feedback.zip");
    assert!(!feedback["teamred_101_9001_linkedlist.py_feedback.txt"].contains("Ana") && feedback.len() == 1);
}

#[test]
fn a_rosters_groups_share_work_only_on_evidence() {
    let desk = class(
        &[("Al Ek.py", SUM_PY), ("Blue.py", SUM_PY)],
        "Name,Group\nAl Ek,Mon\nBo Li,Mon\nCy Wu,Blue\nDi Fo,Blue\n",
    );
    desk.grade("in.zip", &ROSTER);
    assert_eq!(desk.totals(), ["Al Ek|100", "Bo Li|0", "Cy Wu|100", "Di Fo|100"]);
    desk.grade("in.zip", &["--roster", "r.csv", "--group-column", "Group"]);
    assert_eq!(desk.totals()[1], "Bo Li|100");
}

#[test]
fn a_workbook_is_a_roster() {
    let desk = class(&[("0071.py", SUM_PY), ("0072.py", WRONG)], "");
    let text = |place: &str, text: &str| format!("<c r='{place}' t='inlineStr'><is><t>{text}</t></is></c>");
    let rows = [
        text("B1", "Class 7b"),
        text("B3", "Name") + &text("C3", "ID"),
        text("B4", "Zoë Wu") + "<c r='C4'><v>71</v></c>",
        text("B6", "Al Ek") + "<c r='C6'><v>72</v></c>",
    ];
    let rows: String = rows.iter().map(|row| format!("<row>{row}</row>")).collect();
    let relation = |kind: &str, target: &str| {
        let kind = format!("http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}");
        format!("<Relationships><Relationship Id='r1' Type='{kind}' Target='{target}'/></Relationships>")
    };
    let book = [
        ("_rels/.rels", relation("officeDocument", "xl/workbook.xml")),
        ("xl/workbook.xml", "<workbook><sheets><sheet name='S' r:id='r1'/></sheets></workbook>".into()),
        ("xl/_rels/workbook.xml.rels", relation("worksheet", "worksheets/sheet1.xml")),
        ("xl/worksheets/sheet1.xml", format!("<worksheet><sheetData>{rows}</sheetData></worksheet>")),
    ];
    desk.write("r.xlsx", zip(&book));
    desk.grade("in.zip", &["--roster", "r.xlsx"]);
    assert_eq!(desk.totals(), ["Al Ek|0", "Zoë Wu|100"]);
}
