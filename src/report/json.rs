//! Any report as one JSON document.

use serde::Serialize;

/// Indented, and ending in a line feed.
pub(crate) fn render(document: &impl Serialize) -> serde_json::Result<String> {
    serde_json::to_string_pretty(document).map(|text| text + "\n")
}
