//! A look at a running process, for which POSIX has no call. No verdict needs it: it only ends a run that takes too much
//! time or memory sooner, and tells one that sleeps from one that waits for a core.

use std::time::Duration;

use super::ending::Usage;

#[cfg(target_vendor = "apple")]
#[allow(deprecated, reason = "libc would have us add a crate for this one call")]
pub(super) fn of(pid: i32) -> Option<Usage> {
    let size = size_of::<libc::proc_taskinfo>() as i32;
    let mut unit = libc::mach_timebase_info { numer: 1, denom: 1 };
    // SAFETY: the structures are plain numbers, and each call writes no more than its own.
    let (written, task) = unsafe {
        let mut task: libc::proc_taskinfo = std::mem::zeroed();
        libc::mach_timebase_info(&mut unit);
        (libc::proc_pidinfo(pid, libc::PROC_PIDTASKINFO, 0, (&raw mut task).cast(), size), task)
    };
    let cpu = Duration::from_nanos(task.pti_total_user + task.pti_total_system) * unit.numer / unit.denom;
    (written == size).then_some(Usage { cpu, memory: task.pti_resident_size, tasks: 0 })
}

#[cfg(not(target_vendor = "apple"))]
pub(super) fn of(pid: i32) -> Option<Usage> {
    let (_, fields) = read_stat(&format!("/proc/{pid}"))?;
    let [.., user, system, _, _, _, _, _, _, _, _, pages] = fields[..] else { return None };
    let cpu = Duration::from_millis((user + system) * 1000 / rustix::param::clock_ticks_per_second());
    Some(Usage { cpu, memory: pages * rustix::param::page_size() as u64, tasks: 0 })
}

/// From `stat` in a folder of `/proc`: the state of a process or thread, and the numbers from its parent to its resident pages.
#[cfg(not(target_vendor = "apple"))]
pub(super) fn read_stat(folder: &str) -> Option<(u8, Vec<u64>)> {
    let line = std::fs::read(format!("{folder}/stat")).ok()?;
    // The name, in brackets, is the program's to choose and may hold anything.
    let mut fields = str::from_utf8(line.rsplit(|byte| *byte == b')').next()?).ok()?.split_whitespace();
    Some((fields.next()?.bytes().next()?, fields.take(21).map(|field| field.parse().unwrap_or(0)).collect()))
}
