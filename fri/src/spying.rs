//! What a curious verifier can read off a proof, and a generator that has failed.

use std::convert::Infallible;

use binary_fields::BinaryField;
use rand_core::{TryCryptoRng, TryRng, utils};

use crate::oracle::Cap;
use crate::transcript::positions;
use crate::verifier::{points_of, read_oracle};
use crate::wire::{PROOF, Reader, elements, header};
use crate::{HashTranscript, Parameters, Proof, Transcript};

/// Gives one byte for ever.
pub(crate) struct Stuck(pub(crate) u8);

impl TryRng for Stuck {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        utils::next_word_via_fill(self)
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        utils::next_word_via_fill(self)
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        bytes.fill(self.0);
        Ok(())
    }
}

impl TryCryptoRng for Stuck {}

/// A verifier's transcript that keeps every message and challenge. It gives no history digest.
pub(crate) struct Spy {
    transcript: HashTranscript,
    before_queries: Option<HashTranscript>,
    log: Vec<(&'static str, Vec<u8>)>,
}

/// The queried points, and for each committed polynomial its values there.
pub(crate) struct Queried<F> {
    pub(crate) xs: Vec<F>,
    pub(crate) columns: Vec<Vec<F>>,
}

impl Transcript for Spy {
    fn absorb(&mut self, label: &'static str, bytes: &[u8]) {
        self.transcript.absorb(label, bytes);
        self.log.push((label, bytes.to_vec()));
    }

    fn squeeze(&mut self, label: &'static str, bytes: &mut [u8]) {
        if label == "queries" {
            self.before_queries = Some(self.transcript.clone());
        }
        self.transcript.squeeze(label, bytes);
        self.log.push((label, bytes.to_vec()));
    }
}

impl Spy {
    pub(crate) fn new(transcript: HashTranscript) -> Self {
        Self {
            transcript,
            before_queries: None,
            log: Vec::new(),
        }
    }

    fn all(&self, label: &str) -> impl Iterator<Item = &[u8]> {
        let entries = self.log.iter().filter(move |entry| entry.0 == label);
        entries.map(|entry| &entry.1[..])
    }

    /// The first message or challenge with this label.
    pub(crate) fn elements<F: BinaryField>(&self, label: &str) -> Vec<F> {
        elements(self.all(label).next().unwrap())
    }

    /// Reads the oracles' leaves, which follow the last polynomial, in a proof that it has watched.
    pub(crate) fn queried<F: BinaryField>(
        &self,
        parameters: &Parameters<F>,
        proof: &Proof,
    ) -> Queried<F> {
        let shape = parameters.first().shape;
        let mut transcript = self.before_queries.clone().unwrap();
        let leaves = positions(&mut transcript, parameters.queries(), shape.leaves);

        let last = self.all("last polynomial").next().unwrap();
        let start = proof.0.windows(last.len()).position(|bytes| bytes == last);
        let mut bytes = header(&PROOF, parameters.fingerprint());
        bytes.extend(&proof.0[start.unwrap() + last.len()..]);
        let mut reader =
            Reader::after_header(&PROOF, "", parameters.fingerprint(), &bytes).unwrap();

        let widths = self.all("widths").next().unwrap().as_chunks().0;
        let mut columns = Vec::new();
        for (&width, cap) in widths.iter().zip(self.all("oracle")) {
            let cap = Cap::from_bytes(parameters, u64::from_le_bytes(width) as usize, cap).unwrap();
            columns.extend(read_oracle(parameters, 0, &cap, &leaves, &mut reader).unwrap());
        }
        let xs = points_of(&leaves, shape.coset).map(|i| parameters.domain().point(i));
        Queried {
            xs: xs.collect(),
            columns,
        }
    }
}
