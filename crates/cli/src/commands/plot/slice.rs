//! The positions that one chart shows: its first piles vary, and all else stays fixed.

use heapbase_core::text::spaced;
use heapbase_lookup::{Order, Position, Table};

#[derive(Clone)]
pub struct Slice<'a> {
    pub table: &'a Table,
    /// The piles after the two that vary.
    pub fixed: Vec<u32>,
    /// The state and the side to move, where they are not the opening's.
    pub beyond_piles: Position,
}

impl Slice<'_> {
    /// What the game calls a pile.
    pub fn pile(&self) -> &'static str {
        match self.table.info().order() {
            order if order.is_of_heaps() => "heap",
            Order::Line | Order::Ring => "place",
            _ => "pile",
        }
    }

    pub fn title(&self, shown: &str) -> String {
        let info = self.table.info();
        format!("{}, {} play: {shown}", info.game(), info.play())
    }

    pub fn subtitle(&self) -> String {
        let (pile, rest) = (self.pile(), self.beyond_piles.beyond_piles());
        match &self.fixed[..] {
            [] => format!("for the player to move{rest}"),
            [third] => format!("for the player to move{rest}, with a third {pile} of {third}"),
            fixed => format!("for the player to move{rest}, with further {pile}s of {}", spaced(fixed)),
        }
    }
}
