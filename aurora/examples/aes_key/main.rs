//! Proves knowledge of the AES-128 key behind a plaintext and its ciphertext. The proof is bound to
//! a message, so it is a signature whose public key is the two blocks, as in Preon.
//!
//! `cargo run --release -p aurora --example aes_key [MESSAGE]`

mod circuit;

use std::time::Instant;

use aes::Aes128;
use aes::cipher::{BlockCipherEncrypt, KeyInit};
use aurora::binary_fields::Preon256;
use aurora::{Aurora, Error, Proof};
use circuit::Block;

fn encrypt(key: &Block, plaintext: &Block) -> Block {
    let mut block = (*plaintext).into();
    Aes128::new(key.into()).encrypt_block(&mut block);
    block.into()
}

/// The system needs no secret, so anyone can set it up.
fn set_up() -> Result<Aurora<Preon256>, Error> {
    Aurora::new(circuit::build(&[0; 16], &[0; 16], &[0; 16])?.0)
}

fn main() -> Result<(), Error> {
    let message = std::env::args_os().nth(1).unwrap_or("hello".into());
    let message = message.as_encoded_bytes();
    let (key, plaintext) = rand::random();
    let ciphertext = encrypt(&key, &plaintext);
    let aurora = set_up()?;
    let (constraints, bits) = (
        aurora.r1cs().constraints(),
        aurora.parameters().security().proven_bits,
    );
    println!("AES-128 is {constraints} constraints, proved at {bits} bits");

    let start = Instant::now();
    let (_, assignment) = circuit::build(&key, &plaintext, &ciphertext)?;
    let bytes = aurora
        .prove(&assignment, message, &mut rand::rng())?
        .to_bytes();
    println!("proved in {:.1?}, {} bytes", start.elapsed(), bytes.len());

    let start = Instant::now();
    let public = circuit::public_inputs(&plaintext, &ciphertext);
    aurora.verify(&public, message, &Proof::from_bytes(&bytes)?)?;
    println!("verified in {:.1?}", start.elapsed());
    Ok(())
}

#[cfg(test)]
mod tests {
    use aurora::binary_fields::Gf192;
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;

    #[test]
    fn the_circuit_is_aes_for_any_key() {
        let (r1cs, _) = circuit::build::<Gf192>(&[0; 16], &[0; 16], &[0; 16]).unwrap();
        assert_eq!(r1cs.constraints(), 2144);
        let mut rng = ChaCha8Rng::seed_from_u64(1);
        // Equal blocks send zero through every S-box of the first round.
        for [key, plaintext] in [[[0; 16]; 2], [[255; 16]; 2], rng.random(), rng.random()] {
            let mut ciphertext = encrypt(&key, &plaintext);
            let (same, assignment) = circuit::build(&key, &plaintext, &ciphertext).unwrap();
            assert!(same == r1cs);
            assert_eq!(r1cs.check(&assignment), Ok(()));

            ciphertext[15] ^= 0x80;
            let (_, assignment) = circuit::build(&key, &plaintext, &ciphertext).unwrap();
            assert_eq!(
                r1cs.check(&assignment),
                Err(Error::Unsatisfied { constraint: 2143 })
            );
        }
    }

    #[test]
    fn a_proof_needs_the_key_and_holds_for_its_blocks_and_message() {
        let (aurora, mut rng) = (set_up().unwrap(), ChaCha8Rng::seed_from_u64(2));
        let [key, other, plaintext] = rng.random();
        let ciphertext = encrypt(&key, &plaintext);
        let mut prove = |key| {
            aurora.prove(
                &circuit::build(key, &plaintext, &ciphertext)?.1,
                b"yes",
                &mut rng,
            )
        };
        assert!(matches!(prove(&other), Err(Error::Unsatisfied { .. })));
        let proof = prove(&key).unwrap();
        let verify = |ciphertext, message| {
            aurora.verify(
                &circuit::public_inputs(&plaintext, ciphertext),
                message,
                &proof,
            )
        };
        assert_eq!(verify(&ciphertext, b"yes"), Ok(()));
        assert!(verify(&ciphertext, b"not").is_err());
        assert!(verify(&other, b"yes").is_err());
    }
}
