//! The inputs of one run, validated and answered by both cold and warm programs, and a target's result on one.

use std::io;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use super::answers::{AnswerRules, disagree_on_existence};
use super::known_answers::KnownAnswers;
use super::no_reference::answer_source;
use super::pacing::{InputScale, Pacing};
use super::reference::SecondOpinions;
use super::result::AnswerSource;
use super::sources::InputSources;
use super::target::{Start, Target};
use crate::error::Fault;
use crate::files::Data;
use crate::input::infer::Distance;
use crate::input::{GuessedInputs, SpecFile};
use crate::judge::{BuiltSolver, CaseMaker, CaseRun, Judge};
use crate::problem::{Case, InputEvidence, SPEC_FILE, Solver};
use crate::text::excerpt;
use crate::verdict::Verdict;

/// The cases that are kept for the next submission: the first so many, if they are no larger than this.
const KEPT_CASES: usize = 2048;
const LARGEST_KEPT: u64 = 8 << 10;
/// If so many inputs in a row are the same, the generator is surely at fault.
const SUSPICIOUS_REPEATS: usize = 20;
/// On an input from a description, the reference gets this many times the time limit, and at least this.
const DESCRIBED_TIME_FACTOR: u32 = 2;
const LEAST_DESCRIBED_TIME: Duration = Duration::from_secs(2);

/// On a guessed input that is as small as a sample, a reference that needs this, and so many times as long as for a sample,
/// is taken to be in an endless loop. That says nothing of its speed on larger inputs.
const ENDLESS_TIME: Duration = Duration::from_millis(60);
const ENDLESS_FACTOR: u32 = 4;

/// A failure. Outside the search and the shrinker, it has been confirmed cold.
#[derive(Clone)]
pub(crate) struct FailingCase {
    /// Where in the stream it was first seen.
    pub(crate) index: u64,
    /// With its answer, unless the reference could not give one.
    pub(crate) case: Case,
    pub(crate) case_run: CaseRun,
}

/// Why an input does not count in full.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Skip {
    /// A description made it, and it seems not to be valid.
    Dropped,
    /// The reference could not answer it. The target neither crashed nor broke a limit.
    Unanswered,
    /// The output is not the reference's, but may be right too.
    OtherAnswer,
    /// It is far from the samples, and the target has failed on such an input already.
    Far,
}

/// A target's result on one input.
pub(super) enum InputResult {
    Passed,
    Skipped(Skip),
    Failed(Box<FailingCase>),
}

/// Whether the reference is asked, and for how long.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Answering {
    Never,
    Quickly,
    Always,
}

/// The programs that make cases, all cold or all warm.
pub(super) struct InputMakers {
    pub(super) sources: InputSources,
    pub(super) maker: CaseMaker,
}

pub(super) struct InputStream<'a> {
    pub(super) judge: &'a Judge,
    pub(super) seed: u64,
    pub(super) cold: InputMakers,
    warm: InputMakers,
    pub(super) evidence: InputEvidence,
    pub(super) guessed: Option<Arc<GuessedInputs>>,
    pub(super) rules: AnswerRules,
    pub(super) answers: AnswerSource,
    /// Whether an input that the reference cannot answer is dropped.
    pub(super) needs_answers: bool,
    /// Whether the description that makes inputs holds guesses, and no validator checks them.
    pub(super) rests_on_guesses: bool,
    /// The longest that the reference took on a stored case.
    pub(super) sample_time: Option<Duration>,
    sample_scales: Vec<InputScale>,
    pub(super) template: Case,
    second_opinions: OnceLock<SecondOpinions>,
    /// The first cases of the stream, from warm runners.
    kept: Vec<OnceLock<Option<Case>>>,
    /// From warm runners. A built-in solver is quicker without.
    known: Option<KnownAnswers>,
    /// If dropped, unanswered and large cases are kept too: the bytes that are left for the large ones.
    room: Option<AtomicU64>,
    /// Set once a generator has given two inputs for one seed.
    pub(super) generator_varies: OnceLock<()>,
    /// The first complaint of a validator or the reference about an input that a description made.
    pub(super) first_refusal: OnceLock<String>,
}

