//! A panel of horizontal bars for each column, with the rows' labels down the left.

use anyhow::Result;
use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::{COLOURS, FONT, Table};

// In pixels.
const PANEL_WIDTH: u32 = 230;
const ROW_HEIGHT: u32 = 34;
const TITLE_HEIGHT: u32 = 44;
const AXIS_HEIGHT: u32 = 52;
const LETTER_WIDTH: u32 = 8;

pub fn draw(table: &Table, columns: &[usize]) -> Result<String> {
    let longest = table.rows.iter().map(|row| row.label.chars().count()).max();
    let label_width = longest.unwrap_or(0) as u32 * LETTER_WIDTH + 16;
    let width = label_width + PANEL_WIDTH * columns.len() as u32;
    let height = TITLE_HEIGHT + ROW_HEIGHT * table.rows.len() as u32 + AXIS_HEIGHT;

    let mut svg = String::new();
    {
        let page = SVGBackend::with_string(&mut svg, (width, height)).into_drawing_area();
        page.fill(&WHITE)?;
        let (top, body) = page.split_vertically(TITLE_HEIGHT);
        let middle = (width as i32 / 2, TITLE_HEIGHT as i32 / 2);
        top.draw_text(&table.title, &text(21, HPos::Center), middle)?;
        let (labels, panels) = body.split_horizontally(label_width);
        for (i, row) in (0..).zip(&table.rows) {
            let place = (label_width - 4, i * ROW_HEIGHT + ROW_HEIGHT / 2);
            let place = (place.0 as i32, place.1 as i32);
            labels.draw_text(&row.label, &text(17, HPos::Right), place)?;
        }
        for (area, &column) in panels.split_evenly((1, columns.len())).iter().zip(columns) {
            panel(area, table, column)?;
        }
        page.present()?;
    }
    Ok(svg)
}

fn panel(area: &DrawingArea<SVGBackend<'_>, Shift>, table: &Table, index: usize) -> Result<()> {
    let (column, count) = (table.columns[index], table.rows.len() as f64);
    let figures = table.rows.iter().map(|row| row.figures[index]);
    // With room for the longest bar's figure.
    let end = 1.35 * figures.clone().fold(f64::EPSILON, f64::max);
    let mut chart = ChartBuilder::on(area)
        .margin_left(10)
        .margin_right(16)
        .x_label_area_size(AXIS_HEIGHT)
        .build_cartesian_2d(0.0..end, 0.0..count)?;
    chart
        .configure_mesh()
        .disable_mesh()
        .x_labels(5)
        .x_label_formatter(&|x| (*x as f32).to_string())
        .x_desc(column.heading())
        .label_style((FONT, 15))
        .axis_desc_style((FONT, 17))
        .draw()?;
    for (i, figure) in figures.enumerate().filter(|(_, figure)| !figure.is_nan()) {
        let (y, colour) = (count - i as f64 - 0.5, COLOURS[i % COLOURS.len()]);
        let bar = Rectangle::new([(0.0, y + 0.35), (figure, y - 0.35)], colour.filled());
        let place = (figure + end / 50.0, y);
        let value = Text::new(column.show(figure), place, text(16, HPos::Left));
        chart.plotting_area().draw(&bar)?;
        chart.plotting_area().draw(&value)?;
    }
    Ok(())
}

fn text(size: u32, side: HPos) -> TextStyle<'static> {
    TextStyle::from((FONT, size)).pos(Pos::new(side, VPos::Center))
}
