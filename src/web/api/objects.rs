//! The API's objects. Each function gives `None` for one that the caller may not see.

use jiff::Timestamp;
use serde::Serialize;
use serde_json::{Value, json};

use crate::contest::scoreboard::{Cell, Row, Standings};
use crate::contest::{
    Account, AccountId, Clarification, Column, Config, Millis, Scoring, State, Submitted, limits, now,
};
use crate::judge::Judgement;
use crate::language::Language;
use crate::problem::Verdict;

#[derive(Clone, Copy)]
pub struct View<'a> {
    pub state: &'a State,
    pub viewer: Option<&'a Account>,
}

/// With an offset rather than `Z`, which Python before 3.11 cannot read.
fn absolute(time: Millis) -> String {
    Timestamp::from_millisecond(time).unwrap_or_default().strftime("%Y-%m-%dT%H:%M:%S%.3f+00:00").to_string()
}

fn relative(length: Millis) -> String {
    let (sign, length) = (if length < 0 { "-" } else { "" }, length.abs());
    format!(
        "{sign}{}:{:02}:{:02}.{:03}",
        length / 3_600_000,
        length / 60_000 % 60,
        length / 1000 % 60,
        length % 1000
    )
}

fn seconds(milliseconds: f64) -> f64 {
    milliseconds.round() / 1000.0
}

pub fn judgement_types() -> impl Iterator<Item = Value> {
    Verdict::ALL.into_iter().map(|verdict| {
        let penalty = !matches!(verdict, Verdict::Ac | Verdict::Ce | Verdict::Je);
        json!({"id": verdict, "name": verdict.words(), "penalty": penalty, "solved": verdict == Verdict::Ac})
    })
}

/// The specification's name for Python is taken too.
pub fn language_id(given: &str) -> &str {
    if given == "python3" { "python" } else { given }
}

pub fn contest(config: &Config) -> Value {
    let schedule = config.schedule;
    let mut contest = json!({
        "id": config.slug,
        "shortname": config.slug,
        "name": config.name,
        "formal_name": config.name,
        "start_time": absolute(schedule.start),
        "duration": relative(schedule.length().unwrap_or(limits::DURATION)),
        "scoreboard_freeze_duration": schedule.end.zip(schedule.freeze).map(|(end, freeze)| relative(end - freeze)),
        "scoreboard_type": "score",
        "under_way": config.is_under_way(),
    });
    if config.scoring == Scoring::Icpc {
        (contest["scoreboard_type"], contest["penalty_time"]) =
            ("pass-fail".into(), config.rules.penalty.into());
    }
    contest
}

pub fn language(language: &Language) -> Value {
    json!({"id": language.id, "name": language.name, "entry_point_required": false, "extensions": language.extensions})
}

/// What is needed to word a judgement's runs once the state is no longer locked.
#[derive(Clone, Copy)]
pub struct RunsOf {
    pub submission: i64,
    pub attempt: i64,
    finished: Millis,
    contest_start: Millis,
}

impl RunsOf {
    pub fn in_attempt(self, attempt: i64) -> Self {
        Self { attempt, ..self }
    }

    pub fn objects(self, judgement: &Judgement) -> Vec<Value> {
        let runs = (1..).zip(&judgement.tests).map(|(ordinal, test): (usize, _)| {
            json!({
                "id": format!("{}-{ordinal}", self.attempt),
                "judgement_id": self.attempt.to_string(),
                "ordinal": ordinal,
                "judgement_type_id": test.verdict,
                "time": absolute(self.finished),
                "contest_time": relative(self.finished - self.contest_start),
                "run_time": seconds(test.cpu_ms),
            })
        });
        runs.collect()
    }
}

impl<'a> View<'a> {
    fn is_admin(self) -> bool {
        self.viewer.is_some_and(Account::is_admin)
    }

    fn is_team(self, team: AccountId) -> bool {
        self.viewer.is_some_and(|viewer| viewer.id == team && !viewer.is_admin())
    }

    fn contest_time(self, time: Millis) -> String {
        relative(time - self.state.round.schedule.start)
    }

