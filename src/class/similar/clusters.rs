//! Students who are linked by high scores, directly or through each other.

use std::collections::BTreeMap;

use serde::Serialize;

use super::collect::{Collection, Role};
use super::rank::Match;
use crate::grammar::Sets;

/// A score from here up links two students.
pub const LINK: f64 = 0.85;
/// Honest students often write a program of fewer fragments alike.
const SHORT_PROGRAM: usize = 40;
/// A large cluster takes no more than so many of the pairs shown, as long as others wait.
const FIRST_LINKS: usize = 4;

#[derive(Serialize)]
pub struct Cluster {
    pub students: Vec<String>,
    /// Sources from `--against`.
    pub outside: Vec<String>,
    /// The highest score in it, and the lowest that it needs to hold together.
    pub score: f64,
    pub weakest: f64,
    /// Whether all its programs are so short that being alike says little.
    pub is_short: bool,
}

/// The clusters, and `most` pairs to show. `matches` has the best first.
pub fn of<'a>(collection: &Collection, matches: &'a [Match], most: usize) -> (Vec<Cluster>, Vec<&'a Match>) {
    let (mut sets, mut by_root) =
        (Sets::new(collection.authors.len()), BTreeMap::<usize, Vec<&Match>>::new());
    let links =
        Vec::from_iter(matches.iter().filter(|found| found.score >= LINK && sets.join(found.authors)));
    links.into_iter().for_each(|link| by_root.entry(sets.find(link.authors[0])).or_default().push(link));
    let mut all = Vec::from_iter(by_root.into_values().map(|links| (cluster(collection, &links), links)));
    all.sort_by(|(one, _), (other, _)| {
        let order = |it: &Cluster| (it.is_short, std::cmp::Reverse(it.students.len() + it.outside.len()));
        order(one).cmp(&order(other)).then(other.score.total_cmp(&one.score))
    });
    let rounds = |range: std::ops::Range<usize>| {
        range.flat_map(|round| all.iter().filter_map(move |(_, links)| links.get(round).copied()))
    };
    let others = matches.iter().filter(|found| sets.find(found.authors[0]) != sets.find(found.authors[1]));
    let mut shown = Vec::from_iter(rounds(0..FIRST_LINKS).take(most));
    shown.extend(Vec::from_iter(rounds(FIRST_LINKS..most).take((most - shown.len()) / 2)));
    shown.extend(Vec::from_iter(others.take(most - shown.len())));
    shown.sort_by(|one, other| other.score.total_cmp(&one.score));
    (all.into_iter().map(|(cluster, _)| cluster).collect(), shown)
}

fn cluster(collection: &Collection, links: &[&Match]) -> Cluster {
    let members = std::collections::BTreeSet::from_iter(links.iter().flat_map(|link| link.authors));
    let names = |role| {
        members
            .iter()
            .map(|&it| &collection.authors[it])
            .filter(|it| it.role == role)
            .map(|it| it.name.clone())
            .collect()
    };
    Cluster {
        students: names(Role::Submission),
        outside: names(Role::Reference),
        score: links[0].score,
        weakest: links[links.len() - 1].score,
        is_short: links
            .iter()
            .flat_map(|link| link.works)
            .all(|work| collection.works[work].prints.short().len() < SHORT_PROGRAM),
    }
}
