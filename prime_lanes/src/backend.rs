//! Which instructions the kernels use.

use std::sync::atomic::{AtomicU8, Ordering};

#[cfg(target_arch = "aarch64")]
use crate::lanes::Neon;
#[cfg(target_arch = "x86_64")]
use crate::lanes::{Avx2, Ifma, Lanes};

/// A way of doing the arithmetic. They are ordered by their number of lanes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Backend {
    /// One value at a time, in four words of 64 bits.
    Plain,
    /// Nine limbs of 29 bits, since WebAssembly has no high half of a product. It takes two values at a
    /// time in a build with SIMD128, and otherwise one.
    Wasm,
    /// Two values at a time, in nine limbs of 29 bits. Most Arm processors are estimated to be faster
    /// with [`Plain`](Self::Plain), so only a Neoverse N1 under Linux gets it without [`limit_to`].
    Neon,
    /// Four values at a time, in nine limbs of 29 bits.
    Avx2,
    /// Eight values at a time, in five limbs of 52 bits. It needs AVX-512 F, DQ and IFMA.
    Ifma,
}

static LIMIT: AtomicU8 = AtomicU8::new(u8::MAX);

/// Makes the whole process use `widest` until the next call, or the fastest one below it if the
/// processor lacks that.
///
/// Tables that were filled before the call keep the back end that filled them.
pub fn limit_to(widest: Backend) {
    LIMIT.store(widest as u8, Ordering::Relaxed);
}

impl Backend {
    /// Those that this processor can run, fastest first. There is always one.
    pub fn available() -> impl Iterator<Item = Self> {
        let all = [
            #[cfg(target_arch = "x86_64")]
            Ifma::detect().map(|_| Self::Ifma),
            #[cfg(target_arch = "x86_64")]
            Avx2::detect().map(|_| Self::Avx2),
            #[cfg(target_arch = "aarch64")]
            Neon::is_favoured().then_some(Self::Neon),
            Some(Self::NARROWEST),
            #[cfg(target_arch = "aarch64")]
            (!Neon::is_favoured()).then_some(Self::Neon),
        ];
        all.into_iter().flatten()
    }

    /// The one that [`limit_to`] named, or else the fastest that it allows, or else the narrowest.
    pub fn best() -> Self {
        let limit = LIMIT.load(Ordering::Relaxed);
        let named = Self::available().find(|&backend| backend as u8 == limit);
        let allowed = || Self::available().find(|&backend| backend as u8 <= limit);
        named.or_else(allowed).unwrap_or(Self::NARROWEST)
    }

    const NARROWEST: Self = match cfg!(target_arch = "wasm32") {
        true => Self::Wasm,
        false => Self::Plain,
    };
}
