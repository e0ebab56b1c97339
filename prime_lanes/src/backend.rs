//! Which instructions the kernels use.

use std::sync::atomic::{AtomicU8, Ordering};

#[cfg(target_arch = "x86_64")]
use crate::lanes::{Avx2, Ifma, Lanes};

/// A way of doing the arithmetic. Those that one processor can run are ordered from slowest to fastest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Backend {
    /// One value at a time, in four words of 64 bits.
    Plain,
    /// Nine limbs of 29 bits, since WebAssembly has no high half of a product.
    Wasm,
    /// Four values at a time, in nine limbs of 29 bits.
    Avx2,
    /// Eight values at a time, in five limbs of 52 bits. It needs AVX-512 F, DQ and IFMA.
    Ifma,
}

static LIMIT: AtomicU8 = AtomicU8::new(u8::MAX);

/// Keeps the whole process from using anything faster than `fastest`, until the next call.
///
/// Tables that were filled before the call keep the back end that filled them.
pub fn limit_to(fastest: Backend) {
    LIMIT.store(fastest as u8, Ordering::Relaxed);
}

impl Backend {
    /// Those that this processor can run, fastest first. There is always one.
    pub fn available() -> impl Iterator<Item = Self> {
        let all = [
            #[cfg(target_arch = "x86_64")]
            Ifma::detect().map(|_| Self::Ifma),
            #[cfg(target_arch = "x86_64")]
            Avx2::detect().map(|_| Self::Avx2),
            Some(Self::SLOWEST),
        ];
        all.into_iter().flatten()
    }

    /// The fastest available one that [`limit_to`] allows, or else the slowest.
    pub fn best() -> Self {
        let limit = LIMIT.load(Ordering::Relaxed);
        let allowed = Self::available().find(|&backend| backend as u8 <= limit);
        allowed.unwrap_or(Self::SLOWEST)
    }

    const SLOWEST: Self = match cfg!(target_arch = "wasm32") {
        true => Self::Wasm,
        false => Self::Plain,
    };
}
