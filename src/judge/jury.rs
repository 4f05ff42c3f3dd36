//! A problem's own programs, each built when it is first needed. Built-in functions and programs
//! look alike from here.

use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use rayon::prelude::*;

use super::ctd_validator::CtdValidator;
use crate::build::{Builder, CaseCache};
use crate::builtin::BuiltinProblem;
use crate::cancel::CancelToken;
use crate::check::{BuiltChecker, Check, Checker, CheckerOptions, Comparison};
use crate::engine::Engine;
use crate::error::Fault;
use crate::files::{self, Data};
use crate::input::InputModel;
use crate::language::is_source;
use crate::problem::{Case, CheckerLimits, Generator, Problem, Solver, Validator};
use crate::run::{JuryProgram, Runner, Task, stderr_tail};
use crate::sandbox::{Exit, ResourceLimits, RunResult};
use crate::source::{BuildOptions, Instrumentation, Role, Source, is_header};
use crate::text::excerpt;

/// The exit code with which any validator may accept.
const VALID: i32 = 42;

/// A problem, and the means to run its programs.
#[derive(Debug)]
pub(crate) struct JuryPrograms {
    pub(crate) problem: Problem,
    pub(crate) builder: Builder,
    /// Holds the files of the generated cases, once they are made.
    pub(super) case_cache: Option<CaseCache>,
    reference: OnceLock<Result<Option<BuiltSolver>, Fault>>,
    validators: OnceLock<Result<Validators, Fault>>,
    check: OnceLock<Result<BuiltCheck, Fault>>,
    interactor: OnceLock<Result<BuiltChecker, Fault>>,
}

/// A source of right answers, built.
#[derive(Clone, Debug)]
pub(crate) enum BuiltSolver {
    Builtin(&'static dyn BuiltinProblem, usize),
    Program(Box<JuryProgram>),
}

/// All of a problem's validators, built.
#[derive(Clone, Debug)]
pub(crate) struct Validators(Vec<BuiltValidator>);

#[derive(Clone, Debug)]
enum BuiltValidator {
    Model(Arc<dyn InputModel>),
    Ctd(Arc<CtdValidator>),
    Program { program: Box<JuryProgram>, name: String, is_icpc: bool },
}

/// The way in which outputs are checked, built.
#[derive(Debug)]
pub(crate) enum BuiltCheck {
    Compare(Comparison),
    Checkers(Vec<BuiltChecker>),
}

impl JuryPrograms {
    /// Builds nothing yet.
    pub(crate) fn new(engine: &Engine, problem: Problem, cancel: CancelToken) -> Result<Self, Fault> {
        let builder = engine.builder(problem.isolation.unwrap_or_default(), cancel)?;
        let (reference, validators, check, interactor) = Default::default();
        Ok(Self { problem, builder, case_cache: None, reference, validators, check, interactor })
    }

    /// The same problem with other cases.
    pub(crate) fn with_cases(&self, cases: Vec<Case>) -> Self {
        self.for_problem(self.problem.clone().with_cases(cases))
    }

    /// The same means for a changed copy of the problem. Its generated cases last only as long as `self`.
    pub(super) fn for_problem(&self, problem: Problem) -> Self {
        let (reference, validators, check, interactor) = Default::default();
        Self { problem, builder: self.builder.clone(), case_cache: None, reference, validators, check, interactor }
    }

    /// Builds one of the problem's programs. `role` is a word such as `generator`.
    pub(crate) fn program(&self, role: &str, source: &Source) -> Result<JuryProgram, Fault> {
        let mut program = self.build(role, source, Role::Jury, false)?;
        program.well_forms_inputs = self.problem.conventions.has_well_formed_inputs;
        // A folder of code alone has nothing to open, and can run warm.
        let is_code = |path: &Path| is_source(path) || is_header(path);
        if files::list(&source.path).is_ok_and(|all| all.iter().any(|(_, path)| !is_code(path))) {
            program.runner = program.runner.with_own_files();
        }
        Ok(program)
    }

