//! All that passes between the WebAssembly and `solver/instance.js`: one export, and three imports.
//!
//! Rust owns every buffer. JavaScript touches a buffer only during the call that lends the buffer to it.

use std::cell::RefCell;
use std::sync::Arc;
use std::time::Duration;

use heapbase_solver::{OneThread, Resources};

use crate::Solver;

/// What a text that is told to JavaScript means.
#[repr(u32)]
enum Told {
    Reply = 0,
    Progress = 1,
    Panic = 2,
}

// SAFETY: `instance.js` defines these functions with these signatures, and none of them calls back into the module.
#[link(wasm_import_module = "heapbase")]
unsafe extern "C" {
    /// Writes the question, of the length that `answer` was given, at `start`.
    unsafe fn read_question(start: *mut u8);
    /// Reads `length` bytes of UTF-8 at `start`.
    unsafe fn tell(what: Told, start: *const u8, length: usize);
    /// The milliseconds since the worker started.
    safe fn now() -> f64;
}

thread_local! {
    static SOLVER: RefCell<Option<Solver>> = const { RefCell::new(None) };
}

fn send(what: Told, text: &[u8]) {
    // SAFETY: the slice is valid for its whole length, and JavaScript has copied it when the call returns.
    unsafe { tell(what, text.as_ptr(), text.len()) }
}

/// Answers a question of `length` bytes. The first call sets the solver's `memory`, in bytes.
// SAFETY: no other symbol of the module has this name.
#[unsafe(no_mangle)]
extern "C" fn answer(length: usize, memory: f64) {
    let mut question = vec![0; length];
    // SAFETY: JavaScript writes just `length` bytes, which the vector has, and any bytes are valid in a vector.
    unsafe { read_question(question.as_mut_ptr()) };
    let start = || {
        std::panic::set_hook(Box::new(|panic| send(Told::Panic, panic.to_string().as_bytes())));
        let host = OneThread { clock: || Duration::from_secs_f64(now() / 1000.0), memory: memory as u64 };
        Solver::new(Resources { memory: Some(host.memory), ..Resources::new(Arc::new(host), 1) })
    };
    let progress = &mut |text: &str| send(Told::Progress, text.as_bytes());
    let reply = SOLVER.with_borrow_mut(|solver| solver.get_or_insert_with(start).answer(&question, progress));
    send(Told::Reply, &reply);
}
