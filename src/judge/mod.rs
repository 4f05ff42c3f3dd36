//! A program on cases, to verdicts. Every job gets its verdicts from here.

mod aggregate;
mod attached;
mod case_run;
mod check_output;
mod checker_trial;
mod class_result;
mod classify;
mod ctd_validator;
mod dedup;
mod excerpts;
mod follow_up;
mod generated_cases;
mod handed_in;
mod interaction;
mod jury;
mod make_case;
mod options;
mod passes;
mod rerun;
mod result;
mod schedule;
mod single_tests;
mod submission;
mod summary;
mod time_limit;

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use aggregate::aggregate_skipping;
pub(crate) use aggregate::{aggregate, unbuilt};
use case_run::CaseContext;
pub(crate) use case_run::CaseRun;
pub use class_result::{ClassStress, FailureGroup, FoundCase, SourceListing};
use dedup::DuplicateCases;
use jury::Validators;
pub(crate) use jury::{BuiltCheck, BuiltSolver, JuryPrograms};
pub(crate) use make_case::CaseMaker;
pub(crate) use options::{JudgeOptions, Warmth};
pub(crate) use result::SCHEMA;
pub use result::{CaseResult, Evidence, GroupResult, JudgeReport, StressResult, SubmissionResult, Transcript};
use schedule::Wanted;
pub(crate) use submission::BuiltSubmission;
pub(crate) use time_limit::Timed;

use crate::cancel::CancelToken;
use crate::diagnose::InstrumentedBuilds;
use crate::engine::Engine;
use crate::error::{BuildError, Fault};
use crate::files::Data;
use crate::problem::{Case, CaseScore, Problem, Validator};
use crate::progress::{Event, Progress};
use crate::run::Runner;
use crate::source::{BuildOptions, Source};
use crate::text::count;
use crate::verdict::Verdict;

/// With fewer cases, starting a server for each worker costs as much as it saves.
const LEAST_WARM_CASES: usize = 8;

/// Which of a problem's cases to run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Coverage {
    /// Up to the first failure; on a scored problem, all that can change the score.
    #[default]
    UntilFailure,
    /// Every case.
    All,
}

/// Judges submissions on one problem. It works on rayon's current pool, and can be shared by threads.
#[derive(Debug)]
pub struct Judge {
    pub(crate) jury: JuryPrograms,
    /// The reference's answers to the stored cases that have none.
    answers: HashMap<String, OnceLock<Result<Data, Fault>>>,
    duplicates: DuplicateCases,
    pub(crate) options: JudgeOptions,
}

impl Judge {
    /// Makes ready to judge: builds and tries the problem's checker if it has one, and derives its time limit if it states none.
    pub fn new(problem: Problem, progress: Progress<'_>) -> Result<Self, Fault> {
        Self::with_engine(&Engine::new()?, problem, CancelToken::default(), progress)
    }

    /// As [`Judge::new`], on an engine that other judges may share. `cancel` stops this judge and every job that uses it.
    pub fn with_engine(
        engine: &Engine,
        problem: Problem,
        cancel: CancelToken,
        progress: Progress<'_>,
    ) -> Result<Self, Fault> {
        Self::of(JuryPrograms::new(engine, problem, cancel)?, progress)
    }

    pub(crate) fn of(jury: JuryPrograms, progress: Progress<'_>) -> Result<Self, Fault> {
        let mut judge = Self::untimed(jury, progress)?;
        judge.settle_time_limit(progress)?;
        Ok(judge)
    }

    /// A judge whose time limit, if none is stated, is still to be derived.
    pub(crate) fn untimed(mut jury: JuryPrograms, progress: Progress<'_>) -> Result<Self, Fault> {
        progress(Event::Stage { label: "preparing the problem", total: None });
        jury.generate_cases(progress)?;
        let unanswered = jury.problem.cases.iter().filter(|case| case.answer.is_none());
        let answers = unanswered.map(|case| (case.name.clone(), OnceLock::new())).collect();
        let duplicates = DuplicateCases::among(if jury.problem.takes_answers { &[] } else { &jury.problem.cases });
        jury.interactor()?;
        jury.check()?;
        for note in checker_trial::notes(&jury)? {
            if !jury.problem.notes().contains(&note) {
                jury.problem.note(note);
            }
        }
        Ok(Self { jury, answers, duplicates, options: JudgeOptions::default() })
    }

    pub(crate) fn with_options(self, options: JudgeOptions) -> Self {
        Self { options, ..self }
    }

