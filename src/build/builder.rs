//! Builds programs: picks the toolchain and flags, and tries the automatic fixes that need a compiler.

use std::path::Path;
use std::sync::Arc;

use super::advice::with_advice;
use super::attempt::Attempt;
use super::cache::Cache;
use super::case_cache::CaseCache;
use super::compiler::Compiler;
use super::discovery::{Toolchains, require_working};
use super::installed::InstalledLanguage;
use super::instrumentation::AddedChecks;
use super::precompile::precompile;
use super::program::{Program, ProgramParts};
use super::{crates, missing_header, quick, script, syntax_check};
use crate::error::BuildError;
use crate::files::Fingerprint;
use crate::language::{Family, Language, Languages, Retry, Values};
use crate::limits::show_size;
use crate::sandbox::{ResourceLimits, Sandbox, ServerPool};
use crate::source::{BuildOptions, Hint, PrepareOptions, PreparedSource, Role, Source, SourceFiles};
use crate::source::{Instrumentation, makes_warnings_fatal};
use crate::text::count;
use crate::verdict::Verdict;

/// Linked into every C and C++ program, where it sleeps unless the program is started as a server. It is compiled as
/// the program's language, so it must be valid as both.
const NATIVE_SERVER: &str = include_str!("fork_server.c");

/// Takes its place in a build for a diagnosis.
const DIAGNOSIS_HOOK: &str = include_str!("diagnosis_hook.c");

/// Builds the programs of one job.
#[derive(Clone, Debug)]
pub(crate) struct Builder {
    pub(super) compiler: Compiler,
    pub(super) toolchains: Arc<Toolchains>,
    /// The servers that hold nothing of any program, and so may serve all.
    pub(crate) servers: Arc<ServerPool>,
}

impl Builder {
    pub(crate) fn new(
        toolchains: Arc<Toolchains>,
        cache: Arc<Cache>,
        sandbox: Sandbox,
        servers: Arc<ServerPool>,
    ) -> Self {
        Self { toolchains, servers, compiler: Compiler::new(cache, sandbox) }
    }

    pub(crate) fn sandbox(&self) -> &Sandbox {
        &self.compiler.sandbox
    }

    pub(crate) fn languages(&self) -> &Languages {
        &self.toolchains.languages
    }

    pub(crate) fn cache_folder(&self) -> &Path {
        self.compiler.cache.root()
    }

    /// A hash of the toolchain of `language`, and of the commands and flags that it gets.
    pub(crate) fn language_key(&self, language: &Arc<Language>) -> Result<String, BuildError> {
        let toolchain = self.installed(language)?.toolchain;
        let commands = [&language.compile, &language.defaults, &language.flags, &language.run].map(|words| &words.0);
        Ok(Fingerprint::default().with_value((&toolchain.stamp, commands, &language.env, language.may_fork)).hex())
    }

    pub(crate) fn case_cache(&self) -> std::io::Result<CaseCache> {
        CaseCache::beside(&self.compiler.cache)
    }

    pub(super) fn installed(&self, language: &Arc<Language>) -> Result<InstalledLanguage, BuildError> {
        self.toolchains.installed(&self.compiler, language)
    }

    pub(crate) fn build(&self, source: &Source, options: BuildOptions) -> Result<Program, BuildError> {
        let options = BuildOptions { strict: options.strict && options.role == Role::Submission, ..options };
        let source_files = SourceFiles::read(source, options.role, self.languages())?;
        if options.role == Role::Jury && source_files.has_scripts(self.languages()) {
            return script::build(&self.compiler, &self.toolchains, &source_files);
        }
        let languages = self.languages();
        let language = source_files.language(languages)?;
        if !source.build_rules.allows(language, languages) {
            let message = source.build_rules.refusal(language, languages);
            return Err(BuildError::Rejected { language: language.name.clone(), message, notes: Vec::new() });
        }
        if let Some(limit) = source.build_rules.limits.code.filter(|limit| source_files.size() > *limit) {
            let (size, limit) = (count(source_files.size(), "byte"), show_size(limit));
            let message = format!("its code has {size}, which is over the problem's limit of {limit}");
            return Err(BuildError::Rejected { language: language.name.clone(), message, notes: Vec::new() });
        }
        let first = Attempt::first(&source_files, language, languages, options);
        let mut failure = match self.attempt(&source_files, &first, options) {
            Err(failure @ BuildError::Rejected { .. }) => failure,
            outcome => return outcome,
        };
        for attempt in first.fallbacks(&source_files, languages, options) {
            match self.attempt(&source_files, &attempt, options) {
                outcome @ (Ok(_) | Err(BuildError::Sandbox(_) | BuildError::Io { .. })) => return outcome,
                Err(error) if attempt.is_likely => failure = error,
                Err(_) => {}
            }
        }
        Err(failure)
    }

