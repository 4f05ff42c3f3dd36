//! `assize verify`: checks whole problems.

use std::env;
use std::path::{Path, PathBuf};

use super::console::Console;
use super::exit::{Failure, Outcome};
use super::flags::{ColdFlag, JobFlags, RunFlags, SpecFlag};
use super::output_path;
use crate::engine::Engine;
use crate::error::Fault;
use crate::input::random;
use crate::judge::Warmth;
use crate::problem::{LoadError, Problem, ProblemSet};
use crate::report;
use crate::report::verify::VerifyReport;
use crate::verify::{Options, Status, Verification, Verifier, has_room, verify};

/// Check a whole problem: its data, answers, solvers and example submissions
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  assize verify
  assize verify contest --junit report.xml

A language that is not installed, or a problem with nothing to check, is skipped.
If the variable CI is set, it is a failure.")]
pub(super) struct VerifyArgs {
    /// Folders, zips, names, or sets and contests of them [default: all of ./cases, or else the built-in problems]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<PathBuf>,
    /// Treat each folder in PROBLEM as one problem
    #[arg(long)]
    set: bool,
    /// Run a failing submission on every case, not just up to its first expected failure
    #[arg(long)]
    all: bool,
    /// Decides the freshly generated inputs [default: a new one each time]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Write the submissions' results as one HTML page
    #[arg(long, value_name = "FILE", value_parser = output_path::HTML.parser())]
    html: Option<PathBuf>,
    #[command(flatten)]
    start_up: ColdFlag,
    #[command(flatten)]
    spec: SpecFlag,
    #[command(flatten)]
    job: JobFlags,
    #[command(flatten)]
    run: RunFlags,
}

pub(super) fn run(args: VerifyArgs, console: &Console) -> Result<Outcome, Failure> {
    args.job.start(console)?;
    let in_ci = env::var("CI").is_ok_and(|value| !["", "0", "false"].contains(&value.as_str()));
    let (seed, warmth) = (args.seed.unwrap_or_else(random::fresh_seed), args.start_up.or(Warmth::ManyCases));
    let options = Options { all: args.all, seed, in_ci, warmth };
    let mut specs = args.problems.clone();
    if specs.is_empty() {
        let is_in_set = args.set || ProblemSet::declared(Path::new("."))?.is_some();
        specs = if is_in_set { vec![".".into()] } else { Problem::local()? };
    }
    let use_built_in = specs.is_empty();
    if use_built_in {
        if Problem::is_declared_in(Path::new(".")) {
            let hint = "`assize verify .` checks the one in this folder";
            if in_ci {
                return Err(Failure::new("no problem is named, and ./cases holds none").hint(hint));
            }
            console.note(format_args!("these are the built-in problems; {hint}"));
        }
        specs.extend(Problem::built_in_names().into_iter().map(PathBuf::from));
    }

    let (engine, settings) = (Engine::new()?, args.spec.over(args.run.settings()));
    let mut queue = Queue { console, waiting: Vec::new(), done: Vec::new() };
    let mut check = |name: &str, loaded: Result<Problem, LoadError>, is_alone: bool| {
        let ready = match loaded.and_then(|problem| problem.require_cases().map(|()| problem)) {
            Ok(problem) => Verifier::new(&engine, problem, options, &|event| console.progress(event))?,
            Err(error) if is_alone => return Err(Failure::from(error)),
            Err(error) => Err(Verification::unable(name, error)),
        };
        Ok(queue.add(ready)?)
    };
    for spec in &specs {
        let name = spec.to_string_lossy();
        let loaded = if use_built_in { Problem::built_in(&name, &settings) } else { Problem::load(spec, &settings) };
        if !args.set && !is_set(spec, &loaded) {
            check(&name, loaded, specs.len() == 1)?;
        } else {
            let set = ProblemSet::find(spec)?;
            set.members.iter().try_for_each(|member| check(&member.name, set.load(member, &settings), false))?;
        }
    }
    queue.flush()?;
    let problems = queue.done;
    console.print(report::verify::overview(&problems));

    for found in problems.iter().filter(|found| found.status == Status::Skipped && problems.len() > 1) {
        console.warn(format_args!("nothing could be checked in {}", found.problem));
    }

    let report = VerifyReport::new(problems);
    if let Some(path) = &args.html {
        output_path::save_page(path, &report::verify::as_judged(&report).into())?;
    }
    args.job.finish(console, &report, || report::verify::suites(&report))?;
    Ok(match report.status {
        Status::Passed => Outcome::Fine,
        Status::Failed => Outcome::Found,
        Status::Error => Outcome::Unable,
        Status::Skipped => return Err(Failure::new("nothing could be checked").hint(NOTHING_CHECKED)),
    })
}

/// The problems that wait to be checked together, and the results that have been printed.
struct Queue<'a> {
    console: &'a Console,
    waiting: Vec<Verifier>,
    done: Vec<Verification>,
}

impl Queue<'_> {
    fn add(&mut self, ready: Result<Verifier, Verification>) -> Result<(), Fault> {
        match ready {
            Ok(verifier) => {
                self.waiting.push(verifier);
                if has_room(&self.waiting) { Ok(()) } else { self.flush() }
            }
            Err(unable) => self.flush().map(|()| self.print(unable)),
        }
    }

    fn flush(&mut self) -> Result<(), Fault> {
        let all = verify(std::mem::take(&mut self.waiting), &|event| self.console.progress(event))?;
        self.console.end_progress();
        all.into_iter().for_each(|found| self.print(found));
        Ok(())
    }

    fn print(&mut self, found: Verification) {
        self.console.print(report::verify::problem(&found) + "\n");
        self.done.push(found);
    }
}

/// Whether `spec` lists problems, or is a contest: a folder with no cases of its own, or one that says so.
fn is_set(spec: &Path, loaded: &Result<Problem, LoadError>) -> bool {
    const CONTEST_FILES: [&str; 3] = ["contest.yaml", "problems.yaml", "problemset.yaml"];
    let may_be = |problem: &Problem| problem.cases.is_empty() && problem.paths.recipe.is_none();
    let is_contest = loaded.as_ref().is_ok_and(may_be) || CONTEST_FILES.iter().any(|file| spec.join(file).is_file());
    matches!(loaded, Err(LoadError::IsSet { .. }))
        || (is_contest
            && !spec.join("problem.yaml").exists()
            && ProblemSet::find(spec).is_ok_and(|set| set.members.iter().any(|member| member.is_declared())))
}

const NOTHING_CHECKED: &str = "add a right program named correct.cpp, say, or a validator.py, to the problem's folder";
