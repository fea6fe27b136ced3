//! What a move may do, so that every game ends and every child is in the table.

use crate::domain::{Ranking, sort_largest_first};
use crate::text::total;
use crate::value::Order;

/// One form of the contract.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Contract {
    /// A move takes something, and the child fits under its parent.
    Shrink(Order),
    /// A move does not raise the total, and puts the piles, largest first, earlier in dictionary order.
    Reshape(Order),
    /// A move lowers the first place that it changes.
    Places,
}

impl Contract {
    pub fn new(order: Order, splits: bool) -> Self {
        match splits {
            _ if order.has_places() => Self::Places,
            true => Self::Reshape(order),
            false => Self::Shrink(order),
        }
    }

    /// The form of the contract that `ranking` relies on.
    pub fn of_ranking(order: Order, ranking: &Ranking) -> Self {
        Self::new(order, matches!(ranking, Ranking::Dictionary(_)))
    }

    /// Puts `child` in `tidy` as a ranking takes it, and says what is wrong with the move, if anything.
    #[inline]
    pub fn judge(self, position: &[u32], child: &[u32], tidy: &mut Vec<u32>) -> Option<&'static str> {
        tidy.clear();
        tidy.extend(child);
        if let Self::Shrink(order) | Self::Reshape(order) = self {
            if order == Order::Heaps {
                sort_largest_first(tidy);
            }
            while tidy.pop_if(|pile| *pile == 0).is_some() {}
        }
        let grows = || tidy.len() > position.len() || tidy.iter().zip(position).any(|(now, was)| now > was);
        Some(match self {
            Self::Shrink(_) if grows() => "makes a pile grow",
            Self::Reshape(_) if total(tidy) > total(position) => "raises the total",
            Self::Shrink(_) | Self::Reshape(_) if !tidy.is_sorted_by(|a, b| a >= b) => "makes the row rise",
            Self::Places if tidy.len() != position.len() => "changes the number of places",
            _ if tidy[..] < *position => return None,
            _ if tidy == position => "takes nothing",
            Self::Places => {
                "raises the first place that it changes, which only a search can take (generate --reachable): a move must lower that place"
            }
            _ if tidy.len() < position.len() => {
                "merges heaps, which only a search can take (generate --reachable): of the heaps that a move changes, the largest must get smaller"
            }
            _ => {
                "makes a heap grow past those that it takes from, which only a search can take (generate --reachable): of the heaps that a move changes, \
                the largest must get smaller"
            }
        })
    }
}
