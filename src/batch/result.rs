//! What is written for one line. Its JSON form is a promise: add fields, never rename.

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::judge::{Evidence, SubmissionResult};
use crate::verdict::Verdict;

/// It has either `program` or `error`.
#[derive(Serialize)]
pub(crate) struct LineResult {
    pub(super) id: Option<Box<RawValue>>,
    /// From 1.
    line: u64,
    #[serde(flatten)]
    pub(super) program: Option<ProgramResult>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) error: Option<String>,
    /// The same for all tries at one problem.
    #[serde(skip)]
    pub(super) problem: u64,
    #[serde(skip)]
    pub(super) is_recalled: bool,
}

impl LineResult {
    pub(super) fn new(line: u64) -> Self {
        Self { id: None, line, program: None, error: None, problem: 0, is_recalled: false }
    }
}

/// How a program fared. The journal holds these too.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct ProgramResult {
    pub(super) verdict: Verdict,
    passed: usize,
    total: usize,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    score: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    max_score: Option<f64>,
    /// The most of any case.
    cpu_ms: f64,
    memory_kib: u64,
    /// Whether some case ran warm, so that those two leave out start-up.
    pub(super) warm: bool,
    failure: Option<FirstFailure>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) notes: Vec<String>,
}

#[derive(Clone, Serialize, Deserialize)]
struct FirstFailure {
    /// There is none for a compile error.
    case: Option<String>,
    message: String,
    #[serde(flatten)]
    evidence: Evidence,
}

impl ProgramResult {
    pub(super) fn of(result: &SubmissionResult) -> Self {
        let SubmissionResult { verdict, passed, total, score, max_score, ref cases, .. } = *result;
        let failed = cases.iter().find(|case| case.verdict == verdict);
        let failure = (!verdict.is_accepted()).then(|| FirstFailure {
            case: failed.map(|case| case.name.clone()),
            message: failed.map_or(&result.message, |case| &case.message).clone().unwrap_or_default(),
            evidence: failed.and_then(|case| case.evidence.as_deref().cloned()).unwrap_or_default(),
        });
        Self {
            verdict,
            passed,
            total,
            score,
            max_score,
            cpu_ms: result.slowest_ms().unwrap_or_default(),
            memory_kib: result.peak_kib().unwrap_or_default(),
            warm: cases.iter().any(|case| case.warm),
            failure,
            notes: result.notes.clone(),
        }
    }
}
