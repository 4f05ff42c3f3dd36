//! Judges a submission, and looks for a small counter-example if it fails.
//!
//! `cargo run --example library -- lights-out a.cpp`

use assize::{Budget, Coverage, Judge, Problem, Settings, Source, Stress};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let [problem, submission] = &args[..] else { return Err("usage: library PROBLEM SUBMISSION".into()) };
    let quietly = &|_: assize::Event<'_>| {};

    let judge = Judge::new(Problem::load(problem, &Settings::default())?, quietly)?;
    let source = Source::new(submission);
    let result = judge.submission(&source, Coverage::UntilFailure, quietly)?;
    println!("{}: passed {} of {}", result.verdict, result.passed, result.total);

    if !result.verdict.is_accepted() {
        let (_, failure) = Stress::new(&judge, 1)?.submission(&source, &Budget::default(), quietly)?;
        if let Some(failure) = failure {
            println!("input:\n{}expected:\n{}printed:\n{}", failure.input, failure.expected, failure.actual);
        }
    }
    Ok(())
}
