//! From a download and a roster to the members of a class: groups share work, and work with no owner is a doubt.

use anyhow::{Context, Result, ensure};

use super::assignment::Assignment;
use super::identity::names_agree;
use super::intake::{Platform, Student};
use super::member::{self, Concern, Member};
use super::roster::Roster;
use crate::files::text::{letters, shorten};

/// The members, and an account of how the roster was matched.
pub fn enrol(
    students: Vec<Student>,
    platform: Platform,
    roster: Option<&Roster>,
    assignment: &Assignment,
) -> Result<(Vec<Member>, Option<String>)> {
    let example = students.first().map(|student| student.id.clone()).unwrap_or_default();
    let (mut members, account) = match roster {
        Some(roster) => roster
            .join(students, platform, assignment.id_column.as_deref())
            .map(|(it, how)| (it, Some(how)))?,
        None => (students.into_iter().map(Member::of).collect(), None),
    };
    give_to_named_owners(&mut members, assignment)?;
    for group in groups(&mut members, roster, assignment)? {
        group.share(&mut members);
    }
    members.retain(|member| !member.student.id.is_empty());
    if let Some(roster) = roster {
        ensure!(
            members.iter().any(|it| !it.candidates.is_empty() || !it.rows.is_empty() && it.work.is_some()),
            "{}: no column holds the ids of those who sent work, such as `{example}`; name one with --id-column, \
             name the groups with --group-column, or check that it is this class's list",
            roster.path.display()
        );
        doubt_the_unowned(&mut members, platform);
    }
    Ok((members, account))
}

/// Moves work to another member, or to nobody. A member who was only that work is left with an empty id.
fn take_work(from: &mut Member) -> Member {
    let taken = Member {
        student: Student { attempts: std::mem::take(&mut from.student.attempts), ..from.student.clone() },
        work: from.work.take(),
        ..Member::default()
    };
    (from.student.doubt, from.evidence) = (None, None);
    if from.rows.is_empty() {
        from.student.id.clear();
    }
    taken
}

fn give_to_named_owners(members: &mut [Member], assignment: &Assignment) -> Result<()> {
    // All is looked up before anything moves, so that two students' work can be swapped.
    let mut moves = Vec::new();
    for (work, owner) in &assignment.owners {
        let place = || format!("{}, [owners] \"{work}\"", assignment.path.display());
        let from = members.iter().position(|member| member.student.id == *work && member.work.is_some());
        let from =
            from.with_context(|| format!("{}: no submission has this id; --dry-run lists the ids", place()))?;
        let to =
            (!owner.0.is_empty()).then(|| member::find(members, &owner.0)).transpose().with_context(place)?;
        ensure!(
            to.is_none() || moves.iter().all(|(_, other)| *other != to),
            "{}: `{}` is given two submissions; keep one",
            place(),
            owner.0
        );
        moves.push((from, to));
    }
    let taken: Vec<Member> = moves.iter().map(|&(from, _)| take_work(&mut members[from])).collect();
    for ((from, to), taken) in moves.into_iter().zip(taken) {
        let Some(member) = to.map(|to| &mut members[to]) else { continue };
        if member.student.id.is_empty() {
            member.student.id.clone_from(&taken.student.id);
        }
        member.notes.extend(
            (to != Some(from))
                .then(|| format!("graded on the submission `{}`, as [owners] says", taken.student.id)),
        );
        (member.student.attempts, member.student.doubt) = (taken.student.attempts, None);
        (member.work, member.evidence) = (taken.work, Some(BY_TEACHER.into()));
        member.candidates.clear();
    }
    Ok(())
}

const BY_TEACHER: &str = "as [owners] says";

struct Group {
    name: String,
    members: Vec<usize>,
    /// Whether the teacher said that these work together. A roster's "Group" may be a tutorial group.
    is_declared: bool,
}

fn groups(members: &mut Vec<Member>, roster: Option<&Roster>, assignment: &Assignment) -> Result<Vec<Group>> {
    let column = assignment.group_column.as_deref();
    ensure!(
        roster.is_some() || column.or(assignment.id_column.as_deref()).is_none(),
        "a column of the roster is named, but there is no roster; give --roster"
    );
    let mut groups = Vec::<Group>::new();
    for (name, listed) in &assignment.groups {
        let place = || format!("{}, [groups] \"{name}\"", assignment.path.display());
        let mut group = Group { name: name.clone(), members: Vec::new(), is_declared: true };
        for student in listed {
            // Without a roster, this is all that is known of those whose names are on no file.
            if roster.is_none() && member::find(members, &student.0).is_err() {
                let student =
                    Student { id: student.0.clone(), name: student.0.clone(), ..Student::default() };
                members.push(Member { student, ..Member::default() });
            }
            let index = member::find(members, &student.0).with_context(place)?;
            let is_free = groups.iter().all(|other| !other.members.contains(&index));
            ensure!(is_free, "{}: `{}` is in another group too; keep one", place(), student.0);
            group.members.push(index);
        }
        groups.push(group);
    }
    let by_row: std::collections::HashMap<usize, usize> = members
        .iter()
        .enumerate()
        .flat_map(|(index, it)| it.rows.iter().map(move |&row| (row, index)))
        .collect();
    for (name, rows) in roster.map(|roster| roster.groups(column)).transpose()?.unwrap_or_default() {
        let members = rows.iter().filter_map(|row| by_row.get(row)).copied().collect();
        groups.push(Group { name, members, is_declared: column.is_some() });
    }
    Ok(groups)
}

