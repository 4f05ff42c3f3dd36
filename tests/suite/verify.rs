//! `assize verify`: it passes a sound problem, and fails each way of breaking one.

use serde_json::{Value, json};

use crate::icpc::{CURRENT, SMALL, package};
use crate::plain::DOUBLE;
use crate::support::{Ran, TestDir, need};

const VALIDATOR: &str = "import sys\nvalid = [b'%d\\n' % n for n in range(int((sys.argv + [99])[1]) + 1)]\n\
    sys.exit(42 if sys.stdin.buffer.read() in valid else 43)\n";
const SEEDED: &str = "import sys\nprint(int(sys.argv[1]) % 50)\n";

fn sound() -> TestDir {
    let dir = package(CURRENT, &[("sample/1", 1), ("secret/1", 30), ("secret/2", 40)]);
    dir.write("p/statement/problem.en.md", "Double it.").write("p/input_validators/v.py", VALIDATOR);
    dir.write("p/submissions/accepted/a.py", DOUBLE).write("p/submissions/wrong_answer/small.py", SMALL);
    dir
}

/// The checks and submissions that did not pass, each with its status.
fn unpassed(ran: &Ran) -> Value {
    let found = &ran.json()["problems"][0];
    let all = ["checks", "submissions"].into_iter().flat_map(|kind| found[kind].as_array().unwrap());
    let shown = |one: &Value| format!("{} {}", one["name"].as_str().unwrap(), one["status"].as_str().unwrap());
    all.filter(|one| one["status"] != "passed").map(shown).collect()
}

