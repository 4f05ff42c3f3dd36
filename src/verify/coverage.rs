//! Warnings about what the stored cases test twice, and what they leave untested.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::context::Context;
use crate::error::Fault;
use crate::files::Fingerprint;
use crate::input::InputModel;
use crate::input::spec::Nearness;
use crate::problem::{Case, Problem, some_of};

/// More warnings of one kind are summed up.
const MOST_SHOWN: usize = 8;

/// Cases that are copies of each other. Those of different subtasks may be, and a link is no accident.
pub(super) fn duplicates(context: Context<'_>) -> Result<Vec<String>, Fault> {
    let problem = context.problem;
    let mut same_size = BTreeMap::<_, Vec<&Case>>::new();
    for case in &problem.cases {
        same_size.entry((group(problem, case), case.input.size())).or_default().push(case);
    }
    let mut sets = BTreeMap::<_, Vec<&Case>>::new();
    for case in same_size.into_values().filter(|cases| cases.len() > 1).flatten() {
        let file = |case: &Case| case.input.path().and_then(|path| path.canonicalize().ok());
        let set = sets.entry((group(problem, case), content(problem, case)?)).or_default();
        if file(case).is_none() || set.iter().all(|other| file(other) != file(case)) {
            set.push(case);
        }
    }
    let sets = sets.into_values().filter(|set| set.len() > 1);
    let mut sets: Vec<Vec<&str>> = sets.map(|set| set.iter().map(|case| case.name.as_str()).collect()).collect();
    sets.sort();
    Ok(summed_up(
        sets.iter().map(|set| format!("these cases have the same input: {}", some_of(set))),
        "sets of duplicates",
    ))
}

/// The folder within which a second copy is of no use.
fn group<'a>(problem: &Problem, case: &'a Case) -> &'a str {
    let end = case.name.match_indices('/').take(2).last().filter(|_| problem.scoring.is_scored());
    end.map_or("", |(end, _)| &case.name[..end])
}

/// All that a submission's run depends on. An interactor may take its secret from the answer file.
fn content(problem: &Problem, case: &Case) -> Result<String, Fault> {
    let settings = format!("{:?}", (&case.args, &case.files, &case.checker_args, case.comparison));
    let print = Fingerprint::default().with(settings).with_data(&case.input)?;
    Ok(match case.answer.as_ref().filter(|_| problem.interactor().is_some()) {
        Some(answer) => print.with_data(answer)?.hex(),
        None => print.hex(),
    })
}

/// The bounds of the description that no case reaches, though an input that the validators accept does.
pub(super) fn unreached_bounds(context: Context<'_>) -> Result<Vec<String>, Fault> {
    let Context { problem, judge, .. } = context;
    let Some((file, spec)) = problem.inputs.spec.as_ref().and_then(|file| Some((file, file.spec().ok()?))) else {
        return Ok(Vec::new());
    };
    let bounds = spec.bounds();
    let measure = |case: &Case| judge.check_cancelled().and_then(|()| Ok(bounds.nearness(&case.input.bytes()?)));
    let measured: Vec<_> = problem.cases.par_iter().map(measure).collect::<Result<_, Fault>>()?;
    // A case that the description refuses is reported as that, and may well be the one at the bound.
    let Some(measured) = measured.into_iter().collect::<Option<Vec<_>>>() else { return Ok(Vec::new()) };
    let (validators, template) = (judge.jury.validators()?, problem.generated_template());
    let warning = |number: usize| {
        let nearest = measured.iter().filter_map(|case| case[number].as_ref()).min();
        if nearest.is_some_and(Nearness::is_reached) {
            return Ok(None);
        }
        // The seed is fixed, so that a warning does not come and go.
        for input in bounds.reaching(number, 0) {
            judge.check_cancelled()?;
            if validators.rejection(&template.with_input(input.into()))?.is_none() {
                let (line, title) = (bounds.line(number), bounds.title(number, nearest));
                return Ok(Some((line, format!("{}:{line}: no case reaches {title}", file.name()))));
            }
        }
        Ok(None)
    };
    let warnings: Vec<_> = (0..bounds.count()).into_par_iter().map(warning).collect::<Result<_, Fault>>()?;
    let mut warnings: Vec<_> = warnings.into_iter().flatten().collect();
    warnings.sort_by_key(|(line, _)| *line);
    Ok(summed_up(warnings.into_iter().map(|(_, warning)| warning), "bounds that no case reaches"))
}

fn summed_up(mut warnings: impl Iterator<Item = String>, kind: &str) -> Vec<String> {
    let mut shown: Vec<String> = warnings.by_ref().take(MOST_SHOWN).collect();
    match warnings.count() {
        0 => {}
        more => shown.push(format!("more {kind}: {more}")),
    }
    shown
}
