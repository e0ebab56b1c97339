//! Long messages, which a proof binds by their digest.

use super::*;
use crate::Message;

const LONGEST_WHOLE: usize = 1 << 17;

fn streamed(bytes: &[u8]) -> Message {
    Message::read(bytes).unwrap()
}

#[test]
fn a_streamed_message_stands_for_its_bytes_and_for_no_others() {
    for s in &*DEPTH_3 {
        let root = s.tree.root();
        let verdict =
            |context: Context<'_>, proof: &_| cause(s.verifier.verify(&root, context, proof));
        for (len, version) in [(LONGEST_WHOLE, 1), (LONGEST_WHOLE + 1, 2)] {
            let mut bytes = vec![7; len];
            let prove =
                |context: Context<'_>| s.prover.prove(&s.path, &key(MEMBER), context, rng(0));
            let proof = prove((&streamed(&bytes)).into()).unwrap();
            let version = if s.system == System::SumCheck {
                3
            } else {
                version
            };
            assert_eq!(proof.to_bytes()[6], version);
            let proof = Proof::from_bytes(&proof.to_bytes()).unwrap();
            assert_eq!(proof, prove((&bytes).into()).unwrap());
            assert_eq!(verdict((&bytes).into(), &proof), None);
            assert_eq!(verdict((&streamed(&bytes)).into(), &proof), None);

            for version in Version::ALL
                .into_iter()
                .filter(|&other| other != proof.version)
            {
                let relabelled = Proof {
                    version,
                    ..proof.clone()
                };
                assert_eq!(verdict((&bytes).into(), &relabelled), Some(WRONG_STATEMENT));
            }
            bytes[len - 1] = 8;
            assert_eq!(
                verdict((&streamed(&bytes)).into(), &proof),
                Some(WRONG_STATEMENT)
            );
        }
    }
}

/// Someone who is asked to sign 64 innocent bytes must not thereby sign a long file.
#[test]
fn a_proof_of_a_digest_is_none_of_its_message() {
    for s in &*DEPTH_3 {
        let long = vec![7; LONGEST_WHOLE + 1];
        let digest = Context::new(&long).condensed().message_bytes().to_vec();
        let mut proof = s
            .prover
            .prove(&s.path, &key(MEMBER), &digest, rng(0))
            .unwrap();
        proof.version = Version::of(s.system, Context::new(&long).condensed());
        let result = s.verifier.verify(&s.tree.root(), &long, &proof);
        assert_eq!(cause(result), Some(WRONG_STATEMENT));
    }
}

#[test]
fn a_proof_of_version_1_binds_a_long_message_whole() {
    let [_, s] = &*DEPTH_3;
    let long = vec![7; LONGEST_WHOLE + 1];
    let proof = s.forge_in((&long).into(), s.witness(MEMBER), &key(MEMBER), None);
    assert_eq!(proof.to_bytes()[6], 1);
    assert_eq!(
        cause(s.verifier.verify(&s.tree.root(), &long, &proof)),
        None
    );
}
