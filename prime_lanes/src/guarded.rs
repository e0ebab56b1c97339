//! Arithmetic modulo p < 2^256 in constant time, which also runs at compile time.
//!
//! Every function needs and gives words below p. A debug build does not inline them, so that it runs
//! this crate's optimised copy.

use std::hint::black_box;

use crate::words::{Words, negated_inverse};

/// An odd p.
#[derive(Clone, Copy, Debug)]
pub struct Guarded {
    p: Words,
    minus_one_over_p: u64,
}

impl Guarded {
    /// It panics on an even p.
    pub const fn new(p: Words) -> Self {
        Self {
            p,
            minus_one_over_p: negated_inverse(p[0]),
        }
    }

    /// `a + b`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub const fn add(&self, a: Words, b: Words) -> Words {
        let (sum, carry) = add(a, b);
        self.reduce_once(sum, carry)
    }

    /// `a − b`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub const fn subtract(&self, a: Words, b: Words) -> Words {
        let (difference, borrow) = subtract(a, b);
        self.add_p_if(borrow, difference)
    }

    /// `a·b/2^256`. For each word of b, t becomes `(t + a·word + m·p)/2^64`, which stays below 2p.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub const fn multiply(&self, a: Words, b: Words) -> Words {
        let mut t = [0; 4];
        let mut carry = 0;
        unrolled!(i < 4, {
            let (sum, product_top) = add_multiple(t, a, b[i]);
            let m = sum[0].wrapping_mul(self.minus_one_over_p);
            let (sum, multiple_top) = add_multiple(sum, self.p, m);
            let top = product_top as u128 + multiple_top as u128 + carry as u128;
            t = [sum[1], sum[2], sum[3], top as u64];
            carry = (top >> 64) as u64;
        });
        self.reduce_once(t, carry == 1)
    }

    /// The residue of `low + 2^256·carry`, which is below 2p.
    #[inline(always)]
    const fn reduce_once(&self, low: Words, carry: bool) -> Words {
        let (reduced, borrow) = subtract(low, self.p);
        self.add_p_if(borrow & !carry, reduced)
    }

    #[inline(always)]
    const fn add_p_if(&self, condition: bool, a: Words) -> Words {
        // The compiler would make a branch of a mask that it can see through.
        let mask = black_box((condition as u64).wrapping_neg());
        let [p0, p1, p2, p3] = self.p;
        add(a, [p0 & mask, p1 & mask, p2 & mask, p3 & mask]).0
    }
}

#[inline(always)]
const fn add(mut a: Words, b: Words) -> (Words, bool) {
    let mut carry = false;
    unrolled!(i < 4, {
        let (sum, first) = a[i].overflowing_add(b[i]);
        let (sum, second) = sum.overflowing_add(carry as u64);
        (a[i], carry) = (sum, first | second);
    });
    (a, carry)
}

#[inline(always)]
const fn subtract(mut a: Words, b: Words) -> (Words, bool) {
    let mut borrow = false;
    unrolled!(i < 4, {
        let (difference, first) = a[i].overflowing_sub(b[i]);
        let (difference, second) = difference.overflowing_sub(borrow as u64);
        (a[i], borrow) = (difference, first | second);
    });
    (a, borrow)
}

/// `sum + a·factor`, as its low words and a fifth.
#[inline(always)]
const fn add_multiple(mut sum: Words, a: Words, factor: u64) -> (Words, u64) {
    let mut carry = 0;
    unrolled!(i < 4, {
        let wide = a[i] as u128 * factor as u128 + sum[i] as u128 + carry as u128;
        (sum[i], carry) = (wide as u64, (wide >> 64) as u64);
    });
    (sum, carry)
}
