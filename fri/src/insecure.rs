//! The paper's integrated Merkle tree. **Anyone can forge its proofs.** It is here only so that the
//! paper's measurements can be repeated.
//!
//! All layers are under one root, so every folding challenge is known before any layer is fixed.
//! A cheat folds a random word honestly, and then changes one entry of layer 1 under each entry of
//! the last layer so that the last layer is zero. With r rounds a query notices once in 2^(r−1).
//!
//! It takes the domain, the degree bound, the queries and the hash from the parameters. It always
//! folds by 2, down to a constant.

use additive_fft::{Domain, parallel};
use binary_fields::{BinaryField, Kernels};

use crate::error::expect_count;
use crate::hash::Digest;
use crate::transcript::positions;
use crate::wire::{Kind, Reader, element_bytes, header, put_elements};
use crate::{Error, Hash, HashTranscript, Parameters, Transcript};

const FORGEABLE: Kind = Kind(*b"friX", "a proof with an integrated tree");

/// A proof that shows nothing. The sound verifier cannot take it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ForgeableProof(Vec<u8>);

impl ForgeableProof {
    /// Its size in bytes.
    pub fn size(&self) -> usize {
        self.0.len()
    }
}

/// How a fold finds 1/(x₀ + x₁), to draw the line through a pair of values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Inverses {
    /// An inversion for each pair, as in the paper's baseline.
    ForEachPair,
    /// One for each layer, because all its pairs differ by its first basis vector.
    Precomputed,
}

/// Folds a word of values and commits to all its layers at once.
pub fn prove<F: BinaryField>(
    parameters: &Parameters<F>,
    word: &[F],
    inverses: Inverses,
) -> Result<ForgeableProof, Error> {
    expect_count("values", parameters.domain().size(), word.len())?;
    let protocol = Protocol::new(parameters)?;
    let layers = protocol.fold_from(0, word.to_vec(), inverses)?;
    Ok(protocol.commit_and_open(&layers))
}

/// The paper's checks. Passing them means nothing.
pub fn verify<F: BinaryField>(
    parameters: &Parameters<F>,
    proof: &ForgeableProof,
) -> Result<(), Error> {
    let protocol = Protocol::new(parameters)?;
    let mut reader = Reader::after_header(&FORGEABLE, "proof", parameters.fingerprint(), &proof.0)?;
    let (root, constant) = (reader.digests(1)?[0], reader.elements::<F>(1)?[0]);
    for mut index in protocol.queries(&root, constant) {
        let pair = reader.elements::<F>(2)?;
        let mut digest = digest_padded(protocol.hash, element_bytes(&pair));
        let mut value = protocol.rounds[0].fold_pair(index, &pair);
        for height in 1..parameters.domain().log_size() {
            let (side, mut digests, mut values) = (index % 2, [digest; 2], [value; 2]);
            digests[1 - side] = reader.digests(1)?[0];
            index /= 2;
            let round = protocol.rounds.get(height);
            if let Some(round) = round {
                values[1 - side] = reader.elements(1)?[0];
                value = round.fold_pair(index, &values);
            }
            let mut bytes = Vec::new();
            put_children(&mut bytes, &digests, round.map_or(&[], |_| &values));
            digest = digest_padded(protocol.hash, bytes);
        }
        if digest != root {
            return Err(Error::WrongOpening { oracle: 0 });
        }
        if value != constant {
            return Err(Error::WrongLastPolynomial);
        }
    }
    reader.finish()
}

struct Protocol<'a, F: BinaryField> {
    parameters: &'a Parameters<F>,
    hash: Hash,
    rounds: Vec<Round<F>>,
    transcript: HashTranscript,
}

struct Round<F> {
    domain: Domain<F>,
    challenge: F,
    inverse: F,
}

impl<F: BinaryField> Round<F> {
    /// The line through pair `index`, at the challenge.
    fn fold_pair(&self, index: usize, pair: &[F]) -> F {
        pair[0]
            + (pair[0] + pair[1]) * (self.challenge + self.domain.point(2 * index)) * self.inverse
    }

    fn fold(&self, word: &[F], inverses: Inverses) -> Result<Vec<F>, Error> {
        let kernels = Kernels::best();
        let halved = Domain::new(
            &self.domain.basis()[1..],
            self.domain.shift() + self.challenge,
        )?;
        let mut folded = halved.points()?;
        parallel::for_each_piece([&mut folded], 64, 3 * F::BYTES, &|first, [folded]| {
            let pairs = word[2 * first..].chunks_exact(2).take(folded.len());
            let (lows, rises): (Vec<F>, Vec<F>) =
                pairs.map(|pair| (pair[0], pair[0] + pair[1])).unzip();
            kernels.mul(folded, &rises);
            match inverses {
                Inverses::Precomputed => kernels.scale(folded, self.inverse),
                Inverses::ForEachPair => {
                    for (i, value) in (first..).zip(&mut *folded) {
                        let run = self.domain.point(2 * i) + self.domain.point(2 * i + 1);
                        *value *= run.invert().expect("the points differ");
                    }
                }
            }
            kernels.add(folded, &lows);
        });
        Ok(folded)
    }
}

impl<'a, F: BinaryField> Protocol<'a, F> {
    fn new(parameters: &'a Parameters<F>) -> Result<Self, Error> {
        let bound = parameters.degree_bound();
        expect_count(
            "coefficients, a power of two,",
            bound.next_power_of_two(),
            bound,
        )?;
        let mut transcript = parameters.transcript(b"integrated tree");
        let domains = std::iter::successors(Some(parameters.domain().clone()), Domain::halved);
        let round = |domain: Domain<F>| Round {
            challenge: transcript.challenge("fold"),
            inverse: domain.basis()[0].invert().expect("a basis has no zero"),
            domain,
        };
        let rounds = domains.take(bound.ilog2() as usize).map(round).collect();
        Ok(Self {
            parameters,
            hash: parameters.first().shape.hash,
            rounds,
            transcript,
        })
    }

