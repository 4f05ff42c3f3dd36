//! The private copy of a program, laid out for its compiler. The user's files are only read.
//!
//! No line is added or removed, so line numbers in messages are the user's own.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::bytes::Regex;

use super::location::{Overlay, Source};
use super::names::FileNames;
use super::options::{Hint, Role, SourceLayout};
use super::reader::{Files, SourceReader, has_extension, is_header};
use super::source_files::SourceFiles;
use super::{encoding, includes, java};
use crate::error::BuildError;
use crate::language::{Family, Language, Languages, is_source, tokens};
use crate::limits::Rules;
use crate::text;

const STANDARD_HEADERS: [&str; 5] = ["bits/stdc++.h", "stdio.h", "stdlib.h", "string.h", "math.h"];
const HOOK: &str = "assize_hook";
/// No program opens a file without a word that holds one of these.
const OPENERS: [&str; 8] =
    ["open", "fstream", "file", "path", "read_to_string", "loadtxt", "printwriter", "printstream"];

/// What decides how a source is laid out.
pub(crate) struct PrepareOptions<'a> {
    pub(crate) languages: &'a Languages,
    /// The language that it is written in, which a stand-in may then run.
    pub(crate) language: &'a Language,
    pub(crate) rules: Option<Rules>,
    /// The class that the judge starts.
    pub(crate) class: Option<String>,
    /// The compiler flags that the problem states.
    pub(crate) stated_flags: &'a [String],
    pub(crate) strict: bool,
    pub(crate) role: Role,
    pub(crate) layout: SourceLayout,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct PreparedSource {
    pub(crate) files: Files,
    /// The files to hand to the compiler.
    pub(crate) sources: Vec<PathBuf>,
    pub(crate) main: PathBuf,
    /// The script whose syntax is checked, where that is not the main one.
    pub(crate) checked: Option<PathBuf>,
    /// The problem's driver without the submission, where a compiler can check that.
    pub(crate) driver_alone: Option<Box<Self>>,
    /// The main class, or else the main file.
    pub(crate) entry: String,
    /// What the compiler must be told to find its headers.
    pub(crate) flags: Vec<String>,
    pub(crate) notes: Vec<String>,
    pub(crate) hints: Vec<Hint>,
    pub(crate) names: FileNames,
    /// The problem's included files that are no code. Each run finds them in its working directory.
    pub(crate) data: Files,
    /// Whether the code that the problem adds starts processes.
    pub(crate) may_fork: bool,
}

impl PreparedSource {
    pub(crate) fn new(source_files: &SourceFiles<'_>, options: &PrepareOptions<'_>) -> Result<Self, BuildError> {
        let (source, style) = (source_files.source, options.language.style);
        let mut reader = SourceReader::default();
        let driver = source.build_rules.driver_for(options.language, options.languages);
        let is_whole =
            || source.build_rules.driver.is_optional && source_files.starts(options.languages).next().is_some();
        if !driver.is_empty() && !is_whole() {
            return Self::under_driver(source_files, driver, options);
        }
        let overlay = overlay(source, options, &mut reader)?;
        let mut prepared = Self { files: source_files.files.clone(), ..Self::default() };
        prepared.files.extend(overlay.clone());
        prepared.prepare_text(source, options);
        prepared.choose_sources(source_files, &overlay, options)?;
        prepared.add_includes(source_files, style, &mut reader)?;
        prepared.prepare_text(source, options);

        if style == Family::C {
            prepared.add_include_folders();
        }
        prepared.lint(options);
        prepared.allow_processes_for(&overlay, options);
        let is_code = |path: &Path| is_header(path) || options.languages.of_file(path).is_some();
        prepared.data = overlay.clone().into_iter().filter(|(path, _)| !is_code(path)).collect();
        // An overlay may import the submission by its own name.
        let is_lone = source_files.is_lone && overlay.len() == prepared.data.len();
        for path in &source.data_files {
            let (name, content) = (PathBuf::from(path.file_name().unwrap_or_default()), reader.file(path)?);
            // So that the program's key covers it.
            prepared.files.insert(name.clone(), content.clone());
            prepared.data.insert(name, content);
        }
        if style == Family::Java {
            let class = source.entry.as_deref().filter(|entry| !is_source(Path::new(entry)));
            prepared.arrange_classes(options, class, is_lone);
            return Ok(prepared);
        }
        if is_lone {
            let extension = prepared.extension(options);
            prepared.rename(&prepared.main.clone(), &format!("{}.{extension}", Source::LONE_STEM));
        }
        prepared.entry = match style {
            Family::Kotlin => java::kotlin_class(&prepared.main, &prepared.files[&prepared.main]),
            _ => prepared.main.to_string_lossy().into_owned(),
        };
        Ok(prepared)
    }

