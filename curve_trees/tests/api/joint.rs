//! Joint proofs and blind issuance, for every kind of key.

use std::collections::BTreeSet;

use curve_trees::issuance::{Grant, Request};
use curve_trees::joint::{MAX_MEMBERS, Proof, Prover, Signer, Terms, Verifier};
use curve_trees::{
    Condition, Context, Ed25519, Error, KeyCurve, KeyKind, Pallas, Path, Root, Secp256k1,
    SecretKey, Shape, SpentFile, Tree, Vesta,
};

use crate::frozen::{bytes, text};
use crate::rng;

fn poll() -> Context<'static> {
    Context::new(b"frozen").in_scope(b"poll")
}

fn keys<C: KeyCurve>(count: u64) -> Vec<SecretKey<C>> {
    (0..count).map(|i| SecretKey::generate(rng(i))).collect()
}

struct Group {
    keys: Vec<SecretKey>,
    paths: Vec<Path>,
    prover: Prover,
}

impl Group {
    /// Member i weighs i, if the shape has weights.
    fn new(shape: Shape, count: u64) -> Self {
        let keys = keys::<Vesta>(count);
        let public = keys.iter().map(SecretKey::public_key);
        let leaves = public
            .clone()
            .zip(0..)
            .map(|(key, weight)| match shape.has_weights() {
                true => key.with_weight(weight),
                false => key.into(),
            });
        let tree = Tree::with_keys(shape, &leaves.collect::<Vec<_>>()).unwrap();
        Self {
            paths: public.map(|key| tree.path(&key).unwrap()).collect(),
            prover: Prover::new(shape).unwrap(),
            keys,
        }
    }

    fn prove(
        &self,
        members: &[usize],
        context: Context<'_>,
        terms: &Terms,
    ) -> Result<Proof, Error> {
        let signer = |&i: &usize| Signer::new(&self.paths[i], &self.keys[i]);
        (self.prover).prove(
            &Vec::from_iter(members.iter().map(signer)),
            context,
            terms,
            rng(0),
        )
    }
}

#[test]
fn members_show_their_ordinary_nullifiers_in_a_scope_and_none_without() {
    for (arity, depth) in [(5, 1), (3, 2)] {
        let group = Group::new(Shape::new(arity, depth).unwrap(), 5);
        let (root, terms) = (group.paths[0].root(), Terms::default());
        let verifier = Verifier::new(root.shape()).unwrap();
        let verify = |context| {
            let text = group
                .prove(&[4, 0, 1], context, &terms)
                .unwrap()
                .to_armored();
            assert!(Proof::<Vesta>::is_claimed_by(text.as_bytes()));
            let proof = Proof::from_file_bytes(text.as_bytes()).unwrap();
            verifier.verify(&root, context, &terms, &proof).unwrap()
        };
        let own = [4, 0, 1].map(|i| group.keys[i].nullifier(b"poll").unwrap());
        assert_eq!(verify(poll()).nullifiers(), own);
        let unscoped = verify("hello".into());
        assert_eq!((unscoped.members(), unscoped.nullifiers()), (3, &[][..]));
    }
}

#[test]
fn a_member_has_exactly_as_many_nullifiers_as_the_quota() {
    let group = Group::new(Shape::new(2, 1).unwrap(), 2);
    let (root, verifier) = (group.paths[0].root(), group.prover.verifier());
    let nullifier = |(quota, number)| {
        let terms = Terms::default().with_quota(quota);
        let proof = group
            .prove(&[1], poll(), &terms.clone().on_use(number))
            .unwrap();
        let shown = verifier
            .verify(&root, poll(), &terms, &proof)
            .unwrap()
            .nullifiers()[0];
        assert_eq!(
            shown,
            group.keys[1]
                .nullifier_of_use(b"poll", quota, number)
                .unwrap()
        );
        shown
    };
    let most = Terms::MAX_QUOTA;
    let uses = [(3, 1), (3, 2), (3, 3), (3, 2), (1, 1), (most, most)];
    assert_eq!(BTreeSet::from(uses.map(nullifier)).len(), 5);
}

