//! The settings of a comparison between an output and an answer.

/// What must be the same in an output and its answer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Compare {
    /// The words, however they are spaced.
    #[default]
    Tokens,
    /// The words of each line.
    Lines,
    /// Every byte.
    Exact,
}

/// A comparison. The default is by tokens, with letter case significant and no tolerance.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Comparison {
    pub(crate) mode: Compare,
    /// Whether ASCII letters match in either case.
    pub(crate) ignore_case: bool,
    /// Whether, under [`Compare::Tokens`], each run of whitespace must be identical too.
    pub(crate) same_spaces: bool,
    pub(crate) absolute_tolerance: Option<f64>,
    pub(crate) relative_tolerance: Option<f64>,
}
