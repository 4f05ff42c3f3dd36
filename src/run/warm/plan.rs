//! How a program's servers are started and asked for a run, in each language.

use std::borrow::Cow;
use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use crate::build::python_server::{self, CompiledScript};
use crate::build::{Builder, Program};
use crate::language::Warm;
use crate::limits::{MIB, OVERRUN};
use crate::sandbox::{Command, ServerCommand, ServerKind, ServerPool};
use crate::source::{BuildOptions, Source};

const JAVA_SERVER: &str = include_str!("AssizeServer.java");
/// What a long-lived JVM holds beyond a fresh one: compiled code, and classes not yet unloaded.
const JVM_GROWTH: u64 = 256 * MIB;
/// The room for a request in the native and the Java server.
const LONGEST_REQUEST: usize = 4096;

#[derive(Debug)]
pub(super) struct WarmPlan {
    command: ServerCommand,
    runtime: WarmRuntime,
}

#[derive(Debug)]
enum WarmRuntime {
    /// Setting up the C++ streams ahead saves time, but changes what a variable that is never set may hold.
    Native {
        sets_up_streams: bool,
    },
    /// The server's own classes must stay in the cache.
    Jvm {
        _server: Program,
    },
    Python {
        script: Arc<CompiledScript>,
        path: PathBuf,
        is_shared: bool,
    },
}

/// Whether it is a Python script with no other file.
pub(super) fn is_lone_script(program: &Program) -> bool {
    program.warm() == Warm::Python && siblings(program).is_some_and(|names| names.is_empty())
}

/// The names under which a script could import what is in its folder.
fn siblings(program: &Program) -> Option<Vec<String>> {
    let path = program.folder().join(program.entry());
    let names = fs::read_dir(path.parent()?).ok()?.flatten().map(|entry| entry.file_name());
    let names = names.filter_map(|name| Some(name.to_str()?.split('.').next()?.to_owned()));
    // The script could import itself too, but not by the name that we give a lone one.
    Some(names.filter(|name| !["", Source::LONE_STEM].contains(&name.as_str())).collect())
}

impl WarmPlan {
    /// For `program`, which `command` would run cold. `None` if it cannot run warm.
    pub(super) fn new(
        program: &Program,
        builder: &Builder,
        own_servers: &ServerPool,
        mut command: Command,
        kind: ServerKind,
    ) -> Option<Self> {
        let is_strict = kind == ServerKind::Strict;
        // The program's own code runs in the server, where it could work between requests. So the server as a whole
        // gets no more than the time limit of one run.
        let time_limit = command.run_limits.cpu.div_f64(OVERRUN);
        let bounded = |command| match ServerCommand::new(command, kind) {
            command if is_strict => command.with_cpu(time_limit),
            command => command,
        };
        match program.warm() {
            Warm::None => None,
            Warm::Native => {
                Some(Self { command: bounded(command), runtime: WarmRuntime::Native { sets_up_streams: !is_strict } })
            }
            Warm::Jvm => {
                let source = Source::embedded("AssizeServer.java", JAVA_SERVER);
                let server = builder.build(&source, BuildOptions::default()).ok()?;
                command.argv = program.runtime(command.run_limits).argv;
                command.argv.extend(["--add-opens=java.base/java.io=ALL-UNNAMED", "-cp"].map(Into::into));
                command.argv.push(server.folder().into());
                // Its runs are short, so the second compiler would cost more than it saves.
                command.argv.extend(is_strict.then(|| "-XX:TieredStopAtLevel=1".into()));
                command.argv.push("AssizeServer".into());
                command.argv.extend([program.folder().into(), program.entry().into()]);
                command.read.push(server.folder().to_owned());
                command.run_limits.memory += if is_strict { 0 } else { JVM_GROWTH };
                Some(Self { command: bounded(command), runtime: WarmRuntime::Jvm { _server: server } })
            }
            Warm::Python => {
                let (path, siblings) = (program.folder().join(program.entry()), siblings(program)?);
                let is_shared = is_strict && siblings.is_empty() && !command.may_fork;
                command.argv = program.runtime(command.run_limits).argv;
                command.argv.extend(python_server::arguments());
                command.read.retain(|folder| !is_shared || folder != program.folder());
                let command = ServerCommand::new(command, kind);
                let server = (builder.sandbox(), if is_shared { &builder.servers } else { own_servers }, &command);
                let script = match program.compiled_script().filter(|_| siblings.is_empty()) {
                    Some(script) => Arc::clone(script),
                    None => CompiledScript::new(server, &path, &siblings, &fs::read(&path).ok()?)?.into(),
                };
                Some(Self { command, runtime: WarmRuntime::Python { script, path, is_shared } })
            }
        }
    }

    pub(super) fn servers<'a>(&self, builder: &'a Builder, own: &'a ServerPool) -> &'a ServerPool {
        if matches!(self.runtime, WarmRuntime::Python { is_shared: true, .. }) { &builder.servers } else { own }
    }

    /// A native server can replace its arguments, and cannot add any.
    pub(super) fn command(&self, args: &[String]) -> Cow<'_, ServerCommand> {
        match self.runtime {
            WarmRuntime::Native { .. } if !args.is_empty() => Cow::Owned(self.command.with_blanks(args.len())),
            _ => Cow::Borrowed(&self.command),
        }
    }

    /// For the native and the Java server it is one packet: a byte that asks for the streams, and then each argument
    /// with a zero byte after it.
    pub(super) fn request(&self, args: &[String]) -> Option<Vec<Vec<u8>>> {
        let first = match &self.runtime {
            WarmRuntime::Python { script, path, is_shared } => {
                return Some(script.run_request(path, *is_shared, args).into());
            }
            WarmRuntime::Native { sets_up_streams } => u8::from(*sets_up_streams),
            WarmRuntime::Jvm { .. } => 0,
        };
        let packet = Vec::from_iter([first].into_iter().chain(args.iter().flat_map(|arg| arg.bytes().chain([0]))));
        (packet.len() <= LONGEST_REQUEST).then(|| vec![packet])
    }
}
