//! A sandboxed process that stays alive and runs a program again for each request.
//!
//! Its standard streams are files in memory that we share with it, and descriptor 3 is a socket. It sends a report when
//! it is ready, and one for each request: three little-endian 64-bit numbers, which are the wait status, CPU microseconds and
//! peak KiB of the child that it forked. One that runs the program in its own process gives zero for the last two.

use std::fs::{self, File};
use std::io::{self, IoSliceMut, Seek};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::fs::FileExt;
use std::time::{Duration, Instant};

use rustix::fs::Dir;
use rustix::net::{
    AddressFamily, RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendFlags, SocketFlags, SocketType, recvmsg,
    send, socketpair, sockopt,
};
use rustix::process::Pid;
use rustix::thread::{CpuSet, sched_getaffinity, sched_getcpu, sched_setaffinity};

use super::command::ResourceLimits;
use super::protocol::ServerKind;
use super::result::{Exit, RunResult, StartUp};
use super::server_command::{LARGEST_STREAM, ServerCommand, ServerTask};
use super::workdir::Workdir;
use super::{protocol, stdio};
use crate::cancel::{CancelToken, INTERRUPT_CHECK};

/// A server lives long, and each of its runs is measured as it ends, so it is seldom polled.
const TICK: Duration = Duration::from_millis(50);
/// Enough for a JVM on a busy machine.
const START_UP: Duration = Duration::from_secs(10);

/// Dropping it ends the process and all that it started.
#[derive(Debug)]
pub(super) struct ForkServer {
    pub(super) workdir: Workdir,
    pub(super) started_as: ServerCommand,
    control: OwnedFd,
    stdin: File,
    stdout: File,
    stderr: File,
    /// Its folder, kept open to look into after each run.
    folder: Dir,
    pid: i32,
    /// The one core that it is pinned to.
    pub(super) core: Option<usize>,
    start_up: StartUp,
    /// The CPU time of its own process, and of its children.
    own_cpu: Duration,
    children_cpu: Duration,
    /// The peak memory of its own process.
    own_memory: u64,
}

impl ForkServer {
    pub(super) fn start(workdir: Workdir, started_as: &ServerCommand) -> io::Result<Self> {
        let (control, theirs) = socketpair(AddressFamily::UNIX, SocketType::SEQPACKET, SocketFlags::CLOEXEC, None)?;
        sockopt::set_socket_passcred(&control, true)?;
        let (stdin, stdout, stderr) = (stdio::blank(0)?, stdio::output(0)?, stdio::output(0)?);
        let streams = [stdin.as_fd(), stdout.as_fd(), stderr.as_fd(), theirs.as_fd()];
        let guard = workdir.pool.run_guard();
        workdir.start_server(&started_as.command, started_as.kind, &streams, TICK).map_err(io::Error::other)?;
        drop(theirs);
        let (_, sender) = report(&control, START_UP, &workdir.cancel)?;
        drop(guard);
        sockopt::set_socket_passcred(&control, false)?;
        let pid = sender.ok_or(io::ErrorKind::InvalidData)?;
        let start_up = StartUp { cpu: cpu_time(pid)?, memory: peak_memory(pid)? };
        let (own_cpu, children_cpu, own_memory) = (start_up.cpu, Duration::ZERO, start_up.memory);
        let (started_as, folder) = (started_as.clone(), Dir::new(File::open(workdir.folder())?)?);
        Ok(Self {
            workdir,
            started_as,
            control,
            stdin,
            stdout,
            stderr,
            folder,
            pid,
            core: None,
            start_up,
            own_cpu,
            children_cpu,
            own_memory,
        })
    }

    /// One run. After an error, which may only mean that it took too long, the server cannot be used again.
    pub(super) fn run(&mut self, task: ServerTask<'_>) -> io::Result<RunResult> {
        self.stdin.write_all_at(task.stdin, 0)?;
        self.stdin.set_len(task.stdin.len() as u64)?;
        self.stdin.rewind()?;
        self.pin_to(task.may_be_pinned.then(sched_getcpu))?;

        let guard = self.workdir.pool.run_guard();
        let started = Instant::now();
        for packet in task.packets {
            send(&self.control, packet, SendFlags::NOSIGNAL | SendFlags::DONTWAIT)?;
        }
        let ([status, cpu, kib], _) = report(&self.control, (task.timeout)(self.start_up), &self.workdir.cancel)?;
        let wall = started.elapsed();
        drop(guard);

        let exit = Exit::of_wait_status(status as i32);
        let (mut cpu, mut memory) = (Duration::from_micros(cpu), kib.saturating_mul(1024));
        self.children_cpu += cpu;
        if self.started_as.kind == ServerKind::Strict {
            let before = std::mem::replace(&mut self.own_cpu, cpu_time(self.pid)?);
            cpu += self.own_cpu.saturating_sub(before);
            if memory == 0 {
                self.own_memory = peak_memory(self.pid)?;
                memory = self.own_memory;
            }
        }
        let size = self.stdout.metadata()?.len();
        // A child that a signal ended may have left a packet unread.
        let is_sound = matches!(exit, Exit::Code(_)) || task.packets.len() == 1;
        let is_within = size <= LARGEST_STREAM && self.cpu() <= self.started_as.command.run_limits.cpu;
        self.folder.rewind();
        let is_clean = self.folder.all(|entry| entry.is_ok_and(|entry| [c".", c".."].contains(&entry.file_name())));
        if !(is_sound && is_within && is_clean) {
            return Err(io::Error::other("it crashed, used too much, or left files"));
        }
        let (stdout, stderr) = (stdio::read_range(&self.stdout, 0, size)?, stdio::ends(&self.stderr)?);
        for (file, written) in [(&self.stdout, &stdout), (&self.stderr, &stderr)] {
            if !written.is_empty() {
                file.set_len(0)?;
            }
        }
        Ok(RunResult {
            exit,
            cpu,
            wall,
            memory,
            exceeded: None,
            stdout: stdout.into(),
            stderr_size: stderr.len() as u64,
            stderr,
            redirected_input: None,
            refusal: None,
            start_up: Some(self.start_up),
        })
    }

