//! Each instruction set against the portable lanes, operation by operation.

use rand_chacha::ChaCha8Rng;
use rand_core::{Rng, SeedableRng};

use crate::lanes::{Lanes, Portable};
use crate::{MAX_WIDTH, Words};

/// What every operation gives on these values, and lane by lane where it gives a vector.
fn outcomes<V: Lanes>(lanes: V, values: &[Words; MAX_WIDTH], mask: u8) -> Vec<u64> {
    let [a, b, c, d] = lanes.load_words(|lane| &values[lane]);
    let (x, y) = (a.low_bits(V::FACTOR_BITS), b.low_bits(V::FACTOR_BITS));
    let small = c.right_signed(54);
    let mut vectors = vec![
        a + b,
        a - b,
        a & b,
        a | b,
        a ^ b,
        a.pinned(),
        small.times(d.limb()),
    ];
    vectors.extend([
        c.add_low(x, y),
        c.add_high(x, y),
        x.high_product(y),
        V::select(mask, a, b),
    ]);
    vectors.extend([
        lanes.tabulate(|lane| values[lane][1]),
        lanes.splat(values[0][2]),
    ]);
    for bits in [0, 1, 29, 32, 52, 63] {
        vectors.extend([a.left(bits), a.right(bits), a.right_signed(bits)]);
    }
    vectors.extend(&V::transpose([a, b, c, d, x, y, small, a ^ d])[..V::COUNT]);

    let flags = [a.low_bits(2).any_is_zero(), (a & b & c).any_is_negative()];
    let mut outcomes = vec![x.add_lanes(), flags[0].into(), flags[1].into()];
    for vector in vectors {
        let mut stored = [[0; 4]; MAX_WIDTH];
        V::store_words([vector, a, b, c], |lane, words| stored[lane] = words);
        outcomes.extend(stored.as_flattened());
    }
    outcomes
}

fn check<V: Lanes, Twin: Lanes>() {
    let Some((lanes, twin)) = V::detect().zip(Twin::detect()) else {
        return;
    };
    let rng = &mut ChaCha8Rng::seed_from_u64(0);
    for mask in 0..=255 {
        let mut word =
            || [0, u64::MAX, rng.next_u64(), rng.next_u64()][rng.next_u32() as usize % 4];
        let values = [[0; 4]; MAX_WIDTH].map(|words| words.map(|_| word()));
        assert_eq!(
            outcomes(lanes, &values, mask),
            outcomes(twin, &values, mask)
        );
    }
}

#[cfg(target_arch = "x86_64")]
#[test]
fn x86_matches_the_portable_lanes() {
    check::<crate::lanes::Avx2, Portable<4, 29>>();
    check::<crate::lanes::Ifma, Portable<8, 52>>();
}

#[cfg(target_arch = "aarch64")]
#[test]
fn neon_matches_the_portable_lanes() {
    check::<crate::lanes::Neon, Portable<2, 29>>();
}

#[cfg(target_feature = "simd128")]
#[test]
fn simd128_matches_the_portable_lanes() {
    check::<crate::lanes::Wasm, Portable<2, 29>>();
}