    pub fn contest_state(self) -> Value {
        let (schedule, now) = (self.state.round.schedule, now());
        let reached = |time: Option<Millis>| time.filter(|&time| time <= now).map(absolute);
        // It would tell the public when the last frozen submission was judged.
        let finalized = self
            .state
            .round
            .finalized()
            .filter(|_| self.is_admin() || !schedule.is_frozen(now) && self.shows_others());
        json!({
            "started": reached(Some(schedule.start)),
            "frozen": reached(schedule.freeze),
            "ended": reached(self.state.round.closes()),
            "thawed": reached(schedule.thawed),
            "finalized": finalized.map(absolute),
            "end_of_updates": null,
        })
    }

    pub fn scoreboard_heading(self) -> Value {
        json!({"time": absolute(now()), "contest_time": self.contest_time(now()), "state": self.contest_state()})
    }

    pub fn problems(self) -> impl Iterator<Item = Value> + 'a {
        let round = &self.state.round;
        let problem = |(ordinal, column): (usize, &Column)| {
            let mut object = json!({
                "id": column.id,
                "label": column.label,
                "name": column.title,
                "ordinal": ordinal,
                "test_data_count": column.data.as_ref().map_or(0, |data| data.tests),
            });
            if let Some(data) = &column.data {
                object["time_limit"] = seconds(data.time_limit.as_secs_f64() * 1000.0).into();
            }
            if round.scoring == Scoring::Ioi {
                object["max_score"] = column.max_score.into();
            }
            object
        };
        round.visible_columns(self.viewer).iter().enumerate().map(problem)
    }

    /// In homework each student sees only their own.
    pub fn shows_others(self) -> bool {
        self.is_admin() || !self.state.round.is_homework()
    }

    pub fn team(self, id: AccountId) -> Option<Value> {
        let official = self.state.round.participants.get(&id).filter(|it| it.official);
        let (name, hidden) = match official.filter(|_| self.shows_others() || self.is_team(id)) {
            Some(team) => (&team.name, team.hidden),
            None => (&self.viewer.filter(|_| self.is_team(id))?.name, true),
        };
        Some(json!({"id": id.to_string(), "label": id.to_string(), "name": name, "hidden": hidden}))
    }

    pub fn teams(self) -> impl Iterator<Item = Value> {
        let ids = self.state.round.participants.keys().copied().chain(self.viewer.map(|it| it.id));
        std::collections::BTreeSet::from_iter(ids).into_iter().filter_map(move |id| self.team(id))
    }

    /// What does not count, such as practice after the end, shows to its sender alone.
    fn shows(self, submitted: &Submitted) -> bool {
        let round = &self.state.round;
        round.shows_problems(self.viewer)
            && (round.counts(submitted) && self.shows_others() || self.is_team(submitted.account))
    }

    pub fn shows_verdict(self, submitted: &Submitted) -> bool {
        let privileged = self.is_admin() || self.is_team(submitted.account);
        self.shows(submitted) && (privileged || !self.state.round.is_sealed(submitted))
    }

    pub fn submission(self, submitted: &Submitted) -> Option<Value> {
        let href = || format!("contests/{}/submissions/{}/files", self.state.round.slug, submitted.id);
        // The schema forbids an entry point in C and C++.
        let shows_entry = (self.is_admin() || self.is_team(submitted.account))
            && !matches!(&*submitted.language, "c" | "cpp");
        self.shows(submitted).then(|| {
            json!({
                "id": submitted.id.to_string(),
                "language_id": submitted.language,
                "problem_id": submitted.problem,
                "team_id": submitted.account.to_string(),
                "time": absolute(submitted.time),
                "contest_time": self.contest_time(submitted.time),
                "entry_point": submitted.entry.as_ref().filter(|_| shows_entry),
                "files": [{"href": href(), "filename": "files.zip", "mime": "application/zip"}],
            })
        })
    }

    pub fn judgement(self, submitted: &Submitted) -> Option<Value> {
        let attempt = submitted.current().filter(|_| self.shows_verdict(submitted))?;
        let (outcome, icpc) = (attempt.outcome.as_ref()?, self.state.round.scoring == Scoring::Icpc);
        let short_of_points = icpc && outcome.verdict == Verdict::Ac && !outcome.solved;
        let mut judgement = json!({
            "id": attempt.id.to_string(),
            "submission_id": submitted.id.to_string(),
            "judgement_type_id": if short_of_points { Verdict::Wa } else { outcome.verdict },
            "start_time": absolute(outcome.started),
            "start_contest_time": self.contest_time(outcome.started),
            "end_time": absolute(outcome.finished),
            "end_contest_time": self.contest_time(outcome.finished),
        });
        if !icpc {
            judgement["score"] = outcome.score.into();
        }
        if self.is_admin() {
            judgement["max_run_time"] = seconds(outcome.slowest_ms).into();
        }
        Some(judgement)
    }

    /// The ICPC resolver takes points only from accepted judgements, and keeps their maximum. So in the feed
    /// one with points is accepted, and has the team's total for the problem so far.
    pub fn judgement_for_feed(self, submitted: &Submitted) -> Option<Value> {
        let (mut judgement, round) = (self.judgement(submitted)?, &self.state.round);
        let is_scored = round.scoring == Scoring::Ioi && round.counts(submitted) && !round.is_homework();
        if is_scored
            && submitted.outcome().is_some_and(|outcome| outcome.score > 0.0)
            && !submitted.is_pending()
        {
            let so_far =
                |it: &Submitted| round.counts(it) && (it.time, it.id) <= (submitted.time, submitted.id);
            judgement["score"] =
                round.cell(submitted.account, round.column_with_id(&submitted.problem)?, so_far).score.into();
            judgement["judgement_type_id"] = json!(Verdict::Ac);
        }
        Some(judgement)
    }

    pub fn runs_of(self, submitted: &Submitted) -> Option<RunsOf> {
        let attempt = submitted.current().filter(|_| self.is_admin() && self.shows(submitted))?;
        let (finished, contest_start) = (attempt.outcome.as_ref()?.finished, self.state.round.schedule.start);
        Some(RunsOf { submission: submitted.id, attempt: attempt.id, finished, contest_start })
    }

    pub fn clarification(self, message: &Clarification) -> Option<Value> {
        let round = &self.state.round;
        let shows = |it: &Clarification| {
            let parties_known = it.from.or(it.to).is_none_or(|team| self.team(team).is_some());
            round.shows_clarification(it, self.viewer) && parties_known
        };
        let question = message.reply_to.and_then(|id| round.clarifications.get(&id));
        // An answer to everyone quotes a question that the caller cannot look up.
        let quote =
            question.filter(|it| !shows(it)).map(|it| format!("> {}\n\n", it.text.replace('\n', "\n> ")));
        let id = |id: Option<i64>| id.map(|id| id.to_string());
        shows(message).then(|| {
            json!({
                "id": message.id.to_string(),
                "from_team_id": id(message.from),
                "to_team_id": id(message.to),
                "reply_to_id": id(message.reply_to.filter(|_| quote.is_none())),
                "problem_id": message.problem.as_ref().filter(|id| round.position(id).is_some()),
                "text": quote.unwrap_or_default() + &message.text,
                "time": absolute(message.time),
                "contest_time": self.contest_time(message.time),
            })
        })
    }
}

