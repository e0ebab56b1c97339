//! Committed attributes meet some [`Condition`]s, whose numbers are constants of the key.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use ff::PrimeField;
use halo2_proofs::circuit::{Layouter, SimpleFloorPlanner, Value};
use halo2_proofs::plonk::{self, Circuit, ConstraintSystem};
use halo2_vc_gadgets::Gadgets;

use crate::condition::Test;
use crate::{ATTRIBUTES_LABEL, Condition};

#[derive(Clone)]
pub(crate) struct Conditions<F> {
    /// They fit the attributes.
    pub(crate) conditions: Vec<Condition>,
    pub(crate) attributes: Vec<Value<F>>,
}

impl<F: PrimeField> Conditions<F> {
    pub(crate) fn blank(conditions: &[Condition], attributes: usize) -> Self {
        Self {
            conditions: conditions.to_vec(),
            attributes: vec![Value::unknown(); attributes],
        }
    }

    /// The gadgets have an instance column, of which this uses nothing.
    pub(crate) fn instances() -> Vec<Vec<F>> {
        vec![Vec::new()]
    }
}

impl<F: PrimeField> Circuit<F> for Conditions<F> {
    type Config = Gadgets;
    type FloorPlanner = SimpleFloorPlanner;

    fn without_witnesses(&self) -> Self {
        Self::blank(&self.conditions, self.attributes.len())
    }

    fn configure(meta: &mut ConstraintSystem<F>) -> Gadgets {
        Gadgets::configure(meta)
    }

    fn synthesize(
        &self,
        gadgets: Gadgets,
        mut layouter: impl Layouter<F>,
    ) -> Result<(), plonk::Error> {
        let layouter = &mut layouter;
        let cells = gadgets.load(layouter, ATTRIBUTES_LABEL, &self.attributes)?;
        let mut numbers = BTreeMap::new();
        for Condition { attribute, test } in &self.conditions {
            let number = match numbers.entry(attribute) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => {
                    new.insert(gadgets.range(layouter, &cells[*attribute], 64)?)
                }
            };
            match test {
                &Test::AtLeast(least) => {
                    let least = gadgets.constant(layouter, least.into())?;
                    gadgets.at_most(layouter, &least, number)?;
                }
                &Test::AtMost(most) => {
                    let most = gadgets.constant(layouter, most.into())?;
                    gadgets.at_most(layouter, number, &most)?;
                }
                Test::OneOf(values) => {
                    let mut set = Vec::new();
                    for &value in values {
                        set.push(gadgets.constant(layouter, value.into())?.cell().clone());
                    }
                    gadgets.one_of(layouter, number.cell(), &set)?;
                }
            }
        }
        Ok(())
    }
}
