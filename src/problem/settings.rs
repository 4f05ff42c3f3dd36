//! The settings that flags and `assize.toml` share.

use std::path::PathBuf;
use std::time::Duration;

use crate::check::{Compare, Protocol};
use crate::limits::Rules;
use crate::sandbox::Isolation;

/// Settings that override what a problem's own files say. What is `None` is left as it is.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Settings {
    /// CPU time for one case, before any allowance for the language.
    pub time_limit: Option<Duration>,
    /// Peak resident bytes, before any allowance for the language.
    pub memory_limit: Option<u64>,
    /// Bytes of output.
    pub output_limit: Option<u64>,
    /// The judge whose flags and allowances apply.
    pub rules: Option<Rules>,
    /// Whether to judge programs with no accommodations.
    pub strict: Option<bool>,
    /// How hard to insist on confinement.
    pub isolation: Option<Isolation>,
    /// How outputs are compared.
    pub compare: Option<Compare>,
    /// The absolute or relative error allowed in a number.
    pub tolerance: Option<f64>,
    /// A program that judges outputs.
    pub checker: Option<PathBuf>,
    /// How that program is called.
    pub checker_protocol: Option<Protocol>,
    /// Programs that print an input for a seed.
    pub generators: Vec<PathBuf>,
    /// A program whose answers are right.
    pub reference: Option<PathBuf>,
    /// A program that accepts only valid inputs.
    pub validator: Option<PathBuf>,
}
