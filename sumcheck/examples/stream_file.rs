//! Proves the inner product of two columns that stay in a file, in 16 MB of memory.
//!
//! Run it with `cargo run --release -p sumcheck --example stream_file -- [FILE]`. A row of the file
//! is two little-endian `u64`s. With no file, it makes a temporary one of 2^22 rows.

use std::error::Error;
use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::process::ExitCode;

use ff::Field;
use pasta_curves::Fp;
use sumcheck::{Blake2bTranscript, Column, Polynomial, Prover, Witness, reduce};

const ROW_BYTES: u64 = 16;
const MEMORY: u64 = 16_000_000;

fn main() -> ExitCode {
    let Err(error) = run() else {
        return ExitCode::SUCCESS;
    };
    eprintln!("error: {error}");
    ExitCode::FAILURE
}

fn run() -> Result<(), Box<dyn Error>> {
    let file = match std::env::args_os().nth(1) {
        Some(path) => {
            File::open(&path).map_err(|e| format!("cannot open {}: {e}", path.display()))?
        }
        None => sample_file()?,
    };
    let metadata = file.metadata()?;
    if !metadata.is_file() {
        return Err("the input is read several times, so it must be a regular file".into());
    }
    let bytes = metadata.len();
    if bytes == 0 || bytes % ROW_BYTES != 0 {
        return Err(format!("{bytes} bytes are not one or more rows of {ROW_BYTES}").into());
    }
    let variables = (bytes / ROW_BYTES).next_power_of_two().ilog2() as usize;
    let witness = || {
        Witness::stream(|rows, buffers| {
            let [a, b] = buffers else {
                unreachable!("the polynomial has two columns")
            };
            read_rows(&file, rows, [a.u64(), b.u64()])
        })
    };

    let (prover, polynomial) = (
        Prover::new().memory(MEMORY),
        Polynomial::product(variables, 2)?,
    );
    let sum: Fp = prover.sum(&polynomial, witness())?;
    let claim = polynomial.sums_to(sum);
    // The file's hash stands in for a commitment to the columns.
    let mut transcript = Blake2bTranscript::new(b"sumcheck/examples/stream_file");
    transcript.absorb_bytes(hash(&file)?.as_bytes());
    let proof = prover
        .prove(&claim, witness(), &mut transcript.clone())?
        .proof;
    println!("the sum of {} products is {sum:?}", bytes / ROW_BYTES);
    println!("proved with {} bytes", proof.to_bytes().len());

    let left = reduce(&claim, &proof, &mut transcript)?;
    let evaluations = evaluate(&file, left.point())?;
    left.verify(&evaluations)?;
    println!("verified");
    Ok(())
}

/// Rows past the end of the file are zero.
fn read_rows(mut file: &File, rows: Range<u64>, [a, b]: [&mut [u64]; 2]) -> io::Result<()> {
    let length = (rows.end - rows.start) * ROW_BYTES;
    let mut bytes = Vec::with_capacity(length as usize);
    file.seek(SeekFrom::Start(rows.start * ROW_BYTES))?;
    file.take(length).read_to_end(&mut bytes)?;
    bytes.resize(length as usize, 0);
    let rows = bytes.as_chunks().0.as_chunks().0;
    for ((a, b), row) in a.iter_mut().zip(b).zip(rows) {
        [*a, *b] = row.map(u64::from_le_bytes);
    }
    Ok(())
}

/// Both columns at the point, from one pass in square-root space.
fn evaluate(file: &File, point: &[Fp]) -> Result<[Fp; 2], Box<dyn Error>> {
    let (low, high) = point.split_at(point.len() / 2);
    let [mut a, mut b] = [(); 2].map(|()| vec![0; 1 << low.len()]);
    let mut partial = [(); 2].map(|()| Vec::new());
    for piece in 0..1 << high.len() {
        let rows = piece << low.len()..(piece + 1) << low.len();
        read_rows(file, rows, [&mut a, &mut b])?;
        for (partial, values) in partial.iter_mut().zip([&a, &b]) {
            partial.push(Column::U64(values).evaluate(low)?);
        }
    }
    let mut evaluations = [Fp::ZERO; 2];
    for (evaluation, partial) in evaluations.iter_mut().zip(&partial) {
        *evaluation = Column::Field(partial).evaluate(high)?;
    }
    Ok(evaluations)
}

fn hash(mut file: &File) -> io::Result<blake2b_simd::Hash> {
    let mut state = blake2b_simd::State::new();
    file.rewind()?;
    io::copy(&mut file, &mut state)?;
    Ok(state.finalize())
}

fn sample_file() -> io::Result<File> {
    let mut writer = BufWriter::new(tempfile::tempfile()?);
    for i in 0..2u64 << 22 {
        writer.write_all(&i.wrapping_mul(0x9e37_79b9_7f4a_7c15).to_le_bytes())?;
    }
    Ok(writer.into_inner()?)
}
