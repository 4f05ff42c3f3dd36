//! The language table: the built-in rows with the user's laid over them, and finding a row.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use toml::{Table, Value};

use super::definition::Language;
use crate::files::{FileError, TomlFile, dirs};
use crate::text;

const BUILT_IN: &str = include_str!("languages.toml");

static STANDARD: LazyLock<Languages> = LazyLock::new(|| Languages::merged(Table::new()).expect("a test reads it"));

/// Whether `path` has the extension of a language in the table.
pub(crate) fn is_source(path: &Path) -> bool {
    static KNOWN: LazyLock<Languages> = LazyLock::new(|| Languages::load().unwrap_or_else(|_| STANDARD.clone()));
    KNOWN.of_file(path).is_some()
}

/// All languages. The user's own come first, so that they can take over an extension.
#[derive(Clone, Debug)]
pub(crate) struct Languages(Vec<Arc<Language>>);

impl Languages {
    pub(crate) fn load() -> Result<Self, FileError> {
        match dirs::config().map(|folder| folder.join("languages.toml")).filter(|path| path.exists()) {
            Some(path) => Self::with_users(&TomlFile::read(&path)?, &path),
            None => Ok(STANDARD.clone()),
        }
    }

    pub(crate) fn with_users(file: &TomlFile, path: &Path) -> Result<Self, FileError> {
        // Read as rows first, since only that can say on which line a mistake is.
        file.parse::<BTreeMap<String, Language>>()?;
        let languages = Self::merged(file.parse()?).map_err(|message| FileError::new(path, message))?;
        let fault = languages.all().find_map(|row| Some(format!("[{}] {}", row.name, languages.fault(row)?)));
        fault.map_or(Ok(languages), |fault| Err(FileError::new(path, fault)))
    }

    fn merged(users: Table) -> Result<Self, String> {
        let mut rows: Table = BUILT_IN.parse().map_err(|error| format!("{error}"))?;
        lay_over(&mut rows, users.clone());
        let read = |(name, row): (&String, &Value)| {
            let mut keys = Table::new();
            if let Some(like) = row.get("like").and_then(Value::as_str) {
                let model = rows.get(like).and_then(Value::as_table);
                keys.clone_from(model.ok_or(format!("[{name}] is like `{like}`, which is not a language"))?);
                keys.retain(|key, _| !["title", "extensions", "tags", "shebang"].contains(&key));
            }
            keys.entry("title").or_insert(name.as_str().into());
            keys.extend(row.as_table().cloned().unwrap_or_default());
            let language: Language = keys.try_into().map_err(|error| format!("[{name}] {error}"))?;
            let users_rows =
                [Some(name), language.like.as_ref()].into_iter().filter_map(|name| users.get(name?)?.as_table());
            let users_keys = users_rows.flat_map(|row| row.keys().cloned()).collect();
            Ok(Arc::new(Language { name: name.clone(), users_keys, ..language }))
        };
        let mut languages = rows.iter().map(read).collect::<Result<Vec<_>, String>>()?;
        languages.sort_by_key(|language| (!users.contains_key(&language.name), language.name.clone()));
        Ok(Self(languages))
    }

