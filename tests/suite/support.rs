//! A temporary folder to work in, and the real binary run inside it.

use std::ffi::OsString;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use serde_json::Value;
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_assize");

/// With the system's Python first, which starts several times sooner than one with many packages installed.
static PATH: LazyLock<OsString> = LazyLock::new(|| {
    let (first, python) = (Path::new(env!("CARGO_TARGET_TMPDIR")).join("bin"), Path::new("/usr/bin/python3"));
    fs::create_dir_all(&first).unwrap();
    if python.exists() {
        // An earlier run may have made it.
        let _ = std::os::unix::fs::symlink(python, first.join("python3"));
    }
    let usual = std::env::var_os("PATH").unwrap_or_default();
    std::env::join_paths([first].into_iter().chain(std::env::split_paths(&usual))).unwrap()
});

/// A path in the repository.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Whether `tool` is on `PATH`. If not, says so past the test harness's capture, and fails in CI.
pub fn have(tool: &str) -> bool {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let found = std::env::split_paths(&path).any(|folder| folder.join(tool).is_file());
    if !found {
        assert!(std::env::var_os("CI").is_none(), "{tool} is not installed, and CI must skip nothing");
        let test = std::thread::current().name().unwrap_or("a test").to_owned();
        std::io::stderr().write_all(format!("SKIPPED {test}: {tool} is not installed\n").as_bytes()).unwrap();
    }
    found
}

/// Leaves the test, with a notice, unless every tool is installed.
macro_rules! need {
    ($($tool:expr),+) => {
        if !($($crate::support::have($tool))&&+) {
            return;
        }
    };
}
pub(crate) use need;

/// An empty folder that is removed afterwards.
pub struct TestDir(TempDir);

impl TestDir {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Copies a file or folder of the repository to `name`.
    pub fn copy(&self, from: &str, name: &str) -> &Self {
        let from = repository(from);
        for entry in walkdir::WalkDir::new(&from).into_iter().map(Result::unwrap) {
            if entry.file_type().is_file() {
                let below = Path::new(name).join(entry.path().strip_prefix(&from).unwrap());
                self.write(below.to_str().unwrap().trim_end_matches('/'), fs::read(entry.path()).unwrap());
            }
        }
        self
    }

    /// The binary, set to run here. All tests share one build cache and no other state.
    pub fn command(&self, args: &[&str]) -> Command {
        self.other_command(BINARY, args)
    }

    /// Any program, set up as the binary is.
    pub fn other_command(&self, program: impl AsRef<std::ffi::OsStr>, args: &[&str]) -> Command {
        let own_config = Some(self.path(".config")).filter(|folder| folder.exists());
        let mut command = Command::new(program);
        command
            .args(args)
            .current_dir(self.0.path())
            .env("ASSIZE_CACHE_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"))
            .env("XDG_STATE_HOME", self.path(".state"))
            .env("XDG_CONFIG_HOME", own_config.unwrap_or_else(|| repository("tests/suite/config")))
            .env("PATH", &*PATH)
            // A diagnosis costs two more builds. The tests that are about it take this away.
            .env("ASSIZE_NO_DIAGNOSE", "1")
            .env_remove("GITHUB_STEP_SUMMARY")
            .stdin(Stdio::null());
        command
    }

    pub fn run(&self, args: &[&str]) -> Ran {
        Ran::of(&mut self.command(args))
    }

    /// As [`Self::run`], with failures diagnosed as they are for a user.
    pub fn diagnose(&self, args: &[&str]) -> Ran {
        Ran::of(self.command(args).env_remove("ASSIZE_NO_DIAGNOSE"))
    }
}

/// What a run of the binary left.
#[derive(Debug)]
pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        Self {
            code: output.status.code(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "\n{}\n{}", self.stdout, self.stderr);
        self
    }

    /// Asserts that stdout or stderr holds `text`.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        let found = self.stdout.contains(text) || self.stderr.contains(text);
        assert!(found, "no {text:?} in:\n{}\n{}", self.stdout, self.stderr);
        self
    }

    /// Asserts that neither stdout nor stderr holds `text`.
    #[track_caller]
    pub fn never_says(self, text: &str) -> Self {
        let found = self.stdout.contains(text) || self.stderr.contains(text);
        assert!(!found, "{text:?} in:\n{}\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}:\n{}\n{}", self.stdout, self.stderr))
    }
}
