//! Digits in base `2^width`. Those that differ by a unit share a bucket or a table entry.
//!
//! The ordinary integers have the units ±1. The Eisenstein integers `a + b·ω`, where
//! `ω² + ω + 1 = 0`, have the six units `±ω^i`, and ω acts as `(x, y) ↦ (ζ·x, y)`.

use std::ops::RangeInclusive;
use std::sync::OnceLock;

/// The integers that scalars are written as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum System {
    Binary,
    Eisenstein,
}

const MAX_WIDTH: usize = 15;

impl System {
    /// How many of `1, ω, ω²` there are.
    pub(super) fn rotations(self) -> usize {
        match self {
            Self::Binary => 1,
            Self::Eisenstein => 3,
        }
    }

    /// The widths that a window may have.
    pub(super) fn widths(self) -> RangeInclusive<usize> {
        match self {
            Self::Binary => 4..=MAX_WIDTH,
            Self::Eisenstein => 4..=8,
        }
    }

    /// About how many nonzero digits there are, up to units.
    pub(super) fn classes(self, width: usize) -> usize {
        match self {
            Self::Binary => (1 << width) / 2,
            Self::Eisenstein => (1 << (2 * width)) / 6,
        }
    }

    /// Both numbers in an entry of [`Digits::classes`] are below 2 to this power.
    pub(super) fn line_bits(self, width: usize) -> usize {
        match self {
            Self::Binary => width / 2 + 1,
            Self::Eisenstein => width,
        }
    }
}

/// `±ω^i`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Unit(u32);

impl Unit {
    const BITS: u32 = 3;

    /// All six.
    pub(super) fn all() -> impl Iterator<Item = Self> {
        (0..6).map(Self)
    }

    pub(super) fn rotation(self) -> usize {
        self.0 as usize >> 1
    }

    pub(super) fn is_negative(self) -> bool {
        self.0 & 1 == 1
    }

    /// Its product with `a + b·ω`.
    pub(super) fn times(self, digit: (i32, i32)) -> (i32, i32) {
        let (a, b) = (0..self.rotation()).fold(digit, |(a, b), _| (-b, a - b));
        if self.is_negative() { (-a, -b) } else { (a, b) }
    }
}

/// Zero, or a unit times one of [`Digits::classes`].
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Digit(u32);

impl Digit {
    /// Classes are numbered from 1 here, and 0 stands for zero.
    #[inline(always)]
    fn new(unit: Unit, number: u32) -> Self {
        Self(number << Unit::BITS | unit.0)
    }

    /// The unit and the class's position, or `None` for zero.
    #[inline(always)]
    pub(super) fn parts(self) -> Option<(Unit, usize)> {
        let number = (self.0 >> Unit::BITS) as usize;
        Some((Unit(self.0 % (1 << Unit::BITS)), number.checked_sub(1)?))
    }
}

/// The shortest integer of each residue. In the Eisenstein integers they fill a hexagon.
pub(super) struct Digits {
    system: System,
    pub(super) width: usize,
    /// The nonzero digits up to units, in order, as `(p, q)` for `p + q·θ`.
    /// Here θ is `1 + ω`, or among ordinary integers `2^⌊width/2⌋`.
    pub(super) classes: Vec<(usize, usize)>,
    /// For Eisenstein integers: a [`Digit`], and below it the carries into a and b.
    by_residue: Vec<u32>,
}

