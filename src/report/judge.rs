//! Submissions case by case: for the terminal, and as JUnit suites.

use super::junit::{JunitCase, JunitStatus, Suite};
use super::style::{self, FAINT, NOTE, STRONG, paint};
use super::summary::{self, conclusion, culprit, gist, memory, spaced_diff, time};
use super::table::Table;
use crate::judge::{CaseResult, Evidence, JudgeReport, SubmissionResult, Transcript};
use crate::text::{clip, count, escape, escape_line, excerpt};
use crate::verdict::Verdict;

/// With more cases than anyone reads one by one, neighbours with the same verdict share a line.
const FOLD_ABOVE: usize = 100;
/// Folding fewer neighbours than this hides more than it saves.
const SHORTEST_FOLD: usize = 4;
const REMARK_COLUMNS: usize = 60;
/// How much is shown of a run on an input with no answer, unless all is asked for.
const UNANSWERED_LINES: usize = 20;
const UNANSWERED_COLUMNS: usize = 160;

/// All about one submission, ending in a line that states its verdict.
pub(crate) fn submission(result: &SubmissionResult) -> String {
    let notes = result.notes.iter().map(|note| format!("  {} {}\n", paint(NOTE, "note:"), escape_line(note)));
    let parts = [
        heading(result)
            + &notes.collect::<String>()
            + &cases(result)
            + &style::footnote("  ", summary::warm_note([result])),
        groups(result),
        result.message.as_ref().map(|message| style::block("why it did not run", &escape(message))).unwrap_or_default(),
        result.cases.iter().filter_map(whole_run).collect::<Vec<_>>().join("\n"),
        culprit(result).map(failure).unwrap_or_default(),
        last_line(result),
    ];
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n")
}

fn heading(result: &SubmissionResult) -> String {
    let run_result = [result.language.clone(), result.time_limit_ms.map(time), result.memory_limit_kib.map(memory)];
    let run_result = run_result.into_iter().flatten().collect::<Vec<_>>().join(", ");
    format!("{}  {}\n", paint(STRONG, escape_line(&result.name)), paint(FAINT, escape_line(run_result)))
}

fn cases(result: &SubmissionResult) -> String {
    let shown_below = culprit(result).map(|case| &case.name);
    let remarked = |case: &CaseResult| case.message.is_some() && Some(&case.name) != shown_below;
    let alike = |a: &CaseResult, b: &CaseResult| a.verdict == b.verdict && Some(&a.name) != shown_below;
    let mut table = Table::new(&["", "", ">", ">", ""]);
    for run in result.cases.chunk_by(alike) {
        let fold = result.cases.len() > FOLD_ABOVE && run.len() >= SHORTEST_FOLD;
        for line in run.chunks(if fold { run.len() } else { 1 }) {
            let (first, last) = (&line[0], &line[line.len() - 1]);
            let (name, remark) = if fold {
                (format!("{} … {}", first.name, last.name), format!("the most of {}", count(line.len(), "case")))
            } else {
                let message = first.message.as_deref().filter(|_| remarked(first));
                (first.name.clone(), message.map(gist).unwrap_or_default().to_owned())
            };
            table.row([
                style::verdict(first.verdict),
                escape_line(name),
                time(line.iter().map(|case| case.cpu_ms).fold(0.0, f64::max)),
                memory(line.iter().map(|case| case.memory_kib).fold(0, u64::max)),
                paint(FAINT, clip(&escape_line(remark), REMARK_COLUMNS)),
            ]);
        }
    }
    table.render(2)
}

/// The groups, where they give points: otherwise the cases have said it all.
fn groups(result: &SubmissionResult) -> String {
    if result.cases.is_empty() || result.groups.iter().all(|group| group.score.is_none()) {
        return String::new();
    }
    let mut table = Table::new(&["", "group", ">score"]);
    for group in &result.groups {
        let verdict = group.verdict.map_or_else(|| paint(FAINT, "-"), style::verdict);
        table.row([verdict, escape_line(&group.name), summary::score(group.score, group.max_score)]);
    }
    table.render(2)
}

