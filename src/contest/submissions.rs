//! Taking a submission in, and showing one.

use anyhow::Result;
use bytesize::ByteSize;

use super::{
    Account, Audience, Change, Contest, ContestProblem, Millis, Refusal, Scoring, Submitted, Topic, limits,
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

impl Contest {
    /// Returns once the submission is on disk. `received` is its time, however long that takes.
    pub fn submit(
        &self,
        sender: &Account,
        problem: &str,
        sent: Submission,
        received: Millis,
    ) -> Result<Submitted> {
        let problem = self.state().problem(problem, Some(sender))?;
        self.throttles.submissions.take(sender.id)?;
        let stored = self.vet(&problem, sent).and_then(|sent| self.keep(sender, &problem, sent, received));
        stored.inspect_err(|_| self.throttles.submissions.give_back(&sender.id))
    }

    /// Refuses what cannot be judged, and settles the language.
    pub(super) fn vet(&self, problem: &ContestProblem, sent: Submission) -> Result<Submission> {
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
        let language = self.settle_language(&program.language, sent.language.is_none(), problem)?;
        Ok(Submission { language: Some(language.id.clone()), ..sent })
    }

    fn keep(
        &self,
        sender: &Account,
        problem: &ContestProblem,
        sent: Submission,
        time: Millis,
    ) -> Result<Submitted> {
        let draft = Submitted {
            id: 0,
            account: sender.id,
            problem: problem.id.clone(),
            language: sent.language.unwrap_or_default(),
            entry: sent.entry,
            time,
            attempts: Vec::new(),
        };
        let mut store = self.store();
        self.enter(&mut store, sender.id, time)?;
        let round = self.state().round.id;
        let submitted = store.add_submission(round, draft, &sent.source)?;
        self.update(|state| {
            state.round.submissions.insert(submitted.id, submitted.clone());
            state.record(Change::Submission(submitted.id));
            state.tell(Topic::Submissions, Audience::Account(sender.id));
        });
        self.queue.push_unjudged(&submitted, &problem.snapshot.needs(&submitted.language));
        Ok(submitted)
    }

    /// A submission, for its sender or an admin. To anyone else it does not exist.
    pub fn submitted(&self, id: i64, viewer: &Account) -> Result<Submitted, Refusal> {
        let state = self.state();
        let visible =
            state.round.submissions.get(&id).filter(|it| viewer.is_admin() || it.account == viewer.id);
        visible.cloned().ok_or(Refusal::Missing("submission"))
    }

    pub fn detail(&self, id: i64, viewer: &Account) -> Result<Detail> {
        let submitted = self.submitted(id, viewer)?;
        let access = match self.plan.scoring {
            _ if viewer.is_admin() => Access::Jury,
            _ if self.explains() => Access::PublicTests,
            Scoring::Ioi => Access::Points,
            Scoring::Icpc => Access::Verdict,
        };
        let judgement = submitted.current().map(|attempt| self.judgement(attempt.id)).transpose()?;
        let judgement = judgement.map(|judgement| StudentView::new(judgement, access));
        Ok(Detail { source: self.store().source(id)?, submitted, judgement, access })
    }

    /// The whole judgement, hidden tests and all.
    pub fn judgement(&self, attempt: i64) -> Result<Judgement> {
        self.store().judgement(attempt)
    }
}
