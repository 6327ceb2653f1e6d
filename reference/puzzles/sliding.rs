//! The 8-puzzle: slide tiles into the blank until they stand in order.

use std::fmt;

use super::unknown_generator;
use crate::scene::{Frame, Role};
use crate::toolkit::halvings;
use crate::{Cell, Direction, Options, Puzzle, Reader, Rng, Route, astar};

const SIDE: usize = 3;
const PLACES: usize = SIDE * SIDE;
const GOAL: Board = Board::new([1, 2, 3, 4, 5, 6, 7, 8, 0]);
/// Boards further from the goal are too rare to find by drawing at random.
const FURTHEST_DRAWN: usize = 28;

/// Three rows of three numbers, 0 to 8 once each, where 0 is the blank. A move names the way that
/// the blank goes, and the goal is `1 2 3 / 4 5 6 / 7 8 0`.
///
/// | generator | board |
/// | --- | --- |
/// | `solvable moves=N` | needs exactly N moves, up to 28 |
/// | `unsolvable moves=N` | the same, and then tiles 7 and 8 change places |
/// | `board tiles=867254301` | exactly this one |
#[derive(Clone, Debug)]
pub struct SlidingPuzzle {
    start: Board,
}

/// Four bits for the tile at each place in reading order, and above them the place of the blank.
/// One word is quick to copy, compare and hash.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Board(u64);

impl Board {
    const fn new(tiles: [usize; PLACES]) -> Self {
        let (mut bits, mut place) = (0, 0);
        while place < PLACES {
            bits |= (tiles[place] as u64) << (4 * place);
            if tiles[place] == 0 {
                bits |= (place as u64) << (4 * PLACES);
            }
            place += 1;
        }
        Board(bits)
    }

    #[inline]
    fn tile(self, place: usize) -> usize {
        (self.0 >> (4 * place) & 0xF) as usize
    }

    #[inline]
    fn blank(self) -> usize {
        self.tile(PLACES)
    }

    fn tiles(self) -> [usize; PLACES] {
        std::array::from_fn(|place| self.tile(place))
    }

    /// Moves the tile at `place` into the blank.
    #[inline]
    fn slide(self, place: usize) -> Board {
        let (tile, blank) = (self.tile(place) as u64, self.blank());
        let moved_tile = tile << (4 * place) | tile << (4 * blank);
        let moved_blank = ((blank ^ place) as u64) << (4 * PLACES);
        Board(self.0 ^ moved_tile ^ moved_blank)
    }

    /// A slide passes a tile over zero or two others, so the number of pairs that are out of order
    /// stays even or stays odd. The goal has none.
    fn is_solvable(self) -> bool {
        let tiles = self.tiles();
        let pairs = (0..PLACES).flat_map(|later| (0..later).map(move |earlier| (earlier, later)));
        let inversions = pairs.filter(|&(a, b)| tiles[b] != 0 && tiles[a] > tiles[b]);
        inversions.count().is_multiple_of(2)
    }

    /// The board with 7 and 8 exchanged, which is solvable exactly when this one is not.
    fn twin(self) -> Board {
        Board::new(self.tiles().map(|tile| if tile >= 7 { 15 - tile } else { tile }))
    }

    /// The boards along a shortest route, from the goal back to this one. Empty if it is unsolvable.
    fn way_back(self) -> Vec<Board> {
        let puzzle = SlidingPuzzle { start: self };
        let Some(route) = puzzle.search(|_, _| {}) else {
            return Vec::new();
        };
        let mut boards: Vec<Board> = [self].into_iter().chain(route.states(&puzzle)).collect();
        boards.reverse();
        boards
    }

    /// A board that needs exactly `moves`: part of the way back from a random one that needs more.
    fn random(moves: usize, rng: &mut Rng) -> Board {
        let mut tiles = GOAL.tiles();
        loop {
            rng.shuffle(&mut tiles);
            if let Some(&board) = Board::new(tiles).way_back().get(moves) {
                return board;
            }
        }
    }

    fn rows(self) -> [String; SIDE] {
        let tiles = self.tiles().map(|tile| tile.to_string());
        std::array::from_fn(|row| tiles[row * SIDE..][..SIDE].join(" "))
    }

    fn to_input(self) -> String {
        self.rows().join("\n") + "\n"
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.rows().join(" / "))
    }
}

const fn cell_of(place: usize) -> Cell {
    Cell::new(place / SIDE, place % SIDE)
}

