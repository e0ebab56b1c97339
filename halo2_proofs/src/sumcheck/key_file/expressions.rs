//! Expressions as bytes: each operator, and then its operands.

use ff::PrimeField;

use crate::codec::{Decoder, Encoder, damaged};
use crate::error::Error;
use crate::frontend::expression::{Expr, Leaf, Node, Poly};

const CONSTANT: u8 = b'C';
const QUERY: u8 = b'Q';
const NEGATED: u8 = b'-';
const SCALED: u8 = b'K';
const SUM: u8 = b'+';
const PRODUCT: u8 = b'*';

pub(super) fn put_column(encoder: &mut Encoder, column: Poly) -> Result<(), Error> {
    let (kind, index) = match column {
        Poly::Advice(index) => (b"A", index),
        Poly::Fixed(index) => (b"F", index),
        Poly::Instance(index) => (b"I", index),
        other => unreachable!("a circuit has no {other}"),
    };
    encoder.bytes(kind);
    encoder.number(index)
}

pub(super) fn put_expressions<F: PrimeField>(
    encoder: &mut Encoder,
    list: &[Expr<F>],
) -> Result<(), Error> {
    encoder.number(list.len())?;
    for node in list.iter().flat_map(|expression| &expression.0) {
        match node {
            Node::Leaf(Leaf::Constant(value)) => {
                encoder.bytes([CONSTANT]);
                encoder.bytes(value.to_repr());
            }
            Node::Leaf(Leaf::Query(query)) => {
                encoder.bytes([QUERY]);
                put_column(encoder, query.poly)?;
                encoder.bytes(query.rotation.to_le_bytes());
            }
            Node::Leaf(_) => {
                return Err(Error::UnsupportedSystem(
                    "a lookup's table has a selector".into(),
                ));
            }
            Node::Negated(()) => encoder.bytes([NEGATED]),
            Node::Scaled((), factor) => {
                encoder.bytes([SCALED]);
                encoder.bytes(factor.to_repr());
            }
            Node::Sum(..) => encoder.bytes([SUM]),
            Node::Product(..) => encoder.bytes([PRODUCT]),
        }
    }
    Ok(())
}

/// How many of each type a circuit has.
pub(super) struct Columns {
    pub(super) advice: usize,
    pub(super) fixed: usize,
    pub(super) instance: usize,
}

impl Columns {
    pub(super) fn column(&self, decoder: &mut Decoder<'_>) -> Result<Poly, Error> {
        match (&decoder.array()?, decoder.number()?) {
            (b"A", index) if index < self.advice => Ok(Poly::Advice(index)),
            (b"F", index) if index < self.fixed => Ok(Poly::Fixed(index)),
            (b"I", index) if index < self.instance => Ok(Poly::Instance(index)),
            _ => Err(damaged("it uses a column that it does not declare")),
        }
    }

    pub(super) fn expressions<F: PrimeField>(
        &self,
        decoder: &mut Decoder<'_>,
    ) -> Result<Vec<Expr<F>>, Error> {
        decoder.list(|decoder| {
            let mut nodes = Vec::new();
            let mut missing = 1;
            while missing > 0 {
                let (node, operands) = self.node(decoder)?;
                nodes.push(node);
                missing = missing - 1 + operands;
            }
            Ok(Expr(nodes))
        })
    }

    /// With the number of its operands.
    fn node<F: PrimeField>(&self, decoder: &mut Decoder<'_>) -> Result<(Node<F>, usize), Error> {
        let [tag] = decoder.array()?;
        Ok(match tag {
            CONSTANT => (Node::Leaf(Leaf::Constant(decoder.scalar()?)), 0),
            QUERY => {
                let query = self
                    .column(decoder)?
                    .at(i32::from_le_bytes(decoder.array()?));
                (Node::Leaf(Leaf::Query(query)), 0)
            }
            NEGATED => (Node::Negated(()), 1),
            SCALED => (Node::Scaled((), decoder.scalar()?), 1),
            SUM => (Node::Sum((), ()), 2),
            PRODUCT => (Node::Product((), ()), 2),
            _ => return Err(damaged("an expression has an unknown operator")),
        })
    }
}