#[test]
fn a_sound_package_passes_and_is_reported_in_every_format() {
    need!("python3");
    let dir = sound();
    dir.run(&["verify", "p", "--junit", "r.xml", "--html", "r.html"]).exits(0).never_says("warning:").says("2/2");
    assert!(dir.read("r.xml").contains(r#"tests="3""#) && dir.read("r.html").contains("wrong_answer/small.py"));
    let cases_run = |flags: &[&str]| {
        let ran = dir.run(&[&["verify", "p", "--json"], flags].concat()).exits(0);
        ran.json()["problems"][0]["submissions"][1]["cases"].as_array().unwrap().len()
    };
    assert_eq!([cases_run(&[]), cases_run(&["--all"])], [2, 3]);
}

#[test]
fn each_broken_part_of_a_package_is_blamed() {
    need!("python3");
    for (file, text, code, blamed) in [
        ("data/secret/2.ans", "81\n", 1, &["accepted/a.py failed"][..]),
        ("data/secret/test_group.yaml", "input_validator_args: {v: [35]}", 1, &["inputs failed"]),
        ("input_validators/v.py", "", 1, &["inputs failed"]),
        ("input_validators/v.py", "def (", 2, &["inputs error"]),
        ("data/invalid_input/1.in", "99\n", 1, &["self-tests failed"]),
        ("data/sample/1.out", "3\n", 1, &["self-tests failed"]),
        ("output_validator/c.py", "exit(42)", 1, &["wrong_answer/small.py failed"]),
        ("output_validator/c.py", "1 / 0", 2, &["accepted/a.py error", "wrong_answer/small.py error"]),
        ("submissions/wrong_answer/small.py", "exit(1)", 1, &["wrong_answer/small.py failed"]),
        ("submissions/accepted/b.py", "def (", 1, &["accepted/b.py failed"]),
        ("input_validators/v.viva", "EOF", 0, &["unsupported skipped"]),
    ] {
        let ran = sound().write(&format!("p/{file}"), text).run(&["verify", "p", "--json"]).exits(code);
        assert_eq!(unpassed(&ran), json!(blamed), "{file}");
    }
}

#[test]
fn submissions_yaml_adds_to_what_folders_expect() {
    need!("python3");
    let dir = sound();
    dir.write("p/submissions/other/crash.py", "assert input() == '1'\nprint(2)\n");
    let verify = |yaml: &str| dir.write("p/submissions/submissions.yaml", yaml).run(&["verify", "p"]);
    verify("").exits(0).says("nothing is expected of it");
    verify("other:\n  required: [RTE]\n  sample:\n    permitted: [AC]\n").exits(0).says("3/3");
    verify("'*/{small,x}.py':\n  secret/2:\n    permitted: [AC]\n")
        .exits(1)
        .says("gets WA on secret/2, but may only get AC");
    verify("wrong_answer/*:\n  message: pardon\n").exits(1).says("should make the checker say `pardon`");
    verify("accepted:\n  permited: [AC]\n").exits(2).says("submissions.yaml:2:3: unknown key `permited`");
    dir.write("p/submissions/other/crash.py", "# @EXPECTED_RESULTS@: wrong-answer, timelimit\nexit(1)\n");
    verify("").exits(1).says("gets RTE on sample/1");
}

#[test]
fn verdicts_near_the_time_limit_are_warned_of() {
    need!("gcc");
    let dir = package(CURRENT, &[("secret/1", 1)]);
    let busy =
        |us| format!("#include <stdio.h>\n#include <time.h>\nint main() {{ while (clock() < {us}); puts(\"2\"); }}\n");
    dir.write("p/submissions/accepted/a.c", busy(210_000))
        .write("p/submissions/time_limit_exceeded/a.c", busy(410_000));
    let ran = dir.run(&["verify", "p", "--time-limit", "400ms"]).exits(0);
    ran.says("on a slower machine it may time out")
        .says("on a faster machine it may pass")
        .says("there is no statement");
}

#[test]
fn a_missing_language_is_skipped_except_in_ci() {
    need!("python3");
    let dir = sound();
    dir.write("p/submissions/accepted/a.nim", "echo 2");
    let ran = Ran::of(dir.command(&["verify", "p", "--json"]).env_remove("CI")).exits(0);
    assert_eq!(unpassed(&ran), json!(["accepted/a.nim skipped"]));
    Ran::of(dir.command(&["verify", "p"]).env("CI", "true")).exits(1).says("accepted/a.nim");
}

#[test]
fn broken_generators_and_references_of_a_plain_folder_are_blamed() {
    need!("python3");
    for (file, text, code, message) in [
        ("gen.py", SEEDED, 0, "no disagreement"),
        ("gen.py", "import random\nprint(random.randrange(100))\n", 1, "gen.py is not deterministic"),
        ("gen.py", "print(5)\n", 1, "gen.py ignores its seed"),
        ("gen.py", "import sys\nprint(100 + int(sys.argv[1]))\n", 2, "validator.py refuses it"),
        ("gen.py", "1 / 0\n", 2, "the generator gen.py ended with exit code 1"),
        ("brute.py", "print(0)\n", 1, "the reference and the stored answer differ"),
        ("brute.py", "1 / 0\n", 2, "the reference brute.py ended with exit code 1"),
    ] {
        let dir = TestDir::new();
        dir.write("1.in", "1\n").write("1.ans", "2\n").write("brute.py", DOUBLE).write("gen.py", SEEDED);
        dir.write("validator.py", VALIDATOR).write(file, text).run(&["verify", "."]).exits(code).says(message);
    }
}

#[test]
fn a_built_in_problem_catches_a_wrong_answer_input_or_recipe() {
    let dir = TestDir::new();
    let recipe = |seed| format!("seed = {seed}\n[[case]]\nname = \"secret/a\"\nrun = \"uniform\"\n");
    dir.write("cases/p/problem.yaml", CURRENT).write("cases/p/assize.toml", "puzzle = \"lights-out\"\n");
    dir.write("cases/p/recipe.toml", recipe(1)).run(&["gen"]).exits(0);
    dir.run(&["verify", "--seed", "7"]).exits(0).says("seed 7");
    let input = dir.read("cases/p/data/secret/a.in");
    for (file, text, blamed) in [
        ("recipe.toml", recipe(2), &["recipe failed"][..]),
        ("data/secret/a.ans", "999\n".into(), &["recipe failed", "answers failed", "solvers failed"]),
        ("data/secret/a.in", input + "\n", &["inputs failed", "recipe failed"]),
    ] {
        let (file, sound) = (format!("cases/p/{file}"), dir.read(&format!("cases/p/{file}")));
        assert_eq!(unpassed(&dir.write(&file, text).run(&["verify", "--json"]).exits(1)), json!(blamed));
        dir.write(&file, sound);
    }
}

#[test]
fn a_problem_that_cannot_be_verified_does_not_pass_or_stop_the_others() {
    need!("python3");
    let dir = sound();
    dir.write("bare/1.in", "1").write("bare/1.ans", "1").write("empty/notes.txt", "");
    dir.run(&["verify", "bare"]).exits(2).says("nothing could be checked");
    dir.run(&["verify", "empty", "p"]).exits(2).says("empty has no cases").says("wrong_answer/small.py");
}

#[test]
fn junk_duplicates_and_unreached_bounds_are_warnings() {
    need!("python3");
    let dir = sound();
    let warnings = || dir.run(&["verify", "p", "--json"]).exits(0).json()["problems"][0]["warnings"].take();
    dir.write("p/input_validators/v.py", "exit(42 if 0 < int(input()) <= 99 else 43)");
    dir.write("p/data/secret/3.in", "30\n").write("p/data/secret/3.ans", "60\n");
    for ending in ["in", "ans"] {
        std::os::unix::fs::symlink(format!("2.{ending}"), dir.path(&format!("p/data/secret/4.{ending}"))).unwrap();
    }
    let junk = "the input validator accepts junk made from sample/1: junk after the last line, an empty line at the end, \
        extra spaces, a leading zero";
    let duplicates = "these cases have the same input: secret/1, secret/3";
    assert_eq!(warnings(), json!([junk, duplicates]));

    dir.write("p/input.spec", "n: 1..50");
    let unreached = "input.spec:1: no case reaches the upper bound of `n`, 50 (the largest is 40)";
    assert_eq!(warnings(), json!([format!("{junk}, `n` = 51"), duplicates, unreached]));
    // No case could reach a bound that a validator forbids.
    dir.write("p/input_validators/v.py", VALIDATOR).write("p/input.spec", "n: 1..500");
    assert_eq!(warnings()[0], "the input validator accepts junk made from sample/1: `n` = 0");
    assert_eq!(warnings()[2], Value::Null);
}

#[test]
fn a_time_out_near_the_limit_is_confirmed_unless_another_case_shows_a_clear_one() {
    need!("gcc");
    let dir = package(&CURRENT.replace("limit: 2", "limit: 0.5"), &[("secret/1", 30), ("secret/2", 40)]);
    for (name, endless) in [("clear", 40), ("near", 0)] {
        let body = format!(
            r#"int n; scanf("%d", &n); while (n == {endless} || (n == 30 && clock() < 600000)); printf("%d", 2 * n);"#
        );
        dir.write(&format!("p/submissions/time_limit_exceeded/{name}.c"), crate::running::c(&body));
    }
    let report = dir.run(&["verify", "p", "--json"]).json();
    let [clear, near] = [0, 1].map(|at| &report["problems"][0]["submissions"][at]);
    let names =
        |one: &Value| Value::from_iter(one["cases"].as_array().unwrap().iter().map(|case| case["name"].clone()));
    assert_eq!((names(clear), names(near)), (json!(["secret/2"]), json!(["secret/1", "secret/2"])), "{report}");
    assert_eq!([&clear["reason"], &near["reason"]], [&json!("left out secret/1, near the time limit"), &Value::Null]);
    assert!(near["notes"].to_string().contains("run again alone"), "{report}");
    assert!([clear, near].iter().all(|one| one["status"] == "passed"), "{report}");
}
