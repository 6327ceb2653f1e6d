//! The list of problems, and each one's statement with its form for submitting and trying.

use anyhow::Result;
use askama::Template;
use axum::Extension;
use axum::extract::{Path, Query, State};
use serde::Deserialize;

use super::shown::{self, Badge, Run};
use super::submissions::Line;
use super::{Frame, Posted, Visit, go_to, page};
use crate::contest::scoreboard::{Column, points};
use crate::contest::{
    Contest, ContestProblem, Refusal, Round, Scoring, Submitted, Translation, Trial, limits,
};
use crate::language::{Language, Source, SourceFile, Submission};
use crate::web::App;
use crate::web::failure::Reply;
use crate::web::fields::{BODY_LIMIT, Fields};
use crate::web::guards::Visitor;

const RECENT_SUBMISSIONS: usize = 5;

#[derive(Template)]
#[template(path = "web/templates/problems.html")]
struct List {
    frame: Frame,
    started: bool,
    ended: bool,
    start: String,
    scoring: Scoring,
    entries: Vec<Entry>,
    announcement: Option<String>,
}

struct Entry {
    column: Column,
    limits: String,
    solvers: usize,
    /// The visitor's best result.
    best: Option<Badge>,
}

fn limits_of(problem: &ContestProblem) -> String {
    let memory = problem.problem().limits.memory >> 20;
    format!("{} s · {memory} MiB", points(problem.snapshot.time_limit.as_secs_f64()))
}

/// The visitor's submissions for a problem, the oldest first.
fn own<'a>(
    round: &'a Round,
    visitor: &Visitor,
    problem: &'a str,
) -> impl DoubleEndedIterator<Item = &'a Submitted> {
    let account = visitor.account.as_ref().map(|account| account.id);
    round.submissions.values().filter(move |it| Some(it.account) == account && it.problem == problem)
}

pub async fn list(Extension(visitor): Visit) -> Reply {
    let (frame, standings) = (Frame::new(&visitor, "Problems"), visitor.contest.standings(false));
    let state = visitor.contest.state();
    let (round, viewer) = (&state.round, visitor.account.as_ref());
    let entry = |(at, column): (usize, &Column)| {
        let merit = |it: &Submitted| match it.outcome().filter(|_| round.scoring == Scoring::Ioi) {
            Some(outcome) => outcome.score,
            None => f64::from(it.outcome().is_some_and(|outcome| outcome.solved)),
        };
        let best = own(round, &visitor, &column.id).max_by(|a, b| merit(a).total_cmp(&merit(b)));
        Entry {
            column: column.clone(),
            limits: limits_of(&state.problems[at]),
            solvers: standings
                .rows
                .iter()
                .filter(|row| row.cells.get(at).is_some_and(|cell| cell.solved))
                .count(),
            best: best.map(|it| Badge::of(it.outcome(), round.scoring)),
        }
    };
    let mut announcements =
        round.clarifications.values().filter(|it| it.from.is_none() && it.reply_to.is_none());
    page(&List {
        frame,
        started: round.schedule.has_started(),
        ended: round.schedule.has_ended(),
        start: shown::date(round.schedule.start),
        scoring: round.scoring,
        entries: round
            .columns
            .iter()
            .enumerate()
            .filter(|_| round.shows_problems(viewer))
            .map(entry)
            .collect(),
        announcement: announcements
            .rfind(|it| round.shows_clarification(it, viewer))
            .map(|it| it.text.clone()),
    })
}

#[derive(Template)]
#[template(path = "web/templates/problem.html")]
struct Statement<'a> {
    frame: Frame,
    columns: Vec<Column>,
    problem: &'a ContestProblem,
    limits: String,
    /// The languages that get more time, in words.
    time_multipliers: String,
    translation: Option<&'a Translation>,
    languages: Vec<&'a Language>,
    /// The language of the visitor's last submission.
    usual_language: String,
    ended: bool,
    recent: Vec<Line>,
    trial: Option<TrialShown>,
}

impl Statement<'_> {
    fn is_shown(&self, translation: &Translation) -> bool {
        self.translation.is_some_and(|shown| shown.language == translation.language)
    }

    fn needs_samples(&self) -> bool {
        !self.problem.samples.is_empty() && !self.translation.is_some_and(|shown| shown.has_samples)
    }
}

struct TrialShown {
    done: bool,
    /// Why nothing ran.
    log: String,
    runs: Vec<Run>,
}

#[derive(Deserialize)]
pub struct Reading {
    lang: Option<String>,
}

