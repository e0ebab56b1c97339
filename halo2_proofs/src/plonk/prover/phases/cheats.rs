//! Provers that change their mind between phases, which the public prover cannot be made to do.

use rand_chacha::ChaCha8Rng;
use rand_core::SeedableRng;

use super::*;
use crate::circuit::{Layouter, SimpleFloorPlanner, Value};
use crate::pasta::{EqAffine, Fp};
use crate::plonk::{self, Advice, Circuit, Column, ConstraintSystem, SingleVerifier, TableColumn};
use crate::poly::Rotation;
use crate::transcript::{Blake2bRead, Blake2bWrite, Challenge255};

/// Two cells that must be equal, and below 4.
#[derive(Clone)]
struct SmallTwins([u64; 2]);

impl Circuit<Fp> for SmallTwins {
    type Config = (Column<Advice>, TableColumn);
    type FloorPlanner = SimpleFloorPlanner;

    fn without_witnesses(&self) -> Self {
        self.clone()
    }

    fn configure(meta: &mut ConstraintSystem<Fp>) -> Self::Config {
        let (advice, table) = (meta.advice_column(), meta.lookup_table_column());
        meta.enable_equality(advice);
        meta.lookup(|cells| vec![(cells.query_advice(advice, Rotation::cur()), table)]);
        (advice, table)
    }

    fn synthesize(
        &self,
        (advice, table): Self::Config,
        mut layouter: impl Layouter<Fp>,
    ) -> Result<(), plonk::Error> {
        let known = |value: u64| move || Value::known(Fp::from(value));
        layouter.assign_table(
            || "",
            |mut cells| {
                (0..4).try_for_each(|row| cells.assign_cell(|| "", table, row, known(row as u64)))
            },
        )?;
        layouter.assign_region(
            || "",
            |mut region| {
                let first = region.assign_advice(|| "", advice, 0, known(self.0[0]))?;
                let second = region.assign_advice(|| "", advice, 1, known(self.0[1]))?;
                region.constrain_equal(first.cell(), second.cell())
            },
        )
    }
}

/// Commits to `cells`, but builds the lookup's columns from `for_lookup` and the running products
/// from `for_products`, so that each looks right in itself.
fn is_accepted(cells: [u64; 2], for_lookup: [u64; 2], for_products: [u64; 2]) -> bool {
    let (params, circuit) = (Params::<EqAffine>::new(4), SmallTwins(cells));
    let vk = plonk::keygen_vk(&params, &circuit).unwrap();
    let pk = plonk::keygen_pk(&params, vk, &circuit).unwrap();
    let rng = &mut Hedge::new("cheat", &mut ChaCha8Rng::seed_from_u64(0));
    let id = Poly::Advice(0).of(0);
    let witness = super::super::synthesize(&params, &pk, &[circuit], &[&[]], rng).unwrap();
    let mut transcript = Blake2bWrite::<_, _, Challenge255<_>>::init(Vec::new());
    let mut session = Session::new(&params, &pk, rng, &mut transcript);

    let mut advised = session.commit_advice(witness, &[&[]]).unwrap();
    let committed = advised.0.get(id).clone();
    let pretend = |table: &mut Table<'_, Fp>, cells: [u64; 2]| {
        let values = [&cells.map(Fp::from), &committed.values[2..]].concat();
        table.insert_values(id, values, Fp::zero);
    };
    pretend(&mut advised.0, for_lookup);
    let mut permuted = session.commit_permuted_lookups(advised).unwrap();
    pretend(&mut permuted.0, for_products);
    let mut multiplied = session.commit_products(permuted).unwrap();
    let coefficients = params.generators().domain().interpolate(&committed.values);
    (multiplied.table).insert_coefficients(id, coefficients, committed.blind);
    let divided = session.commit_quotient(multiplied).unwrap();
    let (_, last) = session.open(divided).unwrap();
    last.open(&params, rng, &mut transcript).unwrap();

    let proof = transcript.finalize();
    let (strategy, mut transcript) = (SingleVerifier::new(&params), Blake2bRead::init(&proof[..]));
    plonk::verify_proof(&params, &pk.vk, strategy, &[&[]], &mut transcript).is_ok()
}

#[test]
fn a_prover_that_keeps_to_one_witness_is_accepted() {
    assert!(is_accepted([3, 3], [3, 3], [3, 3]));
}

#[test]
fn a_lookup_of_other_inputs_fails() {
    // The product either does not end at 1, or does not follow the committed inputs.
    assert!(!is_accepted([4, 4], [3, 3], [4, 4]));
    assert!(!is_accepted([4, 4], [3, 3], [3, 3]));
}

#[test]
fn a_permutation_of_other_cells_fails() {
    assert!(!is_accepted([2, 3], [2, 3], [2, 3]));
    assert!(!is_accepted([2, 3], [3, 3], [3, 3]));
}
