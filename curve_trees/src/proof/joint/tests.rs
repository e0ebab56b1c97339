//! Cheating provers. Each makes real proofs from a false witness, and signs them with the secrets that it
//! does hold, so that only the check under test stands in its way.

mod attributes;
mod members;
mod quotas;
mod sums;
pub(super) mod verdicts;

use std::sync::LazyLock;

use group::{Curve as _, CurveAffine as _};
use halo2_proofs::committed::Opening;

use super::format::Parts;
use super::prover::sign;
use super::statement::Statement;
use super::verifier::{PAST_QUOTA, SAME_MEMBER, TOO_LIGHT, UNMET, WRONG_STATEMENT};
use super::witness::{Placed, Witness};
use super::*;
use crate::encoding::NOT_A_POINT;
use crate::hash::Digest;
use crate::proof::signed::{NOT_IN_TREE, WRONG_SHAPE};
use crate::testing::{key, rng};
use crate::{
    Context, Ed25519, Error, KeyCurve, Leaf, Path, Secp256k1, SecretKey, Shape, Tree, Vesta,
};

const ARITY: usize = 3;
/// The first three share a parent, and the last has an empty slot beside it.
const WEIGHTS: [u64; 5] = [10, 700, 0, u64::MAX, u64::MAX];
const OUTSIDER: usize = WEIGHTS.len();
const SEED: Digest = [7; 64];

/// The outsider has a key and attributes too, and the first member's path.
struct Group<C: KeyCurve> {
    keys: Vec<SecretKey<C>>,
    attributes: Vec<Opening<C::Scalar>>,
    leaves: Vec<Leaf<C>>,
    paths: Vec<Path<C>>,
    prover: Prover<C>,
}

static PLAIN: LazyLock<Group<Vesta>> = LazyLock::new(|| Group::new(shape()));
static WEIGHTED: LazyLock<Group<Vesta>> = LazyLock::new(|| Group::new(shape().with_weights()));
static VESTA: LazyLock<Group<Vesta>> = LazyLock::new(Group::with_everything);
static SECP256K1: LazyLock<Group<Secp256k1>> = LazyLock::new(Group::with_everything);
static ED25519: LazyLock<Group<Ed25519>> = LazyLock::new(Group::with_everything);

macro_rules! on_each_kind {
    ($test:ident) => {{
        $test(&VESTA);
        $test(&SECP256K1);
        $test(&ED25519);
    }};
}
use on_each_kind;

fn shape() -> Shape {
    Shape::new(ARITY, 3).unwrap()
}

fn poll() -> Context<'static> {
    Context::new(b"yes").in_scope(b"poll")
}

impl<C: KeyCurve> Group<C> {
    fn with_everything() -> Self {
        Self::new(shape().with_weights().with_attributes(2).unwrap())
    }

    /// Member i has the attributes `2000 + i` and 44, if the shape has any.
    fn new(shape: Shape) -> Self {
        let keys: Vec<_> = (0..=OUTSIDER).map(key::<C>).collect();
        let attributes = (0..keys.len() as u64).map(|i| match shape.attributes() {
            0 => Opening::with_blind(&[], 0.into()),
            _ => Opening::new(&[2000 + i, 44].map(Into::into), rng(i)),
        });
        let attributes: Vec<_> = attributes.collect();
        let leaf = |i: usize| Leaf {
            point: keys[i]
                .public_key()
                .with_blinded_attributes(&attributes[i])
                .unwrap()
                .0,
            attributes: shape.attributes(),
            weight: shape.has_weights().then(|| WEIGHTS[i % OUTSIDER]),
        };
        let leaves: Vec<_> = (0..keys.len()).map(leaf).collect();
        let tree = Tree::with_keys(shape, &leaves[..OUTSIDER]).unwrap();
        let path = |i: usize| tree.path(&leaves[i % OUTSIDER].name()).unwrap();
        Self {
            paths: (0..keys.len()).map(path).collect(),
            prover: Prover::new(shape).unwrap(),
            keys,
            attributes,
            leaves,
        }
    }

