//! One low-degree test, timed phase by phase.

use std::time::Instant;

use anyhow::Result;
use fri::additive_fft::Plan;
use fri::binary_fields::BinaryField;
use fri::{HashTranscript, Parameters, Prover, Transcript, oracle};
use harness::Column;
use harness::timing::milliseconds;

/// Medians in milliseconds, unless named otherwise.
pub(crate) struct Phases {
    /// From coefficients in host memory to a commitment and a proof there.
    pub(crate) prove: f64,
    /// Encoding the first layer and hashing it into a tree, and nothing else.
    pub(crate) bare: f64,
    pub(crate) verify: f64,
    pub(crate) bytes: f64,
    pub(crate) row: Vec<f64>,
}

pub(crate) fn columns() -> Vec<Column> {
    let times = [
        "encode",
        "encode and hash",
        "fold",
        "open",
        "prove",
        "least",
        "most",
        "verify",
    ];
    let counts = [
        Column::new("size", "bytes", 0),
        Column::new("queries", "", 0),
        Column::new("proven", "bits", 0),
    ];
    times
        .map(|name| Column::new(name, "ms", 2))
        .into_iter()
        .chain(counts)
        .collect()
}

/// Notes when the queries are drawn, which ends the folding.
struct Clocked(HashTranscript, Instant);

impl Transcript for Clocked {
    fn absorb(&mut self, label: &'static str, bytes: &[u8]) {
        self.0.absorb(label, bytes);
    }

    fn squeeze(&mut self, label: &'static str, bytes: &mut [u8]) {
        self.1 = Instant::now();
        self.0.squeeze(label, bytes);
    }
}

/// "encode" is always on the CPU.
pub(crate) fn measure<F: BinaryField>(
    parameters: &Parameters<F>,
    prover: &Prover<F>,
) -> Result<Phases> {
    let rng = &mut rand::rng();
    let (polynomial, plan) = (
        oracle::mask(parameters, rng)?,
        Plan::new(parameters.domain()),
    );
    let rounds = if parameters.domain().log_size() > 18 {
        11
    } else {
        41
    };
    let (mut samples, mut bytes) = (Vec::new(), 0);
    for _ in 0..=rounds {
        let encode = milliseconds(|| Ok(plan.evaluate(&polynomial).map(drop)?))?;
        let bare = milliseconds(|| Ok(prover.commit_oracle(&[&polynomial], rng).map(drop)?))?;

        let start = Instant::now();
        let committed = prover.commit(&[&polynomial], rng)?;
        let (folding, mut transcript) =
            (Instant::now(), Clocked(parameters.transcript(b""), start));
        let proof = prover.prove(&committed, &mut transcript, rng)?;
        let (opened, commitment) = (Instant::now(), committed.commitment().clone());
        drop(committed);
        let spans = [
            transcript.1 - folding,
            opened - transcript.1,
            start.elapsed(),
        ];
        let [fold, open, prove] = spans.map(|span| span.as_secs_f64() * 1e3);

        let verify =
            milliseconds(|| Ok(commitment.verify(&mut parameters.transcript(b""), &proof)?))?;
        bytes = commitment.to_bytes().len() + proof.to_bytes().len();
        samples.push([encode, bare, fold, open, prove, verify]);
    }
    // The first round warms up.
    let ranked = |phase: usize, rank: usize| {
        let mut times: Vec<f64> = samples[1..].iter().map(|sample| sample[phase]).collect();
        times.sort_by(f64::total_cmp);
        times[rank]
    };
    let [encode, bare, fold, open, prove, verify] =
        std::array::from_fn(|phase| ranked(phase, rounds / 2));
    let (bytes, queries, bits) = (
        bytes as f64,
        parameters.queries() as f64,
        parameters.security().proven_bits.floor(),
    );
    let row = vec![
        encode,
        bare,
        fold,
        open,
        prove,
        ranked(4, 0),
        ranked(4, rounds - 1),
        verify,
        bytes,
        queries,
        bits,
    ];
    Ok(Phases {
        prove,
        bare,
        verify,
        bytes,
        row,
    })
}
