//! Solves a game that can come back to a position, or whose reachable positions may have no end.
//!
//! It goes out from the roots in rounds, and after each round works back from the ends of the game:
//!
//! ```text
//! a parent of a loss is a win, and a position whose children are all wins is a loss
//! what is left is drawn, unless it reaches an unexplored position through others that are left
//! ```
//!
//! So no value rests on what is unexplored. A remoteness is final once no unexplored position is nearer than that.

use std::collections::VecDeque;

use heapbase_core::budget::Spent;
use heapbase_core::{Metric, Outcome};

use super::explorer::{Children, Explorer, check_budget};
use super::stop::{Stop, reserve};
use super::store::{Id, Mark};

/// The positions that the first round explores. Each later round explores as many as all before it.
const FIRST_ROUND: usize = 64;
/// Where everything reachable is wanted, exploring ends after this many positions that are far above the roots.
const MOST_FAR_POSITIONS: usize = 20_000;
/// About the bytes that a position and a move take here, while a round is worked back.
const NODE_BYTES: u64 = 48;
const EDGE_BYTES: u64 = 8;
const UNREACHED: u32 = u32::MAX;

#[derive(Clone, Copy, PartialEq)]
enum Moves {
    Unexplored,
    /// The rules or the limits gave no moves. The position counts as unexplored.
    Failed,
    Ended(Outcome),
    /// This stretch of the edges.
    Listed(u32, u32),
}

#[derive(Clone, Copy)]
struct Node {
    id: Id,
    moves: Moves,
    /// The outcome, once it is final.
    outcome: Option<Outcome>,
    /// The moves within which the winner wins.
    remoteness: u32,
}

/// The positions by number, and their moves. The amount of a position in the store is its number plus one.
#[derive(Default)]
pub struct Graph {
    nodes: Vec<Node>,
    edges: Vec<u32>,
    /// Why the first position failed.
    failure: Option<Stop>,
    far_positions: usize,
}

impl Graph {
    /// The outcome and the remoteness of the position whose amount in the store is `amount`, if they are final.
    pub fn value(&self, amount: i64) -> Option<(Outcome, i64)> {
        let node = self.nodes.get(usize::try_from(amount - 1).ok()?)?;
        Some((node.outcome?, node.remoteness.into()))
    }

    /// Solves the `roots`; and with `everything`, all that is reachable, unless that seems to have no end.
    pub fn solve(&mut self, explorer: &mut Explorer, roots: &[Id], everything: bool) -> Result<(), Stop> {
        let roots: Vec<u32> = roots.iter().map(|&id| self.number(explorer, id)).collect::<Result<_, _>>()?;
        loop {
            let everything = everything && self.far_positions < MOST_FAR_POSITIONS;
            let is_open = roots.iter().any(|&root| self.nodes[root as usize].outcome.is_none());
            if !is_open && !everything {
                return Ok(());
            }
            // A quicker win may lie behind any position, so a remoteness needs more than the open positions.
            let everywhere = everything || explorer.explored.metric == Metric::Remoteness;
            let explored = self.explore(explorer, &roots, everywhere)?;
            self.work_back(explorer)?;
            if explored == 0 {
                let is_open = roots.iter().any(|&root| self.nodes[root as usize].outcome.is_none());
                return self.failure.clone().filter(|_| is_open).map_or(Ok(()), Err);
            }
        }
    }

    pub fn has_gone_far(&self) -> bool {
        self.far_positions > 0
    }

    fn bytes(&self) -> u64 {
        NODE_BYTES * self.nodes.len() as u64 + EDGE_BYTES * self.edges.len() as u64
    }

    fn number(&mut self, explorer: &mut Explorer, id: Id) -> Result<u32, Stop> {
        let store = &mut explorer.explored.store;
        if store.amount(id) == 0 {
            reserve(&mut self.nodes, 1)?;
            self.nodes.push(Node { id, moves: Moves::Unexplored, outcome: None, remoteness: 0 });
            store.set(id, Mark::Met, self.nodes.len() as i64);
        }
        Ok(store.amount(id) as u32 - 1)
    }

    fn children(&self, node: usize) -> &[u32] {
        match self.nodes[node].moves {
            Moves::Listed(start, end) => &self.edges[start as usize..end as usize],
            Moves::Unexplored | Moves::Failed | Moves::Ended(_) => &[],
        }
    }

    /// One round, breadth first through the open positions, or `everywhere`. Gives how many positions it explored.
    fn explore(&mut self, explorer: &mut Explorer, roots: &[u32], everywhere: bool) -> Result<usize, Stop> {
        let (quota, mut explored) = (self.nodes.len().max(FIRST_ROUND), 0);
        let (mut waiting, mut reached) =
            (VecDeque::from_iter(roots.iter().copied()), vec![false; self.nodes.len()]);
        roots.iter().for_each(|&root| reached[root as usize] = true);
        let (mut children, mut horizon) = (Children::default(), 0);
        for &root in roots {
            explorer.explored.read(self.nodes[root as usize].id, &mut explorer.parts);
            horizon = horizon.max(4 * magnitude(explorer) + 64);
        }
        while let Some(node) = waiting.pop_front().filter(|_| explored < quota).map(|node| node as usize) {
            if self.nodes[node].moves == Moves::Unexplored {
                self.nodes[node].moves = self.moves_of(explorer, self.nodes[node].id, &mut children)?;
                self.far_positions += usize::from(magnitude(explorer) > horizon);
                explored += 1;
                explorer.check(self.bytes())?;
            }
            reached.resize(self.nodes.len(), false);
            if everywhere || self.nodes[node].outcome.is_none() {
                let is_new = |&&child: &&u32| !std::mem::replace(&mut reached[child as usize], true);
                waiting.extend(self.children(node).iter().filter(is_new));
            }
        }
        Ok(explored)
    }

