//! Montgomery arithmetic modulo p, with one element in each lane.

mod in_limbs;
mod in_words;

use crate::lanes::{self, Lanes, strided};
use crate::{Backend, Modulus, Words};
pub use in_limbs::InLimbs;
pub use in_words::InWords;

/// The most lanes that any back end has.
pub const MAX_WIDTH: usize = 8;
/// The most products that [`LaneField::dot`] takes.
pub const MAX_PRODUCTS: usize = 6;

/// One back end's arithmetic for one modulus p. The Montgomery form of a is `a·R`.
///
/// The bounds below are for the back ends that work in limbs. There `R ≥ 2^260 > 16·p`, so sums need
/// not be reduced at once. An element is *tight* if each limb is in `0..2^BITS`, and *loose* if it
/// comes from at most 1000 tight ones by [`add`](Self::add), [`sub`](Self::sub),
/// [`negate_if`](Self::negate_if) and [`offset`](Self::offset), which counts as four. [`InWords`] keeps
/// every element below p, so code that keeps the bounds is right for it too.
///
/// All methods but the first two, `add_products` and `total` must be inlined into [`enable`](Self::enable), so none of them is
/// called from a closure.
pub trait LaneField: Sync {
    /// The number of lanes.
    const WIDTH: usize;
    /// R is 2 to this power.
    const RADIX_BITS: usize;
    /// The coefficients of [`combine`](Self::combine) add up to at most 2 to this power.
    const COMBINATION_BITS: u64;

    /// An integer in each lane.
    type Element: Copy + Send + Sync + 'static;
    /// An unreduced sum of products in each lane.
    type Sum: Copy;

    /// p.
    fn modulus(&self) -> &Modulus;
    /// Runs `job`, which must be `#[inline(always)]`, with the back end's instructions enabled.
    fn enable<R>(&self, job: impl FnOnce() -> R) -> R;

    /// An integer below p, tight, in every lane.
    fn splat(&self, value: Words) -> Self::Element;
    /// `R mod p`, tight.
    fn one(&self) -> Self::Element;
    /// Lane i is `value(i)`, which is below p. Gives it tight.
    fn load<'a>(&self, value: impl Fn(usize) -> &'a Words) -> Self::Element;
    /// As [`load`](Self::load), but times `R/2^256`, which takes a form of radix `2^256` to ours.
    /// Gives a tight element of at most `32·p` and below `R/3`.
    fn load_scaled<'a>(&self, value: impl Fn(usize) -> &'a Words) -> Self::Element;
    /// Calls `put(i, value)` for each lane. Needs a tight element below p.
    fn store(&self, a: Self::Element, put: impl FnMut(usize, Words));
    /// Lane i of `out[j]` becomes lane j of `element(i)`, for i and j below `WIDTH`.
    fn transpose<'a>(
        &self,
        element: impl Fn(usize) -> &'a Self::Element,
        out: &mut [Self::Element; MAX_WIDTH],
    );
    /// Whether some lane of a tight element is the integer 0. Other multiples of p do not count.
    fn any_is_zero(&self, a: Self::Element) -> bool;

    /// `a + b`, loose.
    fn add(&self, a: Self::Element, b: Self::Element) -> Self::Element;
    /// `a − b`, loose.
    fn sub(&self, a: Self::Element, b: Self::Element) -> Self::Element;
    /// `−a` in the lanes whose bits are set in `mask`, loose.
    fn negate_if(&self, mask: u8, a: Self::Element) -> Self::Element;
    /// `a + 2·p`, loose. Each limb but the last grows by at least `2^(BITS + 1) − 2`, which makes up
    /// for two tight elements that were subtracted.
    fn offset(&self, a: Self::Element) -> Self::Element;
    /// The same integer, tight. Needs a loose one in `0..R`, with no negative limb but the last.
    fn carry(&self, a: Self::Element) -> Self::Element;
    /// The least residue, tight. Needs a loose element below `1000·p` in size.
    fn reduce(&self, a: Self::Element) -> Self::Element;
    /// A tight residue below `2·p`, with no branch on the value. Needs what `reduce` does.
    fn reduce_roughly(&self, a: Self::Element) -> Self::Element;

    /// `a·b/R`. Needs tight elements with `a·b/R + p ≤ R`, and gives a tight one below that.
    fn multiply(&self, a: &Self::Element, b: &Self::Element) -> Self::Element;
    /// `multiply(a, a)`.
    fn square(&self, a: &Self::Element) -> Self::Element;
    /// `out ← Σ a·b/R` over at most [`MAX_PRODUCTS`] pairs, with one reduction. Needs tight elements with
    /// `Σ a·b/R + p ≤ R`, and gives a tight one below that.
    fn dot(&self, pairs: &[[&Self::Element; 2]], out: &mut Self::Element);
    /// The difference of two sums of `coefficient·value`, with at most 100 terms in all. Needs tight
    /// values below `R/3`, and gives a tight one below both `R/3` and `5·p`.
    fn combine<'a>(
        &self,
        added: impl Iterator<Item = (u64, &'a Self::Element)>,
        subtracted: impl Iterator<Item = (u64, &'a Self::Element)>,
    ) -> Self::Element;

    /// The sum of no products.
    fn empty_sum(&self) -> Self::Sum;
    /// Adds `Σ_i a[i]·b[i]`, of tight elements. One sum takes at most 400 products in all.
    fn add_products(&self, sum: &mut Self::Sum, a: &[Self::Element], b: &[Self::Element]);
    /// The sum over all lanes, as an integer.
    fn total(&self, sum: &Self::Sum) -> [u64; 9];

    /// `a ← multiply(a, b)`, which saves two copies on some back ends.
    #[inline(always)]
    fn multiply_assign(&self, a: &mut Self::Element, b: &Self::Element) {
        *a = self.multiply(a, b);
    }

    /// [`load`](Self::load) of the first `WIDTH` values.
    #[inline(always)]
    fn read(&self, values: &[Words]) -> Self::Element {
        self.load(strided(values, 1, Self::WIDTH))
    }

    /// Writes the least residues to the first `WIDTH` places. Needs what [`reduce`](Self::reduce) does.
    #[inline(always)]
    fn write(&self, a: Self::Element, out: &mut [Words]) {
        let out = &mut out[..Self::WIDTH];
        self.store(self.reduce(a), |lane, value| out[lane] = value);
    }
}

