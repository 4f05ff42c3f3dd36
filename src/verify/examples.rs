//! Runs the example submissions, each only as far as is needed to tell whether it does as expected.

use super::context::Context;
use super::expectation::{ExpectationState, Violation, case_scores};
use super::generated;
use super::result::{ExampleResult, Status};
use crate::error::Fault;
use crate::judge::aggregate;
use crate::judge::{BuiltSubmission, CaseResult, Coverage, SubmissionResult, Timed};
use crate::limits::{OVERRUN, show_duration};
use crate::problem::{Example, some_of};
use crate::progress::Progress;
use crate::verdict::Verdict;

/// A problem may ask for more room under its limit, but a run within half of it is not near it.
const NEAR: f64 = 2.0;

/// An example's result, and a warning if it did as expected but only just.
pub(super) type Tried = (ExampleResult, Option<String>);

/// The final results, from those of all the examples in order.
pub(super) fn conclude(
    context: Context<'_>,
    outcomes: Vec<Tried>,
    warnings: &mut Vec<String>,
    progress: Progress<'_>,
) -> Result<Vec<ExampleResult>, Fault> {
    let mut all = Vec::new();
    for (example, (mut tried, warning)) in context.problem.examples.iter().zip(outcomes) {
        warnings.extend(warning.map(|warning| format!("{} {warning}", tried.name)));
        let passes_all = tried.result.as_ref().is_some_and(|result| result.verdict.is_accepted());
        if tried.status == Status::Failed && passes_all && !example.is_accepted() {
            match generated::fails_generated(context, &example.source, progress) {
                Ok(Some(how)) => (tried.status, tried.reason) = (Status::Passed, Some(how)),
                // The stress check has reported a broken generator.
                Ok(None) | Err(Fault::Problem { .. } | Fault::MissingToolchain(_)) => {}
                Err(fault) => return Err(fault),
            }
        }
        all.push(tried);
    }
    Ok(all)
}

/// `timed` are runs that have been made already.
pub(super) fn try_one(context: Context<'_>, example: &Example, timed: &[Timed]) -> Result<Tried, Fault> {
    let Context { judge, options, .. } = context;
    let name = &example.source.name;
    let tried = |status, reason, result| ExampleResult { name: name.clone(), status, reason, culprit: None, result };
    if example.expectations.is_empty() {
        return Ok((tried(Status::Skipped, Some("nothing is expected of it".into()), None), None));
    }
    let may_not_build = example.expectations.iter().any(|expected| expected.required.contains(&Verdict::CompileError));
    let built = match judge.try_build(&example.source) {
        Ok(Ok(built)) => built,
        Ok(Err(result)) if may_not_build => return Ok((tried(Status::Passed, None, Some(*result)), None)),
        Ok(Err(result)) => return Ok((tried(Status::Failed, Some("does not compile".into()), Some(*result)), None)),
        Err(fault @ (Fault::MissingToolchain(_) | Fault::Problem { .. })) => {
            return Ok((tried(options.missing_language(), Some(fault.to_string()), None), None));
        }
        Err(Fault::System(why)) => return Ok((tried(Status::Error, Some(why), None), None)),
        Err(fault) => return Err(fault),
    };

    let passed = |result: &Option<CaseResult>| result.as_ref().is_some_and(|result| result.verdict.is_accepted());
    let mut left_out = Vec::new();
    let results = match timed.iter().find(|(timed, results)| timed == name && results.iter().all(passed)) {
        Some((_, results)) => results.clone(),
        None if example.is_accepted() => {
            judge.covered(&built, if options.all { Coverage::All } else { Coverage::UntilFailure }, &|_| {})?
        }
        None if example.must_time_out() => until_clear_timeout(context, example, &built, &mut left_out)?,
        None => one_by_one(context, example, &built, &[])?,
    };
    if let Some((result, warning)) = with_extra_time(context, example, &built, &results)? {
        return Ok((tried(Status::Passed, None, Some(result)), Some(warning)));
    }
    let broken = results.iter().flatten().find(|run| run.verdict == Verdict::JudgeError);
    let violation = match broken {
        Some(run) => {
            Some(Violation { reason: format!("cannot be judged on {}", run.name), case: Some(run.name.clone()) })
        }
        None => violation(context, example, &results),
    };
    let status = if broken.is_some() { Status::Error } else { Status::Failed };
    let warning = near_limit(context, example, &built, &results);
    let result = aggregate(judge.problem(), &built, results);
    Ok(match violation {
        Some(Violation { reason, case }) => {
            (ExampleResult { culprit: case, ..tried(status, Some(reason), Some(result)) }, None)
        }
        None => {
            let warning = warning.or_else(|| short_of_full(example, &result));
            let reason =
                (!left_out.is_empty()).then(|| format!("left out {}, near the time limit", some_of(&left_out)));
            (tried(Status::Passed, reason, Some(result)), warning)
        }
    })
}

fn violation(context: Context<'_>, example: &Example, results: &[Option<CaseResult>]) -> Option<Violation> {
    example
        .expectations
        .iter()
        .find_map(|expected| ExpectationState { problem: context.problem, expected, results }.violation())
}

