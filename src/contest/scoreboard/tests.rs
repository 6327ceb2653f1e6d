//! The scoreboard against a plain model, on random histories with rejudges, freezes and ties.

use proptest::prelude::*;

use super::*;
use crate::contest::{Attempt, Participation, Round, Schedule, Submitted};

const TEAMS: i64 = 5;
const PROBLEMS: usize = 3;
const FREEZE: Millis = 4 * MINUTE;
const END: Millis = 6 * MINUTE;

/// A verdict, and the points of two groups worth 30 and 70.
type Result = (Verdict, [f64; 2]);

#[derive(Clone, Debug)]
struct Sent {
    team: AccountId,
    problem: usize,
    time: Millis,
    first: Option<Result>,
    /// A second result, and whether it was applied.
    rejudged: Option<(Result, bool)>,
}

fn results() -> impl Strategy<Value = Result> {
    prop::sample::select(vec![
        (Verdict::Ac, [30.0, 70.0]),
        (Verdict::Ac, [30.0, 70.0]),
        (Verdict::Wa, [0.0, 70.0]),
        (Verdict::Tle, [30.0, 0.0]),
        (Verdict::Rte, [0.0, 0.0]),
        (Verdict::Ce, [0.0, 0.0]),
        (Verdict::Je, [0.0, 0.0]),
    ])
}

fn histories() -> impl Strategy<Value = Vec<Sent>> {
    // Times lie on and just before whole minutes, where ties and boundaries are.
    let time = (0..8i64, 0..2i64).prop_map(|(minute, early)| minute * MINUTE - early);
    let rejudged = prop::option::weighted(0.3, (results(), any::<bool>()));
    let sent = (0..TEAMS, 0..PROBLEMS, time, prop::option::weighted(0.9, results()), rejudged)
        .prop_map(|(team, problem, time, first, rejudged)| Sent { team, problem, time, first, rejudged });
    prop::collection::vec(sent, 0..40)
}

fn attempt(result: Option<Result>, applied: bool) -> Attempt {
    let outcome = result.map(|(verdict, groups)| AttemptResult {
        verdict,
        solved: verdict == Verdict::Ac,
        score: groups.iter().sum(),
        group_scores: groups.iter().enumerate().map(|(index, score)| (index.to_string(), *score)).collect(),
        slowest_ms: 0.0,
        started: 0,
        finished: 0,
        snapshot: String::new(),
        stopped_early: false,
    });
    Attempt { id: 0, rejudge: None, applied, outcome }
}

fn board(history: &[Sent], scoring: Scoring, for_admin: bool) -> Standings {
    let column = |at| Column { id: label(at), label: label(at), max_score: 100.0, ..Column::default() };
    let submitted = |(id, sent): (i64, &Sent)| {
        let mut attempts = vec![attempt(sent.first, true)];
        attempts.extend(sent.rejudged.map(|(result, applied)| attempt(Some(result), applied)));
        let (account, problem, time) = (sent.team, label(sent.problem), sent.time);
        (id, Submitted { id, account, problem, language: String::new(), entry: None, time, attempts })
    };
    let config = Config {
        scoring,
        schedule: Schedule { freeze: Some(FREEZE), end: Some(END), ..Schedule::default() },
        columns: (0..PROBLEMS).map(column).collect(),
        ..Config::default()
    };
    let team =
        |id: i64| (id, Participation { name: id.to_string(), official: true, ..Participation::default() });
    let round = Round {
        config: config.into(),
        participants: (0..TEAMS).map(team).collect(),
        submissions: (0..).zip(history).map(submitted).collect(),
        ..Round::default()
    };
    round.standings(for_admin)
}

/// The results that count for one cell, in the order of submission.
fn counted(history: &[Sent], team: AccountId, problem: usize, until: Millis) -> Vec<(Millis, Result)> {
    let mut results = Vec::new();
    for sent in history.iter().filter(|it| it.team == team && it.problem == problem) {
        let result = if let Some((result, true)) = sent.rejudged { Some(result) } else { sent.first };
        results.extend(result.filter(|_| (0..until).contains(&sent.time)).map(|result| (sent.time, result)));
    }
    results.sort_by_key(|(time, _)| *time);
    results
}

/// What a team is ranked by, the least first.
fn model_key(history: &[Sent], scoring: Scoring, team: AccountId, until: Millis) -> (i64, i64, i64) {
    let (mut score, mut penalty, mut last) = (0, 0, 0);
    for problem in 0..PROBLEMS {
        let results = counted(history, team, problem, until);
        if scoring == Scoring::Ioi {
            let best = |group: usize| results.iter().map(|(_, it)| it.1[group] as i64).max().unwrap_or(0);
            score += best(0) + best(1);
        } else if let Some(solve) = results.iter().position(|(_, it)| it.0 == Verdict::Ac) {
            let costs = |(_, it): &&(Millis, Result)| !matches!(it.0, Verdict::Ce | Verdict::Je);
            score += 1;
            penalty += results[solve].0 / 60_000 + 20 * results[..solve].iter().filter(costs).count() as i64;
            last = last.max(results[solve].0 / 60_000);
        }
    }
    (-score, penalty, last)
}

proptest! {
    #![proptest_config(crate::damage::config(256))]

    #[test]
    fn the_board_agrees_with_the_model(history in histories(), ioi: bool, for_admin: bool) {
        let scoring = if ioi { Scoring::Ioi } else { Scoring::Icpc };
        let key = |team| model_key(&history, scoring, team, if for_admin { END } else { FREEZE });
        let standings = board(&history, scoring, for_admin);
        prop_assert!(standings.rows.is_sorted_by_key(|row| row.rank));
        for row in &standings.rows {
            prop_assert_eq!(row.rank, 1 + (0..TEAMS).filter(|&other| key(other) < key(row.team)).count());
            prop_assert_eq!(row.score, -key(row.team).0 as f64);
            prop_assert!(ioi || row.penalty == key(row.team).1);
        }
    }

    #[test]
    fn no_frozen_verdict_changes_the_public_board(history in histories(), other in results(), ioi: bool) {
        let scoring = if ioi { Scoring::Ioi } else { Scoring::Icpc };
        let mut changed = history.clone();
        for sent in changed.iter_mut().filter(|sent| sent.time >= FREEZE) {
            sent.rejudged = Some((other, true));
        }
        prop_assert_eq!(board(&history, scoring, false), board(&changed, scoring, false));
    }
}

#[test]
fn a_first_solve_waits_for_earlier_submissions() {
    let solved = Some((Verdict::Ac, [30.0, 70.0]));
    let firsts = |earlier| {
        let sent = |team, first| Sent { team, problem: 0, time: team, first, rejudged: None };
        let standings = board(&[sent(1, solved), sent(0, earlier)], Scoring::Icpc, false);
        [0, 1].map(|team| standings.rows.iter().find(|row| row.team == team).unwrap().cells[0].first)
    };
    assert_eq!(firsts(None), [false, false]);
    assert_eq!(firsts(solved), [true, false]);
    assert_eq!(firsts(Some((Verdict::Wa, [0.0, 0.0]))), [false, true]);
}

#[test]
fn labels_go_on_past_z() {
    assert_eq!([0, 25, 26, 52].map(label), ["A", "Z", "AA", "BA"]);
}
