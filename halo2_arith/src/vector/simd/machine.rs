//! Runs a [`Program`](crate::program::Program). Every register is tight and below `2.1·p`.

use super::field::Field;
use super::{BaseField, Lanes, MAX_WIDTH, Words};
use crate::program::{Code, Operand, Operation, Step};

/// A register's elements are independent, which hides the latency of their products.
const DEPTH: usize = 4;

#[inline(always)]
pub(in crate::vector) fn run<L: Lanes<N>, const N: usize>(
    lanes: L,
    base: &BaseField,
    code: &Code,
    scalars: &[Words],
    columns: &[(&[Words], usize)],
    start: usize,
    out: &mut [Words],
) {
    let f = Field::new(lanes, base);
    let mut memory = Vec::with_capacity(scalars.len() + DEPTH * code.registers);
    for &scalar in scalars {
        memory.push(f.constant(scalar));
    }
    memory.resize(scalars.len() + DEPTH * code.registers, f.constant([0; 4]));
    // Where an operand's elements start, and how far apart they are.
    let locate = |operand| match operand {
        Operand::Scalar(i) => (i, 0),
        Operand::Register(i) => (scalars.len() + DEPTH * i, 1),
    };

    for (batch, out) in out.chunks_exact_mut(DEPTH * L::WIDTH).enumerate() {
        let row = start + batch * DEPTH * L::WIDTH;
        for &(step, register) in &code.steps {
            let to = locate(Operand::Register(register)).0;
            match step {
                Step::Read(column) => {
                    let (column, rotation) = columns[column];
                    let mut wrapped = [[0; 4]; DEPTH * MAX_WIDTH];
                    let window = window(column, row + rotation, &mut wrapped[..DEPTH * L::WIDTH]);
                    for i in 0..DEPTH {
                        memory[to + i] = f.read_scaled(&window[i * L::WIDTH..]);
                    }
                }
                Step::Compute(operation, [first, second]) => {
                    let ((a, a_stride), (b, b_stride)) = (locate(first), locate(second));
                    macro_rules! each {
                        ($a:pat, $b:pat => $value:expr) => {
                            for i in 0..DEPTH {
                                let ($a, $b) = (memory[a + i * a_stride], memory[b + i * b_stride]);
                                memory[to + i] = $value;
                            }
                        };
                    }
                    match operation {
                        Operation::Add => each!(a, b => f.reduce(f.with_offset(f.add(a, b)))),
                        Operation::Subtract => each!(a, b => f.reduce(f.sub(a, b, 1))),
                        Operation::Multiply if a == b => each!(a, _ => f.square(a)),
                        Operation::Multiply => each!(a, b => f.multiply(a, b)),
                    }
                }
            }
        }
        let ((result, stride), one) = (locate(code.result), f.constant(base.stored_one));
        for i in 0..DEPTH {
            let value = f.multiply(memory[result + i * stride], one);
            f.write(value, &mut out[i * L::WIDTH..]);
        }
    }
}

/// As many rows as `spare` has, from `first` on. They are copied there if they wrap around.
#[inline(always)]
fn window<'a>(column: &'a [Words], first: usize, spare: &'a mut [Words]) -> &'a [Words] {
    let (wrapped, rest) = column.split_at(first % column.len());
    if rest.len() >= spare.len() {
        return rest;
    }
    let (head, tail) = spare.split_at_mut(rest.len());
    head.copy_from_slice(rest);
    tail.copy_from_slice(&wrapped[..tail.len()]);
    spare
}
