//! The `{{name}}` marks that stand for an ICPC package's constants.

use std::collections::BTreeMap;

/// `text` with each constant's value in place of its mark. Unknown names stay as they are.
pub(crate) fn fill(text: &str, constants: &BTreeMap<String, String>) -> String {
    constants.iter().fold(text.to_owned(), |text, (name, value)| text.replace(&format!("{{{{{name}}}}}"), value))
}
