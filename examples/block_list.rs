//! Non-membership: a committed serial number is not on a block list.
//!
//! Each leaf commits to the gap between two neighbours of the sorted list. The holder shows that some
//! gap contains the number, and not which gap.
//!
//! Run it with `cargo run --release --example block_list`.

use curve_trees::{LEAF_LABEL, Leaf, Prover, SecretKey, Shape, Tree, Vesta};
use halo2_proofs::circuit::{Layouter, SimpleFloorPlanner, Value};
use halo2_proofs::committed::{self, Generators, Opening};
use halo2_proofs::pasta::Fp;
use halo2_proofs::plonk::{Circuit, ConstraintSystem, Error, SingleVerifier};
use halo2_proofs::poly::commitment::Params;
use halo2_proofs::transcript::{Blake2bRead, Blake2bWrite};
use halo2_vc_gadgets::Gadgets;

type Failure = Box<dyn std::error::Error>;

const SERIAL_LABEL: &str = "serial number";
const SERIAL_BITS: usize = 32;

#[derive(Default)]
struct InGap {
    /// A key, and the gap's two ends.
    leaf: [Value<Fp>; 3],
    serial: Value<Fp>,
}

impl Circuit<Fp> for InGap {
    type Config = Gadgets;
    type FloorPlanner = SimpleFloorPlanner;

    fn without_witnesses(&self) -> Self {
        Self::default()
    }

    fn configure(meta: &mut ConstraintSystem<Fp>) -> Gadgets {
        Gadgets::configure(meta)
    }

    fn synthesize(&self, gadgets: Gadgets, mut layouter: impl Layouter<Fp>) -> Result<(), Error> {
        let leaf = gadgets.load(&mut layouter, LEAF_LABEL, &self.leaf)?;
        let serial = gadgets.load(&mut layouter, SERIAL_LABEL, &[self.serial])?;
        let below = gadgets.range(&mut layouter, &leaf[1], SERIAL_BITS)?;
        let above = gadgets.range(&mut layouter, &leaf[2], SERIAL_BITS)?;
        let serial = gadgets.range(&mut layouter, &serial[0], SERIAL_BITS)?;
        gadgets.less_than(&mut layouter, &below, &serial)?;
        gadgets.less_than(&mut layouter, &serial, &above)
    }
}

fn main() -> Result<(), Failure> {
    // Anyone may use any gap, so the keeper publishes their openings and the one key that they all have.
    let key: SecretKey = SecretKey::generate(rand::rng());
    let (public, possession) = (key.public_key(), key.prove_possession(b"gaps"));
    let blocked = [0, 1200, 1201, 58_000, u64::from(u32::MAX)].map(Fp::from);
    let gaps = blocked
        .windows(2)
        .map(|ends| Opening::new(ends, rand::rng()));
    let gaps: Vec<_> = gaps.collect();
    let leaves = gaps
        .iter()
        .map(|gap| Leaf::issue_blinded(&public, &possession, b"gaps", gap));
    let shape = Shape::for_capacity(10_000)?.with_attributes(2)?;
    let (tree, prover) = (
        Tree::new(shape, &leaves.collect::<Result<Vec<_>, _>>()?)?,
        Prover::new(shape)?,
    );

    let blank = InGap::default();
    let params = Params::new(committed::minimum_k(&blank)?);
    let pk = committed::keygen_pk(&params, committed::keygen_vk(&params, &blank)?, &blank)?;

    let attempt = |serial: u64, gap: &Opening<Fp>| {
        // The verifier has this commitment from whoever issued the number.
        let opening = Opening::new(&[Fp::from(serial)], rand::rng());
        let commitment = Generators::<Vesta>::new(SERIAL_LABEL, 1)?.commit(&opening)?;

        let path = tree.path(&public.with_blinded_attributes(gap)?)?;
        let (membership, leaf) =
            prover.prove_with_blinded_attributes(&path, &key, gap, "gate 9", rand::rng())?;
        let circuit = InGap {
            leaf: std::array::from_fn(|i| Value::known(leaf.opening().values()[i])),
            serial: Value::known(serial.into()),
        };
        let (openings, mut writer) = (
            [leaf.opening().clone(), opening],
            leaf.bind(Blake2bWrite::init(Vec::new()))?,
        );
        committed::create_proof(
            &params,
            &pk,
            &[circuit],
            &[&[&[]]],
            &[&openings],
            rand::rng(),
            &mut writer,
        )?;
        let proof = writer.finalize();

        let verified = prover
            .verifier()
            .verify(&tree.root(), "gate 9", &membership)?;
        let (strategy, mut reader) = (
            SingleVerifier::new(&params),
            verified.bind(Blake2bRead::init(&proof[..]))?,
        );
        committed::verify_proof(
            &params,
            pk.get_vk(),
            strategy,
            &[&[&[]]],
            &[&[verified.commitment(), commitment]],
            &mut reader,
        )?;
        Ok::<_, Failure>(())
    };
    attempt(1202, &gaps[2])?;
    println!("1202 is not blocked, and the verifier sees neither it nor its gap.");
    assert!(gaps.iter().all(|gap| attempt(1201, gap).is_err()));
    let wider = Opening::with_blind(&[blocked[1], blocked[3]], gaps[1].blind());
    assert!(attempt(1201, &wider).is_err());
    println!("1201 fits no gap, and a wider one is not in the tree.");
    Ok(())
}

#[test]
fn the_example_runs() {
    main().unwrap();
}
