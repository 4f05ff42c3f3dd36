//! A folder of the testcase.ac library. Its programs go by conventional names; this adds the rest.

use std::path::Path;

use super::folder::{Entry, entries, has_source_name};
use super::recipe::FOUND;
use super::settings::checkers_of;
use super::yaml::Yaml;
use super::{Case, Format, Problem, Solver, convention};
use crate::check::{Check, Protocol};
use crate::data::Data;
use crate::limits::{Rules, parse_duration, parse_size};
use crate::text;
use crate::toml_file::FileError;

const FILE: &str = "metadata.yaml";

/// The file is optional there, and its name is common elsewhere, so the folder's place counts too.
pub(super) fn detect(root: &Path) -> bool {
    let has_keys = |yaml: Yaml| ["timeLimitMs", "memoryLimitMb"].iter().any(|key| !yaml.get(key).is_absent());
    let is_in_library = |root: &Path| root.ancestors().skip(2).any(|above| above.join("third_party/testlib").is_dir());
    let has_reference = || entries(root).is_ok_and(|all| all.iter().any(|entry| entry.name.starts_with("correct")));
    (root.join(FILE).exists() && (has_reference() || Yaml::read(&root.join(FILE)).is_ok_and(has_keys)))
        || (root.canonicalize().is_ok_and(|root| is_in_library(&root)) && has_reference())
}

pub(super) fn read(problem: &mut Problem) -> Result<(), FileError> {
    let yaml = Yaml::read(&problem.root.join(FILE))?;
    problem.format = Format::TestcaseAc;
    problem.rules = Some(Rules::Boj);
    problem.title = yaml.get("title").text()?;
    let (time, memory) = (yaml.get("timeLimitMs"), yaml.get("memoryLimitMb"));
    problem.limits.time = time.to(|ms| parse_duration(&format!("{ms}ms")))?.unwrap_or(problem.limits.time);
    problem.limits.memory = memory.to(parse_size)?.unwrap_or(problem.limits.memory);

    convention::find_programs(problem)?;
    checkers_of(&mut problem.check).iter_mut().for_each(|checker| checker.protocol = Some(Protocol::Testlib));
    let codes = yaml.get("codes");
    let tag =
        |source: &mut crate::program::Source| source.language = codes.get(&source.name).as_text().map(String::from);
    convention::own_programs(problem).into_iter().for_each(tag);
    problem.examples.iter_mut().map(|example| &mut example.source).for_each(tag);
    if let Some(Solver::Program(reference)) = &mut problem.reference {
        tag(reference);
    }
    if yaml.get("isSpecialJudge").is_true() && matches!(problem.check, Check::Compare(_)) {
        problem.notes.push("this problem has several right answers but no checker, so a right one may get WA".into());
    }

    problem.cases = cases(&entries(&problem.root)?, "");
    problem.cases.extend(cases(&entries(&problem.root.join(FOUND))?, &format!("{FOUND}/")));
    if yaml.get("outputOnly").is_true() && problem.cases.is_empty() {
        problem.cases.push(Case { name: "empty".into(), ..Case::default() });
    }
    Ok(())
}

fn cases(files: &[Entry], start: &str) -> Vec<Case> {
    let is_input = |Entry { name, path }: &&Entry| {
        let is_answer = name.contains(".out") || name.ends_with(".ans");
        (name.starts_with("testcase") || name.contains(".in")) && !is_answer && !has_source_name(name) && !path.is_dir()
    };
    let case = |input: &Entry| {
        let named = |ending| files.iter().find(|file| file.name == input.name.replacen(".in", ending, 1));
        let answer = named(".out").or(named(".ans")).filter(|answer| answer.name != input.name);
        Case {
            name: format!("{start}{}", input.name.strip_suffix(".in").unwrap_or(&input.name)),
            input: Data::File(input.path.clone()),
            answer: answer.map(|answer| Data::File(answer.path.clone())),
            ..Case::default()
        }
    };
    let mut cases: Vec<Case> = files.iter().filter(is_input).map(case).collect();
    cases.sort_by(|a, b| text::natural_order(&a.name, &b.name));
    cases
}
