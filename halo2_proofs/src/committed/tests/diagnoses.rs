//! Circuits that `MockProver` cannot describe, or describes wrongly.

use super::*;
use crate::circuit::floor_planner::V1;
use crate::plonk::{Advice, Assignment, Constraints, Expression, Fixed, Selector, TableColumn};
use crate::poly::Rotation;

const SMALL_K: u32 = 4;

#[derive(Clone, Copy)]
enum Step {
    /// Turns the gate on at this offset.
    Gate(usize),
    /// Turns the lookup on.
    Lookup(usize),
    Assign(usize, u64),
}

use Step::{Assign, Gate, Lookup};

/// Has a region for each list. Its gate wants 7 in the cell at `ROTATION`, and so does its lookup
/// unless the cell is 0.
struct Sevens<const ROTATION: i32, P = SimpleFloorPlanner>(Vec<Vec<Step>>, PhantomData<P>);

fn sevens<const ROTATION: i32>(regions: &[&[Step]]) -> Sevens<ROTATION> {
    let regions = regions.iter().map(|steps| steps.to_vec());
    Sevens(regions.collect(), PhantomData)
}

impl<const ROTATION: i32, P: FloorPlanner> Circuit<Fp> for Sevens<ROTATION, P> {
    type Config = (Column<Advice>, Selector, Selector, TableColumn);
    type FloorPlanner = P;

    fn without_witnesses(&self) -> Self {
        Self(self.0.clone(), PhantomData)
    }

    fn configure(meta: &mut ConstraintSystem<Fp>) -> Self::Config {
        let advice = meta.advice_column();
        let gate = meta.selector();
        let lookup = meta.complex_selector();
        let table = meta.lookup_table_column();
        meta.create_gate("seven", |cells| {
            let cell = cells.query_advice(advice, Rotation(ROTATION));
            let constraints = [
                ("holds", cell.clone() * Fp::ZERO),
                ("is 7", cell - Expression::Constant(7.into())),
            ];
            Constraints::with_selector(cells.query_selector(gate), constraints)
        });
        meta.lookup(|cells| {
            let cell = cells.query_advice(advice, Rotation(ROTATION));
            vec![(cells.query_selector(lookup) * cell, table)]
        });
        (advice, gate, lookup, table)
    }

    fn synthesize(
        &self,
        (advice, gate, lookup, table): Self::Config,
        mut layouter: impl Layouter<Fp>,
    ) -> Result<(), plonk::Error> {
        let known = |value: u64| move || Value::known(Fp::from(value));
        for steps in &self.0 {
            layouter.assign_region(
                || "steps",
                |mut region| {
                    steps.iter().try_for_each(|step| match *step {
                        Gate(offset) => gate.enable(&mut region, offset),
                        Lookup(offset) => lookup.enable(&mut region, offset),
                        Assign(offset, value) => {
                            (region.assign_advice(|| "", advice, offset, known(value))).map(drop)
                        }
                    })
                },
            )?;
        }
        layouter.assign_table(
            || "table",
            |mut cells| {
                cells.assign_cell(|| "", table, 0, known(0))?;
                cells.assign_cell(|| "", table, 1, known(7))
            },
        )
    }
}

fn prove_and_verify(circuit: &impl Circuit<Fp>) -> Result<(), Error> {
    let params = Params::<EqAffine>::new(SMALL_K);
    let pk = keygen_pk(&params, keygen_vk(&params, circuit)?, circuit)?;
    let circuits = std::slice::from_ref(circuit);
    let mut writer = writer();
    create_proof(&params, &pk, circuits, &[&[]], &[&[]], rng(0), &mut writer)?;
    let proof = writer.finalize();
    let strategy = SingleVerifier::new(&params);
    let reader = &mut Blake2bRead::init(&proof[..]);
    verify_proof(&params, &pk.vk, strategy, &[&[]], &[&[]], reader)
}

