//! A rank-1 constraint system over small integers.

/// A variable and its coefficient.
pub(crate) type Entry = (usize, i64);

/// The variable that is always 1.
pub(crate) const ONE: usize = 0;

/// The assignment z, and the products Az, Bz and Cz. Each row of the matrices is applied as it is
/// made, since the outer sum-check needs nothing else of them.
pub(crate) struct R1cs {
    pub z: Vec<i64>,
    pub products: [Vec<i64>; 3],
}

impl R1cs {
    pub(crate) fn new() -> Self {
        Self {
            z: vec![1],
            products: Default::default(),
        }
    }

    pub(crate) fn variable(&mut self, value: i64) -> usize {
        self.z.push(value);
        self.z.len() - 1
    }

    /// Adds the constraint `⟨a, z⟩·⟨b, z⟩ = ⟨c, z⟩`.
    pub(crate) fn enforce(&mut self, a: &[Entry], b: &[Entry], c: &[Entry]) {
        for (product, row) in self.products.iter_mut().zip([a, b, c]) {
            product.push(row.iter().map(|&(i, scale)| scale * self.z[i]).sum());
        }
    }

    /// Az, Bz and Cz, padded with empty constraints to a power of two.
    pub(crate) fn into_columns(self) -> [Vec<i64>; 3] {
        self.products.map(|mut column| {
            column.resize(column.len().next_power_of_two(), 0);
            column
        })
    }
}
