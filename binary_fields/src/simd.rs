//! Vectors of 64-bit words with a carry-less product, for each instruction set.
//!
//! A [`Lanes`] value proves that the processor has its instructions. Vectors are made only from
//! one, so their methods are safe. Everything is `#[inline(always)]`, so that it lands inside
//! [`Lanes::run`], the one function that is compiled with those instructions.

#[cfg(target_arch = "aarch64")]
mod arm;
mod portable;
#[cfg(target_arch = "x86_64")]
mod x86;

use std::ops::{BitXor, Shl, Shr};

#[cfg(target_arch = "aarch64")]
pub(crate) use arm::Neon;
pub(crate) use portable::Portable;
#[cfg(target_arch = "x86_64")]
pub(crate) use x86::{Avx2, Avx512, Sse};

pub(crate) trait Lanes: Copy + Send + Sync + 'static {
    /// The words in a vector: 1, 2, 4 or 8.
    const COUNT: usize;
    type Words: Words;

    fn run<R>(self, job: impl FnOnce() -> R) -> R;

    fn splat(self, word: u64) -> Self::Words;

    /// The first `COUNT` words.
    fn load(self, words: &[u64]) -> Self::Words;

    /// Lane l of the result is word `index(l)` of the sources laid end to end. Indices are known
    /// at compile time, and the compiler turns this into shuffles.
    #[inline(always)]
    fn shuffle(self, sources: &[Self::Words], index: impl Fn(usize) -> usize) -> Self::Words {
        let mut words = [0; 8];
        for (lane, word) in words[..Self::COUNT].iter_mut().enumerate() {
            *word = sources[index(lane) / Self::COUNT].lane(index(lane) % Self::COUNT);
        }
        self.load(&words)
    }

    #[inline(always)]
    fn splat_each<const N: usize>(self, words: &[u64]) -> [Self::Words; N] {
        let mut vectors = [self.splat(0); N];
        for i in 0..N {
            vectors[i] = self.splat(words[i]);
        }
        vectors
    }

    #[inline(always)]
    fn load_each<const N: usize>(self, words: &[u64]) -> [Self::Words; N] {
        let mut vectors = [self.splat(0); N];
        for (i, vector) in vectors.iter_mut().enumerate() {
            *vector = self.load(&words[i * Self::COUNT..]);
        }
        vectors
    }

    #[inline(always)]
    fn store_each<const N: usize>(self, vectors: [Self::Words; N], words: &mut [u64]) {
        for i in 0..N {
            vectors[i].store(&mut words[i * Self::COUNT..]);
        }
    }

    /// From elements as they lie in memory to a vector for each of their words.
    #[inline(always)]
    fn slice<const N: usize>(self, stored: [Self::Words; N]) -> [Self::Words; N] {
        let mut sliced = stored;
        unrolled!(word in 0..N => {
            sliced[word] = self.shuffle(&stored, |element| element * N + word);
        });
        sliced
    }

    /// The inverse of [`slice`](Self::slice).
    #[inline(always)]
    fn unslice<const N: usize>(self, sliced: [Self::Words; N]) -> [Self::Words; N] {
        let mut stored = sliced;
        unrolled!(i in 0..N => {
            stored[i] = self.shuffle(&sliced, |lane| {
                let position = i * Self::COUNT + lane;
                position % N * Self::COUNT + position / N
            });
        });
        stored
    }
}

pub(crate) trait Words:
    Copy + BitXor<Output = Self> + Shl<u32, Output = Self> + Shr<u32, Output = Self>
{
    type Products: Products<Self>;

    fn clmul(self, other: Self) -> Self::Products;
    fn zero_products(self) -> Self::Products;
    fn lane(self, index: usize) -> u64;
    fn store(self, words: &mut [u64]);
}

/// A 128-bit product for each lane.
pub(crate) trait Products<V>: Copy + BitXor<Output = Self> {
    /// The low words and the high words.
    fn halves(self) -> [V; 2];
}

#[inline(always)]
pub(crate) fn xor_each<V: Words, const N: usize>(mut a: [V; N], b: [V; N]) -> [V; N] {
    for i in 0..N {
        a[i] = a[i] ^ b[i];
    }
    a
}

/// A loop of at most five turns, written out so that its index is a constant in each.
macro_rules! unrolled {
    ($index:ident in 0..$end:expr => $body:block) => {
        unrolled!(@ $index, $end, $body, 0 1 2 3 4)
    };
    (@ $index:ident, $end:expr, $body:block, $($value:literal)*) => {{
        $(if const { $value < $end } {
            // Hides from the lint for indices out of bounds the turns that never run.
            let $index: usize = std::convert::identity($value);
            $body
        })*
    }};
}
pub(crate) use unrolled;