#[track_caller]
fn assert_true(circuit: impl Circuit<Fp>) {
    mock_check(SMALL_K, &circuit, &[], &[]).unwrap();
    prove_and_verify(&circuit).unwrap();
}

#[track_caller]
fn assert_false(circuit: impl Circuit<Fp>, mock_lines: &[&str], from_prover: &str) {
    let message = format!("the circuit is not satisfied:\n{}", mock_lines.join("\n"));
    assert_error(mock_check(SMALL_K, &circuit, &[], &[]), &message);
    assert_error(prove_and_verify(&circuit), from_prover);
}

#[test]
fn a_region_with_a_selector_and_no_cell_is_named() {
    assert_false(
        sevens::<0>(&[&[Gate(3)]]),
        &[
            "Gate 0 ('seven') is enabled on row 3 by Region 0 ('steps'), \
             and reads a cell of Column('Advice', 0) that nothing assigns, at offset 0",
            "Constraint 1 ('is 7') in gate 0 ('seven') is not satisfied outside any region, on row 3",
            "- Column('Advice', 0)@0 = 0",
        ],
        "in circuit 0, constraint 1 ('is 7') of gate 0 ('seven') fails on row 3",
    );
}

#[test]
fn a_selector_and_its_cell_may_be_in_different_regions() {
    assert_true(sevens::<0>(&[&[Gate(0)], &[Assign(0, 7)]]));
    assert_true(sevens::<1>(&[&[Gate(0), Assign(0, 1)], &[Assign(0, 7)]]));
    let planned = Sevens::<0, V1>(vec![vec![Assign(2, 7)], vec![Gate(2)]], PhantomData);
    assert_true(planned);
    assert_false(
        sevens::<0>(&[&[Gate(2)], &[Assign(0, 0)], &[Assign(0, 0), Assign(1, 8)]]),
        &[
            "Constraint 1 ('is 7') in gate 0 ('seven') is not satisfied \
             in Region 2 ('steps') at offset 1",
            "- Column('Advice', 0)@0 = 0x8",
        ],
        "in circuit 0, constraint 1 ('is 7') of gate 0 ('seven') fails on row 2, \
         in region 2 ('steps') at offset 1",
    );
}

#[test]
fn rotations_wrap_however_far_they_reach() {
    /// The gate and the lookup on row 2 read this row.
    fn check<const ROTATION: i32>(row: usize) {
        assert_true(sevens::<ROTATION>(&[&[Gate(2), Lookup(2), Assign(row, 7)]]));
        let wrong = sevens::<ROTATION>(&[&[Gate(2), Lookup(2), Assign(row, 8)]]);
        let error = mock_check(SMALL_K, &wrong, &[], &[]).unwrap_err();
        assert!(matches!(error, Error::Unsatisfied(failures) if failures.len() == 2));
    }
    check::<{ i32::MAX }>(1);
    check::<{ i32::MIN }>(2);
    check::<-31>(3);
    assert_false(
        sevens::<-31>(&[&[Gate(2), Assign(3, 8)]]),
        &[
            "Constraint 1 ('is 7') in gate 0 ('seven') is not satisfied outside any region, on row 2",
            "- Column('Advice', 0)@-31 = 0x8",
        ],
        "in circuit 0, constraint 1 ('is 7') of gate 0 ('seven') fails on row 2",
    );
    assert_false(
        sevens::<-31>(&[&[Lookup(2), Assign(3, 8)]]),
        &["Lookup 0 is not satisfied outside any region, on row 2"],
        "in circuit 0, the input of lookup 0 on row 2 is not in its table",
    );
}

#[test]
fn a_gate_or_a_lookup_that_reads_a_random_row_is_named() {
    assert_false(
        sevens::<-31>(&[&[Gate(9)]]),
        &[
            "Gate 0 ('seven') is enabled on row 9 by Region 0 ('steps'), \
             and reads a cell of Column('Advice', 0) that nothing assigns, at offset 1",
            "Constraint 1 ('is 7') in gate 0 ('seven') is active on an unusable row - missing selector?",
        ],
        "in circuit 0, constraint 1 ('is 7') of gate 0 ('seven') fails on row 9",
    );
    assert_false(
        sevens::<-31>(&[&[Lookup(9)]]),
        &["Lookup 0 is not satisfied outside any region, on row 9"],
        "in circuit 0, the input of lookup 0 on row 9 is not in its table",
    );
}

