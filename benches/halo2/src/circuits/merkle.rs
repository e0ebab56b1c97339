//! A Merkle path, hashed by `halo2_gadgets`' Poseidon.
//!
//! It is as lean as that chip allows: the swap reuses the chip's columns, and the leaf is a bare
//! witness, with no key behind it and no message.

use ff::Field;
use halo2_worker::{Case, seeded};
use rand::RngExt;

use super::gadgets::poseidon::primitives::{self, ConstantLength, P128Pow5T3};
use super::gadgets::poseidon::{Hash, Pow5Chip, Pow5Config};
use super::halo2::circuit::{AssignedCell, Layouter, Region, SimpleFloorPlanner, Value};
use super::halo2::pasta::Fp;
use super::halo2::plonk::{
    self, Advice, Circuit, Column, ConstraintSystem, Constraints, Instance, Selector,
};
use super::halo2::poly::Rotation;

fn ordered(node: Fp, (sibling, on_left): (Fp, bool)) -> [Fp; 2] {
    if on_left {
        [sibling, node]
    } else {
        [node, sibling]
    }
}

/// A random path to a public root.
pub fn case(depth: usize, k: u32) -> Case<MerkleCircuit, Fp> {
    let mut rng = seeded();
    let leaf = Fp::random(&mut rng);
    let siblings: Vec<_> = (0..depth)
        .map(|_| (Fp::random(&mut rng), rng.random()))
        .collect();
    let root = siblings.iter().fold(leaf, |node, &sibling| {
        primitives::Hash::<_, P128Pow5T3, ConstantLength<2>, 3, 2>::init()
            .hash(ordered(node, sibling))
    });
    let circuit = MerkleCircuit {
        leaf: Value::known(leaf),
        siblings: siblings.into_iter().map(Value::known).collect(),
    };
    Case {
        k,
        circuit,
        instance: vec![root],
    }
}

pub struct MerkleCircuit {
    leaf: Value<Fp>,
    /// Each sibling, and whether it is on the left.
    siblings: Vec<Value<(Fp, bool)>>,
}

#[derive(Clone)]
pub struct Config {
    state: [Column<Advice>; 3],
    root: Column<Instance>,
    swap: Selector,
    poseidon: Pow5Config<Fp, 3, 2>,
}

impl Circuit<Fp> for MerkleCircuit {
    type Config = Config;
    type FloorPlanner = SimpleFloorPlanner;

    fn without_witnesses(&self) -> Self {
        Self {
            leaf: Value::unknown(),
            siblings: vec![Value::unknown(); self.siblings.len()],
        }
    }

    fn configure(meta: &mut ConstraintSystem<Fp>) -> Config {
        let (state, partial_sbox) = ([(); 3].map(|()| meta.advice_column()), meta.advice_column());
        let [rc_a, rc_b] = [(); 2].map(|()| [(); 3].map(|()| meta.fixed_column()));
        meta.enable_constant(rc_b[0]);
        let (root, swap) = (meta.instance_column(), meta.selector());
        meta.enable_equality(root);
        meta.create_gate("swap", |cells| {
            let [node, sibling, bit] =
                state.map(|column| cells.query_advice(column, Rotation::cur()));
            let [left, right] = [0, 1].map(|i| cells.query_advice(state[i], Rotation::next()));
            let shift = bit.clone() * (sibling.clone() - node.clone());
            let constraints = [
                bit.clone().square() - bit,
                node + shift.clone() - left,
                sibling - shift - right,
            ];
            Constraints::with_selector(cells.query_selector(swap), constraints)
        });
        let poseidon = Pow5Chip::configure::<P128Pow5T3>(meta, state, partial_sbox, rc_a, rc_b);
        Config {
            state,
            root,
            swap,
            poseidon,
        }
    }

    fn synthesize(
        &self,
        config: Config,
        mut layouter: impl Layouter<Fp>,
    ) -> Result<(), plonk::Error> {
        let mut node = layouter.assign_region(
            || "leaf",
            |mut region| region.assign_advice(|| "leaf", config.state[0], 0, || self.leaf),
        )?;
        for &sibling in &self.siblings {
            let pair =
                layouter.assign_region(|| "swap", |region| config.swap(region, &node, sibling))?;
            let chip = Pow5Chip::construct(config.poseidon.clone());
            let hash = Hash::<_, _, P128Pow5T3, ConstantLength<2>, 3, 2>::init(
                chip,
                layouter.namespace(|| "init"),
            )?;
            node = hash.hash(layouter.namespace(|| "hash"), pair)?;
        }
        layouter.constrain_instance(node.cell(), config.root, 0)
    }
}

impl Config {
    fn swap(
        &self,
        mut region: Region<'_, Fp>,
        node: &AssignedCell<Fp, Fp>,
        sibling: Value<(Fp, bool)>,
    ) -> Result<[AssignedCell<Fp, Fp>; 2], plonk::Error> {
        self.swap.enable(&mut region, 0)?;
        node.copy_advice(|| "node", &mut region, self.state[0], 0)?;
        region.assign_advice(|| "sibling", self.state[1], 0, || sibling.map(|s| s.0))?;
        region.assign_advice(
            || "bit",
            self.state[2],
            0,
            || sibling.map(|s| Fp::from(s.1)),
        )?;
        let pair = node
            .value()
            .zip(sibling)
            .map(|(&node, sibling)| ordered(node, sibling));
        let mut assign =
            |i: usize| region.assign_advice(|| "ordered", self.state[i], 1, || pair.map(|p| p[i]));
        Ok([assign(0)?, assign(1)?])
    }
}
