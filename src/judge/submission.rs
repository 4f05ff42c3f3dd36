//! A submission that has been built, with the limits that bind it.

use std::sync::Arc;
use std::time::Duration;

use super::dedup::SharedResults;
use crate::build::Program;
use crate::diagnose::InstrumentedBuilds;
use crate::limits::Limits;
use crate::problem::AnswerFiles;
use crate::run::Runner;

/// Cheap to clone.
#[derive(Clone, Debug)]
pub(crate) struct BuiltSubmission {
    pub(crate) name: String,
    /// With its language's allowance.
    pub(crate) limits: Limits,
    pub(super) runner: Runner,
    /// Its outputs, if it is those and no program.
    pub(super) answers: Option<Arc<AnswerFiles>>,
    /// Whether a run near the time limit is repeated alone, and a failed interaction to record it.
    pub(super) repeats: bool,
    pub(super) shared: SharedResults,
    pub(super) instrumented: Arc<InstrumentedBuilds>,
    /// Whether a run that passes is repeated under the sanitizers.
    pub(super) sanitizes: bool,
    /// Whether each result gets a transcript.
    pub(super) transcribes: bool,
}

impl BuiltSubmission {
    pub(crate) fn program(&self) -> &Program {
        &self.runner.program
    }

    /// The same program on warm runners, whose results are only ever a lead to follow up cold.
    pub(crate) fn warmed(&self) -> Self {
        Self { runner: self.runner.warmed(), ..self.without_repeats() }
    }

    /// The same program, for a job that repeats a run near the time limit itself, if the verdict matters.
    pub(crate) fn without_repeats(&self) -> Self {
        Self { repeats: false, shared: SharedResults::default(), ..self.clone() }
    }

    /// The same program under exactly this limit, for a job that only explores: no run is warm or repeated.
    pub(crate) fn with_time_limit(&self, time: Duration) -> Self {
        Self {
            limits: Limits { time, ..self.limits },
            runner: self.runner.with_program(self.program().clone()),
            sanitizes: false,
            ..self.without_repeats()
        }
    }
}
