//! A panel for each column, on a logarithmic scale, with a line for each label.

use anyhow::Result;
use plotters::coord::Shift;
use plotters::prelude::*;

use super::{COLOURS, FONT, Table};

// In pixels.
const PANEL_WIDTH: u32 = 330;
const HEIGHT: u32 = 400;
const LEGEND_HEIGHT: u32 = 30;

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;

pub fn draw(table: &Table, x: usize, columns: &[usize]) -> Result<String> {
    let mut labels = Vec::new();
    for row in &table.rows {
        if !labels.contains(&&row.label[..]) {
            labels.push(&row.label[..]);
        }
    }
    let mut svg = String::new();
    {
        let size = (PANEL_WIDTH * columns.len() as u32, HEIGHT);
        let page = SVGBackend::with_string(&mut svg, size).into_drawing_area();
        page.fill(&WHITE)?;
        let body = page.margin(10, 0, 0, 0).titled(&table.title, (FONT, 21))?;
        let (top, panels) = body.split_vertically(LEGEND_HEIGHT);
        legend(&top, &labels)?;
        for (area, &y) in panels.split_evenly((1, columns.len())).iter().zip(columns) {
            panel(area, table, &labels, [x, y])?;
        }
        page.present()?;
    }
    Ok(svg)
}

fn legend(area: &Area<'_>, labels: &[&str]) -> Result<()> {
    let mut left = 80;
    for (label, colour) in labels.iter().zip(COLOURS.iter().cycle()) {
        area.draw(&Circle::new((left, 16), 5, colour.filled()))?;
        area.draw_text(label, &(FONT, 17).into(), (left + 12, 10))?;
        left += 8 * label.chars().count() as i32 + 40;
    }
    Ok(())
}

fn panel(area: &Area<'_>, table: &Table, labels: &[&str], [x, y]: [usize; 2]) -> Result<()> {
    let span = |column: usize| {
        let figures = table.rows.iter().map(|row| row.figures[column]);
        figures.fold((f64::MAX, f64::MIN), |(low, high), figure| {
            (low.min(figure), high.max(figure))
        })
    };
    let ((left, right), (low, high)) = (span(x), span(y));
    let ticks = ticks(low, high);
    let scale = (0.95 * ticks[0]..1.05 * ticks[ticks.len() - 1]).log_scale();
    let mut chart = ChartBuilder::on(area)
        .margin(12)
        .x_label_area_size(44)
        .y_label_area_size(70)
        .build_cartesian_2d(
            left as i32 - 1..right as i32 + 1,
            scale.with_key_points(ticks),
        )?;
    chart
        .configure_mesh()
        .light_line_style(TRANSPARENT)
        .bold_line_style(BLACK.mix(0.12))
        .y_label_formatter(&|y| (*y as f32).to_string())
        .x_desc(table.columns[x].heading())
        .y_desc(table.columns[y].heading())
        .label_style((FONT, 15))
        .axis_desc_style((FONT, 17))
        .draw()?;
    for (label, colour) in labels.iter().zip(COLOURS.iter().cycle()) {
        let rows = table.rows.iter().filter(|row| row.label == *label);
        let points = rows.map(|row| (row.figures[x] as i32, row.figures[y]));
        let points = points.filter(|point| !point.1.is_nan());
        chart.draw_series(LineSeries::new(points.clone(), colour.stroke_width(2)))?;
        chart.draw_series(points.map(|point| Circle::new(point, 4, colour.filled())))?;
    }
    Ok(())
}

/// 1, 2 and 5 times the powers of ten, from just below `low` to just above `high`.
fn ticks(low: f64, high: f64) -> Vec<f64> {
    let decades = low.log10().floor() as i32 - 1..=high.log10().ceil() as i32 + 1;
    let all = decades.flat_map(|power| [1.0, 2.0, 5.0].map(|step| step * 10f64.powi(power)));
    let all: Vec<_> = all.collect();
    let first = all.partition_point(|&tick| tick <= low) - 1;
    all[first..=all.partition_point(|&tick| tick <= high)].into()
}
