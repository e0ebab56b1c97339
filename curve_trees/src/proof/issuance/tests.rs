//! Members who cheat in a request, and issuers who cheat in a grant.

use group::Curve as _;
use halo2_proofs::committed::Opening;

use super::request::{Public, UNMET, WRONG_STATEMENT, seal};
use super::sealed::Sealed;
use super::*;
use crate::circuit::Conditions;
use crate::curve::{Bases, leaf_generators};
use crate::proof::attributes::{self, ConditionKeys, commit};
use crate::sigma::Sigma;
use crate::testing::{key, on_key_curves, rng};
use crate::{Condition, Error, KeyCurve, PublicKey, Secp256k1, SecretKey, Vesta};

const CHALLENGE: &[u8] = b"application 7";

type Edit<'a, C> = &'a dyn Fn(&mut Public<C>);

/// Hides `year` in the leaf, and shows `shown` to the conditions. It signs with the leaf's year.
fn forge<C: KeyCurve>(
    key: &SecretKey<C>,
    [year, shown]: [u64; 2],
    conditions: &[Condition],
    edit: impl Fn(&mut Public<C>),
) -> Request<C> {
    let (sealed, in_leaf) = Sealed::new(key, [0; 32], &[year.into()]);
    let apart = Opening::new(&[shown.into()], rng(1));
    let bases = [leaf_generators::<C>(1)[1], Bases::<C>::get().blinding];
    let mut public = Public {
        key: key.public_key(),
        for_leaf: commit(&bases, &in_leaf),
        for_circuits: commit(&attributes::bases(1), &apart),
        sealed,
    };
    edit(&mut public);
    let digest = public.digest(CHALLENGE, conditions);
    let secrets = [key.scalar(), &year.into(), &in_leaf.blind(), &apart.blind()];
    let of_conditions = ConditionKeys::<C>::new(Conditions::blank(conditions, 1)).prove_unchecked(
        &attributes::claims(&digest, conditions, [public.for_circuits]),
        &attributes::copies(conditions, std::slice::from_ref(&apart)),
    );
    Request {
        sigma: Sigma::new(
            &seal(&digest, &of_conditions),
            &public.equations(),
            &secrets,
            rng(2),
        ),
        public,
        conditions: of_conditions,
        attachment: Vec::new(),
    }
}

fn verdict<C: KeyCurve>(request: &Request<C>, conditions: &[Condition]) -> Option<&'static str> {
    match request.verify(CHALLENGE, conditions) {
        Ok(_) => None,
        Err(Error::InvalidProof(cause)) => Some(cause),
        Err(other) => panic!("{other}"),
    }
}

/// The issuer's attribute will be on `G_2`.
#[test]
fn neither_the_key_nor_the_hidden_part_can_reach_the_issuers_attributes_or_the_key() {
    fn check<C: KeyCurve>() {
        let bases = leaf_generators::<C>(2);
        let plus = |point: C, base: usize| (point.to_curve() + bases[base]).to_affine();
        let edited = |edit: Edit<'_, C>| verdict(&forge(&key(0), [1990; 2], &[], edit), &[]);
        assert_eq!(edited(&|_| ()), None);
        let edits: [Edit<'_, C>; 4] = [
            &|public| public.key = PublicKey(plus(public.key.0, 2)),
            &|public| public.key = key(1).public_key(),
            &|public| public.for_leaf = plus(public.for_leaf, 2),
            &|public| public.for_leaf = plus(public.for_leaf, 0),
        ];
        for edit in edits {
            assert_eq!(edited(edit), Some(WRONG_STATEMENT));
        }
    }
    on_key_curves!(check);
}

#[test]
fn a_condition_holds_of_what_goes_into_the_leaf() {
    let adult = [Condition::at_most(0, 2007)];
    let with = |years| verdict(&forge(&key::<Vesta>(0), years, &adult, |_| ()), &adult);
    assert_eq!(with([2007, 2007]), None);
    assert_eq!(with([2008, 2008]), Some(UNMET));
    assert_eq!(with([2008, 2007]), Some(WRONG_STATEMENT));
}

#[test]
fn a_request_is_for_one_challenge_and_one_list_of_conditions() {
    let adult = [Condition::at_most(0, 2007)];
    let request = forge(&key::<Vesta>(0), [1990; 2], &adult, |_| ());
    assert!(request.verify(b"application 8", &adult).is_err());
    for others in [&[][..], &[Condition::at_most(0, 2008)]] {
        assert_eq!(verdict(&request, others), Some(WRONG_STATEMENT));
    }
}

/// With nothing hidden, the issuer's condition has nothing to be about.
#[test]
fn a_condition_on_an_attribute_that_the_request_lacks_is_unmet() {
    let key = key::<Vesta>(0);
    let mut request = forge(&key, [1990; 2], &[], |_| ());
    let second = [Condition::at_most(1, 2007)];
    let (_, in_leaf) = Sealed::new(&key, [0; 32], &[1990.into()]);
    let apart = Opening::<pasta_curves::Fp>::new(&[1990.into()], rng(1));
    let secrets = [key.scalar(), &1990.into(), &in_leaf.blind(), &apart.blind()];
    let seal = seal(&request.public.digest(CHALLENGE, &second), &[]);
    request.sigma = Sigma::new(&seal, &request.public.equations(), &secrets, rng(2));
    assert_eq!(verdict(&request, &second), Some(UNMET));
}

#[test]
fn the_other_y_of_a_key_cannot_ask() {
    let negated = SecretKey::<Secp256k1>::new(-*key::<Secp256k1>(0).scalar());
    let bytes = forge(&negated, [1990; 2], &[], |_| ()).to_bytes();
    let error = Request::<Secp256k1>::from_bytes(&bytes).unwrap_err();
    assert!(error.to_string().ends_with("its key is no member's"));
}

#[test]
fn an_issuer_cannot_move_a_hidden_attribute_unnoticed() {
    let key = key::<Vesta>(0);
    let request = forge(&key, [1990; 2], &[], |_| ());
    let (_, mut grant) = request
        .verify(CHALLENGE, &[])
        .unwrap()
        .issue(&[], rng(3))
        .unwrap();
    assert_eq!(grant.open(&key).unwrap().values(), [1990.into()]);
    grant.sealed.values[0] += pasta_curves::Fp::from(1);
    assert!(matches!(grant.open(&key), Err(Error::Malformed { .. })));
}

/// Even with a generator that repeats.
#[test]
fn two_requests_for_one_value_share_nothing_but_the_key() {
    let request =
        |challenge| Request::new(&key::<Vesta>(0), &[1990.into()], challenge, &[], rng(0));
    let [first, second] = [b"a", b"b"].map(|challenge| request(challenge).unwrap().0.public);
    assert_ne!(first.for_leaf, second.for_leaf);
    assert_ne!(first.for_circuits, second.for_circuits);
    assert_ne!(first.sealed.values, second.sealed.values);
    assert_ne!(first.sealed.values, [1990.into()]);
}
