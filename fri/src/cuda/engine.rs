//! The launches. Coefficients go to the device, and codewords and trees never leave it.

use std::sync::Arc;

use binary_fields::{BinaryField, Kernels};
use bytemuck::{cast_slice, pod_collect_to_vec};

use super::{ARGUMENTS, Buffer, Device};
use crate::engine::{Engine, Folding, Tree};
use crate::hash::Digest;
use crate::merkle::{SaltKey, Shape};
use crate::{Error, Hash, Parameters};

const DIGEST_WORDS: usize = 4;

pub(super) struct OnDevice<F: BinaryField> {
    parameters: Parameters<F>,
    device: Arc<dyn Device>,
    /// A row for each level of the first domain. A folded domain's levels are the later ones.
    twiddles: Box<dyn Buffer>,
}

fn launch(
    device: &dyn Device,
    kernel: &'static str,
    threads: usize,
    parameters: &[u64],
) -> Result<(), Error> {
    let mut arguments = [0; ARGUMENTS];
    arguments[0] = threads as u64;
    arguments[1..=parameters.len()].copy_from_slice(parameters);
    device.launch(kernel, arguments)
}

impl<F: BinaryField> OnDevice<F> {
    const WORDS: usize = F::BITS / 64;

    pub(super) fn new(parameters: &Parameters<F>, device: Arc<dyn Device>) -> Result<Self, Error> {
        let (domain, mut rows) = (parameters.domain(), Vec::new());
        for layer in (0..).map_while(|level| domain.twiddles(level, 0)) {
            let offset = layer.twiddle(0);
            rows.push(offset);
            rows.extend((0..domain.log_size() - 1).map(|bit| layer.twiddle(1 << bit) + offset));
        }
        let twiddles = device.upload(cast_slice(&rows))?;
        let engine = Self {
            parameters: parameters.clone(),
            device,
            twiddles,
        };
        engine.check_products()?;
        Ok(engine)
    }

    /// A field from another crate may have a modulus that the kernels cannot express.
    fn check_products(&self) -> Result<(), Error> {
        let mut dense = F::ZERO;
        dense.words_mut().fill(0x9e37_79b9_7f4a_7c15);
        let powers = Kernels::best().powers(dense, 16);
        let mut folding = self.load(powers.clone())?;
        folding.fold(&powers)?;
        match folding.coefficients(1)? == [Kernels::best().dot(&powers, &powers)] {
            true => Ok(()),
            false => Err(Error::GpuFailed {
                reason: format!("its products in {} differ from the CPU's", F::NAME),
            }),
        }
    }

    /// Writes to `target` the layer of a round, from `length` LCH coefficients.
    fn encode(
        &self,
        round: usize,
        polynomial: &dyn Buffer,
        length: usize,
        target: u64,
    ) -> Result<(), Error> {
        let (device, levels) = (&*self.device, self.parameters.domain().log_size());
        let domain = self.parameters.rounds()[round].plan.domain();
        let spread = [target, polynomial.address(), (length * Self::WORDS) as u64];
        launch(device, "spread", domain.size() * Self::WORDS, &spread)?;
        for level in (0..length.ilog2() as usize).rev() {
            let row = levels - domain.log_size() + level;
            let twiddles = self.twiddles.address() + (row * levels * F::BYTES) as u64;
            launch(
                device,
                "butterflies",
                domain.size() / 2,
                &[target, twiddles, level as u64],
            )?;
        }
        Ok(())
    }

    fn hash(
        &self,
        shape: Shape,
        codewords: Box<dyn Buffer>,
        count: usize,
        salts: Option<SaltKey>,
    ) -> Result<Box<dyn Tree<F>>, Error> {
        let (device, use_sha3) = (&*self.device, u64::from(shape.hash == Hash::Sha3));
        let nodes = device.allocate(2 * shape.leaves * DIGEST_WORDS)?;
        let key = salts
            .map(|key| device.upload(&pod_collect_to_vec(&key.0)))
            .transpose()?;
        let coset_words = shape.coset * Self::WORDS;
        let leaves = [
            nodes.address() + (shape.leaves * size_of::<Digest>()) as u64,
            codewords.address(),
            count as u64,
            (shape.leaves * coset_words) as u64,
            coset_words as u64,
            key.as_ref().map_or(0, |key| key.address()),
            use_sha3,
        ];
        launch(device, "hash_leaves", shape.leaves, &leaves)?;
        for height in (shape.cap.ilog2()..shape.leaves.ilog2()).rev() {
            launch(
                device,
                "hash_nodes",
                1 << height,
                &[nodes.address(), 1 << height, use_sha3],
            )?;
        }
        Ok(Box::new(Resident {
            device: self.device.clone(),
            shape,
            count,
            codewords,
            nodes,
        }))
    }
}

