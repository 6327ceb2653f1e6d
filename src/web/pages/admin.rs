//! The admin's overview of a contest, and its controls for the clock and the problems.

use askama::Template;

use super::settings::{Choice, choices, sources_in};
use super::submissions::Line;
use super::{Frame, go_within, page, shown};
use crate::contest::judging::{self, Load};
use crate::contest::{Column, LanguageStatus, Phase, Refusal, Round, Submitted, clock, editing, now};
use crate::problem::Verdict;
use crate::queue;
use crate::web::failure::Reply;
use crate::web::fields::UPLOAD_LIMIT;
use crate::web::visitor::Visitor;

const SHOWN_LINES: usize = 10;

#[derive(Template)]
#[template(path = "web/templates/admin.html")]
struct Overview<'a> {
    frame: Frame,
    round: &'a Round,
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
    choices: Vec<Choice>,
    languages: Vec<LanguageStatus<'a>>,
    /// The other contests that have problems with no data: each one's address, name and those problems.
    without_data: Vec<(String, String, String)>,
}

struct ProblemLine<'a> {
    column: &'a Column,
    submissions: usize,
    /// How many of them were judged on an earlier version of the problem.
    stale: usize,
}

pub fn overview(visitor: &Visitor) -> Reply {
    let (site, frame) = (visitor.site(), Frame::new(visitor, "Admin"));
    let (languages, machines) = (site.languages.statuses(&visitor.contest.config()), site.machines.status());
    let lacking = |needs| {
        format!("No worker has {}. Submissions that need it wait until one does.", queue::list(needs))
    };
    // With NATS down, nothing is known of the workers' languages.
    let is_connected = machines.nats.as_ref().is_some_and(|nats| nats.connected);
    let unmet = if is_connected { judging::unmet_needs(site) } else { Default::default() };
    let warnings = machines.warnings().into_iter().chain(unmet.iter().map(lacking)).collect();
    let (workers, load, choices) = (site.machines.slots(), site.queue.load(), choices(site));
    let others = site.contests.all().into_iter().filter(|it| it.id != visitor.contest.id);
    let without_data = others.filter_map(|it| {
        let lacking =
            Vec::from_iter(it.columns.iter().filter(|it| it.data.is_none()).map(|it| it.id.as_str()));
        (!lacking.is_empty()).then(|| (it.slug.clone(), it.name.clone(), lacking.join(", ")))
    });
    let state = visitor.contest.state();
    let (round, all) = (&state.round, || state.round.submissions.values());
    let is_error = |it: &&Submitted| it.outcome().is_some_and(|outcome| outcome.verdict == Verdict::Je);
    let line = |submitted| Line::of(site, round, submitted);
    let problems = round.columns.iter().map(|column| {
        let its = || all().filter(|it| it.problem == column.id);
        let stale = its().filter_map(Submitted::outcome).filter(|outcome| !column.has_judged(outcome));
        ProblemLine { column, submissions: its().count(), stale: stale.count() }
    });
    page(&Overview {
        frame,
        round,
        phase: round.schedule.phase(now()),
        frozen: round.schedule.is_frozen(now()),
        load,
        workers,
        machines,
        warnings,
        isolation: site.judge.isolation().to_string(),
        unjudged: all().filter(|it| it.outcome().is_none()).take(SHOWN_LINES).map(line).collect(),
        errors: all().filter(is_error).take(SHOWN_LINES).map(line).collect(),
        error_count: all().filter(is_error).count(),
        problems: problems.collect(),
        choices,
        languages,
        without_data: without_data.collect(),
    })
}

pub fn start(visitor: &Visitor) -> Reply {
    clock::start_now(visitor.site(), &visitor.contest)?;
    go_within(visitor, "/admin")
}

pub fn extend(visitor: &Visitor) -> Reply {
    clock::extend(visitor.site(), &visitor.contest, visitor.form.number("minutes")?)?;
    go_within(visitor, "/admin")
}

pub fn end(visitor: &Visitor) -> Reply {
    clock::end_now(visitor.site(), &visitor.contest)?;
    go_within(visitor, "/admin")
}

pub fn reveal_next(visitor: &Visitor) -> Reply {
    clock::reveal_next(visitor.site(), &visitor.contest)?;
    go_within(visitor, "/scoreboard/projector")
}

pub fn reveal_all(visitor: &Visitor) -> Reply {
    clock::reveal_all(visitor.site(), &visitor.contest)?;
    go_within(visitor, "/scoreboard/projector")
}

pub fn add_problem(visitor: &Visitor) -> Reply {
    let sources = sources_in(&visitor.form);
    Refusal::unless(!sources.is_empty(), "no problem is chosen; upload a zip, pick one, or give a folder")?;
    for source in &sources {
        editing::add_problem(visitor.site(), &visitor.contest, source, visitor.form.has("replace"))?;
    }
    go_within(visitor, "/admin")
}

pub fn reload_problem(visitor: &Visitor) -> Reply {
    editing::reload_problem(visitor.site(), &visitor.contest, visitor.parameter("problem"))?;
    go_within(visitor, "/admin")
}

pub fn remove_problem(visitor: &Visitor) -> Reply {
    editing::remove_problem(visitor.site(), &visitor.contest, visitor.parameter("problem"))?;
    go_within(visitor, "/admin")
}
