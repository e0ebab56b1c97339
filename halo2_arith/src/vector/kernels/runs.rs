//! Polynomials by their values at 0, 1, 2, …, with one polynomial in each lane.

use prime_lanes::{LaneField, Words};

/// The most values that [`extend`] starts from. Two of its steps then add up at most `31·30/2` values
/// below `2·p`, which can be reduced.
pub(in crate::vector) const MAX_KNOWN: usize = 30;
/// This many orders of differences add up at most 2^8 values below `2·p`.
const ORDERS_AT_ONCE: usize = 8;

/// Multiplies the first `known` values by `factor/R`, and fills in the rest. Needs least residues, and gives them.
#[inline(always)]
pub(in crate::vector) fn extend<A: LaneField>(
    f: &A,
    values: &mut [Words],
    known: usize,
    factor: Words,
) {
    let (given, rest) = values.split_at_mut(known * A::WIDTH);
    let factor = f.splat(factor);
    let mut differences = [factor; MAX_KNOWN];
    let differences = &mut differences[..known];
    for (difference, given) in differences.iter_mut().zip(given.chunks_exact_mut(A::WIDTH)) {
        *difference = f.multiply(&f.read(given), &factor);
        f.write(*difference, given);
    }

    // From the highest order down to the value itself, all at the last node.
    for order in 1..known {
        for i in 0..known - order {
            differences[i] = f.sub(differences[i + 1], differences[i]);
        }
        let is_due = order % ORDERS_AT_ONCE == 0;
        // The last of them is final.
        for difference in
            &mut differences[if is_due { 0 } else { known - order - 1 }..known - order]
        {
            *difference = f.reduce_roughly(*difference);
        }
    }

    for (step, out) in rest.chunks_exact_mut(A::WIDTH).enumerate() {
        for i in 1..known {
            differences[i] = f.add(differences[i], differences[i - 1]);
        }
        f.write(differences[known - 1], out);
        if step % 2 == 1 {
            for difference in &mut differences[1..] {
                *difference = f.reduce_roughly(*difference);
            }
        }
    }
}

/// `sum ← sum + weight·addend`, where each lane's weight is its own times the shared one. `into_lanes` takes
/// each of those two to the lanes' form.
#[inline(always)]
pub(in crate::vector) fn add_weighted<A: LaneField>(
    f: &A,
    sum: &mut [Words],
    addend: &[Words],
    (own, shared): (&[Words], Words),
    into_lanes: Words,
) {
    let into_lanes = f.splat(into_lanes);
    let own = f.multiply(&f.read(own), &into_lanes);
    let shared = f.multiply(&f.splat(shared), &into_lanes);
    let weight = f.multiply(&own, &shared);
    for (sum, addend) in sum
        .chunks_exact_mut(A::WIDTH)
        .zip(addend.chunks_exact(A::WIDTH))
    {
        let product = f.multiply(&f.read(addend), &weight);
        f.write(f.add(f.read(sum), product), sum);
    }
}
