use std::io::{self, Read};

use group::GroupEncoding;

use super::*;
use crate::codec::hash;
use crate::pasta::EpAffine;

type Vk = VerifyingKey<EqAffine>;
type Pk = ProvingKey<EqAffine>;

/// The magic, three tags, `vesta` and k. The body's length follows.
const HEADER_LEN: usize = 16;

/// Has a label, imported generators, and a copy.
fn setup() -> Setup<2> {
    let foreign = Generators::<EqAffine>::new("another system", 3).unwrap();
    let (points, params) = (foreign.points(), Params::new(4));
    let generators = Generators::import(&points[..2], points[2], params.generators()).unwrap();
    let imported = Vector {
        generators,
        ..vector(1, 3, "", &[3, 4])
    };
    Setup::with_k(4, &[vector(0, 1, "a", &[1, 2]), imported])
}

fn files(pk: &Pk) -> [Vec<u8>; 2] {
    let (mut verifying, mut proving) = (Vec::new(), Vec::new());
    pk.get_vk().write(&mut verifying).unwrap();
    pk.write(&mut proving).unwrap();
    [verifying, proving]
}

/// Changes the body and repairs the frame, as a forger would.
fn forge(file: &[u8], edit: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
    let mut body = file[HEADER_LEN + 8..file.len() - 32].to_vec();
    edit(&mut body);
    let start = [
        &file[..HEADER_LEN],
        &(body.len() as u64).to_le_bytes(),
        &body,
    ]
    .concat();
    [&start[..], &hash("checksum", [&start])].concat()
}

fn forge_description(file: &[u8], from: &str, to: &str) -> Vec<u8> {
    forge(file, |body| {
        let end = 36 + u32::from_le_bytes(body[32..36].try_into().unwrap()) as usize;
        let text = str::from_utf8(&body[36..end]).unwrap();
        assert!(text.contains(from), "{from}");
        let text = text.replace(from, to);
        body.splice(
            32..end,
            [&(text.len() as u32).to_le_bytes(), text.as_bytes()].concat(),
        );
    })
}

#[track_caller]
fn assert_mentions<T>(result: Result<T, Error>, cause: &str) {
    let message = result.err().expect(cause).to_string();
    assert!(message.contains(cause), "{message}");
}

#[test]
fn loaded_keys_make_the_same_proofs_and_check_the_links() {
    let mut setup = setup();
    let ([verifying, proving], proof) = (files(&setup.pk), setup.prove(0).unwrap());
    setup.pk = Pk::read::<Loader<2>>(&setup.params, &proving[..]).unwrap();
    setup.pk.vk = Vk::read(&setup.params, &verifying[..]).unwrap();
    assert_eq!(files(&setup.pk), [verifying, proving]);
    assert_eq!(setup.prove(0).unwrap(), proof);
    setup.verify(&proof).unwrap();
    setup.commitments.swap(0, 1);
    assert_error(setup.verify(&proof), "the proof is invalid");
    assert!(setup.pk.vk.check_plain().is_err());
}

#[test]
fn frozen_keys_still_load() {
    let frozen = [
        include_str!("frozen/verifying-key.hex"),
        include_str!("frozen/proving-key.hex"),
    ];
    let ([verifying, proving], mut setup) = (
        frozen.map(|text| hex::decode(text.trim()).unwrap()),
        setup(),
    );
    let proof = setup.prove(0).unwrap();
    setup.pk = Pk::read::<Loader<2>>(&setup.params, &proving[..]).unwrap();
    setup.pk.vk = Vk::read(&setup.params, &verifying[..]).unwrap();
    assert_eq!(setup.prove(0).unwrap(), proof);
    setup.verify(&proof).unwrap();
    assert_eq!(files(&setup.pk), [verifying, proving]);
}

#[test]
fn every_cut_and_every_changed_byte_is_refused() {
    let Setup { params, pk, .. } = setup();
    let read = [
        |params, file: &[u8]| Vk::read(params, file).map(drop),
        |params, file: &[u8]| Pk::read::<Loader<2>>(params, file).map(drop),
    ];
    for (file, read) in files(&pk).into_iter().zip(read) {
        for i in 1..file.len() {
            assert_error(
                read(&params, &file[..i]),
                "not a valid key file: it is cut short",
            );
            let mut changed = file.clone();
            changed[i] ^= 1 << (i % 8);
            assert_mentions(
                read(&params, &changed),
                if i < HEADER_LEN + 8 { "" } else { "checksum" },
            );
        }
        assert_mentions(
            read(&params, &[&file[..], b"\n"].concat()),
            "more bytes after the key",
        );
    }
}