impl<'a> InputStream<'a> {
    /// Builds the generators, the validators and the reference, in parallel.
    pub(super) fn new(judge: &'a Judge, seed: u64) -> Result<Self, Fault> {
        let problem = judge.problem();
        let answers = answer_source(judge)?;
        let evidence = problem.input_evidence().map_err(|error| Fault::System(error.to_string()))?;
        let inputs = &problem.inputs;
        let guessed = match problem.makes_inputs() {
            false => Some(Arc::new(guess(&evidence)?)),
            // The commands of cases seldom make small inputs, and a validator vouches for the guessed ones.
            true if inputs.are_commands_reseeded && inputs.spec.is_none() && !inputs.validators.is_empty() => {
                guess(&evidence).ok().map(Arc::new)
            }
            true => None,
        };
        let (sources, maker) =
            rayon::join(|| InputSources::new(&judge.jury, guessed.clone(), seed), || CaseMaker::new(&judge.jury));
        let cold = InputMakers { sources: sources?, maker: maker? };
        let rules = AnswerRules::of(problem, evidence.statement.as_ref())?;
        let template =
            Case { answer: (answers == AnswerSource::Checker).then(Data::default), ..problem.generated_template() };
        let rests_on_guesses = match &problem.inputs.spec {
            Some(spec) => !spec.guesses().is_empty() && problem.inputs.validators.len() == 1,
            None => guessed.is_some() && problem.inputs.validators.is_empty(),
        };
        Ok(Self {
            judge,
            seed,
            warm: InputMakers { sources: cold.sources.warmed(), maker: cold.maker.warmed() },
            cold,
            sample_time: None,
            sample_scales: evidence.samples.iter().map(|sample| InputScale::of(sample)).collect(),
            evidence,
            guessed,
            answers,
            needs_answers: false,
            rests_on_guesses,
            template: Case { comparison: rules.comparison.or(template.comparison), ..template },
            rules,
            second_opinions: OnceLock::new(),
            kept: vec![OnceLock::new(); KEPT_CASES],
            known: (!matches!(problem.reference, Some(Solver::Builtin(..)))).then(KnownAnswers::default),
            room: None,
            generator_varies: OnceLock::new(),
            first_refusal: OnceLock::new(),
        })
    }

    /// For a job with so many programs that no work of the reference should be done twice.
    pub(super) fn keep_all(&mut self, bytes: u64) {
        self.room = Some(bytes.into());
    }

    pub(super) fn makers(&self, start: Start) -> &InputMakers {
        match start {
            Start::Cold => &self.cold,
            Start::Warm => &self.warm,
        }
    }

    /// The description that makes input `index`, unless a generator does.
    pub(super) fn description(&self, index: u64) -> Option<&SpecFile> {
        self.cold.sources.description(index)
    }

    /// Whether only guesses say that input `index` is valid.
    pub(super) fn is_guessed(&self, index: u64) -> bool {
        self.rests_on_guesses && self.description(index).is_some()
    }

    /// Whether input `index` comes from guesses that are far from the samples, with no validator to check them.
    pub(super) fn is_far(&self, index: u64) -> bool {
        self.guessed.as_ref().is_some_and(|guessed| self.rests_on_guesses && guessed.level(index).1 != Distance::Near)
    }

    /// Whether a right program would be about as likely to fail in this way. Its arrays and its speed suit the real
    /// bounds, and it may rely on an order.
    pub(super) fn is_doubtful(&self, failing: &FailingCase) -> bool {
        let Some(guessed) = self.guessed.as_ref().filter(|_| self.is_far(failing.index)) else { return false };
        match failing.case.input.bytes().ok().and_then(|input| Some(guessed.closest(&input)?.1)) {
            Some(Distance::Near) => false,
            Some(Distance::Large) => failing.case_run.result.verdict != Verdict::WrongAnswer,
            Some(Distance::Unordered) | None => true,
        }
    }

    /// The case for an input that the shrinker offers, or why it is invalid.
    pub(super) fn candidate(
        &self,
        input: Data,
        start: Start,
        answering: Answering,
    ) -> Result<Result<Case, String>, Fault> {
        self.makers(start).maker.make_case_with(&self.template, input, |reference, case| match answering {
            Answering::Never => Ok(None),
            Answering::Quickly => reference.with_time_limit(self.described_time()).answer(case).map(Some),
            Answering::Always => reference.answer(case).map(Some),
        })
    }

