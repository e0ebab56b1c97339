use super::*;
use crate::sumcheck::transcript::{Ours, Transcript};

/// The last scalar multiplies H.
fn shifted(proof: &[u8], by: Fp) -> Vec<u8> {
    let (rest, last) = proof.split_last_chunk().unwrap();
    [rest, &(Fp::from_repr(*last).unwrap() + by).to_repr()].concat()
}

fn invalid_among(items: &[(&VerifyingKey<EqAffine>, &Public<EqAffine>, &[u8])]) -> Vec<usize> {
    let mut batch = Batch::new();
    for &(vk, public, proof) in items {
        let reader = ProofReader::new(vk, public.products.len(), proof);
        public.lend(|instances, commitments| batch.push(vk, instances, commitments, reader));
    }
    match batch.verify() {
        Err(Error::InvalidProofs(invalid)) if !invalid.is_empty() => invalid,
        other => other.map(|()| Vec::new()).unwrap(),
    }
}

#[test]
fn a_batch_names_each_bad_proof_whatever_is_wrong_with_it() {
    let circuits = [sample::<Fp>(), Product::new([1, 2, 3, 4])];
    let (one, two) = (Public::of(&circuits[..1]), Public::of(&circuits));
    let [of_one, of_two] = [1, 2].map(|count| prove(&KEY, &circuits[..count]).unwrap());
    let no_commitment = Public {
        commitments: Vec::new(),
        ..one.clone()
    };
    let (up, down) = (shifted(&of_one, Fp::ONE), shifted(&of_one, -Fp::ONE));
    let mut other_key = KEY.vk.clone();
    other_key.digest[0] ^= 1;

    let vk = &KEY.vk;
    let mut items = [
        ((vk, &one, &of_one[..]), true),
        ((vk, &one, &up), false),
        ((vk, &one, &down), false),
        ((vk, &two, &of_two), true),
        ((vk, &one, &of_two), false),
        ((vk, &no_commitment, &of_one), false),
        ((vk, &one, &of_one), true),
        ((&other_key, &one, &of_one), false),
    ];
    for _ in 0..3 {
        items.rotate_left(3);
        let expected: Vec<_> = (0..items.len()).filter(|&i| !items[i].1).collect();
        assert_eq!(invalid_among(&items.map(|item| item.0)), expected);
    }
    assert!(invalid_among(&[(vk, &one, &of_one), (vk, &two, &of_two)]).is_empty());
    assert!(invalid_among(&[]).is_empty());
}

#[test]
fn errors_aimed_at_foreseen_weights_fail() {
    let circuits = [sample::<Fp>()];
    let (public, honest) = (Public::of(&circuits), prove(&KEY, &circuits).unwrap());
    let statement = public
        .lend(|instances, commitments| Statement::new(&KEY.vk, instances, commitments).unwrap());
    let read = |proof: &[u8]| {
        let mut reader = ProofReader::new(&KEY.vk, 1, proof);
        (
            Reading::new(&KEY.vk, &statement, &mut reader).unwrap(),
            Transcript::<EqAffine, Ours>::squeeze(&mut reader),
        )
    };
    let foreseen = crate::sumcheck::batch::weights::<EqAffine>([read(&honest).1; 2].into_iter());
    let forged = [foreseen[1], -foreseen[0]].map(|by| shifted(&honest, by));
    let mut sum = Equation::default();
    for (proof, &weight) in forged.iter().zip(&foreseen) {
        read(proof).0.add_to(&mut sum, weight);
    }
    assert!(sum.holds());
    assert_eq!(
        invalid_among(
            &forged
                .each_ref()
                .map(|proof| (&KEY.vk, &public, &proof[..]))
        ),
        [0, 1]
    );
}
