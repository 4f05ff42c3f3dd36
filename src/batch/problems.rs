//! The problems of the latest lines, ready to judge, so that each is loaded and its checker tried only once.

use std::collections::VecDeque;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;

use super::fields::Fields;
use super::problem_file::ProblemFile;
use super::problem_of_line;
use crate::cancel::CancelToken;
use crate::engine::Engine;
use crate::files::{Data, Fingerprint};
use crate::grade::keys;
use crate::judge::{Judge, JudgeOptions};
use crate::limits::MIB;
use crate::problem::Settings;

/// Each may hold a few files open.
const MOST_PROBLEMS: usize = 64;
/// Of the cases in memory. The latest problem is kept whatever its size.
const MOST_BYTES: u64 = 64 * MIB;

pub(super) struct ReadyProblem {
    pub(super) judge: Judge,
    /// The same for all the programs that count as tries at one problem.
    pub(super) identity: u64,
    pub(super) function: Option<String>,
    pub(super) notes: Vec<String>,
    /// Its part of the journal's keys.
    pub(super) key: String,
    bytes: u64,
}

type LazyProblem = Arc<OnceLock<Result<Arc<ReadyProblem>, String>>>;

pub(super) struct ReadyProblems {
    engine: Engine,
    file: Option<ProblemFile>,
    flags: Settings,
    options: JudgeOptions,
    /// By fingerprint, the last used first.
    latest: Mutex<VecDeque<(String, LazyProblem)>>,
}

impl ReadyProblems {
    pub(super) fn new(engine: Engine, file: Option<ProblemFile>, flags: Settings, options: JudgeOptions) -> Self {
        Self { engine, file, flags, options, latest: Mutex::default() }
    }

    pub(super) fn get(&self, fields: &Fields<'_>) -> Result<Arc<ReadyProblem>, String> {
        let fingerprint = problem_of_line::fingerprint(fields);
        let problem = {
            let mut latest = self.latest.lock();
            let known = latest.iter().position(|(own, _)| *own == fingerprint).and_then(|at| latest.remove(at));
            let problem = known.map(|(_, problem)| problem).unwrap_or_default();
            let mut bytes = 0;
            let fits = |(_, problem): &&(String, LazyProblem)| {
                bytes += problem.get().and_then(|ready| ready.as_ref().ok()).map_or(0, |ready| ready.bytes);
                bytes <= MOST_BYTES
            };
            let kept = latest.iter().take(MOST_PROBLEMS - 1).take_while(fits).count();
            latest.truncate(kept);
            latest.push_front((fingerprint.clone(), Arc::clone(&problem)));
            problem
        };
        problem.get_or_init(|| self.load(fields, fingerprint).map(Arc::new)).clone()
    }

    fn load(&self, fields: &Fields<'_>, fingerprint: String) -> Result<ReadyProblem, String> {
        let name = fields.word("problem")?;
        let line = self.file.as_ref().zip(name.as_ref()).map(|(file, name)| file.find(name)).transpose()?.flatten();
        let read =
            |fields: &Fields<'_>, folder| problem_of_line::read(fields, folder, &self.flags, self.engine.languages());
        let (problem, function) = match (&line, &self.file, &name) {
            (Some(line), ..) => read(&fields.over(Fields::parse(line)?), None)?,
            (None, Some(file), Some(name)) => read(fields, Some(name))
                .map_err(|why| format!("no line of {} is `{name}`, and as a folder: {why}", file.path.display()))?,
            (None, None, Some(name)) if !Path::new(name).exists() => read(fields, Some(name))
                .map_err(|why| format!("{why}; for a line of another file, give --problems FILE"))?,
            (None, ..) => read(fields, name.as_deref())?,
        };
        let data = problem.cases.iter().flat_map(|case| case.answer.iter().chain([&case.input]));
        let bytes = data.filter(|data| data.path().is_none()).map(Data::size).sum();
        let judge = Judge::with_engine(&self.engine, problem, CancelToken::default(), &|_| {});
        let judge = judge.map_err(|fault| fault.to_string())?.with_options(self.options.clone());
        let key = keys::judging(&judge).map_err(|fault| fault.to_string())?;
        let hex = name.map_or(fingerprint, |name| Fingerprint::of([name]));
        let identity = u64::from_str_radix(&hex[..16], 16).map_err(|error| error.to_string())?;
        Ok(ReadyProblem { notes: judge.problem().notes().to_vec(), judge, identity, function, key, bytes })
    }
}
