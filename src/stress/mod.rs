//! Searches for an input that a submission fails, and hands it to the shrinker.

mod answers;
mod budget;
mod counterexample;
mod find_first;
mod growth;
mod known_answers;
mod no_reference;
mod pacing;
mod reference;
mod result;
mod search;
pub(crate) mod shared_search;
mod shrink;
mod slowest;
mod sources;
mod stream;
mod target;
mod worst;

use std::time::{Duration, Instant};

pub use budget::Budget;
use counterexample::NO_ANSWER;
use no_reference::Peer;
pub(crate) use pacing::{InputScale, Pacing};
pub use result::{AnswerSource, Counterexample, Reduction, StressReport, Tested};
pub(crate) use search::SearchResult;
use shrink::Shrunk;
use slowest::{Climb, ClimbResult};
pub(crate) use stream::FailingCase;
use stream::{InputStream, Skip};
use target::Start;
pub(crate) use target::Target;
pub use worst::{GrowthPoint, SizeUnit, Slowest, WorstInput};

use crate::error::Fault;
use crate::files::Data;
use crate::input::infer::{Distance, regular};
use crate::input::spec::Spec;
use crate::input::{GuessedInputs, InputModel};
use crate::judge::{BuiltSubmission, Judge, SCHEMA, SubmissionResult};
use crate::problem::Case;
use crate::progress::{Event, Progress};

use crate::source::Source;
use crate::text::{count, shell_word};

/// The longest time for shrinking, which ordinarily ends by itself in a second or so.
const SHRINKING_TIME: Duration = Duration::from_secs(60);

const DOUBTFUL_SHRINKING_TIME: Duration = Duration::from_secs(8);

const SOLVERS: &str = "fast solvers";

/// What became of one thing under test.
pub type Finding = (Tested, Option<Counterexample>);

/// A stream of generated inputs for one problem and seed, to try submissions on.
pub struct Stress<'a> {
    judge: &'a Judge,
    stream: InputStream<'a>,
    notes: Vec<String>,
}

impl<'a> Stress<'a> {
    /// Builds the problem's generators, validators and reference, and tries the reference on the stored cases. For a
    /// problem with no generator and no `input.spec`, it infers a description of the input.
    pub fn new(judge: &'a Judge, seed: u64) -> Result<Self, Fault> {
        let mut stress = Self::trusting_reference(judge, seed)?;
        let InputStream { cold, rules, sample_time, .. } = &mut stress.stream;
        if let Some(reference) = &cold.maker.reference {
            stress.notes.extend(reference::check_on_stored_cases(judge, reference, rules.comparison, sample_time)?);
        }
        Ok(stress)
    }

    /// For a job that checks the reference itself.
    pub(crate) fn trusting_reference(judge: &'a Judge, seed: u64) -> Result<Self, Fault> {
        let stream = InputStream::new(judge, seed)?;
        let mut notes = Vec::from_iter(stream.guessed.iter().flat_map(|guessed| guessed.notes.clone()));
        notes.extend_from_slice(&stream.rules.notes);
        if let Some(spec) = &judge.problem().inputs.spec {
            let check = |sample: &Vec<u8>| spec.validate(regular(&String::from_utf8_lossy(sample)).as_bytes()).err();
            let violation = stream.evidence.samples.iter().find_map(check);
            notes.extend(violation.map(|why| format!("a stored input does not fit the description: {why}")));
        }
        Ok(Self { judge, stream, notes })
    }

    /// For a job that stores inputs as cases: each must be valid, and have an answer.
    pub(crate) fn for_new_cases(judge: &'a Judge, seed: u64) -> Result<Self, Fault> {
        let problem = judge.problem();
        let lacks = |cause: &str| Fault::of(format!("the problem {}", problem.name), cause);
        if !problem.makes_inputs() && problem.inputs.validators.is_empty() {
            return Err(lacks("has no generator: pass --gen FILE, or write input.spec (`assize infer` makes a draft)"));
        }
        if problem.reference.is_none() && !problem.needs_no_answers() {
            return Err(lacks(
                "has no reference: pass --ref FILE, or put a program named brute* or correct* in its folder",
            ));
        }
        let mut stress = Self::new(judge, seed)?;
        stress.stream.needs_answers = true;
        if stress.stream.rests_on_guesses {
            return Err(lacks("has guesses in its description: check each one, and remove its `?`"));
        }
        Ok(stress)
    }

