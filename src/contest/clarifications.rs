//! Questions, answers and announcements.

use anyhow::Result;

use super::{
    Account, AccountId, Audience, Change, Contest, Millis, Refusal, Round, State, Topic, limits, now,
};
use crate::files::text;

#[derive(Clone, Debug, Default)]
pub struct Clarification {
    pub id: i64,
    pub time: Millis,
    /// The team that asks; `None` for the jury.
    pub from: Option<AccountId>,
    /// The one team that the jury tells; `None` for everyone.
    pub to: Option<AccountId>,
    pub reply_to: Option<i64>,
    pub problem: Option<String>,
    pub text: String,
}

impl Clarification {
    /// The one team that may read it, if it is private.
    fn team(&self) -> Option<AccountId> {
        self.from.or(self.to)
    }
}

impl Round {
    pub fn shows_clarification(&self, clarification: &Clarification, viewer: Option<&Account>) -> bool {
        let is_party = |team| viewer.is_some_and(|viewer| viewer.is_admin() || viewer.id == team);
        clarification.team().is_none_or(is_party)
            && (clarification.problem.is_none() || self.shows_problems(viewer))
    }
}

impl State {
    /// For an admin, the questions with no answer; for a team, the jury's messages that it has not seen.
    pub fn waiting_clarifications(&self, viewer: &Account) -> usize {
        let all = &self.round.clarifications;
        if viewer.is_admin() {
            let answered: std::collections::HashSet<_> = all.values().filter_map(|it| it.reply_to).collect();
            return all.values().filter(|it| it.from.is_some() && !answered.contains(&it.id)).count();
        }
        let unseen = all.range(self.read_up_to.get(&viewer.id).map_or(0, |id| id + 1)..).map(|(_, it)| it);
        unseen.filter(|it| it.from.is_none() && self.round.shows_clarification(it, Some(viewer))).count()
    }
}

impl Contest {
    /// A team's question, or an admin's announcement.
    pub fn post(&self, author: &Account, problem: Option<&str>, text: &str) -> Result<Clarification> {
        let problem = problem.map(|name| self.state().problem(name, Some(author))).transpose()?;
        let from = (!author.is_admin()).then_some(author.id);
        let text = checked(text)?;
        if let Some(team) = from {
            self.throttles.questions.take(team)?;
        }
        self.add(Clarification { from, problem: problem.map(|it| it.id.clone()), text, ..Default::default() })
    }

    pub fn answer(&self, question: i64, text: &str, to_everyone: bool) -> Result<Clarification> {
        let question = self.state().round.clarifications.get(&question).cloned();
        let question = question.filter(|it| it.from.is_some()).ok_or(Refusal::Missing("question"))?;
        self.add(Clarification {
            to: question.from.filter(|_| !to_everyone),
            reply_to: Some(question.id),
            problem: question.problem,
            text: checked(text)?,
            ..Default::default()
        })
    }

    pub fn mark_read(&self, reader: AccountId) {
        self.update(|state| {
            let newest = state.round.clarifications.keys().next_back().copied();
            state.read_up_to.insert(reader, newest.unwrap_or(0));
        });
    }

    fn add(&self, mut clarification: Clarification) -> Result<Clarification> {
        let mut store = self.store();
        if let Some(team) = clarification.from {
            self.enter(&mut store, team, now())?;
        }
        let round = self.state().round.id;
        clarification.time = now();
        clarification.id = store.add_clarification(round, &clarification)?;
        self.update(|state| {
            state.round.clarifications.insert(clarification.id, clarification.clone());
            state.record(Change::Clarification(clarification.id));
            state.tell(
                Topic::Clarifications,
                clarification.team().map_or(Audience::Everyone, Audience::Account),
            );
        });
        Ok(clarification)
    }
}

fn checked(typed: &str) -> Result<String, Refusal> {
    let typed = text::unix_lines(typed.trim());
    Refusal::unless(!typed.is_empty(), "the message is empty; write something first")?;
    if typed.chars().count() > limits::CLARIFICATION {
        let most = limits::CLARIFICATION;
        return Err(Refusal::TooLarge(format!("a message may have at most {most} characters; shorten it")));
    }
    Ok(text::printable(&typed))
}
