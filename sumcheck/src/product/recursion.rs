//! Procedures 1 and 2. They never divide, so they hold in any commutative ring.

use prime_lanes::program::{Builder, Node};

pub(crate) trait Ring {
    type Value: Copy;

    fn add(&mut self, a: Self::Value, b: Self::Value) -> Self::Value;
    fn sub(&mut self, a: Self::Value, b: Self::Value) -> Self::Value;
    fn mul(&mut self, a: Self::Value, b: Self::Value) -> Self::Value;

    /// The most that the sizes of the coefficients of [`combine`](Self::combine) may add up to.
    fn combination_bound(&self) -> u64 {
        0
    }

    /// `Σ coefficient·value`, with one reduction (§3.3).
    fn combine(&mut self, _terms: &[(i64, Self::Value)]) -> Self::Value {
        unreachable!("no combination is within a bound of zero")
    }
}

/// Records the operations, for a kernel to run.
impl Ring for Builder {
    type Value = Node;

    fn add(&mut self, a: Node, b: Node) -> Node {
        Builder::add(self, a, b)
    }

    fn sub(&mut self, a: Node, b: Node) -> Node {
        Builder::sub(self, a, b)
    }

    fn mul(&mut self, a: Node, b: Node) -> Node {
        Builder::mul(self, a, b)
    }

    fn combination_bound(&self) -> u64 {
        Builder::combination_bound(self)
    }

    fn combine(&mut self, terms: &[(i64, Node)]) -> Node {
        Builder::combine(self, terms)
    }
}

/// For fewer values than this, additions are cheaper than a combination.
const LEAST_STENCIL: usize = 4;

/// The product of multilinear `factors`, on the grid of degree `target`.
pub(crate) fn product<R: Ring>(
    ring: &mut R,
    factors: &[&[R::Value]],
    variables: usize,
    target: usize,
) -> Vec<R::Value> {
    if let [factor] = factors {
        return along_each_axis(factor, variables, 2, target + 1, &mut |line| {
            extend_multilinear(ring, line, target)
        });
    }
    let degree = factors.len();
    let (left, right) = factors.split_at(degree / 2);
    let mut grid = product(ring, left, variables, degree);
    let right = product(ring, right, variables, degree);
    for (left, right) in grid.iter_mut().zip(right) {
        *left = ring.mul(*left, right);
    }
    extrapolate(ring, &grid, variables, degree, target)
}

pub(crate) fn extrapolate<R: Ring>(
    ring: &mut R,
    grid: &[R::Value],
    variables: usize,
    degree: usize,
    target: usize,
) -> Vec<R::Value> {
    if degree == target {
        return grid.into();
    }
    along_each_axis(grid, variables, degree + 1, target + 1, &mut |line| {
        let leading = line.pop().expect("a line ends with ∞");
        if extend_by_stencil(ring, line, Some(leading), target - degree).is_none() {
            let (_, mut differences) = differences(ring, line);
            differences.push(times_factorial(ring, leading, degree));
            for _ in degree..target {
                line.push(advance(ring, &mut differences));
            }
        }
        line.push(leading);
    })
}

/// The `below` values before and the `above` values after those given, nearest first, of the
/// polynomial of least degree through them.
pub(crate) fn continuations<R: Ring>(
    ring: &mut R,
    values: &[R::Value],
    below: usize,
    above: usize,
) -> (Vec<R::Value>, Vec<R::Value>) {
    let mut continued = |mut line: Vec<_>, count| {
        extend_by_stencil(ring, &mut line, None, count)?;
        Some(line.split_off(values.len()))
    };
    let before = continued(values.iter().rev().copied().collect(), below);
    if let Some(both) = before.zip(continued(values.into(), above)) {
        return both;
    }
    let (mut first, mut last) = differences(ring, values);
    let retreat = |_| {
        for i in (1..first.len()).rev() {
            first[i - 1] = ring.sub(first[i - 1], first[i]);
        }
        first[0]
    };
    let before = (0..below).map(retreat).collect();
    let after = (0..above).map(|_| advance(ring, &mut last)).collect();
    (before, after)
}

