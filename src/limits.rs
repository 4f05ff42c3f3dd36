//! Limits on a run, the judges whose allowances we know, and how times and sizes are written.

use std::time::Duration;

use serde::{Deserialize, Serialize};

pub(crate) const KIB: u64 = 1 << 10;
pub(crate) const MIB: u64 = 1 << 20;
pub(crate) const GIB: u64 = 1 << 30;

/// A run may go on to this many times its time limit, since a busy machine adds to CPU time too.
pub(crate) const OVERRUN: f64 = 1.5;

/// Far beyond any use, and small enough that no allowance can overflow.
const LONGEST: Duration = Duration::from_secs(366 * 24 * 3600);
const LARGEST: u64 = 1 << 44;

/// What one run of a submission may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct Limits {
    /// CPU time, user and system, over all threads.
    pub(crate) time: Duration,
    /// Peak resident memory in bytes.
    pub(crate) memory: u64,
    /// Bytes of output. When unstated: 64 MiB or twice the expected output, whichever is larger.
    pub(crate) output: Option<u64>,
}

impl Default for Limits {
    fn default() -> Self {
        Self { time: Duration::from_secs(2), memory: 256 * MIB, output: None }
    }
}

impl Limits {
    /// The output limit for a case whose answer has `expected` bytes.
    pub(crate) fn output_for(&self, expected: u64) -> u64 {
        self.output.unwrap_or((64 * MIB).max(expected.saturating_mul(2)))
    }
}

/// A judge whose compiler flags and per-language allowances apply.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Rules {
    /// Baekjoon: defines ONLINE_JUDGE, and gives most languages more time and memory than C++.
    Boj,
    /// SW Expert Academy: five times the time for Python.
    Swea,
    /// ICPC: the same limits for every language, and PyPy for Python where it is installed.
    Icpc,
    /// AtCoder: defines ONLINE_JUDGE and ATCODER.
    Atcoder,
    /// Codeforces: defines ONLINE_JUDGE.
    Codeforces,
    /// The Korean Olympiad in Informatics on testcase.ac: as boj, with the same limits for every language.
    Koi,
    /// No judge's rules, whatever the problem's format brings.
    None,
}

impl Rules {
    /// The name that `--rules` takes.
    pub fn name(self) -> &'static str {
        match self {
            Self::Boj => "boj",
            Self::Swea => "swea",
            Self::Icpc => "icpc",
            Self::Atcoder => "atcoder",
            Self::Codeforces => "codeforces",
            Self::Koi => "koi",
            Self::None => "none",
        }
    }
}

/// Splits `1.5 s` into a positive number and its lower-case unit.
fn quantity(text: &str) -> Option<(f64, String)> {
    let text = text.trim();
    let end = text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len());
    let number: f64 = text[..end].parse().ok()?;
    (number > 0.0).then(|| (number, text[end..].trim().to_ascii_lowercase()))
}

/// Reads `2`, `1.5s`, `500ms`, `3m` or `1h`. A bare number is seconds.
pub(crate) fn parse_duration(text: &str) -> Result<Duration, String> {
    let wrong = || "expected a time above zero, such as 2, 1.5s, 500ms or 3m".to_owned();
    let (number, unit) = quantity(text).ok_or_else(wrong)?;
    let seconds = match unit.as_str() {
        "" | "s" | "sec" => number,
        "ms" => number / 1000.0,
        "m" | "min" => number * 60.0,
        "h" => number * 3600.0,
        _ => return Err(wrong()),
    };
    match Duration::try_from_secs_f64(seconds) {
        Ok(time) if time < Duration::from_millis(1) => Err("the shortest time is 1ms".into()),
        Ok(time) if time <= LONGEST => Ok(time),
        _ => Err("the longest time is a year".into()),
    }
}

/// Reads `256`, `64KiB`, `256MB` or `1GiB`. A bare number is MiB, and as on judges MB means MiB.
pub(crate) fn parse_size(text: &str) -> Result<u64, String> {
    let wrong = || "expected a size above zero, such as 256 (MiB), 64KiB or 1GiB".to_owned();
    let (number, unit) = quantity(text).ok_or_else(wrong)?;
    let scale = match unit.as_str() {
        "b" => 1,
        "k" | "kb" | "kib" => KIB,
        "" | "m" | "mb" | "mib" => MIB,
        "g" | "gb" | "gib" => GIB,
        _ => return Err(wrong()),
    };
    match (number * scale as f64) as u64 {
        0 => Err(wrong()),
        bytes if bytes > LARGEST => Err("the largest size is 16384GiB".into()),
        bytes => Ok(bytes),
    }
}

/// Reads the error that is allowed in a number, such as `1e-6`.
pub(crate) fn parse_tolerance(text: &str) -> Result<f64, String> {
    let tolerance = text.trim().parse().ok().filter(|number: &f64| number.is_finite() && *number >= 0.0);
    tolerance.ok_or_else(|| "expected a number that is not negative, such as 1e-6".into())
}

/// Milliseconds as reports give them: to the microsecond.
pub(crate) fn millis(time: Duration) -> f64 {
    time.as_micros() as f64 / 1000.0
}

/// At most `places` decimals, without trailing zeros.
fn short(number: f64, places: usize) -> String {
    let text = format!("{number:.places$}");
    text.trim_end_matches('0').trim_end_matches('.').to_owned()
}

/// `0.8 ms`, `120 ms`, `1.25 s`.
pub(crate) fn show_duration(time: Duration) -> String {
    match time.as_secs_f64() * 1000.0 {
        ms if ms < 10.0 => format!("{} ms", short(ms, 1)),
        ms if ms < 999.5 => format!("{ms:.0} ms"),
        ms => format!("{} s", short(ms / 1000.0, 2)),
    }
}

/// `12 B`, `3.4 MiB`, `256 MiB`.
pub(crate) fn show_size(bytes: u64) -> String {
    match [(GIB, "GiB"), (MIB, "MiB"), (KIB, "KiB")].iter().find(|(scale, _)| bytes >= *scale) {
        Some((scale, unit)) => format!("{} {unit}", short(bytes as f64 / *scale as f64, 1)),
        None => format!("{bytes} B"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_and_sizes_are_read_with_their_units() {
        assert_eq!(parse_duration("2"), Ok(Duration::from_secs(2)));
        assert_eq!(parse_duration(" 1.5 s"), Ok(Duration::from_millis(1500)));
        assert_eq!(parse_duration("500MS"), Ok(Duration::from_millis(500)));
        assert_eq!(parse_size("256"), Ok(256 * MIB));
        assert_eq!(parse_size("1GiB"), Ok(GIB));
    }

    #[test]
    fn senseless_quantities_are_refused() {
        for text in ["", "0", "-1", "nan", "inf", "1e9", "2 parsecs", "1.2.3", &"9".repeat(400)] {
            assert!(parse_duration(text).is_err(), "{text}");
            assert!(parse_size(text).is_err(), "{text}");
        }
    }

    #[test]
    fn quantities_are_shown_briefly() {
        let shown = [0, 800, 120_400, 10_000_000].map(|us| show_duration(Duration::from_micros(us)));
        assert_eq!(shown, ["0 ms", "0.8 ms", "120 ms", "10 s"]);
        assert_eq!([12, 1536, 100 * MIB].map(show_size), ["12 B", "1.5 KiB", "100 MiB"]);
    }
}
