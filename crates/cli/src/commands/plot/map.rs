//! The heat map over two piles.

use anyhow::Result;
use heapbase_lookup::{Order, Outcome, Value};
use plotters::prelude::*;

use super::panel::{Backend, DRAW, LOSS, Panel, WIN};
use super::slice::Slice;

const KEY_WIDTH: u32 = 90;
/// Where a row would rise, or the table has no position.
const HOLE: RGBColor = RGBColor(225, 225, 225);
/// The most shades of value.
const SHADES: i128 = 1000;
/// A cell needs this many pixels a side to carry a dot.
const DOTTED: u32 = 3;

pub struct Map<'a> {
    slice: Slice<'a>,
    size: (u32, u32),
    /// Column by column, from the bottom left.
    cells: Vec<Option<Value>>,
    /// The least and the greatest value, if colours show values.
    range: Option<(i64, i64)>,
    shades: Vec<RGBColor>,
}

impl<'a> Map<'a> {
    /// The maps of some slices up to their far corners, with one scale of colours.
    pub fn read_all(slices: Vec<(Slice<'a>, [u32; 2])>, by_value: bool) -> Result<Vec<Self>> {
        let mut maps: Vec<Self> =
            slices.into_iter().map(|(slice, corner)| Self::read(slice, corner)).collect::<Result<_>>()?;
        let numbers = maps.iter().flat_map(|map| &map.cells).flatten().filter_map(|value| value.number());
        let (least, greatest) =
            numbers.fold((0, 1), |(least, greatest), number| (number.min(least), number.max(greatest)));
        let last = (i128::from(greatest) - i128::from(least)).min(SHADES);
        for map in maps.iter_mut().filter(|_| by_value) {
            map.range = Some((least, greatest));
            map.shades = (0..=last).map(|step| shade(step as f64 / last as f64)).collect();
        }
        Ok(maps)
    }

    fn read(slice: Slice<'a>, [right, top]: [u32; 2]) -> Result<Self> {
        let (size, mut cells) = ((right + 1, top + 1), Vec::new());
        cells.try_reserve_exact((size.0 * size.1) as usize)?;
        for first in 0..=right {
            slice.table.plane_row_with(&slice.beyond_piles, [first, top], &slice.fixed, |_, value| {
                cells.push(value)
            })?;
        }
        Ok(Self { slice, size, cells, range: None, shades: Vec::new() })
    }

    /// The cells along the longer side.
    pub fn side(&self) -> u32 {
        self.size.0.max(self.size.1)
    }

    fn colour(&self, cell: Option<Value>, dotted: bool) -> RGBColor {
        let Some(value) = cell else { return HOLE };
        match (self.range.zip(value.number()), value.outcome()) {
            (None, Outcome::Loss) => LOSS,
            (None, Outcome::Win) => WIN,
            (None, _) => self.draw_colour(),
            (_, Outcome::Loss) if !dotted && value.lead().is_none() => WHITE,
            (Some(((least, greatest), number)), _) => {
                let above_least = |number: i64| i128::from(number) - i128::from(least);
                self.shades
                    [(above_least(number) * (self.shades.len() as i128 - 1) / above_least(greatest)) as usize]
            }
        }
    }

    /// Among the shades of values, the usual colour of a draw would pass for a value.
    fn draw_colour(&self) -> RGBColor {
        if self.range.is_some() { RGBColor(240, 170, 190) } else { DRAW }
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
        let (info, pile) = (self.slice.table.info(), self.slice.pile());
        let shown = if self.range.is_some() { info.metric().in_words(info.play()) } else { "outcome" };
        let panel = panel.headed(&self.slice.title(shown), &self.slice.subtitle())?;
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
        if self.range.is_some() && dotted {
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
        if let Some((least, greatest)) = self.range {
            for step in 0..=STEPS {
                let (y, colour) = (y + 3 * (STEPS - step), shade(f64::from(step) / f64::from(STEPS)));
                key.area.draw(&Rectangle::new([key.at(2, y), key.at(20, y + 4)], colour.filled()))?;
            }
            key.label(&greatest.to_string(), 26, 9)?;
            key.label(&least.to_string(), 26, 3 * STEPS + 3)?;
            (swatches, y) = (vec![("loss", WHITE)], 3 * STEPS + 36);
        }
        let is_plain_draw =
            |value: &Value| value.outcome() == Outcome::Draw && self.range.zip(value.number()).is_none();
        if self.cells.iter().flatten().any(is_plain_draw) {
            swatches.push(("draw", self.draw_colour()));
        }
        if self.cells.contains(&None) {
            let info = self.slice.table.info();
            swatches.push((
                if info.domain().is_box() && info.order() == Order::Row { "rises" } else { "outside" },
                HOLE,
            ));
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
