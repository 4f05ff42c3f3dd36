//! What a caller can ask of a build.

use crate::limits::Rules;
use crate::verdict::Verdict;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct BuildOptions {
    /// The judge whose flags and allowances apply.
    pub(crate) rules: Option<Rules>,
    /// Whether to take a submission exactly as written. A problem's own programs are never held to this.
    pub(crate) strict: bool,
    pub(crate) role: Role,
    pub(crate) instrumentation: Instrumentation,
    /// Whether a script's syntax is checked on a server. That pays in a job with many scripts.
    pub(crate) checks_warm: bool,
    /// Whether it is built for an early start. That pays for a problem's own programs, on small inputs.
    pub(crate) is_quick: bool,
}

/// The checks that are built into a program, where its language has them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Instrumentation {
    #[default]
    None,
    /// Undefined behaviour and overflow crash it. It stays quick, and says nothing.
    Traps,
    /// None, but the compiler warns of likely bugs.
    Warnings,
    /// It reports what went wrong and where, and buffers no output.
    Sanitizers,
    /// As `Sanitizers`, with checks that only a small input can afford.
    SlowSanitizers,
}

impl Instrumentation {
    pub(crate) fn reports(self) -> bool {
        matches!(self, Self::Sanitizers | Self::SlowSanitizers)
    }
}

/// Whose program it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Role {
    /// It is being judged.
    #[default]
    Submission,
    /// It belongs to the problem. As a folder it keeps its data files, and may have `build` and `run` scripts.
    Jury,
}

/// The choices in laying out a source that only a compiler can settle.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct SourceLayout {
    pub(crate) siblings: Siblings,
    /// Whether a lone `.js` file is an ES module.
    pub(crate) is_module: bool,
}

/// Which of a folder's other sources are compiled with a stated entry file. They may be other exercises.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Siblings {
    /// Those that define a name that it uses.
    #[default]
    Used,
    None,
    All,
}

/// A note that is shown only with a compile error or one of these verdicts.
#[derive(Clone, Debug)]
pub(crate) struct Hint {
    pub(crate) text: String,
    pub(crate) verdicts: &'static [Verdict],
}
