//! One model of a problem, and one loader for each format that produces it.

mod cleaning;
mod config;
mod convention;
mod embedded;
mod error;
mod example;
mod folder;
mod load;
mod lookup;
mod model;
mod pairing;
pub(crate) mod recipe;
mod scoring;
mod settings;
mod timing;

pub use error::LoadError;
pub(crate) use example::{Example, Expectation};
pub use model::Problem;
pub(crate) use model::{Case, Format, Generator, Origin, Solver, Validator};
pub(crate) use scoring::{GroupTally, Mark, Scoring, Tally};
pub use settings::Settings;
pub(crate) use timing::Timing;
