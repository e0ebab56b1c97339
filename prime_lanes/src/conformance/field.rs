//! Each operation of a [`LaneField`], up to the bounds that it states.

use num_bigint::BigUint;

use super::{Check, big, edge_values, on_every_field, power, words};
use crate::{LaneField, MAX_PRODUCTS, MAX_WIDTH};

/// An element, and what each lane is modulo p.
struct Known<A: LaneField> {
    element: A::Element,
    lanes: Vec<BigUint>,
}

struct Bench<'a, A: LaneField> {
    field: &'a A,
    p: BigUint,
    radix_inverse: BigUint,
    /// Each edge value is in each lane of one of these, which are below p.
    reduced: Vec<Known<A>>,
    /// The same times `R/2^256`, which is as much as a register holds.
    scaled: Vec<Known<A>>,
}

impl<'a, A: LaneField> Bench<'a, A> {
    fn new(field: &'a A) -> Self {
        let p = big(&field.modulus().words());
        let values = edge_values(&p);
        let (mut reduced, mut scaled) = (Vec::new(), Vec::new());
        for first in 0..values.len() {
            let lanes = (0..A::WIDTH).map(|lane| values[(first + 7 * lane) % values.len()].clone());
            let lanes: Vec<_> = lanes.collect();
            let stored: Vec<_> = lanes.iter().map(words).collect();
            scaled.push(Known {
                element: field.load_scaled(|lane| &stored[lane]),
                lanes: lanes
                    .iter()
                    .map(|value| (value << (A::RADIX_BITS - 256)) % &p)
                    .collect(),
            });
            reduced.push(Known {
                element: field.read(&stored),
                lanes,
            });
        }
        let radix_inverse = power(A::RADIX_BITS).modinv(&p).unwrap();
        Self {
            field,
            p,
            radix_inverse,
            reduced,
            scaled,
        }
    }

    #[track_caller]
    fn expect(&self, element: A::Element, expected: impl Fn(usize) -> BigUint) {
        self.expect_lanes(element, &expected);
    }

    #[track_caller]
    #[inline(never)]
    fn expect_lanes(&self, element: A::Element, expected: &dyn Fn(usize) -> BigUint) {
        let mut out = [[0; 4]; MAX_WIDTH];
        self.field.write(element, &mut out);
        for lane in 0..A::WIDTH {
            assert_eq!(big(&out[lane]), expected(lane) % &self.p, "lane {lane}");
        }
    }

    fn negative(&self, value: &BigUint) -> BigUint {
        &self.p - value % &self.p
    }

    /// Enough pairs to meet every two edge values in some lane of a wide back end.
    fn pairs(values: &[Known<A>]) -> impl Iterator<Item = (&Known<A>, &Known<A>)> {
        let seconds = move || values.iter().enumerate();
        seconds().flat_map(move |(i, a)| {
            seconds()
                .skip(i % A::WIDTH)
                .step_by(A::WIDTH)
                .map(move |(_, b)| (a, b))
        })
    }
}

struct Sums;

impl Check for Sums {
    fn check<A: LaneField>(f: &A) {
        let bench = Bench::new(f);
        for (a, b) in Bench::pairs(&bench.reduced) {
            let sum = |i: usize| &a.lanes[i] + &b.lanes[i];
            let difference = |i: usize| &a.lanes[i] + bench.negative(&b.lanes[i]);
            bench.expect(f.add(a.element, b.element), sum);
            bench.expect(f.sub(a.element, b.element), difference);
            let lowest = f.sub(f.negate_if(u8::MAX, a.element), b.element);
            bench.expect(f.carry(f.offset(lowest)), |i| bench.negative(&sum(i)));
        }
        for a in &bench.reduced {
            assert_eq!(f.any_is_zero(a.element), a.lanes.contains(&BigUint::ZERO));
            bench.expect(f.splat(words(&a.lanes[0])), |_| a.lanes[0].clone());
            let mut multiple = a.element;
            for count in 2..=1000u32 {
                multiple = f.add(multiple, a.element);
                if count.is_power_of_two() || count == 1000 {
                    let mask = 0b1001_0110 ^ count.ilog2() as u8;
                    let signed = f.negate_if(mask, multiple);
                    let expected = |i: usize| match mask >> i & 1 {
                        0 => &a.lanes[i] * count,
                        _ => bench.negative(&(&a.lanes[i] * count)),
                    };
                    bench.expect(signed, expected);
                    // `carry` asserts that it is not negative, and a product that it is tight.
                    let rough = f.carry(f.reduce_roughly(signed));
                    bench.expect(f.multiply(&rough, &f.one()), expected);
                }
            }
        }
        bench.expect(f.one(), |_| power(A::RADIX_BITS));

        let mut square = [f.one(); MAX_WIDTH];
        f.transpose(|i| &bench.reduced[i].element, &mut square);
        for row in 0..A::WIDTH {
            bench.expect(square[row], |lane| bench.reduced[lane].lanes[row].clone());
        }
    }
}

