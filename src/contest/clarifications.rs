//! Questions, answers and announcements.

use anyhow::Result;

use super::{
    Account, AccountId, Audience, Change, Contest, Millis, Refusal, Round, Site, State, Topic, limits, now,
    participation,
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

/// The newest clarification that an account has had on its screen. Those about a problem are counted
/// apart, since they stay hidden until the start.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct ReadMark {
    pub general: i64,
    pub problems: i64,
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
        let mark = self.read_marks.get(&viewer.id).copied().unwrap_or_default();
        let unseen =
            all.values().filter(|it| it.id > if it.problem.is_some() { mark.problems } else { mark.general });
        unseen.filter(|it| it.from.is_none() && self.round.shows_clarification(it, Some(viewer))).count()
    }
}

/// A team's question, or an admin's announcement.
pub fn post(
    site: &Site,
    contest: &Contest,
    author: &Account,
    problem: Option<&str>,
    text: &str,
) -> Result<Clarification> {
    let config = contest.config();
    let problem = problem.map(|name| config.visible_column(name, Some(author))).transpose()?;
    let from = (!author.is_admin()).then_some(author.id);
    let text = checked(text)?;
    if let Some(team) = from {
        site.throttles.questions.take(team)?;
        participation::enter(&mut site.store.write(), contest, std::slice::from_ref(author), now())?;
    }
    add(
        site,
        contest,
        Clarification { from, problem: problem.map(|it| it.id.clone()), text, ..Default::default() },
    )
}

pub fn answer(
    site: &Site,
    contest: &Contest,
    question: i64,
    text: &str,
    to_everyone: bool,
) -> Result<Clarification> {
    let question = contest.state().round.clarifications.get(&question).cloned();
    let question = question.filter(|it| it.from.is_some()).ok_or(Refusal::Missing("question"))?;
    let answer = Clarification {
        to: question.from.filter(|_| !to_everyone),
        reply_to: Some(question.id),
        problem: question.problem,
        text: checked(text)?,
        ..Default::default()
    };
    add(site, contest, answer)
}

pub fn mark_read(site: &Site, contest: &Contest, reader: &Account) {
    let state = contest.state();
    if reader.is_admin() || state.waiting_clarifications(reader) == 0 {
        return;
    }
    let newest = |about_problem: bool| {
        let mut all = state.round.clarifications.values();
        let is_shown = |it: &&Clarification| {
            it.problem.is_some() == about_problem && state.round.shows_clarification(it, Some(reader))
        };
        all.rfind(is_shown).map_or(0, |it| it.id)
    };
    let mark = ReadMark { general: newest(false), problems: newest(true) };
    drop(state);
    // With a full disk the page must still be readable.
    if let Err(cause) = site.store.write().save_read_mark(contest.id, reader.id, mark) {
        tracing::warn!("what was read will be new again after a restart: {cause:#}");
    }
    contest.update(|state| state.read_marks.insert(reader.id, mark));
}

fn add(site: &Site, contest: &Contest, mut clarification: Clarification) -> Result<Clarification> {
    site.store.check_place()?;
    let database = site.store.write();
    clarification.time = now();
    clarification.id = database.add_clarification(contest.id, &clarification)?;
    contest.update(|state| {
        state.round.clarifications.insert(clarification.id, clarification.clone());
        state.record(Change::Clarification(clarification.id));
        state.tell(Topic::Clarifications, clarification.team().map_or(Audience::Everyone, Audience::Account));
    });
    Ok(clarification)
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
