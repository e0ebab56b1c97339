//! Joint proofs, requests, grants, and paths with weights, for every kind of key.
#![no_main]

use std::sync::LazyLock;

use ctree_fuzz::membership::{hash, shape};
use ctree_fuzz::{rng, seed};
use curve_trees::issuance::{Grant, Request};
use curve_trees::joint::{Proof, Prover, Signer, Terms, Verifier};
use curve_trees::{Condition, Context, Ed25519, KeyCurve, Path, Secp256k1, SecretKey, Tree, Vesta};

const CHECKSUM_LEN: usize = 32;
const CHALLENGE: &[u8] = b"challenge";

struct Sample<C: KeyCurve> {
    key: SecretKey<C>,
    request: Request<C>,
    grant: Grant<C>,
    path: Path<C>,
    proof: Proof<C>,
    verifier: Verifier<C>,
}

static VESTA: LazyLock<Sample<Vesta>> = LazyLock::new(Sample::new);
static SECP256K1: LazyLock<Sample<Secp256k1>> = LazyLock::new(Sample::new);
static ED25519: LazyLock<Sample<Ed25519>> = LazyLock::new(Sample::new);

fn context() -> Context<'static> {
    Context::new(b"message").in_scope(b"scope")
}

fn adult() -> Condition {
    Condition::at_most(0, 2007)
}

fn terms() -> Terms {
    let terms = Terms::default().at_least(9).with_quota(5).on_use(2);
    terms.with_condition(adult())
}

impl<C: KeyCurve> Sample<C> {
    fn new() -> Self {
        let mut source = rng();
        let keys = [(); 2].map(|()| SecretKey::generate(&mut source));
        let issued = keys.each_ref().map(|key| {
            let (request, _) =
                Request::new(key, &[1990.into()], CHALLENGE, &[adult()], rng()).unwrap();
            let applicant = request.verify(CHALLENGE, &[adult()]).unwrap();
            let (leaf, grant) = applicant.issue(&[44.into()], rng()).unwrap();
            (
                leaf.with_weight(5),
                grant.open(key).unwrap(),
                request,
                grant,
            )
        });
        let shape = shape().with_weights().with_attributes(2).unwrap();
        let tree = Tree::with_keys(shape, &[issued[0].0, issued[1].0]).unwrap();
        let path = tree.path(&issued[0].0.name()).unwrap();
        let signers = [0, 1].map(|i| Signer::new(&path, &keys[i]).with_attributes(&issued[i].1));
        let prover = Prover::new(shape).unwrap();
        Self {
            proof: prover.prove(&signers, context(), &terms(), rng()).unwrap(),
            verifier: prover.verifier(),
            key: keys[0].clone(),
            request: issued[0].2.clone(),
            grant: issued[0].3.clone(),
            path,
        }
    }

    fn seeds(&self) -> Vec<Vec<u8>> {
        let unsealed = |bytes: Vec<u8>| bytes[..bytes.len() - CHECKSUM_LEN].to_vec();
        vec![
            self.proof.to_bytes(),
            self.request.to_bytes(),
            unsealed(self.grant.to_bytes()),
            unsealed(self.path.to_bytes()),
        ]
    }

    fn check(&self, bytes: &[u8]) {
        if let Ok(proof) = Proof::from_bytes(bytes) {
            assert!(Proof::<C>::is_claimed_by(bytes) && proof.to_bytes() == bytes);
            let verdict = (self.verifier).verify(&self.path.root(), context(), &terms(), &proof);
            assert_eq!(verdict.is_ok(), proof == self.proof);
        }
        if let Ok(mut request) = Request::<C>::from_bytes(bytes) {
            assert_eq!(request.to_bytes(), bytes);
            // An attachment is for the issuer's own circuit to judge.
            request.attach(Vec::new()).unwrap();
            assert_eq!(
                request.verify(CHALLENGE, &[adult()]).is_ok(),
                request == self.request
            );
        }
        let sealed = [bytes, &hash("checksum", &[bytes])[..CHECKSUM_LEN]].concat();
        if let Ok(grant) = Grant::from_bytes(&sealed) {
            assert_eq!(grant.to_bytes(), sealed);
            if let Ok(attributes) = grant.open(&self.key) {
                assert_eq!(attributes.values()[0], 1990.into());
            }
        }
        if let Ok(path) = Path::<C>::from_bytes(&sealed) {
            assert_eq!(path.to_bytes(), sealed);
        }
    }
}

fn samples() -> Vec<Vec<u8>> {
    [VESTA.seeds(), SECP256K1.seeds(), ED25519.seeds()].concat()
}

libfuzzer_sys::fuzz_target!(init: seed!(samples()), |bytes: &[u8]| {
    VESTA.check(bytes);
    SECP256K1.check(bytes);
    ED25519.check(bytes);
});