/// Lets `change` turn each line of `from` values into one of `to`, for one axis after another.
pub(crate) fn along_each_axis<T: Copy>(
    grid: &[T],
    variables: usize,
    from: usize,
    to: usize,
    change: &mut dyn FnMut(&mut Vec<T>),
) -> Vec<T> {
    let (mut grid, mut line) = (grid.to_vec(), Vec::with_capacity(to));
    for _ in 0..variables {
        // The fastest axis becomes the slowest, so in the end each is back in its place.
        let lines = grid.len() / from;
        let mut next = vec![grid[0]; lines * to];
        for (i, values) in grid.chunks(from).enumerate() {
            line.clear();
            line.extend_from_slice(values);
            change(&mut line);
            for (j, &value) in line.iter().enumerate() {
                next[j * lines + i] = value;
            }
        }
        grid = next;
    }
    grid
}

fn extend_multilinear<R: Ring>(ring: &mut R, line: &mut Vec<R::Value>, target: usize) {
    let slope = ring.sub(line[1], line[0]);
    line.truncate(target);
    for i in 2..target {
        line.push(ring.add(line[i - 1], slope));
    }
    line.push(slope);
}

/// Appendix D.1: from the last k values, `f(n) = k!·leading − Σ_i (−1)^i·C(k, i)·f(n − i)`.
///
/// `None`, with the line unchanged, where differences are the better way.
fn extend_by_stencil<R: Ring>(
    ring: &mut R,
    line: &mut Vec<R::Value>,
    leading: Option<R::Value>,
    count: usize,
) -> Option<()> {
    let (k, bound) = (line.len() as i64, ring.combination_bound());
    // The binomials add up to 2^k, and the share of k! gets the rest of the bound.
    if line.len() < LEAST_STENCIL || bound >> k.min(63) < 2 {
        return None;
    }
    let mut top = leading.map(|leading| (1, leading));
    if let Some((coefficient, value)) = &mut top {
        for factor in 2..=k {
            if (*coefficient * factor + (1 << k)) as u64 > bound {
                (*value, *coefficient) = (ring.combine(&[(*coefficient, *value)]), 1);
            }
            *coefficient *= factor;
        }
    }
    for _ in 0..count {
        let (mut terms, mut binomial) = (Vec::from_iter(top), -1);
        for (i, &value) in (1..=k).zip(line.iter().rev()) {
            binomial = -binomial * (k + 1 - i) / i;
            terms.push((binomial, value));
        }
        line.push(ring.combine(&terms));
    }
    Some(())
}

/// The first and the last of the differences of each order.
fn differences<R: Ring>(ring: &mut R, values: &[R::Value]) -> (Vec<R::Value>, Vec<R::Value>) {
    let (mut first, mut last) = (values.to_vec(), Vec::with_capacity(values.len() + 1));
    for order in 1..=values.len() {
        last.push(first[values.len() - 1]);
        for i in (order..values.len()).rev() {
            first[i] = ring.sub(first[i], first[i - 1]);
        }
    }
    (first, last)
}

/// Moves the differences on by one point. The last one is constant.
fn advance<R: Ring>(ring: &mut R, differences: &mut [R::Value]) -> R::Value {
    for i in (1..differences.len()).rev() {
        differences[i - 1] = ring.add(differences[i - 1], differences[i]);
    }
    differences[0]
}

fn times_factorial<R: Ring>(ring: &mut R, mut value: R::Value, n: usize) -> R::Value {
    for factor in 2..=n {
        let base = value;
        for bit in (0..factor.ilog2()).rev() {
            value = ring.add(value, value);
            if factor >> bit & 1 == 1 {
                value = ring.add(value, base);
            }
        }
    }
    value
}
