//! Stress with nothing but a sample and two programs: what it finds, and whom it does not blame.

use serde_json::json;

use crate::input_spec::{SUM, stress, sums};
use crate::running::c;
use crate::support::{TestDir, need};

const STATEMENT: &str = "Input\nThe first line has n (1 ≤ n ≤ 2,000). The next has n integers a_i (1 ≤ a_i ≤ 10^9).\n";

#[test]
fn a_sample_and_two_programs_give_an_unconfirmed_counter_example() {
    need!("gcc");
    let dir = sums();
    dir.write("b.c", c(&SUM.replace("s += x", "s += x == 5 ? 0 : x")));
    let report = stress(&dir, &["b.c", "--count=300"], 1);
    let failure = &report["failures"][0];
    assert!(failure["input"].as_str().unwrap().contains('5') && failure["confirmed"] == false);
    assert!(report["description"].as_str().unwrap().contains('?') && failure["guesses"][0].is_string());
    dir.run(&["stress", ".", "b.c", "--seed=1"]).exits(1).says("as inferred from 1 sample").says("unconfirmed");
    dir.write("validator.c", c("return 0;"));
    assert_eq!(stress(&dir, &["b.c", "--count=300"], 1)["failures"][0]["confirmed"], true);
}

#[test]
fn the_statement_gives_the_bounds_and_write_saves_them_once() {
    need!("gcc");
    let dir = sums();
    let utf16 = Vec::from_iter(format!("\u{feff}{STATEMENT}").encode_utf16().flat_map(u16::to_le_bytes));
    dir.write("statement.txt", utf16).write("page.md", STATEMENT.replace("2,000", "77"));
    assert_eq!(stress(&dir, &["a.c", "--count=900"], 1)["failures"][0]["verdict"], "WA");
    dir.run(&["infer", "--statement=page.md"]).exits(0).says("n: 1..77");
    dir.run(&["infer", "--statement=none.md"]).exits(2).says("none.md");
    let printed = dir.run(&["infer", ".", "--write"]).exits(0).says("n: 1..2000").stdout;
    assert_eq!(dir.read("input.spec"), printed);
    dir.run(&["infer", ".", "--write"]).exits(2).says("exists already");
}

#[test]
fn with_no_sample_it_says_why_and_prints_a_draft() {
    need!("gcc");
    let dir = TestDir::new();
    dir.write("brute.c", c(SUM)).write("a.c", c(SUM));
    dir.run(&["stress", ".", "a.c"]).exits(2).says("there is no sample").says("a[n]: ");
    dir.run(&["infer"]).exits(2).says("there is no sample").says("a[n]: ");
}

#[test]
fn a_right_program_is_not_blamed_where_the_reference_overflows() {
    need!("gcc");
    let dir = sums();
    dir.write("statement.txt", STATEMENT.replace("2,000", "20"));
    dir.write("brute.c", c(&SUM.replace("long long s = 0, x", "int s = 0, x").replace("%lld", "%d")))
        .write("b.c", c(SUM));
    assert!(stress(&dir, &["b.c", "--count=900"], 0)["tested"][0]["dropped"].as_u64().unwrap() > 0);
}

#[test]
fn another_right_answer_is_not_blamed_if_the_statement_allows_it() {
    need!("gcc");
    let dir = TestDir::new();
    let split = |first: &str| c(&format!(r#"int n; scanf("%d", &n); printf("%d %d\n", {first}, n - {first});"#));
    dir.write("1.in", "6\n")
        .write("1.out", "3 3\n")
        .write("brute.c", split("n / 2"))
        .write("a.c", split("(n + 1) / 2"));
    dir.run(&["stress", ".", "a.c", "--count=200"]).exits(1).says("several right answers");
    dir.write(
        "statement.txt",
        "Input\nOne integer n (2 ≤ n ≤ 99).\nOutput\nIf there are several answers, print any of them.\n",
    );
    dir.run(&["stress", ".", "a.c", "--count=200"]).exits(0).says("may be right too").says("--checker");
}

#[test]
fn decimals_in_the_sample_set_a_tolerance_that_is_shown() {
    need!("gcc");
    let dir = TestDir::new();
    let third = |digits: u8| c(&format!(r#"int n; scanf("%d", &n); printf("%.{digits}f\n", n / 3.0);"#));
    dir.write("1.in", "7\n").write("1.out", "2.3333333\n").write("brute.c", third(9)).write("a.c", third(12));
    dir.run(&["stress", ".", "a.c", "--count=40"]).exits(0).says("numbers may be off by 1e-6");
}

#[test]
fn a_generators_failure_is_shrunk_by_inference_and_shown_with_the_generated_one() {
    need!("gcc");
    let dir = sums();
    let generator = r#"srand(atoi(argv[1])); int n = 20 + rand() % 20; printf("%d\n", n); while (n--) printf("%d ", 1 + rand() % 50);"#;
    dir.write("gen.c", c(generator)).write("b.c", c(&SUM.replace("s += x", "s += x == 42 ? 0 : x")));
    let failure = &stress(&dir, &["b.c", "--save=kept"], 1)["failures"][0];
    assert_eq!([&failure["input"], &failure["confirmed"]], [&json!("1\n42\n"), &json!(false)]);
    assert!(failure["generated"].as_str().unwrap().split_whitespace().count() > 20);
    let saved =
        dir.path("kept").read_dir().unwrap().map(|entry| std::fs::read_to_string(entry.unwrap().path()).unwrap());
    assert!(saved.into_iter().any(|text| failure["generated"] == text));
}

#[test]
fn a_failure_far_from_the_samples_is_shown_but_is_no_verdict() {
    need!("gcc");
    let dir = sums();
    dir.write("small.c", c(&SUM.replace("while", "if (n > 50) abort(); while")));
    let report = stress(&dir, &["small.c", "--count=400"], 0);
    let doubtful = &report["tested"][0]["doubtful"];
    assert!(doubtful["verdict"] == "RTE" && doubtful["input"].as_str().unwrap().starts_with("51\n"), "{report}");
    dir.run(&["stress", ".", "small.c", "--count=400", "--no-shrink", "--junit=a.xml"])
        .exits(0)
        .says("UNSURE")
        .says("far from them");
    assert!(dir.read("a.xml").contains("<skipped") && dir.read("a.xml").contains("unsure: the input is far"));
    assert_eq!(stress(&dir, &["a.c", "--count=900"], 1)["failures"][0]["verdict"], "WA");
    dir.write("statement.txt", STATEMENT);
    assert_eq!(stress(&dir, &["small.c", "--count=400", "--no-shrink"], 1)["failures"][0]["verdict"], "RTE");
}

#[test]
fn a_reference_that_hangs_on_a_small_input_still_answers_larger_ones() {
    need!("gcc");
    let dir = sums();
    dir.write("brute.c", c(&SUM.replace("printf", "for (volatile int i = s; i == 11;); printf")));
    dir.write("b.c", c(&SUM.replace("while", "s += n > 6; while")));
    let report = stress(&dir, &["b.c", "--count=200", "--no-shrink"], 1);
    assert!(report["tested"][0]["dropped"].as_u64().unwrap() > 0, "{report}");
}
