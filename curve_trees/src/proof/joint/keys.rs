//! The keys and the bases of every joint proof in trees of one shape.

use std::sync::{Arc, Mutex};

use halo2_arith::parallel;

use crate::circuit::{Bounded, Conditions, Level, WeightedLevel};
use crate::curve::{Bases, Even, Odd, TreeCurve, leaf_generators};
use crate::proof::attributes::{self, ConditionKeys};
use crate::proof::copies::LazyKeys;
use crate::{Condition, Error, KeyCurve, Shape};

/// 256 weights below 2^64 add up to less than 2^72.
const SUM_BITS: usize = 72;
pub(super) const SUM_BOUND: u128 = (1 << SUM_BITS) - 1;
/// i is below the quota.
const QUOTA_BITS: usize = 32;

pub(super) struct Keys<C: KeyCurve> {
    pub(super) shape: Shape,
    /// G, a base for each attribute, and H.
    pub(super) leaf_bases: Vec<C>,
    /// F, and H.
    pub(super) attribute_bases: Vec<C>,
    /// U.
    pub(super) weight_unit: Odd<C>,
    /// A shape uses one of these two.
    pub(super) odd: LazyKeys<Odd<C>, Level<Odd<C>>>,
    pub(super) weighted_odd: LazyKeys<Odd<C>, WeightedLevel<Odd<C>>>,
    pub(super) even: LazyKeys<Even<C>, Level<Even<C>>>,
    pub(super) sum: LazyKeys<Odd<C>, Bounded<Odd<C>>>,
    pub(super) quota: LazyKeys<C, Bounded<C>>,
    /// Those that were used last.
    conditions: Mutex<Arc<ConditionKeys<C>>>,
}

#[derive(Clone, Copy)]
pub(super) enum Side {
    Prover,
    Verifier,
}

impl<C: KeyCurve> Keys<C> {
    /// Derives the keys of the levels. Those of any terms wait for the first proof that has them.
    pub(super) fn new(shape: Shape, side: Side) -> Result<Arc<Self>, Error> {
        let (arity, bases) = (shape.arity(), Bases::<C>::get());
        let weight_unit = WeightedLevel::<Odd<C>>::unit(arity);
        let keys = Self {
            shape,
            leaf_bases: [leaf_generators(shape.attributes()), vec![bases.blinding]].concat(),
            attribute_bases: attributes::bases(shape.attributes()),
            weight_unit,
            odd: LazyKeys::of_level(Level::blank(arity)),
            weighted_odd: LazyKeys::of_level(WeightedLevel::blank(arity)),
            even: LazyKeys::of_level(Level::blank(arity)),
            sum: LazyKeys::new(Bounded::blank(weight_unit, SUM_BITS)),
            quota: LazyKeys::new(Bounded::blank(bases.key, QUOTA_BITS)),
            conditions: Mutex::new(Arc::new(LazyKeys::new(Conditions::blank(&[], 0)))),
        };
        let (odd, even) = parallel::join(
            || match shape.has_weights() {
                true => side.derive(&keys.weighted_odd),
                false => side.derive(&keys.odd),
            },
            || (shape.depth() > 1).then(|| side.derive(&keys.even)),
        );
        odd.and(even.transpose())?;
        Ok(Arc::new(keys))
    }

    pub(super) fn of_conditions(&self, conditions: &[Condition]) -> Arc<ConditionKeys<C>> {
        let mut last = self.conditions.lock().expect("nothing panics under it");
        if last.blank.conditions != conditions && !conditions.is_empty() {
            let blank = Conditions::blank(conditions, self.shape.attributes());
            *last = Arc::new(LazyKeys::new(blank));
        }
        last.clone()
    }
}

impl Side {
    fn derive<C: TreeCurve, T: 'static>(self, keys: &LazyKeys<C, T>) -> Result<(), Error> {
        match self {
            Self::Prover => keys.proving().map(drop),
            Self::Verifier => keys.verifying().map(drop),
        }
    }
}