    fn attempt(
        &self,
        source_files: &SourceFiles<'_>,
        attempt: &Attempt<'_>,
        options: BuildOptions,
    ) -> Result<Program, BuildError> {
        let (BuildOptions { rules, strict, role, .. }, Attempt { language, layout, .. }) = (options, attempt);
        let class = language.profile(rules).class.filter(|_| role == Role::Submission);
        let (languages, layout) = (self.languages(), *layout);
        let stated_flags = source_files.source.build_rules.flags_for(language, languages).unwrap_or_default();
        let mut prepared = PreparedSource::new(
            source_files,
            &PrepareOptions { languages, language, rules, class, stated_flags, strict, role, layout },
        )?;
        prepared.notes.extend(attempt.note.clone());
        let installed = self.toolchain_for(attempt, &mut prepared)?;
        if installed.language.style == Family::C {
            // clang++ warns of a `.c` file, which stated flags may make an error. Stored journals go by that name.
            let extension = if stated_flags.is_empty() { "c" } else { language.extension() };
            prepared
                .add_hook(if options.instrumentation.reports() { DIAGNOSIS_HOOK } else { NATIVE_SERVER }, extension);
        }
        let crates = attempt.manifest.as_ref().map(|manifest| crates::build(&self.compiler, &installed, manifest));
        let crates = crates.transpose()?.transpose().map_err(|message| BuildError::Rejected {
            language: language.name.clone(),
            message: format!("its crates do not build; with no network here, each must come from `cargo fetch`, `cargo vendor` or a path\n{message}"),
            notes: Vec::new(),
        })?;
        self.compile(
            installed,
            prepared,
            source_files.source,
            crates.as_ref().map_or(&[], |crates| &crates.flags),
            options,
        )
    }

    /// The toolchain that runs the language here. If it is another than one would expect, `prepared` gets a note.
    fn toolchain_for(
        &self,
        attempt: &Attempt<'_>,
        prepared: &mut PreparedSource,
    ) -> Result<InstalledLanguage, BuildError> {
        let Attempt { language, preferred, .. } = *attempt;
        if let Some(installed) = preferred.and_then(|preferred| self.installed(preferred).ok()) {
            prepared.hints.push(Hint {
                text: format!(
                    "the rules run it under {}; --language {} runs it under {}",
                    installed.language.title,
                    language.name,
                    language.implementation()
                ),
                verdicts: &[Verdict::RunTimeError, Verdict::MemoryLimit],
            });
            return Ok(installed);
        }
        let fallback = || self.installed(self.languages().find(language.fallback.as_ref()?)?).ok();
        let (installed, absent) = match self.installed(language) {
            Ok(installed) => (installed, preferred),
            Err(missing) => (fallback().ok_or(missing)?, Some(language)),
        };
        if let Some(absent) = absent {
            let used = installed.language.implementation();
            prepared.note(format!("{} is not installed, so {used} runs it, which may be slower", absent.title));
        }
        Ok(installed)
    }

