//! Puts the roster's rows together with the submissions. Ids decide; names serve only where there are none.

use std::collections::{HashMap, HashSet};

use anyhow::{Context, Result, ensure};

use super::{EMAIL, ID, Kind, Roster, Worksheet, dates, worksheet};
use crate::class::Member;
use crate::class::intake::{Student, Time};
use crate::files::table::letters;

struct Person {
    rows: Vec<usize>,
    id: String,
    name: String,
    email: Option<String>,
}

/// Indices by each way of writing an id or a name.
#[derive(Default)]
struct Lookup(HashMap<String, Vec<usize>>);

impl Lookup {
    fn new(keys: impl Iterator<Item = Vec<String>>) -> Self {
        let mut lookup = Self::default();
        for (index, keys) in keys.enumerate() {
            keys.into_iter().for_each(|key| lookup.0.entry(key).or_default().push(index));
        }
        lookup
    }

    fn all(&self, keys: &[String]) -> HashSet<usize> {
        keys.iter().filter_map(|key| self.0.get(key)).flatten().copied().collect()
    }

    fn only(&self, keys: &[String]) -> Option<usize> {
        let all = self.all(keys);
        all.iter().next().copied().filter(|_| all.len() == 1)
    }
}

/// A spreadsheet drops an id's leading zeros, and may add `.0`. An address also stands for its user.
fn id_keys(id: &str) -> Vec<String> {
    let id = id.to_lowercase();
    let number = id.strip_suffix(".0").unwrap_or(&id).parse::<u128>().map(|number| number.to_string());
    let user = id.split_once('@').map(|(user, _)| user.to_owned());
    [Some(number.unwrap_or(id)), user].into_iter().flatten().filter(|key| !key.is_empty()).collect()
}

/// "Zoë Neil", "Neil, Zoë" and Canvas's "neilzoë" share a key.
fn name_keys(name: &str) -> Vec<String> {
    let turned = name.split_once(',').or_else(|| name.rsplit_once(' ')).map(|(a, b)| format!("{b}{a}"));
    [Some(name), turned.as_deref()].into_iter().flatten().map(letters).filter(|key| !key.is_empty()).collect()
}

/// A file may bear only a first name or a surname: `ed_hw1` may be Ed Park's.
fn words(name: &str) -> HashSet<String> {
    // An accent may be a character of its own, and is no break.
    let is_break = |it: char| it.is_whitespace() || it.is_ascii() && !it.is_ascii_alphabetic();
    name.split(is_break).map(letters).filter(|word| word.chars().count() > 1).collect()
}

fn known_as(student: &Student) -> Vec<String> {
    [&student.id].into_iter().chain(&student.email).flat_map(|id| id_keys(id)).collect()
}

impl Roster {
    /// One member for each student on either list. Times must be readable if they are `needed`.
    pub fn join(&self, mut students: Vec<Student>, times_needed: bool) -> Result<Vec<Member>> {
        if let Kind::Moodle(worksheet) = &self.kind {
            students = self.split_groups(worksheet, students);
        }
        let by_id = Lookup::new(students.iter().map(known_as));
        let by_name = Lookup::new(students.iter().map(|student| name_keys(&student.name)));
        let id_column = self.id_column(&by_id);
        let people = self.read_people(id_column)?;
        let namesakes = Lookup::new(people.iter().map(|person| name_keys(&person.name)));
        let find = |person: &Person| match id_column {
            Some(_) => {
                let alike = by_id.all(&id_keys(&person.id));
                by_id
                    .only(&id_keys(&person.id))
                    .or_else(|| alike.into_iter().find(|&it| students[it].id == person.id))
            }
            None => namesakes.only(&name_keys(&person.name)).and(by_name.only(&name_keys(&person.name))),
        };
        let found: Vec<Option<usize>> = people.iter().map(find).collect();
        ensure!(
            found.iter().any(Option::is_some),
            "{}: no column holds the ids of those who sent work, such as `{}`; add one, or check that it is this class's list",
            self.path.display(),
            students[0].id
        );

        let mut members: Vec<Member> =
            students.into_iter().map(|student| Member { student, ..Member::default() }).collect();
        let mut absent = Vec::new();
        for (person, found) in people.into_iter().zip(found) {
            match found.filter(|&index| members[index].rows.is_empty()) {
                Some(index) => members[index].take_place_of(person),
                None => absent.push(person),
            }
        }
        add_absent(&mut members, absent);
        if let Kind::Moodle(Worksheet { submitted: Some(column), .. }) = self.kind {
            members.iter_mut().try_for_each(|member| self.add_time(member, column, times_needed))?;
        }
        Ok(members)
    }

