//! One field on one back end, and the ways between its elements and the lanes.
//!
//! An element a is cheapest to get as the words of `a·S`, where S is `2^256` for Pasta's fields and 1
//! for others. The lanes hold `a·R`, for their radix R.

use ff::{Field, PrimeField};
use prime_lanes::{AnyField, Backend, MAX_WIDTH, Representation, Words, dispatch, words};

use super::kernels::arrays;
use crate::Weierstrass;

pub(super) struct BaseField {
    pub(super) backend: Backend,
    pub(super) lanes: AnyField,
    pub(super) representation: Representation,
    /// `R²/S`. The lanes' product with it takes `a·S` to `a·R`.
    pub(super) into_lanes: Words,
    /// S, which takes `a·R` back.
    pub(super) out_of_lanes: Words,
    /// `R³/S²`, which corrects what [`invert`](Self::invert) makes of `a·R`.
    pub(super) from_inverted: Words,
    /// Inverts the elements of up to eight words, or returns `None` if one is 0.
    pub(super) invert: fn(&Self, &mut [Words]) -> Option<()>,
}

impl BaseField {
    /// The field of C's coordinates. `None` if it is too large, or its bytes are unusual.
    pub(super) fn of<C: Weierstrass>(backend: Backend) -> Option<Self> {
        let representation = Representation::of::<C::Coordinate>()?;
        let modulus = representation.modulus();
        let lanes = AnyField::new(*modulus, backend)?;
        let radix_bits = lanes.radix_bits();
        let scale_bits = Representation::scale_bits::<C::Coordinate>();
        Some(Self {
            backend,
            lanes,
            representation,
            into_lanes: modulus.power_of_two(2 * radix_bits - scale_bits),
            out_of_lanes: modulus.power_of_two(scale_bits),
            from_inverted: modulus.power_of_two(3 * radix_bits - 2 * scale_bits),
            invert: Self::invert_all::<C>,
        })
    }

    /// `value·R`.
    pub(super) fn factor<F: PrimeField>(&self, value: &F) -> Words {
        let integer = self.representation.integer(value);
        self.lanes.modulus().shift(integer, self.lanes.radix_bits())
    }

    /// Raises each value to a power.
    pub(super) fn raise<F: PrimeField>(&self, values: &mut [F], exponent: Words) {
        if exponent == [0; 4] {
            return values.fill(F::ONE);
        }
        let mut all: Vec<_> = values
            .iter()
            .map(|value| self.representation.words(value))
            .collect();
        all.resize(values.len().next_multiple_of(self.lanes.width()), [0; 4]);
        self.raise_words(&mut all, exponent);
        for (value, words) in values.iter_mut().zip(all) {
            *value = self.representation.element(words);
        }
    }

    fn raise_words(&self, values: &mut [Words], exponent: Words) {
        let places = (0..words::bit_length(exponent).div_ceil(4)).rev();
        let digit = |place| words::bits_from(&exponent, 4 * place) as u8 % 16;
        let digits: Vec<_> = places.map(digit).collect();
        dispatch!(&self.lanes, f => arrays::raise(f, self, values, &digits));
    }

    /// Montgomery's trick: one inversion, of the product.
    fn invert_all<C: Weierstrass>(&self, values: &mut [Words]) -> Option<()> {
        let mut elements = [C::Coordinate::ONE; MAX_WIDTH];
        // `products[i]` is that of the elements up to i.
        let mut products = elements;
        for (i, &words) in values.iter().enumerate() {
            elements[i] = self.representation.element(words);
            products[i] = if i == 0 {
                elements[0]
            } else {
                products[i - 1] * elements[i]
            };
        }
        let mut inverse = C::invert_coordinate_vartime(&products[values.len() - 1])?;
        for i in (1..values.len()).rev() {
            values[i] = self.representation.words(&(inverse * products[i - 1]));
            inverse *= elements[i];
        }
        values[0] = self.representation.words(&inverse);
        Some(())
    }
}
