//! One submission on one pass of a case: the run, its repeats, and the check of its output.

use std::time::Duration;

use super::check_output::{check_input, check_output};
use super::jury::BuiltCheck;
use super::result::{CaseResult, Evidence, Transcript};
use super::submission::BuiltSubmission;
use super::{classify, excerpts, interaction};
use crate::build::Crash;
use crate::cancel::CancelToken;
use crate::check::{BuiltChecker, CheckResult};
use crate::diagnose::Cause;
use crate::error::Fault;
use crate::files::Data;
use crate::limits::millis;
use crate::problem::Case;
use crate::run::{RunOutput, Runner, Task, place, stderr_tail};
use crate::sandbox::{Dialogue, Exit, InteractiveRun, LimitKind, ResourceLimits, RunResult};
use crate::text::{escape, escape_line};
use crate::verdict::Verdict;

/// An interactor may wait this many times as long as the submission, so that it is never stopped first.
const INTERACTOR_WALL_FACTOR: u32 = 4;
/// How long a run that is recorded may wait, where the first one ended by waiting.
const RECORDED_WAIT: Duration = Duration::from_millis(700);

/// A verdict, and the output that earned it.
#[derive(Clone)]
pub(crate) struct CaseRun {
    pub(crate) result: CaseResult,
    pub(crate) output: Data,
}

/// The interactor's verdict, the two runs, and the interactor's log.
type Interaction = (Result<CheckResult, Fault>, InteractiveRun, Option<Data>);

/// All that is needed to judge one run.
#[derive(Clone, Copy)]
pub(super) struct CaseContext<'a> {
    pub(super) built: &'a BuiltSubmission,
    pub(super) case: &'a Case,
    pub(super) answer: &'a Data,
    pub(super) interactor: Option<&'a BuiltChecker>,
    pub(super) check: &'a BuiltCheck,
    pub(super) strict: bool,
    pub(super) counts_sleep: bool,
    pub(super) most_passes: usize,
    /// Set for a stored case. It may run warm, and this ends its run once its result is not wanted.
    pub(super) scheduled: Option<&'a CancelToken>,
}

impl<'a> CaseContext<'a> {
    pub(super) fn judge_pass(self) -> Result<CaseRun, Fault> {
        if let Some(files) = &self.built.answers {
            return self.handed_in(files);
        } else if let Some(interactor) = self.interactor {
            return self.run_interactive(interactor);
        } else if let Some(case_run) = self.pass_warm() {
            return Ok(case_run);
        }
        let (mut case_run, redirected) = self.batch(&self.built.runner)?;
        let Some(path) = redirected else { return Ok(case_run) };
        // It may only have been looking whether the file is there.
        if !case_run.result.verdict.is_accepted() {
            let (as_written, _) = self.batch(&self.built.runner.redirecting(false))?;
            if as_written.result.verdict.is_accepted() {
                return Ok(as_written);
            }
        }
        let note = format!("opens {}, which was given the input; the real judge has no such file", escape_line(path));
        case_run.result.notes.push(note);
        Ok(case_run)
    }

    pub(super) fn run_limits(self) -> ResourceLimits {
        classify::run_limits(self.built.limits, self.answer.size())
    }

