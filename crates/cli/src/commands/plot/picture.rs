//! Lays the charts out, and writes them as SVG or PNG.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Result, anyhow};
use base64::prelude::{BASE64_STANDARD, Engine};
use heapbase_lookup::Table;
use heapbase_stats::ByTotal;
use plotters::prelude::*;

use super::map::Map;
use super::panel::{Backend, CHART, FONT, Panel, SIDE};
use super::{heaps, losses};

/// An SVG holds a map of more rectangles than this as an image.
const MAX_RECTANGLES: usize = 100_000;
/// The largest scale of the text, however large the map.
const MAX_SCALE: u32 = 6;

pub enum Picture<'a> {
    /// Either chart or both, side by side.
    Charts { map: Option<Map<'a>>, losses: Option<(&'a Table, ByTotal)> },
    /// Single heaps, up to some size.
    Heaps(&'a Table, Option<u32>),
}

/// A picture's measures, in pixels.
struct Layout {
    scale: u32,
    /// The width of the map's chart, and the height of every chart.
    chart: u32,
    size: (u32, u32),
}

impl Picture<'_> {
    fn map(&self) -> Option<&Map<'_>> {
        match self {
            Self::Charts { map, .. } => map.as_ref(),
            Self::Heaps(..) => None,
        }
    }

    /// The layout at `scale`, or larger where a map needs that for a whole pixel to a cell. If `even`,
    /// all its cells are of one size.
    fn layout(&self, scale: u32, even: bool) -> Layout {
        let cells = self.map().map_or(1, Map::side);
        let side = if even || cells > SIDE { (scale * SIDE).next_multiple_of(cells) } else { scale * SIDE };
        let scale = (side / SIDE).min(MAX_SCALE);
        let chart = side + scale * (CHART - SIDE);
        let width = match self {
            Self::Charts { map, losses } => {
                u32::from(map.is_some()) * chart + u32::from(losses.is_some()) * scale * CHART
            }
            Self::Heaps(..) => 2 * scale * CHART,
        };
        Layout { scale, chart, size: (width, chart) }
    }

    /// Draws all but a map's cells, and gives the square for those.
    fn draw<B: Backend>(&self, backend: B, layout: &Layout) -> Result<Option<Panel<B>>> {
        // The font is part of the program, so that the machine needs none.
        plotters::style::register_font(FONT, FontStyle::Normal, dejavu::sans::regular())
            .map_err(|_| anyhow!("the font cannot be read"))?;
        let (area, scale) = (backend.into_drawing_area(), layout.scale);
        area.fill(&WHITE)?;
        let (left, area) = area.split_horizontally(self.map().map_or(0, |_| layout.chart));
        match self {
            Self::Heaps(table, max) => heaps::draw(&Panel { area, scale }, table, *max)?,
            Self::Charts { losses: Some((table, losses)), .. } => {
                losses::draw(&Panel { area, scale }, table, losses)?
            }
            Self::Charts { .. } => {}
        }
        self.map().map(|map| map.draw_frame(&Panel { area: left, scale })).transpose()
    }

    pub fn png(&self) -> Result<Vec<u8>> {
        let layout = self.layout(2, true);
        png(layout.size, |bitmap| {
            self.map()
                .zip(self.draw(bitmap, &layout)?)
                .map_or(Ok(()), |(map, square)| map.draw_cells(&square))
        })
    }

    pub fn svg(&self) -> Result<Vec<u8>> {
        let (layout, mut svg, mut image) = (self.layout(1, false), String::new(), String::new());
        match self.map().zip(self.draw(SVGBackend::with_string(&mut svg, layout.size), &layout)?) {
            Some((map, square)) if map.has_more_runs_than(MAX_RECTANGLES) => {
                let ((x, y), (width, height)) = (square.area.get_base_pixel(), square.area.dim_in_pixel());
                let cells = png(map.size(), |bitmap| {
                    map.draw_cells(&Panel { area: bitmap.into_drawing_area(), scale: 1 })
                })?;
                image = format!(
                    "<image x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" preserveAspectRatio=\"none\" \
                     style=\"image-rendering:pixelated\" href=\"data:image/png;base64,{}\"/>\n",
                    BASE64_STANDARD.encode(cells)
                );
            }
            Some((map, square)) => map.draw_cells(&square)?,
            None => {}
        }
        svg.insert_str(svg.rfind("</svg>").unwrap_or(svg.len()), &image);
        Ok(svg.into_bytes())
    }
}

/// The PNG file of what `draw` puts on a bitmap of `size` pixels.
fn png(size: (u32, u32), draw: impl FnOnce(BitMapBackend) -> Result<()>) -> Result<Vec<u8>> {
    let (mut rgb, mut file) = (vec![0; 3 * size.0 as usize * size.1 as usize], Vec::new());
    draw(BitMapBackend::with_buffer(&mut rgb, size))?;
    let mut encoder = png::Encoder::new(&mut file, size.0, size.1);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&rgb)?;
    writer.finish()?;
    Ok(file)
}

/// Writes the file whole, or leaves whatever had its name. A link stays a link, and a pipe a pipe.
pub fn save(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let Some(folder) = path.parent().filter(|_| path.is_file() || !path.exists()) else {
        return std::fs::write(path, bytes);
    };
    // With the signal caught, passing a file size limit is an error like any other.
    #[cfg(unix)]
    signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Default::default())?;
    let mut file = tempfile::Builder::new().make_in(folder, |name| File::create_new(name))?;
    file.as_file_mut().write_all(bytes)?;
    file.as_file().sync_all()?;
    file.persist(path).map(drop).map_err(|failure| failure.error)
}
