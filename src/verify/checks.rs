//! All the checks of a problem's data and programs, in the order in which they are reported.

use super::context::{Context, Findings};
use super::result::{CheckOutcome, Status};
use super::{coverage, generated, junk, portability, regenerated, stored};
use crate::error::Fault;
use crate::problem::{Problem, some_of};

/// The outcomes, and the warnings.
pub(super) type Checked = (Vec<CheckOutcome>, Vec<String>);

pub(super) fn run(context: Context<'_>) -> Result<Checked, Fault> {
    let Context { judge, problem, options } = context;
    let mut warnings: Vec<String> = judge.warning().into_iter().chain(problem.remarks.warnings.clone()).collect();
    warnings.extend(missing_parts(problem));
    warnings.extend(portability::warnings(&judge.jury));
    let mut checks = Vec::from_iter(
        problem.remarks.skipped.iter().map(|part| CheckOutcome::new("unsupported", Status::Skipped, part)),
    );
    let mut record = |name, findings: Findings| {
        checks
            .extend(findings.or_else(|fault| {
                CheckOutcome::stopped(name, fault, options.missing_language()).map(|one| vec![one])
            })?);
        Ok::<_, Fault>(())
    };
    record("generated", generated::cases(context))?;
    record("inputs", stored::inputs(context))?;
    record("recipe", generated::recipe(context, &mut warnings))?;
    record("recipe", regenerated::check(context, &mut warnings))?;
    record("generators", generated::generators(context))?;
    record("answers", stored::answers(context))?;
    record("self-tests", stored::self_tests(context))?;
    record("solvers", stored::solvers(context))?;
    record("stress", generated::stress(context))?;
    for look in [junk::accepted, coverage::duplicates, coverage::unreached_bounds] {
        match look(context) {
            Ok(found) => warnings.extend(found),
            // The check of the inputs has reported a validator that cannot be run.
            Err(Fault::Problem { .. } | Fault::MissingToolchain(_)) => {}
            Err(fault) => return Err(fault),
        }
    }
    Ok((checks, warnings))
}

/// What the problem lacks, and can be judged without.
fn missing_parts(problem: &Problem) -> Vec<String> {
    let mut missing_parts = Vec::new();
    if problem.inputs.validators.is_empty() {
        missing_parts.push("there is no input validator that can be run, so the inputs are unchecked".into());
    }
    if problem.reference.is_none() {
        missing_parts.push("there is no accepted submission and no reference, so the answers are unchecked".into());
    } else if problem.conventions.stores_all_tests {
        let unanswered = problem.cases.iter().filter(|case| case.answer.is_none()).map(|case| &case.name);
        let unanswered: Vec<_> = unanswered.collect();
        if !unanswered.is_empty() {
            missing_parts.push(format!("there is no .ans for {}", some_of(&unanswered)));
        }
    }
    missing_parts
}
