//! Whether an output is right for a case, by whichever means the problem has. How it was produced is not looked at.

use super::jury::BuiltCheck;
use crate::check::{CheckInput, CheckResult, Comparison, NormalForm, diff};
use crate::error::Fault;
use crate::files::Data;
use crate::problem::Case;

const SMALL_OUTPUT: usize = 4096;

/// The result for `output`, and for a wrong one the lines around its first difference from `answer`.
pub(super) fn check_output(
    check: &BuiltCheck,
    case: &Case,
    answer: &Data,
    output: &Data,
) -> Result<(CheckResult, String), Fault> {
    let mut check_result = CheckResult { accepted: true, ..CheckResult::default() };
    match check {
        BuiltCheck::Compare(usual) => {
            let comparison = case.comparison.unwrap_or(*usual);
            if let Some(form) = comparison.normal_form {
                return check_in_form(comparison, form, answer, output);
            }
            // This is the usual case, and reads the answer only once.
            if output.size() <= SMALL_OUTPUT as u64 && *output.bytes()? == answer.head(SMALL_OUTPUT + 1)? {
                return Ok((check_result, String::new()));
            }
            if let Some(mismatch) = comparison.compare(answer, output)? {
                let diff = mismatch.diff(answer, output)?;
                return Ok((CheckResult { message: Some(mismatch.message), ..CheckResult::default() }, diff));
            }
            check_result.note = comparison.layout_note(answer, output)?;
        }
        BuiltCheck::Checkers(checkers) => {
            for checker in checkers {
                check_result = checker.check(check_input(case, answer), output)?;
                if !check_result.accepted {
                    return Ok((check_result, diff::between(answer, output)?));
                }
            }
        }
    }
    Ok((check_result, String::new()))
}

/// The message counts the lines of the texts in that form, and says so unless they are as they were.
fn check_in_form(
    comparison: Comparison,
    form: NormalForm,
    answer: &Data,
    output: &Data,
) -> Result<(CheckResult, String), Fault> {
    let accepted = CheckResult { accepted: true, ..CheckResult::default() };
    // This is the usual case, and needs no copy of either.
    if form == NormalForm::WithoutBlankLines && comparison.compare(answer, output)?.is_none() {
        return Ok((accepted, String::new()));
    }
    let [expected, found] = form.of(answer, output)?;
    let is_as_it_was =
        |new: &[u8], old: &Data| old.bytes().is_ok_and(|old| old.trim_ascii_end() == new.trim_ascii_end());
    let is_changed = !(is_as_it_was(&expected, answer) && is_as_it_was(&found, output));
    let (score_multiplier, note) = (form.share(&expected, &found), form.note(answer, &expected)?);
    let (expected, found) = (Data::from(expected), Data::from(found));
    let Some(mismatch) = comparison.compare(&expected, &found)? else {
        return Ok((CheckResult { note, ..accepted }, String::new()));
    };
    let diff = mismatch.diff(&expected, &found)?;
    let message =
        Some(if is_changed { format!("{}: {}", form.describe(), mismatch.message) } else { mismatch.message });
    Ok((CheckResult { accepted: score_multiplier.is_some(), message, score_multiplier, ..accepted }, diff))
}

pub(super) fn check_input<'a>(case: &'a Case, answer: &'a Data) -> CheckInput<'a> {
    CheckInput { input: &case.input, answer, args: &case.checker_args, earlier_pass: case.earlier_pass.as_ref() }
}
