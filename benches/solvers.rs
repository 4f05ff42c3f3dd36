//! The time that each step of an in-process stress run takes, on inputs of the default mix.
//!
//! Run with `cargo bench --bench solvers`. A solver's time includes reading the input.

use std::hint::black_box;

use assize::Workload;
use criterion::{Criterion, Throughput, criterion_group, criterion_main};

/// Inputs in one iteration: enough to hold every kind, and too many for a branch predictor to learn.
const INPUTS: u64 = 512;

fn solvers(criterion: &mut Criterion) {
    for problem in Workload::all() {
        let generate = || (0..INPUTS).map(|index| problem.input(index)).collect::<Vec<_>>();
        let inputs = generate();
        let mut group = criterion.benchmark_group(problem.name());
        group.throughput(Throughput::Elements(INPUTS)).sample_size(10);
        group.bench_function("generate", |bencher| bencher.iter(generate));
        group.bench_function("validate", |bencher| {
            bencher.iter(|| assert!(inputs.iter().all(|input| problem.is_valid(black_box(input)))));
        });
        for (solver, name) in problem.solvers().iter().enumerate() {
            group.bench_function(*name, |bencher| {
                bencher.iter(|| assert!(inputs.iter().all(|input| black_box(problem.solve(solver, input)).is_some())));
            });
        }
        group.finish();
    }
}

criterion_group!(benches, solvers);
criterion_main!(benches);
