//! Any circuit, with one advice cell changed behind its back.

use std::cell::Cell;
use std::marker::PhantomData;

use ff::Field;
use halo2_proofs::circuit::{Layouter, Value};
use halo2_proofs::plonk::{
    Advice, Any, Assigned, Assignment, Circuit, Column, ConstraintSystem, Error, Fixed,
    FloorPlanner, Instance, Selector,
};

thread_local! {
    /// The number of the advice assignment that gains 1. A floor planner takes no argument.
    pub(crate) static TARGET: Cell<Option<usize>> = const { Cell::new(None) };
    /// How many the last synthesis made.
    pub(crate) static ASSIGNMENTS: Cell<usize> = const { Cell::new(0) };
}

pub(crate) struct Changed<C>(pub(crate) C);

impl<F: Field, C: Circuit<F>> Circuit<F> for Changed<C> {
    type Config = C::Config;
    type FloorPlanner = Planner<C::FloorPlanner>;

    fn without_witnesses(&self) -> Self {
        Self(self.0.without_witnesses())
    }

    fn configure(meta: &mut ConstraintSystem<F>) -> C::Config {
        C::configure(meta)
    }

    fn synthesize(&self, config: C::Config, layouter: impl Layouter<F>) -> Result<(), Error> {
        self.0.synthesize(config, layouter)
    }
}

pub(crate) struct Planner<P>(PhantomData<P>);

impl<P: FloorPlanner> FloorPlanner for Planner<P> {
    fn synthesize<F: Field, CS: Assignment<F>, C: Circuit<F>>(
        recorder: &mut CS,
        circuit: &C,
        config: C::Config,
        constants: Vec<Column<Fixed>>,
    ) -> Result<(), Error> {
        ASSIGNMENTS.set(0);
        P::synthesize(&mut Meddler(recorder), circuit, config, constants)
    }
}

struct Meddler<'a, R>(&'a mut R);

impl<F: Field, R: Assignment<F>> Assignment<F> for Meddler<'_, R> {
    fn assign_advice<V, VR, A, AR>(
        &mut self,
        name: A,
        column: Column<Advice>,
        row: usize,
        to: V,
    ) -> Result<(), Error>
    where
        V: FnOnce() -> Value<VR>,
        VR: Into<Assigned<F>>,
        A: FnOnce() -> AR,
        AR: Into<String>,
    {
        let number = ASSIGNMENTS.replace(ASSIGNMENTS.get() + 1);
        let error = if TARGET.get() == Some(number) {
            F::ONE
        } else {
            F::ZERO
        };
        self.0
            .assign_advice(name, column, row, || to().map(|value| value.into() + error))
    }

    fn assign_fixed<V, VR, A, AR>(
        &mut self,
        name: A,
        column: Column<Fixed>,
        row: usize,
        to: V,
    ) -> Result<(), Error>
    where
        V: FnOnce() -> Value<VR>,
        VR: Into<Assigned<F>>,
        A: FnOnce() -> AR,
        AR: Into<String>,
    {
        self.0.assign_fixed(name, column, row, to)
    }

    fn enable_selector<A: FnOnce() -> AR, AR: Into<String>>(
        &mut self,
        name: A,
        selector: &Selector,
        row: usize,
    ) -> Result<(), Error> {
        self.0.enable_selector(name, selector, row)
    }

    fn query_instance(&self, column: Column<Instance>, row: usize) -> Result<Value<F>, Error> {
        self.0.query_instance(column, row)
    }

    fn copy(
        &mut self,
        left: Column<Any>,
        left_row: usize,
        right: Column<Any>,
        right_row: usize,
    ) -> Result<(), Error> {
        self.0.copy(left, left_row, right, right_row)
    }

    fn fill_from_row(
        &mut self,
        column: Column<Fixed>,
        row: usize,
        to: Value<Assigned<F>>,
    ) -> Result<(), Error> {
        self.0.fill_from_row(column, row, to)
    }

    fn enter_region<NR: Into<String>, N: FnOnce() -> NR>(&mut self, name: N) {
        self.0.enter_region(name);
    }

    fn exit_region(&mut self) {
        self.0.exit_region();
    }

    fn push_namespace<NR, N>(&mut self, _: N) {}

    fn pop_namespace(&mut self, _: Option<String>) {}
}
