//! A lookup-heavy circuit: on every row, four 6-bit limbs are XORed with a key by table, and then
//! rotated. A running product of the words ties all rows to the public input.

use std::array::from_fn;

use ff::Field;
use halo2_worker::{Case, seeded};
use rand::RngExt;

use super::halo2::circuit::{AssignedCell, Layouter, Region, SimpleFloorPlanner, Table, Value};
use super::halo2::pasta::Fp;
use super::halo2::plonk::{
    Advice, Circuit, Column, ConstraintSystem, Error, Expression, Instance, Selector, TableColumn,
};
use super::halo2::poly::Rotation;

const LIMBS: usize = 4;
const RADIX: u64 = 64;
/// Halo2 keeps a few last rows for its blinds.
const SPARE_ROWS: usize = 16;

#[derive(Clone, Copy)]
struct Row {
    state: [u64; LIMBS],
    key: [u64; LIMBS],
    product: Fp,
}

#[derive(Clone)]
pub struct XorChain(Vec<Value<Row>>);

/// A random chain that fills `2^k` rows.
pub fn case(k: u32) -> Case<XorChain, Fp> {
    let mut rng = seeded();
    let mut random = || from_fn(|_| rng.random_range(0..RADIX));
    let first = Row {
        state: random(),
        key: random(),
        product: Fp::ONE,
    };
    let rows = std::iter::successors(Some(first), |row| {
        let word = row.state.iter().fold(0, |word, limb| word * RADIX + limb);
        Some(Row {
            state: from_fn(|i| row.state[(i + 1) % LIMBS] ^ row.key[i]),
            key: random(),
            product: row.product * Fp::from(word + 1),
        })
    });
    let rows: Vec<_> = rows.take((1 << k) - SPARE_ROWS).collect();
    Case {
        k,
        instance: vec![rows[rows.len() - 1].product],
        circuit: XorChain(rows.into_iter().map(Value::known).collect()),
    }
}

#[derive(Clone)]
pub struct Config {
    state: [Column<Advice>; LIMBS],
    key: [Column<Advice>; LIMBS],
    product: Column<Advice>,
    public: Column<Instance>,
    step: Selector,
    xor: [TableColumn; 3],
}

impl Circuit<Fp> for XorChain {
    type Config = Config;
    type FloorPlanner = SimpleFloorPlanner;

    fn without_witnesses(&self) -> Self {
        Self(vec![Value::unknown(); self.0.len()])
    }

    fn configure(meta: &mut ConstraintSystem<Fp>) -> Config {
        let config = Config {
            state: from_fn(|_| meta.advice_column()),
            key: from_fn(|_| meta.advice_column()),
            product: meta.advice_column(),
            public: meta.instance_column(),
            step: meta.complex_selector(),
            xor: from_fn(|_| meta.lookup_table_column()),
        };
        meta.enable_equality(config.product);
        meta.enable_equality(config.public);
        for i in 0..LIMBS {
            meta.lookup(|cells| {
                let step = cells.query_selector(config.step);
                let inputs = [
                    cells.query_advice(config.state[(i + 1) % LIMBS], Rotation::cur()),
                    cells.query_advice(config.key[i], Rotation::cur()),
                    cells.query_advice(config.state[i], Rotation::next()),
                ];
                let inputs = inputs.map(|input| step.clone() * input);
                inputs.into_iter().zip(config.xor).collect()
            });
        }
        meta.create_gate("product", |cells| {
            let limbs = config.state.map(|c| cells.query_advice(c, Rotation::cur()));
            let horner = |word: Expression<Fp>, limb| word * Fp::from(RADIX) + limb;
            let word = limbs.into_iter().reduce(horner).expect("a word has limbs");
            let [product, next] = [0, 1].map(|at| cells.query_advice(config.product, Rotation(at)));
            let factor = word + Expression::Constant(Fp::ONE);
            [cells.query_selector(config.step) * (next - product * factor)]
        });
        config
    }

    fn synthesize(&self, config: Config, mut layouter: impl Layouter<Fp>) -> Result<(), Error> {
        layouter.assign_table(|| "xor", |table| config.fill(table))?;
        let last = layouter.assign_region(
            || "chain",
            |mut region| {
                let last = self.0.len() - 1;
                for (offset, &row) in self.0[..last].iter().enumerate() {
                    config.step.enable(&mut region, offset)?;
                    config.assign(&mut region, offset, row)?;
                }
                config.assign(&mut region, last, self.0[last])
            },
        )?;
        layouter.constrain_instance(last.cell(), config.public, 0)
    }
}

impl Config {
    fn fill(&self, mut table: Table<'_, Fp>) -> Result<(), Error> {
        for row in 0..RADIX * RADIX {
            let (a, b) = (row / RADIX, row % RADIX);
            for (column, value) in self.xor.into_iter().zip([a, b, a ^ b]) {
                let value = || Value::known(Fp::from(value));
                table.assign_cell(|| "xor", column, row as usize, value)?;
            }
        }
        Ok(())
    }

    /// Returns the product's cell.
    fn assign(
        &self,
        region: &mut Region<'_, Fp>,
        offset: usize,
        row: Value<Row>,
    ) -> Result<AssignedCell<Fp, Fp>, Error> {
        for i in 0..LIMBS {
            let state = || row.map(|row| Fp::from(row.state[i]));
            region.assign_advice(|| "state", self.state[i], offset, state)?;
            let key = || row.map(|row| Fp::from(row.key[i]));
            region.assign_advice(|| "key", self.key[i], offset, key)?;
        }
        let product = || row.map(|row| row.product);
        region.assign_advice(|| "product", self.product, offset, product)
    }
}
