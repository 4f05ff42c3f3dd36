//! What `verify` found: for the terminal, as JUnit suites, and as the results for a page.

use serde::Serialize;

use super::junit::{self, JunitCase, Suite};
use super::style::{self, BAD, FAINT, GOOD, NOTE, STRONG, WARNING, paint};
use super::summary::{self, gist, memory, spaced_diff, time};
use super::table::Table;
use crate::judge::{JudgeReport, SCHEMA, SubmissionResult};
use crate::text::{clip, count, escape, escape_line};
use crate::verify::{CheckError, CheckOutcome, ExampleResult, Status, Verification};

/// One mistake often breaks many cases alike.
const ERRORS_SHOWN: usize = 3;
const REMARK_COLUMNS: usize = 70;
const GROUP_COLUMNS: usize = 10;

/// The JSON document.
#[derive(Serialize)]
pub(crate) struct VerifyReport {
    schema: u32,
    pub(crate) status: Status,
    pub(crate) problems: Vec<Verification>,
}

impl VerifyReport {
    pub(crate) fn new(problems: Vec<Verification>) -> Self {
        Self { schema: SCHEMA, status: problems.iter().map(|one| one.status).max().unwrap_or_default(), problems }
    }
}

fn word(status: Status) -> String {
    match status {
        Status::Passed => paint(GOOD, "ok"),
        Status::Skipped => paint(WARNING, "skipped"),
        Status::Failed => paint(BAD, "FAILED"),
        Status::Error => paint(BAD.invert(), "ERROR"),
    }
}

/// All about one problem.
pub(crate) fn problem(found: &Verification) -> String {
    let limits = found.time_limit_ms.zip(found.memory_limit_kib);
    let limits = limits.map(|(ms, kib)| format!("  {}, {}, {}", count(found.cases, "case"), time(ms), memory(kib)));
    let heading =
        format!("{}{}\n", paint(STRONG, escape_line(&found.problem)), paint(FAINT, limits.unwrap_or_default()));
    let remark = |style, kind, text: &String| format!("  {} {}\n", paint(style, kind), escape_line(text));
    let notes: String = found.notes.iter().map(|note| remark(NOTE, "note:", note)).collect();

    let mut checks = Table::new(&["", "", ""]);
    for check in &found.checks {
        checks.row([
            word(check.status),
            check.name.into(),
            escape_line(check.message.lines().next().unwrap_or_default()),
        ]);
    }
    let mut parts = vec![heading + &notes + &checks.render(2), submissions(&found.submissions)];
    parts.extend(found.checks.iter().map(errors));
    parts.extend(found.submissions.iter().filter(|tried| tried.status > Status::Passed).map(miss));
    parts.push(found.warnings.iter().map(|warning| remark(WARNING, "warning:", warning)).collect());
    parts.retain(|part| !part.is_empty());
    parts.join("\n")
}

fn indented(text: &str) -> String {
    escape(text.trim_end()).replace('\n', "\n    ")
}

fn errors(check: &CheckOutcome) -> String {
    let title = paint(BAD, format!("{}:", check.name));
    let one = |error: &CheckError| {
        let diff = style::block("difference (- stored, + made)", &style::diff(&escape(&error.diff)));
        format!("  {title} {}\n{diff}", indented(&error.message))
    };
    let mut text: String = check.errors.iter().take(ERRORS_SHOWN).map(one).collect();
    if check.errors.len() > ERRORS_SHOWN {
        text += &format!("  {title} and {} more; --json lists all\n", check.errors.len() - ERRORS_SHOWN);
    }
    if check.message.trim_end().contains('\n') {
        text += &format!("  {title} {}\n", indented(&check.message));
    }
    text
}

/// A row for each submission, and a column for each group.
fn submissions(all: &[ExampleResult]) -> String {
    let results = || all.iter().filter_map(|tried| tried.result.as_ref());
    let groups = results().next().map(|result| result.groups.as_slice()).unwrap_or_default();
    let short =
        |name: &str| clip(&escape_line(name.rsplit('/').next().unwrap_or(name).trim_start_matches('>')), GROUP_COLUMNS);
    let groups: Vec<String> = groups.iter().map(|group| short(&group.name)).collect();
    let score = if results().any(|result| result.score.is_some()) { ">score" } else { "" };
    let titles = ["", "submission", "verdict"].into_iter().chain(groups.iter().map(String::as_str));
    let mut table = Table::new(&titles.chain([score, ">time", ""]).collect::<Vec<_>>());
    for tried in all {
        let mut row = vec![word(tried.status), escape_line(&tried.name)];
        row.extend(tried.result.as_ref().map_or_else(|| vec![String::new(); groups.len() + 3], cells));
        let stop = tried.result.as_ref().filter(|result| result.score.is_none()).and_then(summary::culprit);
        let reason = tried.reason.as_deref().filter(|_| tried.status <= Status::Passed);
        let remark = reason.map(brief).or(stop.map(|case| case.name.as_str())).unwrap_or_default();
        row.push(paint(FAINT, clip(&escape_line(remark), REMARK_COLUMNS)));
        table.row(row);
    }
    if all.is_empty() { String::new() } else { table.render(2) + &style::footnote("  ", summary::warm_note(results())) }
}

/// The first clause, since a row has no room for a list of what is known or was tried.
fn brief(reason: &str) -> &str {
    gist(reason).split([':', '(']).next().unwrap_or_default().trim_end()
}