    fn fault(&self, row: &Language) -> Option<String> {
        let preferred = row.rules.values().map(|profile| &profile.prefer);
        let mut others = [&row.fallback, &row.otherwise, &row.runs_on].into_iter().chain(preferred).flatten();
        let of_retries = row.retries.iter().flat_map(|retry| [&retry.when, &retry.unless]);
        let mut patterns = [&row.out_of_memory, &row.exception].into_iter().chain(of_retries);
        if row.tools.is_empty() || row.run.0.is_empty() {
            let meant = text::suggest(&row.name, STANDARD.all().map(|row| row.name.as_str()));
            let hint = meant.filter(|meant| *meant != row.name).map(|meant| format!("; did you mean [{meant}]?"));
            return Some(format!("needs `tools` and `run`{}", hint.unwrap_or_default()));
        }
        if let Some(other) = others.find(|name| self.find(name).is_none()) {
            return Some(format!("names `{other}`, which is not a language"));
        }
        if row.runs_on.as_ref().and_then(|name| self.find(name)).is_some_and(|runtime| runtime.runs_on.is_some()) {
            return Some("runs on a language that itself runs on another".into());
        }
        patterns.find_map(|pattern| pattern.compile().err()).map(|error| format!("has a bad pattern: {error}"))
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = &Arc<Language>> {
        self.0.iter()
    }

    /// The language with this name or tag, in any letter case.
    pub(crate) fn find(&self, tag: &str) -> Option<&Arc<Language>> {
        let named = self.all().find(|row| row.name.eq_ignore_ascii_case(tag));
        named.or_else(|| self.all().find(|row| row.names().any(|name| name.eq_ignore_ascii_case(tag))))
    }

    /// As [`Self::find`], with a message that lists the names.
    pub(crate) fn require(&self, tag: &str) -> Result<&Arc<Language>, String> {
        let known = || Vec::from_iter(self.all().flat_map(|language| language.names()));
        self.find(tag).ok_or_else(|| text::unknown("language", &text::clip(tag, 40), &known()))
    }

    /// The language of a file by its extension. `.C` is C++; otherwise letter case does not matter.
    pub(crate) fn of_file(&self, path: &Path) -> Option<&Arc<Language>> {
        let extension = path.extension()?.to_str()?;
        let with =
            |wanted: &str| self.all().find(|row| row.extensions.iter().any(|e| e.trim_start_matches('.') == wanted));
        with(extension).or_else(|| with(&extension.to_ascii_lowercase()))
    }

    /// The language that a `#!` line at the start of `text` asks for.
    pub(crate) fn of_shebang(&self, text: &[u8]) -> Option<&Arc<Language>> {
        let line = String::from_utf8_lossy(text.strip_prefix(b"#!")?.split(|byte| *byte == b'\n').next()?);
        let mut words = line.split(['/', ' ', '\r']);
        self.all().find(|row| row.shebang.as_ref().is_some_and(|word| line.contains(word))).or_else(|| {
            words.find_map(|word| self.find(word).filter(|row| row.tools.iter().any(|t| t.starts_with(word))))
        })
    }
}

/// Tables are merged key by key; any other value replaces the one below it.
fn lay_over(below: &mut Table, above: Table) {
    for (key, value) in above {
        match (below.get_mut(&key), value) {
            (Some(Value::Table(below)), Value::Table(above)) => lay_over(below, above),
            (_, value) => drop(below.insert(key, value)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn table(text: &str) -> Result<Languages, String> {
        Languages::with_users(&TomlFile::new("l.toml", text), Path::new("l.toml")).map_err(|error| error.to_string())
    }

    #[test]
    fn languages_are_found_by_tag_and_extension() {
        let languages = table("").unwrap();
        let by_tag = ["cpp14", "Python3", "pypy3", "c11", "nodejs"].map(|tag| &languages.find(tag).unwrap().name);
        assert_eq!(by_tag, ["cpp", "python", "pypy", "c", "javascript"]);
        let by_file = ["a.C", "a.c", "a.b.CPP", "a.py"].map(|name| &languages.of_file(Path::new(name)).unwrap().name);
        assert_eq!(by_file, ["cpp", "c", "cpp", "python"]);
    }

    #[test]
    fn a_users_row_changes_only_the_keys_that_it_names() {
        let languages = table("pypy.extensions = ['py']\n[cpp]\nflags = '-DX'").unwrap();
        let cpp = languages.find("cpp17").unwrap();
        assert_eq!((cpp.flags.0[0].as_str(), cpp.tools[0].as_str()), ("-DX", "g++"));
        assert_eq!(languages.of_file(Path::new("a.py")).unwrap().name, "pypy");
    }

    #[test]
    fn mistakes_in_a_users_table_are_named() {
        for (text, message) in [
            ("[cpp]\nflagz = ''", "l.toml:2:1: unknown key `flagz`; did you mean `flags`?"),
            ("[cpp]\nflags = '\"'", "l.toml:2:9: a quotation mark is not closed"),
            ("[pyton]\nflags = ''", "l.toml: [pyton] needs `tools` and `run`; did you mean [python]?"),
            ("[a]\nlike = 'b'", "l.toml: [a] is like `b`, which is not a language"),
            ("[c]\nfallback = 'b'", "l.toml: [c] names `b`, which is not a language"),
        ] {
            assert_eq!(table(text).unwrap_err(), message);
        }
        assert!(table("[c]\nexception = '('").unwrap_err().contains("[c] has a bad pattern"));
    }
}
