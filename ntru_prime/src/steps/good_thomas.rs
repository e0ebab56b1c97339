//! Good–Thomas: for coprime m and n, `y ↦ u·w` maps `R[y]/(y^mn − 1)` onto
//! `R[u, w]/(u^m − 1, w^n − 1)`. It only moves coefficients, so it is merged with the next loads.

/// The t for which `y^t` maps to the monomial with these exponents, in variables of these orders.
pub(crate) const fn index<const N: usize>(exponents: [usize; N], orders: [usize; N]) -> usize {
    let (mut t, mut period, mut i) = (0, 1, 0);
    while i < N {
        while t % orders[i] != exponents[i] {
            t += period;
        }
        period *= orders[i];
        i += 1;
    }
    t
}

/// `index([u, w], [3, N])` at `[w][u]`.
pub(crate) const fn three_by<const N: usize>() -> [[usize; 3]; N] {
    let mut table = [[0; 3]; N];
    crate::field::const_for!(t in 0..3 * N => {
        table[t % N][t % 3] = t;
    });
    table
}
