use super::*;
use crate::circuit::Region;
use crate::plonk::{Advice, Assignment, Fixed, Selector, TableColumn};
use crate::poly::Rotation;

fn keygen<const COLUMNS: usize>(vectors: &[Vector]) -> Result<VerifyingKey<EqAffine>, Error> {
    keygen_vk(&Params::new(K), &loader::<COLUMNS>(vectors))
}

#[test]
fn key_generation_names_what_is_wrong_with_a_vector() {
    assert!(matches!(
        keygen::<2>(&[vector(0, 0, "a", &[1])]),
        Err(Error::NothingLoaded { column: 1 })
    ));
    assert!(matches!(
        keygen::<1>(&[vector(0, 0, "a", &[])]),
        Err(Error::EmptyVector)
    ));
    assert!(matches!(
        keygen::<2>(&[vector(0, 0, "a", &[1]), vector(1, 25, "a", &[1, 2])]),
        Err(Error::KTooSmall { k: K, needed: 6 })
    ));
}

#[test]
fn key_generation_checks_imported_generators_against_its_own_parameters() {
    let (small, real) = (Params::<EqAffine>::new(1), Params::<EqAffine>::new(K));
    let import = |points: &[_]| {
        let w = small.generators().blinding_base();
        let generators = Generators::import(points, w, small.generators()).unwrap();
        keygen::<1>(&[Vector {
            generators,
            ..vector(0, 0, "", &[1, 2])
        }])
    };
    let harmless = Generators::new("a", 1).unwrap().points()[0];
    assert_error(
        import(&[harmless, -real.generators().lagrange_points()[3]]),
        "generator 1 and Lagrange generator 3 are equal up to sign; \
         generators must be independent",
    );
    assert_error(
        import(&[harmless]),
        "2 generators are needed, and there are 1",
    );
}

#[test]
fn a_proving_key_needs_its_own_circuit_and_parameters() {
    let vk = keygen::<1>(&[vector(0, 0, "a", &[1])]).unwrap();
    let other = loader::<1>(&[vector(0, 0, "b", &[1])]);
    assert!(matches!(
        keygen_pk(&Params::new(K), vk.clone(), &other),
        Err(Error::WrongCircuit)
    ));
    assert_error(
        keygen_pk(&Params::new(4), vk, &other),
        "the key is for k = 5, and the parameters for k = 4",
    );
}

#[test]
fn the_prover_names_the_cell_or_the_list_that_is_wrong() {
    let vectors = [vector(0, 0, "a", &[1]), vector(1, 7, "a", &[1, 2, 3])];
    let refusal = |spoil: &dyn Fn(&mut Setup<2>), message| {
        let mut setup = Setup::new(&vectors);
        spoil(&mut setup);
        assert_error(setup.prove(0), message);
    };
    refusal(
        &|setup| setup.circuit.0[1].cells[2] = Fp::ZERO,
        "in circuit 0, advice column 1, row 9 differs from the opening of vector 1",
    );
    refusal(
        &|setup| setup.circuit.0[1].opening = vectors[0].opening.clone(),
        "circuit 0 loads 3 values as vector 1, but its opening has 1",
    );
    refusal(
        &|setup| setup.circuit.0.truncate(1),
        "expected 2 committed vectors, got 1",
    );
    refusal(
        &|setup| setup.public = Fp::ZERO,
        "in circuit 0, advice column 0, row 0 (in region 0 ('vectors') at offset 0) \
         must equal instance column 0, row 0, and does not",
    );
}

#[test]
fn the_verifier_needs_every_commitment() {
    let mut setup = Setup::<1>::new(&[vector(0, 0, "a", &[1])]);
    let proof = setup.prove(0).unwrap();
    let (strategy, mut transcript) = (
        SingleVerifier::new(&setup.params),
        Blake2bRead::init(&proof[..]),
    );
    assert_error(
        verify_proof(
            &setup.params,
            &setup.pk.vk,
            strategy,
            &[&[&[setup.public]]],
            &[],
            &mut transcript,
        ),
        "expected 1 lists of vectors, one for each circuit, got 0",
    );
    setup.commitments.clear();
    assert_error(setup.verify(&proof), "expected 1 committed vectors, got 0");
}

#[test]
fn no_circuits_and_parameters_of_another_size_are_refused() {
    let mut setup = Setup::<1>::new(&[vector(0, 0, "a", &[1])]);
    let (proof, Setup { params, pk, .. }) = (setup.prove(0).unwrap(), &setup);
    let (none, reader): ([Loader<1>; 0], _) = ([], &mut Blake2bRead::init(&proof[..]));
    let message = "a proof needs at least one circuit";
    assert_error(
        create_proof(params, pk, &none, &[], &[], rng(0), &mut writer()),
        message,
    );
    assert_error(
        verify_proof(
            params,
            &pk.vk,
            SingleVerifier::new(params),
            &[],
            &[],
            reader,
        ),
        message,
    );

    for k in [K - 1, K + 1] {
        setup.params = Params::new(k);
        let message = format!("the key is for k = {K}, and the parameters for k = {k}");
        assert_error(setup.prove(0), &message);
        assert_error(setup.verify(&proof), &message);
    }
}

