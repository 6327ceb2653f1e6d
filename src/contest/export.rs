//! What an admin takes away: results, sources and a backup.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Seek;

use anyhow::Result;

use super::scoreboard::{Cell, Row, Standings, points};
use super::{Contest, Scoring, Submitted, store};
use crate::files::archive::{self, NamedFile};
use crate::files::table::Table;

#[derive(Clone, Copy)]
pub enum Sources {
    /// `USERNAME/PROBLEM/FILE`, from the submission that earned most.
    Best,
    /// `USERNAME-ID/PROBLEM/FILE`, so that each submission is a student of its own.
    All,
}

impl Contest {
    pub fn results_csv(&self, standings: &Standings) -> Vec<u8> {
        let icpc = standings.scoring == Scoring::Icpc;
        let totals: &[&str] = if icpc { &["solved", "penalty"] } else { &["score"] };
        let mut header: Vec<String> =
            ["rank", "username", "name"].iter().chain(totals).map(|&it| it.into()).collect();
        for column in &standings.columns {
            header.push(format!("{} {}", column.label, if icpc { "minute" } else { "score" }));
            header.push(format!("{} tries", column.label));
        }
        let cells = |cell: &Cell| {
            let minute = if cell.solved { cell.minute.to_string() } else { String::new() };
            [if icpc { minute } else { points(cell.score) }, cell.judged.to_string()]
        };
        let state = self.state();
        let line = |row: &Row| {
            let username = state.accounts[&row.team].username.clone();
            let start = [row.rank.to_string(), username, row.name.clone(), points(row.score)];
            let penalty = icpc.then(|| row.penalty.to_string());
            start.into_iter().chain(penalty).chain(row.cells.iter().flat_map(cells)).collect()
        };
        Table { header, rows: standings.rows.iter().map(line).collect() }.to_csv()
    }

    /// A zip of the submissions that count.
    pub fn sources_zip(&self, which: Sources) -> Result<File> {
        let files =
            self.source_folders(which).into_iter().flat_map(|(folder, id)| match self.store().source(id) {
                Ok(source) => {
                    let in_folder =
                        |file: NamedFile| Ok(NamedFile::new(format!("{folder}/{}", file.name), file.bytes));
                    source.files.into_iter().map(in_folder).collect()
                }
                Err(cause) => vec![Err(cause)],
            });
        let mut zip = archive::pack(tempfile::tempfile_in(self.judge.cache().root())?, files)?;
        zip.rewind()?;
        Ok(zip)
    }

    fn source_folders(&self, which: Sources) -> BTreeMap<String, i64> {
        let state = self.state();
        let mut counted: Vec<_> =
            state.round.submissions.values().filter(|it| state.round.counts(it)).collect();
        // The last to claim a folder keeps it: the highest score, and of those the latest.
        let score = |it: &Submitted| it.outcome().map_or(0.0, |outcome| outcome.score);
        counted.sort_by(|a, b| score(a).total_cmp(&score(b)));
        let folder = |it: &Submitted| match which {
            Sources::Best => format!("{}/{}", state.accounts[&it.account].username, it.problem),
            Sources::All => format!("{}-{}/{}", state.accounts[&it.account].username, it.id, it.problem),
        };
        counted.into_iter().map(|it| (folder(it), it.id)).collect()
    }

    /// A whole and consistent copy of the database.
    pub fn backup(&self) -> Result<File> {
        let (database, scratch) = (self.store().path.clone(), self.judge.cache().scratch()?);
        let copy = scratch.path().join("backup.db");
        store::back_up(&database, &copy)?;
        crate::files::open(&copy)
    }
}
