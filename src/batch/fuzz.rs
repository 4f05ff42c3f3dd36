//! The lines of a batch, up to the problem and the program that they give.

use super::fields::Fields;
use super::{function, lines, problem_of_line};
use crate::check::NormalForm;
use crate::fuzz::{fuzz, samples};
use crate::language::Languages;
use crate::problem::Settings;

#[test]
fn lines_of_a_batch() {
    let (languages, stored) = (Languages::load().unwrap(), samples("tests/stored/2/batch", "lines.jsonl").concat());
    fuzz(&Vec::from_iter(stored.split_inclusive(|byte| *byte == b'\n')), 500, |input| {
        let read = |line: &lines::NumberedLine| {
            let fields = Fields::parse(line.text()?)?;
            let _ = (fields.id(), fields.misspelt_keys(), problem_of_line::fingerprint(&fields));
            let (problem, name) = problem_of_line::read(&fields, None, &Settings::default(), &languages)?;
            for answer in problem.cases.iter().filter_map(|case| case.answer.as_ref()) {
                let [expected, found] = NormalForm::JsonOrItsItem.of(answer, answer).unwrap();
                assert_eq!(expected, found, "an answer differs from itself");
            }
            let (source, _) = fields.program("solution", Some("python"), &languages)?;
            Ok::<_, String>(name.map(|name| function::with_driver(&source, &name)))
        };
        lines::read(input).any(|line| read(&line.unwrap()).is_ok())
    });
}
