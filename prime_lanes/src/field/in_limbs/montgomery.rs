//! Montgomery's product. N times, a multiple of p clears the lowest limb, which divides by R.
//!
//! A product of nine limbs is some 400 instructions. It is compiled once for each [`Shape`] of
//! modulus and called through a pointer, which keeps every kernel small and of one shape. A product
//! of five limbs is short, and is inlined.

use super::constant;
use super::reducer::Reducer;
use crate::lanes::Lanes;
use crate::limbs::{self, Wide};
use crate::{Modulus, bounds, words};

#[derive(Debug)]
pub(super) struct Montgomery<V, const N: usize> {
    modulus: [V; N],
    /// `−1/p mod 2^BITS`.
    inverse: V,
    is_like_pasta: bool,
    /// c, where `p = 2^k − c` and k is p's length.
    shortfall: [V; N],
    /// `2^k`, as a value of the top limb.
    power: V,
    compiled: Compiled<V, N>,
}

/// The long operations, for one shape. They work in place, since a copy costs a tenth of a product.
#[derive(Debug)]
struct Compiled<V, const N: usize> {
    multiply: fn(&Montgomery<V, N>, &[V; N], &mut [V; N]),
    square: fn(&Montgomery<V, N>, &[V; N], &mut [V; N]),
    dot: fn(&Montgomery<V, N>, &[Pair<'_, V, N>], &mut [V; N]),
}

type Pair<'a, V, const N: usize> = [&'a [V; N]; 2];

impl<V: Lanes, const N: usize> Compiled<V, N> {
    fn of<S: Shape>() -> Self {
        macro_rules! compiled {
            (|$field:ident, $argument:ident, $out:ident| $value:expr) => {
                |field, argument, out| {
                    field.inverse.enable_on(
                        field,
                        argument,
                        out,
                        #[inline(always)]
                        |$field, $argument, $out| {
                            *$out = $value;
                        },
                    );
                }
            };
        }
        Self {
            multiply: compiled!(|field, b, a| field.multiply_as::<S>(a, b)),
            square: compiled!(|field, a, out| field.square_as::<S>(a)),
            dot: compiled!(|field, pairs, out| field.dot_as::<S>(pairs)),
        }
    }
}

impl<V: Lanes, const N: usize> Montgomery<V, N> {
    /// Whether the long operations are called, and not inlined. Calls make a debug build shorter.
    const CALLS: bool = V::IS_NARROW || cfg!(debug_assertions);

    pub(super) fn new(lanes: V, modulus: &Modulus) -> Self {
        let length = words::bit_length(modulus.words());
        let shortfall = modulus.power_of_two(length);
        let shortfall_limbs = words::bit_length(shortfall).div_ceil(V::BITS as usize);
        let top_bits = length.checked_sub((N - 1) * V::BITS as usize);
        let compiled = if modulus.is_like_pasta() {
            Compiled::of::<Pasta>()
        } else if const { V::IS_NARROW } {
            match (top_bits, shortfall_limbs) {
                (Some(_), ..=2) => Compiled::of::<BelowPower<2>>(),
                (Some(_), ..=5) => Compiled::of::<BelowPower<5>>(),
                _ => Compiled::of::<General>(),
            }
        } else {
            Compiled::of::<General>()
        };
        Self {
            modulus: constant(lanes, modulus.words()),
            inverse: lanes.splat(modulus.negated_inverse() % (1 << V::BITS)),
            is_like_pasta: modulus.is_like_pasta(),
            shortfall: constant(lanes, shortfall),
            power: lanes.splat(1 << top_bits.unwrap_or(0)),
            compiled,
        }
    }

    #[inline(always)]
    pub(super) fn modulus(&self) -> [V; N] {
        self.modulus
    }

    /// `a ← a·b/R`, for tight a and b.
    #[inline(always)]
    pub(super) fn multiply(&self, a: &mut [V; N], b: &[V; N]) {
        match Self::CALLS {
            true => (self.compiled.multiply)(self, b, a),
            false if self.is_like_pasta => *a = self.multiply_as::<Pasta>(a, b),
            false => *a = self.multiply_as::<General>(a, b),
        }
    }

    /// `out ← a²/R`, for a tight a.
    #[inline(always)]
    pub(super) fn square(&self, a: &[V; N], out: &mut [V; N]) {
        match Self::CALLS {
            true => (self.compiled.square)(self, a, out),
            false if self.is_like_pasta => *out = self.square_as::<Pasta>(a),
            false => *out = self.square_as::<General>(a),
        }
    }