    /// The description that was inferred, if one was, and what from.
    pub(crate) fn inferred(&self) -> Option<(&str, &str)> {
        Some((&self.stream.guessed.as_ref()?.shown.text, &self.stream.evidence.sources))
    }

    /// What was noticed or guessed before the first input.
    pub(crate) fn notes(&self) -> &[String] {
        &self.notes
    }

    /// How many inputs the stream has.
    pub(crate) fn length(&self) -> u64 {
        self.stream.cold.sources.length()
    }

    /// The size of the input at `index`, found as cheaply as can be. 0 if it cannot be made.
    pub(crate) fn size(&self, index: u64) -> u64 {
        self.stream.makers(Start::Warm).sources.input(index).ok().flatten().map_or(0, |input| input.size())
    }

    /// The input at `index` as it was made, if one was.
    pub(crate) fn input(&self, index: u64) -> Result<Option<Data>, Fault> {
        self.stream.cold.sources.input(index)
    }

    /// The input at `index`, which must be below the length, validated and answered. `None` if it is dropped.
    pub(crate) fn case(&self, index: u64) -> Result<Option<Case>, Fault> {
        self.stream.case(index, Start::Cold, &Pacing::new(None))
    }

    /// Tries `target` on the inputs that `budget` covers, up to the first that it fails.
    pub(crate) fn search(
        &self,
        target: &Target,
        budget: &Budget,
        progress: Progress<'_>,
    ) -> Result<SearchResult, Fault> {
        search::search(&self.stream, target, budget, progress)
    }

    /// Whether the reference gives the same answer when it is built to stop at an overflow or a bad index.
    pub(crate) fn is_soundly_answered(&self, case: &Case) -> Result<bool, Fault> {
        self.stream.second_opinions(false).agree(self.judge, case, None)
    }

    /// Climbs as `--slowest` does. Gives the input on which `built` crashes or breaks a limit, with no answer yet, and
    /// how it was made.
    pub(crate) fn costly_failure(
        &self,
        built: &BuiltSubmission,
        budget: &Budget,
    ) -> Result<Option<(FailingCase, String)>, Fault> {
        Climb::new(&self.stream, built).failure(budget)
    }

    /// A small input on which `target` fails in the same way. After `time`, or at Ctrl-C, it is the best so far.
    pub(crate) fn shrink(
        &self,
        target: &Target,
        failing: FailingCase,
        time: Duration,
        cold: bool,
    ) -> (FailingCase, Reduction) {
        let Shrunk { failing, reduction, .. } = shrink::shrink(&self.stream, target, failing, time, cold);
        (failing, reduction)
    }

    /// Builds a submission, and tries it against the reference.
    pub fn submission(&self, source: &Source, budget: &Budget, progress: Progress<'_>) -> Result<Finding, Fault> {
        self.against(source, None, budget, progress)
    }

    /// Whether nothing in the problem can judge an output.
    pub(crate) fn lacks_answers(&self) -> bool {
        self.stream.answers == AnswerSource::None
    }

    /// As [`Self::submission`], with the outputs of `peer` as answers if there is one and it builds.
    pub(crate) fn against(
        &self,
        source: &Source,
        peer: Option<&Source>,
        budget: &Budget,
        progress: Progress<'_>,
    ) -> Result<Finding, Fault> {
        progress(Event::Stage { label: &format!("building {}", source.name), total: None });
        match self.judge.try_build(source)? {
            Ok(built) if budget.slowest => self.slowest(&built, budget, progress),
            Ok(built) => {
                let mut target = Target::program(&built);
                target.peer = peer.and_then(|peer| self.judge.build(peer).ok()).as_ref().map(Peer::new);
                self.test(&source.name, &target, budget, progress)
            }
            Err(result) => {
                let SubmissionResult { name, language, message, notes, verdict, .. } = *result;
                let failure = Counterexample {
                    message: message.unwrap_or_default(),
                    ..Counterexample::blank(&name, verdict, self.replay_of(&name, None))
                };
                Ok((Tested { name, language, notes, ..Tested::default() }, Some(failure)))
            }
        }
    }

