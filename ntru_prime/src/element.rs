//! An element of the ring in memory, and the maps that treat each coefficient alone.

use crate::simd::{Backend, LANES, Lanes, Modular, Rows, Simd, dispatch, kernel, window};

/// The degree of the modulus `x^761 − x − 1`.
pub(crate) const P: usize = 761;
pub(crate) const ROWS: usize = P.div_ceil(LANES);

/// Centred coefficients, lowest first, and then zeros up to a whole vector.
pub(crate) type Element = Rows<ROWS>;

impl Element {
    #[inline]
    pub(crate) fn from_fn(mut coefficient: impl FnMut(usize) -> i16) -> Self {
        let mut element = Self::ZERO;
        for (i, lane) in element.as_flattened_mut()[..P].iter_mut().enumerate() {
            *lane = coefficient(i);
        }
        element
    }

    #[inline]
    pub(crate) fn coefficients(&self) -> &[i16; P] {
        window(self.as_flattened(), 0)
    }

    #[inline]
    pub(crate) fn clear_padding(&mut self) {
        self.as_flattened_mut()[P..].fill(0);
    }

    /// Multiplies by 3 modulo q.
    pub(crate) fn triple(&mut self, backend: Backend) {
        dispatch!(backend, |s| kernel!(s, {
            for row in self.iter_mut() {
                let a = s.load(row);
                s.store(row, s.freeze(a + a + a));
            }
        }));
    }

    /// Takes each coefficient to −1, 0 or 1.
    pub(crate) fn reduce_modulo_3(&mut self, backend: Backend) {
        dispatch!(backend, |s| kernel!(s, {
            for row in self.iter_mut() {
                let (a, third) = (s.load(row), nearest_third(s, s.load(row)));
                s.store(row, a - third - third - third);
            }
        }));
    }
}

/// `⌊a/3⌉`, for centred coefficients.
#[inline(always)]
pub(crate) fn nearest_third<S: Simd>(s: S, a: S::Vector) -> S::Vector {
    s.mul_round(a, s.splat(const { ((1 << 15) / 3 + 1) as i16 }))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::field::{FQ, Field, HALF_Q};

    #[test]
    fn every_residue_is_tripled_and_reduced() {
        for backend in Backend::available() {
            for start in (-HALF_Q..=HALF_Q).step_by(P) {
                let a = Element::from_fn(|i| HALF_Q.min(start + i as i16));
                let (mut tripled, mut reduced) = (a, a);
                tripled.triple(backend);
                reduced.reduce_modulo_3(backend);
                let a = a.coefficients().map(i64::from);
                assert_eq!(*tripled, *Element::from_fn(|i| FQ.mul(a[i], 3) as i16));
                assert_eq!(
                    *reduced,
                    *Element::from_fn(|i| Field(3).centre(a[i]) as i16)
                );
            }
        }
    }
}
