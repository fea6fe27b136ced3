//! The heat map over two piles.

use anyhow::Result;
use heapbase_core::text::spaced;
use heapbase_lookup::{Order, Outcome, Table, Value};
use plotters::prelude::*;

use super::panel::{Backend, LOSS, Panel, WIN};

const KEY_WIDTH: u32 = 90;
/// Where a row would rise, or the table has no position.
const HOLE: RGBColor = RGBColor(225, 225, 225);
/// The most shades of value.
const SHADES: u64 = 1000;
/// A cell needs this many pixels a side to carry a dot.
const DOTTED: u32 = 3;

pub struct Map<'a> {
    table: &'a Table,
    fixed: Vec<u32>,
    size: (u32, u32),
    /// Column by column, from the bottom left.
    cells: Vec<Option<Value>>,
    /// The greatest value, if colours show values.
    greatest: Option<u64>,
    shades: Vec<RGBColor>,
}

impl<'a> Map<'a> {
    pub fn read(table: &'a Table, fixed: Vec<u32>, [right, top]: [u32; 2], by_value: bool) -> Result<Self> {
        let size = (right + 1, top + 1);
        let mut cells = Vec::new();
        cells.try_reserve_exact((size.0 * size.1) as usize)?;
        for first in 0..=right {
            table.plane_row(first, top, &fixed, |_, value| cells.push(value))?;
        }
        let amounts = cells.iter().flatten().filter_map(|value| value.amount());
        let greatest = by_value.then(|| amounts.max().unwrap_or(0).max(1));
        let last = greatest.unwrap_or(1).min(SHADES);
        let shades = (0..=last).map(|step| shade(step as f64 / last as f64)).collect();
        Ok(Self { table, fixed, size, cells, greatest, shades })
    }

    /// The cells along the longer side.
    pub fn side(&self) -> u32 {
        self.size.0.max(self.size.1)
    }

    fn colour(&self, cell: Option<Value>, dotted: bool) -> RGBColor {
        let Some(value) = cell else { return HOLE };
        match (self.greatest, value.outcome()) {
            (None, Outcome::Loss) => LOSS,
            (None, Outcome::Win) => WIN,
            (None, _) => HOLE,
            (_, Outcome::Loss) if !dotted => WHITE,
            (Some(greatest), _) => {
                self.shades
                    [(value.amount().unwrap_or(0) * (self.shades.len() as u64 - 1) / greatest) as usize]
            }
        }
    }

    /// Each upright run of one colour, from one corner to the other, counting cells from the top left.
    fn runs(&self, dotted: bool) -> impl Iterator<Item = ([(u32, u32); 2], RGBColor)> {
        self.cells.chunks(self.size.1 as usize).zip(0..).flat_map(move |(column, x)| {
            let mut bottom = self.size.1;
            column.chunk_by(move |a, b| self.colour(*a, dotted) == self.colour(*b, dotted)).map(move |run| {
                let length = run.len() as u32;
                bottom -= length;
                ([(x, bottom), (x + 1, bottom + length)], self.colour(run[0], dotted))
            })
        })
    }

    /// Whether the cells take more than `most` rectangles.
    pub fn has_more_runs_than(&self, most: usize) -> bool {
        self.runs(false).nth(most).is_some()
    }

    /// How many cells there are across, and up.
    pub fn size(&self) -> (u32, u32) {
        self.size
    }

