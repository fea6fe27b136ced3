//! The chart in `docs/performance.md`.

use std::path::Path;

use plotters::prelude::*;

const SERIES: [(&str, RGBColor); 2] =
    [("generating the table", RGBColor(8, 48, 107)), ("only writing its bytes", RGBColor(230, 159, 0))];

/// Draws each table's seconds to generate, and to write alone.
pub fn draw(path: &Path, tables: &[(String, [f64; 2])]) -> Result<(), Box<dyn std::error::Error>> {
    let picture = SVGBackend::new(path, (760, 400)).into_drawing_area();
    picture.fill(&WHITE)?;
    let longest = tables.iter().flat_map(|(_, seconds)| *seconds).fold(0.0, f64::max);
    let mut chart = ChartBuilder::on(&picture)
        .margin(16)
        .x_label_area_size(44)
        .y_label_area_size(170)
        .build_cartesian_2d(0.0..longest * 1.05, 0.5 - tables.len() as f64..0.5)?;
    let name = |row: &f64| {
        tables
            .get(-row as usize)
            .filter(|_| row.fract() == 0.0)
            .map_or(String::new(), |(name, _)| name.clone())
    };
    chart
        .configure_mesh()
        .disable_y_mesh()
        .max_light_lines(1)
        .y_labels(tables.len())
        .y_label_formatter(&name)
        .x_desc("seconds, file written and synced")
        .label_style(("sans-serif", 17))
        .draw()?;
    for (series, (label, colour)) in SERIES.into_iter().enumerate() {
        let bars = tables.iter().enumerate().map(|(row, (_, seconds))| {
            let top = 0.35 - row as f64 - 0.35 * series as f64;
            Rectangle::new([(0.0, top), (seconds[series], top - 0.35)], colour.filled())
        });
        chart
            .draw_series(bars)?
            .label(label)
            .legend(move |(x, y)| Rectangle::new([(x, y - 6), (x + 16, y + 6)], colour.filled()));
    }
    let mut key = chart.configure_series_labels();
    key.position(SeriesLabelPosition::MiddleRight)
        .background_style(WHITE)
        .label_font(("sans-serif", 17))
        .draw()?;
    Ok(picture.present()?)
}
