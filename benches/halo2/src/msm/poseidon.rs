//! A vector that is committed to by its Poseidon hash, which the circuit recomputes with
//! `halo2_gadgets`' sponge. It is spared a blind, so its commitment does not hide.

use halo2_gadgets::poseidon::primitives::{self, ConstantLength, P128Pow5T3};
use halo2_gadgets::poseidon::{Hash, Pow5Chip, Pow5Config};
use halo2_proofs::circuit::{Layouter, Region, SimpleFloorPlanner, Value};
use halo2_proofs::pasta::Fp;
use halo2_proofs::plonk::{Advice, Circuit, Column, ConstraintSystem, Error, Instance};

pub struct Preimage<const LEN: usize>(pub [Value<Fp>; LEN]);

pub fn hash<const LEN: usize>(values: [Fp; LEN]) -> Fp {
    primitives::Hash::<_, P128Pow5T3, ConstantLength<LEN>, 3, 2>::init().hash(values)
}

impl<const LEN: usize> Circuit<Fp> for Preimage<LEN> {
    type Config = (Column<Advice>, Pow5Config<Fp, 3, 2>, Column<Instance>);
    type FloorPlanner = SimpleFloorPlanner;

    fn without_witnesses(&self) -> Self {
        Self([Value::unknown(); LEN])
    }

    fn configure(meta: &mut ConstraintSystem<Fp>) -> Self::Config {
        let (state, partial_sbox) = ([(); 3].map(|()| meta.advice_column()), meta.advice_column());
        let [rc_a, rc_b] = [(); 2].map(|()| [(); 3].map(|()| meta.fixed_column()));
        let public = meta.instance_column();
        meta.enable_constant(rc_b[0]);
        meta.enable_equality(public);
        let poseidon = Pow5Chip::configure::<P128Pow5T3>(meta, state, partial_sbox, rc_a, rc_b);
        (state[0], poseidon, public)
    }

    fn synthesize(
        &self,
        (column, poseidon, public): Self::Config,
        mut layouter: impl Layouter<Fp>,
    ) -> Result<(), Error> {
        let witness = |mut region: Region<'_, Fp>| {
            let cells = (0..LEN).map(|i| region.assign_advice(|| "entry", column, i, || self.0[i]));
            cells.collect::<Result<Vec<_>, _>>()
        };
        let cells = layouter.assign_region(|| "vector", witness)?;
        let sponge = Hash::<_, _, P128Pow5T3, ConstantLength<LEN>, 3, 2>::init(
            Pow5Chip::construct(poseidon),
            layouter.namespace(|| "init"),
        )?;
        let cells = cells.try_into().map_err(|_| Error::Synthesis)?;
        let hash = sponge.hash(layouter.namespace(|| "hash"), cells)?;
        layouter.constrain_instance(hash.cell(), public, 0)
    }
}
