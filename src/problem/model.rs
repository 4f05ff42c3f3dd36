//! The [`Problem`] that every job works on, whatever format it came from.

use std::path::PathBuf;

use crate::check::{Check, Comparison};
use crate::data::Data;
use crate::limits::{Limits, Rules};
use crate::program::Source;
use crate::puzzles::Puzzle;
use crate::sandbox::Isolation;

/// A problem: its cases, limits and the programs that belong to it. Loading one runs nothing.
#[derive(Clone, Debug)]
pub struct Problem {
    pub(crate) name: String,
    /// Its folder, which for a zip or an embedded problem is a temporary copy.
    pub(crate) root: PathBuf,
    /// Before any allowance for a language.
    pub(crate) limits: Limits,
    pub(crate) rules: Option<Rules>,
    pub(crate) strict: bool,
    pub(crate) isolation: Option<Isolation>,
    /// In judging order.
    pub(crate) cases: Vec<Case>,
    pub(crate) check: Check,
    pub(crate) reference: Option<Solver>,
    /// The sources of inputs for stress.
    pub(crate) generators: Vec<Generator>,
    pub(crate) validators: Vec<Validator>,
    /// Fast solvers, shrinking moves and explanations, where a built-in problem supplies them.
    pub(crate) puzzle: Option<&'static dyn Puzzle>,
    /// One line for each thing that loading noticed and every job should pass on.
    pub(crate) notes: Vec<String>,
}

/// One input, and what is needed to judge a run on it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Case {
    /// Such as `secret/03`.
    pub(crate) name: String,
    pub(crate) input: Data,
    /// When missing, the reference supplies it.
    pub(crate) answer: Option<Data>,
    /// Arguments for the submission.
    pub(crate) args: Vec<String>,
    /// A folder whose contents are copied to where the submission runs.
    pub(crate) files: Option<PathBuf>,
    /// Arguments for a checker or an interactor.
    pub(crate) checker_args: Vec<String>,
    /// Replaces the problem's comparison for this case.
    pub(crate) comparison: Option<Comparison>,
}

/// A source of right answers.
#[derive(Clone, Debug)]
pub(crate) enum Solver {
    /// The puzzle's solver with this number.
    Builtin(&'static dyn Puzzle, usize),
    Program(Source),
}

/// A source of inputs.
#[derive(Clone, Debug)]
pub(crate) enum Generator {
    /// The puzzle's default mix.
    Builtin(&'static dyn Puzzle),
    /// A program that takes a seed, and after it these arguments.
    Seeded(Source, Vec<String>),
    /// A program that takes no argument and always prints the same input.
    Single(Source),
}

/// A test of whether an input is valid.
#[derive(Clone, Debug)]
pub(crate) enum Validator {
    Builtin(&'static dyn Puzzle),
    /// Valid is exit 0 or 42.
    Program(Source),
    /// Valid is exit 42 alone, as in an ICPC package.
    Icpc(Source),
}
