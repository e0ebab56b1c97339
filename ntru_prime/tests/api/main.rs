//! The public API, as one binary so that it links once.

mod drbg;
#[cfg(feature = "kem")]
mod kem_traits;
mod kems;
mod known_answers;
mod ring;

use ntru_prime::{Backend, Engine, Multiplier};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

fn rng() -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(4591)
}

fn engines() -> impl Iterator<Item = Engine> {
    let with = |backend| {
        Multiplier::ALL
            .iter()
            .map(move |&m| Engine::new(backend, m))
    };
    Backend::available().flat_map(with)
}
