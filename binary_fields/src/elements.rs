//! The fields' element types and their operators.

use std::fmt;
use std::iter::{Product, Sum};
use std::ops::{Add, AddAssign, Mul, MulAssign, Neg, Sub, SubAssign};
use std::sync::LazyLock;

use bytemuck::{Pod, Zeroable};

use crate::{Backend, BinaryField, Kernels, backend, cantor};

macro_rules! field {
    ($(#[$about:meta])* $field:ident, $words:literal) => {
        $(#[$about])*
        #[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
        #[repr(transparent)]
        pub struct $field([u64; $words]);

        impl $field {
            /// The element with these words, lowest first.
            pub const fn new(words: [u64; $words]) -> Self {
                Self(words)
            }
        }

        impl BinaryField for $field {
            const NAME: &'static str = stringify!($field);
            const BITS: usize = 64 * $words;
            const ZERO: Self = Self([0; $words]);
            const ONE: Self = {
                let mut words = [0; $words];
                words[0] = 1;
                Self(words)
            };

            fn cantor_basis() -> Vec<Self> {
                static BASIS: LazyLock<Vec<$field>> = LazyLock::new(cantor::derive_basis);
                BASIS.clone()
            }

            fn kernels(backend: Backend) -> Kernels<Self> {
                backend.kernels::<Self, $words>()
            }
        }

        impl AddAssign for $field {
            #[inline]
            #[allow(clippy::suspicious_op_assign_impl, reason = "the characteristic is two")]
            fn add_assign(&mut self, other: Self) {
                for i in 0..$words {
                    self.0[i] ^= other.0[i];
                }
            }
        }

        impl MulAssign for $field {
            // Inlining would copy every back end's product into each caller.
            #[inline(never)]
            fn mul_assign(&mut self, other: Self) {
                self.0 = backend::multiply::<Self, $words>(&self.0, &other.0);
            }
        }

        impl SubAssign for $field {
            #[inline]
            fn sub_assign(&mut self, other: Self) {
                self.add_assign(other);
            }
        }

        by_assignment!($field, Add::add, add_assign);
        by_assignment!($field, Sub::sub, sub_assign);
        by_assignment!($field, Mul::mul, mul_assign);

        impl Neg for $field {
            type Output = Self;

            #[inline]
            fn neg(self) -> Self {
                self
            }
        }

        impl Sum for $field {
            fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
                terms.fold(Self::ZERO, Add::add)
            }
        }

        impl Product for $field {
            fn product<I: Iterator<Item = Self>>(factors: I) -> Self {
                factors.fold(Self::ONE, Mul::mul)
            }
        }

        /// The words as one hexadecimal number.
        impl fmt::Display for $field {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                formatter.write_str("0x")?;
                self.0.iter().rev().try_for_each(|word| write!(formatter, "{word:016x}"))
            }
        }

        impl fmt::Debug for $field {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Display::fmt(self, formatter)
            }
        }
    };
}

macro_rules! by_assignment {
    ($field:ident, $operator:ident::$method:ident, $assign:ident) => {
        impl $operator for $field {
            type Output = Self;

            #[inline]
            fn $method(mut self, other: Self) -> Self {
                self.$assign(other);
                self
            }
        }
    };
}

field! {
    /// GF(2)\[x\] modulo x^64 + x^4 + x^3 + x + 1. Bit i is the coefficient of x^i.
    Gf64, 1
}
field! {
    /// GF(2)\[x\] modulo x^128 + x^7 + x^2 + x + 1. Bit i is the coefficient of x^i.
    Gf128, 2
}
field! {
    /// GF(2)\[x\] modulo x^192 + x^7 + x^2 + x + 1. Bit i is the coefficient of x^i.
    Gf192, 3
}
field! {
    /// GF(2)\[x\] modulo x^256 + x^10 + x^5 + x^2 + 1. Bit i is the coefficient of x^i.
    Gf256, 4
}
field! {
    /// [`Gf64`]\[y\] modulo y^3 + y + 1. Word i is the coefficient of y^i.
    Preon192, 3
}
field! {
    /// [`Gf64`]\[y\] modulo y^4 + y^3 + y^2 + xy + x. Word i is the coefficient of y^i.
    Preon256, 4
}
field! {
    /// [`Gf64`]\[y\] modulo y^5 + y^2 + 1. Word i is the coefficient of y^i.
    Preon320, 5
}

macro_rules! extends_gf64 {
    ($($field:ident),*) => {$(
        impl From<Gf64> for $field {
            fn from(element: Gf64) -> Self {
                Self::from_u64(element.0[0])
            }
        }
    )*};
}

extends_gf64!(Preon192, Preon256, Preon320);
