//! Plans `Σ c_i·P_i` for many small coefficients, at about two additions a term and with no doubling.
//!
//! For any unit u, `c·P + d·Q = (c − u·d)·P + d·(Q + u·P)`. So one addition shortens a coefficient by
//! another, as in Bos and Coster's method. Coefficients are Eisenstein integers `a + b·ω`, and when they
//! crowd a small hexagon, the longest is almost always the sum of two others up to units. Two steps then
//! leave nothing of it. For example, `5·P + 4·Q + R = 4·(Q + P) + (R + P)`.
//!
//! Planning costs more than adding, so it pays only when many sums have the same coefficients.

use std::collections::HashMap;

use crate::vector::digits::{System, Unit};

/// `a + b·ω`, where `ω² + ω + 1 = 0`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Coefficient {
    pub(super) a: i32,
    pub(super) b: i32,
}

/// `P[target] += unit·P[source]`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Step {
    pub(super) target: usize,
    pub(super) source: usize,
    pub(super) unit: Unit,
}

impl Coefficient {
    const ZERO: Self = Self { a: 0, b: 0 };
    pub(super) const ONE: Self = Self { a: 1, b: 0 };

    pub(super) fn times(self, unit: Unit) -> Self {
        let (a, b) = unit.times((self.a, self.b));
        Self { a, b }
    }

    /// The square of its length.
    fn norm(self) -> i32 {
        self.a * self.a - self.a * self.b + self.b * self.b
    }
}

/// Rounds of steps that leave the sum in `P[0]`, whose coefficient must be 1. The steps of a round have
/// different targets, and all read before any writes.
///
/// Among ordinary integers, every b must be 0.
pub(super) fn plan(coefficients: &[Coefficient], system: System) -> Vec<Vec<Step>> {
    assert_eq!(coefficients[0], Coefficient::ONE);
    let mut planner = Planner {
        coefficients: coefficients.to_vec(),
        system,
        owners: HashMap::new(),
        rounds: Vec::new(),
        ready: vec![0; coefficients.len()],
    };
    (0..coefficients.len()).for_each(|term| planner.enter(term));
    loop {
        let norm = |&term: &usize| planner.coefficients[term].norm();
        match (1..coefficients.len()).max_by_key(norm) {
            Some(longest) if norm(&longest) > 0 => planner.shorten(longest),
            _ => return planner.rounds,
        }
    }
}

struct Planner {
    /// Those that are not zero differ, even up to units.
    coefficients: Vec<Coefficient>,
    system: System,
    /// For each unit times a term's coefficient, the step that takes it from any other's.
    owners: HashMap<Coefficient, Step>,
    rounds: Vec<Vec<Step>>,
    /// For each point, the first round in which it may be read or written.
    ready: Vec<usize>,
}

impl Planner {
    /// Takes note of a term's coefficient, or hands the term to another with the same one.
    fn enter(&mut self, term: usize) {
        let coefficient = self.coefficients[term];
        if let Some(&step) = self.owners.get(&coefficient) {
            self.take(Step {
                source: term,
                ..step
            });
        } else if coefficient != Coefficient::ZERO {
            for step in steps(term, term, self.system) {
                self.owners.insert(self.subtrahend(step), step);
            }
        }
    }

    /// Takes the step that leaves another term's coefficient, or else the shortest. Since 1 is among
    /// the others, that is shorter than it was.
    fn shorten(&mut self, source: usize) {
        for step in steps(source, source, self.system) {
            self.owners.remove(&self.subtrahend(step));
        }
        // Each term starts with other targets, so that steps can share rounds.
        let all = || {
            let others = (source + 1..self.coefficients.len()).chain(0..source);
            let targets = others.filter(|&term| self.coefficients[term] != Coefficient::ZERO);
            targets.flat_map(|target| steps(target, source, self.system))
        };
        let finishes = |step: &Step| self.owners.contains_key(&self.remainder(*step));
        // A rotation costs a multiplication.
        let cheapest = all().find(|step| step.unit.rotation() == 0 && finishes(step));
        let shortest = || all().min_by_key(|step| (!finishes(step), self.remainder(*step).norm()));
        let step = cheapest.or_else(shortest);
        self.take(step.expect("the first term is always a target"));
        self.enter(source);
    }

    fn take(&mut self, step: Step) {
        self.coefficients[step.source] = self.remainder(step);
        let round = self.ready[step.source].max(self.ready[step.target]);
        self.ready[step.source] = round;
        self.ready[step.target] = round + 1;
        if round == self.rounds.len() {
            self.rounds.push(Vec::new());
        }
        self.rounds[round].push(step);
    }

    /// `u·d`.
    fn subtrahend(&self, step: Step) -> Coefficient {
        self.coefficients[step.target].times(step.unit)
    }

    /// `c − u·d`.
    fn remainder(&self, step: Step) -> Coefficient {
        let (whole, part) = (self.coefficients[step.source], self.subtrahend(step));
        Coefficient {
            a: whole.a - part.a,
            b: whole.b - part.b,
        }
    }
}

/// One for each unit.
fn steps(target: usize, source: usize, system: System) -> impl Iterator<Item = Step> {
    let units = Unit::all().filter(move |unit| unit.rotation() < system.rotations());
    units.map(move |unit| Step {
        target,
        source,
        unit,
    })
}

#[cfg(test)]
mod tests {
    use ff::{Field, WithSmallOrderMulGroup};
    use pasta_curves::Fp;
    use rand_chacha::ChaCha8Rng;
    use rand_core::{Rng, SeedableRng};

    use super::*;
    use crate::testing::scalars;

    /// Runs the plan on field elements in place of points, and returns its number of steps.
    fn check(len: usize, bound: u32, system: System) -> usize {
        let mut rng = ChaCha8Rng::seed_from_u64(len as u64);
        let mut draw = || (rng.next_u32() % (2 * bound + 1)) as i32 - bound as i32;
        let mut coefficients = vec![Coefficient::ONE];
        coefficients.resize_with(len, || Coefficient {
            a: draw(),
            b: draw() * i32::from(system == System::Eisenstein),
        });
        let lift = |x: i32| Fp::from((x + 4096) as u64) - Fp::from(4096);
        let value = |c: Coefficient| lift(c.a) + lift(c.b) * Fp::ZETA;
        let mut points = scalars(len, 1);
        let plain: Fp = (coefficients.iter().zip(&points).map(|(&c, p)| value(c) * p)).sum();

        let rounds = plan(&coefficients, system);
        for round in &rounds {
            let before = points.clone();
            for step in round {
                let unit = Fp::ZETA.pow_vartime([step.unit.rotation() as u64]);
                let unit = if step.unit.is_negative() { -unit } else { unit };
                points[step.target] = before[step.target] + unit * before[step.source];
            }
        }
        assert_eq!(points[0], plain);
        rounds.concat().len()
    }

    #[test]
    fn a_plan_gives_the_plain_sum() {
        for len in [1, 2, 3, 20, 150] {
            for bound in [0, 1, 3, 64, 4000] {
                check(len, bound, System::Binary);
                check(len, bound, System::Eisenstein);
            }
        }
    }

    #[test]
    fn crowded_coefficients_take_about_two_steps_each() {
        assert!(check(134, 64, System::Eisenstein) < 2 * 134 + 30);
    }
}
