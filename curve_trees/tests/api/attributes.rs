use curve_trees::joint::{self, Signer, Terms};
use curve_trees::{
    ATTRIBUTES_LABEL, Context, Error, LEAF_LABEL, Leaf, Opening, Proof, Prover, SecretKey, Shape,
    System, Tree, Vesta,
};
use halo2_proofs::committed::Generators;
use halo2_proofs::pasta::Fp;
use halo2_proofs::sumcheck::ProofWriter;
use halo2_proofs::transcript::{Blake2bWrite, Challenge255, Transcript};

use crate::rng;

#[test]
fn a_proof_hands_back_the_opening_of_its_blinded_leaf() {
    check_blinded_leaf(System::SumCheck);
    check_blinded_leaf(System::ZkFft);
}

fn check_blinded_leaf(system: System) {
    let key: SecretKey = SecretKey::generate(rng(0));
    let attributes = Opening::new(&[1990, 44].map(Fp::from), rng(9));
    let possession = key.prove_possession(b"");
    let leaf = Leaf::issue_blinded(&key.public_key(), &possession, b"", &attributes).unwrap();
    let shape = Shape::new(3, 2).unwrap().with_attributes(2).unwrap();
    let tree = Tree::new(shape, &[leaf]).unwrap();
    let path = tree
        .path(
            &key.public_key()
                .with_blinded_attributes(&attributes)
                .unwrap(),
        )
        .unwrap();
    let (root, prover) = (
        tree.root().to_string().parse().unwrap(),
        Prover::with_system(shape, system).unwrap(),
    );
    let context = Context::new(b"").in_scope(b"door");
    let prove = |attributes: &Opening<Fp>, seed| {
        prover.prove_with_blinded_attributes(&path, &key, attributes, context, rng(seed))
    };

    let writer = || Blake2bWrite::<_, Vesta, Challenge255<_>>::init(Vec::new());
    let challenges = [1, 2].map(|seed| {
        let (proof, leaf) = prove(&attributes, seed).unwrap();
        let proof = Proof::from_bytes(&proof.to_bytes()).unwrap();
        let verified = prover.verifier().verify(&root, context, &proof).unwrap();
        assert_eq!(verified.nullifier(), key.nullifier(b"door").ok());
        assert_eq!(leaf.opening().values()[1..], *attributes.values());
        let generators = Generators::new(LEAF_LABEL, 3).unwrap();
        assert_eq!(
            generators.commit(leaf.opening()).unwrap(),
            verified.commitment()
        );

        let bound = [leaf.bind(writer()), verified.bind(writer())];
        let [ours, theirs] =
            bound.map(|transcript| *transcript.unwrap().squeeze_challenge_scalar::<()>());
        assert_eq!(ours, theirs);
        let mut for_sumcheck = leaf.bind(ProofWriter::new()).unwrap();
        assert_eq!(*for_sumcheck.squeeze_challenge_scalar::<()>(), ours);
        ours
    });
    assert_ne!(challenges[0], challenges[1]);

    let older = Opening::with_blind(&[2010, 44].map(Fp::from), attributes.blind());
    for wrong in [older, Opening::new(attributes.values(), rng(8))] {
        assert!(matches!(prove(&wrong, 1), Err(Error::NotAMember)));
    }
    let error = prover.prove(&path, &key, context, rng(1)).unwrap_err();
    assert_eq!(
        error.to_string(),
        "the tree's leaves have 2 attributes, and this has 0"
    );
    assert!(shape.with_attributes(256).is_err());
}

#[test]
fn a_year_can_be_guessed_from_the_tree_only_without_a_blind() {
    let key: SecretKey = SecretKey::generate(rng(0));
    let (public, possession) = (key.public_key(), key.prove_possession(b""));
    let shape = Shape::new(2, 1).unwrap().with_attributes(1).unwrap();
    let guess = |tree: &Tree| {
        let name = |year| public.with_attributes(&[Fp::from(year)]).unwrap();
        (1925..2025).find(|&year| tree.path(&name(year)).is_ok())
    };
    let year = [Fp::from(1990)];
    let blinded = Leaf::issue_blinded(&public, &possession, b"", &Opening::new(&year, rng(1)));
    assert_eq!(guess(&Tree::new(shape, &[blinded.unwrap()]).unwrap()), None);

    #[expect(deprecated, reason = "this is why")]
    let bare = Leaf::issue(&public, &possession, b"", &year);
    let tree = Tree::new(shape, &[bare.unwrap()]).unwrap();
    assert_eq!(guess(&tree), Some(1990));

    // Such a leaf still proves.
    let path = tree.path(&public.with_attributes(&year).unwrap()).unwrap();
    let prover = Prover::new(shape).unwrap();
    let (proof, _) = prover
        .prove_with_attributes(&path, &key, &year, "", rng(2))
        .unwrap();
    assert!(prover.verifier().verify(&tree.root(), "", &proof).is_ok());
}

#[test]
fn a_joint_proof_hands_back_the_opening_of_each_members_attributes() {
    let keys: [SecretKey; 2] = [0, 1].map(|seed| SecretKey::generate(rng(seed)));
    let attributes = [1990, 2007].map(|year| Opening::new(&[Fp::from(year)], rng(year)));
    let leaves = [0, 1].map(|i| {
        let possession = keys[i].prove_possession(b"");
        Leaf::issue_blinded(&keys[i].public_key(), &possession, b"", &attributes[i]).unwrap()
    });
    let shape = Shape::new(2, 1).unwrap().with_attributes(1).unwrap();
    let tree = Tree::new(shape, &leaves).unwrap();
    let path = tree.path(&leaves[0].name()).unwrap();
    let signers = [0, 1].map(|i| Signer::new(&path, &keys[i]).with_attributes(&attributes[i]));
    let (prover, terms) = (joint::Prover::new(shape).unwrap(), Terms::default());
    let generators = Generators::new(ATTRIBUTES_LABEL, 1).unwrap();

    let contexts = [1, 2].map(|seed| {
        let made = prover.prove_with_openings(&signers, "", &terms, rng(seed));
        let (proof, hidden) = made.unwrap();
        let verified = prover.verifier().verify(&tree.root(), "", &terms, &proof);
        let verified = verified.unwrap();
        let openings = hidden.openings().iter();
        let values = openings.clone().map(Opening::values);
        assert!(values.eq(attributes.iter().map(Opening::values)));
        let commitments = openings.map(|opening| generators.commit(opening).unwrap());
        assert_eq!(verified.commitments(), Vec::from_iter(commitments));
        assert_eq!(verified.context(), hidden.context());
        verified.context()
    });
    assert_ne!(contexts[0], contexts[1]);
}
