//! Fork servers that wait for their next run.

use std::io;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

#[cfg(target_os = "linux")]
use parking_lot::Mutex;

#[cfg(target_os = "linux")]
use super::fork_server::ForkServer;
use super::result::RunResult;
use super::server_command::{ServerCommand, ServerTask};
use super::workdir::Workdir;

/// A worker may go back and forth between a syntax check and a few sets of limits.
const IDLE_FOR_EACH_WORKER: usize = 4;

/// Dropping it ends them all.
#[derive(Debug, Default)]
pub(crate) struct ServerPool {
    /// The one that has waited longest comes first.
    #[cfg(target_os = "linux")]
    idle: Mutex<Vec<ForkServer>>,
    /// The runs that are under way, and the most that ever were.
    busy: AtomicUsize,
    workers: AtomicUsize,
}

#[cfg(target_os = "linux")]
impl ServerPool {
    /// Runs `task` on an idle server that `fits`, or else on one that is started in a new `workdir`.
    pub(super) fn run(
        &self,
        command: &ServerCommand,
        task: ServerTask<'_>,
        fits: impl Fn(&mut Workdir) -> bool,
        workdir: impl FnOnce() -> io::Result<Workdir>,
    ) -> io::Result<RunResult> {
        let waiting = {
            let mut idle = self.idle.lock();
            let mut find = |core: Option<usize>| {
                let is_near = |server: &ForkServer| core.is_none() || server.core == core;
                idle.iter_mut().rposition(|it| is_near(it) && it.started_as == *command && fits(&mut it.workdir))
            };
            let at = find(Some(rustix::thread::sched_getcpu())).or_else(|| find(None));
            at.map(|at| idle.remove(at))
        };
        let mut server = waiting.map_or_else(|| ForkServer::start(workdir()?, command), Ok)?;
        self.workers.fetch_max(self.busy.fetch_add(1, Relaxed) + 1, Relaxed);
        let outcome = server.run(task);
        self.busy.fetch_sub(1, Relaxed);
        let run_result = outcome?;
        if server.has_room() {
            let mut idle = self.idle.lock();
            idle.push(server);
            let oldest = (idle.len() > IDLE_FOR_EACH_WORKER * self.workers.load(Relaxed)).then(|| idle.remove(0));
            drop(idle);
            drop(oldest);
        }
        Ok(run_result)
    }
}

#[cfg(not(target_os = "linux"))]
impl ServerPool {
    /// Only Linux can let a server fork and keep its runs from doing so.
    pub(super) fn run(
        &self,
        _: &ServerCommand,
        _: ServerTask<'_>,
        _: impl Fn(&mut Workdir) -> bool,
        _: impl FnOnce() -> io::Result<Workdir>,
    ) -> io::Result<RunResult> {
        Err(io::ErrorKind::Unsupported.into())
    }
}
