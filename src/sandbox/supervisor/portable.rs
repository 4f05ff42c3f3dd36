//! Runs a command with what any Unix has: resource limits, a process group and `wait4`. It protects nothing.

use std::fs::File;
use std::io;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::process::{self, Stdio};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};
use std::{mem, ptr};

use rustix::process::{
    Pid, Resource, Rlimit, Signal, WaitId, WaitIdOptions, kill_process, kill_process_group, setrlimit, waitid,
};

use super::ending::{self, End, EndedRun, HANG_UP, MOST_WALL_FACTOR, Usage};
use super::sample;
use super::scratch::Scratch;
use crate::sandbox::command::Command;
use crate::sandbox::protocol::{self, RunReport, RunRequest};
use crate::sandbox::result::{Exit, LimitKind};
use crate::sandbox::rlimits;

/// A process that got less than this of a core over such a time is asleep, and does not just wait for a core.
const ASLEEP_SHARE: f64 = 0.01;
const ASLEEP_TIME: Duration = Duration::from_millis(100);

pub(super) fn run(
    request: &RunRequest,
    streams: &[OwnedFd],
    scratch: &Scratch,
    judge: BorrowedFd<'_>,
) -> io::Result<RunReport> {
    let (run_limits, placed) = (&request.command.run_limits, scratch.usage().unwrap_or(0));
    let overflow = || ending::overflow(run_limits, streams, scratch, (placed, 0));
    let started = Instant::now();
    let (pid, mut relay) = start(&request.command, streams, scratch)?;
    let (mut peak, mut asleep, mut seen, mut last_open) =
        (Usage::default(), Duration::ZERO, (started, Duration::ZERO), started);
    let has_exited = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
    let mut wait = || loop {
        if waitid(WaitId::Pid(pid), has_exited)?.is_some() {
            return Ok::<_, io::Error>(End::Exited);
        } else if protocol::first_ready(&[judge], request.tick)?.is_some() {
            return Ok(End::Stopped);
        }
        peak = peak.peak(sample::of(pid.as_raw_nonzero().get()).unwrap_or_default());
        if let gap = seen.0.elapsed()
            && gap >= ASLEEP_TIME
        {
            asleep += if peak.cpu - seen.1 < gap.mul_f64(ASLEEP_SHARE) { gap } else { Duration::ZERO };
            seen = (Instant::now(), peak.cpu);
        }
        let exceeded = peak.excess(run_limits).or_else(overflow);
        if let Some(kind) = exceeded.or((asleep > run_limits.wall).then_some(LimitKind::Wall)) {
            return Ok(End::Exceeded(kind));
        } else if started.elapsed() / MOST_WALL_FACTOR > run_limits.wall {
            return Ok(End::Starved);
        }
        if !relay.as_ref().is_some_and(JoinHandle::is_finished) {
            last_open = Instant::now();
        } else if last_open.elapsed() > HANG_UP {
            relay = None;
            ending::hang_up(streams);
        }
    };
    let (end, wall) = (wait(), started.elapsed());

    // The first process is not reaped yet, so its id still names it and its group.
    let _ = kill_process_group(pid, Signal::KILL);
    let _ = kill_process(pid, Signal::KILL);
    let mut used = Usage { memory: peak.memory, ..Usage::default() };
    let exit = Exit::of_wait_status(ending::reap(pid.as_raw_nonzero().get(), 0, &mut used)?.unwrap_or(0));
    let is_out_of_time = matches!(exit, Exit::Signal(libc::SIGPROF | libc::SIGXCPU));
    let end = if is_out_of_time { End::Exceeded(LimitKind::Cpu) } else { end? };
    // Nothing tells who sent a signal. Only a machine that is out of memory, or the user, sends the strongest.
    let may_have_sent_kill = exit != Exit::Signal(libc::SIGKILL);
    Ok(EndedRun { end, exit, used, wall, overflow: overflow(), may_have_sent_kill }.report(run_limits, scratch))
}

/// For a command that may hang up, it also gives the thread that passes on its stdout, and ends when that is closed.
fn start(command: &Command, streams: &[OwnedFd], scratch: &Scratch) -> io::Result<(Pid, Option<JoinHandle<()>>)> {
    let ([stdin, stdout, stderr], [program, args @ ..]) = (streams, &command.argv[..]) else {
        return Err(io::ErrorKind::InvalidInput.into());
    };
    let mut process = process::Command::new(program);
    process.args(args).env_clear().envs(command.environment(scratch.path())).current_dir(scratch.path());
    process.process_group(0).stdin(stdin.try_clone()?).stderr(stderr.try_clone()?);
    process.stdout(if command.may_hang_up { Stdio::piped() } else { stdout.try_clone()?.into() });

    // Macs refuse a bound on address space that is any use, and we do not rely on one.
    let mut limits = Vec::from(rlimits::for_run(command));
    limits.retain(|(resource, _)| ![Resource::Data, Resource::As].contains(resource));
    let cpu = command.run_limits.cpu;
    let it_value = libc::timeval { tv_sec: cpu.as_secs() as _, tv_usec: cpu.subsec_micros() as _ };
    let timer = libc::itimerval { it_value, it_interval: libc::timeval { tv_sec: 0, tv_usec: 0 } };
    let set_up = move || {
        for &(resource, [soft, hard]) in &limits {
            let finite = |value| Some(value).filter(|value| *value != libc::RLIM_INFINITY);
            setrlimit(resource, Rlimit { current: finite(soft), maximum: finite(hard) })?;
        }
        // SAFETY: the calls only read what they are given. A program that handles the timer's signal is ended by a sample,
        // or by the limit on CPU time, which counts in whole seconds.
        unsafe {
            libc::sigprocmask(libc::SIG_SETMASK, &mem::zeroed(), ptr::null_mut());
            libc::setitimer(libc::ITIMER_PROF, &timer, ptr::null_mut());
        }
        Ok(())
    };
    extern "C" fn interrupt_poll(_: i32) {}
    // SAFETY: the handler does nothing, and `set_up` makes only system calls.
    let mut child = unsafe {
        libc::signal(libc::SIGCHLD, interrupt_poll as *const () as libc::sighandler_t);
        process.pre_exec(set_up).spawn()?
    };
    let pass_on = |(mut from, mut to): (_, File)| thread::spawn(move || drop(io::copy(&mut from, &mut to)));
    let relay = child.stdout.take().zip(stdout.try_clone().ok().map(File::from)).map(pass_on);
    Ok((Pid::from_child(&child), relay))
}
