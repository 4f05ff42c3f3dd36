//! A program on cases, to verdicts. Every job gets its verdicts from here.

mod result;

pub use result::{CaseResult, Evidence, GroupResult, JudgeReport, SubmissionResult};
