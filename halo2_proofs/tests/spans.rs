//! In a process of its own, since `tracing` caches each span's interest globally.

use std::sync::{Arc, Mutex};

use halo2_proofs::circuit::{Layouter, SimpleFloorPlanner, Value};
use halo2_proofs::committed::{self, CommittedColumn, Opening};
use halo2_proofs::pasta::{EqAffine, Fp};
use halo2_proofs::plonk::{Circuit, ConstraintSystem, Error};
use halo2_proofs::poly::commitment::Params;
use halo2_proofs::sumcheck;
use halo2_proofs::transcript::Blake2bWrite;
use tracing::span::{Attributes, Id};
use tracing_subscriber::layer::{Context, SubscriberExt};
use tracing_subscriber::{Layer, Registry};

struct One;

impl Circuit<Fp> for One {
    type Config = CommittedColumn;
    type FloorPlanner = SimpleFloorPlanner;

    fn without_witnesses(&self) -> Self {
        Self
    }

    fn configure(meta: &mut ConstraintSystem<Fp>) -> CommittedColumn {
        let column = meta.advice_column();
        CommittedColumn::configure(meta, column)
    }

    fn synthesize(
        &self,
        column: CommittedColumn,
        mut layouter: impl Layouter<Fp>,
    ) -> Result<(), Error> {
        let one = [Value::known(Fp::one())];
        layouter.assign_region(
            || "",
            |mut region| column.load(&mut region, 0, "", &one).map(drop),
        )
    }
}

/// Each span's path from its root.
struct Paths(Arc<Mutex<Vec<String>>>);

impl Layer<Registry> for Paths {
    fn on_new_span(&self, _: &Attributes<'_>, id: &Id, context: Context<'_, Registry>) {
        let scope = context.span_scope(id).unwrap().from_root();
        let names: Vec<_> = scope.map(|span| span.name()).collect();
        self.0.lock().unwrap().push(names.join("/"));
    }
}

#[test]
fn the_provers_phases_are_spans_under_one_parent() {
    let paths = Arc::default();
    tracing::subscriber::with_default(Registry::default().with(Paths(Arc::clone(&paths))), || {
        let params = Params::<EqAffine>::new(3);
        let vk = committed::keygen_vk(&params, &One).unwrap();
        let pk = committed::keygen_pk(&params, vk, &One).unwrap();
        let (openings, writer) = (
            [Opening::with_blind(&[Fp::one()], Fp::one())],
            &mut Blake2bWrite::init(Vec::new()),
        );
        committed::create_proof(
            &params,
            &pk,
            &[One],
            &[&[]],
            &[&openings],
            rand::rng(),
            writer,
        )
        .unwrap();
    });
    let phases = [
        "synthesize",
        "check_witness",
        "advice",
        "lookups",
        "products",
        "quotient",
        "opening",
        "inner_product",
        "link",
    ];
    let expected = ["keygen_vk", "keygen_pk", "create_proof"]
        .map(String::from)
        .into_iter();
    let expected: Vec<_> = expected
        .chain(phases.map(|phase| format!("create_proof/{phase}")))
        .collect();
    assert_eq!(*paths.lock().unwrap(), expected);
}

#[test]
fn so_are_those_of_the_sum_check_prover() {
    let paths = Arc::default();
    tracing::subscriber::with_default(Registry::default().with(Paths(Arc::clone(&paths))), || {
        let pk = sumcheck::keygen_pk(sumcheck::keygen_vk::<EqAffine>(&One).unwrap(), &One).unwrap();
        let openings = [Opening::with_blind(&[Fp::one()], Fp::one())];
        let writer = &mut sumcheck::ProofWriter::new();
        sumcheck::create_proof(&pk, &[One], &[&[]], &[&openings], rand::rng(), writer).unwrap();
    });
    let phases = [
        "synthesize",
        "advice",
        "lookups",
        "sum_check",
        "cross_terms",
        "halving",
    ];
    let paths = paths.lock().unwrap();
    assert_eq!(paths[..3], ["keygen_vk", "keygen_pk", "create_proof"]);
    assert_eq!(
        paths[3..],
        phases.map(|phase| format!("create_proof/{phase}"))
    );
}
