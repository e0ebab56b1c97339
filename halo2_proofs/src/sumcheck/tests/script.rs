//! A transcript that keeps its elements as they are, and can be told what to get wrong.

use std::collections::{BTreeMap, VecDeque};
use std::io;

use group::GroupEncoding;

use super::*;
use crate::sumcheck::transcript::{Ours, Transcript};

#[derive(Clone, Default)]
pub(super) struct Script {
    pub(super) points: VecDeque<EqAffine>,
    pub(super) scalars: VecDeque<Fp>,
    /// Challenges that are these values and no hashes, by their numbers.
    pub(super) given: BTreeMap<usize, Fp>,
    /// The number of a point, and the part of it that is hashed before the next challenge. The whole
    /// point is hashed after that.
    pub(super) late: Option<(usize, EqAffine)>,
    absorbed: Vec<u8>,
    waiting: Option<EqAffine>,
    pub(super) points_so_far: usize,
    pub(super) challenges_so_far: usize,
}

impl Script {
    /// Every challenge is known beforehand, as in an interactive proof with an honest verifier.
    pub(super) fn with_challenges(seed: u64) -> Self {
        let rng = &mut rng(seed);
        Self {
            given: (0..100).map(|number| (number, Fp::random(rng))).collect(),
            ..Self::default()
        }
    }

    /// The same elements and rules, to be read from the start.
    pub(super) fn rewound(&self) -> Self {
        Self {
            absorbed: Vec::new(),
            points_so_far: 0,
            challenges_so_far: 0,
            ..self.clone()
        }
    }

    /// The same elements, for a verifier that gets nothing wrong.
    pub(super) fn sound(&self) -> Self {
        Self {
            given: BTreeMap::new(),
            late: None,
            ..self.rewound()
        }
    }

    fn absorb_point(&mut self, mut point: EqAffine) {
        if let Some((_, early)) = self
            .late
            .filter(|&(number, _)| number == self.points_so_far)
        {
            self.waiting = Some(std::mem::replace(&mut point, early));
        }
        self.absorbed.extend(point.to_bytes());
        self.points_so_far += 1;
    }
}

impl Transcript<EqAffine, Ours> for Script {
    fn absorb(&mut self, scalar: Fp) -> io::Result<()> {
        self.absorbed.extend(scalar.to_repr());
        Ok(())
    }

    fn squeeze(&mut self) -> Fp {
        self.absorbed.push(0);
        let hash = Fp::from_uniform_bytes(blake2b_simd::blake2b(&self.absorbed).as_array());
        self.absorbed
            .extend(self.waiting.take().iter().flat_map(EqAffine::to_bytes));
        self.challenges_so_far += 1;
        *self
            .given
            .get(&(self.challenges_so_far - 1))
            .unwrap_or(&hash)
    }
}

impl TranscriptWrite<EqAffine, Ours> for Script {
    fn put_point(&mut self, point: EqAffine) -> io::Result<()> {
        self.points.push_back(point);
        self.absorb_point(point);
        Ok(())
    }

    fn put_scalar(&mut self, scalar: Fp) -> io::Result<()> {
        self.scalars.push_back(scalar);
        self.absorb(scalar)
    }
}

impl TranscriptRead<EqAffine, Ours> for Script {
    fn take_point(&mut self) -> io::Result<EqAffine> {
        let point = self.points.pop_front().unwrap();
        self.absorb_point(point);
        Ok(point)
    }

    fn take_scalar(&mut self) -> io::Result<Fp> {
        let scalar = self.scalars.pop_front().unwrap();
        self.absorb(scalar).map(|()| scalar)
    }
}
