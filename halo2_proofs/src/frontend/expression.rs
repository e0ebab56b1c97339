//! Polynomial expressions over everything that a proof commits to, not only the circuit's columns.
//!
//! An expression is a flat list in prefix order, so that its depth never reaches the stack.

use std::fmt;
use std::ops::{Add, Mul, Neg, Sub};

use ff::Field;

/// A circuit's column, or a polynomial that a back end adds. A [`System`](super::system::System) has
/// only `Instance`, `Advice` and `Fixed`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Poly {
    // One of each for every circuit in the proof.
    Instance(usize),
    Advice(usize),
    PermutedInput(usize),
    PermutedTable(usize),
    PermutationProduct(usize),
    LookupProduct(usize),
    /// How often each row of a lookup's table is used.
    Counts(usize),
    /// A lookup's `h`.
    Fractions(usize),
    // One of each for the whole proof.
    Fixed(usize),
    Sigma(usize),
    Mask,
    Quotient,
    // Never committed to: the verifier evaluates these itself.
    X,
    FirstRow,
    /// The row after the usable ones.
    LastRow,
    UsableRows,
}

/// A polynomial at `ω^rotation·X`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Query {
    pub(crate) poly: Poly,
    pub(crate) rotation: i32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Challenge {
    Theta,
    Beta,
    Gamma,
}

/// The challenges that expressions mention. Those not yet drawn are zero.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Challenges<F> {
    pub(crate) theta: F,
    pub(crate) beta: F,
    pub(crate) gamma: F,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Leaf<F> {
    Constant(F),
    Query(Query),
    Challenge(Challenge),
    /// Key generation replaces these by fixed columns.
    Selector {
        index: usize,
        simple: bool,
    },
}

/// One node, with `T` in place of each operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Node<F, T = ()> {
    Leaf(Leaf<F>),
    Negated(T),
    Scaled(T, F),
    Sum(T, T),
    Product(T, T),
}

/// Each operator is followed by its operands.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Expr<F>(pub(crate) Vec<Node<F>>);

/// Consecutive constraints with the same first factor, which is usually a gate's selector.
#[derive(Clone, Debug)]
pub(crate) struct Selected<F> {
    pub(crate) selector: Expr<F>,
    /// Without that factor.
    pub(crate) constraints: Vec<Expr<F>>,
}

impl<F: Field> Selected<F> {
    pub(crate) fn group(constraints: &[Expr<F>]) -> Vec<Self> {
        let mut groups: Vec<Self> = Vec::new();
        for (selector, constraint) in constraints.iter().map(Expr::split_first_factor) {
            match groups.last_mut() {
                Some(group) if group.selector == selector => group.constraints.push(constraint),
                _ => groups.push(Self {
                    selector,
                    constraints: vec![constraint],
                }),
            }
        }
        groups
    }
}

impl Poly {
    pub(crate) fn at(self, rotation: i32) -> Query {
        Query {
            poly: self,
            rotation,
        }
    }

    pub(crate) fn cur<F>(self) -> Expr<F> {
        self.rotated(0)
    }

    pub(crate) fn rotated<F>(self, rotation: i32) -> Expr<F> {
        Leaf::Query(self.at(rotation)).into()
    }
}

impl fmt::Display for Poly {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Instance(index) => write!(f, "instance column {index}"),
            Self::Advice(index) => write!(f, "advice column {index}"),
            Self::Fixed(index) => write!(f, "fixed column {index}"),
            other => write!(f, "{other:?}"),
        }
    }
}

impl Query {
    /// How many rows ahead this reads, in a column of n rows.
    pub(crate) fn offset(self, n: usize) -> usize {
        i64::from(self.rotation).rem_euclid(n as i64) as usize
    }
}

impl<F: Copy> Challenges<F> {
    pub(crate) fn get(&self, challenge: Challenge) -> F {
        match challenge {
            Challenge::Theta => self.theta,
            Challenge::Beta => self.beta,
            Challenge::Gamma => self.gamma,
        }
    }
}

impl<F: Field> Expr<F> {
    pub(crate) fn constant(value: F) -> Self {
        Leaf::Constant(value).into()
    }

    /// `((a·x + b)·x + c)…`, or zero. Built in one pass, as a long tuple must be.
    pub(crate) fn horner(terms: &[Self], x: Challenge) -> Self {
        let Some((first, rest)) = terms.split_first() else {
            return Self::constant(F::ZERO);
        };
        let operators = [Node::Sum((), ()), Node::Product((), ())].repeat(rest.len());
        let x = [Node::Leaf(Leaf::Challenge(x))];
        let steps = rest.iter().flat_map(|term| x.iter().chain(&term.0));
        Self(
            operators
                .iter()
                .chain(&first.0)
                .chain(steps)
                .copied()
                .collect(),
        )
    }

