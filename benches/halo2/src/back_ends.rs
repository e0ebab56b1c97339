//! The Halo2 back ends that this program holds: our two, and Zcash's.

use std::process::Command;

use anyhow::Result;
use clap::ValueEnum;
use halo2_worker::{MERKLE_DEPTH, Session, Side, Stock, System, Worker, Workload, name};
use harness::Options;

use crate::circuits::{action_case, lookups, merkle};
use crate::sumcheck;

halo2_worker::plonk_back_end!(ours, halo2_proofs, |_| ());
halo2_worker::plonk_back_end!(upstream, upstream, |_| ());

#[derive(Clone, Copy, ValueEnum)]
pub enum BackEnd {
    Ours,
    Sumcheck,
    Upstream,
}

impl BackEnd {
    /// Starts this program again, to [`serve`](Self::serve).
    pub fn spawn(
        self,
        workload: Workload,
        stock: &Stock,
        options: &Options,
    ) -> Result<Box<dyn Side>> {
        let mut command = Command::new(std::env::current_exe()?);
        command.args(["halo2-worker", &name(&self), &name(&workload)]);
        stock.pass_to(&mut command);
        options.pass_to(&mut command);
        Ok(Box::new(Worker::spawn(&mut command)?))
    }

    pub fn serve(self, workload: Workload, stock: Stock) -> Result<()> {
        let system = self.system(workload);
        halo2_worker::serve(Session::new(system, workload.batch_size(), stock))
    }

    fn system(self, workload: Workload) -> Box<dyn System> {
        use Workload::{Lookups14, Lookups17, Merkle, Orchard};
        let k = workload.k();
        match (self, workload) {
            (Self::Ours, Merkle) => ours::system(merkle::case(MERKLE_DEPTH, k)),
            (Self::Ours, Orchard) => ours::system(action_case()),
            (Self::Ours, Lookups14 | Lookups17) => ours::system(lookups::case(k)),
            (Self::Sumcheck, Merkle) => sumcheck::system(merkle::case(MERKLE_DEPTH, k)),
            (Self::Sumcheck, Orchard) => sumcheck::system(action_case()),
            (Self::Sumcheck, Lookups14 | Lookups17) => sumcheck::system(lookups::case(k)),
            (Self::Upstream, Merkle) => upstream::system(merkle::case(MERKLE_DEPTH, k)),
            (Self::Upstream, Orchard) => upstream::system(action_case()),
            (Self::Upstream, Lookups14 | Lookups17) => upstream::system(lookups::case(k)),
        }
    }
}
