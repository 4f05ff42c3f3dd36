//! The keys of one line. A value is parsed only when it is asked for, since data sets carry much that we do not need.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use crate::language::{Family, Language, Languages};
use crate::source::Source;
use crate::text::{clip, suggest};

/// The keys that say what the problem is and how it is judged.
pub(super) const PROBLEM_KEYS: [&str; 19] = [
    "problem",
    "inputs",
    "outputs",
    "input_output",
    "public_tests",
    "private_tests",
    "generated_tests",
    "fn_name",
    "time_limit",
    "memory_limit",
    "memory_limit_bytes",
    "compare",
    "tolerance",
    "ignore_case",
    "checker",
    "checker_protocol",
    "rules",
    "input_file",
    "output_file",
];
/// The first of these that a line has is its id.
const ID_KEYS: [&str; 4] = ["id", "problem_id", "task_id", "name"];
/// CodeContests numbers its languages from 1.
const NUMBERED_LANGUAGES: [&str; 4] = ["python2", "cpp", "python", "java"];

/// A key whose value is `null` or `""` counts as absent.
#[derive(Clone)]
pub(super) struct Fields<'a>(BTreeMap<String, &'a RawValue>);

/// What a parser says, without the place, which is in a text that the user has not seen by itself.
pub(super) fn cause(error: &serde_json::Error) -> String {
    let text = error.to_string();
    clip(text.rsplit_once(" at line ").map_or(&text, |(cause, _)| cause), 200)
}

impl<'a> Fields<'a> {
    pub(super) fn parse(text: &'a str) -> Result<Self, String> {
        // Files that were joined with `cat` may each have had a byte order mark.
        let text = text.trim_start_matches('\u{feff}').trim_end();
        if text.trim_start().starts_with('[') {
            return Err(
                "this is a JSON array, and each line must hold one object; `jq -c '.[]'` converts a file".into()
            );
        }
        let mut all: BTreeMap<String, &RawValue> = serde_json::from_str(text).map_err(|error| {
            let rest = text.get(error.column().saturating_sub(1)..).unwrap_or_default();
            match ["NaN", "Infinity"].iter().find(|word| rest.starts_with(*word)) {
                Some(word) => {
                    format!("column {}: {word} is not JSON; write it as a text, or leave it out", error.column())
                }
                None => format!(
                    "expected one whole JSON object on the line; column {}: {}",
                    error.column().max(1),
                    cause(&error)
                ),
            }
        })?;
        all.retain(|key, value| value.get() != "null" && (value.get() != "\"\"" || key == "code"));
        Ok(Self(all))
    }

    pub(super) fn raw(&self, key: &str) -> Option<&'a RawValue> {
        self.0.get(key).copied()
    }

    pub(super) fn get<T: Deserialize<'a>>(&self, key: &str) -> Result<Option<T>, String> {
        let parse =
            |raw: &'a RawValue| serde_json::from_str(raw.get()).map_err(|error| format!("`{key}`: {}", cause(&error)));
        self.raw(key).map(parse).transpose()
    }

    /// A text or a number, as text.
    pub(super) fn word(&self, key: &str) -> Result<Option<String>, String> {
        match self.get(key)? {
            None => Ok(None),
            Some(Value::String(text)) => Ok(Some(text)),
            Some(Value::Number(number)) => Ok(Some(number.to_string())),
            Some(_) => Err(format!("`{key}` must be a text or a number")),
        }
    }

    /// These keys, and those of `below` that are not among them.
    pub(super) fn over(&self, mut below: Self) -> Self {
        below.0.extend(self.0.clone());
        below
    }

    pub(super) fn id(&self) -> Option<Box<RawValue>> {
        ID_KEYS.iter().find_map(|key| self.raw(key)).map(ToOwned::to_owned)
    }

    /// Each name by which a line can ask for this problem.
    pub(super) fn names(&self) -> impl Iterator<Item = String> {
        ID_KEYS.iter().filter_map(|key| self.word(key).ok()?)
    }

    /// The program in `code` and `language`, as a file with this `stem`. `usual` is the language if none is stated.
    pub(super) fn program<'l>(
        &self,
        stem: &str,
        usual: Option<&str>,
        languages: &'l Languages,
    ) -> Result<(Source, &'l Arc<Language>), String> {
        let code: String = self.get("code")?.ok_or("there is no `code`")?;
        let tag = self
            .word("language")?
            .or(usual.map(Into::into))
            .ok_or("there is no `language`: give it in the line, or with --language")?;
        let numbered = tag.parse().ok().and_then(|number: usize| NUMBERED_LANGUAGES.get(number.checked_sub(1)?));
        let tag = numbered.map_or(tag, |name| (*name).into());
        let language = languages.require(&tag)?;
        let stem = if matches!(language.style, Family::Java | Family::Kotlin) { "Main" } else { stem };
        let source = Source::embedded(&format!("{stem}.{}", language.extension()), code);
        Ok((Source { language: Some(tag), ..source }, language))
    }

    /// A note for each unknown key that looks like a typing mistake for an absent one.
    pub(super) fn misspelt_keys(&self) -> Vec<String> {
        let plain = |key: &str| key.to_lowercase().replace(['_', '-', ' '], "");
        let note = |key: &String| {
            let absent = PROBLEM_KEYS.into_iter().filter(|known| self.raw(known).is_none());
            let is_near = |known: &&str| strsim::osa_distance(&plain(known), &plain(key)) <= 1;
            Some(format!("`{key}` is not read; did you mean `{}`?", suggest(key, absent.filter(is_near))?))
        };
        let unknown = self.0.keys().filter(|key| key.len() < 32 && !PROBLEM_KEYS.contains(&key.as_str()));
        unknown.filter_map(note).collect()
    }
}