#[test]
fn sums_reduce_to_the_least_residue() {
    on_every_field::<Sums>();
}

struct Products;

impl Check for Products {
    fn check<A: LaneField>(f: &A) {
        let bench = Bench::new(f);
        for values in [&bench.reduced, &bench.scaled] {
            let product = |a: &Known<A>, b: &Known<A>, i: usize| &a.lanes[i] * &b.lanes[i];
            for (a, b) in Bench::pairs(values) {
                let expected = |i| product(a, b, i) * &bench.radix_inverse;
                bench.expect(f.multiply(&a.element, &b.element), expected);
            }
            for (a, b) in values.iter().flat_map(|a| [(a, a), (a, &values[1])]) {
                bench.expect(f.square(&a.element), |i| {
                    product(a, a, i) * &bench.radix_inverse
                });
                for count in [0, 1, 2, MAX_PRODUCTS] {
                    let mut dot = f.one();
                    f.dot(&vec![[&a.element, &b.element]; count], &mut dot);
                    bench.expect(dot, |i| product(a, b, i) * count * &bench.radix_inverse);
                }
                let mut sum = f.empty_sum();
                for count in [1, 7, 392] {
                    f.add_products(&mut sum, &vec![a.element; count], &vec![b.element; count]);
                }
                let expected: BigUint = (0..A::WIDTH).map(|i| product(a, b, i) * 400u32).sum();
                assert_eq!(big(&f.total(&sum)) % &bench.p, expected % &bench.p);
            }
        }
    }
}

#[test]
fn products_are_divided_by_the_radix() {
    on_every_field::<Products>();
}

struct Combinations;

impl Check for Combinations {
    fn check<A: LaneField>(f: &A) {
        let bench = Bench::new(f);
        let most = 1 << A::COMBINATION_BITS;
        let cases = [
            (most, 0, 1),
            (0, most, 1),
            (most / 2, most / 2, 1),
            (3, 1, 1),
            (most / 101, most / 99, 50),
        ];
        for (i, a) in bench.scaled.iter().enumerate() {
            for b in [a, &bench.scaled[(5 * i + 1) % bench.scaled.len()]] {
                for (plus, minus, count) in cases {
                    let added = std::iter::repeat_n((plus, &a.element), count);
                    let subtracted = std::iter::repeat_n((minus, &b.element), count);
                    let combination = f.combine(added, subtracted);
                    let expected = |i: usize| {
                        (&a.lanes[i] * plus + bench.negative(&b.lanes[i]) * minus) * count
                    };
                    // Squaring it shows that it is tight, and small enough.
                    let square = |i| expected(i).pow(2) * &bench.radix_inverse;
                    bench.expect(combination, expected);
                    bench.expect(f.square(&combination), square);
                }
            }
        }
    }
}

#[test]
fn combinations_take_the_largest_coefficients() {
    on_every_field::<Combinations>();
}

#[cfg(debug_assertions)]
#[test]
#[should_panic(expected = "are_below")]
fn a_debug_build_refuses_to_multiply_loose_limbs() {
    use crate::lanes::{Lanes, Wasm};

    let modulus = crate::Modulus::new([u64::MAX; 4]).unwrap();
    let field = crate::InLimbs::<_, 9>::new(Wasm::detect().unwrap(), modulus);
    let loose = field.offset(field.one());
    field.multiply(&loose, &loose);
}
