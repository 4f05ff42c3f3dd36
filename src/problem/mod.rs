//! One model of a problem, and one loader for each format that produces it.

mod cleaning;
mod config;
mod convention;
mod embedded;
mod error;
mod example;
mod folder;
mod glob;
mod group;
mod icpc;
mod listing;
mod load;
mod lookup;
mod model;
mod pairing;
pub(crate) mod recipe;
mod scoring;
mod settings;
mod testcase_ac;
mod timing;
mod tools;
mod yaml;

pub use error::LoadError;
pub(crate) use example::{Example, Expectation};
pub(crate) use folder::some_of;
pub(crate) use listing::Listed;
pub use model::Problem;
pub(crate) use model::{Case, Format, Generator, Origin, SelfTest, Solver, Validator};
pub(crate) use scoring::{GroupTally, Mark, SLACK, Scoring};
pub use settings::Settings;
pub(crate) use timing::Timing;
pub(crate) use tools::{ReadyCheck, ReadySolver, Toolbox, Validators};
