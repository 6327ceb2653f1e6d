//! Tables as spreadsheets and an LMS save them, and CSV that is safe to open in one.

use std::path::Path;

use anyhow::{Result, anyhow, ensure};

use super::text::{self, Encoding, letters};
use super::{MIB, archive, workbook};

const SIZE_LIMIT: u64 = 32 * MIB;
pub(super) const COLUMN_LIMIT: usize = 2_000;
pub(super) const CELL_LIMIT: usize = 2_000_000;
/// How many rows show which separator is meant, and where the header is.
const OPENING_ROWS: usize = 20;
const OLD_EXCEL_MAGIC: &[u8] = b"\xd0\xcf\x11\xe0";

/// Once parsed, cells are trimmed, no row is blank, and each is as wide as the header.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table {
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

impl Table {
    /// Reads a workbook, or text in `encoding`. A byte-order mark overrules that.
    pub fn read(path: &Path, encoding: &'static Encoding) -> Result<Self> {
        let bytes = super::read(path, SIZE_LIMIT)?;
        Self::from_bytes(&bytes, encoding).map_err(|cause| anyhow!("{}: {cause}", path.display()))
    }

    fn from_bytes(bytes: &[u8], encoding: &'static Encoding) -> Result<Self> {
        ensure!(
            !bytes.starts_with(OLD_EXCEL_MAGIC),
            "is an old or encrypted workbook; save it as .xlsx or \"CSV UTF-8\""
        );
        if archive::is_zip(bytes) {
            let rows = workbook::rows(bytes)?.into_iter();
            return Self::of_rows(
                rows.map(|(line, cells)| Row::new(line, cells.iter().map(String::as_str))).collect(),
            );
        }
        let (text, used, is_garbled) = encoding.decode(bytes);
        // Any bytes are text in some encodings, so UTF-8 would be garbled with no error.
        let is_misnamed = used != text::UTF_8 && !bytes.is_ascii() && str::from_utf8(bytes).is_ok();
        ensure!(
            !is_garbled && !is_misnamed && !text.contains('\0'),
            "is not in {}, so names would be garbled; save it as .xlsx or \"CSV UTF-8\"",
            used.name()
        );
        Self::parse(&text::unix_lines(&text))
    }

    /// Takes commas, semicolons or tabs, and skips blank rows and titles above the header.
    pub fn parse(text: &str) -> Result<Self> {
        // Excel's own note of the separator.
        let text = match text.split_once('\n') {
            Some((first, rest)) if first.trim_matches('"').starts_with("sep=") => rest,
            _ => text,
        };
        let rows: Vec<Row> = rows(text, separator(text)).take(CELL_LIMIT + 1).collect::<Result<_>>()?;
        if let Some(open) = rows.iter().find(|row| row.spans_lines()) {
            ensure!(
                text.matches('"').count().is_multiple_of(2),
                "line {}: a quotation mark is never closed; close or remove it",
                open.line
            );
        }
        Self::of_rows(rows)
    }

    fn of_rows(rows: Vec<Row>) -> Result<Self> {
        ensure!(!rows.is_empty(), "is empty; give it a header and a row for each entry");
        let mut rows = below_titles(rows).into_iter();
        let header = rows.next().map(|row| row.cells).unwrap_or_default();
        ensure!(
            header.len() <= COLUMN_LIMIT && header.len() * rows.len() <= CELL_LIMIT,
            "has more than {COLUMN_LIMIT} columns or {CELL_LIMIT} cells; remove what is not needed"
        );
        let rows = rows.map(|row| row.fitted_to(header.len())).collect::<Result<_>>()?;
        Ok(Self { header, rows })
    }

    /// The column headed by the earliest of `names`, whatever its case, spaces and punctuation.
    pub fn column(&self, names: &[&str]) -> Option<usize> {
        names.iter().find_map(|name| self.header.iter().position(|title| letters(title) == letters(name)))
    }

    /// UTF-8 with the byte-order mark that Excel needs. No cell is run as a formula.
    pub fn to_csv(&self) -> Vec<u8> {
        let mut writer = csv::WriterBuilder::new()
            .flexible(true)
            .terminator(csv::Terminator::CRLF)
            .from_writer("\u{feff}".as_bytes().to_vec());
        for row in std::iter::once(&self.header).chain(&self.rows) {
            writer.write_record(row.iter().map(|cell| inert(cell))).expect("memory takes any write");
        }
        writer.into_inner().expect("memory takes any write")
    }
}

struct Row {
    line: u64,
    /// Without the blank ones at its end.
    cells: Vec<String>,
}

impl Row {
    fn new<'a>(line: u64, cells: impl Iterator<Item = &'a str>) -> Self {
        let mut cells: Vec<String> = cells.map(|cell| cell.trim().to_owned()).collect();
        cells.truncate(cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1));
        Self { line, cells }
    }

    fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }

    fn spans_lines(&self) -> bool {
        self.cells.iter().any(|cell| cell.contains('\n'))
    }

    fn fitted_to(mut self, width: usize) -> Result<Vec<String>> {
        ensure!(
            self.cells.len() <= width,
            "line {}: has more cells than the header; name each column, and quote any cell with a comma",
            self.line
        );
        self.cells.resize(width, String::new());
        Ok(self.cells)
    }
}

