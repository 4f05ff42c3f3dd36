//! Tries the problem's validator programs on inputs that cannot be valid, made by spoiling stored ones.

use rayon::prelude::*;

use super::context::Context;
use crate::error::Fault;
use crate::input::spec::Spec;
use crate::problem::{Case, Problem, Validator};

/// A change counts as accepted if that is so for each of this many cases, the smallest.
const CASES: usize = 3;
/// A case that is larger is not spoiled, and only its start is looked at.
const LARGEST_CASE: usize = 1 << 20;
/// Where no case has a number with this many digits, one with `HUGE_DIGITS` is taken to be out of bounds.
const LONG_DIGITS: usize = 20;
const HUGE_DIGITS: usize = 60;
const MOST_NAMED: usize = 12;

/// What is wrong with an input, and its bytes.
type Junk = (String, Vec<u8>);

/// What all the stored inputs have in common, and so what a spoiled one may not have.
struct InputHabits {
    is_never_empty: bool,
    has_only_short_numbers: bool,
    has_single_spaces: bool,
    has_no_empty_line: bool,
    has_no_leading_zero: bool,
}

impl InputHabits {
    fn of(problem: &Problem) -> Result<Self, Fault> {
        let mut habits = Self {
            is_never_empty: true,
            has_only_short_numbers: true,
            has_single_spaces: true,
            has_no_empty_line: true,
            has_no_leading_zero: true,
        };
        for case in &problem.cases {
            let text = String::from_utf8_lossy(&case.input.head(LARGEST_CASE / 16)?).into_owned();
            habits.is_never_empty &= !text.trim().is_empty();
            habits.has_single_spaces &= !text.contains("  ") && !text.contains(" \n");
            habits.has_no_empty_line &= !text.contains("\n\n");
            for word in text.split_ascii_whitespace().filter(|word| is_number(word)) {
                habits.has_only_short_numbers &= word.len() < LONG_DIGITS;
                habits.has_no_leading_zero &= word.len() == 1 || !word.starts_with('0');
            }
        }
        Ok(habits)
    }
}

fn is_number(word: &str) -> bool {
    let digits = word.strip_prefix('-').unwrap_or(word);
    !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())
}

/// One warning that names each kind of junk that all the validator programs accept.
pub(super) fn accepted(context: Context<'_>) -> Result<Vec<String>, Fault> {
    let Context { problem, judge, .. } = context;
    let all = problem.inputs.validators.iter().chain(&problem.inputs.spare_validators);
    let programs: Vec<Validator> = all.filter(|validator| !matches!(validator, Validator::Model(_))).cloned().collect();
    // One that we cannot run may be the one to refuse junk.
    if programs.is_empty() || problem.remarks.skipped.iter().any(|part| part.starts_with("input_")) {
        return Ok(Vec::new());
    }
    let (validators, habits) = (judge.jury.validators_of(&programs)?.warmed(), InputHabits::of(problem)?);
    let spec = problem.inputs.spec.as_ref().and_then(|file| file.spec().ok());
    let mut cases: Vec<&Case> = problem.cases.iter().filter(|case| case.input.size() <= LARGEST_CASE as u64).collect();
    cases.sort_by_cached_key(|case| case.input.size());
    let spoil = |case: &&Case| Ok(spoiled(&String::from_utf8_lossy(&case.input.bytes()?), &habits, spec));
    let spoiled: Vec<Vec<Junk>> = cases.iter().take(CASES).map(spoil).collect::<Result<_, Fault>>()?;
    let Some(kinds) = spoiled.first() else { return Ok(Vec::new()) };

    let is_accepted = |(kind, _): &Junk| {
        for (case, junk) in cases.iter().zip(&spoiled) {
            let Some((_, input)) = junk.iter().find(|(own, _)| own == kind) else { continue };
            match validators.rejection(&case.with_input(input.clone().into())) {
                Ok(None) => {}
                // To crash or hang on junk is not to accept it.
                Ok(Some(_)) | Err(Fault::Problem { .. }) => return Ok(false),
                Err(fault) => return Err(fault),
            }
        }
        Ok(true)
    };
    let verdicts: Vec<bool> = kinds.par_iter().map(is_accepted).collect::<Result<_, Fault>>()?;
    let mut names: Vec<&str> = kinds.iter().zip(verdicts).filter(|(_, is)| *is).map(|(junk, _)| &*junk.0).collect();
    // Outside a package the description is always asked too, so a program need only add the rules that it lacks.
    let is_supplement = spec.is_some() && !problem.conventions.stores_all_tests;
    if names.is_empty() || (is_supplement && names.len() < kinds.len()) {
        return Ok(Vec::new());
    }
    if names.len() > MOST_NAMED {
        names.splice(MOST_NAMED.., ["and more"]);
    }
    let who = if programs.len() == 1 { "the input validator accepts" } else { "the input validators accept" };
    Ok(vec![format!("{who} junk made from {}: {}", cases[0].name, names.join(", "))])
}

/// The ways to spoil `text`. With a description, only those that it refuses.
fn spoiled(text: &str, habits: &InputHabits, spec: Option<&Spec>) -> Vec<Junk> {
    let mut all = vec![("random bytes".to_owned(), b"\x7fELF\x00\xff\xfe ~#\x01\n".to_vec())];
    let mut add = |applies: bool, kind: &str, text: String| {
        if applies || spec.is_some() {
            all.push((kind.to_owned(), text.into_bytes()));
        }
    };
    add(habits.is_never_empty, "an empty file", String::new());
    add(true, "junk after the last line", format!("{text}\u{1}junk ~ 1e\n"));
    add(habits.has_no_empty_line, "an empty line at the end", format!("{text}\n"));
    add(habits.has_single_spaces, "extra spaces", text.replace(' ', "  ").replace('\n', " \n"));
    let words = text.split_inclusive([' ', '\n']).scan(0, |end, word| {
        *end += word.len();
        Some((*end - word.len(), word.trim_end()))
    });
    if let Some((start, number)) = words.filter(|(_, word)| is_number(word)).last() {
        let with = |word: &str| [&text[..start], word, &text[start + number.len()..]].concat();
        let huge = "9".repeat(HUGE_DIGITS);
        // In free text, a number is a word like any other.
        let is_numeric = text.split_ascii_whitespace().next().is_some_and(is_number);
        let is_bounded = is_numeric && habits.has_only_short_numbers;
        add(is_numeric, "a word in place of a number", with("x~"));
        add(is_bounded, "a huge number", with(&huge));
        add(is_bounded, "a huge negative number", with(&format!("-{huge}")));
        let padded = if number.starts_with('-') { number.replace('-', "-0") } else { format!("0{number}") };
        add(is_numeric && habits.has_no_leading_zero, "a leading zero", with(&padded));
    }
    all.retain(|(_, junk)| junk != text.as_bytes() && spec.is_none_or(|spec| spec.validate(junk).is_err()));
    all.extend(spec.map(|spec| spec.bounds().passing(text.as_bytes())).unwrap_or_default());
    all
}
