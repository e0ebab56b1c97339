//! The elements of an `ff` field as integers. `ff` leaves open how an element's bytes spell one.

use ff::PrimeField;

use crate::{Modulus, Words, stored, words};

/// How to read and write the elements of the field that it was made for.
#[derive(Clone, Copy, Debug)]
pub struct Representation {
    modulus: Modulus,
    is_big_endian: bool,
}

impl Representation {
    /// `None` unless the field has an odd order below `2^256`, and its bytes are the least residue
    /// in either byte order.
    pub fn of<F: PrimeField>() -> Option<Self> {
        let one = F::ONE.to_repr();
        if F::NUM_BITS > 256 || one.as_ref().len() > 32 {
            return None;
        }
        let is_big_endian = one.as_ref().first() != Some(&1);
        let last = read(&-F::ONE, is_big_endian);
        let this = Self {
            modulus: Modulus::new(words::add(last, [1, 0, 0, 0]))?,
            is_big_endian,
        };
        // Both of these fill the field's width, so no other layout passes by chance.
        let half = words::add(words::shift_right(last, 1), [1, 0, 0, 0]);
        let is_plain = this.integer(&F::ONE) == [1, 0, 0, 0] && this.integer(&F::TWO_INV) == half;
        is_plain.then_some(this)
    }

    /// The field's order.
    pub fn modulus(&self) -> &Modulus {
        &self.modulus
    }

    /// The least residue.
    #[inline]
    pub fn integer<F: PrimeField>(&self, value: &F) -> Words {
        read(value, self.is_big_endian)
    }

    /// S is 2 to this power, where [`words`](Self::words) gives `value·S mod p`.
    pub fn scale_bits<F: PrimeField>() -> usize {
        if stored::is_pasta::<F>() {
            stored::SCALE_BITS
        } else {
            0
        }
    }

    /// Whichever multiple of the value is cheapest to get: see [`scale_bits`](Self::scale_bits).
    #[inline]
    pub fn words<F: PrimeField>(&self, value: &F) -> Words {
        match stored::is_pasta::<F>() {
            true => stored::to_words(*value),
            false => self.integer(value),
        }
    }

    /// Undoes [`words`](Self::words), for words below p.
    #[inline]
    pub fn element<F: PrimeField>(&self, words: Words) -> F {
        debug_assert!(words::is_less(words, self.modulus.words()));
        if stored::is_pasta::<F>() {
            return stored::from_words(words);
        }
        let mut repr = F::Repr::default();
        let bytes = repr.as_mut();
        bytes.copy_from_slice(&words.map(u64::to_le_bytes).as_flattened()[..bytes.len()]);
        if self.is_big_endian {
            bytes.reverse();
        }
        F::from_repr_vartime(repr).expect("the words are below the modulus")
    }
}

#[inline]
fn read<F: PrimeField>(value: &F, is_big_endian: bool) -> Words {
    let mut repr = value.to_repr();
    let bytes = repr.as_mut();
    if is_big_endian {
        bytes.reverse();
    }
    let mut words = [[0; 8]; 4];
    words.as_flattened_mut()[..bytes.len()].copy_from_slice(bytes);
    words.map(u64::from_le_bytes)
}
