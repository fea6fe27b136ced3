//! The crate's tests, as one program, since each program would compile the generic code again.

mod automata;
mod compressed;
mod damage;
mod planted;
mod quotients;
mod searched;
