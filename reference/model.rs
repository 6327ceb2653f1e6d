//! The text interface through which Minos asks a puzzle for anything.
//!
//! | verb | its own options | reply |
//! | --- | --- | --- |
//! | `generate` | a generator's name and settings, and `seed=N` | An input. The generator `sample size=N` gives varied ones that grow as N goes from 1 to 100. |
//! | `validate` | | A line `NAME VALUE LEAST GREATEST` for each measured quantity. Only this verb is strict about spacing. |
//! | `solve` | | The answer. |
//! | `check` | `accept=shortest`, `valid` or `partial` | A line `accepted`, `wrong`, `partial SHARE` or `broken`, then the message. `broken` means that the stored answer is wrong. The share is the least cost divided by the route's. |
//! | `shrink` | | Smaller legal inputs, boldest step first, separated by form feeds: at most 2,000, and 6 MiB in all. |
//! | `scene` | `search`, to show the search too | A [scene](crate::scene) of the input and the output, which may be empty or wrong. |
//!
//! Every verb also takes the form of the answers. Where moves have costs, the count is their sum.
//!
//! | option | with a route | with none, unless `none=WORD` is given |
//! | --- | --- | --- |
//! | `output=count-and-route` (the default) | the count, then the moves | `impossible` |
//! | `output=route` | the moves | `X` |
//! | `output=count` | the count | `-1` |
//! | `output=yes-no` | `YES` | `NO` |
//!
//! ```
//! use minos_judge::model::{Question, find};
//!
//! let maze = find("maze").expect("it is bundled");
//! let reply = maze(&Question {
//!     verb: "check",
//!     options: &["output=route", "accept=shortest"],
//!     input: "2 2\nS.\nE.\n",
//!     output: "RDL\n",
//!     answer: "D\n",
//! })?;
//! assert_eq!(reply, "wrong\nthe route is legal but has 3 moves; the shortest has 1 move\n");
//! # Ok::<(), String>(())
//! ```

use std::collections::HashSet;

use crate::judging::{ACCEPT, Format, check, illustrate};
use crate::toolkit::quote;
use crate::{Jugs, Maze, Options, Puzzle, Reader, Rng, SlidingPuzzle};

const LARGEST_SAMPLE: usize = 100;
const MOST_NEIGHBOURS: usize = 2_000;
const MOST_NEIGHBOUR_BYTES: usize = 6 << 20;
/// Illegal neighbours cost time too.
const MOST_BYTES_TRIED: usize = 4 * MOST_NEIGHBOUR_BYTES;

/// Replies to a question, or gives the reason why not, such as an invalid input or a bad option.
pub type Model = fn(&Question) -> Result<String, String>;

/// One request to a model. Fields that the verb does not use may be empty.
#[derive(Clone, Copy, Debug, Default)]
pub struct Question<'a> {
    /// What is asked.
    pub verb: &'a str,
    /// The problem's options, then the verb's own.
    pub options: &'a [&'a str],
    /// A test's input.
    pub input: &'a str,
    /// What the contestant printed.
    pub output: &'a str,
    /// The stored answer.
    pub answer: &'a str,
}

const BUNDLED: [(&str, Model); 3] =
    [("maze", answer::<Maze>), ("sliding-puzzle", answer::<SlidingPuzzle>), ("jugs", answer::<Jugs>)];

/// The bundled model with this name.
pub fn find(name: &str) -> Option<Model> {
    let found = BUNDLED.iter().find(|(bundled, _)| *bundled == name);
    found.map(|&(_, model)| model)
}

/// The names of the bundled models.
pub fn names() -> impl Iterator<Item = &'static str> {
    BUNDLED.iter().map(|&(name, _)| name)
}

/// The [`Model`] of the puzzle `P`.
pub fn answer<P: Puzzle>(question: &Question) -> Result<String, String> {
    let mut options = Options::new(question.options);
    let format = Format::from_options(&mut options)?;
    let accept = options.choice("accept", &ACCEPT)?;
    let puzzle = || P::parse(question.input);
    let reply = match question.verb {
        "generate" => generate::<P>(&mut options)?,
        "validate" => validate::<P>(question.input)?,
        "solve" => solve(&puzzle()?, format),
        "check" => check(&puzzle()?, format, accept, question.output, question.answer).to_string(),
        "shrink" => shrink(&puzzle()?, question.input),
        "scene" => illustrate(&puzzle()?, format, accept, question.output, options.flag("search")),
        verb => {
            return Err(format!(
                "unknown verb {}; use generate, validate, solve, check, shrink or scene",
                quote(verb)
            ));
        }
    };
    options.finish()?;
    Ok(reply)
}

fn generate<P: Puzzle>(options: &mut Options) -> Result<String, String> {
    let seed = options.text("seed").unwrap_or("0");
    let bad_seed = |_| format!("seed is {}; give a whole number below 2^64", quote(seed));
    let rng = &mut Rng::new(seed.parse().map_err(bad_seed)?);
    match options.bare_word() {
        Some("sample") => {
            let size = match options.range("size", 1..=usize::MAX)? {
                Some(sizes) => rng.between(sizes).min(LARGEST_SAMPLE),
                None => rng.between(1..=LARGEST_SAMPLE),
            };
            P::sample(size, rng)
        }
        Some(kind) => P::generate(kind, options, rng),
        None => Err("no generator is named; start with one, as in `sample size=10`".into()),
    }
}

fn validate<P: Puzzle>(input: &str) -> Result<String, String> {
    let mut reader = Reader::strict(input);
    let puzzle = reader.read_all(P::read)?;
    let mut measures = reader.measures().to_string();
    if let Some(longest) = P::LONGEST
        && let Some(route) = puzzle.search(|_, _| {})
    {
        measures += &format!("moves {} 0 {longest}\n", route.moves.len());
    }
    Ok(measures)
}

fn solve<P: Puzzle>(puzzle: &P, format: Format) -> String {
    format.write(puzzle, puzzle.search(|_, _| {}).as_ref())
}

fn shrink<P: Puzzle>(puzzle: &P, input: &str) -> String {
    let mut seen = HashSet::from([input.to_string()]);
    let mut neighbours = Vec::new();
    let (mut tried, mut kept) = (0, 0);
    for neighbour in puzzle.smaller(input) {
        let bytes = neighbour.len() + 1;
        tried += bytes;
        let full = neighbours.len() == MOST_NEIGHBOURS || kept + bytes > MOST_NEIGHBOUR_BYTES;
        if full || tried > MOST_BYTES_TRIED {
            break;
        }
        if seen.insert(neighbour.clone()) && Reader::strict(&neighbour).read_all(P::read).is_ok() {
            kept += bytes;
            neighbours.push(neighbour);
        }
    }
    neighbours.join("\x0c")
}
