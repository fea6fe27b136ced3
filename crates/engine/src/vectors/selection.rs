//! Selections of cells, stored as windows and applied without a bounds check for each.

#![allow(unsafe_code)]

/// The cells that `mask` marks, from offset `from`, which become the outputs from number `to` on.
#[derive(Clone, Copy, Debug)]
pub struct Window {
    pub from: u64,
    pub to: u32,
    pub mask: u64,
}

/// The windows that a [`Selector`] can use.
#[derive(Clone, Copy)]
pub struct Format {
    /// The most cells that a window looks at.
    pub width: u64,
    /// Whether a mask may have gaps.
    pub skips: bool,
    /// Every window starts at a multiple of this.
    pub alignment: u64,
    /// No window's output crosses a multiple of this.
    pub boundary: u64,
}

/// A way of applying one window to items of type `T`: cells, or bytes of one-bit cells.
pub trait Selector<T>: Copy + Send + Sync {
    const FORMAT: Format;
    /// The cells in an item.
    const CELLS: u64 = 1;
    /// How many items a window reads, and how many it may write from the item of its `to`.
    const SPAN: usize;

    /// What is kept of a window, besides where it starts.
    type Packed: Send + Sync;
    /// What all the windows of one use share.
    type Context: Copy;
    /// The `SPAN` items that a window writes.
    type Output: Copy;

    fn pack(window: Window) -> Self::Packed;

    /// What a window writes over `old`.
    #[inline(always)]
    fn merge(_old: Self::Output, new: Self::Output) -> Self::Output {
        new
    }

    /// The window's output, and the item at which it goes, which is at most that of its `to`.
    ///
    /// # Safety
    ///
    /// `from` must be readable for `SPAN` items.
    unsafe fn select(
        self,
        from: *const T,
        window: &Self::Packed,
        context: Self::Context,
    ) -> (Self::Output, usize);
}

struct Step<P> {
    /// The items from the window before. Offsets are relative because they pass 2^32 from 18x18
    /// on; a gap that long takes several steps with empty masks.
    items: u32,
    packed: P,
}

/// A prefix of a selection.
#[derive(Clone, Copy)]
struct Cut {
    steps: usize,
    /// How many items those steps may read, and write.
    reads: u64,
    writes: usize,
}

/// Windows in ascending order, of which any of some prefixes can be applied.
pub struct Selection<T, S: Selector<T>> {
    steps: Vec<Step<S::Packed>>,
    cuts: Vec<Cut>,
}

impl<T: Copy + Default, S: Selector<T>> Selection<T, S> {
    /// Prefix number i gives the first `lengths[i]` outputs. The lengths ascend, and are below 2^16.
    pub fn new(windows: &[Window], lengths: impl Iterator<Item = u64>) -> Self {
        let (mut steps, mut windows) = (Vec::with_capacity(windows.len()), windows.iter().peekable());
        let (mut at, mut writes) = (0, 0);
        let cut = |length: u64| {
            while let Some(&window) = windows.next_if(|window| u64::from(window.to) < length) {
                let start = window.from / S::CELLS;
                assert!(start >= at && window.to <= u16::MAX.into());
                while start - at > u32::MAX.into() {
                    steps.push(Step { items: u32::MAX, packed: S::pack(Window { mask: 0, ..window }) });
                    at += u64::from(u32::MAX);
                }
                steps.push(Step { items: (start - at) as u32, packed: S::pack(window) });
                (at, writes) = (start, writes.max((u64::from(window.to) / S::CELLS) as usize + S::SPAN));
            }
            Cut { steps: steps.len(), reads: at + S::SPAN as u64, writes }
        };
        let cuts = lengths.map(cut).collect();
        Self { steps, cuts }
    }

    /// Applies prefix number `cut` to `from`, calling `each` for every window.
    /// `out` needs room for `SPAN` items past the outputs.
    #[inline(always)]
    pub fn apply(
        &self,
        selector: S,
        cut: usize,
        from: &[T],
        context: S::Context,
        out: &mut [T],
        mut each: impl FnMut(),
    ) {
        let Cut { steps, reads, writes } = self.cuts[cut];
        let (steps, out) = (&self.steps[..steps], out[..writes].as_mut_ptr());
        if reads > from.len() as u64 {
            return Self::apply_at_end(selector, steps, from, context, out);
        }
        let mut at = 0;
        for step in steps {
            at += step.items as usize;
            each();
            // SAFETY: no window of this prefix passes `reads` or `writes`, which were just checked.
            unsafe { Self::store(out, selector.select(from.as_ptr().add(at), &step.packed, context)) };
        }
    }

    /// # Safety
    ///
    /// `out` must be writable for `SPAN` items from `to`.
    #[inline(always)]
    unsafe fn store(out: *mut T, (output, to): (S::Output, usize)) {
        const { assert!(size_of::<S::Output>() == S::SPAN * size_of::<T>()) };
        // SAFETY: the output is that many items.
        unsafe {
            let out = out.add(to).cast::<S::Output>();
            out.write_unaligned(S::merge(out.read_unaligned(), output));
        }
    }

    /// For windows that overhang the end of `from`: each is read from a padded copy.
    #[cold]
    fn apply_at_end(selector: S, steps: &[Step<S::Packed>], from: &[T], context: S::Context, out: *mut T) {
        let (mut at, mut copy) = (0, Vec::new());
        for step in steps {
            at += step.items as usize;
            copy.clear();
            copy.extend(from.get(at..).unwrap_or_default().iter().take(S::SPAN));
            copy.resize(S::SPAN, T::default());
            // SAFETY: the copy has `SPAN` items, and `apply`, the only caller, has checked `out`.
            unsafe { Self::store(out, selector.select(copy.as_ptr(), &step.packed, context)) };
        }
    }
}
