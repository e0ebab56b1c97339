//! Decompressing many points, which is mostly taking square roots.

use ff::{Field, PrimeField};
use prime_lanes::Backend;

use crate::curve::is_pasta;
use crate::vector::Engine;
use crate::{CurveAffine, Weierstrass};

/// With fewer points, too many of a kernel's lanes are idle.
const MIN_VECTOR_POINTS: usize = 3;

/// What `C::from_bytes` gives for each encoding, several times as fast.
pub fn decode_points_vartime<C: Weierstrass>(encodings: &[C::Repr]) -> Vec<Option<C>> {
    C::decode_all_vartime(encodings)
}

/// A square root of each square among these coordinates, and anything for other values.
pub fn square_roots_vartime<C: Weierstrass>(values: &[C::Coordinate]) -> Vec<C::Coordinate> {
    match Engine::best::<C>() {
        Some(engine) => engine.square_roots(values),
        None => values
            .iter()
            .map(|value| value.sqrt().unwrap_or(*value))
            .collect(),
    }
}

/// [`decode_points_vartime`] for the curves that Halo2 takes. Only Pasta's encoding is known here.
pub(crate) fn decode_like_halo2<C: CurveAffine>(encodings: &[C::Repr]) -> Vec<Option<C>> {
    let is_worthwhile = is_pasta::<C>() && encodings.len() >= MIN_VECTOR_POINTS;
    match Engine::best::<C>() {
        Some(engine) if is_worthwhile && engine.backend() != Backend::Plain => {
            decode(engine, encodings)
        }
        // The curve's own batches would add 300 kB to a download.
        _ if cfg!(target_arch = "wasm32") => encodings
            .iter()
            .map(|bytes| C::from_bytes(bytes).into())
            .collect(),
        _ => C::batch_decode_vartime(encodings),
    }
}

/// An encoding is x, with y's lowest bit on top. The identity is all zeros.
fn decode<C: CurveAffine>(engine: &Engine, encodings: &[C::Repr]) -> Vec<Option<C>> {
    let x = |encoding: &C::Repr| {
        let mut bytes = <C::Base as PrimeField>::Repr::default();
        bytes.as_mut().copy_from_slice(encoding.as_ref());
        bytes.as_mut()[31] &= 0x7f;
        C::Base::from_repr(bytes).into_option()
    };
    let xs: Vec<_> = encodings.iter().map(x).collect();
    let y_squared = |x: &Option<C::Base>| x.map_or(C::Base::ONE, |x| x.square() * x + C::b());
    let ys = engine.square_roots(&xs.iter().map(y_squared).collect::<Vec<_>>());
    let point = |i: usize| {
        let (bytes, x, y) = (encodings[i].as_ref(), xs[i]?, ys[i]);
        if x.is_zero_vartime() {
            return (bytes[31] == 0).then(C::identity);
        }
        let is_flipped = y.to_repr().as_ref()[0] & 1 != bytes[31] >> 7;
        // This checks the root, so a wrong one cannot let a bad point in.
        C::from_xy(x, if is_flipped { -y } else { y }).into()
    };
    (0..encodings.len()).map(point).collect()
}

#[cfg(test)]
mod tests {
    use group::GroupEncoding;
    use pasta_curves::{EpAffine, EqAffine};
    use rand_chacha::ChaCha8Rng;
    use rand_core::{Rng, SeedableRng};

    use super::*;
    use crate::testing::awkward_scalars;

    fn check<C: CurveAffine<Base: PrimeField<Repr = [u8; 32]>> + GroupEncoding<Repr = [u8; 32]>>() {
        let mut encodings = vec![[0; 32]; 301];
        ChaCha8Rng::seed_from_u64(0).fill_bytes(encodings.as_flattened_mut());
        encodings.extend(awkward_scalars::<C::Base>().iter().map(PrimeField::to_repr));
        // The modulus, which is zero's other encoding.
        encodings.push((-C::Base::ONE).to_repr());
        encodings.last_mut().unwrap()[0] += 1;
        for mut encoding in encodings.clone() {
            encoding[31] ^= 0x80;
            encodings.push(encoding);
        }
        let plain: Vec<Option<C>> = encodings.iter().map(|e| C::from_bytes(e).into()).collect();
        assert!((100..400).contains(&plain.iter().flatten().count()));
        for engine in Engine::all::<C>() {
            assert_eq!(decode::<C>(engine, &encodings), plain);
        }
        for len in 0..10 {
            assert_eq!(decode_points_vartime::<C>(&encodings[..len]), plain[..len]);
        }
    }

    #[test]
    fn any_bytes_decode_as_the_curve_decodes_them() {
        check::<EpAffine>();
        check::<EqAffine>();
    }
}
