//! What the unit tests share.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::element::{Element, P};
use crate::field::FQ;
use crate::{Backend, Engine, Multiplier};

pub(crate) fn rng() -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(761)
}

pub(crate) fn random(rng: &mut ChaCha8Rng, size: i16) -> Element {
    Element::from_fn(|_| rng.random_range(-size..=size))
}

pub(crate) fn engines() -> impl Iterator<Item = Engine> {
    let with = |backend| {
        Multiplier::ALL
            .iter()
            .map(move |&m| Engine::new(backend, m))
    };
    Backend::available().flat_map(with)
}

pub(crate) fn schoolbook(a: &Element, b: &Element) -> Element {
    let mut product = [0i64; 2 * P];
    for (i, &a) in a.coefficients().iter().enumerate() {
        for (sum, &b) in product[i..].iter_mut().zip(b.coefficients()) {
            *sum += i64::from(a) * i64::from(b);
        }
    }
    for i in (P..2 * P).rev() {
        product[i - P] += product[i];
        product[i - P + 1] += product[i];
    }
    Element::from_fn(|i| FQ.centre(product[i]) as i16)
}

/// The factor of degree 19 of `x^761 − x − 1` modulo 3.
pub(crate) fn zero_divisor_modulo_3() -> Element {
    let factor = [
        -1, -1, 0, -1, -1, -1, 1, -1, 1, -1, 0, -1, 1, 1, 1, 1, -1, 0, 1, 1,
    ];
    Element::from_fn(|i| *factor.get(i).unwrap_or(&0))
}
