//! The setter's tools: `new`, `gen`, `verify`, mutants and a model of one's own.

#[path = "../common/mod.rs"]
mod common;

mod bundled;
mod checker;
mod checks;
mod generate;
mod labels;
mod model;
mod mutants;
mod new;

use common::{Desk, lacks};
use serde_json::Value;

/// A desk with the template's problem, in `robot`; none if Python is missing.
fn robot() -> Option<Desk> {
    let desk = (!lacks("python3")).then(Desk::new)?;
    desk.minos(&["new", "robot"]).exits(0);
    Some(desk)
}

/// Runs one check, asserts its status and the exit status that goes with it, and returns the report.
#[track_caller]
fn verify(desk: &Desk, problem: &str, check: &str, status: &str) -> Report {
    let ran = desk.minos(&["verify", problem, "--json", "--only", check]);
    let report = Report(ran.json()["problems"][0].clone());
    assert_eq!(report.check(check)["status"], status, "{:#}", report.0);
    ran.exits(i32::from(status == "failed"));
    report
}

/// The JSON of one problem.
struct Report(Value);

impl Report {
    #[track_caller]
    fn check(&self, name: &str) -> &Value {
        let found = self.0["checks"].as_array().unwrap().iter().find(|check| check["name"] == name);
        found.unwrap_or_else(|| panic!("no check `{name}` in {:#}", self.0))
    }

    #[track_caller]
    fn says(self, text: &str) -> Self {
        assert!(self.0["checks"].to_string().contains(text), "no `{text}` in {:#}", self.0);
        self
    }

    #[track_caller]
    fn solution(&self, name: &str) -> &Value {
        self.0["solutions"].as_array().unwrap().iter().find(|solution| solution["name"] == name).unwrap()
    }
}
