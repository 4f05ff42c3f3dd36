//! `assize harden`.

use serde_json::{Value, json};

use crate::support::{Ran, TestDir, need};

/// Prints the largest of its numbers.
const LARGEST: &str = "numbers = list(map(int, input().split()))
best = numbers[0]
for number in numbers:
    if number > best:
        best = number
print(best)
";

// Generators and validators run most often, so they are in C, which starts soonest.
const FIVE_DIGITS: &str = r#"#include <stdio.h>
#include <stdlib.h>
int main(int count, char **words) {
  srand(strtoul(words[1], 0, 10));
  for (int i = 0; i < 5; i++) printf("%d%c", rand() % 10, i < 4 ? ' ' : '\n');
}"#;
const ONLY_NUMBERS: &str = r#"#include <stdio.h>
int main(void) {
  int number, count = 0;
  while (scanf("%d", &number) == 1 && number >= 0) count++;
  return !count || !feof(stdin);
}"#;
/// Accepts a number up to its argument, if it has one.
const AT_MOST: &str = r#"#include <stdio.h>
#include <stdlib.h>
int main(int count, char **words) {
  long n;
  return scanf("%ld", &n) == 1 && n <= (count > 1 ? atol(words[1]) : 1000) ? 42 : 43;
}"#;

/// A C generator that prints this expression of `seed`.
fn generator_of(number: &str) -> String {
    let start = "#include <stdio.h>\n#include <stdlib.h>\nint main(int count, char **words)";
    format!("{start} {{ long seed = atol(words[1]); printf(\"%ld\\n\", (long) ({number})); }}")
}

/// A folder `p` whose one case has its largest number first.
fn weak() -> TestDir {
    let dir = TestDir::new();
    dir.write("p/correct.py", LARGEST).write("p/gen.c", FIVE_DIGITS).write("p/validator.c", ONLY_NUMBERS);
    dir.write("p/1.in", "9 3\n").write("p/1.ans", "9\n");
    dir
}

fn harden(dir: &TestDir, more: &[&str]) -> Ran {
    dir.run(&[&["harden", "p", "--seed", "1", "--count", "12", "--time", "900"], more].concat())
}

fn changes(list: &Value) -> Vec<&str> {
    list.as_array().unwrap().iter().map(|suspect| suspect["after"].as_str().unwrap_or("unchanged")).collect()
}

#[test]
fn holes_are_true_and_the_written_cases_close_them_for_good() {
    need!("python3", "gcc");
    let dir = weak();
    dir.write("p/recipe.toml", "[[case]]\nname = '1'\ninput = '9 3'\n").write("p/found/01.ans", "mine");
    let report = harden(&dir, &["--json", "--write"]).exits(1).json();
    assert_eq!(changes(&report["holes"]), ["if False:", "pass"]);
    assert_eq!(changes(&report["survivors"]), ["best = 0", "best = numbers[1]", "if number >= best:"]);
    assert_eq!(json!([report["caught"], report["missed"], report["undecided"]]), json!([2, 2, 3]));
    assert_eq!(report["added"], json!(["found/02"]));
    assert_eq!(dir.read("p/found/01.ans"), "mine");

    let hole = &report["holes"][0];
    let text = |key: &str| hole[key].as_str().unwrap();
    assert_eq!([text("input"), text("expected")], ["0 1\n", "1\n"]);
    dir.write("mutant.py", LARGEST.replace(text("before"), text("after")));
    dir.run(&["gen", "p", "--prune"]).exits(0);
    dir.run(&["judge", "p", "mutant.py"]).exits(1).says("wrong answer on case found/02");
    assert_eq!(harden(&dir, &["--json", "--write"]).exits(0).json()["added"], json!([]));
}

#[test]
fn a_seed_gives_one_report_at_any_job_count_and_nothing_is_written_unasked() {
    need!("python3", "gcc");
    let dir = weak();
    dir.write("p/2.in", "5\n").write("p/2.ans", "5\n").write("p/3.in", "9 3\n").write("p/3.ans", "9\n");
    let [one, three] = ["1", "3"].map(|jobs| {
        let mut report = harden(&dir, &["--json", "-j", jobs]).exits(1).json();
        report["seconds"].take();
        report
    });
    assert_eq!(one, three);
    assert_eq!(json!([one["complete"], one["idle"]]), json!([true, ["3"]]));
    assert!(!dir.path("p/found").exists());
}

