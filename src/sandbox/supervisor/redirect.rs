//! Serves programs that read or write a fixed path, in any language and however the path is built.
//!
//! The kernel pauses each `open` and asks us. Most go on untouched, to be judged by Landlock. For a
//! data file that the program cannot have, we hand it a descriptor of its own stdin or of a file in
//! its own scratch folder. So a wrong guess, or a path swapped under us, gives it nothing new.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::fs::File;
use std::os::fd::{AsRawFd, BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::path::{Component, Path, PathBuf};

use rustix::fs::{Mode, OFlags};

/// Where runtimes look for their own files.
const SYSTEM: [&str; 8] = ["/dev", "/proc", "/sys", "/etc", "/lib", "/usr/lib", "/usr/share", "/usr/local/lib"];
const DATA_EXTENSIONS: [&str; 9] = ["txt", "text", "in", "inp", "input", "dat", "data", "out", "output"];
/// A traceback looks for source files by relative names.
const CODE_EXTENSIONS: [&str; 11] = ["py", "py3", "pyc", "js", "json", "class", "jar", "so", "cfg", "cnf", "conf"];
/// No program has more output files.
const MOST_OUTPUTS: usize = 16;

pub(super) struct Redirector<'a> {
    stdin: BorrowedFd<'a>,
    scratch: &'a Path,
    input_path: Option<String>,
    /// The paths that it created, and where in the scratch folder they really are.
    outputs: HashMap<PathBuf, PathBuf>,
}

impl<'a> Redirector<'a> {
    pub(super) fn new(stdin: BorrowedFd<'a>, scratch: &'a Path) -> Self {
        Self { stdin, scratch, input_path: None, outputs: HashMap::new() }
    }

    /// The first path for which it was given its stdin.
    pub(super) fn into_input_path(self) -> Option<String> {
        self.input_path
    }

    /// The file to hand over in answer to a call that opens one, if it is to be redirected.
    pub(super) fn file_for(&mut self, call: &libc::seccomp_notif) -> Option<OwnedFd> {
        opening(call).and_then(|(path, flags)| self.substitute(&path, flags))
    }

    fn substitute(&mut self, path: &Path, flags: OFlags) -> Option<OwnedFd> {
        let name = data_name(path).filter(|_| !flags.intersects(OFlags::DIRECTORY | OFlags::PATH))?;
        let target = self.scratch.join(path);
        let is_inside = target.starts_with(self.scratch) && !path.components().any(|c| c == Component::ParentDir);
        let is_write = flags.contains(OFlags::CREATE);
        let exists = if is_write { target.parent()?.exists() } else { target.exists() };
        // What exists elsewhere is the user's own, and is refused unless it is plainly meant for this.
        if exists && (is_inside || !if is_write { is_output(&name) } else { is_input(&name) }) {
            return None;
        }
        if is_write && self.outputs.len() < MOST_OUTPUTS {
            self.outputs.insert(path.to_owned(), self.scratch.join(path.file_name()?));
        }
        if let Some(own) = self.outputs.get(path) {
            let flags = flags & (OFlags::RWMODE | OFlags::CREATE | OFlags::TRUNC | OFlags::APPEND);
            return rustix::fs::open(own, flags | OFlags::NOFOLLOW | OFlags::NONBLOCK, Mode::RUSR | Mode::WUSR).ok();
        }
        if is_write || (is_output(&name) && !is_input(&name)) {
            return None;
        }
        self.input_path.get_or_insert_with(|| path.to_string_lossy().into_owned());
        File::open(format!("/proc/self/fd/{}", self.stdin.as_raw_fd())).ok().map(OwnedFd::from)
    }
}

/// The path and flags of a call to `open` or `openat`.
fn opening(call: &libc::seccomp_notif) -> Option<(PathBuf, OFlags)> {
    let (folder, arguments) = match libc::c_long::from(call.data.nr) {
        libc::SYS_openat => (call.data.args[0] as i32, &call.data.args[1..]),
        _ => (libc::AT_FDCWD, &call.data.args[..]),
    };
    let mut bytes = [0; libc::PATH_MAX as usize];
    let length = File::open(format!("/proc/{}/mem", call.pid)).ok()?.read_at(&mut bytes, arguments[0]).ok()?;
    let path = Path::new(OsStr::from_bytes(bytes[..length].split(|byte| *byte == 0).next()?));
    (folder == libc::AT_FDCWD || path.is_absolute())
        .then(|| (path.to_owned(), OFlags::from_bits_retain(arguments[1] as u32)))
}

/// The lower-case name of the file, if `path` is the program's own choice and not its runtime's.
fn data_name(path: &Path) -> Option<String> {
    let name = path.to_string_lossy().rsplit(['/', '\\']).next()?.to_lowercase();
    let is_data = match name.rsplit_once('.') {
        // Python looks for the first beside its executable.
        _ if name == "pybuilddir.txt" || name.is_empty() || name.starts_with(['.', '<']) => false,
        Some((_, extension)) if path.is_relative() => !CODE_EXTENSIONS.contains(&extension),
        Some((_, extension)) => DATA_EXTENSIONS.contains(&extension),
        None => path.is_relative() || is_input(&name) || is_output(&name),
    };
    (is_data && !SYSTEM.iter().any(|folder| path.starts_with(folder))).then_some(name)
}

fn has_word(name: &str, words: &[&str]) -> bool {
    name.split(|c: char| !c.is_ascii_alphabetic()).any(|word| words.contains(&word))
}

fn is_input(name: &str) -> bool {
    name.contains("input") || has_word(name, &["in", "inp", "stdin"])
}

fn is_output(name: &str) -> bool {
    name.contains("output") || has_word(name, &["out", "stdout", "ans", "answer", "expected", "result"])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_programs_paths_are_told_from_its_runtimes() {
        for path in ["input.txt", "./src/2383.txt", r"C:\Users\kim\입력.TXT", "../a.tc", "/Users/kim/input", "in"] {
            assert!(data_name(Path::new(path)).is_some(), "{path}");
        }
        for path in ["/dev/stdin", ".hotspotrc", "<string>", "a.py", "/venv/bin/pybuilddir.txt", "/jdk/lib/modules"] {
            assert_eq!(data_name(Path::new(path)), None, "{path}");
        }
    }
}
