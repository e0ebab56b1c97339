//! Arithmetic modulo a prime, for deriving constants at compile time. It never sees a secret.

/// The coefficients' modulus.
pub(crate) const Q: i16 = 4591;
/// The largest centred residue.
pub(crate) const HALF_Q: i16 = Q / 2;
pub(crate) const FQ: Field = Field(Q as i64);

/// The integers modulo an odd prime below 2^31. Results are centred on zero.
#[derive(Clone, Copy)]
pub(crate) struct Field(pub i64);

/// `for` over a range, which constant functions lack.
macro_rules! const_for {
    ($i:ident in $range:expr => $body:block) => {{
        let mut $i = $range.start;
        while $i < $range.end {
            $body
            $i += 1;
        }
    }};
}
pub(crate) use const_for;

impl Field {
    /// The smallest field above `floor` that has a root of unity of this order.
    pub(crate) const fn with_root(order: i64, floor: i64) -> Self {
        let mut candidate = (floor / order + 1) * order + 1;
        while smallest_factor(candidate) != candidate {
            candidate += order;
        }
        Self(candidate)
    }

    pub(crate) const fn centre(self, a: i64) -> i64 {
        (a + self.0 / 2).rem_euclid(self.0) - self.0 / 2
    }

    pub(crate) const fn mul(self, a: i64, b: i64) -> i64 {
        self.centre(self.centre(a) * self.centre(b))
    }

    /// The exponent may be negative.
    pub(crate) const fn pow(self, mut base: i64, exponent: i64) -> i64 {
        let (mut power, mut exponent) = (1, exponent.rem_euclid(self.0 - 1));
        while exponent > 0 {
            if exponent % 2 == 1 {
                power = self.mul(power, base);
            }
            base = self.mul(base, base);
            exponent /= 2;
        }
        power
    }

    pub(crate) const fn div(self, a: i64, b: i64) -> i64 {
        self.mul(a, self.pow(b, -1))
    }

    /// For a prime that is 3 modulo 4.
    pub(crate) const fn sqrt(self, a: i64) -> i64 {
        let root = self.pow(a, (self.0 + 1) / 4);
        assert!(self.mul(root, root) == self.centre(a), "not a square");
        root
    }

    /// A root of unity of exactly this order.
    pub(crate) const fn root(self, order: i64) -> i64 {
        assert!((self.0 - 1) % order == 0, "no root has this order");
        let mut base = 2;
        while !self.generates(base) {
            base += 1;
        }
        self.pow(base, (self.0 - 1) / order)
    }

    const fn generates(self, base: i64) -> bool {
        let mut rest = self.0 - 1;
        while rest > 1 {
            let factor = smallest_factor(rest);
            if self.pow(base, (self.0 - 1) / factor) == 1 {
                return false;
            }
            rest /= factor;
        }
        true
    }

    /// The integer nearest to `a·2^bits / q`.
    pub(crate) const fn quotient(self, a: i64, bits: u32) -> i64 {
        ((a << bits) + self.0 / 2).div_euclid(self.0)
    }

    /// `1/q` modulo 2^32, by Newton's iteration.
    pub(crate) const fn montgomery_inverse(self) -> i32 {
        let (q, mut inverse) = (self.0 as i32, 1i32);
        const_for!(_doubling in 0..5 => {
            inverse = inverse.wrapping_mul(2i32.wrapping_sub(q.wrapping_mul(inverse)));
        });
        inverse
    }
}

const fn smallest_factor(n: i64) -> i64 {
    let mut factor = 2;
    while factor * factor <= n {
        if n % factor == 0 {
            return factor;
        }
        factor += 1;
    }
    n
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn roots_have_their_order() {
        for order in [2, 3, 17, 102] {
            let first = (1..).find(|&e| FQ.pow(FQ.root(order), e) == 1);
            assert_eq!(first, Some(order));
        }
    }

    #[test]
    fn square_roots_are_the_papers() {
        let roots = [2, 2 - 1229, 2 + 1229].map(|a| FQ.sqrt(a).abs());
        assert_eq!(roots, [1229, 58, 2116]);
    }
}
