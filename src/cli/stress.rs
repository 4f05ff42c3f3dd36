//! `assize stress`: generated inputs against the reference.

use std::path::PathBuf;
use std::time::Duration;

use super::console::Console;
use super::exit::{Failure, Outcome};
use super::flags::{BuildFlags, ColdFlag, DiagnosisFlags, InputFlags, JobFlags, RunFlags};
use super::problem_args::{self, command_line};
use super::{large_inputs, save_case};
use crate::cancel::{CancelToken, interrupted};
use crate::engine::Engine;
use crate::error::Fault;
use crate::files::Fingerprint;
use crate::grade::keys::stress_job;
use crate::input::random::fresh_seed;
use crate::judge::JuryPrograms;
use crate::limits::parse_duration;
use crate::progress::Event;
use crate::report;
use crate::shard::{Shard, Stamp};
use crate::stress::{Budget, Finding, Reduction, Stress};
use crate::text::shell_word;
use crate::verdict::Verdict;

/// Far beyond any run, and small enough that no index overflows.
const LAST_INDEX: u64 = 1 << 60;

/// Find a small input on which a submission fails, or the slowest one
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  assize stress . sol.cpp --ref other.py
  assize stress sol.cpp --sanitize
  assize stress sol.cpp --slowest
  assize stress lunch-stairs a.py
  assize stress . sol.cpp --gen gen.py --ref brute.py
  assize stress lights-out --seed 7 --count 100000")]
pub(super) struct StressArgs {
    /// A problem's folder or zip, or its name (see `assize list`). Before a source file, you may leave it out for the current folder
    problem: String,
    /// Source files, or folders of them [default: the problem's fast solvers or accepted solutions]
    #[arg(value_name = "SUBMISSION")]
    submissions: Vec<PathBuf>,
    /// Decides the inputs [default: a new one, which is printed]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// How long to search for each submission [default: 10s, unless --count is given]
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    time: Option<Duration>,
    /// How many inputs to try
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=LAST_INDEX))]
    count: Option<u64>,
    /// The index of the first input
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = clap::value_parser!(u64).range(..=LAST_INDEX))]
    start: u64,
    /// Store each failure in DIR, as a .in and .ans pair
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,
    /// Show a failing input as it was generated
    #[arg(long)]
    no_shrink: bool,
    #[command(flatten)]
    start_up: ColdFlag,
    /// Look for the input that takes the most time or memory, and compare no outputs
    #[arg(long, conflicts_with_all = ["start", "shard", "sanitize"])]
    slowest: bool,
    #[command(flatten)]
    diagnosis: DiagnosisFlags,
    /// Try only the Kth of N parts of the inputs, for `assize merge`
    #[arg(long, value_name = "K/N", requires_all = ["seed", "count"], conflicts_with_all = ["start", "time"])]
    shard: Option<Shard>,
    #[command(flatten)]
    build: BuildFlags,
    #[command(flatten)]
    job: JobFlags,
    #[command(flatten)]
    inputs: InputFlags,
    #[command(flatten)]
    run: RunFlags,
}

