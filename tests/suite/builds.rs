//! Compilers are confined and bounded, and the cache rebuilds exactly when it must.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::PathBuf;

use walkdir::WalkDir;

use crate::addition::{C, Judged, command, dir, judge};
use crate::support::{TestDir, need};

const TABLE: &str = ".config/assize/languages.toml";
const PRINTS_N: &str = "#include <stdio.h>\nint main() { printf(\"%d\", N); }";

/// Judges with a cache that belongs to this folder alone.
fn judge_apart(dir: &TestDir, args: &[&str]) -> Judged {
    Judged::by(command(dir, args).env("ASSIZE_CACHE_DIR", "cache"))
}

fn cached(dir: &TestDir, name: &str) -> Vec<PathBuf> {
    let files = WalkDir::new(dir.path("cache")).sort_by_file_name().into_iter().map(|file| file.unwrap().into_path());
    files.filter(|path| path.ends_with(name)).collect()
}

#[test]
fn only_code_can_be_included() {
    need!("gcc");
    let dir = dir();
    let including =
        |path: &str| format!("#include <stdio.h>\nint main() {{ printf(\"%d\",\n#include \"{path}\"\n); }}");
    dir.write("n.h", "42");
    symlink("add/1.ans", dir.path("link.h")).unwrap();
    judge(dir.write("a.c", including("n.h")), &["a.c"]).is("AC");
    let absolute = |name| dir.path(name).to_str().unwrap().to_owned();
    for path in ["add/1.ans", "link.h", &absolute("n.h"), &absolute("add/1.ans")] {
        judge(dir.write("a.c", including(path)), &["a.c"]).is("CE");
    }
    // What an unconfined compiler built is not served to a confined one.
    judge(&dir, &["a.c", "--isolation", "off"]).is("AC");
    judge(&dir, &["a.c"]).is("CE");
}

#[test]
fn a_compilation_that_never_ends_or_eats_memory_is_a_compile_error() {
    need!("gcc");
    let dir = dir();
    let doublings: String = (1..40).map(|n| format!("#define M{n} M{0} M{0}\n", n - 1)).collect();
    dir.write("slow.c", format!("#define M0\n{doublings}M39")).write(TABLE, "[c]\ncompile_seconds = 1");
    judge(&dir, &["slow.c", "--strict"]).is("CE").says("compiling took more than 1 s");
    dir.write("big.c", format!("#define M0 1,\n{doublings}int a[] = {{ M39 }};")).write(TABLE, "c.compile_mib = 100");
    judge(&dir, &["big.c", "--strict"]).is("CE").says("more than 100 MiB of memory");
}

#[test]
fn a_changed_header_or_flag_is_rebuilt() {
    need!("gcc");
    let dir = dir();
    dir.write("a.c", format!("#include \"a.h\"\n{PRINTS_N}")).write("a.h", "#include \"b.h\"");
    judge(dir.write("b.h", "#define N 41"), &["a.c"]).is("WA");
    judge(dir.write("b.h", "#define N 42"), &["a.c"]).is("AC");
    judge(dir.write("b.h", "").write(TABLE, "c.flags = '-DN=41'"), &["a.c"]).is("WA");
    judge(dir.write(TABLE, "c.flags = '-DN=42'"), &["a.c"]).is("AC");
}

#[test]
fn the_same_text_is_built_once_under_any_name() {
    need!("gcc");
    let dir = dir();
    judge_apart(dir.write("a.c", C), &["a.c"]).is("AC");
    let built = cached(&dir, "program");
    judge_apart(dir.write("b.c", C), &["b.c"]).is("AC");
    assert_eq!(cached(&dir, "program"), built);

    judge_apart(dir.write("a.c", "oops"), &["a.c", "--strict"]).is("CE").says("a.c:1");
    judge_apart(dir.write("b.c", "oops"), &["b.c", "--strict"]).is("CE").says("b.c:1").never_says("a.c");
    assert_eq!(cached(&dir, ".refusal").len(), 1);
}

