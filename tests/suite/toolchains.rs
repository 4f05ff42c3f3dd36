//! Finding toolchains, the user's language table, and `assize doctor`.

use std::ffi::OsString;
use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use crate::addition::{C, Judged, PYTHON, command, dir, judge, judge_text};
use crate::running::eventually;
use crate::support::{Ran, TestDir, need};

const TABLE: &str = ".config/assize/languages.toml";

fn script(dir: &TestDir, name: &str, body: &str) {
    dir.write(name, format!("#!/bin/sh\n{body}\n"));
    fs::set_permissions(dir.path(name), Permissions::from_mode(0o755)).unwrap();
}

/// `PATH` with a folder of the test at its front.
fn path_with(dir: &TestDir, folder: &str) -> OsString {
    let path = std::env::var_os("PATH").unwrap();
    std::env::join_paths([dir.path(folder)].into_iter().chain(std::env::split_paths(&path))).unwrap()
}

fn python_says(code: &str) -> String {
    Ran::of(Command::new("python3").args(["-c", code])).exits(0).stdout.trim().to_owned()
}

#[test]
fn a_shim_is_asked_once_and_again_when_its_choice_changes() {
    need!("python3");
    let dir = dir();
    let (log, real) = (dir.path("asked"), python_says("import sys; print(sys.executable)"));
    script(&dir, "shims/python3", &format!("echo >> '{}'\nexec '{real}' \"$@\"", log.display()));
    dir.write("a.py", PYTHON);
    for (version, asked) in [("a", 1), ("a", 1), ("b", 2)] {
        Judged::by(command(&dir, &["a.py"]).env("PATH", path_with(&dir, "shims")).env("PYENV_VERSION", version))
            .is("AC");
        assert_eq!(dir.read("asked").len(), asked);
    }
}

#[test]
fn a_virtual_environment_lends_its_packages_and_nothing_else() {
    need!("python3");
    let dir = dir();
    Ran::of(Command::new("python3").args(["-m", "venv", "--without-pip"]).arg(dir.path(""))).exits(0);
    let version = python_says("import sys; print('%d.%d' % sys.version_info[:2])");
    dir.write(&format!("lib/python{version}/site-packages/installed.py"), "N = 42");
    let run = |text: &str| {
        Judged::by(command(dir.write("a.py", text), &["a.py", "--strict"]).env("PATH", path_with(&dir, "bin")))
    };
    run("import installed\nprint(installed.N)").is("AC");
    run("import sys\nprint(open(sys.prefix + '/add/1.ans').read())").is("RTE").says("PermissionError");
}

#[test]
fn a_changed_compiler_is_rebuilt_with() {
    need!("cc");
    let dir = dir();
    dir.write("a.c", "#include <stdio.h>\nint main() { printf(\"%d\", N); }");
    for (n, verdict) in [(7, "WA"), (42, "AC")] {
        script(&dir, "tools/gcc", &format!("exec cc -DN={n} \"$@\""));
        Judged::by(command(&dir, &["a.c"]).env("PATH", path_with(&dir, "tools"))).is(verdict);
    }
}

#[test]
fn a_compiler_that_cannot_link_statically_still_serves() {
    need!("cc");
    let dir = dir();
    script(&dir, "tools/gcc", "case \"$*\" in *-static*) exit 1;; esac\nexec cc \"$@\"");
    Judged::by(command(dir.write("a.c", C), &["a.c"]).env("PATH", path_with(&dir, "tools"))).is("AC");
}

#[test]
fn a_missing_or_broken_toolchain_is_not_the_submissions_fault() {
    need!("gcc");
    let dir = dir();
    dir.write("a.c", C);
    Ran::of(dir.command(&["judge", "add", "a.c"]).env("PATH", dir.path("none")))
        .exits(2)
        .says("not on PATH; install GCC")
        .says("under [c] in languages.toml");
    dir.write(TABLE, "c.flags = '--no-such-flag'");
    dir.run(&["judge", "add", "a.c"]).exits(2).says("cannot build even a trivial program");
}

#[test]
fn cpython_stands_in_for_an_absent_pypy() {
    need!("python3");
    let dir = dir();
    dir.write(TABLE, "pypy.tools = ['no-such-pypy']").write("a.py", PYTHON);
    for flags in [["--language", "pypy3"], ["--rules", "icpc"]] {
        let judged = judge(&dir, &["a.py", flags[0], flags[1]]).is("AC").says("PyPy is not installed");
        assert_eq!(judged.0["language"], "python");
    }
}

#[test]
fn pypy_runs_what_asks_for_it() {
    need!("pypy3");
    let text = "import __pypy__\nprint(42)";
    judge_text("a.py", format!("#!/usr/bin/env pypy3\n{text}"), &[]).is("AC");
    judge(dir().write(TABLE, "").write("a.py", text), &["a.py", "--rules", "icpc"]).is("AC");
}

#[test]
fn a_user_can_add_a_language() {
    let dir = dir();
    dir.write(TABLE, "[shell]\nextensions = ['sh']\ntools = ['sh']\nrun = '{tool} {dir}/{main}'");
    let judged = judge(dir.write("a.sh", "read a b; echo $((a + b))"), &["a.sh"]).is("AC");
    assert_eq!(judged.0["language"], "shell");
    dir.write(TABLE, "[shell]\ntool = ['sh']");
    dir.run(&["judge", "add", "a.sh"]).exits(2).says("languages.toml:2:1: unknown key `tool`; did you mean `tools`?");
}