pub(super) fn run(mut args: StressArgs, console: &Console) -> Result<Outcome, Failure> {
    args.job.start(console)?;
    problem_args::default_to_current_folder(&mut args.problem, &mut args.submissions);
    let settings = args.inputs.over(args.run.settings());
    let (mut problem, mut sources) =
        problem_args::load("stress", &args.problem, &args.submissions, &args.build, &settings)?;
    if sources.is_empty() && (problem.builtin.is_none() || args.slowest) {
        sources.extend(problem.examples.iter().filter(|e| e.is_accepted()).map(|e| e.source.clone()));
        if sources.is_empty() {
            let hint = format!("name one: {}", command_line("stress", [&args.problem, "FILE"], true));
            return Err(Failure::new("there is no submission to stress").hint(hint));
        }
    }
    // Cases that are made on demand are large, and are kept under the keys of the usual builds.
    problem.builds_quickly = !args.slowest && problem.cases.iter().all(|case| case.generation.is_none());
    let jury = JuryPrograms::new(&Engine::new()?, problem, CancelToken::default())?;
    console.progress(Event::Stage { label: "building", total: None });
    jury.build_ahead(&sources);
    let judge = problem_args::judge_of(jury, console)?.with_options(args.diagnosis.options());
    let seed = args.seed.unwrap_or_else(fresh_seed);
    let budget = Budget {
        start: args.start,
        count: args.count,
        time: args.time.or(Budget::default().time.filter(|_| args.count.is_none())),
        shard: args.shard.unwrap_or(Shard::WHOLE),
        shrink: !args.no_shrink,
        cold: args.start_up.cold,
        slowest: args.slowest,
        is_time_per_worker: false,
    };
    let stress = Stress::new(&judge, seed)?;
    console.print(report::stress::heading(judge.problem().name(), seed));

    stress.inferred().iter().for_each(|(text, sources)| console.print(report::stress::inferred(text, sources)));
    stress.notes().iter().for_each(|note| console.note(note));

    let mut findings: Vec<Finding> = Vec::new();
    let targets = if sources.is_empty() { vec![None] } else { sources.iter().map(Some).collect() };
    for source in targets.into_iter().take_while(|_| !interrupted()) {
        // With no reference, each is held against the next, unless the two are known to disagree.
        let have_disagreed =
            sources.len() == 2 && findings.iter().flat_map(|it| &it.1).any(|it| it.verdict == Verdict::WrongAnswer);
        let has_peer = stress.lacks_answers() && sources.len() > 1 && !have_disagreed && !args.slowest;
        let peer = has_peer.then(|| &sources[(findings.len() + 1) % sources.len()]);
        let (mut tested, mut failure) = match source {
            Some(source) => stress.against(source, peer, &budget, &|event| console.progress(event))?,
            None => stress.solvers(&budget, &|event| console.progress(event))?,
        };
        console.end_progress();
        let path = source.map(|source| source.path.to_string_lossy());
        large_inputs::save(&mut tested, failure.as_mut(), console);
        if let Some(failure) = failure.as_mut().or(tested.doubtful.as_mut()) {
            let operands =
                [args.problem.as_str()].into_iter().chain(path.as_deref()).chain(peer.map(|peer| peer.name.as_str()));
            let command = command_line("stress", operands, true);
            failure.replay = match args.slowest {
                true => format!("{command} --slowest --seed {seed}"),
                false => stress.replay(&command, failure.index) + if args.no_shrink { " --no-shrink" } else { "" },
            };
        }
        console.print(report::stress::finding(&tested, failure.as_ref()));
        if let Some((folder, failure)) = args.save.as_ref().zip(failure.as_ref().filter(|f| f.index.is_some())) {
            save_case::save(folder, failure, (&args.problem, judge.problem(), &settings), path.as_deref(), console)?;
        }
        if let Some((source, failure)) = source.zip(failure.as_mut().or(tested.doubtful.as_mut())) {
            console.progress(Event::Stage { label: &format!("examining {}", source.name), total: None });
            match stress.diagnose(source, failure) {
                Ok(()) | Err(Fault::Interrupted) => console.end_progress(),
                Err(fault) => return Err(fault.into()),
            }
            console.print(report::stress::diagnosis(failure));
        }
        findings.push((tested, failure));
    }

    let mut report = stress.report(findings);
    stress.warning().iter().for_each(|warning| console.warn(warning));
    if report.description.is_some() && report.failures.iter().all(|failure| !failure.confirmed) {
        let command = format!("assize infer {} --write", shell_word(&args.problem));
        console.hint(match report.description.as_ref().is_some_and(|text| text.contains('?')) {
            true => format!(
                "to give the real bounds, paste the statement into statement.txt, or edit what `{command}` saves"
            ),
            false => format!("if that description is right, `{command}` saves it, and failures are then confirmed"),
        });
    } else if report
        .failures
        .iter()
        .any(|failure| failure.reduction == Reduction::Generated || failure.generated.is_some())
    {
        console.hint(
            "with input.spec or a validator (--validator FILE), a failing input is shrunk through valid inputs only",
        );
    }
    if let Some(part) = args.shard {
        let count = args.count.unwrap_or_default();
        let mut job =
            format!("seed={seed} count={count} shrinking={} {}", budget.shrink, stress_job(judge.problem(), &sources)?);
        if let Some(text) = judge.problem().inputs.spec.as_ref().map(|spec| &spec.text).or(report.description.as_ref())
        {
            job += &format!(" description={}", Fingerprint::of([text]));
        }
        if judge.options.sanitizes {
            job += " sanitize";
        }
        for name in sources.iter().take(1).flat_map(|source| &source.defines) {
            job += &format!(" -D{name}");
        }
        report.shard = Some(Stamp { part, job });
    }
    // Half a shard must not pass for a whole one.
    if !(interrupted() && args.shard.is_some()) {
        args.job.finish(console, &report, || report::stress::suites(&report))?;
    }
    Ok(Outcome::found_if(!report.failures.is_empty()))
}
