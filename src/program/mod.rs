//! From source files to something that runs: languages, preparation and the build cache.
//!
//! A [`Source`] is read into a draft, the private copy that `draft/` lays out for the compiler. The
//! [`Workshop`] compiles that under confinement into the cache, and hands out a [`Program`].

mod built;
mod cache;
mod compiler;
mod draft;
mod error;
#[cfg(test)]
mod fuzz;
mod kit;
mod language;
mod options;
mod places;
mod proof;
mod runner;
mod script;
mod shortcuts;
mod source;
mod table;
mod template;
mod tool;
mod toolchain;
mod warm;
mod workshop;

pub(crate) use built::{Crash, Program};
pub(crate) use error::BuildError;
pub(crate) use language::{Language, Warm};
pub(crate) use options::{BuildOptions, Role};
pub(crate) use places::xdg;
pub(crate) use proof::{Health, Proof};
pub(crate) use runner::{Run, Runner, Task, place};
pub(crate) use source::Overlay;
pub use source::Source;
pub(crate) use table::{Languages, is_source};
pub use tool::Fault;
pub(crate) use tool::{Tool, stderr_tail};
pub(crate) use workshop::Workshop;
