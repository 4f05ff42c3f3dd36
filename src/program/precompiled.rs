//! Precompiles `<bits/stdc++.h>`, once enough programs have asked for it.

use super::Workshop;
use super::cache::Entry;
use super::compiler::Job;
use super::draft::{Draft, Files};
use super::workshop::Kit;

const HEADER: &str = "bits/stdc++.h";
/// Precompiling costs about as much as it saves in three builds, so the first two go without.
const PAYS_FROM: u64 = 3;

impl Workshop {
    /// A folder to search for headers first, if that speeds up building `draft` with `flags`.
    pub(super) fn precompiled(&self, kit: &Kit, draft: &Draft, flags: &[String]) -> Option<Entry> {
        if kit.language.precompile.0.is_empty() || !draft.starts_with_include(HEADER) {
            return None;
        }
        // A compiler that cannot use the result reads this, and goes on to the real header.
        let files = Files::from([(HEADER.into(), format!("#include_next <{HEADER}>\n").into_bytes())]);
        let header = Draft { main: HEADER.into(), ..Draft::default() };
        let command = kit.compiler(&kit.language.precompile, &header, flags);
        let job = Job { files: &files, command, stamp: &kit.toolchain.stamp };
        let key = self.key_of(&job);
        self.cache().get(&key).or_else(|| {
            // Only one build pays for it, and the others do not wait. It is tried again after an eviction.
            let is_due = self.cache().tally(&key, 1).is_multiple_of(PAYS_FROM) && !self.is_under_way(&key);
            is_due.then(|| self.compile(&job, |_| {}).ok()?.ok())?
        })
    }
}
