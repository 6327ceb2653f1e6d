//! What is judged next. Accounts take turns, and work that nobody waits for takes only idle slots.

use std::collections::{HashMap, HashSet, VecDeque};

use parking_lot::{Condvar, Mutex};

use super::trials::TrialOrder;
use crate::contest::{AccountId, ContestId, Submitted};
use crate::queue::{Needs, Urgency};

/// Names one attempt at one submission.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Ticket {
    pub contest: ContestId,
    pub submission: i64,
    pub attempt: i64,
}

pub enum Work {
    Judge(Ticket),
    Trial(Box<TrialOrder>),
    /// Search for a small input that a rejected submission fails on.
    Explain(Ticket),
}

/// In the order in which they are served. The last two never occupy a slot that the first could use.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Lane {
    /// One account's new submissions and trial runs.
    Awaited(AccountId),
    Rejudges,
    /// These begin only when nothing else runs.
    Explanations,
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
    /// Jobs with the moment at which each came, apart by what they need, so that one which no machine
    /// can run holds up no other.
    waiting: HashMap<(Lane, Needs), VecDeque<(u64, Work)>>,
    last_served: HashMap<AccountId, u64>,
    /// Counts arrivals and turns.
    moment: u64,
    /// What waits or runs, so that nothing is queued twice.
    judging: HashSet<Ticket>,
    explaining: HashSet<Ticket>,
    running: usize,
}

impl Jobs {
    fn push(&mut self, lane: Lane, needs: Needs, job: Work) {
        self.moment += 1;
        self.waiting.entry((lane, needs)).or_default().push_back((self.moment, job));
    }

    /// Of the jobs that get a slot, the oldest of the account that has gone longest without a turn.
    fn next<S>(&mut self, seat_for: &impl Fn(&Needs, Urgency) -> Option<S>) -> Option<(Work, S)> {
        let mut lines = Vec::from_iter(
            self.waiting.iter().filter(|((lane, _), _)| *lane != Lane::Explanations || self.running == 0),
        );
        lines.sort_by_cached_key(|((lane, _), jobs)| {
            let came = jobs.front().map(|(came, _)| *came);
            match lane {
                Lane::Awaited(account) => (None, self.last_served.get(account).copied(), came),
                spare => (Some(*spare), None, came),
            }
        });
        let mut asked = HashSet::new();
        let (line, slot) = lines.into_iter().find_map(|(line @ (lane, needs), _)| {
            let urgency = if matches!(lane, Lane::Awaited(_)) { Urgency::Awaited } else { Urgency::Spare };
            let slot = asked.insert((needs, urgency)).then(|| seat_for(needs, urgency))??;
            Some((line.clone(), slot))
        })?;
        if let Lane::Awaited(account) = line.0 {
            self.moment += 1;
            self.last_served.insert(account, self.moment);
        }
        let mut jobs = self.waiting.remove(&line)?;
        let (_, job) = jobs.pop_front()?;
        if !jobs.is_empty() {
            self.waiting.insert(line, jobs);
        }
        self.running += 1;
        Some((job, slot))
    }
}

impl Queue {
    fn change(&self, change: impl FnOnce(&mut Jobs)) {
        change(&mut self.jobs.lock());
        self.changed.notify_all();
    }

    /// Has [`Self::take`] look for a slot again.
    pub fn wake(&self) {
        self.change(|_| ());
    }

    /// Queues each attempt that has no result and is not queued yet.
    pub fn push_unjudged(&self, contest: ContestId, submitted: &Submitted, needs: &Needs) {
        let open = submitted.attempts.iter().enumerate().filter(|(_, attempt)| attempt.outcome.is_none());
        for (number, attempt) in open {
            let ticket = Ticket { contest, submission: submitted.id, attempt: attempt.id };
            let is_first = number == 0 && attempt.rejudge.is_none();
            let lane = if is_first { Lane::Awaited(submitted.account) } else { Lane::Rejudges };
            self.change(|jobs| {
                if jobs.judging.insert(ticket) {
                    jobs.push(lane, needs.clone(), Work::Judge(ticket));
                }
            });
        }
    }

