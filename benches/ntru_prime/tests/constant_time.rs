//! No branch or address depends on a secret.
//!
//! Memcheck reports any branch or address that depends on undefined memory. This program marks all
//! secrets as undefined and counts the reports. It allows one for each g that key generation draws.

#![allow(unsafe_code)]

use std::convert::Infallible;
use std::hint::black_box;

use ntru_prime::{Backend, Engine, Multiplier, Poly, ntrulpr761, sntrup761};
use rand::rand_core::{TryCryptoRng, TryRng, utils};
use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};

// The numbers of valgrind's client requests.
const RUNNING_ON_VALGRIND: usize = 0x1001;
const COUNT_ERRORS: usize = 0x1201;
const MAKE_UNDEFINED: usize = 0x4d43_0001;
const MAKE_DEFINED: usize = 0x4d43_0002;

/// Zero outside valgrind, and on other architectures.
fn request(number: usize, address: usize, length: usize) -> usize {
    let (arguments, mut answer) = ([number, address, length, 0, 0, 0], 0);
    // SAFETY: the rotations come full circle, so on a real processor this does nothing.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        std::arch::asm!(
            "rol rdi, 3", "rol rdi, 13", "rol rdi, 61", "rol rdi, 51", "xchg rbx, rbx",
            in("rax") &arguments, inout("rdx") answer,
        );
    }
    // SAFETY: the same.
    #[cfg(target_arch = "aarch64")]
    unsafe {
        std::arch::asm!(
            "ror x12, x12, #3", "ror x12, x12, #13", "ror x12, x12, #51", "ror x12, x12, #61",
            "orr x10, x10, x10",
            in("x4") &arguments, inout("x3") answer,
        );
    }
    answer
}

fn mark<T: ?Sized>(state: usize, value: &T) {
    let address = std::ptr::from_ref(black_box(value)).cast::<u8>();
    request(state, address.expose_provenance(), size_of_val(value));
}

fn reports<R>(work: impl FnOnce() -> R) -> (usize, R) {
    let before = request(COUNT_ERRORS, 0, 0);
    let result = black_box(work());
    (request(COUNT_ERRORS, 0, 0) - before, result)
}

#[track_caller]
fn silently<R>(work: impl FnOnce() -> R) -> R {
    let (count, result) = reports(work);
    assert_eq!(count, 0, "a branch or an address depends on a secret");
    result
}

/// Shows that the poison reached a result, and that memcheck would have told.
#[track_caller]
fn assert_poisoned(byte: &u8) {
    static TABLE: [u8; 256] = [0; 256];
    let (count, _) = reports(|| black_box(&TABLE)[usize::from(*black_box(byte))]);
    assert_eq!(count, 1, "a look-up by a secret went unreported");
}

/// Its bytes are secret. Its first answer makes g zero, so that key generation has to retry.
struct Poisoned {
    rng: StdRng,
    requests: usize,
}

impl TryRng for Poisoned {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        utils::next_word_via_fill(self)
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        utils::next_word_via_fill(self)
    }

    fn try_fill_bytes(&mut self, out: &mut [u8]) -> Result<(), Infallible> {
        match self.requests {
            0 => out.fill(0x20),
            _ => self.rng.fill_bytes(out),
        }
        self.requests += 1;
        mark(MAKE_UNDEFINED, out);
        Ok(())
    }
}

impl TryCryptoRng for Poisoned {}

/// `$secret` is the length of a secret key's first part, and `$retried` says whether a g is drawn.
macro_rules! check {
    ($kem:ident, $engine:expr, $secret:expr, $retried:expr) => {{
        let rng = &mut Poisoned {
            rng: StdRng::seed_from_u64(1),
            requests: 0,
        };
        let (count, key) = reports(|| $kem::SecretKey::generate_with($engine, rng));
        assert_eq!(rng.requests, if $retried { 4 } else { 3 });
        assert_eq!(count, if $retried { 2 } else { 0 }, "key generation leaks");

        // Only the public key and its hash are made public.
        let bytes = key.as_bytes();
        mark(MAKE_DEFINED, &bytes[$secret..][..$kem::PUBLIC_KEY_BYTES]);
        mark(MAKE_DEFINED, &bytes[$kem::SECRET_KEY_BYTES - 32..]);
        assert_poisoned(&bytes[0]);
        let key = silently(|| $kem::SecretKey::from_bytes_with($engine, bytes).unwrap());

        let (ciphertext, sent) = silently(|| key.public_key().encapsulate(rng));
        assert_poisoned(&sent.as_bytes()[0]);
        mark(MAKE_DEFINED, ciphertext.as_bytes());
        for damage in [0, 1] {
            let mut bytes = *ciphertext.as_bytes();
            bytes[100] ^= damage;
            let received =
                silently(|| key.decapsulate(&$kem::Ciphertext::from_bytes(&bytes).unwrap()));
            assert_poisoned(&received.as_bytes()[0]);
            let same = silently(|| received == sent);
            mark(MAKE_DEFINED, &same);
            assert_eq!(*black_box(&same), damage == 0);
        }
        silently(|| drop(key));
    }};
}

fn main() {
    assert_ne!(
        request(RUNNING_ON_VALGRIND, 0, 0),
        0,
        "run this under valgrind"
    );
    for backend in Backend::available() {
        for &multiplier in Multiplier::ALL {
            let engine = Engine::new(backend, multiplier);
            check!(sntrup761, engine, 382, true);
            check!(ntrulpr761, engine, 191, false);
            let a = Poly::new(&[1234; 761]).unwrap();
            mark(MAKE_UNDEFINED, &a);
            silently(|| engine.mul(&a, &a).map(|square| square == a).ok());
            println!("{multiplier} on {backend}: only the test of g depends on a secret");
        }
    }
}
