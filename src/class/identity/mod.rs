//! Whose work each submission is. It is matched on evidence, and any contradiction is a doubt.

pub mod column;
mod spelling;

use std::collections::{BTreeSet, HashMap};

pub use self::spelling::names_agree;
use self::spelling::{Closeness, Index, Keys, Likeness, id_keys, name_keys, number, tail_key};
use super::intake::Student;
use crate::files::text::letters;

const MOST_CANDIDATES: usize = 5;

/// What the download says of one who sent work.
pub struct Sender<'a> {
    pub id: &'a str,
    /// `None` where the download has only the id, which may then be a name too.
    pub name: Option<&'a str>,
    email: Option<&'a str>,
    id_keys: Keys,
}

/// What the roster says of one student.
#[derive(Default)]
pub struct Person {
    /// From the column that holds the download's ids; empty without one.
    pub id: String,
    /// From other columns that fit the download too.
    pub other_ids: Vec<String>,
    pub name: String,
    pub email: Option<String>,
}

/// How far the roster's ids can be trusted to be the download's.
#[derive(Clone, Copy, PartialEq)]
pub enum Trust {
    /// The column only seems to fit, so names must agree too.
    Inferred,
    /// The LMS or the teacher says so.
    Stated,
    /// Stated, but Moodle numbers its groups like its students, so only the name tells them apart.
    StatedForStudents,
}

#[derive(Debug, PartialEq)]
pub enum Owner {
    Matched {
        person: usize,
        evidence: Evidence,
    },
    /// With the people whose it may be, if there are any.
    Doubtful {
        candidates: Vec<usize>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Evidence {
    Id(Closeness),
    Name(Closeness),
}

impl Evidence {
    pub fn words(self) -> &'static str {
        match self {
            Self::Id(_) => "by id",
            Self::Name(_) => "by name",
        }
    }

    fn rank(self) -> Closeness {
        let (Self::Id(closeness) | Self::Name(closeness)) = self;
        closeness
    }
}

pub fn senders(students: &[Student]) -> Vec<Sender<'_>> {
    let prefixes =
        |id: &'_ str| id.match_indices('-').map(|(at, _)| id[..=at].to_owned()).collect::<Vec<_>>();
    let mut counts = HashMap::<String, usize>::new();
    students
        .iter()
        .flat_map(|it| prefixes(&it.id))
        .for_each(|prefix| *counts.entry(prefix).or_default() += 1);
    let senders = students.iter().map(|Student { id, name, email, .. }| {
        let mut keys: Keys = [id].into_iter().chain(email).flat_map(|id| id_keys(id, true)).collect();
        // GitHub Classroom puts the assignment's name before each handle.
        let shared = prefixes(id).into_iter().filter(|prefix| counts[prefix] * 2 > students.len());
        keys.extend(shared.map(|prefix| tail_key(&id[prefix.len()..])));
        let name = Some(name.as_str()).filter(|name| name != id);
        Sender { id, name, email: email.as_deref().or(id.contains('@').then_some(id)), id_keys: keys }
    });
    senders.collect()
}

/// The one decision: an owner for each sender. No person owns two works.
pub fn owners(senders: &[Sender], people: &[Person], trust: Trust) -> Vec<Owner> {
    let roster = Lookup {
        people,
        trust,
        by_id: Index::new(people.iter().map(|it| id_keys(&it.id, false))),
        by_other_id: Index::new(
            people.iter().map(|it| it.other_ids.iter().flat_map(|id| id_keys(id, false)).collect()),
        ),
        by_name: Index::new(people.iter().map(|it| name_keys(&it.name, false))),
        likenesses: people.iter().map(|it| [Likeness::of(&it.name), Likeness::of(&it.id)]).collect(),
    };
    let mut owners: Vec<Owner> = senders.iter().map(|sender| roster.owner(sender)).collect();
    let mut claims = HashMap::<usize, Vec<Closeness>>::new();
    for owner in &owners {
        if let Owner::Matched { person, evidence } = owner {
            claims.entry(*person).or_default().push(evidence.rank());
        }
    }
    for owner in &mut owners {
        if let Owner::Matched { person, evidence } = *owner
            && claims[&person].iter().filter(|rival| **rival <= evidence.rank()).count() > 1
        {
            *owner = Owner::Doubtful { candidates: vec![person] };
        }
    }
    owners
}

