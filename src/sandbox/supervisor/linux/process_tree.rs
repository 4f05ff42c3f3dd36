//! The processes of a run, as `/proc` shows them: what they use, and ending them all.

use std::collections::HashSet;
use std::fs;
use std::io;
use std::os::unix::fs::{FileTypeExt, MetadataExt};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use crate::sandbox::result::Exit;
use crate::sandbox::supervisor::ending::{Usage, reap};
use crate::sandbox::supervisor::sample::read_stat;

/// What `/proc/PID/stat` says of a process.
pub(super) struct Process {
    pid: i32,
    parent: i32,
    /// The folder in `/proc` that shows its memory and files. That of a process is empty once its first thread has
    /// ended, so then it is another thread's.
    pub(super) folder: String,
    cpu: Duration,
    tasks: u64,
    pub(super) page_faults: u64,
}

/// The folder and the state of each thread that has not ended.
fn threads(pid: i32) -> impl Iterator<Item = (String, u8)> {
    let folders = numbered_entries(&format!("/proc/{pid}/task")).map(move |id| format!("/proc/{pid}/task/{id}"));
    folders
        .filter_map(|folder| read_stat(&folder).map(|(state, _)| (folder, state)))
        .filter(|(_, state)| *state != b'Z')
}

impl Process {
    /// As a child does between `vfork` and `execve`. Where the kernel does not tell, it is taken not to.
    pub(super) fn uses_parents_memory(&self) -> bool {
        const KCMP_VM: libc::c_int = 1;
        // SAFETY: the call takes only numbers.
        unsafe { libc::syscall(libc::SYS_kcmp, self.pid, self.parent, KCMP_VM, 0, 0) == 0 }
    }

    fn read(pid: i32) -> Option<Self> {
        let folder = format!("/proc/{pid}");
        let (state, fields) = read_stat(&folder)?;
        let [parent, .., minor, _, major, _, user, system, child_user, child_system, _, _, tasks, _, _, _, _] =
            fields[..]
        else {
            return None;
        };
        let living = if state == b'Z' { threads(pid).next() } else { None };
        let millis = (user + system + child_user + child_system) * 1000 / rustix::param::clock_ticks_per_second();
        Some(Self {
            pid,
            parent: parent as i32,
            folder: living.map_or(folder, |(folder, _)| folder),
            cpu: Duration::from_millis(millis),
            tasks,
            page_faults: minor + major,
        })
    }
}

fn numbered_entries(folder: &str) -> impl Iterator<Item = i32> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().filter_map(|entry| entry.file_name().to_str()?.parse().ok())
}

/// Where a run's processes are looked for.
#[derive(Clone, Copy)]
pub(super) enum Reach {
    /// It cannot have more than this one.
    Only(Pid),
    /// Only this one can fork. Where the kernel lists its children, that saves reading all of `/proc`.
    WithChildren(Pid),
    Anywhere,
}

/// The descendants of a supervisor, orphans included, since those become its children.
pub(super) struct ProcessTree {
    supervisor: i32,
    reach: Reach,
    /// As they were at the last [`ProcessTree::refresh`].
    pub(super) members: Vec<Process>,
    /// Processes seen to be someone else's, which need not be read again while they live.
    unrelated: HashSet<i32>,
}

impl ProcessTree {
    pub(super) fn new(supervisor: i32, reach: Reach) -> Self {
        Self { supervisor, reach, members: Vec::new(), unrelated: HashSet::new() }
    }

    pub(super) fn refresh(&mut self) {
        let with_children = |pid: i32| {
            let children = fs::read_to_string(format!("/proc/{pid}/task/{pid}/children")).ok()?;
            let all = children.split_whitespace().filter_map(|child| child.parse().ok()).chain([pid]);
            // The children of a first thread that has ended are listed under another.
            Some(Vec::from_iter(all.filter_map(Process::read)))
                .filter(|all| all.last().is_some_and(|first| first.folder == format!("/proc/{pid}")))
        };
        self.members = match self.reach {
            Reach::Only(pid) => Vec::from_iter(Process::read(pid.as_raw_nonzero().get())),
            Reach::WithChildren(pid) => with_children(pid.as_raw_nonzero().get()).unwrap_or_else(|| self.search()),
            Reach::Anywhere => self.search(),
        };
    }

    fn search(&mut self) -> Vec<Process> {
        let alive: HashSet<i32> = numbered_entries("/proc").collect();
        self.unrelated.retain(|pid| alive.contains(pid));
        let mut unknown: Vec<_> = alive.difference(&self.unrelated).copied().filter_map(Process::read).collect();
        let mut parents = HashSet::from([self.supervisor]);
        let mut processes = Vec::new();
        loop {
            let known = processes.len();
            processes.extend(unknown.extract_if(.., |process| parents.contains(&process.parent)));
            if processes.len() == known {
                break;
            }
            parents.extend(processes[known..].iter().map(|process| process.pid));
        }
        // One whose parent ended between two reads may yet turn out to be ours.
        let seen: HashSet<i32> = unknown.iter().map(|process| process.pid).collect();
        unknown.retain(|p| p.parent == 0 || seen.contains(&p.parent) || self.unrelated.contains(&p.parent));
        self.unrelated.extend(unknown.iter().map(|process| process.pid));
        processes
    }

    pub(super) fn cpu(&self) -> Duration {
        self.members.iter().map(|process| process.cpu).sum()
    }

    pub(super) fn tasks(&self) -> u64 {
        self.members.iter().map(|process| process.tasks).sum()
    }

    /// Whether some thread is running, or waits only for a core or for the disk.
    pub(super) fn is_active(&self) -> bool {
        self.members.iter().flat_map(|process| threads(process.pid)).any(|(_, state)| matches!(state, b'R' | b'D'))
    }

    pub(super) fn open_files(&self) -> impl Iterator<Item = fs::Metadata> {
        let open = self.members.iter().flat_map(|it| fs::read_dir(format!("{}/fd", it.folder))).flatten().flatten();
        open.filter_map(|entry| fs::metadata(entry.path()).ok())
    }

    /// Whether they have closed the pipe with this inode, and not everything at once as an ending process does.
    pub(super) fn has_closed(&self, pipe: u64) -> bool {
        let is_it: Vec<bool> = self.open_files().map(|file| file.file_type().is_fifo() && file.ino() == pipe).collect();
        !is_it.is_empty() && !is_it.contains(&true)
    }

    /// Kills and reaps them all. Gives the first one's exit, their CPU time and the largest peak of memory.
    pub(super) fn end(&mut self, first: Pid) -> io::Result<(Exit, Usage)> {
        // The first process is not reaped yet, so its id still names it and its group.
        let _ = kill_process_group(first, Signal::KILL);
        let _ = kill_process(first, Signal::KILL);
        let mut total = Usage::default();
        let status = reap(first.as_raw_nonzero().get(), libc::__WALL, &mut total)?.unwrap_or(0);
        // Without seccomp a process can leave the group. Each round kills our own children, whose ids
        // are safe until we reap them, and so makes their children ours.
        while let Ok(reaped) = reap(-1, libc::WNOHANG | libc::__WALL, &mut total) {
            if reaped.is_none() {
                self.unrelated.clear();
                let us = self.supervisor;
                for child in self.search().iter().filter(|p| p.parent == us).filter_map(|p| Pid::from_raw(p.pid)) {
                    let _ = kill_process(child, Signal::KILL);
                }
                std::thread::sleep(Duration::from_millis(1));
            }
        }
        Ok((Exit::of_wait_status(status), total))
    }
}
