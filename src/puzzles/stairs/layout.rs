//! Ways to place stairs and people, each of which brings out one side of the problem.

use std::ops::RangeInclusive;

use super::map::{Cell, LENGTHS, Map, PEOPLE, SIZES, Stair, cells, distance};
use crate::random::Random;

/// What a map may be like.
#[derive(Clone, Debug)]
pub(super) struct Bounds {
    pub(super) size: RangeInclusive<usize>,
    pub(super) people: RangeInclusive<usize>,
    pub(super) length: RangeInclusive<usize>,
}

impl Bounds {
    /// All that the statement allows.
    pub(super) const WIDEST: Self = Self { size: SIZES, people: PEOPLE, length: LENGTHS };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Layout {
    /// Everything anywhere.
    Uniform,
    /// People packed around one spot.
    Crowd,
    /// People around the shorter stair, with the longer one far away.
    Lopsided,
    /// People who reach the stairs at the same time, or would be down either at the same time.
    Ties,
    /// People who reach one stair about when those ahead leave it.
    Waves,
    /// Both stairs at one corner, and people at the opposite one.
    Corners,
}

/// Every layout, by the name of its generator.
pub(super) const LAYOUTS: [(&str, Layout); 6] = [
    ("uniform", Layout::Uniform),
    ("crowd", Layout::Crowd),
    ("lopsided", Layout::Lopsided),
    ("ties", Layout::Ties),
    ("waves", Layout::Waves),
    ("corners", Layout::Corners),
];

/// A map in any layout.
pub(super) fn any(bounds: &Bounds, random: &mut Random) -> Map {
    random.pick(&LAYOUTS).1.draw(bounds, random)
}

impl Layout {
    pub(super) fn draw(self, bounds: &Bounds, random: &mut Random) -> Map {
        let mut number = |range| if self == Self::Uniform { random.range(range) } else { often_extreme(range, random) };
        let (size, people) = (number(bounds.size.clone()), number(bounds.people.clone()));
        let mut lengths = [number(bounds.length.clone()), number(bounds.length.clone())];
        match self {
            Self::Lopsided | Self::Waves => lengths = [lengths[0].min(lengths[1]), lengths[0].max(lengths[1])],
            Self::Ties if random.chance(1, 2) => lengths[1] = lengths[0],
            _ => {}
        }

        let mut floor = Floor { free: cells(size).collect(), blur: *random.pick(&[1, 1, 2, 4]), random };
        let spot = *floor.random.pick(&floor.free);
        let corner = (floor.random.below(2) * (size - 1), floor.random.below(2) * (size - 1));
        let away_from = |from: Cell| move |cell| 2 * size - distance(cell, from);
        let first = match self {
            Self::Corners => floor.take(1, |cell| distance(cell, corner))[0],
            _ => floor.take(1, |_| 0)[0],
        };
        let second = match self {
            Self::Corners => floor.take(1, |cell| distance(cell, corner))[0],
            Self::Lopsided | Self::Waves => floor.take(1, away_from(first))[0],
            _ => floor.take(1, |_| 0)[0],
        };
        let people = match self {
            Self::Uniform => floor.take(people, |_| 0),
            Self::Crowd => floor.take(people, |cell| distance(cell, spot)),
            Self::Lopsided => floor.take(people, |cell| distance(cell, first)),
            Self::Ties => {
                let [one, other] = if floor.random.chance(1, 2) { lengths } else { [0, 0] };
                floor.take(people, |cell| (distance(cell, first) + one).abs_diff(distance(cell, second) + other))
            }
            Self::Waves => {
                let (front, gap) = (floor.random.range(1..=3), lengths[0] - floor.random.below(2));
                let off_beat = |cell| distance(cell, first).abs_diff(front) % gap;
                floor.take(people, |cell| 2 * off_beat(cell) + distance(cell, first) / (2 * gap + front))
            }
            Self::Corners => floor.take(people, away_from(corner)),
        };
        Map::new(size, [Stair { at: first, length: lengths[0] }, Stair { at: second, length: lengths[1] }], people)
    }
}

/// A number in `range`, which half the time is one of its ends.
fn often_extreme(range: RangeInclusive<usize>, random: &mut Random) -> usize {
    match random.below(4) {
        0 => *range.start(),
        1 => *range.end(),
        _ => random.range(range),
    }
}

/// The cells that are still empty.
struct Floor<'a> {
    free: Vec<Cell>,
    /// A cell may be taken ahead of one that costs less, by less than this.
    blur: usize,
    random: &'a mut Random,
}

impl Floor<'_> {
    /// Takes the `count` cheapest cells, breaking ties at random.
    fn take(&mut self, count: usize, cost: impl Fn(Cell) -> usize) -> Vec<Cell> {
        const GRAIN: usize = 1 << 10;
        let rank = |cell: &Cell| (cost(*cell) * GRAIN + self.random.below(self.blur * GRAIN), *cell);
        let mut ranked: Vec<_> = self.free.iter().map(rank).collect();
        // Only which cells come first is specified, so their order must not matter: maps sort them.
        ranked.select_nth_unstable(count);
        let taken: Vec<_> = ranked[..count].iter().map(|(_, cell)| *cell).collect();
        self.free.retain(|cell| !taken.contains(cell));
        taken
    }
}