/// A [`LaneField`] that was chosen at run time. [`dispatch!`](crate::dispatch) runs code on it.
#[derive(Debug)]
pub enum AnyField {
    /// For [`Backend::Ifma`].
    #[cfg(target_arch = "x86_64")]
    Ifma(Box<InLimbs<lanes::Ifma, 5>>),
    /// For [`Backend::Avx2`].
    #[cfg(target_arch = "x86_64")]
    Avx2(Box<InLimbs<lanes::Avx2, 9>>),
    /// For [`Backend::Neon`].
    #[cfg(target_arch = "aarch64")]
    Neon(Box<InLimbs<lanes::Neon, 9>>),
    /// For [`Backend::Wasm`].
    #[cfg(target_arch = "wasm32")]
    Wasm(Box<InLimbs<lanes::Wasm, 9>>),
    /// For [`Backend::Plain`].
    #[cfg(not(target_arch = "wasm32"))]
    Plain(InWords),
}

/// `dispatch!(any, field => body)` runs `body` with `field` as the [`LaneField`] in an [`AnyField`].
/// The body is compiled once for each back end, with its instructions enabled.
#[doc(hidden)]
#[macro_export]
macro_rules! dispatch {
    ($any:expr, $field:ident => $body:expr) => {
        match $any {
            #[cfg(target_arch = "x86_64")]
            $crate::AnyField::Ifma(field) => $crate::dispatch!(@run &**field, $field, $body),
            #[cfg(target_arch = "x86_64")]
            $crate::AnyField::Avx2(field) => $crate::dispatch!(@run &**field, $field, $body),
            #[cfg(target_arch = "aarch64")]
            $crate::AnyField::Neon(field) => $crate::dispatch!(@run &**field, $field, $body),
            #[cfg(target_arch = "wasm32")]
            $crate::AnyField::Wasm(field) => $crate::dispatch!(@run &**field, $field, $body),
            #[cfg(not(target_arch = "wasm32"))]
            $crate::AnyField::Plain(field) => $crate::dispatch!(@run field, $field, $body),
        }
    };
    (@run $value:expr, $field:ident, $body:expr) => {{
        let $field = $value;
        $crate::LaneField::enable($field, #[inline(always)] || $body)
    }};
}

impl AnyField {
    /// `None` if the processor cannot run this back end.
    pub fn new(modulus: Modulus, backend: Backend) -> Option<Self> {
        Some(match backend {
            #[cfg(target_arch = "x86_64")]
            Backend::Ifma => Self::Ifma(InLimbs::new(Lanes::detect()?, modulus).into()),
            #[cfg(target_arch = "x86_64")]
            Backend::Avx2 => Self::Avx2(InLimbs::new(Lanes::detect()?, modulus).into()),
            #[cfg(target_arch = "aarch64")]
            Backend::Neon => Self::Neon(InLimbs::new(Lanes::detect()?, modulus).into()),
            #[cfg(target_arch = "wasm32")]
            Backend::Wasm => Self::Wasm(InLimbs::new(Lanes::detect()?, modulus).into()),
            #[cfg(not(target_arch = "wasm32"))]
            Backend::Plain => Self::Plain(InWords::new(modulus)),
            _ => return None,
        })
    }

    /// [`LaneField::modulus`].
    pub fn modulus(&self) -> &Modulus {
        dispatch!(self, field => field.modulus())
    }

    /// [`LaneField::WIDTH`].
    pub fn width(&self) -> usize {
        fn width<A: LaneField>(_: &A) -> usize {
            A::WIDTH
        }
        dispatch!(self, field => width(field))
    }

    /// [`LaneField::RADIX_BITS`].
    pub fn radix_bits(&self) -> usize {
        fn radix_bits<A: LaneField>(_: &A) -> usize {
            A::RADIX_BITS
        }
        dispatch!(self, field => radix_bits(field))
    }
}
