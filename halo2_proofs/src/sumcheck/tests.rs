//! A circuit with a gate, a lookup, copies and a vector, and the means to prove and verify it.

mod batch;
mod cheats;
mod curves;
mod key_files;
mod plain;
mod refusals;
mod script;
mod vectors;
mod zero_knowledge;

use std::sync::LazyLock;

use rand_chacha::ChaCha8Rng;
use rand_core::SeedableRng;

use super::*;
use crate::circuit::{Layouter, Region, SimpleFloorPlanner, Value};
use crate::pasta::{EqAffine, Fp};
use crate::plonk::{
    self, Advice, Column, ConstraintSystem, Expression, Instance, Selector, TableColumn,
};
use crate::poly::Rotation;

const LABEL: &str = "record";
const RECORD_LEN: usize = 3;

/// Publishes the product of a secret factor and a committed record.
///
/// | row | factors | products | digits |
/// | --- | --- | --- | --- |
/// | 0 | the secret one | 1 | one of 1, 2 and 3 |
/// | 1 to 3 | the record | running | |
/// | 4 | | public | |
#[derive(Clone)]
struct Product<F> {
    factors: [F; 1 + RECORD_LEN],
    products: [F; 2 + RECORD_LEN],
    digit: F,
}

#[derive(Clone, Copy)]
struct Config {
    factors: CommittedColumn,
    products: Column<Advice>,
    digits: Column<Advice>,
    public: Column<Instance>,
    step: Selector,
    is_digit: Selector,
    table: TableColumn,
}

impl<F: PrimeField> Product<F> {
    fn new(factors: [u64; 1 + RECORD_LEN]) -> Self {
        let factors = factors.map(F::from);
        Self {
            factors,
            products: std::array::from_fn(|i| factors[..i].iter().product()),
            digit: F::from(2),
        }
    }

    fn public(&self) -> [F; 1] {
        [self.products[1 + RECORD_LEN]]
    }

    fn opening(&self) -> Opening<F> {
        Opening::with_blind(&self.factors[1..], F::TWO_INV)
    }

    fn commitment<C: Curve<Scalar = F>>(&self) -> Commitment<C> {
        Generators::new(LABEL, RECORD_LEN)
            .unwrap()
            .commit_vartime(&self.opening())
            .unwrap()
    }
}

impl<F: PrimeField> Circuit<F> for Product<F> {
    type Config = Config;
    type FloorPlanner = SimpleFloorPlanner;

    fn without_witnesses(&self) -> Self {
        self.clone()
    }

    fn configure(meta: &mut ConstraintSystem<F>) -> Config {
        let factors = meta.advice_column();
        let config = Config {
            factors: CommittedColumn::configure(meta, factors),
            products: meta.advice_column(),
            digits: meta.advice_column(),
            public: meta.instance_column(),
            step: meta.selector(),
            is_digit: meta.complex_selector(),
            table: meta.lookup_table_column(),
        };
        let constants = meta.fixed_column();
        meta.enable_constant(constants);
        meta.enable_equality(config.products);
        meta.enable_equality(config.public);
        meta.create_gate("running product", |cells| {
            let [product, next] =
                [0, 1].map(|row| cells.query_advice(config.products, Rotation(row)));
            let gap = next - product * cells.query_advice(factors, Rotation::cur());
            // The scaling puts a long constant in the system.
            [cells.query_selector(config.step) * gap * F::TWO_INV]
        });
        meta.lookup(|cells| {
            let one = Expression::Constant(F::ONE);
            let digit = cells.query_advice(config.digits, Rotation::cur());
            vec![(
                cells.query_selector(config.is_digit) * (digit - one.clone()) + one,
                config.table,
            )]
        });
        config
    }

    fn synthesize(
        &self,
        config: Config,
        mut layouter: impl Layouter<F>,
    ) -> Result<(), plonk::Error> {
        layouter.assign_table(
            || "digits",
            |mut table| {
                let entry = |row: usize| move || Value::known(F::from(row as u64 + 1));
                (0..3).try_for_each(|row| table.assign_cell(|| "", config.table, row, entry(row)))
            },
        )?;
        let assign = |mut region: Region<'_, F>| {
            let factors = self.factors.map(Value::known);
            region.assign_advice(|| "", config.factors.column(), 0, || factors[0])?;
            config.factors.load(&mut region, 1, LABEL, &factors[1..])?;
            config.is_digit.enable(&mut region, 0)?;
            region.assign_advice(|| "", config.digits, 0, || Value::known(self.digit))?;
            (0..factors.len()).try_for_each(|row| config.step.enable(&mut region, row))?;
            let mut cells = Vec::new();
            for (row, &product) in self.products.iter().enumerate() {
                cells.push(
                    region
                        .assign_advice(|| "", config.products, row, || Value::known(product))?
                        .cell(),
                );
            }
            region.constrain_constant(cells[0], F::ONE)?;
            Ok(cells[factors.len()])
        };
        let last = layouter.assign_region(|| "product", assign)?;
        layouter.constrain_instance(last, config.public, 0)
    }
}

