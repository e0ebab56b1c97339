//! Members who want a second nullifier, and batches.

use super::super::signed::{NO_NULLIFIER, NO_SCOPE};
use super::*;

const SCOPE: &[u8] = b"poll";

fn poll() -> Context<'static> {
    Context::new(MESSAGE).in_scope(SCOPE)
}

fn nullifier_of(i: usize, scope: &[u8]) -> Vesta {
    Scope::new(scope).nullifier(&key(i)).unwrap()
}

impl Setup {
    /// A true membership proof that claims this nullifier.
    fn claiming(&self, nullifier: Vesta, signer: usize) -> Proof {
        let mut witness = self.witness(MEMBER);
        witness.points.nullifier = Some(nullifier);
        self.forge_in(poll(), witness, &key(signer), None)
    }

    fn verdict_in(&self, context: Context<'_>, proof: &Proof) -> Option<&'static str> {
        cause(self.verifier.verify(&self.tree.root(), context, proof))
    }
}

#[test]
fn only_the_members_own_nullifier_for_this_scope_passes() {
    for s in &*DEPTH_3 {
        let own = nullifier_of(MEMBER, SCOPE);
        assert_eq!(s.verdict_in(poll(), &s.claiming(own, MEMBER)), None);
        let anothers = nullifier_of(MEMBER - 1, SCOPE);
        for false_one in [
            anothers,
            nullifier_of(MEMBER, b"other"),
            -own,
            Vesta::default(),
        ] {
            assert_eq!(
                s.verdict_in(poll(), &s.claiming(false_one, MEMBER)),
                Some(WRONG_STATEMENT)
            );
        }
        // With the other's key the nullifier's equation holds, and the leaf's does not.
        assert_eq!(
            s.verdict_in(poll(), &s.claiming(anothers, MEMBER - 1)),
            Some(WRONG_STATEMENT)
        );
    }
}

/// If N came after the challenge, `(z + e·s)·N = R' + e·J` would give a new one for every R'.
#[test]
fn a_nullifier_solved_for_after_the_challenge_fails() {
    for s in &*DEPTH_3 {
        let scope = Scope::<Vesta>::new(SCOPE);
        let mut proof = s.claiming(nullifier_of(MEMBER, SCOPE), MEMBER);
        let seal = Statement::new(s.system, &s.tree.root(), &proof.points, poll())
            .seal(&proof.odd, &proof.even);
        let (bases, second_mask) = (Bases::<Vesta>::get(), scope.point);
        let e = sigma::challenge(&seal, &[(bases.key + bases.blinding).into(), second_mask]);
        let responses = [*key::<Vesta>(MEMBER).scalar(), s.witness(MEMBER).leaf_blind]
            .map(|secret| Fp::ONE + e * secret);
        let forged = ((scope.point * e + second_mask)
            * (responses[0] + e * scope.shift).invert().unwrap())
        .into();
        proof.leaf = Sigma {
            challenge: e,
            responses: responses.into(),
        };
        proof.points.nullifier = Some(forged);
        let claim = sigma::Claim {
            proof: &proof.leaf,
            seal,
            equations: leaf::equations(&[bases.key], proof.points.leaf, Some((scope, forged))),
        };
        assert_eq!(sigma::check(&[claim]), [true]);
        assert_eq!(s.verdict_in(poll(), &proof), Some(WRONG_STATEMENT));
    }
}

#[test]
fn a_proof_cannot_drop_gain_or_change_its_scope() {
    for s in &*DEPTH_3 {
        let mut scoped = s.claiming(nullifier_of(MEMBER, SCOPE), MEMBER);
        assert_eq!(s.verdict_in(poll(), &s.honest()), Some(NO_NULLIFIER));
        assert_eq!(
            s.verdict_in(Context::new(MESSAGE).in_scope(b""), &s.honest()),
            Some(NO_NULLIFIER)
        );
        assert_eq!(s.verdict(&scoped), Some(NO_SCOPE));
        assert_eq!(
            s.verdict_in(poll().in_scope(b"other"), &scoped),
            Some(WRONG_STATEMENT)
        );
        scoped.points.nullifier = None;
        assert_eq!(s.verdict(&scoped), Some(WRONG_STATEMENT));
    }
}

/// A plain tree takes any point, but what is hidden in one cannot be opened.
#[test]
fn a_response_for_an_attribute_that_the_shape_lacks_fails() {
    for s in &*DEPTH_3 {
        let mut proof = s.honest();
        proof.leaf.responses.push(Fp::ZERO);
        assert_eq!(s.verdict(&proof), Some(WRONG_SHAPE));
    }
}

#[test]
fn a_batch_gives_each_proof_its_own_verdict() {
    for s in &*DEPTH_3 {
        let root = s.tree.root();
        let (honest, scoped) = (s.honest(), s.claiming(nullifier_of(MEMBER, SCOPE), MEMBER));
        let outsider = s.forge(s.witness(OUTSIDER), &key(OUTSIDER), None);
        let mut bad_even = honest.clone();
        *bad_even.even.iter_mut().nth_back(31).unwrap() ^= 1;
        s.reseal(&mut bad_even, &root, MESSAGE);
        let plain = Context::new(MESSAGE);
        let mut cases = [
            ((&root, plain, &honest), None),
            ((&root, plain, &scoped), Some(NO_SCOPE)),
            ((&root, plain, &outsider), Some(NOT_IN_TREE)),
            ((&root, poll(), &scoped), None),
            ((&root, plain, &bad_even), Some(NOT_IN_TREE)),
        ];
        for _ in 0..cases.len() {
            cases.rotate_left(1);
            let verdicts = s.verifier.verify_batch(&cases.map(|case| case.0));
            assert!(verdicts.into_iter().map(cause).eq(cases.map(|case| case.1)));
        }
        assert!(s.verifier.verify_batch(&[]).is_empty());
    }
}

/// Each scope is hashed once, and must then be found again for its own proofs.
#[test]
fn a_batch_of_several_scopes_holds_each_proof_to_its_own() {
    let s = &DEPTH_3[0];
    let root = s.tree.root();
    let context = |scope| Context::new(MESSAGE).in_scope(scope);
    let claiming = |scope, nullifiers_scope| {
        let mut witness = s.witness(MEMBER);
        witness.points.nullifier = Some(nullifier_of(MEMBER, nullifiers_scope));
        s.forge_in(context(scope), witness, &key(MEMBER), None)
    };
    let [a, b, c]: [&[u8]; 3] = [b"a", b"b", b"c"];
    let proofs = [(c, c), (a, a), (b, a), (b, b)]
        .map(|(scope, nullifiers_scope)| (context(scope), claiming(scope, nullifiers_scope)));
    let batch = (proofs.each_ref()).map(|(context, proof)| (&root, *context, proof));
    let causes = Vec::from_iter(s.verifier.verify_batch(&batch).into_iter().map(cause));
    assert_eq!(causes, [None, None, Some(WRONG_STATEMENT), None]);
}
