//! Each field against plain integers, and its constants against their definitions.

use std::iter::successors;

use curve_cycles::fields::{self, Field256};
use ff::{Field, FromUniformBytes};
use primefield::bigint::{NonZero, U256, U512};
use rand_core::Rng;

use crate::fixtures::{element, elements, integer, modulus, rng};

/// Declares the tests of a field, from its modulus p and the odd prime factors of p − 1.
macro_rules! field {
    ($module:ident, $Field:ident, $modulus:literal, $odd_factors:literal) => {
        mod $module {
            type F = super::fields::$Field;

            #[test]
            fn constants() {
                assert_eq!(super::modulus::<F>(), super::U256::from_be_hex($modulus));
                super::constants_are_as_defined::<F>();
                super::the_generator_is_primitive::<F>($odd_factors);
            }

            #[test]
            fn arithmetic() {
                super::arithmetic_is_that_of_integers::<F>();
                super::inverses_are_the_constant_time_ones::<F>();
                super::squares_alone_have_roots::<F>();
            }

            #[test]
            fn bytes() {
                super::only_integers_below_the_modulus_are_read::<F>();
                super::wide_integers_are_reduced::<F>();
            }
        }
    };
}

field!(
    secp256k1_base,
    Secp256k1Base,
    "fffffffffffffffffffffffffffffffffffffffffffffffffffffffefffffc2f",
    "3 7 13441 205115282021455665897114700593932402728804164701536103180137503955397371"
);
field!(
    secp256k1_scalar,
    Secp256k1Scalar,
    "fffffffffffffffffffffffffffffffebaaedce6af48a03bbfd25e8cd0364141",
    "3 149 631 107361793816595537 174723607534414371449 341948486974166000522343609283189"
);
field!(
    field25519,
    Field25519,
    "7fffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffed",
    "3 65147 74058212732561358302231226437062788676166966415465897661863160754340907"
);
field!(
    selene_base,
    SeleneBase,
    "7ffffffffffffffffffffffffffffffff735481d1969f317f9850b68df11df53",
    "7451 534841956073462850512095405427775209 7264050700998174191624543895013716307"
);
field!(
    ed25519_scalar,
    Ed25519Scalar,
    "1000000000000000000000000000000014def9dea2f79cd65812631a5cf5d3ed",
    "3 11 198211423230930754013084525763697 276602624281642239937218680557139826668747"
);
field!(
    bn254_scalar,
    Bn254Scalar,
    "30644e72e131a029b85045b68181585d2833e84879b9709143e1f593f0000001",
    "3 3 13 29 983 11003 237073 405928799 1670836401704629 13818364434197438864469338081"
);

fn power<F: Field>(base: F, exponent: U256) -> F {
    let bytes: [u8; 32] = exponent.to_le_bytes().into();
    let words = bytes.as_chunks().0.iter().copied().map(u64::from_le_bytes);
    base.pow_vartime(Vec::from_iter(words))
}

fn constants_are_as_defined<F: Field256>() {
    let p = modulus::<F>();
    assert_eq!(integer(-F::ONE), p - U256::ONE);
    assert_eq!(F::NUM_BITS, p.bit_width());
    assert_eq!(F::CAPACITY, p.bit_width() - 1);
    assert_eq!(F::TWO_INV.double(), F::ONE);

    // p − 1 = 2^S·t, with t odd.
    assert_eq!(F::S, (p - U256::ONE).trailing_zeros());
    let generator = F::MULTIPLICATIVE_GENERATOR;
    assert_eq!(F::ROOT_OF_UNITY, power(generator, p >> F::S));
    assert_eq!(power(F::ROOT_OF_UNITY, U256::ONE << (F::S - 1)), -F::ONE);
    assert_eq!(F::ROOT_OF_UNITY * F::ROOT_OF_UNITY_INV, F::ONE);
    assert_eq!(F::DELTA, power(generator, U256::ONE << F::S));
}

