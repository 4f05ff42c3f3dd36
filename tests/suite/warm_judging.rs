//! Stored cases on warm runners get the verdicts that new processes give.

use serde_json::{Value, json};

use crate::running::c;
use crate::support::{TestDir, need};

const DOUBLE: &str = "print(2 * int(input()))";

/// Twelve cases, in which `n` has the answer `2 * n`.
fn doubling() -> TestDir {
    let dir = TestDir::new();
    for n in 1..=12 {
        dir.write(&format!("p/{n}.in"), format!("{n}\n")).write(&format!("p/{n}.out"), format!("{}\n", 2 * n));
    }
    dir
}

/// The result without what is measured, and how many cases ran warm.
fn without_measurements(mut result: Value) -> (Value, usize) {
    let mut warm = 0;
    for case in result["cases"].as_array_mut().unwrap() {
        warm += usize::from(case["warm"] == true);
        assert!(case["warm"] != true || case["verdict"] == "AC", "{case}");
        *case = json!([case["name"], case["verdict"]]);
    }
    (result, warm)
}

/// Asserts that both ways give this many passes and the same notes. Gives the number of warm runs.
#[track_caller]
fn warm_runs(name: &str, text: &str, passed: usize) -> usize {
    let dir = doubling();
    dir.write(name, text);
    let [(warm, runs), (cold, none)] = [&[][..], &["--cold"]].map(|flags| {
        let ran = dir.run(&[&["judge", "p", name, "--all", "--json", "--time-limit=8"], flags].concat());
        without_measurements(ran.json()["submissions"][0].take())
    });
    assert_eq!((&warm, &warm["passed"], none), (&cold, &json!(passed), 0), "{text}");
    runs
}