#[test]
fn the_sizes_at_a_capacity_of_2_to_the_32() {
    let group = Group::new(Shape::for_capacity(1 << 32).unwrap(), 2);
    let len = |members, terms| {
        group
            .prove(members, poll(), &terms)
            .unwrap()
            .to_bytes()
            .len()
    };
    let ordinary = 2199;
    assert!(len(&[0, 1], Terms::default()) <= ordinary + 520);
    assert!(len(&[0], Terms::default().with_quota(1 << 32).on_use(9)) <= ordinary + 700);
}

#[test]
fn a_prover_names_what_is_wrong() {
    let shape = Shape::new(2, 2).unwrap();
    let (plain, weighted) = (Group::new(shape, 3), Group::new(shape.with_weights(), 3));
    let (none, quota) = (Terms::default(), |uses| Terms::default().with_quota(uses));
    let refusals = [
        (
            plain.prove(&[], poll(), &none),
            "members is 0, and must be from 1 to 256",
        ),
        (
            plain.prove(&[0; MAX_MEMBERS + 1], poll(), &none),
            "members is 257",
        ),
        (
            plain.prove(&[2, 0, 2], poll(), &none),
            "members 0 and 2 are the same key",
        ),
        (
            plain.prove(&[0], poll(), &none.clone().at_least(0)),
            "needs a tree with weights",
        ),
        (
            weighted.prove(&[1, 2], poll(), &none.clone().at_least(4)),
            "add up to less than 4",
        ),
        (
            plain.prove(&[0], "".into(), &quota(5).on_use(1)),
            "a quota needs a scope",
        ),
        (
            plain.prove(&[0], poll(), &quota(5)),
            "both a quota and a use",
        ),
        (
            plain.prove(&[0], poll(), &quota(5).on_use(0)),
            "is 0, and must be from 1 to 5",
        ),
        (
            plain.prove(&[0], poll(), &quota(5).on_use(6)),
            "is 6, and must be from 1 to 5",
        ),
        (
            plain.prove(&[0], poll(), &quota(0).on_use(1)),
            "the quota is 0",
        ),
        (
            plain.prove(&[0], poll(), &quota((1 << 32) + 1).on_use(1)),
            "from 1 to 4294967296",
        ),
        (
            plain.prove(
                &[0],
                poll(),
                &none.clone().with_condition(Condition::at_most(0, 1)),
            ),
            "an attribute that is not there",
        ),
    ];
    for (result, cause) in refusals {
        let error = result.unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }

    let other = Group::new(shape, 2);
    let mixed = [(&plain.paths[0], 0), (&other.paths[1], 1)];
    let off_path = [(&plain.paths[0], 0), (&plain.paths[0], 2)];
    for (signers, cause) in [
        (mixed, "different roots"),
        (off_path, "member 1 of the list"),
    ] {
        let signers = signers.map(|(path, i)| Signer::new(path, &plain.keys[i]));
        let error = plain.prover.prove(&signers, "", &none, rng(0)).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
    let error = curve_trees::Prover::<Vesta>::new(shape.with_weights()).unwrap_err();
    assert_eq!(
        error.to_string(),
        "a tree with weights takes only joint proofs"
    );
}

#[test]
fn a_verifier_names_another_shape_and_terms_that_no_proof_can_have() {
    let group = Group::new(Shape::new(2, 1).unwrap(), 2);
    let (root, verifier) = (group.paths[0].root(), group.prover.verifier());
    let terms = Terms::default().with_quota(1).on_use(1);
    let proof = group.prove(&[0], poll(), &terms).unwrap();
    let refusal = |terms: Terms| verifier.verify(&root, poll(), &terms, &proof).unwrap_err();
    assert!(matches!(
        refusal(terms.clone().with_quota(0)),
        Error::OutOfRange { .. }
    ));
    assert!(matches!(
        refusal(terms.clone().at_least(0)),
        Error::Mismatch(_)
    ));

    let wider = Verifier::new(Shape::new(3, 1).unwrap()).unwrap();
    let error = wider.verify(&root, poll(), &terms, &proof).unwrap_err();
    assert!(matches!(error, Error::WrongShape { .. }));
}

#[test]
fn a_spent_file_takes_all_of_a_group_or_none() {
    let folder = tempfile::tempdir().unwrap();
    let open = || SpentFile::open(folder.path().join("spent")).unwrap();
    let [a, b, c, d] = [0, 1, 2, 3].map(|i| curve_trees::Nullifier::from_bytes(&[i; 32]));
    let mut spent = open();
    let verdicts = spent.spend_groups(&[&[a, b], &[c, b], &[]]).unwrap();
    assert_eq!(verdicts, [None, Some(b), None]);
    assert_eq!(
        open().spend_groups_once(&[&[d, a], &[c]]).unwrap(),
        [Some(a), None]
    );
    assert_eq!(
        spent.spend(&[a, b, c, d]).unwrap(),
        [false, false, false, true]
    );
}

/// Two members each hide a year, get a country and a weight, and then prove every kind of term.
#[test]
fn frozen_samples_open_and_agree() {
    fn check<C: KeyCurve>(folder: &str) {
        let name = |file| format!("{folder}/joint/{file}");
        let keys = keys::<C>(2);
        let adult = [Condition::at_most(0, 2007)];
        let (mut leaves, mut attributes) = (Vec::new(), Vec::new());
        for (key, year) in keys.iter().zip([1990, 2007]) {
            let (mut request, _) = Request::new(key, &[year.into()], b"7", &adult, rng(1)).unwrap();
            request.attach(b"more".into()).unwrap();
            let request = Request::<C>::from_bytes(&request.to_bytes()).unwrap();
            let applicant = request.verify(b"7", &adult).unwrap();
            assert_eq!(
                (applicant.key(), applicant.attachment()),
                (key.public_key(), &b"more"[..])
            );
            let (leaf, grant) = applicant.issue(&[44.into()], rng(2)).unwrap();
            assert_eq!(leaf.name().to_string().parse().ok(), Some(leaf.name()));
            if year == 1990 {
                assert_eq!(request.to_bytes(), bytes(&name("request.hex")));
                assert_eq!(grant.to_bytes(), bytes(&name("grant.hex")));
            }
            let grant = Grant::from_bytes(&grant.to_bytes()).unwrap();
            attributes.push(grant.open(key).unwrap());
            leaves.push(leaf.with_weight(year));
        }
        let shape = Shape::new(2, 3)
            .unwrap()
            .with_weights()
            .with_attributes(2)
            .unwrap();
        let tree = Tree::with_keys(shape, &leaves).unwrap();
        let root: Root<C> = text(&name("root.txt")).parse().unwrap();
        let path = Path::from_bytes(&bytes(&name("path.hex"))).unwrap();
        assert_eq!(
            (tree.root(), tree.path(&leaves[1].name()).unwrap()),
            (root, path.clone())
        );

        let terms = Terms::default().at_least(3997).with_quota(5).on_use(5);
        let terms = (terms.with_condition(Condition::at_least(0, 1990)))
            .with_condition(Condition::one_of(1, &[31, 44]));
        let signers = [0, 1].map(|i| Signer::new(&path, &keys[i]).with_attributes(&attributes[i]));
        let fresh = Prover::new(shape)
            .unwrap()
            .prove(&signers, poll(), &terms, rng(3))
            .unwrap();
        let stored = text(&name("proof.txt"));
        assert_eq!(fresh.to_armored().trim(), stored);
        let proof = Proof::from_file_bytes(stored.as_bytes()).unwrap();
        let verified = Verifier::new(shape)
            .unwrap()
            .verify(&root, poll(), &terms, &proof)
            .unwrap();
        assert_eq!(
            verified.nullifiers()[1],
            keys[1].nullifier_of_use(b"poll", 5, 5).unwrap()
        );

        let error = curve_trees::Proof::<C>::from_file_bytes(stored.as_bytes()).unwrap_err();
        assert!(error.to_string().contains("it is a joint proof"));
        for file in [
            stored.into(),
            bytes(&name("request.hex")),
            bytes(&name("grant.hex")),
        ] {
            assert_eq!(KeyKind::of_file(&file), Some(C::KIND));
        }
    }
    check::<Vesta>("vesta");
    check::<Pallas>("pallas");
    check::<Secp256k1>("secp256k1");
    check::<Ed25519>("ed25519");
}
