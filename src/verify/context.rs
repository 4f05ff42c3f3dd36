//! What the checks of `verify` share.

use super::result::{CheckOutcome, Status};
use crate::error::Fault;
use crate::judge::{Judge, Warmth};
use crate::problem::Problem;

/// How to verify.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Options {
    /// Run failing submissions on every case, not just up to their first expected failure.
    pub(crate) all: bool,
    /// Decides the generated inputs.
    pub(crate) seed: u64,
    /// Whether nobody reads the report, so that a missing language or a problem with nothing to check must fail.
    pub(crate) in_ci: bool,
    pub(crate) warmth: Warmth,
}

impl Options {
    /// What a language that is not installed makes of a check.
    pub(super) fn missing_language(self) -> Status {
        if self.in_ci { Status::Failed } else { Status::Skipped }
    }
}

/// What every check needs.
#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    pub(super) judge: &'a Judge,
    pub(super) problem: &'a Problem,
    pub(super) options: Options,
}

/// What a check has to say: nothing, if it does not apply to the problem.
pub(super) type Findings = Result<Vec<CheckOutcome>, Fault>;
