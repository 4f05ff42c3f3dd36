//! JUnit XML, from a small model of suites and tests that every job can fill.

use std::time::Duration;

use quick_junit::{NonSuccessKind, Report, SerializeError, TestCase, TestCaseStatus, TestSuite};

use crate::text::{escape, escape_line};

pub(crate) struct Suite {
    pub(crate) name: String,
    pub(crate) tests: Vec<JunitCase>,
}

/// Its texts may hold anything: they are escaped on the way out.
#[derive(Default)]
pub(crate) struct JunitCase {
    pub(crate) name: String,
    pub(crate) status: JunitStatus,
    /// One line on why it did not pass.
    pub(crate) message: String,
    /// What to look at, in any number of lines.
    pub(crate) detail: String,
    pub(crate) time: Duration,
    /// Whether that time is of warm runs.
    pub(crate) is_warm: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum JunitStatus {
    #[default]
    Passed,
    /// What was tested is wrong.
    Failed,
    /// It could not be tested.
    Error,
    Skipped,
}

impl JunitCase {
    pub(crate) fn new(name: impl Into<String>, status: JunitStatus, message: impl Into<String>) -> Self {
        Self { name: name.into(), status, message: message.into(), ..Self::default() }
    }

    fn into_case(self, suite: &str) -> TestCase {
        let mut status = match self.status {
            JunitStatus::Passed => TestCaseStatus::success(),
            JunitStatus::Failed => TestCaseStatus::non_success(NonSuccessKind::Failure),
            JunitStatus::Error => TestCaseStatus::non_success(NonSuccessKind::Error),
            JunitStatus::Skipped => TestCaseStatus::skipped(),
        };
        status.set_message(escape_line(&self.message));
        if !self.detail.is_empty() {
            status.set_description(escape(&self.detail));
        }
        let mut case = TestCase::new(escape_line(&self.name), status);
        case.set_classname(suite).set_time(self.time);
        if self.is_warm {
            case.set_system_out("the time leaves out start-up");
        }
        case
    }
}

pub(crate) fn render(suites: Vec<Suite>) -> Result<String, SerializeError> {
    let mut report = Report::new("assize");
    for Suite { name, tests } in suites {
        let name = escape_line(name);
        let mut suite = TestSuite::new(&name);
        suite.set_time(tests.iter().map(|test| test.time).sum());
        suite.add_test_cases(tests.into_iter().map(|test| test.into_case(&name)));
        report.add_test_suite(suite);
    }
    report.to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_and_control_characters_stay_text() {
        let test = JunitCase {
            detail: "]]><a>\0\u{fffe}".into(),
            ..JunitCase::new("\"><b>", JunitStatus::Failed, "\x1b[2J&")
        };
        let xml = render(vec![Suite { name: "<s>".into(), tests: vec![test] }]).unwrap();
        for text in ["&quot;&gt;&lt;b&gt;", r"\x1b[2J&amp;", r"]]&gt;&lt;a&gt;\x00\u{fffe}", r#"failures="1""#] {
            assert!(xml.contains(text), "no {text} in {xml}");
        }
    }
}
