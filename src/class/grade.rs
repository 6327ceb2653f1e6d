//! From judgements to a grade. Nothing here reads or writes.

use serde::{Deserialize, Serialize};

use super::assignment::{Assignment, Missing, Settlement, Task};
use super::intake::Platform;
use super::marking::{Bonus, LineComment, Mark, Marked};
use super::member::Concern;
use super::plan::{Candidate, MemberPlan};
use crate::judge::plain_number;
use crate::problem::Verdict;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Graded,
    Missing,
    Review,
}

impl Status {
    pub fn word(self) -> &'static str {
        match self {
            Self::Graded => "graded",
            Self::Missing => "missing",
            Self::Review => "review",
        }
    }
}

/// One student's row. It is also the JSON of `results.json`, as is [`Part`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Grade {
    pub student: String,
    pub id: String,
    pub status: Status,
    pub total: Option<f64>,
    /// Before the late penalty, and before the teacher's own total.
    pub raw_total: Option<f64>,
    #[serde(serialize_with = "plain_number")]
    pub late_penalty: f64,
    pub overridden: bool,
    /// The teacher's, for the student.
    pub comment: Option<String>,
    /// For the teacher: what needs a look.
    pub concerns: Vec<String>,
    /// The keys under which `[settle]` decides those concerns.
    #[serde(default)]
    pub causes: Vec<String>,
    /// What the LMS has once the upload is done. It depends on the sheet, so it is worked out on each run.
    #[serde(skip_deserializing)]
    pub upload: Option<Uploaded>,
    /// For the teacher: all that explains the grade, the concerns first.
    pub notes: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub problems: Vec<Part>,
    /// One for each part that no test judges.
    #[serde(default)]
    pub marks: Vec<Mark>,
    #[serde(default)]
    pub bonuses: Vec<Bonus>,
    #[serde(default)]
    pub line_comments: Vec<LineComment>,
    /// Of the sources, as the sheet for marks has it.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub version: String,
}

#[derive(Clone, Debug, Serialize)]
pub struct Uploaded {
    #[serde(skip)]
    pub platform: Platform,
    /// As it stands in the file.
    pub value: String,
    /// Set where the grade was scaled.
    pub out_of: Option<f64>,
    /// Whether it is what the LMS already had.
    pub kept: bool,
    #[serde(skip)]
    pub excused: bool,
}

impl Uploaded {
    /// In words for the teacher and the student, unless it is simply the total.
    pub fn note(&self) -> Option<String> {
        let (platform, value) = (self.platform.name(), &self.value);
        match (self.kept, self.out_of) {
            (true, _) if self.excused => Some(format!("{platform} has \"{value}\" (excused), which stays")),
            (true, _) => Some(format!("{platform} already has \"{value}\", which stays")),
            (false, Some(out_of)) => {
                Some(format!("{platform} gets this grade scaled: {value} out of {out_of}"))
            }
            (false, None) => None,
        }
    }
}

/// One student on one problem.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Part {
    pub name: String,
    /// Weighted, and before the late penalty. `None` while it waits for the teacher.
    pub score: Option<f64>,
    #[serde(serialize_with = "plain_number")]
    pub max_score: f64,
    #[serde(serialize_with = "plain_number")]
    pub late_penalty: f64,
    /// The percentage that its lateness costs.
    #[serde(skip)]
    pub late_percent: f64,
    pub late: Option<String>,
    pub submitted: Option<String>,
    /// For the student: which attempt counts and why, and how a late penalty comes about.
    #[serde(default)]
    pub reasons: Vec<String>,
    pub overridden: bool,
    pub verdict: Option<Verdict>,
    pub files: Vec<String>,
    /// Why it has no verdict, in words that the student may read.
    pub unjudged: Option<String>,
    /// The name of the stored judgement.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub record: Option<String>,
}

/// What came of judging one candidate.
#[derive(Clone)]
pub enum PartResult {
    Judged {
        record: String,
        verdict: Verdict,
        share: f64,
        /// Why the failure may not be the program's fault.
        doubt: Option<Concern>,
    },
    /// The submission's own fault.
    Unjudgeable(String),
    /// The machine's or the problem's. It may quote hidden tests, so only the teacher is told.
    Fault(String),
}

/// A grade that differs from the last run's, or from the LMS's.
pub struct Move {
    pub student: String,
    pub id: String,
    pub from: String,
    pub to: String,
}

/// Grades are kept to hundredths.
pub fn round(points: f64) -> f64 {
    (points * 100.0).round() / 100.0 + 0.0
}

