//! Ordering names, ignoring junk files, and guessing the name that was meant.

use std::cmp::Ordering;

/// Orders `2` before `10` and ignores letter case. Only equal names compare equal.
pub(crate) fn natural_order(a: &str, b: &str) -> Ordering {
    fn key(name: &str) -> impl Iterator<Item = (u8, usize, &[u8])> {
        name.as_bytes().chunk_by(|x, y| x.is_ascii_digit() && y.is_ascii_digit()).map(|run| {
            if run[0].is_ascii_digit() {
                let digits = &run[run.iter().take_while(|digit| **digit == b'0').count()..];
                (b'0', digits.len(), digits)
            } else {
                (if run[0] == b'/' { 0 } else { run[0].to_ascii_lowercase() }, 0, &[][..])
            }
        })
    }
    key(a).cmp(key(b)).then_with(|| a.cmp(b))
}

/// Whether a file or folder of this name was left by a system, an editor or a tool.
pub(crate) fn is_junk(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    name.starts_with('.')
        || name.starts_with("~$")
        || name.starts_with("tempcoderunnerfile.")
        || (name.starts_with('#') && name.ends_with('#'))
        || ["~", ".bak", ".swp", ".orig", ":zone.identifier"].iter().any(|end| name.ends_with(end))
        || ["__macosx", "thumbs.db", "desktop.ini"].contains(&name.as_str())
        || ["__pycache__", "site-packages", "node_modules", "cmakefiles"].contains(&name.as_str())
}

/// The one of `known` that `typed` is most likely a typo for.
pub(crate) fn suggest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    /// Jaro similarity above which clap, too, suggests a name.
    const CLOSE: f64 = 0.7;
    let typed = typed.to_lowercase();
    let likeness = |name: &str| {
        // A whole word of a name, as `score` is of `max_score`, is close however far in it starts.
        let is_word = typed.len() > 2 && name.split(['_', '-', '.']).any(|word| word == typed);
        strsim::jaro(&typed, name).max(if is_word { 0.8 + 0.2 * typed.len() as f64 / name.len() as f64 } else { 0.0 })
    };
    let edits = |name: &str| strsim::levenshtein(&typed, name);
    known
        .into_iter()
        .map(|name| (likeness(&name.to_lowercase()), name))
        .filter(|(likeness, _)| *likeness > CLOSE)
        .min_by(|a, b| b.0.total_cmp(&a.0).then_with(|| edits(a.1).cmp(&edits(b.1))))
        .map(|(_, name)| name)
}

/// Says that `typed` is no known `kind` of thing, and what was probably meant or else what is known.
pub(crate) fn unknown(kind: &str, typed: &str, known: &[&str]) -> String {
    let shown = super::clip(typed, 60);
    match suggest(typed, known.iter().copied()) {
        Some(meant) => format!("unknown {kind} `{shown}`; did you mean `{meant}`?"),
        None => format!("unknown {kind} `{shown}`; expected one of: {}", known.join(", ")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_sort_by_value() {
        let mut names = ["10", "b", "2", "A10", "a-1", "a/9", "a9", "02"];
        names.sort_by(|a, b| natural_order(a, b));
        assert_eq!(names, ["02", "2", "10", "a/9", "a-1", "a9", "A10", "b"]);
    }

    #[test]
    fn only_close_names_are_suggested() {
        assert_eq!(suggest("time_limt", ["memory_limit", "time_limit"]), Some("time_limit"));
        assert_eq!(suggest("score", ["scoring", "score_aggregation", "max_score"]), Some("max_score"));
        assert_eq!(suggest("zzz", ["memory_limit", "time_limit"]), None);
    }
}
