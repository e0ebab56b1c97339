//! A witness that a test can bend, and then complete by the plain chord rule. The public values
//! follow, as if the cheat could claim whatever it reaches.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use curve_trees::Vesta;
use ff::Field;
use group::Group;
use halo2_proofs::committed::{Generators, Opening};
use halo2_proofs::dev::MockProver;
use halo2_proofs::pasta::{Eq, Fp, Fq};
use rand::SeedableRng;
use rand::rngs::StdRng;

use crate::circuit::plan::{Block, Role};
use crate::circuit::table::WINDOWS;
use crate::circuit::trace::{Row, trace};
use crate::circuit::{Layout, Sums, with_plan};
use crate::path::shifted;
use crate::{TIE_LABEL, coordinates, node_generators};

pub type F = Fq;

const ARITY: usize = 9;
/// Each cheat is checked on one tall lane, and cut into lanes of five, five and four blocks. The last
/// lane then ends level with the selected slot, and both have a public point there.
const LANE_COUNTS: [usize; 2] = [1, 3];

// The blocks of two children and the slots.
pub const SELECTED: usize = 3;
pub const SLOTS: usize = 4;
pub const PARENT_BLIND: usize = SLOTS + ARITY;

pub static LAYOUTS: LazyLock<[Layout<Vesta>; 2]> =
    LazyLock::new(|| LANE_COUNTS.map(|lanes| Layout::new(ARITY, 2, lanes).unwrap()));

pub struct Cheat {
    /// The tall one, whose rows are those of the trace and of `instance`.
    pub layout: &'static Layout<Vesta>,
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
        let [first, second, tie_blind, blind] = [(); 4].map(|()| Fp::random(&mut rng));
        let children = [(); 2].map(|()| Vesta::from(Eq::random(&mut rng)));
        let mut slots = [(); ARITY].map(|()| Fp::random(&mut rng));
        slots[0] = Fp::ONE;
        let selected = select(&slots);

        let commit = |generators: Generators<Vesta>, values: &[Fp], blind| {
            let commitment = generators.commit(&Opening::with_blind(values, blind));
            commitment.unwrap().point()
        };
        let node = node_generators::<Vesta>(ARITY).unwrap();
        let tie = Generators::new(TIE_LABEL, 1).unwrap();
        let points = vec![
            (node.blinding_base() * first + children[0]).into(),
            (node.blinding_base() * second + children[1]).into(),
            commit(tie, &[selected], tie_blind),
            commit(node, &slots, blind),
        ];
        let (layout, children) = (&LAYOUTS[0], children.map(shifted));
        let scalars = [&[first, second, tie_blind, selected], &slots[..], &[blind]].concat();
        Self {
            rows: trace(layout, &scalars, &children).unwrap(),
            children: children.map(coordinates),
            instance: layout.instance(&points),
            layout,
            points,
        }
    }

    pub fn first_row(&self, block: usize) -> usize {
        self.layout.plan.blocks[block].first_row
    }

    pub fn closing_row(&self, block: usize) -> usize {
        self.layout.plan.blocks[block].closing_row()
    }

    fn block_of(&self, row: usize) -> Block {
        let mut blocks = self.layout.plan.blocks.iter();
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
        for (i, block) in self.layout.plan.blocks.clone().into_iter().enumerate() {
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

    /// The same public values, in the rows that this layout gives them.
    pub fn instance_for(&self, layout: &Layout<Vesta>) -> Vec<F> {
        let mut column = Vec::new();
        let blocks = layout.plan.blocks.iter();
        for block in blocks.filter(|block| block.role.ends_a_sum()) {
            let (from, to) = (
                block.closing_row(),
                layout.plan.public_row(block.closing_row()),
            );
            column.resize(column.len().max(to + 2), F::ZERO);
            column[to..][..2].copy_from_slice(&self.instance[from..][..2]);
        }
        column
    }

    #[track_caller]
    pub fn breaks_only(&self, names: &[&str]) {
        for layout in LAYOUTS.iter() {
            let lanes = layout.plan.lanes();
            assert_eq!(self.broken_in(layout), names, "with {lanes} lanes");
        }
    }

    fn broken_in(&self, layout: &Layout<Vesta>) -> Vec<String> {
        let rows = Some(self.rows.clone());
        let instances = vec![self.instance_for(layout)];
        let k = layout.plan.stride.next_power_of_two().ilog2();
        let prover = with_plan(&layout.plan, || {
            MockProver::run(k, &Sums { layout, rows }, instances)
        });
        let failures = prover.unwrap().verify().err().unwrap_or_default();
        // A constraint's name is the first thing that a failure quotes.
        let name = |text: String| Some(text.split_once("('")?.1.split_once("')")?.0.to_owned());
        let broken = failures.iter().map(|failure| name(failure.to_string()));
        let broken: BTreeSet<_> = broken.map(Option::unwrap).collect();
        Vec::from_iter(broken)
    }
}

fn chord(here: Row<F>, slope: F, other_x: F) -> [F; 2] {
    let x = slope.square() - here.x - other_x;
    [x, slope * (here.x - x) - here.y]
}
