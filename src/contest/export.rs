//! What an admin takes away: results, grades, sources and a backup.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Seek;

use anyhow::Result;
use serde_json::json;

use super::scoreboard::{Cell, Row, points};
use super::{AccountId, Contest, Round, Scoring, Site, Submitted, clock, homework, timestamp};
use crate::files::archive::{self, NamedFile};
use crate::files::table::Table;
use crate::late::roughly;

/// Gradescope's record of who sent what and when, which `minos grade` reads.
const METADATA: &str = "submission_metadata.yml";

#[derive(Clone, Copy, PartialEq)]
pub enum Sources {
    /// For each problem, the submission that earned most.
    Best,
    All,
}

/// A `provisional` one is given though verdicts are missing, and has a column that counts them.
pub fn results_csv(site: &Site, contest: &Contest, provisional: bool) -> Result<Vec<u8>> {
    let state = contest.state();
    if state.round.is_homework() {
        return Ok(gradebook(site, &state.round).to_csv());
    } else if !provisional {
        clock::check_judged(&state.round)?;
    }
    let standings = state.round.standings(true);
    let icpc = standings.scoring == Scoring::Icpc;
    let totals: &[&str] = if icpc { &["solved", "penalty"] } else { &["score"] };
    let mut header: Vec<String> =
        ["rank", "username", "name"].iter().chain(totals).map(|&it| it.into()).collect();
    for column in &standings.columns {
        header.push(format!("{} {}", column.label, if icpc { "minute" } else { "score" }));
        header.push(format!("{} tries", column.label));
    }
    header.extend(provisional.then(|| "pending".into()));
    let cells = |cell: &Cell| {
        let minute = if cell.solved { cell.minute.to_string() } else { String::new() };
        [if icpc { minute } else { points(cell.score) }, cell.judged.to_string()]
    };
    let line = |row: &Row| {
        let start = [row.rank.to_string(), username(site, row.team), row.name.clone(), points(row.score)];
        let penalty = icpc.then(|| row.penalty.to_string());
        let pending =
            provisional.then(|| row.cells.iter().map(|cell| cell.pending).sum::<usize>().to_string());
        start.into_iter().chain(penalty).chain(row.cells.iter().flat_map(cells)).chain(pending).collect()
    };
    Ok(Table { header, rows: standings.rows.iter().map(line).collect() }.to_csv())
}

fn username(site: &Site, account: AccountId) -> String {
    site.accounts.get(account).map(|it| it.username).unwrap_or_default()
}

/// A grade that may still change is left blank.
fn gradebook(site: &Site, round: &Round) -> Table {
    let problems = round.columns.iter().map(|column| column.id.as_str());
    let last = ["late penalty", "total", "out of", "status", "extension", "notes"];
    let header = ["username", "name"].into_iter().chain(problems).chain(last).map(str::to_owned).collect();
    let line = |student: super::Account| {
        let grade = round.grade(student.id);
        let settled = |is_pending: bool, number: f64| if is_pending { String::new() } else { points(number) };
        let status = match (grade.is_pending(), grade.has_work()) {
            (true, _) => "pending",
            (_, true) => "graded",
            _ => "missing",
        };
        let notes = round.columns.iter().zip(&grade.marks);
        let notes =
            notes.filter_map(|(column, mark)| Some(format!("{}: {}", column.id, mark.late.as_ref()?)));
        let extra = round.participants.get(&student.id).map_or(0, |it| it.extra);
        let mut row = vec![student.username, student.name];
        row.extend(grade.marks.iter().map(|mark| settled(mark.pending > 0, mark.points())));
        row.extend([
            settled(grade.is_pending(), grade.marks.iter().fold(0.0, |sum, mark| sum + mark.penalty)),
            settled(grade.is_pending(), grade.total()),
            points(grade.most()),
            status.into(),
            roughly(std::time::Duration::from_millis(extra as u64)),
            notes.collect::<Vec<_>>().join(" "),
        ]);
        row
    };
    Table { header, rows: homework::students(site, round).into_iter().map(line).collect() }
}

/// The submission in each folder of a zip, and any record of their times.
type Layout = (BTreeMap<String, i64>, Option<NamedFile>);

pub fn sources_zip(site: &Site, contest: &Contest, which: Sources) -> Result<File> {
    let state = contest.state();
    let round = &state.round;
    let (folders, record) = match which {
        Sources::Best if !round.is_homework() => (best_folders(site, round), None),
        Sources::Best => timed_folders(site, round, |student| {
            round.grade(student).marks.iter().filter_map(|mark| mark.submitted).collect()
        }),
        Sources::All => timed_folders(site, round, |student| round.sent_by(student).collect()),
    };
    drop(state);
    let files = folders.into_iter().flat_map(|(folder, id)| match site.store.read().source(id) {
        Ok(source) => {
            let in_folder =
                |file: NamedFile| Ok(NamedFile::new(format!("{folder}/{}", file.name), file.bytes));
            source.files.into_iter().map(in_folder).collect()
        }
        Err(cause) => vec![Err(cause)],
    });
    let mut zip =
        archive::pack(site.judge.cache().temporary_file()?, record.map(Ok).into_iter().chain(files))?;
    zip.rewind()?;
    Ok(zip)
}

fn best_folders(site: &Site, round: &Round) -> BTreeMap<String, i64> {
    let mut counted: Vec<_> = round.counted().collect();
    // The last to claim a folder keeps it: the highest score, and of those the latest.
    let merit = |it: &Submitted| it.outcome().map_or((false, 0.0), |outcome| (outcome.solved, outcome.score));
    counted.sort_by(|a, b| merit(a).0.cmp(&merit(b).0).then(merit(a).1.total_cmp(&merit(b).1)));
    counted.into_iter().map(|it| (format!("{}/{}", username(site, it.account), it.problem), it.id)).collect()
}

/// A folder for each submission, with the student's latest work on every problem at that moment.
/// So each is a whole attempt, as `grade` and `similar` expect.
fn timed_folders<'a>(
    site: &Site,
    round: &'a Round,
    chosen: impl Fn(AccountId) -> Vec<&'a Submitted>,
) -> Layout {
    let (mut folders, mut record) = (BTreeMap::new(), String::new());
    for student in round.senders().filter_map(|id| site.accounts.get(id)).filter(|it| !it.is_admin()) {
        let (mut latest, mut sent) = (BTreeMap::new(), chosen(student.id));
        sent.sort_by_key(|it| it.id);
        for submitted in sent.into_iter().filter(|it| round.position(&it.problem).is_some()) {
            let folder = format!("submission_{:07}_{}", submitted.id, student.username);
            latest.insert(&submitted.problem, submitted.id);
            folders.extend(latest.iter().map(|(problem, id)| (format!("{folder}/{problem}"), *id)));
            // A JSON string is a YAML string too.
            let [folder, name, id] = [&folder, &student.name, &student.username].map(|text| json!(text));
            let time = timestamp(submitted.time);
            record += &format!(
                "{folder}:\n  :submitters:\n  - :name: {name}\n    :sid: {id}\n  :created_at: \"{time}\"\n  :best_counts: true\n"
            );
        }
    }
    (folders, (!record.is_empty()).then(|| NamedFile::new(METADATA, record)))
}

/// A whole and consistent copy of the database.
pub fn backup(site: &Site) -> Result<File> {
    let scratch = site.judge.cache().scratch()?;
    let copy = scratch.path().join("backup.db");
    site.store.back_up(&copy)?;
    crate::files::open(&copy)
}
