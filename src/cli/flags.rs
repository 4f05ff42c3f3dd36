//! The groups of flags that several commands share.

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Serialize;

use super::console::Console;
use super::exit::Failure;
use super::{output_path, signals};
use crate::check::{Compare, Protocol};
use crate::judge::{JudgeOptions, Warmth};
use crate::language::{Languages, is_word};
use crate::limits::{Rules, parse_duration, parse_size, parse_tolerance};
use crate::problem::Settings;
use crate::report::junit::{self, Suite};
use crate::run::parse_file_name;
use crate::sandbox::Isolation;
use crate::source::Source;

/// More workers than any machine has cores; the bound keeps a typing mistake from starting a million threads.
const MOST_JOBS: i64 = 4096;

// A doc comment here would become each command's description.
#[derive(clap::Args)]
pub(super) struct JobsFlag {
    /// Run N things at once [default: one for each core]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=MOST_JOBS))]
    jobs: Option<u16>,
}

impl JobsFlag {
    pub(super) fn count(&self) -> usize {
        self.jobs.map_or_else(|| std::thread::available_parallelism().map_or(1, Into::into), Into::into)
    }

    /// Sizes rayon's pool, and lets the job notice Ctrl-C.
    pub(super) fn start(&self) -> Result<(), Failure> {
        signals::leave_to_job();
        if let Some(jobs) = self.jobs {
            rayon::ThreadPoolBuilder::new().num_threads(jobs.into()).build_global()?;
        }
        Ok(())
    }
}

// The flags of every job that has one report.
#[derive(clap::Args)]
pub(super) struct JobFlags {
    #[command(flatten)]
    jobs: JobsFlag,
    /// Print one JSON document on stdout, and nothing else there
    #[arg(long)]
    pub(super) json: bool,
    /// Write a JUnit XML report
    #[arg(long, value_name = "FILE", value_parser = output_path::JUNIT.parser())]
    pub(super) junit: Option<PathBuf>,
}

impl JobFlags {
    /// Call first: sizes rayon's pool, honours `--json`, and lets the job notice Ctrl-C.
    pub(super) fn start(&self, console: &Console) -> Result<(), Failure> {
        if self.json {
            console.reserve_for_json();
        }
        self.jobs.start()
    }

    /// Call last: writes what `--junit` and `--json` ask for.
    pub(super) fn finish(
        &self,
        console: &Console,
        report: &impl Serialize,
        suites: impl FnOnce() -> Vec<Suite>,
    ) -> Result<(), Failure> {
        console.end_progress();
        if let Some(path) = &self.junit {
            output_path::save(path, junit::render(suites())?)?;
        }
        if self.json {
            console.json(report)?;
        }
        Ok(())
    }
}

// The flags of the commands that name submissions.
#[derive(clap::Args, Default)]
pub(super) struct BuildFlags {
    /// Build the submissions as this language or dialect, such as pypy or cpp14 [default: by file name]
    #[arg(long, value_name = "TAG")]
    language: Option<String>,
    /// Define a macro in C, C++ and C#, or a cfg in Rust; may be repeated
    #[arg(short = 'D', long = "define", value_name = "NAME[=VALUE]", value_parser = parse_define)]
    defines: Vec<String>,
}

fn parse_define(text: &str) -> Result<String, &'static str> {
    let name = text.split('=').next().unwrap_or_default();
    let is_name = name.chars().all(is_word) && name.starts_with(|c: char| !c.is_ascii_digit());
    if is_name { Ok(text.into()) } else { Err("expected a name such as LOCAL, or N=100") }
}

impl BuildFlags {
    /// The submission at `path`, to be built as these flags say.
    pub(super) fn source(&self, path: &Path) -> Result<Source, Failure> {
        self.language.as_deref().map(known_language).transpose()?;
        Ok(Source { language: self.language.clone(), defines: self.defines.clone(), ..Source::new(path) })
    }
}

/// A typing mistake must not pass unnoticed, since the file's extension would then pick the language.
pub(super) fn known_language(tag: &str) -> Result<(), Failure> {
    Languages::load()?.require(tag).map(drop).map_err(Failure::new)
}

// The flags of the commands that say why a program fails.
#[derive(clap::Args)]
pub(super) struct DiagnosisFlags {
    /// Run every input under the sanitizers too, and count a finding as RTE (C, C++, Rust)
    #[arg(long)]
    sanitize: bool,
    /// Do not run a failing input again to learn why it fails
    #[arg(long)]
    no_diagnose: bool,
}

impl DiagnosisFlags {
    pub(super) fn options(&self) -> JudgeOptions {
        let is_off = self.no_diagnose || is_diagnosis_off();
        JudgeOptions { sanitizes: self.sanitize, diagnoses: !is_off, ..JudgeOptions::default() }
    }
}

pub(super) fn is_diagnosis_off() -> bool {
    std::env::var_os("ASSIZE_NO_DIAGNOSE").is_some_and(|value| !value.is_empty())
}

// The flag of the commands that use warm runners.
#[derive(clap::Args)]
pub(super) struct ColdFlag {
    /// Start a new process for every run, with no warm runners
    #[arg(long)]
    pub(super) cold: bool,
}

