//! From the result of a run and its limits to a verdict. It runs nothing and reads no output.

use std::time::Duration;

use crate::build::Crash;
use crate::limits::{Limits, OVERRUN, show_duration, show_size};
use crate::sandbox::{Exit, LimitKind, Refusal, ResourceLimits, RunResult};
use crate::text::escape_line;
use crate::verdict::Verdict;

/// Covers the steps in which the kernel counts, for the shortest limits.
const SLACK: Duration = Duration::from_millis(50);
/// From this share of the limit on, a run is near it.
const NEAR: f64 = 0.9;
/// A run that met the wall-clock backstop with this share of the limit used was starved, not asleep.
const AWAKE: f64 = 0.1;
/// A run that is stopped for time with this much surplus output is taken for a loop that prints.
const SURPLUS: u64 = 1 << 20;

/// The points at which a run under `limits` is stopped.
pub(super) fn run_limits(limits: Limits, answer_size: u64) -> ResourceLimits {
    let usual = ResourceLimits::new(limits.time, limits.memory, limits.output_for(answer_size));
    ResourceLimits { cpu: limits.time.mul_f64(OVERRUN) + SLACK, ..usual }
}

/// Whether other work on the machine may have decided how this run ended. `partner` is the CPU time
/// of its interactor.
pub(super) fn is_doubtful(run_result: &RunResult, partner: Duration, limit: Duration) -> bool {
    match run_result.exceeded {
        None => run_result.cpu >= limit.mul_f64(NEAR),
        Some(LimitKind::Wall) => run_result.cpu + partner >= limit.mul_f64(AWAKE),
        Some(_) => false,
    }
}

/// Whether a run that ended by itself spent more than `limit` on the clock, and was not just waiting for a core.
pub(super) fn has_overslept(run_result: &RunResult, limit: Duration) -> bool {
    run_result.exceeded.is_none() && run_result.wall > limit && run_result.cpu < run_result.wall.mul_f64(AWAKE)
}

