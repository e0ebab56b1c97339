//! One Orchard action. Zakura keeps the circuit private, so this goes through a bundle of one.

use anyhow::{Context, Result, ensure};
use ff::{Field, PrimeField};
use halo2_proofs::pasta::{EqAffine, Fp};
use halo2_proofs::poly::commitment::Params;
use halo2_worker::{System, Workload, seeded};
use harness::timing::milliseconds;
use orchard::builder::{Builder, BundleType, UnauthorizedBundle};
use orchard::bundle::{Authorized, BatchValidator, BundleVersion, Flags};
use orchard::circuit::{Instance, OrchardCircuitVersion, ProvingKey, VerifyingKey};
use orchard::keys::{FullViewingKey, Scope, SpendAuthorizingKey, SpendingKey};
use orchard::note::{Note, RandomSeed, Rho};
use orchard::tree::{MerkleHashOrchard, MerklePath};
use orchard::value::NoteValue;
use orchard::{Bundle, Proof};
use rand::RngExt;

const VERSION: OrchardCircuitVersion = OrchardCircuitVersion::PostNu6_3;
const SIGNED_MESSAGE: [u8; 32] = [0; 32];
const OTHER_MESSAGE: [u8; 32] = [1; 32];

pub struct Action {
    unproven: UnauthorizedBundle<i64>,
    statement: [Instance; 1],
    signer: SpendAuthorizingKey,
    keys: Option<(ProvingKey, VerifyingKey)>,
    signed: Option<Bundle<Authorized, i64>>,
}

impl Action {
    /// Spends a note and makes another, with the values that the other back ends use.
    pub fn random() -> Result<Self> {
        let rng = &mut seeded();
        let version = BundleVersion::ironwood_v3();
        let spending_key = SpendingKey::from_bytes(rng.random()).unwrap();
        let key = FullViewingKey::from(&spending_key);
        let address = key.address_at(0u32, Scope::External);

        let rho = Rho::from_bytes(&Fp::random(rng).to_repr()).unwrap();
        let seed = RandomSeed::from_bytes(rng.random(), &rho).unwrap();
        let value = NoteValue::from_raw(1_000_000);
        let spent = Note::from_parts(address, value, rho, seed, version.note_version()).unwrap();
        let sibling = |_| MerkleHashOrchard::from_bytes(&Fp::random(rng).to_repr()).unwrap();
        let siblings = std::array::from_fn(sibling);
        let path = MerklePath::from_parts(rng.random(), siblings);
        let anchor = path.root(spent.commitment().into());

        let mut builder = Builder::new(BundleType::UNPADDED, version, Flags::ENABLED, anchor)?;
        builder.add_spend(key, spent, path)?;
        builder.add_output(None, address, NoteValue::from_raw(990_000), [0; 512])?;
        let (unproven, _) = builder.build(rng)?.context("the bundle is empty")?;
        ensure!(unproven.actions().len() == 1, "the bundle is padded");
        Ok(Self {
            statement: [unproven.actions().head.to_instance(Flags::ENABLED, anchor)],
            unproven,
            signer: SpendAuthorizingKey::from(&spending_key),
            keys: None,
            signed: None,
        })
    }

    fn ready(&self) -> Result<&(ProvingKey, VerifyingKey)> {
        self.keys.as_ref().context("there are no keys yet")
    }

    fn prove_with(&self, pk: &ProvingKey) -> Result<Vec<u8>> {
        let witness = self.unproven.authorization();
        let proof = witness.create_proof(pk, &self.statement, rand::rng())?;
        Ok(proof.as_ref().to_vec())
    }

    fn verify_with(&self, vk: &VerifyingKey, proof: &[u8]) -> Result<()> {
        Ok(Proof::new(proof.to_vec()).verify(vk, &self.statement)?)
    }

    /// Whether the signed bundle is valid for the message with each of the proofs.
    fn validate(&self, proofs: &[Vec<u8>], message: [u8; 32]) -> Result<bool> {
        let signed = self.signed.as_ref().context("there is no batch yet")?;
        let mut batch = BatchValidator::new(&self.ready()?.1);
        for proof in proofs {
            let with_proof = |_: &mut (), old: Authorized| {
                Authorized::from_parts(Proof::new(proof.clone()), old.binding_signature().clone())
            };
            let bundle = signed.clone();
            let bundle = bundle.map_authorization(&mut (), |_, _, signature| signature, with_proof);
            batch.add_bundle(&bundle, message)?;
        }
        Ok(batch.validate(rand::rng()))
    }
}

impl System for Action {
    /// Only for the timing: the crate has its parameters built in.
    fn make_params(&mut self) {
        std::hint::black_box(Params::<EqAffine>::new(Workload::Orchard.k()));
    }

    fn make_keys(&mut self) -> Result<()> {
        self.keys = None;
        let pk = ProvingKey::build(VERSION)?;
        pk.prepare_proving();
        let vk = pk.verifying_key();
        vk.prepare_batch_validation();
        self.keys = Some((pk, vk));
        Ok(())
    }

    fn prove(&self) -> Result<Vec<u8>> {
        self.prove_with(&self.ready()?.0)
    }

    fn verify(&self, proof: &[u8]) -> Result<()> {
        self.verify_with(&self.ready()?.1, proof)
    }

    fn prepare_batches(&mut self) -> Result<()> {
        let unproven = self.unproven.clone();
        let proven = unproven.create_proof(&self.ready()?.0, rand::rng())?;
        let signers = std::slice::from_ref(&self.signer);
        self.signed = Some(proven.apply_signatures(rand::rng(), SIGNED_MESSAGE, signers)?);
        Ok(())
    }

    fn verify_batch(&self, proofs: &[Vec<u8>]) -> Result<()> {
        ensure!(self.validate(proofs, SIGNED_MESSAGE)?, "a batch is refused");
        Ok(())
    }

    /// Zakura's only batch checks the bundles' signatures first, which the other sides need not do.
    /// With another message it stops after them, so that run's time is taken off.
    fn time_batch(&self, proofs: &[Vec<u8>]) -> Result<f64> {
        let whole = milliseconds(|| self.verify_batch(proofs))?;
        let signatures = milliseconds(|| {
            let valid = self.validate(proofs, OTHER_MESSAGE)?;
            ensure!(!valid, "a false signature passes");
            Ok(())
        })?;
        Ok(whole - signatures)
    }

    fn prove_cold(&self) -> Result<Vec<u8>> {
        self.prove_with(&ProvingKey::build(VERSION)?)
    }

    fn verify_cold(&self, proof: &[u8]) -> Result<()> {
        self.verify_with(&VerifyingKey::build(VERSION), proof)
    }
}
