//! A program that has been built: how to start it, and how to read its crashes.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::cache::{Cache, CacheEntry};
use super::compiler;
use super::installed::InstalledLanguage;
use super::instrumentation::AddedChecks;
use super::own_files::{OwnFiles, SourceLine};
use super::python_server::CompiledScript;
use crate::files::Fingerprint;
use crate::language::{Diagnostics, Family, JudgeProfile, Language, Warm};
use crate::limits::Limits;
use crate::sandbox::{Command, ResourceLimits, RunResult};
use crate::source::{Files, PreparedSource};
use crate::text;
use crate::verdict::Verdict;

/// Cheap to clone. It keeps its files in the cache, at the cost of one open descriptor.
#[derive(Clone, Debug)]
pub(crate) struct Program(Arc<ProgramState>);

#[derive(Debug)]
struct ProgramState {
    parts: ProgramParts,
    key: String,
    opens_files: bool,
    may_use_threads: bool,
    own_files: OwnFiles,
    /// A temporary cache must outlive the builder.
    _cache: Arc<Cache>,
}

#[derive(Debug)]
pub(super) struct ProgramParts {
    pub(super) installed: InstalledLanguage,
    pub(super) entry: CacheEntry,
    pub(super) prepared: PreparedSource,
    pub(super) profile: JudgeProfile,
    pub(super) checks: AddedChecks,
    pub(super) script: Option<Arc<CompiledScript>>,
}

/// What a runtime said as a program died.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Crash {
    /// It was refused memory, so the verdict is MLE whatever its peak was.
    pub(crate) out_of_memory: bool,
    /// The exception, panic or failed assertion, on one line that is safe to show.
    pub(crate) exception: Option<String>,
    /// The innermost line of its own that the runtime named.
    pub(crate) place: Option<SourceLine>,
}

impl Program {
    /// `print` is that of the job that built it.
    pub(super) fn new(cache: &Arc<Cache>, mut parts: ProgramParts, print: Fingerprint) -> Self {
        let ProgramParts { installed: InstalledLanguage { language, .. }, prepared, profile, .. } = &parts;
        let (opens_files, may_use_threads) = (prepared.opens_files(language.style), prepared.may_use_threads());
        let key = key(print, language, profile, prepared);
        let own_files = OwnFiles::of(prepared);
        parts.prepared.files.clear();
        Self(Arc::new(ProgramState { parts, key, opens_files, may_use_threads, own_files, _cache: Arc::clone(cache) }))
    }

    /// The name of the language that it runs as.
    pub(crate) fn language(&self) -> &str {
        &self.0.parts.installed.language.name
    }

    /// One line for each automatic fix.
    pub(crate) fn notes(&self) -> &[String] {
        &self.0.parts.prepared.notes
    }

    /// The notes that may explain `verdict`.
    pub(crate) fn hints(&self, verdict: Verdict) -> impl Iterator<Item = String> {
        self.0
            .parts
            .prepared
            .hints
            .iter()
            .filter(move |hint| hint.verdicts.contains(&verdict))
            .map(|hint| hint.text.clone())
    }

    /// The files that each run finds in its working directory.
    pub(crate) fn data(&self) -> &Files {
        &self.0.parts.prepared.data
    }

    /// A hash of all that decides how it behaves.
    pub(crate) fn key(&self) -> &str {
        &self.0.key
    }

    /// `limits` with what the rules that it was built under grant its language.
    pub(crate) fn allowance(&self, limits: Limits) -> Limits {
        self.0.parts.profile.allowance(limits)
    }

    /// Whether its text might open a file by name.
    pub(crate) fn opens_files(&self) -> bool {
        self.0.opens_files
    }

    /// Whether it or its runtime might start a thread.
    pub(crate) fn may_use_threads(&self) -> bool {
        self.0.may_use_threads || self.warm() == Warm::Jvm
    }

    /// Its code, if a server has compiled it in building it.
    pub(crate) fn compiled_script(&self) -> Option<&Arc<CompiledScript>> {
        self.0.parts.script.as_ref()
    }

    /// The command that runs it. Arguments may be added.
    pub(crate) fn command(&self, run_limits: ResourceLimits) -> Command {
        self.command_of(&self.0.parts.installed.language.run.0, run_limits)
    }

    /// [`Program::command`] cut off before it names the program: the interpreter and its flags.
    pub(crate) fn runtime(&self, run_limits: ResourceLimits) -> Command {
        let words = &self.0.parts.installed.language.run.0;
        self.command_of(words.split(|word| word.contains("{dir}")).next().unwrap_or_default(), run_limits)
    }

