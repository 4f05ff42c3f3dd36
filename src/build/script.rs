//! A problem's own program that comes as a folder with a `build` or `run` script, or as one shell script.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::compiler::Compiler;
use super::discovery::Toolchains;
use super::installed::InstalledLanguage;
use super::program::{Program, ProgramParts};
use crate::error::BuildError;
use crate::language::{Language, Template};
use crate::source::{PreparedSource, SourceFiles};

/// The languages whose toolchains a script may call.
const SCRIPT_LANGUAGES: [&str; 4] = ["python", "c", "cpp", "java"];
const SYSTEM_PATH: &str = "/usr/local/bin:/usr/bin:/bin";

pub(super) fn build(
    compiler: &Compiler,
    toolchains: &Toolchains,
    source_files: &SourceFiles<'_>,
) -> Result<Program, BuildError> {
    let prepared =
        PreparedSource { files: source_files.script_folder(), main: "run".into(), ..PreparedSource::default() };
    let installed = script_language(compiler, toolchains, prepared.files.contains_key(Path::new("build")))?;
    let job = installed.job(&installed.language.compile, &prepared, &[]);
    let rejected =
        |message| BuildError::Rejected { language: installed.language.name.clone(), message, notes: Vec::new() };
    let entry = compiler.compile(&job, |_, _| {})?.map_err(rejected)?;
    if !entry.folder.join("run").is_file() {
        return Err(rejected("its `build` script made no file named `run`".into()));
    }
    let print = job.print();
    Ok(Program::new(
        &compiler.cache,
        ProgramParts {
            checks: Default::default(),
            installed,
            entry,
            prepared,
            profile: Default::default(),
            script: None,
        },
        print,
    ))
}

/// The language of a script: a shell, with the toolchains that are installed on its path.
fn script_language(
    compiler: &Compiler,
    toolchains: &Toolchains,
    has_build: bool,
) -> Result<InstalledLanguage, BuildError> {
    // `env` starts a script by its `#!` line, and one with none by the shell.
    let words = |script: &str| Template(vec!["{tool}".into(), script.into()]);
    let mut language = Language {
        name: "script".into(),
        title: "script".into(),
        tools: vec!["env".into()],
        compile: if has_build { words("./build") } else { Template::default() },
        run: Template(["/bin/sh", "-c", r#"exec "$0" "$@""#, "{dir}/run"].map(String::from).into()),
        may_fork: true,
        ..Language::default()
    };
    let mut toolchain = (*toolchains.installed(compiler, &Arc::new(language.clone()))?.toolchain).clone();
    let mut folders: Vec<PathBuf> = Vec::new();
    for installed in
        SCRIPT_LANGUAGES.iter().filter_map(|name| toolchains.installed(compiler, toolchains.languages.find(name)?).ok())
    {
        folders.extend(installed.toolchain.tool.parent().map(Path::to_owned));
        toolchain.add(&installed.toolchain);
    }
    let path: String = folders.iter().map(|folder| format!("{}:", folder.display())).collect();
    language.env.insert("PATH".into(), path + SYSTEM_PATH);
    Ok(InstalledLanguage { language: Arc::new(language), toolchain: Arc::new(toolchain) })
}