fn rows(text: &str, separator: u8) -> impl Iterator<Item = Result<Row>> {
    let reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(separator)
        .from_reader(text.as_bytes());
    let rows = reader.into_records().map(|record| {
        let record = record?;
        Ok(Row::new(record.position().map_or(1, csv::Position::line), record.iter()))
    });
    rows.filter(|row| !row.as_ref().is_ok_and(|row| row.cells.is_empty()))
}

/// The one that splits the most opening rows, and then the first of them most finely.
fn separator(text: &str) -> u8 {
    let fit = |separator: &u8| {
        let widths = rows(text, *separator).take(OPENING_ROWS).flatten().map(|row| row.cells.len());
        let split: Vec<usize> = widths.filter(|&width| width > 1).collect();
        (split.len(), split.first().copied())
    };
    // Of equals, the last wins.
    [b'\t', b';', b','].into_iter().max_by_key(fit).unwrap_or(b',')
}

/// A title fills fewer cells than most rows below it do, or only one.
fn below_titles(mut rows: Vec<Row>) -> Vec<Row> {
    let mut filled: Vec<usize> = rows.iter().take(OPENING_ROWS).map(Row::filled).collect();
    filled.sort_unstable();
    let usual = filled[filled.len() / 2];
    let is_title = |row: &Row| row.filled() < usual && row.filled() <= 2;
    let titles = rows.iter().take_while(|row| is_title(row)).count();
    rows.split_off(titles)
}

/// A leading apostrophe makes a spreadsheet show the cell as text.
fn inert(cell: &str) -> String {
    // Where the list separator is `;`, Excel starts a cell there too, whatever the quoting.
    let pieces = cell.split_inclusive([';', '\t', '\n', '\r']).map(|piece| {
        let start = piece.trim_start_matches([' ', '"']);
        let harmless = piece == "-" || piece.parse::<f64>().is_ok_and(f64::is_finite);
        if start.starts_with(['=', '+', '-', '@']) && !harmless {
            format!("'{piece}")
        } else {
            piece.to_owned()
        }
    });
    pieces.collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::damage::{config, damage};

    #[test]
    fn every_way_of_saving_reads_alike() {
        let clean = Table::parse("name,id\n\"Neil, Zoë\",7\nBo,\n").unwrap();
        assert_eq!(clean.rows, [["Neil, Zoë", "7"], ["Bo", ""]]);
        for saved in [
            "\u{feff}name;id\r\nNeil, Zoë;7\r\nBo\r\n;\r\n",
            "sep=;\nname;id\nNeil, Zoë;7\nBo;",
            "Class list\t\n\nname\tid\t\n Neil, Zoë \t7\t\nBo\t\t\n",
        ] {
            assert_eq!(Table::from_bytes(saved.as_bytes(), text::UTF_8).unwrap(), clean, "{saved:?}");
        }
        assert_eq!(clean.column(&["Student ID", "I.D."]), Some(1));
    }

    #[test]
    fn what_would_be_misread_is_refused() {
        let refusal = |bytes: &[u8]| Table::from_bytes(bytes, text::UTF_8).unwrap_err().to_string();
        assert!(refusal(b"name,id\nAl,6\n\"Zoe,7\nBo,8\n").starts_with("line 3: a quotation mark"));
        assert!(refusal(b"name,id\nAl,6\nNeil, Zoe,7\n").starts_with("line 3: has more cells"));
        assert!(refusal(b"name,id\nZo\xeb,7\n").contains("not in UTF-8"));
        assert!(refusal(b"PK\x03\x04").contains("workbook"));
        assert!(refusal(b"\n,\n").contains("empty"));
    }

    #[test]
    fn formulas_are_written_as_text() {
        let cells = ["=1+1", " @x", "-2.5", "-", "a;=b", "Zoë"].map(String::from).to_vec();
        let csv = Table { header: cells, rows: Vec::new() }.to_csv();
        assert_eq!(String::from_utf8(csv).unwrap(), "\u{feff}'=1+1,' @x,-2.5,-,a;'=b,Zoë\r\n");
    }

    proptest! {
        #![proptest_config(config(1000))]

        #[test]
        fn a_damaged_table_has_even_rows_or_a_remedy(
            sample in prop::sample::select(&["name,id\n\"Neil, Zoë\",7\nBo,\n", "sep=;\nClass\nname;id\r\nZoë;7\r\nBo;8"][..]),
            damage in damage(&[",", ";", "\t", "\"", "\n"]),
        ) {
            match Table::from_bytes(&damage.to_bytes(sample), text::UTF_8) {
                Ok(table) => {
                    prop_assert!(table.rows.iter().all(|row| row.len() == table.header.len()));
                    prop_assert!(table.rows.iter().all(|row| row.iter().any(|cell| !cell.is_empty())));
                }
                Err(error) => prop_assert!(error.to_string().contains("; "), "{error}"),
            }
        }
    }
}
