//! The puzzle. Minos builds this file with `rustc`; what it can use is the `minos_judge` library.

use minos_judge::model::{Model, answer};
use minos_judge::{Options, Puzzle, Reader, Rng};

/// What Minos calls.
pub const MODEL: Model = answer::<Calculator>;

const LARGEST: usize = 999;

struct Calculator {
    start: usize,
    target: usize,
}

impl Puzzle for Calculator {
    /// The number on the display.
    type State = usize;
    type Move = char;

    fn read(input: &mut Reader) -> Result<Self, String> {
        let start = input.measure("start", 0..=LARGEST)?;
        let target = input.measure("target", 0..=LARGEST)?;
        input.end_line()?;
        Ok(Calculator { start, target })
    }

    fn start(&self) -> usize {
        self.start
    }

    fn is_goal(&self, shown: &usize) -> bool {
        *shown == self.target
    }

    fn moves(&self) -> &[char] {
        &['P', 'M', 'T']
    }

    fn step(&self, shown: &usize, key: char) -> Option<usize> {
        let next = match key {
            'P' => shown + 1,
            'M' => shown.checked_sub(1)?,
            _ => shown * 2,
        };
        (next <= LARGEST).then_some(next)
    }

    /// Inputs that grow with `size`, from 1 to 100, for `minos stress` and the call `sample size=N`.
    fn sample(size: usize, rng: &mut Rng) -> Result<String, String> {
        let most = LARGEST.min(10 * size);
        Ok(format!("{} {}\n", rng.between(0..=most), rng.between(0..=most)))
    }

    /// The other generator calls in problem.toml.
    fn generate(kind: &str, options: &mut Options, rng: &mut Rng) -> Result<String, String> {
        if kind != "pair" {
            return Err(format!("there is no generator {kind:?}; use pair or sample"));
        }
        let start = options.number("start", 0..=LARGEST, rng)?;
        let target = options.number("target", 0..=LARGEST, rng)?;
        Ok(format!("{start} {target}\n"))
    }
}
