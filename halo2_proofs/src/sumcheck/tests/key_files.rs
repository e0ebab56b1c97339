use super::*;
use crate::codec::Encoder;
use crate::codec::frame::{self, Kind};
use crate::pasta::EpAffine;

type Key = VerifyingKey<EqAffine>;

fn frozen() -> [Vec<u8>; 2] {
    [
        include_str!("frozen/verifying-key.hex"),
        include_str!("frozen/proving-key.hex"),
    ]
    .map(|text| hex::decode(text.trim()).unwrap())
}

#[test]
fn the_frozen_keys_are_written_again_and_still_work() {
    let [mut verifying, mut proving] = [Vec::new(), Vec::new()];
    KEY.vk.write(&mut verifying).unwrap();
    KEY.write(&mut proving).unwrap();
    assert!(
        frozen() == [&verifying[..], &proving],
        "{} {}",
        hex::encode(&verifying),
        hex::encode(&proving)
    );

    let circuits = [sample::<Fp>()];
    let pk = ProvingKey::<EqAffine>::read::<Product<Fp>>(&proving[..]).unwrap();
    assert!(Public::of(&circuits).accepts(
        &Key::read(&verifying[..]).unwrap(),
        &prove(&pk, &circuits).unwrap()
    ));
}

#[test]
fn a_file_of_another_kind_curve_or_circuit_is_named() {
    let [verifying, proving] = frozen();
    let cause = |cause: &str| format!("not a valid key file: {cause}");
    assert_error(
        Key::read(&proving[..]),
        &cause(
            "it holds a proving key of the sum-check back end, not a verifying key of the sum-check back end",
        ),
    );
    assert_error(
        plonk::VerifyingKey::<EqAffine>::read(
            &crate::poly::commitment::Params::new(1),
            &verifying[..],
        ),
        &cause("it holds a verifying key of the sum-check back end, not a verifying key"),
    );
    assert_error(
        VerifyingKey::<EpAffine>::read(&verifying[..]),
        &cause("its curve is \"vesta\", not pallas"),
    );
    assert_error(
        Key::read(&verifying[..verifying.len() - 1]),
        &cause("it is cut short"),
    );
    assert_error(
        ProvingKey::<EqAffine>::read::<super::vectors::Loader>(&proving[..]),
        "the key belongs to another circuit",
    );
}

/// With a checksum that fits, so that the body's own checks must cope.
#[test]
fn a_changed_body_is_refused_or_is_another_key() {
    let (body, _) = frame::read::<EqAffine>(Kind::SumcheckVerifying, 0, &frozen()[0][..]).unwrap();
    let circuits = [sample::<Fp>()];
    let (public, proof) = (Public::of(&circuits), prove(&KEY, &circuits).unwrap());
    let generators = body.len() - 32 * KEY.vk.sizes.sequence_len();
    // The digits of scalars and points are mostly alike, and each read hashes generators.
    let small = (0..generators).filter(|&i| body[i] != 0 && (i == 0 || body[i - 1] == 0));
    let mut other_keys = 0;
    for (position, flip) in small.chain([generators]).zip([1, 0x80].into_iter().cycle()) {
        let mut changed = body.clone();
        changed[position] ^= flip;
        let (mut encoder, mut file) = (Encoder::default(), Vec::new());
        encoder.bytes(changed);
        frame::write::<EqAffine>(Kind::SumcheckVerifying, 0, encoder, &mut file).unwrap();
        if let Ok(vk) = Key::read(&file[..]) {
            other_keys += 1;
            assert_ne!(vk.digest(), KEY.vk.digest());
            assert!(
                public
                    .verify_on(&vk, &mut ProofReader::new(&vk, 1, &proof))
                    .is_err()
            );
        }
    }
    assert!(other_keys > 5);
}