    fn command_of(&self, words: &[String], run_limits: ResourceLimits) -> Command {
        let ProgramParts { installed, prepared, profile, checks, .. } = &self.0.parts;
        let values = (installed.values(run_limits.memory).with_all("flags", &profile.run_flags.0))
            .with("dir", self.folder())
            .with("main", &prepared.main)
            .with("entry", &prepared.entry);
        let mut command = Command::new(values.expand(words), run_limits);
        (command.may_fork, command.is_submission) =
            (installed.language.may_fork || prepared.may_fork, prepared.may_fork);
        installed.configure(&mut command, &values);
        command.read.push(self.folder().to_owned());
        if checks.instrumentation.reports() {
            command.env.extend(self.diagnostics().env.iter().map(|(name, value)| (name.into(), values.fill(value))));
        }
        if checks.has_runtime() {
            (command.has_sanitizer, command.reads_own_maps) = (true, true);
            // The rest of the time is for its report.
            command.env.push(("ASSIZE_STOP_MS".into(), (run_limits.cpu * 2 / 3).as_millis().to_string().into()));
        }
        command
    }

    pub(crate) fn warm(&self) -> Warm {
        if self.data().is_empty() && !self.0.parts.prepared.may_fork {
            self.0.parts.installed.language.warm
        } else {
            Warm::None
        }
    }

    /// The folder of its built files, which is also its class path.
    pub(crate) fn folder(&self) -> &Path {
        &self.0.parts.entry.folder
    }

    /// Its main class, or the path of its script in [`Program::folder`].
    pub(crate) fn entry(&self) -> &str {
        &self.0.parts.prepared.entry
    }

    /// Reads the stderr of a run that failed.
    pub(crate) fn crash(&self, run_result: &RunResult) -> Crash {
        let language = &self.0.parts.installed.language;
        let said = self.tidy(&run_result.stderr);
        let one_line = |found: &str| text::clip(&text::escape_line(found.trim().replace('\n', " ")), 160);
        // Python lists the innermost call last. Other runtimes list it first, after the exception.
        let (raw, is_python) = (String::from_utf8_lossy(&run_result.stderr), language.style == Family::Python);
        let trace = language.exception.locate(&raw).map(|found| match is_python {
            true => &raw[..found.start],
            false => &raw[raw[..found.start].rfind('\n').unwrap_or(0)..],
        });
        Crash {
            place: trace.and_then(|trace| self.0.own_files.find(trace, is_python, self.folder())),
            out_of_memory: language.out_of_memory.find(&said).is_some(),
            exception: language.exception.find(&said).map(one_line),
        }
    }

    /// The first line of its own that a message of its toolchain names.
    pub(crate) fn own_line(&self, message: &str) -> Option<SourceLine> {
        self.0.own_files.find(message, false, self.folder())
    }

    /// What the compiler said of it.
    pub(crate) fn warnings(&self) -> String {
        compiler::warnings(self.folder())
    }

    /// What its language offers for a diagnosis.
    pub(crate) fn diagnostics(&self) -> &Diagnostics {
        &self.0.parts.installed.language.diagnose
    }

    /// The flags of the sanitizers that it was to be built with, and that the toolchain lacks.
    pub(crate) fn missing_sanitizers(&self) -> &[String] {
        &self.0.parts.checks.missing
    }

    /// The program that finds the source lines of addresses in it.
    pub(crate) fn symbolizer(&self) -> Option<PathBuf> {
        let folders = self
            .0
            .parts
            .installed
            .toolchain
            .tool
            .parent()
            .into_iter()
            .chain(["/usr/bin", "/usr/local/bin"].map(Path::new));
        folders
            .flat_map(|folder| ["addr2line", "llvm-addr2line"].map(|name| folder.join(name)))
            .find(|path| path.is_file())
    }

    /// What it wrote to stderr, with the user's file names in place of ours. It is not escaped.
    pub(crate) fn tidy(&self, stderr: &[u8]) -> String {
        let folders = [Some(self.folder().to_string_lossy().into_owned()), compiler::origin(self.folder())];
        let without =
            |text: String, folder| text.replace(&format!("file://{folder}/"), "").replace(&format!("{folder}/"), "");
        let text = folders.into_iter().flatten().fold(String::from_utf8_lossy(stderr).into_owned(), without);
        self.0.parts.prepared.names.restore(&text)
    }
}

fn key(built: Fingerprint, language: &Language, profile: &JudgeProfile, prepared: &PreparedSource) -> String {
    let built = if prepared.may_fork { built.with("may fork") } else { built };
    built
        .with_value((&language.run.0, &language.env, &profile.run_flags.0, prepared.main.as_os_str(), &prepared.entry))
        .hex()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::Template;

    /// A change here makes every stored journal useless.
    #[test]
    fn the_key_of_a_program_is_pinned() {
        let language = Language { run: Template(vec!["{dir}/a".into()]), ..Language::default() };
        let prepared = PreparedSource {
            files: [("a.c".into(), b"int main;".into())].into(),
            main: "a.c".into(),
            ..PreparedSource::default()
        };
        let command = Command { argv: vec!["cc".into(), "a.c".into()], ..compiler::command(&language) };
        let job =
            compiler::CompileJob { files: &prepared.files, command, stamp: "cc 1".into(), keeps_own_cache: false };
        assert_eq!(
            key(job.print(), &language, &JudgeProfile::default(), &prepared),
            "e4beecfb211ffe9a1b929368e40db17b"
        );
    }
}