pub(super) const INTERACTION: &str = "interaction (< given, > printed)";

/// Why one case failed, and the evidence.
pub(crate) fn failure(case: &CaseResult) -> String {
    let name = paint(style::of_verdict(case.verdict), format!("{}:", escape_line(&case.name)));
    format!("  {name} {}\n{}", why(case), evidence(case))
}

/// Its message, with any further lines indented.
pub(super) fn why(case: &CaseResult) -> String {
    escape(case.message.as_deref().unwrap_or(case.verdict.meaning())).trim_end().replace('\n', "\n    ")
}

pub(super) fn evidence(case: &CaseResult) -> String {
    let mut text = String::new();
    if let Some(evidence) = &case.evidence {
        let [input, interaction, (diff_title, _), expected, output, stderr] = exhibits(evidence);
        // A transcript has shown these in full.
        let plain =
            |(title, text)| if case.transcript.is_some() { String::new() } else { style::block(title, &escape(text)) };
        let diff = style::block(diff_title, &style::diff(&escape(&evidence.diff)));
        text.extend([plain(input), plain(interaction), diff, plain(expected), plain(output), plain(stderr)]);
    }
    text
}

/// The transcript of a case under its name, if it has one.
fn whole_run(case: &CaseResult) -> Option<String> {
    let blocks = transcript(case.transcript.as_ref()?, true);
    Some(format!("  {} {}\n{blocks}", style::verdict(case.verdict), escape_line(&case.name)))
}

fn transcript(Transcript { input, expected, output, stderr, interaction }: &Transcript, is_whole: bool) -> String {
    let output = if output.is_empty() && interaction.is_empty() { "(nothing)" } else { output };
    let shown = |text| if is_whole { escape(text) } else { excerpt(text, UNANSWERED_LINES, UNANSWERED_COLUMNS) };
    [
        ("input", input.as_str()),
        (INTERACTION, interaction),
        ("expected", expected),
        ("printed", output),
        ("stderr", stderr),
    ]
    .map(|(title, text)| style::block(title, &shown(text)))
    .concat()
}

/// The runs of `name` on inputs that have no answer.
pub(crate) fn unanswered(name: &str, runs: &[CaseResult], is_whole: bool) -> String {
    let run = |run: &CaseResult| {
        let (word, what) = match &run.message {
            Some(message) => (style::verdict(run.verdict), escape_line(message)),
            None => (paint(NOTE, "RAN"), "there is no answer to compare with".to_owned()),
        };
        let used = paint(FAINT, format!("({}, {})", time(run.cpu_ms), memory(run.memory_kib)));
        let blocks = run.transcript.as_ref().map(|texts| transcript(texts, is_whole)).unwrap_or_default();
        let diagnosis = run.diagnosis.as_deref().map(super::diagnosis::render).unwrap_or_default();
        format!("\n{word} {} on {}: {what} {used}\n{blocks}{diagnosis}", escape_line(name), escape_line(&run.name))
    };
    runs.iter().map(run).collect()
}

