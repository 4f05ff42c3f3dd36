//! The pass that makes strings and grids plain: as many characters as possible become `.`, `0`, `a` or `A`.

use std::collections::BTreeSet;

use super::number::Number;
use super::order::{offer, rank};
use super::sheet::Sheet;
use super::sieve::{Effort, sieve};
use super::{Probe, Search};

/// Digits are characters too in a word of this length or more, such as a row of a maze.
const DIGIT_STRING: usize = 4;
/// How many plainer characters are tried in place of others.
const FILLERS: usize = 3;

pub(super) fn simplify_letters(search: &mut Search, effort: Effort) {
    let places = places(search.best());
    let present =
        |search: &Search| BTreeSet::from_iter(places.iter().map(|&at| (rank(search.best()[at]), search.best()[at])));
    let mut fillers: BTreeSet<_> = present(search).into_iter().take(FILLERS).collect();
    fillers
        .extend(present(search).into_iter().map(|(_, letter)| plainest(letter)).map(|letter| (rank(letter), letter)));
    for (_, filler) in fillers {
        let text = search.best().to_vec();
        let fancier: Vec<_> = places.iter().copied().filter(|&at| rank(text[at]) > rank(filler)).collect();
        let mut test = |kept: &[usize]| {
            let mut plainer = text.clone();
            fancier.iter().for_each(|&at| plainer[at] = filler);
            kept.iter().for_each(|&at| plainer[at] = text[at]);
            offer(search, &plainer)
        };
        if !fancier.is_empty() && test(&[]) != Probe::Fails {
            sieve(fancier.clone(), effort, &mut test);
        }
    }
    // One letter for another throughout, which keeps equal letters equal.
    for (_, letter) in present(search) {
        for plainer in (plainest(letter)..letter).take(effort.pick(FILLERS, 2 * FILLERS)) {
            let mut text = search.best().to_vec();
            for &at in &places {
                text[at] = if text[at] == letter { plainer } else { text[at] };
            }
            if letter.is_ascii_alphanumeric() && offer(search, &text) == Probe::Fails {
                break;
            }
        }
    }
}

/// The plainest character of the same kind.
fn plainest(letter: u8) -> u8 {
    match letter {
        b'0'..=b'9' => b'0',
        b'a'..=b'z' => b'a',
        b'A'..=b'Z' => b'A',
        _ => b'.',
    }
}

/// Where the ASCII characters of strings are in `text`.
fn places(text: &[u8]) -> Vec<usize> {
    let (mut places, mut at) = (Vec::new(), 0);
    for line in text.split(|&byte| byte == b'\n') {
        let alone = Sheet::new(line).word_count() == 1;
        for word in line.split(u8::is_ascii_whitespace) {
            let binary = alone && word.len() >= DIGIT_STRING && word.iter().all(|byte| b"012".contains(byte));
            if binary || Number::parse(word).is_none() {
                places.extend((at..at + word.len()).filter(|&at| text[at].is_ascii_graphic()));
            }
            at += word.len() + 1;
        }
    }
    places
}
