//! Runs a command under limits and confinement, and reports facts. Verdicts are decided elsewhere.

mod command;
mod facts;

pub(crate) use command::{Caps, Command};
pub(crate) use facts::{Cap, Exit, Facts};

/// How hard to insist on confinement.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Isolation {
    /// Use every layer that the kernel offers, and warn of a missing one.
    #[default]
    Auto,
    /// Refuse to run anything unless every layer is in force.
    Required,
    /// Keep the limits and drop the confinement.
    Off,
}
