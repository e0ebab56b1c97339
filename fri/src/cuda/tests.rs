//! The device's proofs are byte for byte the CPU's, on the stand-in and on a real card.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use additive_fft::Domain;
use binary_fields::*;
use rand_chacha::ChaCha8Rng;
use rand_core::SeedableRng;

use super::emulator::Emulator;
use super::{Device, Gpu, KERNELS, driver, source};
use crate::cheating::random;
use crate::{Builder, Error, Hash, Parameters, Prover};

type Load<'a> = &'a dyn Fn(&str) -> Arc<dyn Device>;

/// Returns the size of the commitment and the proof.
fn proves_as_the_cpu<F: BinaryField>(
    device: &Arc<dyn Device>,
    builder: Builder<F>,
    lengths: &[usize],
) -> usize {
    let parameters = builder.build().unwrap();
    let polynomials: Vec<_> = lengths
        .iter()
        .map(|&length| random::<F>(length, length as u64))
        .collect();
    let polynomials: Vec<_> = polynomials
        .iter()
        .map(|polynomial| &polynomial[..])
        .collect();
    let run = |prover: Prover<F>| {
        let (mut rng, mut transcript) = (ChaCha8Rng::seed_from_u64(1), parameters.transcript(b""));
        let committed = prover.commit(&polynomials, &mut rng).unwrap();
        let (_, proof) = prover
            .open(&committed, &random(1, 2), &mut transcript, &mut rng)
            .unwrap();
        [committed.commitment().to_bytes(), proof.to_bytes()].concat()
    };
    let expected = run(Prover::new(&parameters));
    assert!(
        run(Prover::on_device(&parameters, device.clone()).unwrap()) == expected,
        "{builder:?}"
    );
    expected.len()
}

fn hides_as_the_cpu<F: BinaryField>(device: &Arc<dyn Device>, builder: Builder<F>) {
    let on_cpu = builder.build_hiding(1).unwrap();
    let mut on_device = on_cpu.clone();
    on_device.prover = Prover::on_device(on_cpu.parameters(), device.clone()).unwrap();
    let [expected, actual] = [on_cpu, on_device].map(|scheme| {
        let rng = &mut ChaCha8Rng::seed_from_u64(1);
        let (commitment, shares) = scheme.deal(&random(3, 5), &[F::ONE], b"", rng).unwrap();
        (commitment.to_bytes(), shares)
    });
    assert!(actual == expected, "{builder:?}");
}

fn field_matches<F: BinaryField>(load: Load<'_>) {
    let device = load(&source::<F>());
    let general = Domain::new(&random::<F>(9, 3), random(1, 4)[0]).unwrap();
    for hash in [Hash::Blake3, Hash::Sha3] {
        let base = |degree_bound| {
            Parameters::<F>::builder(degree_bound)
                .security_bits(20)
                .hash(hash)
        };
        proves_as_the_cpu(&device, base(1).cap_height(12), &[1]);
        proves_as_the_cpu(
            &device,
            base(200).folding(2, 4).last_length(3).cap_height(0),
            &[200, 7],
        );
        proves_as_the_cpu(
            &device,
            base(128)
                .domain(general.clone())
                .last_length(1)
                .zero_knowledge(true),
            &[100],
        );
        hides_as_the_cpu(&device, base(3).last_length(4));
        // Leaves of up to eleven BLAKE3 chunks, and of whole numbers of SHA-3 blocks.
        for count in [2, 4, 5, 8, 11, 17] {
            let salted = base(16)
                .blowup(2)
                .folding(16, 2)
                .zero_knowledge(count % 2 == 1 && count < 17);
            proves_as_the_cpu(&device, salted, &vec![16; count]);
        }
    }
}

fn every_field_matches(load: Load<'_>) {
    field_matches::<Gf128>(load);
    field_matches::<Gf192>(load);
    field_matches::<Gf256>(load);
    field_matches::<Preon192>(load);
    field_matches::<Preon256>(load);
    field_matches::<Preon320>(load);
}

#[test]
fn the_kernels_on_the_host_give_the_cpus_proofs() {
    every_field_matches(&|source| Arc::new(Emulator::compile(source)));
}

#[test]
fn little_more_than_the_proof_comes_back() {
    let emulator = Emulator::compile(&source::<Gf256>());
    let downloaded = emulator.downloaded_words.clone();
    let sent = proves_as_the_cpu(&(Arc::new(emulator) as _), Parameters::l3(), &[1 << 12]);
    assert!(8 * downloaded.load(Relaxed) < sent + sent / 10);
}

#[test]
fn kernels_of_another_field_are_noticed() {
    let device = Arc::new(Emulator::compile(&source::<Preon256>()));
    let error = Prover::on_device(&Parameters::l3().build().unwrap(), device).unwrap_err();
    assert_eq!(
        error.to_string(),
        "the GPU failed: its products in Gf256 differ from the CPU's"
    );
}

#[test]
fn a_missing_card_is_an_error() {
    assert!(matches!(Gpu::open(usize::MAX), Err(Error::NoGpu { .. })));
}

#[test]
#[ignore = "needs NVRTC"]
fn nvrtc_compiles_the_kernels() {
    let sources = [
        source::<Gf128>,
        source::<Gf192>,
        source::<Gf256>,
        source::<Preon192>,
        source::<Preon256>,
        source::<Preon320>,
    ];
    for source in sources {
        let ptx = driver::compile(&source(), 9).unwrap().to_src();
        assert!(
            KERNELS
                .iter()
                .all(|name| ptx.contains(&format!(".entry {name}(")))
        );
    }
}

#[test]
#[ignore = "needs an NVIDIA card"]
fn a_real_card_gives_the_cpus_proofs() {
    let gpu = Gpu::open(0).unwrap();
    let load = |source: &str| gpu.load(source).unwrap();
    every_field_matches(&load);
    proves_as_the_cpu(&load(&source::<Gf256>()), Parameters::l3(), &[1 << 12]);
    proves_as_the_cpu(&load(&source::<Preon320>()), Parameters::l5(), &[1 << 16]);
}
