//! Holds a conversation between a program and an interactor.
//!
//! The judge relays every byte. So it has a transcript, neither side can get SIGPIPE, and it
//! decides when a side is shown the end of its input, which takes the race out of their exits.

mod relay;

use std::io::pipe;
use std::os::fd::AsFd;
use std::time::{Duration, Instant};

use anyhow::Result;
use rustix::event::{PollFd, PollFlags};

use super::client::Helper;
use super::protocol::{Activity, Order, Reply, Report};
use super::{Conversation, End, Outcome, Request, streams};
use relay::{Relay, Transcript};

/// After this long a silence, the helpers are asked what their programs are doing.
const SILENCE: Duration = Duration::from_millis(2);
const LONGEST_PROBE_GAP: Duration = Duration::from_millis(50);
/// How long both must be seen waiting before it is called a deadlock.
const DEADLOCK: Duration = Duration::from_millis(400);
/// How long a side that is blocked on something unknown is denied the end of its input.
const PATIENCE: Duration = Duration::from_secs(1);

pub fn hold(
    (program_helper, program): (&mut Helper, &Request),
    (interactor_helper, interactor): (&mut Helper, &Request),
    accepting: &[i32],
) -> Result<(Conversation, bool)> {
    let (program_stdin, to_program) = pipe()?;
    let (from_program, program_stdout) = pipe()?;
    let (interactor_stdin, to_interactor) = pipe()?;
    let (from_interactor, interactor_stdout) = pipe()?;
    let peer_wall = Some(interactor.limits.wall);
    program_helper.begin(program, program_stdin, program_stdout, peer_wall)?;
    let peer_wall = Some(program.limits.wall);
    interactor_helper.begin(interactor, interactor_stdin, interactor_stdout, peer_wall)?;

    let questions = Relay::new("> ", from_program, to_interactor)?;
    let answers = Relay::new("< ", from_interactor, to_program)?;
    let mut table = Table {
        program: Side::new(program_helper, program, questions),
        interactor: Side::new(interactor_helper, interactor, answers),
        transcript: Transcript::new(),
        last_event: Instant::now(),
        interactor_shown_end: false,
        deadlocked: false,
    };
    while table.program.report.is_none() || table.interactor.report.is_none() {
        table.step()?;
        table.stop_if_rejected(accepting);
    }
    table.conclude()
}

struct Side<'a> {
    helper: &'a Helper,
    /// Carries what this side writes to the other.
    speech: Relay,
    output_limit: u64,
    report: Option<Report>,
    /// The unanswered probe, and whether all has been silent since it was sent.
    probe: Option<bool>,
    /// What every probe in this silence has found, and since when.
    seen: Option<(Activity, Instant)>,
    stopped: bool,
}

impl<'a> Side<'a> {
    fn new(helper: &'a Helper, request: &Request, speech: Relay) -> Side<'a> {
        Side {
            helper,
            speech,
            output_limit: request.limits.output,
            report: None,
            probe: None,
            seen: None,
            stopped: false,
        }
    }

    fn send_probe(&mut self) {
        if self.report.is_none() && self.probe.is_none() {
            self.helper.tell(&Order::Probe);
            self.probe = Some(true);
        }
    }

    /// Returns whether the run has ended.
    fn hear_helper(&mut self) -> Result<bool> {
        match self.helper.reply()? {
            Reply::Done(report) => self.report = Some(report),
            Reply::Doing(activity) => {
                let changed = self.seen.is_none_or(|(before, _)| before != activity);
                if self.probe.take() == Some(true) && changed {
                    self.seen = Some((activity, Instant::now()));
                }
            }
            Reply::Ready | Reply::Failed(_) => {}
        }
        Ok(self.report.is_some())
    }

    fn forget_probes(&mut self) {
        self.seen = None;
        self.probe = self.probe.and(Some(false));
    }

    fn has_been(&self, activity: Activity, time: Duration) -> bool {
        self.seen.is_some_and(|(seen, since)| seen == activity && since.elapsed() >= time)
    }

    fn needs_input(&self) -> bool {
        self.has_been(Activity::Waiting, Duration::ZERO) || self.has_been(Activity::Asleep, PATIENCE)
    }

    fn is_stuck(&self) -> bool {
        self.report.is_some() || self.has_been(Activity::Waiting, DEADLOCK)
    }

    fn said_too_much(&self) -> bool {
        self.speech.total > self.output_limit
    }

    fn stop(&mut self) {
        if self.report.is_none() && !self.stopped {
            self.helper.tell(&Order::Stop);
            self.stopped = true;
        }
    }

    fn into_outcome(mut self, transcript: &mut Transcript) -> Result<Outcome> {
        self.speech.close();
        while !self.said_too_much() && self.speech.listen(transcript) {}
        let said_too_much = self.said_too_much();
        let mut report = self.report.expect("both sides have ended");
        if said_too_much {
            report.end = End::OutputLimit;
        }
        Ok(report.into_outcome(streams::sink(0)?))
    }
}

struct Table<'a> {
    program: Side<'a>,
    interactor: Side<'a>,
    transcript: Transcript,
    last_event: Instant,
    interactor_shown_end: bool,
    deadlocked: bool,
}

