//! Satisfiable circuits drawn from a seed, with every feature that shapes a key or a proof.

use std::cell::RefCell;
use std::marker::PhantomData;

use ff::PrimeField;
use halo2_proofs::circuit::{Layouter, Region, SimpleFloorPlanner, Value};
use halo2_proofs::plonk::{
    Advice, Circuit, Column, ConstraintSystem, Error, Expression, Fixed, FloorPlanner, Instance,
    Selector, TableColumn, VirtualCells,
};
use halo2_proofs::poly::Rotation;
use rand::RngExt;
use rand_chacha::ChaCha8Rng;
use rand_core::SeedableRng;

pub(crate) const K: u32 = 5;
const ROWS: usize = 18;
/// Inputs are below this, so that many cells are equal and can be copied or looked up.
const SMALL: u64 = 3;
const INPUTS: usize = 3;

thread_local! {
    /// `Circuit::configure` takes no argument, so the plan reaches it this way.
    static PLAN: RefCell<Plan> = RefCell::default();
}

#[derive(Clone, Debug)]
pub(crate) enum Formula {
    Constant(u64),
    Advice(usize, i32),
    Instance(i32),
    Fixed,
    Negated(Box<Formula>),
    Scaled(Box<Formula>, u64),
    Sum(Box<[Formula; 2]>),
    Product(Box<[Formula; 2]>),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Plan {
    /// Whether each selector is simple, and its rows.
    selectors: Vec<(bool, Vec<usize>)>,
    /// A selector, and what it forces an output column of its own to hold.
    pub(crate) gates: Vec<(usize, Formula)>,
    /// The input columns of each lookup.
    pub(crate) lookups: Vec<Vec<usize>>,
    /// Pairs of input cells, which hold equal values.
    pub(crate) copies: Vec<[(usize, usize); 2]>,
    minimum_degree: Option<usize>,
    inputs: [[u64; ROWS]; INPUTS],
    pub(crate) fixed: [u64; ROWS],
    instance: Vec<u64>,
}

impl Formula {
    fn random(rng: &mut ChaCha8Rng, depth: usize) -> Self {
        let choice = rng.random_range(0..if depth == 0 { 6 } else { 14 });
        let mut operand = || Self::random(rng, depth - 1);
        match choice {
            0 => Self::Constant(rng.random()),
            1 => Self::Instance(rng.random_range(-1..=1)),
            2 => Self::Fixed,
            3..=5 => Self::Advice(choice - 3, rng.random_range(-2..=2)),
            6 => Self::Negated(operand().into()),
            7 => Self::Scaled(operand().into(), rng.random()),
            8..=10 => Self::Sum([operand(), operand()].into()),
            _ => Self::Product([operand(), operand()].into()),
        }
    }

    fn expression<F: PrimeField>(
        &self,
        cells: &mut VirtualCells<'_, F>,
        on: &Config,
    ) -> Expression<F> {
        match self {
            Self::Constant(value) => Expression::Constant(F::from(*value)),
            Self::Advice(i, at) => cells.query_advice(on.inputs[*i], Rotation(*at)),
            Self::Instance(at) => cells.query_instance(on.instance, Rotation(*at)),
            Self::Fixed => cells.query_fixed(on.fixed),
            Self::Negated(a) => -a.expression(cells, on),
            Self::Scaled(a, factor) => a.expression(cells, on) * F::from(*factor),
            Self::Sum(pair) => pair[0].expression(cells, on) + pair[1].expression(cells, on),
            Self::Product(pair) => pair[0].expression(cells, on) * pair[1].expression(cells, on),
        }
    }

