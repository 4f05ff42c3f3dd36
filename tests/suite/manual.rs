//! The commands in the README and the docs run, their transcripts are real, and their links lead somewhere.

use std::collections::HashSet;
use std::fs;
use std::path::PathBuf;

use regex::Regex;

use crate::grade::zipped;
use crate::support::{BINARY, Ran, TestDir, need, repository};

/// The documented command, with a small budget and a seed where it has none.
const ASSIZE: &str = r#"assize() {
    case "$*" in
        *--count*) "$0" "$@" ;;
        stress*--seed*) "$0" "$@" --count 60 ;;
        stress*) "$0" "$@" --count 60 --seed 1 ;;
        harden*) "$0" "$@" --mutants 3 --count 20 --seed 1 ;;
        *) "$0" "$@" ;;
    esac
}"#;

const SUM: &str = "input()\nprint(sum(map(int, input().split())))\n";
const WRONG_SUM: &str = "#include <cstdio>\nint main() { int n, x; signed char s = 0; scanf(\"%d\", &n); \
    while (n--) scanf(\"%d\", &x), s += x; printf(\"%d\\n\", s); }\n";

fn pages() -> Vec<(PathBuf, String)> {
    let docs = fs::read_dir(repository("docs")).unwrap().map(|entry| entry.unwrap().path());
    let paths = docs.chain(["README.md", "README.ko.md"].map(repository));
    paths.map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

fn blocks<'a>(page: &'a str, kind: &str) -> Vec<&'a str> {
    let fenced = page.split("```").skip(1).step_by(2);
    fenced.filter_map(|block| block.strip_prefix(kind)?.strip_prefix('\n')).collect()
}

/// The files that the pages take for granted. The generator and the validator are those of the learner's guide.
fn docs_fixture() -> TestDir {
    let dir = TestDir::new();
    let wrong = "cases/lunch-stairs/submissions/wrong_answer/nearest_stair.py";
    dir.copy(wrong, wrong).copy(wrong, "a.py").copy("cases/lunch-stairs/data/sample/1.in", "map.txt");
    for script in blocks(&fs::read_to_string(repository("docs/learning.md")).unwrap(), "python") {
        dir.write(script.lines().next().unwrap().trim_start_matches("# "), script);
    }
    dir.copy("examples/course", ".").copy("examples/batch", ".");
    dir.write("brute.py", SUM).write("sol.cpp", WRONG_SUM).write("a.cpp", WRONG_SUM);
    dir.write("other.py", SUM).write("1.in", "2\n1 2\n").write("1.out", "3\n");
    dir.write("statement.txt", "Input\nThe input is n (1 ≤ n ≤ 200), and then n integers a_i (-100 ≤ a_i ≤ 100).\n");
    dir.write("homework/1.in", "2\n1 2\n").write("homework/1.ans", "3\n");
    dir.write("class.zip", zipped(&[("one.py", SUM.as_bytes()), ("two.cpp", WRONG_SUM.as_bytes())]));
    for (name, text) in [("metadata.yaml", "timeLimitMs: 2000\n"), ("correct.py", SUM), ("testcase_1.in", "1\n5\n")] {
        dir.write(&format!("testcase-ac/testcase/boj/1000/{name}"), text);
    }
    dir.write("testcase-ac/testcase/boj/1000/generator.py", dir.read("gen.py"));
    dir
}

fn shell(dir: &TestDir, line: &str) -> Ran {
    Ran::of(&mut dir.other_command("sh", &["-c", &format!("{ASSIZE}\n{line}"), BINARY]))
}

/// The exit code that the comment after a command states, as in `# exits 1`, or else 0.
fn stated_exit_code(line: &str) -> i32 {
    Regex::new(r" #.*(?:exits|종료 코드) (\d)").unwrap().captures(line).map_or(0, |found| found[1].parse().unwrap())
}

