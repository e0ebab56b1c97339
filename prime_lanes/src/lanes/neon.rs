//! Neon: two lanes, and limbs of 29 bits. `umlal` adds a product of two limbs to each lane.
//!
//! Its factors have lanes of 32 bits. The compiler narrows each factor once, however many products
//! it is in.

use std::arch::aarch64::*;
use std::arch::asm;
use std::mem::transmute;
use std::sync::LazyLock;

use super::{Lanes, operators};
use crate::{MAX_WIDTH, Words};

/// Two lanes.
#[derive(Clone, Copy, Debug)]
pub struct Neon(uint64x2_t);

operators!(Neon:
    Add add vaddq_u64,
    Sub sub vsubq_u64,
    BitAnd bitand vandq_u64,
    BitOr bitor vorrq_u64,
    BitXor bitxor veorq_u64
);

// SAFETY, for every block: the target has Neon, no intrinsic touches memory, and two words and a
// vector are both any 16 bytes.
impl Lanes for Neon {
    const COUNT: usize = 2;
    const BITS: u64 = 29;
    const HAS_SIGNED_SHIFT: bool = true;

    fn detect() -> Option<Self> {
        Some(Self(unsafe { vdupq_n_u64(0) }))
    }

    #[inline(always)]
    fn enable<R>(self, job: impl FnOnce() -> R) -> R {
        job()
    }

    #[inline(always)]
    fn splat(self, value: u64) -> Self {
        Self(unsafe { vdupq_n_u64(value) })
    }

    #[inline(always)]
    fn tabulate(self, value: impl Fn(usize) -> u64) -> Self {
        let values = [value(0), value(1)];
        unsafe { transmute::<[u64; 2], Self>(values) }
    }

    #[inline(always)]
    fn load_words<'a>(self, value: impl Fn(usize) -> &'a Words) -> [Self; 4] {
        let rows = [*value(0), *value(1)];
        let [first, second] = unsafe { transmute::<[Words; 2], [[Self; 2]; 2]>(rows) };
        let [a, b] = transpose([first[0], second[0]]);
        let [c, d] = transpose([first[1], second[1]]);
        [a, b, c, d]
    }

    #[inline(always)]
    fn store_words([a, b, c, d]: [Self; 4], mut put: impl FnMut(usize, Words)) {
        let low = transpose([a, b]);
        let high = transpose([c, d]);
        unrolled!(lane < 2, {
            let halves = [low[lane], high[lane]];
            put(lane, unsafe { transmute::<[Self; 2], Words>(halves) });
        });
    }

    #[inline(always)]
    fn transpose(mut rows: [Self; MAX_WIDTH]) -> [Self; MAX_WIDTH] {
        [rows[0], rows[1]] = transpose([rows[0], rows[1]]);
        rows
    }

    #[inline(always)]
    fn left(self, bits: u64) -> Self {
        Self(unsafe { vshlq_u64(self.0, vdupq_n_s64(bits.cast_signed())) })
    }

    #[inline(always)]
    fn right(self, bits: u64) -> Self {
        Self(unsafe { vshlq_u64(self.0, vdupq_n_s64(-bits.cast_signed())) })
    }

    #[inline(always)]
    fn right_signed(self, bits: u64) -> Self {
        unsafe {
            let shifted = vshlq_s64(self.signed(), vdupq_n_s64(-bits.cast_signed()));
            Self(vreinterpretq_u64_s64(shifted))
        }
    }

    #[inline(always)]
    fn times(self, other: Self) -> Self {
        unsafe {
            let product = vmull_s32(vmovn_s64(self.signed()), vmovn_s64(other.signed()));
            Self(vreinterpretq_u64_s64(product))
        }
    }

    #[inline(always)]
    fn add_low(self, a: Self, b: Self) -> Self {
        Self(unsafe { vmlal_u32(self.0, a.narrowed(), b.narrowed()) })
    }

    #[inline(always)]
    fn add_high(self, _: Self, _: Self) -> Self {
        self
    }

    #[inline(always)]
    fn select(mask: u8, set: Self, clear: Self) -> Self {
        let bits = set.tabulate(|lane| 1 << lane);
        let mask = set.splat(mask.into());
        Self(unsafe { vbslq_u64(vtstq_u64(mask.0, bits.0), set.0, clear.0) })
    }

    #[inline(always)]
    fn any_is_zero(self) -> bool {
        unsafe { vmaxvq_u32(vreinterpretq_u32_u64(vceqzq_u64(self.0))) != 0 }
    }

    #[inline(always)]
    fn any_is_negative(self) -> bool {
        unsafe { vgetq_lane_s64::<0>(self.signed()) | vgetq_lane_s64::<1>(self.signed()) < 0 }
    }

    #[inline(always)]
    fn add_lanes(self) -> u64 {
        unsafe { vaddvq_u64(self.0) }
    }

    #[inline(always)]
    fn pinned(mut self) -> Self {
        // SAFETY: there is no instruction in it.
        unsafe {
            asm!("/* {:v} */", inout(vreg) self.0, options(pure, nomem, nostack, preserves_flags))
        };
        self
    }
}

impl Neon {
    /// Whether these lanes are estimated to beat plain words on this processor. That takes a slow
    /// multiplier of words in every core: `docs/arithmetic.md` has the estimates.
    pub(crate) fn is_favoured() -> bool {
        /// The bits of `MIDR_EL1` that name a core's maker and model, and a Neoverse N1's.
        const MODEL: u64 = 0xff00_fff0;
        const NEOVERSE_N1: u64 = 0x4100_d0c0;
        static IS_FAVOURED: LazyLock<bool> =
            LazyLock::new(|| core_identity().is_some_and(|midr| midr & MODEL == NEOVERSE_N1));
        *IS_FAVOURED
    }

    /// The low half of each lane. If the compiler saw where it came from, it would turn some products
    /// into ones of 64 bits, which Neon lacks.
    #[inline(always)]
    fn narrowed(self) -> uint32x2_t {
        // SAFETY: the target has Neon, and there is no instruction in the assembly.
        unsafe {
            let mut halves = vmovn_u64(self.0);
            asm!("/* {:v} */", inout(vreg) halves, options(pure, nomem, nostack, preserves_flags));
            halves
        }
    }

    #[inline(always)]
    fn signed(self) -> int64x2_t {
        // SAFETY: the target has Neon.
        unsafe { vreinterpretq_s64_u64(self.0) }
    }
}

#[inline(always)]
fn transpose([Neon(a), Neon(b)]: [Neon; 2]) -> [Neon; 2] {
    // SAFETY: the target has Neon.
    unsafe { [Neon(vzip1q_u64(a, b)), Neon(vzip2q_u64(a, b))] }
}

/// The register `MIDR_EL1`, if the kernel lets programs read it.
#[cfg(target_os = "linux")]
fn core_identity() -> Option<u64> {
    use std::ffi::c_ulong;

    const AT_HWCAP: c_ulong = 16;
    const HWCAP_CPUID: c_ulong = 1 << 11;
    // SAFETY: this is its signature in the C library, and it takes any key.
    unsafe extern "C" {
        safe fn getauxval(key: c_ulong) -> c_ulong;
    }
    (getauxval(AT_HWCAP) & HWCAP_CPUID != 0).then(|| {
        let midr;
        // SAFETY: with that capability, the kernel answers this read.
        unsafe {
            asm!("mrs {}, midr_el1", out(reg) midr, options(nomem, nostack, preserves_flags))
        };
        midr
    })
}

#[cfg(not(target_os = "linux"))]
fn core_identity() -> Option<u64> {
    None
}
