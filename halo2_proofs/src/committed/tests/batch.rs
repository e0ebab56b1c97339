use super::*;

type Reader<'a> = Blake2bRead<&'a [u8], EqAffine, Challenge255<EqAffine>>;

impl<const COLUMNS: usize> Setup<COLUMNS> {
    pub(super) fn push<'a>(&'a self, batch: &mut Batch<'a, EqAffine, Reader<'a>>, proof: &'a [u8]) {
        let (vk, transcript) = (&self.pk.vk, Blake2bRead::init(proof));
        batch.push(
            &self.params,
            vk,
            &[&[&[self.public]]],
            &[&self.commitments],
            transcript,
        );
    }
}

pub(super) fn bad_proofs<'a>(batch: Batch<'a, EqAffine, Reader<'a>>) -> Vec<usize> {
    match batch.verify() {
        Ok(()) => Vec::new(),
        Err(Error::InvalidProofs(bad)) if !bad.is_empty() => bad,
        Err(other) => panic!("{other}"),
    }
}

#[test]
fn a_batch_of_mixed_keys_and_sizes_names_exactly_its_bad_proofs() {
    let setup = |i: u64| {
        let vectors = [
            vector(0, 0, "a", &[1, i]),
            vector(1, i as usize % 2, "a", &[i, 5]),
        ];
        Setup::<2>::with_k(4 + i as u32 % 3, &vectors)
    };
    let setups: Vec<_> = (0..9).map(setup).collect();
    let proofs: Vec<_> = setups.iter().map(|setup| setup.prove(0).unwrap()).collect();
    let check = |spoiled: &[usize]| {
        // A short proof, a changed link, and a changed Halo2 part.
        let spoil = |(i, proof): (usize, &Vec<u8>)| {
            let mut proof = proof.clone();
            let link_len = 32 * (2 * setups[i].params.k() as usize + 3) * (1 + i % 2);
            let end = proof.len();
            match spoiled
                .iter()
                .position(|&j| j == i)
                .map(|rank| (i + rank) % 3)
            {
                None => {}
                Some(0) => proof.truncate(100),
                Some(1) => proof[end - 32] ^= 1,
                Some(_) => proof[end - link_len - 32] ^= 1,
            }
            proof
        };
        let (proofs, mut batch): (Vec<_>, _) =
            (proofs.iter().enumerate().map(spoil).collect(), Batch::new());
        setups
            .iter()
            .zip(&proofs)
            .for_each(|(setup, proof)| setup.push(&mut batch, proof));
        assert_eq!(bad_proofs(batch), spoiled);
    };
    (0..9).for_each(|i| check(&[i]));
    for spoiled in [&[][..], &[0, 8], &[2, 3, 4], &[0, 1, 2, 3, 4, 5, 6, 7, 8]] {
        check(spoiled);
    }
    assert_eq!(bad_proofs(Batch::new()), [0; 0]);
}

#[test]
fn a_wrong_statement_makes_only_its_own_proof_invalid() {
    let setup = Setup::<1>::new(&[vector(0, 0, "a", &[1, 2])]);
    let (proof, other_params, mut batch) = (setup.prove(0).unwrap(), Params::new(4), Batch::new());
    let (public, commitments) = (
        &[std::slice::from_ref(&setup.public)],
        &setup.commitments[..],
    );
    let (params, vk, reader) = (&setup.params, &setup.pk.vk, || {
        Blake2bRead::init(&proof[..])
    });
    batch.push(params, vk, &[public], &[&[]], reader());
    batch.push(params, vk, &[public], &[commitments], reader());
    batch.push(params, vk, &[public], &[&[-commitments[0]]], reader());
    batch.push(params, vk, &[&[&[Fp::ONE]]], &[commitments], reader());
    batch.push(params, vk, &[], &[], reader());
    batch.push(&other_params, vk, &[public], &[commitments], reader());
    assert_error(
        batch.verify(),
        "the batch has invalid proofs, at [0, 2, 3, 4, 5]",
    );
}

/// Zeros have one commitment under every k and at every length, so only the sizes can tell.
#[test]
fn a_batch_refuses_parameters_and_instances_that_do_not_fit_the_key() {
    let setup = Setup::<1>::fused(&[vector(0, 0, "a", &[1, 0])]);
    let (proof, larger, mut batch) = (setup.prove(0).unwrap(), Params::new(K + 1), Batch::new());
    let (own, zeros) = (&setup.params, [Fp::ZERO; 1 << K]);
    let statements: [(_, &[&[Fp]]); 4] = [
        (own, &[&zeros[..1]]),
        (&larger, &[&zeros[..1]]),
        (own, &[&zeros]),
        (own, &[]),
    ];
    for (params, columns) in statements {
        let transcript = Blake2bRead::init(&proof[..]);
        batch.push(
            params,
            &setup.pk.vk,
            &[columns],
            &[&setup.commitments],
            transcript,
        );
    }
    assert_eq!(bad_proofs(batch), [1, 2, 3]);
}

#[cfg(feature = "batch")]
#[test]
fn the_plain_batch_refuses_a_key_with_links_even_when_empty() {
    let setup = Setup::<1>::new(&[vector(0, 0, "a", &[1])]);
    assert!(!plonk::BatchVerifier::new().finalize(&setup.params, &setup.pk.vk));
}
