//! What key generation, the prover and the verifier refuse, and what they say.

use super::*;

const UNGUARDED_GATE: usize = 0;
const UNGUARDED_LOOKUP: usize = 1;
const LOOKUP_WITHOUT_ZERO: usize = 2;
const FAR_ROTATION: usize = 3;
const BEFORE_THE_FIRST_ROW: usize = 4;
const NOTHING: usize = 5;
const WRAPS_BACK: usize = 6;
const WRAPS_FORWARD: usize = 7;

/// 26 ones in a column, which leaves padding, and one of the odd constraints above.
struct Odd<const KIND: usize>;

impl<const KIND: usize> Circuit<Fp> for Odd<KIND> {
    type Config = (Column<Advice>, Selector, TableColumn);
    type FloorPlanner = SimpleFloorPlanner;

    fn without_witnesses(&self) -> Self {
        Self
    }

    fn configure(meta: &mut ConstraintSystem<Fp>) -> Self::Config {
        let (column, first, table) = (
            meta.advice_column(),
            meta.complex_selector(),
            meta.lookup_table_column(),
        );
        let one = || Expression::Constant(Fp::ONE);
        match KIND {
            UNGUARDED_GATE => meta.create_gate("", |cells| {
                let step = cells.query_advice(column, Rotation::next())
                    - cells.query_advice(column, Rotation::cur());
                [
                    cells.query_selector(first) * step.clone(),
                    (one() - cells.query_selector(first)) * step,
                ]
            }),
            UNGUARDED_LOOKUP | LOOKUP_WITHOUT_ZERO => {
                let rotation = Rotation(i32::from(KIND == UNGUARDED_LOOKUP));
                meta.lookup(|cells| vec![(cells.query_advice(column, rotation), table)]);
            }
            FAR_ROTATION | BEFORE_THE_FIRST_ROW | WRAPS_BACK | WRAPS_FORWARD => {
                meta.create_gate("", |cells| {
                    let rotation = match KIND {
                        FAR_ROTATION => i32::MAX,
                        WRAPS_BACK => -7,
                        WRAPS_FORWARD => 32,
                        _ => -6,
                    };
                    [
                        cells.query_selector(first)
                            * cells.query_advice(column, Rotation(rotation)),
                    ]
                })
            }
            _ => {}
        }
        (column, first, table)
    }

    fn synthesize(
        &self,
        (column, first, table): Self::Config,
        mut layouter: impl Layouter<Fp>,
    ) -> Result<(), plonk::Error> {
        let one = || Value::known(Fp::ONE);
        layouter.assign_table(|| "", |mut cells| cells.assign_cell(|| "", table, 0, one))?;
        layouter.assign_region(
            || "",
            |mut region| {
                first.enable(&mut region, 0)?;
                (0..26).try_for_each(|row| region.assign_advice(|| "", column, row, one).map(drop))
            },
        )
    }
}

#[track_caller]
fn assert_refused(circuit: &impl Circuit<Fp>, start: &str) {
    for error in [
        keygen_vk::<EqAffine>(circuit).unwrap_err(),
        mock_check(circuit, &[], &[]).unwrap_err(),
    ] {
        assert!(error.to_string().starts_with(start), "{error}");
    }
}

#[test]
fn what_cannot_be_proved_is_refused_with_the_keys() {
    // At k = 5, Zcash's rotations would take these to rows 25 and 0.
    assert_refused(
        &Odd::<WRAPS_BACK>,
        "constraint 0 is on at row 0, and reads a cell far outside",
    );
    assert_refused(
        &Odd::<WRAPS_FORWARD>,
        "constraint 0 is on at row 0, and reads a cell far outside",
    );
    assert_refused(
        &Odd::<UNGUARDED_GATE>,
        "constraint 1 reads another row, and no selector",
    );
    assert_refused(
        &Odd::<UNGUARDED_LOOKUP>,
        "lookup 0 reads another row, and no selector",
    );
    assert_refused(
        &Odd::<LOOKUP_WITHOUT_ZERO>,
        "lookup 0 must also hold on the rows of zeros",
    );
    assert_refused(
        &Odd::<FAR_ROTATION>,
        "the number of rows is 2147483673, and the limit is 67108864",
    );
}

