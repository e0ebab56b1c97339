//! Random programs, against the value that each node has by its definition.

use ff::{Field, PrimeField};
use num_bigint::BigUint;
use pasta_curves::Fp;
use rand_chacha::ChaCha8Rng;
use rand_core::{Rng, SeedableRng};

use super::{Check, big, edge_values, on_every_field, power, words};
use crate::program::on_lanes::Job;
use crate::program::{Builder, MAX_VALUES, Node, Operand, Program, Quadratic, on_elements};
use crate::{LaneField, MAX_PRODUCTS, Representation, Words};

const STRIDE: usize = 2;
const GROUPS: usize = 24;
const ROTATIONS: [usize; 3] = [0, 1, STRIDE * GROUPS - 3];

/// A program over the edge values, and what it must give.
struct Case {
    program: Program,
    /// Every column, the scalars and the weights are these, as stored.
    stored: Vec<BigUint>,
    sums: Vec<BigUint>,
    results: Vec<BigUint>,
}

/// A builder that also works out each node's value in every group.
struct Recorder<'a> {
    p: &'a BigUint,
    rng: ChaCha8Rng,
    builder: Builder,
    scalars: &'a [BigUint],
    nodes: Vec<(Node, Vec<BigUint>)>,
}

impl Recorder<'_> {
    fn below(&mut self, bound: usize) -> usize {
        self.rng.next_u32() as usize % bound
    }

    fn pick(&mut self) -> (Node, Vec<BigUint>) {
        let position = self.below(self.nodes.len());
        self.nodes[position].clone()
    }

    fn operand(&mut self) -> (Operand<Node>, Vec<BigUint>) {
        if self.below(4) == 0 {
            let i = self.below(self.scalars.len());
            return (
                Operand::Scalar(i as u32),
                vec![self.scalars[i].clone(); GROUPS],
            );
        }
        let (node, values) = self.pick();
        (Operand::Register(node), values)
    }

    fn step(&mut self) {
        let p = self.p;
        let ((a, x), (b, y)) = (self.pick(), self.pick());
        let each = |value: &dyn Fn(usize) -> BigUint| (0..GROUPS).map(|i| value(i) % p).collect();
        let node = match self.below(6) {
            0 => (self.builder.add(a, b), each(&|i| &x[i] + &y[i])),
            1 => (self.builder.sub(a, b), each(&|i| &x[i] + p - &y[i])),
            2 => (self.builder.mul(a, b), each(&|i| &x[i] * &y[i])),
            3 => {
                let node = self.builder.combine(&[(70_000, a), (-5, b)]);
                (node, each(&|i| &x[i] * 70_000u32 + (p - &y[i]) * 5u32))
            }
            _ => self.quadratic(),
        };
        self.nodes.push(node);
    }

    fn quadratic(&mut self) -> (Node, Vec<BigUint>) {
        let mut quadratic = Quadratic::default();
        let mut total = vec![BigUint::ZERO; GROUPS];
        let signs = [BigUint::from(1u32), self.p - 1u32];
        for (side, sign) in [&mut quadratic.added, &mut quadratic.subtracted]
            .into_iter()
            .zip(signs)
        {
            for _ in 0..[0, 0, 1, 1, MAX_PRODUCTS][self.below(5)] {
                let (a, x) = self.operand();
                let (b, y) = if self.below(4) == 0 {
                    (a, x.clone())
                } else {
                    self.operand()
                };
                side.products.push([a, b]);
                (0..GROUPS).for_each(|i| total[i] += &x[i] * &y[i] * &sign);
            }
            for _ in 0..[0, 0, 1, MAX_VALUES][self.below(4)] {
                let (a, x) = self.operand();
                side.values.push(a);
                (0..GROUPS).for_each(|i| total[i] += &x[i] * &sign);
            }
        }
        let values = total.iter().map(|value| value % self.p).collect();
        (self.builder.quadratic(quadratic), values)
    }
}

fn case(p: &BigUint, is_weighted: bool) -> Case {
    let stored = edge_values(p);
    let scale_inverse = power(256).modinv(p).unwrap();
    let values: Vec<_> = stored
        .iter()
        .map(|value| value * &scale_inverse % p)
        .collect();
    let mut recorder = Recorder {
        p,
        rng: ChaCha8Rng::seed_from_u64(words(p)[0] ^ u64::from(is_weighted)),
        builder: Builder::new(STRIDE, is_weighted, 1 << 24),
        scalars: &values,
        nodes: Vec::new(),
    };
    for (column, rotation) in ROTATIONS.into_iter().enumerate() {
        for (row, node) in recorder.builder.load(column).into_iter().enumerate() {
            let cell =
                |group: usize| values[(group * STRIDE + row + rotation) % values.len()].clone();
            recorder.nodes.push((node, (0..GROUPS).map(cell).collect()));
        }
    }
    (0..30).for_each(|_| recorder.step());

    let Recorder {
        mut builder, nodes, ..
    } = recorder;
    let mut sums = Vec::new();
    for (node, shares) in nodes.iter().rev().step_by(2) {
        builder.sum(Some(*node));
        let share = |i: usize| {
            if is_weighted {
                &shares[i] * &values[i]
            } else {
                shares[i].clone()
            }
        };
        sums.push((0..GROUPS).map(share).sum::<BigUint>() % p);
    }
    // The first sum needs it too.
    let (result, results) = &nodes[nodes.len() - 1];
    Case {
        program: builder.finish(Some(*result)),
        stored,
        sums,
        results: results.clone(),
    }
}

struct OnLanes;

impl Check for OnLanes {
    fn check<A: LaneField>(field: &A) {
        let p = big(&field.modulus().words());
        for is_weighted in [false, true] {
            let case = case(&p, is_weighted);
            let stored: Vec<Words> = case.stored.iter().map(words).collect();
            let job = Job {
                program: &case.program,
                scalars: &stored,
                columns: &ROTATIONS.map(|rotation| (&stored[..], rotation)),
                weights: is_weighted.then_some(&stored),
                first: 0,
                groups: GROUPS,
            };
            let mut results = [[0; 4]; GROUPS];
            let sums = job.run(field, &mut results);
            let scaled = |values: &[BigUint], bits| {
                Vec::from_iter(values.iter().map(|v| v * power(bits) % &p))
            };
            let sums: Vec<_> = sums.iter().map(|sum| big(sum) % &p).collect();
            assert_eq!(sums, scaled(&case.sums, 2 * A::RADIX_BITS));
            assert_eq!(
                results.map(|result| big(&result))[..],
                scaled(&case.results, 256)
            );
        }
    }
}

#[test]
fn programs_on_lanes_compute_what_was_built() {
    on_every_field::<OnLanes>();
}

#[test]
fn programs_on_elements_compute_what_was_built() {
    let representation = Representation::of::<Fp>().unwrap();
    let p = big(&representation.modulus().words());
    assert_eq!(format!("{p:#x}"), Fp::MODULUS);
    let integers =
        |values: &[Fp]| Vec::from_iter(values.iter().map(|v| big(&representation.integer(v))));
    for is_weighted in [false, true] {
        let mut case = case(&p, is_weighted);
        let element = |stored| representation.element(words(stored));
        let values: Vec<Fp> = case.stored.iter().map(element).collect();
        let columns = ROTATIONS.map(|rotation| (&values[..], rotation));
        let mut results = [Fp::ZERO; GROUPS - 3];
        on_elements::results(&case.program, &values, &columns, 3, &mut results);
        assert_eq!(integers(&results), case.results.split_off(3));
    }
}
