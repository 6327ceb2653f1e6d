//! The samples, and figures that are known from exhaustive search.

use minos_judge::{Jugs, Puzzle, SlidingPuzzle, bfs};

use crate::*;

#[test]
fn the_samples_have_their_answers() {
    for (options, open, blocked) in [
        ("output=yes-no", "YES\n", "NO\n"),
        ("output=count", "12\n", "-1\n"),
        ("output=route", "LDDRRRUURRDD\n", "X\n"),
        ("none=NEVER", "12\nLDDRRRUURRDD\n", "NEVER\n"),
    ] {
        assert_eq!(problem("maze", options).solve(MAZE), open);
        assert_eq!(problem("maze", options).solve(BLOCKED_MAZE), blocked);
    }
    let sliding = problem("sliding-puzzle", "");
    assert_eq!(sliding.solve(BOARD), "2\nDR\n");
    assert_eq!(sliding.solve(UNSOLVABLE_BOARD), "impossible\n");
    assert_eq!(sliding.solve("1 2 3\n4 5 6\n7 8 0\n"), "0\n");
    let jugs = problem("jugs", "");
    let steps = "6\nFILL(2)\nPOUR(2,1)\nDROP(1)\nPOUR(2,1)\nFILL(2)\nPOUR(2,1)\n";
    assert_eq!(jugs.solve(JUGS), steps);
    assert_eq!(jugs.solve("2 4 3\n"), "impossible\n");
    assert_eq!(jugs.solve("2 4 0\n"), "0\n");
}

/// A puzzle with its goal taken away, so that a search visits every state.
struct Endless<P>(P);

impl<P: Puzzle> Puzzle for Endless<P> {
    type State = P::State;
    type Move = P::Move;

    fn read(input: &mut minos_judge::Reader) -> Result<Self, String> {
        P::read(input).map(Endless)
    }
    fn start(&self) -> P::State {
        self.0.start()
    }
    fn is_goal(&self, _: &P::State) -> bool {
        false
    }
    fn moves(&self) -> &[P::Move] {
        self.0.moves()
    }
    fn step(&self, from: &P::State, action: P::Move) -> Option<P::State> {
        self.0.step(from, action)
    }
    fn index(&self, state: &P::State) -> Option<usize> {
        self.0.index(state)
    }
}

#[test]
fn boards_lie_at_their_known_distances() {
    let mut boards_at = [0; 32];
    let mut hardest = Vec::new();
    let from_goal = Endless::<SlidingPuzzle>::parse("1 2 3 4 5 6 7 8 0").unwrap();
    bfs(&from_goal, |board, distance| {
        boards_at[distance as usize] += 1;
        if distance == 31 {
            hardest.push(format!("{board:?}"));
        }
    });
    let known = [
        1, 2, 4, 8, 16, 20, 39, 62, 116, 152, 286, 396, 748, 1024, 1893, 2512, 4485, 5638, 9529, 10878,
        16993, 17110, 23952, 20224, 24047, 15578, 14560, 6274, 3910, 760, 221, 2,
    ];
    assert_eq!(boards_at, known);
    assert_eq!(boards_at.iter().sum::<usize>(), 181_440);
    hardest.sort();
    assert_eq!(hardest, ["6 4 7 / 8 5 0 / 3 2 1", "8 6 7 / 2 5 4 / 3 0 1"]);
    for board in hardest {
        assert_eq!(problem("sliding-puzzle", "").cost(&board.replace('/', "")), Some(31));
    }
}

#[test]
fn jugs_add_up_to_their_known_totals() {
    let (mut impossible, mut total, mut longest) = (0, 0, 0);
    for (n, m) in (1..=100).flat_map(|n| (1..=100).map(move |m| (n, m))) {
        let mut least = [None; 101];
        let jugs = Endless::<Jugs>::parse(&format!("{n} {m} 0")).unwrap();
        bfs(&jugs, |&[first, second], distance| {
            least[first].get_or_insert(distance);
            least[second].get_or_insert(distance);
        });
        impossible += least.iter().filter(|moves| moves.is_none()).count();
        total += least.iter().flatten().sum::<u64>();
        longest = least.into_iter().flatten().fold(longest, u64::max);
    }
    assert_eq!((impossible, total, longest), (509_396, 24_100_460, 196));
    assert_eq!(problem("jugs", "").cost("100 99 50\n"), Some(196));
}
