//! A credential: "I am enrolled, and was born before 2008", and nothing else. The issuer certifies a year
//! of birth and a country, and two incomes that it never sees.
//!
//! Run it with `cargo run --release --example credential`.

use curve_trees::issuance::Request;
use curve_trees::joint::{Prover, Signer, Terms};
use curve_trees::{ATTRIBUTES_LABEL, Condition, SecretKey, Shape, Tree, Vesta};
use halo2_proofs::circuit::{Layouter, SimpleFloorPlanner, Value};
use halo2_proofs::pasta::Fp;
use halo2_proofs::plonk::{Circuit, ConstraintSystem, Error};
use halo2_proofs::sumcheck::{self, ProofReader, ProofWriter};
use halo2_vc_gadgets::Gadgets;

type Failure = Box<dyn std::error::Error>;

/// The hidden attributes come first: two incomes. The issuer's follow.
const BORN: usize = 2;

/// Two hidden incomes add up to less than the public input.
#[derive(Default)]
struct LowIncome([Value<Fp>; 2]);

impl Circuit<Fp> for LowIncome {
    type Config = Gadgets;
    type FloorPlanner = SimpleFloorPlanner;

    fn without_witnesses(&self) -> Self {
        Self::default()
    }

    fn configure(meta: &mut ConstraintSystem<Fp>) -> Gadgets {
        Gadgets::configure(meta)
    }

    fn synthesize(&self, gadgets: Gadgets, mut layouter: impl Layouter<Fp>) -> Result<(), Error> {
        let incomes = gadgets.load(&mut layouter, ATTRIBUTES_LABEL, &self.0)?;
        let wages = gadgets.range(&mut layouter, &incomes[0], 32)?;
        let pension = gadgets.range(&mut layouter, &incomes[1], 32)?;
        let total = gadgets.sum(&mut layouter, &[wages, pension])?;
        let limit = gadgets.public(&mut layouter, 0)?;
        let limit = gadgets.range(&mut layouter, &limit, 32)?;
        gadgets.less_than(&mut layouter, &total, &limit)
    }
}

fn main() -> Result<(), Failure> {
    let vk = sumcheck::keygen_vk::<Vesta>(&LowIncome::default())?;
    let pk = sumcheck::keygen_pk(vk.clone(), &LowIncome::default())?;
    let limit: &[&[&[Fp]]] = &[&[&[Fp::from(30_000)]]];
    let challenge = b"town hall, application 7";

    // The member asks, and attaches a proof that the hidden incomes are low.
    let key = SecretKey::generate(rand::rng());
    let incomes = [21_000, 4_000].map(Fp::from);
    let (mut request, hidden) = Request::new(&key, &incomes, challenge, &[], rand::rng())?;
    let circuit = [LowIncome(incomes.map(Value::known))];
    let mut writer = ProofWriter::new().with_context(&hidden.context());
    sumcheck::create_proof(
        &pk,
        &circuit,
        limit,
        &[hidden.openings()],
        rand::rng(),
        &mut writer,
    )?;
    request.attach(writer.finalize())?;

    // The issuer checks both, and adds the year and the country from the applicant's papers.
    let applicant = request.verify(challenge, &[])?;
    let mut reader =
        ProofReader::new(&vk, 1, applicant.attachment()).with_context(&applicant.context());
    sumcheck::verify_proof(&vk, limit, &[&[applicant.commitment()]], &mut reader)?;
    let (leaf, grant) = applicant.issue(&[1990, 44].map(Fp::from), rand::rng())?;
    let shape = Shape::for_capacity(10_000)?.with_attributes(4)?;
    let tree = Tree::with_keys(shape, &[leaf])?;

    // At a door, a simple condition needs no circuit.
    let attributes = grant.open(&key)?;
    let path = tree.path(&key.public_key().with_blinded_attributes(&attributes)?)?;
    let signers = [Signer::new(&path, &key).with_attributes(&attributes)];
    let born_by = |year| Terms::default().with_condition(Condition::at_most(BORN, year));
    let (prover, ticket) = (Prover::new(shape)?, "door 4, ticket 117");
    let proof = prover.prove(&signers, ticket, &born_by(2007), rand::rng())?;
    prover
        .verifier()
        .verify(&tree.root(), ticket, &born_by(2007), &proof)?;
    println!("The holder is enrolled and was born before 2008. The door learns nothing more.");

    let refusal = prover.prove(&signers, ticket, &born_by(1959), rand::rng());
    println!("At the pensioners' door: {}.", refusal.unwrap_err());
    Ok(())
}

#[test]
fn the_example_runs() {
    main().unwrap();
}