impl Digits {
    pub(super) fn of(system: System, width: usize) -> &'static Self {
        type ByWidth = [OnceLock<Digits>; MAX_WIDTH + 1];
        static ALL: [ByWidth; 2] = [const { [const { OnceLock::new() }; _] }; _];
        ALL[system as usize][width].get_or_init(|| match system {
            System::Binary => Self::on_a_line(width),
            System::Eisenstein => Self::in_a_hexagon(width),
        })
    }

    fn on_a_line(width: usize) -> Self {
        let theta = 1 << (width / 2);
        let magnitudes = 1..=1 << (width - 1);
        Self {
            system: System::Binary,
            width,
            classes: magnitudes
                .map(|digit| (digit % theta, digit / theta))
                .collect(),
            by_residue: Vec::new(),
        }
    }

    fn in_a_hexagon(width: usize) -> Self {
        let base = 1 << width;
        let kite = (1..=base / 2).flat_map(|p| (0..base / 2).map(move |q| (p, q)));
        let mut classes = Vec::new();
        let mut by_residue = vec![0; 1 << (2 * width)];
        let residue = |(a, b): (i32, i32)| ((a & (base - 1)) << width | b & (base - 1)) as usize;
        for (p, q) in kite.filter(|(p, q)| 2 * p + q <= base && p + 2 * q <= base) {
            // Opposite edges of the hexagon have the same residues.
            if by_residue[residue((p + q, q))] != 0 {
                continue;
            }
            classes.push((p as usize, q as usize));
            for unit in Unit::all() {
                let (a, b) = unit.times((p + q, q));
                let carries = u32::from(a < 0) << 1 | u32::from(b < 0);
                by_residue[residue((a, b))] =
                    Digit::new(unit, classes.len() as u32).0 << 2 | carries;
            }
        }
        Self {
            system: System::Eisenstein,
            width,
            classes,
            by_residue,
        }
    }

    /// The digit of `a + b·ω` and the two carries, for a and b up to the base.
    #[inline(always)]
    pub(super) fn eisenstein(&self, a: u32, b: u32) -> (Digit, [u32; 2]) {
        let (width, mask) = (self.width, (1 << self.width) - 1);
        let entry = self.by_residue[((a & mask) << width | b & mask) as usize];
        let carries = [(a >> width) + (entry >> 1 & 1), (b >> width) + (entry & 1)];
        (Digit(entry >> 2), carries)
    }

    /// The digit of ±a and the carry, for an a up to the base.
    #[inline(always)]
    pub(super) fn binary(&self, a: u32, is_negated: bool) -> (Digit, [u32; 2]) {
        let base = 1 << self.width;
        let carries = a > base / 2;
        let unit = Unit(u32::from(carries != is_negated));
        (Digit::new(unit, a.min(base - a)), [carries.into(), 0])
    }

    /// a and b in `a + b·ω`, for the class at this position.
    pub(super) fn class_value(&self, class: usize) -> (i32, i32) {
        let (p, q) = self.classes[class];
        match self.system {
            System::Binary => ((p + (q << (self.width / 2))) as i32, 0),
            System::Eisenstein => ((p + q) as i32, q as i32),
        }
    }

    #[cfg(test)]
    pub(super) fn value(&self, digit: Digit) -> (i32, i32) {
        digit
            .parts()
            .map_or((0, 0), |(unit, class)| unit.times(self.class_value(class)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_eisenstein_residue_has_a_short_digit_that_divides_out_exactly() {
        for width in 3..=*System::Eisenstein.widths().end() {
            let (digits, base) = (Digits::of(System::Eisenstein, width), 1i32 << width);
            assert!(digits.classes.len() <= System::Eisenstein.classes(width) + 1);
            for (a, b) in (0..=base).flat_map(|a| (0..=base).map(move |b| (a, b))) {
                let (digit, carries) = digits.eisenstein(a as u32, b as u32);
                let (da, db) = digits.value(digit);
                assert_eq!(carries.map(|carry| carry as i32 * base), [a - da, b - db]);
                assert!(3 * (da * da - da * db + db * db) <= base * base);
            }
        }
    }

    #[test]
    fn so_does_every_ordinary_residue() {
        for width in System::Binary.widths() {
            let (digits, base) = (Digits::of(System::Binary, width), 1i32 << width);
            let bound = 1 << System::Binary.line_bits(width);
            assert!(digits.classes.iter().all(|&(p, q)| p < bound && q < bound));
            for a in 0..=base {
                let (digit, [carry, _]) = digits.binary(a as u32, false);
                let value = a - carry as i32 * base;
                assert_eq!(digits.value(digit), (value, 0));
                assert_eq!(digits.value(digits.binary(a as u32, true).0), (-value, 0));
                assert!(2 * value.abs() <= base);
            }
        }
    }
}
