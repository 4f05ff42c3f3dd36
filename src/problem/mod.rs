//! One model of a problem, and one loader for each format that produces it.

mod model;
pub(crate) mod recipe;
mod settings;

pub use model::Problem;
pub(crate) use model::{Case, Generator, Solver, Validator};
pub use settings::Settings;
