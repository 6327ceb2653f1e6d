//! Taking a submission in, and showing one.

use std::sync::Arc;

use anyhow::Result;
use bytesize::ByteSize;

use super::{
    Account, Audience, Change, Column, Config, Contest, ContestId, ContestProblem, Millis, Refusal, Round,
    Site, Submitted, Topic, limits, now, participation,
};
use crate::base::{Blame, Fault};
use crate::judge::{Access, Judgement, StudentView};
use crate::language::{Source, Submission};

/// A submission as one viewer may see it.
pub struct Detail {
    pub submitted: Submitted,
    pub source: Source,
    pub judgement: Option<StudentView>,
    pub access: Access,
}

/// Returns once the submission is on disk. `received` is its time, however long that takes.
pub fn submit(
    site: &Site,
    contest: &Contest,
    sender: &Account,
    problem: &str,
    sent: Submission,
    received: Millis,
) -> Result<Submitted> {
    let config = contest.config();
    let column = config.visible_column(problem, Some(sender))?;
    if !sender.is_admin() {
        check_open(site, &config, column)?;
    }
    let problem = site.library.get(column)?;
    site.throttles.submissions.take(sender.id)?;
    let vetted = vet(site, &config, &problem, sent);
    let stored = vetted.and_then(|sent| keep(site, contest, sender, &problem, sent, received));
    stored.inspect_err(|_| site.throttles.submissions.give_back(&sender.id))
}

/// Practice would be a way to try solutions for free while another contest uses the problem.
/// Late homework still counts, and so is taken.
pub fn check_open(site: &Site, config: &Config, column: &Column) -> Result<(), Refusal> {
    let is_practice = config.is_over() && (!config.is_homework() || config.rules.late.cutoff.is_some());
    let is_guarded =
        |it: &Arc<Config>| it.schedule.end.is_some() || it.access_meanwhile() < Access::PublicTests;
    match site.contests.reusing(config.id, column).into_iter().find(is_guarded).filter(|_| is_practice) {
        Some(other) => Err(Refusal::Forbidden(format!(
            "problem {} is in use in {}, so it is closed here until that ends",
            column.label, other.name
        ))),
        None => Ok(()),
    }
}

/// Refuses what cannot be judged, and settles the language.
pub(super) fn vet(
    site: &Site,
    config: &Config,
    problem: &ContestProblem,
    sent: Submission,
) -> Result<Submission> {
    let source = Source::from_files(sent.source.files).map_err(Refusal::of_input)?;
    let size: usize = source.files.iter().map(|file| file.name.len() + file.bytes.len()).sum();
    let is_outputs = matches!(problem.problem().kind, crate::problem::Kind::Outputs { .. });
    if size > limits::SOURCE_BYTES && !is_outputs {
        let (size, limit) = (ByteSize(size as u64), ByteSize(limits::SOURCE_BYTES as u64));
        let message = format!("the source is {size}, and the limit is {limit}; send only your program");
        return Err(Refusal::TooLarge(message).into());
    }
    let sent = Submission { source, ..sent };
    let program = problem.snapshot.examine(&sent).map_err(|cause| match Fault::of(&cause) {
        fault if fault.blame == Blame::Files => Refusal::Invalid(fault.with_flags()).into(),
        _ => cause,
    })?;
    if is_outputs {
        return Ok(Submission { language: Some(program.language), ..sent });
    }
    let language = site.languages.settle(config, &program.language, sent.language.is_none(), problem)?;
    Ok(Submission { language: Some(language.id.clone()), ..sent })
}

fn keep(
    site: &Site,
    contest: &Contest,
    sender: &Account,
    problem: &ContestProblem,
    sent: Submission,
    received: Millis,
) -> Result<Submitted> {
    site.store.check_place()?;
    let mut database = site.store.write();
    let time = in_order(&contest.state().round, sender, received);
    let draft = Submitted {
        id: 0,
        account: sender.id,
        problem: problem.id.clone(),
        language: sent.language.unwrap_or_default(),
        entry: sent.entry,
        time,
        attempts: Vec::new(),
    };
    participation::enter(&mut database, contest, std::slice::from_ref(sender), time)?;
    let submitted = database.add_submission(contest.id, draft, &sent.source)?;
    contest.update(|state| {
        state.round.add(submitted.clone());
        state.record(Change::Submission(submitted.id));
        state.tell(Topic::Submissions, Audience::Account(sender.id));
    });
    site.queue.push_unjudged(contest.id, &submitted, &problem.snapshot.needs(&submitted.language));
    Ok(submitted)
}

/// A stored time that lies ahead means that the clock has stepped back, and nothing new may come before it.
/// Only those that are ranked with this one matter, so that a wrong clock makes nobody else late.
fn in_order(round: &Round, sender: &Account, received: Millis) -> Millis {
    let now = now();
    let ahead = round.submissions.values().filter(|it| it.time > now);
    let ranked = ahead.filter(|it| match it.account == sender.id {
        true => round.counts(it) || round.is_over(),
        false => !round.is_homework() && round.counts(it) && round.schedule.covers(it.time),
    });
    ranked.map(|it| it.time).fold(received, Millis::max)
}

pub fn contest_of(site: &Site, submission: i64) -> Result<ContestId> {
    Ok(site.store.read().contest_of(submission)?.ok_or(Refusal::Missing("submission"))?)
}

/// How much the sender may see of a judgement: no more than any contest that is using the problem allows.
fn access(site: &Site, round: &Round, submitted: &Submitted) -> Access {
    let is_over = round.is_over() && round.running_replay(submitted.account).is_none();
    let own = if is_over { Access::PublicTests } else { round.access_meanwhile() };
    let others = round.column_with_id(&submitted.problem).map(|it| site.contests.reusing(round.id, it));
    others.into_iter().flatten().map(|it| it.access_meanwhile()).fold(own, Access::min)
}

/// A submission, for its sender or an admin. To anyone else it does not exist.
pub fn detail(site: &Site, contest: &Contest, id: i64, viewer: &Account) -> Result<Detail> {
    let state = contest.state();
    let visible = state.round.submissions.get(&id).filter(|it| viewer.is_admin() || it.account == viewer.id);
    let submitted = visible.cloned().ok_or(Refusal::Missing("submission"))?;
    let access = if viewer.is_admin() { Access::Jury } else { access(site, &state.round, &submitted) };
    drop(state);
    let judgement = submitted.current().map(|attempt| judgement(site, attempt.id)).transpose()?;
    let judgement = judgement.map(|judgement| StudentView::new(judgement, access));
    Ok(Detail { source: site.store.read().source(id)?, submitted, judgement, access })
}

/// The whole judgement, hidden tests and all.
pub fn judgement(site: &Site, attempt: i64) -> Result<Judgement> {
    site.store.read().judgement(attempt)
}
