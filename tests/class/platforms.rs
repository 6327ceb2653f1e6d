//! From each platform's download to the files that it takes back.

use std::process::Command;

use crate::common::{Desk, SUM_PY, run};
use crate::{HALF_PY, zip};

const DEADLINE: &str = "due = 2027-01-08T23:59:00+01:00\n[late]\nper_day = \"10%\"\n";

fn canvas() -> Desk {
    let desk = Desk::with_halves();
    let files = [
        ("leebo_7_101_main-1.py", "from adder import add\nadd()\n"),
        ("leebo_7_102_adder-1.py", "def add():\n    print(sum(map(int, input().split())))\n"),
        ("leebo_8_103_sum.py", HALF_PY),
        ("oneilzoë_LATE_48213_104_sum.py", SUM_PY),
        ("wuyi_9_text.html", "<p>print(3)</p>"),
    ];
    desk.write("in.zip", zip(&files));
    desk
}

#[test]
fn canvas_gets_a_gradebook_and_plain_feedback() {
    let desk = canvas();
    desk.write("hw.toml", "[late]\nflat = \"20%\"\n");
    desk.grade("in.zip", &["--column", "Homework 1", "--assignment", "hw.toml"]).says("from Canvas");
    assert_eq!(
        desk.columns("out/grades.csv", &["id", "sum", "late_penalty", "total"]),
        ["7|100|0|100", "8|50|0|50", "48213|100|20|80", "9|||"]
    );
    assert!(desk.read("out/canvas-grades.csv").starts_with("\u{feff}Student,ID,Section,Homework 1\r\n"));
    assert_eq!(
        desk.columns("out/canvas-grades.csv", &["ID", "Homework 1"]),
        ["|100", "7|100", "8|50", "48213|80"]
    );
    let feedback = desk.unzip("out/canvas-feedback.zip");
    assert!(feedback["leebo_8_103_sum.py"].contains("Grade: 50 / 100"), "{feedback:?}");
    assert_eq!(feedback.len(), 3);
}

#[test]
fn canvas_lateness_is_not_turned_into_days() {
    let desk = canvas();
    desk.write("hw.toml", DEADLINE);
    desk.grade("in.zip", &["--assignment", "hw.toml"]);
    assert_eq!(desk.grades()[2], "48213||review");
    desk.write("hw.toml", format!("{DEADLINE}[students.48213]\nlate_penalty = \"30%\"\n"));
    desk.grade("in.zip", &["--assignment", "hw.toml"]).says("review -> 70");
}

#[test]
fn the_teachers_canvas_gradebook_is_filled_in_one_column() {
    let desk = canvas();
    desk.write(
        "book.csv",
        "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (1),Homework 1 (4411),Current Score\n\
         ,,,,,,Manual Posting,\n    Points Possible,,,,,5.00,10.00,(read only)\n\
         \"Lee, Bo\",7,8,bl,A,4,,80\n\"Lee, Bo\",8,7,bl2,A,4,,80\n\"O'Neil, Zoë\",48213,3,zo,A,4,,80\n\
         \"Wu, Yi\",9,4,yw,A,4,2,80\n\"Gone, Al\",10,5,ag,A,4,,80\n\"Ill, Di\",11,6,di,A,4,EX,80\n",
    );
    desk.try_grade("in.zip", &["--roster", "book.csv"]).exits(2).says("--column").says("Homework 1 (4411)");
    desk.grade("in.zip", &["--roster", "book.csv", "--column", "Homework 1"]);
    assert_eq!(
        desk.columns("out/canvas-grades.csv", &["ID", "Homework 1 (4411)"]),
        ["|Manual Posting", "|10.00", "7|10", "8|5", "48213|10", "9|2", "10|0", "11|EX"]
    );
    assert!(!desk.read("out/canvas-grades.csv").contains("Quiz"));
}

#[test]
fn a_stray_among_a_platforms_files_is_not_lost() {
    let desk = Desk::with_halves();
    desk.write_all(&[
        ("in/all/leebo_7_101_a.py", SUM_PY),
        ("in/all/wuyi_8_102_a.py", SUM_PY),
        ("in/all/by mail.py", SUM_PY),
    ]);
    desk.grade("in", &[]);
    assert_eq!(desk.grades(), ["by mail||review", "7|100|graded", "8|100|graded"]);
}