    fn under_driver(
        source_files: &SourceFiles<'_>,
        mut driver: Files,
        options: &PrepareOptions<'_>,
    ) -> Result<Self, BuildError> {
        let (source, style) = (source_files.source, options.language.style);
        let mut prepared = Self { files: source_files.files.clone(), ..Self::default() };
        prepared.prepare_text(source, options);
        // How the teacher saved a file is nothing to tell a student.
        driver.values_mut().for_each(|content| drop(encoding::convert(content, style)));
        let driver = prepared.add_driver(source_files, driver, options)?;
        prepared.add_includes(source_files, style, &mut SourceReader::default())?;
        prepared.prepare_text(source, options);
        if style == Family::C {
            prepared.add_include_folders();
        }
        prepared.lint(options);
        prepared.allow_processes_for(&driver, options);
        // It may need those headers.
        prepared.driver_alone.take_if(|_| prepared.files.keys().any(|path| path.starts_with(includes::LIBRARY)));
        if style != Family::Java {
            prepared.entry = prepared.main.to_string_lossy().into_owned();
        }
        Ok(prepared)
    }

    /// Mends encodings and fills in the problem's constants. Doing it again changes nothing more.
    fn prepare_text(&mut self, source: &Source, options: &PrepareOptions<'_>) {
        let (is_only, style) = (self.files.len() == 1, options.language.style);
        let mut notes = Vec::new();
        for (path, content) in &mut self.files {
            let is_own = options.languages.of_file(path).is_some_and(|row| row.style == style);
            if !options.strict && (is_only || is_own || (style == Family::C && is_header(path))) {
                let target = if is_only { "it".into() } else { path.to_string_lossy() };
                notes.extend(encoding::convert(content, style).map(|how| format!("{target} {how}")));
            }
            fill_constants(content, &source.constants);
        }
        notes.into_iter().for_each(|note| self.note(note));
    }

    pub(super) fn mentions(&self, path: &Path, word: &str, style: Family) -> bool {
        tokens(&String::from_utf8_lossy(&self.files[path]), style).contains(&word)
    }

    /// If something comes from above the program's folder, the copy starts that much higher.
    fn add_includes(
        &mut self,
        source_files: &SourceFiles<'_>,
        style: Family,
        reader: &mut SourceReader,
    ) -> Result<(), BuildError> {
        let folder = &source_files.folder;
        let mut files: Files = std::mem::take(&mut self.files).into_iter().map(|(p, c)| (folder.join(p), c)).collect();
        let own_folder = (!source_files.is_lone).then_some(folder.as_path());
        let library = includes::gather(&mut files, source_files.source, own_folder, style, reader)?;
        let top = folder.ancestors().find(|top| files.keys().all(|path| path.starts_with(top))).unwrap_or(folder);
        let from_top = |path: &Path| path.strip_prefix(top).unwrap_or(path).to_owned();
        self.files = files.into_iter().map(|(path, content)| (from_top(&path), content)).collect();
        for path in self.sources.iter_mut().chain([&mut self.main]).chain(&mut self.checked) {
            *path = from_top(&folder.join(&path));
        }
        if !library.is_empty() {
            self.flags.push(format!("-I{}", includes::LIBRARY));
        }
        for (name, content) in library {
            let ours = Path::new(includes::LIBRARY).join(&name);
            self.names.add(&ours, &name);
            self.files.insert(ours, content);
        }
        Ok(())
    }

    /// Lets the compiler find the headers in folders named `include`, as a project's build file would.
    fn add_include_folders(&mut self) {
        let above = self.files.keys().filter(|path| is_header(path)).flat_map(|path| path.ancestors());
        let folders: BTreeSet<&Path> = above.filter(|folder| folder.ends_with("include")).collect();
        self.flags.extend(folders.into_iter().map(|folder| format!("-idirafter./{}", folder.display())));
    }

    /// The extension under which the toolchain takes a lone file for what it is.
    fn extension(&self, options: &PrepareOptions<'_>) -> String {
        match options.language.style {
            Family::JavaScript if options.layout.is_module || has_extension(&self.main, &["mjs"]) => "mjs",
            Family::JavaScript => "cjs",
            _ => options.language.extension(),
        }
        .to_owned()
    }

    /// Gives a file another name in its folder, unless that is taken.
    pub(super) fn rename(&mut self, old: &Path, name: &str) {
        let new = old.with_file_name(name);
        if !self.files.contains_key(&new)
            && let Some(content) = self.files.remove(old)
        {
            self.names.add(&new, old.file_name().map_or(old, Path::new));
            for path in self.sources.iter_mut().chain([&mut self.main]).filter(|path| *path == old) {
                path.clone_from(&new);
            }
            self.files.insert(new, content);
        }
    }

