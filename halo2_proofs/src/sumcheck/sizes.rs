//! The digits of a table, and the lengths that follow from them. All of this is part of the format.

use ff::Field;

use super::Curve;
use super::transcript::encoded_len;

/// The most circuits in one proof.
pub(super) const MAX_CIRCUITS: usize = 1 << 15;
/// Halving five entries would save two scalars, and cost two points.
const MAX_LAST_LEN: usize = 5;
/// These hide the last entries. They add up to zero, which takes one more.
pub(super) const MASKS: usize = MAX_LAST_LEN + 1;

/// A wide digit saves a round, and costs the prover an addition for each unit of width. So only a
/// small table, whose proof is mostly rounds, has digits this wide.
const WIDEST_OF_TWO_DIGITS: usize = 24;
const WIDEST_OF_MORE_DIGITS: usize = 16;
const WIDEST_CIRCUIT_DIGIT: usize = 8;

/// What the length of a circuit's proofs depends on.
#[derive(Clone, Copy, Debug)]
pub struct Sizes {
    /// The rows before padding.
    pub rows: usize,
    /// The highest degree of a constraint, and at least 1.
    pub degree: usize,
    /// The pre-committed vectors.
    pub vectors: usize,
    /// The columns that the prover commits to: ordinary advice, and two for each lookup.
    pub columns: usize,
    /// The queries whose values are sent.
    pub sent: usize,
    /// The points of the list that are not of the sequence g.
    pub other_generators: usize,
}

/// The shape of one proof.
#[derive(Clone, Debug)]
pub(super) struct Schedule {
    /// The rows' digits from the lowest, and then the circuits'. Each has a round.
    pub(super) widths: Vec<usize>,
    pub(super) row_digits: usize,
    pub(super) circuits: usize,
    /// T: the commitments that are left once the circuits are merged.
    pub(super) commitments: usize,
    /// The generators of the list and then those of E.
    pub(super) generators: usize,
    pub(super) halvings: usize,
    /// The entries that are left after them.
    pub(super) last_len: usize,
    sizes: Sizes,
}

impl Sizes {
    /// The bytes of a proof for this many circuits, from 1 to the limit.
    pub fn proof_len<C: Curve>(&self, circuits: usize) -> usize {
        encoded_len::<C>(&self.schedule(circuits))
    }

    /// No round commits to more values of its polynomial, however many circuits there are.
    pub(super) fn longest_message(&self) -> usize {
        self.degree * row_widths(self.rows)[0].max(WIDEST_CIRCUIT_DIGIT) + 1
    }

    /// How much of the sequence g is needed, for a column or for a round with its masks.
    pub(super) fn sequence_len(&self) -> usize {
        padded_rows(self.rows).max(self.longest_message() + self.sent)
    }

    pub(super) fn list_len(&self) -> usize {
        self.sequence_len() + self.other_generators
    }

    pub(super) fn schedule(&self, circuits: usize) -> Schedule {
        let mut widths = row_widths(self.rows);
        let row_digits = widths.len();
        widths.extend(balanced_widths(circuits, WIDEST_CIRCUIT_DIGIT));
        let commitments = self.vectors + self.columns + widths.len();
        let generators = self.list_len() + 2 * commitments - 2 + MASKS;
        let mut halvings = 0;
        while generators.div_ceil(1 << halvings) > MAX_LAST_LEN {
            halvings += 1;
        }
        Schedule {
            widths,
            row_digits,
            circuits,
            commitments,
            generators,
            halvings,
            last_len: generators.div_ceil(1 << halvings),
            sizes: *self,
        }
    }
}

/// A stretch of a proof: so many points, and then so many scalars.
pub(super) struct Part {
    pub(super) points: usize,
    pub(super) scalars: usize,
}

impl Schedule {
    pub(super) fn parts(&self) -> [Part; 2] {
        let sum_check = Part {
            points: self.circuits * self.sizes.columns + self.widths.len(),
            scalars: self.sizes.sent,
        };
        // E, each L and R, the last entries and their blind.
        let opening = Part {
            points: 1 + 2 * self.halvings,
            scalars: self.last_len + 1,
        };
        [sum_check, opening]
    }

