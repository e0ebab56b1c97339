//! Lets a proving key keep a circuit's configuration, as Zakura's own Orchard circuit does.

use halo2_proofs::circuit::Layouter;
use halo2_proofs::pasta::Fp;
use halo2_proofs::plonk::{Circuit, CircuitConfigCache, ConstraintSystem, Error};
use halo2_worker::Case;

pub struct Cached<C>(C);

pub fn cached<C>(case: Case<C, Fp>) -> Case<Cached<C>, Fp> {
    Case {
        k: case.k,
        circuit: Cached(case.circuit),
        instance: case.instance,
    }
}

impl<C: Circuit<Fp, Config: Send + Sync + 'static>> Circuit<Fp> for Cached<C> {
    type Config = C::Config;
    type FloorPlanner = C::FloorPlanner;

    const CACHE_CONFIGURATION: bool = true;

    fn without_witnesses(&self) -> Self {
        Self(self.0.without_witnesses())
    }

    fn configure(meta: &mut ConstraintSystem<Fp>) -> C::Config {
        C::configure(meta)
    }

    fn cache_configuration(config: &C::Config) -> Option<CircuitConfigCache> {
        Some(CircuitConfigCache::new(config.clone()))
    }

    fn configuration_from_cache(cache: &CircuitConfigCache) -> Option<C::Config> {
        cache.clone_config()
    }

    fn synthesize(&self, config: C::Config, layouter: impl Layouter<Fp>) -> Result<(), Error> {
        self.0.synthesize(config, layouter)
    }
}
