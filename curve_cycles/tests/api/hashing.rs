//! Hashing to each curve. A frozen file has x and y for each of RFC 9380's five test messages.
//!
//! secp256k1's and Ed25519's are the RFC's vectors, the latter in Edwards coordinates. The others
//! were computed apart from this crate, with plain integers, by a program that reproduces the
//! RFC's vectors for P-256 and those that its drafts had for secp256k1 under the SvdW map.

use curve_cycles::ed25519::Ed25519;
use curve_cycles::helios::Helios;
use curve_cycles::secp256k1::Secp256k1;
use curve_cycles::secq256k1::Secq256k1;
use curve_cycles::selene::Selene;
use curve_cycles::{Affine, EmptyTag, Parameters, Projective};
use curve25519_dalek::EdwardsPoint;
use ff::Field;
use group::Curve;
use primefield::bigint::U256;
use sha2::{Digest, Sha256, Sha512};

use crate::fixtures::integer;

on_every_curve!(
    hashes_are_in_the_group,
    an_empty_tag_is_refused,
    only_a_tag_above_255_bytes_is_hashed_first,
);

fn hashes_of_the_test_messages<P: Parameters>() -> [Affine<P>; 5] {
    let tag = format!("QUUX-V01-CS02-with-{}", P::HASH_SUITE);
    let messages = [
        String::new(),
        "abc".into(),
        "abcdef0123456789".into(),
        format!("q128_{}", "q".repeat(128)),
        format!("a512_{}", "a".repeat(512)),
    ];
    messages.map(|message| {
        let point = Projective::hash_to_curve(tag.as_bytes(), message.as_bytes());
        point.unwrap().to_affine()
    })
}

fn read(frozen: &str) -> Vec<(U256, U256)> {
    let pairs = frozen.lines().map(|line| line.split_once(' ').unwrap());
    pairs
        .map(|(x, y)| (U256::from_be_hex(x), U256::from_be_hex(y)))
        .collect()
}

fn assert_hashes<P: Parameters>(frozen: &str) {
    let hashes = hashes_of_the_test_messages::<P>().map(|point| point.coordinates().unwrap());
    assert_eq!(read(frozen), hashes.map(|(x, y)| (integer(x), integer(y))));
}

#[test]
fn secp256k1_has_the_rfcs_vectors() {
    assert_hashes::<Secp256k1>(include_str!("../frozen/hash-secp256k1.txt"));
}

#[test]
fn ed25519_has_the_rfcs_vectors() {
    let vectors = read(include_str!("../frozen/hash-ed25519.txt"));
    let compressed = vectors.iter().map(|&(x, y)| y | x << 255);
    let hashes = hashes_of_the_test_messages::<Ed25519>()
        .map(|point| U256::from_le_slice(EdwardsPoint::from(point).compress().as_bytes()));
    assert_eq!(Vec::from_iter(compressed), hashes);
}

#[test]
fn the_other_curves_have_their_frozen_hashes() {
    assert_hashes::<Secq256k1>(include_str!("../frozen/hash-secq256k1.txt"));
    assert_hashes::<Helios>(include_str!("../frozen/hash-helios.txt"));
    assert_hashes::<Selene>(include_str!("../frozen/hash-selene.txt"));
}

fn hashes_are_in_the_group<P: Parameters>() {
    for message in 0..16 {
        let point = Projective::<P>::hash_to_curve(b"tag", &[message]).unwrap();
        let (x, y) = point.to_affine().coordinates().unwrap();
        assert_eq!(y.square(), x.cube() + P::a() * x + P::b());
        assert_eq!(point * -P::Scalar::ONE, -point);
    }
}

fn an_empty_tag_is_refused<P: Parameters>() {
    assert_eq!(Projective::<P>::hash_to_curve(b"", b"abc"), Err(EmptyTag));
}

fn only_a_tag_above_255_bytes_is_hashed_first<P: Parameters>() {
    let hash = |tag: &[u8]| Projective::<P>::hash_to_curve(tag, b"abc").unwrap();
    for length in [255, 256, 70_000] {
        let tag = vec![b't'; length];
        let prefixed = [b"H2C-OVERSIZE-DST-", &tag[..]].concat();
        let short_tag = if P::HASH_SUITE.contains("SHA-512") {
            Sha512::digest(prefixed).to_vec()
        } else {
            Sha256::digest(prefixed).to_vec()
        };
        assert_eq!(hash(&tag) == hash(&short_tag), length > 255);
    }
}
