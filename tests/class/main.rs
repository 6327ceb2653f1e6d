//! `minos grade` and `minos export`, driven as a teacher would.

#[path = "../common/mod.rs"]
mod common;

mod assignment;
mod export;
mod feedback;
mod folders;
mod platforms;
mod reruns;
mod rosters;
mod slips;

use std::collections::BTreeMap;
use std::io::Read;

use common::{Desk, Ran, zip};

/// Passes the sample alone, for 50 of 100 points.
const HALF_PY: &str = "print(3)\n";

type Row = BTreeMap<String, String>;

impl Desk {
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