impl Group {
    /// Gives the group's work to each member who sent none of their own.
    fn share(&self, members: &mut [Member]) {
        let name = letters(&self.name);
        // Classroom puts the assignment before the group's name, and Brightspace the sender after it.
        let is_groups_name = |sent: &str| {
            let tails = sent.match_indices('-').map(|(at, _)| &sent[at..]);
            tails.chain([sent]).chain(sent.split(" - ")).any(|part| letters(part) == name)
        };
        let is_named_for_it = |&index: &usize| {
            let member = &members[index];
            let is_within = self.members.contains(&index) && has_foreign_name(member);
            (is_within || member.rows.is_empty() && !self.members.contains(&index))
                && member.has_work()
                && member.work.as_ref().is_some_and(|work| !work.is_groups && is_groups_name(&work.name))
        };
        let named: Vec<usize> = (0..members.len()).filter(is_named_for_it).collect();
        let senders: Vec<usize> =
            self.members.iter().copied().filter(|&index| members[index].has_work()).collect();
        let source = match (&named[..], &senders[..]) {
            ([only], _) => *only,
            ([], [only]) if self.is_declared => *only,
            (_, [_, _, ..]) if self.is_declared => return self.doubt(members, &senders),
            _ => return,
        };
        let is_groups = !named.is_empty() || has_foreign_name(&members[source]);
        members[source].work.iter_mut().for_each(|work| work.is_groups = is_groups);
        let (sent, work) = (members[source].student.clone(), members[source].work.clone());
        for &index in &self.members {
            let member = &mut members[index];
            if !member.has_work() || index == source {
                (member.student.attempts, member.student.doubt) = (sent.attempts.clone(), sent.doubt.clone());
                (member.work, member.evidence) =
                    (work.clone(), Some(format!("as a member of {}", self.name)));
                member.notes.push(format!("the work of the group {}", self.name));
            }
        }
        if !self.members.contains(&source) {
            take_work(&mut members[source]);
        }
    }

    fn doubt(&self, members: &mut [Member], senders: &[usize]) {
        let names: Vec<String> = senders.iter().map(|&index| members[index].label()).collect();
        let text = format!(
            "sent nothing, and their group {} has several submissions, from {}; leave all but one out with [owners], or set their `total`",
            self.name,
            names.join(" and ")
        );
        for &index in self.members.iter().filter(|index| !senders.contains(index)) {
            members[index].concerns.push(Concern::alone(text.clone()));
        }
    }
}

/// Whether work was matched by its id, though it bears a name that is not the member's.
fn has_foreign_name(member: &Member) -> bool {
    let is_foreign =
        |work: &member::Work| work.name != work.id && !names_agree(&work.name, &member.student.name);
    member.evidence.as_deref() != Some(BY_TEACHER) && member.work.as_ref().is_some_and(is_foreign)
}

/// Nobody is called missing while some work has no owner, or may be a group's.
fn doubt_the_unowned(members: &mut [Member], platform: Platform) {
    let label_of = |id: &String| members.iter().find(|it| it.student.id == *id).map(Member::label);
    let mut unowned = Vec::new();
    for (index, member) in members.iter().enumerate().filter(|(_, member)| member.has_work()) {
        let may_be_groups = platform == Platform::Canvas
            && has_foreign_name(member)
            && member.work.as_ref().is_some_and(|it| !it.is_groups);
        let is_unlisted = member.rows.is_empty() && member.evidence.is_none();
        if is_unlisted || may_be_groups {
            let name = member.work.as_ref().map_or(&member.student.name, |work| &work.name);
            let names: Vec<String> = member.candidates.iter().filter_map(label_of).collect();
            unowned.push((index, member::label(name, &member.student.id), member.candidates.clone(), names));
        }
    }
    for (index, _, _, names) in &unowned {
        let member = &mut members[*index];
        if !names.is_empty() {
            let (names, id) = (names.join(" or "), &member.student.id);
            let text = format!("may be the work of {names}; under [owners], write \"{id}\" = \"THEIR-ID\"");
            member.concerns.push(Concern::alone(text));
        } else if member.rows.is_empty() {
            member.remark = Some("not on the roster".into());
        } else {
            member.remark =
                Some("their files bear another name, perhaps a group's; give the groups, if so".into());
        }
    }
    for member in members.iter_mut().filter(|member| !member.has_work() && !unowned.is_empty()) {
        let is_likely = |candidates: &Vec<String>| candidates.contains(&member.student.id);
        let is_candidate = unowned.iter().any(|(_, _, candidates, _)| is_likely(candidates));
        let works = unowned.iter().filter(|(_, _, candidates, _)| !is_candidate || is_likely(candidates));
        let works = shorten(
            &works.take(20).map(|(_, name, ..)| format!("`{name}`")).collect::<Vec<_>>().join(" or "),
            200,
        );
        let text = format!(
            "sent nothing, unless the work of {works} is theirs; say whose it is under [owners] or [groups]"
        );
        member.concerns.push(if is_candidate {
            Concern::alone(text)
        } else {
            Concern::of("unowned work", text)
        });
    }
}
