//! Expressions compiled to one program, which computes `Σ y^…·expression` on every row.

use std::collections::{BTreeSet, HashMap};

use ff::PrimeField;
use halo2_arith::program::{self, Builder, Value};

use crate::frontend::expression::{Challenge, Challenges, Expr, Leaf, Node, Poly, Query};

/// The program's first parameters. The last is y.
const CHALLENGES: [Challenge; 3] = [Challenge::Theta, Challenge::Beta, Challenge::Gamma];

#[derive(Clone, Debug)]
pub(super) struct Program<F> {
    compiled: program::Program<F>,
    columns: Vec<Query>,
}

impl<F: PrimeField> Program<F> {
    /// The powers of y descend to 1.
    pub(super) fn new(expressions: &[Expr<F>]) -> Self {
        let mut compiler = Compiler::default();
        let y = compiler.builder.parameter(CHALLENGES.len());
        let [zero, one] = [F::ZERO, F::ONE].map(|value| compiler.builder.constant(value));
        // A gate's constraints share its selector, which then multiplies their sum once.
        let factored: Vec<_> = expressions.iter().map(Expr::split_first_factor).collect();
        let mut sum = zero;
        for gate in factored.chunk_by(|a, b| a.0 == b.0) {
            let (mut constraints, mut shift) = (zero, one);
            for (_, constraint) in gate {
                let constraint = compiler.compile(constraint);
                constraints = compiler.multiply_add(constraints, y, constraint);
                shift = compiler.builder.multiply(shift, y);
            }
            let selector = compiler.compile(&gate[0].0);
            let selected = compiler.builder.multiply(selector, constraints);
            sum = compiler.multiply_add(sum, shift, selected);
        }
        Self {
            compiled: compiler.builder.finish(sum),
            columns: compiler.columns,
        }
    }

    /// The polynomials that the program reads.
    pub(super) fn polys(&self) -> BTreeSet<Poly> {
        self.columns.iter().map(|query| query.poly).collect()
    }

    /// Every column has n rows, and rotations wrap around.
    pub(super) fn evaluate<'a>(
        &self,
        n: usize,
        y: F,
        challenges: &Challenges<F>,
        column: impl Fn(Poly) -> &'a [F],
    ) -> Vec<F> {
        let parameters = [&CHALLENGES.map(|c| challenges.get(c))[..], &[y]].concat();
        let columns = self.columns.iter().map(|q| (column(q.poly), q.offset(n)));
        (self.compiled).evaluate(n, &parameters, &columns.collect::<Vec<_>>())
    }
}

#[derive(Default)]
struct Compiler<F> {
    builder: Builder<F>,
    columns: Vec<Query>,
    positions: HashMap<Query, usize>,
}

impl<F: PrimeField> Compiler<F> {
    fn compile(&mut self, expression: &Expr<F>) -> Value {
        expression.fold(|node: Node<F, Value>| match node {
            Node::Leaf(leaf) => self.leaf(leaf),
            Node::Negated(a) => -a,
            Node::Sum(a, b) => self.builder.add(a, b),
            Node::Product(a, b) => self.builder.multiply(a, b),
            Node::Scaled(a, factor) => {
                let factor = self.builder.constant(factor);
                self.builder.multiply(a, factor)
            }
        })
    }

    fn leaf(&mut self, leaf: Leaf<F>) -> Value {
        match leaf {
            Leaf::Constant(value) => self.builder.constant(value),
            Leaf::Challenge(challenge) => self.builder.parameter(challenge as usize),
            Leaf::Query(query) => {
                let position = *self.positions.entry(query).or_insert_with(|| {
                    self.columns.push(query);
                    self.columns.len() - 1
                });
                self.builder.column(position)
            }
            Leaf::Selector { .. } => unreachable!("keys hold no selectors"),
        }
    }

    fn multiply_add(&mut self, a: Value, b: Value, addend: Value) -> Value {
        let product = self.builder.multiply(a, b);
        self.builder.add(product, addend)
    }
}

#[cfg(test)]
mod tests {
    use ff::Field;
    use rand::RngExt;
    use rand_chacha::ChaCha8Rng;
    use rand_core::SeedableRng;

    use super::*;
    use crate::pasta::Fp;

    /// Draws from few leaves, so that terms repeat.
    fn random_expression(rng: &mut ChaCha8Rng, depth: usize) -> Expr<Fp> {
        let choice = rng.random_range(0..if depth == 0 { 4 } else { 12 });
        let mut operand = || random_expression(rng, depth - 1);
        match choice {
            0 => Expr::constant(Fp::from(rng.random_range(0..3))),
            1 => {
                [Challenge::Theta, Challenge::Beta, Challenge::Gamma][rng.random_range(0..3)].into()
            }
            2 | 3 => Poly::Advice(choice - 2).rotated([0, 1, -1, 70, -300][rng.random_range(0..5)]),
            4 => -operand(),
            5 => operand().scaled(Fp::from(2)),
            6 | 7 => operand() + operand(),
            8 | 9 => operand() - operand(),
            _ => operand() * operand(),
        }
    }

    #[test]
    fn compiled_code_matches_plain_evaluation() {
        for (seed, n) in (0..24).zip([8, 64, 256].into_iter().cycle()) {
            let rng = &mut ChaCha8Rng::seed_from_u64(seed);
            let selector = random_expression(rng, 2);
            let gate = |_| match rng.random() {
                true => selector.clone() * random_expression(rng, 4),
                false => random_expression(rng, 5),
            };
            let expressions: Vec<_> = (0..seed).map(gate).collect();
            let [a, b] = [(); 2].map(|()| (0..n).map(|_| Fp::random(rng)).collect::<Vec<_>>());
            let [theta, beta, gamma, y] = [(); 4].map(|()| Fp::random(rng));
            let challenges = Challenges { theta, beta, gamma };
            let column = |poly| {
                if poly == Poly::Advice(0) {
                    &a[..]
                } else {
                    &b[..]
                }
            };

            let sums = Program::new(&expressions).evaluate(n, y, &challenges, column);
            assert_eq!(sums.len(), n);
            for (row, sum) in sums.into_iter().enumerate() {
                let cell = |q: Query| column(q.poly)[(row as i32 + q.rotation + 1024) as usize % n];
                let values = expressions.iter().map(|e| e.evaluate(&challenges, cell));
                assert_eq!(sum, values.fold(Fp::ZERO, |sum, value| sum * y + value));
            }
        }
    }
}
