//! Proofs in either form, paths, roots and public keys, for secp256k1 and Ed25519.
#![no_main]

use std::sync::LazyLock;

use ctree_fuzz::membership::{hash, shape};
use ctree_fuzz::{rng, seed};
use curve_trees::{
    Context, Ed25519, KeyCurve, KeyKind, Path, Proof, Prover, PublicKey, Root, Secp256k1,
    SecretKey, Tree, Verifier,
};

const PATH_CHECKSUM_LEN: usize = 32;

struct Sample<C: KeyCurve> {
    verifier: Verifier<C>,
    member: PublicKey<C>,
    path: Path<C>,
    proof: Proof<C>,
}

static SECP256K1: LazyLock<Sample<Secp256k1>> = LazyLock::new(Sample::new);
static ED25519: LazyLock<Sample<Ed25519>> = LazyLock::new(Sample::new);

fn context() -> Context<'static> {
    Context::new(b"message").in_scope(b"scope")
}

impl<C: KeyCurve> Sample<C> {
    fn new() -> Self {
        let key = SecretKey::generate(rng());
        let member = key.public_key();
        let tree = Tree::with_keys(shape(), &[member]).unwrap();
        let (path, prover) = (tree.path(&member).unwrap(), Prover::new(shape()).unwrap());
        Self {
            verifier: prover.verifier(),
            proof: prover.prove(&path, &key, context(), rng()).unwrap(),
            member,
            path,
        }
    }

    fn seeds(&self) -> [Vec<u8>; 5] {
        let mut path = self.path.to_bytes();
        path.truncate(path.len() - PATH_CHECKSUM_LEN);
        [
            self.proof.to_bytes(),
            self.proof.to_armored().into(),
            self.path.root().to_string().into(),
            self.member.to_bytes().into(),
            path,
        ]
    }

    fn check(&self, bytes: &[u8]) {
        let claims_the_kind = |file| KeyKind::of_file(file) == Some(C::KIND);
        if let Ok(proof) = Proof::from_file_bytes(bytes) {
            assert!(claims_the_kind(bytes));
            assert!(Proof::<C>::from_bytes(bytes).is_err() || proof.to_bytes() == bytes);
            let verdict = self.verifier.verify(&self.path.root(), context(), &proof);
            assert_eq!(verdict.is_ok(), proof == self.proof);
        }
        let sealed = [bytes, &hash("checksum", &[bytes])[..PATH_CHECKSUM_LEN]].concat();
        if let Ok(path) = Path::<C>::from_bytes(&sealed) {
            assert!(claims_the_kind(&sealed) && path.to_bytes() == sealed);
        }
        assert!(Root::<C>::from_file_bytes(bytes).is_err() || claims_the_kind(bytes));
        if let Some(Ok(key)) = bytes.first_chunk().map(PublicKey::<C>::from_bytes) {
            assert_eq!(PublicKey::from_bytes(&key.to_bytes()).unwrap(), key);
        }
    }
}

libfuzzer_sys::fuzz_target!(init: seed!([SECP256K1.seeds(), ED25519.seeds()].concat()), |bytes: &[u8]| {
    KeyKind::of_file(bytes);
    SECP256K1.check(bytes);
    ED25519.check(bytes);
});
