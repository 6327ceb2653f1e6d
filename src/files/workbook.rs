//! The first visible sheet of an `.xlsx` workbook, as text.

use std::collections::BTreeMap;
use std::io::{self, Cursor};

use anyhow::{Context, Result, anyhow, ensure};
use calamine::{Data, Reader, SheetVisible, Xlsx};

use super::MIB;
use super::archive::{self, Budget, Limits};
use super::table::{CELL_LIMIT, COLUMN_LIMIT};

const UNPACKED_LIMITS: Limits = Limits { bytes: 256 * MIB, files: 2_000, depth: 16 };

/// The rows that have a value, by their numbers.
pub fn rows(bytes: &[u8]) -> Result<BTreeMap<u64, Vec<String>>> {
    let broken = |cause: &dyn std::fmt::Display| {
        anyhow!("cannot be read as a workbook ({cause}); save it as .xlsx or \"CSV UTF-8\"")
    };
    ensure_small(bytes).map_err(|cause| broken(&cause))?;
    let mut book = Xlsx::new(Cursor::new(bytes)).map_err(|cause| broken(&cause))?;
    let sheet = book.sheets_metadata().iter().find(|sheet| sheet.visible == SheetVisible::Visible);
    let sheet = sheet.context("has no visible sheet; unhide the one with the list")?.name.clone();
    // Cell by cell, since one stray value in a far corner would make the whole range huge.
    let mut cells = book.worksheet_cells_reader(&sheet).map_err(|cause| broken(&cause))?;
    let (mut rows, mut size) = (BTreeMap::<u64, Vec<String>>::new(), 0);
    while let Some(cell) = cells.next_cell().map_err(|cause| broken(&cause))? {
        let (line, column) = cell.get_position();
        let (column, text) = (column as usize, text_of(cell.get_value().clone().into()));
        if text.trim().is_empty() {
            continue;
        }
        let row = rows.entry(u64::from(line) + 1).or_default();
        size += (column + 1).saturating_sub(row.len()) + text.len() / 100;
        ensure!(
            column < COLUMN_LIMIT && size <= CELL_LIMIT,
            "has more than {COLUMN_LIMIT} columns or {CELL_LIMIT} cells; remove what is not needed"
        );
        row.resize(row.len().max(column + 1), String::new());
        row[column] = text;
    }
    // A list need not start in column A.
    let margin = rows.values().filter_map(|row| row.iter().position(|cell| !cell.is_empty())).min();
    rows.values_mut().for_each(|row| drop(row.drain(..margin.unwrap_or(0))));
    Ok(rows)
}

fn ensure_small(bytes: &[u8]) -> Result<()> {
    let (mut zip, mut budget) = (archive::open_zip(Cursor::new(bytes))?, Budget::new(UNPACKED_LIMITS));
    (0..zip.len()).try_for_each(|index| budget.copy("a sheet", zip.by_index(index)?, &mut io::sink()))
}

fn text_of(cell: Data) -> String {
    match cell {
        Data::DateTime(time) if time.is_datetime() => {
            let (year, month, day, hour, minute, second, _) = time.to_ymd_hms_milli();
            format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
        }
        other => other.to_string(),
    }
}
