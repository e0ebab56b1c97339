//! The C routines inside `pqcrypto-ntruprime`, which its Rust API does not reach.

#![allow(unsafe_code)]

use std::ffi::{c_int, c_longlong};

use ntru_prime::{Poly, SmallPoly};

/// Keeps the C code's loads and stores within cache lines, as ours are.
#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub struct Aligned<T>(pub T);

/// 761 coefficients. The inversions write a flag after them.
pub type Big = Aligned<[i16; 768]>;
pub type Small = Aligned<[i8; 768]>;

pub fn big(a: &Poly) -> Big {
    Aligned(std::array::from_fn(|i| {
        *a.coefficients().get(i).unwrap_or(&0)
    }))
}

pub fn small(a: &SmallPoly) -> Small {
    Aligned(big(a.as_poly()).0.map(|c| c as i8))
}

/// A KEM's three entry points, on buffers that are long enough for either KEM.
#[derive(Clone, Copy)]
pub struct Kem {
    pub generate: fn(&mut Buffer, &mut Buffer),
    pub encapsulate: fn(&mut Buffer, &mut Buffer, &Buffer),
    pub decapsulate: fn(&mut Buffer, &Buffer, &Buffer),
}

pub type Buffer = [u8; 1763];

/// One of PQClean's implementations. Outputs come first.
#[derive(Clone, Copy)]
pub struct Routines {
    pub multiply: fn(&mut Big, &Big, &Small),
    pub invert_triple: fn(&mut Big, &Small),
    pub invert_modulo_3: fn(&mut Small, &Small),
    pub encode_full: fn(&mut [u8; 1158], &Big),
    pub decode_full: fn(&mut Big, &[u8; 1158]),
    pub round_and_encode: fn(&mut [u8; 1007], &Big),
    pub decode_rounded: fn(&mut Big, &[u8; 1007]),
    pub sort: fn(&mut Aligned<[i32; 768]>),
    pub sntrup761: Kem,
    pub ntrulpr761: Kem,
}

/// A closure that calls a C function on references.
macro_rules! bind {
    ($prefix:expr, $name:literal, |$($argument:ident: $type:ty),*| $(-> $result:ty)?) => {{
        unsafe extern "C" {
            #[link_name = concat!("PQCLEAN_", $prefix, "_crypto_", $name)]
            fn routine($($argument: $type),*) $(-> $result)?;
        }
        // SAFETY: each reference covers what the routine's header says that it touches, and AVX2
        // routines are handed out only where they can run.
        |$($argument),*| _ = unsafe { routine($($argument),*) }
    }};
}

macro_rules! kem {
    ($prefix:expr) => {
        Kem {
            generate: bind!(
                $prefix, "kem_keypair",
                |public: &mut Buffer, key: &mut Buffer| -> c_int
            ),
            encapsulate: bind!(
                $prefix, "kem_enc",
                |c: &mut Buffer, secret: &mut Buffer, public: &Buffer| -> c_int
            ),
            decapsulate: bind!(
                $prefix, "kem_dec",
                |secret: &mut Buffer, c: &Buffer, key: &Buffer| -> c_int
            ),
        }
    };
}

macro_rules! routines {
    ($s:literal, $l:literal) => {
        Routines {
            multiply: bind!($s, "core_multsntrup761", |c: &mut Big, a: &Big, b: &Small| -> c_int),
            invert_triple: bind!($s, "core_invsntrup761", |c: &mut Big, a: &Small| -> c_int),
            invert_modulo_3: bind!($s, "core_inv3sntrup761", |c: &mut Small, a: &Small| -> c_int),
            encode_full: bind!($s, "encode_761x4591", |c: &mut [u8; 1158], a: &Big|),
            decode_full: bind!($s, "decode_761x4591", |a: &mut Big, c: &[u8; 1158]|),
            round_and_encode: bind!($s, "encode_761x1531round", |c: &mut [u8; 1007], a: &Big|),
            decode_rounded: bind!($s, "decode_761x1531", |a: &mut Big, c: &[u8; 1007]|),
            sort: |words| {
                let sort = bind!($s, "sort_uint32", |a: &mut Aligned<[i32; 768]>, n: c_longlong|);
                sort(words, 768);
            },
            sntrup761: kem!($s),
            ntrulpr761: kem!($l),
        }
    };
}

/// The portable C, and the AVX2 code if this machine can run it.
pub fn implementations() -> [Option<Routines>; 2] {
    [
        Some(routines!("SNTRUP761_CLEAN", "NTRULPR761_CLEAN")),
        avx2(),
    ]
}

fn avx2() -> Option<Routines> {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("bmi2") {
        return Some(routines!("SNTRUP761_AVX2", "NTRULPR761_AVX2"));
    }
    None
}

// Links the C libraries.
use pqcrypto_ntruprime as _;