    pub fn push_trial(&self, order: TrialOrder, needs: Needs) {
        self.change(|jobs| jobs.push(Lane::Awaited(order.account), needs, Work::Trial(Box::new(order))));
    }

    pub fn push_explanation(&self, ticket: Ticket, needs: Needs) {
        self.change(|jobs| {
            if jobs.explaining.insert(ticket) {
                jobs.push(Lane::Explanations, needs, Work::Explain(ticket));
            }
        });
    }

    /// Waits for a job that gets a slot. Hand it to [`Self::finish`] afterwards.
    pub fn take<S>(&self, seat_for: impl Fn(&Needs, Urgency) -> Option<S>) -> (Work, S) {
        let mut jobs = self.jobs.lock();
        loop {
            if let Some(seated) = jobs.next(&seat_for) {
                return seated;
            }
            self.changed.wait(&mut jobs);
        }
    }

    pub fn finish(&self, job: &Work) {
        self.change(|jobs| {
            jobs.running -= 1;
            match job {
                Work::Judge(ticket) => drop(jobs.judging.remove(ticket)),
                Work::Explain(ticket) => drop(jobs.explaining.remove(ticket)),
                Work::Trial(_) => {}
            }
        });
    }

    pub fn load(&self) -> Load {
        let jobs = self.jobs.lock();
        let count = |wanted: fn(Lane) -> bool| -> usize {
            jobs.waiting.iter().filter(|((lane, _), _)| wanted(*lane)).map(|(_, jobs)| jobs.len()).sum()
        };
        Load {
            running: jobs.running,
            waiting: count(|lane| matches!(lane, Lane::Awaited(_))),
            rejudging: count(|lane| lane == Lane::Rejudges),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::contest::Attempt;

    fn push(queue: &Queue, id: i64, account: AccountId, rejudge: Option<i64>, needs: &str) {
        let attempts = vec![Attempt { id, rejudge, applied: true, outcome: None }];
        let (problem, language) = Default::default();
        let submitted = Submitted { id, account, problem, language, entry: None, time: 0, attempts };
        queue.push_unjudged(1, &submitted, &[needs.to_owned()].into());
    }

    /// What is served where there are slots for all but Java.
    fn served(queue: &Queue) -> Vec<(i64, Urgency)> {
        let seat_for = |needs: &Needs, urgency| (!needs.contains("java")).then_some(urgency);
        let next = || match queue.jobs.lock().next(&seat_for)? {
            (Work::Judge(ticket) | Work::Explain(ticket), urgency) => Some((ticket.submission, urgency)),
            (Work::Trial(_), _) => None,
        };
        std::iter::from_fn(next).collect()
    }

    #[test]
    fn a_flood_takes_turns_with_the_others_and_nothing_is_queued_twice() {
        let queue = Queue::default();
        push(&queue, 0, 8, None, "java");
        for (id, account) in [(1, 7), (2, 7), (3, 7), (4, 8), (5, 9), (6, 8), (1, 7)] {
            push(&queue, id, account, None, if id % 2 == 0 { "c" } else { "python" });
        }
        assert_eq!(served(&queue), [1, 4, 5, 2, 6, 3].map(|id| (id, Urgency::Awaited)));
    }

    #[test]
    fn spare_work_comes_last_and_explanations_wait_for_an_idle_judge() {
        let queue = Queue::default();
        let ticket = |id| Ticket { contest: 1, submission: id, attempt: id };
        queue.push_explanation(ticket(9), Needs::new());
        push(&queue, 1, 7, Some(1), "c");
        push(&queue, 2, 7, None, "c");
        assert_eq!(served(&queue), [(2, Urgency::Awaited), (1, Urgency::Spare)]);
        queue.finish(&Work::Judge(ticket(1)));
        queue.finish(&Work::Judge(ticket(2)));
        assert_eq!(served(&queue), [(9, Urgency::Spare)]);
    }
}
