//! Runs field products between calls of [`mark`], so that `estimate-arm` can cut them out of a trace.
//!
//! It prints a line for each stretch: the number of products in it, and its name.

use std::hint::black_box;

use ff::Field;
use pasta_curves::Fp;
use prime_lanes::{AnyField, Backend, LaneField, Modulus, Representation, Words, dispatch};

const PRODUCTS: usize = 16;
const BN254_SCALARS: Words = [
    0x43e1f593f0000001,
    0x2833e84879b97091,
    0xb85045b68181585d,
    0x30644e72e131a029,
];

/// Starts or ends a stretch.
#[inline(never)]
fn mark() {
    black_box(());
}

/// No product waits for another, as in the kernels.
#[inline(always)]
fn multiply_pairs<T: Copy>(count: usize, value: T, multiply: impl Fn(&T, &T) -> T) {
    let pairs = black_box(vec![[value; 2]; count]);
    let mut products = black_box(vec![value; count]);
    mark();
    for ([a, b], product) in pairs.iter().zip(&mut products) {
        *product = multiply(a, b);
    }
    mark();
    black_box(products);
}

fn main() {
    let pasta = *Representation::of::<Fp>()
        .expect("Fp has 255 bits")
        .modulus();
    let general = Modulus::new(BN254_SCALARS).expect("it is odd");
    for (shape, modulus) in [("Pasta", pasta), ("general", general)] {
        for backend in Backend::available() {
            let any = AnyField::new(modulus, backend).expect("it is available");
            let count = PRODUCTS / any.width();
            dispatch!(&any, field => multiply_pairs(count, field.one(), |a, b| field.multiply(a, b)));
            println!("{PRODUCTS} {shape}, {backend:?}");
        }
    }
    multiply_pairs(PRODUCTS, Fp::ONE, |a, b| a * b);
    println!("{PRODUCTS} Pasta, pasta_curves");
}