fn the_generator_is_primitive<F: Field256>(odd_factors: &str) {
    let order = modulus::<F>() - U256::ONE;
    let mut product = U256::ONE << F::S;
    assert_ne!(power(F::MULTIPLICATIVE_GENERATOR, order >> 1), F::ONE);
    for factor in odd_factors.split(' ') {
        let factor = U256::from_str_radix_vartime(factor, 10).unwrap();
        let cofactor = order / NonZero::new(factor).unwrap();
        assert_ne!(power(F::MULTIPLICATIVE_GENERATOR, cofactor), F::ONE);
        product *= factor;
    }
    assert_eq!(product, order);
}

fn residue<F: Field256>(wide: U512) -> U256 {
    wide.rem_vartime(&NonZero::new(modulus::<F>()).unwrap())
}

fn arithmetic_is_that_of_integers<F: Field256>() {
    let wide = |value: F| -> U512 { integer(value).resize() };
    let p: U512 = modulus::<F>().resize();
    let values = elements::<F>();
    for &a in &values {
        assert_eq!(integer(-a), residue::<F>(p - wide(a)));
        assert_eq!(integer(a.double()), residue::<F>(wide(a) + wide(a)));
        assert_eq!(integer(a.square()), residue::<F>(wide(a) * wide(a)));
        assert_eq!(bool::from(a.is_odd()), integer(a).bit_vartime(0));
        for &b in &values {
            assert_eq!(integer(a + b), residue::<F>(wide(a) + wide(b)));
            assert_eq!(integer(a - b), residue::<F>(wide(a) + p - wide(b)));
            assert_eq!(integer(a * b), residue::<F>(wide(a) * wide(b)));
        }
    }
}

fn inverses_are_the_constant_time_ones<F: Field256>() {
    // Long runs of equal bits give the largest matrices of division steps.
    let powers = successors(Some(F::ONE), |power| Some(power.double())).take(256);
    let runs = powers.flat_map(|power| [power, -power, power - F::ONE]);
    let mut rng = rng();
    let random = (0..256).map(|_| F::random(&mut rng));
    for a in runs.chain(random).chain(elements()) {
        let inverse = a.inverse_vartime();
        assert_eq!(inverse, a.invert().into_option());
        assert_eq!(inverse.is_none(), a == F::ZERO);
    }
}

fn squares_alone_have_roots<F: Field256>() {
    assert_eq!(F::ZERO.sqrt().into_option(), Some(F::ZERO));
    for a in elements::<F>().into_iter().filter(|&a| a != F::ZERO) {
        let root = a.square().sqrt().unwrap();
        assert!(root == a || root == -a);
        let non_square = a.square() * F::MULTIPLICATIVE_GENERATOR;
        assert_eq!(non_square.sqrt().into_option(), None);
    }
}

fn is_little_endian<F: Field256>() -> bool {
    F::ONE.to_repr().as_ref()[0] == 1
}

fn only_integers_below_the_modulus_are_read<F: Field256>() {
    // secp256k1's two fields are the only ones of 256 bits.
    assert_eq!(is_little_endian::<F>(), F::NUM_BITS < 256);
    assert_eq!(integer(F::from(0x0102)), U256::from(0x0102u64));
    for a in elements::<F>() {
        let mut bytes = a.to_le_bytes();
        assert_eq!(F::from_le_bytes(bytes), Some(a));
        if !is_little_endian::<F>() {
            bytes.reverse();
        }
        assert_eq!(a.to_repr().as_ref(), bytes);
    }
    let p = modulus::<F>();
    for too_large in [p, p + U256::ONE, U256::MAX] {
        assert_eq!(element::<F>(too_large), None);
    }
}

fn wide_integers_are_reduced<F: Field256 + FromUniformBytes<64>>() {
    let mut random = [0; 64];
    rng().fill_bytes(&mut random);
    for bytes in [[0; 64], [u8::MAX; 64], random] {
        let wide = if is_little_endian::<F>() {
            U512::from_le_slice(&bytes)
        } else {
            U512::from_be_slice(&bytes)
        };
        assert_eq!(integer(F::from_uniform_bytes(&bytes)), residue::<F>(wide));
    }
}
