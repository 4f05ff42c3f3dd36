//! Compiles a table of system calls into a seccomp filter.
//!
//! A filter is installed for every run, at a cost that grows with its length, so neighbouring calls
//! with the same rule share one leaf of a binary search.

use std::collections::BTreeMap;

use libc::{BPF_ABS, BPF_ALU, BPF_AND, BPF_JEQ, BPF_JGE, BPF_JMP, BPF_LD, BPF_RET, BPF_W, c_long, sock_filter};

#[cfg(target_arch = "x86_64")]
const ARCHITECTURE: u32 = 0xc000_003e;
#[cfg(target_arch = "aarch64")]
const ARCHITECTURE: u32 = 0xc000_00b7;

/// Offsets into `struct seccomp_data`.
const NUMBER_AT: u32 = 0;
const ARCHITECTURE_AT: u32 = 4;
const ARGUMENTS_AT: u32 = 16;

/// What becomes of a call.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Rule {
    Allow,
    /// It fails with this errno. With 0 it does nothing and reports success.
    Fail(i32),
    /// The supervisor decides.
    Ask,
    /// It fails with `errno` unless the masked low half of an argument is among `values`.
    Only {
        argument: u32,
        mask: u32,
        values: Vec<u32>,
        errno: i32,
    },
    /// It fails with `errno` if the masked low half of an argument is among `values`.
    Except {
        argument: u32,
        mask: u32,
        values: Vec<u32>,
        errno: i32,
    },
}

fn step(code: u32, k: u32) -> sock_filter {
    sock_filter { code: code as u16, jt: 0, jf: 0, k }
}

fn load(offset: u32) -> sock_filter {
    step(BPF_LD | BPF_W | BPF_ABS, offset)
}

fn skip_if(test: u32, k: u32, steps: usize) -> sock_filter {
    sock_filter {
        jt: u8::try_from(steps).expect("the table is small enough for short jumps"),
        ..step(BPF_JMP | test, k)
    }
}

impl Rule {
    fn code(&self) -> Vec<sock_filter> {
        let allow = step(BPF_RET, libc::SECCOMP_RET_ALLOW);
        let fail = |errno: i32| step(BPF_RET, libc::SECCOMP_RET_ERRNO | errno as u32);
        let (argument, mask, values, on_miss, on_match) = match self {
            Self::Allow => return vec![allow],
            Self::Fail(errno) => return vec![fail(*errno)],
            Self::Ask => return vec![step(BPF_RET, libc::SECCOMP_RET_USER_NOTIF)],
            Self::Only { argument, mask, values, errno } => (argument, mask, values, fail(*errno), allow),
            Self::Except { argument, mask, values, errno } => (argument, mask, values, allow, fail(*errno)),
        };
        let mut code = vec![load(ARGUMENTS_AT + 8 * argument)];
        code.extend((*mask != u32::MAX).then(|| step(BPF_ALU | BPF_AND, *mask)));
        code.extend(values.iter().enumerate().map(|(at, value)| skip_if(BPF_JEQ, *value, values.len() - at)));
        code.extend([on_miss, on_match]);
        code
    }
}

/// The filter for `table`, where a later row replaces an earlier one. All other numbers, those of the
/// x32 ABI among them, get `otherwise`. A call through another architecture's entry ends the process.
pub(super) fn compile(table: Vec<(c_long, Rule)>, otherwise: Rule) -> Vec<sock_filter> {
    let mut starts: BTreeMap<u32, &Rule> = table.iter().map(|(call, _)| (*call as u32 + 1, &otherwise)).collect();
    starts.insert(0, &otherwise);
    starts.extend(table.iter().map(|(call, rule)| (*call as u32, rule)));
    let mut spans = Vec::from_iter(starts);
    spans.dedup_by_key(|(_, rule)| *rule);
    let check = [
        load(ARCHITECTURE_AT),
        skip_if(BPF_JEQ, ARCHITECTURE, 1),
        step(BPF_RET, libc::SECCOMP_RET_KILL_PROCESS),
        load(NUMBER_AT),
    ];
    [&check[..], &search(&spans)].concat()
}

fn search(spans: &[(u32, &Rule)]) -> Vec<sock_filter> {
    if let [(_, rule)] = spans {
        return rule.code();
    }
    let (low, high) = spans.split_at(spans.len() / 2);
    let low = search(low);
    [vec![skip_if(BPF_JGE, high[0].0, low.len())], low, search(high)].concat()
}