    pub(crate) fn note(&mut self, note: String) {
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    /// Whether its text, outside comments, has a word by which a file might be opened.
    pub(crate) fn opens_files(&self, style: Family) -> bool {
        self.files.values().any(|content| {
            let text = String::from_utf8_lossy(content).to_lowercase();
            let is_opener = |word: &&str| OPENERS.iter().any(|opener| word.contains(opener));
            // `open(0)` is how Python reads all of stdin.
            let is_stdin = |after: &[&str]| matches!(after, ["(", "0", ..]);
            let tokens = tokens(&text, style);
            (0..tokens.len()).any(|at| is_opener(&tokens[at]) && !is_stdin(&tokens[at + 1..]))
        })
    }

    /// Whether its own text has a word by which it might start a thread or count the cores.
    pub(crate) fn may_use_threads(&self) -> bool {
        static WORDS: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"(?i-u)thread|async|concurren|execution|parallel|affinity|cpu|nproc|\bomp\b")
                .expect("it is valid")
        });
        self.own_files().any(|path| WORDS.is_match(&self.files[path]))
    }

    /// The system headers that its one source includes before all else, for which a precompiled one can stand.
    pub(crate) fn leading_includes(&self) -> Vec<String> {
        let is_plain = self.sources.iter().all(|path| *path == self.main || is_hook(path))
            && !self.files.keys().any(|path| path.starts_with(includes::LIBRARY) || path.ends_with("bits/stdc++.h"));
        let text = String::from_utf8_lossy(&self.files[&self.main]);
        let tokens = if is_plain { tokens(&text, Family::C) } else { Vec::new() };
        let name = |directive: &[&str]| match directive {
            ["#", "include", "<", name @ .., ">"] => Some(name.concat()),
            _ => None,
        };
        let mut names: Vec<_> = tokens.split_inclusive(|token| *token == ">").map_while(name).collect();
        // It holds all the others, so every program that starts with it shares one.
        if names.first().is_some_and(|first| first == "bits/stdc++.h") {
            names.truncate(1);
        }
        // Only a standard header is sure to be harmless when it is included twice.
        names
            .into_iter()
            .take_while(|name| !name.contains(['/', '.']) || STANDARD_HEADERS.contains(&name.as_str()))
            .collect()
    }

    /// Links in code of ours. As a system header, it gets no warning that the user's flags could make an error.
    pub(crate) fn add_hook(&mut self, text: &str, extension: &str) {
        let [source, header] = [extension, "h"].map(|extension| Path::new(HOOK).with_extension(extension));
        self.files.insert(source.clone(), format!("#include \"{}\"\n", header.display()).into());
        self.files.insert(header, format!("#pragma GCC system_header\n{text}").into());
        self.sources.push(source);
    }

    /// Its files, without our hook and the shared headers that it includes.
    pub(crate) fn own_files(&self) -> impl Iterator<Item = &PathBuf> {
        self.files.keys().filter(|path| !is_hook(path) && !path.starts_with(includes::LIBRARY))
    }

    /// Whether a compiler's message is about one of its files.
    pub(crate) fn is_named_in(&self, message: &str) -> bool {
        self.files.keys().filter_map(|path| path.file_name()).any(|name| message.contains(&*name.to_string_lossy()))
    }
}

fn is_hook(path: &Path) -> bool {
    path.with_extension("") == Path::new(HOOK)
}

/// The files that the problem lays over every program in the language, or in the one that can stand in for it.
fn overlay(source: &Source, options: &PrepareOptions<'_>, reader: &mut SourceReader) -> Result<Files, BuildError> {
    let Some(Overlay { folder, constants }) = &source.overlay else { return Ok(Files::new()) };
    let fallback = options.language.fallback.as_ref().and_then(|name| options.languages.find(name));
    let names = options.language.names().chain(fallback.into_iter().flat_map(|language| language.names()));
    let own = names.chain(["default"]).map(|name| folder.join(name)).find(|path| path.is_dir());
    let mut files = own.map_or(Ok(Files::new()), |folder| reader.folder(&folder, false, |_| true))?;
    files.values_mut().for_each(|content| fill_constants(content, constants));
    Ok(files)
}

pub(crate) fn fill_constants(content: &mut Vec<u8>, constants: &BTreeMap<String, String>) {
    if !constants.is_empty()
        && let Ok(text) = str::from_utf8(content)
    {
        *content = text::fill(text, constants).into_bytes();
    }
}
