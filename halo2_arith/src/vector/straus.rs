//! Straus's method: each point has a table of its small odd multiples, and each odd digit of a
//! scalar picks one for its power of two. That leaves one point, a *plane*, for each power.
//!
//! With the endomorphism a term costs 7 additions for its table and about 38 for its digits.
//! Without, it costs 8 and about 43, and there are twice as many planes.

use std::sync::LazyLock;

use super::digits::{Digits, System, Unit};
use super::recoding::Integer;
use super::sums::Sums;
use super::{Engine, Point, Signed};

/// A table has these many multiples, in either system.
const ENTRIES: usize = 8;

/// `scalar·points[point]`, as a part of one sum.
pub(super) struct Term {
    pub(super) sum: usize,
    pub(super) scalar: Integer,
    pub(super) point: usize,
}

fn width(system: System) -> usize {
    match system {
        System::Binary => 5,
        System::Eisenstein => 3,
    }
}

impl Engine {
    /// How many planes a sum has. A last digit can carry past the top.
    pub(super) fn powers(&self) -> usize {
        self.recoding.bits + width(self.recoding.system)
    }

    /// The planes of `count` sums. That of `2^power` has the key `power·count + sum`.
    pub(super) fn straus_planes(&self, points: &[Point], count: usize, terms: &[Term]) -> Sums {
        let system = self.recoding.system;
        let digits = self.recoding.digits(width(system));
        let mut items = Vec::with_capacity(46 * terms.len());
        for term in terms {
            let mut rest = term.scalar.rest(system);
            while rest.skip_twos(self.powers()) {
                let key = rest.position * count + term.sum;
                let (unit, class) = rest.take_digit(digits).parts().expect("the rest is odd");
                let entry = match system {
                    System::Binary => class / 2,
                    System::Eisenstein => CHAIN.entries[class],
                };
                items.push((
                    key as u32,
                    self.multiple(unit, entry * points.len() + term.point),
                ));
            }
        }
        let table = match system {
            System::Binary => self.odd_multiples(points),
            System::Eisenstein => self.odd_eisenstein_multiples(points),
        };
        self.sum_by_key(&table, self.powers() * count, &items)
    }

    /// All the points times 1, then all times 3, and so on. Their doubles come last.
    fn odd_multiples(&self, points: &[Point]) -> Vec<Point> {
        let len = points.len();
        let mut table = vec![Point::IDENTITY; (ENTRIES + 1) * len];
        let (odd, doubles) = table.split_at_mut(ENTRIES * len);
        odd[..len].copy_from_slice(points);
        self.double(points, &Vec::from_iter((0..len).map(Signed::plus)), doubles);
        let pairs: Vec<_> = (0..len)
            .map(|i| [Signed::plus(i), Signed::made(i)])
            .collect();
        for entry in 1..ENTRIES {
            let (previous, next) = odd[(entry - 1) * len..].split_at_mut(len);
            self.add_from([previous, doubles], &pairs, &mut next[..len]);
        }
        table
    }

    /// The rotations of all the points times each entry of the [`Chain`] in turn.
    fn odd_eisenstein_multiples(&self, points: &[Point]) -> Vec<Point> {
        let len = points.len();
        let mut table = self.rotations(points);
        table.reserve_exact(3 * (ENTRIES - 1) * len);
        for round in &CHAIN.rounds {
            let pair = |summands: &Summands, i| {
                summands.map(|(unit, entry)| self.multiple(unit, entry * len + i))
            };
            let pairs = round
                .iter()
                .flat_map(|summands| (0..len).map(move |i| pair(summands, i)));
            let mut sums = vec![Point::IDENTITY; round.len() * len];
            self.add(&table, &pairs.collect::<Vec<_>>(), &mut sums);
            table.extend(self.rotations(&sums));
        }
        table
    }
}

/// Two earlier entries, each times a unit.
type Summands = [(Unit, usize); 2];

/// How each odd Eisenstein digit is a sum of two others. A round's sums share one inversion.
struct Chain {
    /// Entry 0 is the digit 1, and these make the others in order.
    rounds: Vec<Vec<Summands>>,
    /// The entry of each odd class.
    entries: Vec<usize>,
}

static CHAIN: LazyLock<Chain> = LazyLock::new(|| {
    let digits = Digits::of(System::Eisenstein, width(System::Eisenstein));
    let classes: Vec<_> = (0..digits.classes.len())
        .map(|i| digits.class_value(i))
        .collect();
    let mut known = vec![(1, 0)];
    let mut rounds = Vec::new();
    while known.len() < ENTRIES {
        let earlier = known.len();
        let multiples =
            move || (0..earlier).flat_map(|entry| Unit::all().map(move |unit| (unit, entry)));
        let mut round = Vec::new();
        for summands in multiples().flat_map(|first| multiples().map(move |second| [first, second]))
        {
            let [(a, b), (c, d)] = summands.map(|(unit, entry)| unit.times(known[entry]));
            let sum = (a + c, b + d);
            let is_odd = (sum.0 | sum.1) & 1 == 1;
            if is_odd && classes.contains(&sum) && !known.contains(&sum) {
                known.push(sum);
                round.push(summands);
            }
        }
        rounds.push(round);
    }
    let entry = |class| {
        known
            .iter()
            .position(|own| own == class)
            .unwrap_or(usize::MAX)
    };
    Chain {
        rounds,
        entries: classes.iter().map(entry).collect(),
    }
});
