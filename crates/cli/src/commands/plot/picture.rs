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
use super::points::Points;
use super::slice::Slice;
use super::{heaps, losses};

/// An SVG holds a map of more rectangles than this as an image.
const MAX_RECTANGLES: usize = 100_000;
/// The largest scale of the text, however large the map.
const MAX_SCALE: u32 = 6;
/// The most maps in a row.
const ACROSS: u32 = 4;

pub enum Picture<'a> {
    /// Maps in rows, and perhaps the losses by total beside them.
    Charts {
        maps: Vec<Map<'a>>,
        losses: Option<(&'a Table, ByTotal)>,
    },
    Points(Points<'a>),
    /// Single heaps, up to some size.
    Heaps(Slice<'a>, Option<u32>),
}

/// A picture's measures, in pixels.
struct Layout {
    scale: u32,
    /// The width of the map's chart, and the height of every chart.
    chart: u32,
    size: (u32, u32),
}

impl Picture<'_> {
    fn maps(&self) -> &[Map<'_>] {
        if let Self::Charts { maps, .. } = self { maps } else { &[] }
    }

    /// How many maps there are across, and down.
    fn rows(&self) -> (u32, u32) {
        let count = self.maps().len() as u32;
        let down = count.div_ceil(ACROSS).max(1);
        (count.div_ceil(down), down)
    }

    /// The layout at `scale`, or larger where a map needs that for a whole pixel to a cell. If `even`,
    /// all its cells are of one size.
    fn layout(&self, scale: u32, even: bool) -> Layout {
        let cells = self.maps().iter().map(Map::side).max().unwrap_or(1);
        let side = if even || cells > SIDE { (scale * SIDE).next_multiple_of(cells) } else { scale * SIDE };
        let scale = (side / SIDE).min(MAX_SCALE);
        let (chart, (across, down)) = (side + scale * (CHART - SIDE), self.rows());
        let width = match self {
            Self::Charts { losses, .. } => across * chart + u32::from(losses.is_some()) * scale * CHART,
            Self::Points(_) => chart,
            Self::Heaps(..) => 2 * scale * CHART,
        };
        Layout { scale, chart, size: (width, down * chart) }
    }

    /// Draws all but the maps' cells, and gives the square for those of each map.
    fn draw<B: Backend>(&self, backend: B, layout: &Layout) -> Result<Vec<Panel<B>>> {
        // The font is part of the program, so that the machine needs none.
        plotters::style::register_font(FONT, FontStyle::Normal, dejavu::sans::regular())
            .map_err(|_| anyhow!("the font cannot be read"))?;
        let (area, scale, (across, down)) = (backend.into_drawing_area(), layout.scale, self.rows());
        area.fill(&WHITE)?;
        let (left, area) = area.split_horizontally(across * layout.chart);
        match self {
            Self::Heaps(slice, max) => heaps::draw(&Panel { area, scale }, slice, *max)?,
            Self::Points(points) => points.draw(&Panel { area, scale })?,
            Self::Charts { losses: Some((table, losses)), .. } => {
                losses::draw(&Panel { area, scale }, table, losses)?
            }
            Self::Charts { .. } => {}
        }
        let areas =
            if across == 0 { Vec::new() } else { left.split_evenly((down as usize, across as usize)) };
        self.maps().iter().zip(areas).map(|(map, area)| map.draw_frame(&Panel { area, scale })).collect()
    }

    pub fn png(&self) -> Result<Vec<u8>> {
        let layout = self.layout(if self.maps().len() > 1 { 1 } else { 2 }, true);
        png(layout.size, |bitmap| {
            self.maps()
                .iter()
                .zip(self.draw(bitmap, &layout)?)
                .try_for_each(|(map, square)| map.draw_cells(&square))
        })
    }

    pub fn svg(&self) -> Result<Vec<u8>> {
        let (layout, mut svg, mut images) = (self.layout(1, false), String::new(), String::new());
        let squares = self.draw(SVGBackend::with_string(&mut svg, layout.size), &layout)?;
        for (map, square) in self.maps().iter().zip(squares) {
            if !map.has_more_runs_than(MAX_RECTANGLES / self.maps().len()) {
                map.draw_cells(&square)?;
                continue;
            }
            let ((x, y), (width, height)) = (square.area.get_base_pixel(), square.area.dim_in_pixel());
            let cells = png(map.size(), |bitmap| {
                map.draw_cells(&Panel { area: bitmap.into_drawing_area(), scale: 1 })
            })?;
            images += &format!(
                "<image x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" preserveAspectRatio=\"none\" \
                 style=\"image-rendering:pixelated\" href=\"data:image/png;base64,{}\"/>\n",
                BASE64_STANDARD.encode(cells)
            );
        }
        svg.insert_str(svg.rfind("</svg>").unwrap_or(svg.len()), &images);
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
