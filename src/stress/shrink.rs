//! Makes a failing input small, by giving the shrinker its test. Only valid inputs are ever kept.

use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::find_first::find_first;
use super::result::Reduction;
use super::stream::{Answering, FailingCase, InputResult, InputStream};
use super::target::{Start, Target};
use crate::error::Fault;
use crate::files::Data;
use crate::input::infer::infer;
use crate::input::reduce::{in_regular_form, reduce};
use crate::input::shrink::{Probe, Search};
use crate::input::{InputModel, SpecFile};
use crate::limits::OVERRUN;
use crate::verdict::Verdict;

/// The budget that makes a shrink repeatable. The time that a caller gives only ends one that is slow.
const MOST_ATTEMPTS: usize = 20_000;
/// Without a validator, so many further inputs are looked through for a smaller failure.
const FURTHER_INPUTS: u64 = 500;
/// Of those, larger ones than this are made again when their turn comes.
const LARGEST_HELD: u64 = 16 << 10;
/// A description is inferred from so many of a generator's inputs, of at most this size.
const EXAMPLES: u64 = 40;
const LARGEST_EXAMPLE: u64 = 64 << 10;
/// A shrunk input must be too slow by this factor, or it might pass on the next run.
const CLEARLY_SLOW: f64 = OVERRUN;
/// Each step in shrinking a TLE takes longer than the time limit, so it gets the time for only this many.
const SLOW_STEPS: u32 = 2;
const LEAST_SLOW_TIME: Duration = Duration::from_secs(3);
/// A TLE on a small input is likely an endless loop, which shows as well in this part of the time limit.
const LOOP_SHARE: u32 = 20;
const LEAST_LOOP_TIME: Duration = Duration::from_millis(100);
const LOOP_SHRINKING_TIME: Duration = Duration::from_secs(5);
/// Warm progress is confirmed cold as it goes, for Ctrl-C, with pauses this many times as long.
const CONFIRMING_PAUSE: u32 = 8;

/// A failure, made small.
pub(crate) struct Shrunk {
    pub(crate) failing: FailingCase,
    pub(crate) reduction: Reduction,
    /// If it was shrunk by a description of a generator's inputs: that, and the smallest generated input that fails.
    pub(super) inferred: Option<(SpecFile, FailingCase)>,
}

pub(super) fn shrink(
    stream: &InputStream<'_>,
    target: &Target,
    first: FailingCase,
    time: Duration,
    cold: bool,
) -> Shrunk {
    let result = &first.case_run.result;
    let slow = target.built().filter(|_| result.verdict == Verdict::TimeLimit);
    let limit_ms = slow.map(|built| built.limits.time.as_secs_f64() * 1000.0);
    let under = |time| slow.map(|built| Target::program(&built.with_time_limit(time)));
    let limit = slow.map_or(Duration::ZERO, |built| built.limits.time);
    // A run goes on until it is clearly slow, and is not repeated.
    let unrepeated = under(limit);
    let allowed =
        if slow.is_some() { time.min(LEAST_SLOW_TIME.max(limit.mul_f64(CLEARLY_SLOW) * SLOW_STEPS)) } else { time };
    let is_guessed = stream.is_guessed(first.index);
    let test = ShrinkTest {
        stream,
        target: unrepeated.as_ref().unwrap_or(target),
        index: first.index,
        verdict: result.verdict,
        // A program that waits uses no CPU time. For any other, time on the clock may be the machine's doing.
        least_cpu_ms: limit_ms.filter(|limit| result.cpu_ms >= *limit / 10.0).map_or(0.0, |limit| limit * CLEARLY_SLOW),
        is_guessed,
        answering: match stream.description(first.index) {
            _ if stream.lacks_answer(&first.case) => Answering::Never,
            Some(_) => Answering::Quickly,
            None => Answering::Always,
        },
        start: if cold || slow.is_some() { Start::Cold } else { Start::Warm },
        deadline: Instant::now() + allowed,
    };
    let hurried =
        under((limit / LOOP_SHARE).max(LEAST_LOOP_TIME).min(limit)).filter(|_| first.case.input.size() <= LARGEST_HELD);
    let of_loop = hurried.as_ref().and_then(|target| {
        let deadline = Instant::now() + time.min(LOOP_SHRINKING_TIME);
        let shrunk = ShrinkTest { target, least_cpu_ms: 0.0, deadline, ..test }.shrink(first.clone());
        test.failure(shrunk.failing.case.input.clone(), Start::Cold).ok().map(|failing| Shrunk { failing, ..shrunk })
    });
    let mut shrunk = of_loop.unwrap_or_else(|| ShrinkTest { deadline: Instant::now() + allowed, ..test }.shrink(first));
    let failing = &mut shrunk.failing;
    if stream.lacks_answer(&failing.case)
        && failing.case.input.size() <= LARGEST_EXAMPLE
        && let Ok(Ok(case)) = stream.candidate(failing.case.input.clone(), Start::Cold, Answering::Quickly)
    {
        failing.case = case;
    }
    // The report shows a run under the problem's own limit.
    if slow.is_some()
        && let Ok(Some(case_run)) = target.failure(stream.judge, &failing.case, Start::Cold, false)
    {
        failing.case_run = case_run;
    }
    shrunk
}