    /// Runs the input of `failure` again to learn why `source` fails it, if the judge's options ask for that.
    pub(crate) fn diagnose(&self, source: &Source, failure: &mut Counterexample) -> Result<(), Fault> {
        let (Some(mut run), Ok(built)) = (failure.run.take(), self.judge.try_build(source)?) else { return Ok(()) };
        let answer = (!failure.expected.is_empty()).then(|| failure.expected.as_str().into());
        let case = Case { answer, ..self.stream.template.with_input(failure.input.as_str().into()) };
        self.judge.diagnose(&built, &case, &mut run)?;
        failure.diagnosis = run.diagnosis.map(|diagnosis| *diagnosis);
        Ok(())
    }

    fn slowest(&self, built: &BuiltSubmission, budget: &Budget, progress: Progress<'_>) -> Result<Finding, Fault> {
        progress(Event::Stage { label: &format!("slowing {}", built.name), total: budget.count });
        let (began, stream) = (Instant::now(), &self.stream);
        let ClimbResult { inputs, largest_bytes, slowest, failing } =
            Climb::new(stream, built).search(budget, progress)?;
        let is_far = |guessed: &_| {
            let closest = GuessedInputs::closest(guessed, &slowest.worst.input);
            stream.rests_on_guesses && closest.is_none_or(|(_, distance)| *distance != Distance::Near)
        };
        let is_doubtful = failing.is_some() && stream.guessed.as_deref().is_some_and(is_far);
        let tested = Tested {
            name: built.name.clone(),
            language: Some(built.program().language().to_owned()),
            inputs,
            unanswered: inputs,
            answers: AnswerSource::None,
            largest_bytes,
            slowest: Some(slowest),
            seconds: rounded(began.elapsed().as_secs_f64()),
            notes: built.program().notes().to_vec(),
            ..Tested::default()
        };
        let Some(failing) = failing else { return Ok((tested, None)) };
        let (first_bytes, whole) =
            (failing.case.input.size(), Shrunk { failing, reduction: Reduction::None, inferred: None });
        let replay = format!("{} --slowest --seed {}", self.command_for(&built.name), stream.seed);
        let mut failure = Counterexample { first_bytes, ..Counterexample::of(stream, &built.name, whole, replay)? };
        // The reference was not asked.
        failure.notes.retain(|note| note != NO_ANSWER);
        Ok(if is_doubtful { (Tested { doubtful: Some(failure), ..tested }, None) } else { (tested, Some(failure)) })
    }

    /// Tries a built-in problem's fast solvers against its reference, in this process.
    pub fn solvers(&self, budget: &Budget, progress: Progress<'_>) -> Result<Finding, Fault> {
        let problem = self.judge.problem();
        let builtin = problem.builtin.ok_or_else(|| Fault::of(problem.name(), "has no built-in solvers"))?;
        self.test(SOLVERS, &Target::solvers(builtin), budget, progress)
    }

    /// A report of these findings.
    pub fn report(&self, findings: Vec<Finding>) -> StressReport {
        let (tested, failures): (Vec<_>, Vec<_>) = findings.into_iter().unzip();
        StressReport {
            schema: SCHEMA,
            problem: self.judge.problem().name.clone(),
            isolation: self.judge.isolation(),
            seed: self.stream.seed,
            inputs: tested.iter().map(|tested| tested.inputs).min().unwrap_or(0),
            seconds: rounded(tested.iter().map(|tested| tested.seconds).sum()),
            notes: self.judge.problem().notes().iter().chain(&self.notes).cloned().chain(self.warning()).collect(),
            description: self.inferred().map(|(description, _)| description.to_owned()),
            shard: None,
            tested,
            failures: failures.into_iter().flatten().collect(),
        }
    }

    /// What has been noticed about the generators so far.
    pub(crate) fn warning(&self) -> Option<String> {
        self.stream.warning()
    }

