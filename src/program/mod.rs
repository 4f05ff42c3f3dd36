//! From source files to something that runs: languages, preparation and the build cache.

mod source;

pub use source::Source;
