//! The shape of a Merkle tree, and paths that several leaves share.
//!
//! Node 1 is the root, node i has the children 2i and 2i + 1, and leaf j is node `leaves` + j. The
//! verifier fixes the height, so leaves and inner nodes need no separate domains.

use crate::hash::Digest;
use crate::wire::Reader;
use crate::{Error, Hash};

pub(crate) const SALT_BYTES: usize = 32;

/// A tree over codewords of one length. A leaf holds one coset of each, and perhaps a salt.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shape {
    pub(crate) hash: Hash,
    pub(crate) leaves: usize,
    pub(crate) coset: usize,
    /// How many nodes are sent in place of the root. They are the nodes from this number on.
    pub(crate) cap: usize,
}

/// The secret from which a tree's salts come. Salt j is part of BLAKE3's output under this key.
#[derive(Clone, Copy)]
pub(crate) struct SaltKey(pub(crate) [u8; 32]);

impl SaltKey {
    pub(crate) fn fill(&self, first_leaf: usize, salts: &mut [u8]) {
        let mut stream = blake3::Hasher::new_keyed(&self.0).finalize_xof();
        stream.set_position(first_leaf as u64 * SALT_BYTES as u64);
        stream.fill(salts);
    }
}

impl Shape {
    /// The nodes that lead from sorted, distinct leaves to the cap: lowest level first, from the left.
    pub(crate) fn siblings(&self, leaves: &[usize]) -> Vec<usize> {
        let mut known: Vec<_> = leaves.iter().map(|leaf| self.leaves + leaf).collect();
        let mut siblings = Vec::new();
        for _ in self.cap.ilog2()..self.leaves.ilog2() {
            let families = known.chunk_by(|a, b| a / 2 == b / 2);
            siblings.extend(families.filter(|f| f.len() == 1).map(|f| f[0] ^ 1));
            known = parents(&known, 2);
        }
        siblings
    }

    /// Reads the siblings, and says whether these `contents` of the leaves lead to the cap.
    pub(crate) fn holds(
        &self,
        cap: &[Digest],
        leaves: &[usize],
        contents: &[u8],
        reader: &mut Reader<'_>,
    ) -> Result<bool, Error> {
        let length = contents.len() / leaves.len();
        let mut bytes = vec![0; leaves.len() * self.hash.padded(length)];
        let padded = bytes.chunks_exact_mut(self.hash.padded(length));
        for (padded, content) in padded.zip(contents.chunks_exact(length)) {
            padded[..length].copy_from_slice(content);
        }
        let (mut known, mut digests) = (leaves.to_vec(), vec![[0; 32]; leaves.len()]);
        self.hash.digest_many(&bytes, &mut digests);
        for _ in self.cap.ilog2()..self.leaves.ilog2() {
            let (mut children, mut next) = (Vec::new(), 0);
            for family in known.chunk_by(|a, b| a / 2 == b / 2) {
                children.extend(match family {
                    [only] if only % 2 == 0 => [digests[next], reader.digests(1)?[0]],
                    [_] => [reader.digests(1)?[0], digests[next]],
                    _ => [digests[next], digests[next + 1]],
                });
                next += family.len();
            }
            known = parents(&known, 2);
            digests.truncate(known.len());
            self.hash.digest_many(children.as_flattened(), &mut digests);
        }
        Ok(known
            .iter()
            .zip(&digests)
            .all(|(&i, digest)| cap[i] == *digest))
    }
}

/// The groups of `arity` that hold these sorted positions.
pub(crate) fn parents(positions: &[usize], arity: usize) -> Vec<usize> {
    let mut parents: Vec<_> = positions.iter().map(|position| position / arity).collect();
    parents.dedup();
    parents
}
