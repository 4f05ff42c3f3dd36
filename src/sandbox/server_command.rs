//! What a fork server is started with, and what it is asked for.

use std::time::Duration;

use super::command::{Command, ResourceLimits};
use super::protocol::ServerKind;
use super::result::StartUp;

/// A server that has used this much time is ended, and another takes its place.
const LIFETIME: Duration = Duration::from_secs(3600);
/// Larger inputs and outputs cost more than a start does.
pub(crate) const LARGEST_STREAM: u64 = 16 << 20;

/// How a server is started. Servers with equal ones can stand in for each other.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ServerCommand {
    pub(super) command: Command,
    pub(super) kind: ServerKind,
}

impl ServerCommand {
    /// Its first process may fork, whatever `command` says. The children may not.
    pub(crate) fn new(mut command: Command, kind: ServerKind) -> Self {
        let output = command.run_limits.output.min(LARGEST_STREAM);
        command.run_limits = ResourceLimits { cpu: LIFETIME, wall: LIFETIME, output, ..command.run_limits };
        Self { command, kind }
    }

    /// The same, with only this much CPU time for its start and all its runs together.
    pub(crate) fn with_cpu(mut self, cpu: Duration) -> Self {
        self.command.run_limits.cpu = cpu;
        self
    }

    /// The same, with this many empty arguments for a request to fill.
    pub(crate) fn with_blanks(&self, count: usize) -> Self {
        let mut new = self.clone();
        new.command.argv.extend(std::iter::repeat_n(Default::default(), count));
        new
    }
}

/// One run that a server is asked for.
#[derive(Clone, Copy)]
pub(crate) struct ServerTask<'a> {
    pub(crate) packets: &'a [Vec<u8>],
    pub(crate) stdin: &'a [u8],
    /// Whether it may be pinned to the core of the thread that waits for it. A program with threads would behave differently.
    pub(crate) may_be_pinned: bool,
    /// How long it may take on the clock, given what the server's start took.
    pub(crate) timeout: &'a dyn Fn(StartUp) -> Duration,
}