    /// This layer and all after it.
    fn fold_from(
        &self,
        layer: usize,
        word: Vec<F>,
        inverses: Inverses,
    ) -> Result<Vec<Vec<F>>, Error> {
        let mut layers = vec![word];
        for (i, round) in self.rounds[layer..].iter().enumerate() {
            layers.push(round.fold(&layers[i], inverses)?);
        }
        Ok(layers)
    }

    fn queries(&self, root: &Digest, constant: F) -> Vec<usize> {
        let mut transcript = self.transcript.clone();
        transcript.absorb("root", root);
        transcript.absorb("constant", &constant.to_bytes());
        positions(
            &mut transcript,
            self.parameters.queries(),
            self.parameters.domain().size() / 2,
        )
    }

    fn commit_and_open(&self, layers: &[Vec<F>]) -> ForgeableProof {
        let (layers, last) = layers.split_at(self.rounds.len());
        // The nodes of height h lie beside the values of layer h.
        let values = |height: usize| layers.get(height).map_or(&[][..], |layer| layer);
        let mut tree = vec![Vec::new()];
        for height in 0..self.parameters.domain().log_size() {
            let mut level = vec![[0; 32]; layers[0].len() >> (height + 1)];
            parallel::for_each_piece([&mut level], 32, 128, &|first, [digests]| {
                let mut bytes = Vec::new();
                for i in first..first + digests.len() {
                    let start = bytes.len();
                    put_children(&mut bytes, pair(&tree[height], i), pair(values(height), i));
                    bytes.resize(start + self.hash.padded(bytes.len() - start), 0);
                }
                self.hash.digest_many(&bytes, digests);
            });
            tree.push(level);
        }
        let (root, constant) = (tree[tree.len() - 1][0], last[0][0]);
        let mut proof = header(&FORGEABLE, self.parameters.fingerprint());
        put_children(&mut proof, &[root], &[constant]);
        for index in self.queries(&root, constant) {
            put_elements(&mut proof, pair(&layers[0], index));
            for (height, level) in tree.iter().enumerate().take(tree.len() - 1).skip(1) {
                let sibling = (index >> (height - 1)) ^ 1;
                let value = values(height).get(sibling..=sibling).unwrap_or_default();
                put_children(&mut proof, &[level[sibling]], value);
            }
        }
        ForgeableProof(proof)
    }
}

fn pair<T>(items: &[T], index: usize) -> &[T] {
    items.get(2 * index..2 * index + 2).unwrap_or_default()
}

fn put_children<F: BinaryField>(bytes: &mut Vec<u8>, digests: &[Digest], values: &[F]) {
    bytes.extend_from_slice(digests.as_flattened());
    put_elements(bytes, values);
}

fn digest_padded(hash: Hash, mut bytes: Vec<u8>) -> Digest {
    bytes.resize(hash.padded(bytes.len()), 0);
    hash.digest(&bytes)
}

#[cfg(test)]
mod tests {
    use additive_fft::Plan;
    use binary_fields::Gf256;

    use super::*;
    use crate::cheating::random;

    /// The paper's rate and its 14 queries, with 8 rounds.
    fn parameters() -> Parameters<Gf256> {
        let basis = Domain::new(&random(13, 1), random(1, 2)[0]).unwrap();
        Parameters::builder(256)
            .domain(basis)
            .queries(14)
            .security_bits(30)
            .build()
            .unwrap()
    }

    #[test]
    fn honest_provers_pass_only_with_a_low_degree() {
        let parameters = parameters();
        let encode = |length| {
            Plan::new(parameters.domain())
                .evaluate(&random(length, 3))
                .unwrap()
        };
        let proof = prove(&parameters, &encode(256), Inverses::Precomputed).unwrap();
        assert_eq!(verify(&parameters, &proof), Ok(()));
        assert_eq!(
            prove(&parameters, &encode(256), Inverses::ForEachPair),
            Ok(proof.clone())
        );
        assert!(matches!(
            crate::Proof::from_bytes(&proof.0),
            Err(Error::WrongKind { .. })
        ));

        let proof = prove(&parameters, &encode(257), Inverses::Precomputed).unwrap();
        assert_eq!(verify(&parameters, &proof), Err(Error::WrongLastPolynomial));
    }

    #[test]
    fn a_random_word_is_accepted_nine_times_in_ten() {
        let parameters = parameters();
        let protocol = Protocol::new(&parameters).unwrap();
        let fold_from = |layer, word| {
            protocol
                .fold_from(layer, word, Inverses::Precomputed)
                .unwrap()
        };
        // How much the first entry under each last entry counts towards it.
        let firsts = (0..1 << 12).map(|i| Gf256::from_u64((i % 128 == 0).into()));
        let weights = fold_from(1, firsts.collect()).pop().unwrap();

        let forge = |seed| {
            let mut layers = fold_from(0, random(1 << 13, seed));
            for (j, weight) in weights.iter().enumerate() {
                let change = layers[8][j] * weight.invert().unwrap();
                layers[1][128 * j] += change;
            }
            let forged = fold_from(1, layers.swap_remove(1));
            layers.splice(1.., forged);
            protocol.commit_and_open(&layers)
        };
        let accepted = (10..50)
            .filter(|&seed| verify(&parameters, &forge(seed)).is_ok())
            .count();
        // (127/128)^14 of 40 is 36.
        assert!(accepted >= 30, "{accepted} of 40");
    }
}
