//! The trait that describes a game.

use std::borrow::Cow;

use super::facts::{Facts, Fault};
use super::mover::{Features, Mover};
use super::take_and_break::TakeAndBreak;
use crate::value::{Metric, Order, Play};

/// Receives the children of a position, one call for each.
pub type Sink<'a> = dyn FnMut(&[u32]) + 'a;

/// The rules of a heap game.
///
/// ```
/// use heapbase_core::{Game, Order, Sink};
///
/// /// Take at most half of one heap.
/// struct Halves;
///
/// impl Game for Halves {
///     fn name(&self) -> &str {
///         "halves"
///     }
///
///     fn order(&self) -> Order {
///         Order::Heaps
///     }
///
///     fn moves(&self, position: &[u32], sink: &mut Sink) {
///         let mut child = position.to_vec();
///         for (i, &heap) in position.iter().enumerate() {
///             for take in 1..=heap / 2 {
///                 child[i] = heap - take;
///                 sink(&child);
///             }
///             child[i] = heap;
///         }
///     }
/// }
/// ```
pub trait Game: Send + Sync {
    /// A short name: 1 to 64 bytes, without `:` or control characters.
    fn name(&self) -> &str;

    /// What tells this game from others of the same name, in at most 1,024 bytes. Equal games
    /// should give equal text.
    fn parameters(&self) -> String {
        String::new()
    }

    /// Any text of up to 64 KiB that you change whenever you edit the moves, such as "2" or their source code.
    ///
    /// Generation keeps a table of the game, or carries on from a checkpoint, only if that has the same version.
    /// With no version, nothing shows that the moves are still the same, so every run solves the table again.
    fn version(&self) -> Option<String> {
        None
    }

    /// Whether the order of the piles matters.
    fn order(&self) -> Order;

    /// Hands `sink` each position that is one move away from `position`.
    ///
    /// `position` holds the non-empty piles, largest first; it may be empty. Leave each pile in
    /// its place in the child, with 0 for an emptied one, so that a move can be told in terms of
    /// the heaps as they were typed. A child may be given twice, and of several equal heaps it is
    /// enough to try one.
    ///
    /// The same position must always give the same children. A search takes any move. A table of a whole domain
    /// needs each move to take at least one counter, make no pile grow, and leave a row that does not rise, unless
    /// the game [splits](Game::splits). Generation checks this for every move.
    ///
    /// A position of a line or a ring, and each child, has all its places in order, empty ones too, and a table of a whole
    /// domain needs each move to lower the first place that it changes. A [tuple](Order::Tuple) comes as it is.
    fn moves(&self, position: &[u32], sink: &mut Sink);

    /// The same moves, or the reason why the rules cannot give them. heapbase asks for moves only by this
    /// call, so a game that can fail implements it too.
    fn try_moves(&self, position: &[u32], sink: &mut Sink) -> Result<(), Fault> {
        self.moves(position, sink);
        Ok(())
    }

    /// The play that is meant when none is named.
    fn default_play(&self) -> Play {
        Play::Normal
    }

    /// The most non-empty piles that the rules allow, if they set a limit. For [`Order::FixedHeaps`], their number.
    fn max_piles(&self) -> Option<u32> {
        None
    }

    /// The metric that is meant when none is named.
    fn default_metric(&self) -> Metric {
        Metric::Margin
    }

    /// Whether a move may split a heap, or move counters between heaps. Such a move must not raise
    /// the total, and must put the heaps, read largest first, earlier in dictionary order. A split
    /// heap's further parts follow the other heaps in the child. Only a table up to a total is sure
    /// to hold these moves.
    fn splits(&self) -> bool {
        false
    }

    /// Whether every move touches one heap and ignores the rest. Under normal play a position's Grundy
    /// value is then the xor of its heaps', so that a table of single heaps answers any position.
    fn heapwise(&self) -> bool {
        false
    }

    // The rest is outside the compatibility promise.

    #[doc(hidden)]
    fn facts(&self) -> Facts {
        Facts::default()
    }

    #[doc(hidden)]
    fn features(&self) -> Features {
        Features::default()
    }

    /// The state at the opening, in the order of its [names](Features::state). The piles are canonical.
    #[doc(hidden)]
    fn opening(&self, _piles: &[i64]) -> Result<Vec<i64>, Fault> {
        Ok(Vec::new())
    }

    /// The moves on wide numbers, if the game gives them itself. Callers ask [`mover`](super::mover).
    #[doc(hidden)]
    fn own_mover(&self) -> Option<Box<dyn Mover + '_>> {
        None
    }

    /// At least as many as the moves of `position`, which may be in any order.
    #[doc(hidden)]
    fn most_moves(&self, _position: &[u32]) -> Option<u64> {
        None
    }

    /// A move in the game's own words, if it has any. `to` has the piles in their places in `from`.
    #[doc(hidden)]
    fn describe(&self, _from: &[u32], _to: &[u32]) -> Option<String> {
        None
    }

    /// Which of the rules gives this move, such as "stones.game, line 3".
    #[doc(hidden)]
    fn blame(&self, _position: &[u32], _child: &[u32]) -> Option<String> {
        None
    }

    /// The same moves as data, if each takes from one heap and leaves at most two in its place.
    #[doc(hidden)]
    fn take_and_break(&self) -> Option<TakeAndBreak> {
        None
    }

    /// The same moves, in the language of rule files.
    #[doc(hidden)]
    fn rule_text(&self) -> Option<Cow<'_, str>> {
        None
    }

    /// The path of the rule file that the game was read from.
    #[doc(hidden)]
    fn rule_file(&self) -> Option<&str> {
        None
    }
}

/// The methods of [`Game`], but for `facts`, as those of the game that `$inner` gives.
macro_rules! forward_game {
    ($self:ident => $inner:expr) => {
        forward_game!($self => $inner;
            name() -> &str;
            parameters() -> String;
            version() -> Option<String>;
            order() -> $crate::value::Order;
            moves(position: &[u32], sink: &mut $crate::game::Sink) -> ();
            default_play() -> $crate::value::Play;
            max_piles() -> Option<u32>;
            default_metric() -> $crate::value::Metric;
            splits() -> bool;
            heapwise() -> bool;
            try_moves(position: &[u32], sink: &mut $crate::game::Sink) -> Result<(), $crate::game::Fault>;
            features() -> $crate::game::Features;
            opening(piles: &[i64]) -> Result<Vec<i64>, $crate::game::Fault>;
            own_mover() -> Option<Box<dyn $crate::game::Mover + '_>>;
            most_moves(position: &[u32]) -> Option<u64>;
            describe(from: &[u32], to: &[u32]) -> Option<String>;
            blame(position: &[u32], child: &[u32]) -> Option<String>;
            take_and_break() -> Option<$crate::game::TakeAndBreak>;
            rule_text() -> Option<std::borrow::Cow<'_, str>>;
            rule_file() -> Option<&str>;
        );
    };
    ($self:ident => $inner:expr; $($method:ident($($argument:ident: $type:ty),*) -> $result:ty;)+) => {$(
        fn $method(&$self, $($argument: $type),*) -> $result {
            $inner.$method($($argument),*)
        }
    )+};
}
pub(super) use forward_game;

macro_rules! through_pointer {
    ($($pointer:ty),+) => {$(
        impl<G: Game + ?Sized> Game for $pointer {
            forward_game!(self => (**self));

            fn facts(&self) -> Facts {
                G::facts(self)
            }
        }
    )+};
}

through_pointer!(&G, Box<G>, std::sync::Arc<G>);
