//! Every limit that `docs/programs.md` and `openapi.json` state.

use std::time::Duration;

/// The longest request body.
pub const BODY_BYTES: usize = 1 << 20;
/// The longest request line and headers together.
pub const HEAD_BYTES: usize = 1 << 17;
/// The most positions in a batch.
pub const BATCH_POSITIONS: usize = 10_000;
/// The longest name of a game: 64 bytes, a colon, and 1,024 of parameters.
pub const GAME_BYTES: usize = 64 + 1 + 1024;
/// The most moves in a line of best play, and the most piles in all of them together.
pub const LINE_MOVES: usize = 100_000;
pub const LINE_PILES: usize = 4_000_000;
/// The most moves that are listed for a position that no dense table answers. Past that, just the winning moves are.
pub const WIDE_MOVES: usize = 100_000;
/// The search for the longest game: the moves that it tries, its words of memory, and how deep it goes.
pub const SEARCH_MOVES: usize = 6_000_000;
pub const SEARCH_WORDS: usize = 8_000_000;
pub const SEARCH_DEPTH: usize = 1_000;
/// The most open connections. Further ones wait to be accepted.
pub const CONNECTIONS: usize = 512;
/// The most heavy requests that are worked on at once.
pub const HEAVY_REQUESTS: usize = 2;
/// The longest body, in or out, that is not charged to a budget: the limit on connections bounds these.
pub const SHORT_BYTES: usize = 1 << 14;
/// The memory for all longer request bodies together, and for all longer replies.
pub const UPLOAD_BUDGET: usize = 16 << 20;
pub const DOWNLOAD_BUDGET: usize = 256 << 20;
/// A transfer may keep memory that others wait for during this part of [`PATIENCE`].
pub const FAIR_SHARE: u32 = 5;
/// How long anything is waited for: a request's head, its body, a client that has stopped reading,
/// a heavy request's turn, and the end of a line.
pub const PATIENCE: Duration = Duration::from_secs(10);
/// How long requests under way may take after the signal to stop.
pub const GRACE: Duration = Duration::from_secs(3);
