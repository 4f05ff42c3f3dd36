//! Compiles a prepared source in the sandbox, and keeps the result in the build cache.

mod advice;
mod attempt;
mod builder;
mod cache;
mod case_cache;
mod compiler;
mod crates;
mod discovery;
mod installed;
mod instrumentation;
mod missing_header;
mod named_paths;
mod no_program;
mod own_files;
mod precompile;
mod probe;
mod program;
pub(crate) mod python_server;
mod quick;
mod script;
mod self_test;
mod syntax_check;
mod toolchain;

pub(crate) use builder::Builder;
pub(crate) use cache::Cache;
pub(crate) use case_cache::CaseCache;
pub(crate) use discovery::Toolchains;
pub(crate) use own_files::SourceLine;
pub(crate) use program::{Crash, Program};
pub(crate) use self_test::{Health, LanguageStatus, self_test};