const WORKSHEET: &str = "Identifier,\"Full name\",\"Email address\",Status,Grade,\"Maximum Grade\",\
    \"Grade can be changed\",\"Last modified (submission)\",\"Last modified (grade)\",\"Feedback comments\"\n\
    \"Participant 1\",\"Zoë Neil\",z@example.edu,Submitted,,20.00,Yes,\"Friday, 8 January 2027, 11:59 PM\",-,\n\
    \"Participant 2\",\"Zoë Neil\",y@example.edu,Submitted,,20.00,Yes,\"Saturday, 9 January 2027, 12:01 AM\",-,Mine\n\
    \"Participant 3\",\"Al_B Cy\",x@example.edu,Submitted,7.00,20.00,Yes,\"Friday, 8 January 2027, 9:00 AM\",-,\n\
    \"Participant 4\",\"Di Ek\",w@example.edu,\"No submission\",,20.00,Yes,-,-,\n\
    \"Participant 5\",\"Ed Fo\",v@example.edu,Submitted,,20.00,Yes,\"Friday, 8 January 2027, 9:00 AM\",-,\n";

fn moodle() -> Desk {
    let desk = Desk::with_halves();
    let files = [
        ("Zoë Neil_1_assignsubmission_file/sum.py", SUM_PY),
        ("Zoë Neil_2_assignsubmission_file_/sum.py", HALF_PY),
        ("Al B Cy_3_assignsubmission_file_sum.pdf", "%PDF-"),
    ];
    desk.write("in.zip", zip(&files));
    desk.write("hw.toml", DEADLINE);
    desk
}

#[test]
fn moodles_worksheet_gives_the_times_and_takes_the_grades() {
    let desk = moodle();
    desk.grade("in.zip", &["--assignment", "hw.toml"]).says("has no times");
    assert_eq!(desk.grades(), ["3||review", "1|100|graded", "2|50|graded"]);

    desk.write("sheet.csv", WORKSHEET);
    desk.grade("in.zip", &["--assignment", "hw.toml", "--roster", "sheet.csv"]);
    assert_eq!(desk.grades(), ["3||review", "4|0|missing", "5||review", "1|100|graded", "2|45|graded"]);
    assert_eq!(
        desk.columns("out/moodle-grades.csv", &["Grade", "Last modified (grade)", "Feedback comments"]),
        ["20|-|sum: 100 / 100 (accepted). Scaled to 20 out of 20.", "9|-|Mine", "7.00|-|", "0|-|", "|-|"]
    );
    let feedback = desk.unzip("out/moodle-feedback.zip");
    assert_eq!(feedback["Zoë Neil_2_assignsubmission_file/feedback.html"], desk.read("out/feedback/2.html"));
    assert!(feedback.contains_key("Al B Cy_3_assignsubmission_file/feedback.html"));
}

#[test]
fn a_translated_worksheet_is_read_by_its_shape() {
    let desk = moodle();
    desk.write(
        "sheet.csv",
        "ID;Vollständiger Name;Status;Bewertung;Bestwertung;Bewertung kann geändert werden;\
         Zuletzt geändert (Abgabe);Zuletzt geändert (Bewertung);Feedback als Kommentar\n\
         Teilnehmer/in1;Zoë Neil;Abgegeben;;10,00;Ja;Freitag, 8. Januar 2027, 23:59;-;\n\
         Teilnehmer/in2;Zoë Neil;Abgegeben;;10,00;Ja;Samstag, 9. Januar 2027, 00:01;-;\n",
    );
    desk.grade("in.zip", &["--assignment", "hw.toml", "--roster", "sheet.csv"]).says("has no row for 1");
    assert_eq!(desk.columns("out/moodle-grades.csv", &["Bewertung"]), ["10", "4,5"]);

    desk.write("sheet.csv", WORKSHEET.replace("Saturday, 9 January 2027, 12:01 AM", "09/01/2027 00:01"));
    desk.try_grade("in.zip", &["--assignment", "hw.toml", "--roster", "sheet.csv"])
        .exits(2)
        .says("09/01/2027");
}

