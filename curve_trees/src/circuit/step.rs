//! One step of the chain: the summation polynomial of the child's curve, `y² = x³ + a·x + b`.
//!
//! ```text
//! S₃(x, t, z) = (x − t)²z² − 2((x + t)(x·t + a) + 2b)·z + (x·t − a)² − 4b(x + t)
//! ```
//!
//! If x and t are those of points P and T, its roots in z are `x(P ± T)`. If x is no point's, it has none.

use std::any::TypeId;
use std::marker::PhantomData;

use ff::Field;
use halo2_arith::Weierstrass;
use halo2_proofs::plonk::{Column, ConstraintSystem, Expression, Instance, VirtualCells};
use halo2_proofs::poly::Rotation;

use crate::curve::{Bases, NodeCurve, TreeCurve, x};

/// The curve of the children of a parent on `C`.
pub(super) struct ChildCurve<C> {
    leaf_columns: Option<LeafColumns>,
    curve: PhantomData<C>,
}

/// Selene's children are on Helios, except that its leaves are on Ed25519. These instances turn the
/// one's chain into the other's, so that all levels are copies of one circuit. The verifier fills them
/// in for height 1, and leaves them zero above.
#[derive(Clone, Copy)]
struct LeafColumns {
    /// 1 on each step.
    is_leaf: Column<Instance>,
    /// The leaves' `t_j`, less the fixed column's.
    doubling_shift: Column<Instance>,
}

impl<C: NodeCurve> ChildCurve<C> {
    fn has_other_leaves() -> bool {
        const { assert!(C::Leaves::BLIND_BITS == C::Partner::BLIND_BITS) };
        TypeId::of::<C::Leaves>() != TypeId::of::<C::Partner>()
    }

    pub(super) fn configure(meta: &mut ConstraintSystem<C::Scalar>) -> Self {
        Self {
            leaf_columns: Self::has_other_leaves().then(|| LeafColumns {
                is_leaf: meta.instance_column(),
                doubling_shift: meta.instance_column(),
            }),
            curve: PhantomData,
        }
    }

    /// The cells of the columns that [`configure`](Self::configure) adds.
    pub(super) fn instances(is_leaf: bool) -> Vec<Vec<C::Scalar>> {
        match (Self::has_other_leaves(), is_leaf) {
            (false, _) => Vec::new(),
            (true, false) => vec![Vec::new(); 2],
            (true, true) => {
                let of_leaves = &Bases::<C::Leaves>::get().doublings;
                let pairs = of_leaves.iter().zip(&Bases::<C::Partner>::get().doublings);
                let shifts = pairs.map(|(&leaf, &fixed)| x(leaf) - x(fixed));
                vec![vec![C::Scalar::ONE; of_leaves.len()], shifts.collect()]
            }
        }
    }

    /// `S₃(x, t, z)`, where t is the partner curve's. The form of the expression is part of every key.
    pub(super) fn summation_polynomial(
        &self,
        cells: &mut VirtualCells<'_, C::Scalar>,
        x: Expression<C::Scalar>,
        mut t: Expression<C::Scalar>,
        z: Expression<C::Scalar>,
    ) -> Expression<C::Scalar> {
        let of_partner = C::Partner::coefficients();
        let [mut a, mut b] = of_partner.map(Expression::Constant);
        if let Some(columns) = self.leaf_columns {
            let of_leaves = C::Leaves::coefficients();
            let is_leaf = cells.query_instance(columns.is_leaf, Rotation::cur());
            a = a + is_leaf.clone() * (of_leaves[0] - of_partner[0]);
            b = b + is_leaf * (of_leaves[1] - of_partner[1]);
            t = t + cells.query_instance(columns.doubling_shift, Rotation::cur());
        }

        let two = C::Scalar::from(2);
        let (sum, difference, product) = (x.clone() + t.clone(), x.clone() - t.clone(), x * t);
        let (product_plus_a, product_minus_a) = match a {
            Expression::Constant(a) if a.is_zero_vartime() => (product.clone(), product),
            a => (product.clone() + a.clone(), product - a),
        };
        let (twice_b, four_b_sum) = match b {
            Expression::Constant(b) => {
                (Expression::Constant(b * two), sum.clone() * (b * two * two))
            }
            b => (b.clone() * two, sum.clone() * b * (two * two)),
        };
        let linear = (sum * product_plus_a + twice_b) * two;
        (difference.square() * z.clone() - linear) * z + product_minus_a.square() - four_b_sum
    }
}
