//! The requests that `python_server.py` takes.

use std::ffi::OsString;
use std::path::Path;
use std::time::Duration;

use crate::sandbox::{Exit, Sandbox, ServerCommand, ServerPool, ServerTask};

/// The interpreter's arguments that start a server.
pub(crate) fn arguments() -> [OsString; 2] {
    ["-c".into(), include_str!("python_server.py").into()]
}

/// A script that takes longer to compile is left to a new process.
const LONGEST_COMPILE: Duration = Duration::from_secs(1);

fn request<'a>(job: &str, modules: &[u8], words: impl Iterator<Item = &'a str>, body: &[u8]) -> [Vec<u8>; 2] {
    let words = Vec::from_iter(words).join("\0");
    let heading = format!("{job} {} {} ", words.len(), words.len() + body.len());
    [[heading.as_bytes(), modules].concat(), [words.as_bytes(), body].concat()]
}

/// A script as a server has compiled it.
#[derive(Debug)]
pub(crate) struct CompiledScript {
    modules: Vec<u8>,
    code: Vec<u8>,
}

impl CompiledScript {
    /// Has a server compile `text`. `siblings` are the names of the modules beside it. `None` if it does not compile.
    pub(crate) fn new(
        (sandbox, servers, command): (&Sandbox, &ServerPool, &ServerCommand),
        path: &Path,
        siblings: &[String],
        text: &[u8],
    ) -> Option<Self> {
        let path = path.to_string_lossy();
        // Without `_ast`, each child would set up the compiler's types, which takes longer than compiling.
        let packets =
            &request("compile", b"_ast", [&*path].into_iter().chain(siblings.iter().map(String::as_str)), text);
        let task = ServerTask { packets, stdin: &[], may_be_pinned: true, timeout: &|_| LONGEST_COMPILE };
        let run_result = sandbox.serve(servers, command, task)?;
        let printed = run_result.stdout.bytes().ok().filter(|_| run_result.exit == Exit::Code(0))?;
        let end = printed.iter().position(|byte| *byte == b'\n')?;
        Some(Self { modules: printed[..end].into(), code: printed[end + 1..].into() })
    }

    /// Asks to run it as the file at `path`. If `is_alone`, it imports nothing from that file's folder.
    pub(crate) fn run_request(&self, path: &Path, is_alone: bool, args: &[String]) -> [Vec<u8>; 2] {
        let folder = path.parent().filter(|_| !is_alone).unwrap_or(Path::new(""));
        let paths = [path, folder].map(Path::to_string_lossy);
        let words = paths.iter().map(|path| &**path).chain(args.iter().map(String::as_str));
        request("run", &self.modules, words, &self.code)
    }
}
