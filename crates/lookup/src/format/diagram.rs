//! The payload of a table that is stored as a diagram, as `docs/reference/format.md` specifies it.
//!
//! A *block* (k, h) is k piles still to place, smallest first, with h of headroom. A *node* splits its
//! block by Pascal's rule: *low* places a pile at the present level, and *high* raises the level.
//!
//! ```text
//!            (k, h)
//!       low /      \ high, adding `step`
//!    (k - 1, h)    (k, h - 1)
//! ```
//!
//! So a position is a path, which ends at a *leaf*: [`IN`] the set or [`OUT`] of it. It must have got
//! there by the time that k or h is 0. Its *number* is the root's, plus the steps on the way.

/// The leaves. Every other reference is a node's, and is greater than its branches.
pub const OUT: u32 = 0;
pub const IN: u32 = 1;

pub const HEAD_BYTES: usize = 32;
/// The zeros after the last node, so that any field can be read as a whole word.
const TAIL_BYTES: usize = 8;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Node {
    pub low: u32,
    pub high: u32,
    /// Numbers wrap at 2^32, so a step may be negative.
    pub step: u32,
}

/// A node or a leaf, and the number so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Edge {
    pub node: u32,
    pub number: u32,
}

/// The start of the payload.
#[derive(Clone, Copy, Debug)]
pub struct Head {
    pub nodes: u32,
    pub reference_bits: u32,
    pub step_bits: u32,
    pub losses: Edge,
    /// Empty in a table of outcomes, where all that is no loss is a win.
    pub wins: Edge,
    pub least_step: u32,
}

impl Head {
    /// The head of a payload of `length` bytes, if it is sound.
    pub fn decode(bytes: &[u8; HEAD_BYTES], length: u64) -> Option<Self> {
        let word = |at: usize| u32::from_le_bytes(bytes.as_chunks().0[at]);
        let head = Self {
            nodes: word(0),
            reference_bits: word(1),
            step_bits: word(2),
            least_step: word(3),
            losses: Edge { node: word(4), number: word(5) },
            wins: Edge { node: word(6), number: word(7) },
        };
        let last = head.nodes.checked_add(IN)?;
        let sound = head.reference_bits == width(last)
            && head.step_bits <= 32
            && head.losses.node.max(head.wins.node) <= last
            && head.payload_bytes() == length;
        sound.then_some(head)
    }

    #[inline(always)]
    pub fn node_bits(&self) -> u64 {
        u64::from(2 * self.reference_bits + self.step_bits)
    }

    fn payload_bytes(&self) -> u64 {
        (HEAD_BYTES + TAIL_BYTES) as u64 + (u64::from(self.nodes) * self.node_bits()).div_ceil(8)
    }
}

fn width(greatest: u32) -> u32 {
    u32::BITS - greatest.leading_zeros()
}

/// The payload for the nodes that the roots reach. Its bytes do not depend on how those are numbered here.
pub fn encode(node: impl Fn(u32) -> Node, references: usize, losses: Edge, wins: Edge) -> Vec<u8> {
    // Each node follows its low branch's nodes, and then its high branch's.
    let (mut renamed, mut order) = (vec![OUT; references.max(2)], Vec::new());
    renamed[IN as usize] = IN;
    let mut stack = vec![wins.node, losses.node];
    while let Some(&top) = stack.last() {
        let is_new = |reference: &u32| *reference > IN && renamed[*reference as usize] == OUT;
        if !is_new(&top) {
            stack.pop();
        } else if let Some(branch) = [node(top).low, node(top).high].into_iter().find(is_new) {
            stack.push(branch);
        } else {
            order.push(top);
            renamed[top as usize] = IN + order.len() as u32;
        }
    }

    let steps = || order.iter().map(|&reference| node(reference).step as i32);
    let least_step = steps().min().unwrap_or(0) as u32;
    let (nodes, root) = (order.len() as u32, |edge: Edge| [renamed[edge.node as usize], edge.number]);
    let (reference_bits, step_bits) =
        (width(nodes + IN), width((steps().max().unwrap_or(0) as u32).wrapping_sub(least_step)));
    let head = [[nodes, reference_bits], [step_bits, least_step], root(losses), root(wins)];
    write(
        head,
        order.iter().map(|&reference| node(reference)).map(|Node { low, high, step }| Node {
            low: renamed[low as usize],
            high: renamed[high as usize],
            step,
        }),
    )
}

/// The payload with this head and these nodes, sound or not.
pub fn write(head: [[u32; 2]; 4], nodes: impl Iterator<Item = Node>) -> Vec<u8> {
    let [[_, reference_bits], [step_bits, least_step], ..] = head;
    let mut bytes: Vec<u8> = head.as_flattened().iter().flat_map(|word| word.to_le_bytes()).collect();
    let (mut held, mut count) = (0u64, 0);
    for Node { low, high, step } in nodes {
        for (field, bits) in
            [(low, reference_bits), (high, reference_bits), (step.wrapping_sub(least_step), step_bits)]
        {
            held |= u64::from(field) << count;
            count += bits;
            bytes.extend(&held.to_le_bytes()[..count as usize / 8]);
            (held, count) = (held >> (count / 8 * 8), count % 8);
        }
    }
    bytes.extend((count > 0).then_some(held as u8));
    bytes.extend([0; TAIL_BYTES]);
    bytes
}