/// The empty circuit has one commitment in all, its round's.
#[test]
fn circuits_that_ask_for_nothing_are_proved() {
    struct Empty;

    impl Circuit<Fp> for Empty {
        type Config = ();
        type FloorPlanner = SimpleFloorPlanner;

        fn without_witnesses(&self) -> Self {
            Self
        }

        fn configure(_: &mut ConstraintSystem<Fp>) {}

        fn synthesize(&self, (): (), _: impl Layouter<Fp>) -> Result<(), plonk::Error> {
            Ok(())
        }
    }

    fn round_trip(circuit: impl Circuit<Fp>) {
        let (pk, mut writer) = (keys::<EqAffine>(&circuit), ProofWriter::new());
        create_proof(&pk, &[circuit], &[&[]], &[&[]], rng(0), &mut writer).unwrap();
        verify_proof(
            &pk.vk,
            &[&[]],
            &[&[]],
            &mut ProofReader::new(&pk.vk, 1, &writer.finalize()),
        )
        .unwrap();
    }
    round_trip(Empty);
    round_trip(Odd::<NOTHING>);
    // It reads 0 there, but the mock check calls a cell that nothing assigns a mistake.
    round_trip(Odd::<BEFORE_THE_FIRST_ROW>);
    assert!(matches!(
        mock_check(&Odd::<BEFORE_THE_FIRST_ROW>, &[], &[]),
        Err(Error::Unsatisfied(_))
    ));
}

#[test]
fn a_false_witness_is_refused_by_name_and_row() {
    let second_is = |change: fn(&mut Product<Fp>)| {
        let mut circuits = [sample::<Fp>(), sample()];
        change(&mut circuits[1]);
        let [_, circuit] = &circuits;
        assert!(matches!(
            mock_check(circuit, &[&circuit.public()], &[circuit.opening()]),
            Err(Error::Unsatisfied(_))
        ));
        prove(&KEY, &circuits)
    };
    assert_error(
        second_is(|circuit| circuit.products[3] += Fp::ONE),
        "in circuit 1, constraint 0 of gate 1 ('running product') fails on row 2, in region 1 ('product') at offset 2",
    );
    assert_error(
        second_is(|circuit| circuit.products = circuit.products.map(|product| -product)),
        "in circuit 1, fixed column 1, row 0 must equal advice column 1, row 0 (in region 1 ('product') at offset 0), and does not",
    );
    assert_error(
        second_is(|circuit| circuit.digit = Fp::ZERO),
        "in circuit 1, the input of lookup 0 on row 0 is not in its table",
    );

    let circuit = sample::<Fp>();
    mock_check(&circuit, &[&circuit.public()], &[circuit.opening()]).unwrap();
    let other = Product::<Fp>::new([2, 3, 6, 7]).opening();
    assert_error(
        create_proof(
            &KEY,
            &[sample()],
            &[&[&circuit.public()]],
            &[&[other]],
            rng(0),
            &mut ProofWriter::new(),
        ),
        "in circuit 0, advice column 0, row 2 differs from the opening of vector 0",
    );
}

#[test]
fn lists_that_do_not_fit_the_key_are_named() {
    let circuit = sample::<Fp>();
    let (public, commitment) = (circuit.public(), circuit.commitment());
    let verify = |instances: &[&[&[Fp]]], commitments: &[&[Commitment<EqAffine>]]| {
        verify_proof(
            &KEY.vk,
            instances,
            commitments,
            &mut ProofReader::new(&KEY.vk, instances.len(), &[]),
        )
    };
    assert_error(verify(&[], &[]), "a proof needs at least one circuit");
    assert_error(
        verify(&[&[]], &[&[commitment]]),
        "expected 1 instance columns, got 0",
    );
    assert_error(
        verify(&[&[&public]], &[&[]]),
        "expected 1 committed vectors, got 0",
    );
    assert_error(
        verify(&[&[&public]], &[]),
        "expected 1 lists of vectors, one for each circuit, got 0",
    );
    assert_error(
        verify(&[&[&[Fp::ZERO; 7]]], &[&[commitment]]),
        "the length of an instance column is 7, and the limit is 6",
    );
    assert_error(
        verify(&vec![&[][..]; 32769], &[]),
        "the number of circuits is 32769, and the limit is 32768",
    );
    assert_eq!(
        [0, 32769, usize::MAX].map(|count| KEY.vk.proof_len(count)),
        [0; 3]
    );
}

#[test]
fn another_circuit_is_refused_for_a_key() {
    let other = "the key belongs to another circuit";
    assert_error(keygen_pk(KEY.vk.clone(), &Odd::<NOTHING>), other);
    let vk = keygen_vk::<EqAffine>(&Odd::<NOTHING>).unwrap();
    assert_error(keygen_pk(vk, &Odd::<BEFORE_THE_FIRST_ROW>), other);
}
