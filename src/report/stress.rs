//! What a stress run found: for the terminal, and as a JUnit suite.

use std::time::Duration;

use super::junit::{JunitCase, JunitStatus, Suite};
use super::style::{self, FAINT, GOOD, NOTE, STRONG, WARNING, paint};
use crate::limits::{show_duration, show_size};
use crate::stress::{AnswerSource, Counterexample, Reduction, StressReport, Tested};
use crate::text::{count, escape, escape_line, excerpt};
use crate::verdict::Verdict;

/// A counter-example is shown whole if it fits in this.
const LINES: usize = 40;
const COLUMNS: usize = 160;
/// Outputs of up to this many lines are shown whole, and longer ones as a diff.
const SHORT_OUTPUT: usize = 8;

/// The line that opens a run.
pub(crate) fn heading(problem: &str, seed: u64) -> String {
    format!("{}  seed {seed}\n", paint(STRONG, escape_line(problem)))
}

/// The description that was inferred from `sources`.
pub(crate) fn inferred(description: &str, sources: &str) -> String {
    let legend = if description.contains('?') { " (? marks a guess; later inputs go wider)" } else { "" };
    let title = format!("the input, as inferred from {}{legend}", escape_line(sources));
    format!("\n{}", style::block(&title, &escape(description)))
}

/// A whole report, as the run itself showed it.
pub(crate) fn whole(report: &StressReport) -> String {
    let findings = report.tested.iter().map(|tested| {
        let failure = failure_of(report, tested);
        finding(tested, failure) + &failure.or(tested.doubtful.as_ref()).map(diagnosis).unwrap_or_default()
    });
    let description = report.description.as_ref().map(|text| inferred(text, "the problem"));
    heading(&report.problem, report.seed) + &description.unwrap_or_default() + &findings.collect::<String>()
}

fn failure_of<'a>(report: &'a StressReport, tested: &Tested) -> Option<&'a Counterexample> {
    report.failures.iter().find(|failure| failure.name == tested.name)
}

/// Why it fails, as far as that is known.
pub(crate) fn diagnosis(failure: &Counterexample) -> String {
    failure.diagnosis.as_ref().map(|diagnosis| format!("\n{}", super::diagnosis::render(diagnosis))).unwrap_or_default()
}

/// Whether a report would cut this input short.
pub(crate) fn is_too_large(input: &str) -> bool {
    input.lines().count() > LINES || input.lines().any(|line| line.len() > COLUMNS)
}

/// All about one thing under test, but for its diagnosis.
pub(crate) fn finding(tested: &Tested, failure: Option<&Counterexample>) -> String {
    let name = escape_line(&tested.name);
    let notes: String = tested.notes.iter().map(note).collect();
    let time = show_duration(seconds(tested));
    if let Some(slowest) = &tested.slowest {
        return around_slowest(tested, failure, &(notes + &super::slowest::render(slowest)));
    }
    if let (None, Some(doubtful)) = (failure, &tested.doubtful) {
        let (word, inputs) = (paint(WARNING, "UNSURE"), count(tested.inputs, "input"));
        let doubt =
            format!("It gets {} on one that is far from them, and that may well not be valid:", doubtful.verdict);
        return format!(
            "\n{word} {name}: no failure in {inputs} near the samples\n{notes}  {doubt}\n{}",
            details(doubtful, tested)
        );
    }
    let Some(failure) = failure else {
        let rate = (tested.seconds > 0.0).then(|| format!(", {:.0} a second", tested.inputs as f64 / tested.seconds));
        let pace = paint(FAINT, format!("({time}{})", rate.unwrap_or_default()));
        let (word, doubt) = match tested.shows_little() {
            true => (
                paint(WARNING, "UNSURE"),
                format!(
                    "  {} so few inputs show little; {}\n",
                    paint(WARNING, "warning:"),
                    if tested.undecided > tested.compared() {
                        "to judge other right answers, give --checker FILE"
                    } else {
                        "try a longer --time or a larger --count"
                    }
                ),
            ),
            false => (paint(GOOD, "OK"), String::new()),
        };
        let (inputs, skips) = (count(tested.inputs, "input"), skips(tested).iter().map(note).collect::<String>());
        let largest = if tested.largest_bytes > 0 {
            format!(" of up to {}", show_size(tested.largest_bytes))
        } else {
            String::new()
        };
        let answers = match (tested.answers, &tested.peer) {
            (AnswerSource::None, _) => note(
                &"answers were not compared, as there is no reference (--ref FILE): only crashes and limits count"
                    .into(),
            ),
            (AnswerSource::Checker, _) => {
                note(&"there is no reference, so the checker alone judged the outputs".into())
            }
            (_, Some(peer)) => {
                note(&format!("there is no reference: its outputs agree with {peer}, and both may be wrong"))
            }
            _ => String::new(),
        };
        return format!("\n{word} {name}: no failure in {inputs}{largest} {pace}\n{doubt}{answers}{skips}{notes}");
    };
    let (verdict, meaning) = (style::verdict(failure.verdict), failure.verdict.meaning());
    let Some(index) = failure.index else {
        return format!("\n{verdict} {name}: {meaning}\n{notes}{}", style::block("why", &escape(&failure.message)));
    };
    let meaning = match tested.peer.as_ref().filter(|_| failure.verdict == Verdict::WrongAnswer) {
        Some(peer) => format!("one of the two is wrong, as it disagrees with {}", escape_line(peer)),
        None => meaning.to_owned(),
    };
    let found = paint(FAINT, format!("(found in {time})"));
    let unconfirmed = if failure.confirmed || failure.generated.is_some() {
        String::new()
    } else {
        format!(", {}", paint(WARNING, "unconfirmed"))
    };
    format!(
        "\n{verdict} {name}: {meaning} on generated input #{index}{unconfirmed} {found}\n{notes}{}",
        details(failure, tested)
    )
}

