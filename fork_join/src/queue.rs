//! Jobs that start in order on a set number of threads, which bounds the memory that they hold.

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use crate::threads;

/// Runs `work` on up to this many threads at once.
fn run(workers: usize, work: &(dyn Fn() + Sync)) {
    #[cfg(feature = "multicore")]
    if workers > 1 {
        return rayon::in_place_scope(|scope| {
            (1..workers).for_each(|_| scope.spawn(|_| work()));
            work();
        });
    }
    let _ = workers;
    work();
}

/// Calls `visit(0), …, visit(count − 1)`, starting them in that order.
pub fn for_each(count: u64, workers: usize, visit: &(dyn Fn(u64) + Sync)) {
    let indices = Mutex::new(0..count);
    let next = || lock(&indices).next();
    run(count.min(workers as u64) as usize, &|| {
        std::iter::from_fn(next).for_each(visit)
    });
}

/// Locks. A panic on another thread reaches the caller anyway, so poison says nothing new.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Takes the value out, and leaves the default.
pub fn take<T: Default>(mutex: &Mutex<T>) -> T {
    std::mem::take(&mut lock(mutex))
}