    fn placed(&self, i: usize) -> Placed<'_, C> {
        Placed {
            signer: Signer::new(&self.paths[i], &self.keys[i]).with_attributes(&self.attributes[i]),
            leaf: self.leaves[i].name(),
            weight: self.leaves[i].weight,
        }
    }

    fn cheat<'a>(
        &'a self,
        members: &[Placed<'_, C>],
        context: Context<'a>,
        terms: Terms,
    ) -> Cheat<'a, C> {
        let index = terms.use_number.map(|number| number - 1);
        let witness = Witness::new(&self.prover.keys, members, context, &terms, index, &SEED);
        Cheat {
            group: self,
            witness: witness.unwrap(),
            context,
            terms,
        }
    }

    /// It is honest, if these are distinct members who meet the terms.
    fn claim(&self, members: &[usize], terms: Terms) -> Cheat<'_, C> {
        let members = Vec::from_iter(members.iter().map(|&i| self.placed(i)));
        self.cheat(&members, poll(), terms)
    }

    fn verdict(
        &self,
        context: Context<'_>,
        terms: &Terms,
        proof: &Proof<C>,
    ) -> Option<&'static str> {
        // Only what survives its bytes can reach a verifier.
        let proof = Proof::from_bytes(&proof.to_bytes()).unwrap();
        let root = self.paths[0].root();
        cause(self.prover.verifier().verify(&root, context, terms, &proof))
    }
}

fn cause<C: KeyCurve>(result: Result<Verified<C>, Error>) -> Option<&'static str> {
    match result {
        Ok(_) => None,
        Err(Error::InvalidProof(cause)) => Some(cause),
        Err(other) => panic!("{other}"),
    }
}

struct Cheat<'a, C: KeyCurve> {
    group: &'a Group<C>,
    witness: Witness<C>,
    context: Context<'a>,
    terms: Terms,
}

impl<C: KeyCurve> Cheat<'_, C> {
    fn statement(&self) -> Statement<'_, C> {
        let (keys, root) = (&self.group.prover.keys, self.group.paths[0].root());
        Statement::new(keys, &root, self.context, &self.terms, &self.witness.public)
    }

    fn parts(&self) -> Parts<Vec<u8>> {
        let (keys, statement, witness) = (&self.group.prover.keys, self.statement(), &self.witness);
        let of_conditions = keys.of_conditions(&self.terms.conditions);
        let odd = [
            (keys.odd).prove_unchecked(&statement.odd_claims(), &witness.odd),
            (keys.weighted_odd).prove_unchecked(&statement.odd_claims(), &witness.weighted_odd),
        ];
        Parts {
            odd: odd.concat(),
            even: (keys.even).prove_unchecked(&statement.even_claims(), &witness.even),
            sum: (keys.sum).prove_unchecked(&statement.sum_claims(), &witness.sum),
            quota: (keys.quota).prove_unchecked(&statement.quota_claims(), &witness.quota),
            conditions: of_conditions
                .prove_unchecked(&statement.condition_claims(), &witness.conditions),
        }
    }

    fn signed(&self, parts: Parts<Vec<u8>>) -> Proof<C> {
        Proof {
            public: self.witness.public.clone(),
            sigma: sign(&self.statement(), &self.witness, &parts, &SEED),
            parts,
        }
    }

    fn proof(&self) -> Proof<C> {
        self.signed(self.parts())
    }

    fn verdict_on(&self, proof: &Proof<C>) -> Option<&'static str> {
        self.group.verdict(self.context, &self.terms, proof)
    }

    fn verdict(&self) -> Option<&'static str> {
        self.verdict_on(&self.proof())
    }
}

fn every_term() -> Terms {
    let terms = Terms::default().at_least(710).with_quota(5).on_use(3);
    terms.with_condition(crate::Condition::at_most(0, 2001))
}

/// Anyone who has a key can sign, so any bytes reach each part.
#[test]
fn the_harness_passes_when_it_is_honest_and_each_part_is_checked() {
    fn check<C: KeyCurve>(group: &Group<C>) {
        let cheat = group.claim(&[0, 1], every_term());
        let honest = cheat.parts();
        assert_eq!(cheat.verdict_on(&cheat.signed(honest.clone())), None);

        type Part = fn(&mut Parts<Vec<u8>>) -> &mut Vec<u8>;
        let parts: [(Part, _); 5] = [
            (|parts| &mut parts.odd, NOT_IN_TREE),
            (|parts| &mut parts.even, NOT_IN_TREE),
            (|parts| &mut parts.sum, TOO_LIGHT),
            (|parts| &mut parts.quota, PAST_QUOTA),
            (|parts| &mut parts.conditions, UNMET),
        ];
        for (part, cause) in parts {
            let mut altered = honest.clone();
            part(&mut altered).rotate_left(64);
            assert_eq!(
                cheat.verdict_on(&cheat.signed(altered.clone())),
                Some(cause)
            );
            let unsigned = Proof {
                parts: altered,
                ..cheat.signed(honest.clone())
            };
            assert_eq!(cheat.verdict_on(&unsigned), Some(WRONG_STATEMENT));
        }
    }
    on_each_kind!(check);
}