#[test]
fn passes_run_warm_and_failures_cold_in_each_language() {
    need!("gcc", "python3", "javac");
    let java = "public class Main { static int runs; public static void main(String[] a) {\n\
        int n = new java.util.Scanner(System.in).nextInt(); System.out.println(2 * n + runs++ + n / (n - 5) * 0); } }";
    for (name, text) in [
        ("a.c", &*c(r#"static int runs; int n; scanf("%d", &n); printf("%d", 2 * n + runs++); return n == 5;"#)),
        ("a.py", "n = int(input())\nprint(2 * n + (n == 5))"),
        ("Main.java", java),
    ] {
        assert!(warm_runs(name, text, 11) > 0, "{name}");
    }
}

#[test]
fn junit_says_which_times_leave_out_start_up() {
    need!("python3");
    let dir = doubling();
    for (flag, warm) in [("--all", true), ("--cold", false)] {
        dir.write("a.py", DOUBLE).run(&["judge", "p", "a.py", "--junit=a.xml", flag]).exits(0);
        assert_eq!(dir.read("a.xml").contains("leaves out start-up"), warm);
    }
}

#[test]
fn what_the_sandbox_notes_is_noted_warm_too() {
    need!("gcc", "python3");
    assert_eq!(warm_runs("a.py", "print(2 * int(open('input.txt').read()))", 12), 0);
    assert_eq!(warm_runs("a.c", &c(r#"int n; if (!fork()) _exit(0); scanf("%d", &n); printf("%d", 2 * n);"#), 12), 0);
}

#[test]
fn a_program_with_threads_has_every_core_warm_too() {
    need!("python3");
    let cores = rustix::thread::sched_getaffinity(None).unwrap().count();
    let text = format!("import os\nprint(2 * int(input()) + (len(os.sched_getaffinity(0)) != {cores}))");
    assert_eq!(warm_runs("a.py", &text, 12), 12);
}

#[test]
fn a_constant_set_keeps_the_order_that_a_new_process_gives() {
    need!("python3");
    // Stored and loaded, this set gives 1 before 8.
    warm_runs("a.py", "print(2 * int(input()) + [item for item in {0, 8, 1}][1] - 1)", 0);
}

#[test]
fn java_that_prints_after_its_exit_does_not_pass() {
    need!("javac");
    let text = "import java.io.*; class Main { public static void main(String[] a) {\n\
        PrintStream out = new PrintStream(new FileOutputStream(FileDescriptor.out));\n\
        try { System.exit(0); } finally { out.println(2 * new java.util.Scanner(System.in).nextInt()); } } }";
    assert_eq!(warm_runs("Main.java", text, 0), 0);
}

#[test]
fn what_python_prints_as_it_exits_counts() {
    need!("python3");
    for ending in [
        "class Last:\n def __del__(self): print(0)\nlast = Last()",
        "def late():\n try: yield\n finally: print(0)\nrunning = late()\nnext(running)",
        "__builtins__['print']",
    ] {
        assert_eq!(warm_runs("a.py", &format!("{DOUBLE}\n{ending}"), 0), 0);
    }
}

#[test]
fn python_that_leaves_output_in_a_file_object_is_run_cold() {
    need!("python3");
    let text = format!("{DOUBLE}\nout = [open(1, 'w')]\nout.append(out)\nout[0].write(' ')");
    assert_eq!(warm_runs("a.py", &text, 12), 0);
}

#[test]
fn java_with_a_main_that_returns_a_value_does_not_pass() {
    need!("javac");
    let main = "System.out.println(2 * new java.util.Scanner(System.in).nextInt()); return 0;";
    warm_runs("Main.java", &format!("class Main {{ public static int main(String[] a) {{ {main} }} }}"), 0);
}

#[test]
fn java_that_closes_stdout_is_heard_in_every_case() {
    need!("javac");
    let dir = doubling();
    let main = "try (PrintWriter out = new PrintWriter(new FileOutputStream(FileDescriptor.out))) { out.print(2); }";
    dir.write(
        "Main.java",
        format!("import java.io.*; class Main {{ public static void main(String[] a) {{ {main} }} }}"),
    );
    dir.write("p/2.out", "").run(&["judge", "p", "Main.java", "-j1"]).exits(1).says("wrong answer on case 2");
}

#[test]
fn a_module_beside_a_script_hides_the_librarys() {
    need!("python3");
    let dir = doubling();
    dir.write("s/main.py", "import random\nprint(2 * int(input()) + random.randrange(1))").write("s/random.py", "");
    dir.run(&["judge", "p", "s"]).exits(1).says("randrange");
}

#[test]
fn work_before_the_first_case_counts_against_the_time_limit() {
    need!("gcc");
    let dir = doubling();
    let early = "#include <time.h>\nstatic void early(void) { while (clock() < CLOCKS_PER_SEC / 2); }\n\
        __attribute__((section(\".preinit_array\"), used)) static void (*hook)(void) = early;\n";
    dir.write("a.c", early.to_owned() + &c(r#"int n; scanf("%d", &n); printf("%d", 2 * n);"#));
    dir.run(&["judge", "p", "a.c", "--time-limit=200ms"]).exits(1).says("TLE").never_says("AC");
}

#[test]
fn a_time_without_start_up_says_so() {
    need!("python3");
    let dir = doubling();
    dir.write("a.py", DOUBLE).run(&["judge", "p", "a.py", "--html=a.html"]).exits(0).says("leave out start-up");
    assert!(dir.read("a.html").contains("leave out start-up"));
    dir.run(&["judge", "p", "a.py", "--cold"]).exits(0).never_says("start-up");
}

#[test]
fn cases_after_too_many_timeouts_are_skipped_and_earn_nothing() {
    need!("python3");
    let dir = doubling();
    dir.write("class/slow.py", "n = int(input())\nwhile n in (2, 4): pass\nprint(2 * n)")
        .write("class/good.py", DOUBLE);
    let grade = || {
        dir.run(&[
            "grade",
            "p",
            "class",
            "--time-limit=200ms",
            "--max-timeouts=2",
            "--csv=a.csv",
            "--feedback=out",
            "--json",
        ])
    };
    let rows = grade().exits(0).json()["submissions"].take();
    assert_eq!(json!([rows[0]["passed"], rows[1]["passed"], rows[1]["total"]]), json!([12, 2, 12]));
    assert!(dir.read("a.csv").contains("8 cases skipped after 2 time-outs,AC,TLE,AC,TLE,,"));
    assert!(dir.read("out/slow.py.txt").contains("passed 2 of 12 cases; the last 8 were not run"));

    dir.write("q/problem.yaml", "problem_format_version: 2025-09\ntype: scoring\n");
    for (group, numbers) in [("a", [1, 2]), ("b", [3, 5])] {
        dir.write(&format!("q/data/secret/{group}/test_group.yaml"), "max_score: 50\n");
        for n in numbers {
            let name = format!("q/data/secret/{group}/{n}");
            dir.write(&format!("{name}.in"), format!("{n}\n")).write(&format!("{name}.ans"), format!("{}\n", 2 * n));
        }
    }
    let score = |most| {
        let ran = dir.run(&["grade", "q", "class", "--time-limit=200ms", "--max-timeouts", most, "--json"]);
        ran.exits(0).json()["submissions"][1]["score"].take()
    };
    assert_eq!([score("1"), score("2")], [0.0, 50.0]);
}
