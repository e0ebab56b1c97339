use ff::Field;
use group::Curve;
use halo2_proofs::arithmetic::eval_polynomial;
use halo2_proofs::pasta::{EpAffine, EqAffine, Fp};
use halo2_proofs::poly::EvaluationDomain;
use halo2_proofs::poly::commitment::{self, Blind, Params};
use halo2_proofs::transcript::Blake2bRead;

use crate::{rng, writer};

const K: u32 = 4;

#[test]
fn parameters_have_upstreams_bytes() {
    for k in [0, 1, 5, 6, 9] {
        let (mut ours, mut theirs, mut again) = (Vec::new(), Vec::new(), Vec::new());
        Params::<EpAffine>::new(k).write(&mut ours).unwrap();
        upstream::poly::commitment::Params::<EpAffine>::new(k)
            .write(&mut theirs)
            .unwrap();
        Params::<EpAffine>::read(&mut &theirs[..])
            .unwrap()
            .write(&mut again)
            .unwrap();
        assert_eq!([&ours, &again], [&theirs; 2]);
    }
}

#[test]
fn damaged_parameters_are_refused_without_allocating_for_their_k() {
    let refusal = |bytes: &[u8]| Params::<EpAffine>::read(&mut &bytes[..]).unwrap_err();
    assert_eq!(
        refusal(&[200, 0, 0, 0]).to_string(),
        "k is 200, and the limit is 28"
    );
    assert_eq!(
        refusal(&[28, 0, 0, 0, 1]).kind(),
        std::io::ErrorKind::UnexpectedEof
    );
    let off_curve = [&[0; 4][..], &[0xff; 128]].concat();
    assert_eq!(
        refusal(&off_curve).to_string(),
        "a generator is not on the curve"
    );
}

/// Which polynomial is opened at which point: shared, nested and reordered sets.
const QUERIES: [(usize, u64); 8] = [
    (0, 5),
    (1, 6),
    (2, 6),
    (1, 5),
    (3, 5),
    (2, 5),
    (4, 7),
    (2, 7),
];

/// Defines a function that proves `QUERIES`, and one that verifies them with one value changed.
macro_rules! multiopen {
    ($prove:ident, $verify:ident, $krate:ident) => {
        fn $prove() -> Vec<u8> {
            let (params, polys) = (
                $krate::poly::commitment::Params::<EqAffine>::new(K),
                polynomials(),
            );
            let queries = QUERIES.map(|(i, point)| $krate::poly::multiopen::ProverQuery {
                point: point.into(),
                poly: &polys[i],
                blind: Blind(Fp::from(i as u64)),
            });
            let mut transcript = writer();
            $krate::poly::multiopen::create_proof(&params, rng(1), &mut transcript, queries)
                .unwrap();
            transcript.finalize()
        }

        fn $verify(proof: &[u8], changed: Option<usize>) -> bool {
            let (params, polys) = (
                $krate::poly::commitment::Params::<EqAffine>::new(K),
                polynomials(),
            );
            let commit = |(i, poly)| params.commit(poly, Blind(Fp::from(i))).to_affine();
            let commitments: Vec<_> = (0..).zip(&polys).map(commit).collect();
            let queries = QUERIES.iter().enumerate().map(|(position, &(i, point))| {
                let value =
                    eval_polynomial(&polys[i], point.into()) + Fp::from(changed == Some(position));
                $krate::poly::multiopen::VerifierQuery::new_commitment(
                    &commitments[i],
                    point.into(),
                    value,
                )
            });
            let transcript = &mut Blake2bRead::init(proof);
            let guard = $krate::poly::multiopen::verify_proof(
                &params,
                transcript,
                queries,
                params.empty_msm(),
            )
            .unwrap();
            let holds = guard.clone().use_challenges().eval();
            assert_eq!(guard.clone().use_g(guard.compute_g()).0.eval(), holds);
            holds
        }
    };
}

multiopen!(we_prove, we_verify, halo2_proofs);
multiopen!(they_prove, they_verify, upstream);

fn polynomials() -> [halo2_proofs::poly::Polynomial<Fp, halo2_proofs::poly::Coeff>; 5] {
    let (domain, rng) = (EvaluationDomain::new(1, K), &mut rng(0));
    [(); 5].map(|()| domain.coeff_from_vec((0..1 << K).map(|_| Fp::random(rng)).collect()))
}

#[test]
fn multi_point_openings_are_exchangeable_and_bind_every_value() {
    for proof in &[we_prove(), they_prove()] {
        assert!(we_verify(proof, None) && they_verify(proof, None));
        assert!((0..QUERIES.len()).all(|position| !we_verify(proof, Some(position))));
    }
}

/// Unmasked, a constant polynomial would fold to zero.
#[test]
fn an_openings_last_coefficient_is_masked() {
    let (params, zero) = (
        Params::<EqAffine>::new(K),
        EvaluationDomain::new(1, K).empty_coeff(),
    );
    let mut transcript = writer();
    commitment::create_proof(
        &params,
        rng(0),
        &mut transcript,
        &zero,
        Blind::default(),
        Fp::ONE,
    )
    .unwrap();
    let proof = transcript.finalize();
    assert_ne!(proof[proof.len() - 64..][..32], [0; 32]);
}

#[test]
fn values_and_coefficients_give_one_commitment() {
    let (params, domain) = (Params::<EqAffine>::new(K), EvaluationDomain::new(1, K));
    let values = domain.lagrange_from_vec(polynomials()[0].to_vec());
    assert_eq!(
        params.commit_lagrange(&values, Blind::default()),
        params.commit(&domain.lagrange_to_coeff(values), Blind::default())
    );
}

#[test]
fn a_query_that_comes_twice_is_refused() {
    use halo2_proofs::poly::multiopen::{ProverQuery, create_proof};

    let (params, [poly, ..]) = (Params::<EqAffine>::new(K), polynomials());
    let queries = [(); 2].map(|()| ProverQuery {
        point: Fp::ONE,
        poly: &poly,
        blind: Blind::default(),
    });
    assert!(create_proof(&params, rng(0), &mut writer(), queries).is_err());
}
