//! The KEMs leave no secret on the stack or in freed memory. The promise is for optimised builds.

#![allow(unsafe_code)]
#![cfg(all(
    not(debug_assertions),
    any(target_arch = "x86_64", target_arch = "aarch64")
))]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::hint::black_box;
use std::mem::MaybeUninit;

use ntru_prime::{Backend, Engine, Multiplier, Poly, ntrulpr761, sntrup761};
use rand::SeedableRng;
use rand::rngs::StdRng;

const DEPTH: usize = 256 << 10;
/// The callers' own frames, which hold the ciphertext and the returned secret.
const CALLERS: usize = 4 << 10;
/// The return address and saved registers of the call that wipes.
const WIPERS: usize = 32;

/// Counts the bytes that are set in the unused stack, and clears them.
#[inline(never)]
fn sweep_stack() -> usize {
    let mut stack = MaybeUninit::<[u8; DEPTH]>::uninit();
    // SAFETY: as far as the compiler knows, the assembly has written every byte.
    let stack = unsafe {
        std::arch::asm!("/* {} */", in(reg) stack.as_mut_ptr());
        stack.assume_init_mut()
    };
    let count = stack[..DEPTH - CALLERS]
        .iter()
        .filter(|&&byte| byte != 0)
        .count();
    stack.fill(0);
    black_box(stack);
    count
}

#[inline(never)]
fn call(work: &mut dyn FnMut()) {
    black_box(work)();
}

fn left_on_stack<R>(mut work: impl FnMut() -> R) -> usize {
    // The first call may resolve symbols, which takes stack of its own.
    work();
    sweep_stack();
    call(&mut || _ = black_box(&work()));
    sweep_stack()
}

thread_local!(static FREED_IN_USE: Cell<usize> = const { Cell::new(0) });

/// Counts the blocks that are freed with a bit set.
struct Watcher;

// SAFETY: it forwards to the system's allocator, and reads only blocks that it zeroed at first.
unsafe impl GlobalAlloc for Watcher {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        let in_use = (0..layout.size()).any(|i| unsafe { block.add(i).read_volatile() } != 0);
        FREED_IN_USE.set(FREED_IN_USE.get() + usize::from(in_use));
        unsafe { System.dealloc(block, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Watcher = Watcher;

fn left_on_heap<T>(value: T) -> usize {
    FREED_IN_USE.set(0);
    drop(black_box(value));
    FREED_IN_USE.get()
}

macro_rules! check {
    ($kem:ident) => {
        #[test]
        fn $kem() {
            let mut rng = StdRng::seed_from_u64(1);
            for backend in Backend::available() {
                for &multiplier in Multiplier::ALL {
                    let engine = Engine::new(backend, multiplier);
                    let key = $kem::SecretKey::generate_with(engine, &mut rng);
                    let (ciphertext, _) = key.public_key().encapsulate(&mut rng);
                    let left = [
                        left_on_stack(|| $kem::SecretKey::generate_with(engine, &mut rng)),
                        left_on_stack(|| $kem::SecretKey::from_bytes_with(engine, key.as_bytes())),
                        left_on_stack(|| key.public_key().encapsulate(&mut rng)),
                        left_on_stack(|| key.decapsulate(&ciphertext)),
                    ];
                    assert!(
                        left.iter().all(|&bytes| bytes <= WIPERS),
                        "{engine:?}: {left:?}"
                    );

                    let public = left_on_heap(key.public_key().clone());
                    assert!(public > 0, "the allocator is not watching");
                    assert_eq!(left_on_heap(key), public);
                }
            }
        }
    };
}

check!(sntrup761);
check!(ntrulpr761);

#[test]
fn the_sweep_finds_what_a_bare_product_leaves() {
    let a = Poly::new(&[1234; 761]).unwrap();
    assert!(left_on_stack(|| &a * &a) > 1000);
}
