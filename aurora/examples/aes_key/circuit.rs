//! AES-128 as 2,144 constraints.
//!
//! A byte is eight bits, each a sum of variables. All of AES but the S-box's inversion is linear
//! over GF(2), and so costs nothing. The inversion is checked in the copy of AES's field that lies
//! inside F.

use std::array;

use aurora::binary_fields::BinaryField;
use aurora::{Assignment, Builder, Error, LinearCombination, R1cs, Variable};

pub(crate) type Block = [u8; 16];
type Byte<F> = [LinearCombination<F>; 8];

/// The system, which is the same for any arguments, and their assignment.
pub(crate) fn build<F: BinaryField>(
    key: &Block,
    plaintext: &Block,
    ciphertext: &Block,
) -> Result<(R1cs<F>, Assignment<F>), Error> {
    let mut circuit = Circuit::<F>::new();
    let public = public_inputs(plaintext, ciphertext).into_iter();
    let public: Vec<_> = public.map(|value| circuit.builder.public(value)).collect();
    let public_byte = |i: usize| -> Byte<F> { array::from_fn(|bit| public[8 * i + bit].into()) };

    let mut round_key = key.map(|byte| circuit.private_byte(byte));
    let mut state: [Byte<F>; 16] = array::from_fn(|i| xor(&[&public_byte(i), &round_key[i]]));
    let mut round_constant = constant(1);
    for round in 1..=10 {
        circuit.next_round_key(&mut round_key, &round_constant);
        round_constant = doubled(&round_constant);
        // Byte i is in row i % 4, and each row moves left by its number.
        state = array::from_fn(|i| circuit.s_box(&state[(i + 4 * (i % 4)) % 16]));
        if round < 10 {
            state = mix_columns(&state);
        }
        state = array::from_fn(|i| xor(&[&state[i], &round_key[i]]));
    }
    for (i, byte) in state.iter().enumerate() {
        let [output, expected] = [byte, &public_byte(16 + i)].map(|byte| circuit.power(byte, 1));
        circuit.builder.enforce(output, Variable::One, expected);
    }
    circuit.builder.finish()
}

/// The bits of both blocks, lowest first.
pub(crate) fn public_inputs<F: BinaryField>(plaintext: &Block, ciphertext: &Block) -> Vec<F> {
    let bits = |&byte: &u8| (0..8).map(move |bit| F::from_u64(u64::from(byte >> bit & 1)));
    plaintext.iter().chain(ciphertext).flat_map(bits).collect()
}

struct Circuit<F> {
    builder: Builder<F>,
    /// A root of AES's modulus, x⁸ + x⁴ + x³ + x + 1.
    root: F,
}

impl<F: BinaryField> Circuit<F> {
    fn new() -> Self {
        // The first eight Cantor basis vectors span the subfield of 256 elements.
        let basis = F::cantor_basis();
        let mut subfield = (0..=255).map(|byte| {
            (0..8)
                .filter(|i| byte >> i & 1 == 1)
                .map(|i| basis[i])
                .sum()
        });
        let is_root = |x: &F| {
            [8, 4, 3, 1, 0]
                .map(|e| x.pow_vartime(e))
                .into_iter()
                .sum::<F>()
                == F::ZERO
        };
        Self {
            builder: Builder::new(),
            root: subfield.find(is_root).expect("the modulus splits there"),
        }
    }

    fn private_byte(&mut self, value: u8) -> Byte<F> {
        array::from_fn(|bit| self.builder.bit(value >> bit & 1 == 1).into())
    }

    /// The byte as an element, or its square, which is linear in the bits too.
    fn power(&self, byte: &Byte<F>, exponent: u64) -> LinearCombination<F> {
        (0..)
            .zip(byte)
            .map(|(i, bit)| bit.clone() * self.root.pow_vartime(i * exponent))
            .sum()
    }

    /// x²·y = x and x·y² = y hold just if y = 1/x, or both are zero.
    fn enforce_inverses(&mut self, x: &Byte<F>, y: &Byte<F>) {
        let [x, x_squared, y, y_squared] =
            [(x, 1), (x, 2), (y, 1), (y, 2)].map(|(byte, e)| self.power(byte, e));
        self.builder.enforce(x_squared, &y, &x);
        self.builder.enforce(x, y_squared, y);
    }

    fn s_box(&mut self, x: &Byte<F>) -> Byte<F> {
        let bits = (0..8).map(|i| u8::from(self.builder.value(&x[i]) == F::ONE) << i);
        let y = self.private_byte(inverse(bits.sum()));
        self.enforce_inverses(x, &y);
        let rotations = array::from_fn(|i| (4..=8).map(|turn| &y[(i + turn) % 8]).sum());
        xor(&[&rotations, &constant(0x63)])
    }

    fn next_round_key(&mut self, key: &mut [Byte<F>; 16], round_constant: &Byte<F>) {
        let mut word = [13, 14, 15, 12].map(|i| self.s_box(&key[i]));
        word[0] = xor(&[&word[0], round_constant]);
        for (i, byte) in key.iter_mut().enumerate() {
            word[i % 4] = xor(&[&word[i % 4], byte]);
            *byte = word[i % 4].clone();
        }
    }
}

fn constant<F: BinaryField>(value: u8) -> Byte<F> {
    array::from_fn(|bit| LinearCombination::constant(F::from_u64(u64::from(value >> bit & 1))))
}

fn xor<F: BinaryField>(bytes: &[&Byte<F>]) -> Byte<F> {
    array::from_fn(|bit| bytes.iter().map(|byte| &byte[bit]).sum())
}

/// Times x: the top bit comes round as x⁴ + x³ + x + 1.
fn doubled<F: BinaryField>(byte: &Byte<F>) -> Byte<F> {
    array::from_fn(|bit| match bit {
        0 => byte[7].clone(),
        1 | 3 | 4 => byte[bit - 1].clone() + &byte[7],
        _ => byte[bit - 1].clone(),
    })
}

fn mix_columns<F: BinaryField>(state: &[Byte<F>; 16]) -> [Byte<F>; 16] {
    array::from_fn(|i| {
        let [a, b, c, d] = [0, 1, 2, 3].map(|down| &state[i / 4 * 4 + (i + down) % 4]);
        xor(&[&doubled(&xor(&[a, b])), b, c, d])
    })
}

/// x^254 in AES's field, with no table to index by a secret.
fn inverse(x: u8) -> u8 {
    let times = |a: u8, b: u8| {
        (0..8).rev().fold(0u8, |p, i| {
            (p << 1) ^ ((p >> 7) * 0x1b) ^ (a * (b >> i & 1))
        })
    };
    let odd = (0..6).fold(x, |power, _| times(times(power, power), x));
    times(odd, odd)
}

#[cfg(test)]
mod tests {
    use aurora::binary_fields::Preon256;

    use super::*;

    #[test]
    fn only_the_inverse_satisfies_the_s_box() {
        for x in [0, 1, 0x53] {
            let satisfies = |&y: &u8| {
                let mut circuit = Circuit::<Preon256>::new();
                circuit.enforce_inverses(&constant(x), &constant(y));
                let (r1cs, assignment) = circuit.builder.finish().unwrap();
                r1cs.check(&assignment).is_ok()
            };
            assert_eq!(
                (0..=255).filter(satisfies).collect::<Vec<u8>>(),
                [inverse(x)]
            );
        }
        assert_eq!([0, 1, 0x53].map(inverse), [0, 1, 0xca]);
    }
}
