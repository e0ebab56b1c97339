//! Work for the pool's threads while the calling thread is busy with what cannot leave it.

/// Runs `main` on this thread. Each call of its argument starts `helper` on another, and returns at
/// once. This returns when all of them have.
///
/// A helper may not start until `main` is over, so `main` must never wait for one.
pub fn with_helpers<T>(helper: &(dyn Fn() + Sync), main: impl FnOnce(&dyn Fn()) -> T) -> T {
    #[cfg(feature = "multicore")]
    return rayon::in_place_scope(|scope| main(&|| scope.spawn(|_| helper())));
    #[cfg(not(feature = "multicore"))]
    main(helper)
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};

    use super::*;

    #[test]
    fn every_helper_has_run_by_the_end() {
        let runs = AtomicUsize::new(0);
        let helper = || _ = runs.fetch_add(1, Ordering::Relaxed);
        let result = with_helpers(&helper, |start| (0..5).map(|_| start()).count());
        assert_eq!((result, runs.into_inner()), (5, 5));
    }
}
