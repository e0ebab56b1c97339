//! The instruction sets that this processor has.

use std::fmt;

use crate::kernels::Vector;
use crate::modulus::Modulus;
#[cfg(target_arch = "aarch64")]
use crate::simd::Neon;
#[cfg(target_arch = "x86_64")]
use crate::simd::{Avx2, Avx512, Sse};
use crate::simd::{Lanes, Portable, Words};
use crate::{BinaryField, Kernels};

/// A way of multiplying that this processor can run. All give the same results.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Backend(Kind);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Sse(&'static Sse),
    #[cfg(target_arch = "x86_64")]
    Avx2(&'static Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(&'static Avx512),
    #[cfg(target_arch = "aarch64")]
    Neon(&'static Neon),
}

impl Backend {
    /// Integer multiplications alone, with no branch or address that depends on the operands.
    pub const PORTABLE: Self = Self(Kind::Portable);

    /// The fastest.
    pub fn best() -> Self {
        Self::available().next().unwrap_or(Self::PORTABLE)
    }

    /// Every back end of this processor, the fastest first.
    pub fn available() -> impl Iterator<Item = Self> {
        let kinds = [
            #[cfg(target_arch = "x86_64")]
            Avx512::detect().map(Kind::Avx512),
            #[cfg(target_arch = "x86_64")]
            Avx2::detect().map(Kind::Avx2),
            #[cfg(target_arch = "x86_64")]
            Sse::detect().map(Kind::Sse),
            #[cfg(target_arch = "aarch64")]
            Neon::detect().map(Kind::Neon),
            Some(Kind::Portable),
        ];
        kinds.into_iter().flatten().map(Self)
    }

    fn name(self) -> &'static str {
        match self.0 {
            Kind::Portable => "portable",
            #[cfg(target_arch = "x86_64")]
            Kind::Sse(_) => "PCLMULQDQ",
            #[cfg(target_arch = "x86_64")]
            Kind::Avx2(_) => "AVX2",
            #[cfg(target_arch = "x86_64")]
            Kind::Avx512(_) => "AVX-512",
            #[cfg(target_arch = "aarch64")]
            Kind::Neon(_) => "PMULL",
        }
    }

    pub(crate) fn kernels<F: Modulus<N> + BinaryField, const N: usize>(self) -> Kernels<F> {
        match self.0 {
            Kind::Portable => Vector::<_, N>::kernels(&Portable),
            #[cfg(target_arch = "x86_64")]
            Kind::Sse(lanes) => Vector::<_, N>::kernels(lanes),
            #[cfg(target_arch = "x86_64")]
            Kind::Avx2(lanes) => Vector::<_, N>::kernels(lanes),
            #[cfg(target_arch = "x86_64")]
            Kind::Avx512(lanes) => Vector::<_, N>::kernels(lanes),
            #[cfg(target_arch = "aarch64")]
            Kind::Neon(lanes) => Vector::<_, N>::kernels(lanes),
        }
    }
}

impl fmt::Display for Backend {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

impl fmt::Debug for Backend {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

/// One product, on the narrowest registers that multiply without carries.
pub(crate) fn multiply<F: Modulus<N>, const N: usize>(a: &[u64; N], b: &[u64; N]) -> [u64; N] {
    #[cfg(target_arch = "x86_64")]
    if let Some(&lanes) = Sse::detect() {
        return multiply_on::<F, _, N>(lanes, a, b);
    }
    #[cfg(target_arch = "aarch64")]
    if let Some(&lanes) = Neon::detect() {
        return multiply_on::<F, _, N>(lanes, a, b);
    }
    multiply_on::<F, _, N>(Portable, a, b)
}

fn multiply_on<F: Modulus<N>, L: Lanes, const N: usize>(
    lanes: L,
    a: &[u64; N],
    b: &[u64; N],
) -> [u64; N] {
    lanes.run(
        #[inline(always)]
        || {
            let product = F::multiply(&lanes.splat_each(a), &lanes.splat_each(b));
            let mut words = [0; N];
            for (word, vector) in words.iter_mut().zip(product) {
                *word = vector.lane(0);
            }
            words
        },
    )
}
