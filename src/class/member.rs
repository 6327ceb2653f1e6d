//! One student of a class: who they are, what they sent, and what is not certain about it.

use anyhow::{Result, bail};

use super::assignment::Adjustment;
use super::intake::Student;
use crate::files::text::{self, letters};

#[derive(Default)]
pub struct Member {
    pub student: Student,
    /// What the teacher decided for this student alone.
    pub adjustment: Adjustment,
    /// The indices of their rows in the roster.
    pub(super) rows: Vec<usize>,
    /// Their ids in the roster.
    pub(super) aliases: Vec<String>,
    /// What the download calls their work.
    pub(super) work: Option<Work>,
    /// How that work came to be theirs, such as "by name".
    pub(super) evidence: Option<String>,
    /// For work with no owner, the ids of the members whose it may be.
    pub(super) candidates: Vec<String>,
    /// What holds up the grade.
    pub(super) concerns: Vec<Concern>,
    /// For the teacher to look at, though it holds up no grade.
    pub(super) remark: Option<String>,
    /// What helps to explain the grade.
    pub(super) notes: Vec<String>,
}

#[derive(Clone)]
pub struct Work {
    pub id: String,
    pub name: String,
    /// Whether the LMS itself has it as a group's.
    pub is_groups: bool,
}

/// Why a grade waits for the teacher.
#[derive(Clone)]
pub struct Concern {
    /// The key under which `[settle]` decides it for all who share it.
    pub cause: Option<String>,
    pub text: String,
}

impl Concern {
    pub fn of(cause: &str, text: String) -> Self {
        Self { cause: Some(cause.to_owned()), text }
    }

    pub fn alone(text: String) -> Self {
        Self { cause: None, text }
    }
}

impl Member {
    /// One who is in the download, and on no roster.
    pub(super) fn of(student: Student) -> Self {
        let work = Work { id: student.id.clone(), name: student.name.clone(), is_groups: false };
        Self { student, work: Some(work), ..Self::default() }
    }

    /// Takes the download's id too, and its name where the roster has only an id.
    pub(super) fn take_own_work(&mut self, sent: Student, evidence: &str) {
        let Self { student: mut sent, work, .. } = Self::of(sent);
        if self.student.name != self.student.id || self.aliases.is_empty() || sent.name == sent.id {
            sent.name = std::mem::take(&mut self.student.name);
        }
        sent.email = sent.email.or(self.student.email.take());
        (self.student, self.work, self.evidence) = (sent, work, Some(evidence.to_owned()));
    }

    pub(super) fn has_work(&self) -> bool {
        !self.student.attempts.is_empty()
    }

    /// The name, and the id where that says more.
    pub(super) fn label(&self) -> String {
        label(&self.student.name, &self.student.id)
    }
}

pub fn label(name: &str, id: &str) -> String {
    if name == id { id.to_owned() } else { format!("{name} ({id})") }
}

/// The index of the member with this id, or else of the only one with this name, e-mail address or roster id.
pub fn find(members: &[Member], wanted: &str) -> Result<usize> {
    if let Some(index) = members.iter().position(|member| member.student.id == wanted) {
        return Ok(index);
    }
    let plain = letters(wanted);
    let is_meant = |Member { student, aliases, .. }: &Member| {
        let mut known_as = [&student.id, &student.name].into_iter().chain(&student.email).chain(aliases);
        known_as.any(|text| letters(text) == plain)
    };
    let mut found: Vec<usize> = (0..members.len()).filter(|&index| is_meant(&members[index])).collect();
    // Work with no owner is often named much like the student whose it is.
    if found.iter().any(|&index| members[index].candidates.is_empty()) {
        found.retain(|&index| members[index].candidates.is_empty());
    }
    match found[..] {
        [index] => Ok(index),
        [] => {
            let known = members.iter().flat_map(|member| [member.student.id.as_str(), &member.student.name]);
            match known
                .clone()
                .find(|known| letters(known).contains(&plain))
                .or_else(|| text::near_miss(wanted, known))
            {
                Some(like) => bail!("no student matches `{wanted}`; did you mean `{like}`?"),
                None => bail!("no student matches `{wanted}`; --dry-run lists their names and ids"),
            }
        }
        _ => {
            let ids: Vec<&str> = found.iter().map(|&index| members[index].student.id.as_str()).collect();
            bail!("{} students are called `{wanted}`; give one of the ids {}", ids.len(), ids.join(", "))
        }
    }
}