    /// A judge that has `cases` after the stored ones. They must have answers, and are in no group.
    pub(crate) fn with_more_cases(&self, cases: &[Case]) -> Self {
        let mut problem = self.problem().clone();
        problem.cases.extend_from_slice(cases);
        let duplicates = DuplicateCases::among(&problem.cases);
        let (answers, options) = (self.answers.clone(), self.options.clone());
        Self { jury: self.jury.for_problem(problem), answers, duplicates, options }
    }

    pub(crate) fn cancel_token(&self) -> &CancelToken {
        self.jury.builder.sandbox().cancel()
    }

    /// An error if the job was asked to stop.
    pub(crate) fn check_cancelled(&self) -> Result<(), Fault> {
        if self.cancel_token().is_cancelled() { Err(Fault::Interrupted) } else { Ok(()) }
    }

    /// The problem.
    pub fn problem(&self) -> &Problem {
        &self.jury.problem
    }

    /// Which sandbox layer is missing, if one is and the problem's isolation is `auto`.
    pub fn warning(&self) -> Option<String> {
        self.jury.builder.sandbox().warning()
    }

    /// Builds a submission and runs it on the stored cases.
    pub fn submission(
        &self,
        source: &Source,
        coverage: Coverage,
        progress: Progress<'_>,
    ) -> Result<SubmissionResult, Fault> {
        self.problem().require_cases().map_err(|error| Fault::of("there is nothing to judge:", error.to_string()))?;
        self.selected_cases(source, coverage, progress)
    }

    /// As [`Judge::submission`], on the cases that the options select, which may be none.
    pub(crate) fn selected_cases(
        &self,
        source: &Source,
        coverage: Coverage,
        progress: Progress<'_>,
    ) -> Result<SubmissionResult, Fault> {
        progress(Event::Stage { label: &format!("building {}", source.name), total: None });
        let built = match self.try_build(source)? {
            Ok(built) => built,
            Err(result) => return Ok(*result),
        };
        let total = Some(self.problem().cases.len() as u64);
        progress(Event::Stage { label: &format!("judging {}", source.name), total });
        if self.options.cases.is_empty() {
            return Ok(self.result(&built, self.covered(&built, coverage, progress)?));
        }
        let selected = Vec::from_iter(self.problem().cases.iter().map(|case| self.options.selects(case)));
        let result = aggregate(self.problem(), &built, self.cases(&built, &|_| selected.clone(), progress)?);
        // A part of the cases earns no score.
        Ok(SubmissionResult { total: result.cases.len(), score: None, max_score: None, groups: Vec::new(), ..result })
    }

    /// Joins `results`. Cases that were skipped after too many time-outs earn nothing, and a note says so.
    pub(crate) fn result(&self, built: &BuiltSubmission, results: Vec<Option<CaseResult>>) -> SubmissionResult {
        let last = self.options.last_timeout(results.iter().map(|result| result.as_ref().map(|run| run.verdict)));
        let skipped = last.map_or(0, |last| results.len() - 1 - last);
        let mut result = aggregate_skipping(self.problem(), built, results, skipped);
        if let Some(most) = self.options.most_timeouts.filter(|_| skipped > 0) {
            result.notes.push(format!("{} skipped after {}", count(skipped, "case"), count(most, "time-out")));
        }
        result
    }

    /// A report of these results.
    pub fn report(&self, submissions: Vec<SubmissionResult>) -> JudgeReport {
        let (problem, notes) = (self.problem().name.clone(), self.problem().notes().to_vec());
        JudgeReport::new(problem, self.isolation(), notes, submissions)
    }

    /// The names of the sandbox layers in force.
    pub(crate) fn isolation(&self) -> Vec<String> {
        self.jury.builder.sandbox().layers().into_iter().map(Into::into).collect()
    }

    /// Builds a submission, or gives its result if it has a compile error. Any other failure is no verdict.
    pub(crate) fn try_build(&self, source: &Source) -> Result<Result<BuiltSubmission, Box<SubmissionResult>>, Fault> {
        match self.build(source) {
            Ok(built) => Ok(Ok(built)),
            Err(error @ BuildError::Rejected { .. }) => Ok(Err(unbuilt(self.problem(), &source.name, &error).into())),
            Err(error) => Err(Fault::unbuilt(&source.name, error)),
        }
    }

