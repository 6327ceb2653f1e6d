//! Across contests: the archive, a student's progress, and the coach's table.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use askama::Template;

use super::paging::Paging;
use super::standing::Standing;
use super::{Frame, page};
use crate::contest::{Account, AccountId, Column, Config, Round};
use crate::files::natural_order;
use crate::web::failure::Reply;
use crate::web::visitor::Visitor;

/// How many contests the coach's table shows at a time.
const CONTESTS_ACROSS: usize = 6;

#[derive(Template)]
#[template(path = "web/templates/archive.html")]
struct Archive<'a> {
    frame: Frame,
    entries: &'a [(&'a Config, &'a Column, Standing)],
    paging: Paging,
}

/// Each problem of the ended contests once, from the newest that had it.
pub fn archive(visitor: &Visitor) -> Reply {
    let (site, account) = (visitor.site(), visitor.account.as_ref().map_or(0, |it| it.id));
    let (all, own) = (site.contests.all(), site.contests.rounds_of(account)?);
    let own: HashMap<_, _> = own.iter().map(|round| (round.id, round)).collect();
    let (mut entries, mut places) = (Vec::<(&Config, &Column, Standing)>::new(), HashMap::new());
    for config in all.iter().filter(|it| it.is_over()) {
        for column in config.columns.iter().filter(|it| it.data.is_some()) {
            let standing =
                own.get(&config.id).map(|round| Standing::of(round, account, column)).unwrap_or_default();
            let at = *places.entry((&column.id, &column.title)).or_insert(entries.len());
            match entries.get_mut(at) {
                Some((.., newer)) if standing.solved || newer.best().is_none() => *newer = standing,
                Some(_) => {}
                None => entries.push((config, column, standing)),
            }
        }
    }
    let paging = Paging::new(visitor, entries.len(), String::new());
    page(&Archive { frame: Frame::new(visitor, "Archive"), entries: &entries[paging.range.clone()], paging })
}

#[derive(Template)]
#[template(path = "web/templates/progress.html")]
struct OfStudent<'a> {
    frame: Frame,
    account: AccountId,
    contests: Vec<(&'a Round, Vec<(&'a Column, Standing)>)>,
    solved: usize,
    tried: usize,
}

pub fn of_student(visitor: &Visitor) -> Reply {
    let student = visitor.subject()?;
    let rounds = visitor.site().contests.rounds_of(student.id)?;
    let contests = Vec::from_iter(rounds.iter().map(|round| {
        let columns = round.visible_columns(visitor.account.as_ref()).iter();
        (round, Vec::from_iter(columns.map(|column| (column, Standing::of(round, student.id, column)))))
    }));
    let all = || contests.iter().flat_map(|(_, problems)| problems).map(|(_, standing)| standing);
    let (solved, tried) =
        (all().filter(|it| it.solved).count(), all().filter(|it| it.best().is_some()).count());
    let frame = Frame::new(visitor, format!("Progress of {}", student.name));
    page(&OfStudent { frame, account: student.id, contests, solved, tried })
}

#[derive(Template)]
#[template(path = "web/templates/class.html")]
struct OfClass<'a> {
    frame: Frame,
    contests: &'a [Arc<Config>],
    /// With the number of these problems that each has solved.
    students: Vec<(Account, usize, Vec<Standing>)>,
    paging: Paging,
}

pub fn of_class(visitor: &Visitor) -> Reply {
    let site = visitor.site();
    let mut all = site.contests.all();
    all.retain(|it| it.schedule.has_started() && !it.columns.is_empty());
    let paging = Paging::of_size(CONTESTS_ACROSS, visitor, all.len(), String::new());
    let teams = site.accounts.all().into_iter().filter(|it| !it.is_admin() && !it.disabled);
    let mut students = BTreeMap::from_iter(teams.map(|it| (it.id, (it, Vec::new()))));
    for config in &all[paging.range.clone()] {
        let contest = site.contests.get(config.id)?;
        let state = contest.state();
        for (&id, (_, row)) in &mut students {
            row.extend(config.columns.iter().map(|column| Standing::of(&state.round, id, column)));
        }
    }
    let counted =
        |(student, row): (Account, Vec<Standing>)| (student, row.iter().filter(|it| it.solved).count(), row);
    let mut students = Vec::from_iter(students.into_values().map(counted));
    students.sort_by(|a, b| natural_order(&a.0.name.to_lowercase(), &b.0.name.to_lowercase()));
    page(&OfClass {
        frame: Frame::new(visitor, "Students"),
        contests: &all[paging.range.clone()],
        students,
        paging,
    })
}
