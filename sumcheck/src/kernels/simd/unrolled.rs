/// A loop over `0..count`, for a count up to 9, written out so that vectors stay in registers.
///
/// ```
/// # include!(concat!(env!("CARGO_MANIFEST_DIR"), "/src/kernels/simd/unrolled.rs"));
/// fn turns<const COUNT: usize>() -> Vec<usize> {
///     let mut turns = Vec::new();
///     unrolled!(i < COUNT, turns.push(i));
///     turns
/// }
/// # fn main() {
/// assert_eq!(turns::<9>(), [0, 1, 2, 3, 4, 5, 6, 7, 8]);
/// # }
/// ```
///
/// A larger count does not compile:
///
/// ```compile_fail,E0080
/// # include!(concat!(env!("CARGO_MANIFEST_DIR"), "/src/kernels/simd/unrolled.rs"));
/// # fn turns<const COUNT: usize>() -> Vec<usize> {
/// #     let mut turns = Vec::new();
/// #     unrolled!(i < COUNT, turns.push(i));
/// #     turns
/// # }
/// # fn main() {
/// turns::<10>();
/// # }
/// ```
macro_rules! unrolled {
    ($i:ident < $count:expr, $body:expr) => {{
        const { assert!($count <= 9, "`unrolled!` has only 9 turns") };
        unrolled!($i, $count, $body, 0 1 2 3 4 5 6 7 8)
    }};
    ($i:ident, $count:expr, $body:expr, $($value:literal)*) => {{
        $(if const { $value < $count } {
            let $i = const { if $value < $count { $value } else { 0 } };
            $body;
        })*
    }};
}