    /// Builds a submission.
    pub(crate) fn build(&self, source: &Source) -> Result<BuiltSubmission, BuildError> {
        let Problem { strict, limits, .. } = *self.problem();
        let checks_warm = self.options.warmth == Warmth::ManyPrograms;
        let options = BuildOptions { checks_warm, ..self.jury.submission_options() };
        let adopted = self.problem().adopt(source.clone());
        let (answers, program) = match handed_in::open(&self.jury, source)? {
            Some((files, program)) => (Some(Arc::new(files)), program),
            None => (None, self.jury.builder.build(&adopted, options)?),
        };
        let limits = program.allowance(limits);
        let runner = Runner::new(program, self.jury.builder.clone())
            .redirecting(!strict)
            .with_files(&self.problem().named_files, false);
        Ok(BuiltSubmission {
            name: source.name.clone(),
            limits,
            runner: if self.pays_to_warm(&runner) { runner.with_strict_servers() } else { runner },
            answers,
            repeats: true,
            shared: dedup::SharedResults::default(),
            instrumented: Arc::new(InstrumentedBuilds::new(self.jury.builder.clone(), adopted, options)),
            sanitizes: self.options.sanitizes,
            transcribes: self.options.is_verbose,
        })
    }

    fn pays_to_warm(&self, runner: &Runner) -> bool {
        let JudgeOptions { warmth, is_verbose, sanitizes, .. } = self.options;
        let pays = self.has_many_cases() || (warmth == Warmth::ManyPrograms && runner.shares_servers());
        self.may_run_warm() && pays && !is_verbose && !sanitizes && self.problem().most_passes == 1
    }

    fn has_many_cases(&self) -> bool {
        self.problem().cases.iter().filter(|case| self.options.selects(case)).nth(LEAST_WARM_CASES - 1).is_some()
    }

    /// A warm run that fails is repeated, and must have left nothing that the second could find.
    fn may_run_warm(&self) -> bool {
        self.options.warmth != Warmth::Never && self.jury.builder.sandbox().protects_files()
    }

    /// Builds one validator, to run on every stored case.
    pub(crate) fn validator(&self, validator: &Validator) -> Result<Validators, Fault> {
        let built = self.jury.validators_of(std::slice::from_ref(validator))?;
        Ok(if self.may_run_warm() && self.has_many_cases() { built.with_strict_servers() } else { built })
    }

    /// Runs the stored cases that `coverage` asks for. One entry for each stored case.
    pub(crate) fn covered(
        &self,
        built: &BuiltSubmission,
        coverage: Coverage,
        progress: Progress<'_>,
    ) -> Result<Vec<Option<CaseResult>>, Fault> {
        self.cases(built, &|marks| self.wanted(coverage, marks), progress)
    }

    /// For each stored case, whether it must run, given the results so far.
    fn wanted(&self, coverage: Coverage, marks: &[Option<CaseScore>]) -> Vec<bool> {
        let mut wanted = match coverage {
            Coverage::UntilFailure => self.problem().scoring.needed(marks),
            Coverage::All => vec![true; marks.len()],
        };
        let verdicts = marks.iter().map(|mark| mark.map(|mark| mark.verdict));
        if let Some(last) = self.options.last_timeout(verdicts) {
            wanted[last + 1..].fill(false);
        }
        wanted
    }

    /// Runs the stored cases that are `wanted`, in parallel. One entry for each stored case.
    fn cases(
        &self,
        built: &BuiltSubmission,
        wanted: Wanted<'_>,
        progress: Progress<'_>,
    ) -> Result<Vec<Option<CaseResult>>, Fault> {
        let run =
            |number, cancel: &_| self.stored_until(built, number, cancel).inspect(|_| progress(Event::Advance(1)));
        schedule::in_order(self.problem().cases.len(), wanted, self.cancel_token(), run)
    }

    /// As [`Self::covered`] with [`Coverage::All`], for a job that has some results already. `run` gives each.
    pub(crate) fn all_cases<E: Send>(
        &self,
        run: impl Fn(usize, &CancelToken) -> Result<CaseResult, E> + Sync,
    ) -> Result<Vec<Option<CaseResult>>, E> {
        let wanted = |marks: &[_]| self.wanted(Coverage::All, marks);
        schedule::in_order(self.problem().cases.len(), &wanted, self.cancel_token(), run)
    }

    /// Runs the stored case with this number. A broken problem or a disturbed run gives the verdict JE.
    pub(crate) fn stored(&self, built: &BuiltSubmission, number: usize) -> Result<CaseResult, Fault> {
        self.stored_until(built, number, self.cancel_token())
    }

