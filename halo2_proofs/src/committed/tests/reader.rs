use super::*;
use crate::poly::squeeze;

fn setups() -> [Setup<2>; 2] {
    let vectors = [vector(0, 1, "a", &[1, 2]), vector(1, 0, "b", &[3])];
    [Setup::new(&vectors), Setup::fused(&vectors)]
}

/// What a transcript makes of each element, read as a point or a scalar, and its last challenge.
fn read_all(
    mut transcript: impl TranscriptRead<EqAffine, Challenge255<EqAffine>>,
    is_point: impl Iterator<Item = bool>,
) -> (Vec<Option<String>>, Fp) {
    let mut read = |is_point| match is_point {
        true => transcript
            .read_point()
            .ok()
            .map(|point| format!("{point:?}")),
        false => transcript
            .read_scalar()
            .ok()
            .map(|scalar| format!("{scalar:?}")),
    };
    (is_point.map(&mut read).collect(), squeeze(&mut transcript))
}

#[test]
fn the_layout_says_where_a_proof_has_its_points() {
    for setup in setups() {
        let (proof, layout) = (setup.prove(0).unwrap(), setup.pk.vk.proof_layout(1));
        let kinds = layout
            .iter()
            .flat_map(|&(points, scalars)| [vec![true; points], vec![false; scalars]].concat());
        let (elements, _) = read_all(Blake2bRead::init(&proof[..]), kinds);
        assert_eq!(32 * elements.iter().flatten().count(), proof.len());
    }
}

#[test]
fn it_reads_any_bytes_in_any_order_as_the_plain_transcript_does() {
    for setup in setups() {
        let mut proof = setup.prove(0).unwrap();
        proof[32..64].fill(0);
        proof[64..96].fill(0xff);
        let cases = [
            (1, proof.len()),
            (0, proof.len()),
            (usize::MAX, 500),
            (1, 100),
            (1, 0),
        ];
        for (circuits, len) in cases {
            for period in [1, 2, 5] {
                let kinds = || (0..proof.len() / 32 + 1).map(|i| i % period == 0);
                let ours = read_all(
                    ProofReader::new(&setup.pk.vk, circuits, &proof[..len]),
                    kinds(),
                );
                assert_eq!(ours, read_all(Blake2bRead::init(&proof[..len]), kinds()));
            }
        }
    }
}