/// The test of whether an input fails in the same way.
#[derive(Clone, Copy)]
struct ShrinkTest<'a> {
    stream: &'a InputStream<'a>,
    target: &'a Target,
    index: u64,
    verdict: Verdict,
    least_cpu_ms: f64,
    /// Whether only guesses say that a candidate is valid.
    is_guessed: bool,
    answering: Answering,
    start: Start,
    deadline: Instant,
}

impl ShrinkTest<'_> {
    /// Picks the shrinker by what the problem has.
    fn shrink(self, mut failing: FailingCase) -> Shrunk {
        let (stream, inputs) = (self.stream, &self.stream.judge.problem().inputs);
        let model = inputs.spec.as_deref().map(|spec| spec as &dyn InputModel).or(inputs.model.as_deref());
        let reduction = match (model, stream.description(self.index)) {
            (Some(model), _) => self.reduce(&mut failing, &|search| model.shrink(search)),
            (None, Some(guessed)) if self.is_guessed => self.reduce(&mut failing, &|search| guessed.shrink(search)),
            _ if inputs.validators.is_empty() => return self.without_validator(failing),
            _ => {
                let examples = self.examples();
                self.reduce(&mut failing, &|search| reduce(search, &Vec::from_iter(examples.iter().map(Vec::as_slice))))
            }
        };
        Shrunk { failing, reduction, inferred: None }
    }

    /// Looks for a smaller generated input, and shrinks that by what the generator's inputs have in common.
    fn without_validator(self, first: FailingCase) -> Shrunk {
        let generated = self.look_further(&first).unwrap_or(first);
        if let Some(spec) = self.infer_with(&generated).filter(|_| !self.stream.needs_answers) {
            let (mut failing, answering) = (generated.clone(), self.answering.min(Answering::Quickly));
            let reduction = Self { is_guessed: true, answering, ..self }
                .reduce(&mut failing, &|search| in_regular_form(search, |search| spec.shrink(search)));
            if !failing.case.input.is_same_bytes(&generated.case.input) {
                return Shrunk { failing, reduction, inferred: Some((spec, generated)) };
            }
        }
        Shrunk { failing: generated, reduction: Reduction::Generated, inferred: None }
    }

    /// Small valid inputs: the samples, and the first that the stream gives.
    fn examples(self) -> Vec<Vec<u8>> {
        let (sources, examples) = (&self.stream.makers(self.start).sources, Mutex::new(Vec::new()));
        let count = if self.stream.guessed.is_some() { 0 } else { EXAMPLES.min(sources.length()) };
        let halfway = Some(self.halfway());
        find_first(
            count,
            || halfway,
            self.stream.judge.cancel_token(),
            &|_| {},
            |index| {
                let input = sources.input(index).ok()?.filter(|input| input.size() <= LARGEST_EXAMPLE)?;
                examples.lock().push((index, input.to_vec().ok()?));
                None::<()>
            },
        );
        let mut examples = examples.into_inner();
        examples.sort();
        self.stream.evidence.samples.iter().cloned().chain(examples.into_iter().map(|(_, input)| input)).collect()
    }

    /// The widest description of the examples and `failing`.
    fn infer_with(self, failing: &FailingCase) -> Option<SpecFile> {
        let mut examples = self.examples();
        examples.push(failing.case.input.to_vec().ok()?);
        let inference =
            infer(&Vec::from_iter(examples.iter().map(Vec::as_slice)), self.stream.evidence.statement.as_ref());
        Some(SpecFile::new("the inferred description", inference.ok()?.levels.pop()?.0))
    }

    fn halfway(self) -> Instant {
        Instant::now() + self.deadline.saturating_duration_since(Instant::now()) / 2
    }

    fn failure(self, input: Data, start: Start) -> Result<FailingCase, Probe> {
        // An input that the problem's own programs fail on is of no use as an example.
        let useless = |fault| if matches!(fault, Fault::Problem { .. }) { Probe::Invalid } else { Probe::Stop };
        let case = self.stream.candidate(input, start, self.answering).map_err(useless)?.map_err(|_| Probe::Invalid)?;
        match self.stream.run(self.target, (self.index, case), start, self.is_guessed).map_err(useless)? {
            InputResult::Failed(failing) => {
                let result = &failing.case_run.result;
                let is_same = result.verdict == self.verdict && result.cpu_ms >= self.least_cpu_ms;
                if is_same { Ok(*failing) } else { Err(Probe::Passes) }
            }
            InputResult::Passed | InputResult::Skipped(_) => Err(Probe::Passes),
        }
    }

    fn reduce(self, best: &mut FailingCase, shrinker: &dyn Fn(&mut Search<'_>)) -> Reduction {
        let finished =
            self.reduce_from(best, self.start, shrinker).or_else(|| self.reduce_from(best, Start::Cold, shrinker));
        if finished == Some(true) { Reduction::Shrunk } else { Reduction::Unfinished }
    }

    /// Shrinks `best`, which always stays a failure confirmed cold. Says whether the shrinker came to
    /// its own end, or `None` if a warm failure did not hold cold.
    fn reduce_from(self, best: &mut FailingCase, start: Start, shrinker: &dyn Fn(&mut Search<'_>)) -> Option<bool> {
        let Ok(failing) = best.case.input.to_vec() else { return Some(false) };
        let (mut next_confirmation, mut holds_cold) = (Instant::now(), true);
        let mut test = |candidate: &[u8]| {
            let now = Instant::now();
            if self.stream.judge.cancel_token().is_cancelled() || now >= self.deadline {
                return Probe::Stop;
            }
            let mut failing = match self.failure(candidate.into(), start) {
                Ok(failing) => failing,
                Err(probe) => return probe,
            };
            if candidate.len() as u64 <= best.case.input.size() && (start == Start::Cold || now >= next_confirmation) {
                if start == Start::Warm {
                    let Ok(confirmed) = self.failure(candidate.into(), Start::Cold) else {
                        holds_cold = false;
                        return Probe::Stop;
                    };
                    (failing, next_confirmation) = (confirmed, Instant::now() + now.elapsed() * CONFIRMING_PAUSE);
                }
                *best = failing;
            }
            Probe::Fails
        };
        let mut search = Search::new(failing, MOST_ATTEMPTS, &mut test);
        shrinker(&mut search);
        let (smallest, finished) = (Data::from(search.best()), !search.is_over());
        if holds_cold && !smallest.is_same_bytes(&best.case.input) {
            *best = self.failure(smallest, Start::Cold).ok()?;
        }
        holds_cold.then_some(finished)
    }

    /// The smallest failure among the inputs that follow `first`, if one is smaller.
    fn look_further(self, first: &FailingCase) -> Option<FailingCase> {
        let (start, stream) = (self.start, &self.stream.makers(self.start).sources);
        let further = FURTHER_INPUTS.min(stream.length() - first.index - 1);

        let smaller = Mutex::new(Vec::new());
        let (cancel, halfway) = (self.stream.judge.cancel_token(), Some(self.halfway()));
        find_first(
            further,
            || halfway,
            cancel,
            &|_| {},
            |place| {
                let index = first.index + 1 + place;
                let input = stream.input(index).ok()?.filter(|input| input.size() < first.case.input.size())?;
                let entry = (input.size(), index, Some(input).filter(|input| input.size() <= LARGEST_HELD));
                smaller.lock().push(entry);
                None::<()>
            },
        );
        let mut smaller = smaller.into_inner();
        smaller.sort_by_key(|(size, index, _)| (*size, *index));
        let (_, failing) = find_first(
            smaller.len() as u64,
            || Some(self.deadline),
            cancel,
            &|_| {},
            |place| {
                let (_, index, held) = &smaller[place as usize];
                let input = held.clone().or_else(|| stream.input(*index).ok()?)?;
                let failing = self.failure(input.clone(), start).ok()?;
                if start == Start::Cold { Some(failing) } else { self.failure(input, Start::Cold).ok() }
            },
        );
        failing
    }
}
