/// A loop over `0..count`, for a count up to 9, written out. The compiler finds these bodies too long to
/// unroll, and would keep their vectors in memory. An iterator may not even be inlined.
///
/// ```
/// # use prime_lanes::unrolled;
/// fn turns<const N: usize>() -> Vec<usize> {
///     let mut turns = Vec::new();
///     unrolled!(i < N, turns.push(i));
///     turns
/// }
/// # fn main() {
/// assert_eq!(turns::<9>(), Vec::from_iter(0..9));
/// # }
/// ```
///
/// A larger count does not compile, even if it is generic:
///
/// ```compile_fail,E0080
/// # use prime_lanes::unrolled;
/// # fn turns<const N: usize>() -> Vec<usize> {
/// #     let mut turns = Vec::new();
/// #     unrolled!(i < N, turns.push(i));
/// #     turns
/// # }
/// # fn main() {
/// turns::<10>();
/// # }
/// ```
#[macro_export]
macro_rules! unrolled {
    ($i:ident < $count:expr, $body:expr) => {
        $crate::unrolled!($i, $count, $body, 0 1 2 3 4 5 6 7 8)
    };
    ($i:ident, $count:expr, $body:expr, $($value:literal)*) => {{
        const { assert!($count <= [$($value),*].len(), "`unrolled!` has too few turns for this count") };
        $(if const { $value < $count } {
            let $i = $value % $count;
            $body;
        })*
    }};
}
