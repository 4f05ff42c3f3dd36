//! How much of the stream of inputs to try.

use std::time::Duration;

use crate::shard::Shard;

/// Which inputs to try on one submission, and how. The default is as many as fit in ten seconds.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Budget {
    /// The index of the first input.
    pub start: u64,
    /// How many inputs, over all shards.
    pub count: Option<u64>,
    /// How long to search, without building and shrinking.
    pub time: Option<Duration>,
    /// The share of the inputs to try.
    pub shard: Shard,
    /// Whether to make a failing input small.
    pub shrink: bool,
    /// Whether to start every program afresh, with no warm runners.
    pub cold: bool,
    /// Whether to look for the input that takes the most time or memory, and compare no outputs.
    pub slowest: bool,
    /// Whether each worker gets `time` from its own start, so that other work on the pool takes nothing from the search.
    pub(crate) is_time_per_worker: bool,
}

impl Default for Budget {
    fn default() -> Self {
        let time = Some(Duration::from_secs(10));
        Self {
            start: 0,
            count: None,
            time,
            shard: Shard::WHOLE,
            shrink: true,
            cold: false,
            slowest: false,
            is_time_per_worker: false,
        }
    }
}
