//! The reference library, through its public API and its text interface.

#[path = "../common/damage.rs"]
mod damage;

mod checker;
mod damaged;
mod figures;
mod generators;
mod own_model;
mod properties;
mod scenes;
mod shrinking;
mod validators;

use minos_judge::model::{self, Model, Question};

const MAZE: &str = "3 6\n.S#...\n.##.#.\n....#E\n";
const BLOCKED_MAZE: &str = "3 6\n.S#...\n.####.\n....#E\n";
const BOARD: &str = "1 2 3\n4 0 6\n7 5 8\n";
const UNSOLVABLE_BOARD: &str = "2 3 1\n5 0 6\n4 8 7\n";
const JUGS: &str = "3 5 4\n";

/// A model with the options that a problem gives it.
#[derive(Clone, Copy)]
struct Problem {
    model: Model,
    options: &'static str,
}

fn problem(name: &str, options: &'static str) -> Problem {
    let model = model::find(name).unwrap();
    Problem { model, options }
}

fn every_model() -> impl Iterator<Item = Problem> {
    model::names().map(|name| problem(name, ""))
}

impl Problem {
    /// `request` is a verb and its own options.
    fn ask(self, request: &str, [input, output, answer]: [&str; 3]) -> Result<String, String> {
        let mut words = request.split_whitespace();
        let verb = words.next().unwrap();
        let options: Vec<&str> = self.options.split_whitespace().chain(words).collect();
        (self.model)(&Question { verb, options: &options, input, output, answer })
    }

    fn generate(self, arguments: &str) -> Result<String, String> {
        self.ask(&format!("generate {arguments}"), [""; 3])
    }

    fn sample(self, size: usize, seed: usize) -> String {
        self.generate(&format!("sample size={size} seed={seed}")).unwrap()
    }

    fn validate(self, input: &str) -> Result<String, String> {
        self.ask("validate", [input, "", ""])
    }

    fn solve(self, input: &str) -> String {
        self.ask("solve", [input, "", ""]).unwrap()
    }

    /// The least cost, under the default form of answer.
    fn cost(self, input: &str) -> Option<usize> {
        self.solve(input).lines().next().unwrap().parse().ok()
    }

    /// Checks against the solver's answer, and gives the reply on one line.
    fn check(self, input: &str, output: &str) -> String {
        self.check_against(input, output, &self.solve(input))
    }

    fn check_against(self, input: &str, output: &str, answer: &str) -> String {
        let reply = self.ask("check", [input, output, answer]).unwrap();
        reply.trim_end().replacen('\n', ": ", 1)
    }

    fn shrink(self, input: &str) -> Vec<String> {
        let reply = self.ask("shrink", [input, "", ""]).unwrap();
        reply.split_terminator('\x0c').map(String::from).collect()
    }

    fn scene(self, input: &str, output: &str) -> String {
        self.ask("scene", [input, output, ""]).unwrap()
    }
}
