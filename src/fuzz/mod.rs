//! A seeded mutation fuzzer for everything that reads a user's file. It exists only in tests.
//!
//! Each target runs a few hundred inputs under `cargo test`. For a long run, give each some seconds (a test may have
//! several targets, one after the other):
//! `ASSIZE_FUZZ_SECONDS=120 ASSIZE_FUZZ_SEED=7 cargo test --lib fuzz -- --nocapture`.

mod inputs;
mod mutation;
mod problems;
mod reports;
mod text;

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::time::{Duration, Instant};

use self::mutation::Mutator;
use crate::input::random::Random;
use crate::input::shrink::thin;

/// Inputs that the target understood are mutated further, up to this many and this size.
const POOL: usize = 300;
const POOL_BYTES: usize = 4096;
/// A long run ends at this many findings.
const MOST_FINDINGS: usize = 5;
const SHRINK_ATTEMPTS: usize = 400;

/// Feeds `target` mutations of `seeds`, `rounds` of them unless a long run is asked for, and fails if it panics.
/// The target says whether it understood an input, which it must for every seed.
pub(crate) fn fuzz(seeds: &[impl AsRef<[u8]>], rounds: u64, target: impl Fn(&[u8]) -> bool) {
    let setting = |name| std::env::var(name).ok().map(|text| text.parse::<u64>().expect(name));
    let (time, seed) = (setting("ASSIZE_FUZZ_SECONDS").map(Duration::from_secs), setting("ASSIZE_FUZZ_SEED"));
    let mut pool: Vec<_> = seeds.iter().map(|seed| seed.as_ref().to_vec()).collect();
    pool.iter().for_each(|seed| assert!(target(seed), "a seed is refused: {}", seed.escape_ascii()));
    let mutator = Mutator::new(&pool, time.is_some());
    let (start, mut findings) = (Instant::now(), BTreeMap::new());
    let (mut round, mut understood, mut slowest) = (0, 0, (Duration::ZERO, Vec::new()));
    while time.map_or(round < rounds, |time| start.elapsed() < time) && findings.len() < MOST_FINDINGS {
        let random = &mut Random::for_input(seed.unwrap_or(0), round);
        let among = if random.chance(1, 2) { seeds.len() } else { pool.len() };
        let (input, began) = (mutator.mutate(&pool[random.below(among)], random), Instant::now());
        let outcome = run(&target, &input);
        slowest = slowest.max((began.elapsed(), input.clone()));
        understood += u64::from(outcome == Ok(true));
        match outcome {
            Ok(true) if input.len() <= POOL_BYTES && pool.len() < POOL => pool.push(input),
            Ok(true) if input.len() <= POOL_BYTES => pool[random.range(seeds.len()..=POOL - 1)] = input,
            Ok(_) => {}
            Err(kind) => _ = findings.entry(kind.clone()).or_insert_with(|| shrink(&target, input, &kind)),
        }
        round += 1;
    }
    let (longest, input) = slowest;
    let head = input[..input.len().min(300)].escape_ascii();
    println!("{round} inputs, {understood} understood; the slowest took {longest:?}, {} bytes: {head}", input.len());
    assert!(
        findings.is_empty(),
        "{}",
        String::from_iter(findings.iter().map(|(kind, input)| format!("{kind}\n  {input}\n")))
    );
}

/// The target's answer, or the start of its panic's message without the numbers, which tells one fault from another.
fn run(target: impl Fn(&[u8]) -> bool, input: &[u8]) -> Result<bool, String> {
    catch_unwind(AssertUnwindSafe(|| target(input))).map_err(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        message.unwrap_or_default().chars().filter(|c| !c.is_ascii_digit()).take(32).collect()
    })
}

fn shrink(target: impl Fn(&[u8]) -> bool, input: Vec<u8>, kind: &str) -> String {
    let mut attempts = 0..SHRINK_ATTEMPTS;
    let fails = |input: &[u8]| attempts.next().is_some() && run(&target, input).is_err_and(|other| other == kind);
    thin(input, fails).escape_ascii().to_string()
}

/// Writes a file, and the folders above it.
pub(crate) fn write(folder: &Path, name: &str, content: impl AsRef<[u8]>) {
    let path = folder.join(name);
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(path, content).unwrap();
}

/// The files of the repository below `folder` whose names end in `ending`, if they are small.
pub(crate) fn samples(folder: &str, ending: &str) -> Vec<Vec<u8>> {
    let all = walkdir::WalkDir::new(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).sort_by_file_name();
    let paths = all.into_iter().map(|entry| entry.unwrap().into_path());
    let texts = paths.filter(|path| path.to_string_lossy().ends_with(ending)).map(|path| std::fs::read(path).unwrap());
    texts.filter(|text| text.len() <= POOL_BYTES).collect()
}

/// Fails if `text` could control a terminal.
#[track_caller]
pub(crate) fn assert_harmless(text: impl ToString) {
    let text = text.to_string();
    assert!(
        !text.chars().any(|c| c.is_control() && !matches!(c, '\n' | '\t')),
        "a control character is shown: {text:?}"
    );
}

#[test]
#[should_panic(expected = "  -1\n")]
fn a_planted_fault_is_found_and_shrunk() {
    fuzz(&["12 34\n"], 2000, |input| {
        assert!(!input.windows(2).any(|pair| pair == b"-1"), "a planted fault");
        true
    });
}
