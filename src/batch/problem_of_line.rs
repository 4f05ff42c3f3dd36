//! From the keys of a line to a `Problem`.

use std::path::PathBuf;
use std::time::Duration;

use serde::Deserialize;

use super::cases::{self, LineCases};
use super::fields::{Fields, PROBLEM_KEYS};
use crate::check::{Check, Checker, NormalForm};
use crate::files::Fingerprint;
use crate::language::Languages;
use crate::limits::{MIB, parse_duration, parse_size, parse_tolerance};
use crate::problem::{Problem, Settings};
use crate::text::clip;

/// Protocol buffers' `Duration`, as CodeContests has it.
#[derive(Deserialize)]
struct SecondsAndNanos {
    #[serde(default)]
    seconds: u32,
    #[serde(default)]
    nanos: u32,
}

/// A hash of the keys that say what the problem is and how it is judged.
pub(super) fn fingerprint(fields: &Fields<'_>) -> String {
    Fingerprint::of(PROBLEM_KEYS.map(|key| fields.raw(key).map_or("", |raw| raw.get())))
}

/// The problem, and the function that its programs must define. Its cases are in `folder`, or else in the line. `flags`
/// override the line.
pub(super) fn read(
    fields: &Fields<'_>,
    folder: Option<&str>,
    flags: &Settings,
    languages: &Languages,
) -> Result<(Problem, Option<String>), String> {
    let mut notes = Vec::new();
    let settings = settings(fields, flags, &mut notes)?;
    let LineCases { cases, function, may_be_wrapped } = cases::read(fields)?;
    if let Some(name) = function.as_ref().filter(|name| !name.chars().all(|c| c.is_alphanumeric() || c == '_')) {
        return Err(format!("`fn_name` must be the name of a function, and is {:?}", clip(name, 40)));
    }
    let loaded = match folder {
        Some(_) if !cases.is_empty() => return Err("it has both cases and a `problem`".into()),
        Some(folder) => Problem::load(folder, &settings).and_then(|problem| problem.require_cases().map(|()| problem)),
        None if cases.is_empty() && fields.raw("problem").is_some() => return Err("its problem has no cases".into()),
        None if cases.is_empty() => return Err("there are no cases: give `inputs` and `outputs`, or `problem`".into()),
        None => Problem::of_settings(&settings).map(|problem| problem.with_cases(cases)),
    };
    let mut problem = loaded.map_err(|error| error.to_string())?;
    if let Some(checker) = fields.raw("checker").filter(|_| settings.checker.is_none()) {
        let program = Fields::parse(checker.get()).and_then(|own| own.program("checker", None, languages));
        let (source, _) = program.map_err(|why| format!("in `checker`: {why}"))?;
        problem.set_checker(Checker::new(source, settings.checker_protocol));
    }
    if let Check::Compare(comparison) = &mut problem.check
        && function.is_some()
    {
        comparison.normal_form = Some(if may_be_wrapped { NormalForm::JsonOrItsItem } else { NormalForm::Json });
        // The only spaces that can differ are those inside a text.
        comparison.same_spaces = true;
    }
    notes.into_iter().for_each(|note| problem.note(note));
    Ok((problem, function))
}

fn settings(fields: &Fields<'_>, flags: &Settings, notes: &mut Vec<String>) -> Result<Settings, String> {
    let tolerance = fields.word("tolerance")?.map(|text| parse_tolerance(&text)).transpose();
    let is_path = fields.raw("checker").is_some_and(|raw| raw.get().starts_with('"'));
    let checker: Option<PathBuf> = if is_path { fields.get("checker")? } else { None };
    Ok(Settings {
        time_limit: flags.time_limit.map_or_else(|| time_limit(fields, notes), |limit| Ok(Some(limit)))?,
        memory_limit: flags.memory_limit.map_or_else(|| memory_limit(fields, notes), |limit| Ok(Some(limit)))?,
        rules: flags.rules.or(fields.get("rules")?),
        input_file: flags.input_file.clone().or(fields.get("input_file")?),
        output_file: flags.output_file.clone().or(fields.get("output_file")?),
        compare: flags.compare.or(fields.get("compare")?),
        ignore_case: flags.ignore_case.or(fields.get("ignore_case")?),
        tolerance: flags.tolerance.or(tolerance.map_err(|why| format!("`tolerance`: {why}"))?),
        checker: flags.checker.clone().or(checker),
        checker_protocol: flags.checker_protocol.or(fields.get("checker_protocol")?),
        ..flags.clone()
    })
}

fn time_limit(fields: &Fields<'_>, notes: &mut Vec<String>) -> Result<Option<Duration>, String> {
    if fields.raw("time_limit").is_some_and(|raw| raw.get().starts_with('{')) {
        let limit = fields.get("time_limit")?.map(|it: SecondsAndNanos| Duration::new(it.seconds.into(), it.nanos));
        return Ok(limit.filter(|limit| !limit.is_zero()));
    }
    let Some(text) = fields.word("time_limit")? else { return Ok(None) };
    let longest = text.split_once(" - ").map_or(&*text, |(_, longest)| longest);
    let limit = parse_duration(&longest.replace("seconds", "s").replace("second", "s"));
    let limit = limit.map_err(|why| format!("`time_limit`: {why}"))?;
    notes.extend((longest != text).then(|| format!("`time_limit` is a range, so its end counts: {longest}")));
    Ok(Some(limit))
}

fn memory_limit(fields: &Fields<'_>, notes: &mut Vec<String>) -> Result<Option<u64>, String> {
    let in_bytes = fields.word("memory_limit_bytes")?.filter(|bytes| bytes != "0").map(|bytes| bytes + "b");
    let Some(text) = fields.word("memory_limit")?.or(in_bytes) else { return Ok(None) };
    let short = text.replace("megabytes", "mb").replace("gigabytes", "gb").replace("bytes", "b");
    let limit = parse_size(&short).map_err(|why| format!("`memory_limit`: {why}"))?;
    // TACO has CodeChef's limit on the size of the source here.
    if text.ends_with(" bytes") && limit < MIB {
        notes.push(format!("no program runs in {text}, so `memory_limit` is not used"));
        return Ok(None);
    }
    Ok(Some(limit))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn limits_are_read_as_each_data_set_writes_them() {
        for (line, millis, mib, noted) in [
            (r#"{"time_limit": 1.5, "memory_limit": 64}"#, Some(1500), Some(64), 0),
            (r#"{"time_limit": "2.0 seconds", "memory_limit": "256.0 megabytes"}"#, Some(2000), Some(256), 0),
            (r#"{"time_limit": "0.5 - 1 second", "memory_limit": "50000 bytes"}"#, Some(1000), None, 2),
            (
                r#"{"time_limit": {"seconds": 1, "nanos": 500000000}, "memory_limit_bytes": 134217728}"#,
                Some(1500),
                Some(128),
                0,
            ),
            (r#"{"time_limit": null, "memory_limit_bytes": 0, "input_file": ""}"#, None, None, 0),
        ] {
            let mut notes = Vec::new();
            let read = settings(&Fields::parse(line).unwrap(), &Settings::default(), &mut notes).unwrap();
            let limits = (read.time_limit.map(|limit| limit.as_millis()), read.memory_limit.map(|limit| limit / MIB));
            assert_eq!((limits, notes.len()), ((millis, mib), noted), "{line}");
        }
    }
}
