/// A loop that ends at 8 or before, written out so that its index is a constant in each turn.
/// Leaving such loops to the optimiser triples the build time.
///
/// ```
/// # include!(concat!(env!("CARGO_MANIFEST_DIR"), "/src/simd/unrolled.rs"));
/// fn turns<const END: usize>() -> Vec<usize> {
///     let mut turns = Vec::new();
///     unrolled!(I in 5..END => { turns.push(I) });
///     turns
/// }
/// # fn main() {
/// assert_eq!(turns::<8>(), [5, 6, 7]);
/// # }
/// ```
///
/// A later end does not compile:
///
/// ```compile_fail,E0080
/// # include!(concat!(env!("CARGO_MANIFEST_DIR"), "/src/simd/unrolled.rs"));
/// # fn turns<const END: usize>() -> Vec<usize> {
/// #     let mut turns = Vec::new();
/// #     unrolled!(I in 5..END => { turns.push(I) });
/// #     turns
/// # }
/// # fn main() {
/// turns::<9>();
/// # }
/// ```
macro_rules! unrolled {
    ($index:ident in $start:tt..$end:expr => $body:block) => {{
        const {
            let end: usize = $end;
            assert!(end <= 8, "`unrolled!` has no turn past index 7");
        };
        unrolled!(@ $index, $start, $end, $body, 0 1 2 3 4 5 6 7)
    }};
    (@ $index:ident, $start:tt, $end:expr, $body:block, $($value:literal)*) => {{$(
        #[allow(unconditional_panic, clippy::out_of_bounds_indexing, reason = "turns past the end never run")]
        if const {
            let turns: std::ops::Range<usize> = $start..$end;
            let turn = $value;
            turns.start <= turn && turn < turns.end
        } {
            const $index: usize = $value;
            $body
        }
    )*}};
}
pub(crate) use unrolled;
