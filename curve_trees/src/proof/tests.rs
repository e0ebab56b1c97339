//! Cheating provers. Each makes real proofs from a false witness, and signs them with a key that
//! it does hold, so that only the check under test stands in its way. Each runs in both systems.

mod existing_keys;
mod false_witness;
mod messages;
mod precheck;
mod scopes;
mod systems;
mod tampering;
pub(super) mod verdicts;

use std::any::Any;
use std::sync::LazyLock;

use ff::Field;
use group::{Curve as _, Group};
use halo2_proofs::circuit::{Layouter, SimpleFloorPlanner, Value};
use halo2_proofs::committed::{self, Opening};
use halo2_proofs::plonk::{self, Circuit, ConstraintSystem};
use halo2_proofs::sumcheck::{self, Ours, ProofWriter};
use halo2_proofs::transcript::{Blake2bWrite, Challenge255};
use pasta_curves::{Fp, Fq};

use super::backend::VerifyingKeys;
use super::half::{HalfProver, HalfVerifier, Step, singly, zkfft};
use super::prover::Witness;
use super::signed::{NOT_IN_TREE, WRONG_ROOT, WRONG_SHAPE, WRONG_STATEMENT};
use super::*;
use crate::circuit::{Config, Level};
use crate::curve::{Bases, NodeCurve, TreeCurve, leaf_generators, slot};
use crate::node::Node;
use crate::nullifier::Scope;
use crate::sigma;
use crate::testing::{key, members, rng, tree};
use crate::{Curve, Pallas, Path, PublicKey, SecretKey, Tree};
pub(super) use existing_keys::torsion;

const BLIND_BITS: usize = Vesta::BLIND_BITS;
const ARITY: usize = 3;
const MESSAGE: &[u8] = b"message";
/// The last leaf's parent has two members and an empty slot.
const MEMBERS: usize = 14;
const MEMBER: usize = 13;
const OUTSIDER: usize = 99;

struct Setup {
    system: System,
    tree: Tree,
    path: Path,
    prover: Prover,
    verifier: Verifier,
}

const SYSTEMS: [System; 2] = [System::SumCheck, System::ZkFft];

fn setup(system: System, tree: Tree, member: &PublicKey) -> Setup {
    let prover = Prover::with_system(tree.root().shape(), system).unwrap();
    Setup {
        system,
        path: tree.path(member).unwrap(),
        verifier: prover.verifier(),
        tree,
        prover,
    }
}

static DEPTH_3: LazyLock<[Setup; 2]> = LazyLock::new(|| {
    SYSTEMS.map(|system| setup(system, tree(ARITY, 3, MEMBERS), &key(MEMBER).public_key()))
});

/// A level, and perhaps one more value in the committed column, just past the vector's rows.
struct Padded<C: NodeCurve>(Level<C>, Option<C::Scalar>);

impl<C: NodeCurve> Circuit<C::Scalar> for Padded<C> {
    type Config = Config;
    type FloorPlanner = SimpleFloorPlanner;

    fn without_witnesses(&self) -> Self {
        Self(self.0.without_witnesses(), None)
    }

    fn configure(meta: &mut ConstraintSystem<C::Scalar>) -> Config {
        Level::<C>::configure(meta)
    }

    fn synthesize(
        &self,
        config: Config,
        mut layouter: impl Layouter<C::Scalar>,
    ) -> Result<(), plonk::Error> {
        layouter.assign_region(
            || "level",
            |mut region| {
                if let Some(value) = self.1.map(Value::known) {
                    // As if the selection ran for one more row.
                    region.assign_advice(|| "", config.slots.column(), ARITY, || value)?;
                    region.assign_advice(
                        || "",
                        config.carry,
                        ARITY + 1,
                        || Value::known(C::Scalar::ZERO),
                    )?;
                }
                self.0.assign(&config, &mut region)
            },
        )
    }
}

/// `None` if the key is of the other system.
fn unchecked_sum_check<C: NodeCurve>(
    half: &dyn HalfProver<C>,
    claims: &Claims<'_, C>,
    levels: &[impl Circuit<C::Scalar> + Sync],
    openings: &[&[Opening<C::Scalar>]],
) -> Option<Vec<u8>> {
    let pk = (half as &dyn Any).downcast_ref()?;
    Some(unchecked_copies(pk, claims, levels, openings))
}

pub(super) fn unchecked_copies<C: TreeCurve>(
    pk: &sumcheck::ProvingKey<C>,
    claims: &Claims<'_, C>,
    circuits: &[impl Circuit<C::Scalar>],
    openings: &[&[Opening<C::Scalar>]],
) -> Vec<u8> {
    let mut writer = claims.start::<Ours, _>(ProofWriter::new());
    let commitments = claims.commitments();
    let commitments = claims.by_circuit(&commitments);
    let written = claims.with_instances(|instances| {
        sumcheck::create_proof_unchecked(
            pk,
            circuits,
            instances,
            openings,
            &commitments,
            rng(5),
            &mut writer,
        )
    });
    written.unwrap();
    writer.finalize()
}

