//! Builds of a problem's own C++ programs that are ready sooner, and behave the same. If one fails, the usual build follows.

use std::path::Path;

use super::missing_header::NAME as ALL_HEADERS;
use crate::language::Language;
use crate::source::PreparedSource;

const FOLDER: &str = "assize_quick";
/// What most contest programs use of `<bits/stdc++.h>`. These take half as long to read. A program that needs another does not compile.
const COMMON_HEADERS: &str = "algorithm array bitset cassert cctype cfloat climits cmath cstdint cstdio cstdlib cstring \
    ctime deque functional iomanip iostream limits list map numeric queue set sstream stack string tuple unordered_map \
    unordered_set utility vector";

/// `prepared` with fewer headers, and with the language's quick flags if it uses testlib. `None` if neither applies.
pub(super) fn copy(language: &Language, prepared: &PreparedSource) -> Option<PreparedSource> {
    let uses_testlib = prepared.files.keys().any(|path| path.ends_with("testlib.h"));
    let main = String::from_utf8_lossy(prepared.files.get(&prepared.main)?);
    let uses_all = main.contains(ALL_HEADERS) && !prepared.files.keys().any(|path| path.ends_with(ALL_HEADERS));
    if language.quick.0.is_empty() || !(uses_testlib || uses_all) {
        return None;
    }
    let mut copy = prepared.clone();
    if uses_all {
        let text = String::from_iter(COMMON_HEADERS.split(' ').map(|name| format!("#include <{name}>\n")));
        copy.files.insert(Path::new(FOLDER).join(ALL_HEADERS), text.into());
        copy.flags.push(format!("-I{FOLDER}"));
    }
    if uses_testlib {
        copy.flags.extend_from_slice(&language.quick.0);
    }
    Some(copy)
}