/// Enables the gate outside any region, and then nests and overcloses regions.
struct Careless;

impl FloorPlanner for Careless {
    fn synthesize<F: Field, CS: Assignment<F>, C: Circuit<F>>(
        cs: &mut CS,
        _: &C,
        _: C::Config,
        _: Vec<Column<Fixed>>,
    ) -> Result<(), plonk::Error> {
        cs.enable_selector(|| "", &ConstraintSystem::<F>::default().selector(), 1)?;
        cs.enter_region(|| "outer");
        cs.enter_region(|| "inner");
        (0..3).for_each(|_| cs.exit_region());
        Ok(())
    }
}

#[test]
fn a_floor_planner_need_not_keep_to_regions() {
    assert_false(
        Sevens::<0, Careless>(Vec::new(), PhantomData),
        &[
            "Constraint 1 ('is 7') in gate 0 ('seven') is not satisfied outside any region, on row 1",
            "- Column('Advice', 0)@0 = 0",
        ],
        "in circuit 0, constraint 1 ('is 7') of gate 0 ('seven') fails on row 1",
    );
}

/// Has no selector, and says `fixed·previous + 1 = 0` or else `cell = 0`.
struct Unguarded<const NAMED: bool>;

impl<const NAMED: bool> Circuit<Fp> for Unguarded<NAMED> {
    type Config = ();
    type FloorPlanner = SimpleFloorPlanner;

    fn without_witnesses(&self) -> Self {
        Self
    }

    fn configure(meta: &mut ConstraintSystem<Fp>) {
        let advice = meta.advice_column();
        let fixed = meta.fixed_column();
        match NAMED {
            true => meta.create_gate(
                "zero",
                |cells| [cells.query_advice(advice, Rotation::cur())],
            ),
            false => meta.create_gate("", |cells| {
                let product =
                    cells.query_fixed(fixed) * cells.query_advice(advice, Rotation::prev());
                [product + Expression::Constant(Fp::ONE)]
            }),
        }
    }

    fn synthesize(&self, (): (), _: impl Layouter<Fp>) -> Result<(), plonk::Error> {
        Ok(())
    }
}

#[test]
fn a_gate_that_lacks_its_selector_is_named() {
    assert_false(
        Unguarded::<true>,
        &["Constraint 0 in gate 0 ('zero') is active on an unusable row - missing selector?"],
        "in circuit 0, constraint 0 of gate 0 ('zero') fails on row 10, \
         which the prover fills at random; is a selector missing?",
    );
}

#[test]
fn a_failing_gate_may_have_a_random_cell_and_no_name() {
    let error = mock_check(SMALL_K, &Unguarded::<false>, &[], &[]).unwrap_err();
    let expected = "on row 0\n- Column('Advice', 0)@-1 = random\n- Column('Fixed', 0)@0 = 0\n";
    assert!(error.to_string().contains(expected), "{error}");
    assert_error(
        prove_and_verify(&Unguarded::<false>),
        "in circuit 0, constraint 0 fails on row 0",
    );
}

#[test]
fn the_prover_takes_no_name_from_a_circuit_that_is_not_the_keys() {
    let params = Params::<EqAffine>::new(SMALL_K);
    let own = Unguarded::<false>;
    let pk = keygen_pk(&params, keygen_vk(&params, &own).unwrap(), &own).unwrap();
    let other = [Unguarded::<true>];
    assert_error(
        create_proof(&params, &pk, &other, &[&[]], &[&[]], rng(0), &mut writer()),
        "the key belongs to another circuit",
    );
}