pub fn points(points: f64) -> String {
    round(points).to_string()
}

/// One way that a problem could be graded.
struct Choice {
    part: Part,
    /// The most that it can come to after its penalty, and just that if there is no concern.
    at_most: f64,
    concern: Option<Concern>,
}

impl Choice {
    fn new(assignment: &Assignment, task: &Task, candidate: &Candidate, outcome: PartResult) -> Self {
        let mut part = Part {
            late: candidate.lateness.as_ref().map(|late| late.words.clone()),
            submitted: candidate.attempt.time.map(|time| match &candidate.attempt.commit {
                Some(commit) => format!("{} (commit {:.7})", assignment.late.show(time), commit.id),
                None => assignment.late.show(time),
            }),
            files: candidate.files.clone(),
            reasons: candidate.lateness.iter().map(|late| late.reason.clone()).collect(),
            ..Part::empty(task)
        };
        let mut concern;
        match outcome {
            PartResult::Judged { record, verdict, share, doubt } => {
                let settlement = doubt.as_ref().and_then(|doubt| assignment.settlement_of(&doubt.cause));
                let share = match settlement {
                    Some(Settlement::Share(percent)) => {
                        let set = format!(
                            "Your teacher gave {}% of the points, as it could not be run as meant.",
                            percent.0
                        );
                        part.reasons.insert(0, set);
                        Some(share.max(percent.0 / 100.0))
                    }
                    Some(Settlement::Judged) => Some(share),
                    None => doubt.is_none().then_some(share),
                };
                concern = doubt.filter(|_| settlement.is_none());
                (part.record, part.verdict) = (Some(record), Some(verdict));
                part.score = share.map(|share| round(share * task.weight));
            }
            PartResult::Unjudgeable(why) => {
                (concern, part.unjudged) = (Some(Concern::alone(why.clone())), Some(why))
            }
            PartResult::Fault(why) => {
                concern = Some(Concern::alone(why));
                part.unjudged = Some("a fault on the grader's side, not in your work".into());
            }
        }
        let percent = candidate.lateness.as_ref().map_or(Some(0.0), |late| late.percent);
        let best = part.score.unwrap_or(task.weight);
        let penalty = round(assignment.late.policy.penalty(percent.unwrap_or(0.0), best, task.weight));
        part.late_percent = percent.unwrap_or(0.0);
        part.late_penalty = if part.score.is_some() { penalty } else { 0.0 };
        if percent.is_none() && best > 0.0 {
            concern.get_or_insert_with(|| {
                Concern::alone(
                    "marked late, but with no time to work out the penalty; set `late_penalty`".into(),
                )
            });
        }
        Self { part, at_most: best - penalty, concern }
    }

    /// The candidate that earns most after its penalty, or might if it could be judged.
    fn best(newest_first: Vec<Self>, attempts: usize, counts_best: bool) -> Option<Self> {
        let (late, all) =
            (newest_first.iter().filter(|it| it.part.late.is_some()).count(), newest_first.len());
        // As on the server: of equals, one on time counts, and then the latest.
        let merit = |it: &Self| (round(it.at_most), it.concern.is_none(), it.part.late.is_none());
        let mut best = newest_first.into_iter().rev().reduce(|so_far, next| {
            let wins =
                if counts_best { merit(&next) >= merit(&so_far) } else { next.at_most > so_far.at_most };
            if wins { next } else { so_far }
        })?;
        let why = match (&best.part.late, late) {
            (None, _) if counts_best => "the one that earns most counts",
            (None, 0) => "the last one counts",
            (None, _) => "the last one on time counts, as no later one earns more after its penalty",
            (Some(_), _) if all > 1 => "this late one counts, as it earns the most, even after its penalty",
            (Some(_), _) => "this is the only one for this problem",
        };
        if attempts > 1 {
            best.part.reasons.insert(0, format!("Of your attempts, {why}."));
        }
        Some(best)
    }
}

impl Part {
    fn empty(task: &Task) -> Self {
        Self { name: task.name.clone(), max_score: task.weight, ..Self::default() }
    }

    fn note(&self) -> Option<String> {
        let state = match self.verdict {
            _ if self.overridden => Some("score set by the teacher"),
            Some(verdict) => (verdict != Verdict::Ac).then(|| verdict.words()),
            None => self.unjudged.is_none().then_some("no file"),
        };
        let remarks: Vec<&str> = state.into_iter().chain(self.late.as_deref()).collect();
        (!remarks.is_empty()).then(|| format!("{}: {}", self.name, remarks.join(", ")))
    }
}

