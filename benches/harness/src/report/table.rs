//! Labelled rows of figures, and which of them to plot.

use std::fmt;
use std::iter::once;

use serde::Serialize;

#[derive(Serialize)]
pub struct Table {
    /// Also names the plot's file.
    pub(super) name: String,
    pub(super) title: String,
    pub(super) columns: Vec<Column>,
    pub(super) rows: Vec<Row>,
    #[serde(skip)]
    pub(super) plot: Plot,
}

#[derive(Clone, Copy, Serialize)]
pub struct Column {
    name: &'static str,
    unit: &'static str,
    #[serde(skip)]
    decimals: usize,
}

#[derive(Serialize)]
pub(super) struct Row {
    pub label: String,
    /// NaN where nothing was measured, which is null in JSON.
    pub figures: Vec<f64>,
}

/// Each of the columns gets a panel.
pub(super) enum Plot {
    /// A bar for each row.
    Bars(Vec<usize>),
    /// A line through the rows that share a label. Column x holds whole numbers.
    Lines { x: usize, columns: Vec<usize> },
}

impl Column {
    /// The unit may be empty.
    pub const fn new(name: &'static str, unit: &'static str, decimals: usize) -> Self {
        Self {
            name,
            unit,
            decimals,
        }
    }

    pub(super) fn heading(&self) -> String {
        match self.unit {
            "" => self.name.into(),
            unit => format!("{}, {unit}", self.name),
        }
    }

    pub(super) fn show(&self, figure: f64) -> String {
        match figure.is_nan() {
            true => String::new(),
            false => format!("{figure:.*}", self.decimals),
        }
    }
}

impl Table {
    /// Unless told otherwise, it plots bars of every column.
    pub fn new(name: impl Into<String>, title: impl Into<String>, columns: &[Column]) -> Self {
        Self {
            name: name.into(),
            title: title.into(),
            columns: columns.into(),
            rows: Vec::new(),
            plot: Plot::Bars((0..columns.len()).collect()),
        }
    }

    pub fn with_bars(mut self, columns: &[&str]) -> Self {
        self.plot = Plot::Bars(columns.iter().map(|name| self.position(name)).collect());
        self
    }

    pub fn with_lines(mut self, x: &str, columns: &[&str]) -> Self {
        self.plot = Plot::Lines {
            x: self.position(x),
            columns: columns.iter().map(|name| self.position(name)).collect(),
        };
        self
    }

    pub fn push(&mut self, label: impl Into<String>, figures: &[f64]) {
        assert_eq!(figures.len(), self.columns.len(), "a figure a column");
        let (label, figures) = (label.into(), figures.into());
        self.rows.push(Row { label, figures });
    }

    fn position(&self, name: &str) -> usize {
        let found = self.columns.iter().position(|column| column.name == name);
        found.expect("a suite plots its own columns")
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let headings = once(String::new()).chain(self.columns.iter().map(Column::heading));
        let mut lines: Vec<Vec<_>> = vec![headings.collect()];
        for Row { label, figures } in &self.rows {
            let cells = self.columns.iter().zip(figures);
            let cells = cells.map(|(column, &figure)| column.show(figure));
            lines.push(once(label.clone()).chain(cells).collect());
        }
        let width = |i: usize| {
            let widths = lines.iter().map(|line| line[i].chars().count());
            widths.max().unwrap_or(0)
        };
        f.write_str(&self.title)?;
        for line in &lines {
            write!(f, "\n{:<1$}", line[0], width(0))?;
            for (i, cell) in line.iter().enumerate().skip(1) {
                write!(f, "  {cell:>0$}", width(i))?;
            }
        }
        Ok(())
    }
}