#[test]
fn a_worksheets_maximum_may_have_any_number_of_decimals() {
    let desk = moodle();
    for (maximum, half) in [("25", "12.5"), ("25.000", "12.5"), ("25,000", "12,5"), ("12,5", "6,25")] {
        desk.write("sheet.csv", WORKSHEET.replace("20.00", &format!("\"{maximum}\"")));
        desk.grade("in.zip", &["--roster", "sheet.csv"]);
        assert_eq!(desk.columns("out/moodle-grades.csv", &["Grade"])[1], half, "{maximum}");
    }
}

#[test]
fn a_worksheets_columns_may_be_moved() {
    let desk = moodle();
    desk.write(
        "sheet.csv",
        "Last modified (grade),Last modified (submission),Maximum Grade,Grade,Full name,Identifier\n\
         -,2027-01-09 00:01,10.00,,Zoë Neil,Participant 1\n",
    );
    desk.grade("in.zip", &["--assignment", "hw.toml", "--roster", "sheet.csv"]);
    assert_eq!(desk.columns("out/moodle-grades.csv", &["Grade"]), ["9"]);
}

#[test]
fn a_moodle_groups_number_is_not_taken_for_a_students() {
    let desk = Desk::with_halves();
    desk.write("in/Team Red_3_assignsubmission_file/sum.py", SUM_PY);
    desk.write(
        "sheet.csv",
        "Identifier,Full name,Status,Group,Grade,Maximum Grade,Last modified (submission),Last modified (grade)\n\
         Participant 1,Al,Submitted,Team Red,,100.00,-,-\nParticipant 2,Bo,Submitted,Team Red,,100.00,-,-\n\
         Participant 3,Cy,No submission,Team Blue,,100.00,-,-\n",
    );
    desk.grade("in", &["--roster", "sheet.csv"]);
    assert_eq!(desk.grades(), ["1|100|graded", "2|100|graded", "3|0|missing"]);
}

#[test]
fn blackboard_counts_the_last_on_time_attempt_unless_a_late_one_earns_more() {
    let desk = Desk::with_halves();
    let files = [
        ("HW_1_s_al_attempt_2027-01-07-10-00-00.txt", "Name: Al Ek (s_al)\r\nAssignment: HW_1\r\n"),
        ("HW_1_s_al_attempt_2027-01-07-10-00-00_sum.py", SUM_PY),
        ("HW_1_s_al_attempt_2027-01-08-10-00-00_sum.py", HALF_PY),
        ("HW_1_s_bo_attempt_2027-01-08-10-00-00_sum.py", HALF_PY),
        ("HW_1_s_bo_attempt_2027-01-10-10-00-00_sum.py", SUM_PY),
        ("HW_1_s_cy_attempt_2027-01-08-10-00-00_sum.py", HALF_PY),
        ("HW_1_s_cy_attempt_2027-01-15-10-00-00_sum.py", SUM_PY),
        ("HW_1_s_di_attempt_2027-01-08-10-00-00_sum.py", HALF_PY),
        ("HW_1_s_di_attempt_2027-01-09-10-00-00_sum.pdf", "%PDF-"),
        ("HW_1_s_ed_attempt_2027-01-08-10-00-00_sum.py", SUM_PY),
        ("HW_1_s_ed_attempt_2027-01-09-10-00-00_sum.pdf", "%PDF-"),
        ("HW_1_s_fay_attempt_2027-01-08-10-00-00.txt", "Name: Fay Go (s_fay)\n"),
    ];
    desk.write("in.zip", zip(&files));
    desk.write("hw.toml", DEADLINE);
    let column = "HW_1 [Total Pts: 10 Score] |664617";
    let mut sheet =
        format!("\u{feff}Last Name\tFirst Name\tUsername\tQuiz [Total Pts: 5 Score] |2\t{column}\r\n");
    for name in ["al", "bo", "cy", "di", "ed", "fay"] {
        sheet += &format!("X\t{name}\ts_{name}\t4\tNeeds Grading\r\n");
    }
    desk.write("gc.xls", sheet.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>());
    desk.grade("in.zip", &["--assignment", "hw.toml", "--roster", "gc.xls"]);
    assert_eq!(
        desk.columns("out/blackboard-grades.csv", &["Username", column]),
        ["s_al|5", "s_bo|8", "s_cy|5", "s_di|Needs Grading", "s_ed|10", "s_fay|Needs Grading"]
    );
    desk.assert_noted("s_bo", "1d 10h late");
}