/// The verdict of a search for the slowest input, above `body`.
fn around_slowest(tested: &Tested, failure: Option<&Counterexample>, body: &str) -> String {
    let (name, inputs) = (escape_line(&tested.name), count(tested.inputs, "input"));
    let time = paint(FAINT, format!("({})", show_duration(seconds(tested))));
    let Some(found) = failure.or(tested.doubtful.as_ref()) else {
        let (word, largest) = (paint(GOOD, "OK"), show_size(tested.largest_bytes));
        return format!(
            "\n{word} {name}: within its limits on {inputs} of up to {largest}; answers were not compared {time}\n{body}"
        );
    };
    let (word, doubt) = match failure {
        Some(_) => (style::verdict(found.verdict), ""),
        None => (paint(WARNING, "UNSURE"), " on an input far larger than the samples,"),
    };
    let (meaning, message) = (found.verdict.meaning(), escape(&found.message));
    let (stderr, guesses) = (style::block("stderr", &escape(&found.stderr)), guesses(found));
    let replay = format!("  {} {}\n", paint(NOTE, "replay:"), escape_line(&found.replay));
    format!("\n{word} {name}: {meaning}{doubt} after {inputs} {time}\n  {message}\n{body}{stderr}{guesses}{replay}")
}

fn note(note: &String) -> String {
    format!("  {} {}\n", paint(NOTE, "note:"), escape_line(note))
}

/// All that follows the first line of a failure.
fn details(failure: &Counterexample, tested: &Tested) -> String {
    let exhibits = exhibits(failure, tested);
    let saved = failure
        .input_file
        .as_ref()
        .map(|file| format!("  {} {}\n", paint(NOTE, "the whole input:"), escape_line(file)));
    format!(
        "  {}\n\n{}\n{}{}  {} {}\n",
        escape(&failure.message).trim_end().replace('\n', "\n  "),
        exhibits.map(|(title, text)| style::block(&title, &text)).concat() + &saved.unwrap_or_default(),
        guesses(failure),
        failure.notes.iter().map(note).collect::<String>(),
        paint(NOTE, "replay:"),
        escape_line(&failure.replay),
    )
}

/// A line for each kind of input that did not count in full.
fn skips(tested: &Tested) -> Vec<String> {
    let kinds = [
        (
            if tested.answers == AnswerSource::None { 0 } else { tested.unanswered },
            "checked only for time and crashes, as the reference was too slow or failed",
        ),
        (tested.undecided, "not judged, as the output differs but may be right too"),
        (tested.dropped, "dropped, as the reference or the validator could not take them"),
    ];
    kinds
        .iter()
        .filter(|(number, _)| *number > 0)
        .map(|(number, what)| format!("{} {what}", count(*number, "input")))
        .collect()
}