fn cells(result: &SubmissionResult) -> Vec<String> {
    let groups = result.groups.iter().map(|group| match (group.verdict, group.score) {
        (None, _) => paint(FAINT, "-"),
        (Some(verdict), Some(score)) if score != 0.0 => paint(style::of_verdict(verdict), summary::points(score)),
        (Some(verdict), _) => style::verdict(verdict),
    });
    let last = [summary::score(result.score, result.max_score), result.slowest_ms().map(time).unwrap_or_default()];
    [style::verdict(result.verdict)].into_iter().chain(groups).chain(last).collect()
}

/// How a submission missed what was expected of it.
fn miss(tried: &ExampleResult) -> String {
    let name = paint(BAD, escape_line(&tried.name) + ":");
    let mut text = format!("  {name} {}\n", indented(tried.reason.as_deref().unwrap_or_default()));
    if let Some(result) = &tried.result {
        text.extend(result.notes.iter().map(|note| format!("  {} {}\n", paint(NOTE, "note:"), escape_line(note))));
        text.extend(result.message.iter().map(|message| style::block("the compiler says", &escape(message))));
        text.extend(
            result.cases.iter().filter(|case| Some(&case.name) == tried.culprit.as_ref()).map(super::judge::failure),
        );
    }
    text
}

/// One line for each problem.
pub(crate) fn overview(problems: &[Verification]) -> String {
    let mut table =
        Table::new(&["problem", ">cases", ">checks", ">submissions", ">skipped", ">warnings", ">time", "result"]);
    for found in problems {
        let checks: Vec<Status> = found.checks.iter().map(|check| check.status).collect();
        let submissions: Vec<Status> = found.submissions.iter().map(|tried| tried.status).collect();
        let number = |all: &[Status], status| all.iter().filter(|own| **own == status).count();
        let share =
            |all: &[Status]| format!("{}/{}", number(all, Status::Passed), all.len() - number(all, Status::Skipped));
        let noticed = |number: usize| if number == 0 { "0".into() } else { paint(WARNING, number) };
        table.row([
            escape_line(&found.problem),
            found.cases.to_string(),
            share(&checks),
            share(&submissions),
            noticed(number(&checks, Status::Skipped) + number(&submissions, Status::Skipped)),
            noticed(found.warnings.len()),
            format!("{:.1} s", found.seconds),
            word(found.status),
        ]);
    }
    table.render(0)
}

/// A suite for each problem, with a test for each check and each submission.
pub(crate) fn suites(report: &VerifyReport) -> Vec<Suite> {
    let test = |name: &str, status, message: &str, detail| {
        let status = match status {
            Status::Passed => junit::JunitStatus::Passed,
            Status::Skipped => junit::JunitStatus::Skipped,
            Status::Failed => junit::JunitStatus::Failed,
            Status::Error => junit::JunitStatus::Error,
        };
        JunitCase { detail, ..JunitCase::new(name, status, gist(message)) }
    };
    let of_check = |check: &CheckOutcome| {
        let errors = check.errors.iter().map(|error| format!("\n{}\n{}", error.message, spaced_diff(&error.diff)));
        test(check.name, check.status, &check.message, check.message.clone() + &errors.collect::<String>())
    };
    let of_submission = |tried: &ExampleResult| {
        let detail = tried.result.as_ref().map(summary::reason).unwrap_or_default();
        let ms = tried.result.iter().flat_map(|result| &result.cases).map(|case| case.wall_ms).sum();
        let test = test(&tried.name, tried.status, tried.reason.as_deref().unwrap_or_default(), detail);
        let is_warm = tried.result.iter().flat_map(|result| &result.cases).any(|case| case.warm);
        JunitCase { time: summary::duration(ms), is_warm, ..test }
    };
    let suite = |found: &Verification| Suite {
        name: found.problem.clone(),
        tests: found.checks.iter().map(of_check).chain(found.submissions.iter().map(of_submission)).collect(),
    };
    report.problems.iter().map(suite).collect()
}

/// The submissions' results as one report, with all else that was found among its notes.
pub(crate) fn as_judged(report: &VerifyReport) -> JudgeReport {
    let (mut notes, mut submissions) = (Vec::new(), Vec::new());
    for found in &report.problems {
        let start = if report.problems.len() > 1 { format!("{}/", found.problem) } else { String::new() };
        let mut note = |name: &str, status, text: &str| {
            notes.push(format!("{start}{name}: {}: {text}", anstream::adapter::strip_str(&word(status))));
        };
        for check in &found.checks {
            note(check.name, check.status, &check.message);
            check.errors.iter().for_each(|error| note(check.name, check.status, &error.message));
        }
        for tried in &found.submissions {
            tried.reason.iter().for_each(|reason| note(&tried.name, tried.status, reason));
            submissions.extend(tried.result.clone().map(|mut result| {
                let names = result.cases.iter_mut().map(|case| &mut case.name);
                names.chain([&mut result.name]).for_each(|name| name.insert_str(0, &start));
                result
            }));
        }
        notes.extend(found.notes.iter().chain(&found.warnings).map(|text| format!("{}: {text}", found.problem)));
    }
    let problem = report.problems.iter().map(|found| found.problem.as_str()).collect::<Vec<_>>().join(", ");
    let isolation = report.problems.first().map(|found| found.isolation.clone()).unwrap_or_default();
    JudgeReport::new(problem, isolation, notes, submissions)
}
