//! The search spreading over a grid in waves, and then its route traced back.

use super::grid::Scale;
use super::paths::Runs;
use super::scene::{Frame, Role};
use super::style::{self, Clock, FLOOR, FRONTIER, VISITED, WALL};

/// Waves are joined into this many beats at most, which keeps a large picture small.
const MOST_BEATS: usize = 60;
const SECONDS_A_BEAT: f64 = 0.35;
const MOST_SECONDS_SPREADING: f64 = 6.0;
const SECONDS_A_MOVE: f64 = 0.12;
const MOST_SECONDS_TRACING: f64 = 2.5;
/// Cells of this many pixels bear the number of their wave.
const NUMBERED: f64 = 28.0;

pub struct Timing {
    /// `None` in a still picture.
    clock: Option<Clock>,
    beats: usize,
    /// The seconds at which the spreading and the tracing end.
    spread: f64,
    traced: f64,
}

impl Timing {
    pub fn of(frame: &Frame, animated: bool) -> Self {
        let beats = frame.waves.len().min(MOST_BEATS);
        let spread = (beats as f64 * SECONDS_A_BEAT).min(MOST_SECONDS_SPREADING);
        let traced = spread + (frame.route.len() as f64 * SECONDS_A_MOVE).min(MOST_SECONDS_TRACING);
        Self { clock: animated.then(|| Clock::resting_after(traced)), beats, spread, traced }
    }

    /// In cells. Walls are drawn on top, so a run goes on beneath them.
    pub fn waves(&self, frame: &Frame) -> String {
        let first_waves = first_waves(frame);
        let open = frame.cells().filter(|(_, cell)| cell.role != Role::Wall).map(|(place, _)| place);
        let beat_of = |place| first_waves[frame.index(place)].map(|wave| self.beat_of(frame, wave));
        let open: Vec<_> = open.map(|place| (place, beat_of(place))).collect();
        let mut beats = vec![Runs::default(); self.beats];
        for run in open.chunk_by(|(left, beat), (right, next)| left.0 == right.0 && beat == next) {
            if let ((first, Some(beat)), (last, _)) = (run[0], run[run.len() - 1]) {
                beats[beat].add(first, last.1);
            }
        }
        let flash = |beat: usize| {
            let colours =
                [(0.0, FLOOR), (self.second_of(beat), FRONTIER), (self.second_of(beat + 1), VISITED)];
            self.clock.map(|clock| clock.switch("stroke", &colours)).unwrap_or_default()
        };
        beats.iter().enumerate().map(|(beat, runs)| runs.stroked(VISITED, &flash(beat))).collect()
    }

    /// In pixels. They tell the order of the search without colour or motion.
    pub fn numbers(&self, frame: &Frame, scale: Scale) -> String {
        if scale.cell < NUMBERED {
            return String::new();
        }
        let mut beats = vec![String::new(); self.beats];
        for ((place, cell), wave) in frame.cells().zip(first_waves(frame)) {
            if let Some(wave) = wave.filter(|_| cell.label.is_empty()) {
                let (x, y) = scale.centre(place);
                let corner = (x - scale.cell * 0.28, y - scale.cell * 0.3);
                beats[self.beat_of(frame, wave)] +=
                    &style::text(corner, scale.cell * 0.27, WALL, &wave.to_string());
            }
        }
        beats.iter().enumerate().map(|(beat, numbers)| self.from(self.second_of(beat), numbers)).collect()
    }

    /// What a path of this length holds, in order to be drawn gradually.
    pub fn trace(&self, length: f64) -> String {
        let (dash, gap) = (length.ceil(), length.ceil() + 1.0);
        let (unseen, whole) = (format!("0 {gap}"), format!("{dash} {gap}"));
        let glide =
            |clock: Clock| clock.glide("stroke-dasharray", (self.spread, &unseen), (self.traced, &whole));
        self.clock.map(glide).unwrap_or_default()
    }

    pub fn at_the_end(&self, shapes: &str) -> String {
        self.from(self.traced, shapes)
    }

    fn from(&self, second: f64, shapes: &str) -> String {
        let clock = self.clock.filter(|_| !shapes.is_empty());
        clock.map_or_else(|| shapes.to_owned(), |clock| clock.reveal(shapes, second))
    }

    fn beat_of(&self, frame: &Frame, wave: usize) -> usize {
        wave * self.beats / frame.waves.len()
    }

    fn second_of(&self, beat: usize) -> f64 {
        self.spread * beat as f64 / self.beats as f64
    }
}

/// For each cell, the first wave that reaches it.
fn first_waves(frame: &Frame) -> Vec<Option<usize>> {
    let mut first = vec![None; frame.rows * frame.columns];
    for (wave, places) in frame.waves.iter().enumerate() {
        for &place in places {
            first[frame.index(place)].get_or_insert(wave);
        }
    }
    first
}