#[test]
fn documented_commands_exit_as_they_say() {
    need!("python3", "g++");
    let (mut seen, mut wrong) = (HashSet::new(), String::new());
    for (path, page) in pages() {
        let dir = docs_fixture();
        let lines = blocks(&page, "sh").into_iter().flat_map(str::lines);
        // `doctor` has its own tests, and tries every toolchain.
        for line in lines
            .filter(|line| ["assize ", "cp "].iter().any(|start| line.starts_with(start)) && !line.contains("doctor"))
        {
            let command = line.split(" #").next().unwrap().trim_end();
            // No later line needs what these two do, so once is enough.
            if !seen.insert(command.to_owned())
                && ["assize judge ", "assize stress "].iter().any(|start| line.starts_with(start))
            {
                continue;
            }
            let ran = shell(&dir, line);
            if ran.code != Some(stated_exit_code(line)) {
                wrong += &format!("{}: {line}\n  ended with {:?}: {}\n", path.display(), ran.code, ran.stderr);
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong}");
    assert!(seen.len() > 20, "only {} commands were found", seen.len());
}

#[test]
fn the_setters_examples_work_in_a_new_package() {
    need!("python3");
    let (dir, page) = (TestDir::new(), fs::read_to_string(repository("docs/setting.md")).unwrap());
    let place = |block: &str| dir.write(&format!("p/{}", &block.lines().next().unwrap()[2..]), block);
    let replace = |file: &str, old: &str, new: &str| dir.write(file, dir.read(file).replace(old, new));
    let [checker, interactor] = blocks(&page, "python")[..] else { panic!("expected two scripts") };
    dir.run(&["new", "p"]).exits(0);
    dir.write("plus.py", dir.read("p/submissions/accepted/scan.py").replace("print(best)", "print(f'{best:+}')"));
    dir.run(&["judge", "p", "plus.py"]).exits(1);
    place(checker).run(&["judge", "p", "plus.py"]).exits(0);
    dir.run(&["verify", "p", "--json"]).exits(0).says("not the best sum");

    fs::remove_dir_all(dir.path("p/output_validator")).unwrap();
    place(interactor);
    replace("p/problem.yaml", "pass-fail", "interactive").run(&["verify", "p"]).exits(0);

    fs::remove_dir_all(dir.path("p/output_validator")).unwrap();
    replace("p/problem.yaml", "interactive", "scoring");
    replace("p/recipe.toml", "secret/", "secret/rest/");
    replace("p/recipe.toml", "rest/one-number", "small/01");
    place(blocks(&page, "yaml")[0]).write("p/data/secret/rest/test_group.yaml", "max_score: 70\n");
    dir.run(&["gen", "p", "--prune"]).exits(0);
    dir.run(&["verify", "p"]).exits(0).says("30/100").never_says("warning:").never_says("note:");
}

#[test]
fn transcripts_are_real() {
    need!("python3");
    let times = Regex::new(r"[\d.]+ m?s\b").unwrap();
    let masked = |text: &str| {
        Vec::from_iter(times.replace_all(text.trim_end(), "TIME").lines().map(|l| l.trim_end().to_owned()))
    };
    let (dir, mut count) = (docs_fixture(), 0);
    fn split(part: &str) -> (&str, &str) {
        part.split_once('\n').unwrap_or((part, ""))
    }
    for (_, page) in pages() {
        let _ = fs::remove_dir_all(dir.path("examples"));
        dir.copy("examples/first-bug", "examples/first-bug");
        for block in blocks(&page, "console") {
            let mut folder = ".".to_owned();
            for (command, shown) in format!("\n{block}").split("\n$ ").skip(1).map(split) {
                if let Some(new) = command.strip_prefix("cd ") {
                    folder = new.into();
                    continue;
                }
                let ran = shell(&dir, &format!("cd {folder} && {command}")).exits(stated_exit_code(command));
                assert_eq!(masked(&ran.stdout), masked(shown), "{command}");
                count += 1;
            }
        }
    }
    assert!(count > 1, "only {count} transcripts were found");
}

#[test]
fn links_lead_somewhere() {
    let link = Regex::new(r"\]\(([^):#]*)(?:#([^)]+))?\)").unwrap();
    for (path, page) in pages() {
        for found in link.captures_iter(&page) {
            let target = if found[1].is_empty() { path.clone() } else { path.with_file_name(&found[1]) };
            assert!(target.exists(), "{}: {}", path.display(), &found[0]);
            let Some(anchor) = found.get(2) else { continue };
            let slug =
                |line: &str| line.to_lowercase().replace(|c: char| !c.is_alphanumeric() && !" -".contains(c), "");
            let text = fs::read_to_string(target).unwrap();
            let mut headings = text.lines().filter(|line| line.starts_with('#'));
            let is_there = headings.any(|line| slug(line).trim().replace(' ', "-") == anchor.as_str());
            assert!(is_there, "{}: {}", path.display(), &found[0]);
        }
    }
}