/// What an unconfirmed failure rests on.
fn guesses(failure: &Counterexample) -> String {
    if failure.confirmed {
        return String::new();
    }
    let which = if failure.generated.is_some() { "the shrunk input" } else { "this input" };
    let guesses = if failure.guesses.is_empty() {
        "the description is inferred, and may lack a rule".into()
    } else {
        format!("it rests on these guesses: {}", escape_line(failure.guesses.join(", ")))
    };
    format!("  {} check {which} against the statement; {guesses}\n", paint(WARNING, "unconfirmed:"))
}

fn seconds(tested: &Tested) -> Duration {
    Duration::try_from_secs_f64(tested.seconds).unwrap_or_default()
}

/// Titles and escaped texts. An empty text is not shown.
fn exhibits(failure: &Counterexample, tested: &Tested) -> [(String, String); 8] {
    let [expected, printed, difference] = match &tested.peer {
        Some(peer) => {
            let (peer, own) = (escape_line(peer), escape_line(&tested.name));
            [format!("{peer} prints"), format!("{own} prints"), format!("difference (- {peer}, + {own})")]
        }
        None => ["expected", "printed", "difference (- expected, + printed)"].map(String::from),
    };
    let shown = |text: &str| if text.is_empty() { "(nothing)".to_owned() } else { excerpt(text, LINES, COLUMNS) };
    let is_long = |text: &str| text.lines().count() > SHORT_OUTPUT || text.lines().any(|line| line.len() > COLUMNS);
    let as_diff = !failure.diff.is_empty() && (is_long(&failure.expected) || is_long(&failure.actual));
    // What is said to an interactor is in the interaction, and such a problem expects no output.
    let printed_matters =
        !failure.actual.is_empty() || (failure.verdict == Verdict::WrongAnswer && !failure.expected.is_empty());
    let only_if = |wanted: bool, text: String| if wanted { text } else { String::new() };
    [
        (
            input_title(failure),
            if failure.input_file.is_some() {
                excerpt(&failure.input, SHORT_OUTPUT, COLUMNS)
            } else {
                shown(&failure.input)
            },
        ),
        (super::judge::INTERACTION.into(), escape(&failure.interaction)),
        (expected, only_if(!as_diff && !failure.expected.is_empty(), shown(&failure.expected))),
        (printed, only_if(!as_diff && printed_matters && failure.interaction.is_empty(), shown(&failure.actual))),
        (difference, only_if(as_diff, style::diff(&escape(&failure.diff)))),
        ("stderr".into(), escape(&failure.stderr)),
        (
            "the smallest input from the generator that fails".into(),
            failure.generated.as_deref().map(shown).unwrap_or_default(),
        ),
        ("why that is the answer".into(), escape(failure.explanation.as_deref().unwrap_or_default())),
    ]
}

fn input_title(failure: &Counterexample) -> String {
    let (from, to) = (show_size(failure.first_bytes), show_size(failure.input.len() as u64));
    let sizes = if from == to { String::new() } else { format!(" from {from} to {to}") };
    match failure.reduction {
        Reduction::None => "input".into(),
        Reduction::Shrunk => format!("input, shrunk{sizes}"),
        Reduction::Unfinished => format!("input, partly shrunk{sizes}"),
        Reduction::Generated => "input, the smallest generated one that fails".into(),
    }
}

/// One suite, with a test for each thing under test.
pub(crate) fn suites(report: &StressReport) -> Vec<Suite> {
    let test = |tested: &Tested| {
        let certain = failure_of(report, tested);
        let test = match certain.or(tested.doubtful.as_ref()) {
            None => JunitCase::new(&tested.name, JunitStatus::Passed, ""),
            Some(failure) => {
                let Counterexample { verdict, message, input, expected, actual, replay, .. } = failure;
                let [input, expected, actual] = [input, expected, actual].map(|text| excerpt(text, LINES, COLUMNS));
                let detail = format!("{message}\ninput:\n{input}\nexpected:\n{expected}\nprinted:\n{actual}\n{replay}");
                let (status, doubt) = match certain {
                    Some(_) => (JunitStatus::Failed, if failure.confirmed { "" } else { ", unconfirmed" }),
                    None => (JunitStatus::Skipped, ", unsure: the input is far from the samples"),
                };
                JunitCase { detail, ..JunitCase::new(&tested.name, status, format!("{}{doubt}", verdict.meaning())) }
            }
        };
        JunitCase { time: seconds(tested), ..test }
    };
    let name = format!("stress {} --seed {}", report.problem, report.seed);
    vec![Suite { name, tests: report.tested.iter().map(test).collect() }]
}
