//! A prover for one [`Product`] that follows the notes with dense vectors and no shortcut. It checks
//! nothing and hides nothing, and a cheat can steer it.

use group::Curve as _;
use halo2_arith::msm_vartime;
use halo2_arith::poly::{add_scaled, inner_product, powers};

use super::script::Script;
use super::*;
use crate::frontend::expression::{Expr, Poly};
use crate::sumcheck::claim::{Claim, SumCheck};
use crate::sumcheck::constraints::compressed;
use crate::sumcheck::merging::exponents;
use crate::sumcheck::nodes::vanishing;
use crate::sumcheck::sizes::tensor;
use crate::sumcheck::transcript::Transcript;

/// The numbers of the challenges of a proof with one round.
pub(super) const ALPHA: usize = 3;
pub(super) const TAU: usize = 4;
pub(super) const ETA: usize = 6;
pub(super) const LAMBDA: usize = 7;
pub(super) const KAPPA: usize = 8;
pub(super) const ZETA: usize = 10;
pub(super) const U: usize = 11;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Trick {
    None,
    /// The fractions' entry after the table makes their sum zero.
    BalanceFractions,
    /// On each row, the fraction is off by what makes the lookup's error the opposite of the gate's.
    CancelGate,
    /// The round's polynomial is zero, and a mask is chosen for the foreseen r so that G is too.
    SolveForMask,
    /// The round's polynomial is zero, and a value is chosen after r so that G is too.
    SolveForValue,
    /// The first round's polynomial is zero, and the others are true.
    ZeroFirstRound,
    /// E has an entry among the columns' generators, which makes up the claim's error.
    RepairFromE,
}

#[derive(Clone)]
pub(super) struct Plain {
    /// The advice columns, as the gates read them.
    pub(super) cells: [Vec<Fp>; 3],
    /// What their ordinary commitments hold.
    pub(super) ordinary: [Vec<Fp>; 3],
    /// What the pre-commitment holds, over the list and E's generators, and its multiple of U.
    pub(super) vector: Vec<Fp>,
    pub(super) multiple_of_u: Fp,
    pub(super) product: Fp,
    pub(super) trick: Trick,
}

fn padded(values: &[Fp], len: usize) -> Vec<Fp> {
    (0..len)
        .map(|i| *values.get(i).unwrap_or(&Fp::ZERO))
        .collect()
}

fn commit(values: &[Fp], points: &[EqAffine]) -> EqAffine {
    msm_vartime(values.iter().copied().zip(points.iter().copied())).to_affine()
}

impl Plain {
    pub(super) fn new(circuit: &Product<Fp>) -> Self {
        let [products, digits] = [circuit.products.to_vec(), vec![circuit.digit]];
        Self {
            cells: [circuit.factors.to_vec(), products.clone(), digits.clone()],
            ordinary: [circuit.factors[..1].to_vec(), products, digits],
            vector: circuit.factors[1..].to_vec(),
            multiple_of_u: Fp::ZERO,
            product: circuit.public()[0],
            trick: Trick::None,
        }
    }

    pub(super) fn public(&self) -> Public<EqAffine> {
        let bases = &KEY.vk.bases;
        let point = bases.product * self.multiple_of_u + commit(&self.vector, &bases.points);
        Public {
            products: vec![self.product],
            commitments: vec![Commitment::from_point(point.to_affine())],
        }
    }

    pub(super) fn prove(&self, vk: &VerifyingKey<EqAffine>, mut script: Script) -> Script {
        let statement = self
            .public()
            .lend(|instances, commitments| Statement::new(vk, instances, commitments).unwrap());
        statement.absorb(vk, &mut script).unwrap();
        let mut run = Run {
            plain: self,
            vk,
            widths: statement.schedule.widths.clone(),
            script,
            held: vec![self.vector.clone()],
            sum_check: SumCheck::default(),
            lookup_columns: Default::default(),
        };
        run.commit_columns();
        run.rounds();
        let (vector, form) = run.merge(&statement);
        run.halve(
            vector,
            form,
            statement.schedule.halvings,
            statement.schedule.last_len,
        );
        run.script
    }
}

struct Run<'a> {
    plain: &'a Plain,
    vk: &'a VerifyingKey<EqAffine>,
    widths: Vec<usize>,
    script: Script,
    /// Each `w_t` so far.
    held: Vec<Vec<Fp>>,
    sum_check: SumCheck<Fp>,
    /// The counts and the fractions.
    lookup_columns: [Vec<Fp>; 2],
}

