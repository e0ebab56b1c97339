//! A level whose parent also holds weights, and which gives out the weight d of the child that it selects.
//!
//! ```text
//! (c_(i+1) − c_i)·(d_i − weight_i) = 0  and  d_(i+1) = d_i,  for i < arity
//! ```
//!
//! The carry first moves at the child's own slot, so d is that slot's weight. The weights and d are
//! committed vectors. d is repeated on every row, so its commitment is `d·U + r·H` for `U = Σ u[i]`.

use ff::Field;
use group::Group;
use halo2_arith::to_affine_vartime;
use halo2_proofs::circuit::{Layouter, SimpleFloorPlanner, Value};
use halo2_proofs::committed::CommittedColumn;
use halo2_proofs::plonk::{self, Circuit, ConstraintSystem};
use halo2_proofs::poly::Rotation;

use super::{Config, Level};
use crate::curve::{Bases, NODE_LABEL, NodeCurve, WEIGHT_LABEL};

/// Above height 1, the weights and d are all zero.
#[derive(Clone)]
pub(crate) struct WeightedLevel<C: NodeCurve> {
    pub(crate) level: Level<C>,
    /// One for each slot.
    pub(crate) weights: Vec<Value<C::Scalar>>,
    /// d, once for each row of the carry.
    pub(crate) selected: Vec<Value<C::Scalar>>,
}

#[derive(Clone, Copy)]
pub(crate) struct WeightedConfig {
    level: Config,
    weights: CommittedColumn,
    selected: CommittedColumn,
}

impl<C: NodeCurve> WeightedLevel<C> {
    pub(crate) fn blank(arity: usize) -> Self {
        Self {
            level: Level::blank(arity),
            weights: vec![Value::unknown(); arity],
            selected: vec![Value::unknown(); arity + 1],
        }
    }

    /// U.
    pub(crate) fn unit(arity: usize) -> C {
        let generators = Bases::<C>::get().node_generators(arity + 1);
        let points = generators.points()[..=arity].iter();
        to_affine_vartime(&[points.fold(C::Curve::identity(), |sum, point| sum + point)])[0]
    }
}

impl<C: NodeCurve> Circuit<C::Scalar> for WeightedLevel<C> {
    type Config = WeightedConfig;
    type FloorPlanner = SimpleFloorPlanner;

    fn without_witnesses(&self) -> Self {
        Self::blank(self.level.arity)
    }

    fn configure(meta: &mut ConstraintSystem<C::Scalar>) -> WeightedConfig {
        let level = Level::<C>::configure(meta);
        let (weights, selected) = (meta.advice_column(), meta.advice_column());
        let config = WeightedConfig {
            level,
            weights: CommittedColumn::configure(meta, weights),
            selected: CommittedColumn::configure(meta, selected),
        };
        let (here, next) = (Rotation::cur(), Rotation::next());

        meta.create_gate("the carry changes only at the selected weight", |cells| {
            let [c, c_next] = [here, next].map(|row| cells.query_advice(level.carry, row));
            let [d, weight] = [selected, weights].map(|column| cells.query_advice(column, here));
            [cells.query_selector(level.carry_step) * (c_next - c) * (d - weight)]
        });
        meta.create_gate("the selected weight is the same on every row", |cells| {
            let [d, d_next] = [here, next].map(|row| cells.query_advice(selected, row));
            [cells.query_selector(level.carry_step) * (d_next - d)]
        });
        config
    }

    fn synthesize(
        &self,
        config: WeightedConfig,
        mut layouter: impl Layouter<C::Scalar>,
    ) -> Result<(), plonk::Error> {
        layouter.assign_region(
            || "level with weights",
            |mut region| {
                self.level.assign(&config.level, &mut region)?;
                (config.weights).load(&mut region, 0, WEIGHT_LABEL, &self.weights)?;
                (config.selected).load(&mut region, 0, NODE_LABEL, &self.selected)?;
                Ok(())
            },
        )
    }
}

pub(crate) fn known<F: Field>(values: &[F]) -> Vec<Value<F>> {
    values.iter().copied().map(Value::known).collect()
}
