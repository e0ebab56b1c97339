//! Sums over points that are used again and again.

use std::fmt;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use ff::Field;

use crate::vector::{Engine, Table};
use crate::{Weierstrass, msm_vartime};

/// A table takes 1.3 to 1.7 kB a point, and gains less as sums grow.
const MAX_POINTS: usize = 1 << 14;
/// A table costs about what it saves when each point has been summed this often.
const USES_TO_PAY_OFF: usize = 8;

/// Points whose multiples are cached, which makes sums over them about 1.5 times as fast.
/// Clones share the cache.
///
/// The cache is filled by [`prepare`](Self::prepare), or once enough sums have gone without it. It
/// never changes a result. Over 2^14 points, or on a curve of more than 256 bits, there is none.
#[derive(Clone, Default)]
pub struct FixedBases<C>(Option<Arc<Cache<C>>>);

struct Cache<C> {
    points: Vec<C>,
    terms_so_far: AtomicUsize,
    table: OnceLock<Table>,
}

impl<C: Weierstrass> FixedBases<C> {
    /// Takes note of the points, and computes nothing yet.
    pub fn new(points: impl IntoIterator<Item = C>) -> Self {
        let points: Vec<_> = points.into_iter().take(MAX_POINTS + 1).collect();
        let is_worthwhile = points.len() <= MAX_POINTS && Engine::best::<C>().is_some();
        Self(is_worthwhile.then(|| {
            Arc::new(Cache {
                points,
                terms_so_far: AtomicUsize::new(0),
                table: OnceLock::new(),
            })
        }))
    }

    /// Whether there is a cache at all, filled or not.
    pub fn is_active(&self) -> bool {
        self.0.is_some()
    }

    /// Fills the cache now. That takes about as long as four sums over all the points.
    pub fn prepare(&self) {
        // Not `get_or_init`: a worker waiting inside it could steal a job that calls it again.
        if let Some((cache, engine)) = self.0.as_ref().zip(Engine::best::<C>())
            && cache.table.get().is_none()
        {
            let table = engine.table(&cache.points);
            cache.table.get_or_init(|| table);
        }
    }

    /// As [`Table::fold`], if the cache is filled.
    pub(crate) fn fold(
        &self,
        len: usize,
        point: impl Fn(usize, usize) -> C + Sync,
        weights: &[C::Scalar],
    ) -> Option<Vec<C>> {
        self.0.as_ref()?.table.get()?.fold(len, point, weights)
    }

    /// As [`msm_vartime`]. The terms may have any points, in any order.
    pub fn msm_vartime(&self, terms: impl IntoIterator<Item = (C::Scalar, C)>) -> C::Curve {
        let Some(cache) = &self.0 else {
            return msm_vartime(terms);
        };
        let terms = terms.into_iter().filter(|term| !term.0.is_zero_vartime());
        let terms: Vec<_> = terms.collect();
        if cache.table.get().is_none() {
            // A sum that is mostly of other points would gain little, so it counts for no more.
            let (count, due) = (
                terms.len().min(cache.points.len()),
                USES_TO_PAY_OFF * cache.points.len(),
            );
            let before = cache.terms_so_far.fetch_add(count, Ordering::Relaxed);
            if before < due && due <= before + count {
                self.prepare();
            }
        }
        match cache.table.get() {
            Some(table) => table.msm(&terms),
            None => msm_vartime(terms),
        }
    }
}

impl<C> fmt::Debug for FixedBases<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let len = self.0.as_ref().map_or(0, |cache| cache.points.len());
        f.debug_struct("FixedBases")
            .field("len", &len)
            .finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use pasta_curves::EqAffine;

    use super::*;
    use crate::testing::{plain_sum, points, scalars};

    #[test]
    fn sums_are_the_same_before_and_after_the_cache_fills_itself() {
        let (scalars, points) = (scalars(40, 1), points(40, 2));
        let (bases, expected) = (
            FixedBases::new(points.clone()),
            plain_sum(&scalars, &points),
        );
        for uses in 1..=USES_TO_PAY_OFF + 1 {
            let terms = scalars.iter().copied().zip(points.iter().copied());
            assert_eq!(bases.msm_vartime(terms), expected);
            if let Some(cache) = &bases.0 {
                assert_eq!(cache.table.get().is_some(), uses >= USES_TO_PAY_OFF);
            }
        }
    }

    #[test]
    fn too_many_points_get_no_cache() {
        assert!(
            FixedBases::new(std::iter::repeat(EqAffine::default()))
                .0
                .is_none()
        );
    }
}