    fn moves_of(&mut self, explorer: &mut Explorer, id: Id, children: &mut Children) -> Result<Moves, Stop> {
        children.truncate(0);
        match explorer.expand(id, children) {
            Ok(Some(outcome)) => return Ok(Moves::Ended(outcome)),
            Ok(None) => {}
            Err(stop @ (Stop::Fault(_) | Stop::TooManyMoves(_))) => {
                self.failure.get_or_insert(stop);
                return Ok(Moves::Failed);
            }
            Err(stop) => return Err(stop),
        }
        let start = self.edges.len() as u32;
        reserve(&mut self.edges, children.ids.len())?;
        for &child in &children.ids {
            let child = self.number(explorer, child)?;
            self.edges.push(child);
        }
        Ok(Moves::Listed(start, self.edges.len().try_into().map_err(|_| Spent::Memory)?))
    }

    /// Gives every position the value that the explored positions settle.
    fn work_back(&mut self, explorer: &mut Explorer) -> Result<(), Stop> {
        let exact = explorer.explored.metric == Metric::Remoteness;
        let mut check = || check_budget(explorer.budget, &explorer.explored.store, self.bytes());
        let (parents, count) = (Parents::of(self)?, self.nodes.len());
        check()?;
        // For each position, how many of its moves are not yet known to lose.
        let mut hopes: Vec<u32> = (0..count).map(|node| self.children(node).len() as u32).collect();
        let ended =
            |node: &Node| if let Moves::Ended(outcome) = node.moves { Some((outcome, 0)) } else { None };
        let mut values: Vec<Option<(Outcome, u32)>> = self.nodes.iter().map(ended).collect();
        let mut waiting =
            VecDeque::from_iter((0..count as u32).filter(|&node| values[node as usize].is_some()));
        while let Some(node) = waiting.pop_front() {
            let Some((outcome, remoteness)) = values[node as usize] else { continue };
            for &parent in parents.of_node(node) {
                let at = parent as usize;
                hopes[at] -= 1;
                if values[at].is_none() && (outcome == Outcome::Loss || hopes[at] == 0) {
                    values[at] = Some((!outcome, remoteness + 1));
                    waiting.push_back(parent);
                }
            }
        }
        check()?;
        let is_unexplored = |node: usize| matches!(self.nodes[node].moves, Moves::Unexplored | Moves::Failed);
        let distances = exact.then(|| parents.distances_to(is_unexplored, |_| true));
        let is_final =
            |node: usize, remoteness: u32| distances.as_ref().is_none_or(|all| remoteness <= all[node]);
        // A draw waits for the remoteness of its children too, so that a table has every child of a draw.
        let is_pending =
            |node: usize| values[node].map_or(is_unexplored(node), |value| !is_final(node, value.1));
        let in_doubt = parents.distances_to(is_pending, |node| values[node].is_none());
        for (at, node) in self.nodes.iter_mut().enumerate() {
            let drawn = (in_doubt[at] == UNREACHED).then_some((Outcome::Draw, 0));
            let value = values[at].map_or(drawn, |value| Some(value).filter(|value| is_final(at, value.1)));
            (node.outcome, node.remoteness) = (value.map(|value| value.0), value.map_or(0, |value| value.1));
        }
        Ok(())
    }
}

/// The sum of the sizes of all the numbers in the position that was last read.
fn magnitude(explorer: &Explorer) -> i128 {
    explorer.parts.piles.iter().chain(&explorer.parts.state).map(|&number| i128::from(number).abs()).sum()
}

/// The moves, backwards.
struct Parents {
    /// Where each position's parents start, and then where the last position's end.
    starts: Vec<u32>,
    parents: Vec<u32>,
}

impl Parents {
    fn of(graph: &Graph) -> Result<Self, Stop> {
        let zeros = |length| bytemuck::try_zeroed_vec::<u32>(length).map_err(|()| Spent::Memory);
        let (mut starts, mut parents) = (zeros(graph.nodes.len() + 1)?, zeros(graph.edges.len())?);
        let edges = || {
            (0..graph.nodes.len())
                .flat_map(|node| graph.children(node).iter().map(move |&child| (node, child as usize)))
        };
        edges().for_each(|(_, child)| starts[child] += 1);
        (1..starts.len()).for_each(|node| starts[node] += starts[node - 1]);
        edges().for_each(|(parent, child)| {
            starts[child] -= 1;
            parents[starts[child] as usize] = parent as u32;
        });
        Ok(Self { starts, parents })
    }

    /// The moves from each position to the nearest `goal`, going only `through` some positions.
    fn distances_to(&self, goal: impl Fn(usize) -> bool, through: impl Fn(usize) -> bool) -> Vec<u32> {
        let mut distances =
            Vec::from_iter((0..self.starts.len() - 1).map(|node| if goal(node) { 0 } else { UNREACHED }));
        let mut waiting =
            VecDeque::from_iter((0..distances.len() as u32).filter(|&node| distances[node as usize] == 0));
        while let Some(node) = waiting.pop_front() {
            for &parent in self.of_node(node) {
                if distances[parent as usize] == UNREACHED && through(parent as usize) {
                    distances[parent as usize] = distances[node as usize] + 1;
                    waiting.push_back(parent);
                }
            }
        }
        distances
    }

    fn of_node(&self, node: u32) -> &[u32] {
        &self.parents[self.starts[node as usize] as usize..self.starts[node as usize + 1] as usize]
    }
}