/// The verdict that a run has earned whatever it printed, and why. `None` if its output decides.
/// `expected` is the size of a right output, where that is known.
pub(super) fn failure(
    run_result: &RunResult,
    (limits, run_limits): (Limits, ResourceLimits),
    expected: Option<u64>,
    crash: &Crash,
) -> Option<(Verdict, String)> {
    if run_result.exceeded.is_none() && run_result.cpu <= limits.time && run_result.exit == Exit::Code(0) {
        return None;
    }
    let (time, memory) = (show_duration(limits.time), show_size(limits.memory));
    let printed = run_result.stdout.size();
    // Printing line by line is too slow ever to reach the large default limit. A stated one is kept to.
    let is_endless = |size: u64, due: Option<u64>| match limits.output {
        Some(limit) => size > limit,
        None => due.is_some_and(|due| size > due.saturating_mul(2) + SURPLUS),
    };
    let endless = |what: &str, size| {
        (Verdict::OutputLimit, format!("still {what} past the time limit of {time}, {} so far", show_size(size)))
    };
    // The limits come before the exit, because our own kill also looks like a crash.
    Some(match run_result.exceeded {
        Some(LimitKind::Memory) => (Verdict::MemoryLimit, format!("used more than {memory} of memory")),
        Some(LimitKind::Output) if printed > run_limits.output => {
            (Verdict::OutputLimit, format!("printed more than {}", show_size(run_limits.output)))
        }
        Some(LimitKind::Output) => (Verdict::OutputLimit, "wrote too much to stderr or to a file".into()),
        Some(LimitKind::Disk) => (Verdict::OutputLimit, "wrote too much to its folder".into()),
        Some(LimitKind::Tasks) => (Verdict::RunTimeError, "started too many threads or processes".into()),
        Some(LimitKind::Cpu) if is_endless(printed, expected) => endless("printing", printed),
        Some(LimitKind::Cpu) if is_endless(run_result.stderr_size, Some(0)) => {
            endless("writing to stderr", run_result.stderr_size)
        }
        Some(LimitKind::Cpu) => (Verdict::TimeLimit, format!("still running past the limit of {time}")),
        _ if run_result.cpu > limits.time => {
            (Verdict::TimeLimit, format!("took {}, over the limit of {time}", show_duration(run_result.cpu)))
        }
        Some(LimitKind::Wall) => {
            let wall = show_duration(run_result.wall);
            (Verdict::TimeLimit, format!("still waiting after {wall} on the clock: it sleeps, or is blocked"))
        }
        None => match &crash.exception {
            Some(exception) if crash.out_of_memory => {
                (Verdict::MemoryLimit, format!("asked for more than {memory} of memory: {exception}"))
            }
            None if crash.out_of_memory => (Verdict::MemoryLimit, format!("asked for more than {memory} of memory")),
            exception => {
                let refusal = run_result.refusal.as_ref().map(|refusal| match refusal {
                    Refusal::Process => "the sandbox refused it a process (see `may_fork`)".to_owned(),
                    Refusal::File(_) => "the sandbox refused it a file (see --isolation)".to_owned(),
                });
                let place = crash.place.as_ref().map(|place| format!("{}:{}:", escape_line(&place.file), place.number));
                let exception = exception.as_ref().map(|exception| match place {
                    Some(place) if !exception.contains(&place) => format!("{place} {exception}"),
                    _ => exception.clone(),
                });
                let parts = refusal.into_iter().chain(exception).chain([run_result.exit.to_string()]);
                (Verdict::RunTimeError, Vec::from_iter(parts).join("; "))
            }
        },
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::files::Data;

    fn run_result(exit: Exit, cpu_ms: u64, exceeded: Option<LimitKind>) -> RunResult {
        let cpu = Duration::from_millis(cpu_ms);
        let (stdout, stderr) = (Data::default(), Vec::new());
        RunResult {
            exit,
            cpu,
            wall: cpu,
            memory: 0,
            exceeded,
            stdout,
            stderr,
            stderr_size: 0,
            redirected_input: None,
            refusal: None,
            start_up: None,
        }
    }

    #[test]
    fn limits_are_tested_before_the_exit() {
        let limits = Limits::default();
        let verdict = |run_result| {
            failure(&run_result, (limits, run_limits(limits, 0)), None, &Crash::default()).map(|(verdict, _)| verdict)
        };
        let killed = Exit::Signal(9);
        assert_eq!(verdict(run_result(Exit::Code(0), 2000, None)), None);
        assert_eq!(verdict(run_result(Exit::Code(0), 2001, None)), Some(Verdict::TimeLimit));
        assert_eq!(verdict(run_result(Exit::Code(1), 2001, None)), Some(Verdict::TimeLimit));
        assert_eq!(verdict(run_result(killed, 5, None)), Some(Verdict::RunTimeError));
        assert_eq!(verdict(run_result(killed, 5, Some(LimitKind::Wall))), Some(Verdict::TimeLimit));
        assert_eq!(verdict(run_result(killed, 2500, Some(LimitKind::Memory))), Some(Verdict::MemoryLimit));
        assert_eq!(verdict(run_result(Exit::Code(0), 5, Some(LimitKind::Output))), Some(Verdict::OutputLimit));
    }

    #[test]
    fn a_slow_loop_that_prints_is_ole_unless_that_much_might_be_right_or_allowed() {
        let verdict = |run_result: &RunResult, output, expected| {
            let limits = Limits { output, ..Limits::default() };
            failure(run_result, (limits, run_limits(limits, 0)), expected, &Crash::default()).unwrap().0.code()
        };
        let stopped = run_result(Exit::Signal(9), 3000, Some(LimitKind::Cpu));
        let printing = RunResult { stdout: vec![0; 2 << 20].into(), ..stopped.clone() };
        assert_eq!([Some(2), Some(1 << 20), None].map(|size| verdict(&printing, None, size)), ["OLE", "TLE", "TLE"]);
        assert_eq!(verdict(&printing, Some(8 << 20), Some(2)), "TLE");
        let logging = RunResult { stderr_size: 2 << 20, ..stopped };
        assert_eq!(
            [None, Some(1 << 20), Some(8 << 20)].map(|limit| verdict(&logging, limit, None)),
            ["OLE", "OLE", "TLE"]
        );
    }

    #[test]
    fn only_runs_near_the_limit_or_starved_are_doubtful() {
        let doubtful = |cpu_ms, exceeded| {
            is_doubtful(&run_result(Exit::Code(0), cpu_ms, exceeded), Duration::ZERO, Duration::from_secs(1))
        };
        assert_eq!([doubtful(800, None), doubtful(950, None), doubtful(1400, None)], [false, true, true]);
        assert_eq!([doubtful(1, Some(LimitKind::Wall)), doubtful(500, Some(LimitKind::Wall))], [false, true]);
        assert!(!doubtful(1600, Some(LimitKind::Cpu)));
    }
}
