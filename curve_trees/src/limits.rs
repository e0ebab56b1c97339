//! The limits on a shape, and the constructors that keep it within them.

use std::ops::RangeInclusive;

use crate::{Error, Shape};

/// Up to here a level fits zkFFT's smallest circuit and the stored generators, and width costs less
/// than depth. Changing it would change the roots that capacities give.
const WIDEST_CHEAP_ARITY: usize = 500;

impl Shape {
    /// The most children that a node may have.
    pub const MAX_ARITY: usize = 1 << 16;
    /// The most levels above the leaves.
    pub const MAX_DEPTH: usize = 64;
    /// The most members that a shape may have room for.
    pub const MAX_CAPACITY: u128 = 1 << 64;
    /// The most attributes that a leaf may have.
    pub const MAX_ATTRIBUTES: usize = 255;

    /// Any arity from 2 and any depth from 1, within the limits above.
    pub fn new(arity: usize, depth: usize) -> Result<Self, Error> {
        check_range("arity", arity as u128, 2..=Self::MAX_ARITY as u128)?;
        check_range("depth", depth as u128, 1..=Self::MAX_DEPTH as u128)?;
        let shape = Self::unchecked(arity, depth);
        match shape.capacity() <= Self::MAX_CAPACITY {
            true => Ok(shape),
            false => Err(Error::CapacityTooLarge { arity, depth }),
        }
    }

    /// A fast shape with room for at least `capacity` members: the least depth that needs an
    /// arity of at most 500, and then the least arity. 2^32 gives arity 256 and depth 4.
    pub fn for_capacity(capacity: u128) -> Result<Self, Error> {
        check_range("capacity", capacity, 1..=Self::MAX_CAPACITY)?;
        let depths = 1..=Self::MAX_DEPTH;
        let of_depth =
            |depth| (2..=WIDEST_CHEAP_ARITY).map(move |arity| Self::unchecked(arity, depth));
        let fitting = depths
            .flat_map(of_depth)
            .find(|shape| shape.capacity() >= capacity);
        let shape = fitting.expect("arity 256 and depth 8 fit any capacity");
        Self::new(shape.arity(), shape.depth())
    }

    /// The same shape, for leaves with this many attributes. Each adds 32 bytes to a proof.
    pub fn with_attributes(self, attributes: usize) -> Result<Self, Error> {
        Self::check_attributes(attributes)?;
        Ok(self.with_unchecked_attributes(attributes))
    }

    pub(crate) fn check_attributes(count: usize) -> Result<(), Error> {
        check_range(
            "number of attributes",
            count as u128,
            0..=Self::MAX_ATTRIBUTES as u128,
        )
    }

    pub(crate) fn check_is(self, expected: Self) -> Result<(), Error> {
        let actual = self;
        match actual == expected {
            true => Ok(()),
            false => Err(Error::WrongShape { expected, actual }),
        }
    }
}

pub(crate) fn check_range(
    what: &'static str,
    actual: u128,
    range: RangeInclusive<u128>,
) -> Result<(), Error> {
    if range.contains(&actual) {
        return Ok(());
    }
    let (least, most) = range.into_inner();
    Err(Error::OutOfRange {
        what,
        actual,
        least,
        most,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_capacity_picks_the_shallowest_cheap_shape() {
        let cases = [
            (1, 2, 1),
            (500, 500, 1),
            (501, 23, 2),
            (1_000_000, 100, 3),
            (1 << 32, 256, 4),
            ((1 << 32) + 1, 257, 4),
            (1 << 40, 256, 5),
            (1 << 64, 256, 8),
        ];
        for (capacity, arity, depth) in cases {
            assert_eq!(
                Shape::for_capacity(capacity).unwrap(),
                Shape::new(arity, depth).unwrap()
            );
        }
    }

    #[test]
    fn shapes_past_the_limits_are_refused() {
        let message = |shape: Result<Shape, Error>| shape.unwrap_err().to_string();
        assert_eq!(
            message(Shape::new(1, 4)),
            "the arity is 1, and must be from 2 to 65536"
        );
        assert_eq!(
            message(Shape::new(2, 0)),
            "the depth is 0, and must be from 1 to 64"
        );
        assert!(message(Shape::new(65537, 1)).contains("the arity is 65537"));
        assert!(message(Shape::new(2, usize::MAX)).contains("the depth is"));
        assert!(message(Shape::new(65536, 64)).contains("over the limit of 2^64"));
        assert!(message(Shape::new(257, 8)).contains("over the limit of 2^64"));
        assert!(message(Shape::for_capacity(0)).contains("the capacity is 0"));
        assert!(message(Shape::for_capacity((1 << 64) + 1)).contains("the capacity is"));
        assert_eq!(Shape::new(2, 64).unwrap().capacity(), 1 << 64);
    }
}
