//! The kinds of input that a setter would try.

use minos_judge::Rng;

use super::graph::Outline;

#[derive(Clone, Copy)]
pub struct Style {
    pub sizes: Sizes,
    pub values: Values,
    /// How often, in percent, a value repeats an earlier one.
    pub ties: usize,
    pub trend: Trend,
    pub outline: Outline,
    /// A slot, and the end of its range that it is to reach.
    pub pin: Option<(usize, usize)>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Sizes {
    Smallest,
    Largest,
    /// At most this much above the least.
    UpTo(usize),
    /// Each number of digits is as likely as any other.
    AnyScale,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Values {
    Least,
    Greatest,
    /// At either bound, or next to it.
    Ends,
    /// At most this far from zero, or from the bound that is nearest to it.
    Near(usize),
    Negative(usize),
    AnyScale,
    Uniform,
    Mixed,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Trend {
    Random,
    Rising,
    Falling,
}

const fn style(sizes: Sizes, values: Values, ties: usize, trend: Trend, outline: Outline) -> Style {
    Style { sizes, values, ties, trend, outline, pin: None }
}

/// The first tests of a group. Tests for the bounds that they miss come after the first [`BEFORE_BOUNDS`].
pub const PLANNED: [Style; 14] = {
    use {Outline::*, Sizes::*, Trend::Falling, Trend::Rising, Values::*};
    const ANY: Trend = Trend::Random;
    [
        style(Smallest, Least, 0, ANY, Path),
        style(Largest, Greatest, 0, ANY, Path),
        style(UpTo(6), Near(2), 40, ANY, Random),
        style(Largest, Uniform, 0, ANY, Random),
        style(UpTo(6), Negative(9), 0, ANY, Star),
        style(UpTo(4), Near(0), 0, ANY, Random),
        style(Largest, Uniform, 0, Falling, Star),
        style(UpTo(8), Near(20), 0, Rising, Path),
        style(UpTo(6), Near(9), 100, ANY, Random),
        style(Largest, Least, 0, ANY, Random),
        style(UpTo(8), Ends, 0, ANY, Random),
        style(UpTo(8), Near(20), 0, Falling, Star),
        style(Largest, Uniform, 0, Rising, Path),
        style(Smallest, Greatest, 0, ANY, Random),
    ]
};
pub const BEFORE_BOUNDS: usize = 2;

impl Style {
    /// For a test. Most are small, since most bugs show there.
    pub fn for_test(rng: &mut Rng) -> Self {
        let size = rng.between(4..=30);
        let sizes = [Sizes::UpTo(size / 3), Sizes::UpTo(size), Sizes::UpTo(size / 3), Sizes::AnyScale];
        Self { sizes: sizes[rng.between(0..=3)], ..Self::for_search(size, rng) }
    }

    /// `size` is from 1 to 100.
    pub fn for_search(size: usize, rng: &mut Rng) -> Self {
        let most = if size > 50 { size * size / 8 } else { 1 + size / 2 };
        let values = match rng.between(1..=20) {
            1..=6 => Values::Near(rng.between(1..=3)),
            7..=11 => Values::Near(2 + size),
            12 => Values::Negative(2 + size),
            13 => Values::Ends,
            14..=15 => Values::AnyScale,
            16..=17 => Values::Uniform,
            _ => Values::Mixed,
        };
        let trend =
            [Trend::Rising, Trend::Falling].get(rng.between(0..=11)).copied().unwrap_or(Trend::Random);
        let outline =
            [Outline::Path, Outline::Star].get(rng.between(0..=7)).copied().unwrap_or(Outline::Random);
        style(Sizes::UpTo(most), values, [0, 0, 15, 40][rng.between(0..=3)], trend, outline)
    }

    /// The ways to reach one end of a slot, the cheapest first.
    pub fn reaching(slot: usize, side: usize) -> impl Iterator<Item = Self> {
        let sizes = [Sizes::UpTo(5), Sizes::Smallest, Sizes::Largest].into_iter();
        let values = [Values::Mixed, Values::Least, Values::Greatest];
        sizes.flat_map(move |sizes| {
            values.map(|values| Self {
                pin: Some((slot, side)),
                ..style(sizes, values, 0, Trend::Random, Outline::Random)
            })
        })
    }
}

/// A number in the range, whose width fits 64 bits.
pub fn uniform(rng: &mut Rng, low: i128, high: i128) -> i128 {
    low + rng.between(0..=(high - low) as usize) as i128
}

fn any_scale(rng: &mut Rng, most: i128) -> i128 {
    1 << rng.between(0..=(128 - most.leading_zeros()) as usize)
}

impl Sizes {
    pub fn pick(self, rng: &mut Rng, low: i128, high: i128) -> i128 {
        let most = match self {
            Self::Smallest => 0,
            Self::Largest => return high,
            Self::UpTo(most) => most as i128,
            Self::AnyScale => any_scale(rng, high - low),
        };
        let high = high.min(low + most);
        uniform(rng, low, high).max(uniform(rng, low, high))
    }
}

impl Values {
    /// The part of the range to draw from. `unit` is the step that counts as 1.
    pub fn window(self, rng: &mut Rng, low: i128, high: i128, unit: i128) -> (i128, i128) {
        let centre = 0.clamp(low, high);
        let around = |reach: i128| ((centre - reach).max(low), (centre + reach).min(high));
        match self {
            Self::Least => (low, low),
            Self::Greatest => (high, high),
            Self::Ends => {
                let end = [low, high, low, high, low + 1, high - 1][rng.between(0..=5)].clamp(low, high);
                (end, end)
            }
            Self::Negative(reach) if low < 0 => (around(reach as i128 * unit).0.min(-1), high.min(-1)),
            Self::Near(reach) | Self::Negative(reach) => around(reach as i128 * unit),
            Self::AnyScale => around(any_scale(rng, high - low)),
            Self::Uniform => (low, high),
            Self::Mixed => {
                let kinds = [Self::Near(1), Self::Near(9), Self::Ends, Self::AnyScale, Self::Uniform];
                kinds[rng.between(0..=4)].window(rng, low, high, unit)
            }
        }
    }
}
