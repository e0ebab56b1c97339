mod plain;

use pasta_curves::{EqAffine, Fp};
use rand_core::Rng;

use super::selectors::chunk;
use super::*;
use crate::channel::Sender;
use crate::multilinear::unit_vector;
use crate::proof::Kind;
use crate::testing::*;
use crate::{Proof, Values};
use plain::{Committed, Lie};

/// Two parts of 3 bits, and so chunks of 4 and 2 that straddle them.
const BITS: usize = 6;
const ADDRESSES: [u128; 4] = [5, 63, 5, 18];
const CYCLE_VARIABLES: usize = 2;

fn small_lookup(chunks_per_selector: usize) -> Lookup<EqAffine> {
    let table = Table::sum_of(vec![random(8, 1), random(8, 2)]).unwrap();
    Lookup::new(table, 4)
        .unwrap()
        .chunks_per_selector(chunks_per_selector)
        .unwrap()
}

#[test]
fn proofs_are_the_plain_ones() {
    for lookup in [1, 2].map(small_lookup) {
        let (reads, proof) = lookup.prove(&ADDRESSES, &mut transcript()).unwrap();
        lookup.verify(&reads, &proof, &mut transcript()).unwrap();
        assert_eq!(
            (reads, proof),
            Committed::honest(&lookup).plain_proof(&lookup, Lie::None)
        );
    }
}

#[test]
fn tables_and_batches_of_many_sizes_are_proved() {
    let mut rng = rng(3);
    for (bits, lookups) in [(1, 1), (1, 64), (4, 2), (5, 2048), (9, 16)] {
        let entries = random(1 << bits, 4);
        let lookup =
            Lookup::<EqAffine>::new(Table::new(entries.clone()).unwrap(), lookups).unwrap();
        let addresses =
            Vec::from_iter((0..lookups).map(|_| u128::from(rng.next_u32() % (1 << bits))));
        let (reads, proof) = lookup.prove(&addresses, &mut transcript()).unwrap();
        lookup.verify(&reads, &proof, &mut transcript()).unwrap();
        let values = Vec::from_iter(addresses.iter().map(|&address| entries[address as usize]));
        assert_eq!(
            reads.values,
            lookup.hyrax().commit(Values::Field(&values)).unwrap()
        );
    }
}

#[test]
fn the_xor_of_two_words_is_read_at_each_degree_of_table_12() {
    // An address has the operands' nibbles in turn.
    let part = |nibble: u32| {
        Vec::from_iter((0..256).map(|byte| Fp::from(((byte >> 4) ^ (byte & 15)) << (4 * nibble))))
    };
    let table = Table::sum_of((0..16).map(part).collect()).unwrap();
    let spread = |word: u64| {
        (0..16)
            .map(|i| u128::from(word >> (4 * i) & 15) << (8 * i))
            .sum::<u128>()
    };
    let operands = [
        (u64::MAX, u64::MAX),
        (0x0123_4567_89ab_cdef, 0xdead_beef_0bad_f00d),
    ];
    let addresses = operands.map(|(x, y)| spread(x) | spread(y) << 4);
    for d in [4, 8, 16, 32] {
        let lookup = Lookup::<EqAffine>::new(table.clone(), 2)
            .unwrap()
            .chunks_per_selector(d)
            .unwrap();
        let (reads, proof) = lookup.prove(&addresses, &mut transcript()).unwrap();
        lookup.verify(&reads, &proof, &mut transcript()).unwrap();
        let commit = |values: [Fp; 2]| lookup.hyrax().commit(Values::Field(&values)).unwrap();
        assert_eq!(reads.values, commit(operands.map(|(x, y)| Fp::from(x ^ y))));
        assert_eq!(reads.addresses, commit(addresses.map(Fp::from_u128)));
        // The degree is the eleventh byte of a sum-check.
        assert_eq!(
            usize::from(proof.sumchecks.last().unwrap().to_bytes()[10]),
            d + 1
        );
    }
}

#[test]
fn a_wrong_value_is_caught_however_far_the_lie_is_carried() {
    let lookup = small_lookup(2);
    let mut committed = Committed::honest(&lookup);
    committed.values[3] += Fp::ONE;
    for (lie, check) in [
        (Lie::Sum, "the reads' opening"),
        (Lie::None, "read checking"),
        (Lie::Alpha, "the selectors' sum-check"),
        (Lie::Selector, "the selectors' opening"),
    ] {
        assert_fails(committed.verdict(&lookup, lie), check);
    }
}

#[test]
fn an_entry_from_another_address_is_caught() {
    let lookup = small_lookup(1);
    // The second address is past the table's end, and agrees with the first in the table's bits.
    for shift in [1, 1 << BITS] {
        let mut committed = Committed::honest(&lookup);
        committed.addresses[0] += Fp::from(shift);
        assert_fails(committed.verdict(&lookup, Lie::None), "read checking");
    }
}

#[test]
fn errors_in_the_value_and_the_address_do_not_cancel() {
    let lookup = small_lookup(1);
    let mut committed = Committed::honest(&lookup);
    committed.values[0] += Fp::ONE;
    committed.addresses[0] -= Fp::ONE;
    assert_fails(committed.verdict(&lookup, Lie::None), "read checking");
}

#[test]
fn errors_in_two_virtual_selectors_do_not_cancel() {
    let lookup = small_lookup(1);
    let verdict = Committed::honest(&lookup).verdict(&lookup, Lie::SwappedAlphas);
    assert_fails(verdict, "the selectors' sum-check");
}

