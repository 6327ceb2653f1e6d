//! A student's grade, as a pure function of their submissions, their deadline and the late policy.

use super::{Account, AccountId, Column, Round, Scoring, Site, Submitted, timestamp};
use crate::files::natural_order;
use crate::late::roughly;
use crate::problem::{FULL_MARKS, Verdict};

pub struct Grade<'a> {
    /// One for each problem.
    pub marks: Vec<Mark<'a>>,
}

/// What the submission that earns most after its penalty gives for one problem.
#[derive(Default)]
pub struct Mark<'a> {
    pub submitted: Option<&'a Submitted>,
    /// Out of [`FULL_MARKS`], before the penalty.
    pub score: f64,
    pub penalty: f64,
    /// How late it was and what that costs, in sentences for the student.
    pub late: Option<String>,
    /// Submissions with no verdict yet that could earn more.
    pub pending: usize,
}

impl Mark<'_> {
    pub fn points(&self) -> f64 {
        round(self.score - self.penalty)
    }
}

impl Grade<'_> {
    pub fn total(&self) -> f64 {
        round(self.marks.iter().map(Mark::points).fold(0.0, |sum, points| sum + points))
    }

    pub fn most(&self) -> f64 {
        FULL_MARKS * self.marks.len() as f64
    }

    pub fn is_pending(&self) -> bool {
        self.marks.iter().any(|mark| mark.pending > 0)
    }

    pub fn has_work(&self) -> bool {
        self.is_pending() || self.marks.iter().any(|mark| mark.submitted.is_some())
    }
}

fn round(points: f64) -> f64 {
    (points * 100.0).round() / 100.0
}

impl Round {
    pub fn grade(&self, student: AccountId) -> Grade<'_> {
        Grade { marks: self.columns.iter().map(|column| self.mark(student, column)).collect() }
    }

    pub fn mark(&self, student: AccountId, column: &Column) -> Mark<'_> {
        let own = || self.sent_by(student).filter(|it| it.problem == column.id && self.counts(it));
        let judged = own().filter_map(|it| {
            let outcome = it.outcome().filter(|outcome| outcome.verdict != Verdict::Je)?;
            let share = match self.scoring {
                Scoring::Ioi if column.max_score > 0.0 => (outcome.score / column.max_score).clamp(0.0, 1.0),
                _ => f64::from(outcome.solved),
            };
            Some(self.priced(it, round(share * FULL_MARKS)))
        });
        // Of equals, one on time counts, and then the latest.
        let merit = |it: &Mark| (it.points(), it.late.is_none());
        let best = judged.reduce(|best, next| if merit(&next) >= merit(&best) { next } else { best });
        let could_win = |it: &&Submitted| {
            it.is_pending()
                && best.as_ref().is_none_or(|best| self.priced(it, FULL_MARKS).points() > best.points())
        };
        Mark { pending: own().filter(could_win).count(), ..best.unwrap_or_default() }
    }

    fn priced<'a>(&self, submitted: &'a Submitted, score: f64) -> Mark<'a> {
        let mut mark = Mark { submitted: Some(submitted), score, ..Mark::default() };
        if let Some(late) = self.lateness(submitted) {
            let (percent, reason) = self.rules.late.cost(late, None);
            mark.penalty = round(self.rules.late.penalty(percent, score, FULL_MARKS));
            mark.late = Some(format!("It was {} late. {reason}", roughly(late)));
        }
        mark
    }

    pub fn lateness(&self, submitted: &Submitted) -> Option<std::time::Duration> {
        let due = self.end_for(submitted.account).filter(|_| self.is_homework())?;
        self.rules.late.lateness(timestamp(due), timestamp(submitted.time))
    }
}

/// Those who take part, by name. With no accounts file to list a class, every team is in it.
pub fn students(site: &Site, round: &Round) -> Vec<Account> {
    let is_for_all = round.origin.accounts_saved.is_none();
    let mut students = site.accounts.all();
    students.retain(|it| !it.is_admin() && (round.takes_part(it.id) || is_for_all && !it.disabled));
    students.sort_by(|a, b| natural_order(&a.name.to_lowercase(), &b.name.to_lowercase()));
    students
}