impl Grade {
    pub(super) fn new(
        assignment: &Assignment,
        plan: &MemberPlan,
        outcome: impl Fn(usize, &Candidate) -> PartResult,
        mark: impl FnOnce(&[Part]) -> Marked,
    ) -> Self {
        let (student, adjustment) = (&plan.member.student, &plan.member.adjustment);
        let own =
            student.doubt.iter().cloned().map(Concern::alone).chain(plan.member.concerns.iter().cloned());
        let (settled, mut concerns): (Vec<_>, Vec<_>) =
            own.partition(|it| assignment.settlement_of(&it.cause).is_some());
        let is_sure = concerns.is_empty();
        let shares = settled.iter().filter_map(|it| match assignment.settlement_of(&it.cause)? {
            Settlement::Share(percent) => Some(round(assignment.max_total() * percent.0 / 100.0)),
            Settlement::Judged => None,
        });
        let set_total = adjustment.total.map(|total| total.0).or(shares.reduce(f64::min).filter(|_| is_sure));
        let mut problems = Vec::new();
        for (index, (task, candidates)) in assignment.tasks.iter().zip(&plan.candidates).enumerate() {
            let choices = candidates.iter().map(|it| Choice::new(assignment, task, it, outcome(index, it)));
            let best = Choice::best(choices.collect(), student.attempts.len(), assignment.counts_best());
            let (mut part, concern) = match best {
                Some(choice) => (choice.part, choice.concern),
                None => (Part { score: is_sure.then_some(0.0), ..Part::empty(task) }, None),
            };
            match adjustment.scores.get(&task.name) {
                Some(score) => {
                    (part.score, part.late_penalty, part.overridden) = (Some(score.0), 0.0, true);
                    part.reasons.clear();
                }
                None => concerns
                    .extend(concern.map(|it| Concern { text: format!("{}: {}", task.name, it.text), ..it })),
            }
            problems.push(part);
        }
        let Marked {
            mut marks,
            bonuses,
            line_comments,
            remarks,
            concerns: of_marks,
            notes: on_marks,
            version,
        } = mark(&problems);
        take_late_penalties(assignment, &problems, &mut marks);
        concerns.retain(|_| !problems.iter().all(|part| part.overridden));
        concerns.extend(of_marks);
        let is_settled = set_total.is_some();
        let overridden = set_total.is_some() || !adjustment.scores.is_empty();
        let has_marks = !bonuses.is_empty() || marks.iter().any(|mark| mark.score > Some(0.0));
        let status = match () {
            () if !is_settled && (!concerns.is_empty() || marks.iter().any(|mark| mark.score.is_none())) => {
                Status::Review
            }
            () if !overridden && !has_marks && student.attempts.is_empty() => Status::Missing,
            () => Status::Graded,
        };
        if status == Status::Missing && assignment.missing == Missing::Blank {
            problems.iter_mut().for_each(|part| part.score = None);
            marks.iter_mut().for_each(|mark| mark.score = None);
        }
        let scores = problems.iter().map(|part| part.score).chain(marks.iter().map(|mark| mark.score));
        let raw_total = scores.sum::<Option<f64>>().map(round);
        let late_penalty = round(
            problems.iter().map(|it| it.late_penalty).chain(marks.iter().map(|it| it.late_penalty)).sum(),
        );
        concerns.retain(|_| !is_settled);
        let causes = concerns
            .iter()
            .filter_map(|concern| concern.cause.clone())
            .collect::<std::collections::BTreeSet<_>>();
        let concerns: Vec<String> =
            concerns.into_iter().map(|it| it.text).chain(plan.member.remark.clone()).collect();
        let mut grade = Self {
            student: student.name.clone(),
            id: student.id.clone(),
            status,
            total: set_total,
            causes: causes.into_iter().collect(),
            upload: None,
            raw_total,
            late_penalty,
            overridden,
            comment: adjustment
                .comment
                .iter()
                .cloned()
                .chain(remarks)
                .reduce(|all, next| format!("{all}\n{next}")),
            notes: concerns.clone(),
            concerns,
            problems,
            marks,
            bonuses,
            line_comments,
            version,
        };
        grade.total = set_total.or(grade.earned().filter(|_| status != Status::Review));
        let unmarked = grade.marks.iter().filter(|mark| mark.score.is_none() && status == Status::Review);
        grade.notes.extend(unmarked.map(|mark| format!("{}: not marked yet", mark.name)).chain(on_marks));
        grade.notes.extend(settled.into_iter().filter_map(|it| Some(format!("settled: {}", it.cause?))));
        grade.add_notes(plan);
        grade
    }

