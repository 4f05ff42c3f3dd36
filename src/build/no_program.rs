//! What stands for the program of a submission that is only its outputs.

use std::sync::Arc;

use super::builder::Builder;
use super::installed::InstalledLanguage;
use super::program::{Program, ProgramParts};
use crate::error::BuildError;
use crate::language::Language;
use crate::source::PreparedSource;

impl Builder {
    /// It is never run. Its key follows `print`, which must be one of the outputs.
    pub(crate) fn no_program(&self, print: &str, notes: Vec<String>) -> Result<Program, BuildError> {
        let language = Language { name: "answers".into(), title: "answers".into(), ..Language::default() };
        let installed = InstalledLanguage { language: language.into(), toolchain: Arc::default() };
        let prepared = PreparedSource { entry: print.into(), notes, ..PreparedSource::default() };
        let job = installed.job(&installed.language.compile, &prepared, &[]);
        let (entry, print) = (self.compiler.compile(&job, |_, _| {})?.map_err(BuildError::Unrecognised)?, job.print());
        let parts = ProgramParts {
            installed,
            entry,
            prepared,
            profile: Default::default(),
            checks: Default::default(),
            script: None,
        };
        Ok(Program::new(&self.compiler.cache, parts, print))
    }
}
