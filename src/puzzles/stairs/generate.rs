//! Files of maps for recipes and for stress.

use super::layout::{self, Bounds, LAYOUTS};
use super::map::{LENGTHS, MAPS, Map, PEOPLE, SIZES};
use crate::puzzles::arguments::{Arguments, unknown};
use crate::random::Random;

pub(super) fn names() -> Vec<&'static str> {
    LAYOUTS.iter().map(|(name, _)| *name).chain(["mixed"]).collect()
}

/// The maps of one file from the generator called `name`.
pub(super) fn named(name: &str, args: &[String], random: &mut Random) -> Result<Vec<Map>, String> {
    if !names().contains(&name) {
        return Err(unknown("generator", name, &names()));
    }
    let arguments = Arguments::new(args, &["maps", "size", "people", "length"])?;
    let count = arguments.range("maps", MAPS)?.map_or(*MAPS.end(), |counts| random.range(counts));
    let bounds = Bounds {
        size: arguments.range_or_all("size", SIZES)?,
        people: arguments.range_or_all("people", PEOPLE)?,
        length: arguments.range_or_all("length", LENGTHS)?,
    };
    let layout = LAYOUTS.iter().find(|(known, _)| *known == name);
    let map = |_| match layout {
        Some((_, layout)) => layout.draw(&bounds, random),
        None => layout::any(&bounds, random),
    };
    Ok((0..count).map(map).collect())
}

/// The maps of one input for stress.
///
/// Starting a program costs more than most maps do, so an input holds many. A program that tries
/// every assignment spends nearly all its time on the fullest maps, so those stay a minority.
pub(super) fn mix(random: &mut Random) -> Vec<Map> {
    let count = match random.below(8) {
        0 => *MAPS.start(),
        1 => *MAPS.end(),
        _ => random.range(10..=30),
    };
    let map = |_| {
        let people = random.pick(&[PEOPLE, PEOPLE, 4..=7, 4..=8]).clone();
        layout::any(&Bounds { people, ..Bounds::WIDEST }, random)
    };
    (0..count).map(map).collect()
}
