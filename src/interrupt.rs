//! The request to stop, which every job polls. Catching Ctrl-C is the caller's business.

use std::sync::atomic::{AtomicBool, Ordering};

static REQUESTED: AtomicBool = AtomicBool::new(false);

/// Asks every job in this process, now and later, to end its programs and return. Safe in a signal handler.
pub fn interrupt() {
    REQUESTED.store(true, Ordering::Relaxed);
}

/// Whether [`interrupt`] has been called.
pub(crate) fn interrupted() -> bool {
    REQUESTED.load(Ordering::Relaxed)
}

/// The flag behind [`interrupt`], for a signal handler to set.
pub(crate) fn flag() -> &'static AtomicBool {
    &REQUESTED
}
