//! The little that this crate needs of a thread pool.

use std::sync::{Mutex, MutexGuard, PoisonError};

pub(crate) fn threads() -> usize {
    #[cfg(feature = "multicore")]
    return rayon::current_num_threads();
    #[cfg(not(feature = "multicore"))]
    1
}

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
pub(crate) fn for_each(count: u64, workers: usize, visit: &(dyn Fn(u64) + Sync)) {
    let indices = Mutex::new(0..count);
    let next = || lock(&indices).next();
    run(count.min(workers as u64) as usize, &|| {
        std::iter::from_fn(next).for_each(visit)
    });
}

/// A panic on another thread reaches the caller anyway, so poison says nothing new.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) fn take<T: Default>(mutex: &Mutex<T>) -> T {
    std::mem::take(&mut lock(mutex))
}
