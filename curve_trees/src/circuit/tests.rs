//! The gates alone, under `MockProver`. The link is tested with real proofs.

use ff::PrimeField;
use halo2_proofs::dev::MockProver;
use halo2_proofs::plonk::Expression;

use super::*;
use crate::curve::slot;
use crate::proof::Blinded;
use crate::testing::{key, members, on_both_curves, on_node_curves, rng};
use crate::{Curve, Vesta};

const BLIND_BITS: usize = Vesta::BLIND_BITS;
const ARITY: usize = 5;

/// A parent of four members and an empty slot, with the chain of `key(child)`.
fn level<C: NodeCurve<Partner: Curve>>(child: usize) -> (Level<C>, C::Scalar) {
    let mut slots: Vec<_> = members::<C::Partner>(4)
        .iter()
        .map(|key| slot(key.0))
        .collect();
    slots.resize(ARITY, C::Scalar::ZERO);
    let blinded = Blinded::new(key::<C::Partner>(child).public_key().0, &mut rng(0));
    (Level::new(&slots, &blinded.chain), slot(blinded.point))
}

/// The report of every broken constraint.
fn failures<C: Curve + NodeCurve>(level: &Level<C>, public: C::Scalar) -> Vec<String> {
    let prover = MockProver::run(
        Level::<C>::k(ARITY),
        level,
        Level::<C>::instances(public, true),
    );
    let failures = prover.unwrap().verify().err().unwrap_or_default();
    failures.iter().map(ToString::to_string).collect()
}

#[track_caller]
fn assert_only_fails(gate: &str, level: &Level<Vesta>, public: pasta_curves::Fp) {
    let failures = failures(level, public);
    assert!(
        !failures.is_empty() && failures.iter().all(|f| f.contains(gate)),
        "{failures:?}"
    );
}

#[test]
fn every_child_satisfies_the_circuit() {
    fn check<C: Curve + NodeCurve<Partner: Curve>>() {
        for child in 0..4 {
            let (level, public) = level::<C>(child);
            assert_eq!(failures(&level, public), [""; 0]);
        }
    }
    on_both_curves!(check);
}

#[test]
fn any_one_cell_that_the_statement_depends_on_is_constrained() {
    let (honest, public) = level::<Vesta>(2);
    let mut edits: Vec<(usize, usize)> = vec![(0, 2)];
    edits.extend((0..=ARITY).map(|row| (1, row)));
    edits.extend((0..=BLIND_BITS).map(|row| (2, row)));
    for (column, row) in edits {
        let mut level = honest.clone();
        let Cells {
            slots,
            carry,
            chain,
        } = level.cells.as_mut().unwrap();
        [slots, carry, chain][column][row] += pasta_curves::Fp::ONE;
        assert!(
            !failures(&level, public).is_empty(),
            "column {column}, row {row} is free"
        );
    }
}

/// Each cheat satisfies all gates but one, so none of the five can go.
#[test]
fn each_gate_alone_stops_a_non_member() {
    let (outsider, public) = level::<Vesta>(9);
    let (member, _) = level::<Vesta>(1);
    let (outside, inside) = (
        outsider.cells.as_ref().unwrap(),
        member.cells.as_ref().unwrap(),
    );
    let with = |carry: &[_], chain: &[_]| {
        let mut level = member.clone();
        let cells = level.cells.as_mut().unwrap();
        (cells.carry, cells.chain) = (carry.to_vec(), chain.to_vec());
        level
    };

    for held in 1..=ARITY {
        let mut carry = vec![outside.chain[0]; held];
        carry.resize(ARITY + 1, Field::ZERO);
        assert_only_fails(
            "changes only at an equal slot",
            &with(&carry, &outside.chain),
            public,
        );
    }
    assert_only_fails(
        "ends at zero",
        &with(&[outside.chain[0]; ARITY + 1], &outside.chain),
        public,
    );
    assert_only_fails(
        "starts where the chain does",
        &with(&inside.carry, &outside.chain),
        public,
    );
    assert_only_fails("ends at the public point", &member, public);
    for jump in [1, 100, BLIND_BITS] {
        let chain = [&inside.chain[..jump], &outside.chain[jump..]].concat();
        assert_only_fails("adds or subtracts", &with(&inside.carry, &chain), public);
    }
}

/// `S₃(0, t, z)` has no root, since 0 is no point's x.
#[test]
fn no_chain_leaves_an_empty_slot() {
    fn check<C: NodeCurve>() {
        let mut meta = ConstraintSystem::default();
        let t = x(Bases::<C::Partner>::get().doublings[0]);
        let child = ChildCurve::<C>::configure(&mut meta);
        let mut at = |z: C::Scalar| {
            let [x, t, z] = [C::Scalar::ZERO, t, z].map(Expression::Constant);
            let mut polynomial = None;
            meta.create_gate("", |cells| {
                [polynomial
                    .insert(child.summation_polynomial(cells, x, t, z))
                    .clone()]
            });
            // Above the leaves, the instances are zero.
            polynomial.unwrap().evaluate(
                &|c| c,
                &|_| unreachable!(),
                &|_| unreachable!(),
                &|_| unreachable!(),
                &|_| C::Scalar::ZERO,
                &|a| -a,
                &|a, b| a + b,
                &|a, b| a * b,
                &|a, b| a * b,
            )
        };
        let (c, up, down) = (at(C::Scalar::ZERO), at(C::Scalar::ONE), at(-C::Scalar::ONE));
        let (a, b) = (
            (up + down) * C::Scalar::TWO_INV - c,
            (up - down) * C::Scalar::TWO_INV,
        );
        let discriminant = b.square() - C::Scalar::from(4) * a * c;
        assert!(bool::from(discriminant.sqrt().is_none()));
    }
    on_node_curves!(check);
}

#[test]
fn k_grows_only_when_the_rows_run_out() {
    assert_eq!([2, 505, 506, 65536].map(Level::<Vesta>::k), [9, 9, 10, 17]);
}