#[test]
fn a_part_that_nobody_asked_for_or_that_is_missing_is_refused() {
    let cheat = PLAIN.claim(&[0], Terms::default());
    let honest = cheat.parts();
    let edits: [fn(&mut Parts<Vec<u8>>); 5] = [
        |parts| parts.odd.clear(),
        |parts| parts.even.clear(),
        |parts| parts.sum.push(0),
        |parts| parts.quota.push(0),
        |parts| parts.conditions.push(0),
    ];
    for edit in edits {
        let mut parts = honest.clone();
        edit(&mut parts);
        assert!(cheat.verdict_on(&cheat.signed(parts)).is_some());
    }

    let cheat = VESTA.claim(&[0, 1], every_term());
    let without_quota = Parts {
        quota: Vec::new(),
        ..cheat.parts()
    };
    assert_eq!(
        cheat.verdict_on(&cheat.signed(without_quota)),
        Some(PAST_QUOTA)
    );
}

#[test]
fn a_proof_of_another_form_than_its_tree_or_its_terms_is_refused_by_name() {
    let cheat = VESTA.claim(&[0], every_term());
    let honest = cheat.proof();
    type Edit = fn(&mut Proof);
    let edits: [(Edit, _); 7] = [
        (|proof| proof.public.members[0].weight = None, WRONG_SHAPE),
        (
            |proof| proof.public.members[0].points.even.clear(),
            WRONG_SHAPE,
        ),
        (
            |proof| {
                proof.public.attributes -= 1;
                proof.sigma.responses.pop();
            },
            WRONG_SHAPE,
        ),
        (|proof| proof.public.root_hint[0] ^= 1, "another root"),
        (|proof| proof.parts.sum.clear(), "shows no sum"),
        (|proof| proof.public.use_index = None, "without a quota"),
        (
            |proof| proof.parts.conditions.clear(),
            "shows no conditions",
        ),
    ];
    for (edit, cause) in edits {
        let mut proof = honest.clone();
        edit(&mut proof);
        assert!(cheat.verdict_on(&proof).unwrap().contains(cause), "{cause}");
    }
    let fewer = Terms::default().at_least(710).with_quota(5);
    assert!(
        VESTA
            .verdict(poll(), &fewer, &honest)
            .unwrap()
            .contains("made for conditions")
    );
}

/// Each would give one key eight nullifiers, or eight forms of one use or of its attributes.
#[test]
fn no_point_of_ed25519_can_be_moved_by_torsion() {
    let honest = ED25519.claim(&[0], every_term()).proof();
    type Point = fn(&mut Proof<Ed25519>) -> Option<&mut Ed25519>;
    let points: [Point; 4] = [
        |proof| Some(&mut proof.public.members[0].points.leaf),
        |proof| proof.public.members[0].points.nullifier.as_mut(),
        |proof| proof.public.members[0].attributes.as_mut(),
        |proof| proof.public.use_index.as_mut(),
    ];
    for small in crate::proof::tests::torsion() {
        for point in points {
            let mut proof = honest.clone();
            let point = point(&mut proof).unwrap();
            *point = (point.to_curve() + small).to_affine();
            let error = Proof::<Ed25519>::from_bytes(&proof.to_bytes()).unwrap_err();
            assert!(error.to_string().ends_with(NOT_A_POINT));
            let root = ED25519.paths[0].root();
            verdicts::case(&root, poll(), &every_term()).save(&proof.to_bytes(), Err(&error));
        }
    }
}

#[test]
fn a_batch_gives_each_cheat_its_own_cause() {
    let terms = Terms::default().at_least(700);
    let proof = |members: &[usize]| WEIGHTED.claim(members, terms.clone()).proof();
    let proofs = [&[1][..], &[0], &[1, 1], &[0, 1, 2], &[1, OUTSIDER]].map(proof);
    let root = WEIGHTED.paths[0].root();
    let batch = proofs.each_ref().map(|proof| (&root, poll(), proof));
    let verdicts = WEIGHTED.prover.verifier().verify_batch(&terms, &batch);
    assert_eq!(
        Vec::from_iter(verdicts.into_iter().map(cause)),
        [
            None,
            Some(TOO_LIGHT),
            Some(SAME_MEMBER),
            None,
            Some(NOT_IN_TREE)
        ]
    );
}
