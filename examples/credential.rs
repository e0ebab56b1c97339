//! A credential: "I am enrolled, and was born before 2008", and nothing else.
//!
//! Run it with `cargo run --release --example credential`.

#[path = "support/less_than.rs"]
mod less_than;

use curve_trees::{LEAF_LABEL, Leaf, Opening, Proof, Prover, SecretKey, Shape, Tree};
use halo2_proofs::circuit::{Layouter, Region, SimpleFloorPlanner, Value};
use halo2_proofs::committed::{self, CommittedColumn};
use halo2_proofs::pasta::Fp;
use halo2_proofs::plonk::{Circuit, Column, ConstraintSystem, Error, Instance, SingleVerifier};
use halo2_proofs::poly::commitment::Params;
use halo2_proofs::transcript::{Blake2bRead, Blake2bWrite};
use less_than::LessThan;

type Failure = Box<dyn std::error::Error>;

/// The leaf is a key, a year of birth and a country. The year is below the public input.
#[derive(Default)]
struct BornBefore([Value<Fp>; 3]);

impl Circuit<Fp> for BornBefore {
    type Config = (CommittedColumn, LessThan, Column<Instance>);
    type FloorPlanner = SimpleFloorPlanner;

    fn without_witnesses(&self) -> Self {
        Self::default()
    }

    fn configure(meta: &mut ConstraintSystem<Fp>) -> Self::Config {
        let (advice, public) = (meta.advice_column(), meta.instance_column());
        meta.enable_equality(public);
        (
            CommittedColumn::configure(meta, advice),
            LessThan::configure(meta, advice),
            public,
        )
    }

    fn synthesize(
        &self,
        (column, less_than, public): Self::Config,
        mut layouter: impl Layouter<Fp>,
    ) -> Result<(), Error> {
        let load = |mut region: Region<'_, Fp>| {
            let leaf = column.load(&mut region, 0, LEAF_LABEL, &self.0)?;
            let limit =
                region.assign_advice_from_instance(|| "limit", public, 0, column.column(), 3)?;
            Ok((leaf, limit))
        };
        let (leaf, limit) = layouter.assign_region(|| "inputs", load)?;
        less_than.require(&mut layouter, &leaf[1], &limit)
    }
}

fn main() -> Result<(), Failure> {
    // The issuer checks each applicant's papers, and that the key hides no attributes of its own.
    // Each holder keeps the opening, whose blind stops others from guessing the attributes.
    let holders = [1990, 2008, 2007].map(|year| {
        let attributes = Opening::new(&[year, 44].map(Fp::from), rand::rng());
        (SecretKey::generate(rand::rng()), attributes)
    });
    let mut leaves = Vec::new();
    for (i, (key, attributes)) in holders.iter().enumerate() {
        let challenge = format!("town hall, application {i}");
        let possession = key.prove_possession(challenge.as_bytes());
        leaves.push(Leaf::issue_blinded(
            &key.public_key(),
            &possession,
            challenge.as_bytes(),
            attributes,
        )?);
    }
    let shape = Shape::for_capacity(10_000)?.with_attributes(2)?;
    let (tree, prover) = (Tree::new(shape, &leaves)?, Prover::new(shape)?);

    let blank = BornBefore::default();
    let params = Params::new(committed::minimum_k(&blank)?);
    let pk = committed::keygen_pk(&params, committed::keygen_vk(&params, &blank)?, &blank)?;
    let (limit, message) = ([Fp::from(2008)], "door 4, ticket 117");

    let show = |(key, attributes): &(SecretKey, Opening<Fp>)| {
        let path = tree.path(&key.public_key().with_blinded_attributes(attributes)?)?;
        let (membership, leaf) =
            prover.prove_with_blinded_attributes(&path, key, attributes, message, rand::rng())?;
        let circuit = BornBefore(std::array::from_fn(|i| {
            Value::known(leaf.opening().values()[i])
        }));
        let (openings, mut writer) = (
            [leaf.opening().clone()],
            leaf.bind(Blake2bWrite::init(Vec::new()))?,
        );
        committed::create_proof(
            &params,
            &pk,
            &[circuit],
            &[&[&limit]],
            &[&openings],
            rand::rng(),
            &mut writer,
        )?;
        Ok::<_, Failure>((membership, writer.finalize()))
    };
    let check = |membership: &Proof, age: &[u8]| {
        let verified = prover
            .verifier()
            .verify(&tree.root(), message, membership)?;
        let (strategy, mut reader) = (
            SingleVerifier::new(&params),
            verified.bind(Blake2bRead::init(age))?,
        );
        committed::verify_proof(
            &params,
            pk.get_vk(),
            strategy,
            &[&[&limit]],
            &[&[verified.commitment()]],
            &mut reader,
        )?;
        Ok::<_, Failure>(())
    };

    for holder in [&holders[0], &holders[2]] {
        let (membership, age) = show(holder)?;
        check(&membership, &age)?;
    }
    println!("Two holders are enrolled and born before 2008. The door learns nothing more.");

    let (key, attributes) = &holders[1];
    println!(
        "The one born in 2008 tries: {}.",
        show(&holders[1]).unwrap_err()
    );
    let path = tree.path(&key.public_key().with_blinded_attributes(attributes)?)?;
    let (membership, _) =
        prover.prove_with_blinded_attributes(&path, key, attributes, message, rand::rng())?;
    println!(
        "With a friend's proof of age: {}.",
        check(&membership, &show(&holders[0])?.1).unwrap_err()
    );
    Ok(())
}

#[test]
fn the_example_runs() {
    main().unwrap();
}
