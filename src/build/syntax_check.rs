//! Checks a Python script's syntax on a server, where starting the interpreter would cost more than all its runs.

use std::sync::Arc;

use super::cache::CacheEntry;
use super::compiler::{CompileJob, Compiler};
use super::python_server::{self, CompiledScript};
use crate::error::BuildError;
use crate::language::{JudgeProfile, Language, Warm};
use crate::sandbox::{ServerCommand, ServerKind, ServerPool};
use crate::source::PreparedSource;

/// The outcome of a check, and the script's code if its runs would compile it in the same way.
type CheckedScript = (CacheEntry, Option<Arc<CompiledScript>>);

/// The outcome of `job`, if that is only our own check of a script, and the script passes it. An error message is left to
/// the usual command.
pub(super) fn warm(
    (compiler, servers): (&Compiler, &ServerPool),
    (language, profile): (&Language, &JudgeProfile),
    prepared: &PreparedSource,
    job: &CompileJob<'_>,
) -> Result<Option<CheckedScript>, BuildError> {
    let is_ours = language.warm == Warm::Python && !language.is_set_by_user("compile");
    let script = job.command.argv.iter().position(|word| word == "-c");
    let Some(script) = script.filter(|_| is_ours) else { return Ok(None) };
    let key = compiler.key_of(job);
    if compiler.cache.has(&key) {
        return Ok(None);
    }
    let mut command = job.command.clone();
    command.argv.splice(script.., python_server::arguments());
    let is_as_run = profile.run_flags.0.is_empty() && !["run", "env"].iter().any(|key| language.is_set_by_user(key));
    // `-I` would hide the hash seed, on which the order of a constant set depends.
    command.argv.retain(|word| word != "-I" || !is_as_run);
    let name = prepared.checked.as_ref().unwrap_or(&prepared.main);
    let server = (&compiler.sandbox, servers, &ServerCommand::new(command, ServerKind::Lenient));
    let path = compiler.cache.folder_of(&key).join(name);
    let Some(script) = CompiledScript::new(server, &path, &[], &prepared.files[name]) else { return Ok(None) };
    Ok(Some((compiler.keep_sources(job)?, (is_as_run && prepared.checked.is_none()).then(|| script.into()))))
}
