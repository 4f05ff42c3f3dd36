//! Many submissions on the terminal, a row each, in the room that there is.

use super::style::{self, FAINT, paint};
use super::summary::{self, memory, time};
use super::table::Table;
use crate::judge::SubmissionResult;
use crate::text::{clip, escape_line};

/// Columns for a case's name and the start of its message, and for little more than the name.
const FAIR_REASON: usize = 40;
const LEAST_REASON: usize = 20;
const INDENT: &str = "    ";

/// Time and memory give way to the reason for a failure. If that is not enough, the reason gets a line of its own.
pub(crate) fn render(results: &[SubmissionResult], columns: usize) -> String {
    let score = if results.iter().any(|result| result.score.is_some()) { ">score" } else { "" };
    let folder = common_folder(results);
    let reason = |result, room| paint(FAINT, clip(&escape_line(summary::reason(result)), room));
    let table = |with_use: bool, room: Option<usize>| {
        let [time_title, memory_title] = if with_use { [">time", ">memory"] } else { [""; 2] };
        let mut table =
            Table::new(&["submission", "language", "verdict", ">passed", score, time_title, memory_title, ""]);
        for result in results {
            table.row([
                escape_line(&result.name[folder.len()..]),
                escape_line(result.language.as_deref().unwrap_or_default()),
                style::verdict(result.verdict),
                format!("{}/{}", result.passed, result.total),
                summary::score(result.score, result.max_score),
                result.slowest_ms().filter(|_| with_use).map(time).unwrap_or_default(),
                result.peak_kib().filter(|_| with_use).map(memory).unwrap_or_default(),
                room.map(|room| reason(result, room)).unwrap_or_default(),
            ]);
        }
        table
    };
    let room = |with_use| columns.saturating_sub(table(with_use, None).next_column());
    let is_needed = results.iter().any(|result| !result.verdict.is_accepted());
    let with_use = room(true) >= if is_needed { FAIR_REASON } else { 1 };
    let heading =
        if folder.is_empty() { String::new() } else { paint(FAINT, format!("in {}", escape_line(folder))) + "\n" };
    let footing = style::footnote("", summary::warm_note(results).filter(|_| with_use));
    if room(with_use) >= LEAST_REASON {
        return heading + &table(with_use, Some(room(with_use))).render(0) + &footing;
    }
    let below = results.iter().map(|result| reason(result, columns.saturating_sub(INDENT.len()).max(LEAST_REASON)));
    let below = [String::new()].into_iter().chain(below);
    let row = |(line, below): (&str, String)| match below.is_empty() {
        true => format!("{line}\n"),
        false => format!("{line}\n{INDENT}{below}\n"),
    };
    heading + &table(with_use, None).render(0).lines().zip(below).map(row).collect::<String>() + &footing
}

/// The folder that all of several submissions lie in, with its slash.
fn common_folder(results: &[SubmissionResult]) -> &str {
    let [first, _, ..] = results else { return "" };
    let mut folders = first.name.rmatch_indices('/').map(|(at, _)| &first.name[..=at]);
    let holds =
        |folder: &str, result: &SubmissionResult| result.name.len() > folder.len() && result.name.starts_with(folder);
    folders.find(|folder| results.iter().all(|result| holds(folder, result))).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use anstream::adapter::strip_str;
    use serde_json::json;

    use super::*;

    fn lines(names: &[&str], columns: usize) -> String {
        let result = |name| {
            let case = json!({"name": "c0", "verdict": "WA", "cpu_ms": 0, "wall_ms": 1, "memory_kib": 2048,
                "message": "expected 1, found \x1b[2J"});
            let result = json!({"name": name, "language": "python", "verdict": "WA", "passed": 0, "total": 1,
                "score": null, "notes": [], "cases": [case]});
            serde_json::from_value(result).unwrap()
        };
        strip_str(&render(&Vec::from_iter(names.iter().map(result)), columns)).to_string()
    }

    #[test]
    fn it_fits_the_terminal() {
        let heading = "submission  language  verdict  passed\n";
        assert!(lines(&["a.py"], 100).ends_with("0/1  0 ms   2 MiB  c0: expected 1, found \\x1b[2J\n"));
        assert_eq!(
            lines(&["a.py"], 60),
            format!("{heading}a.py        python    WA          0/1  c0: expected 1, foun…\n")
        );
        assert_eq!(
            lines(&["a.py"], 40),
            format!("{heading}a.py        python    WA          0/1\n    c0: expected 1, found \\x1b[2J\n")
        );
    }

    #[test]
    fn a_folder_that_holds_everyone_is_named_once() {
        let text = lines(&["hw/mon/a.py", "hw/monday/"], 60);
        assert!(
            text.starts_with("in hw/\nsubmission") && text.contains("\nmon/a.py ") && text.contains("\nmonday/ "),
            "{text}"
        );
    }
}
