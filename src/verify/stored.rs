//! The checks of the stored cases: valid inputs, right answers, and validators that do their job.

use rayon::prelude::*;

use super::context::{Context, Findings};
use super::result::{CheckError, CheckOutcome, Status};

use crate::check::diff;
use crate::error::Fault;
use crate::judge::BuiltSolver;
use crate::problem::{SelfTest, Solver};
use crate::text::count;

/// The errors that `test` finds, in order.
fn each<T: Sync>(
    context: Context<'_>,
    items: &[T],
    test: impl Fn(&T) -> Result<Option<CheckError>, Fault> + Sync,
) -> Result<Vec<CheckError>, Fault> {
    let one = |item| context.judge.check_cancelled().and_then(|()| test(item)).transpose();
    items.par_iter().filter_map(one).collect()
}

/// Where a solver's output does not fit the stored answers.
fn disagreements(context: Context<'_>, title: &str, solver: &BuiltSolver) -> Result<Vec<CheckError>, Fault> {
    each(context, &context.problem.cases, |case| {
        let output = match solver.answer(case).map_err(|fault| fault.during(&case.name)) {
            // A built-in solver fails only on a bad input.
            Err(fault) if matches!(solver, BuiltSolver::Builtin(..)) => return Ok(Some(fault.to_string().into())),
            output => output?,
        };
        let Some(why) = context.judge.rejection(case, &output)? else { return Ok(None) };
        let message = format!("{}: {title} and the stored answer differ: {why}", case.name);
        Ok(Some(CheckError { message, diff: diff::between(&context.judge.answer(case)?, &output)? }))
    })
}

/// Every validator on every input. One in a missing language does not keep the others from running.
pub(super) fn inputs(context: Context<'_>) -> Findings {
    let Context { problem, judge, options, .. } = context;
    let (mut stopped, mut errors, mut ran) = (Vec::new(), Vec::<CheckError>::new(), 0);
    for validator in problem.inputs.validators.iter().chain(&problem.inputs.spare_validators) {
        let refusals = judge.validator(validator).and_then(|validator| {
            each(context, &problem.cases, |case| {
                let rejection = validator.rejection(case).map_err(|fault| fault.during(&case.name))?;
                Ok(rejection.map(|why| format!("{} is not valid: {why}", case.name).into()))
            })
        });
        match refusals {
            Ok(refusals) => {
                errors.extend(refusals);
                ran += 1;
            }
            Err(fault) => stopped.push(CheckOutcome::stopped("inputs", fault, options.missing_language())?),
        }
    }
    let summary = format!("{} valid by {}", count(problem.cases.len(), "input"), count(ran, "validator"));
    Ok((ran > 0).then(|| CheckOutcome::of("inputs", summary, errors)).into_iter().chain(stopped).collect())
}

/// The reference against the stored answers, unless it is an example, or one of those does that job.
pub(super) fn answers(context: Context<'_>) -> Findings {
    let problem = context.problem;
    let mut errors =
        Vec::from_iter(problem.unanswered.iter().map(|case| CheckError::from(format!("{} has no answer", case.name))));
    let is_covered = match &problem.reference {
        Some(Solver::Builtin(..)) => false,
        Some(Solver::Program(source)) => {
            let is_example = problem.examples.iter().any(|example| example.source.path == source.path);
            let is_brute = source.name.to_lowercase().starts_with("brute");
            is_example || problem.needs_no_answers() || (is_brute && problem.examples.iter().any(|e| e.is_accepted()))
        }
        None => true,
    };
    if !is_covered && let Some(reference) = context.judge.jury.reference()? {
        errors.extend(disagreements(context, "the reference", reference)?);
    } else if errors.is_empty() {
        return Ok(Vec::new());
    }
    Ok(vec![CheckOutcome::of(
        "answers",
        format!("the reference agrees on {}", count(problem.cases.len(), "case")),
        errors,
    )])
}

/// A built-in problem's fast solvers against the stored answers.
pub(super) fn solvers(context: Context<'_>) -> Findings {
    let Some(builtin) = context.problem.builtin else { return Ok(Vec::new()) };
    let mut errors = Vec::new();
    for (number, name) in builtin.solvers().iter().enumerate().skip(1) {
        errors.extend(disagreements(context, &format!("the solver {name}"), &BuiltSolver::Builtin(builtin, number))?);
    }
    let summary =
        format!("{} agree on {}", builtin.solvers()[1..].join(" and "), count(context.problem.cases.len(), "case"));
    Ok(vec![CheckOutcome::of("solvers", summary, errors)])
}

/// The inputs that some validator must refuse, and the outputs that the checker must refuse or accept.
pub(super) fn self_tests(context: Context<'_>) -> Findings {
    let Context { problem, judge, .. } = context;
    let can_run = |test: &&SelfTest| match test.output {
        Some(_) => !problem.needs_no_answers(),
        // A validator that we cannot run may be the one to refuse it.
        None => {
            !problem.inputs.validators.is_empty()
                && !problem.remarks.skipped.iter().any(|part| part.starts_with("input_"))
        }
    };
    let (tests, others): (Vec<&SelfTest>, Vec<_>) = problem.self_tests.iter().partition(can_run);
    let errors = each(context, &tests, |SelfTest { case, output, valid }| {
        let (what, rejection) = match output {
            Some(output) => ("output", judge.rejection(case, output)?),
            None => ("input", judge.jury.validators()?.rejection(case)?),
        };
        Ok(match rejection {
            Some(why) if *valid => Some(format!("{}: this {what} should be accepted: {why}", case.name).into()),
            None if !valid => Some(format!("{}: this {what} should be refused, and is accepted", case.name).into()),
            _ => None,
        })
    })?;
    let name = "self-tests";
    let ran = CheckOutcome::of(name, format!("{} accepted or refused as expected", count(tests.len(), "file")), errors);
    let skipped =
        CheckOutcome::new(name, Status::Skipped, format!("nothing can be run on {}", count(others.len(), "file")));
    Ok([(ran, tests), (skipped, others)]
        .into_iter()
        .filter(|(_, tests)| !tests.is_empty())
        .map(|(check, _)| check)
        .collect())
}
