//! Zakura at its fastest settings, as a worker that the `halo2` and `membership` suites drive.

mod action;
mod cached;
#[path = "../../halo2/src/circuits/lookups.rs"]
mod lookups;
#[path = "../../halo2/src/circuits/merkle.rs"]
mod merkle;

use anyhow::{Result, bail};
use clap::Parser;
use halo2_worker::{MERKLE_DEPTH, Session, Stock, Workload};
// The circuits' names for their front end.
use {halo2_gadgets as gadgets, halo2_proofs as halo2};

use action::Action;
use cached::cached;

halo2_worker::plonk_back_end!(zakura, halo2_proofs, |params: &Params<EqAffine>| {
    params.prepare_zero_checks();
    params.prepare_commitments();
});

/// Reads the name of a step from each line, and answers with one number.
#[derive(Parser)]
struct Arguments {
    workload: Workload,
    /// The Merkle path's depth
    #[arg(long, default_value_t = MERKLE_DEPTH)]
    depth: usize,
    /// The Merkle path's k
    #[arg(long, default_value_t = Workload::Merkle.k())]
    k: u32,
    #[command(flatten)]
    stock: Stock,
}

fn main() -> Result<()> {
    let Arguments {
        workload,
        depth,
        k,
        stock,
    } = Arguments::parse();
    let system = match workload {
        Workload::Orchard => Box::new(Action::random()?),
        _ if cfg!(feature = "sensei") => bail!("Sensei proves Orchard's action alone"),
        Workload::Merkle => zakura::system(cached(merkle::case(depth, k))),
        Workload::Lookups14 | Workload::Lookups17 => {
            zakura::system(cached(lookups::case(workload.k())))
        }
    };
    halo2_worker::serve(Session::new(system, workload.batch_size(), stock))
}
