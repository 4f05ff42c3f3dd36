//! Checks a whole problem: its data, its answers, its programs and its example submissions.
//!
//! Every check runs even if another fails, so that one run shows all that is wrong.

mod checks;
mod context;
mod coverage;
mod examples;
mod expectation;
mod generated;
mod junk;
mod portability;
mod regenerated;
mod result;
mod stored;
#[cfg(test)]
mod tests;

use std::sync::OnceLock;
use std::time::Instant;

use parking_lot::Mutex;
use rayon::prelude::*;

use context::Context;
pub(crate) use context::Options;
pub(crate) use result::{CheckError, CheckOutcome, ExampleResult, Status, Verification};

use crate::cancel::CancelToken;
use crate::engine::Engine;
use crate::error::Fault;
use crate::judge::{Judge, JuryPrograms, Timed};
use crate::limits::millis;
use crate::problem::Problem;
use crate::progress::{Event, Progress};

/// A problem that is ready to be checked, and what has been found so far.
pub(crate) struct Verifier {
    judge: Judge,
    timed: Vec<Timed>,
    options: Options,
    checked: OnceLock<checks::Checked>,
    /// One for each example.
    tried: Vec<OnceLock<examples::Tried>>,
    started: Instant,
    /// When its latest task ended.
    ended: Mutex<Instant>,
}

impl Verifier {
    /// Gives the result at once if the problem cannot be made ready. An error is an interruption, or the system's fault.
    pub(crate) fn new(
        engine: &Engine,
        problem: Problem,
        options: Options,
        progress: Progress<'_>,
    ) -> Result<Result<Self, Verification>, Fault> {
        let (started, name, notes) = (Instant::now(), problem.name.clone(), problem.remarks.notes.clone());
        let mut judge = match Judge::untimed(JuryPrograms::new(engine, problem, CancelToken::default())?, progress) {
            Err(fault @ (Fault::Problem { .. } | Fault::MissingToolchain(_))) => {
                return Ok(Err(Verification { notes, ..Verification::unable(&name, fault) }));
            }
            judge => judge?,
        };
        let timed = judge.derive_time_limit(progress)?;
        judge.options.warmth = options.warmth;
        let tried = judge.problem().examples.iter().map(|_| OnceLock::new()).collect();
        Ok(Ok(Self { judge, timed, options, checked: OnceLock::new(), tried, started, ended: started.into() }))
    }

    fn context(&self) -> Context<'_> {
        Context { judge: &self.judge, problem: self.judge.problem(), options: self.options }
    }

    /// How many examples must run past the time limit. Each keeps one core busy for long, and cannot share that work.
    fn slow_examples(&self) -> usize {
        self.judge.problem().examples.iter().filter(|example| example.must_time_out()).count()
    }

    /// Tries the example with this number, or else runs the checks.
    fn run_task(&self, example: Option<usize>) -> Result<(), Fault> {
        let context = self.context();
        match example {
            Some(at) => {
                drop(self.tried[at].set(examples::try_one(context, &context.problem.examples[at], &self.timed)?))
            }
            None => drop(self.checked.set(checks::run(context)?)),
        }
        *self.ended.lock() = Instant::now();
        Ok(())
    }

    /// Once all its tasks have run.
    fn conclude(mut self, progress: Progress<'_>) -> Result<Verification, Fault> {
        let (mut checks, mut warnings) = self.checked.take().unwrap_or_default();
        let (tried, resumed) = (self.tried.drain(..).filter_map(OnceLock::into_inner).collect(), Instant::now());
        let submissions = examples::conclude(self.context(), tried, &mut warnings, progress)?;
        let statuses = checks.iter().map(|check| check.status).chain(submissions.iter().map(|tried| tried.status));
        let mut status = statuses.max().unwrap_or(Status::Skipped);
        if status == Status::Skipped && self.options.in_ci {
            status = Status::Error;
            checks.push(CheckOutcome::new("problem", status, "nothing could be checked"));
        }
        let (problem, time) = (self.judge.problem(), *self.ended.lock() - self.started + resumed.elapsed());
        Ok(Verification {
            problem: problem.name.clone(),
            status,
            isolation: self.judge.isolation(),
            cases: problem.cases.len(),
            time_limit_ms: Some(millis(problem.limits.time)),
            memory_limit_kib: Some(problem.limits.memory >> 10),
            seconds: time.as_millis() as f64 / 1000.0,
            notes: problem.remarks.notes.clone(),
            warnings,
            checks,
            submissions,
        })
    }
}

/// Whether these would leave cores idle while their slow examples run, so that the next problem should join them.
pub(crate) fn has_room(verifiers: &[Verifier]) -> bool {
    let slow: usize = verifiers.iter().map(Verifier::slow_examples).sum();
    verifiers.last().is_some_and(|last| last.slow_examples() > 0) && slow <= rayon::current_num_threads()
}

/// Checks these problems together. Whatever is wrong with one is in its result.
pub(crate) fn verify(verifiers: Vec<Verifier>, progress: Progress<'_>) -> Result<Vec<Verification>, Fault> {
    let mut tasks = Vec::new();
    for verifier in &verifiers {
        tasks.push((false, verifier, None));
        let examples = verifier.judge.problem().examples.iter().enumerate();
        tasks.extend(examples.map(|(number, example)| (example.must_time_out(), verifier, Some(number))));
    }
    // The slow examples start first, so that no core is left waiting for one at the end.
    tasks.sort_by_key(|(is_slow, ..)| !is_slow);
    let names = Vec::from_iter(verifiers.iter().map(|verifier| verifier.judge.problem().name()));
    progress(Event::Stage { label: &format!("checking {}", names.join(", ")), total: Some(tasks.len() as u64) });
    let run =
        |(_, verifier, example): (_, &Verifier, _)| verifier.run_task(example).map(|()| progress(Event::Advance(1)));
    tasks.into_iter().par_bridge().try_for_each(run)?;
    verifiers.into_iter().map(|verifier| verifier.conclude(progress)).collect()
}
