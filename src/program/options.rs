//! What a caller can ask of a build.

use crate::limits::Rules;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct BuildOptions {
    /// The judge whose flags and allowances apply.
    pub(crate) rules: Option<Rules>,
    /// Whether to take a submission exactly as written. A problem's own programs are never held to this.
    pub(crate) strict: bool,
    pub(crate) role: Role,
    /// Whether to optimise less, for a program that is run only briefly.
    pub(crate) quick: bool,
    pub(crate) hook: Option<Hook>,
}

/// Whose program it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Role {
    /// It is being judged.
    #[default]
    Submission,
    /// It belongs to the problem. As a folder it keeps its data files, and may have `build` and `run` scripts.
    Tool,
}

/// Code of ours that is linked into a C or C++ program. Other languages ignore it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hook {
    /// Compiled as the program's language, so it must be valid as both.
    pub(crate) text: &'static str,
    /// For the compiler and linker, such as `-Wl,--wrap=main`.
    pub(crate) flags: &'static [&'static str],
}