#[test]
fn real_submissions_that_pass_by_luck_are_named() {
    need!("python3", "gcc");
    let dir = weak();
    dir.write("class/amy.py", LARGEST).write("class/bob.py", "print(input()[0])").write("class/cat.py", "print(0)");
    let report = harden(&dir, &["--against", "class", "--mutants", "0", "--json"]).exits(1).json();
    let found = json!([report["caught"], report["holes"][0]["name"], report["survivors"][0]["name"]]);
    assert_eq!(found, json!([1, "bob.py", "amy.py"]));
}

#[test]
fn an_accepted_solution_must_pass_and_its_own_mistake_is_not_put_on_its_mutants() {
    need!("python3", "gcc");
    let dir = weak();
    dir.write("p/brute.py", LARGEST).write("p/correct.py", "print(0)");
    harden(&dir, &[]).exits(2).says("correct.py must pass first, but gets WA on 1");
    dir.write("p/correct.py", LARGEST.replace("in numbers", "in numbers[:2]"));
    assert_eq!(changes(&harden(&dir, &["--json"]).exits(1).json()["holes"]), ["unchanged"]);
}

#[test]
fn an_endless_loop_is_caught_without_waiting_for_the_time_limit() {
    need!("gcc");
    let dir = TestDir::new();
    let digits = "#include <stdio.h>\nint main(void) {\n  volatile int n, d;\n  scanf(\"%d %d\", &n, &d);\n  \
        while (n) { n /= 10; d++; }\n  printf(\"%d\\n\", d);\n  return 0;\n}\n";
    dir.write("p/correct.c", digits).write("p/1.in", "100 0\n").write("p/1.ans", "3\n");
    dir.write("p/gen.c", "#include <stdio.h>\nint main(int n, char **v) { printf(\"%s 0\\n\", v[1]); }\n");
    // Were the limit not scaled, the whole budget would go to one run.
    harden(&dir, &["--time-limit", "1000", "--junit", "r.xml"])
        .exits(1)
        .says("correct.c:5:20 (constant changed)\n  - while (n) { n /= 10; d++; }\n  + while (n) { n /= 9; d++; }\n")
        .says("--write adds 1 case")
        .never_says("the time ran short");
    assert!(dir.read("r.xml").contains("failures=\"1\""));
}

#[test]
fn what_is_missing_or_broken_is_named() {
    need!("python3", "gcc");
    let dir = weak();
    dir.run(&["harden", "lights-out", "--write"]).exits(2).says("assize gen lights-out --out DIR");
    dir.run(&["harden", "p", "--time", "1ms"]).exits(2).says("the time ran out before the first mutant");
    dir.write("p/gen.c", generator_of("-1"));
    harden(&dir, &[]).exits(2).says("gen.c made an invalid input");
    ["p/gen.c", "p/validator.c"].iter().for_each(|file| std::fs::remove_file(dir.path(file)).unwrap());
    harden(&dir, &[]).exits(2).says("has no generator");
}

#[test]
fn a_wrong_example_that_passes_is_a_hole_and_unscored_new_cases_get_a_note() {
    need!("python3", "gcc");
    let dir = crate::icpc::package(&format!("{}type: scoring\n", crate::icpc::CURRENT), &[("secret/all/1", 3)]);
    dir.write("p/data/secret/all/test_group.yaml", "max_score: 100\n").write("p/gen.c", generator_of("30"));
    dir.write("p/submissions/accepted/a.py", dir.read("a.py"))
        .write("p/submissions/wrong_answer/small.py", dir.read("small.py"));
    dir.write("p/submissions/wrong_answer/right.py", dir.read("a.py"));
    harden(&dir, &["--write"])
        .exits(1)
        .says("wrong_answer/right.py is meant to be wrong")
        .says("missed 1: wrong_answer/small.py")
        .says("secret/all/found/01");
    dir.run(&["judge", "p", "small.py"]).exits(1).says("score 0/100");

    // With a second subtask, nothing tells where the case belongs.
    std::fs::remove_dir_all(dir.path("p/data/secret/all/found")).unwrap();
    dir.write("p/data/secret/all/test_group.yaml", "max_score: 50\n");
    dir.write("p/data/secret/two/test_group.yaml", "max_score: 50\n");
    dir.write("p/data/secret/two/1.in", "4\n").write("p/data/secret/two/1.ans", "8\n");
    harden(&dir, &["--write", "--mutants=1"]).exits(1).says("change nobody's score");
    dir.run(&["judge", "p", "a.py"]).exits(0).says("secret/found is in no scored group");
}

