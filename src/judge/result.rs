//! The one result type behind every report. Its JSON form is a promise: add fields, never rename.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::class_result::{ClassStress, FailureGroup, SourceListing};
use crate::check::NextPass;
use crate::diagnose::Diagnosis;
use crate::problem::{CaseScore, SLACK};
use crate::shard::Stamp;
use crate::verdict::Verdict;

/// The version of the reports' JSON.
pub(crate) const SCHEMA: u32 = 1;

/// The verdicts of some submissions on one problem.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct JudgeReport {
    /// The version of this format.
    pub schema: u32,
    /// The problem's name.
    pub problem: String,
    /// The sandbox layers in force.
    pub isolation: Vec<String>,
    /// What was noticed about the problem.
    #[serde(default)]
    pub notes: Vec<String>,
    /// Which part of a split job this is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<Stamp>,
    /// One for each submission.
    pub submissions: Vec<SubmissionResult>,
    /// In a class: those that fail in the same way, the largest group first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub failure_groups: Vec<FailureGroup>,
    /// In a class: how the accepted programs were tried on generated inputs, if they were.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stress: Option<ClassStress>,
}

impl JudgeReport {
    /// A report of a whole job, with nothing that only a class has.
    pub(crate) fn new(
        problem: String,
        isolation: Vec<String>,
        notes: Vec<String>,
        submissions: Vec<SubmissionResult>,
    ) -> Self {
        Self {
            schema: SCHEMA,
            problem,
            isolation,
            notes,
            shard: None,
            submissions,
            failure_groups: Vec::new(),
            stress: None,
        }
    }
}

/// How one submission fared.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SubmissionResult {
    /// Its path as given, or relative to the graded folder.
    pub name: String,
    /// Its language, if one could be told.
    pub language: Option<String>,
    /// JE if any case has that, else the verdict of the first failing case, else AC.
    pub verdict: Verdict,
    /// How many cases it passed.
    pub passed: usize,
    /// How many cases the problem has.
    pub total: usize,
    /// How many of the last cases were not run, after too many time-outs. They earn nothing.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub skipped: Option<usize>,
    /// Its points, where points are given.
    pub score: Option<f64>,
    /// The most points to be had, where that is bounded.
    #[serde(default)]
    pub max_score: Option<f64>,
    /// One line for each automatic fix.
    pub notes: Vec<String>,
    /// Why no case ran: the compiler's message, say.
    #[serde(default)]
    pub message: Option<String>,
    /// The time limit, with the language's allowance.
    #[serde(default)]
    pub time_limit_ms: Option<f64>,
    /// The memory limit, with the language's allowance.
    #[serde(default)]
    pub memory_limit_kib: Option<u64>,
    /// Its result on each group of cases, where the problem has groups.
    #[serde(default)]
    pub groups: Vec<GroupResult>,
    /// The cases that ran, in order.
    pub cases: Vec<CaseResult>,
    /// Its runs on inputs that have no answer. There AC says only that it ended properly.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unanswered: Vec<CaseResult>,
    /// In a class: its files.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub source: Vec<SourceListing>,
    /// In a class: how it fared on generated inputs, if it was tried on them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stress: Option<Box<StressResult>>,
}

impl SubmissionResult {
    /// The CPU time of the slowest case that ran.
    pub(crate) fn slowest_ms(&self) -> Option<f64> {
        self.cases.iter().map(|case| case.cpu_ms).reduce(f64::max)
    }

    pub(crate) fn peak_kib(&self) -> Option<u64> {
        self.cases.iter().map(|case| case.memory_kib).max()
    }

    /// Whether it has a score, and that is less than the most to be had.
    pub(crate) fn falls_short(&self) -> bool {
        self.score.zip(self.max_score).is_some_and(|(score, most)| score < most - SLACK)
    }
}

