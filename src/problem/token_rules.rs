//! The flags of the token checker, which are those of the ICPC default validator.

use anyhow::{Context, Result, bail, ensure};

#[derive(Clone, Copy, Debug, Default)]
pub struct TokenRules {
    pub case_sensitive: bool,
    pub space_sensitive: bool,
    pub absolute_tolerance: Option<f64>,
    pub relative_tolerance: Option<f64>,
    /// Not a flag of the format: an error of exactly the tolerance passes, and two integers must be equal.
    pub exact_numbers: bool,
}

impl TokenRules {
    pub fn parse(flags: &[String]) -> Result<Self> {
        let mut rules = Self::default();
        let mut flags = flags.iter();
        while let Some(flag) = flags.next() {
            let mut set = |tolerances: &mut [&mut Option<f64>]| {
                let value = flags.next().and_then(|value| value.parse::<f64>().ok());
                let value = value.filter(|value| value.is_finite() && *value >= 0.0);
                let value =
                    value.with_context(|| format!("`{flag}` needs a number of 0 or more after it"))?;
                for tolerance in tolerances {
                    ensure!(tolerance.replace(value).is_none(), "`{flag}` sets a tolerance twice; keep one");
                }
                Ok(())
            };
            match flag.as_str() {
                "case_sensitive" => rules.case_sensitive = true,
                "space_change_sensitive" => rules.space_sensitive = true,
                "float_absolute_tolerance" => set(&mut [&mut rules.absolute_tolerance])?,
                "float_relative_tolerance" => set(&mut [&mut rules.relative_tolerance])?,
                "float_tolerance" => {
                    set(&mut [&mut rules.absolute_tolerance, &mut rules.relative_tolerance])?
                }
                _ => bail!("`{flag}` is not a flag of the default validator; remove it, or add a validator"),
            }
        }
        Ok(rules)
    }

    pub fn compares_numbers(&self) -> bool {
        self.absolute_tolerance.or(self.relative_tolerance).is_some()
    }

    pub fn tolerates(&self, got: f64, expected: f64) -> bool {
        // Reading decimals into binary moves each by up to half a unit in its last place.
        let is_lenient = self.exact_numbers && self.absolute_tolerance != Some(0.0);
        let rounding = if is_lenient { 2.0 * f64::EPSILON * got.abs().max(expected.abs()) } else { 0.0 };
        let error = (got - expected).abs() - rounding;
        self.absolute_tolerance.is_some_and(|tolerance| error <= tolerance)
            || self.relative_tolerance.is_some_and(|tolerance| error <= tolerance * expected.abs())
    }
}