    fn id_in<'a>(&self, row: &'a [String], column: usize) -> &'a str {
        let is_participant = matches!(self.kind, Kind::Moodle(Worksheet { id, .. }) if id == column);
        worksheet::participant(&row[column]).filter(|_| is_participant).unwrap_or(&row[column])
    }

    /// The column that names the most of those who sent work. One that is headed as an id wins a tie.
    fn id_column(&self, by_id: &Lookup) -> Option<usize> {
        let named = |column: usize| {
            let found = self.people().flat_map(|(_, row)| by_id.all(&id_keys(self.id_in(row, column))));
            found.collect::<HashSet<_>>().len()
        };
        let headed: Vec<usize> =
            ID.iter().chain(&EMAIL).filter_map(|name| self.table.column(&[name])).collect();
        // Any other column must name most of a list, since grades and row numbers may match by chance.
        let enough =
            self.people().count().min(by_id.0.values().flatten().collect::<HashSet<_>>().len()).div_ceil(2);
        let names = self.name_columns();
        let columns = (0..self.table.header.len()).rev().filter(|column| !names.contains(column));
        let ranked = columns.map(|column| (named(column), headed.contains(&column), column));
        let fit = ranked.filter(|&(count, is_headed, _)| count >= if is_headed { 1 } else { enough.max(1) });
        fit.max_by_key(|&(count, is_headed, _)| (count, is_headed)).map(|(.., column)| column)
    }

    fn read_people(&self, id_column: Option<usize>) -> Result<Vec<Person>> {
        let (mut names, email) = (self.name_columns(), self.table.column(&EMAIL));
        if names.is_empty() {
            names.extend(self.likely_name_column(id_column));
        }
        let id_column = id_column.or_else(|| self.table.column(&ID));
        let (mut people, mut places) = (Vec::<Person>::new(), HashMap::new());
        // Pasted lists may repeat their header, or end in a code fence.
        let is_nobody = |row: &[String]| row == self.table.header || row[0] == "```";
        for (index, row) in self.people().filter(|(_, row)| !is_nobody(row)) {
            let name = names
                .iter()
                .map(|&column| row[column].as_str())
                .collect::<Vec<_>>()
                .join(" ")
                .trim()
                .to_owned();
            let id = id_column.map_or("", |column| self.id_in(row, column)).to_owned();
            let email = email.map(|column| row[column].clone()).filter(|email| !email.is_empty());
            let place =
                if id.is_empty() { people.len() } else { *places.entry(id.clone()).or_insert(people.len()) };
            match people.get_mut(place) {
                Some(earlier) => {
                    let path = self.path.display();
                    ensure!(
                        earlier.name == name,
                        "{path}: `{id}` is both {} and {name}; correct one",
                        earlier.name
                    );
                    earlier.rows.push(index);
                }
                None if id.is_empty() && name.is_empty() => {
                    people.push(Person {
                        rows: vec![index],
                        id,
                        name: row.join(" ").trim().to_owned(),
                        email,
                    });
                }
                None => people.push(Person { rows: vec![index], id, name, email }),
            }
        }
        Ok(people)
    }

    /// Moodle names a group's folder after the group, with the group's number. Each member gets its work.
    fn split_groups(&self, worksheet: &Worksheet, students: Vec<Student>) -> Vec<Student> {
        let mut groups = HashMap::<String, Vec<&str>>::new();
        let mut individuals = HashSet::new();
        for (_, row) in self.people() {
            let id = self.id_in(row, worksheet.id);
            individuals.extend(worksheet.name.map(|column| (id.to_owned(), letters(&row[column]))));
            for group in
                worksheet.groups.iter().map(|&column| letters(&row[column])).filter(|it| !it.is_empty())
            {
                groups.entry(group).or_default().push(id);
            }
        }
        let members_of = |student: &Student| {
            let name = letters(&student.name);
            groups.get(&name).filter(|_| !individuals.contains(&(student.id.clone(), name)))
        };
        let split = |student: Student| match members_of(&student) {
            Some(ids) => ids.iter().map(|&id| Student { id: id.into(), ..student.clone() }).collect(),
            None => vec![student],
        };
        students.into_iter().flat_map(split).collect()
    }

    fn add_time(&self, member: &mut Member, column: usize, needed: bool) -> Result<()> {
        let cell = member.rows.first().map_or("", |&row| &self.table.rows[row][column]);
        if matches!(cell, "" | "-") {
            return Ok(());
        }
        let time = dates::parse(cell).map(Time::Local);
        (time.is_some() || !needed).then_some(()).with_context(|| {
            format!(
                "{}: {}'s time `{cell}` could mean more than one thing; download the worksheet again in \
                 English and leave it unedited, or write times like 2027-01-08 23:59",
                self.path.display(),
                member.student.name
            )
        })?;
        member.student.attempts.iter_mut().for_each(|attempt| attempt.time = time);
        if member.student.attempts.is_empty() {
            member.student.doubt = Some("the worksheet shows a submission, but the download has none".into());
        }
        Ok(())
    }
}