    fn described_time(&self) -> Duration {
        LEAST_DESCRIBED_TIME.max(self.judge.problem().limits.time * DESCRIBED_TIME_FACTOR)
    }

    /// The case at place `index`, or `None` if it is dropped.
    pub(super) fn case(&self, index: u64, start: Start, pacing: &Pacing) -> Result<Option<Case>, Fault> {
        let place = usize::try_from(index).ok().and_then(|index| self.kept.get(index)).filter(|_| start == Start::Warm);
        if let Some(case) = place.and_then(OnceLock::get) {
            return Ok(case.clone());
        }
        let case = match self.makers(start).sources.input(index)? {
            Some(input) => self.case_of(index, input, start, pacing)?,
            None => None,
        };
        if let Some(place) = place.filter(|_| self.makes_room_for(case.as_ref())) {
            // In memory, since a program's output may hold a file open.
            let in_memory = |case: &Case| -> io::Result<Case> {
                let answer = case.answer.as_ref().map(Data::to_vec).transpose()?.map(Data::from);
                Ok(Case { input: case.input.to_vec()?.into(), answer, ..case.clone() })
            };
            let copy = case.as_ref().map(in_memory).transpose()?;
            place.get_or_init(|| copy);
        }
        Ok(case)
    }

    fn makes_room_for(&self, case: Option<&Case>) -> bool {
        let answer = case.and_then(|case| case.answer.as_ref());
        let size = case.map_or(0, |case| case.input.size()) + answer.map_or(0, Data::size);
        match &self.room {
            Some(room) => {
                size <= LARGEST_KEPT || room.fetch_update(Relaxed, Relaxed, |left| left.checked_sub(size)).is_ok()
            }
            None => size <= LARGEST_KEPT && answer.is_some(),
        }
    }

    /// The case for `input`, which came from place `index`. What a generator makes must be valid.
    pub(super) fn case_of(
        &self,
        index: u64,
        input: Data,
        start: Start,
        pacing: &Pacing,
    ) -> Result<Option<Case>, Fault> {
        let known = self.known.as_ref().filter(|_| start == Start::Warm);
        if let Some(answer) = known.and_then(|known| known.get(&input)) {
            return Ok(Some(Case { answer: Some(answer), ..self.template.with_input(input) }));
        }
        let answer = |reference: &BuiltSolver, case: &Case| self.paced_answer(index, reference, case, pacing);
        let fault = match self.makers(start).maker.make_case_with(&self.template, input.clone(), answer) {
            Ok(Ok(case)) => {
                if let Some((known, answer)) = known.zip(case.answer.as_ref()) {
                    known.add(&case.input, answer);
                }
                let is_refused = self.answers == AnswerSource::Reference && self.lacks_answer(&case);
                let is_useless = is_refused && (self.needs_answers || self.is_guessed(index));
                return Ok((!is_useless).then_some(case));
            }
            Ok(Err(why)) if self.description(index).is_some() || self.judge.problem().inputs.are_commands_reseeded => {
                self.first_refusal.get_or_init(|| why);
                return Ok(None);
            }
            Ok(Err(why)) => Fault::of(self.cold.sources.title(index), format!("made an invalid input: {why}")),
            Err(fault) => fault,
        };
        let Fault::Problem { culprit, cause } = fault else { return Err(fault) };
        let start = excerpt(input.head(4096).unwrap_or_default(), 10, 100);
        Err(Fault::of(culprit, format!("{cause}\nthe input:\n{start}")))
    }

    /// `None` if the reference is too slow, or crashes on an input that a description made.
    fn paced_answer(
        &self,
        index: u64,
        reference: &BuiltSolver,
        case: &Case,
        pacing: &Pacing,
    ) -> Result<Option<Data>, Fault> {
        let BuiltSolver::Program(program) = reference else { return reference.answer(case).map(Some) };
        let is_described = self.description(index).is_some();
        let longest = if is_described { self.described_time() } else { program.run_limits.cpu };
        let scale = InputScale::of(&case.input.bytes()?);
        let answer = |limit| reference.with_time_limit(limit).answer(case);
        let is_like_sample = self.is_guessed(index) && self.sample_scales.iter().any(|sample| scale.is_near(*sample));
        let answer = match self.sample_time.filter(|_| is_like_sample) {
            Some(time) => Some(answer(longest.min(ENDLESS_TIME + time * ENDLESS_FACTOR))),
            None => pacing.run(scale, longest, answer),
        };
        match answer.transpose() {
            Err(fault @ Fault::Problem { .. }) if is_described => {
                self.first_refusal.get_or_init(|| fault.to_string());
                Ok(None)
            }
            answer => answer,
        }
    }

