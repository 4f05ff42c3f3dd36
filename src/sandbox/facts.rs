//! What happened in a run.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::data::Data;

/// How a process ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Exit {
    Code(i32),
    Signal(i32),
}

/// A bound that a run broke.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Cap {
    Cpu,
    Wall,
    Memory,
    Output,
    /// Bytes or entries in the scratch folder.
    Disk,
    /// Threads and processes.
    Tasks,
}

/// The measurements and output of one run.
#[derive(Clone, Debug)]
pub(crate) struct Facts {
    pub(crate) exit: Exit,
    pub(crate) cpu: Duration,
    pub(crate) wall: Duration,
    /// Peak resident bytes.
    pub(crate) memory: u64,
    /// The bound that it broke, whether it was stopped for that or ended first. Look at this before
    /// `exit`, because our own kill also looks like a crash.
    pub(crate) broke: Option<Cap>,
    pub(crate) stdout: Data,
    /// At most 64 KiB: of a longer one, the start and the end.
    pub(crate) stderr: Vec<u8>,
}
