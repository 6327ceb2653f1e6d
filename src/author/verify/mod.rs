//! Verifies a problem, by small named checks.

mod bounds;
mod checker;
mod class;
mod constant;
mod damage;
mod data;
mod labels;
mod mutants;
mod portable;
mod report;
mod samples;
pub mod terminal;
mod timing;

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use anyhow::Result;

use self::labels::Judged;
use self::report::{Check, CheckResult};
pub use self::report::{CheckName, Report, Status};
use super::Step;
use super::save::Destination;
use crate::base::Blame;
use crate::base::parallel::map_in_parallel;
use crate::judge::shrink::audit::Audit;
use crate::judge::{Case, Judge, Judgement, Snapshot, submission_of};
use crate::language::Source;
use crate::problem::{JuryProgram, Kind, Problem, Solution, Test};

/// A program that is broken, and perhaps hangs, is not run on more tests than it takes to see that.
const MOST_FAULTS: usize = 10;

/// Judges a class, and searches the programs that pass.
pub type AuditClass<'a> = &'a (dyn Fn(&Snapshot) -> Result<Audit> + Sync);

pub struct Checklist<'a> {
    pub checks: &'a [CheckName],
    pub jobs: usize,
    /// The time for mutants.
    pub budget: Duration,
    /// Takes the inputs that expose surviving mutants and wrong students.
    pub save_to: Option<Destination>,
    pub against: Option<AuditClass<'a>>,
    pub progress: &'a (dyn Fn(Step) + Sync),
}

/// What the checks work on.
struct Subject<'a> {
    judge: &'a Judge,
    plan: &'a Checklist<'a>,
    snapshot: Snapshot,
    /// The validators that cannot run here, each with the reason.
    absent_validators: Vec<String>,
    /// One for each of the problem's solutions.
    judged: Vec<OnceLock<Judged>>,
}

pub fn verify(judge: &Judge, mut problem: Problem, plan: &Checklist) -> Report {
    let mut report = Report::of(&problem.name);
    let absent_validators = set_aside_absent_validators(judge, &mut problem);
    let programs = judge.programs(problem);
    let snapshot = match programs.snapshot(&|event| (plan.progress)(Step::Judging(event))) {
        Ok(snapshot) => snapshot,
        Err(error) => return unprepared(report, &programs.problem, plan, &error),
    };
    let judged = snapshot.original().solutions.iter().map(|_| OnceLock::new()).collect();
    let subject = Subject { judge, plan, snapshot, absent_validators, judged };
    for &name in plan.checks {
        (plan.progress)(Step::Doing(&format!("{}: {name}", report.name)));
        let outcome = run(name, &subject, &mut report).unwrap_or_else(|error| CheckResult::broken(&error));
        report.add(Check { name, outcome });
    }
    report.solutions =
        subject.judged.into_iter().filter_map(OnceLock::into_inner).map(|judged| judged.row).collect();
    report
}

fn run(name: CheckName, subject: &Subject, report: &mut Report) -> Result<CheckResult> {
    match name {
        CheckName::Build => Ok(data::build(subject).with(Status::Warning, mixed_files(subject), SPLIT)),
        CheckName::Lock if subject.problem().kind.suite().is_some() => {
            Ok(CheckResult::skipped("a suite has no lock"))
        }
        CheckName::Constant | CheckName::Time | CheckName::Mutants
            if matches!(subject.problem().kind, Kind::Outputs { .. }) =>
        {
            Ok(CheckResult::skipped("no program runs"))
        }
        CheckName::Inputs => Ok(data::inputs(subject)),
        CheckName::Answers => Ok(data::answers(subject)),
        CheckName::Lock => data::lock(subject),
        CheckName::Samples => samples::check(subject),
        CheckName::Bounds => bounds::check(subject),
        CheckName::Checker => checker::check(subject),
        CheckName::Portable => portable::check(subject),
        CheckName::Constant => constant::check(subject),
        CheckName::Labels => Ok(labels::check(subject)),
        CheckName::Time => timing::check(subject),
        CheckName::Class => class::check(subject),
        CheckName::Mutants => mutants::check(subject, &mut report.mutants),
    }
}

const SPLIT: &str = "move its hidden cases to a file of their own";

fn mixed_files<'a>(subject: &'a Subject) -> impl Iterator<Item = String> + 'a {
    let files = subject.problem().kind.suite().into_iter().flat_map(|suite| &suite.mixed_files);
    files.map(|file| {
        format!("suite/{file}: mixes public and hidden cases, so students see only names and verdicts")
    })
}