struct Lookup<'a> {
    people: &'a [Person],
    trust: Trust,
    by_id: Index,
    by_other_id: Index,
    by_name: Index,
    likenesses: Vec<[Likeness; 2]>,
}

impl Lookup<'_> {
    fn owner(&self, sender: &Sender) -> Owner {
        let name = sender.name.unwrap_or(sender.id);
        let name_keys = if number(name).is_some() { Keys::new() } else { name_keys(name, true) };
        let by_name = self.by_name.closest(&name_keys);
        let (by_id, by_other_id) =
            (self.by_id.closest(&sender.id_keys), self.by_other_id.closest(&sender.id_keys));
        let found = [&by_id, &by_other_id].into_iter().flatten().min_by_key(|(closeness, _)| *closeness);
        let (evidence, people) = match (found, &by_name) {
            // With one text for both, the closer of the two readings wins.
            (Some((by_id, _)), Some((closeness, people))) if sender.name.is_none() && closeness < by_id => {
                (Evidence::Name(*closeness), people)
            }
            (Some((closeness, people)), _) => (Evidence::Id(*closeness), people),
            (None, Some((closeness, people))) => (Evidence::Name(*closeness), people),
            (None, None) => return Owner::Doubtful { candidates: self.resembling(sender) },
        };
        let as_close = |found: &&(Closeness, BTreeSet<usize>)| found.0 <= evidence.rank();
        let mut candidates: BTreeSet<usize> = people.clone();
        candidates
            .extend([&by_id, &by_other_id].into_iter().flatten().filter(as_close).flat_map(|(_, it)| it));
        // A name that is another's, and not this person's too, speaks against the id.
        if self.by_name.all(&name_keys).is_disjoint(people) {
            let rivals = by_name.iter().filter(|found| sender.name.is_some() || as_close(found));
            candidates.extend(rivals.flat_map(|(_, it)| it));
        }
        match Vec::from_iter(candidates)[..] {
            [person] if !self.contradicts(sender, &self.people[person], evidence) => {
                Owner::Matched { person, evidence }
            }
            ref candidates => Owner::Doubtful { candidates: candidates.to_vec() },
        }
    }

    fn contradicts(&self, sender: &Sender, person: &Person, evidence: Evidence) -> bool {
        let emails = sender.email.zip(person.email.as_deref());
        let other_address = emails.is_some_and(|(sent, listed)| !sent.eq_ignore_ascii_case(listed));
        let names = sender.name.filter(|_| !person.name.is_empty());
        match (evidence, self.trust) {
            (Evidence::Id(Closeness::Remote), _) if other_address => true,
            (Evidence::Id(_), Trust::Stated) => false,
            (Evidence::Id(_), Trust::Inferred) => names.is_some_and(|name| !names_agree(name, &person.name)),
            (Evidence::Id(_), Trust::StatedForStudents) => names.is_some_and(|name| {
                !letters(name).ends_with(&letters(&person.name)) && !self.has_name(person, name)
            }),
            // A namesake whom the roster lacks would take this person's row.
            (Evidence::Name(_), _) => sender.name.is_some() && !person.id.is_empty() || other_address,
        }
    }

    fn has_name(&self, person: &Person, name: &str) -> bool {
        let keys = name_keys(&person.name, false);
        name_keys(name, true).iter().any(|key| keys.contains(key))
    }

    /// Those whose name or id has most in common with the sender's.
    fn resembling(&self, sender: &Sender) -> Vec<usize> {
        let sought = Likeness::of(sender.name.unwrap_or(sender.id).split('@').next().unwrap_or_default());
        let shared =
            |listed: &[Likeness; 2]| listed.iter().map(|it| sought.shared_with(it)).max().unwrap_or(0);
        let shares: Vec<usize> = self.likenesses.iter().map(shared).collect();
        let most = shares.iter().copied().max().unwrap_or(0).max(1);
        (0..shares.len()).filter(|&person| shares[person] == most).take(MOST_CANDIDATES).collect()
    }
}