/// How one accepted program fared on generated inputs. It has no part in the score.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct StressResult {
    /// The inputs on which its output was right, if it failed none.
    pub inputs: u64,
    /// Whether its time ran out before the last input.
    pub out_of_time: bool,
    /// Its run on a counter-example, which has the `name` of that `FoundCase`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub failure: Option<CaseResult>,
    /// Its run on a smaller input that it fails too, but that only a guess says is valid.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub smaller: Option<CaseResult>,
    /// Why it could not be tried to the end: a generator crashed, say.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

/// How a submission fared on one group of cases.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct GroupResult {
    /// Such as `secret/group1`.
    pub name: String,
    /// `None` if none of its cases ran.
    pub verdict: Option<Verdict>,
    /// Its points, where points are given.
    pub score: Option<f64>,
    /// The most points to be had, where that is bounded.
    pub max_score: Option<f64>,
}

/// One run of a submission on one case.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CaseResult {
    /// Such as `sample/01`.
    pub name: String,
    /// The verdict.
    pub verdict: Verdict,
    /// CPU time, user and system.
    pub cpu_ms: f64,
    /// Time on the clock.
    pub wall_ms: f64,
    /// Peak resident memory.
    pub memory_kib: u64,
    /// Whether it ran in a process that was started ahead, so that its time and memory are not those of a new one.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub warm: bool,
    /// Why it failed, or what the checker said.
    pub message: Option<String>,
    /// The points that the checker gave.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub score: Option<f64>,
    /// The share of the case's points that the checker gave, from 0 to 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub score_multiplier: Option<f64>,
    /// Automatic fixes made in this run. A finished [`SubmissionResult`] holds them once, for all cases.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    /// What to look at, for a failing case.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub evidence: Option<Box<Evidence>>,
    /// Why it failed, and where in the program.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub diagnosis: Option<Box<Diagnosis>>,
    /// All that went in and came out, where that was asked for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub transcript: Option<Box<Transcript>>,
    /// Whether the state of the machine may have decided it, so that it must not be kept.
    #[serde(skip)]
    pub(crate) is_transient: bool,
    /// Whether it ran near the time limit, and was not run again.
    #[serde(skip)]
    pub(crate) is_doubtful: bool,
    /// While a case is being judged: the checker's request for another pass.
    #[serde(skip)]
    pub(crate) next_pass: Option<Arc<NextPass>>,
}

impl CaseResult {
    /// A result with no measurements.
    pub(crate) fn new(name: &str, verdict: Verdict, message: Option<String>) -> Self {
        Self {
            name: name.to_owned(),
            verdict,
            cpu_ms: 0.0,
            wall_ms: 0.0,
            memory_kib: 0,
            warm: false,
            message,
            score: None,
            score_multiplier: None,
            notes: Vec::new(),
            evidence: None,
            diagnosis: None,
            transcript: None,
            is_transient: false,
            is_doubtful: false,
            next_pass: None,
        }
    }

    pub(crate) fn mark(&self) -> CaseScore {
        CaseScore { verdict: self.verdict, score: self.score, multiplier: self.score_multiplier }
    }
}

/// Excerpts from a failing run, each cut to a few lines and with control characters escaped.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Evidence {
    /// The start of the input.
    pub input: String,
    /// The lines around the first difference, each marked `-` (expected), `+` (printed) or ` `.
    pub diff: String,
    /// The end of what it wrote to stderr.
    pub stderr: String,
    /// The end of what it printed before it crashed or was stopped.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub output: String,
    /// The start of the answer, if it crashed or was stopped.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub expected: String,
    /// The start and the end of an interaction: `<` marks what it was given, `>` what it printed, and `---` a new pass.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub interaction: String,
}

/// The texts of one run, each up to 4 MiB and with control characters escaped.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Transcript {
    /// The input.
    pub input: String,
    /// The answer, if there is one.
    pub expected: String,
    /// What it printed.
    pub output: String,
    /// What it wrote to stderr: of more than 64 KiB, the start and the end.
    pub stderr: String,
    /// As [`Evidence::interaction`], with up to 10,000 lines for each pass.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub interaction: String,
}