    pub(super) fn lacks_answer(&self, case: &Case) -> bool {
        case.answer.is_none() && !self.judge.problem().needs_no_answers()
    }

    /// Runs `target` on `case`, which is or was shrunk from the one at place `index`. `is_guessed` says that nothing
    /// vouches for its input.
    pub(super) fn run(
        &self,
        target: &Target,
        (index, mut case): (u64, Case),
        start: Start,
        is_guessed: bool,
    ) -> Result<InputResult, Fault> {
        if let Some(peer) = &target.peer {
            case.answer = peer.answer(self.judge, &case, start == Start::Warm)?;
        }
        let lacks_answer = self.lacks_answer(&case);
        let Some(case_run) = target.failure(self.judge, &case, start, !lacks_answer)? else {
            return Ok(if lacks_answer { InputResult::Skipped(Skip::Unanswered) } else { InputResult::Passed });
        };
        let is_wrong_answer = case_run.result.verdict == Verdict::WrongAnswer;
        if let Some(answer) = case.answer.as_ref().filter(|_| self.answers != AnswerSource::Checker) {
            if is_wrong_answer && self.rules.allows_several && !disagree_on_existence(answer, &case_run.output)? {
                return Ok(InputResult::Skipped(Skip::OtherAnswer));
            }
            let needs_trust = is_guessed || (is_wrong_answer && self.description(index).is_some());
            if needs_trust && !self.is_trusted(target, &case, answer, is_guessed)? {
                return Ok(InputResult::Skipped(if is_guessed { Skip::Dropped } else { Skip::Unanswered }));
            }
        }
        Ok(InputResult::Failed(FailingCase { index, case, case_run }.into()))
    }

    /// Whether the reference seems to have handled the input.
    fn is_trusted(&self, target: &Target, case: &Case, answer: &Data, is_guessed: bool) -> Result<bool, Fault> {
        let is_blank = |data: &Data| data.head(64).is_ok_and(|head| head.trim_ascii().is_empty());
        let stored = || self.judge.problem().cases.iter().filter_map(|case| case.answer.as_ref());
        if is_guessed && is_blank(answer) && !stored().any(is_blank) {
            return Ok(false);
        }
        self.second_opinions(is_guessed).agree(self.judge, case, target.built().map(|built| built.program().key()))
    }

    pub(super) fn second_opinions(&self, is_guessed: bool) -> &SecondOpinions {
        self.second_opinions.get_or_init(|| SecondOpinions::new(self.judge, self.rules.comparison, is_guessed))
    }

    /// What has been noticed about the generators so far.
    pub(super) fn warning(&self) -> Option<String> {
        let same = |pair: &[OnceLock<Option<Case>>]| match (pair[0].get(), pair[1].get()) {
            (Some(Some(a)), Some(Some(b))) => a.input.is_same_bytes(&b.input),
            _ => false,
        };
        let seeding = "it should take its seed from its first argument";
        if self.generator_varies.get().is_some() {
            Some(format!("a generator gives different inputs for one seed, so nothing can be replayed: {seeding}"))
        } else if self.kept[..SUSPICIOUS_REPEATS].windows(2).all(same)
            && self.description(0).is_none()
            && !self.judge.problem().inputs.are_commands_reseeded
        {
            Some(format!("the generator gave the same input {SUSPICIOUS_REPEATS} times in a row: {seeding}"))
        } else {
            None
        }
    }
}

fn guess(evidence: &InputEvidence) -> Result<GuessedInputs, Fault> {
    let inference = evidence.infer().map_err(|error| {
        let advice = format!("finish this draft, and save it as {SPEC_FILE}; or pass --gen FILE");
        let cause = format!("cannot be inferred: {error}\n{advice}\n\n{}", error.draft);
        Fault::of("the problem has no generator, and its input", cause)
    })?;
    Ok(GuessedInputs::new(inference, &evidence.samples))
}
