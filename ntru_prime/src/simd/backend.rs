//! Choosing a back end at run time.

use std::fmt;

#[cfg(target_arch = "x86_64")]
use super::avx2::Avx2;
#[cfg(all(target_arch = "aarch64", target_endian = "little"))]
use super::neon::Neon;
use super::portable::Portable;

/// A set of vector instructions that this processor has. All give the same results.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Backend(pub(crate) Token);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Token {
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
    #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
    Neon(Neon),
    Portable(Portable),
}

impl Backend {
    /// Plain Rust, which runs anywhere.
    pub const PORTABLE: Self = Self(Token::Portable(Portable));

    /// The fastest that this processor has.
    pub fn best() -> Self {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = Avx2::detect() {
            return Self(Token::Avx2(avx2));
        }
        #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
        if let Some(neon) = Neon::detect() {
            return Self(Token::Neon(neon));
        }
        Self::PORTABLE
    }

    /// All that this processor has, fastest first.
    pub fn available() -> impl Iterator<Item = Self> {
        let vectorised = Some(Self::best()).filter(|&best| best != Self::PORTABLE);
        vectorised.into_iter().chain([Self::PORTABLE])
    }
}

impl fmt::Display for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self.0 {
            #[cfg(target_arch = "x86_64")]
            Token::Avx2(_) => "AVX2",
            #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
            Token::Neon(_) => "Neon",
            Token::Portable(_) => "portable",
        })
    }
}

impl fmt::Debug for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// `dispatch!(backend, |s| body)` evaluates `body` with the back end's token.
macro_rules! dispatch {
    ($backend:expr, |$s:ident| $body:expr) => {
        match $backend.0 {
            #[cfg(target_arch = "x86_64")]
            $crate::simd::Token::Avx2($s) => $body,
            #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
            $crate::simd::Token::Neon($s) => $body,
            $crate::simd::Token::Portable($s) => $body,
        }
    };
}
pub(crate) use dispatch;
