//! A whole membership proof. Its bytes are each level's blinded child and tie, from the leaf up,
//! then the two halves, and then the leaf's opening.

mod half;
mod leaf;
#[cfg(test)]
mod tests;

use curve_trees::{Curve, LEAF_LABEL, Shape};
use ff::Field;
use group::GroupEncoding;
use halo2_arith::parallel;
use rand::rngs::StdRng;
use rand::{CryptoRng, SeedableRng};

use crate::circuit::Plan;
use crate::{Error, Path, Root, generator};
use half::{Claim, Half};
use leaf::LeafProof;

/// The keys for every tree of one shape whose leaves are on `C`.
pub struct System<C: Curve> {
    shape: Shape,
    /// `G` and `H`.
    leaf_bases: [C; 2],
    /// For the points of odd height.
    odd: Half<C::Other>,
    even: Half<C>,
}

impl<C: Curve> System<C> {
    /// The numbers of lanes that are worth timing, from 1 up: the fewest for each k.
    pub fn lane_counts(shape: Shape) -> Vec<usize> {
        // At an odd depth, one curve's circuits blind two children each.
        Plan::lane_counts(shape.arity(), 1 + shape.depth() % 2)
    }

    /// Each circuit has at most `lanes` side by side. The depth must be at least 2, so that each curve
    /// has a parent.
    pub fn new(shape: Shape, lanes: usize) -> Result<Self, Error> {
        let (arity, depth) = (shape.arity(), shape.depth());
        if depth < 2 || shape.attributes() > 0 {
            return Err(format!("the baseline has no trees of {shape}").into());
        }
        let (odd_parents, even_parents) = (depth.div_ceil(2), depth / 2);
        let (odd, even) = parallel::join(
            || Half::new(arity, odd_parents, even_parents, lanes),
            || Half::<C>::new(arity, even_parents, odd_parents, lanes),
        );
        let (odd, even) = (odd?, even?);
        Ok(Self {
            shape,
            leaf_bases: [generator(LEAF_LABEL), even.blinding_base()],
            odd,
            even,
        })
    }

    /// The larger of the two circuits' k.
    pub fn k(&self) -> u32 {
        self.odd.keys.k().max(self.even.keys.k())
    }

    pub fn prove(
        &self,
        path: &Path<C>,
        message: &[u8],
        rng: &mut impl CryptoRng,
    ) -> Result<Vec<u8>, Error> {
        let depth = self.shape.depth();
        if path.odd.len() + path.even.len() != depth {
            return Err("the path has another depth".into());
        }
        // One for each height below the root.
        let even_blinds: Vec<_> = path.odd.iter().map(|_| C::Scalar::random(rng)).collect();
        let odd_blinds: Vec<_> = path.even.iter().map(|_| C::Base::random(rng)).collect();
        let odd = (self.odd).levels(&self.even, &path.odd, (&odd_blinds, &even_blinds), rng)?;
        let blinds = (&even_blinds[1..], &odd_blinds[..]);
        let even = self.even.levels(&self.odd, &path.even, blinds, rng)?;

        let encodings = (0..depth).flat_map(|level| match level % 2 {
            0 => encode(&odd[level / 2].claim),
            _ => encode(&even[level / 2].claim),
        });
        let mut bytes: Vec<_> = encodings.flatten().collect();
        let digest = self.digest(&path.root(), message, &bytes);
        let [odd_rng, even_rng] = [(); 2].map(|()| StdRng::from_rng(rng));
        let halves = parallel::join(
            || self.odd.prove(&digest, &odd, &even, odd_rng),
            || self.even.prove(&digest, &even, &odd, even_rng),
        );
        bytes.extend([halves.0?, halves.1?].concat());
        let (seal, secrets) = (hash(&[&digest, &bytes]), [path.key, even_blinds[0]]);
        bytes.extend(leaf::prove(&seal, self.leaf_bases, secrets, rng).as_flattened());
        Ok(bytes)
    }

    pub fn verify(&self, root: &Root, message: &[u8], proof: &[u8]) -> Result<(), Error> {
        let depth = self.shape.depth();
        let odd_len = self.odd.keys.proof_len(depth.div_ceil(2));
        let sealed_len = 64 * depth + odd_len + self.even.keys.proof_len(depth / 2);
        if proof.len() != sealed_len + size_of::<LeafProof>() {
            return Err("the proof has the wrong length".into());
        }
        let (sealed, opening) = proof.split_at(sealed_len);
        let (points, halves) = sealed.split_at(64 * depth);
        let digest = self.digest(root, message, points);

        // A level's parent is the next level's child.
        let points = [points.as_chunks().0, &[*root]].concat();
        let (mut odd, mut even) = (Vec::<Claim<C::Other>>::new(), Vec::new());
        for (level, points) in points.windows(3).step_by(2).enumerate() {
            match level % 2 {
                0 => odd.push(decode(points)?),
                _ => even.push(decode(points)?),
            }
        }
        let (seal, opening) = (hash(&[&digest, sealed]), opening.as_chunks().0.try_into()?);
        leaf::verify(&seal, self.leaf_bases, odd[0].child, opening)?;
        let verdicts = parallel::join(
            || self.odd.verify(&digest, &odd, &even, &halves[..odd_len]),
            || self.even.verify(&digest, &even, &odd, &halves[odd_len..]),
        );
        verdicts.0.and(verdicts.1)
    }

    fn digest(&self, root: &Root, message: &[u8], points: &[u8]) -> [u8; 64] {
        hash(&[self.shape.to_string().as_bytes(), root, message, points])
    }
}

fn encode<C: Curve>(claim: &Claim<C>) -> [[u8; 32]; 2] {
    [claim.child.to_bytes(), claim.tie.to_bytes()]
}

fn decode<C: Curve>(points: &[[u8; 32]]) -> Result<Claim<C>, Error> {
    Ok(Claim {
        child: point(&points[0])?,
        tie: point(&points[1])?,
        parent: point(&points[2])?,
    })
}

fn point<C: Curve>(bytes: &[u8; 32]) -> Result<C, Error> {
    let point = C::from_bytes(bytes).into_option();
    Ok(point.ok_or("a point does not decode")?)
}

fn hash(parts: &[&[u8]]) -> [u8; 64] {
    let mut params = blake2b_simd::Params::new();
    let mut state = params.personal(b"msm_baseline").to_state();
    for part in parts {
        let len = part.len() as u64;
        state.update(&len.to_le_bytes()).update(part);
    }
    *state.finalize().as_array()
}
