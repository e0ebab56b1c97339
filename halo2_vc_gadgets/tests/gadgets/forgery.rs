//! A layouter that lets a cheat choose the advice of any region. Gates and copies stay as they are.

use ff::Field;
use halo2_proofs::circuit::layouter::RegionLayouter;
use halo2_proofs::circuit::{Cell, Layouter, Region, Table, Value};
use halo2_proofs::plonk::{Advice, Assigned, Column, Error, Fixed, Instance, Selector};

/// What to write in every region of this name, from its first row on.
#[derive(Clone, Debug)]
pub(crate) struct Forgery<F> {
    pub(crate) region: &'static str,
    pub(crate) rows: Vec<F>,
}

pub(crate) struct Forger<'a, F, L> {
    pub(crate) honest: L,
    pub(crate) forgeries: &'a [Forgery<F>],
}

impl<F: Field, L: Layouter<F>> Layouter<F> for Forger<'_, F, L> {
    type Root = Self;

    fn assign_region<A, AR, N, NR>(&mut self, name: N, mut assignment: A) -> Result<AR, Error>
    where
        A: FnMut(Region<'_, F>) -> Result<AR, Error>,
        N: Fn() -> NR,
        NR: Into<String>,
    {
        let wanted: String = name().into();
        let forgery = self
            .forgeries
            .iter()
            .find(|forgery| forgery.region == wanted);
        let rows = forgery.map_or(&[][..], |forgery| &forgery.rows);
        self.honest.assign_region(name, |honest| {
            let region: &mut dyn RegionLayouter<F> = &mut ForgedRegion { honest, rows };
            assignment(region.into())
        })
    }

    fn assign_table<A, N, NR>(&mut self, name: N, assignment: A) -> Result<(), Error>
    where
        A: FnMut(Table<'_, F>) -> Result<(), Error>,
        N: Fn() -> NR,
        NR: Into<String>,
    {
        self.honest.assign_table(name, assignment)
    }

    fn constrain_instance(
        &mut self,
        cell: Cell,
        column: Column<Instance>,
        row: usize,
    ) -> Result<(), Error> {
        self.honest.constrain_instance(cell, column, row)
    }

    fn get_root(&mut self) -> &mut Self {
        self
    }

    fn push_namespace<NR: Into<String>, N: FnOnce() -> NR>(&mut self, name: N) {
        self.honest.push_namespace(name);
    }

    fn pop_namespace(&mut self, gadget: Option<String>) {
        self.honest.pop_namespace(gadget);
    }
}

#[derive(Debug)]
struct ForgedRegion<'a, 'r, F: Field> {
    honest: Region<'r, F>,
    rows: &'a [F],
}

impl<F: Field> ForgedRegion<'_, '_, F> {
    fn overwrite(&mut self, column: Column<Advice>, offset: usize) -> Result<(), Error> {
        if let Some(&forged) = self.rows.get(offset) {
            self.honest
                .assign_advice(|| "forged", column, offset, || Value::known(forged))?;
        }
        Ok(())
    }
}

impl<F: Field> RegionLayouter<F> for ForgedRegion<'_, '_, F> {
    fn enable_selector<'v>(
        &'v mut self,
        _: &'v (dyn Fn() -> String + 'v),
        selector: &Selector,
        offset: usize,
    ) -> Result<(), Error> {
        selector.enable(&mut self.honest, offset)
    }

    fn assign_advice<'v>(
        &'v mut self,
        name: &'v (dyn Fn() -> String + 'v),
        column: Column<Advice>,
        offset: usize,
        to: &'v mut (dyn FnMut() -> Value<Assigned<F>> + 'v),
    ) -> Result<Cell, Error> {
        let assigned = self.honest.assign_advice(name, column, offset, to)?;
        self.overwrite(column, offset)?;
        Ok(assigned.cell())
    }

    fn assign_advice_from_constant<'v>(
        &'v mut self,
        name: &'v (dyn Fn() -> String + 'v),
        column: Column<Advice>,
        offset: usize,
        constant: Assigned<F>,
    ) -> Result<Cell, Error> {
        let assigned = self
            .honest
            .assign_advice_from_constant(name, column, offset, constant)?;
        self.overwrite(column, offset)?;
        Ok(assigned.cell())
    }

    fn assign_advice_from_instance<'v>(
        &mut self,
        name: &'v (dyn Fn() -> String + 'v),
        instance: Column<Instance>,
        row: usize,
        column: Column<Advice>,
        offset: usize,
    ) -> Result<(Cell, Value<F>), Error> {
        let assigned = self
            .honest
            .assign_advice_from_instance(name, instance, row, column, offset)?;
        self.overwrite(column, offset)?;
        Ok((assigned.cell(), assigned.value().copied()))
    }

    fn instance_value(
        &mut self,
        instance: Column<Instance>,
        row: usize,
    ) -> Result<Value<F>, Error> {
        self.honest.instance_value(instance, row)
    }

    fn assign_fixed<'v>(
        &'v mut self,
        name: &'v (dyn Fn() -> String + 'v),
        column: Column<Fixed>,
        offset: usize,
        to: &'v mut (dyn FnMut() -> Value<Assigned<F>> + 'v),
    ) -> Result<Cell, Error> {
        Ok(self.honest.assign_fixed(name, column, offset, to)?.cell())
    }

    fn constrain_constant(&mut self, cell: Cell, constant: Assigned<F>) -> Result<(), Error> {
        self.honest.constrain_constant(cell, constant)
    }

    fn constrain_equal(&mut self, left: Cell, right: Cell) -> Result<(), Error> {
        self.honest.constrain_equal(left, right)
    }
}
