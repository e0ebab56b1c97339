//! The witness. All the sums share one inversion, and all the slopes another.

use curve_trees::Curve;
use ff::{BatchInvert, Field};
use halo2_arith::to_affine_vartime;

use super::layout::Layout;
use super::plan::{Role, TIES_ROW};
use super::table::{Digits, digits};
use crate::{Error, coordinates};

/// One thing for each advice column. The gates say what the columns hold.
#[derive(Clone, Copy, Default)]
pub struct Row<T> {
    pub z: T,
    pub a: T,
    pub b: T,
    pub slope: T,
    pub x: T,
    pub y: T,
}

impl<T> Row<T> {
    pub fn cells(self) -> [T; 6] {
        [self.z, self.a, self.b, self.slope, self.x, self.y]
    }
}

impl<T> From<[T; 6]> for Row<T> {
    fn from([z, a, b, slope, x, y]: [T; 6]) -> Self {
        Self {
            z,
            a,
            b,
            slope,
            x,
            y,
        }
    }
}

/// `scalars` has one for each block, and `children` has each child plus Δ.
pub fn trace<C: Curve>(
    layout: &Layout<C>,
    scalars: &[C::Scalar],
    children: &[C],
) -> Result<Vec<Row<C::Base>>, Error> {
    let digits: Result<Vec<_>, _> = scalars.iter().copied().map(digits).collect();
    let mut rows = windows(layout, &digits?);
    add_children(layout, children, &mut rows)?;
    select(layout, &mut rows);
    Ok(rows)
}

fn windows<C: Curve>(layout: &Layout<C>, digits: &[Digits]) -> Vec<Row<C::Base>> {
    let mut rows = vec![Row::<C::Base>::default(); layout.plan.trace_rows()];
    let mut sum = layout.start.to_curve();
    let (mut sums, mut addends) = (vec![sum; rows.len()], Vec::new());
    for (block, digits) in layout.plan.blocks.iter().zip(digits) {
        if block.role.starts_a_sum() {
            sum = layout.start.to_curve();
        }
        (rows[block.first_row].z, sums[block.first_row]) = (C::Base::ONE, sum);
        let windows = layout.table(block.role).iter().zip(digits);
        for (i, (window, &e)) in (block.first_row..).zip(windows) {
            let (magnitude, point) = (u64::from(e.unsigned_abs()), window.point(e));
            let bit = |place: u64| [C::Base::ZERO, C::Base::ONE][(magnitude >> place & 1) as usize];
            (rows[i].a, rows[i].b) = (bit(1), bit(2));
            let (shifted, step) = (
                rows[i].z.double().double().double(),
                C::Base::from(magnitude),
            );
            rows[i + 1].z = shifted + if e < 0 { -step } else { step };
            sum += point;
            sums[i + 1] = sum;
            addends.push((i, coordinates(point)));
        }
    }
    for (row, sum) in rows.iter_mut().zip(to_affine_vartime::<C>(&sums)) {
        [row.x, row.y] = coordinates(sum);
    }
    let mut runs: Vec<_> = addends.iter().map(|&(i, [x, _])| x - rows[i].x).collect();
    runs.iter_mut().batch_invert();
    for ((i, [_, y]), inverse) in addends.into_iter().zip(runs) {
        rows[i].slope = (y - rows[i].y) * inverse;
    }
    rows
}

fn add_children<C: Curve>(
    layout: &Layout<C>,
    children: &[C],
    rows: &mut [Row<C::Base>],
) -> Result<(), Error> {
    for (i, (block, &child)) in layout.plan.blocks.iter().zip(children).enumerate() {
        let ([x, y], row) = (coordinates(child), &mut rows[block.closing_row()]);
        let inverse = (x - row.x).invert().into_option();
        let inverse = inverse.ok_or("a child has the x of its blind's sum")?;
        (row.slope, row.a, row.b) = (x, (y - row.y) * inverse, inverse);
        match i {
            0 => rows[TIES_ROW].x = x,
            _ => rows[TIES_ROW].y = x,
        }
    }
    Ok(())
}

fn select<C: Curve>(layout: &Layout<C>, rows: &mut [Row<C::Base>]) {
    let mut carry = C::Base::ONE;
    for block in &layout.plan.blocks {
        let row = &mut rows[block.closing_row()];
        match block.role {
            Role::SelectedSlot => carry = row.z,
            Role::Slot(_) | Role::ParentBlind => {
                row.slope = carry;
                if row.z == carry {
                    carry = C::Base::ONE;
                }
            }
            Role::ChildBlind | Role::TieBlind => {}
        }
    }
}
