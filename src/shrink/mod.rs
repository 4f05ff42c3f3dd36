//! The search for a smaller failing input, and the moves for inputs of unknown format. No I/O.

mod search;

pub(crate) use search::{Probe, Search};