    /// Compiles with the stated flags, and then with each retry that undoes none of them.
    fn compile(
        &self,
        installed: InstalledLanguage,
        mut prepared: PreparedSource,
        source: &Source,
        of_crates: &[String],
        options: BuildOptions,
    ) -> Result<Program, BuildError> {
        let stated_by_problem = source.build_rules.flags_for(&installed.language, self.languages());
        let installed = if stated_by_problem.is_some() { installed.without_defaults() } else { installed };
        let mut of_problem = stated_by_problem.unwrap_or_default().to_vec();
        // The usual build has met the rules, and added checks bring warnings of their own.
        of_problem.retain(|flag| options.instrumentation == Instrumentation::None || !makes_warnings_fatal(flag));
        let language = Arc::clone(&installed.language);
        let profile = language.profile(options.rules);
        let of_tag = source
            .language
            .as_ref()
            .and_then(|tag| language.tags.get(&tag.to_lowercase()))
            .map_or(&[][..], |flags| &flags.0);
        let checks = AddedChecks::new(&self.compiler, &installed, options.instrumentation)?;
        let define = |name| language.define.0.iter().map(move |word| Values::default().with("name", name).fill(word));
        let defines =
            Vec::from_iter(source.defines.iter().flat_map(define).map(|flag| flag.to_string_lossy().into_owned()));
        if defines.is_empty() && !source.defines.is_empty() {
            prepared.note(format!("-D does nothing in {}", language.title));
        }
        let supported = &installed.toolchain.supported_flags;
        let mut flags =
            [supported, of_crates, &language.flags.0, &profile.flags.0, &of_problem, &checks.flags, of_tag, &defines]
                .concat();
        flags.retain(|flag| flag != "-static" || !checks.has_runtime());
        let stated = [&language.users_flags(), of_crates, &profile.flags.0, of_tag].concat().join(" ");
        let is_allowed =
            |retry: &Retry| !options.strict && (options.role == Role::Jury || retry.unless.find(&stated).is_none());

        let driver = prepared.driver_alone.take();
        let require_sound_driver = || {
            let Some(driver) = &driver else { return Ok(()) };
            let compiled = self.compiler.compile(&installed.job(&language.compile, driver, &flags), |_, _| {})?;
            compiled
                .map(drop)
                .map_err(|message| BuildError::BrokenRules(format!("driver does not compile:\n{message}")))
        };
        let compile_copy = |prepared: &PreparedSource, flags: &[String]| {
            let mut job = installed.job(&language.compile, prepared, flags);
            if options.instrumentation == Instrumentation::None {
                let (stated, ResourceLimits { cpu, memory, output, .. }) =
                    (source.build_rules.limits, job.command.run_limits);
                job.command.run_limits =
                    ResourceLimits::new(stated.time.unwrap_or(cpu), stated.memory.unwrap_or(memory), output);
            }
            if options.checks_warm
                && let Some((entry, script)) =
                    syntax_check::warm((&self.compiler, &self.servers), (&language, &profile), prepared, &job)?
            {
                return Ok(Ok((entry, script, job.print())));
            }
            let mut held = None;
            let compiled = self.compiler.compile(&job, |command, folder| {
                held = precompile(&self.compiler, &installed, prepared, flags, command, folder)
            });
            compiled.map(|compiled| compiled.map(|entry| (entry, None, job.print())))
        };
        let compile_with = |flags: &[String]| compile_copy(&prepared, flags);
        let mut quick = None;
        if options.is_quick
            && let Some(copy) = quick::copy(&language, &prepared)
            && let usual = installed.job(&language.compile, &prepared, &flags)
            && !self.compiler.cache.has(&self.compiler.key_of(&usual))
            && let Ok((entry, script, _)) = compile_copy(&copy, &flags)?
        {
            // It behaves as the usual build does, so it goes by the same key.
            quick = Some(Ok((entry, script, usual.print())));
        }
        let mut outcome = quick.map_or_else(|| compile_with(&flags), Ok)?;
        // Some programs link only once their inline functions and constants are optimised away.
        if checks.has_runtime() && outcome.as_ref().is_err_and(|message| message.contains("undefined ")) {
            outcome = compile_with(&[&flags[..], &["-O2".into()]].concat())?;
        }
        for retry in &language.retries {
            if outcome.as_ref().is_err_and(|message| retry.when.find(message).is_some())
                && is_allowed(retry)
                && let Ok(built) = compile_with(&[&flags[..], &retry.flags.0].concat())?
            {
                prepared.note(retry.note.clone());
                outcome = Ok(built);
                break;
            }
        }
        let message = match outcome {
            Ok((entry, script, print)) => {
                // Of scripts, only the submission has been checked.
                prepared.checked.as_ref().map_or(Ok(()), |_| require_sound_driver())?;
                return Ok(Program::new(
                    &self.compiler.cache,
                    ProgramParts { installed, entry, prepared, profile, checks, script },
                    print,
                ));
            }
            Err(message) => message,
        };
        if missing_header::supply(&mut prepared, &message) {
            prepared.driver_alone = driver;
            return self.compile(installed, prepared, source, of_crates, options);
        }
        if !prepared.is_named_in(&message) {
            match require_working(&self.compiler, &installed, &flags) {
                Err(BuildError::MissingToolchain { .. }) if !of_tag.is_empty() => {
                    prepared.note(format!("the compiler does not take `{}`, so it is built without", of_tag.join(" ")));
                    return self.compile(
                        installed,
                        prepared,
                        &Source { language: None, ..source.clone() },
                        of_crates,
                        options,
                    );
                }
                Err(BuildError::MissingToolchain { cause, .. }) if !of_problem.is_empty() => {
                    require_working(&self.compiler, &installed, &language.flags.0)?;
                    return Err(BuildError::BrokenRules(format!("`compiler_flags` do not work: {cause}")));
                }
                other => other?,
            }
        }
        require_sound_driver()?;
        let message = with_advice(prepared.names.restore(&message), &language);
        let notes = prepared.notes.into_iter().chain(prepared.hints.into_iter().map(|hint| hint.text)).collect();
        Err(BuildError::Rejected { language: language.name.clone(), message, notes })
    }
}
