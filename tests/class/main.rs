//! `minos grade` and `minos export`, driven as a teacher would.

#[path = "../common/mod.rs"]
mod common;

mod assignment;
mod clones;
mod demo;
mod export;
mod feedback;
mod folders;
mod hand_ins;
mod lacks;
mod marks;
mod owners;
mod platforms;
mod reruns;
mod rosters;
mod secrecy;
mod slips;
mod uploads;
mod worksheets;

use std::collections::BTreeMap;
use std::io::Read;

use common::{Desk, Ran, zip};

/// Passes the sample alone, for 50 of the 100 points of [`Desk::with_halves`].
const HALF_PY: &str = "print(3)\n";

const CANVAS_BOOK: &str =
    "Student,ID,SIS User ID,SIS Login ID,Section,HW (77)\n\"    Points Possible\",,,,,10.00\n";

type Row = BTreeMap<String, String>;

impl Desk {
    /// The problem `sum`, with half of its points for the sample.
    fn with_halves() -> Self {
        let desk = Self::with_sum();
        let groups = "[[groups]]\nname = 'sample'\npoints = 50\nscoring = 'each'\n[[groups]]\nname = 'secret'\nscoring = 'each'\n";
        desk.write("sum/problem.toml", format!("title = \"Sum\"\n{groups}"));
        desk
    }

    /// Grades `sum` into `out`, with more arguments.
    fn try_grade(&self, submissions: &str, more: &[&str]) -> Ran {
        self.minos(&[&["grade", submissions, "--problem", "sum", "--out", "out"], more].concat())
    }

    #[track_caller]
    fn grade(&self, submissions: &str, more: &[&str]) -> Ran {
        self.try_grade(submissions, more).exits(0)
    }

    fn rows(&self, name: &str) -> Vec<Row> {
        csv::Reader::from_path(self.path(name)).unwrap().deserialize().map(Result::unwrap).collect()
    }

    /// Some columns of a CSV file, as one line for each row.
    fn columns(&self, name: &str, columns: &[&str]) -> Vec<String> {
        let line = |row: &Row| columns.iter().map(|column| &*row[*column]).collect::<Vec<_>>().join("|");
        self.rows(name).iter().map(line).collect()
    }

    /// `id|total|status` for each student.
    fn grades(&self) -> Vec<String> {
        self.columns("out/grades.csv", &["id", "total", "status"])
    }

    /// `student|total`, where an empty total is a review.
    fn totals(&self) -> Vec<String> {
        self.columns("out/grades.csv", &["student", "total"])
    }

    #[track_caller]
    fn assert_noted(&self, id: &str, text: &str) {
        let row = self.rows("out/grades.csv").into_iter().find(|row| row["id"] == id).unwrap();
        assert!(row["notes"].contains(text), "no `{text}` in {row:?}");
    }

    fn unzip(&self, name: &str) -> BTreeMap<String, String> {
        let mut zip = zip::ZipArchive::new(std::fs::File::open(self.path(name)).unwrap()).unwrap();
        let members = 0..zip.len();
        let member = |index| {
            let (mut member, mut text) = (zip.by_index(index).unwrap(), String::new());
            member.read_to_string(&mut text).unwrap();
            (member.name().unwrap().into_owned(), text)
        };
        members.map(member).collect()
    }
}
