//! Inversion modulo an odd prime p by Bernstein and Yang's division steps, in variable time.
//!
//! A step takes (δ, f, g), with f odd, to (1 − δ, g, (g − f)/2) if δ > 0 and g is odd, and
//! otherwise to (1 + δ, f, (g + (g mod 2)·f)/2). From (1, p, x), at most 741 steps reach g = 0 and
//! f = ±1. The low words alone decide 62 steps, which then reach the full numbers as one matrix.

use super::words::{Words, negated_inverse};

/// The steps in a batch, and the bits in a limb.
const STEPS: u32 = 62;
const LIMB_MASK: i64 = (1 << STEPS) - 1;

/// Σ limbᵢ·2^(62i). The first four are in [0, 2^62), and the last has the sign.
type Limbs = [i64; 5];

/// [u, v], which stands for (u·f + v·g) / 2^62. Always |u| + |v| ≤ 2^62.
type Row = [i64; 2];

/// Needs x below p. Gives 1/x, below p, or `None` for zero.
pub(super) fn invert_vartime(x: Words, p: Words) -> Option<Words> {
    if x == [0; 4] {
        return None;
    }
    let minus_one_over_p = negated_inverse(p[0]);
    let p = to_limbs(p);
    let mut delta = 1;
    let (mut f, mut g) = (p, to_limbs(x));
    // d·x ≡ f and e·x ≡ g. Each of at most 12 batches adds at most p/2 to |d| and |e|.
    let (mut d, mut e) = ([0; 5], [1, 0, 0, 0, 0]);

    while g != [0; 5] {
        let [to_f, to_g] = division_steps(&mut delta, f[0], g[0]);
        (f, g) = (apply(to_f, &f, &g, 0, &p), apply(to_g, &f, &g, 0, &p));

        let apply_modulo_p = |row @ [u, v]: Row| {
            // The m in [−2^61, 2^61) for which 2^62 divides u·d + v·e + m·p.
            let low = u.wrapping_mul(d[0]).wrapping_add(v.wrapping_mul(e[0]));
            let m = low.wrapping_mul(minus_one_over_p as i64) << 2 >> 2;
            apply(row, &d, &e, m, &p)
        };
        (d, e) = (apply_modulo_p(to_f), apply_modulo_p(to_g));
    }

    // 1/x is d·f. Bring it from within 7p of zero into [0, p).
    let sign_of_f = if is_negative(&f) { -1 } else { 1 };
    let mut inverse = add_multiple(&[0; 5], sign_of_f, &d);
    while !is_negative(&inverse) {
        inverse = add_multiple(&inverse, -1, &p);
    }
    while is_negative(&inverse) {
        inverse = add_multiple(&inverse, 1, &p);
    }
    Some(to_words(inverse))
}

/// The rows that give f and g after 62 steps, from their lowest limbs.
fn division_steps(delta: &mut i32, mut f: i64, mut g: i64) -> [Row; 2] {
    // Where a step halves g, f's row is doubled instead, so that the rows stay integers.
    let (mut to_f, mut to_g) = ([1, 0], [0, 1]);
    let mut steps_left = STEPS;
    loop {
        let halvings = (g | 1 << steps_left).trailing_zeros();
        g >>= halvings;
        to_f = [to_f[0] << halvings, to_f[1] << halvings];
        *delta += halvings as i32;
        steps_left -= halvings;
        if steps_left == 0 {
            return [to_f, to_g];
        }

        if *delta > 0 {
            *delta = -*delta;
            (f, g) = (g, f.wrapping_neg());
            (to_f, to_g) = (to_g, [-to_f[0], -to_f[1]]);
        }

        // The next 1 − δ steps keep f, and add to g the multiple of f that clears its low bits.
        // Modulo 2^6, −1/f is f·(f² − 2).
        let bits = (delta.unsigned_abs() + 1).min(steps_left).min(6);
        let minus_one_over_f = f.wrapping_mul(f.wrapping_mul(f).wrapping_sub(2));
        let multiple = g.wrapping_mul(minus_one_over_f) & ((1 << bits) - 1);
        g = g.wrapping_add(multiple.wrapping_mul(f));
        to_g = [to_g[0] + multiple * to_f[0], to_g[1] + multiple * to_f[1]];
    }
}

/// (u·a + v·b + m·p) / 2^62, which must be an integer.
#[inline(always)]
fn apply([u, v]: Row, a: &Limbs, b: &Limbs, m: i64, p: &Limbs) -> Limbs {
    let product = |x: i64, y: i64| i128::from(x) * i128::from(y);
    let column = |i: usize| product(u, a[i]) + product(v, b[i]) + product(m, p[i]);
    debug_assert_eq!(column(0) as i64 & LIMB_MASK, 0);

    let mut quotient = [0; 5];
    let mut carry = column(0) >> STEPS;
    for i in 1..5 {
        carry += column(i);
        quotient[i - 1] = carry as i64 & LIMB_MASK;
        carry >>= STEPS;
    }
    quotient[4] = carry as i64;
    quotient
}

/// a + sign·b, for a sign of ±1.
fn add_multiple(a: &Limbs, sign: i64, b: &Limbs) -> Limbs {
    let mut sum = [0; 5];
    let mut carry = 0;
    for i in 0..4 {
        carry += a[i] + sign * b[i];
        sum[i] = carry & LIMB_MASK;
        carry >>= STEPS;
    }
    sum[4] = carry + a[4] + sign * b[4];
    sum
}

fn is_negative(limbs: &Limbs) -> bool {
    limbs[4] < 0
}

fn to_limbs([w0, w1, w2, w3]: Words) -> Limbs {
    let unmasked = [
        w0,
        w0 >> 62 | w1 << 2,
        w1 >> 60 | w2 << 4,
        w2 >> 58 | w3 << 6,
        w3 >> 56,
    ];
    unmasked.map(|limb| limb as i64 & LIMB_MASK)
}

/// Needs a value in [0, 2^256).
fn to_words(limbs: Limbs) -> Words {
    let [l0, l1, l2, l3, l4] = limbs.map(i64::cast_unsigned);
    [
        l0 | l1 << 62,
        l1 >> 2 | l2 << 60,
        l2 >> 4 | l3 << 58,
        l3 >> 6 | l4 << 56,
    ]
}
