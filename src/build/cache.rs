//! Folders of build results on disk, each under the hash of all that went into it.
//!
//! An entry appears by one rename and never changes. Whoever uses it holds a shared lock on its seal,
//! and only an entry that nobody holds is evicted. Programs get to read their own entry and nothing else.

use std::collections::HashMap;
use std::fs::{self, DirBuilder, File};
use std::io::{self, Read};
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use parking_lot::Mutex;
use tempfile::TempDir;
use walkdir::WalkDir;

use crate::error::BuildError;
use crate::files::{Fingerprint, dirs};
use crate::limits::{GIB, KIB, parse_size};

/// Room for a few precompiled headers and some hundreds of static executables.
const DEFAULT_BOUND: u64 = 2 * GIB;
/// The cache is swept each time that this part of its bound has been added.
const SWEEPS_PER_FILL: u64 = 16;
/// What an entry costs beside its files' bytes.
const ENTRY_OVERHEAD: u64 = 32 * KIB;
/// A draft of this age was left by a process that was killed.
const ABANDONED: Duration = Duration::from_secs(3600);
const NOTE_LIFE: Duration = Duration::from_secs(30 * 24 * 3600);
/// Holds the size and the checksum of an entry's files. Its own time is that of the last use.
const SEAL: &str = "seal";
const FILES: &str = "files";

/// The start of a key: some settings, and our version, since another may lay out an entry differently.
pub(super) fn key(settings: impl std::fmt::Debug) -> Fingerprint {
    Fingerprint::default().with(env!("CARGO_PKG_VERSION")).with(format!("{settings:?}"))
}

#[derive(Debug)]
pub(crate) struct Cache {
    /// A lock for each piece of work that is under way in this process.
    under_way: Mutex<HashMap<String, Arc<Mutex<()>>>>,
    root: PathBuf,
    bound: u64,
    /// Stands in for a default folder that cannot be written to.
    _temporary: Option<TempDir>,
}

/// An entry, safe from eviction for as long as this lives.
#[derive(Debug)]
pub(super) struct CacheEntry {
    pub(super) folder: PathBuf,
    _seal: File,
}

impl Cache {
    pub(crate) fn open() -> Result<Self, BuildError> {
        let bound = match std::env::var("ASSIZE_CACHE_SIZE") {
            Ok(size) if !size.is_empty() => {
                parse_size(&size).map_err(io::Error::other).map_err(BuildError::at("ASSIZE_CACHE_SIZE".as_ref()))?
            }
            _ => DEFAULT_BOUND,
        };
        if let Some(chosen) = dirs::variable("ASSIZE_CACHE_DIR") {
            return Self::at(&chosen, bound).map_err(BuildError::at(&chosen));
        }
        if let Some(Ok(cache)) = dirs::cache().map(|folder| Self::at(&folder, bound)) {
            return Ok(cache);
        }
        let temporary =
            |folder: TempDir| Self::at(folder.path(), bound).map(|c| Self { _temporary: Some(folder), ..c });
        TempDir::with_prefix("assize-cache-").and_then(temporary).map_err(BuildError::at(&std::env::temp_dir()))
    }

    pub(super) fn at(folder: &Path, bound: u64) -> io::Result<Self> {
        Self::with_root(&folder.join("builds"), bound)
    }

    /// Another cache of the same bound, in a folder beside this one's.
    pub(super) fn sibling(&self, name: &str) -> io::Result<Self> {
        Self::with_root(&self.root.with_file_name(name), self.bound)
    }

    fn with_root(root: &Path, bound: u64) -> io::Result<Self> {
        DirBuilder::new().recursive(true).mode(0o700).create(root)?;
        rustix::fs::access(root, rustix::fs::Access::WRITE_OK)?;
        Ok(Self { root: root.canonicalize()?, bound, under_way: Mutex::default(), _temporary: None })
    }

    /// Runs `work` once no other thread is doing the work of this name.
    pub(super) fn one_at_a_time<T>(&self, name: &str, work: impl FnOnce() -> T) -> T {
        let turn = Arc::clone(self.under_way.lock().entry(name.to_owned()).or_default());
        let held = turn.lock();
        let result = work();
        drop(held);
        drop(turn);
        self.under_way.lock().retain(|_, turn| Arc::strong_count(turn) > 1);
        result
    }

