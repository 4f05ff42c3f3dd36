//! Which of two inputs is the simpler. Every accepted step goes down in this order, so the reducer ends.

use super::{Probe, Search};

/// Tests `candidate`, unless it is less simple than the best input: then it counts as invalid.
pub(super) fn offer(search: &mut Search, candidate: &[u8]) -> Probe {
    let best = search.best();
    let order = size(candidate).cmp(&size(best)).then_with(|| ranks(candidate).cmp(ranks(best)));
    if order.is_le() { search.probe(candidate) } else { Probe::Invalid }
}

/// Where a character stands: a dot, the empty cell of most grids, comes first.
pub(super) fn rank(byte: u8) -> u8 {
    if byte == b'.' { 0 } else { byte }
}

fn ranks(text: &[u8]) -> impl Iterator<Item = u8> {
    text.iter().copied().map(rank)
}

fn size(text: &[u8]) -> (usize, usize) {
    (text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()).count(), text.len())
}