    pub(super) fn is_last(&self, round: usize) -> bool {
        round + 1 == self.widths.len()
    }

    /// How many values of its polynomial a round commits to. The masks raise the last one's degree.
    pub(super) fn message_len(&self, round: usize) -> usize {
        let degree_of_a_query = self.widths[round] - 1 + usize::from(self.is_last(round));
        self.sizes.degree * degree_of_a_query + 1
    }

    /// The product of a factor for each row digit from `first` on, for each value of those digits.
    pub(super) fn over_rows<F: Field>(&self, first: usize, factors: &[Vec<F>]) -> Vec<F> {
        tensor(&factors[first..self.row_digits])
    }

    /// The same for the circuits' digits. The padding repeats the last circuit, which takes its share.
    pub(super) fn over_circuits<F: Field>(&self, factors: &[Vec<F>]) -> Vec<F> {
        let mut weights = tensor(&factors[self.row_digits..]);
        let padding: F = weights.drain(self.circuits..).sum();
        weights[self.circuits - 1] += padding;
        weights
    }
}

/// Entry i is the product of `factors[j][digit j of i]`, where digit 0 is the lowest.
pub(super) fn tensor<F: Field>(factors: &[Vec<F>]) -> Vec<F> {
    let Some((lowest, higher)) = factors.split_first() else {
        return vec![F::ONE];
    };
    higher.iter().fold(lowest.clone(), |lower, factor| {
        let mut products = Vec::with_capacity(lower.len() * factor.len());
        for &weight in factor {
            products.extend(lower.iter().map(|&entry| entry * weight));
        }
        products
    })
}

pub(super) fn padded_rows(rows: usize) -> usize {
    row_widths(rows).iter().product()
}

fn row_widths(rows: usize) -> Vec<usize> {
    match rows <= WIDEST_OF_TWO_DIGITS.pow(2) {
        true => balanced_widths(rows.max(2), WIDEST_OF_TWO_DIGITS),
        false => balanced_widths(rows, WIDEST_OF_MORE_DIGITS),
    }
}

/// The fewest widths, none over `widest`, whose product is at least `count`. They start equal and as
/// small as can be, and then lose 1 each, from the last, while the product is still enough.
fn balanced_widths(count: usize, widest: usize) -> Vec<usize> {
    let is_enough =
        |widths: &[usize]| widths.iter().map(|&w| w as u64).product::<u64>() >= count as u64;
    let mut widths = Vec::new();
    while !is_enough(&widths) {
        widths.push(widest);
    }
    for digit in (0..widths.len()).rev().cycle() {
        widths[digit] -= 1;
        if !is_enough(&widths) {
            widths[digit] += 1;
            break;
        }
    }
    widths
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_widths_are_frozen() {
        let cases: [(usize, &[usize]); 9] = [
            (0, &[2]),
            (24, &[24]),
            (25, &[5, 5]),
            (256, &[16, 16]),
            (258, &[17, 16]),
            (576, &[24, 24]),
            (577, &[9, 9, 8]),
            (2048, &[13, 13, 13]),
            (1 << 20, &[16; 5]),
        ];
        for (rows, widths) in cases {
            assert_eq!(row_widths(rows), widths, "{rows} rows");
        }
        let of_circuits = |count| balanced_widths(count, WIDEST_CIRCUIT_DIGIT);
        assert_eq!(
            [1, 2, 9, 32].map(of_circuits),
            [&[][..], &[2], &[3, 3], &[6, 6]]
        );
    }

    #[test]
    fn every_table_has_room_and_little_padding() {
        for rows in (2..5000).chain((1..40).map(|i| i * 1_700_001)) {
            let widths = row_widths(rows);
            assert!(widths.iter().all(|&width| width >= 2) && widths.is_sorted_by(|a, b| a >= b));
            assert!(
                (rows..=rows + rows / 4).contains(&padded_rows(rows)),
                "{rows}"
            );
        }
    }
}
