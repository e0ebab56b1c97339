//! Unsigned integers of several words, from the least significant up.
//!
//! A debug build does not inline the modular operations, so that it runs this crate's optimised copy.

/// A number below `2^256`.
pub type Words = [u64; 4];

/// `a + b mod 2^(64·N)`.
#[inline(always)]
pub fn add<const N: usize>(a: [u64; N], b: [u64; N]) -> [u64; N] {
    overflowing_add(a, b).0
}

/// `a + b mod 2^(64·N)`, and whether it wrapped.
#[inline(always)]
pub fn overflowing_add<const N: usize>(mut a: [u64; N], b: [u64; N]) -> ([u64; N], bool) {
    let mut carry = false;
    for i in 0..N {
        (a[i], carry) = a[i].carrying_add(b[i], carry);
    }
    (a, carry)
}

/// `a − b mod 2^(64·N)`, and whether it wrapped.
#[inline(always)]
pub fn subtract<const N: usize>(mut a: [u64; N], b: [u64; N]) -> ([u64; N], bool) {
    let mut borrow = false;
    for i in 0..N {
        (a[i], borrow) = a[i].borrowing_sub(b[i], borrow);
    }
    (a, borrow)
}

/// `a·b mod 2^(64·N)`.
#[inline(always)]
pub fn multiply<const A: usize, const B: usize, const N: usize>(
    a: &[u64; A],
    b: &[u64; B],
) -> [u64; N] {
    let mut product = [0; N];
    for (j, &b) in b.iter().enumerate() {
        let mut carry = 0;
        for (i, &a) in a.iter().enumerate() {
            if i + j < N {
                (product[i + j], carry) = a.carrying_mul_add(b, product[i + j], carry);
            }
        }
        if A + j < N {
            product[A + j] = carry;
        }
    }
    product
}

/// `a < b`.
#[inline(always)]
pub fn is_less<const N: usize>(a: [u64; N], b: [u64; N]) -> bool {
    subtract(a, b).1
}

/// One or the other, without a branch: conditions on random numbers are hard to predict.
#[inline(always)]
pub fn select<const N: usize>(
    condition: bool,
    if_true: [u64; N],
    mut if_false: [u64; N],
) -> [u64; N] {
    for i in 0..N {
        if_false[i] = std::hint::select_unpredictable(condition, if_true[i], if_false[i]);
    }
    if_false
}

/// `a + b mod p`, for `a, b < p`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn add_modulo(p: Words, a: Words, b: Words) -> Words {
    let (sum, overflowed) = overflowing_add(a, b);
    reduce_once(p, sum, overflowed)
}

/// `a − b mod p`, for `a, b < p`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn subtract_modulo(p: Words, a: Words, b: Words) -> Words {
    let (difference, is_negative) = subtract(a, b);
    add(difference, select(is_negative, p, [0; 4]))
}

/// `a·b/2^256 mod p`, for `a < p`, by Montgomery's method. `inverse` is [`negated_inverse`] of `p[0]`.
///
/// For each word of b, t becomes `(t + a·word + m·p)/2^64`, where m makes that exact. So `t < 2·p`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn montgomery_product(p: Words, inverse: u64, a: Words, b: Words) -> Words {
    let mut t = [0; 4];
    let mut overflowed = false;
    unrolled!(i < 4, {
        let (sum, product_top) = add_multiple(t, a, b[i]);
        let (sum, multiple_top) = add_multiple(sum, p, sum[0].wrapping_mul(inverse));
        let top;
        (top, overflowed) = product_top.carrying_add(multiple_top, overflowed);
        t = [sum[1], sum[2], sum[3], top];
    });
    reduce_once(p, t, overflowed)
}

/// `sum + a·factor`, as its low words and a fifth.
#[inline(always)]
fn add_multiple(mut sum: Words, a: Words, factor: u64) -> (Words, u64) {
    let mut carry = 0;
    unrolled!(
        i < 4,
        (sum[i], carry) = a[i].carrying_mul_add(factor, sum[i], carry)
    );
    (sum, carry)
}

/// The least residue of `low + 2^256·overflowed`, which is below `2·p`.
#[inline(always)]
fn reduce_once(p: Words, low: Words, overflowed: bool) -> Words {
    let (reduced, borrowed) = subtract(low, p);
    select(borrowed & !overflowed, low, reduced)
}

/// `−1/odd mod 2^64`, by Newton's method: each step doubles the number of right bits.
pub const fn negated_inverse(odd: u64) -> u64 {
    assert!(odd % 2 == 1);
    let mut inverse = 1u64;
    while inverse.wrapping_mul(odd) != 1 {
        inverse = inverse.wrapping_mul(2u64.wrapping_sub(inverse.wrapping_mul(odd)));
    }
    inverse.wrapping_neg()
}

/// The 64 bits from `first` up. Those past the last word are zero.
#[inline(always)]
pub fn bits_from(words: &[u64], first: usize) -> u64 {
    let word = |i: usize| words.get(i).map_or(0, |&word| u128::from(word));
    ((word(first / 64) | word(first / 64 + 1) << 64) >> (first % 64)) as u64
}

/// `⌊a/2^bits⌋`.
pub fn shift_right(a: Words, bits: usize) -> Words {
    std::array::from_fn(|i| bits_from(&a, 64 * i + bits))
}

/// How many bits it takes to write a.
pub fn bit_length(a: Words) -> usize {
    let top = a.iter().rposition(|&word| word != 0);
    top.map_or(0, |top| 64 * top + a[top].ilog2() as usize + 1)
}

/// The quotient modulo `2^256` and the remainder of `a·2^bits / divisor`, for a below the divisor.
///
/// It finds one bit at a time, so it suits constants alone.
pub fn divide_shifted(a: Words, bits: usize, divisor: Words) -> (Words, Words) {
    debug_assert!(is_less(a, divisor));
    let (mut quotient, mut remainder) = ([0; 4], a);
    for _ in 0..bits {
        let (doubled, overflowed) = overflowing_add(remainder, remainder);
        let (reduced, borrowed) = subtract(doubled, divisor);
        let bit = overflowed || !borrowed;
        remainder = select(bit, reduced, doubled);
        quotient = add(quotient, quotient);
        quotient[0] |= u64::from(bit);
    }
    (quotient, remainder)
}