/// Each piece of evidence with its title.
fn exhibits(evidence: &Evidence) -> [(&'static str, String); 6] {
    [
        ("input", evidence.input.clone()),
        (INTERACTION, evidence.interaction.clone()),
        ("difference (- expected, + printed)", spaced_diff(&evidence.diff)),
        ("expected", evidence.expected.clone()),
        ("printed", evidence.output.clone()),
        ("stderr", evidence.stderr.clone()),
    ]
}

fn last_line(result: &SubmissionResult) -> String {
    let used = match result.slowest_ms().zip(result.peak_kib()) {
        Some((ms, kib)) if result.verdict.is_accepted() => paint(FAINT, format!(" ({}, {})", time(ms), memory(kib))),
        _ => String::new(),
    };
    let words = escape_line(format!("{}: {}", result.name, conclusion(result)));
    format!("{} {words}{used}\n", style::verdict(result.verdict))
}

/// A suite for each submission, with a test for each case that ran, or for the build if none did.
pub(crate) fn suites(report: &JudgeReport) -> Vec<Suite> {
    let suite = |result: &SubmissionResult| {
        let mut tests: Vec<JunitCase> = result.cases.iter().map(case_test).collect();
        if tests.is_empty() {
            tests.push(test("build", result.verdict, result.message.as_deref()));
        } else if culprit(result).is_none() && (result.falls_short() || !result.verdict.is_accepted()) {
            tests.push(JunitCase::new("score", JunitStatus::Failed, conclusion(result)));
        }
        let skipped = |cases| format!("{} skipped after too many time-outs", count(cases, "case"));
        tests.extend(result.skipped.map(|cases| JunitCase::new("later cases", JunitStatus::Skipped, skipped(cases))));
        Suite { name: result.name.clone(), tests }
    };
    report.submissions.iter().map(suite).collect()
}

fn case_test(case: &CaseResult) -> JunitCase {
    let mut test = test(&case.name, case.verdict, case.message.as_deref());
    (test.time, test.is_warm) = (summary::duration(case.wall_ms), case.warm);
    test.detail.extend(case.diagnosis.iter().filter_map(|diagnosis| Some(diagnosis.headline()? + "\n")));
    for (title, text) in case.evidence.iter().flat_map(|evidence| exhibits(evidence)) {
        if !text.is_empty() {
            test.detail += &format!("\n{title}:\n{text}");
        }
    }
    test
}

fn test(name: &str, verdict: Verdict, message: Option<&str>) -> JunitCase {
    let status = match verdict {
        Verdict::Accepted => JunitStatus::Passed,
        Verdict::JudgeError => JunitStatus::Error,
        _ => JunitStatus::Failed,
    };
    let message = message.unwrap_or(verdict.meaning());
    JunitCase {
        detail: format!("{message}\n"),
        ..JunitCase::new(name, status, format!("{verdict}: {}", gist(message)))
    }
}

#[cfg(test)]
mod tests {
    use anstream::adapter::strip_str;
    use serde_json::json;

    use super::*;

    fn result(verdicts: &[&str]) -> SubmissionResult {
        let case = |(n, verdict): (usize, &&str)| {
            let failed = *verdict != "AC";
            json!({"name": format!("c{n}"), "verdict": verdict, "cpu_ms": n, "wall_ms": 1, "memory_kib": 2048,
                "message": failed.then_some("expected 1, found \x1b[2J"),
                "evidence": failed.then(|| json!({"input": "5\n", "diff": "-1\n+2\n", "stderr": ""}))})
        };
        let cases: Vec<_> = verdicts.iter().enumerate().map(case).collect();
        let passed = verdicts.iter().filter(|verdict| **verdict == "AC").count();
        let result = json!({"name": "a.py", "language": "python", "verdict": "WA", "passed": passed,
            "total": verdicts.len(), "score": null, "notes": [], "cases": cases});
        serde_json::from_value(result).unwrap()
    }

    #[test]
    fn the_first_failure_is_shown_in_full() {
        let expected = r"a.py  python
  AC  c0  0 ms  2 MiB
  WA  c1  1 ms  2 MiB
  WA  c2  2 ms  2 MiB  expected 1, found \x1b[2J

  c1: expected 1, found \x1b[2J
  input
  │ 5
  difference (- expected, + printed)
  │ - 1
  │ + 2

WA a.py: wrong answer on case c1, passed 1 of 3 cases
";
        assert_eq!(strip_str(&submission(&result(&["AC", "WA", "WA"]))).to_string(), expected);
    }

    #[test]
    fn hundreds_of_cases_fold_into_a_few_lines() {
        let text = strip_str(&cases(&result(&[["AC"; 150], ["WA"; 150]].concat()))).to_string();
        let expected = "  AC  c0 … c149    149 ms  2 MiB  the most of 150 cases
  WA  c150         150 ms  2 MiB
  WA  c151 … c299  299 ms  2 MiB  the most of 149 cases
";
        assert_eq!(text, expected);
    }
}
