//! Stored cases against what their package's own generators make today.

use super::context::{Context, Findings};
use super::result::CheckOutcome;
use crate::error::Fault;
use crate::files::{Data, Fingerprint};
use crate::problem::some_of;
use crate::text::count;

/// A difference is only a warning: the stored files decide verdicts, and another compiler may draw other numbers.
pub(super) fn check(context: Context<'_>, warnings: &mut Vec<String>) -> Findings {
    let Context { problem, judge, .. } = context;
    if problem.regenerated.is_empty() {
        return Ok(Vec::new());
    }
    let mut jury = judge.jury.with_cases(problem.regenerated.clone());
    match jury.generate_cases(&|_| {}) {
        Err(fault @ (Fault::Problem { .. } | Fault::MissingToolchain(_))) => {
            warnings.push(format!("the stored cases cannot be made again: {fault}"));
            return Ok(Vec::new());
        }
        other => other?,
    }
    let print = |data: &Data| Fingerprint::default().with_data(data).map(Fingerprint::hex);
    let (mut made, mut different) = (jury.problem.cases.iter().peekable(), Vec::new());
    for stored in &problem.cases {
        let Some(made) = made.next_if(|made| made.name == stored.name) else { continue };
        let answers = made.answer.as_ref().zip(stored.answer.as_ref()).filter(|(made, _)| made.size() > 0);
        for (ending, (made, own)) in
            [("in", (&made.input, &stored.input))].into_iter().chain(answers.map(|both| ("ans", both)))
        {
            if print(made)? != print(own)? {
                different.push(format!("{}.{ending}", stored.name));
            }
        }
    }
    if !different.is_empty() {
        warnings.push(format!("stored and judged, but not what generators.yaml makes: {}", some_of(&different)));
        return Ok(Vec::new());
    }
    let summary = format!("generators.yaml makes {} byte for byte", count(jury.problem.cases.len(), "stored input"));
    Ok(vec![CheckOutcome::of("recipe", summary, Vec::new())])
}