#[test]
fn a_selector_of_weight_one_must_be_boolean() {
    let lookup = small_lookup(1);
    let fifths = |n: u64| {
        let x = Fp::from(n) * Fp::from(5).invert().unwrap();
        [(0, x), (1, Fp::ONE - x)]
    };
    let one_hot = fifths(5);
    // In the last pair, x² − x is 6/25 in one chunk and −6/25 in the other.
    for [first, last] in [
        [fifths(10), one_hot],
        [one_hot, fifths(10)],
        [fifths(6), fifths(2)],
    ] {
        let committed = Committed::mixed(&lookup, [&first, &last]);
        assert_fails(
            committed.verdict(&lookup, Lie::None),
            "the selectors' sum-check",
        );
        assert_fails(
            committed.verdict(&lookup, Lie::Selector),
            "the selectors' opening",
        );
    }
}

#[test]
fn a_boolean_selector_must_have_weight_one() {
    let lookup = small_lookup(2);
    let ones = [(3, Fp::ONE), (1, Fp::ONE)];
    let verdict = |weights: [usize; 2]| {
        Committed::mixed(&lookup, weights.map(|weight| &ones[..weight])).verdict(&lookup, Lie::None)
    };
    verdict([1, 1]).unwrap();
    for weights in [[0, 1], [2, 1], [1, 0], [1, 2], [2, 0]] {
        assert_fails(verdict(weights), "the selectors' opening");
    }
}

#[test]
fn the_whole_statement_is_bound() {
    let lookup = small_lookup(2);
    let (reads, proof) = lookup.prove(&ADDRESSES, &mut transcript()).unwrap();
    let first_challenge = |lookup: &Lookup<EqAffine>, reads: &Reads<EqAffine>| -> Fp {
        let mut transcript = transcript();
        lookup.absorb_statement(&mut transcript, reads);
        transcript.challenge()
    };
    let mut parts = vec![random(8, 1), random(8, 2)];
    // No address reads this entry.
    parts[0][0] += Fp::ONE;
    let other_table = Lookup::new(Table::sum_of(parts).unwrap(), 4).unwrap();
    let twice = |commitment: &Commitment<EqAffine>| Reads {
        addresses: commitment.clone(),
        values: commitment.clone(),
    };
    for (other, other_reads) in [
        (&other_table, reads.clone()),
        (&small_lookup(1), reads.clone()),
        (&lookup, twice(&reads.values)),
        (&lookup, twice(&reads.addresses)),
    ] {
        assert_ne!(
            first_challenge(other, &other_reads),
            first_challenge(&lookup, &reads)
        );
        assert_fails(
            other.verify(&other_reads, &proof, &mut transcript()),
            "the reads' opening",
        );
    }
    let other = &mut Blake2bTranscript::new(b"other");
    assert_fails(lookup.verify(&reads, &proof, other), "the reads' opening");
    assert_every_message_counts(&proof, &|proof| {
        lookup.verify(&reads, proof, &mut transcript())
    });
}

#[test]
fn bad_input_is_refused() {
    let lookup = small_lookup(1);
    let prove = |addresses: &[u128]| lookup.prove(addresses, &mut transcript());
    assert_refused(
        prove(&[0, 1, 64, 2]),
        "the address 64 is outside a table of 2^6 entries",
    );
    assert_refused(prove(&[0]), "expected 4 addresses, got 1");
    let with_lookups = |count| Lookup::<EqAffine>::new(lookup.table().clone(), count);
    assert_refused(
        with_lookups(3),
        "the number of lookups is 3, which is not a power of two",
    );
    assert_refused(
        with_lookups(0),
        "the number of lookups is 0, outside 1..=4194304",
    );
    assert_refused(
        small_lookup(1).chunks_per_selector(3),
        "the number of chunks in a selector is 3, outside 1..=2",
    );
    assert_refused(
        Table::new(random(6, 0)),
        "the number of entries is 6, which is not a power of two",
    );
    assert_refused(
        Table::<Fp>::sum_of(vec![]),
        "the number of bits in an address is 0, outside 1..=128",
    );
    assert_refused(
        Table::sum_of(vec![random(2, 0); 129]),
        "the number of bits in an address is 129, outside 1..=128",
    );
    let (reads, proof) = prove(&ADDRESSES).unwrap();
    let verdict = with_lookups(8)
        .unwrap()
        .verify(&reads, &proof, &mut transcript());
    assert_refused(verdict, "expected 3 variables in the commitment, got 2");
}

#[test]
fn either_commitment_of_another_size_is_refused() {
    let lookup = small_lookup(1);
    let (reads, proof) = lookup.prove(&ADDRESSES, &mut transcript()).unwrap();
    let longer = crate::Hyrax::<EqAffine>::new(3).unwrap();
    let longer = longer.commit(Values::Integers(&[1; 8])).unwrap();
    for (addresses, values) in [(longer.clone(), reads.values), (reads.addresses, longer)] {
        let verdict = lookup.verify(&Reads { addresses, values }, &proof, &mut transcript());
        assert_refused(verdict, "expected 2 variables in the commitment, got 3");
    }
}

#[test]
fn the_format_is_frozen() {
    let (_, proof) = small_lookup(2)
        .prove(&ADDRESSES, &mut transcript())
        .unwrap();
    assert_frozen(
        &proof.to_bytes(),
        include_str!("../../tests/frozen/lookup-proof.hex"),
    );
    assert_eq!(Proof::from_bytes(&proof.to_bytes()).unwrap(), proof);
}