    /// The product of one or more factors, from the left.
    pub(crate) fn product(factors: &[Self]) -> Self {
        let operators = factors[1..].iter().map(|_| Node::Product((), ()));
        Self(
            operators
                .chain(factors.iter().flat_map(|factor| factor.0.iter().copied()))
                .collect(),
        )
    }

    pub(crate) fn scaled(self, factor: F) -> Self {
        Self::apply(Node::Scaled((), factor), [self])
    }

    /// Two expressions whose product this is. The first is 1 unless this is written as a product.
    pub(crate) fn split_first_factor(&self) -> (Self, Self) {
        let [Node::Product(..), operands @ ..] = &self.0[..] else {
            return (Self::constant(F::ONE), self.clone());
        };
        let mut len = 0;
        let mut missing = 1;
        while missing > 0 {
            match operands[len] {
                Node::Leaf(_) => missing -= 1,
                Node::Negated(()) | Node::Scaled(..) => {}
                Node::Sum(..) | Node::Product(..) => missing += 1,
            }
            len += 1;
        }
        (
            Self(operands[..len].to_vec()),
            Self(operands[len..].to_vec()),
        )
    }

    /// Visits every node after its operands, last node first.
    pub(crate) fn fold<T>(&self, mut visit: impl FnMut(Node<F, T>) -> T) -> T {
        let mut stack = Vec::new();
        let pop = |stack: &mut Vec<T>| stack.pop().expect("every operator has its operands");
        for node in self.0.iter().rev() {
            let node = match *node {
                Node::Leaf(leaf) => Node::Leaf(leaf),
                Node::Negated(()) => Node::Negated(pop(&mut stack)),
                Node::Scaled((), factor) => Node::Scaled(pop(&mut stack), factor),
                Node::Sum(..) => Node::Sum(pop(&mut stack), pop(&mut stack)),
                Node::Product(..) => Node::Product(pop(&mut stack), pop(&mut stack)),
            };
            stack.push(visit(node));
        }
        pop(&mut stack)
    }

    pub(crate) fn evaluate(&self, challenges: &Challenges<F>, query: impl Fn(Query) -> F) -> F {
        self.fold(|node: Node<F, F>| match node {
            Node::Leaf(Leaf::Constant(value)) => value,
            Node::Leaf(Leaf::Query(at)) => query(at),
            Node::Leaf(Leaf::Challenge(challenge)) => challenges.get(challenge),
            Node::Leaf(Leaf::Selector { .. }) => unreachable!("keys hold no selectors"),
            Node::Negated(a) => -a,
            Node::Sum(a, b) => a + b,
            Node::Product(a, b) | Node::Scaled(a, b) => a * b,
        })
    }

    pub(crate) fn queries(&self) -> impl Iterator<Item = Query> {
        self.0.iter().filter_map(|node| match node {
            Node::Leaf(Leaf::Query(query)) => Some(*query),
            _ => None,
        })
    }

    pub(crate) fn degree(&self) -> usize {
        self.degree_in(|_| true)
    }

    /// The degree in the selectors and some of the queries, as it is written.
    pub(crate) fn degree_in(&self, counts: impl Fn(Query) -> bool) -> usize {
        self.fold(|node: Node<F, usize>| match node {
            Node::Leaf(Leaf::Constant(_) | Leaf::Challenge(_)) => 0,
            Node::Leaf(Leaf::Query(query)) => counts(query).into(),
            Node::Leaf(Leaf::Selector { .. }) => 1,
            Node::Negated(a) | Node::Scaled(a, _) => a,
            Node::Sum(a, b) => a.max(b),
            Node::Product(a, b) => a + b,
        })
    }

    fn apply<const N: usize>(operator: Node<F>, operands: [Self; N]) -> Self {
        let operands = operands.into_iter().flat_map(|operand| operand.0);
        Self([operator].into_iter().chain(operands).collect())
    }
}

impl<F> From<Leaf<F>> for Expr<F> {
    fn from(leaf: Leaf<F>) -> Self {
        Self(vec![Node::Leaf(leaf)])
    }
}

impl<F> From<Challenge> for Expr<F> {
    fn from(challenge: Challenge) -> Self {
        Leaf::Challenge(challenge).into()
    }
}

impl<F: Field> Neg for Expr<F> {
    type Output = Self;

    fn neg(self) -> Self {
        Self::apply(Node::Negated(()), [self])
    }
}

impl<F: Field> Add for Expr<F> {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::apply(Node::Sum((), ()), [self, other])
    }
}

impl<F: Field> Sub for Expr<F> {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::apply(Node::Sum((), ()), [self, -other])
    }
}

impl<F: Field> Mul for Expr<F> {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self::apply(Node::Product((), ()), [self, other])
    }
}