#[test]
fn next_to_no_inputs_prove_nothing() {
    need!("python3", "gcc");
    let dir = weak();
    dir.write("p/2.in", "3 9\n").write("p/2.ans", "9\n").write("class/amy.py", LARGEST);
    let with = |count| dir.run(&["harden", "p", "--seed=1", "--against=class", "--mutants=0", "--count", count]);
    with("2").exits(0).says("too little was tried to tell").never_says("no hole found");
    with("10").exits(0).says("no hole found");
}

#[test]
fn each_subtask_is_measured_by_itself() {
    need!("python3", "gcc");
    let yaml = format!("{}type: scoring\n", crate::icpc::CURRENT);
    let dir = crate::icpc::package(&yaml, &[("secret/low/1", 2), ("secret/any/1", 30)]);
    dir.write("p/data/secret/low/test_group.yaml", "max_score: 40");
    dir.write("p/data/secret/any/test_group.yaml", "max_score: 60");
    dir.write("p/input_validators/v.c", AT_MOST);
    dir.write("p/gen.c", generator_of("seed % 12"));
    dir.write("p/submissions/accepted/a.py", dir.read("a.py"));
    dir.write("class/four.py", "print(4)").write("class/low.py", "print(2 * min(int(input()), 9))");
    let run = |flag| harden(&dir, &["--against=class", "--mutants=0", flag]);
    run("--write").exits(0).says("secret/any, secret/low are measured only together");

    // A validator that is given a subtask's name need not know its limits.
    dir.write("p/data/secret/low/test_group.yaml", "max_score: 40\ninput_validator_args: ['50']");
    run("--write").exits(0).says("secret/any, secret/low are measured only together");

    dir.write("p/data/secret/low/test_group.yaml", "max_score: 40\ninput_validator_args: ['9']");
    let holes = run("--json").exits(1).json()["holes"].take();
    assert_eq!(json!([holes[0]["name"], holes[0]["subtask"], holes[1]]), json!(["four.py", "secret/low", null]));
    run("--write").exits(1).says("gets all the points of secret/low").says("secret/low/found/01");
    dir.run(&["judge", "p", "class/four.py"]).says("score 0/100");
    dir.run(&["judge", "p", "class/low.py"]).says("score 40/100");
}

/// A package whose subtask `low` has only the answer 0.
fn with_a_free_subtask() -> TestDir {
    let yaml = format!("{}type: scoring\n", crate::icpc::CURRENT);
    let dir = crate::icpc::package(&yaml, &[("secret/low/1", 0), ("secret/any/1", 30)]);
    dir.write("p/data/secret/low/test_group.yaml", "max_score: 40");
    dir.write("p/data/secret/any/test_group.yaml", "max_score: 60");
    dir.write("p/submissions/accepted/a.py", dir.read("a.py")).write("zero.py", "print(0)");
    dir
}

#[test]
fn a_subtask_that_a_constant_passes_is_found_and_gets_a_case_only_if_its_limits_are_known() {
    need!("python3", "gcc");
    let stored_in_low = |dir: &TestDir| {
        let report = harden(dir, &["--write", "--mutants=1", "--json"]).exits(1).json();
        assert_eq!([&report["holes"][0]["name"], &report["holes"][0]["subtask"]], ["print(0)", "secret/low"]);
        let input = std::fs::read_to_string(dir.path("p/data/secret/low/found/01.in")).ok();
        input.map(|input| input.trim().parse::<u32>().unwrap())
    };
    assert_eq!(stored_in_low(&with_a_free_subtask()), None);

    // The description's own inputs are nearly all outside the subtask.
    let dir = with_a_free_subtask();
    dir.write("p/input_validators/v.c", AT_MOST);
    dir.write("p/data/secret/low/test_group.yaml", "max_score: 40\ninput_validator_args: ['2']");
    assert!(matches!(stored_in_low(dir.write("p/input.spec", "n: 0..1000")), Some(1..=2)));
    dir.run(&["judge", "p", "zero.py"]).says("score 0/100");

    let dir = with_a_free_subtask();
    dir.write("p/recipe.toml", "[[case]]\nname = 'secret/low/1'\nrun = 'spec n=7..9'\n");
    assert!(matches!(stored_in_low(dir.write("p/input.spec", "n: 0..1000")), Some(7..=9)));
}

