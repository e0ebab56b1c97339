//! The gadgets beside a user's own column, with no vector and another floor planner.

use halo2_proofs::circuit::floor_planner::V1;
use halo2_proofs::circuit::{Layouter, Value};
use halo2_proofs::pasta::Fp;
use halo2_proofs::plonk::{Advice, Circuit, Column, ConstraintSystem, Error};
use halo2_proofs::sumcheck;
use halo2_vc_gadgets::Gadgets;

use crate::back_ends::BackEnds;

/// The sum of no terms is less than the cell, which has 4 bits.
#[derive(Clone, Copy, Default)]
struct Positive {
    value: Value<Fp>,
    tries_to_load: bool,
}

impl Circuit<Fp> for Positive {
    type Config = (Column<Advice>, Gadgets);
    type FloorPlanner = V1;

    fn without_witnesses(&self) -> Self {
        Self {
            value: Value::unknown(),
            ..*self
        }
    }

    fn configure(meta: &mut ConstraintSystem<Fp>) -> Self::Config {
        let own = meta.advice_column();
        meta.enable_equality(own);
        (own, Gadgets::configure_without_vectors(meta))
    }

    fn synthesize(
        &self,
        (own, gadgets): Self::Config,
        mut layouter: impl Layouter<Fp>,
    ) -> Result<(), Error> {
        if self.tries_to_load {
            gadgets.load(&mut layouter, "leaf", &[self.value])?;
        }
        let cell = layouter.assign_region(
            || "own",
            |mut region| region.assign_advice(|| "value", own, 0, || self.value),
        )?;
        let value = gadgets.range(&mut layouter, &cell, 4)?;
        let zero = gadgets.sum(&mut layouter, &[])?;
        gadgets.less_than(&mut layouter, &zero, &value)
    }
}

#[test]
fn a_cell_of_another_chip_is_checked() {
    let back_ends = BackEnds::new(&Positive::default());
    for (value, holds) in [(1, true), (0, false), (16, false)] {
        let circuit = Positive {
            value: Value::known(Fp::from(value)),
            tries_to_load: false,
        };
        assert_eq!(back_ends.verdicts(circuit, &[], &[]), [holds; 2], "{value}");
    }
}

#[test]
fn loading_needs_a_committed_column() {
    let circuit = Positive {
        tries_to_load: true,
        ..Positive::default()
    };
    let error = sumcheck::mock_check(&circuit, &[&[]], &[]).unwrap_err();
    assert!(
        error.to_string().contains("configured without vectors"),
        "{error}"
    );
}