fn sample<F: PrimeField>() -> Product<F> {
    Product::new([2, 3, 5, 7])
}

fn keys<C: Curve>(circuit: &impl Circuit<C::Scalar>) -> ProvingKey<C> {
    keygen_pk(keygen_vk(circuit).unwrap(), circuit).unwrap()
}

static KEY: LazyLock<ProvingKey<EqAffine>> = LazyLock::new(|| keys(&sample::<Fp>()));

fn rng(seed: u64) -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(seed)
}

/// Each circuit has one instance column and one vector.
fn singly<T>(items: &[T]) -> Vec<&[T]> {
    items.chunks(1).collect()
}

/// What the circuits publish, and their records' commitments.
#[derive(Clone)]
struct Public<C: Curve> {
    products: Vec<C::Scalar>,
    commitments: Vec<Commitment<C>>,
}

impl<C: Curve> Public<C> {
    fn of(circuits: &[Product<C::Scalar>]) -> Self {
        Self {
            products: circuits.iter().flat_map(Product::public).collect(),
            commitments: circuits.iter().map(Product::commitment).collect(),
        }
    }

    fn lend<T>(&self, job: impl FnOnce(&[&[&[C::Scalar]]], &[&[Commitment<C>]]) -> T) -> T {
        job(&singly(&singly(&self.products)), &singly(&self.commitments))
    }

    fn verify_on<Family>(
        &self,
        vk: &VerifyingKey<C>,
        transcript: &mut impl TranscriptRead<C, Family>,
    ) -> Result<(), Error> {
        self.lend(|instances, commitments| verify_proof(vk, instances, commitments, transcript))
    }

    fn accepts(&self, vk: &VerifyingKey<C>, proof: &[u8]) -> bool {
        match self.verify_on(vk, &mut ProofReader::new(vk, self.products.len(), proof)) {
            Err(Error::InvalidProof) => false,
            other => other.map(|()| true).unwrap(),
        }
    }
}

fn prove_on<C: Curve, Family>(
    pk: &ProvingKey<C>,
    circuits: &[Product<C::Scalar>],
    seed: u64,
    transcript: &mut impl TranscriptWrite<C, Family>,
) -> Result<(), Error> {
    let openings: Vec<_> = circuits.iter().map(Product::opening).collect();
    Public::<C>::of(circuits).lend(|instances, _| {
        create_proof(
            pk,
            circuits,
            instances,
            &singly(&openings),
            rng(seed),
            transcript,
        )
    })
}

fn prove<C: Curve>(pk: &ProvingKey<C>, circuits: &[Product<C::Scalar>]) -> Result<Vec<u8>, Error> {
    let mut writer = ProofWriter::new();
    prove_on(pk, circuits, 0, &mut writer).map(|()| writer.finalize())
}

#[track_caller]
fn assert_error<T>(result: Result<T, Error>, message: &str) {
    assert_eq!(
        result.err().map(|error| error.to_string()).as_deref(),
        Some(message)
    );
}

/// The circuits have no digit, a narrow one, the widest, and two with padding.
#[test]
fn any_number_of_circuits_share_a_proof_and_none_can_be_false() {
    for count in [1, 2, 8, 11] {
        let circuits: Vec<_> = (0..count)
            .map(|i| Product::<Fp>::new([2, 3, i, 7]))
            .collect();
        let public = Public::of(&circuits);
        let proof = prove(&KEY, &circuits).unwrap();
        assert_eq!(proof.len(), KEY.vk.proof_len(circuits.len()));
        assert!(public.accepts(&KEY.vk, &proof));

        // A gate, a copy, the lookup and the vector, in the first circuit and in the one that pads.
        let faults: [fn(&mut Product<Fp>); 4] = [
            |circuit| circuit.products[2] += Fp::ONE,
            |circuit| {
                circuit.products[..4]
                    .iter_mut()
                    .for_each(|product| *product = -*product)
            },
            |circuit| circuit.digit = Fp::from(4),
            |circuit| circuit.factors.swap(1, 3),
        ];
        for (index, fault) in (0..).zip(faults) {
            let mut circuits = circuits.clone();
            let circuit = &mut circuits[index % 2 * (count as usize - 1)];
            fault(circuit);
            match index {
                1 => circuit.factors[3] = -circuit.factors[3],
                3 => {
                    circuit.products =
                        std::array::from_fn(|i| circuit.factors[..i].iter().product())
                }
                _ => {}
            }
            let openings: Vec<_> = circuits.iter().map(Product::opening).collect();
            let claimed = if index == 3 {
                public.clone()
            } else {
                Public::of(&circuits)
            };
            let mut writer = ProofWriter::new();
            claimed
                .lend(|instances, commitments| {
                    create_proof_unchecked(
                        &KEY,
                        &circuits,
                        instances,
                        &singly(&openings),
                        commitments,
                        rng(0),
                        &mut writer,
                    )
                })
                .unwrap();
            assert!(
                !claimed.accepts(&KEY.vk, &writer.finalize()),
                "fault {index} among {count}"
            );
        }
    }
}