    fn value<F: PrimeField>(&self, plan: &Plan, row: usize) -> F {
        let shifted = |at: &i32| row.strict_add_signed(*at as isize);
        match self {
            Self::Constant(value) => F::from(*value),
            Self::Advice(i, at) => F::from(plan.inputs[*i][shifted(at)]),
            Self::Instance(at) => F::from(*plan.instance.get(shifted(at)).unwrap_or(&0)),
            Self::Fixed => F::from(plan.fixed[row]),
            Self::Negated(a) => -a.value::<F>(plan, row),
            Self::Scaled(a, factor) => a.value::<F>(plan, row) * F::from(*factor),
            Self::Sum(pair) => pair.iter().map(|a| a.value::<F>(plan, row)).sum(),
            Self::Product(pair) => pair.iter().map(|a| a.value::<F>(plan, row)).product(),
        }
    }
}

impl Plan {
    fn random(seed: u64) -> Self {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let mut small = || [(); ROWS].map(|()| rng.random_range(0..SMALL));
        let (inputs, fixed) = ([(); INPUTS].map(|()| small()), small());
        let mut plan = Self {
            inputs,
            fixed,
            ..Self::default()
        };
        plan.instance = plan.inputs[0][..rng.random_range(0..ROWS)].to_vec();
        plan.minimum_degree = rng.random_bool(0.3).then(|| rng.random_range(1..10));
        for _ in 0..rng.random_range(1..9) {
            let rows = (0..rng.random_range(1..4)).map(|_| rng.random_range(2..ROWS - 2));
            let rows = rows.collect();
            plan.selectors.push((rng.random_bool(0.8), rows));
        }
        for _ in 0..rng.random_range(0..9) {
            let selector = rng.random_range(0..plan.selectors.len());
            plan.gates.push((selector, Formula::random(rng, 3)));
        }
        for _ in 0..rng.random_range(0..3) {
            let columns = (0..rng.random_range(1..3)).map(|_| rng.random_range(0..INPUTS));
            plan.lookups.push(columns.collect());
        }
        for _ in 0..rng.random_range(0..3) * 60 {
            let pair = [(); 2].map(|()| (rng.random_range(0..INPUTS), rng.random_range(0..ROWS)));
            if inputs[pair[0].0][pair[0].1] == inputs[pair[1].0][pair[1].1] {
                plan.copies.push(pair);
            }
        }
        plan
    }
}

/// A witness that breaks one thing.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Fault {
    None,
    Gate(usize),
    Constant,
    /// The first input column is outside the lookups' tables.
    Input,
}

pub(crate) struct RandomCircuit<P = SimpleFloorPlanner> {
    pub(crate) plan: Plan,
    pub(crate) fault: Fault,
    planner: PhantomData<P>,
}

impl<P> RandomCircuit<P> {
    /// From now on, this thread configures the circuit of this seed.
    pub(crate) fn new(seed: u64) -> Self {
        let plan = Plan::random(seed);
        PLAN.set(plan.clone());
        Self {
            plan,
            fault: Fault::None,
            planner: PhantomData,
        }
    }

    /// The second column is empty, and no gate reads it.
    pub(crate) fn instances<F: PrimeField>(&self) -> Vec<Vec<F>> {
        vec![
            self.plan.instance.iter().copied().map(F::from).collect(),
            Vec::new(),
        ]
    }

    fn assign<F: PrimeField>(&self, region: &mut Region<'_, F>, on: &Config) -> Result<(), Error> {
        let plan = &self.plan;
        let known = |value: u64| move || Value::known(F::from(value));
        let mut cells = vec![Vec::new(); INPUTS];
        for row in 0..ROWS {
            region.assign_fixed(|| "", on.fixed, row, known(plan.fixed[row]))?;
            on.looked_up.enable(region, row)?;
            for (i, column) in cells.iter_mut().enumerate() {
                let error = SMALL * u64::from(self.fault == Fault::Input && i == 0);
                let value = known(plan.inputs[i][row] + error);
                column.push(
                    region
                        .assign_advice(|| "", on.inputs[i], row, value)?
                        .cell(),
                );
            }
        }
        for (selector, (_, rows)) in on.selectors.iter().zip(&plan.selectors) {
            rows.iter()
                .try_for_each(|&row| selector.enable(region, row))?;
        }
        for (gate, (selector, formula)) in plan.gates.iter().enumerate() {
            for &row in &plan.selectors[*selector].1 {
                let error = F::from((self.fault == Fault::Gate(gate)).into());
                // As a fraction, which the back end has to divide out.
                let tripled = Value::known((formula.value::<F>(plan, row) + error) * F::from(3));
                let value = tripled.into_field() * known(3)().into_field::<F>().invert();
                region.assign_advice(|| "", on.outputs[gate], row, || value)?;
            }
        }
        for &[(a, a_row), (b, b_row)] in &plan.copies {
            region.constrain_equal(cells[a][a_row], cells[b][b_row])?;
        }
        if !plan.copies.is_empty() {
            let seven = known(7 + u64::from(self.fault == Fault::Constant));
            let cell = region
                .assign_advice(|| "", on.inputs[1], ROWS, seven)?
                .cell();
            region.constrain_constant(cell, F::from(7))?;
            if !plan.instance.is_empty() {
                region.assign_advice_from_instance(|| "", on.instance, 0, on.inputs[2], ROWS)?;
            }
        }
        Ok(())
    }
}

