//! What is judged next. Accounts take turns, and work that nobody waits for has threads of its own.

use std::collections::{HashMap, HashSet, VecDeque};
use std::sync::{Condvar, Mutex, PoisonError};

use super::trials::TrialOrder;
use crate::contest::{AccountId, Submitted, lock};

/// Names one attempt at one submission.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Ticket {
    pub submission: i64,
    pub attempt: i64,
}

pub enum Job {
    Judge(Ticket),
    Trial(Box<TrialOrder>),
    /// Search for a small input that a rejected submission fails on.
    Explain(Ticket),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Lane {
    /// New submissions and trial runs.
    Awaited,
    /// Rejudges, and then explanations. These begin only when a worker has nothing to do, and never
    /// occupy it, so that they delay no new submission.
    Spare,
}

/// How many jobs there are of each kind.
pub struct Load {
    pub running: usize,
    pub waiting: usize,
    pub rejudging: usize,
}

#[derive(Default)]
pub struct Queue {
    jobs: Mutex<Jobs>,
    changed: Condvar,
}

#[derive(Default)]
struct Jobs {
    /// Each account's jobs, with the moment at which each came.
    awaited: HashMap<AccountId, VecDeque<(u64, Job)>>,
    last_served: HashMap<AccountId, u64>,
    /// Counts arrivals and turns.
    moment: u64,
    rejudges: VecDeque<Ticket>,
    explanations: VecDeque<Ticket>,
    /// What waits or runs, so that nothing is queued twice.
    judging: HashSet<Ticket>,
    explaining: HashSet<Ticket>,
    running: usize,
}

impl Jobs {
    fn push_awaited(&mut self, account: AccountId, job: Job) {
        self.moment += 1;
        self.awaited.entry(account).or_default().push_back((self.moment, job));
    }

    /// The oldest job of the account that has gone longest without a turn.
    fn next_awaited(&mut self) -> Option<Job> {
        let turn = |(account, jobs): &(&AccountId, &VecDeque<(u64, Job)>)| {
            (self.last_served.get(account).copied(), jobs.front().map(|(came, _)| *came))
        };
        let account = *self.awaited.iter().min_by_key(turn)?.0;
        let mut jobs = self.awaited.remove(&account)?;
        let (_, job) = jobs.pop_front()?;
        if !jobs.is_empty() {
            self.awaited.insert(account, jobs);
        }
        self.moment += 1;
        self.last_served.insert(account, self.moment);
        Some(job)
    }

    fn next(&mut self, lane: Lane, workers: usize) -> Option<Job> {
        let job = match lane {
            Lane::Awaited => self.next_awaited()?,
            Lane::Spare if !self.awaited.is_empty() || self.running >= workers => return None,
            Lane::Spare if self.running > 0 || !self.rejudges.is_empty() => {
                Job::Judge(self.rejudges.pop_front()?)
            }
            Lane::Spare => Job::Explain(self.explanations.pop_front()?),
        };
        self.running += 1;
        Some(job)
    }
}

impl Queue {
    fn change(&self, change: impl FnOnce(&mut Jobs)) {
        change(&mut lock(&self.jobs));
        self.changed.notify_all();
    }

    /// Queues each attempt that has no result and is not queued yet.
    pub fn push_unjudged(&self, submitted: &Submitted) {
        for attempt in submitted.attempts.iter().filter(|attempt| attempt.outcome.is_none()) {
            let ticket = Ticket { submission: submitted.id, attempt: attempt.id };
            self.change(|jobs| match (jobs.judging.insert(ticket), attempt.rejudge) {
                (false, _) => {}
                (true, Some(_)) => jobs.rejudges.push_back(ticket),
                (true, None) => jobs.push_awaited(submitted.account, Job::Judge(ticket)),
            });
        }
    }

    pub fn push_trial(&self, order: TrialOrder) {
        self.change(|jobs| jobs.push_awaited(order.account, Job::Trial(Box::new(order))));
    }

    pub fn push_explanation(&self, ticket: Ticket) {
        self.change(|jobs| {
            if jobs.explaining.insert(ticket) {
                jobs.explanations.push_back(ticket);
            }
        });
    }

    /// Waits for a job. Hand it to [`Self::finish`] afterwards.
    pub fn take(&self, lane: Lane, workers: usize) -> Job {
        let mut jobs = lock(&self.jobs);
        loop {
            if let Some(job) = jobs.next(lane, workers) {
                self.changed.notify_all();
                return job;
            }
            jobs = self.changed.wait(jobs).unwrap_or_else(PoisonError::into_inner);
        }
    }

    pub fn finish(&self, job: &Job) {
        self.change(|jobs| {
            jobs.running -= 1;
            match job {
                Job::Judge(ticket) => drop(jobs.judging.remove(ticket)),
                Job::Explain(ticket) => drop(jobs.explaining.remove(ticket)),
                Job::Trial(_) => {}
            }
        });
    }

    pub fn load(&self) -> Load {
        let jobs = lock(&self.jobs);
        let waiting = jobs.awaited.values().map(VecDeque::len).sum();
        Load { running: jobs.running, waiting, rejudging: jobs.rejudges.len() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::contest::Attempt;

    fn push(queue: &Queue, id: i64, account: AccountId, rejudge: Option<i64>) {
        let attempts = vec![Attempt { id, rejudge, applied: true, outcome: None }];
        let (problem, language) = Default::default();
        queue.push_unjudged(&Submitted { id, account, problem, language, entry: None, time: 0, attempts });
    }

    fn next(queue: &Queue, lane: Lane) -> Option<i64> {
        match lock(&queue.jobs).next(lane, 1)? {
            Job::Judge(ticket) | Job::Explain(ticket) => Some(ticket.submission),
            Job::Trial(_) => None,
        }
    }

    #[test]
    fn a_flood_takes_turns_with_the_others_and_nothing_is_queued_twice() {
        let queue = Queue::default();
        for (id, account) in [(1, 7), (2, 7), (3, 7), (4, 8), (5, 9), (6, 8), (1, 7)] {
            push(&queue, id, account, None);
        }
        let order: Vec<_> = std::iter::from_fn(|| next(&queue, Lane::Awaited)).collect();
        assert_eq!(order, [1, 4, 5, 2, 6, 3]);
    }

    #[test]
    fn spare_work_waits_for_an_idle_judge_and_holds_nothing_up() {
        let queue = Queue::default();
        let done = |id| queue.finish(&Job::Judge(Ticket { submission: id, attempt: id }));
        queue.push_explanation(Ticket { submission: 9, attempt: 9 });
        push(&queue, 1, 7, Some(1));
        push(&queue, 2, 7, None);
        assert_eq!(
            [Lane::Spare, Lane::Awaited, Lane::Spare].map(|lane| next(&queue, lane)),
            [None, Some(2), None]
        );
        done(2);
        assert_eq!(next(&queue, Lane::Spare), Some(1));
        push(&queue, 3, 7, None);
        assert_eq!(next(&queue, Lane::Awaited), Some(3));
        done(1);
        done(3);
        assert_eq!(next(&queue, Lane::Spare), Some(9));
    }
}