    /// Draws all but the cells, and gives the square for those.
    pub fn draw_frame<B: Backend>(&self, panel: &Panel<B>) -> Result<Panel<B>> {
        let info = self.table.info();
        let pile = match info.order() {
            Order::Heaps => "heap",
            Order::Row => "pile",
            _ => "place",
        };
        let shown = if self.greatest.is_some() { info.metric().in_words(info.play()) } else { "outcome" };
        let subtitle = match &self.fixed[..] {
            [] => "for the player to move".to_owned(),
            [third] => format!("for the player to move, with a third {pile} of {third}"),
            fixed => format!("for the player to move, with further {pile}s of {}", spaced(fixed)),
        };
        let panel = panel.headed(&format!("{}, {} play: {shown}", info.game(), info.play()), &subtitle)?;
        let (width, height) = (f64::from(self.size.0), f64::from(self.size.1));
        let mut axes = panel.axes([60, KEY_WIDTH + 10], [-0.5, width - 0.5], [-0.5, height - 0.5])?;
        panel
            .mesh(&mut axes)
            .disable_mesh()
            .x_labels(10.min(self.size.0 as usize))
            .y_labels(10.min(self.size.1 as usize))
            .x_desc(format!("first {pile}"))
            .y_desc(format!("second {pile}"))
            .draw()?;
        let key = panel.area.split_horizontally(panel.area.dim_in_pixel().0 as i32 - panel.px(KEY_WIDTH)).1;
        self.draw_key(&Panel { area: key, scale: panel.scale })?;
        Ok(Panel { area: axes.plotting_area().strip_coord_spec(), scale: panel.scale })
    }

    pub fn draw_cells(&self, square: &Panel<impl Backend>) -> Result<()> {
        let (width, height) = square.area.dim_in_pixel();
        let dotted = width / self.side() >= DOTTED;
        // In half cells, so that a cell's middle is a point too.
        let point =
            |x: u32, y: u32| ((x * width / self.size.0 / 2) as i32, (y * height / self.size.1 / 2) as i32);
        for (corners, colour) in self.runs(dotted) {
            square.area.draw(&Rectangle::new(corners.map(|(x, y)| point(2 * x, 2 * y)), colour.filled()))?;
        }
        if self.greatest.is_some() && dotted {
            let radius = ((width / self.side() / 3) as i32).clamp(1, square.px(5));
            let lost = |(_, cell): &(u32, &Option<Value>)| {
                cell.is_some_and(|value| value.outcome() == Outcome::Loss)
            };
            for (at, _) in (0..).zip(&self.cells).filter(lost) {
                let middle = point(2 * (at / self.size.1) + 1, 2 * (self.size.1 - at % self.size.1) - 1);
                square.area.draw(&Circle::new(middle, radius, WHITE.filled()))?;
                if radius > 2 {
                    square.area.draw(&Circle::new(middle, radius, BLACK))?;
                }
            }
        }
        Ok(())
    }

    fn draw_key(&self, key: &Panel<impl Backend>) -> Result<()> {
        const STEPS: u32 = 100;
        let mut swatches = vec![("loss", LOSS), ("win", WIN)];
        let mut y = 10;
        if let Some(greatest) = self.greatest {
            for step in 0..=STEPS {
                let (y, colour) = (y + 3 * (STEPS - step), shade(f64::from(step) / f64::from(STEPS)));
                key.area.draw(&Rectangle::new([key.at(2, y), key.at(20, y + 4)], colour.filled()))?;
            }
            key.label(&greatest.to_string(), 26, 9)?;
            key.label("0", 26, 3 * STEPS + 3)?;
            (swatches, y) = (vec![("loss", WHITE)], 3 * STEPS + 36);
        }
        if self.cells.contains(&None) {
            let domain = self.table.info().domain();
            let is_box = domain.is_box();
            swatches.push((if is_box { "rises" } else { "outside" }, HOLE));
        }
        for ((name, colour), y) in swatches.into_iter().zip((y..).step_by(28)) {
            for style in [colour.filled(), key.pen()] {
                key.area.draw(&Rectangle::new([key.at(2, y), key.at(20, y + 18)], style))?;
            }
            key.label(name, 26, y + 3)?;
        }
        Ok(())
    }
}

/// Viridis, whose lightness rises steadily, so that it reads without colour vision.
fn shade(fraction: f64) -> RGBColor {
    ViridisRGB::get_color(fraction)
}
