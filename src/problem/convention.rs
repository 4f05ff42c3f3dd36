//! The programs that a folder holds under conventional names, and the `testlib.h` that they may need.

use std::env;
use std::path::{Path, PathBuf};

use super::folder::{entries, some_of};
use super::settings::checkers_of;
use super::{Example, Expectation, Format, Generator, Problem, Solver, Validator};
use crate::check::{Check, Checker};
use crate::limits::MIB;
use crate::program::Source;
use crate::toml_file::{FileError, read_text};

const TESTLIB: &str = "testlib.h";

/// Fills the roles that are still empty from the names of the files in the problem's folder.
pub(super) fn find_programs(problem: &mut Problem) -> Result<(), FileError> {
    let files = entries(&problem.root)?;
    let named = |start: &'static str| {
        let files = files.iter().filter(move |file| file.name.to_lowercase().starts_with(start) && file.is_source());
        files.map(|file| Source::new(&file.path).named(&file.name))
    };
    if problem.generators.is_empty() {
        problem.generators.extend(named("gen").map(|source| Generator::Seeded(source, Vec::new())));
        problem.generators.extend(named("singlegen").map(Generator::Single));
    }
    if problem.reference.is_none() {
        let reference = named("brute").chain(named("correct")).next();
        problem.reference = reference.map(|source| Solver::Program(problem.adopt(source)));
    }
    // A package says for itself how it is validated and checked.
    if problem.format == Format::Icpc {
        return Ok(());
    }
    problem.validators.extend(named("validator").map(Validator::Program));
    let unknown = |source| Checker { source, protocol: None };
    if let Some(interactor) = named("interactor").next() {
        problem.check = Check::Interactor(unknown(interactor));
    } else if let Some(checker) = named("checker").next() {
        problem.check = Check::Checkers(vec![unknown(checker)]);
    }
    for (start, folder) in [("correct", "accepted"), ("rejected", "rejected")] {
        let expectations = Vec::from_iter(Expectation::of_folder(folder));
        problem.examples.extend(named(start).map(|source| Example { source, expectations: expectations.clone() }));
    }
    Ok(())
}

impl Problem {
    /// The program at this path in the problem's folder, such as one that the recipe names.
    pub(crate) fn own_program(&self, path: &str) -> Source {
        let mut source = Source::new(self.root.join(path)).named(path);
        source.header_folders.extend(includes_testlib(&source.path).then(|| find_testlib(&self.root)).flatten());
        source
    }
}

/// Tells the problem's own programs where the user's `testlib.h` is, or the user where to put it.
pub(super) fn supply_testlib(problem: &mut Problem) {
    let (found, mut lacking) = (find_testlib(&problem.root), Vec::new());
    for source in own_programs(problem).into_iter().filter(|source| includes_testlib(&source.path)) {
        match &found {
            Some(folder) => source.header_folders.push(folder.clone()),
            None => lacking.push(source.name.clone()),
        }
    }
    lacking.dedup();
    if !lacking.is_empty() {
        problem.notes.push(format!(
            "{TESTLIB} is needed by {} and was not found: put a copy in the problem's folder, or in {}",
            some_of(&lacking),
            config_folder().display()
        ));
    }
}

fn config_folder() -> PathBuf {
    let config = env::var_os("XDG_CONFIG_HOME").filter(|folder| !folder.is_empty()).map(PathBuf::from);
    config.or_else(|| Some(env::home_dir()?.join(".config"))).unwrap_or_default().join("assize")
}

/// The folder that holds the header: the nearest to the problem's, else the user's, else the system's.
fn find_testlib(root: &Path) -> Option<PathBuf> {
    let root = root.canonicalize().ok()?;
    let near = root.ancestors().flat_map(|above| ["", "testlib", "third_party/testlib"].map(|below| above.join(below)));
    let system = ["/usr/local/include", "/usr/include", "/usr/include/testlib"].map(PathBuf::from);
    near.chain([config_folder()]).chain(system).find(|folder| folder.join(TESTLIB).is_file())
}

/// Whether a program asks for the header, and has none beside it.
fn includes_testlib(program: &Path) -> bool {
    let asks = |file: &Path| {
        let is_include =
            |line: &str| line.contains("include") && line.split(['"', '<', '>']).any(|name| name == TESTLIB);
        !file.with_file_name(TESTLIB).is_file() && read_text(file, MIB).is_ok_and(|text| text.lines().any(is_include))
    };
    asks(program) || entries(program).is_ok_and(|files| files.iter().any(|file| asks(&file.path)))
}

/// The checkers, validators and generators.
pub(super) fn own_programs(problem: &mut Problem) -> Vec<&mut Source> {
    let generators = problem.generators.iter_mut().filter_map(|generator| match generator {
        Generator::Seeded(source, _) | Generator::Single(source) => Some(source),
        Generator::Builtin(_) => None,
    });
    let validators = problem.validators.iter_mut().filter_map(|validator| match validator {
        Validator::Program(source) | Validator::Icpc(source) => Some(source),
        Validator::Builtin(_) => None,
    });
    let checkers = checkers_of(&mut problem.check).iter_mut().map(|checker| &mut checker.source);
    checkers.chain(validators).chain(generators).collect()
}
