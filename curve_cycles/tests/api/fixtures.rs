//! Seeded values, edge values, and numbers in hexadecimal.

use curve_cycles::fields::Field256;
use curve_cycles::{Parameters, Projective};
use group::Group;
use primefield::bigint::U256;
use rand_chacha::ChaCha8Rng;
use rand_core::SeedableRng;

pub(crate) fn rng() -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(256)
}

pub(crate) fn modulus<F: Field256>() -> U256 {
    U256::from_be_hex(F::MODULUS.trim_start_matches("0x"))
}

pub(crate) fn integer<F: Field256>(element: F) -> U256 {
    U256::from_le_slice(&element.to_le_bytes())
}

pub(crate) fn element<F: Field256>(integer: U256) -> Option<F> {
    F::from_le_bytes(integer.to_le_bytes().into())
}

/// Values beside 0, half the modulus and the ends of words, and random ones.
pub(crate) fn elements<F: Field256>() -> Vec<F> {
    let mut values = vec![F::ZERO, F::TWO_INV];
    for exponent in [0, 1, 64, 128, 192, 255] {
        let power = F::from(2).pow_vartime([exponent]);
        values.extend([power, power - F::ONE, -power]);
    }
    let mut rng = rng();
    values.extend((0..4).map(|_| F::random(&mut rng)));
    values
}

/// Points among which are equal and opposite ones with different Z, and two forms of the identity.
pub(crate) fn points<P: Parameters>() -> Vec<Projective<P>> {
    let mut rng = rng();
    let generator = Projective::<P>::generator();
    let random = Projective::random(&mut rng);
    let other = Projective::random(&mut rng);
    let random_again = (random + other) - other;
    vec![
        Projective::identity(),
        (random - random_again).double(),
        generator,
        -generator,
        generator.double(),
        random,
        random_again,
        -random_again,
        random.double(),
        other,
    ]
}
