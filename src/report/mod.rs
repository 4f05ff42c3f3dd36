//! Results as text, one file for each format. Nothing here prints or opens a file.

pub(crate) mod json;
pub(crate) mod judge;
pub(crate) mod junit;
pub(crate) mod style;
pub(crate) mod summary;
pub(crate) mod table;