    pub(super) fn is_under_way(&self, name: &str) -> bool {
        self.under_way.lock().contains_key(name)
    }

    pub(super) fn root(&self) -> &Path {
        &self.root
    }

    /// The place for a small file that may vanish at any time.
    pub(super) fn note(&self, name: &str) -> PathBuf {
        self.root.join(format!("note-{name}"))
    }

    pub(super) fn has(&self, key: &str) -> bool {
        self.root.join(key).exists()
    }

    /// Where the files of the entry under `key` are, or will be.
    pub(super) fn folder_of(&self, key: &str) -> PathBuf {
        self.root.join(key).join(FILES)
    }

    /// The entry under `key`, unless it is absent or damaged.
    pub(super) fn get(&self, key: &str) -> Option<CacheEntry> {
        let seal = File::open(self.root.join(key).join(SEAL)).ok()?;
        // Some network file systems have no locks. There, only being recent protects an entry.
        let _ = seal.lock_shared();
        let _ = seal.set_modified(SystemTime::now());
        let folder = self.folder_of(key);
        (io::read_to_string(&seal).ok()? == seal_of(&folder).ok()?).then_some(CacheEntry { folder, _seal: seal })
    }

    /// Makes the entry under `key` from what `fill` puts in an empty folder, unless another process is quicker.
    pub(super) fn put(&self, key: &str, fill: impl FnOnce(&Path) -> io::Result<()>) -> Result<CacheEntry, BuildError> {
        let entry = self.insert(key, fill)?;
        if self.is_sweep_due() {
            self.sweep(Duration::ZERO);
        }
        Ok(entry)
    }

    /// As [`Self::put`], without making room.
    pub(super) fn insert(
        &self,
        key: &str,
        fill: impl FnOnce(&Path) -> io::Result<()>,
    ) -> Result<CacheEntry, BuildError> {
        let put = || {
            let draft = TempDir::with_prefix_in("draft-", &self.root)?;
            let files = draft.path().join(FILES);
            fs::create_dir(&files)?;
            fill(&files)?;
            fs::write(draft.path().join(SEAL), seal_of(&files)?)?;
            let bytes = sealed_size(draft.path()).unwrap_or(0);
            let seal = File::open(draft.path().join(SEAL))?;
            let _ = seal.lock_shared();
            let place = self.root.join(key);
            if fs::rename(draft.path(), &place).is_err() {
                if let Some(theirs) = self.get(key) {
                    return Ok(theirs);
                }
                self.discard(&place);
                if let Err(error) = fs::rename(draft.path(), &place) {
                    return self.get(key).ok_or(error);
                }
            }
            self.tally("added", bytes + ENTRY_OVERHEAD);
            Ok(CacheEntry { folder: self.folder_of(key), _seal: seal })
        };
        put().map_err(BuildError::at(&self.root))
    }

    /// Adds to a count that is kept between runs, as the length of an empty file. It may miss a step.
    pub(super) fn tally(&self, name: &str, amount: u64) -> u64 {
        let add = |file: File| {
            let total = file.metadata()?.len() + amount;
            file.set_len(total).map(|()| total)
        };
        File::options().append(true).create(true).open(self.note(name)).and_then(add).unwrap_or(amount)
    }

    pub(super) fn is_sweep_due(&self) -> bool {
        self.note("added").metadata().is_ok_and(|added| added.len() >= self.bound / SWEEPS_PER_FILL)
    }