#[test]
fn a_proof_that_cannot_be_read_is_invalid_wherever_it_breaks() {
    let setup = Setup::<1>::new(&[vector(0, 0, "a", &[1])]);
    let proof = setup.prove(0).unwrap();
    for end in (0..proof.len()).step_by(32) {
        assert_error(setup.verify(&proof[..end]), "the proof is invalid");
    }
}

/// Each entry is below 8 and one more than the entry before it.
struct Counting(Vec<u64>);

impl Circuit<Fp> for Counting {
    type Config = (CommittedColumn, Selector, TableColumn);
    type FloorPlanner = SimpleFloorPlanner;

    fn without_witnesses(&self) -> Self {
        Self(self.0.clone())
    }

    fn configure(meta: &mut ConstraintSystem<Fp>) -> Self::Config {
        let (column, step, table) = (
            meta.advice_column(),
            meta.selector(),
            meta.lookup_table_column(),
        );
        let committed = CommittedColumn::configure(meta, column);
        meta.create_gate("step", |cells| {
            let [here, next] = [0, 1].map(|at| cells.query_advice(column, Rotation(at)));
            [cells.query_selector(step) * (next - here - plonk::Expression::Constant(Fp::ONE))]
        });
        meta.lookup(|cells| vec![(cells.query_advice(column, Rotation::cur()), table)]);
        (committed, step, table)
    }

    fn synthesize(
        &self,
        (column, step, table): Self::Config,
        mut layouter: impl Layouter<Fp>,
    ) -> Result<(), plonk::Error> {
        let known = |&value: &u64| Value::known(Fp::from(value));
        layouter.assign_table(
            || "",
            |mut cells| {
                (0..8).try_for_each(|row| {
                    cells.assign_cell(|| "", table, row, || known(&(row as u64)))
                })
            },
        )?;
        layouter.assign_region(
            || "",
            |mut region: Region<'_, Fp>| {
                column.load(
                    &mut region,
                    0,
                    "a",
                    &self.0.iter().map(known).collect::<Vec<_>>(),
                )?;
                (1..self.0.len()).try_for_each(|row| step.enable(&mut region, row - 1))
            },
        )
    }
}

#[test]
fn gates_and_lookups_see_committed_cells_and_the_prover_names_the_one_that_fails() {
    let params = Params::<EqAffine>::new(K);
    let blank = Counting(vec![0; 3]);
    let pk = keygen_pk(&params, keygen_vk(&params, &blank).unwrap(), &blank).unwrap();
    let attempt = |values: [u64; 3]| {
        let (vector, circuits, mut transcript) = (
            vector(0, 0, "a", &values),
            [Counting(values.into())],
            writer(),
        );
        let (commitments, openings) = ([vector.commitment()], [vector.opening]);
        create_proof(
            &params,
            &pk,
            &circuits,
            &[&[]],
            &[&openings],
            rng(0),
            &mut transcript,
        )?;
        let (proof, strategy) = (transcript.finalize(), SingleVerifier::new(&params));
        verify_proof(
            &params,
            &pk.vk,
            strategy,
            &[&[]],
            &[&commitments],
            &mut Blake2bRead::init(&proof[..]),
        )
    };
    attempt([5, 6, 7]).unwrap();
    assert_error(
        attempt([1, 2, 4]),
        "in circuit 0, constraint 0 of gate 1 ('step') fails on row 1, in region 1 ('') at offset 1",
    );
    assert_error(
        attempt([6, 7, 8]),
        "in circuit 0, the input of lookup 0 on row 2 is not in its table",
    );
}

/// Assigns a committed column as a planner that drops annotations would.
struct Forgetful;

impl FloorPlanner for Forgetful {
    fn synthesize<F: Field, CS: Assignment<F>, C: Circuit<F>>(
        cs: &mut CS,
        _: &C,
        _: C::Config,
        _: Vec<Column<Fixed>>,
    ) -> Result<(), plonk::Error> {
        let column: Column<Advice> = ConstraintSystem::<F>::default().advice_column();
        cs.assign_advice(|| "", column, 0, || Value::known(F::ONE))
    }
}

#[test]
fn a_link_cannot_vanish_with_the_annotations() {
    let circuit = Loader::<1, Forgetful>(vec![vector(0, 0, "a", &[1])], PhantomData);
    let error = plonk::keygen_vk(&Params::<EqAffine>::new(K), &circuit).unwrap_err();
    assert!(
        error.to_string().contains("no vector was loaded"),
        "{error}"
    );
}

#[test]
fn a_fused_key_names_the_k_that_it_needs() {
    let circuit = loader::<2>(&[vector(0, 0, "a", &[1]), vector(1, 25, "a", &[1, 2])]);
    assert!(matches!(
        keygen_vk_fused(&Params::<EqAffine>::new(K), &circuit),
        Err(Error::KTooSmall { k: K, needed: 6 })
    ));
}

#[test]
fn even_the_unchecked_prover_counts_its_vectors() {
    let setup = Setup::<1>::new(&[vector(0, 0, "a", &[1])]);
    for (openings, commitments) in [
        (Vec::new(), setup.commitments.clone()),
        (setup.openings(), Vec::new()),
    ] {
        let proved = create_proof_unchecked(
            &setup.params,
            &setup.pk,
            std::slice::from_ref(&setup.circuit),
            &[&[&[setup.public]]],
            &[&openings],
            &[commitments],
            rng(0),
            &mut writer(),
        );
        assert_error(proved, "expected 1 committed vectors, got 0");
    }
}
