//! A setter's own puzzle gets every verb from the required methods, and may give moves costs.

use minos_judge::{Cell, Direction, Grid, Puzzle, Reader, Rng};

use crate::shrinking::{shrink_at_random, shrink_while};
use crate::*;

/// A maze whose digits are the cost of entering a cell.
struct Tolls(Grid, Cell);

impl Puzzle for Tolls {
    type State = Cell;
    type Move = Direction;

    fn read(input: &mut Reader) -> Result<Self, String> {
        let (rows, columns) = (input.measure("rows", 1..=20)?, input.measure("columns", 1..=20)?);
        input.end_line()?;
        let grid = input.grid(rows, columns, "0123456789#SE")?;
        let (start, _) = (grid.only('S')?, grid.only('E')?);
        Ok(Tolls(grid, start))
    }
    fn start(&self) -> Cell {
        self.1
    }
    fn is_goal(&self, cell: &Cell) -> bool {
        self.0.at(*cell) == 'E'
    }
    fn moves(&self) -> &[Direction] {
        &Direction::ALL
    }
    fn step(&self, from: &Cell, direction: Direction) -> Option<Cell> {
        self.0.step(*from, direction)
    }
    fn cost(&self, _: &Cell, _: Direction, to: &Cell) -> u64 {
        self.0.at(*to).to_digit(10).unwrap_or(1).into()
    }
}

/// Reach the last stone by steps and leaps, paying for each stone landed on. The input is a count
/// and a line of prices.
struct Stones(Vec<usize>);

impl Puzzle for Stones {
    type State = usize;
    type Move = &'static str;

    fn read(input: &mut Reader) -> Result<Self, String> {
        let count = input.measure("stones", 1..=50)?;
        input.end_line()?;
        let prices = (0..count).map(|_| input.number("a price", 0..=99));
        let prices = prices.collect::<Result<_, _>>()?;
        input.end_line()?;
        Ok(Stones(prices))
    }
    fn start(&self) -> usize {
        0
    }
    fn is_goal(&self, stone: &usize) -> bool {
        stone + 1 == self.0.len()
    }
    fn moves(&self) -> &[&'static str] {
        &["step", "leap"]
    }
    fn step(&self, from: &usize, action: &str) -> Option<usize> {
        Some(from + if action == "step" { 1 } else { 2 }).filter(|&to| to < self.0.len())
    }
    fn cost(&self, _: &usize, _: &str, to: &usize) -> u64 {
        self.0[*to] as u64
    }
}

const TOLLS: Problem = Problem { model: model::answer::<Tolls>, options: "" };
const STONES: Problem = Problem { model: model::answer::<Stones>, options: "" };

#[test]
fn shortest_means_cheapest() {
    let input = "2 3\nS9E\n111\n";
    assert_eq!(TOLLS.solve(input), "4\nDRRU\n");
    let reply = "wrong: the route is legal but costs 10; the cheapest costs 4";
    assert_eq!(TOLLS.check(input, "10\nRR\n"), reply);
    assert_eq!(TOLLS.check(input, "2\nRR\n"), "wrong: the count says 2, but the route costs 10");
    assert_eq!(TOLLS.check("2 3\nS3E\n111\n", "4\nDRRU\n"), "accepted");
}

#[test]
fn astar_finds_what_repeated_relaxation_finds() {
    let rng = &mut Rng::new(1);
    for _ in 0..200 {
        let input = Grid::random(4, 5, "011259#", "SE", rng).to_string();
        let tolls = Tolls::parse(&input).unwrap();
        let grid = &tolls.0;
        let mut least = [None; 20];
        least[grid.index(tolls.start())] = Some(0);
        for from in grid.cells().flat_map(|_| grid.cells()) {
            for way in Direction::ALL {
                if let (Some(cost), Some(to)) = (least[grid.index(from)], grid.step(from, way)) {
                    let cost = cost + tolls.cost(&from, way, &to) as usize;
                    let known = least[grid.index(to)].get_or_insert(cost);
                    *known = cost.min(*known);
                }
            }
        }
        assert_eq!(TOLLS.cost(&input), least[grid.index(grid.only('E').unwrap())], "{input}");
        assert_eq!(TOLLS.check(&input, &TOLLS.solve(&input)), "accepted");
        let least = shrink_at_random(TOLLS, input, rng);
        assert_eq!(least.lines().skip(1).map(str::len).sum::<usize>(), 2);
    }
}

#[test]
fn the_default_shrinker_drops_counted_words_and_lowers_numbers() {
    let costly = |input: &str| STONES.cost(input) >= Some(7);
    assert_eq!(shrink_while(STONES, "6\n4 20 31 5 8 12\n".into(), costly), "2\n0 7\n");
}

#[test]
fn the_defaults_explain_and_draw() {
    let input = "2\n0 7\n";
    assert_eq!(STONES.check(input, "7\nLEAP\n"), "wrong: move 1 (leap) is not allowed at 0");
    assert!(STONES.scene(input, "7 step").ends_with("the route costs 7\ncell 1 1 tile 1\n"));
    assert!(STONES.generate("sample size=1").unwrap_err().contains("give it a `sample` function"));
}