    fn build(&self, word: &str, source: &Source, role: Role, sanitized: bool) -> Result<JuryProgram, Fault> {
        let title = format!("the {word} {}", source.name);
        let instrumentation = if sanitized { Instrumentation::Traps } else { Instrumentation::None };
        let is_quick = self.problem.builds_quickly && !sanitized;
        let options =
            BuildOptions { rules: self.problem.rules, role, instrumentation, is_quick, ..BuildOptions::default() };
        let program = self.builder.build(source, options).map_err(|error| Fault::unbuilt(&title, error))?;
        Ok(JuryProgram::new(title, program, self.builder.clone(), self.problem.limits))
    }

    /// Builds a solution to take answers from. If `sanitized`, it stops at an overflow or a bad index.
    pub(crate) fn solver(&self, source: &Source, sanitized: bool) -> Result<BuiltSolver, Fault> {
        let adopted = self.problem.adopt(source.clone());
        let build = |source: &Source| self.build("reference", source, Role::Submission, sanitized);
        // The assignment's rules are for students: a reference that breaks them still gives answers.
        let program = match build(&adopted) {
            Err(_) if adopted.build_rules != Arc::default() => {
                build(&Source { build_rules: Arc::default(), ..adopted })
            }
            built => built,
        }?;
        Ok(BuiltSolver::Program(Box::new(program.as_reference(&self.problem.named_files))))
    }

    /// The reference, if the problem has one.
    pub(crate) fn reference(&self) -> Result<Option<&BuiltSolver>, Fault> {
        let build = |solver: &Solver| match solver {
            Solver::Builtin(builtin, number) => Ok(BuiltSolver::Builtin(*builtin, *number)),
            Solver::Program(source) => self.solver(source, false),
        };
        let reference = self.reference.get_or_init(|| self.problem.reference.as_ref().map(build).transpose());
        reference.as_ref().map(Option::as_ref).map_err(Clone::clone)
    }

    pub(crate) fn validators(&self) -> Result<&Validators, Fault> {
        self.validators
            .get_or_init(|| self.validators_of(&self.problem.inputs.validators))
            .as_ref()
            .map_err(Clone::clone)
    }

    pub(crate) fn validators_of(&self, validators: &[Validator]) -> Result<Validators, Fault> {
        let build = |validator: &Validator| match validator {
            Validator::Model(model) => match model.mistake() {
                Some(mistake) => Err(Fault::of("the description has a mistake:", mistake)),
                None => Ok(BuiltValidator::Model(Arc::clone(model))),
            },
            Validator::Program(source) | Validator::Icpc(source) if source.is_ctd() => {
                Ok(BuiltValidator::Ctd(CtdValidator::read(source, self.builder.sandbox().cancel())?.into()))
            }
            Validator::Program(source) | Validator::Icpc(source) => Ok(BuiltValidator::Program {
                program: Box::new(self.program("validator", source)?),
                name: source.name.clone(),
                is_icpc: matches!(validator, Validator::Icpc(_)),
            }),
        };
        validators.iter().map(build).collect::<Result<_, Fault>>().map(Validators)
    }

    /// Fills the cache with these submissions and with what a search needs, all in parallel, the slowest to build first.
    /// An error is left to whoever asks for that program.
    pub(crate) fn build_ahead(&self, submissions: &[Source]) {
        // A copy, since the time limit that a program is kept with may still change.
        let (jury, problem) = (self.for_problem(self.problem.clone()), &self.problem);
        let mut builds = Vec::<Box<dyn FnOnce() + Send>>::new();
        for source in submissions {
            builds
                .push(Box::new(|| drop(self.builder.build(&problem.adopt(source.clone()), self.submission_options()))));
        }
        builds.push(Box::new(|| drop((jury.check(), jury.interactor()))));
        builds.push(Box::new(|| drop(jury.validators())));
        for generator in &problem.inputs.generators {
            if let Generator::Seeded(source, _) | Generator::Single(source) = generator {
                builds.push(Box::new(|| drop(self.program("generator", source))));
            }
        }
        builds.push(Box::new(|| drop((!problem.needs_no_answers()).then(|| jury.reference()))));
        builds.into_iter().par_bridge().for_each(|build| build());
    }