#[test]
fn gradescope_groups_share_their_work_but_not_their_names() {
    let desk = Desk::with_halves();
    let metadata = "---\nsubmission_409:\n  :submitters:\n  - :name: Al Ek\n    :sid: '71'\n    :email: al@example.edu\n  \
        - :name: Bo Lee\n    :sid: 72\n  :created_at: 2027-01-08 22:59:00.500000000 Z\n\
        submission_410:\n  :submitters:\n  - :name: Cy Wu\n    :sid: '71'\n    :email: cy@example.edu\n  \
        :created_at: 2027-01-08 15:30:00.000000000 -08:00\n  :results:\n    output: |-\n      a: b\n\
        submission_411:\n  :submitters:\n  - :name: Di Fo\n";
    let files = [
        ("assignment_1_export/submission_metadata.yml", metadata),
        ("assignment_1_export/submission_409/sum.py", SUM_PY),
        ("assignment_1_export/submission_410/sum.py", HALF_PY),
        ("assignment_1_export/submission_412/sum.py", SUM_PY),
    ];
    desk.write("in.zip", zip(&files));
    desk.write("hw.toml", format!("{DEADLINE}[students.72]\ndue = 2027-01-08T12:00:00\n"));
    desk.grade("in.zip", &["--assignment", "hw.toml"]);
    assert_eq!(
        desk.grades(),
        [
            "71|100|graded",
            "72|90|graded",
            "cy@example.edu|45|graded",
            "411||review",
            "submission_412||review"
        ]
    );
    assert!(!desk.read("out/feedback/71.html").contains("Bo Lee"));
}

#[test]
fn the_best_attempt_counts_if_the_assignment_says_so() {
    let desk = Desk::with_halves();
    let attempts = [(5, "print(0)"), (6, SUM_PY), (7, HALF_PY)];
    let named = |(day, source)| (format!("HW_ana_attempt_2027-01-0{day}-10-00-00_a.py"), source);
    desk.write("in.zip", zip(&attempts.map(named)));
    for (keys, total) in [("", "ana|50|graded"), ("attempt = 'best'", "ana|100|graded")] {
        desk.write("hw.toml", keys);
        desk.grade("in.zip", &["--assignment", "hw.toml"]);
        assert_eq!(desk.grades(), [total]);
    }
    assert!(desk.read("out/feedback/ana.html").contains("the one that earns most counts"));
}

#[test]
fn canvas_feedback_opens_as_the_kind_of_file_that_it_is_named_for() {
    let desk = Desk::with_sum();
    let notebook = serde_json::json!({"cells": [{"cell_type": "code", "source": SUM_PY}]});
    desk.write("in/ana_7_101_work.zip", zip(&[("sum.py", SUM_PY)]));
    desk.write("in/bo_8_102_work.ipynb", notebook.to_string());
    desk.write_all(&[("in/cy_9_103_a.pdf", "%PDF-1.7"), ("in/cy_9_104_sum.py", SUM_PY), ("sum.py", SUM_PY)]);
    let tar = |words: &[&str]| run(Command::new("tar").args(words).current_dir(desk.root())).exits(0);
    tar(&["czf", "in/di_10_105_work.tar.gz", "sum.py"]);
    desk.grade("in", &[]);
    let feedback = std::fs::File::open(desk.path("out/canvas-feedback.zip")).unwrap();
    zip::ZipArchive::new(feedback).unwrap().extract(desk.path("back")).unwrap();
    let notebook: serde_json::Value = serde_json::from_str(&desk.read("back/bo_8_102_work.ipynb")).unwrap();
    for text in [
        &desk.unzip("back/ana_7_101_work.zip")["feedback.txt"],
        notebook["cells"][0]["source"].as_str().unwrap(),
        &desk.read("back/cy_9_104_sum.py"),
        &tar(&["xzOf", "back/di_10_105_work.tar.gz", "feedback.txt"]).stdout,
    ] {
        assert!(text.contains("Grade: 100 / 100"), "{text}");
    }
}