#[test]
fn a_slow_solution_is_shown_with_the_input_that_stops_it() {
    need!("gcc");
    let dir = TestDir::new();
    let program = |work| {
        format!("#include <stdio.h>\nint main(void) {{ long n; scanf(\"%ld\", &n); {work} printf(\"%ld\\n\", n); }}\n")
    };
    dir.write("p/input.spec", "n: 1..1e15").write("p/1.in", "5\n").write("p/1.ans", "5\n");
    dir.write("p/gen.c", "#include <stdio.h>\nint main(int n, char **v) { printf(\"%c\\n\", v[1][0]); }\n");
    dir.write("p/correct.c", program("")).write("slow.c", program("for (volatile long i = 0; i < n; i++);"));
    dir.write(
        "class.zip",
        crate::grade::zipped(&[("lab/amy.c", dir.read("slow.c").as_bytes()), ("lab/bob.c", program("").as_bytes())]),
    );
    harden(&dir, &["--against=class.zip", "--mutants=0", "--time-limit=100ms", "--write"])
        .exits(1)
        .says("missed 1: lab/amy.c\n  is too slow, and no stored case shows it")
        .says("with `n` highest")
        .never_says("missed 2");
    assert_eq!([dir.read("p/found/01.in"), dir.read("p/found/01.ans")], ["1000000000000000\n"; 2]);
}

#[test]
fn one_exercise_of_a_set_is_taken_from_the_download_of_all() {
    need!("python3", "gcc");
    let dir = weak();
    dir.write("assize.toml", "[problems]\np = 1\nq = 1\n").write("q/1.in", "1\n").write("q/1.ans", "1\n");
    let files = [("amy/p.py", LARGEST), ("amy/q.py", "print(1)"), ("bob/p.py", "print(9)"), ("bob/q.py", "print(1)")];
    dir.write("class.zip", crate::grade::zipped(&files.map(|(name, text)| (name, text.as_bytes()))));
    let report = harden(&dir, &["--against=class.zip", "--mutants=0", "--json"]).exits(1).json();
    assert_eq!(json!([report["caught"], report["holes"][0]["name"], report["undecided"]]), json!([0, "bob/p.py", 1]));
}

#[test]
fn a_description_and_a_solution_are_enough_for_a_whole_set() {
    need!("gcc");
    let dir = TestDir::new();
    let program = |test| {
        format!(
            "#include <stdio.h>\nint main(void) {{\n  int a, b;\n  scanf(\"%d %d\", &a, &b);\n  puts({test} ? \"YES\" : \"NO\");\n}}\n"
        )
    };
    dir.write("p/input.spec", "a: 1..1e9, b: 1..1e9").write("p/correct.c", program("a % 2 == 0 && a / 2 == b"));
    let build = |more: &[&str]| {
        dir.run(&[&["harden", "p", "--seed=1", "--count=200", "--mutants=1", "--cases=30"], more].concat())
    };
    build(&[]).exits(0).says("would reject").says("--write stores a whole set");
    assert!(!dir.path("p/found").exists());
    let report = build(&["--write", "--json"]).exits(0).json();
    assert_eq!(json!([report["built"], report["added"][29], report["missed"]]), json!([30, "found/30", 0]));
    dir.run(&["verify", "p"]).exits(0).never_says("warning:");
    dir.write("rounds.c", program("a / 2 == b")).run(&["judge", "p", "rounds.c"]).exits(1);
    dir.write("right.c", program("a == 2 * b")).run(&["judge", "p", "right.c"]).exits(0);

    // An answer that rests on an overflow is not stored.
    std::fs::remove_dir_all(dir.path("p/found")).unwrap();
    dir.write("p/correct.c", program("a * b > 9"));
    build(&["--write"]).says("it overflows, or has undefined behaviour");
    dir.write("wide.c", program("1LL * a * b > 9")).run(&["judge", "p", "wide.c"]).exits(0);
}