    pub(super) fn task(self) -> Task<'a> {
        let Case { args, input, files, .. } = self.case;
        Task { run_limits: self.run_limits(), args, stdin: input, files: files.as_deref(), cancel: self.scheduled }
    }

    /// The result of a warm run, if that is a pass with all its points. Anything else is for a new process to decide.
    fn pass_warm(self) -> Option<CaseRun> {
        self.scheduled?;
        self.built.runner.run_warm(self.task(), |run_result| {
            let mut case_run = self.classified(&run_result, false);
            if case_run.result.verdict.is_accepted() {
                self.check(&mut case_run.result, &case_run.output).ok()?;
            }
            let CaseResult { verdict, score, score_multiplier, warm, .. } = &mut case_run.result;
            *warm = verdict.is_accepted() && score.is_none() && score_multiplier.is_none_or(|share| share == 1.0);
            warm.then_some(case_run)
        })
    }

    /// Also gives the path for which it was handed its input.
    fn batch(self, runner: &Runner) -> Result<(CaseRun, Option<String>), Fault> {
        let task = self.task();
        let (RunOutput { mut run_result, written }, repeated) =
            self.run_with_retry(|| runner.run(task), |run| (&run.run_result, None))?;
        if self.counts_sleep && classify::has_overslept(&run_result, self.built.limits.time) {
            run_result.exceeded = Some(LimitKind::Wall);
        }
        let mut case_run = self.classified(&run_result, repeated);
        if case_run.result.verdict.is_accepted() {
            self.check(&mut case_run.result, &case_run.output)?;
            if let Some((name, file)) = written.filter(|_| !self.strict && !case_run.result.verdict.is_accepted()) {
                case_run = CaseRun { output: file, ..self.classified(&run_result, repeated) };
                let name = escape_line(name);
                case_run
                    .result
                    .notes
                    .push(format!("prints nothing, so {name} is its output; a judge that reads stdout would refuse it, and --output-file states the rule"));
                self.check(&mut case_run.result, &case_run.output)?;
            }
        }
        if !case_run.result.verdict.is_accepted() {
            case_run.result.notes.extend(runner.note_on_files(&run_result));
        }
        self.add_evidence(&mut case_run, &run_result)?;
        Ok((case_run, run_result.redirected_input))
    }

    /// Runs once, and again with the machine to itself if that run is doubtful. Keeps the better run.
    /// `run_result` gives the submission's and the interactor's.
    fn run_with_retry<T>(
        self,
        attempt: impl Fn() -> Result<T, Fault>,
        run_result: impl Fn(&T) -> (&RunResult, Option<&RunResult>),
    ) -> Result<(T, bool), Fault> {
        let first = attempt()?;
        let (own, partner) = run_result(&first);
        let partner = partner.map_or(Duration::ZERO, |run_result| run_result.cpu);
        if !self.built.repeats || !classify::is_doubtful(own, partner, self.built.limits.time) {
            return Ok((first, false));
        }
        let second = self.built.runner.sandbox().alone(&attempt)?;
        let cost = |run: &T| (run_result(run).0.exceeded.is_some(), run_result(run).0.cpu);
        Ok((if cost(&second) <= cost(&first) { second } else { first }, true))
    }

    /// The verdict without a look at the output: AC stands for "ran properly".
    pub(super) fn classified(self, run_result: &RunResult, repeated: bool) -> CaseRun {
        let crash =
            if run_result.exit == Exit::Code(0) { Crash::default() } else { self.built.program().crash(run_result) };
        let expected = matches!(self.check, BuiltCheck::Compare(_)).then(|| self.answer.size());
        let failure = classify::failure(run_result, (self.built.limits, self.run_limits()), expected, &crash);
        let (verdict, message) = failure.map_or((Verdict::Accepted, None), |(verdict, why)| (verdict, Some(why)));
        let mut result = CaseResult::new(&self.case.name, verdict, message);
        result.cpu_ms = millis(run_result.cpu);
        result.wall_ms = millis(run_result.wall);
        result.memory_kib = run_result.memory >> 10;
        let of_machine = self.built.runner.machine_notes(run_result, self.run_limits());
        (result.notes, result.is_transient) = (of_machine.notes, of_machine.is_transient);
        if let Some(cause) = Cause::of_crash(&crash).filter(|_| run_result.exceeded.is_none()) {
            result.diagnosis.get_or_insert_default().set_cause(&cause.message, cause.place.as_ref());
        }
        result.is_doubtful =
            !self.built.repeats && classify::is_doubtful(run_result, Duration::ZERO, self.built.limits.time);
        if repeated {
            result.notes.push("ran near the time limit, so it was run again alone and the faster run counts".into());
        }
        CaseRun { result, output: run_result.stdout.clone() }
    }

    pub(super) fn check(self, result: &mut CaseResult, output: &Data) -> Result<(), Fault> {
        // Such a run decides no verdict, and a checker's start would cost more than the run itself.
        if self.built.runner.is_warm() && self.most_passes == 1 && self.answer.is_same_bytes(output) {
            return Ok(());
        }
        let (check_result, diff) =
            self.built.runner.retry_if_disturbed(|| check_output(self.check, self.case, self.answer, output))?;
        if !check_result.accepted {
            result.evidence.get_or_insert_default().diff = diff;
        }
        record(result, check_result);
        Ok(())
    }

    /// One run of `runner`, which is another build of the submission, with no look at its output.
    pub(super) fn run_only(self, runner: &Runner, run_limits: ResourceLimits) -> Result<RunResult, Fault> {
        Ok(match self.interactor {
            Some(interactor) => self.interact(runner, run_limits, interactor, None)?.1.submission,
            None => runner.run(Task { run_limits, ..self.task() })?.run_result,
        })
    }

    /// It is recorded if there is a `dialogue` to fill.
    fn interact(
        self,
        runner: &Runner,
        run_limits: ResourceLimits,
        interactor: &BuiltChecker,
        dialogue: Option<&mut Dialogue>,
    ) -> Result<Interaction, Fault> {
        let runner = runner.redirecting(false);
        let workdir = runner.workdir()?;
        place(self.case.files.as_deref(), &workdir)?;
        let submission = runner.command(run_limits, &self.case.args);
        let mut interactor = interactor.prepare(check_input(self.case, self.answer))?;
        interactor.command.run_limits.wall += submission.run_limits.wall * INTERACTOR_WALL_FACTOR;
        let is_final = |run_result: &RunResult| {
            !interactor.check_result(run_result).is_ok_and(|check_result| check_result.accepted)
        };
        let (own, other) = ((&workdir, &submission), (&interactor.workdir, &interactor.command));
        let interaction = match dialogue {
            None => InteractiveRun::run(own, other, is_final)?,
            Some(dialogue) => {
                let (interaction, said) = InteractiveRun::recorded(own, other, is_final)?;
                *dialogue = said;
                interaction
            }
        };
        Ok((interactor.check_result(&interaction.interactor), interaction, interactor.log()))
    }

    fn run_interactive(self, interactor: &BuiltChecker) -> Result<CaseRun, Fault> {
        let attempt = || self.interact(&self.built.runner, self.run_limits(), interactor, None);
        let (interaction, repeated) = self.run_with_retry(
            || self.built.runner.retry_if_disturbed(attempt),
            |(_, run, _)| (&run.submission, Some(&run.interactor)),
        )?;
        let has_ended = interaction.1.interactor.exceeded.is_none();
        match self.judge_interaction(interaction, repeated) {
            // What the interactor choked on is what its author needs to see.
            Err(Fault::Problem { culprit, mut cause }) if has_ended && self.built.repeats => {
                if let (Err(_), dialogue) = self.run_recorded(interactor, self.run_limits())? {
                    cause += "\nthe interaction (< given, > printed):\n";
                    cause += interaction::show(&[dialogue], interaction::SHORT).trim_end();
                }
                Err(Fault::Problem { culprit, cause })
            }
            other => other,
        }
    }

    /// The dialogue of a second run, if that ends as the `first` did.
    pub(super) fn record(self, interactor: &BuiltChecker, first: &CaseResult) -> Result<Option<Dialogue>, Fault> {
        let (mut run_limits, used) = (self.run_limits(), Duration::from_secs_f64(first.cpu_ms / 1000.0));
        if first.verdict == Verdict::TimeLimit {
            run_limits.cpu = self.built.limits.time;
            run_limits.wall = run_limits.wall.min(2 * used + RECORDED_WAIT);
        }
        let (second, dialogue) = self.run_recorded(interactor, run_limits)?;
        let is_alike = |second: CaseRun| second.result.verdict == first.verdict || first.verdict == Verdict::TimeLimit;
        Ok(second.is_ok_and(is_alike).then_some(dialogue))
    }

    /// It is an error only if the job was asked to stop: the first run's verdict stands whatever happens to this one.
    fn run_recorded(
        self,
        interactor: &BuiltChecker,
        run_limits: ResourceLimits,
    ) -> Result<(Result<CaseRun, Fault>, Dialogue), Fault> {
        let mut dialogue = Dialogue::default();
        let interaction = self.interact(&self.built.runner, run_limits, interactor, Some(&mut dialogue));
        match interaction.and_then(|interaction| self.judge_interaction(interaction, false)) {
            Err(Fault::Interrupted) => Err(Fault::Interrupted),
            outcome => Ok((outcome, dialogue)),
        }
    }

    fn judge_interaction(
        self,
        (check_result, interaction, log): Interaction,
        repeated: bool,
    ) -> Result<CaseRun, Fault> {
        let mut case_run = self.classified(&interaction.submission, repeated);
        let ran_properly = case_run.result.verdict.is_accepted();
        if let Some(message) =
            case_run.result.message.as_mut().filter(|_| interaction.submission.exceeded == Some(LimitKind::Wall))
        {
            *message += "; does it flush its output after each line?";
        }
        match check_result {
            // Once the interactor has rejected, the submission may well crash on the end of its input.
            Ok(check_result) if ran_properly || (interaction.interactor_ended_first && !check_result.accepted) => {
                record(&mut case_run.result, check_result);
            }
            Err(fault) if ran_properly || interaction.interactor_ended_first => return Err(fault),
            _ => {}
        }
        if case_run.result.verdict.is_accepted() && matches!(self.check, BuiltCheck::Checkers(all) if !all.is_empty()) {
            match log {
                Some(log) => self.check(&mut case_run.result, &log)?,
                None => case_run.result.notes.push("the interactor wrote no log, so the checker was not run".into()),
            }
        }
        self.add_evidence(&mut case_run, &interaction.submission)?;
        Ok(case_run)
    }

    pub(super) fn transcript(self, output: &Data, stderr: String) -> Result<Box<Transcript>, Fault> {
        let [input, expected, output] = [&self.case.input, self.answer, output].map(excerpts::whole);
        Ok(Transcript { input: input?, expected: expected?, output: output?, stderr, interaction: String::new() }
            .into())
    }

    fn add_evidence(self, case_run: &mut CaseRun, run_result: &RunResult) -> Result<(), Fault> {
        if self.built.transcribes {
            let stderr = escape(self.built.program().tidy(&run_result.stderr));
            case_run.result.transcript = Some(self.transcript(&case_run.output, stderr)?);
        }
        if !case_run.result.verdict.is_accepted() {
            let evidence: &mut Evidence = case_run.result.evidence.get_or_insert_default();
            evidence.input = excerpts::input(&self.case.input)?;
            if case_run.result.verdict != Verdict::WrongAnswer {
                evidence.output = excerpts::last_lines(&case_run.output)?;
                if self.interactor.is_none() {
                    evidence.expected = excerpts::answer(self.answer)?;
                }
            }
            evidence.stderr = stderr_tail(&self.built.runner.program, run_result);
        }
        Ok(())
    }
}

fn record(result: &mut CaseResult, check_result: CheckResult) {
    result.verdict = if check_result.accepted { Verdict::Accepted } else { Verdict::WrongAnswer };
    result.is_transient = false;
    result.message = check_result.message;
    result.notes.extend(check_result.note.map(String::from));
    result.next_pass = check_result.next_pass;
    result.score = check_result.score;
    result.score_multiplier = check_result.score_multiplier;
}