#[test]
fn doctor_tells_working_missing_and_broken_languages_apart() {
    need!("gcc");
    let dir = TestDir::new();
    let absent = ["cpp", "go", "java", "javascript", "kotlin", "pypy", "python", "python2", "rust"];
    let table: String = absent.iter().map(|name| format!("{name}.tools = ['no-such-tool']\n")).collect();
    let report = dir.write(TABLE, &table).run(&["doctor", "--json"]).exits(0).json();
    assert!(report["layers"].as_array().unwrap().iter().any(|layer| layer["name"] == "landlock"));
    let statuses: Vec<_> = report["languages"].as_array().unwrap().iter().map(|row| &row["status"]).collect();
    assert_eq!(statuses[..2], ["works", "missing"]);

    dir.write(TABLE, table + "c.proof = 'int main() { return 3; }'");
    dir.run(&["doctor"]).exits(1).says("broken").says("exit code 3");
}

#[test]
fn cpython_runs_what_pypy_cannot_compile() {
    need!("python3");
    let dir = dir();
    // A PyPy that takes only the word `old`.
    let table = r#"[pypy]
        tools = ["python3"]
        compile = "/bin/sh -c 'grep -q old $0 || { echo $0: SyntaxError; exit 1; }' {main}"
    "#;
    dir.write(TABLE, table).write("new.py", PYTHON).write("crash.py", "old");
    judge(&dir, &["new.py", "--rules", "icpc"]).is("AC").says("PyPy cannot compile it, so CPython runs it");
    judge(&dir, &["new.py", "--rules", "icpc", "--strict"]).is("CE").says("--language python runs it under CPython");
    judge(&dir, &["crash.py", "--rules", "icpc"]).is("RTE").says("--language python runs it under CPython");
    judge(&dir, &["new.py", "--language", "pypy"]).is("CE");
}

#[test]
fn static_linking_is_dropped_where_the_users_flags_forbid_it() {
    need!("cc");
    let dir = dir();
    script(&dir, "tools/gcc", "case \"$*\" in *-static*-DSHARED*) exit 1;; esac\nexec cc \"$@\"");
    for table in ["", "c.flags = '-DSHARED'"] {
        Judged::by(command(dir.write(TABLE, table).write("a.c", C), &["a.c"]).env("PATH", path_with(&dir, "tools")))
            .is("AC");
    }
}

#[test]
fn a_compiler_that_is_killed_gives_no_verdict() {
    need!("cc");
    let dir = dir();
    script(&dir, "tools/gcc", "case \"$*\" in *assize_main*) ulimit -t 1; while :; do :; done;; esac\nexec cc \"$@\"");
    Ran::of(dir.write("a.c", C).command(&["judge", "add", "a.c"]).env("PATH", path_with(&dir, "tools")))
        .exits(2)
        .says("killed");
}

#[test]
fn a_time_limit_is_derived_again_for_another_compiler() {
    need!("cc");
    let dir = TestDir::new();
    dir.write("p/problem.yaml", "name: add")
        .write("p/data/secret/1.in", "19 23\n")
        .write("p/data/secret/1.ans", "42\n");
    dir.write("p/submissions/accepted/a.c", C);
    for (compiler, limits) in [("", 1), ("", 1), ("-O0", 2)] {
        let folder = format!("tools{compiler}");
        if !dir.path(&folder).exists() {
            script(&dir, &format!("{folder}/gcc"), &format!("exec cc \"$@\" {compiler}"));
        }
        let mut command = dir.command(&["judge", "p", "p/submissions/accepted/a.c"]);
        Ran::of(command.env("PATH", path_with(&dir, &folder)).env("ASSIZE_CACHE_DIR", "cache")).exits(0);
        assert_eq!(fs::read_dir(dir.path("cache/builds/time-limits")).unwrap().count(), limits);
    }
}

#[test]
fn watching_does_not_repeat_a_compile_error_that_is_too_doubtful_for_the_cache() {
    need!("cc", "python3");
    let dir = dir();
    // Each compilation gives another message, and so would be reported as a change.
    script(
        &dir,
        "tools/gcc",
        "case \"$*\" in *assize_main*) echo \"assize_main.c: memory $$\"; exit 1;; esac\nexec cc \"$@\"",
    );
    let log = fs::File::create(dir.write("a.c", "unfinished").write("b.py", "print(0)").path("log")).unwrap();
    let mut command = dir.command(&["judge", "add", "a.c", "b.py", "--watch"]);
    let mut watcher =
        command.env("PATH", path_with(&dir, "tools")).stdout(log).stderr(std::process::Stdio::null()).spawn().unwrap();
    eventually("the first round ends", || dir.read("log").contains("WA b.py"));
    dir.write("b.py", PYTHON);
    eventually("another round ends", || dir.read("log").contains("AC b.py"));
    watcher.kill().and_then(|()| watcher.wait()).unwrap();
    assert_eq!(dir.read("log").matches("CE a.c").count(), 1);
}
