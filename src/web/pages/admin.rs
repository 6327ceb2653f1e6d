//! The admin's overview, and its controls for the clock and the problems.

use askama::Template;
use axum::Extension;
use axum::extract::{Path, State};

use super::submissions::Line;
use super::{Frame, Posted, Visit, go_to, page, shown};
use crate::contest::scoreboard::Column;
use crate::contest::{Contest, LanguageStatus, Load, Phase, Rejudge, Schedule, Submitted, now};
use crate::problem::Verdict;
use crate::queue;
use crate::web::App;
use crate::web::failure::Reply;
use crate::web::guards::Visitor;

const SHOWN_LINES: usize = 10;

#[derive(Template)]
#[template(path = "web/templates/admin.html")]
struct Overview<'a> {
    frame: Frame,
    schedule: Schedule,
    phase: Phase,
    frozen: bool,
    load: Load,
    workers: usize,
    machines: queue::Status,
    warnings: Vec<String>,
    isolation: String,
    /// The oldest submissions that have no verdict.
    unjudged: Vec<Line>,
    errors: Vec<Line>,
    error_count: usize,
    problems: Vec<ProblemLine<'a>>,
    languages: Vec<LanguageStatus<'a>>,
    rejudges: Vec<&'a Rejudge>,
}

struct ProblemLine<'a> {
    column: &'a Column,
    path: String,
    tests: usize,
    submissions: usize,
    /// How many of them were judged on an earlier version of the problem.
    stale: usize,
}

pub async fn overview(State(app): State<App>, Extension(visitor): Visit) -> Reply {
    app.blocking(move |contest| Ok(render(contest, &visitor))).await?
}

fn render(contest: &Contest, visitor: &Visitor) -> Reply {
    let (frame, languages, load) =
        (Frame::new(visitor, "Admin"), contest.language_statuses(), contest.load());
    let machines = contest.machines.status();
    let lacking = |needs| {
        format!("No worker has {}. Submissions that need it wait until one does.", queue::list(needs))
    };
    // With NATS down, nothing is known of the workers' languages.
    let is_cut_off = machines.nats.as_ref().is_some_and(|nats| !nats.connected);
    let unmet = if is_cut_off { Default::default() } else { contest.unmet_needs() };
    let warnings = machines.warnings().into_iter().chain(unmet.iter().map(lacking)).collect();
    let workers = contest.machines.slots();
    let state = contest.state();
    let (round, all) = (&state.round, || state.round.submissions.values());
    let is_error = |it: &&Submitted| it.outcome().is_some_and(|outcome| outcome.verdict == Verdict::Je);
    let line = |submitted| Line::of(contest, &state, submitted);
    let problems = round.columns.iter().zip(&state.problems).map(|(column, problem)| {
        let its = || all().filter(|it| it.problem == column.id);
        ProblemLine {
            column,
            path: problem.path.display().to_string(),
            tests: problem.problem().tests.len(),
            submissions: its().count(),
            stale: its()
                .filter_map(Submitted::outcome)
                .filter(|outcome| !problem.has_judged(outcome))
                .count(),
        }
    });
    page(&Overview {
        frame,
        schedule: round.schedule,
        phase: round.schedule.phase(now()),
        frozen: round.schedule.is_frozen(now()),
        load,
        workers,
        machines,
        warnings,
        isolation: contest.judge.isolation().to_string(),
        unjudged: all().filter(|it| it.outcome().is_none()).take(SHOWN_LINES).map(line).collect(),
        errors: all().filter(is_error).take(SHOWN_LINES).map(line).collect(),
        error_count: all().filter(is_error).count(),
        problems: problems.collect(),
        languages,
        rejudges: round.rejudges.values().rev().collect(),
    })
}

pub async fn start(State(app): State<App>) -> Reply {
    app.blocking(Contest::start_now).await?;
    go_to("/admin")
}

pub async fn extend(State(app): State<App>, Extension(fields): Posted) -> Reply {
    app.blocking(move |contest| contest.extend(fields.number("minutes")?)).await?;
    go_to("/admin")
}

pub async fn end(State(app): State<App>) -> Reply {
    app.blocking(Contest::end_now).await?;
    go_to("/admin")
}

pub async fn reveal_next(State(app): State<App>) -> Reply {
    app.blocking(Contest::reveal_next).await?;
    go_to("/scoreboard/projector")
}

pub async fn reveal_all(State(app): State<App>) -> Reply {
    app.blocking(Contest::reveal_all).await?;
    go_to("/scoreboard/projector")
}

pub async fn add_problem(State(app): State<App>, Extension(fields): Posted) -> Reply {
    app.blocking(move |contest| contest.add_problem(fields.text("problem"))).await?;
    go_to("/admin")
}

pub async fn reload_problem(State(app): State<App>, Path(problem): Path<String>) -> Reply {
    app.blocking(move |contest| contest.reload_problem(&problem)).await?;
    go_to("/admin")
}
