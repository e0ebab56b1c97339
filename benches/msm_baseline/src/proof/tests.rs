//! Real proofs, and cheats that reach the verifier.

use curve_trees::{Pallas, Vesta};

use super::*;

fn setup<C: Curve>(depth: usize) -> (System<C>, Path<C>, StdRng) {
    let (shape, mut rng) = (Shape::new(2, depth).unwrap(), StdRng::seed_from_u64(0));
    let path = Path::random(shape, &mut rng).unwrap();
    (System::new(shape, 1).unwrap(), path, rng)
}

#[test]
fn a_proof_is_for_its_root_and_message_alone() {
    fn check<C: Curve>(depth: usize) {
        let (system, path, mut rng) = setup::<C>(depth);
        let (root, proof) = (path.root(), system.prove(&path, b"yes", &mut rng).unwrap());
        system.verify(&root, b"yes", &proof).unwrap();
        let other = Path::<C>::random(system.shape, &mut rng).unwrap().root();
        assert!(system.verify(&other, b"yes", &proof).is_err());
        assert!(system.verify(&root, b"no", &proof).is_err());
        assert!(system.verify(&root, b"yes", &proof[1..]).is_err());
    }
    (2..=5).for_each(check::<Vesta>);
    check::<Pallas>(3);
}

/// At depth 3 the two curves have different plans.
#[test]
fn a_wide_proof_is_for_its_root_and_message_alone() {
    let (shape, mut rng) = (Shape::new(8, 3).unwrap(), StdRng::seed_from_u64(0));
    assert_eq!(System::<Vesta>::lane_counts(shape), [1, 2, 3]);
    let system = System::<Vesta>::new(shape, 3).unwrap();
    assert_eq!(system.k(), 9);
    let [path, other] = [(); 2].map(|()| Path::random(shape, &mut rng).unwrap());
    let proof = system.prove(&path, b"yes", &mut rng).unwrap();
    system.verify(&path.root(), b"yes", &proof).unwrap();
    assert!(system.verify(&other.root(), b"yes", &proof).is_err());
    assert!(system.verify(&path.root(), b"no", &proof).is_err());
}

#[test]
fn a_path_without_its_key_is_refused() {
    let (system, mut path, mut rng) = setup::<Vesta>(2);
    path.key = path.key.double();
    let proof = system.prove(&path, b"", &mut rng).unwrap();
    let error = system.verify(&path.root(), b"", &proof).unwrap_err();
    assert_eq!(error.to_string(), "the leaf is not opened");
}

/// An outsider's child is blinded correctly, and so passes under its own tie. It must fail under
/// the tie of a real parent.
#[test]
fn halves_about_different_children_are_refused() {
    let (system, member, mut rng) = setup::<Vesta>(3);
    let outsider = Path::random(system.shape, &mut rng).unwrap();
    let blinds = ([Field::ONE; 2], [Field::ONE]);
    let (odd, even) = (&system.odd, &system.even);
    let [real, forged] = [&member, &outsider].map(|path| {
        let levels = odd.levels(even, &path.odd, (&blinds.1, &blinds.0), &mut rng);
        levels.unwrap()
    });
    let upper = even.levels(odd, &member.even, (&blinds.0[1..], &blinds.1), &mut rng);
    let upper = upper.unwrap();
    let proof = even.prove(&[0; 64], &upper, &forged, &mut rng).unwrap();

    let verify = |claims: [Claim<Pallas>; 2]| {
        even.verify(&[0; 64], &[upper[0].claim], &claims, &proof)
            .is_ok()
    };
    assert!(verify([forged[0].claim, forged[1].claim]));
    for i in 0..2 {
        let mut claims = [forged[0].claim, forged[1].claim];
        claims[i].tie = real[i].claim.tie;
        assert!(!verify(claims));
    }
}

/// The leaf's opening is made anew, so that only Halo2 can refuse.
#[test]
fn every_point_and_both_halves_are_checked() {
    let (system, path, mut rng) = setup::<Vesta>(3);
    let leaf_blind = Field::random(&mut StdRng::seed_from_u64(1));
    let proof = system.prove(&path, b"", &mut StdRng::seed_from_u64(1));
    let mut sealed = proof.unwrap();
    sealed.truncate(sealed.len() - size_of::<LeafProof>());
    let mut verify = |sealed: &[u8]| {
        let digest = system.digest(&path.root(), b"", &sealed[..64 * 3]);
        let (seal, secrets) = (hash(&[&digest, sealed]), [path.key, leaf_blind]);
        let opening = leaf::prove(&seal, system.leaf_bases, secrets, &mut rng);
        let proof = [sealed, opening.as_flattened()].concat();
        system.verify(&path.root(), b"", &proof).is_ok()
    };
    assert!(verify(&sealed));
    let odd_len = system.odd.keys.proof_len(2);
    for point in (0..=6).chain([6 + odd_len / 32]) {
        let mut negated = sealed.clone();
        negated[32 * point + 31] ^= 0x80;
        assert!(!verify(&negated), "point {point}");
    }
}

#[test]
fn a_tree_of_depth_1_is_refused() {
    assert!(System::<Vesta>::new(Shape::new(4, 1).unwrap(), 1).is_err());
}

#[test]
fn a_circuit_of_no_lanes_is_refused() {
    assert!(System::<Vesta>::new(Shape::new(4, 2).unwrap(), 0).is_err());
}
