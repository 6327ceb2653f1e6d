//! Turns an instance and an answer into a [scene](crate::scene).

use std::collections::VecDeque;

use super::check::{Accept, Verdict, check};
use super::format::Format;
use super::replay::{Claim, Fault, FaultKind, Length, replay};
use crate::scene::Frame;
use crate::{Cell, Direction, Puzzle};

const MOST_ROUTE_CELLS: usize = 300_000;
const MOST_MOVE_FRAMES: usize = 31;
const MOVE_FRAMES_BEFORE_A_FAULT: usize = 7;
const MOST_SEARCH_FRAMES: usize = 12;

/// Draws the route in `output`. Where a well-formed output has none, or `search` is set and there
/// is no output, it draws the solver's.
pub fn illustrate<P: Puzzle>(
    puzzle: &P,
    format: Format,
    accept: Accept,
    output: &str,
    search: bool,
) -> String {
    let story = match (output, search) {
        ("", false) => Story::new(),
        ("", true) => Story::of_solver(puzzle),
        _ => Story::of_output(puzzle, format, accept, output),
    };
    match puzzle.place(&puzzle.start()) {
        Some(start) => draw_walk(puzzle, start, &story, search),
        None if search => draw_search_strip(puzzle) + &draw_strip(puzzle, &story),
        None => draw_strip(puzzle, &story),
    }
}

/// The latest moves of a route, and how it ends.
struct Story<P: Puzzle> {
    steps: VecDeque<(P::Move, P::State)>,
    /// How many earlier moves were dropped from `steps`.
    skipped: usize,
    ending: String,
    fault: Option<FaultKind<P::Move>>,
    /// Whether a well-formed output is wrong as a whole, as a false `NO` or a wrong count is.
    is_false: bool,
}

impl<P: Puzzle> Story<P> {
    fn new() -> Self {
        Story { steps: VecDeque::new(), skipped: 0, ending: String::new(), fault: None, is_false: false }
    }

    fn of_output(puzzle: &P, format: Format, accept: Accept, output: &str) -> Self {
        let mut story = Self::new();
        match replay(puzzle, format, output, |action, state| story.add(action, state)) {
            Ok(Claim::Route(length)) => story.ending = format!("the route {length}"),
            Ok(_) => story = Self::of_solver(puzzle),
            Err(Fault { message, kind }) => return Story { ending: message, fault: Some(kind), ..story },
        }
        let answer = format.write(puzzle, puzzle.search(|_, _| {}).as_ref());
        if let Verdict::Wrong(why) | Verdict::Partial(_, why) = check(puzzle, format, accept, output, &answer)
        {
            (story.ending, story.is_false) = (why.replace(';', ","), true);
        }
        story
    }

    fn of_solver(puzzle: &P) -> Self {
        let mut story = Self::new();
        let Some(route) = puzzle.search(|_, _| {}) else {
            story.ending = "there is no route".into();
            return story;
        };
        for (action, state) in route.moves.iter().zip(route.states(puzzle)) {
            story.add(*action, &state);
        }
        story.ending = format!("a shortest route {}", Length::of(&route));
        story
    }

    fn add(&mut self, action: P::Move, state: &P::State) {
        if self.steps.len() + 1 == MOST_ROUTE_CELLS {
            self.steps.pop_front();
            self.skipped += 1;
        }
        self.steps.push_back((action, state.clone()));
    }

    /// Marks the fault, if there is one, on the picture of the last state.
    fn mark_fault(&self, frame: &mut Frame, walker: Option<Cell>) {
        match &self.fault {
            None if self.is_false => frame.fault(None, None),
            None => {}
            Some(FaultKind::Illegal(action)) => {
                let is_named = |way: &Direction| way.to_string() == action.to_string();
                frame.fault(walker, Direction::ALL.into_iter().find(is_named));
            }
            Some(FaultKind::Text | FaultKind::NotTheGoal) => frame.fault(walker, None),
        }
    }
}

fn draw_walk<P: Puzzle>(puzzle: &P, start: Cell, story: &Story<P>, search: bool) -> String {
    let mut frame = puzzle.draw(&puzzle.start());
    if search {
        draw_waves(puzzle, &mut frame);
    }
    let walked = story.steps.iter().filter_map(|(_, state)| puzzle.place(state));
    let route: Vec<Cell> = (story.skipped == 0).then_some(start).into_iter().chain(walked).collect();
    if route.len() > 1 {
        frame.cells("route", route.iter().copied());
    }
    story.mark_fault(&mut frame, route.last().copied());
    frame.captioned(&story.ending)
}

/// A wave is a run of states that the search visits at the same cost.
fn draw_waves<P: Puzzle>(puzzle: &P, frame: &mut Frame) {
    let mut visits = Vec::new();
    puzzle.search(|state, cost| {
        if visits.len() < MOST_ROUTE_CELLS {
            visits.extend(puzzle.place(state).map(|cell| (cost, cell)));
        }
    });
    for wave in visits.chunk_by(|one, next| one.0 == next.0) {
        frame.cells("wave", wave.iter().map(|&(_, cell)| cell));
    }
}

fn draw_strip<P: Puzzle>(puzzle: &P, story: &Story<P>) -> String {
    let most = match story.fault {
        Some(_) => MOVE_FRAMES_BEFORE_A_FAULT,
        None => MOST_MOVE_FRAMES,
    };
    let hidden = story.steps.len().saturating_sub(most);
    let mut frames = vec![(puzzle.draw(&puzzle.start()), "start".to_string())];
    for (number, (action, state)) in (story.skipped + 1..).zip(&story.steps).skip(hidden) {
        frames.push((puzzle.draw(state), format!("move {number}: {action}")));
    }
    if let Some((frame, caption)) = frames.last_mut().filter(|_| !story.ending.is_empty()) {
        story.mark_fault(frame, None);
        *caption += &format!("; {}", story.ending);
    }
    frames.iter().map(|(frame, caption)| frame.captioned(caption)).collect()
}

/// The first states that the search visits, for a puzzle with no grid to spread over.
fn draw_search_strip<P: Puzzle>(puzzle: &P) -> String {
    let mut frames = Vec::new();
    puzzle.search(|state, cost| {
        if frames.len() < MOST_SEARCH_FRAMES {
            let caption = format!("visit {}, at cost {cost}", frames.len() + 1);
            frames.push(puzzle.draw(state).captioned(&caption));
        }
    });
    frames.concat()
}
