//! Folders laid out like those of the testcase.ac library.

use serde_json::json;

use crate::icpc::SMALL;
use crate::plain::{DOUBLE, of_cases};
use crate::support::{TestDir, need};

const PROBLEM: &str = "clone/testcase/boj/1";

fn library() -> TestDir {
    let dir = TestDir::new();
    for (name, text) in [
        ("metadata.yaml", "title: \"두 배\"\ntimeLimitMs: 500\nmemoryLimitMb: 64\n"),
        ("correct_a.py", DOUBLE),
        ("generator_a.py", "import sys\nprint(int(sys.argv[1]) % 4)\n"),
        ("singlegen_a.py", "print(2)\n"),
        ("sample_1.in", "2\n"),
        ("sample_1.out", "4\n"),
        ("testcase_1.txt", "0\n"),
        ("testcase_2.in.txt", "2\n"),
        ("testcase_2.out.txt", "4\n"),
        ("rejected_square.py", "print(int(input()) ** 2)\n"),
    ] {
        dir.write(&format!("{PROBLEM}/{name}"), text);
    }
    dir
}

#[test]
fn cases_limits_and_roles_come_from_the_folder() {
    need!("python3");
    let dir = library();
    let wrong = format!("{PROBLEM}/rejected_square.py");
    let ran = dir.run(&["judge", PROBLEM, &wrong, "--json", "--rules", "icpc"]).exits(0);
    assert_eq!(of_cases(&ran, "name"), json!(["sample_1", "testcase_1.txt", "testcase_2.in.txt", "singlegen_a.py"]));
    assert_eq!(ran.json()["submissions"][0]["time_limit_ms"], 500.0);
    dir.run(&["stress", PROBLEM, &wrong, "--seed", "1", "--count", "20"]).exits(1);
    dir.run(&["verify", PROBLEM, "--seed", "1"]).exits(0).says("WA on a generated input");
}

#[test]
fn testlib_is_found_in_the_clone_or_asked_for() {
    need!("python3", "g++");
    let dir = library();
    dir.write(&format!("{PROBLEM}/checker.cpp"), "#include \"testlib.h\"\nint main() { return WRONG; }\n");
    let judge = || dir.run(&["judge", PROBLEM, &format!("{PROBLEM}/correct_a.py")]);
    judge().exits(2).says("testlib.h is missing: put a copy");
    dir.write("clone/third_party/testlib/testlib.h", "#define WRONG 1\n");
    judge().exits(1).says("wrong answer on case sample_1");
}

#[test]
fn a_problem_that_stores_no_input_is_judged_on_generated_ones() {
    need!("python3");
    let dir = TestDir::new();
    dir.write("p/metadata.yaml", "timeLimitMs: 0\n").write("p/correct.py", DOUBLE).write("a.py", SMALL);
    dir.write("p/generator.py", "import sys\nprint(3 * int(sys.argv[1]))\n");
    dir.run(&["judge", "p", "a.py"]).exits(1).says("wrong answer on case generator.py 4, passed 3 of 10 cases");
    dir.write("p/validator.py", "assert input() != '6'\n");
    dir.run(&["judge", "p", "a.py"]).exits(2).says("generator.py 2: the generator generator.py gives an invalid input");
}

#[test]
fn an_output_only_problem_has_one_empty_case() {
    need!("python3");
    let dir = TestDir::new();
    dir.write("p/metadata.yaml", "outputOnly: true\n")
        .write("p/correct.py", "print('Hi')\n")
        .write("a.py", "print('hi')\n");
    dir.run(&["judge", "p", "a.py"]).exits(1).says("passed 0 of 1 case");
}

#[test]
fn a_checker_gets_outputs_and_answers_trimmed() {
    need!("python3");
    let dir = library();
    dir.write(
        &format!("{PROBLEM}/checker.py"),
        "import sys\nassert all(open(f).read().isdigit() for f in sys.argv[2:])\n",
    );
    dir.write("blanks.py", "print(2 * int(input()), ' \\n')\n").run(&["judge", PROBLEM, "blanks.py"]).exits(0);
    dir.write("lead.py", "print('', 2 * int(input()))\n").run(&["judge", PROBLEM, "lead.py"]).exits(1);
}

#[test]
fn a_reference_gets_any_header_of_the_library_though_most_get_fewer() {
    need!("python3", "g++");
    let dir = library();
    std::fs::remove_file(dir.path(&format!("{PROBLEM}/correct_a.py"))).unwrap();
    for number in ["int n; std::cin >> n;", "std::atomic<int> n(getchar() - '0');"] {
        let text = format!("#include <bits/stdc++.h>\nint main() {{ {number} std::cout << 2 * n; }}");
        dir.write(&format!("{PROBLEM}/correct_a.cpp"), text).write("a.py", DOUBLE);
        dir.run(&["stress", PROBLEM, "a.py", "--count=5"]).exits(0).says("no failure in 5 inputs");
    }
}
