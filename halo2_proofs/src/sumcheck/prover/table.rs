//! The values of each query, which every round shortens by one digit.

use std::borrow::Cow;

use ff::Field;
use halo2_arith::parallel;
use halo2_arith::poly::inner_product;

/// Entry i is `cells[i + rotation]`, or zero if there is no such cell.
#[derive(Clone)]
pub(super) struct Table<'a, F: Field> {
    cells: Cow<'a, [F]>,
    rotation: i64,
}

impl<'a, F: Field> Table<'a, F> {
    pub(super) fn rotated(cells: &'a [F], rotation: i32) -> Self {
        Self {
            cells: Cow::Borrowed(cells),
            rotation: rotation.into(),
        }
    }

    pub(super) fn of(entries: Vec<F>) -> Self {
        Self {
            cells: Cow::Owned(entries),
            rotation: 0,
        }
    }

    /// The cells among `len` entries from `start` on, and how many of those entries come before them.
    fn overlap(&self, start: usize, len: usize) -> (usize, &[F]) {
        let first = start as i64 + self.rotation;
        let clamp = |cell: i64| cell.clamp(0, self.cells.len() as i64) as usize;
        let skipped = (-first).clamp(0, len as i64) as usize;
        (
            skipped,
            &self.cells[clamp(first)..clamp(first + len as i64)],
        )
    }

    pub(super) fn entry(&self, index: usize) -> F {
        self.overlap(index, 1).1.first().copied().unwrap_or(F::ZERO)
    }

    pub(super) fn is_zero(&self, start: usize, len: usize) -> bool {
        self.overlap(start, len).1.iter().all(F::is_zero_vartime)
    }

    /// Replaces `out` by `len` entries from `start` on.
    pub(super) fn read(&self, start: usize, len: usize, out: &mut Vec<F>) {
        let (skipped, cells) = self.overlap(start, len);
        out.clear();
        out.resize(skipped, F::ZERO);
        out.extend_from_slice(cells);
        out.resize(len, F::ZERO);
    }

    /// Sets the lowest digit to r, whose Lagrange weights these are. That leaves `len` entries.
    pub(super) fn bind(&self, weights: &[F], len: usize) -> Self {
        let width = weights.len();
        let entry = |run: usize| {
            if self.is_zero(run * width, width) {
                return F::ZERO;
            }
            let (skipped, cells) = self.overlap(run * width, width);
            inner_product(&weights[skipped..], cells)
        };
        Self::of((0..len).map(entry).collect())
    }
}

/// A table for each query of each circuit.
pub(super) struct Tables<'a, F: Field> {
    /// For each circuit, those of the queries that are not fixed.
    pub(super) own: Vec<Vec<Table<'a, F>>>,
    /// Those of the fixed queries, which come last.
    pub(super) fixed: Vec<Table<'a, F>>,
    /// The entries of each.
    pub(super) len: usize,
}

impl<'a, F: Field> Tables<'a, F> {
    pub(super) fn get(&self, circuit: usize, query: usize) -> &Table<'a, F> {
        let own = &self.own[circuit];
        own.get(query)
            .unwrap_or_else(|| &self.fixed[query - own.len()])
    }

    pub(super) fn bind(&self, weights: &[F]) -> Self {
        let len = self.len / weights.len();
        let bind_all =
            |tables: &Vec<Table<'a, F>>| parallel::map(tables, |table| table.bind(weights, len));
        Self {
            own: parallel::map(&self.own, bind_all),
            fixed: bind_all(&self.fixed),
            len,
        }
    }

    /// Once the rows' digits are bound, the circuits take their place. The last fills the padding.
    pub(super) fn across_circuits(&self, padded: usize) -> Self {
        let last = self.own.len() - 1;
        let across = |query: usize| {
            let entry = |circuit: usize| self.get(circuit.min(last), query).entry(0);
            Table::of((0..padded).map(entry).collect())
        };
        let queries = self.own[0].len() + self.fixed.len();
        Self {
            own: vec![(0..queries).map(across).collect()],
            fixed: Vec::new(),
            len: padded,
        }
    }
}
