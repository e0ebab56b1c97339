//! The kernels for x86-64, chosen at run time, and the one for WebAssembly.

#[macro_use]
mod unrolled;

pub(super) mod arrays;
#[cfg(target_arch = "x86_64")]
mod avx2;
pub(super) mod curve;
pub(super) mod fft;
mod field;
#[cfg(target_arch = "x86_64")]
mod ifma;
pub(super) mod machine;
#[cfg(any(target_arch = "wasm32", test))]
mod single;
mod stored;

use super::{BaseField, Point, Row, Signed, Sources, Words};
#[cfg(target_arch = "x86_64")]
pub(super) use avx2::Avx2;
#[cfg(target_arch = "x86_64")]
pub(super) use ifma::Ifma;
#[cfg(any(target_arch = "wasm32", test))]
pub(super) use single::Single;
pub(super) use stored::{stored, stored_mut};

/// One instruction set, for numbers of N limbs. A value of the type proves that the processor has it.
///
/// Every method must be inlined into a function that enables the set. So no code that uses them is
/// in a closure, which would be compiled without it.
pub(super) trait Lanes<const N: usize>: Copy {
    const WIDTH: usize;
    const LIMB_BITS: usize;
    /// `WIDTH` unsigned 64-bit integers. Sums and differences wrap.
    type Vector: Copy;

    fn splat(self, value: u64) -> Self::Vector;
    fn add(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn sub(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn and(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn or(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn shift_left(self, a: Self::Vector, bits: usize) -> Self::Vector;
    fn shift_right(self, a: Self::Vector, bits: usize) -> Self::Vector;
    fn any_is_zero(self, a: Self::Vector) -> bool;
    /// Lane i is from `set` if bit i of `mask` is, and otherwise from `clear`.
    fn select(self, mask: u8, set: Self::Vector, clear: Self::Vector) -> Self::Vector;
    /// Adds the product of two limbs to `sums[0] + sums[1]·2^LIMB_BITS`.
    fn multiply_add(self, sums: &mut [Self::Vector], a: Self::Vector, b: Self::Vector);
    /// `a·inverse mod 2^LIMB_BITS`, where `inverse` is `−1/p`.
    fn montgomery_factor(self, a: Self::Vector, inverse: Self::Vector) -> Self::Vector;
    /// The eight words of the first `WIDTH` points, with one point in each lane.
    fn load(self, points: &[&Point; MAX_WIDTH]) -> [Self::Vector; 8];
    /// Undoes [`load`](Self::load), for as many points as `out` holds.
    fn store(self, words: [Self::Vector; 8], out: &mut [Point]);
    /// The four words of the first `WIDTH` values, with one value in each lane.
    fn load_words(self, values: &[Words]) -> [Self::Vector; 4];
    fn store_words(self, words: [Self::Vector; 4], out: &mut [Words]);
    fn load_row(self, row: &Row) -> [Self::Vector; N];
    fn store_row(self, limbs: [Self::Vector; N], row: &mut Row);
    /// Transposes the first `WIDTH` vectors.
    fn transpose_square(self, rows: [Self::Vector; MAX_WIDTH]) -> [Self::Vector; MAX_WIDTH];
}

const MAX_WIDTH: usize = 8;

#[derive(Clone, Copy, Debug)]
pub(super) enum Kernel {
    #[cfg(target_arch = "x86_64")]
    Ifma(Ifma),
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
    #[cfg(any(target_arch = "wasm32", test))]
    Single(Single),
}

/// Calls a function of a module here, compiled for the kernel's instruction set.
macro_rules! dispatch {
    ($(#[$doc:meta])* fn $module:ident::$name:ident($($argument:ident: $type:ty),*) $(-> $result:ty)?) => {
        $(#[$doc])*
        #[allow(unsafe_code, reason = "the processor's vector instructions")]
        #[allow(clippy::too_many_arguments, reason = "kernels take plain values")]
        pub(super) fn $name(self, $($argument: $type),*) $(-> $result)? {
            use $crate::vector::simd::{self, $module};

            #[cfg(target_arch = "x86_64")]
            #[target_feature(enable = "avx512f,avx512ifma")]
            fn ifma(lanes: simd::Ifma, $($argument: $type),*) $(-> $result)? {
                $module::$name(lanes, $($argument),*)
            }
            #[cfg(target_arch = "x86_64")]
            #[target_feature(enable = "avx2")]
            fn avx2(lanes: simd::Avx2, $($argument: $type),*) $(-> $result)? {
                $module::$name(lanes, $($argument),*)
            }
            // SAFETY: `lanes` exists only if the processor has these features.
            match self {
                #[cfg(target_arch = "x86_64")]
                Self::Ifma(lanes) => unsafe { ifma(lanes, $($argument),*) },
                #[cfg(target_arch = "x86_64")]
                Self::Avx2(lanes) => unsafe { avx2(lanes, $($argument),*) },
                #[cfg(any(target_arch = "wasm32", test))]
                Self::Single(lanes) => $module::$name::<simd::Single, _>(lanes, $($argument),*),
            }
        }
    };
}
pub(super) use dispatch;

impl Kernel {
    /// Those that this processor can run, fastest first.
    pub(super) fn available() -> Vec<Self> {
        let all = [
            #[cfg(target_arch = "x86_64")]
            Ifma::detect().map(Self::Ifma),
            #[cfg(target_arch = "x86_64")]
            Avx2::detect().map(Self::Avx2),
            #[cfg(any(target_arch = "wasm32", test))]
            Some(Self::Single(Single)),
        ];
        all.into_iter().flatten().collect()
    }

    /// The Montgomery radix is 2 to this power.
    pub(super) fn radix_bits(self) -> usize {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Ifma(_) => ifma::LIMBS * Ifma::LIMB_BITS,
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => avx2::LIMBS * Avx2::LIMB_BITS,
            #[cfg(any(target_arch = "wasm32", test))]
            Self::Single(_) => single::LIMBS * Single::LIMB_BITS,
        }
    }

    /// How many elements it works on at a time.
    pub(super) fn width(self) -> usize {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Ifma(_) => Ifma::WIDTH,
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => Avx2::WIDTH,
            #[cfg(any(target_arch = "wasm32", test))]
            Self::Single(_) => Single::WIDTH,
        }
    }
}
