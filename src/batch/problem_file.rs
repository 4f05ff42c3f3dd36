//! The file of `--problems`: one problem on each line. Only where each line starts is kept in memory.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Seek};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use super::fields::Fields;
use super::lines;
use crate::files::FileError;

#[derive(Clone, Copy)]
struct ProblemLine {
    number: u64,
    offset: u64,
    length: usize,
}

pub(super) struct ProblemFile {
    pub(super) path: PathBuf,
    file: File,
    /// For each name, its line, and another that has it too.
    named: HashMap<String, (ProblemLine, Option<u64>)>,
    /// For a data set with no ids. Empty if some name is a number.
    in_order: Vec<ProblemLine>,
}

impl ProblemFile {
    pub(super) fn open(path: &Path) -> Result<Self, FileError> {
        let failed = |error| FileError::new(path, error);
        let file = File::open(path).and_then(seekable).map_err(failed)?;
        let (mut named, mut in_order) = (HashMap::<String, _>::new(), Vec::new());
        for line in lines::read(&file) {
            let line = line.map_err(failed)?;
            let at_line = |why| FileError::new(path, format!("line {}: {why}", line.number));
            let text = line.text().map_err(at_line)?;
            let own = ProblemLine { number: line.number, offset: line.offset, length: text.len() };
            for name in Fields::parse(text).map_err(at_line)?.names() {
                let (first, other) = named.entry(name).or_insert((own, None));
                *other = other.or((first.number != own.number).then_some(own.number));
            }
            in_order.push(own);
        }
        if named.keys().any(|name| name.parse::<u64>().is_ok()) {
            in_order = Vec::new();
        }
        Ok(Self { path: path.into(), file, named, in_order })
    }

    /// The line with this name, or else at this place from 0, unless the names are numbers too.
    pub(super) fn find(&self, name: &str) -> Result<Option<String>, String> {
        let line = match self.named.get(name) {
            Some((first, Some(other))) => {
                return Err(format!("lines {} and {other} of {} are both `{name}`", first.number, self.path.display()));
            }
            Some((line, None)) => Some(line),
            None => name.parse().ok().and_then(|place: usize| self.in_order.get(place)),
        };
        let read = |line: &ProblemLine| {
            let mut bytes = vec![0; line.length];
            self.file.read_exact_at(&mut bytes, line.offset)?;
            String::from_utf8(bytes).map_err(io::Error::other)
        };
        line.map(read).transpose().map_err(|error| FileError::new(&self.path, error).to_string())
    }
}

/// The file itself if it is plain UTF-8 on a disk, or else a copy that is.
fn seekable(file: File) -> io::Result<File> {
    let mut start = [0; 3];
    if file.read_at(&mut start, 0).is_ok() && encoding_rs::Encoding::for_bom(&start).is_none() {
        return Ok(file);
    }
    let mut copy = tempfile::tempfile()?;
    io::copy(&mut lines::decoded(file), &mut copy)?;
    copy.rewind().map(|()| copy)
}
