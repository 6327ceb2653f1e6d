//! Shuffled rosters with namesakes, decoy columns and clashing ids: nobody gets another's work, or an undeserved 0.

use std::cell::Cell;
use std::collections::HashSet;

use minos_judge::Rng;
use proptest::prelude::*;

use super::Class;
use super::assignment::Assignment;
use crate::damage::config;
use crate::files::atomic;
use crate::language::Languages;

const FIRST: [&str; 6] = ["Ana", "Bo", "Zoë", "Zoe", "Li", "Wang"];
const LAST: [&str; 5] = ["Lee", "Müller", "Wang", "Li", "van Dyk"];

struct Truth {
    name: (&'static str, &'static str),
    /// In the LMS, and at the registry. Both come from one small range.
    ids: [usize; 2],
    has_sent: bool,
}

fn shuffled<T>(rng: &mut Rng, items: impl Iterator<Item = T>) -> Vec<T> {
    let mut keyed: Vec<_> = items.map(|item| (rng.between(0..=1 << 30), item)).collect();
    keyed.sort_by_key(|(key, _)| *key);
    keyed.into_iter().map(|(_, item)| item).collect()
}

fn students(rng: &mut Rng) -> Vec<Truth> {
    let (count, least) = (rng.between(2..=14), [1, 1, 5000][rng.between(0..=2)]);
    let ids = [(); 2].map(|()| shuffled(rng, least..least + 2 * count));
    let student = |index: usize| Truth {
        name: (FIRST[rng.between(0..=FIRST.len() - 1)], LAST[rng.between(0..=LAST.len() - 1)]),
        ids: [ids[0][index], ids[1][index]],
        has_sent: index == 0 || rng.chance(75),
    };
    (0..count).map(student).collect()
}

/// The rows in any order, and for each the index of its student.
fn roster(rng: &mut Rng, students: &[Truth], has_lms_id: bool) -> (String, Vec<usize>) {
    let order = shuffled(rng, 0..students.len());
    let titles = ["No.", "Name", "Student number", "Quiz", "Login"];
    let columns = shuffled(rng, 0..titles.len() - usize::from(!has_lms_id));
    let line =
        |cells: [String; 5]| columns.iter().map(|&it| &*cells[it]).collect::<Vec<_>>().join(";") + "\n";
    let mut text = line(titles.map(String::from));
    for (row, &index) in order.iter().enumerate() {
        let Truth { name: (first, last), ids, .. } = students[index];
        let [number, registry, quiz, lms] =
            [row + 1, ids[1], rng.between(0..=10), ids[0]].map(|it| it.to_string());
        text += &line([number, format!("{last}, {first}"), registry, quiz, lms]);
    }
    (text, order)
}

#[test]
fn nobody_gets_anothers_work_or_an_undeserved_zero() {
    let languages = Languages::built_in().unwrap();
    let problem = tempfile::tempdir().unwrap();
    for (name, text) in [("problem.toml", "title = 'P'"), ("tests/1.in", ""), ("tests/1.ans", "")] {
        atomic::write(&problem.path().join(name), text).unwrap();
    }
    let (sent, matched) = (Cell::new(0), Cell::new(0));
    proptest!(config(600), |(seed: u64)| {
        let (mut rng, folder) = (Rng::new(seed), tempfile::tempdir().unwrap());
        let (students, style) = (students(&mut rng), rng.between(0..=2));
        for (index, Truth { name: (first, last), ids: [id, _], .. }) in students.iter().enumerate().filter(|(_, it)| it.has_sent) {
            let path = match style {
                0 => format!("{first} {last}_{id}_assignsubmission_file/{index}.py"),
                1 => format!("{}_{id}_90{index}_{index}.py", format!("{last}{first}").to_lowercase().replace(' ', "")),
                _ => format!("{id}-7 - {first} {last} - Nov 25, 2026 810 PM/{index}.py"),
            };
            atomic::write(&folder.path().join("in").join(path), "").unwrap();
        }
        let has_lms_id = rng.chance(50);
        let (text, order) = roster(&mut rng, &students, has_lms_id);
        atomic::write(&folder.path().join("roster.csv"), &text).unwrap();
        let mut assignment = Assignment::load(None, &[problem.path().to_owned()], &languages).unwrap();
        assignment.roster = Some(folder.path().join("roster.csv"));
        let class = Class::open(&folder.path().join("in"), None, assignment, None, &languages).unwrap();

        let ids: HashSet<&String> = class.members.iter().map(|member| &member.student.id).collect();
        prop_assert_eq!(ids.len(), class.members.len());
        for member in class.members.iter().filter(|member| member.concerns.is_empty()) {
            let Some(index) = member.rows.first().map(|&row| order[row]) else { continue };
            let work = member.student.attempts.first().map(|attempt| attempt.uploads[0].name.clone());
            prop_assert_eq!(&work, &students[index].has_sent.then(|| format!("{index}.py")), "{:?}\n{}", class.matching, text);
            matched.set(matched.get() + usize::from(work.is_some()));
        }
        sent.set(sent.get() + students.iter().filter(|student| student.has_sent).count());
    });
    assert!(matched.get() * 3 > sent.get() * 2, "only {matched:?} of {sent:?} were matched");
}
