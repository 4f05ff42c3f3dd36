//! An online-judge style test harness and grader.
//!
//! The modules stand on floors, and each uses only those below it: see `docs/architecture.md`.

#![deny(missing_docs, unreachable_pub, unnameable_types)]
#![deny(clippy::undocumented_unsafe_blocks)]

#[cfg(not(target_os = "linux"))]
compile_error!("assize runs on Linux (WSL2 included): it confines programs with Landlock and seccomp");

mod archive;
mod atomic;
mod data;
mod file;
mod fingerprint;
mod interrupt;
mod limits;
mod progress;
mod random;
mod shard;
mod text;
mod toml_file;
mod verdict;

mod sandbox;
mod shrink;

mod program;
mod puzzles;

mod check;

mod problem;

mod generate;
mod judge;

mod stress;

mod grade;
mod harden;
mod verify;

mod report;

#[doc(hidden)]
pub mod cli;

#[cfg(test)]
mod fuzz;

pub use check::{Compare, Protocol};
pub use file::FileError;
pub use generate::{Change, Drift, GenCase, GenError, GenOptions, GenResult, generate};
pub use harden::{HardenError, HardenOptions, HardenReport, Hole, Suspect, harden};
pub use interrupt::interrupt;
pub use judge::{CaseResult, Coverage, Evidence, GroupResult, Judge, JudgeReport, SubmissionResult};
pub use limits::Rules;
pub use problem::{LoadError, Problem, Settings};
pub use program::{Fault, Source};
pub use progress::{Event, Progress};
#[doc(hidden)]
pub use puzzles::Workload;
pub use sandbox::Isolation;
pub use shard::{Shard, Stamp};
pub use stress::{Budget, Counterexample, Finding, Reduction, Stress, StressReport, Tested};
pub use verdict::Verdict;
