//! A committed number is from 0 to a public bound B.
//!
//! ```text
//! r_0 is the number;   (r_j − r_(j+1))·(r_j − r_(j+1) − p_j) = 0 for j < n;   r_n = 0
//! ```
//!
//! The public *piece* `p_j` is the larger half of what the earlier pieces leave of B. They add up to B, and
//! every number up to B is the sum of some of them. So any bound takes only as many rows as it has bits,
//! in one column. The gadgets' range and comparison would make a larger proof.

use ff::PrimeField;
use halo2_proofs::circuit::{Layouter, SimpleFloorPlanner, Value};
use halo2_proofs::committed::{CommittedColumn, Generators};
use halo2_proofs::plonk::{self, Circuit, ConstraintSystem, Selector};
use halo2_proofs::poly::Rotation;

use crate::curve::{Bases, TreeCurve};

#[derive(Clone)]
pub(crate) struct Bounded<C: TreeCurve> {
    /// The number's base, and H.
    generators: Generators<C>,
    /// `r_0` to `r_n`.
    pub(crate) rests: Vec<Value<C::Scalar>>,
}

#[derive(Clone, Copy)]
pub(crate) struct BoundedConfig {
    rests: CommittedColumn,
    step: Selector,
    end: Selector,
}

impl<C: TreeCurve> Bounded<C> {
    /// For commitments `number·base + r·H`, and bounds below `2^bits`.
    pub(crate) fn blank(base: C, bits: usize) -> Self {
        let generators = Generators::from_points(&[base], Bases::<C>::get().blinding);
        Self {
            generators: generators.expect("the base is neither H nor the identity"),
            rests: vec![Value::unknown(); bits + 1],
        }
    }

    fn pieces(&self, mut bound: u128) -> impl Iterator<Item = u128> {
        (1..self.rests.len()).map(move |_| {
            let piece = bound.div_ceil(2);
            bound -= piece;
            piece
        })
    }

    pub(crate) fn instances(&self, bound: u128) -> Vec<Vec<C::Scalar>> {
        vec![self.pieces(bound).map(C::Scalar::from_u128).collect()]
    }

    pub(crate) fn filled(&self, number: u128, bound: u128) -> Self {
        let mut rest = number;
        let mut rests = vec![rest];
        for piece in self.pieces(bound) {
            rest = rest.checked_sub(piece).unwrap_or(rest);
            rests.push(rest);
        }
        let cell = |rest| Value::known(C::Scalar::from_u128(rest));
        Self {
            generators: self.generators.clone(),
            rests: rests.into_iter().map(cell).collect(),
        }
    }
}

impl<C: TreeCurve> Circuit<C::Scalar> for Bounded<C> {
    type Config = BoundedConfig;
    type FloorPlanner = SimpleFloorPlanner;

    fn without_witnesses(&self) -> Self {
        Self {
            generators: self.generators.clone(),
            rests: vec![Value::unknown(); self.rests.len()],
        }
    }

    fn configure(meta: &mut ConstraintSystem<C::Scalar>) -> BoundedConfig {
        let rests = meta.advice_column();
        let config = BoundedConfig {
            rests: CommittedColumn::configure(meta, rests),
            step: meta.selector(),
            end: meta.selector(),
        };
        let pieces = meta.instance_column();
        let (here, next) = (Rotation::cur(), Rotation::next());

        meta.create_gate("a step takes its piece or nothing", |cells| {
            let taken = cells.query_advice(rests, here) - cells.query_advice(rests, next);
            let piece = cells.query_instance(pieces, here);
            [cells.query_selector(config.step) * taken.clone() * (taken - piece)]
        });
        meta.create_gate("nothing is left", |cells| {
            [cells.query_selector(config.end) * cells.query_advice(rests, here)]
        });
        config
    }

    fn synthesize(
        &self,
        config: BoundedConfig,
        mut layouter: impl Layouter<C::Scalar>,
    ) -> Result<(), plonk::Error> {
        // The only region starts at row 0, where the instance column does.
        layouter.assign_region(
            || "bounded number",
            |mut region| {
                (config.rests).load_with(&mut region, 0, &self.generators, &self.rests[..1])?;
                for (row, &rest) in self.rests.iter().enumerate().skip(1) {
                    config.step.enable(&mut region, row - 1)?;
                    region.assign_advice(|| "rest", config.rests.column(), row, || rest)?;
                }
                config.end.enable(&mut region, self.rests.len() - 1)
            },
        )
    }
}

#[cfg(test)]
mod tests {
    use halo2_proofs::committed::Opening;
    use halo2_proofs::sumcheck::mock_check;
    use pasta_curves::Fp;

    use super::*;
    use crate::Vesta;

    #[test]
    fn exactly_the_numbers_up_to_the_bound_fit() {
        let blank = Bounded::blank(Bases::<Vesta>::get().key, 4);
        for bound in 0..16 {
            let pieces = &blank.instances(bound)[0];
            assert_eq!(pieces.iter().sum::<Fp>(), Fp::from_u128(bound));
            for number in 0..18 {
                let opening = Opening::with_blind(&[Fp::from_u128(number)], 0.into());
                let verdict = mock_check(&blank.filled(number, bound), &[pieces], &[opening]);
                assert_eq!(verdict.is_ok(), number <= bound, "{number}, {bound}");
            }
        }
    }
}