    /// A run is a chain of short steps in the caller, the server and its child. On one core, none has to wake another
    /// core or flush its TLB. The caller itself stays free to move, so the kernel still spreads the work.
    fn pin_to(&mut self, core: Option<usize>) -> io::Result<()> {
        let core = core.filter(|core| *core < CpuSet::MAX_CPU);
        if core == self.core {
            return Ok(());
        }
        // Once it has ended, its id may be another process's.
        if protocol::first_ready(&[self.control.as_fd()], Duration::ZERO)?.is_some() {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        let mut cores = if core.is_some() { CpuSet::new() } else { sched_getaffinity(None)? };
        core.into_iter().for_each(|core| cores.set(core));
        // Where this is forbidden, runs are only slower.
        if sched_setaffinity(Pid::from_raw(self.pid), &cores).is_ok() {
            self.core = core;
        }
        Ok(())
    }

    fn cpu(&self) -> Duration {
        self.own_cpu + self.children_cpu
    }

    /// Whether so much of its time and memory is left that another run is likely to fit.
    pub(super) fn has_room(&self) -> bool {
        let ResourceLimits { cpu, memory, .. } = self.started_as.command.run_limits;
        self.cpu() <= cpu * 3 / 4 && self.own_memory <= memory / 3
    }
}

impl Drop for ForkServer {
    fn drop(&mut self) {
        self.workdir.stop();
    }
}

/// The next report, and the id of the process that sent it if the socket asks for that.
fn report(control: &OwnedFd, timeout: Duration, cancel: &CancelToken) -> io::Result<([u64; 3], Option<i32>)> {
    let deadline = Instant::now() + timeout;
    while protocol::first_ready(&[control.as_fd()], timeout.min(INTERRUPT_CHECK))?.is_none() {
        if cancel.is_cancelled() || Instant::now() >= deadline {
            return Err(io::ErrorKind::TimedOut.into());
        }
    }
    let (mut bytes, mut space) = ([0; 24], [MaybeUninit::uninit(); rustix::cmsg_space!(ScmCredentials(1))]);
    let mut extras = RecvAncillaryBuffer::new(&mut space);
    if recvmsg(control, &mut [IoSliceMut::new(&mut bytes)], &mut extras, RecvFlags::TRUNC)?.bytes != bytes.len() {
        return Err(io::ErrorKind::UnexpectedEof.into());
    }
    let sender = extras.drain().find_map(|extra| match extra {
        RecvAncillaryMessage::ScmCredentials(sender) => Some(sender.pid.as_raw_nonzero().get()),
        _ => None,
    });
    Ok((std::array::from_fn(|at| u64::from_le_bytes(bytes.as_chunks().0[at])), sender))
}

/// Of all the threads of a process, without its children.
fn cpu_time(pid: i32) -> io::Result<Duration> {
    let (mut clock, mut time) = (0, libc::timespec { tv_sec: 0, tv_nsec: 0 });
    // SAFETY: each call writes one value, which outlives it.
    match unsafe { libc::clock_getcpuclockid(pid, &mut clock) == 0 && libc::clock_gettime(clock, &mut time) == 0 } {
        true => Ok(Duration::new(time.tv_sec as u64, time.tv_nsec as u32)),
        false => Err(io::ErrorKind::NotFound.into()),
    }
}

fn peak_memory(pid: i32) -> io::Result<u64> {
    let status = fs::read_to_string(format!("/proc/{pid}/status"))?;
    let kib = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.trim().strip_suffix(" kB")?.parse().ok());
    kib.map(|kib: u64| kib * 1024).ok_or(io::ErrorKind::NotFound.into())
}
