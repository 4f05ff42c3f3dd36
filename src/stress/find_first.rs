//! Tries places 0, 1, 2… on all cores, and finds the first that gives something. Thread timing never
//! decides which that is.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use crate::cancel::CancelToken;
use crate::progress::{Event, Progress};

/// A worker takes places in batches of about this long, so that quick ones need no clock and no lock.
const BATCH: Duration = Duration::from_millis(1);
const LARGEST_BATCH: u64 = 1024;

/// How many places were tried with no gap, and what the last of them gave, if anything. Each worker asks for its
/// `deadline` as it starts.
pub(super) fn find_first<T: Send>(
    places: u64,
    deadline: impl Fn() -> Option<Instant> + Sync,
    cancel: &CancelToken,
    progress: Progress<'_>,
    attempt: impl Fn(u64) -> Option<T> + Sync,
) -> (u64, Option<T>) {
    let (next, end, found) = (AtomicU64::new(0), AtomicU64::new(places), Mutex::new(None));
    let work = || {
        let (mut size, mut now, deadline) = (1, Instant::now(), deadline());
        loop {
            // However short the time, the first place is tried.
            if cancel.is_cancelled() || (deadline.is_some_and(|deadline| now >= deadline) && next.load(Relaxed) > 0) {
                return;
            }
            let first = next.fetch_add(size, Relaxed);
            for place in first..first + size {
                if place >= end.load(Relaxed) {
                    return;
                }
                if let Some(failing) = attempt(place) {
                    let mut found = found.lock();
                    if place < end.fetch_min(place + 1, Relaxed) {
                        *found = Some(failing);
                    }
                    return;
                }
            }
            progress(Event::Advance(size));
            let began = std::mem::replace(&mut now, Instant::now());
            size = if now - began < BATCH / 2 { (size * 2).min(LARGEST_BATCH) } else { size.div_ceil(2) };
        }
    };
    rayon::scope(|scope| (0..rayon::current_num_threads()).for_each(|_| scope.spawn(|_| work())));
    (next.into_inner().min(end.into_inner()), found.into_inner())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_find_is_the_same_on_any_number_of_threads() {
        for threads in [1, 2, 7] {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            let cancel = &CancelToken::default();
            let attempt = |place: u64| (place >= 70_001 && place.is_multiple_of(3)).then_some(place);
            assert_eq!(
                pool.install(|| find_first(u64::MAX, || None, cancel, &|_| {}, attempt)),
                (70_003, Some(70_002))
            );
            assert_eq!(pool.install(|| find_first(70_002, || None, cancel, &|_| {}, attempt)), (70_002, None));
        }
    }
}
