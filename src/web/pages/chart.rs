//! The leaders' scores over time, from the same standings as the table above it.

use crate::contest::scoreboard::{Row, Standings, points};
use crate::contest::{AccountId, MINUTE, Millis};

const LEADERS: usize = 6;
/// The side of the square that the lines are drawn in, which the page stretches.
const SIDE: f64 = 1000.0;
const INTERVALS: i64 = 4;
/// Keeps lines of equal score apart.
const SPACING: f64 = 9.0;

pub struct Chart {
    /// Names, and SVG paths.
    pub lines: Vec<(String, String)>,
    pub times: Vec<String>,
    /// From the top down.
    pub scores: Vec<String>,
}

impl Chart {
    /// `None` until someone has scored. It reaches at least to `elapsed`.
    pub fn of(standings: &Standings, own: Option<AccountId>, elapsed: Millis) -> Option<Self> {
        let chosen =
            standings.rows.iter().enumerate().filter(|(at, row)| *at < LEADERS || Some(row.team) == own);
        let rows: Vec<&Row> = chosen.map(|(_, row)| row).filter(|row| row.score > 0.0).collect();
        let last_gain = rows.iter().filter_map(|row| row.progress.last()).map(|&(time, _)| time).max()?;
        let minutes = elapsed.max(last_gain).max(1) as f64 / MINUTE as f64;
        let time_step = round_step(minutes, &[1, 2, 5, 10, 15, 20, 30, 45, 60]);
        let score_step = round_step(rows[0].score, &[1, 2, 5, 10, 25, 50, 100]) as f64;
        let score_steps = (rows[0].score / score_step).ceil() as i64;
        let x = |time: Millis| time as f64 / (time_step * INTERVALS * MINUTE) as f64 * SIDE;
        let line = |(at, row): (usize, &&Row)| {
            let y =
                |score: f64| SIDE - score / (score_step * score_steps as f64) * SIDE + at as f64 * SPACING;
            let steps = row
                .progress
                .iter()
                .map(|&(time, score)| format!("H{:.0}V{:.0}", x(time), y(score).min(SIDE)));
            (
                row.name.clone(),
                format!("M0 {SIDE}{}H{:.0}", steps.collect::<String>(), x(elapsed.max(last_gain))),
            )
        };
        Some(Self {
            lines: rows.iter().enumerate().map(line).collect(),
            times: (0..=INTERVALS)
                .map(|at| format!("{}:{:02}", at * time_step / 60, at * time_step % 60))
                .collect(),
            scores: (0..=score_steps).rev().map(|at| points(at as f64 * score_step)).collect(),
        })
    }
}

/// The least of `steps`, or else multiple of the last, that divides an axis of this length.
fn round_step(length: f64, steps: &[i64]) -> i64 {
    let (least, largest) = (length / INTERVALS as f64, steps[steps.len() - 1]);
    let multiple = (least / largest as f64).ceil() as i64 * largest;
    steps.iter().copied().find(|&step| step as f64 >= least).unwrap_or(multiple)
}
