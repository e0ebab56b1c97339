//! Synthesis with a witness: the advice columns. The key already has everything else.

use ff::Field;
use halo2_arith::parallel;
use upstream::circuit::Value;
use upstream::plonk::{
    Advice, Any, Assigned, Assignment, Circuit, Column, ConstraintSystem, Error, Fixed, Instance,
    Selector,
};

use super::{Grid, known, resolve};

/// Hears of each advice cell as it is assigned: its column, its row and its value. It may not hear
/// when a cell is assigned again.
pub(crate) type Observer<'a, F> = &'a dyn Fn(usize, usize, Assigned<F>);

/// The usable rows of each of the circuit's `count` advice columns.
pub(crate) fn advice_columns<F: Field, C: Circuit<F>>(
    grid: &Grid,
    count: usize,
    circuit: &C,
    instances: &[&[F]],
    observe: Observer<'_, F>,
) -> Result<Vec<Vec<F>>, Error> {
    let new_recorder = || Recorder {
        grid,
        instances,
        observe,
        advice: vec![vec![Assigned::Zero; grid.usable_rows]; count],
    };
    let config = || C::configure(&mut ConstraintSystem::default());
    let replayed = grid.placement.as_ref().and_then(|placement| {
        let mut recorder = new_recorder();
        let is_same = placement.replay(&mut recorder, circuit, config());
        is_same.then_some(recorder)
    });
    let recorder = match replayed {
        Some(recorder) => recorder,
        None => {
            let mut recorder = new_recorder();
            grid.synthesize(&mut recorder, circuit, config())?;
            recorder
        }
    };
    Ok(parallel::map(&recorder.advice, |column| resolve(column)))
}

struct Recorder<'a, F> {
    grid: &'a Grid,
    instances: &'a [&'a [F]],
    observe: Observer<'a, F>,
    advice: Vec<Vec<Assigned<F>>>,
}

impl<F: Field> Assignment<F> for Recorder<'_, F> {
    fn query_instance(&self, column: Column<Instance>, row: usize) -> Result<Value<F>, Error> {
        self.grid.instance(self.instances, column, row)
    }

    fn assign_advice<V, VR, A, AR>(
        &mut self,
        _: A,
        column: Column<Advice>,
        row: usize,
        to: V,
    ) -> Result<(), Error>
    where
        V: FnOnce() -> Value<VR>,
        VR: Into<Assigned<F>>,
    {
        let row = self.grid.row(row)?;
        let column = self.grid.index(column)?;
        let cell = known(to())?.into();
        // Gadgets often repeat an assignment, and equal terms slow a sum of points down.
        if let Assigned::Zero = std::mem::replace(&mut self.advice[column][row], cell) {
            (self.observe)(column, row, cell);
        }
        Ok(())
    }

    fn enable_selector<A, AR>(&mut self, _: A, _: &Selector, _: usize) -> Result<(), Error> {
        Ok(())
    }

    fn assign_fixed<V, VR, A, AR>(
        &mut self,
        _: A,
        _: Column<Fixed>,
        _: usize,
        _: V,
    ) -> Result<(), Error> {
        Ok(())
    }

    fn copy(&mut self, _: Column<Any>, _: usize, _: Column<Any>, _: usize) -> Result<(), Error> {
        Ok(())
    }

    fn fill_from_row(
        &mut self,
        _: Column<Fixed>,
        _: usize,
        _: Value<Assigned<F>>,
    ) -> Result<(), Error> {
        Ok(())
    }

    fn enter_region<NR, N>(&mut self, _: N) {}

    fn exit_region(&mut self) {}

    fn push_namespace<NR, N>(&mut self, _: N) {}

    fn pop_namespace(&mut self, _: Option<String>) {}
}
