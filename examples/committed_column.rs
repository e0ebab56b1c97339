//! Commits to some balances, and later proves their total without showing them, on each back end.
//!
//! Run it with `cargo run --release --example committed_column`.

use halo2_proofs::circuit::{Layouter, SimpleFloorPlanner, Value};
use halo2_proofs::committed::{self, Commitment, CommittedColumn, Generators, Opening};
use halo2_proofs::pasta::{EqAffine, Fp};
use halo2_proofs::plonk::{Circuit, ConstraintSystem, Error, Selector, SingleVerifier};
use halo2_proofs::poly::{Rotation, commitment::Params};
use halo2_proofs::sumcheck::{self, ProofReader, ProofWriter};
use halo2_proofs::transcript::{Blake2bRead, Blake2bWrite};

/// The three committed balances add up to the public input.
#[derive(Default)]
struct Total([Value<Fp>; 3]);

impl Circuit<Fp> for Total {
    type Config = (CommittedColumn, Selector);
    type FloorPlanner = SimpleFloorPlanner;

    fn without_witnesses(&self) -> Self {
        Self::default()
    }

    fn configure(meta: &mut ConstraintSystem<Fp>) -> Self::Config {
        let advice = meta.advice_column();
        let (instance, on) = (meta.instance_column(), meta.selector());
        meta.create_gate("total", |cells| {
            let [a, b, c] = [0, 1, 2].map(|row| cells.query_advice(advice, Rotation(row)));
            let total = cells.query_instance(instance, Rotation::cur());
            [cells.query_selector(on) * (a + b + c - total)]
        });
        let column = CommittedColumn::configure(meta, advice);
        (column, on)
    }

    fn synthesize(
        &self,
        (column, on): Self::Config,
        mut layouter: impl Layouter<Fp>,
    ) -> Result<(), Error> {
        layouter.assign_region(
            || "balances",
            |mut region| {
                // This returns ordinary cells, for gates, lookups and copies to use.
                column.load(&mut region, 0, "balances", &self.0)?;
                on.enable(&mut region, 0)
            },
        )
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // Commit, with no circuit in sight, and publish the commitment.
    let balances = [20, 30, 50].map(Fp::from);
    let opening = Opening::new(&balances, rand::rng());
    let commitment = Generators::<EqAffine>::new("balances", 3)?.commit(&opening)?;

    let total = Fp::from(100);
    let first = by_halo2(balances, total, opening.clone(), commitment)?;
    let second = by_sum_check(balances, total, opening, commitment)?;
    println!("The committed balances add up to 100.");
    println!("The proof has {first} bytes, or {second} by sum-check.");
    Ok(())
}

/// Proves and verifies on the first back end, and returns the proof's length.
fn by_halo2(
    balances: [Fp; 3],
    total: Fp,
    opening: Opening<Fp>,
    commitment: Commitment<EqAffine>,
) -> Result<usize, committed::Error> {
    let params = Params::new(4);
    let vk = committed::keygen_vk(&params, &Total::default())?;
    let pk = committed::keygen_pk(&params, vk.clone(), &Total::default())?;

    // The prover has the opening.
    let circuit = Total(balances.map(Value::known));
    let mut writer = Blake2bWrite::init(Vec::new());
    committed::create_proof(
        &params,
        &pk,
        &[circuit],
        &[&[&[total]]],
        &[&[opening]],
        rand::rng(),
        &mut writer,
    )?;
    let proof = writer.finalize();

    // The verifier has the commitment.
    let verify = |total| {
        let (strategy, mut reader) = (SingleVerifier::new(&params), Blake2bRead::init(&proof[..]));
        committed::verify_proof(
            &params,
            &vk,
            strategy,
            &[&[&[total]]],
            &[&[commitment]],
            &mut reader,
        )
    };
    verify(total)?;
    assert!(verify(total + total).is_err());
    Ok(proof.len())
}

/// The same on the second back end, which has no parameters.
fn by_sum_check(
    balances: [Fp; 3],
    total: Fp,
    opening: Opening<Fp>,
    commitment: Commitment<EqAffine>,
) -> Result<usize, committed::Error> {
    let vk = sumcheck::keygen_vk::<EqAffine>(&Total::default())?;
    let pk = sumcheck::keygen_pk(vk.clone(), &Total::default())?;

    let circuit = Total(balances.map(Value::known));
    let mut writer = ProofWriter::new();
    sumcheck::create_proof(
        &pk,
        &[circuit],
        &[&[&[total]]],
        &[&[opening]],
        rand::rng(),
        &mut writer,
    )?;
    let proof = writer.finalize();

    let mut reader = ProofReader::new(&vk, 1, &proof);
    sumcheck::verify_proof(&vk, &[&[&[total]]], &[&[commitment]], &mut reader)?;
    Ok(proof.len())
}

#[test]
fn the_example_runs() {
    main().unwrap();
}

#[test]
fn the_readme_shows_only_code_from_here() {
    let squeeze = |code: &str| {
        code.split_whitespace()
            .collect::<String>()
            .replace(",)", ")")
    };
    let source = squeeze(include_str!("committed_column.rs"));
    let blocks: Vec<_> = include_str!("../README.md")
        .split("```rust")
        .skip(1)
        .collect();
    assert!(!blocks.is_empty());
    for block in blocks {
        let lines = block.lines().take_while(|line| !line.starts_with("```"));
        for line in lines.filter(|line| !line.starts_with("//")) {
            assert!(source.contains(&squeeze(line)), "{line}");
        }
    }
}
