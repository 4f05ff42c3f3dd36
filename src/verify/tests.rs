//! What only a test in the crate can arrange: a built-in solver that is wrong.

use crate::builtin::{self, BuiltinProblem};
use crate::input::InputError;
use std::sync::Arc;

use crate::input::InputModel;
use crate::problem::Settings;
use crate::verify::*;

/// `lights-out`, with its last solver wrong on the inputs that pass a test.
#[derive(Debug)]
struct WrongSolver(fn(&[u8]) -> bool);

fn real() -> &'static dyn BuiltinProblem {
    builtin::find("lights-out").unwrap()
}

impl BuiltinProblem for WrongSolver {
    fn names(&self) -> &'static [&'static str] {
        real().names()
    }

    fn input_model(&self) -> Arc<dyn InputModel> {
        real().input_model()
    }

    fn solvers(&self) -> &'static [&'static str] {
        real().solvers()
    }

    fn solve(&self, solver: usize, input: &[u8]) -> Result<Vec<u8>, InputError> {
        if solver == self.solvers().len() - 1 && self.0(input) {
            Ok(b"999\n".into())
        } else {
            real().solve(solver, input)
        }
    }

    fn explain(&self, input: &[u8]) -> Result<String, InputError> {
        real().explain(input)
    }
}

const SAMPLE: &[u8] = include_bytes!("../../cases/lights-out/data/sample/1.in");

/// The names of the checks that fail on the first sample alone.
fn failing(builtin: &'static dyn BuiltinProblem) -> Vec<&'static str> {
    let mut problem = Problem::built_in("lights-out", &Settings::default()).unwrap();
    problem.cases.truncate(1);
    problem.inputs.spare_validators.clear();
    problem.examples.clear();
    (problem.builtin, problem.paths.recipe) = (Some(builtin), None);
    let options = Options { all: false, seed: 1, in_ci: true, warmth: Default::default() };
    let verifier = Verifier::new(&Engine::new().unwrap(), problem, options, &|_| {}).unwrap().unwrap();
    let verification = verify(vec![verifier], &|_| {}).unwrap().remove(0);
    assert_eq!(verification.status, Status::Failed);
    verification.checks.iter().filter(|check| check.status != Status::Passed).map(|check| check.name).collect()
}

#[test]
fn a_wrong_solver_fails_on_the_stored_cases_or_on_fresh_ones() {
    assert_eq!(failing(&WrongSolver(|input| input == SAMPLE)), ["solvers"]);
    assert_eq!(failing(&WrongSolver(|input| input != SAMPLE)), ["stress"]);
}