impl Run<'_> {
    fn commit(&mut self, values: Vec<Fp>) {
        self.script
            .put_point(commit(&values, &self.vk.bases.points))
            .unwrap();
        self.held.push(values);
    }

    /// A query's value on each row.
    fn table(&self, poly: Poly, rotation: i32) -> Vec<Fp> {
        let column = match poly {
            Poly::Advice(column) => self.plain.cells[column].clone(),
            Poly::Fixed(column) => self.vk.description.fixed[column].cells(),
            Poly::Counts(_) => self.lookup_columns[0].clone(),
            Poly::Fractions(_) => self.lookup_columns[1].clone(),
            other => panic!("no constraint reads {other}"),
        };
        padded(&column[rotation as usize..], self.vk.rows())
    }

    fn commit_columns(&mut self) {
        let on_rows = |side: Expr<Fp>| -> Vec<Fp> {
            let on_row =
                |row| side.evaluate(&Default::default(), |query| self.table(query.poly, 0)[row]);
            (0..self.vk.rows()).map(on_row).collect()
        };
        let [inputs, table] = compressed(&self.vk.description.lookups[0]).map(on_rows);
        let mut counts = vec![Fp::ZERO; table.len()];
        for input in &inputs {
            table
                .iter()
                .position(|entry| entry == input)
                .inspect(|&row| counts[row] += Fp::ONE);
        }
        for column in self.plain.ordinary.iter().chain([&counts]) {
            self.commit(column.clone());
        }

        self.sum_check.lookups.theta = self.script.squeeze();
        let beta = self.script.squeeze();
        self.sum_check.lookups.beta = beta;
        let inverse = |value: Fp| (beta + value).invert().unwrap();
        let fraction = |row: usize| inverse(inputs[row]) - counts[row] * inverse(table[row]);
        let mut fractions: Vec<_> = (0..table.len()).map(fraction).collect();
        if self.plain.trick == Trick::BalanceFractions {
            fractions.push(-fractions.iter().sum::<Fp>());
        }
        if self.plain.trick == Trick::CancelGate {
            for (row, fraction) in fractions.iter_mut().enumerate() {
                let on_row = |gate: &Expr<Fp>| {
                    gate.evaluate(&Default::default(), |query| {
                        self.table(query.poly, query.rotation)[row]
                    })
                };
                let error: Fp = self.vk.description.gates.iter().map(on_row).sum();
                *fraction -= error * inverse(inputs[row]) * inverse(table[row]);
            }
        }
        self.commit(fractions.clone());
        self.lookup_columns = [counts, fractions];
    }

    /// Each query's polynomial at a point, which has an entry for each digit.
    fn values_at(&self, point: &[Fp], masks: &[Fp]) -> Vec<Fp> {
        let digits = self.widths.iter().zip(point);
        let weights: Vec<_> = digits
            .map(|(&width, &x)| self.vk.lagrange.weights(width, x, Fp::ONE))
            .collect();
        let weights = tensor(&weights);
        let queries = self.vk.constraints.queries.iter();
        let mut values: Vec<_> = queries
            .map(|query| inner_product(&weights, &self.table(query.poly, query.rotation)))
            .collect();
        let last = point.len() - 1;
        for (&query, mask) in self.vk.constraints.sent.iter().zip(masks) {
            values[query] += vanishing(self.widths[last], point[last]) * mask;
        }
        values
    }

    fn g_at(&self, point: &[Fp], masks: &[Fp]) -> Fp {
        let constraints = &self.vk.constraints;
        let values = self.values_at(point, masks);
        let value = |constraint: &Expr<Fp>| {
            constraint.evaluate(&self.sum_check.lookups, |query| {
                values[constraints.position(query)]
            })
        };
        constraints.all.iter().fold(Fp::ZERO, |sum, constraint| {
            sum * self.sum_check.alpha + value(constraint)
        })
    }

    /// `Σ_later Π τ^t · G(start, later)`.
    fn sum_from(&self, start: &[Fp], masks: &[Fp]) -> Fp {
        let Some(&width) = self.widths.get(start.len()) else {
            return self.g_at(start, masks);
        };
        let terms = (0..width as u64).zip(powers(self.sum_check.taus[start.len()]));
        terms
            .map(|(t, weight)| weight * self.sum_from(&[start, &[t.into()]].concat(), masks))
            .sum()
    }

    /// Sets the first mask so that G is zero at r. G has degree 1 in that query, the running product.
    fn solve_for_first(&self, r: Fp, masks: &mut [Fp]) {
        let [at_zero, at_one] = [Fp::ZERO, Fp::ONE].map(|mask| {
            masks[0] = mask;
            self.g_at(&[r], masks)
        });
        masks[0] = at_zero * (at_zero - at_one).invert().unwrap();
    }

    fn rounds(&mut self) {
        self.sum_check.alpha = self.script.squeeze();
        self.sum_check.taus = self.widths.iter().map(|_| self.script.squeeze()).collect();
        let mut masks = vec![Fp::ONE; self.vk.sizes.sent];
        let trick = self.plain.trick;
        for (round, width) in self.widths.clone().into_iter().enumerate() {
            let is_last = round + 1 == self.widths.len();
            let degree = self.vk.sizes.degree * (width - 1 + usize::from(is_last));
            let value =
                |t: u64| self.sum_from(&[&self.sum_check.point[..], &[t.into()]].concat(), &masks);
            let mut message: Vec<_> = (0..=degree as u64).map(value).collect();
            if round == 0
                && matches!(
                    trick,
                    Trick::SolveForMask | Trick::SolveForValue | Trick::ZeroFirstRound
                )
            {
                message.fill(Fp::ZERO);
            }
            if trick == Trick::SolveForMask {
                let early = commit(&message, &self.vk.bases.points);
                self.script.late = self.script.late.map(|_| (self.script.points_so_far, early));
                let mut foresight = self.script.clone();
                foresight.put_point(early).unwrap();
                self.solve_for_first(foresight.squeeze(), &mut masks);
            }
            if is_last {
                message.extend(&masks);
            }
            self.commit(message);
            self.sum_check.point.push(self.script.squeeze());
        }
        if trick == Trick::SolveForValue {
            self.solve_for_first(self.sum_check.point[0], &mut masks);
        }
        let values = self.values_at(&self.sum_check.point, &masks);
        for &query in &self.vk.constraints.sent {
            self.script.put_scalar(values[query]).unwrap();
            self.sum_check.evaluations.push(values[query]);
        }
    }

    fn merge(&mut self, statement: &Statement<EqAffine>) -> (Vec<Fp>, Vec<Fp>) {
        self.sum_check.eta = self.script.squeeze();
        self.sum_check.lambda = self.script.squeeze();
        let claim = Claim::new(self.vk, statement, &self.sum_check);
        let (count, list_len) = (self.held.len(), self.vk.bases.list_len);
        let only = |t: usize| (0..count).map(|i| Fp::from(i == t)).collect::<Vec<_>>();
        let forms: Vec<_> = (0..count)
            .map(|t| claim.forms.combine(&only(t), list_len))
            .collect();

        let mut coefficients = vec![Fp::ZERO; 2 * count];
        let add_products = |coefficients: &mut [Fp], s: usize, vector: &[Fp]| {
            for (t, form) in forms.iter().enumerate() {
                coefficients[s + count - 1 - t] += inner_product(vector, form);
            }
        };
        (0..)
            .zip(&self.held)
            .for_each(|(s, vector)| add_products(&mut coefficients, s, vector));
        let mut e = vec![Fp::ZERO; list_len];
        if self.plain.trick == Trick::RepairFromE {
            e[0] = (claim.value - coefficients[count - 1]) * forms[0][0].invert().unwrap();
            add_products(&mut coefficients, 0, &e);
        }
        coefficients[0] -= self.plain.multiple_of_u;

        let kappa = self.script.squeeze();
        let slots = || exponents(count).zip(powers(kappa));
        e.extend(slots().map(|(exponent, power)| coefficients[exponent] * power.invert().unwrap()));
        self.script
            .put_point(commit(&e, &self.vk.bases.points))
            .unwrap();

        let xi = self.script.squeeze();
        let zeta = self.script.squeeze();
        let xi_to = |exponent: usize| xi.pow([exponent as u64]);
        let mut form = Vec::new();
        for (t, (vector, its_form)) in self.held.iter().zip(forms.iter()).enumerate() {
            add_scaled(&mut e, zeta * xi_to(t), vector);
            add_scaled(&mut form, xi_to(count - 1 - t), its_form);
        }
        form.extend(slots().map(|(exponent, power)| -zeta * power * xi_to(exponent)));
        (e, form)
    }

    fn halve(&mut self, vector: Vec<Fp>, form: Vec<Fp>, halvings: usize, last_len: usize) {
        let len = last_len << halvings;
        let mut generators = self.vk.bases.points[..vector.len()].to_vec();
        generators.resize(len, EqAffine::default());
        let [mut vector, mut form] = [vector, form].map(|entries| padded(&entries, len));
        let u = self.vk.bases.product * self.script.squeeze();
        for _ in 0..halvings {
            let half = vector.len() / 2;
            for (entries, start) in [(&vector[half..], 0), (&vector[..half], half)] {
                let point = u * inner_product(entries, &form[start..])
                    + commit(entries, &generators[start..]);
                self.script.put_point(point.to_affine()).unwrap();
            }
            let x = self.script.squeeze();
            vector = (0..half)
                .map(|i| x * vector[i] + vector[half + i])
                .collect();
            form = (0..half).map(|i| form[i] + x * form[half + i]).collect();
            generators = (0..half)
                .map(|i| (generators[half + i] * x + generators[i]).to_affine())
                .collect();
        }
        for scalar in vector.into_iter().chain([Fp::ZERO]) {
            self.script.put_scalar(scalar).unwrap();
        }
    }
}
