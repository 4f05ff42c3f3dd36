//! Warm runners: a program is started once, and then forked or reloaded for each input.
//!
//! A warm run is handed on only if it ended by itself, well within its limits. Anything else is left
//! to a cold run, and a program that keeps needing those is not started warm again.

mod plan;

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::Duration;

use plan::WarmPlan;

use crate::build::{Builder, Program};
use crate::files::Data;
use crate::limits::OVERRUN;
use crate::sandbox::{
    Command, Exit, LARGEST_STREAM, ResourceLimits, RunResult, ServerKind, ServerPool, ServerTask, StartUp,
};

/// After so many runs in a row that had to be repeated cold, all are cold.
const MOST_FALLBACKS: u32 = 3;
/// A warm run may use this share of its time and memory limits.
const SHARE: u32 = 2;
/// A run that decides a verdict may take this, and so many times its server's start. For a longer one, a cold start
/// costs little, and gives the true time.
const SHORT_RUN: Duration = Duration::from_millis(100);
const SHORT_RUN_STARTS: u32 = 4;

/// One program's servers, and how well they have served.
#[derive(Debug)]
pub(super) struct WarmProgram {
    pub(super) kind: ServerKind,
    /// Made for the first run.
    plan: OnceLock<Option<WarmPlan>>,
    servers: ServerPool,
    fallbacks: AtomicU32,
}

impl WarmProgram {
    pub(super) fn new(kind: ServerKind) -> Self {
        Self { kind, plan: OnceLock::new(), servers: ServerPool::default(), fallbacks: 0.into() }
    }

    /// What `accept` makes of a warm run, or `None` if the input must be run cold. `command` gives the cold command,
    /// without arguments.
    pub(super) fn run<T>(
        &self,
        (program, builder, command): (&Program, &Builder, &dyn Fn() -> Command),
        (run_limits, args, stdin): (ResourceLimits, &[String], &Data),
        accept: impl FnOnce(RunResult) -> Option<T>,
    ) -> Option<T> {
        if self.fallbacks.load(Relaxed) >= MOST_FALLBACKS || stdin.size() > LARGEST_STREAM {
            return None;
        }
        let plan = self.plan.get_or_init(|| WarmPlan::new(program, builder, &self.servers, command(), self.kind));
        let (plan, most_cpu) = (plan.as_ref()?, run_limits.cpu.div_f64(OVERRUN) / SHARE);
        let is_strict = self.kind == ServerKind::Strict;
        let timeout = &|start_up: StartUp| match is_strict {
            true => most_cpu.min(SHORT_RUN + start_up.cpu * SHORT_RUN_STARTS),
            false => most_cpu,
        };
        let run = || {
            let (packets, stdin) = (&plan.request(args)?, &stdin.bytes().ok()?);
            let task = ServerTask { packets, stdin, may_be_pinned: !program.may_use_threads(), timeout };
            builder.sandbox().serve(plan.servers(builder, &self.servers), &plan.command(args), task)
        };
        let is_well_within = |run_result: &RunResult| {
            let StartUp { cpu, memory } = run_result.start_up.filter(|_| is_strict).unwrap_or_default();
            matches!(run_result.exit, Exit::Code(_))
                && run_result.cpu + cpu <= most_cpu
                && run_result.memory + memory <= run_limits.memory / u64::from(SHARE)
                && run_result.stdout.size() <= run_limits.output
        };
        let run_result = run().filter(is_well_within);
        let is_cheap = run_result.as_ref().is_some_and(|run| run.start_up.is_some_and(|start| run.cpu < start.cpu));
        let accepted = run_result.and_then(accept);
        if accepted.is_some() {
            self.fallbacks.store(0, Relaxed);
        } else if !is_cheap {
            self.fallbacks.fetch_add(1, Relaxed);
        }
        accepted
    }
}

/// Whether the servers that run `program` for verdicts also run others, so that even one case gains.
pub(super) fn shares_servers(program: &Program) -> bool {
    plan::is_lone_script(program)
}