    fn add_notes(&mut self, plan: &MemberPlan) {
        let attempts = plan.member.student.attempts.len();
        match attempts {
            0 if self.status == Status::Review => (),
            0 => self.notes.push("sent nothing".into()),
            _ => self.notes.extend(self.problems.iter().filter_map(Part::note)),
        }
        if attempts > 1 {
            let mut times: Vec<&str> =
                self.problems.iter().filter_map(|part| part.submitted.as_deref()).collect();
            times.dedup();
            self.notes.push(format!("of {attempts} attempts, that of {} counts", times.join(" and ")));
        }
        if !plan.unused.is_empty() && self.status != Status::Review {
            self.notes
                .push(format!("not used: {}", crate::files::text::shorten(&plan.unused.join(", "), 200)));
        }
        self.notes.extend(plan.member.notes.iter().cloned());
        self.notes.extend(plan.member.adjustment.total.map(|_| "total set by the teacher".into()));
        self.notes.extend(self.bonuses.iter().map(Bonus::to_string));
        self.notes.extend(self.comment.clone());
    }

    /// Whether the total is the teacher's own, and not what the problems add up to.
    pub fn is_set_by_hand(&self) -> bool {
        self.overridden && self.total.is_some() && self.total != self.earned()
    }

    /// A deduction takes no total below 0.
    fn earned(&self) -> Option<f64> {
        self.raw_total.map(|raw| round((raw - self.late_penalty + self.bonus()).max(0.0)))
    }

    pub fn bonus(&self) -> f64 {
        round(self.bonuses.iter().map(|bonus| bonus.points).sum())
    }

    /// On each problem, and then on each other part.
    pub fn scores(&self) -> impl Iterator<Item = Option<f64>> {
        self.problems.iter().map(|part| part.score).chain(self.marks.iter().map(|mark| mark.score))
    }

    /// Whether it waits for nothing but a mark by hand.
    pub fn is_only_unmarked(&self) -> bool {
        self.status == Status::Review && self.concerns.is_empty()
    }

    pub(super) fn records(&self) -> impl Iterator<Item = &String> {
        self.problems.iter().flat_map(|part| &part.record)
    }

    /// The total, or the status where that says more.
    fn standing(&self) -> String {
        self.total.filter(|_| self.status == Status::Graded).map_or_else(|| self.status.word().into(), points)
    }
}

/// A part is as late as the work that it is about, on average by weight.
fn take_late_penalties(assignment: &Assignment, problems: &[Part], marks: &mut [Mark]) {
    for (part, mark) in assignment.parts.iter().zip(marks).filter(|(_, mark)| !mark.overridden) {
        let about =
            problems.iter().enumerate().filter(|(task, it)| part.is_about(*task) && !it.files.is_empty());
        let weighted = about.map(|(_, it)| (it.late_percent, it.max_score.max(f64::EPSILON)));
        let (sum, weights) =
            weighted.fold((0.0, 0.0), |(sum, all), (percent, weight)| (sum + percent * weight, all + weight));
        if let Some(score) = mark.score.filter(|_| sum > 0.0) {
            mark.late_penalty = round(assignment.late.policy.penalty(sum / weights, score, part.weight));
        }
    }
}

/// Those who are new, or gone, are listed too.
pub fn moves(before: &[Grade], after: &[Grade]) -> Vec<Move> {
    const UNLISTED: &str = "not listed";
    let mut earlier: std::collections::BTreeMap<&str, &Grade> =
        before.iter().map(|it| (it.id.as_str(), it)).collect();
    let moved =
        |grade: &Grade, from, to| Move { student: grade.student.clone(), id: grade.id.clone(), from, to };
    let mut moves = Vec::new();
    for grade in after {
        let from = earlier.remove(grade.id.as_str()).map_or_else(|| UNLISTED.into(), Grade::standing);
        moves.push(moved(grade, from, grade.standing()));
    }
    moves.extend(earlier.into_values().map(|grade| moved(grade, grade.standing(), UNLISTED.into())));
    moves.retain(|it| it.from != it.to && !before.is_empty());
    moves
}

/// Each cause that `[settle]` can decide, with how many students wait for it. The commonest is first.
pub fn causes(grades: &[Grade]) -> Vec<(&str, usize)> {
    let mut counts = std::collections::BTreeMap::<&str, usize>::new();
    grades.iter().flat_map(|grade| &grade.causes).for_each(|cause| *counts.entry(cause).or_default() += 1);
    let mut causes = Vec::from_iter(counts);
    causes.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    causes
}