#[test]
fn a_damaged_entry_is_rebuilt() {
    need!("gcc");
    let dir = dir();
    judge_apart(dir.write("a.c", C), &["a.c"]).is("AC");
    for program in cached(&dir, "program") {
        fs::write(&program, vec![0; fs::read(&program).unwrap().len()]).unwrap();
    }
    judge_apart(&dir, &["a.c"]).is("AC");
}

#[test]
fn judges_that_start_together_share_a_small_cache() {
    need!("gcc");
    let dir = dir();
    std::thread::scope(|scope| {
        for judge in 0..8 {
            let (dir, name) = (&dir, format!("{judge}.c"));
            dir.write(&name, format!("{C}// {}", judge / 2));
            let cache = [("ASSIZE_CACHE_DIR", "cache"), ("ASSIZE_CACHE_SIZE", "1KiB")];
            scope.spawn(move || Judged::by(command(dir, &[&name]).envs(cache)).is("AC"));
        }
    });
    dir.write("last.c", C);
    Judged::by(command(&dir, &["last.c"]).env("ASSIZE_CACHE_DIR", "cache").env("ASSIZE_CACHE_SIZE", "1KiB")).is("AC");
    assert_eq!(cached(&dir, "program").len(), 1);
}

#[test]
fn a_submission_cannot_write_to_the_cache() {
    need!("python3");
    let dir = dir();
    dir.write("a.py", "try:\n  open(__file__, 'a').write('#')\nexcept PermissionError:\n  print(42)");
    judge_apart(&dir, &["a.py", "--strict"]).is("AC");
    judge_apart(&dir, &["a.py", "--strict", "--isolation", "off"]).is("WA");
}

#[test]
fn headers_that_many_programs_start_with_are_precompiled() {
    need!("g++");
    let dir = dir();
    for (n, verdict) in [(40, "WA"), (41, "WA"), (42, "AC"), (43, "WA")] {
        dir.write("a.cpp", format!("// 입력\n#include <cstdio>\nint main() {{ printf(\"{n}\"); }}"));
        judge_apart(&dir, &["a.cpp"]).is(verdict);
        assert_eq!(cached(&dir, "assize_prefix.h.gch").len(), usize::from(n >= 42));
    }
    dir.write("a.cpp", "#include <cstdio>\nint main() { puts(1); }");
    judge_apart(&dir, &["a.cpp"]).is("CE").says("a.cpp:2").never_says("prefix.h");
}

#[test]
fn testlib_is_found_in_the_users_folder_or_asked_for() {
    need!("gcc");
    let dir = dir();
    dir.write(TABLE, "").write("a.c", format!("#include \"testlib.h\"\n{PRINTS_N}"));
    judge(&dir, &["a.c"]).is("CE").says(".config/assize/include");
    judge(dir.write(".config/assize/include/testlib.h", "#define N 42"), &["a.c"]).is("AC");
}

#[test]
fn a_package_lays_its_files_over_a_submission() {
    need!("gcc", "python3");
    let dir = TestDir::new();
    dir.write("add/problem.yaml", "problem_format_version: 2025-09\nlimits: {time_limit: 2}\nconstants: {base: 40}")
        .write("add/data/secret/1.in", "2\n")
        .write("add/data/secret/1.ans", "42\n")
        .write(
            "add/include/c/grader.c",
            "#include <stdio.h>\nint f(void);\nint main() { printf(\"%d\", {{base}} + f()); }",
        )
        .write("add/include/python3/main.py", "import work\nprint({{base}} + work.f())")
        .write("a.c", "int f(void) { return 2; }")
        .write("work.py", "def f(): return 2")
        .write("own.c", "#include <stdio.h>\nint f(void) { return 0; }\nint main() { puts(\"42\"); }");
    judge(&dir, &["a.c"]).is("AC");
    judge(&dir, &["work.py"]).is("AC");
    judge(&dir, &["own.c"]).is("CE").says("main");
}

