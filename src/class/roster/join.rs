//! Puts the roster's rows together with the submissions, as `identity` decides.

use std::collections::{HashMap, HashSet};

use anyhow::{Result, ensure};

use super::{EMAIL, ID, Kind, Roster, Worksheet, worksheet};
use crate::class::identity::column::{self, Column};
use crate::class::identity::{self, Owner, Person, Sender, Trust};
use crate::class::intake::{Platform, Student};
use crate::class::member::Member;
use crate::files::text::count;

/// The columns that hold the download's ids, the best first.
struct IdColumns {
    columns: Vec<usize>,
    trust: Trust,
    /// Which was chosen and why, for the teacher.
    account: String,
}

impl Roster {
    /// One member for each student on either list, and an account of how they were matched.
    pub fn join(
        &self,
        students: Vec<Student>,
        platform: Platform,
        named: Option<&str>,
    ) -> Result<(Vec<Member>, String)> {
        let senders = identity::senders(&students);
        let IdColumns { columns, trust, account } = self.id_columns(&senders, platform, named)?;
        let (people, mut listed) = self.read_people(&columns)?;
        let owners = identity::owners(&senders, &people, trust);

        let mut unowned = Vec::new();
        for (student, owner) in students.into_iter().zip(owners) {
            match owner {
                Owner::Matched { person, evidence } => {
                    listed[person].take_own_work(student, evidence.words())
                }
                Owner::Doubtful { candidates } => unowned.push((Member::of(student), candidates)),
            }
        }
        // The download's ids come first, since grades are uploaded under them.
        let mut taken: HashSet<String> =
            listed.iter().filter_map(|it| Some(it.work.as_ref()?.id.clone())).collect();
        for member in listed.iter_mut().filter(|member| member.work.is_none()) {
            let base = &member.student.id;
            let mut ids = std::iter::once(base.clone()).chain((2..).map(|number| format!("{base}-{number}")));
            member.student.id = ids.find(|id| taken.insert(id.clone())).unwrap_or_default();
        }
        for (member, candidates) in &mut unowned {
            while !taken.insert(member.student.id.clone()) {
                member.student.id += "-stray";
            }
            member.candidates = candidates.iter().map(|&person| listed[person].student.id.clone()).collect();
        }
        listed.extend(unowned.into_iter().map(|(member, _)| member));
        Ok((listed, format!("{}: {account}", self.path.display())))
    }

    fn id_columns(&self, senders: &[Sender], platform: Platform, named: Option<&str>) -> Result<IdColumns> {
        let title = |column: usize| match self.table.header[column].as_str() {
            "" => format!("column {}", column + 1),
            title => format!("the column \"{title}\""),
        };
        let stated = |column: usize, trust, why: &str| IdColumns {
            columns: vec![column],
            trust,
            account: format!("matched by {}, {why}", title(column)),
        };
        if let Some(named) = named {
            return Ok(stated(self.named_column("--id-column", named)?, Trust::Stated, "as you asked"));
        } else if let Some((column, trust)) = self.own_id_column(platform) {
            return Ok(stated(column, trust, &format!("where {} keeps its ids", platform.name())));
        }
        let name_columns = self.name_columns();
        let titled: Vec<usize> =
            ID.iter().chain(&EMAIL).filter_map(|name| self.table.column(&[name])).collect();
        let column = |column: usize| Column {
            cells: self
                .people()
                .filter(|_| !name_columns.contains(&column))
                .map(|(_, row)| self.id_in(row, column))
                .collect(),
            is_titled: titled.contains(&column),
        };
        let columns: Vec<Column> = (0..self.table.header.len()).map(column).collect();
        let names: Vec<String> = self.people().map(|(_, row)| name_in(row, &name_columns)).collect();
        let fitting = column::fitting(&columns, &names, senders);
        let account = match fitting.first() {
            Some((column, fit)) => {
                let agreeing =
                    (fit.agreeing > 0).then(|| format!(", and the names agree for {}", fit.agreeing));
                let senders = count(senders.len(), "id");
                format!(
                    "matched by {}: it holds {} of the download's {senders}{}",
                    title(*column),
                    fit.found,
                    agreeing.unwrap_or_default()
                )
            }
            None => "matched by name, since no column holds the download's ids; --id-column names one".into(),
        };
        Ok(IdColumns {
            columns: fitting.into_iter().map(|(column, _)| column).collect(),
            trust: Trust::Inferred,
            account,
        })
    }