    /// `out ← Σ a·b/R`, for at most six tight pairs. The sum's narrow limbs are below `54·2^58`, and
    /// every shape adds less than `9.1·2^58`. It is long enough to be called on any back end.
    #[inline(always)]
    pub(super) fn dot(&self, pairs: &[Pair<'_, V, N>], out: &mut [V; N]) {
        (self.compiled.dot)(self, pairs, out);
    }

    /// As [`Shape::clear_limb`], for any modulus.
    #[inline(always)]
    pub(super) fn clear_limb(&self, x: &mut [V]) {
        match self.is_like_pasta {
            true => Pasta::clear_limb(self, x),
            false => General::clear_limb(self, x),
        }
    }

    #[inline(always)]
    fn multiply_as<S: Shape>(&self, a: &[V; N], b: &[V; N]) -> [V; N] {
        debug_assert!(bounds::are_below(a, V::BITS) && bounds::are_below(b, V::BITS));
        let mut sum = [[a[0].splat(0); N]; 2];
        let x = sum.as_flattened_mut();
        // Narrow limbs are cleared at once, which frees their registers. Wide ones all fit, and each
        // clearing would wait for one more row.
        unrolled!(i < N, {
            limbs::add_row(&mut x[i..], a[i], b);
            if V::IS_NARROW {
                self.clear_limb_as::<S>(x, i);
            }
        });
        if !V::IS_NARROW {
            unrolled!(i < N, self.clear_limb_as::<S>(x, i));
        }
        top_half::<S, V, N>(sum)
    }

    /// Each product of two different limbs is computed once.
    #[inline(always)]
    fn square_as<S: Shape>(&self, a: &[V; N]) -> [V; N] {
        debug_assert!(bounds::are_below(a, V::BITS));
        let mut sum = [[a[0].splat(0); N]; 2];
        let x = sum.as_flattened_mut();
        if V::IS_NARROW {
            unrolled!(i < N, {
                let doubled = a[i] + a[i];
                limbs::add_limb_product(&mut x[2 * i..], a[i], a[i]);
                unrolled!(
                    j < N,
                    if i < j {
                        limbs::add_limb_product(&mut x[i + j..], doubled, a[j].reread());
                    }
                );
                self.clear_limb_as::<S>(x, i);
            });
            return top_half::<S, V, N>(sum);
        }
        // A wide limb has no room to be doubled, so the sums are.
        unrolled!(i < N, {
            unrolled!(
                j < N,
                if i < j {
                    limbs::add_limb_product(&mut x[i + j..], a[i], a[j]);
                }
            );
        });
        unrolled!(i < N, {
            x[2 * i] = x[2 * i] + x[2 * i];
            x[2 * i + 1] = x[2 * i + 1] + x[2 * i + 1];
            limbs::add_limb_product(&mut x[2 * i..], a[i], a[i]);
        });
        unrolled!(i < N, self.clear_limb_as::<S>(x, i));
        top_half::<S, V, N>(sum)
    }

    /// The low limbs are summed and cleared before the high ones are summed, so that they fit the registers.
    #[inline(always)]
    fn dot_as<S: Shape>(&self, pairs: &[Pair<'_, V, N>]) -> [V; N] {
        let mut sum = [[self.inverse.splat(0); N]; 2];
        let x = sum.as_flattened_mut();
        macro_rules! add_half {
            ($half:literal) => {
                for [a, b] in pairs {
                    debug_assert!(bounds::are_below(*a, V::BITS) && bounds::are_below(*b, V::BITS));
                    unrolled!(i < N, {
                        unrolled!(
                            j < N,
                            if (i + j) / N == $half {
                                limbs::add_limb_product(&mut x[i + j..], a[i], b[j].reread());
                            }
                        );
                    });
                }
            };
        }
        add_half!(0);
        unrolled!(i < N, self.clear_limb_as::<S>(x, i));
        add_half!(1);
        top_half::<S, V, N>(sum)
    }

    #[inline(always)]
    fn clear_limb_as<S: Shape>(&self, x: &mut [V], i: usize) {
        x[i] = x[i] + x[i].splat(loan::<S, V>(i));
        S::clear_limb(self, &mut x[i..]);
    }

    /// What p is multiplied by to clear this limb.
    #[inline(always)]
    fn factor(&self, limb: V) -> V {
        let product = limb.splat(0).add_low(limb, self.inverse);
        if V::IS_NARROW {
            product.limb()
        } else {
            product
        }
    }
}

/// What limb i borrows from the next, less what it lends to the one before.
#[inline(always)]
fn loan<S: Shape, V: Lanes>(i: usize) -> u64 {
    if i == 0 {
        S::BORROWED
    } else {
        S::BORROWED - (S::BORROWED >> V::BITS)
    }
}

/// The high limbs, tight.
#[inline(always)]
fn top_half<S: Shape, V: Lanes, const N: usize>([_, mut top]: Wide<V, N>) -> [V; N] {
    unrolled!(i < N, top[i] = top[i] + top[i].splat(loan::<S, V>(N + i)));
    // The last limb borrows from none.
    top[N - 1] = top[N - 1] - top[0].splat(S::BORROWED);
    limbs::carry_unsigned(&mut top);
    debug_assert!(
        bounds::are_below(&top, V::BITS),
        "the product is not below R"
    );
    top
}

/// A kind of modulus, and the cheapest way to add its multiples.
trait Shape {
    /// What each limb must borrow from the next, so that it stays unsigned.
    const BORROWED: u64 = 0;

    /// Adds the multiple of p that clears `x[0]`, and moves that limb's carry to `x[1]`.
    fn clear_limb<V: Lanes, const N: usize>(field: &Montgomery<V, N>, x: &mut [V]);
}

/// Any odd modulus, such as BN254's.
struct General;

impl Shape for General {
    #[inline(always)]
    fn clear_limb<V: Lanes, const N: usize>(field: &Montgomery<V, N>, x: &mut [V]) {
        let factor = field.factor(x[0]);
        add_lowest_product(field, factor, x);
        unrolled!(
            j < N,
            if 0 < j {
                limbs::add_limb_product(&mut x[j..], factor, field.modulus[j].reread());
            }
        );
    }
}

/// Adds `factor·p[0]`, which rounds `x[0]` up, and moves that limb's carry to `x[1]`.
#[inline(always)]
fn add_lowest_product<V: Lanes, const N: usize>(field: &Montgomery<V, N>, factor: V, x: &mut [V]) {
    if V::IS_NARROW {
        x[1] = x[1] + x[0].add_low(factor, field.modulus[0]).right(V::BITS);
    } else {
        // The carry need not wait for the low half of the product.
        let rounded = x[0] + x[0].splat((1 << V::BITS) - 1);
        x[1] = (x[1] + rounded.right(V::BITS)).add_high(factor, field.modulus[0]);
    }
}

/// `2^254 + c`, where c is below `2^126`. The last limb is a power of two, and those between are zero.
struct Pasta;

impl Shape for Pasta {
    #[inline(always)]
    fn clear_limb<V: Lanes, const N: usize>(field: &Montgomery<V, N>, x: &mut [V]) {
        let mask = x[0].splat((1 << V::BITS) - 1);
        let factor;
        if V::IS_NARROW {
            // The first limb is 1. So the factor is −x mod 2^BITS, and adding it rounds x up.
            let rounded = (x[0] + mask).pinned();
            factor = (rounded ^ mask) & mask;
            x[1] = x[1] + rounded.right(V::BITS);
        } else {
            factor = field.factor(x[0]);
            add_lowest_product(field, factor, x);
        }
        unrolled!(
            j < N,
            if 0 < j && j < Reducer::<V, N>::BELOW_GAP {
                limbs::add_limb_product(&mut x[j..], factor, field.modulus[j].reread());
            }
        );
        let shifted = factor.left(254 % V::BITS);
        if V::IS_NARROW {
            x[N - 1] = (x[N - 1] + shifted).pinned();
        } else {
            x[N - 1] = x[N - 1] + shifted.limb();
            x[N] = x[N] + factor.right(V::BITS - 254 % V::BITS);
        }
    }
}

/// `2^k − c`, where c has at most `LIMBS ≤ 5` narrow limbs. Two hold the c of secp256k1's coordinates
/// and of `2^255 − 19`. Five hold that of secp256k1's scalars and of Selene's coordinates.
struct BelowPower<const LIMBS: usize>;

impl<const LIMBS: usize> Shape for BelowPower<LIMBS> {
    /// A limb loses at most five products, each below `2^58`.
    const BORROWED: u64 = 1 << 61;

    #[inline(always)]
    fn clear_limb<V: Lanes, const N: usize>(field: &Montgomery<V, N>, x: &mut [V]) {
        let factor = field.factor(x[0]);
        let zero = factor.splat(0);
        unrolled!(
            j < LIMBS,
            x[j] = (x[j] - zero.add_low(factor, field.shortfall[j].reread())).pinned()
        );
        limbs::add_limb_product(&mut x[N - 1..], factor, field.power);
        x[1] = x[1] + x[0].right(V::BITS);
    }
}
