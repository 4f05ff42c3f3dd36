//! From the facts of a run and its limits to a verdict. It runs nothing and reads no output.

use std::time::Duration;

use crate::limits::{Limits, show_duration, show_size};
use crate::program::Crash;
use crate::sandbox::{Cap, Caps, Exit, Facts};
use crate::verdict::Verdict;

/// A run may go on to this many times its limit, since a busy machine adds to CPU time too.
pub(crate) const OVERRUN: f64 = 1.5;
/// Covers the steps in which the kernel counts, for the shortest limits.
const SLACK: Duration = Duration::from_millis(50);
/// From this share of the limit on, a run is near it.
const NEAR: f64 = 0.9;
/// A run that met the wall-clock backstop with this share of the limit used was starved, not asleep.
const AWAKE: f64 = 0.1;
/// So much output at the time limit suggests a loop that prints.
const TALKATIVE: u64 = 1 << 20;

/// The points at which a run under `limits` is stopped.
pub(super) fn caps(limits: Limits, answer_size: u64) -> Caps {
    let usual = Caps::new(limits.time, limits.memory, limits.output_for(answer_size));
    Caps { cpu: limits.time.mul_f64(OVERRUN) + SLACK, ..usual }
}

/// Whether other work on the machine may have decided how this run ended. `partner` is the CPU time
/// of its interactor.
pub(super) fn is_doubtful(facts: &Facts, partner: Duration, limit: Duration) -> bool {
    match facts.broke {
        None => facts.cpu >= limit.mul_f64(NEAR),
        Some(Cap::Wall) => facts.cpu + partner >= limit.mul_f64(AWAKE),
        Some(_) => false,
    }
}

/// The verdict that a run has earned whatever it printed, and why. `None` if its output decides.
pub(super) fn failure(facts: &Facts, limits: Limits, caps: Caps, crash: &Crash) -> Option<(Verdict, String)> {
    let (time, memory) = (show_duration(limits.time), show_size(limits.memory));
    let printed = facts.stdout.size();
    // The limits come before the exit, because our own kill also looks like a crash.
    Some(match facts.broke {
        Some(Cap::Memory) => (Verdict::MemoryLimit, format!("used more than {memory} of memory")),
        Some(Cap::Output) if printed > caps.output => {
            (Verdict::OutputLimit, format!("printed more than {}", show_size(caps.output)))
        }
        Some(Cap::Output) => (Verdict::OutputLimit, "wrote too much to stderr or to a file".into()),
        Some(Cap::Disk) => (Verdict::OutputLimit, "wrote too much to its folder".into()),
        Some(Cap::Tasks) => (Verdict::RunTimeError, "started too many threads or processes".into()),
        Some(Cap::Cpu) if printed > TALKATIVE => (
            Verdict::TimeLimit,
            format!("still running past the limit of {time}, having printed {}", show_size(printed)),
        ),
        Some(Cap::Cpu) => (Verdict::TimeLimit, format!("still running past the limit of {time}")),
        _ if facts.cpu > limits.time => {
            (Verdict::TimeLimit, format!("took {}, over the limit of {time}", show_duration(facts.cpu)))
        }
        Some(Cap::Wall) => {
            let wall = show_duration(facts.wall);
            (Verdict::TimeLimit, format!("still waiting after {wall} on the clock: it sleeps, or is blocked"))
        }
        None if facts.exit == Exit::Code(0) => return None,
        None => match &crash.exception {
            Some(exception) if crash.out_of_memory => {
                (Verdict::MemoryLimit, format!("asked for more than {memory} of memory: {exception}"))
            }
            None if crash.out_of_memory => (Verdict::MemoryLimit, format!("asked for more than {memory} of memory")),
            Some(exception) => (Verdict::RunTimeError, format!("{exception}; {}", facts.exit)),
            None => (Verdict::RunTimeError, facts.exit.to_string()),
        },
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::Data;

    fn facts(exit: Exit, cpu_ms: u64, broke: Option<Cap>) -> Facts {
        let cpu = Duration::from_millis(cpu_ms);
        let (stdout, stderr) = (Data::default(), Vec::new());
        Facts { exit, cpu, wall: cpu, memory: 0, broke, stdout, stderr, redirected_input: None }
    }

    #[test]
    fn limits_are_tested_before_the_exit() {
        let limits = Limits::default();
        let verdict = |facts| failure(&facts, limits, caps(limits, 0), &Crash::default()).map(|(verdict, _)| verdict);
        let killed = Exit::Signal(9);
        assert_eq!(verdict(facts(Exit::Code(0), 2000, None)), None);
        assert_eq!(verdict(facts(Exit::Code(0), 2001, None)), Some(Verdict::TimeLimit));
        assert_eq!(verdict(facts(Exit::Code(1), 2001, None)), Some(Verdict::TimeLimit));
        assert_eq!(verdict(facts(killed, 5, None)), Some(Verdict::RunTimeError));
        assert_eq!(verdict(facts(killed, 5, Some(Cap::Wall))), Some(Verdict::TimeLimit));
        assert_eq!(verdict(facts(killed, 2500, Some(Cap::Memory))), Some(Verdict::MemoryLimit));
        assert_eq!(verdict(facts(Exit::Code(0), 5, Some(Cap::Output))), Some(Verdict::OutputLimit));
    }

    #[test]
    fn only_runs_near_the_limit_or_starved_are_doubtful() {
        let doubtful =
            |cpu_ms, broke| is_doubtful(&facts(Exit::Code(0), cpu_ms, broke), Duration::ZERO, Duration::from_secs(1));
        assert_eq!([doubtful(800, None), doubtful(950, None), doubtful(1400, None)], [false, true, true]);
        assert_eq!([doubtful(1, Some(Cap::Wall)), doubtful(500, Some(Cap::Wall))], [false, true]);
        assert!(!doubtful(1600, Some(Cap::Cpu)));
    }
}
