//! Shrinking a failing file: the fewest maps, then people, then the smallest map and shortest stairs.

use super::layout::{self, Bounds};
use super::map::{LENGTHS, MAPS, Map, SIZES, distance};
use super::{format, moves};
use crate::puzzles::thin::thin;
use crate::random::Random;
use crate::shrink::{Probe, Search};

/// New maps to try for each way of being smaller. Fifty go into one run of the program, so ten runs
/// find what one map in a hundred shows.
const FRESH_MAPS: usize = 500;

/// Offers `search` smaller files than `maps` until none fails.
pub(super) fn shrink(mut maps: Vec<Map>, search: &mut Search<'_>) {
    loop {
        maps = thin(maps, |rest| search.accepts(&format::write(rest)));
        let before = maps.clone();
        for index in 0..maps.len() {
            let mut shrinker = Shrinker { maps: &mut maps, index, search };
            while shrinker.step() {}
        }
        if maps == before {
            return;
        }
    }
}

/// The order of maps: the people, the size, the stairs' lengths, and all the walking there could be.
fn size(map: &Map) -> [usize; 4] {
    let walking = map.stairs.iter().flat_map(|stair| map.people.iter().map(|at| distance(*at, stair.at)));
    [map.people.len(), map.size, map.stairs.iter().map(|stair| stair.length).sum(), walking.sum()]
}

/// Maps that owe nothing to `map` but are smaller, for when no move leads on from it.
fn fresh(map: &Map) -> Vec<Map> {
    let [people, size, lengths, _] = size(map);
    let alike = Bounds { people: people..=people, size: size..=size, length: LENGTHS };
    let all = [
        Bounds { people: (people - 1).max(1)..=people - 1, ..Bounds::WIDEST },
        Bounds { people: 1..=people.saturating_sub(2), ..Bounds::WIDEST },
        Bounds { size: *SIZES.start()..=size - 1, ..alike.clone() },
        Bounds { length: *LENGTHS.start()..=(lengths - 1) / 2, ..alike },
    ];
    let all =
        all.iter().filter(|bounds| !(bounds.people.is_empty() || bounds.size.is_empty() || bounds.length.is_empty()));
    let mut random = Random::for_input(people as u64, size as u64);
    all.flat_map(|bounds| [bounds; FRESH_MAPS]).map(|bounds| layout::any(bounds, &mut random)).collect()
}

/// The shrinking of one map of a file, while the others stay as they are.
struct Shrinker<'a, 'test> {
    maps: &'a mut [Map],
    index: usize,
    search: &'a mut Search<'test>,
}

impl Shrinker<'_, '_> {
    /// Makes the map smaller, by the cheapest kind of move that does.
    fn step(&mut self) -> bool {
        let map = &self.maps[self.index].clone();
        let (fewer, narrower) = (moves::without_one(map), moves::narrower(map));
        self.offer([&fewer[..], &narrower].concat())
            || self.offer(moves::adjusted(std::slice::from_ref(map)))
            || (self.maps.len() == 1
                && (self.offer(moves::adjusted(&fewer))
                    || self.offer(fresh(map))
                    || self.offer(moves::adjusted(&distinct(narrower)))
                    || self.offer(moves::relengthened(map).iter().flat_map(moves::nudged).collect())))
    }

    /// Keeps the smallest of `candidates` that is smaller than the map and fails in its place.
    fn offer(&mut self, mut candidates: Vec<Map>) -> bool {
        let bound = size(&self.maps[self.index]);
        candidates.retain(|candidate| size(candidate) < bound);
        let together = if self.maps.len() == 1 { *MAPS.end() } else { 1 };
        distinct(candidates).chunks(together).any(|batch| self.keep_first(batch))
    }

    /// Finds the first map of `batch` that fails by halving, since one run answers for all of them.
    fn keep_first(&mut self, batch: &[Map]) -> bool {
        if self.search.is_over() {
            return false;
        }
        if let [candidate] = batch {
            let mut file = self.maps.to_vec();
            file[self.index] = candidate.clone();
            let fails = self.search.accepts(&format::write(&file));
            if fails {
                self.maps.swap_with_slice(&mut file);
            }
            return fails;
        }
        let (front, back) = batch.split_at(batch.len() / 2);
        self.search.probe(&format::write(batch)) == Probe::Fails && (self.keep_first(front) || self.keep_first(back))
    }
}

/// Each of `maps` once, the smallest first.
fn distinct(mut maps: Vec<Map>) -> Vec<Map> {
    maps.sort_by_cached_key(|map| (size(map), map.clone()));
    maps.dedup();
    maps
}
