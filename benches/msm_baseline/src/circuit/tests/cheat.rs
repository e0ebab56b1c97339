//! A witness that a test can bend, and then complete by the plain chord rule. The public values
//! follow, as if the cheat could claim whatever it reaches.

use std::collections::BTreeSet;

use curve_trees::Vesta;
use ff::Field;
use group::Group;
use halo2_proofs::committed::{Generators, Opening};
use halo2_proofs::dev::MockProver;
use halo2_proofs::pasta::{Eq, Fp, Fq};
use rand::SeedableRng;
use rand::rngs::StdRng;

use crate::circuit::Sums;
use crate::circuit::layout::{Block, Layout, Role};
use crate::circuit::table::WINDOWS;
use crate::circuit::trace::{Row, trace};
use crate::path::shifted;
use crate::{TIE_LABEL, coordinates, node_generators};

pub type F = Fq;

// The blocks of two children and three slots.
pub const SELECTED: usize = 3;
pub const SLOTS: usize = 4;
pub const PARENT_BLIND: usize = 7;

pub struct Cheat {
    pub layout: Layout<Vesta>,
    pub rows: Vec<Row<F>>,
    pub children: [[F; 2]; 2],
    pub instance: Vec<F>,
    /// The honest statement, worked out with no table.
    pub points: Vec<Vesta>,
}

impl Cheat {
    pub fn new() -> Self {
        Self::selecting(|slots| slots[1])
    }

    pub fn selecting(select: impl FnOnce(&[Fp]) -> Fp) -> Self {
        let mut rng = StdRng::seed_from_u64(0);
        let [first, second, tie_blind, slot, last, blind] = [(); 6].map(|()| Fp::random(&mut rng));
        let children = [(); 2].map(|()| Vesta::from(Eq::random(&mut rng)));
        let slots = [Fp::ONE, slot, last];
        let selected = select(&slots);

        let commit = |generators: Generators<Vesta>, values: &[Fp], blind| {
            let commitment = generators.commit(&Opening::with_blind(values, blind));
            commitment.unwrap().point()
        };
        let node = node_generators::<Vesta>(3).unwrap();
        let tie = Generators::new(TIE_LABEL, 1).unwrap();
        let points = vec![
            (node.blinding_base() * first + children[0]).into(),
            (node.blinding_base() * second + children[1]).into(),
            commit(tie, &[selected], tie_blind),
            commit(node, &slots, blind),
        ];
        let (layout, children) = (Layout::new(3, 2).unwrap(), children.map(shifted));
        let scalars = [&[first, second, tie_blind, selected], &slots[..], &[blind]].concat();
        Self {
            rows: trace(&layout, &scalars, &children).unwrap(),
            children: children.map(coordinates),
            instance: layout.instance(&points),
            layout,
            points,
        }
    }

    pub fn first_row(&self, block: usize) -> usize {
        self.layout.blocks[block].first_row
    }

    pub fn closing_row(&self, block: usize) -> usize {
        self.layout.blocks[block].closing_row()
    }

    fn block_of(&self, row: usize) -> Block {
        let mut blocks = self.layout.blocks.iter();
        *blocks.rfind(|block| block.first_row <= row).unwrap()
    }

    fn digit(&self, row: usize) -> F {
        self.rows[row + 1].z - self.rows[row].z * F::from(8)
    }

    /// Keeps the digits from this row on.
    pub fn shift_z(&mut self, from: usize, mut shift: F) {
        for row in from..=self.block_of(from).closing_row() {
            self.rows[row].z += shift;
            shift *= F::from(8);
        }
    }

    pub fn set_digit(&mut self, row: usize, e: i64) {
        let magnitude = e.unsigned_abs();
        let wanted = F::from(magnitude) * if e < 0 { -F::ONE } else { F::ONE };
        self.shift_z(row + 1, wanted - self.digit(row));
        self.rows[row].a = F::from(magnitude >> 1 & 1);
        self.rows[row].b = F::from(magnitude >> 2);
    }

    /// What the table gives for the row's cells, whether or not they are a digit.
    fn addend(&self, row: usize) -> [F; 2] {
        let (block, Row { a, b, .. }) = (self.block_of(row), self.rows[row]);
        let window = &self.layout.table(block.role)[row - block.first_row];
        let at = |c: [F; 4]| c[0] + c[1] * a + c[2] * b + c[3] * a * b;
        [at(window.x), at(window.y) * self.digit(row)]
    }

    pub fn follow_slope(&mut self, row: usize) {
        let here = self.rows[row];
        let [x, y] = chord(here, here.slope, self.addend(row)[0]);
        (self.rows[row + 1].x, self.rows[row + 1].y) = (x, y);
    }

    pub fn publish_child(&mut self, row: usize) {
        let here = self.rows[row];
        self.instance[row..][..2].copy_from_slice(&chord(here, here.a, here.slope));
    }

    /// Redoes the additions from this row on, and the selection, and publishes the results.
    pub fn replay(&mut self, from: usize) {
        let mut carry = F::ONE;
        for (i, block) in self.layout.blocks.clone().into_iter().enumerate() {
            for row in (block.first_row..).take(WINDOWS).filter(|&row| row >= from) {
                let ([x, y], here) = (self.addend(row), self.rows[row]);
                self.rows[row].slope = (y - here.y) * (x - here.x).invert().unwrap();
                self.follow_slope(row);
            }
            let row = block.closing_row();
            let Row { x, y, z, .. } = self.rows[row];
            if block.role == Role::ChildBlind {
                let ([slot, child_y], here) = (self.children[i], &mut self.rows[row]);
                let inverse = (slot - x).invert().unwrap_or(F::ZERO);
                (here.slope, here.a, here.b) = (slot, (child_y - y) * inverse, inverse);
                self.publish_child(row);
                continue;
            }
            if block.role.ends_a_sum() {
                self.instance[row..][..2].copy_from_slice(&[x, y]);
            } else if row >= from {
                (self.rows[row + 1].x, self.rows[row + 1].y) = (x, y);
            }
            self.rows[row].slope = carry;
            carry = match block.role {
                Role::SelectedSlot => z,
                _ if z == carry => F::ONE,
                _ => carry,
            };
        }
    }

    #[track_caller]
    pub fn breaks_only(&self, names: &[&str]) {
        let (layout, rows) = (&self.layout, Some(self.rows.clone()));
        let prover = MockProver::run(
            10,
            &Sums::<_, 2> { layout, rows },
            vec![self.instance.clone()],
        );
        let failures = prover.unwrap().verify().err().unwrap_or_default();
        // A constraint's name is the first thing that a failure quotes.
        let name = |text: String| Some(text.split_once("('")?.1.split_once("')")?.0.to_owned());
        let broken = failures.iter().map(|failure| name(failure.to_string()));
        let broken: BTreeSet<_> = broken.map(Option::unwrap).collect();
        assert_eq!(Vec::from_iter(broken), names);
    }
}

fn chord(here: Row<F>, slope: F, other_x: F) -> [F; 2] {
    let x = slope.square() - here.x - other_x;
    [x, slope * (here.x - x) - here.y]
}
