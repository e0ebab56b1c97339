//! What it costs to get one committed vector into a circuit that does nothing else: by a link, by
//! an MSM, or by a hash, all on our first back end, or as a column of the sum-check back end.

use anyhow::{Error, Result};
use curve_trees::{Pallas, Vesta};
use ff::Field;
use halo2_proofs::circuit::{Layouter, SimpleFloorPlanner, Value};
use halo2_proofs::committed::{CommittedColumn, Generators, Opening};
use halo2_proofs::pasta::{Fp, Fq};
use halo2_proofs::plonk::{self, Circuit, ConstraintSystem};
use halo2_proofs::sumcheck::{self, ProofReader, ProofWriter};
use msm_baseline::{Keys, Recomputation};

use super::layouts::Layouts;
use super::poseidon::{self, Preimage};
use super::prove_and_verify;
use harness::{Column, Table};

const LABEL: &str = "compare";
const WAYS: [&str; 5] = [
    "sum-check",
    "zkFFT link",
    "MSM, fastest layout",
    "MSM, one lane",
    "Poseidon",
];
const ROUNDS: usize = 5;

const COLUMNS: [Column; 6] = [
    Column::new("log2 length", "", 0),
    Column::new("k", "", 0),
    Column::new("lanes", "", 0),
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
    let blank = loaded[0].without_witnesses();
    let link = Keys::<Vesta>::linked(&blank).map_err(Error::from_boxed)?;
    let pk = sumcheck::keygen_pk(sumcheck::keygen_vk::<Vesta>(&blank)?, &blank)?;
    let commitment = Generators::new(LABEL, LEN)?.commit(&openings[0])?;

    // A commitment on Pallas, so that this circuit too is over Fp.
    let build = |lanes| Recomputation::<Pallas>::new(LEN, lanes);
    let msm = Layouts::new(Recomputation::<Pallas>::lane_counts(LEN), build)?;
    let scalars = values.map(|_| Fq::random(&mut rand::rng()));
    let opening = Opening::new(&scalars, rand::rng());
    let point = msm.tall().system.generators.commit(&opening)?;
    let (fastest, _) = msm.fastest(ROUNDS, |msm| msm.prove(point, &opening, rand::rng()))?;
    let tall = msm.tall();

    let (preimage, digest) = ([Preimage(cells)], poseidon::hash(values));
    let hash = Keys::<Vesta>::plain(&preimage[0].without_witnesses()).map_err(Error::from_boxed)?;

    let prove = |way| match way {
        0 => {
            let mut writer = ProofWriter::new();
            sumcheck::create_proof(&pk, &loaded, &[&[]], &[&openings], rand::rng(), &mut writer)?;
            Ok(writer.finalize())
        }
        1 => link.prove(Fp::ZERO, &loaded, &[&[]], &[&openings], rand::rng()),
        2 => fastest.system.prove(point, &opening, rand::rng()),
        3 => tall.system.prove(point, &opening, rand::rng()),
        _ => hash.prove(Fp::ZERO, &preimage, &[&[&[digest]]], &[&[]], rand::rng()),
    };
    let verify = |way, proof: &[u8]| match way {
        0 => {
            let mut reader = ProofReader::new(pk.get_vk(), 1, proof);
            Ok(sumcheck::verify_proof(
                pk.get_vk(),
                &[&[]],
                &[&[commitment]],
                &mut reader,
            )?)
        }
        1 => link.verify(Fp::ZERO, &[&[]], &[&[commitment]], proof),
        2 => fastest.system.verify(point, proof),
        3 => tall.system.verify(point, proof),
        _ => hash.verify(Fp::ZERO, &[&[&[digest]]], &[&[]], proof),
    };
    let [prove, size, verify] = prove_and_verify::<5>(
        ROUNDS,
        |way| prove(way).map_err(Error::from_boxed),
        |way, proof| verify(way, proof).map_err(Error::from_boxed),
    )?;
    let k_and_lanes = [
        (f64::NAN, f64::NAN),
        (link.k().into(), f64::NAN),
        (fastest.system.keys.k().into(), fastest.lanes as f64),
        (tall.system.keys.k().into(), tall.lanes as f64),
        (hash.k().into(), f64::NAN),
    ];
    for (i, (k, lanes)) in k_and_lanes.into_iter().enumerate() {
        table.push(
            WAYS[i],
            &[LEN.ilog2().into(), k, lanes, prove[i], size[i], verify[i]],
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
