//! A server's record of the jobs that it has out: who holds each, and how many workers each has outlived.

use std::collections::{HashMap, HashSet};

use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

use super::wire::{Lane, Permit, Report};

/// After the first, a job runs alone, so that one which only shared a worker is not blamed again.
const MOST_DEATHS: u32 = 3;

#[derive(Default)]
pub struct InFlight {
    jobs: HashMap<u64, Open>,
    last_number: u64,
    /// How often a worker went silent with a job in hand.
    pub abandoned: u64,
}

struct Open {
    lane: Lane,
    alone: bool,
    holder: Option<String>,
    deaths: u32,
    reports: UnboundedSender<Report>,
}

impl InFlight {
    pub fn open(&mut self, lane: Lane, alone: bool) -> (u64, UnboundedReceiver<Report>) {
        let (reports, receiver) = unbounded_channel();
        self.last_number += 1;
        self.jobs.insert(self.last_number, Open { lane, alone, holder: None, deaths: 0, reports });
        (self.last_number, receiver)
    }

    pub fn close(&mut self, number: u64) {
        self.jobs.remove(&number);
    }

    pub fn lanes(&self) -> Vec<Lane> {
        HashSet::<&Lane>::from_iter(self.jobs.values().map(|job| &job.lane)).into_iter().cloned().collect()
    }

    pub fn holder(&self, number: u64) -> Option<String> {
        self.jobs.get(&number)?.holder.clone()
    }

    /// A job may come twice while its holder lives. It then runs twice, and the first report stands.
    pub fn claim(
        &mut self,
        number: u64,
        worker: String,
        alone: bool,
        lives: impl Fn(&str) -> bool,
    ) -> Permit {
        let Some(job) = self.jobs.get_mut(&number) else { return Permit::Drop };
        if job.holder.take_if(|holder| !lives(holder)).is_some() {
            (job.deaths, job.alone) = (job.deaths + 1, true);
            self.abandoned += 1;
        }
        if job.deaths >= MOST_DEATHS {
            let why =
                format!("{MOST_DEATHS} workers died while judging this; see their logs, and judge it again");
            self.report(number, Report::machine_fault(why));
            return Permit::Drop;
        }
        if job.alone && !alone {
            return Permit::OnlyAlone;
        }
        job.holder = Some(worker);
        Permit::Go
    }

    /// A report on a job that is closed goes nowhere.
    pub fn report(&mut self, number: u64, report: Report) {
        if let Some(job) = self.jobs.get_mut(&number) {
            job.holder = None;
            let _ = job.reports.send(report);
        }
    }

    /// A worker that says goodbye has handed its jobs back, and none of them is to blame.
    pub fn release_all(&mut self, worker: &str) {
        self.jobs.values_mut().for_each(|job| drop(job.holder.take_if(|holder| holder == worker)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::queue::Urgency;

    fn lane() -> Lane {
        Lane { needs: Default::default(), urgency: Urgency::Awaited, worker_timeout: Default::default() }
    }

    #[test]
    fn only_deaths_count_against_a_job() {
        let mut in_flight = InFlight::default();
        let (number, mut reports) = in_flight.open(lane(), false);
        for worker in ["a", "b", "c", "d"] {
            assert_eq!(in_flight.claim(number, worker.into(), false, |_| true), Permit::Go);
        }
        in_flight.release_all("d");
        let permits = [false, false, true, true, true]
            .map(|alone| in_flight.claim(number, "e".into(), alone, |_| false));
        assert_eq!(permits, [Permit::Go, Permit::OnlyAlone, Permit::Go, Permit::Go, Permit::Drop]);
        assert!(matches!(reports.try_recv(), Ok(Report::Fault(_))));
    }

    #[test]
    fn a_late_report_reaches_no_other_job() {
        let mut in_flight = InFlight::default();
        let (first, _) = in_flight.open(lane(), false);
        in_flight.close(first);
        let (_, mut reports) = in_flight.open(lane(), false);
        in_flight.report(first, Report::machine_fault("late"));
        assert!(reports.is_empty() && reports.try_recv().is_err());
        assert_eq!(in_flight.claim(first, "a".into(), false, |_| true), Permit::Drop);
    }
}