    pub(super) fn submission_options(&self) -> BuildOptions {
        BuildOptions { rules: self.problem.rules, strict: self.problem.strict, ..BuildOptions::default() }
    }

    pub(crate) fn check(&self) -> Result<&BuiltCheck, Fault> {
        let check = || match &self.problem.check {
            Check::Compare(comparison) => Ok(BuiltCheck::Compare(*comparison)),
            Check::Checkers(all) => {
                all.iter().map(|one| self.checker(one, false)).collect::<Result<_, _>>().map(BuiltCheck::Checkers)
            }
        };
        self.check.get_or_init(check).as_ref().map_err(Clone::clone)
    }

    /// The interactor, if the problem is interactive.
    pub(crate) fn interactor(&self) -> Result<Option<&BuiltChecker>, Fault> {
        let built = |interactor| self.interactor.get_or_init(|| self.checker(interactor, true)).as_ref();
        self.problem.interactor().map(built).transpose().map_err(Clone::clone)
    }

    fn checker(&self, checker: &Checker, is_interactor: bool) -> Result<BuiltChecker, Fault> {
        let mut program = self.program(if is_interactor { "interactor" } else { "checker" }, &checker.source)?;
        let (CheckerLimits { time, memory, output }, own) = (self.problem.checker_limits, program.run_limits);
        program.run_limits =
            ResourceLimits::new(time.unwrap_or(own.cpu), memory.unwrap_or(own.memory), output.unwrap_or(own.output));
        let (trims, is_scored) = (self.problem.conventions.trims_for_checker, self.problem.scoring.is_scored());
        Ok(BuiltChecker::new(
            program,
            checker.protocol,
            CheckerOptions { dialect: checker.dialect.clone(), is_interactor, trims, is_scored },
        ))
    }

    /// The case's own answer, or else the reference's. An interactor needs none.
    pub(super) fn answer(&self, case: &Case) -> Result<Data, Fault> {
        match &case.answer {
            Some(answer) => Ok(answer.clone()),
            None if self.problem.needs_no_answers() => Ok(Data::default()),
            None => self.reference()?.ok_or_else(|| Fault::of(&case.name, "has no answer"))?.answer(case),
        }
    }
}

impl BuiltSolver {
    pub(crate) fn warmed(&self) -> Self {
        match self {
            Self::Builtin(..) => self.clone(),
            Self::Program(program) => Self::Program(program.warmed().into()),
        }
    }

    /// The same solver, stopped after this much CPU time.
    pub(crate) fn with_time_limit(&self, time: Duration) -> Self {
        let mut solver = self.clone();
        if let Self::Program(program) = &mut solver {
            program.run_limits = ResourceLimits::new(time, program.run_limits.memory, program.run_limits.output);
        }
        solver
    }

    /// What tells its program from others.
    pub(crate) fn key(&self) -> Option<&str> {
        match self {
            Self::Builtin(..) => None,
            Self::Program(program) => Some(program.runner.program.key()),
        }
    }

    /// Its output for the input of `case`.
    pub(crate) fn answer(&self, case: &Case) -> Result<Data, Fault> {
        match self {
            Self::Builtin(builtin, number) => {
                builtin.solve(*number, &case.input.bytes()?).map(Data::from).map_err(|error| {
                    Fault::of(
                        format!("the solver {}", builtin.solvers()[*number]),
                        format!("cannot read the input: {error}"),
                    )
                })
            }
            Self::Program(program) => {
                program.output(Task { files: case.files.as_deref(), ..program.task(&case.args, &case.input) })
            }
        }
    }
}

impl Validators {
    /// The keys of those that are programs or scripts.
    pub(crate) fn program_keys(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter_map(|validator| match validator {
            BuiltValidator::Program { program, .. } => Some(program.runner.program.key()),
            BuiltValidator::Ctd(script) => Some(&*script.key),
            BuiltValidator::Model(_) => None,
        })
    }

