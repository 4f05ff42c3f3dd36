//! `assize batch`.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::{BINARY, Ran, TestDir, need, repository};

const DOUBLE: &str = "print(2 * int(input()))";

fn line(code: &str) -> Value {
    json!({"language": "python", "code": code, "inputs": ["1\n", "2\n", "3\n"], "outputs": ["2", "4", "6"]})
}

fn with(mut line: Value, more: Value) -> Value {
    line.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    line
}

fn text(lines: &[Value]) -> String {
    lines.iter().map(|line| format!("{line}\n")).collect()
}

fn results(ran: &Ran) -> Vec<Value> {
    ran.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// The verdict of each line, or `error`.
fn verdicts(ran: &Ran) -> String {
    Vec::from_iter(results(ran).iter().map(|result| result["verdict"].as_str().unwrap_or("error").to_owned())).join(" ")
}

fn batch(lines: &[Value], flags: &[&str]) -> Ran {
    TestDir::new().write("a.jsonl", text(lines)).run(&[&["batch", "a.jsonl"], flags].concat())
}

#[test]
fn each_line_gets_its_verdict_in_order_warm_or_cold() {
    need!("python3", "gcc");
    let in_c = "#include <stdio.h>\nint main() { int n; scanf(\"%d\", &n); printf(\"%d\", 2 * n); }";
    let lines = [
        with(line("while 1: pass"), json!({"id": "slow", "time_limit": 0.2})),
        line(DOUBLE),
        line("print(int(input()) + 1)"),
        line("print(1 // 0)"),
        line("print("),
        with(line("x = b'x' * 10**8"), json!({"memory_limit": 64})),
        with(line(in_c), json!({"language": "c"})),
    ];
    for flags in [&[][..], &["--cold"]] {
        let ran = batch(&lines, flags).exits(0).says("7 lines in").says("pass@1 0.1333 over 3 problems");
        assert_eq!(verdicts(&ran), "TLE AC WA RTE CE MLE AC");
        let all = results(&ran);
        assert_eq!(json!([all[0]["id"], all[1]["failure"], all[1]["warm"]]), json!(["slow", null, flags.is_empty()]));
        let (wrong, failure) = (&all[2], &all[2]["failure"]);
        assert_eq!(json!([wrong["line"], wrong["passed"], wrong["total"], failure["case"]]), json!([3, 1, 3, "1"]));
        assert!(failure["message"].as_str().unwrap().contains("expected `4`, found `3`"));
    }
}

#[test]
fn a_bad_line_gets_an_error_and_stops_nothing() {
    need!("python3");
    let bad = [json!({"id": 7, "code": "x"}), with(line(DOUBLE), json!({"language": "pyton"})), json!([1])];
    let noted = with(line(DOUBLE), json!({"timelimit": 9}));
    let file = [b"\xef\xbb\xbf{oops\r\n\r\n\xff\n", text(&bad).as_bytes(), noted.to_string().as_bytes()].concat();
    let ran = TestDir::new().write("a.jsonl", file).run(&["batch", "a.jsonl"]).exits(2).says("1 AC, 5 errors");
    assert_eq!(verdicts(&ran), "error error error error error AC");
    assert_eq!(json!([results(&ran)[2]["id"], results(&ran)[2]["line"]]), json!([7, 4]));
    ran.says("column 2").says("byte 1 is not UTF-8").says("there are no cases").says("did you mean `time_limit`");
}

#[test]
fn a_function_is_called_and_its_result_compared_as_json() {
    need!("python3");
    let call = |code: &str| json!({"code": code, "fn_name": "f", "inputs": [[[1, 1], "a b"]], "outputs": [[{"1": 2}, "a b", 0.5]]});
    let method =
        "class Solution:\n def f(self, a: List[int], s):\n  print(7)\n  return collections.Counter(a), s, pow(2, -1)";
    let lines = [
        call(method),
        call(
            "from __future__ import annotations\ndef f(a, s): return [{1: 2.0}, s, .5]\nif __name__ == '__main__': input()",
        ),
        call("def f(a, s): return [{1: 2}, 'a  b', .5]"),
        with(call("def f(a, s): return [{1: 2}, s, .5000001]"), json!({"tolerance": 1e-6})),
        call("def f(a, s):\n return a[2]"),
        call("import dataclasses\n@dataclasses.dataclass\nclass P:\n next: 'P' = None\ndef f(a, s): return {1}"),
        call("def g(): pass"),
        call("def f(:"),
    ];
    let ran = batch(&lines, &[])
        .exits(0)
        .says("solution.py:2: IndexError")
        .says("there is no function f")
        .says("holds a set");
    assert_eq!(verdicts(&ran), "AC AC WA AC RTE RTE RTE CE");
}

#[test]
fn a_program_cannot_read_the_one_before_it() {
    need!("python3");
    let dir = TestDir::new();
    let cache = dir.path("cache");
    let list = format!("import glob\nprint(2 * int(input()) + len(glob.glob('{}/builds/*/files/*')))", cache.display());
    dir.write("a.jsonl", text(&[line(DOUBLE), line(&list)]));
    assert_eq!(verdicts(&Ran::of(dir.command(&["batch", "a.jsonl", "-j1"]).env("ASSIZE_CACHE_DIR", cache))), "AC AC");
}

#[test]
fn nothing_carries_over_from_one_run_to_the_next() {
    need!("python3");
    let spoil = "import math, builtins, os, fcntl\nn = int(input())\nprint(2 * n + hasattr(math, 'seen') + len(os.listdir('.')))\n\
        math.seen = builtins.int = 0\nfcntl.fcntl(1, fcntl.F_SETFL, 0)";
    let lines = [line(spoil), line(&format!("{spoil}\nopen('left', 'w')")), line(spoil), line(DOUBLE)];
    assert_eq!(verdicts(&batch(&lines, &["-j1"]).exits(0)), "AC AC AC AC");
    // A module that another program made the server import is still not there without an import.
    let lines = [
        line(&format!("import typing, dataclasses\n{DOUBLE}")),
        line(&format!("import importlib\nimportlib.machinery\n{DOUBLE}")),
        line(&format!("import collections\ncollections.abc\n{DOUBLE}")),
    ];
    assert_eq!(verdicts(&batch(&lines, &["-j1"])), verdicts(&batch(&lines, &["--cold"])));
}

#[test]
fn problems_come_from_a_file_of_any_layout_or_a_folder() {
    need!("python3");
    let checker = "import sys\nsys.exit(int(open(sys.argv[2]).read()) % 2)";
    let problems = [
        json!({"problem_id": 4000, "input_output": json!({"fn_name": "f", "inputs": [[2]], "outputs": [[4]]}).to_string()}),
        json!({"name": "1_A. Twice", "public_tests": {"input": ["2"], "output": ["4"]}, "time_limit": {"seconds": 1}}),
        json!({"id": "even", "inputs": ["2"], "outputs": ["8"], "checker": {"language": "python", "code": checker}}),
    ];
    let of = |problem: Value, code| json!({"problem": problem, "code": code});
    let names = ["1_A. Twice", "even", "folder", "absent"].map(|name| of(name.into(), DOUBLE));
    let dir = TestDir::new();
    dir.write("p.jsonl", text(&problems)).write("folder/1.in", "5\n").write("folder/1.out", "11\n");
    dir.write("a.jsonl", text(&[&[of(4000.into(), "f = lambda n: 2 * n")], &names[..]].concat()));
    let ran = dir.run(&["batch", "a.jsonl", "--problems", "p.jsonl", "--language", "python"]).exits(2);
    assert!(results(&ran)[0]["notes"][0].as_str().unwrap().starts_with("an answer `[x]` is taken to mean"));
    assert_eq!(verdicts(&ran.says("no line of p.jsonl is `absent`")), "AC AC AC WA error");
}

#[test]
fn shards_split_the_lines_and_their_joined_journals_give_the_whole() {
    need!("python3");
    let dir = TestDir::new();
    dir.write("a.jsonl", text(&[DOUBLE, "print(2)", "print(0)"].map(line)));
    let shard =
        |part, journal| verdicts(&dir.run(&["batch", "a.jsonl", "--shard", part, "--journal", journal]).exits(0));
    assert_eq!([shard("1/2", "one"), shard("2/2", "two")], ["AC WA", "WA"]);
    dir.write("all", dir.read("one") + &dir.read("two"));
    let whole = |flags: &[&str]| dir.run(&[&["batch", "a.jsonl", "--journal", "all", "--pass-at=2,4"], flags].concat());
    let ran = whole(&[]).says("3 results came from the journal").says("pass@2 0.6667").says("no pass@4");
    assert_eq!(verdicts(&ran), "AC WA WA");
    whole(&["--time-limit", "3"]).never_says("from the journal");
}

#[test]
fn a_worker_answers_before_its_input_ends() {
    need!("python3");
    let dir = TestDir::new();
    let mut worker = dir
        .command(&["batch", "-"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let mut answers = BufReader::new(worker.stdout.take().unwrap()).lines();
    for (code, verdict) in [(DOUBLE, "AC"), ("print(0)", "WA")] {
        writeln!(worker.stdin.as_ref().unwrap(), "{}", line(code)).unwrap();
        assert!(answers.next().unwrap().unwrap().contains(verdict));
    }
    assert!(worker.wait().unwrap().success());
}

#[test]
fn the_example_client_works() {
    need!("python3");
    let dir = TestDir::new();
    let path =
        format!("{}:{}", std::path::Path::new(BINARY).parent().unwrap().display(), std::env::var("PATH").unwrap());
    let client = repository("examples/batch_client.py");
    let ran = Ran::of(dir.other_command("python3", &[client.to_str().unwrap()]).env("PATH", path)).exits(0);
    assert_eq!(ran.stdout, "AC print(int(input()) * 2)\nWA print(int(input()) + 2)\n");
}

#[test]
fn an_array_or_a_bad_function_name_is_an_error_and_no_verdict() {
    let function = json!({"code": "f = abs", "fn_name": " f ", "inputs": [[1]], "outputs": [1]});
    let ran = batch(&[json!([line(DOUBLE)]), function], &[]).exits(2);
    assert_eq!(verdicts(&ran.says("this is a JSON array").says("must be the name of a function")), "error error");
}
