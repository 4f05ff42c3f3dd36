//! The problem and submissions that a command line names, and how to name them again.

use std::path::{Path, PathBuf};

use clap::Args;
use clap::parser::ValueSource;

use super::console::Console;
use super::definition;
use super::exit::Failure;
use super::flags::{BuildFlags, DiagnosisFlags, InputFlags, RunFlags};
use crate::cancel::CancelToken;
use crate::engine::Engine;
use crate::error::Fault;
use crate::files;
use crate::judge::{Judge, JuryPrograms};
use crate::language::is_source;
use crate::problem::{LoadError, Problem, Settings, some_of};
use crate::source::Source;
use crate::text::{shell_word, suggest};

/// If the first operand is a program and none is a problem, makes the current folder the problem.
pub(super) fn default_to_current_folder(spec: &mut String, submissions: &mut Vec<PathBuf>) {
    let is_program = |path: &Path| is_source(path) && !path.is_dir();
    if is_program(spec.as_ref()) && submissions.iter().all(|path| is_program(path)) {
        submissions.insert(0, std::mem::replace(spec, ".".into()).into());
    }
}

/// Loads the problem, and makes sure that each submission is there before any work is done.
pub(super) fn load(
    command: &str,
    spec: &str,
    submissions: &[PathBuf],
    build: &BuildFlags,
    settings: &Settings,
) -> Result<(Problem, Vec<Source>), Failure> {
    let settings = &Settings { submissions: submissions.to_vec(), ..settings.clone() };
    let mut problem = Problem::load(spec, settings).map_err(|error| {
        let typed: Vec<&str> = [spec].into_iter().chain(submissions.iter().filter_map(|path| path.to_str())).collect();
        let meant = match typed.split_last() {
            _ if !Path::new(spec).is_file() => return error.into(),
            Some((last, rest @ [_, ..])) if Problem::load(last, settings).is_ok() => [&[*last], rest].concat(),
            _ if is_source(Path::new(spec)) => [&["."], &typed[..]].concat(),
            _ => return error.into(),
        };
        Failure::from(error).hint(format!("the problem comes first: {}", command_line(command, meant, true)))
    })?;
    let uses_reference = command == "stress" || problem.cases.iter().any(|case| case.answer.is_none());
    if let Some(name) = problem.reference_among_submissions().filter(|_| uses_reference) {
        problem.note(format!("{name} is the reference, so where no answer is stored it is compared with itself"));
    }
    Ok((problem, submissions.iter().map(|path| source(path, build)).collect::<Result<_, _>>()?))
}

/// The submission at `path`, which must be there.
pub(super) fn source(path: &Path, build: &BuildFlags) -> Result<Source, Failure> {
    path.metadata().map_err(|error| {
        let failure = Failure::new(format!("cannot read {}: {error}", path.display()));
        match similar_source(path) {
            Some(meant) => failure.hint(format!("did you mean {}?", meant.display())),
            None => failure,
        }
    })?;
    build.source(path)
}

/// The source file beside `path` that it is most likely a typing mistake for.
fn similar_source(path: &Path) -> Option<PathBuf> {
    let beside = files::list(&Path::new(".").join(path.parent()?)).ok()?;
    let names = beside.iter().filter(|(_, path)| is_source(path)).map(|(name, _)| name.as_str());
    suggest(path.file_name()?.to_str()?, names).map(|name| path.with_file_name(name))
}

/// A judge for `problem`, after passing on what was noticed about it and about the sandbox.
pub(super) fn judge(engine: &Engine, problem: Problem, console: &Console) -> Result<Judge, Failure> {
    judge_of(JuryPrograms::new(engine, problem, CancelToken::default())?, console)
}

pub(super) fn judge_of(jury: JuryPrograms, console: &Console) -> Result<Judge, Failure> {
    let judge = Judge::of(jury, &|event| console.progress(event))?;
    judge.problem().notes().iter().for_each(|note| console.note(note));
    judge.warning().iter().for_each(|warning| console.warn(warning));
    Ok(judge)
}

/// `error`, with a word on `--set` if the folder at `path` has no cases of its own and holds problems.
pub(super) fn hint_at_set(error: LoadError, path: &Path) -> Failure {
    let names = matches!(error, LoadError::NoCases { .. }).then(|| problems_inside(path)).flatten();
    match names {
        Some(names) => {
            Failure::from(error).hint(format!("it is a set of problems ({names}): name one of them, or give --set"))
        }
        None => error.into(),
    }
}

/// Some of the folders directly in `path` that say that they are problems.
fn problems_inside(path: &Path) -> Option<String> {
    let inside = files::list(path).ok()?.into_iter().filter(|(_, path)| Problem::is_declared_in(path));
    let names = Vec::from_iter(inside.map(|(name, _)| name));
    (!names.is_empty()).then(|| some_of(&names))
}

/// A judge for one problem of a set, after passing on what was noticed about it.
pub(super) fn member_judge(engine: &Engine, problem: Problem, console: &Console) -> Result<Judge, Fault> {
    let judge = Judge::with_engine(engine, problem, CancelToken::default(), &|event| console.progress(event))?;
    judge.problem().notes().iter().for_each(|note| console.note(format!("{}: {note}", judge.problem().name())));
    Ok(judge)
}

/// A command for the user to run next, with the flags of this run that decide a verdict and, if
/// `with_input_flags`, those that make inputs.
pub(super) fn command_line<'a>(
    command: &str,
    operands: impl IntoIterator<Item = &'a str>,
    with_input_flags: bool,
) -> String {
    let mut words = vec!["assize".to_owned(), command.to_owned()];
    let as_operand = |word: &str| if word.starts_with('-') { format!("./{word}") } else { word.to_owned() };
    words.extend(operands.into_iter().map(as_operand));

    let shared = RunFlags::augment_args(BuildFlags::augment_args(clap::Command::new("")));
    let shared = DiagnosisFlags::augment_args(shared);
    let shared = if with_input_flags { InputFlags::augment_args(shared) } else { shared };
    let typed = definition::command().try_get_matches().ok().and_then(|mut all| Some(all.remove_subcommand()?.1));
    for (flag, typed) in shared.get_arguments().flat_map(|flag| Some((flag, typed.as_ref()?))) {
        let (id, name) = (flag.get_id().as_str(), format!("--{}", flag.get_long().unwrap_or_default()));
        if !typed.ids().any(|known| known == id) || typed.value_source(id) != Some(ValueSource::CommandLine) {
            continue;
        }
        for value in typed.get_raw(id).into_iter().flatten() {
            words.push(name.clone());
            words.extend(flag.get_action().takes_values().then(|| as_operand(&value.to_string_lossy())));
        }
    }
    words.iter().map(|word| shell_word(word)).collect::<Vec<_>>().join(" ")
}
