//! Polynomials from 761 random words, as the specification draws them.

use crate::element::{Element, P};
use crate::field::{FQ, HALF_Q};
use crate::simd::{Backend, Lanes, Modular, Simd, WORDS, WideTwiddles, dispatch, kernel};
use crate::sort::{self, List};

/// Little-endian words. A generator's state depends on the size of each request, so the known
/// answers need these to be asked for at once.
pub(crate) type Entropy = [u8; 4 * P];

/// Exactly `weight` coefficients are ±1. Each word's low two bits are set to a coefficient plus 1,
/// and sorting the words shuffles those.
pub(crate) fn short(backend: Backend, entropy: &Entropy, weight: usize) -> Element {
    let mut list = words(entropy);
    let (nonzero, rest) = list.as_flattened_mut().split_at_mut(weight);
    let (zero, padding) = rest.split_at_mut(P - weight);
    dispatch!(backend, |s| kernel!(s, {
        nonzero.iter_mut().for_each(|word| *word &= !1);
        zero.iter_mut().for_each(|word| *word = *word & !3 | 1);
    }));
    padding.fill(!0);
    let sorted = sort::sort(backend, &mut list);
    dispatch!(backend, |s| coefficients(
        s,
        &sorted,
        #[inline(always)]
        |word| (word & s.splat_words(3)) - s.splat_words(1)
    ))
}

/// Each coefficient is `⌊3w/2^30⌋ − 1`, for the low 30 bits w of a word.
pub(crate) fn small(backend: Backend, entropy: &Entropy) -> Element {
    dispatch!(backend, |s| coefficients(
        s,
        &words(entropy),
        #[inline(always)]
        |word| {
            let low = word & s.splat_words((1 << 30) - 1);
            s.shift_right(low + low + low, 30) - s.splat_words(1)
        }
    ))
}

/// Each coefficient is `(w mod q) − 2295`, for an unsigned word w.
pub(crate) fn uniform(backend: Backend, entropy: &Entropy) -> Element {
    static ONE: WideTwiddles = WideTwiddles::splat(FQ, 1);
    // Flipping the top bit gives the signed number `w − 2^31`.
    const OFFSET: i64 = FQ.centre((1 << 31) - HALF_Q as i64);
    dispatch!(backend, |s| coefficients(
        s,
        &words(entropy),
        #[inline(always)]
        |word| {
            let residue = s.barrett_mul_words(word ^ s.splat_words(i32::MIN), ONE.load(s, FQ));
            let shifted = s.centre_words(residue, FQ.0 as i32)
                + s.splat_words(OFFSET.rem_euclid(FQ.0) as i32);
            s.centre_words(shifted, FQ.0 as i32)
        }
    ))
}

fn words(entropy: &Entropy) -> List {
    let mut list = sort::EMPTY;
    for (word, bytes) in list
        .as_flattened_mut()
        .iter_mut()
        .zip(entropy.as_chunks().0)
    {
        *word = i32::from_le_bytes(*bytes);
    }
    list
}

fn coefficients<S: Simd>(s: S, list: &List, map: impl Fn(S::Words) -> S::Words) -> Element {
    let mut a = Element::ZERO;
    let halves = a.as_flattened_mut().as_chunks_mut::<WORDS>().0;
    kernel!(s, {
        for (half, words) in halves.iter_mut().zip(list.iter()) {
            *half = s.narrow(map(s.load_words(words)));
        }
    });
    a.clear_padding();
    a
}

#[cfg(test)]
mod tests {
    use rand::Rng;

    use super::*;

    #[test]
    fn samplers_follow_their_formulas() {
        let mut entropy = [0; 4 * P];
        crate::testing::rng().fill_bytes(&mut entropy);
        let edges = [
            0,
            4590,
            4591,
            0x1555_5555,
            0x1555_5556,
            0x7fff_ffff,
            0x8000_0000,
            u32::MAX,
        ];
        entropy[..32].copy_from_slice(edges.map(u32::to_le_bytes).as_flattened());
        for entropy in [entropy, [0; 4 * P], [0xff; 4 * P]] {
            let word = |i: usize| u32::from_le_bytes(entropy.as_chunks().0[i]);
            let marked = |i| {
                if i < 286 {
                    word(i) & !1
                } else {
                    word(i) & !3 | 1
                }
            };
            let mut sorted: Vec<_> = (0..P).map(marked).collect();
            sorted.sort();
            for backend in Backend::available() {
                let expected = Element::from_fn(|i| (sorted[i] % 4) as i16 - 1);
                assert_eq!(*short(backend, &entropy, 286), *expected);
                let expected = Element::from_fn(|i| ((word(i) % (1 << 30) * 3) >> 30) as i16 - 1);
                assert_eq!(*small(backend, &entropy), *expected);
                let expected = Element::from_fn(|i| (word(i) % 4591) as i16 - HALF_Q);
                assert_eq!(*uniform(backend, &entropy), *expected);
            }
        }
    }
}
