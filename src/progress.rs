//! What a job tells its caller while it works. Showing it is left to the caller.

/// One step in the life of a job.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event<'a> {
    /// A stage begins, and the one before it is over.
    Stage {
        /// What is being done, such as `building a.cpp`.
        label: &'a str,
        /// How many units of work it has, when that is known.
        total: Option<u64>,
    },
    /// So many more units of the current stage are done.
    Advance(u64),
}

/// A receiver of [`Event`]s, called from any thread. Pass `&|_| {}` to ignore them.
pub type Progress<'a> = &'a (dyn Fn(Event<'_>) + Sync);