    /// Evicts the entries that have gone unused the longest, and for at least `least_age`, until there is room up to
    /// the next sweep.
    pub(super) fn sweep(&self, least_age: Duration) {
        let _ = fs::remove_file(self.note("added"));
        let mut entries = Vec::new();
        for place in fs::read_dir(&self.root).into_iter().flatten().flatten() {
            let (name, place) = (place.file_name().to_string_lossy().into_owned(), place.path());
            let age = |path: &Path| path.metadata().ok()?.modified().ok()?.elapsed().ok();
            if name.starts_with("draft-") && age(&place).is_some_and(|age| age > ABANDONED) {
                let _ = fs::remove_dir_all(place);
            } else if name.starts_with("note-") && age(&place).is_some_and(|age| age > NOTE_LIFE) {
                let _ = fs::remove_file(place);
            } else if let Some(key) = u128::from_str_radix(&name, 16).ok().filter(|_| name.len() == 32) {
                // There may be tens of thousands, so no path is kept.
                entries.push((age(&place.join(SEAL)), sealed_size(&place).unwrap_or(0) + ENTRY_OVERHEAD, key));
            }
        }
        entries.sort_unstable();
        let mut total: u64 = entries.iter().map(|(_, bytes, _)| bytes).sum();
        while total > self.bound - self.bound / SWEEPS_PER_FILL
            && let Some((age, bytes, key)) = entries.pop()
            && age.unwrap_or_default() >= least_age
        {
            let place = self.root.join(format!("{key:032x}"));
            let seal = File::options().write(true).open(place.join(SEAL));
            if !seal.as_ref().is_ok_and(|seal| matches!(seal.try_lock(), Err(fs::TryLockError::WouldBlock))) {
                self.discard(&place);
                total -= bytes;
            }
        }
    }

    /// Moves an entry away first, so that nobody finds half of it.
    fn discard(&self, place: &Path) {
        if let Ok(bin) = TempDir::with_prefix_in("draft-", &self.root) {
            let _ = fs::rename(place, bin.path().join("old"));
        }
    }
}

fn sealed_size(place: &Path) -> Option<u64> {
    fs::read_to_string(place.join(SEAL)).ok()?.split(' ').next()?.parse().ok()
}

/// A CRC is enough to notice damage, and quick enough to take at each use of a precompiled header.
fn seal_of(folder: &Path) -> io::Result<String> {
    let (mut bytes, mut checksum, mut buffer) = (0, crc32fast::Hasher::new(), vec![0; 1 << 16]);
    for entry in WalkDir::new(folder).sort_by_file_name() {
        let entry = entry?;
        if entry.file_type().is_file() {
            let mut file = File::open(entry.path())?;
            checksum.update(entry.file_name().as_encoded_bytes());
            checksum.update(&(file.metadata()?.mode() & 0o100).to_le_bytes());
            while let length @ 1.. = file.read(&mut buffer)? {
                checksum.update(&buffer[..length]);
                bytes += length;
            }
        }
    }
    Ok(format!("{bytes} {:08x}", checksum.finalize()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn put(cache: &Cache, name: &str, content: &[u8]) -> (String, CacheEntry) {
        let key = key(name).hex();
        let entry = cache.put(&key, |folder| fs::write(folder.join("f"), content)).unwrap();
        (key, entry)
    }

    #[test]
    fn the_bound_holds_and_spares_what_is_in_use() {
        let folder = TempDir::new().unwrap();
        let cache = Cache::at(folder.path(), 1024 * KIB).unwrap();
        let (_, held) = put(&cache, "held", b"held");
        let keys: Vec<_> = (0..30).map(|n| put(&cache, &n.to_string(), &[0; 100_000]).0).collect();
        let sizes = WalkDir::new(folder.path()).into_iter().map(|entry| entry.unwrap().metadata().unwrap());
        assert!(sizes.filter(|file| file.is_file()).map(|file| file.len()).sum::<u64>() <= 1024 * KIB);
        assert!(cache.get(&keys[0]).is_none() && cache.get(&keys[29]).is_some());
        assert_eq!(fs::read(held.folder.join("f")).unwrap(), b"held");
    }

    #[test]
    fn the_first_writer_wins_and_a_damaged_entry_is_replaced() {
        let folder = TempDir::new().unwrap();
        let cache = Cache::at(folder.path(), GIB).unwrap();
        let (key, first) = put(&cache, "a", b"one");
        assert_eq!(fs::read(put(&cache, "a", b"two").1.folder.join("f")).unwrap(), b"one");
        fs::write(first.folder.join("f"), "ONE").unwrap();
        assert!(cache.get(&key).is_none());
        assert_eq!(fs::read(put(&cache, "a", b"three").1.folder.join("f")).unwrap(), b"three");
    }
}
