//! A problem's statement, with its form for submitting and trying.

use std::collections::BTreeMap;

use anyhow::Result;
use askama::Template;
use axum::http::header;
use axum::response::IntoResponse;

use super::problems::limits_of;
use super::shown::{self, Run};
use super::submissions::Line;
use super::{Frame, go_within, page};
use crate::contest::judging::trials::{self, Trial};
use crate::contest::scoreboard::points;
use crate::contest::{
    AccountId, Column, ContestProblem, Refusal, Round, Translation, limits, now, submissions,
};
use crate::language::{Language, Source, SourceFile, Submission};
use crate::web::failure::Reply;
use crate::web::fields::BODY_LIMIT;
use crate::web::guards::POLICY;
use crate::web::visitor::Visitor;

const RECENT_SUBMISSIONS: usize = 5;

#[derive(Template)]
#[template(path = "web/templates/problem.html")]
struct Statement<'a> {
    frame: Frame,
    columns: &'a [Column],
    problem: &'a ContestProblem,
    limits: String,
    /// The languages that get more time, in words.
    time_multipliers: String,
    translation: Option<&'a Translation>,
    languages: Vec<&'a Language>,
    /// The language of the visitor's last submission.
    usual_language: String,
    /// What a submission would be now, unless it simply counts.
    notice: Option<String>,
    recent: Vec<Line>,
    trial: Option<TrialShown>,
    /// What the browser keeps this account's draft under, and the key that it locks it with.
    draft: (String, String),
    /// Lets the editor add its styles.
    nonce: &'a str,
    /// JSON: the code that the editor begins with, by language.
    starters: String,
}

impl Statement<'_> {
    fn is_shown(&self, translation: &Translation) -> bool {
        self.translation.is_some_and(|shown| shown.language == translation.language)
    }

    fn needs_samples(&self) -> bool {
        !self.problem.samples.is_empty() && !self.translation.is_some_and(|shown| shown.has_samples)
    }

    /// A problem is shared between contests, and its pictures have short addresses.
    fn html(&self, translation: &Translation) -> String {
        let files = format!("/problems/{}/files/", self.problem.id);
        translation.html.replace(&format!("=\"{files}"), &format!("=\"{}{files}", self.frame.base))
    }
}

struct TrialShown {
    done: bool,
    /// Why nothing ran.
    log: String,
    runs: Vec<Run>,
}

pub fn show(visitor: &Visitor) -> Reply {
    let (site, config, account) = (visitor.site(), visitor.contest.config(), visitor.account.as_ref());
    let column = config.visible_column(visitor.parameter("problem"), account)?;
    let problem = site.library.get(column)?;
    let languages = site.languages.for_problem(&config, &problem);
    let frame = Frame::new(visitor, format!("{}. {}", column.label, column.title));
    let (id, nonce) = (account.map_or(0, |it| it.id), crate::files::random_name());
    let trial = site.trials.latest(id, config.id, &column.id).map(TrialShown::of);
    let closed =
        submissions::check_open(site, &config, column).err().map(|it| shown::sentence(&it.to_string()));
    let chosen = problem.translations.iter().find(|it| it.language == visitor.form.text("lang"));
    let key = |purpose: &str| {
        account.map(|it| it.key(&format!("{purpose} {} {}", config.slug, column.id))).unwrap_or_default()
    };
    let state = visitor.contest.state();
    let round = &state.round;
    let recent = round.sent_by(id).rev().filter(|it| it.problem == column.id).take(RECENT_SUBMISSIONS);
    let statement = page(&Statement {
        frame,
        columns: &config.columns,
        problem: &problem,
        limits: limits_of(column),
        time_multipliers: time_multipliers(&problem, &languages),
        translation: chosen.or(problem.translations.first()),
        starters: serde_json::to_string(&starters(&problem))?,
        languages,
        usual_language: round.sent_by(id).next_back().map(|it| it.language.clone()).unwrap_or_default(),
        notice: closed.or_else(|| notice(round, id).map(str::to_owned)),
        recent: recent.map(|it| Line::of(site, round, it)).collect(),
        trial,
        draft: (key("draft name"), key("draft key")),
        nonce: &nonce,
    })?;
    let policy = POLICY.replace("style-src 'self'", &format!("style-src 'self' 'nonce-{nonce}'"));
    Ok(([(header::CONTENT_SECURITY_POLICY, policy)], statement).into_response())
}

/// The code that the editor begins with, by language.
fn starters(problem: &ContestProblem) -> BTreeMap<String, String> {
    problem.snapshot.programs.starters().into_iter().map(|it| (it.language, it.text)).collect()
}

fn notice(round: &Round, account: AccountId) -> Option<&'static str> {
    round.end_for(account).filter(|&end| end <= now() && round.running_replay(account).is_none())?;
    Some(if round.is_homework() {
        "The deadline has passed, so this is late work."
    } else {
        "The contest has ended, so this is practice."
    })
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
            Some(Err(log)) => (Vec::new(), shown::without_flags(&log)),
            None => Default::default(),
        };
        Self { done, log, runs }
    }
}

/// The files of the form, or else the code in its editor.
fn submission_in(visitor: &Visitor) -> Result<Submission> {
    let (form, known) = (&visitor.form, visitor.site().judge.languages());
    let mut language =
        form.given("language").map(|id| known.get(id)).transpose().map_err(Refusal::of_input)?;
    let files = match (form.given("code"), language) {
        (None, _) if form.files.is_empty() => Err("there is no code; choose a file, or paste your program"),
        (None, _) => Ok(form.files.clone()),
        _ if !form.files.is_empty() => Err("there is both a file and pasted code; remove one of them"),
        (Some(_), None) => Err("pasted code has no file name to tell its language; choose the language"),
        (Some(code), Some(language)) => {
            let name = format!("main.{}", language.extensions.first().unwrap_or(&language.id));
            Ok(vec![SourceFile::new(name, crate::files::text::unix_lines(code))])
        }
    };
    let files = files.map_err(|message| Refusal::Invalid(message.into()))?;
    // A language that was not picked for these files gives way to the one that their names tell.
    let is_told = files.iter().any(|file| known.for_file(&file.name).is_some());
    if is_told && !form.has("language_for_files") {
        language = language.filter(|it| files.iter().any(|file| it.owns(&file.name)));
    }
    let entry = form.given("entry").map(|it| it.trim().to_owned());
    Ok(Submission { language: language.map(|it| it.id.clone()), entry, ..Source { files }.into() })
}

pub fn submit(visitor: &Visitor) -> Reply {
    let (sender, problem, sent) =
        (visitor.signed_in()?, visitor.parameter("problem"), submission_in(visitor)?);
    let submitted =
        submissions::submit(visitor.site(), &visitor.contest, sender, problem, sent, visitor.form.received)?;
    go_within(visitor, &format!("/submissions/{}", submitted.id))
}

pub fn try_out(visitor: &Visitor) -> Reply {
    let (config, sender) = (visitor.contest.config(), visitor.signed_in()?);
    let problem = &config.visible_column(visitor.parameter("problem"), Some(sender))?.id;
    trials::begin(
        visitor.site(),
        &visitor.contest,
        sender,
        problem,
        submission_in(visitor)?,
        visitor.form.given("input"),
    )?;
    go_within(visitor, &format!("/problems/{problem}#trial"))
}