    /// As [`Self::stored`], where `cancel` is a part of the job's token.
    pub(crate) fn stored_until(
        &self,
        built: &BuiltSubmission,
        number: usize,
        cancel: &CancelToken,
    ) -> Result<CaseResult, Fault> {
        let case = &self.problem().cases[number];
        let run = || Ok(self.run_against(built, case, &self.stored_answer(case)?, Some(cancel))?.result);
        let broken = |message| CaseResult::new(&case.name, Verdict::JudgeError, Some(message));
        match self.duplicates.result(&built.shared, number, run) {
            Ok(result) => {
                let result = CaseResult { name: case.name.clone(), ..result };
                Ok(self.problem().scoring.fault(number, result.mark()).map_or(result, broken))
            }
            Err(fault @ (Fault::Problem { .. } | Fault::Disturbed(_))) => Ok(broken(fault.to_string())),
            Err(fault) => Err(fault),
        }
    }

    /// Runs any case. A broken problem is an error.
    pub(crate) fn run(&self, built: &BuiltSubmission, case: &Case) -> Result<CaseRun, Fault> {
        self.run_against(built, case, &self.answer(case)?, None)
    }

    /// Runs a case that has no answer. AC says only that it ended properly, within its limits.
    pub(crate) fn run_unchecked(&self, built: &BuiltSubmission, case: &Case) -> Result<CaseRun, Fault> {
        self.judge_case(self.unchecked(built, case, &Data::default()))
    }

    /// The context of a run whose output is not looked at.
    fn unchecked<'a>(&self, built: &'a BuiltSubmission, case: &'a Case, answer: &'a Data) -> CaseContext<'a> {
        static NO_CHECK: jury::BuiltCheck = jury::BuiltCheck::Checkers(Vec::new());
        CaseContext {
            built,
            case,
            answer,
            interactor: None,
            check: &NO_CHECK,
            strict: self.problem().strict,
            counts_sleep: self.problem().conventions.counts_sleep,
            most_passes: 1,
            scheduled: None,
        }
    }

    /// The context of a run that is judged.
    fn checked<'a>(
        &'a self,
        built: &'a BuiltSubmission,
        case: &'a Case,
        answer: &'a Data,
    ) -> Result<CaseContext<'a>, Fault> {
        let (interactor, check, most_passes) =
            (self.jury.interactor()?, self.jury.check()?, self.problem().most_passes);
        Ok(CaseContext { interactor, check, most_passes, ..self.unchecked(built, case, answer) })
    }

    fn judge_case(&self, context: CaseContext<'_>) -> Result<CaseRun, Fault> {
        let case_run = context.judge()?;
        if context.built.sanitizes {
            self.check_cancelled()?;
        }
        Ok(case_run)
    }

    fn run_against(
        &self,
        built: &BuiltSubmission,
        case: &Case,
        answer: &Data,
        scheduled: Option<&CancelToken>,
    ) -> Result<CaseRun, Fault> {
        let context = CaseContext { scheduled, ..self.checked(built, case, answer)? };
        let case_run = self.judge_case(context)?;
        // A program may count or print the very bytes of the files, so decoding them must not fail it.
        if !case_run.result.verdict.is_accepted()
            && (case.input.is_recoded() || answer.is_recoded())
            && let case = case.with_input(case.input.not_recoded())
            && let mut as_saved =
                self.judge_case(CaseContext { case: &case, answer: &answer.not_recoded(), ..context })?
            && as_saved.result.verdict.is_accepted()
        {
            as_saved.result.notes.push("passes with the case files' own bytes, and not with their UTF-8 copies".into());
            return Ok(as_saved);
        }
        Ok(case_run)
    }

    /// Why `output` is not right for `case`, if it is not.
    pub(crate) fn rejection(&self, case: &Case, output: &Data) -> Result<Option<String>, Fault> {
        let (result, _) = check_output::check_output(self.jury.check()?, case, &self.answer(case)?, output)?;
        Ok(result.message.filter(|_| !result.accepted))
    }

    fn stored_answer(&self, case: &Case) -> Result<Data, Fault> {
        match self.answers.get(&case.name) {
            Some(answer) => answer.get_or_init(|| self.answer(case)).clone(),
            None => self.answer(case),
        }
    }

    /// The case's own answer, or else the reference's.
    pub(crate) fn answer(&self, case: &Case) -> Result<Data, Fault> {
        self.jury.answer(case)
    }
}
