//! Blackboard's receipts, which tell the assignment's title from the username, and give the name.

use std::collections::BTreeMap;
use std::io::Read;

use super::store::Store;
use super::{Platform, Student, names};
use crate::files::{KIB, text};

/// Turns each `TITLE_USER` id into the username, and returns the title.
pub fn identify(store: &Store, wrapper: &str, students: &mut [Student]) -> Option<String> {
    let receipts = receipts(store, wrapper);
    let mut students: Vec<&mut Student> =
        students.iter_mut().filter(|student| student.doubt.is_none()).collect();
    // Both the title and a username may hold underscores, so the names alone are the second choice.
    let receipted = receipts.iter().find_map(|(id, (_, user))| id.strip_suffix(user)?.strip_suffix('_'));
    let title = receipted.map(str::to_owned).or_else(|| shared_title(&students))?;
    for student in &mut students {
        let user = student.id.strip_prefix(&format!("{title}_")).filter(|user| !user.is_empty());
        let Some(user) = user.map(str::to_owned) else {
            student.doubt = Some(format!("its files are not named for the assignment \"{title}\""));
            continue;
        };
        student.name = receipts.get(&student.id).map_or(&user, |(name, _)| name).clone();
        student.id = user;
    }
    Some(title)
}

/// The name and the username on each receipt, by `TITLE_USER`.
fn receipts(store: &Store, wrapper: &str) -> BTreeMap<String, (String, String)> {
    let receipts = store.entries.iter().enumerate().filter_map(|(index, entry)| {
        let claim = names::claim(Platform::Blackboard, entry.path.strip_prefix(wrapper)?)?;
        claim.file.is_empty().then_some(())?;
        let mut start = Vec::new();
        store.read(index, &entry.path, |receipt| Ok(receipt.take(KIB).read_to_end(&mut start)?)).ok()?;
        Some((claim.id, owner(&text::decode(&start))?))
    });
    receipts.collect()
}

/// A receipt opens with `Name: Zoë Neil (zon5072)`, in the teacher's language.
fn owner(receipt: &str) -> Option<(String, String)> {
    let (_, owner) = receipt.lines().next()?.split_once([':', '：'])?;
    let (name, user) = owner.trim().strip_suffix(')')?.rsplit_once('(')?;
    Some((name.trim().to_owned(), user.to_owned()))
}

fn shared_title(students: &[&mut Student]) -> Option<String> {
    let first = &students.first()?.id;
    let shared = |end: &usize| students.iter().all(|student| student.id.starts_with(&first[..=*end]));
    let end = first.rmatch_indices('_').map(|(end, _)| end).find(shared).or_else(|| first.rfind('_'))?;
    Some(first[..end].to_owned())
}
