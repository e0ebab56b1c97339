//! A measured figure, and the bound that it should keep to.

use std::fmt;

use serde::Serialize;

#[derive(Serialize)]
pub struct Target {
    name: String,
    figure: f64,
    #[serde(flatten)]
    bound: Bound,
    met: bool,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
enum Bound {
    AtMost(f64),
    AtLeast(f64),
}

impl Target {
    pub fn at_most(limit: f64, name: impl Into<String>, figure: f64) -> Self {
        Self {
            name: name.into(),
            figure,
            bound: Bound::AtMost(limit),
            met: figure <= limit,
        }
    }

    pub fn at_least(limit: f64, name: impl Into<String>, figure: f64) -> Self {
        Self {
            name: name.into(),
            figure,
            bound: Bound::AtLeast(limit),
            met: figure >= limit,
        }
    }

    pub fn is_met(&self) -> bool {
        self.met
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, figure, .. } = self;
        let (side, limit) = match self.bound {
            Bound::AtMost(limit) => ("most", limit),
            Bound::AtLeast(limit) => ("least", limit),
        };
        let verdict = if self.is_met() { "met" } else { "missed" };
        let decimals = if figure.fract() == 0.0 { 0 } else { 2 };
        write!(
            f,
            "{name}: {figure:.decimals$}, target at {side} {limit}: {verdict}"
        )
    }
}
