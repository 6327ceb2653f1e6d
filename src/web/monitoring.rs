//! `/healthz` for probes, and `/metrics` for Prometheus.

use std::fmt::Display;

use axum::Extension;
use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;

use super::App;
use super::api::Identity;
use super::failure::Reply;
use crate::contest::{Refusal, Site, judging};
use crate::queue::Status;

const METRICS_TYPE: &str = "text/plain; version=0.0.4; charset=utf-8";

/// Open to anyone, so it names nothing.
pub async fn health(State(app): State<App>) -> Reply {
    let can_store = app.blocking(Site::check_database).await.is_ok();
    let reply = match (can_store, app.site.machines.slots()) {
        (false, _) => (StatusCode::SERVICE_UNAVAILABLE, "the database is gone, or cannot be read\n"),
        (true, 0) => (StatusCode::SERVICE_UNAVAILABLE, "no machine is judging\n"),
        (true, _) => (StatusCode::OK, "ok\n"),
    };
    Ok(reply.into_response())
}

/// For admins, since even counts could show through a freeze.
pub async fn metrics(State(app): State<App>, Extension(Identity(account)): Extension<Identity>) -> Reply {
    if !account.ok_or(Refusal::SignedOut)?.is_admin() {
        return Err(Refusal::Forbidden("only an admin may read the metrics".into()).into());
    }
    let page = app.blocking(|site| {
        let mut page = Page::default();
        describe_site(&mut page, site)?;
        describe_machines(&mut page, &site.machines.status());
        Ok(page.0)
    });
    Ok(([(header::CONTENT_TYPE, METRICS_TYPE)], page.await?).into_response())
}

fn describe_site(page: &mut Page, site: &Site) -> anyhow::Result<()> {
    let load = site.queue.load();
    let jobs = [("running", load.running), ("waiting", load.waiting), ("rejudging", load.rejudging)];
    page.add("jobs", "Jobs in each state.", jobs.map(|(state, count)| (label("state", state), count)));
    page.one("slots", "Jobs that all machines together run at once.", site.machines.slots());
    page.one(
        "unmet_needs",
        "Sets of languages that are needed and on no machine.",
        judging::unmet_needs(site).len(),
    );
    let totals = site.totals()?;
    page.one("submissions", "Submissions stored.", totals.stored);
    page.one("submissions_unjudged", "Submissions with no verdict yet.", totals.unjudged);
    page.one("judge_errors", "Submissions whose verdict is JE.", totals.judge_errors);
    Ok(())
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
