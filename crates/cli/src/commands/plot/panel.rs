//! What all charts share: colours, headings and axes, at any scale.

use anyhow::Result;
use heapbase_core::text::printable;
use plotters::chart::MeshStyle;
use plotters::coord::Shift;
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;

/// The height of a chart at scale 1, and the width of most.
pub const CHART: u32 = 640;
/// The side of the square within its axes.
pub const SIDE: u32 = 470;
pub const FONT: &str = "sans-serif";
/// Dark blue on near-white differs in lightness, so it needs no colour vision.
pub const LOSS: RGBColor = RGBColor(8, 48, 107);
pub const WIN: RGBColor = RGBColor(253, 240, 205);

/// Between those two in lightness.
pub const DRAW: RGBColor = RGBColor(70, 170, 150);

pub type Axes<'a, B> = ChartContext<'a, B, Cartesian2d<RangedCoordf64, RangedCoordf64>>;

/// A backend whose errors can be passed on.
pub trait Backend: DrawingBackend<ErrorType: 'static> {}

impl<B: DrawingBackend<ErrorType: 'static>> Backend for B {}

/// A part of the picture. Lengths are given at scale 1, and drawn `scale` times as long.
pub struct Panel<B: Backend> {
    pub area: DrawingArea<B, Shift>,
    pub scale: u32,
}

impl<B: Backend> Panel<B> {
    pub fn px(&self, length: u32) -> i32 {
        (length * self.scale) as i32
    }

    pub fn at(&self, x: u32, y: u32) -> (i32, i32) {
        (self.px(x), self.px(y))
    }

    pub fn pen(&self) -> ShapeStyle {
        BLACK.stroke_width(self.scale)
    }

    fn font(&self, size: u32) -> FontDesc<'static> {
        (FONT, self.px(size)).into_font()
    }

    pub fn label(&self, text: &str, x: u32, y: u32) -> Result<()> {
        Ok(self.area.draw(&Text::new(text, self.at(x, y), self.font(17)))?)
    }

    /// Writes a title and a line beneath it, and gives the rest of the panel.
    pub fn headed(&self, title: &str, subtitle: &str) -> Result<Self> {
        let (head, area) = self.area.split_vertically(self.px(64));
        let room = head.dim_in_pixel().0 / self.scale - 80;
        for (text, size, y, colour) in [(title, 24, 16, BLACK), (subtitle, 17, 44, RGBColor(80, 80, 80))] {
            // A letter is about half as wide as its size. A long line shrinks, and then is cut.
            let mut letters: Vec<char> = printable(text).chars().collect();
            let size = (room * 2 / letters.len().max(1) as u32).clamp(13, size);
            let most = (room * 2 / size) as usize;
            if letters.len() > most {
                letters.splice(most / 2..letters.len() - most / 2 + 1, ['…']);
            }
            head.draw(&Text::new(
                String::from_iter(letters),
                self.at(70, y),
                self.font(size).color(&colour),
            ))?;
        }
        Ok(Self { area, scale: self.scale })
    }

    /// Axes that leave `left` for their labels and `right` free.
    pub fn axes(&self, [left, right]: [u32; 2], x: [f64; 2], y: [f64; 2]) -> Result<Axes<'_, B>> {
        Ok(ChartBuilder::on(&self.area)
            .margin(self.px(10))
            .margin_right(self.px(right))
            .margin_bottom(self.px(46))
            .x_label_area_size(self.px(50))
            .y_label_area_size(self.px(left))
            .build_cartesian_2d(x[0]..x[1], y[0]..y[1])?)
    }

    /// Labels the axes, with a level line at each label of the upright one.
    pub fn mesh<'a, 'b>(
        &self,
        axes: &'b mut Axes<'a, B>,
    ) -> MeshStyle<'a, 'b, RangedCoordf64, RangedCoordf64, B> {
        let mut mesh = axes.configure_mesh();
        mesh.disable_x_mesh()
            .max_light_lines(1)
            .light_line_style(TRANSPARENT)
            .bold_line_style(RGBColor(210, 210, 210).stroke_width(self.scale))
            .axis_style(self.pen())
            .set_all_tick_mark_size(self.px(5))
            .x_label_formatter(&whole)
            .y_label_formatter(&whole)
            .label_style(self.font(17));
        mesh
    }
}

/// An axis's label for a whole number: in full, or as a power of ten if that is too long.
pub fn whole(number: &f64) -> String {
    match number.abs() {
        1e12.. => format!("{number:.1e}"),
        count if *number < 0.0 && count.fract() == 0.0 => format!("-{}", whole(&count)),
        count if count.fract() != 0.0 => String::new(),
        count @ 1e4.. => heapbase_core::text::grouped(count as u64),
        count => count.to_string(),
    }
}

/// The room that an upright axis needs for labels up to `greatest`.
pub fn room_for(greatest: f64) -> u32 {
    44 + 8 * whole(&greatest.ceil()).len() as u32
}