#[test]
fn a_mismatch_is_named() {
    let Setup { params, pk, .. } = setup();
    let [verifying, proving] = files(&pk);
    for other in [
        &b""[..],
        b"# a text file",
        hex::encode(&verifying).as_bytes(),
    ] {
        assert_error(
            Vk::read(&params, other),
            "not a valid key file: it does not start as one does",
        );
    }
    assert_mentions(
        Vk::read(&params, &proving[..]),
        "it holds a proving key, not a verifying key",
    );
    assert_mentions(
        Pk::read::<Loader<2>>(&params, &verifying[..]),
        "it holds a verifying key",
    );
    assert_error(
        Pk::read::<Loader<1>>(&params, &proving[..]),
        "the key belongs to another circuit",
    );
    assert_error(
        Vk::read(&Params::new(3), &verifying[..]),
        "the key is for k = 4, and the parameters for k = 3",
    );
    let pallas = Params::<EpAffine>::new(4);
    assert_mentions(
        VerifyingKey::read(&pallas, &verifying[..]),
        "its curve is \"vesta\", not pallas",
    );

    let mut changed = verifying.clone();
    changed[10] = 0x1b;
    assert_mentions(
        Vk::read(&params, &changed[..]),
        "its curve is \"\\x1besta\"",
    );
    changed[8] = 2;
    assert_mentions(
        Vk::read(&params, &changed[..]),
        "version 2, and this reads version 1",
    );

    let mut bytes = Vec::new();
    params.write(&mut bytes).unwrap();
    // Negating the first Lagrange generator would negate the first public input.
    bytes[4 + 32 * 16 + 31] ^= 0x80;
    let damaged = Params::read(&mut &bytes[..]).unwrap();
    assert!(matches!(
        Vk::read(&damaged, &verifying[..]),
        Err(Error::OtherGenerators)
    ));
    assert!(matches!(
        keygen_pk(&damaged, pk.vk, &setup().circuit),
        Err(Error::OtherGenerators)
    ));
}

#[test]
fn an_absurd_length_is_refused_before_the_body_is_read() {
    let Setup { params, pk, .. } = setup();
    let header = [&files(&pk)[0][..HEADER_LEN], &(1u64 << 40).to_le_bytes()].concat();
    let endless = header.chain(io::repeat(0));
    assert_error(
        Vk::read(&params, endless),
        "a key file's length is 1099511627776, and the limit is 1073741824",
    );
}

#[test]
fn a_forged_description_is_refused_by_its_cause() {
    let Setup { params, pk, .. } = setup();
    let [file, _] = files(&pk);
    let query = |i| format!("(Column {{ index: 0, column_type: Advice }}, Rotation({i}))");
    let many: Vec<_> = (0..1025).map(query).collect();
    let (first, twice) = (query(0), format!("{0}, {0}", query(0)));
    let end = "Rotation(0))], instance_queries";
    let [more_queries, too_many_queries] = [20, 1025].map(|count| {
        format!(
            "Rotation(0)), {}], instance_queries",
            many[1..count].join(", ")
        )
    });
    let forgeries = [
        (
            "advice_columns: 2",
            "advice_columns: 4000000000",
            "advice columns is 4000000000, and the limit is 65536",
        ),
        (
            "instance_columns: 1",
            "instance_columns: 65537",
            "instance columns is 65537",
        ),
        (
            "fixed_columns: 0",
            "fixed_columns: 60000",
            "not a valid key file",
        ),
        (
            "num_selectors: 0",
            "num_selectors: 18446744073709551615",
            "the number of selectors",
        ),
        (
            "minimum_degree: None",
            "minimum_degree: Some(18446744073709551615)",
            "and the limit is 1024",
        ),
        (
            "advice_columns: 2",
            "advice_columns: 1",
            "that it does not declare",
        ),
        (
            "num_selectors: 0, gates: [",
            "num_selectors: 1, gates: [Selector(Selector(0, true)), ",
            "its selectors",
        ),
        (
            ", num_selectors",
            ", num_selektors",
            "expected \", num_selectors: \"",
        ),
        (&first, &twice, "a query or a column twice"),
        (
            "columns: [",
            "columns: [Column { index: 0, column_type: Advice }, ",
            "a query or a column twice",
        ),
        (end, &too_many_queries, "the number of rotations is 1025"),
        (end, &more_queries, "its circuit does not fit its k"),
        // Without its marker gate, the column might never be opened.
        (
            "7a6b4646542d7631",
            "7a6b4646542d7632",
            "outside the committed columns",
        ),
    ];
    for (from, to, cause) in forgeries {
        assert_mentions(
            Vk::read(&params, &forge_description(&file, from, to)[..]),
            cause,
        );
    }
}

#[test]
fn no_depth_or_rotation_in_a_key_makes_the_verifier_panic() {
    let mut setup = setup();
    let ([file, _], proof) = (files(&setup.pk), setup.prove(0).unwrap());
    let (open, close) = ("Negated(".repeat(300_000), ")".repeat(300_000));
    let deep = format!("gates: [{open}Constant({:?}){close}, ", Fp::ONE);
    let far =
        "instance_queries: [(Column { index: 0, column_type: Instance }, Rotation(-2147483648)), ";
    for (from, to) in [("gates: [", &deep[..]), ("instance_queries: [", far)] {
        setup.pk.vk = Vk::read(&setup.params, &forge_description(&file, from, to)[..]).unwrap();
        assert_error(
            setup.verify(&[&proof[..], &proof].concat()),
            "the proof is invalid",
        );
    }
}

