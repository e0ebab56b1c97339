//! The choice of transform.

/// How a [`Plan`](crate::Plan) goes between monomial coefficients and values. All give the same
/// results. Counts are for n points of an affine subspace.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Algorithm {
    /// Lin, Chung and Han's: a change of basis, and then ½·n·log n butterflies. It is the fastest,
    /// takes any domain and keeps no tables. Over a Cantor basis the change needs only additions.
    #[default]
    Lch,
    /// Cantor's: divisions by sparse vanishing polynomials, and ½·n·log n products. It needs a
    /// Cantor basis.
    Cantor(CantorTables),
    /// Gao and Mateer's: Taylor expansions at x² + x, and about 1½·n·log n products. Over a Cantor
    /// basis nothing is scaled, which leaves ½·n·log n.
    GaoMateer(GaoMateerTables),
}

/// What a plan for Cantor's algorithm stores.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CantorTables {
    /// Nothing: each twiddle is summed from the basis.
    None,
    /// All n − 1 twiddles.
    General,
    /// 1,024 elements, four of which add up to any twiddle. The shift must lie in the span of the
    /// first 32 Cantor basis vectors.
    Special,
}

/// What a plan for Gao and Mateer's algorithm stores.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GaoMateerTables {
    /// Nothing: each transform derives every round's basis again.
    None,
    /// Each round's basis, shift and scaling factor.
    Level1,
    /// Also the factors' powers and all twiddles, about 3n elements.
    Level2,
}