#[test]
fn a_checker_may_come_with_build_and_run_scripts() {
    need!("cc", "python3");
    let dir = TestDir::new();
    dir.write("add/problem.yaml", "problem_format_version: 2025-09\nlimits: {time_limit: 2}")
        .write("add/data/secret/1.in", "19 23\n")
        .write("add/data/secret/1.ans", "any\n")
        .write("add/output_validator/check.c", "#include <stdio.h>\nint main() { int n; scanf(\"%d\", &n); return n; }")
        .write("add/output_validator/build", "#!/bin/sh\r\ncc -o check check.c && chmod +x check\r\n")
        .write("add/output_validator/run", "python3 -c pass && exec \"$(dirname \"$0\")/check\"\n");
    judge(dir.write("a.py", "print(42)"), &["a.py"]).is("AC");
    judge(dir.write("a.py", "print(43)"), &["a.py"]).is("WA");
    dir.write("add/output_validator/build", "echo no luck; exit 1");
    dir.run(&["judge", "add", "a.py"]).exits(2).says("no luck");
}

#[test]
fn a_programs_own_words_are_not_taken_for_a_full_disk() {
    need!("gcc");
    let text = "_Static_assert(0, \"No space \" \"left on device\");\nint main() {}";
    judge(dir().write("a.c", text), &["a.c", "--strict"]).is("CE");
}

#[test]
fn a_link_error_is_summed_up_by_its_cause() {
    need!("gcc");
    let dir = dir();
    dir.write("class/a.c", "int absent(void);\nint main() { return absent(); }");
    dir.run(&["grade", "add", "class"]).says("undefined reference").never_says("collect2");
}

#[test]
fn the_users_own_headers_are_found_wherever_they_are_named() {
    need!("gcc");
    let library = |dir: &TestDir, folder: &str, n: u8| {
        dir.write(&format!("{folder}/acl/all"), "#include \"acl/n\"")
            .write(&format!("{folder}/acl/n"), format!("#define N {n}"));
        dir.write("a.c", format!("#include \"acl/all\"\n{PRINTS_N}"));
    };
    let config = dir();
    library(&config, ".config/assize/include", 42);
    judge(&config, &["a.c"]).is("AC");

    let beside = dir();
    judge(beside.write("n", "#define N 42").write("a.c", format!("#include \"n\"\n{PRINTS_N}")), &["a.c"]).is("AC");
    judge(beside.write("n", "42").write("a.c", "int a =\n#include \"n\"\n; int main() {}"), &["a.c"]).is("CE");

    let dir = dir();
    library(&dir, "lib", 42);
    Judged::by(command(&dir, &["a.c"]).env("C_INCLUDE_PATH", dir.path("lib"))).is("AC");
    judge(dir.write(TABLE, format!("c.flags = '-I{}'", dir.path("lib").display())), &["a.c"]).is("AC");
    library(&dir, "lib", 7);
    judge(&dir, &["a.c"]).is("WA");
    // Only the compiler may read there.
    let reads = format!(
        "#include <stdio.h>\nint main() {{ puts(fopen({:?}, \"r\") ? \"read\" : \"42\"); }}",
        dir.path("lib/acl/n")
    );
    judge(dir.write("a.c", reads), &["a.c", "--strict"]).is("AC");
}

#[test]
fn a_packages_included_files_serve_pypy_and_lie_in_the_working_directory() {
    need!("python3");
    let dir = TestDir::new();
    dir.write("add/problem.yaml", "problem_format_version: 2025-09\nlimits: {time_limit: 5}")
        .write("add/data/secret/1.in", "\n")
        .write("add/data/secret/1.ans", "42\n")
        .write("add/include/python3/lib.py", "N = 40")
        .write("add/include/python3/tables/two.txt", "2")
        .write("a.py", "#!/usr/bin/env pypy3\nimport lib\nprint(lib.N + int(open('tables/two.txt').read()))");
    judge(&dir, &["a.py", "--strict"]).is("AC");
}