impl ColdFlag {
    pub(super) fn or(&self, warmth: Warmth) -> Warmth {
        if self.cold { Warmth::Never } else { warmth }
    }
}

// The flag of the commands that run every case of many programs.
#[derive(clap::Args)]
pub(super) struct TimeoutsFlag {
    /// Skip a program's remaining cases after N time-outs; they earn nothing
    #[arg(long = "max-timeouts", value_name = "N", value_parser = |text: &str| text.parse::<std::num::NonZero<usize>>().map(usize::from).or(Err("expected a number, 1 or more")))]
    pub(super) most: Option<usize>,
}

// The flags of every command that runs programs.
#[derive(clap::Args)]
#[command(next_help_heading = "Running and checking")]
pub(super) struct RunFlags {
    /// CPU time for one case: 2, 1.5s or 500ms [default: the problem's, else 2s]
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    time_limit: Option<Duration>,
    /// Peak memory: 256 (MiB) or 1GiB [default: the problem's, else 256]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    memory_limit: Option<u64>,
    /// Output for one case [default: 64MiB or twice the answer, whichever is larger]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    output_limit: Option<u64>,
    /// Use this judge's compiler flags and allowances for each language
    #[arg(long, value_name = "JUDGE")]
    rules: Option<Rules>,
    /// Judge programs exactly as written, with no automatic fixes
    #[arg(long)]
    strict: bool,
    /// Give programs their input in a file of this name, and not on stdin
    #[arg(long, value_name = "NAME", value_parser = parse_file_name)]
    input_file: Option<String>,
    /// Take programs' output from a file of this name, and not from stdout
    #[arg(long, value_name = "NAME", value_parser = parse_file_name)]
    output_file: Option<String>,
    /// Whether the whole sandbox is required [default: auto; for grade and batch, required]
    #[arg(long, value_name = "LEVEL")]
    isolation: Option<Isolation>,
    /// What must be the same in an output and its answer [default: the problem's, else tokens]
    #[arg(long, value_name = "MODE")]
    compare: Option<Compare>,
    /// Let ASCII letters match in either case
    #[arg(long)]
    ignore_case: bool,
    /// Accept numbers within this absolute or relative error, such as 1e-6
    #[arg(long, value_name = "ERROR", value_parser = parse_tolerance)]
    tolerance: Option<f64>,
    /// Judge outputs with this program
    #[arg(long, value_name = "FILE")]
    checker: Option<PathBuf>,
    /// How the checker is called [default: found out by trying it]
    #[arg(long, value_name = "PROTOCOL")]
    checker_protocol: Option<Protocol>,
    /// Every output is right, so trust a checker that rejects nothing
    #[arg(long)]
    any_output: bool,
}

impl RunFlags {
    pub(super) fn settings(&self) -> Settings {
        Settings {
            time_limit: self.time_limit,
            memory_limit: self.memory_limit,
            output_limit: self.output_limit,
            rules: self.rules,
            strict: self.strict.then_some(true),
            input_file: self.input_file.clone(),
            output_file: self.output_file.clone(),
            isolation: self.isolation,
            compare: self.compare,
            ignore_case: self.ignore_case.then_some(true),
            any_output: self.any_output.then_some(true),
            tolerance: self.tolerance,
            checker: self.checker.clone(),
            checker_protocol: self.checker_protocol,
            ..Settings::default()
        }
    }
}

// The flag of the commands that make or validate inputs.
#[derive(clap::Args)]
pub(super) struct SpecFlag {
    /// A description of the input [default: input.spec in the problem's folder]
    #[arg(long, value_name = "FILE")]
    spec: Option<PathBuf>,
}

impl SpecFlag {
    /// `settings` with this flag added.
    pub(super) fn over(&self, settings: Settings) -> Settings {
        Settings { spec: self.spec.clone(), ..settings }
    }
}

// The flags of the commands that search for inputs.
#[derive(clap::Args)]
#[command(next_help_heading = "Making inputs")]
pub(super) struct InputFlags {
    /// A program that prints an input for the seed in its first argument; may be repeated
    #[arg(long = "gen", alias = "generator", value_name = "FILE")]
    generators: Vec<PathBuf>,
    /// A program whose answers are right
    #[arg(long = "ref", aliases = ["reference", "brute"], value_name = "FILE")]
    reference: Option<PathBuf>,
    /// A program that exits 0 or 42 if the input on its stdin is valid
    #[arg(long, value_name = "FILE")]
    validator: Option<PathBuf>,
    #[command(flatten)]
    spec: SpecFlag,
    /// The statement, to infer a description from [default: statement.* in the problem's folder]
    #[arg(long, value_name = "FILE")]
    statement: Option<PathBuf>,
}

impl InputFlags {
    /// `settings` with these flags added.
    pub(super) fn over(&self, settings: Settings) -> Settings {
        Settings {
            generators: self.generators.clone(),
            reference: self.reference.clone(),
            validator: self.validator.clone(),
            statement: self.statement.clone(),
            ..self.spec.over(settings)
        }
    }
}
