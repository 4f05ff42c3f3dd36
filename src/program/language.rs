//! One row of the language table: the facts about building and running a language.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::Deserialize;

use super::BuildError;
use super::template::{Pattern, Template};
use crate::limits::{Limits, MIB, Rules};

/// A language. `docs/languages.md` explains each key.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Language {
    #[serde(skip)]
    pub(crate) name: String,
    pub(crate) title: String,
    pub(crate) extensions: Vec<String>,
    pub(super) like: Option<String>,
    pub(super) shebang: Option<String>,
    /// Other names, each with the compiler flags that it stands for.
    pub(super) tags: BTreeMap<String, Template>,
    pub(super) style: Style,

    pub(super) tools: Vec<String>,
    pub(super) home: Template,
    pub(super) version: Template,
    pub(super) read: Vec<String>,
    /// The language to use when no tool is installed.
    pub(super) fallback: Option<String>,
    /// The language whose toolchain this one needs as well.
    pub(super) runs_on: Option<String>,

    pub(super) compile: Template,
    pub(super) precompile: Template,
    /// A program that fills the compiler's own cache with the standard library.
    pub(super) primer: String,
    pub(super) flags: Template,
    /// Flags that are used where the toolchain can build with them.
    pub(super) wishes: Vec<String>,
    pub(super) retries: Vec<Retry>,
    /// The language to try when the compiler refuses a program.
    pub(super) otherwise: Option<String>,
    pub(super) compile_seconds: Option<u16>,
    pub(super) compile_mib: Option<u16>,

    pub(super) run: Template,
    pub(super) env: BTreeMap<String, String>,
    pub(super) may_fork: bool,
    pub(super) warm: Warm,
    pub(super) out_of_memory: Pattern,
    pub(super) exception: Pattern,
    pub(super) rules: BTreeMap<Rules, Ruling>,
    pub(super) proof: String,
}

impl Language {
    pub(super) fn ruling(&self, rules: Option<Rules>) -> Ruling {
        rules.and_then(|rules| self.rules.get(&rules)).cloned().unwrap_or_default()
    }

    /// The extension of the files that we name.
    pub(super) fn extension(&self) -> &str {
        self.extensions.first().map_or("txt", |first| first.trim_start_matches('.'))
    }

    pub(super) fn missing(&self, cause: String) -> BuildError {
        BuildError::MissingToolchain { language: self.title.clone(), cause }
    }

    /// Its name, then its tags.
    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        [&self.name].into_iter().chain(self.tags.keys()).map(String::as_str)
    }
}

/// How a language's sources are laid out, and where its programs start.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Style {
    #[default]
    Plain,
    C,
    Java,
    Kotlin,
    Python,
    Rust,
    JavaScript,
    Go,
}

/// The kind of warm runner that can serve a language.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Warm {
    #[default]
    None,
    Native,
    Python,
    Jvm,
}

/// Flags to try when the compiler's message matches.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Retry {
    pub(super) when: Pattern,
    pub(super) flags: Template,
    pub(super) note: String,
}

/// What one judge does for one language.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Ruling {
    /// A factor, and seconds to add.
    time: Option<(u8, u8)>,
    /// A factor, and MiB to add.
    memory: Option<(u8, u16)>,
    pub(super) flags: Template,
    pub(super) run_flags: Template,
    /// The class that the judge starts.
    pub(super) class: Option<String>,
    /// The language that stands in for this one where it is installed.
    pub(super) prefer: Option<String>,
}

impl Ruling {
    pub(super) fn allowance(&self, limits: Limits) -> Limits {
        let ((time_factor, seconds), (memory_factor, mib)) =
            (self.time.unwrap_or((1, 0)), self.memory.unwrap_or((1, 0)));
        Limits {
            time: limits.time.saturating_mul(time_factor.into()).saturating_add(Duration::from_secs(seconds.into())),
            memory: limits.memory.saturating_mul(memory_factor.into()).saturating_add(u64::from(mib) * MIB),
            ..limits
        }
    }
}