impl Member {
    fn take_place_of(&mut self, person: Person) {
        self.rows = person.rows;
        self.student.email = self.student.email.take().or(person.email);
        if !person.name.is_empty() {
            self.student.name = person.name;
        }
    }
}

/// Nobody is called missing while work that is on no list may be theirs.
fn add_absent(members: &mut Vec<Member>, absent: Vec<Person>) {
    let mut unlisted = Vec::new();
    for member in members.iter_mut().filter(|member| member.rows.is_empty()) {
        member.remark = Some("not on the roster".into());
        let Student { id, name, .. } = &member.student;
        unlisted.push((id.clone(), name_keys(name), words(name)));
    }
    let mut taken: HashSet<String> = members.iter().map(|member| member.student.id.clone()).collect();
    for person in absent {
        let base = if person.id.is_empty() { &person.name } else { &person.id };
        let mut ids = std::iter::once(base.clone()).chain((2..).map(|number| format!("{base}-{number}")));
        let id = ids.find(|id| taken.insert(id.clone())).unwrap_or_default();
        let own: Vec<String> = name_keys(&person.name).into_iter().chain(name_keys(&person.id)).collect();
        let is_alike = |key: &String| {
            own.iter().any(|own| {
                own == key || (key.len() > 2 && own.len() > 2 && (own.contains(key) || key.contains(own)))
            })
        };
        let own_words = words(&person.name);
        let alike = unlisted
            .iter()
            .find(|(_, keys, words)| keys.iter().any(is_alike) || !words.is_disjoint(&own_words));
        let doubt = alike.map(|(other, ..)| {
            format!(
                "sent nothing, unless the work of `{other}`, who is not on the roster, is theirs; \
                 if so, name it `{id}`, and if not, set their `total`"
            )
        });
        let mut member = Member {
            student: Student { name: id.clone(), id, doubt, ..Student::default() },
            ..Member::default()
        };
        member.take_place_of(person);
        members.push(member);
    }
}