/// Typed, unlike the other objects, because it is large and asked for often.
#[derive(Serialize)]
pub struct Scoreboard<'a> {
    #[serde(flatten)]
    heading: Value,
    rows: Vec<BoardRow<'a>>,
}

#[derive(Serialize)]
struct BoardRow<'a> {
    rank: usize,
    team_id: String,
    score: Value,
    problems: Vec<BoardCell<'a>>,
}

#[derive(Serialize)]
struct BoardCell<'a> {
    problem_id: &'a str,
    num_judged: usize,
    num_pending: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    solved: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    time: Option<i64>,
}

impl<'a> Scoreboard<'a> {
    pub fn new(heading: Value, standings: &'a Standings) -> Self {
        let icpc = standings.scoring == Scoring::Icpc;
        let cell = |(column, cell): (&'a Column, &Cell)| BoardCell {
            problem_id: &column.id,
            num_judged: cell.judged,
            num_pending: cell.pending,
            solved: icpc.then_some(cell.solved),
            score: (!icpc).then_some(cell.score),
            time: (cell.score > 0.0 || cell.solved).then_some(cell.minute),
        };
        let row = |row: &Row| {
            let mut score = if icpc {
                json!({"num_solved": row.solved, "total_time": row.penalty})
            } else {
                json!({"score": row.score})
            };
            if row.score > 0.0 {
                score["time"] = row.last.into();
            }
            let problems = standings.columns.iter().zip(&row.cells).map(cell).collect();
            BoardRow { rank: row.rank, team_id: row.team.to_string(), score, problems }
        };
        Self { heading, rows: standings.rows.iter().map(row).collect() }
    }
}