fn unchecked_half<C: Curve + NodeCurve>(
    half: &dyn HalfProver<C>,
    claims: &Claims<'_, C>,
    steps: Vec<Step<C>>,
    padding: Option<C::Scalar>,
) -> Vec<u8> {
    let split = |step: Step<C>| (Padded(step.level, padding), step.opening);
    let (levels, openings): (Vec<_>, Vec<_>) = steps.into_iter().map(split).unzip();
    let openings = singly(&openings);
    unchecked_sum_check(half, claims, &levels, &openings).unwrap_or_else(|| {
        let zkfft::Key { params, key } = (half as &dyn Any).downcast_ref().unwrap();
        let parents: Vec<_> = claims
            .commitments()
            .into_iter()
            .map(|parent| vec![parent])
            .collect();
        let mut writer = claims.start(Blake2bWrite::<_, C, Challenge255<C>>::init(Vec::new()));
        let written = claims.with_instances(|instances| {
            committed::create_proof_unchecked(
                params,
                key,
                &levels,
                instances,
                &openings,
                &parents,
                rng(5),
                &mut writer,
            )
        });
        written.unwrap();
        writer.finalize()
    })
}

impl Setup {
    fn keys(&self) -> &VerifyingKeys<Vesta> {
        self.verifier.keys(self.system).unwrap()
    }

    /// The honest witness, but from the leaf of `key(i)`.
    fn witness(&self, i: usize) -> Witness<Vesta> {
        Witness::new(&self.path, key(i).public_key().0, &mut rng(3))
    }

    fn forge(&self, witness: Witness<Vesta>, key: &SecretKey, padding: Option<Fq>) -> Proof {
        self.forge_in(MESSAGE.into(), witness, key, padding)
    }

    fn forge_in(
        &self,
        context: Context<'_>,
        witness: Witness<Vesta>,
        key: &SecretKey,
        padding: Option<Fq>,
    ) -> Proof {
        let statement = Statement::new(self.system, &self.tree.root(), &witness.points, context);
        let odd = unchecked_half(
            &**self.prover.keys.odd,
            &statement.odd_claims(),
            witness.odd,
            padding,
        );
        let even = &***self.prover.keys.even.as_ref().unwrap();
        let even = unchecked_half(even, &statement.even_claims(), witness.even, None);
        let leaf = sign(
            &statement.seal(&odd, &even),
            key,
            witness.leaf_blind,
            witness.points.nullifier,
        );
        Proof {
            version: Version::of(self.system, context),
            root_hint: self.tree.root().hint(),
            points: witness.points,
            odd,
            even,
            leaf,
        }
    }

    /// Signs an altered proof again, as its maker could.
    fn reseal(&self, proof: &mut Proof, root: &Root, message: &[u8]) {
        let seal = Statement::new(self.system, root, &proof.points, message.into())
            .seal(&proof.odd, &proof.even);
        proof.root_hint = root.hint();
        proof.leaf = sign(&seal, &key(MEMBER), self.witness(MEMBER).leaf_blind, None);
    }

    fn honest(&self) -> Proof {
        self.forge(self.witness(MEMBER), &key(MEMBER), None)
    }

    fn verdict(&self, proof: &Proof) -> Option<&'static str> {
        cause(self.verifier.verify(&self.tree.root(), MESSAGE, proof))
    }

    #[track_caller]
    fn assert_not_in_tree(&self, witness: Witness<Vesta>, signer: usize) {
        assert_eq!(
            self.verdict(&self.forge(witness, &key(signer), None)),
            Some(NOT_IN_TREE)
        );
    }
}

fn sign<C: KeyCurve>(
    seal: &Digest,
    key: &SecretKey<C>,
    blind: C::Scalar,
    nullifier: Option<C>,
) -> Sigma<C> {
    let opening = Opening::with_blind(&[*key.scalar()], blind);
    // Only the bases of the secrets matter to a prover.
    let nullifier = nullifier.map(|nullifier| (Scope::new(b""), nullifier));
    let equations = leaf::equations(&leaf_generators(0), C::identity(), nullifier);
    leaf::sign(seal, &equations, &opening)
}

impl<C: NodeCurve> dyn HalfVerifier<C> {
    fn accepts_one(&self, claims: Claims<'_, C>, proof: &[u8]) -> bool {
        self.accepts(&[(claims, proof)])[0]
    }
}

fn cause<C: KeyCurve>(result: Result<Verified<C>, Error>) -> Option<&'static str> {
    match result {
        Ok(_) => None,
        Err(Error::InvalidProof(cause)) => Some(cause),
        Err(other) => panic!("{other}"),
    }
}

fn mirror<C: TreeCurve>(point: C) -> C {
    (-Bases::<C>::get().offset.to_curve().double() - point).to_affine()
}

#[test]
fn the_cheats_harness_is_accepted_when_it_is_honest() {
    for s in &*DEPTH_3 {
        let mut proof = s.forge(s.witness(MEMBER), &key(MEMBER), Some(Fq::from(7)));
        assert_eq!(s.verdict(&proof), None);
        s.reseal(&mut proof, &s.tree.root(), MESSAGE);
        assert_eq!(s.verdict(&proof), None);
    }
}

/// With a generator that repeats, the secrets alone must keep the blinds unknown and apart.
#[test]
fn the_blinds_depend_on_the_key_and_the_path() {
    for s in &*DEPTH_3 {
        let blinding = |path: &Path, i| {
            let proof = s.prover.prove(path, &key(i), MESSAGE, rng(0)).unwrap();
            proof.points.leaf - key::<Vesta>(i).public_key().0
        };
        let grown = tree::<Vesta>(ARITY, 3, MEMBERS + 4)
            .path(&key(MEMBER).public_key())
            .unwrap();
        assert_ne!(blinding(&s.path, MEMBER), blinding(&s.path, MEMBER - 1));
        assert_ne!(blinding(&s.path, MEMBER), blinding(&grown, MEMBER));
    }
}