pub async fn show(
    State(app): State<App>,
    Extension(visitor): Visit,
    Path(name): Path<String>,
    Query(reading): Query<Reading>,
) -> Reply {
    app.blocking(move |contest| Ok(statement(contest, &visitor, &name, reading.lang.as_deref()))).await?
}

fn statement(contest: &Contest, visitor: &Visitor, name: &str, lang: Option<&str>) -> Reply {
    let problem = contest.state().problem(name, visitor.account.as_ref())?;
    let (mut frame, languages) = (Frame::new(visitor, ""), contest.languages_for(&problem));
    let state = contest.state();
    let (round, account) = (&state.round, visitor.account.as_ref().map(|account| account.id));
    let column = round.column(&problem.id).ok_or(Refusal::Missing("problem"))?;
    frame.title = format!("{}. {}", column.label, column.title);
    let recent = own(round, visitor, &problem.id).rev().take(RECENT_SUBMISSIONS);
    let last = round.submissions.values().rfind(|it| Some(it.account) == account);
    let trial = account.and_then(|id| state.trials.get(&id)).filter(|it| it.problem == problem.id).cloned();
    let chosen = problem.translations.iter().find(|it| Some(it.language.as_str()) == lang);
    let statement = Statement {
        frame,
        columns: round.columns.clone(),
        problem: &problem,
        limits: limits_of(&problem),
        time_multipliers: time_multipliers(&problem, &languages),
        translation: chosen.or(problem.translations.first()),
        languages,
        usual_language: last.map(|it| it.language.clone()).unwrap_or_default(),
        ended: round.schedule.has_ended(),
        recent: recent.map(|it| Line::of(contest, &state, it)).collect(),
        trial: None,
    };
    drop(state);
    page(&Statement { trial: trial.map(TrialShown::of), ..statement })
}

fn time_multipliers(problem: &ContestProblem, languages: &[&Language]) -> String {
    let longer = languages.iter().filter_map(|language| {
        let limit = problem.snapshot.time_limit_for(&language.id).ok()?;
        (limit != problem.snapshot.time_limit)
            .then(|| format!("{} {} s", language.name, points(limit.as_secs_f64())))
    });
    longer.collect::<Vec<_>>().join(", ")
}

impl TrialShown {
    fn of(trial: Trial) -> Self {
        let done = trial.result.is_some();
        let run = if trial.own_input { Run::unchecked } else { Run::told };
        let (runs, log) = match trial.result {
            Some(Ok(results)) => (results.iter().map(run).collect(), String::new()),
            Some(Err(log)) => (Vec::new(), log),
            None => Default::default(),
        };
        Self { done, log, runs }
    }
}

/// The files of a form, or else the code pasted into it.
fn submission_in(fields: &Fields, contest: &Contest) -> Result<Submission> {
    let language = fields.given("language").map(str::to_owned);
    let files = match (fields.given("code"), &language) {
        (None, _) if fields.files.is_empty() => Err("there is no code; choose a file, or paste your program"),
        (None, _) => Ok(fields.files.clone()),
        _ if !fields.files.is_empty() => Err("there is both a file and pasted code; remove one of them"),
        (Some(_), None) => Err("pasted code has no file name to tell its language; choose the language"),
        (Some(code), Some(language)) => {
            let extensions = &contest.judge.languages().get(language).map_err(Refusal::of_input)?.extensions;
            let name = format!("main.{}", extensions.first().unwrap_or(language));
            Ok(vec![SourceFile::new(name, crate::files::text::unix_lines(code))])
        }
    };
    let files = files.map_err(|message| Refusal::Invalid(message.into()))?;
    Ok(Submission { language, ..Source { files }.into() })
}

pub async fn submit(
    State(app): State<App>,
    Extension(visitor): Visit,
    Extension(fields): Posted,
    Path(problem): Path<String>,
) -> Reply {
    let submitted = app.blocking(move |contest| {
        contest.submit(visitor.signed_in()?, &problem, submission_in(&fields, contest)?, fields.received)
    });
    go_to(&format!("/submissions/{}", submitted.await?.id))
}

pub async fn try_out(
    State(app): State<App>,
    Extension(visitor): Visit,
    Extension(fields): Posted,
    Path(name): Path<String>,
) -> Reply {
    let problem = app.contest.state().problem(&name, visitor.account.as_ref())?;
    app.blocking(move |contest| {
        contest.try_out(visitor.signed_in()?, &name, submission_in(&fields, contest)?, fields.given("input"))
    })
    .await?;
    go_to(&format!("/problems/{}#trial", problem.id))
}
