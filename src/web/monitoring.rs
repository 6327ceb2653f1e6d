//! `/healthz` for probes, and `/metrics` for Prometheus.

use std::fmt::Display;

use axum::Extension;
use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;

use super::App;
use super::api::Caller;
use super::failure::Reply;
use crate::contest::{Contest, Refusal};
use crate::problem::Verdict;
use crate::queue::Status;

const METRICS_TYPE: &str = "text/plain; version=0.0.4; charset=utf-8";

/// Open to anyone, so it names nothing.
pub async fn health(State(app): State<App>) -> Reply {
    let can_store = app.blocking(Contest::check_database).await.is_ok();
    let reply = match (can_store, app.contest.machines.slots()) {
        (false, _) => (StatusCode::SERVICE_UNAVAILABLE, "the database cannot be read\n"),
        (true, 0) => (StatusCode::SERVICE_UNAVAILABLE, "no machine is judging\n"),
        (true, _) => (StatusCode::OK, "ok\n"),
    };
    Ok(reply.into_response())
}

/// For admins, since even counts could show through a freeze.
pub async fn metrics(State(app): State<App>, Extension(caller): Extension<Caller>) -> Reply {
    if !caller.signed_in()?.is_admin() {
        return Err(Refusal::Forbidden("only an admin may read the metrics".into()).into());
    }
    let page = app.blocking(|contest| {
        let mut page = Page::default();
        describe_contest(&mut page, contest);
        describe_machines(&mut page, &contest.machines.status());
        Ok(page.0)
    });
    Ok(([(header::CONTENT_TYPE, METRICS_TYPE)], page.await?).into_response())
}

fn describe_contest(page: &mut Page, contest: &Contest) {
    let load = contest.load();
    let jobs = [("running", load.running), ("waiting", load.waiting), ("rejudging", load.rejudging)];
    page.add("jobs", "Jobs in each state.", jobs.map(|(state, count)| (label("state", state), count)));
    page.one("slots", "Jobs that all machines together run at once.", contest.machines.slots());
    page.one(
        "unmet_needs",
        "Sets of languages that are needed and on no machine.",
        contest.unmet_needs().len(),
    );
    let state = contest.state();
    let verdicts = || state.round.submissions.values().map(|it| it.outcome().map(|outcome| outcome.verdict));
    page.one("submissions", "Submissions stored.", verdicts().count());
    page.one(
        "submissions_unjudged",
        "Submissions with no verdict yet.",
        verdicts().filter(Option::is_none).count(),
    );
    let errors = verdicts().filter(|verdict| *verdict == Some(Verdict::Je));
    page.one("judge_errors", "Submissions whose verdict is JE.", errors.count());
}

fn describe_machines(page: &mut Page, status: &Status) {
    let tallies =
        || [("local", status.here), ("remote", status.away)].map(|(at, it)| (label("place", at), it));
    page.add("jobs_done_total", "Jobs finished.", tallies().map(|(place, it)| (place, it.jobs)));
    page.add("job_seconds_total", "Their time.", tallies().map(|(place, it)| (place, it.time.as_secs_f64())));
    let Some(nats) = &status.nats else { return };
    page.one("nats_connected", "Whether NATS is connected.", u8::from(nats.connected));
    page.one("jobs_republished_total", "Jobs published again after a loss.", nats.republished);
    page.one("jobs_abandoned_total", "Jobs whose worker died.", nats.abandoned);
    // Names may repeat, and ids do not.
    let machines =
        Vec::from_iter(status.machines.iter().filter(|it| it.machine.is_compatible()).map(|it| {
            (format!("{},{}", label("worker", &it.machine.name), label("id", &it.machine.id)), it)
        }));
    page.one("workers", "Machines that judge.", machines.len());
    page.add("worker_slots", "A machine's slots.", machines.iter().map(|(of, it)| (of, it.machine.slots)));
    page.add("worker_running", "A machine's jobs.", machines.iter().map(|(of, it)| (of, it.machine.running)));
    let speeds = machines.iter().filter_map(|(of, it)| Some((of, it.speed?)));
    page.add("worker_speed_ratio", "A machine's speed, as a share of the fastest's.", speeds);
}

fn label(name: &str, value: &str) -> String {
    format!("{name}=\"{}\"", value.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n"))
}

/// Prometheus's text format.
#[derive(Default)]
struct Page(String);

impl Page {
    fn add(
        &mut self,
        name: &str,
        help: &str,
        samples: impl IntoIterator<Item = (impl AsRef<str>, impl Display)>,
    ) {
        let kind = if name.ends_with("_total") { "counter" } else { "gauge" };
        self.0 += &format!("# HELP minos_{name} {help}\n# TYPE minos_{name} {kind}\n");
        for (labels, value) in samples {
            self.0 += &match labels.as_ref() {
                "" => format!("minos_{name} {value}\n"),
                labels => format!("minos_{name}{{{labels}}} {value}\n"),
            };
        }
    }

    fn one(&mut self, name: &str, help: &str, value: impl Display) {
        self.add(name, help, [("", value)]);
    }
}