    /// Where the sheet and the download come from one LMS.
    fn own_id_column(&self, platform: Platform) -> Option<(usize, Trust)> {
        match (&self.kind, platform) {
            (Kind::Moodle(worksheet), Platform::Moodle) => Some((worksheet.id, Trust::StatedForStudents)),
            (Kind::Canvas, Platform::Canvas) | (Kind::Blackboard, Platform::Blackboard) => {
                Some((self.main_id_column()?, Trust::Stated))
            }
            _ => None,
        }
    }

    /// The column that gives an id to those who sent nothing.
    fn main_id_column(&self) -> Option<usize> {
        match &self.kind {
            Kind::Moodle(worksheet) => Some(worksheet.id),
            // Its headers may be translated, but not moved.
            Kind::Blackboard => {
                self.table.column(&["username"]).or((self.table.header.len() > 3).then_some(2))
            }
            _ => self.table.column(&ID),
        }
    }

    fn id_in<'a>(&self, row: &'a [String], column: usize) -> &'a str {
        match self.kind {
            Kind::Moodle(Worksheet { id, .. }) if id == column => {
                worksheet::participant(&row[column]).unwrap_or_default()
            }
            Kind::Brightspace => row[column].trim_start_matches('#'),
            _ => &row[column],
        }
    }

    /// Each person, and a member with no work yet. Rows with one id are one person's.
    fn read_people(&self, id_columns: &[usize]) -> Result<(Vec<Person>, Vec<Member>)> {
        let (name_columns, email) = (self.name_columns(), self.table.column(&EMAIL));
        let (mut people, mut members, mut places) =
            (Vec::<Person>::new(), Vec::<Member>::new(), HashMap::<_, usize>::new());
        for (index, row) in self.people() {
            let cell = |column: Option<usize>| column.map_or("", |column| self.id_in(row, column));
            let (id, own_id) = (cell(id_columns.first().copied()), cell(self.main_id_column()));
            let name = name_in(row, &name_columns);
            let key = if id.is_empty() { (own_id, name.clone()) } else { (id, String::new()) };
            if let Some(&place) = places.get(&key).filter(|_| !key.0.is_empty()) {
                let earlier: &Person = &people[place];
                ensure!(
                    earlier.name == name,
                    "{}: `{id}` is both {} and {name}; correct one",
                    self.path.display(),
                    earlier.name
                );
                members[place].rows.push(index);
                continue;
            }
            places.insert(key, people.len());
            let email = Some(cell(email).to_owned()).filter(|email| !email.is_empty());
            let whole_row = row.join(" ");
            let first = |texts: [&str; 4]| {
                texts.into_iter().find(|it| !it.is_empty()).unwrap_or_default().trim().to_owned()
            };
            let student = Student {
                id: first([id, own_id, &name, &whole_row]),
                name: first([&name, own_id, id, &whole_row]),
                email: email.clone(),
                ..Student::default()
            };
            let aliases = [id, own_id].into_iter().filter(|it| !it.is_empty()).map(str::to_owned).collect();
            members.push(Member { student, rows: vec![index], aliases, ..Member::default() });
            let other_ids = id_columns.iter().skip(1).map(|&column| cell(Some(column)).to_owned()).collect();
            people.push(Person { id: id.to_owned(), other_ids, name, email });
        }
        Ok((people, members))
    }
}

fn name_in(row: &[String], columns: &[usize]) -> String {
    columns.iter().map(|&column| row[column].as_str()).collect::<Vec<_>>().join(" ").trim().to_owned()
}