impl Table<'_> {
    fn step(&mut self) -> Result<()> {
        let [program_ready, interactor_ready] = self.wait()?;
        let mut eventful = false;
        let sides = [&mut self.program, &mut self.interactor];
        for (side, (speech, helper)) in sides.into_iter().zip([program_ready, interactor_ready]) {
            eventful |= speech && side.speech.advance(&mut self.transcript);
            eventful |= helper && side.hear_helper()?;
            if side.said_too_much() {
                side.stop();
            }
        }
        if self.pass_on_ends(eventful) || eventful {
            self.last_event = Instant::now();
            self.program.forget_probes();
            self.interactor.forget_probes();
        } else if program_ready == (false, false) && interactor_ready == (false, false) {
            self.break_deadlock();
            self.program.send_probe();
            self.interactor.send_probe();
        }
        Ok(())
    }

    /// For each side, whether its speech and its helper need attention.
    fn wait(&self) -> Result<[(bool, bool); 2]> {
        let mut watched = Vec::with_capacity(6);
        let mut ranges = [&self.program, &self.interactor].map(|side| {
            let start = watched.len();
            watched.push(PollFd::from_borrowed_fd(side.helper.as_fd(), PollFlags::IN));
            watched.extend(side.speech.interests());
            start..watched.len()
        });
        let timeout = self.last_event.elapsed().clamp(SILENCE, LONGEST_PROBE_GAP);
        streams::poll(&mut watched, timeout)?;
        let ready = |index: usize| !watched[index].revents().is_empty();
        Ok(ranges.each_mut().map(|range| {
            let helper = range.next().is_some_and(ready);
            (range.any(ready), helper)
        }))
    }

    /// Shows a side the end of its input once the other's output is over. The interactor sees it
    /// only when it cannot go on without, so that a verdict reached before then is its own.
    fn pass_on_ends(&mut self, eventful: bool) -> bool {
        let (program, interactor) = (&mut self.program, &mut self.interactor);
        if interactor.speech.is_spent() {
            interactor.speech.close();
            return true;
        }
        let wanted = !eventful && interactor.report.is_none() && interactor.needs_input();
        if program.speech.is_spent() && wanted {
            program.speech.close();
            self.interactor_shown_end = true;
            return true;
        }
        false
    }

    /// Once the interactor has given up, nothing that the program does can change the verdict.
    fn stop_if_rejected(&mut self, accepting: &[i32]) {
        let accepts = |end: End| matches!(end, End::Exited(status) if accepting.contains(&status));
        if !self.interactor_shown_end
            && self.interactor.report.as_ref().is_some_and(|report| !accepts(report.end))
        {
            self.program.stop();
        }
    }

    fn break_deadlock(&mut self) {
        if !(self.program.is_stuck() && self.interactor.is_stuck()) {
            return;
        }
        if self.program.report.is_some() {
            self.interactor.stop();
        } else {
            self.deadlocked |= self.interactor.report.is_none();
            self.program.stop();
        }
    }

    /// With whether a shutdown may have ended either side. One that was killed may have been stopped from here.
    fn conclude(mut self) -> Result<(Conversation, bool)> {
        let may_be_interrupted = [&self.program.report, &self.interactor.report]
            .into_iter()
            .flatten()
            .any(|it| it.was_signalled || it.may_be_interrupted() && it.end != End::Signalled(libc::SIGKILL));
        let program = self.program.into_outcome(&mut self.transcript)?;
        let interactor = self.interactor.into_outcome(&mut self.transcript)?;
        let deadlocked = self.deadlocked && program.end == End::WallLimit;
        let conversation = Conversation {
            program,
            interactor,
            interactor_ended_first: !self.interactor_shown_end && !deadlocked,
            deadlocked,
            transcript: self.transcript.finish(),
        };
        Ok((conversation, may_be_interrupted))
    }
}