/// Whatever loads must be what the file says, and must verify or refuse without a panic.
#[test]
fn any_forged_byte_gives_an_error_or_a_key_with_those_bytes() {
    let mut setup = setup();
    let ([file, _], proof) = (files(&setup.pk), setup.prove(0).unwrap());
    let mut loaded = 0;
    for (i, change) in (0..file.len() - HEADER_LEN - 40).flat_map(|i| [(i, 1), (i, 0x80)]) {
        let forged = forge(&file, |body| body[i] ^= change);
        if let Ok(vk) = Vk::read(&setup.params, &forged[..]) {
            let mut again = Vec::new();
            vk.write(&mut again).unwrap();
            assert_eq!(again, forged);
            setup.pk.vk = vk;
            assert!(setup.verify(&proof).is_err(), "byte {i}");
            loaded += 1;
        }
    }
    assert!(loaded > 0);
}

#[test]
fn a_proving_keys_columns_must_be_those_of_its_verifying_key() {
    let Setup { params, pk, .. } = setup();
    let [_, file] = files(&pk);
    let read = |edit: &dyn Fn(&mut [u8])| {
        // The body ends with the two moves of its one copy.
        let forged = forge(&file, |body| edit(body.last_chunk_mut::<32>().unwrap()));
        Pk::read::<Loader<2>>(&params, &forged[..])
    };
    read(&|_| ()).unwrap();
    assert_mentions(
        read(&|moves| moves[28] ^= 4),
        "its columns are not those of its verifying key",
    );
    assert_mentions(
        read(&|moves| moves[28] = 10),
        "a copy is outside the circuit",
    );
    assert_mentions(
        read(&|moves| moves[24] = 2),
        "a copy is outside the circuit",
    );
    assert_mentions(read(&|moves| moves.rotate_left(16)), "canonical order");

    assert_mentions(read(&|moves| moves.copy_within(..8, 8)), "canonical order");

    let configuration = files(&pk)[0].len() - HEADER_LEN - 40;
    let reconfigured = forge(&file, |body| body[configuration] ^= 1);
    assert!(matches!(
        Pk::read::<Loader<2>>(&params, &reconfigured[..]),
        Err(Error::WrongCircuit)
    ));

    let costly = forge_description(&file, "minimum_degree: None", "minimum_degree: Some(1024)");
    assert!(matches!(
        Pk::read::<Loader<2>>(&params, &costly[..]),
        Err(Error::WrongCircuit)
    ));

    let sigma = pk.vk.commitments.values().next().unwrap().to_bytes();
    let negated = forge(&file, |body| {
        let start = body.windows(32).position(|window| window == sigma).unwrap();
        body[start + 31] ^= 0x80;
    });
    assert_mentions(
        Pk::read::<Loader<2>>(&params, &negated[..]),
        "its columns are not those",
    );
}

#[test]
fn a_forged_body_with_wrong_sizes_is_refused() {
    let Setup { params, pk, .. } = Setup::<1>::new(&[vector(0, 0, "a", &[1])]);
    let [verifying, proving] = files(&pk);
    let read = |edit: &dyn Fn(&mut Vec<u8>)| Vk::read(&params, &forge(&verifying, edit)[..]);
    let set = |from_end: usize, number: u32| {
        read(&|body| {
            let start = body.len() - from_end;
            body[start..][..4].copy_from_slice(&number.to_le_bytes());
        })
    };
    // It ends with the count, a column, a row, a length, `L`, the sized label and `S`.
    assert_mentions(set(23, 65537), "the number of committed vectors is 65537");
    assert_mentions(set(11, 0), "outside the committed columns");

    assert_mentions(read(&|body| body.push(0)), "too long for the sizes");
    let longer = forge(&proving, |body| body.push(0));
    assert_mentions(
        Pk::read::<Loader<1>>(&params, &longer[..]),
        "too long for the sizes",
    );

    let len = (1u32 << 26) + 1;
    let huge =
        read(&|body| *body = [&body[..32], &len.to_le_bytes(), &vec![b' '; len as usize]].concat());
    assert_mentions(huge, "description is 67108865, and the limit is 67108864");
}

#[test]
fn a_key_that_could_not_be_read_is_not_written() {
    let (mut vk, mut file) = (setup().pk.vk, Vec::new());
    vk.protocol.system.advice_columns = 65537;
    assert_mentions(vk.write(&mut file), "advice columns is 65537");
    assert!(file.is_empty());
}

#[test]
fn a_failing_reader_or_writer_is_reported() {
    struct Broken;
    impl Read for Broken {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::Error::other("the disk is gone"))
        }
    }
    let Setup { params, pk, .. } = setup();
    assert_error(
        Vk::read(&params, Broken),
        "cannot read or write the key: the disk is gone",
    );
    // The error comes only when the buffer is flushed.
    let full = io::BufWriter::with_capacity(1 << 20, &mut [][..]);
    assert!(matches!(pk.write(full), Err(Error::Io(_))));
}
