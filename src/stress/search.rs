//! The search for the first failing input. Warm runs only ever say where to look: every failure is
//! confirmed cold, a sample of passes is too, and at any disagreement the search starts again cold.

use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::budget::Budget;
use super::find_first::find_first;
use super::pacing::Pacing;
use super::stream::{FailingCase, InputResult, InputStream, Skip};
use super::target::{Start, Target};
use crate::error::Fault;
use crate::progress::Progress;

/// The passes that are repeated cold: these, and then one in every so many. A cold JVM costs as much
/// as a hundred warm runs.
const EARLY_SAMPLES: [u64; 3] = [0, 15, 255];
const SAMPLE_EVERY: u64 = 1024;

/// How a search ended.
pub(crate) struct SearchResult {
    /// The places that were tried, the failing one included.
    pub(crate) inputs: u64,
    pub(crate) time: Duration,
    pub(crate) failing: Option<FailingCase>,
    /// The first failure on an input that is too far from the samples to show a mistake.
    pub(super) doubtful: Option<FailingCase>,
    /// Whether warm runs gave other results than cold ones, and were given up.
    pub(super) differs_warm: bool,
    /// One for each of those places that does not count in full.
    pub(super) skips: Vec<Skip>,
}

/// Why a search stops at a place.
enum Stop {
    Found(Box<FailingCase>),
    /// With the failure that the cold run found, if it was the warm one that passed.
    DiffersWarm(Option<Box<FailingCase>>),
    Fault(Fault),
}

/// Tries `target` on the inputs that `budget` covers, up to the first that it fails. An interrupted
/// search reports how far it got.
pub(super) fn search(
    stream: &InputStream<'_>,
    target: &Target,
    budget: &Budget,
    progress: Progress<'_>,
) -> Result<SearchResult, Fault> {
    let began = Instant::now();
    let deadline = || budget.time.map(|time| if budget.is_time_per_worker { Instant::now() } else { began } + time);
    let available = stream.cold.sources.length().saturating_sub(budget.start);
    let places = budget.shard.share(budget.count.map_or(available, |count| count.min(available)));
    let pacing = Pacing::new(budget.time.map(|_| stream.judge.problem().limits.time));
    let (skips, doubtful) = (Mutex::new(Vec::new()), Mutex::new(None::<FailingCase>));
    let search = |start| {
        skips.lock().clear();
        doubtful.lock().take();
        find_first(places, deadline, stream.judge.cancel_token(), progress, |place| {
            let index = budget.start + budget.shard.nth(place);
            let is_sample = EARLY_SAMPLES.contains(&place) || place % SAMPLE_EVERY == 0;
            let occasion = || format!("generated input #{index} of seed {}", stream.seed);
            let is_later = || doubtful.lock().as_ref().is_some_and(|first| first.index < index);
            if stream.is_far(index) && is_later() {
                skips.lock().push((place, Skip::Far));
                return None;
            }
            match examine(stream, target, index, (start, &pacing), is_sample) {
                Ok(Ok(InputResult::Passed)) => None,
                Ok(Ok(InputResult::Skipped(skip))) => {
                    skips.lock().push((place, skip));
                    None
                }
                Ok(Ok(InputResult::Failed(failing))) if stream.is_doubtful(&failing) => {
                    skips.lock().push((place, Skip::Far));
                    let mut first = doubtful.lock();
                    *first = first.take().filter(|first| first.index < index).or(Some(*failing));
                    None
                }
                Ok(Ok(InputResult::Failed(failing))) => Some(Stop::Found(failing)),
                Ok(Err(stop)) => Some(stop),
                Err(fault) => Some(Stop::Fault(fault.during(&occasion()))),
            }
        })
    };
    let (mut inputs, mut stop) = search(if budget.cold { Start::Cold } else { Start::Warm });
    let differs_warm = matches!(stop, Some(Stop::DiffersWarm(_)));
    if let Some(Stop::DiffersWarm(known)) = stop {
        (inputs, stop) = match (search(Start::Cold), known) {
            // The time ran out before the cold search got that far.
            ((_, None), Some(failing)) => (inputs, Some(Stop::Found(failing))),
            (again, _) => again,
        };
    }
    let failing = match stop {
        Some(Stop::Found(failing)) => Some(*failing),
        Some(Stop::Fault(Fault::Interrupted)) => {
            inputs -= 1;
            None
        }
        Some(Stop::Fault(fault)) => return Err(fault),
        Some(Stop::DiffersWarm(_)) | None => None,
    };
    let skips = skips.into_inner().into_iter().filter(|(place, _)| *place < inputs).map(|(_, skip)| skip).collect();
    Ok(SearchResult { inputs, time: began.elapsed(), failing, doubtful: doubtful.into_inner(), differs_warm, skips })
}

/// The result at place `index`, or the reason to give up warm runs.
fn examine(
    stream: &InputStream<'_>,
    target: &Target,
    index: u64,
    (start, pacing): (Start, &Pacing),
    is_sample: bool,
) -> Result<Result<InputResult, Stop>, Fault> {
    let run = |case, start| match case {
        Some(case) => stream.run(target, (index, case), start, stream.is_guessed(index)),
        None => Ok(InputResult::Skipped(Skip::Dropped)),
    };
    let first_case = stream.case(index, start, pacing);
    if start == Start::Cold {
        return run(first_case?, start).map(Ok);
    }
    let (warm_input, warm_result) = match first_case {
        Ok(case) => (case.as_ref().map(|case| (case.input.clone(), stream.lacks_answer(case))), run(case, start)),
        Err(fault) => (None, Err(fault)),
    };
    let passes_warm = match warm_result {
        Ok(InputResult::Passed) if is_sample => true,
        Ok(result @ (InputResult::Passed | InputResult::Skipped(_))) => return Ok(Ok(result)),
        Ok(InputResult::Failed(failing)) if warm_input.as_ref().is_some_and(|(_, lacks_answer)| *lacks_answer) => {
            return run(Some(failing.case), Start::Cold).map(Ok);
        }
        Ok(InputResult::Failed(_)) | Err(_) => false,
    };
    let cold_input = || stream.cold.sources.input(index).map(Option::unwrap_or_default);
    let mut input = cold_input()?;
    if let Some((warm_input, _)) = warm_input
        && warm_input.bytes()? != input.bytes()?
    {
        if cold_input()?.bytes()? == input.bytes()? {
            return Ok(Err(Stop::DiffersWarm(None)));
        }
        // No run of this generator is like another, so the input in hand is as good as any.
        stream.generator_varies.get_or_init(|| ());
        input = warm_input;
    }
    Ok(match run(stream.case_of(index, input, Start::Cold, &Pacing::new(None))?, Start::Cold)? {
        InputResult::Passed if !passes_warm => Err(Stop::DiffersWarm(None)),
        InputResult::Failed(failing) if passes_warm => Err(Stop::DiffersWarm(Some(failing))),
        result => Ok(result),
    })
}