impl<F: BinaryField> Engine<F> for OnDevice<F> {
    fn commit(
        &self,
        polynomials: &[&[F]],
        salts: Option<SaltKey>,
    ) -> Result<Box<dyn Tree<F>>, Error> {
        let (first, size) = (self.parameters.first(), self.parameters.domain().size());
        let codewords = self
            .device
            .allocate(polynomials.len() * size * Self::WORDS)?;
        for (i, polynomial) in polynomials.iter().enumerate() {
            // The change of basis touches only the coefficients, a blowup's fraction of the work.
            let mut lch = polynomial.to_vec();
            lch.resize(lch.len().next_power_of_two(), F::ZERO);
            first.plan.monomial_to_lch(&mut lch)?;
            let target = codewords.address() + (i * size * F::BYTES) as u64;
            self.encode(
                0,
                &*self.device.upload(cast_slice(&lch))?,
                lch.len(),
                target,
            )?;
        }
        self.hash(first.shape, codewords, polynomials.len(), salts)
    }

    fn load(&self, coefficients: Vec<F>) -> Result<Box<dyn Folding<F> + '_>, Error> {
        let (buffer, length) = (
            self.device.upload(cast_slice(&coefficients))?,
            coefficients.len(),
        );
        Ok(Box::new(Folded {
            engine: self,
            buffer,
            length,
        }))
    }
}

struct Folded<'a, F: BinaryField> {
    engine: &'a OnDevice<F>,
    buffer: Box<dyn Buffer>,
    length: usize,
}

impl<F: BinaryField> Folding<F> for Folded<'_, F> {
    fn fold(&mut self, powers: &[F]) -> Result<(), Error> {
        let (device, factor) = (&*self.engine.device, powers.len());
        self.length /= factor;
        let folded = device.allocate(self.length * F::BITS / 64)?;
        let powers = device.upload(cast_slice(powers))?;
        launch(
            device,
            "fold",
            self.length,
            &[
                folded.address(),
                self.buffer.address(),
                powers.address(),
                factor as u64,
            ],
        )?;
        self.buffer = folded;
        Ok(())
    }

    fn commit(&self, round: usize) -> Result<Box<dyn Tree<F>>, Error> {
        let shape = self.engine.parameters.rounds()[round].shape;
        let codeword = self
            .engine
            .device
            .allocate(shape.leaves * shape.coset * F::BITS / 64)?;
        self.engine
            .encode(round, &*self.buffer, self.length, codeword.address())?;
        self.engine.hash(shape, codeword, 1, None)
    }

    fn coefficients(&self, count: usize) -> Result<Vec<F>, Error> {
        Ok(pod_collect_to_vec(
            &self.buffer.download()?[..count * F::BITS / 64],
        ))
    }
}

struct Resident {
    device: Arc<dyn Device>,
    shape: Shape,
    count: usize,
    codewords: Box<dyn Buffer>,
    nodes: Box<dyn Buffer>,
}

impl Resident {
    fn gather(
        &self,
        items: &dyn Buffer,
        indices: Vec<u64>,
        item_words: usize,
    ) -> Result<Vec<u64>, Error> {
        if indices.is_empty() {
            return Ok(Vec::new());
        }
        let words = indices.len() * item_words;
        let (gathered, indices) = (self.device.allocate(words)?, self.device.upload(&indices)?);
        let gather = [
            gathered.address(),
            items.address(),
            indices.address(),
            item_words as u64,
        ];
        launch(&*self.device, "gather", words, &gather)?;
        gathered.download()
    }
}

impl<F: BinaryField> Tree<F> for Resident {
    fn values(&self, leaves: &[usize]) -> Result<Vec<F>, Error> {
        let cosets = |&leaf| (0..self.count).map(move |i| (i * self.shape.leaves + leaf) as u64);
        let (cosets, words) = (
            leaves.iter().flat_map(cosets).collect(),
            self.shape.coset * F::BITS / 64,
        );
        Ok(pod_collect_to_vec(&self.gather(
            &*self.codewords,
            cosets,
            words,
        )?))
    }

    fn nodes(&self, nodes: &[usize]) -> Result<Vec<Digest>, Error> {
        let nodes = nodes.iter().map(|&node| node as u64).collect();
        Ok(pod_collect_to_vec(&self.gather(
            &*self.nodes,
            nodes,
            DIGEST_WORDS,
        )?))
    }
}