    fn test(&self, name: &str, target: &Target, budget: &Budget, progress: Progress<'_>) -> Result<Finding, Fault> {
        let total = budget.count.map(|count| budget.shard.share(count));
        progress(Event::Stage { label: &format!("stressing {name}"), total });
        let search = self.search(target, budget, progress)?;
        let program = target.built().map(|built| built.program());
        let mut notes = [program.map(|program| program.notes().to_vec()).unwrap_or_default(), target.notes()].concat();
        if search.differs_warm {
            notes.push("a program behaves differently when started warm, so every run started a new process".into());
        }
        let skipped = |kind| search.skips.iter().filter(|skip| **skip == kind).count() as u64;
        let mut tested = Tested {
            name: name.to_owned(),
            language: program.map(|program| program.language().to_owned()),
            inputs: search.inputs - skipped(Skip::Dropped) - skipped(Skip::Far),
            doubtful: None,
            answers: if target.peer.is_some() { AnswerSource::Peer } else { self.stream.answers },
            peer: target.peer.as_ref().map(|peer| peer.name().to_owned()),
            largest_bytes: if search.failing.is_none() { target.largest_input() } else { 0 },
            slowest: None,
            unanswered: skipped(Skip::Unanswered),
            undecided: skipped(Skip::OtherAnswer),
            dropped: skipped(Skip::Dropped),
            seconds: rounded(search.time.as_secs_f64()),
            notes,
        };
        let Some(failing) = search.failing.or(search.doubtful) else {
            self.explain_skips(&mut tested)?;
            let inputs = &self.judge.problem().inputs;
            let is_cut_short = budget.count.is_none() && budget.start + search.inputs < Spec::CONSTRUCTED_END;
            if is_cut_short && (self.stream.guessed.is_some() || (inputs.spec.is_some() && !inputs.only_generators)) {
                tested
                    .notes
                    .push("the time ran out before all the constructed worst cases; --slowest tries them first".into());
            }
            return Ok((tested, None));
        };
        let was_doubtful = self.stream.is_doubtful(&failing);
        let (first_bytes, replay) = (failing.case.input.size(), self.replay_of(name, Some(failing.index)));
        progress(Event::Stage { label: "shrinking the failing input", total: None });
        let shrunk = match budget.shrink {
            true => shrink::shrink(
                &self.stream,
                target,
                failing,
                if was_doubtful { DOUBTFUL_SHRINKING_TIME } else { SHRINKING_TIME },
                budget.cold || search.differs_warm,
            ),
            false => Shrunk { failing, reduction: Reduction::None, inferred: None },
        };
        // Shrinking may have brought it near the samples.
        let is_doubtful = was_doubtful && self.stream.is_doubtful(&shrunk.failing);
        let failure = Some(Counterexample { first_bytes, ..Counterexample::of(&self.stream, name, shrunk, replay)? });
        Ok(if is_doubtful { (Tested { doubtful: failure, ..tested }, None) } else { (tested, failure) })
    }

    /// Notes why inputs did not count, if most did not. It is an error if none did.
    fn explain_skips(&self, tested: &mut Tested) -> Result<(), Fault> {
        let refusal = self
            .stream
            .first_refusal
            .get()
            .map_or("the reference is too slow or cannot be trusted on them", String::as_str);
        if tested.inputs == 0 && tested.dropped >= Tested::FEW_INPUTS {
            return Err(Fault::of(
                "nothing was tested:",
                format!("{} dropped; {refusal}", count(tested.dropped, "input")),
            ));
        }
        if tested.answers == AnswerSource::Reference && tested.dropped + tested.unanswered > tested.compared() {
            tested.notes.push(format!("most inputs got no answer: {}", refusal.replace('\n', " ")));
        }
        Ok(())
    }

    fn replay_of(&self, name: &str, index: Option<u64>) -> String {
        self.replay(&self.command_for(name), index)
    }

    fn command_for(&self, name: &str) -> String {
        let submission = if name == SOLVERS { String::new() } else { format!(" {}", shell_word(name)) };
        format!("assize stress {}{submission}", shell_word(self.judge.problem().name()))
    }

    /// `command` with the flags that make it try only the input at `index`.
    pub(crate) fn replay(&self, command: &str, index: Option<u64>) -> String {
        format!("{command} --seed {} --start {} --count 1", self.stream.seed, index.unwrap_or(0))
    }
}

fn rounded(seconds: f64) -> f64 {
    (seconds * 1000.0).round() / 1000.0
}