/// The legacy format lets a failing example run on to the safety margin. If only a time-out kept it from doing as
/// expected, this gives its result with that much time, and a warning.
fn with_extra_time(
    context: Context<'_>,
    example: &Example,
    built: &BuiltSubmission,
    results: &[Option<CaseResult>],
) -> Result<Option<(SubmissionResult, String)>, Fault> {
    let is_legacy = example.expectations.iter().any(|expected| expected.by_first_failure);
    let late = results.iter().flatten().find(|run| run.verdict == Verdict::TimeLimit);
    let Some(late) = late.filter(|_| is_legacy && violation(context, example, results).is_some()) else {
        return Ok(None);
    };
    let extended = built.with_time_limit(built.limits.time.mul_f64(context.problem.timing.margin));
    let again = one_by_one(context, example, &extended, &[])?;
    let is_met = violation(context, example, &again).is_none();
    let result = aggregate(context.judge.problem(), &extended, again);
    let warning =
        format!("gets TLE on {}, and does as expected only with {}", late.name, show_duration(extended.limits.time));
    Ok((is_met && result.verdict != Verdict::JudgeError).then_some((result, warning)))
}

/// A time-out near the limit is confirmed with the machine to itself, which holds up all other work. So if another case
/// shows the time-out that is expected, such a case gets no result, and its name goes to `left_out`.
fn until_clear_timeout(
    context: Context<'_>,
    example: &Example,
    built: &BuiltSubmission,
    left_out: &mut Vec<String>,
) -> Result<Vec<Option<CaseResult>>, Fault> {
    let Context { problem, options, .. } = context;
    if options.all || problem.scoring.is_scored() || problem.interactor().is_some() {
        return one_by_one(context, example, built, &[]);
    }
    let all = one_by_one(context, example, &built.without_repeats(), &[])?;
    let is_clear = |run: &CaseResult| run.verdict == Verdict::Accepted || !run.is_doubtful;
    let clear = Vec::from_iter(all.iter().map(|run| run.clone().filter(is_clear)));
    if [&all, &clear].iter().any(|results| violation(context, example, results).is_some()) {
        return one_by_one(context, example, built, &clear);
    }
    left_out.extend(all.into_iter().flatten().filter(|run| !is_clear(run)).map(|run| run.name));
    Ok(clear)
}

/// Runs the cases in order while some expectation is open or the score can change. Those that are `known` are not run again.
fn one_by_one(
    context: Context<'_>,
    example: &Example,
    built: &BuiltSubmission,
    known: &[Option<CaseResult>],
) -> Result<Vec<Option<CaseResult>>, Fault> {
    let Context { judge, problem, options, .. } = context;
    let is_firm = |run: &CaseResult| !is_barely_late(context, built, run);
    let mut results: Vec<Option<CaseResult>> = vec![None; problem.cases.len()];
    for (number, case) in problem.cases.iter().enumerate() {
        let states =
            example.expectations.iter().map(|expected| ExpectationState { problem, expected, results: &results });
        let is_scored = problem.scoring.is_scored();
        let is_lost = !is_scored && states.clone().any(|state| state.forbidden().is_some());
        let is_open = states.clone().any(|state| state.expected.covers(case) && state.is_open(is_firm));
        if !(options.all || problem.scoring.needed(&case_scores(&results))[number] || (is_open && !is_lost)) {
            continue;
        }
        results[number] = Some(known.get(number).cloned().flatten().map_or_else(|| judge.stored(built, number), Ok)?);
    }
    Ok(results)
}

/// Whether a run timed out, but by less than the problem's margin, as far as the judge lets a run go on.
fn is_barely_late(context: Context<'_>, built: &BuiltSubmission, run: &CaseResult) -> bool {
    let share = run.cpu_ms / 1000.0 / built.limits.time.as_secs_f64();
    run.verdict == Verdict::TimeLimit && (1.0..context.problem.timing.margin.min(OVERRUN)).contains(&share)
}

fn near_limit(
    context: Context<'_>,
    example: &Example,
    built: &BuiltSubmission,
    results: &[Option<CaseResult>],
) -> Option<String> {
    let (problem, limit) = (context.problem, built.limits.time);
    let runs = problem.cases.iter().zip(results).filter_map(|(case, result)| Some((case, result.as_ref()?)));
    let mut late = runs.clone().map(|(_, run)| run).filter(|run| run.verdict == Verdict::TimeLimit).peekable();
    let slowest = |a: &&CaseResult, b: &&CaseResult| a.cpu_ms.total_cmp(&b.cpu_ms);
    let (run, consequence) = if example.must_time_out() && late.peek().is_some() {
        let run = late.clone().max_by(slowest).filter(|_| late.all(|run| is_barely_late(context, built, run)))?;
        (run, "on a faster machine it may pass")
    } else {
        let run = runs.filter(|(case, _)| example.is_timed_on(case)).map(|(_, run)| run).max_by(slowest)?;
        let is_near = run.cpu_ms * problem.timing.multiplier.min(NEAR) > limit.as_secs_f64() * 1000.0;
        is_near.then_some((run, "on a slower machine it may time out"))?
    };
    let used = show_duration(std::time::Duration::from_secs_f64(run.cpu_ms / 1000.0));
    Some(format!("needs {used} on {}, near its limit of {}: {consequence}", run.name, show_duration(limit)))
}

fn short_of_full(example: &Example, result: &SubmissionResult) -> Option<String> {
    let (score, most) = result.score.zip(result.max_score)?;
    let is_stated = example.expectations.iter().any(|expected| expected.score.is_some());
    (example.is_accepted() && !is_stated && result.falls_short()).then(|| format!("scores only {score} of {most}"))
}
