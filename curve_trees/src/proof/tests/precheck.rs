//! What can be refused before any key is derived.

use super::super::half::half_len;
use super::*;

#[test]
fn the_lengths_are_the_keys() {
    let wide = Verifier::<Vesta>::new(Shape::new(506, 1).unwrap()).unwrap();
    let Verifier { odd, even, .. } = &DEPTH_3.verifier;
    for levels in 1..=32 {
        let even = even.as_ref().unwrap();
        assert_eq!(half_len::<Pallas>(ARITY, levels), odd.vk.proof_len(levels));
        assert_eq!(half_len::<Vesta>(ARITY, levels), even.vk.proof_len(levels));
        assert_eq!(
            half_len::<Pallas>(506, levels),
            wide.odd.vk.proof_len(levels)
        );
    }
}

#[test]
fn it_gives_the_verifiers_error_for_all_but_false_halves() {
    let s = &*DEPTH_3;
    let root = s.tree.root();
    let honest = s.honest();
    let edits: [fn(&mut Proof); 4] = [
        |proof| proof.odd.truncate(64),
        |proof| proof.even.push(0),
        |proof| proof.root_hint = [0; 8],
        |proof| proof.points.nullifier = Some(proof.points.even[0]),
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
    assert!(honest.precheck(&root, MESSAGE).is_ok() && honest.precheck(&root, "other").is_err());
}
