//! Why a source did not become a program.

use std::io;
use std::path::{Path, PathBuf};

use crate::file::FileError;
use crate::sandbox::SandboxError;

/// Why a build failed. Only `Rejected` and `Unrecognised` are the source's own fault.
#[derive(Debug, thiserror::Error)]
pub(crate) enum BuildError {
    /// A compile error.
    #[error("it does not compile:\n{message}")]
    Rejected {
        /// The language that it was built as.
        language: String,
        /// What the compiler said, with the user's file names. It is not escaped.
        message: String,
        /// One line for each accommodation.
        notes: Vec<String>,
    },
    /// It is not a program that we can make sense of: no source, no known language, no one entry point.
    #[error("{0}")]
    Unrecognised(String),
    /// The language's compiler or interpreter is not installed, or does not work.
    #[error("cannot run {language} programs: {cause}")]
    MissingToolchain {
        /// The language's title.
        language: String,
        /// What was looked for, or what went wrong with it.
        cause: String,
    },
    /// The user's language table has a mistake.
    #[error(transparent)]
    Table(#[from] FileError),
    /// The compiler could not be run.
    #[error(transparent)]
    Sandbox(#[from] SandboxError),
    /// A source could not be read, or the cache could not be written.
    #[error("{}: {cause}", path.display())]
    Io {
        /// The file or folder.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
}

impl BuildError {
    /// For `map_err` on work with `path`.
    pub(super) fn at(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::Io { path: path.to_owned(), cause }
    }
}
