//! Joint proofs among 2^32, beside an ordinary one: several members, a sum and a quota.

use std::rc::Rc;

use anyhow::Result;
use curve_trees::joint::{Proof, Prover, Signer, Terms};
use curve_trees::{Context, Ed25519, KeyCurve, Leaf, Secp256k1, SecretKey, Shape, System, Vesta};
use halo2_worker::System as _;
use harness::timing::medians_by_index;
use harness::{Column, Report, Table, Target};

use crate::member::{Member, full_path};

const LABELS: [&str; 7] = [
    "1 member, as an ordinary proof",
    "2 members",
    "16 members",
    "128 members",
    "a sum over 1 member",
    "a sum over 16 members",
    "use 3 of a quota of 2^32",
];

/// Proves to bytes, and verifies from them.
struct Row {
    prove: Box<dyn Fn() -> Result<Vec<u8>>>,
    verify: Box<Verify>,
}

type Verify = dyn Fn(&[u8]) -> Result<()>;

pub fn run(report: &mut Report) -> Result<()> {
    of_kind::<Vesta>(report)?;
    of_kind::<Secp256k1>(report)?;
    of_kind::<Ed25519>(report)
}

fn of_kind<C: KeyCurve>(report: &mut Report) -> Result<()> {
    let shape = Shape::for_capacity(1 << 32)?;
    let sum = Terms::default().at_least(1);
    let rows = [
        ordinary::<C>(shape)?,
        joint::<C>(shape, 2, Terms::default())?,
        joint::<C>(shape, 16, Terms::default())?,
        joint::<C>(shape, 128, Terms::default())?,
        joint::<C>(shape.with_weights(), 1, sum.clone())?,
        joint::<C>(shape.with_weights(), 16, sum)?,
        joint::<C>(shape, 1, Terms::default().with_quota(1 << 32).on_use(3))?,
    ];
    let proofs = rows.iter().map(|row| (row.prove)());
    let proofs = proofs.collect::<Result<Vec<_>>>()?;
    let prove = medians_by_index::<7>(15, |i| (rows[i].prove)().map(drop))?;
    let verify = medians_by_index::<7>(61, |i| (rows[i].verify)(&proofs[i]))?;
    let bytes: Vec<_> = proofs.iter().map(|proof| proof.len() as f64).collect();

    let kind = C::KIND;
    let columns = [
        Column::new("prove", "ms", 1),
        Column::new("verify", "ms", 2),
        Column::new("size", "bytes", 0),
    ];
    let title = format!("Joint proofs among 2^32 {kind} keys, with nullifiers");
    let mut table = Table::new(format!("joint-{kind}"), title, &columns);
    for (i, label) in LABELS.into_iter().enumerate() {
        table.push(label, &[prove[i], verify[i], bytes[i]]);
    }
    report.add(table);

    let (one, sixteen, quota) = (0, 2, 6);
    let further = [(1, 2.0), (2, 16.0), (3, 128.0)];
    let further = further.map(|(row, members)| (bytes[row] - bytes[one]) / (members - 1.0));
    let target =
        |most, what: &str, actual| Target::at_most(most, format!("{kind}: {what}"), actual);
    report.expect([
        target(
            520.0,
            "bytes for each further member",
            further.into_iter().fold(0.0, f64::max),
        ),
        target(11_000.0, "bytes for sixteen", bytes[sixteen]),
        target(6.0, "proving sixteen over one", prove[sixteen] / prove[one]),
        target(
            3.0,
            "verifying sixteen over one",
            verify[sixteen] / verify[one],
        ),
        target(700.0, "bytes for a quota", bytes[quota] - bytes[one]),
    ]);
    Ok(())
}

fn ordinary<C: KeyCurve>(shape: Shape) -> Result<Row> {
    let mut member = Member::<C>::new(shape, System::SumCheck)?;
    member.make_keys()?;
    let prover = Rc::new(member);
    let verifier = prover.clone();
    Ok(Row {
        prove: Box::new(move || prover.prove()),
        verify: Box::new(move |proof| verifier.verify(proof)),
    })
}

/// The members share a path. That saves them nothing, since each blinds and proves it anew.
fn joint<C: KeyCurve>(shape: Shape, members: usize, terms: Terms) -> Result<Row> {
    let keys: Vec<_> = (0..members)
        .map(|_| SecretKey::<C>::generate(rand::rng()))
        .collect();
    let leaves: Vec<Leaf<C>> = keys.iter().map(|key| key.public_key().into()).collect();
    let path = full_path(shape, &leaves)?;
    let prover = Prover::new(shape)?;
    let (root, verifier, asked) = (path.root(), prover.verifier(), terms.clone());
    let context = Context::new(b"compare").in_scope(b"a poll");
    Ok(Row {
        prove: Box::new(move || {
            let signers: Vec<_> = keys.iter().map(|key| Signer::new(&path, key)).collect();
            Ok(prover
                .prove(&signers, context, &terms, rand::rng())?
                .to_bytes())
        }),
        verify: Box::new(move |proof| {
            verifier.verify(&root, context, &asked, &Proof::from_bytes(proof)?)?;
            Ok(())
        }),
    })
}