#[derive(Clone)]
pub(crate) struct Config {
    inputs: [Column<Advice>; INPUTS],
    outputs: Vec<Column<Advice>>,
    fixed: Column<Fixed>,
    instance: Column<Instance>,
    selectors: Vec<Selector>,
    looked_up: Selector,
    tables: [TableColumn; 2],
}

impl<F: PrimeField, P: FloorPlanner> Circuit<F> for RandomCircuit<P> {
    type Config = Config;
    type FloorPlanner = P;

    fn without_witnesses(&self) -> Self {
        Self {
            plan: self.plan.clone(),
            ..*self
        }
    }

    fn configure(meta: &mut ConstraintSystem<F>) -> Config {
        let plan = PLAN.with_borrow(Plan::clone);
        let selector = |&(simple, _): &(bool, _)| {
            if simple {
                meta.selector()
            } else {
                meta.complex_selector()
            }
        };
        let config = Config {
            selectors: plan.selectors.iter().map(selector).collect(),
            inputs: [(); INPUTS].map(|()| meta.advice_column()),
            outputs: plan.gates.iter().map(|_| meta.advice_column()).collect(),
            fixed: meta.fixed_column(),
            instance: meta.instance_column(),
            looked_up: meta.complex_selector(),
            tables: [(); 2].map(|()| meta.lookup_table_column()),
        };
        meta.instance_column();
        if let Some(degree) = plan.minimum_degree {
            meta.set_minimum_degree(degree);
        }
        for ((selector, formula), &output) in plan.gates.iter().zip(&config.outputs) {
            meta.create_gate("", |cells| {
                let difference = formula.expression(cells, &config)
                    - cells.query_advice(output, Rotation::cur());
                [cells.query_selector(config.selectors[*selector]) * difference]
            });
        }
        for columns in &plan.lookups {
            meta.lookup(|cells| {
                let input = |&i: &usize| {
                    cells.query_selector(config.looked_up)
                        * cells.query_advice(config.inputs[i], Rotation::cur())
                };
                columns.iter().map(input).zip(config.tables).collect()
            });
        }
        if !plan.copies.is_empty() {
            let constants = meta.fixed_column();
            meta.enable_equality(config.instance);
            config
                .inputs
                .iter()
                .rev()
                .for_each(|&column| meta.enable_equality(column));
            meta.enable_constant(constants);
        }
        config
    }

    fn synthesize(&self, config: Config, mut layouter: impl Layouter<F>) -> Result<(), Error> {
        layouter.assign_table(
            || "pairs",
            |mut table| {
                for pair in 0..SMALL * SMALL {
                    for (column, value) in
                        config.tables.into_iter().zip([pair % SMALL, pair / SMALL])
                    {
                        table.assign_cell(
                            || "",
                            column,
                            pair as usize,
                            || Value::known(F::from(value)),
                        )?;
                    }
                }
                Ok(())
            },
        )?;
        layouter.assign_region(
            || "everything",
            |mut region| self.assign(&mut region, &config),
        )
    }
}