#[test]
fn a_proof_is_for_its_statement_and_context_alone() {
    let circuits = [sample::<Fp>(), Product::new([1, 1, 1, 1])];
    let public = Public::of(&circuits);
    let mut writer = ProofWriter::new().with_context(b"yes");
    prove_on(&KEY, &circuits, 0, &mut writer).unwrap();
    let proof = writer.finalize();
    let reader = |context: &[u8]| ProofReader::new(&KEY.vk, 2, &proof).with_context(context);
    public.verify_on(&KEY.vk, &mut reader(b"yes")).unwrap();
    assert!(
        public.verify_on(&KEY.vk, &mut reader(b"no")).is_err() && !public.accepts(&KEY.vk, &proof)
    );

    let changes: [fn(&mut Public<EqAffine>); 3] = [
        |public| public.products[1] += Fp::ONE,
        |public| public.commitments.swap(0, 1),
        |public| public.commitments[0] = Commitment::from_point(EqAffine::default()),
    ];
    for change in changes {
        let mut other = public.clone();
        change(&mut other);
        assert!(other.verify_on(&KEY.vk, &mut reader(b"yes")).is_err());
    }
    // No check reads these cells, so only the transcript can tell.
    for unread in [Fp::ZERO, Fp::ONE] {
        let instances = [
            &[&public.products[..1]][..],
            &[&[public.products[1], unread]],
        ];
        let verdict = verify_proof(
            &KEY.vk,
            &instances,
            &singly(&public.commitments),
            &mut reader(b"yes"),
        );
        assert!(matches!(verdict, Err(Error::InvalidProof)));
    }
}

#[test]
fn halo2s_transcripts_write_and_read_the_same_proofs() {
    use crate::transcript::{Blake2bRead, Blake2bWrite};
    let circuits = [sample::<Fp>()];
    let mut writer = Blake2bWrite::init(Vec::new());
    prove_on(&KEY, &circuits, 0, &mut writer).unwrap();
    let proof = writer.finalize();
    assert_eq!(proof, prove(&KEY, &circuits).unwrap());
    Public::of(&circuits)
        .verify_on(&KEY.vk, &mut Blake2bRead::init(&proof[..]))
        .unwrap();
}

#[test]
fn no_changed_added_or_removed_element_is_accepted() {
    let circuits = [sample::<Fp>()];
    let (public, proof) = (Public::of(&circuits), prove(&KEY, &circuits).unwrap());
    for start in (0..proof.len()).step_by(32) {
        // The top bit is a point's sign, so that change always decodes.
        let edits: [fn(&mut [u8]); 3] = [
            |bytes| bytes[0] ^= 1,
            |bytes| bytes[31] ^= 0x80,
            |bytes| bytes.fill(0),
        ];
        for edit in edits {
            let mut changed = proof.clone();
            edit(&mut changed[start..][..32]);
            assert!(!public.accepts(&KEY.vk, &changed));
        }
        assert!(!public.accepts(&KEY.vk, &proof[..start]));
    }
    assert!(!public.accepts(&KEY.vk, &[&proof[..], &[0]].concat()));
}

#[test]
fn a_reader_for_more_circuits_does_not_skip_the_spare_points() {
    let circuits = [sample::<Fp>()];
    let proof = prove(&KEY, &circuits).unwrap();
    let [first, second] = KEY.vk.sizes.schedule(1).parts();
    let mut elements = proof.chunks(32);
    let mut points: Vec<_> = elements.by_ref().take(first.points).collect();
    let mut scalars: Vec<_> = elements.by_ref().take(first.scalars).collect();
    points.extend(elements.by_ref().take(second.points));
    scalars.extend(elements);

    // The same elements in the places of a longer proof, and then the first ones again.
    let (mut points, mut scalars) = (points.iter().cycle(), scalars.iter().cycle());
    let mut padded: Vec<u8> = Vec::new();
    for part in KEY.vk.sizes.schedule(2).parts() {
        let elements = points
            .by_ref()
            .take(part.points)
            .chain(scalars.by_ref().take(part.scalars));
        elements.for_each(|element| padded.extend(*element));
    }
    let mut reader = ProofReader::new(&KEY.vk, 2, &padded);
    assert_error(
        Public::of(&circuits).verify_on(&KEY.vk, &mut reader),
        "the proof is invalid",
    );
}