    pub(crate) fn warmed(&self) -> Self {
        self.with_runners(Runner::warmed)
    }

    /// The same, where a warm run may accept an input, and only a cold one refuse it.
    pub(crate) fn with_strict_servers(&self) -> Self {
        self.with_runners(Runner::with_strict_servers)
    }

    fn with_runners(&self, change: fn(&Runner) -> Runner) -> Self {
        let mut all = self.clone();
        for validator in &mut all.0 {
            if let BuiltValidator::Program { program, .. } = validator {
                program.runner = change(&program.runner);
            }
        }
        all
    }

    /// What tells their programs from others. `None` if one is no program.
    pub(super) fn keys(&self) -> Option<Vec<(&str, &str, bool)>> {
        let mut keys = Vec::new();
        for validator in &self.0 {
            keys.push(match validator {
                BuiltValidator::Program { program, name, is_icpc } => (program.runner.program.key(), &**name, *is_icpc),
                BuiltValidator::Ctd(script) => (&*script.key, "", true),
                BuiltValidator::Model(_) => return None,
            });
        }
        Some(keys)
    }

    /// Those that an input from `model` must still pass. A description checks what it makes itself.
    pub(crate) fn without(&self, model: &Arc<dyn InputModel>) -> Self {
        let is_same =
            |validator: &BuiltValidator| matches!(validator, BuiltValidator::Model(own) if Arc::ptr_eq(own, model));
        Self(self.0.iter().filter(|validator| !is_same(validator)).cloned().collect())
    }

    /// Why the input of `case` is invalid, naming the validator. `None` if all accept it.
    pub(crate) fn rejection(&self, case: &Case) -> Result<Option<String>, Fault> {
        self.0.iter().find_map(|validator| validator.rejection(case).transpose()).transpose()
    }
}

impl BuiltValidator {
    fn rejection(&self, case: &Case) -> Result<Option<String>, Fault> {
        let (program, name, is_icpc) = match self {
            Self::Model(model) => return Ok(model.validate(&case.input.bytes()?).err().map(|e| e.to_string())),
            Self::Ctd(script) => return script.rejection(&case.input),
            Self::Program { program, name, is_icpc } => (program, name, *is_icpc),
        };
        if case.skipped_validators.contains(name) {
            return Ok(None);
        }
        let args = case.validator_args.get(name).map_or(&[][..], Vec::as_slice);
        let task = Task { files: case.files.as_deref(), ..program.task(args, &case.input) };
        let is_valid = |code| code == VALID || (code == 0 && !is_icpc);
        let accept =
            |run_result: RunResult| matches!(run_result.exit, Exit::Code(code) if is_valid(code)).then_some(());
        if !program.runner.is_warm() && program.runner.run_warm(task, accept).is_some() {
            return Ok(None);
        }
        let run_result = program.runner.run(task)?.run_result;
        // An ICPC validator may refuse in any way, even by dying of a signal.
        let has_died = is_icpc && run_result.exceeded.is_none() && matches!(run_result.exit, Exit::Signal(_));
        if !has_died && is_valid(program.exit_code(&run_result)?) {
            return Ok(None);
        }
        let said = match stderr_tail(&program.runner.program, &run_result) {
            tail if tail.is_empty() => excerpt(run_result.stdout.head(1024)?, 4, 200).trim_end().to_owned(),
            tail => tail,
        };
        let separator = if said.is_empty() { "" } else { ":\n" };
        let rule = if run_result.exit == Exit::Code(0) { " (in a package, only 42 means valid)" } else { "" };
        Ok(Some(format!("{} refuses it with {}{rule}{separator}{said}", program.title, run_result.exit)))
    }
}
