//! What every format says of a result, in plain words. Nothing here is escaped or painted.

use std::time::Duration;

use crate::judge::{CaseResult, SubmissionResult};
use crate::limits::{KIB, show_duration, show_size};
use crate::text::count;

/// Milliseconds from a report, which may have been edited by hand.
pub(crate) fn duration(ms: f64) -> Duration {
    Duration::from_secs_f64(if ms > 0.0 { (ms / 1000.0).min(u32::MAX.into()) } else { 0.0 })
}

pub(crate) fn time(ms: f64) -> String {
    show_duration(duration(ms))
}

pub(crate) fn memory(kib: u64) -> String {
    show_size(kib.saturating_mul(KIB))
}

/// At most two decimals.
pub(crate) fn points(score: f64) -> String {
    // Adding zero turns the -0 of an empty sum into 0.
    format!("{:.2}", score + 0.0).trim_end_matches('0').trim_end_matches('.').to_owned()
}

/// `60/100`, `60` when there is no maximum, or nothing.
pub(crate) fn score(score: Option<f64>, most: Option<f64>) -> String {
    match (score, most) {
        (Some(score), Some(most)) => format!("{}/{}", points(score), points(most)),
        (score, _) => score.map(points).unwrap_or_default(),
    }
}

/// The case that gave the submission its verdict, or else the first that it failed.
pub(crate) fn culprit(result: &SubmissionResult) -> Option<&CaseResult> {
    let mut failed = result.cases.iter().filter(|case| !case.verdict.is_accepted());
    failed.clone().find(|case| case.verdict == result.verdict).or_else(|| failed.next())
}

/// What to say under times, if any of these results has a warm run.
pub(crate) fn warm_note<'a>(results: impl IntoIterator<Item = &'a SubmissionResult>) -> Option<String> {
    let warm = results.into_iter().flat_map(|result| &result.cases).filter(|case| case.warm).count();
    (warm > 0).then(|| format!("time and memory leave out start-up in {}; --cold includes it", count(warm, "warm run")))
}

/// One line on why a submission fell short, or nothing if it did not.
pub(crate) fn reason(result: &SubmissionResult) -> String {
    if let Some(message) = &result.message {
        return gist(message).to_owned();
    }
    let explain =
        |case: &CaseResult| format!("{}: {}", case.name, case.message.as_deref().map_or(case.verdict.meaning(), gist));
    let skipped = result.skipped.map(|cases| format!("{cases} skipped; "));
    skipped.into_iter().chain(culprit(result).map(explain)).collect()
}

/// A diff with a space after each line's sign, so that the sign is not read as part of a number.
pub(crate) fn spaced_diff(diff: &str) -> String {
    let spaced = |line: &str| match line.split_at_checked(1) {
        Some((sign @ ("-" | "+" | " "), rest)) => format!("{sign} {rest}\n"),
        _ => format!("{line}\n"),
    };
    diff.lines().map(spaced).collect()
}

const LINK_ERRORS: [&str; 6] = [
    "undefined reference",
    "undefined symbol",
    "multiple definition",
    "cannot find",
    "relocation truncated",
    "failed to convert",
];

/// The line of a message that says most. Compilers often lead with where they were, and linkers end with a bare failure.
pub(crate) fn gist(message: &str) -> &str {
    let mut lines = message.lines().map(str::trim).filter(|line| !line.is_empty());
    let is_error = |line: &&str| ["error:", "error[", "Error:"].iter().any(|mark| line.contains(mark));
    let is_link_error = |line: &&str| LINK_ERRORS.iter().any(|mark| line.contains(mark));
    let is_summary =
        |line: &&str| ["ld returned", "linker command failed", "linking with"].iter().any(|mark| line.contains(mark));
    let error = lines.clone().find(is_error);
    let cause = error.filter(is_summary).and_then(|_| lines.clone().find(is_link_error));
    cause.or(error).or_else(|| lines.next()).unwrap_or_default()
}

/// `wrong answer on case secret/07, passed 8 of 40 cases, score 20/100`.
pub(crate) fn conclusion(result: &SubmissionResult) -> String {
    let mut text = result.verdict.meaning().to_owned();
    if let Some(case) = culprit(result).filter(|_| !result.verdict.is_accepted()) {
        text += &format!(" on case {}", case.name);
    }
    if !result.cases.is_empty() {
        text += &format!(", passed {} of {}", result.passed, count(result.total, "case"));
    }
    if result.score.is_some() {
        text += &format!(", score {}", score(result.score, result.max_score));
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn points_are_brief() {
        assert_eq!([100.0, 66.666, 0.5, -0.0].map(points), ["100", "66.67", "0.5", "0"]);
    }

    #[test]
    fn the_signs_of_a_diff_stand_apart_from_numbers() {
        assert_eq!(spaced_diff("@@ line 2 @@\n -1\n-5\n+-5\n"), "@@ line 2 @@\n  -1\n- 5\n+ -5\n");
    }

    #[test]
    fn the_gist_of_a_compiler_message_is_its_first_error() {
        assert_eq!(gist("a.c: In function 'main':\na.c:2:1: error: no\na.c:3:1: error: more"), "a.c:2:1: error: no");
        assert_eq!(gist("\n the folder is empty\nand more"), "the folder is empty");
    }
}
