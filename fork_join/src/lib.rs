#![doc = include_str!("../README.md")]
#![allow(
    clippy::needless_doctest_main,
    reason = "the README has a whole program"
)]

pub mod by_size;
mod helpers;
pub mod queue;

use std::sync::Mutex;

pub use helpers::with_helpers;

/// How many threads share the work.
pub fn threads() -> usize {
    #[cfg(feature = "multicore")]
    return rayon::current_num_threads();
    #[cfg(not(feature = "multicore"))]
    1
}

/// Runs both closures and returns both results.
pub fn join<A: Send, B: Send>(
    first: impl FnOnce() -> A + Send,
    second: impl FnOnce() -> B + Send,
) -> (A, B) {
    let (mut first, mut second, mut a, mut b) = (Some(first), Some(second), None, None);
    run_both(&mut || a = first.take().map(|f| f()), &mut || {
        b = second.take().map(|f| f())
    });
    a.zip(b).expect("each ran once")
}

/// Returns `[f(0), …, f(len − 1)]`.
pub fn tabulate<T: Send>(len: usize, f: impl Fn(usize) -> T + Send + Sync) -> Vec<T> {
    let mut results = Vec::new();
    results.resize_with(len, || None);
    // Enough chunks to balance the threads, and few enough that their locks cost nothing.
    for_each_chunk(&mut results, len / (64 * threads()), |start, chunk| {
        for (i, result) in chunk.iter_mut().enumerate() {
            *result = Some(f(start + i));
        }
    });
    let results = results.into_iter();
    results
        .map(|result| result.expect("every chunk ran"))
        .collect()
}

/// Applies `f` to every item, keeping the order.
pub fn map<'a, T: Sync, U: Send>(items: &'a [T], f: impl Fn(&'a T) -> U + Send + Sync) -> Vec<U> {
    tabulate(items.len(), |i| f(&items[i]))
}

/// Calls `f(start, chunk)` on consecutive chunks of at most `chunk_len` items (at least one).
pub fn for_each_chunk<T: Send>(
    items: &mut [T],
    chunk_len: usize,
    f: impl Fn(usize, &mut [T]) + Send + Sync,
) {
    let chunk_len = chunk_len.max(1);
    let mut chunks = Vec::new();
    for chunk in items.chunks_mut(chunk_len) {
        chunks.push(Mutex::new(chunk));
    }
    run_each(chunks.len(), &|i| {
        f(
            i * chunk_len,
            &mut chunks[i].lock().expect("each chunk has one job"),
        );
    });
}

#[inline(never)]
fn run_both(first: &mut (dyn FnMut() + Send), second: &mut (dyn FnMut() + Send)) {
    #[cfg(feature = "multicore")]
    rayon::join(first, second);
    #[cfg(not(feature = "multicore"))]
    {
        first();
        second();
    }
}

#[inline(never)]
fn run_each(count: usize, job: &(dyn Fn(usize) + Sync)) {
    #[cfg(feature = "multicore")]
    if count > 1 {
        use rayon::prelude::*;
        return (0..count).into_par_iter().for_each(job);
    }
    (0..count).for_each(job);
}
