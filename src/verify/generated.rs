//! The checks that make inputs: the recipe, the generators, and a short stress run.

use std::time::Duration;

use super::context::{Context, Findings};
use super::result::{CheckError, CheckOutcome, Status};

use crate::error::Fault;
use crate::generate::{self, GenError, GenOptions};
use crate::problem::{Solver, some_of};
use crate::progress::Progress;
use crate::source::Source;
use crate::stress::{Budget, Counterexample, Stress};
use crate::text::{count, excerpt};

/// In process, this is thousands of inputs.
const SOLVERS_TIME: Duration = Duration::from_secs(1);
/// Enough to show a generator whose inputs are invalid, or a reference that crashes.
const TRIAL: (u64, Duration) = (20, Duration::from_secs(2));
/// What `stress` spends on a submission by default.
const STRESS_TIME: Duration = Duration::from_secs(10);

fn stopped(name: &'static str, error: GenError) -> Findings {
    match error {
        GenError::Fault(fault) => Err(fault),
        GenError::Case { fault, .. } if !matches!(fault, Fault::Problem { .. }) => Err(fault),
        error => Ok(vec![CheckOutcome::new(name, Status::Error, error.to_string())]),
    }
}

/// The stored cases against what the recipe makes.
pub(super) fn recipe(context: Context<'_>, warnings: &mut Vec<String>) -> Findings {
    if context.problem.paths.recipe.is_none() {
        return Ok(Vec::new());
    }
    let options = GenOptions { check: true, ..GenOptions::default() };
    let made = match generate::generate_with(&context.judge.jury, &options, &|_| {}) {
        Ok(made) => made,
        Err(error) => return stopped("recipe", error),
    };
    if !made.strays.is_empty() {
        warnings.push(format!("the recipe does not name {}", some_of(&made.strays)));
    }
    let errors =
        made.drift().map(|drift| CheckError { message: drift.to_string(), diff: drift.diff.clone() }).collect();
    Ok(vec![CheckOutcome::of("recipe", format!("makes {} byte for byte", count(made.cases.len(), "case")), errors)])
}

/// Says what the judge has made already: a fault in that would have stopped it.
pub(super) fn cases(context: Context<'_>) -> Findings {
    let all = Vec::from_iter(context.problem.cases.iter().filter_map(|case| case.generation.as_ref()));
    let pinned = Vec::from_iter(all.iter().filter_map(|generation| generation.hashes.as_ref()));
    let mut summary = format!("{} made into the cache", count(all.len(), "case"));
    summary.extend(pinned.first().map(|hashes| format!(", {} with the hashes in {}", pinned.len(), hashes.file)));
    Ok(Vec::from_iter((!all.is_empty()).then(|| CheckOutcome::of("generated", summary, Vec::new()))))
}

/// Whether each generator program is deterministic and uses its seed.
pub(super) fn generators(context: Context<'_>) -> Findings {
    let audits = match generate::audit(&context.judge.jury) {
        Ok(audits) if !audits.is_empty() => audits,
        Err(GenError::Fault(fault)) => return Err(fault),
        // The check of the recipe has reported any mistake in that.
        _ => return Ok(Vec::new()),
    };
    let summary = format!("{} deterministic and seeded", count(audits.len(), "program"));
    Ok(vec![CheckOutcome::of(
        "generators",
        summary,
        audits.into_iter().filter_map(|audit| audit.error.map(CheckError::from)).collect(),
    )])
}

/// Fresh inputs for the fast solvers or, where no recipe tries the generators, for the right programs.
pub(super) fn stress(context: Context<'_>) -> Findings {
    let Context { problem, judge, options } = context;
    let usual = Budget { is_time_per_worker: true, ..Budget::default() };
    let findings = match &problem.reference {
        _ if problem.builtin.is_some() => {
            let budget = Budget { time: Some(SOLVERS_TIME), ..usual };
            vec![Stress::trusting_reference(judge, options.seed)?.solvers(&budget, &|_| {})?]
        }
        Some(Solver::Program(reference)) if problem.paths.recipe.is_none() && can_stress(context) => {
            let stress = Stress::trusting_reference(judge, options.seed)?;
            let budget = Budget { count: Some(TRIAL.0), time: Some(TRIAL.1), ..usual };
            let mut sources: Vec<_> = problem.examples.iter().filter(|e| e.is_accepted()).map(|e| &e.source).collect();
            // One that cannot be built is reported with the submissions.
            sources.retain(|source| judge.build(source).is_ok());
            if sources.is_empty() {
                sources.push(reference);
            }
            sources.iter().map(|source| stress.submission(source, &budget, &|_| {})).collect::<Result<_, _>>()?
        }
        _ => return Ok(Vec::new()),
    };
    let inputs = findings.iter().map(|(tested, _)| tested.inputs).min().unwrap_or(0);
    let summary = format!("no disagreement on {}, seed {}", count(inputs, "fresh input"), options.seed);
    let error = |found: Counterexample| {
        let input = excerpt(&found.input, 20, 100);
        let Counterexample { name, verdict, message, replay, diff, .. } = found;
        CheckError { message: format!("{name}: {verdict}: {message}\n{}\nreplay: {replay}", input.trim_end()), diff }
    };
    let errors: Vec<_> = findings.into_iter().filter_map(|(_, found)| found.map(error)).collect();
    if inputs == 0 && errors.is_empty() {
        return Ok(vec![CheckOutcome::new("stress", Status::Skipped, "the time ran out before the first fresh input")]);
    }
    Ok(vec![CheckOutcome::of("stress", summary, errors)])
}

fn can_stress(context: Context<'_>) -> bool {
    let problem = context.problem;
    problem.can_stress() && !problem.inputs.are_commands_reseeded && !problem.needs_no_answers()
}

/// Outside ICPC packages, generated inputs count among a problem's tests: says where a wrong example fails one.
pub(super) fn fails_generated(
    context: Context<'_>,
    source: &Source,
    progress: Progress<'_>,
) -> Result<Option<String>, Fault> {
    if context.problem.conventions.stores_all_tests || !can_stress(context) {
        return Ok(None);
    }
    let budget = Budget { time: Some(STRESS_TIME), shrink: false, ..Budget::default() };
    let (_, found) =
        Stress::trusting_reference(context.judge, context.options.seed)?.submission(source, &budget, progress)?;
    Ok(found.map(|found| format!("{} on a generated input", found.verdict)))
}