fn unprepared(mut report: Report, problem: &Problem, plan: &Checklist, error: &anyhow::Error) -> Report {
    const WHY: &str = "the problem does not build";
    report.add(Check { name: CheckName::Build, outcome: CheckResult::broken(error) });
    for &name in plan.checks.iter().filter(|&&name| name != CheckName::Build) {
        report.add(Check { name, outcome: CheckResult::skipped(WHY) });
    }
    if plan.checks.contains(&CheckName::Labels) {
        report.solutions =
            problem.solutions.iter().map(|solution| labels::Row::skipped(solution, WHY)).collect();
    }
    report
}

fn set_aside_absent_validators(judge: &Judge, problem: &mut Problem) -> Vec<String> {
    let mut absent = Vec::new();
    for validator in std::mem::take(&mut problem.validators) {
        match why_absent(judge, &validator) {
            Some(why) => absent.push(format!("{}: {why}", problem.show(&validator.path))),
            None => problem.validators.push(validator),
        }
    }
    absent
}

/// Why a program cannot run on this machine, where that is no fault of the program.
fn why_absent(judge: &Judge, program: &JuryProgram) -> Option<String> {
    let (languages, submission) = (judge.languages(), submission_of(program).ok()?);
    let Source { files } = &submission.source;
    let is_known = match &submission.language {
        Some(language) => languages.get(language).is_ok(),
        None => files.iter().any(|file| languages.for_file(&file.name).is_some()),
    };
    match languages.examine(&submission) {
        Ok(program) => {
            let error = judge.builder().toolchain(&program.language).err()?;
            (Blame::of(&error) == Blame::Machine).then(|| error.to_string())
        }
        Err(_) => (!is_known).then(|| "its language is unknown".into()),
    }
}

impl Subject<'_> {
    fn problem(&self) -> &Problem {
        self.snapshot.original()
    }

    fn tests(&self) -> Vec<(&Test, &Case)> {
        self.problem().tests.iter().zip(self.snapshot.cases.iter()).collect()
    }

    /// The solutions that a check wants. Each is judged when it is first wanted.
    fn judged(&self, wanted: fn(&Solution) -> bool) -> Vec<(&Solution, &Judged)> {
        let slots = self.problem().solutions.iter().zip(&self.judged);
        let slots: Vec<_> = slots.filter(|(solution, _)| wanted(solution)).collect();
        let jobs = self.plan.jobs / slots.len().max(1);
        self.each("solutions", &slots, |&(solution, slot)| {
            (solution, slot.get_or_init(|| Judged::of(self, solution, jobs)))
        })
    }

    /// Those of the wanted solutions that ran here.
    fn judgements(&self, wanted: fn(&Solution) -> bool) -> Vec<(&Solution, &Judgement)> {
        let judged = self.judged(wanted).into_iter();
        let judged = judged.filter_map(|(solution, judged)| Some((solution, judged.judgement.as_ref()?)));
        judged.filter(|(_, judgement)| !judgement.tests.is_empty()).collect()
    }

    /// How grave it is to break a rule of thumb, which a sound published package may do.
    fn rule_of_thumb(&self) -> Status {
        if self.problem().native { Status::Failed } else { Status::Warning }
    }

    /// Why there are no outputs that can be checked by themselves, if there are none.
    fn why_no_outputs(&self) -> Option<&'static str> {
        let problem = self.problem();
        let interactive = problem.interactor.as_ref().map(|_| "the problem is interactive");
        let by_files =
            problem.tests.iter().any(|test| test.ignores_output).then_some("some tests have no answer");
        let suite = problem.kind.suite().map(|_| "the problem is a suite");
        interactive.or(problem.passes.map(|_| "the problem has several passes")).or(suite).or(by_files)
    }

    /// What `examine` finds wrong with each test, or how it fails, after the test's name.
    fn faults(
        &self,
        what: &str,
        examine: impl Fn(&Test, &Case) -> Result<Option<String>> + Sync,
    ) -> Vec<String> {
        let found = AtomicUsize::new(0);
        let faults = self.each(what, &self.tests(), |(test, case)| {
            if found.load(Ordering::Relaxed) >= MOST_FAULTS {
                return None;
            }
            let fault = examine(test, case).unwrap_or_else(|error| Some(format!("{error:#}")))?;
            found.fetch_add(1, Ordering::Relaxed);
            Some(format!("{}: {fault}", test.name))
        });
        faults.into_iter().flatten().take(MOST_FAULTS).collect()
    }

    /// Works on each item in parallel, and shows the progress.
    fn each<T: Sync, R: Send>(&self, what: &str, items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
        (self.plan.progress)(Step::Counting(&format!("{}: {what}", self.problem().name), items.len()));
        map_in_parallel(items, self.plan.jobs, |item| {
            let result = work(item);
            (self.plan.progress)(Step::Done);
            result
        })
    }
}
