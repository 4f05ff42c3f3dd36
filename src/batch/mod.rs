//! Programs by the thousand: each line of JSON holds a program and its cases, or names them, and gets one result.

mod cases;
mod fields;
mod function;
#[cfg(test)]
mod fuzz;
mod lines;
mod pipeline;
mod problem_file;
mod problem_of_line;
mod problems;
mod result;
mod summary;

use std::io::Read;
use std::path::Path;

use parking_lot::Mutex;

use fields::Fields;
use lines::NumberedLine;
use problem_file::ProblemFile;
use problems::{ReadyProblem, ReadyProblems};
pub(crate) use result::LineResult;
use result::ProgramResult;
pub(crate) use summary::BatchSummary;

use crate::cancel::{CancelToken, interrupted};
use crate::engine::Engine;
use crate::error::Fault;
use crate::files::Fingerprint;
use crate::grade::{GradeError, Journal, is_lasting};
use crate::judge::{Coverage, JudgeOptions, SubmissionResult, Warmth};
use crate::problem::Settings;
use crate::sandbox::Isolation;
use crate::shard::Shard;
use crate::source::Source;

/// What holds for every line.
pub(crate) struct BatchOptions {
    /// They override what a line says.
    pub(crate) settings: Settings,
    pub(crate) judging: JudgeOptions,
    pub(crate) coverage: Coverage,
    /// For a line that names none.
    pub(crate) language: Option<String>,
    pub(crate) shard: Shard,
    pub(crate) workers: usize,
}

pub(crate) struct Batch {
    options: BatchOptions,
    problems: ReadyProblems,
    journal: Option<Journal>,
    /// What the sandbox lacks, if it is not required.
    pub(crate) warning: Option<String>,
}

impl Batch {
    pub(crate) fn new(
        mut options: BatchOptions,
        problems: Option<&Path>,
        journal: Option<Journal>,
    ) -> Result<Self, Fault> {
        let (engine, isolation) = (Engine::new()?, *options.settings.isolation.get_or_insert(Isolation::Required));
        let warning = engine.builder(isolation, CancelToken::default())?.sandbox().warning();
        let file = problems.map(ProblemFile::open).transpose().map_err(|error| Fault::System(error.to_string()))?;
        let problems = ReadyProblems::new(engine, file, options.settings.clone(), options.judging.clone());
        Ok(Self { options, problems, journal, warning })
    }

    /// Judges the lines of `input` that are this shard's, and hands their results to `emit` in order. `summary` gets them
    /// too, so it is of use after an error.
    pub(crate) fn run(
        &self,
        input: impl Read + Send + 'static,
        summary: &mut BatchSummary,
        emit: impl Fn(&LineResult) + Sync,
    ) -> Result<(), GradeError> {
        let (shard, summary) = (self.options.shard, Mutex::new(summary));
        let ours =
            lines::read(input).filter(move |line| line.as_ref().ok().is_none_or(|line| shard.owns(line.number - 1)));
        let judge = |line: std::io::Result<NumberedLine>| self.line(&line.map_err(Fault::from)?);
        pipeline::map_in_order(ours, self.options.workers, judge, |result| {
            summary.lock().add(&result);
            emit(&result);
        })?;
        if interrupted() { Err(Fault::Interrupted.into()) } else { Ok(()) }
    }

    /// It is an error only if no further line can be judged either.
    fn line(&self, line: &NumberedLine) -> Result<LineResult, GradeError> {
        let mut result = LineResult::new(line.number);
        let outcome = line.text().and_then(Fields::parse).and_then(|fields| {
            result.id = fields.id();
            let problem = self.problems.get(&fields)?;
            result.problem = problem.identity;
            let (source, key) = self.source(&fields, &problem)?;
            let recalled = self.journal.as_ref().and_then(|journal| journal.recall_as::<ProgramResult>(&key));
            let recalled = recalled.filter(|known| !known.warm || self.options.judging.warmth != Warmth::Never);
            result.is_recalled = recalled.is_some();
            let (mut program, key) = match recalled {
                Some(program) => (program, None),
                None => {
                    let judged = self.judge(&source, &problem).map_err(|fault| fault.to_string())?;
                    (ProgramResult::of(&judged), is_worth_keeping(&judged).then_some(key))
                }
            };
            let kept = key.map(|key| (key, program.clone()));
            program.notes.extend(fields.misspelt_keys().into_iter().chain(problem.notes.iter().cloned()));
            Ok((program, kept))
        });
        // The signal that stops us may have reached the program too.
        if interrupted() {
            return Err(Fault::Interrupted.into());
        }
        match outcome {
            Ok((program, kept)) => {
                if let Some((journal, (key, program))) = self.journal.as_ref().zip(kept) {
                    journal.record(key, &program)?;
                }
                result.program = Some(program);
            }
            Err(why) => result.error = Some(why),
        }
        Ok(result)
    }

    /// The line's program, and the journal's key for its result.
    fn source(&self, fields: &Fields<'_>, problem: &ReadyProblem) -> Result<(Source, String), String> {
        let builder = &problem.judge.jury.builder;
        let usual = self.options.language.as_deref().or(problem.function.as_ref().map(|_| "python"));
        let (source, language) = fields.program("solution", usual, builder.languages())?;
        if problem.function.is_some() && !function::can_call(language) {
            return Err(format!("`fn_name` works only with Python 3, and this is {}", language.title));
        }
        let toolchain = builder.language_key(language).map_err(|error| error.to_string())?;
        let how = (self.options.coverage == Coverage::All, self.options.judging.most_timeouts, &problem.function);
        let key = Fingerprint::default().with_value((&problem.key, toolchain, how, &source.language, &source.text));
        Ok((source, key.hex()))
    }

    fn judge(&self, source: &Source, problem: &ReadyProblem) -> Result<SubmissionResult, Fault> {
        let judge = |source: &Source| problem.judge.submission(source, self.options.coverage, &|_| {});
        let Some(name) = &problem.function else { return judge(source) };
        // Inside the driver, a syntax error would be a crash.
        match problem.judge.try_build(source)? {
            Ok(_) => judge(&function::with_driver(source, name)),
            Err(result) => Ok(*result),
        }
    }
}

/// A compile error is left to the build cache, which knows whether it would be the same on another day.
fn is_worth_keeping(result: &SubmissionResult) -> bool {
    !result.cases.is_empty() && result.cases.iter().all(is_lasting)
}
