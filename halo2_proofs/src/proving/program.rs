//! Expressions compiled to one program, which computes `Σ y^…·expression` on every row.

mod terms;

use std::collections::{BTreeSet, HashMap};

use ff::PrimeField;
use halo2_arith::program;

use crate::btree::inserted;
use crate::frontend::expression::{Challenge, Challenges, Expr, Leaf, Node, Poly, Query, Selected};
use terms::{Algebra, Terms};

/// The program's first parameters. The last is y.
const CHALLENGES: [Challenge; 3] = [Challenge::Theta, Challenge::Beta, Challenge::Gamma];

#[derive(Clone, Debug)]
pub(crate) struct Program<F> {
    compiled: program::Program<F>,
    columns: Vec<Query>,
}

impl<F: PrimeField> Program<F> {
    /// The powers of y descend to 1.
    pub(crate) fn new(gates: &[Selected<F>]) -> Self {
        let mut compiler = Compiler {
            algebra: Algebra::new(),
            columns: Vec::new(),
            positions: HashMap::new(),
        };
        let mut sum = Terms::new();
        let mut exponent: usize = gates.iter().map(|gate| gate.constraints.len()).sum();
        for gate in gates {
            exponent -= gate.constraints.len();
            let selected = compiler.gate(gate);
            sum = compiler.add_weighted(sum, exponent, selected);
        }
        let result = compiler.algebra.compute(sum);
        Self {
            compiled: compiler.algebra.builder.finish(result),
            columns: compiler.columns,
        }
    }

    /// The polynomials that the program reads.
    pub(crate) fn polys(&self) -> BTreeSet<Poly> {
        inserted(self.columns.iter().map(|query| query.poly))
    }

    /// What it reads, in the order in which [`bind`](Self::bind)'s result takes its columns.
    pub(crate) fn queries(&self) -> &[Query] {
        &self.columns
    }

    pub(crate) fn bind(&self, y: F, challenges: &Challenges<F>) -> program::Bound<'_, F> {
        self.compiled.bind(&parameters(y, challenges))
    }

    /// Every column has n rows, and rotations wrap around.
    pub(crate) fn evaluate<'a>(
        &self,
        n: usize,
        y: F,
        challenges: &Challenges<F>,
        column: impl Fn(Poly) -> &'a [F],
    ) -> Vec<F> {
        let parameters = parameters(y, challenges);
        let columns = self.columns.iter().map(|q| (column(q.poly), q.offset(n)));
        (self.compiled).evaluate(n, &parameters, &columns.collect::<Vec<_>>())
    }
}

fn parameters<F: Copy>(y: F, challenges: &Challenges<F>) -> Vec<F> {
    [&CHALLENGES.map(|c| challenges.get(c))[..], &[y]].concat()
}

struct Compiler<F> {
    algebra: Algebra<F>,
    columns: Vec<Query>,
    positions: HashMap<Query, usize>,
}

impl<F: PrimeField> Compiler<F> {
    /// The powers of y descend to 1 within the gate, so that gates with the same constraints share
    /// their sum.
    fn gate(&mut self, gate: &Selected<F>) -> Terms {
        let mut sum = Terms::new();
        let exponents = (0..gate.constraints.len()).rev();
        for (constraint, exponent) in gate.constraints.iter().zip(exponents) {
            let constraint = self.compile(constraint);
            sum = self.add_weighted(sum, exponent, constraint);
        }
        let sum = self.algebra.settle(sum);
        let selector = self.compile(&gate.selector);
        self.algebra.multiply(selector, sum)
    }

    /// `sum + y^exponent·addend`.
    fn add_weighted(&mut self, sum: Terms, exponent: usize, addend: Terms) -> Terms {
        let y = self.algebra.builder.parameter(CHALLENGES.len());
        let weight = self.algebra.power(y, exponent);
        let weighted = self.algebra.scale(addend, weight);
        self.algebra.add(sum, weighted)
    }

    fn compile(&mut self, expression: &Expr<F>) -> Terms {
        expression.fold(|node: Node<F, Terms>| match node {
            Node::Leaf(leaf) => self.leaf(leaf),
            Node::Negated(a) => self.algebra.negate(a),
            Node::Sum(a, b) => self.algebra.add(a, b),
            Node::Product(a, b) => self.algebra.multiply(a, b),
            Node::Scaled(a, factor) => {
                let factor = self.algebra.builder.constant(factor);
                self.algebra.scale(a, factor)
            }
        })
    }

    fn leaf(&mut self, leaf: Leaf<F>) -> Terms {
        let builder = &mut self.algebra.builder;
        let scalar = match leaf {
            Leaf::Constant(value) => builder.constant(value),
            Leaf::Challenge(challenge) => builder.parameter(challenge as usize),
            Leaf::Query(query) => {
                let position = *self.positions.entry(query).or_insert_with(|| {
                    self.columns.push(query);
                    self.columns.len() - 1
                });
                let column = builder.column(position);
                return self.algebra.variable(column);
            }
            Leaf::Selector { .. } => unreachable!("keys hold no selectors"),
        };
        self.algebra.scalar(scalar)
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

    fn check(expressions: &[Expr<Fp>], n: usize, rng: &mut ChaCha8Rng) {
        let [a, b] = [(); 2].map(|()| (0..n).map(|_| Fp::random(rng)).collect::<Vec<_>>());
        let [theta, beta, gamma, y] = [(); 4].map(|()| Fp::random(rng));
        let challenges = Challenges { theta, beta, gamma };
        let column = |poly| match poly {
            Poly::Advice(0) => &a[..],
            _ => &b[..],
        };

        let program = Program::new(&Selected::group(expressions));
        let sums = program.evaluate(n, y, &challenges, column);
        assert_eq!(sums.len(), n);
        for (row, sum) in sums.into_iter().enumerate() {
            let cell = |q: Query| column(q.poly)[(row as i32 + q.rotation + 1024) as usize % n];
            let values = expressions.iter().map(|e| e.evaluate(&challenges, cell));
            assert_eq!(sum, values.fold(Fp::ZERO, |sum, value| sum * y + value));
        }
    }

    #[test]
    fn long_sums_and_products_match_plain_evaluation() {
        let rng = &mut ChaCha8Rng::seed_from_u64(0);
        let parts: Vec<_> = (0..300).map(|_| random_expression(rng, 2)).collect();
        let factor = |part: &Expr<Fp>| part.clone() + Poly::Advice(0).rotated(2);
        let factors: Vec<_> = parts.iter().map(factor).collect();
        check(&parts, 8, rng);
        check(&[Expr::horner(&parts, Challenge::Theta)], 8, rng);
        check(&[Expr::product(&factors)], 8, rng);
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
            check(&expressions, n, rng);
        }
    }
}
