//! What it costs to get one committed vector into a circuit that does nothing else: by a link, by
//! an MSM, or by a hash. All three run on our back end, each at its least k.

use anyhow::{Error, Result};
use curve_trees::{Pallas, Vesta};
use ff::Field;
use halo2_proofs::circuit::{Layouter, SimpleFloorPlanner, Value};
use halo2_proofs::committed::{CommittedColumn, Generators, Opening};
use halo2_proofs::pasta::{Fp, Fq};
use halo2_proofs::plonk::{self, Circuit, ConstraintSystem};
use msm_baseline::{Keys, Recomputation};

use super::poseidon::{self, Preimage};
use super::prove_and_verify;
use harness::{Column, Table};

const LABEL: &str = "compare";
const WAYS: [&str; 3] = ["zkFFT link", "in-circuit MSM", "in-circuit Poseidon"];

const COLUMNS: [Column; 5] = [
    Column::new("log2 length", "", 0),
    Column::new("k", "", 0),
    Column::new("prove", "ms", 1),
    Column::new("size", "bytes", 0),
    Column::new("verify", "ms", 2),
];

pub fn table(full: bool) -> Result<Table> {
    let table = Table::new("vector", "One committed vector in a circuit", &COLUMNS);
    let mut table = table.with_lines("log2 length", &["prove", "size", "verify"]);
    add_rows::<4>(&mut table)?;
    add_rows::<16>(&mut table)?;
    add_rows::<64>(&mut table)?;
    add_rows::<256>(&mut table)?;
    if full {
        add_rows::<1024>(&mut table)?;
    }
    Ok(table)
}

fn add_rows<const LEN: usize>(table: &mut Table) -> Result<()> {
    let values = [(); LEN].map(|()| Fp::random(&mut rand::rng()));
    let cells = values.map(Value::known);

    let (loaded, openings) = ([Loaded(cells.into())], [Opening::new(&values, rand::rng())]);
    let link = Keys::<Vesta>::linked(&loaded[0].without_witnesses()).map_err(Error::from_boxed)?;
    let commitment = Generators::new(LABEL, LEN)?.commit(&openings[0])?;

    // A commitment on Pallas, so that this circuit too is over Fp.
    let msm = Recomputation::<Pallas>::new(LEN).map_err(Error::from_boxed)?;
    let scalars = values.map(|_| Fq::random(&mut rand::rng()));
    let opening = Opening::new(&scalars, rand::rng());
    let point = msm.generators.commit(&opening)?;

    let (preimage, digest) = ([Preimage(cells)], poseidon::hash(values));
    let hash = Keys::<Vesta>::plain(&preimage[0].without_witnesses()).map_err(Error::from_boxed)?;

    let prove = |way| match way {
        0 => link.prove(Fp::ZERO, &loaded, &[&[]], &[&openings], rand::rng()),
        1 => msm.prove(point, &opening, rand::rng()),
        _ => hash.prove(Fp::ZERO, &preimage, &[&[&[digest]]], &[&[]], rand::rng()),
    };
    let verify = |way, proof: &[u8]| match way {
        0 => link.verify(Fp::ZERO, &[&[]], &[&[commitment]], proof),
        1 => msm.verify(point, proof),
        _ => hash.verify(Fp::ZERO, &[&[&[digest]]], &[&[]], proof),
    };
    let [prove, size, verify] = prove_and_verify::<3>(
        3,
        |way| prove(way).map_err(Error::from_boxed),
        |way, proof| verify(way, proof).map_err(Error::from_boxed),
    )?;
    for (i, k) in [link.k(), msm.keys.k(), hash.k()].into_iter().enumerate() {
        table.push(
            WAYS[i],
            &[LEN.ilog2().into(), k.into(), prove[i], size[i], verify[i]],
        );
    }
    Ok(())
}

/// Loads a vector into cells that can be copied from.
struct Loaded(Vec<Value<Fp>>);

impl Circuit<Fp> for Loaded {
    type Config = CommittedColumn;
    type FloorPlanner = SimpleFloorPlanner;

    fn without_witnesses(&self) -> Self {
        Self(vec![Value::unknown(); self.0.len()])
    }

    fn configure(meta: &mut ConstraintSystem<Fp>) -> CommittedColumn {
        let advice = meta.advice_column();
        meta.enable_equality(advice);
        CommittedColumn::configure(meta, advice)
    }

    fn synthesize(
        &self,
        column: CommittedColumn,
        mut layouter: impl Layouter<Fp>,
    ) -> Result<(), plonk::Error> {
        layouter.assign_region(
            || "vector",
            |mut region| column.load(&mut region, 0, LABEL, &self.0).map(drop),
        )
    }
}
