//! Every public item of the library, with its signature. A change that breaks users fails to compile here.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::ops::RangeInclusive;

use minos_judge::model::{self, Model, Question};
use minos_judge::scene::{Frame, Role};
use minos_judge::{
    Cell, Direction, Grid, Jugs, Maze, Options, Puzzle, Reader, Rng, Route, SlidingPuzzle, astar, bfs,
};

type Fallible<T> = Result<T, String>;
type Range = RangeInclusive<usize>;
type Symbol = fn(Cell) -> char;
type Visit<P> = fn(&<P as Puzzle>::State, u64);
type Search<P> = fn(&P, Visit<P>) -> Option<Route<<P as Puzzle>::Move>>;

const _: fn(&str) -> Option<Model> = model::find;
const _: fn(&Question) -> Fallible<String> = model::answer::<Maze> as Model;

const _: Cell = Cell { row: Cell::new(0, 0).distance(Cell::new(1, 1)), column: 0usize };
const _: [Direction; 4] = Direction::ALL;
const _: [Role; 6] = [Role::Wall, Role::Floor, Role::Start, Role::Goal, Role::Tile, Role::Blank];

const _: fn(usize, usize) -> Frame = Frame::new;
const _: fn(&mut Frame, Cell, Role, char) = Frame::cell;
const _: fn(&mut Frame, usize, usize, usize) = Frame::level;

const _: fn(usize, usize, Symbol) -> Grid = Grid::from_fn;
const _: fn(usize, usize, &str, &str, &mut Rng) -> Grid = Grid::random;
const _: [fn(&Grid) -> usize; 2] = [Grid::rows, Grid::columns];
const _: fn(&Grid) -> Box<dyn Iterator<Item = Cell>> = |grid| Box::new(grid.cells());
const _: fn(&Grid, Cell) -> usize = Grid::index;
const _: fn(&Grid, Cell) -> char = Grid::at;
const _: fn(&mut Grid, Cell, char) = Grid::set;
const _: fn(&Grid, char) -> Fallible<Cell> = Grid::only;
const _: fn(&Grid, Cell, Direction) -> Option<Cell> = Grid::step;
const _: fn(&Grid, Cell, Direction) -> String = Grid::why_blocked;
const _: fn(&Grid) -> Frame = Grid::draw;

const _: fn(&mut Options<'static>, &'static str) -> Option<&'static str> = Options::text;
const _: fn(&mut Options<'static>, &'static str, Range, &mut Rng) -> Fallible<usize> = Options::number;

const _: fn(&mut Reader<'static>, &str) -> Fallible<&'static str> = Reader::word;
const _: fn(&mut Reader<'static>, &str, Range) -> Fallible<usize> = Reader::number;
const _: fn(&mut Reader<'static>, &str, Range) -> Fallible<usize> = Reader::measure;
const _: fn(&mut Reader<'static>) -> Fallible<()> = Reader::end_line;
const _: fn(&mut Reader<'static>, usize, usize, &str) -> Fallible<Grid> = Reader::grid;
const _: fn(&Reader<'static>, &str) -> String = Reader::error;

const _: fn(u64) -> Rng = Rng::new;
const _: fn(&mut Rng, Range) -> usize = Rng::between;
const _: fn(&mut Rng, usize) -> bool = Rng::chance;
const _: for<'a> fn(&mut Rng, &'a [String]) -> Option<&'a String> = Rng::pick;
const _: fn(&mut Rng, &mut [String]) = Rng::shuffle;

/// A puzzle with only what is required, so that nothing more can become so.
struct Line;

impl Puzzle for Line {
    type State = u8;
    type Move = char;

    fn read(_: &mut Reader) -> Fallible<Self> {
        Ok(Self)
    }
    fn start(&self) -> u8 {
        0
    }
    fn is_goal(&self, state: &u8) -> bool {
        *state == 2
    }
    fn moves(&self) -> &[char] {
        &['R']
    }
    fn step(&self, from: &u8, _: char) -> Option<u8> {
        from.checked_add(1)
    }
}

const _: Option<usize> = Line::LONGEST;
const _: fn(&Line, &u8, char, &u8) -> u64 = Line::cost;
const _: fn(&Line, &u8) -> u64 = Line::heuristic;
const _: fn(&Line, &u8) -> Option<usize> = Line::index;
const _: fn(&Line, &u8) -> String = Line::describe;
const _: fn(&Line, &u8, char) -> String = Line::why_illegal;
const _: fn(&Line, &u8) -> Option<Cell> = Line::place;
const _: fn(&Line, &u8) -> Frame = Line::draw;
const _: fn(&Line, &str) -> Vec<String> = |line, input| line.smaller(input).collect();
const _: fn(usize, &mut Rng) -> Fallible<String> = Line::sample;
const _: fn(&str, &mut Options, &mut Rng) -> Fallible<String> = Line::generate;
const _: fn(&str) -> Fallible<Line> = Line::parse;

const fn is_debuggable<T: Debug + Send + Sync>() {}
const fn is_data<T: Clone + Debug + Send + Sync>() {}
const fn is_key<T: Copy + Debug + Display + Eq + Hash>() {}
const fn is_bundled<P: Puzzle + Clone + Debug + Send + Sync>() {}
const fn is_tag<T: Copy + Debug + Eq>() {}

const _: () = {
    is_debuggable::<(Options, Reader)>();
    is_data::<(Frame, Grid, Question, Rng, Route<char>)>();
    is_key::<Cell>();
    is_key::<Direction>();
    is_tag::<Role>();
    is_bundled::<Jugs>();
    is_bundled::<Maze>();
    is_bundled::<SlidingPuzzle>();
};
const _: fn(&Maze, &Cell, Direction) -> Option<Cell> = Maze::step;

#[test]
fn the_five_required_methods_give_every_search_and_a_model() {
    let searches: [Search<Line>; 3] = [bfs, astar, Line::search];
    for search in searches {
        assert_eq!(search(&Line, |_, _| ()), Some(Route { moves: vec!['R', 'R'], cost: 2u64 }));
    }
    let Question { options, input, output, answer, .. } = Question::default();
    let question = Question { verb: "solve", options, input, output, answer };
    assert_eq!(model::answer::<Line>(&question).unwrap(), "2\nRR\n");
}

#[test]
fn models_directions_and_grids_keep_their_written_forms() {
    let names: Vec<&'static str> = model::names().collect();
    assert!(["maze", "sliding-puzzle", "jugs"].iter().all(|name| names.contains(name)), "{names:?}");
    let directions = [Direction::Up, Direction::Down, Direction::Left, Direction::Right];
    assert_eq!(directions.map(|direction| direction.to_string()).concat(), "UDLR");
    assert_eq!(Grid::from_fn(1, 2, |_| '#').to_string(), "1 2\n##\n");
}