/// For each place and tile, the steps from there to the tile's home. The blank counts nothing.
static STEPS_HOME: [[u8; 16]; PLACES] = {
    let mut steps = [[0; 16]; PLACES];
    let mut entry = 0;
    while entry < PLACES * (PLACES - 1) {
        let (place, home) = (entry % PLACES, entry / PLACES);
        steps[place][home + 1] = cell_of(place).distance(cell_of(home)) as u8;
        entry += 1;
    }
    steps
};

impl Puzzle for SlidingPuzzle {
    type State = Board;
    type Move = Direction;

    const LONGEST: Option<usize> = Some(31);

    fn read(input: &mut Reader) -> Result<Self, String> {
        let mut tiles = [0; PLACES];
        for place in 0..PLACES {
            let tile = input.number("a tile", 0..=PLACES - 1)?;
            if tiles[..place].contains(&tile) {
                return Err(input.error(&format!("a second {tile}; each number appears once")));
            }
            tiles[place] = tile;
            if place % SIDE == SIDE - 1 {
                input.end_line()?;
            }
        }
        Ok(SlidingPuzzle { start: Board::new(tiles) })
    }

    fn start(&self) -> Board {
        self.start
    }

    #[inline]
    fn is_goal(&self, board: &Board) -> bool {
        *board == GOAL
    }

    #[inline]
    fn moves(&self) -> &[Direction] {
        &Direction::ALL
    }

    #[inline]
    fn step(&self, board: &Board, direction: Direction) -> Option<Board> {
        let to = cell_of(board.blank()).towards(direction, SIDE, SIDE)?;
        Some(board.slide(to.row * SIDE + to.column))
    }

    /// The Manhattan distance. A move brings one tile one step, so no route can be shorter.
    #[inline]
    fn heuristic(&self, board: &Board) -> u64 {
        (0..PLACES).map(|place| u64::from(STEPS_HOME[place][board.tile(place)])).sum()
    }

    fn search(&self, visit: impl FnMut(&Board, u64)) -> Option<Route<Direction>> {
        self.start.is_solvable().then(|| astar(self, visit))?
    }

    fn why_illegal(&self, board: &Board, direction: Direction) -> String {
        let (edge, blank) = (direction.edge(), cell_of(board.blank()));
        format!("takes the blank off the {edge} edge from {blank}")
    }

    fn draw(&self, board: &Board) -> Frame {
        let mut frame = Frame::new(SIDE, SIDE);
        for (place, tile) in board.tiles().into_iter().enumerate() {
            match tile {
                0 => frame.cell(cell_of(place), Role::Blank, ""),
                _ => frame.cell(cell_of(place), Role::Tile, tile),
            }
        }
        frame
    }

    /// Boards nearer to the goal. An unsolvable board stays so, and nears the goal's twin.
    fn smaller(&self, _input: &str) -> impl Iterator<Item = String> {
        let solvable = self.start.is_solvable();
        let convert = move |board: Board| if solvable { board } else { board.twin() };
        let board = convert(self.start);
        let way = board.way_back();
        let moves = way.len() - 1;
        let mut nearer: Vec<Board> = halvings(moves).map(|undone| way[moves - undone]).collect();
        let neighbours = Direction::ALL.into_iter().filter_map(|slide| self.step(&board, slide));
        nearer.extend(neighbours.filter(|neighbour| neighbour.way_back().len() < way.len()));
        nearer.into_iter().map(move |board| convert(board).to_input())
    }

    fn sample(size: usize, rng: &mut Rng) -> Result<String, String> {
        let board = Board::random(rng.between(size / 5..=size.min(FURTHEST_DRAWN)), rng);
        // Few are unsolvable, since a right program may take seconds over each of those.
        Ok(if rng.chance(8) { board.twin() } else { board }.to_input())
    }

    fn generate(kind: &str, options: &mut Options, rng: &mut Rng) -> Result<String, String> {
        let mut random = || {
            let moves = options.number("moves", 0..=FURTHEST_DRAWN, rng)?;
            Ok::<_, String>(Board::random(moves, rng))
        };
        let board = match kind {
            "solvable" => random()?,
            "unsolvable" => random()?.twin(),
            "board" => {
                let tiles = options.text("tiles").unwrap_or_default();
                let spaced: String = tiles.chars().flat_map(|tile| [tile, ' ']).collect();
                let remedy = |_| "tiles must be the digits 0 to 8, once each, as in tiles=867254301";
                Self::parse(&spaced).map_err(remedy)?.start
            }
            _ => return Err(unknown_generator(kind, "solvable, unsolvable, board")),
        };
        Ok(board.to_input())
    }
}
