//! The equality polynomial `eq(w, x) = Π_i (w_i·x_i + (1 − w_i)(1 − x_i))`.

use ff::Field;

pub(crate) fn evaluate<F: Field>(w: &[F], x: &[F]) -> F {
    let factor = |(&w, &x): (&F, &F)| w * x + (F::ONE - w) * (F::ONE - x);
    w.iter().zip(x).map(factor).product()
}

/// `scale·eq(w, x)` for every Boolean x, at one multiplication each (Procedure 3).
pub(crate) fn table<F: Field>(w: &[F], scale: F) -> Vec<F> {
    let mut table = Vec::with_capacity(1 << w.len());
    table.push(scale);
    for coordinate in w {
        for i in 0..table.len() {
            let high = table[i] * coordinate;
            table[i] -= high;
            table.push(high);
        }
    }
    table
}

/// `eq(w, ·)` as a product of short tables (§6), in space linear in the number of variables.
pub(crate) struct SplitEq<F>(Vec<Vec<F>>);

impl<F: Field> SplitEq<F> {
    const BITS: usize = 5;

    pub(crate) fn new(w: &[F]) -> Self {
        let parts = w.chunks(Self::BITS);
        Self(parts.map(|part| table(part, F::ONE)).collect())
    }

    /// Bits of `index` past the last variable are ignored.
    pub(crate) fn at(&self, index: u64) -> F {
        let part = |(i, table): (usize, &Vec<F>)| {
            table[(index >> (i * Self::BITS)) as usize & (table.len() - 1)]
        };
        self.0.iter().enumerate().map(part).product()
    }
}
