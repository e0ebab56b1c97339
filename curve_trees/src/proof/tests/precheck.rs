//! What can be refused before any key is derived.

use super::super::half::half_len;
use super::*;

#[test]
fn the_lengths_are_the_keys() {
    fn check<C: Curve + NodeCurve>(arity: usize) {
        let level = Level::<C>::blank(arity);
        let of_sumcheck = sumcheck::keygen_vk::<C>(&level).unwrap();
        let of_zkfft = zkfft::verifying_key::<C>(arity).unwrap().key;
        for levels in 1..=32 {
            assert_eq!(
                half_len::<C>(System::SumCheck, arity, levels),
                of_sumcheck.proof_len(levels)
            );
            assert_eq!(
                half_len::<C>(System::ZkFft, arity, levels),
                of_zkfft.proof_len(levels)
            );
        }
    }
    check::<Vesta>(ARITY);
    check::<Pallas>(255);
    check::<Pallas>(575);
}

#[test]
fn it_gives_the_verifiers_error_for_all_but_false_halves() {
    for s in &*DEPTH_3 {
        let root = s.tree.root();
        let honest = s.honest();
        let edits: [fn(&mut Proof); 4] = [
            |proof| proof.odd.truncate(64),
            |proof| proof.even.push(0),
            |proof| proof.root_hint = [0; 8],
            |proof| proof.points.nullifier = Some(proof.points.leaf),
        ];
        for edit in edits {
            let mut altered = honest.clone();
            edit(&mut altered);
            let mut resealed = altered.clone();
            s.reseal(&mut resealed, &root, MESSAGE);
            for proof in [altered, resealed] {
                let error = proof.precheck(&root, MESSAGE).err();
                let expected = s.verdict(&proof).map(String::from);
                assert_eq!(error.map(|error| error.to_string()), expected);
            }
        }
        assert!(
            honest.precheck(&root, MESSAGE).is_ok() && honest.precheck(&root, "other").is_err()
        );
    }
}
