//! Folders made once and found again by a hash of all that made them. Several judges may share it.
//!
//! An entry is filled as a draft and renamed into place, so none is ever half-written.
//! Whoever uses an entry or a draft holds a lock on it, and only unlocked ones are removed.
//! Each entry is sealed with the sizes and times of its files, and one whose seal is broken is made again.

use std::fs::{self, DirBuilder, File};
use std::io::{self, Read, Seek, Write};
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::SystemTime;

use anyhow::{Context, Result, anyhow};
use bytesize::ByteSize;
use etcetera::BaseStrategy;
use walkdir::WalkDir;

use super::archive::NamedFile;
use super::{random_name, stamp};

const DEFAULT_SIZE_LIMIT: u64 = 2 * super::GIB;
const BLOCK: u64 = 4096;
// Names of our own, since `MINOS_CACHE` may be a folder that holds other things.
const ENTRIES: &str = "minos-entries";
const DRAFTS: &str = "minos-drafts";
const LEDGER: &str = "minos-size";
const SALT: &str = "minos-salt";
const SALT_LENGTH: usize = 32;
/// The file in each entry that holds its seal.
pub const SEAL: &str = ".minos-seal";

/// A hash of everything that goes into an entry.
#[derive(Clone, Default)]
pub struct Key(blake3::Hasher);

impl Key {
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds one part. Its length goes in too, so that parts cannot run together.
    pub fn with(mut self, part: impl AsRef<[u8]>) -> Self {
        let part = part.as_ref();
        self.0.update(&(part.len() as u64).to_le_bytes()).update(part);
        self
    }

    pub fn with_all<P: AsRef<[u8]>>(self, parts: impl IntoIterator<Item = P>) -> Self {
        let parts = parts.into_iter().fold(Key::new(), Key::with);
        self.with(parts.hex())
    }

    /// Adds each file's name and contents.
    pub fn with_files(self, files: &[NamedFile]) -> Self {
        files.iter().fold(self, |key, file| key.with(&file.name).with(&file.bytes))
    }

    pub fn hex(&self) -> String {
        self.0.finalize().to_hex()[..32].to_owned()
    }
}

/// The BLAKE3 hash of a file's contents.
pub fn hash_file(path: &Path) -> Result<String> {
    let mut hasher = blake3::Hasher::new();
    hasher.update_reader(super::open(path)?).map_err(|cause| super::unreadable(path, &cause))?;
    Ok(hasher.finalize().to_hex().to_string())
}

/// A finished folder in the cache, which stays there while this value or a clone lives.
#[derive(Clone, Debug)]
pub struct Entry {
    path: PathBuf,
    seal: String,
    _in_use: Arc<File>,
}

impl Entry {
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether its files are still the ones that were there when it was opened.
    pub fn is_intact(&self) -> bool {
        seal_of(&self.path).is_ok_and(|seal| seal == self.seal)
    }
}

fn seal_of(folder: &Path) -> io::Result<String> {
    let mut key = Key::new();
    for entry in WalkDir::new(folder).sort_by(|a, b| a.path().as_os_str().cmp(b.path().as_os_str())) {
        let entry = entry?;
        if !entry.file_type().is_dir() && entry.file_name() != SEAL {
            let name = entry.path().strip_prefix(folder).unwrap_or(entry.path());
            key = key
                .with(name.as_os_str().as_encoded_bytes())
                .with(stamp::of(&entry.path().symlink_metadata()?));
        }
    }
    Ok(key.hex())
}

#[derive(Clone, Debug)]
pub struct Cache {
    root: PathBuf,
    size_limit: u64,
    /// A secret that goes into every name. Under Landlock a program can `stat` any path that it can work out.
    salt: String,
}

impl Cache {
    /// The cache in `MINOS_CACHE` or the user's cache folder, as large as `MINOS_CACHE_SIZE` allows.
    pub fn open() -> Result<Self> {
        // One salt for the life of the process, so that a deleted entry comes back at the same path.
        static OPEN: OnceLock<Cache> = OnceLock::new();
        match OPEN.get() {
            Some(cache) => Ok(cache.clone()),
            None => Self::from_environment().map(|cache| OPEN.get_or_init(|| cache).clone()),
        }
    }

    fn from_environment() -> Result<Self> {
        let root = match std::env::var_os("MINOS_CACHE").filter(|path| !path.is_empty()) {
            Some(path) => PathBuf::from(path),
            None => etcetera::choose_base_strategy()
                .context("no home folder for the cache; set MINOS_CACHE to a folder")?
                .cache_dir()
                .join("minos"),
        };
        let size_limit = match std::env::var("MINOS_CACHE_SIZE") {
            Ok(size) => size
                .parse::<ByteSize>()
                .map_err(|_| anyhow!("MINOS_CACHE_SIZE: `{size}` is not a size; write one like 2GiB"))?
                .as_u64(),
            Err(_) => DEFAULT_SIZE_LIMIT,
        };
        Self::at(&root, size_limit).map_err(|cause| unwritable(&root, &cause))
    }

    fn at(root: &Path, size_limit: u64) -> io::Result<Self> {
        let cache = Self { root: root.to_owned(), size_limit, salt: random_name() };
        Ok(Self { salt: cache.set_up()?, root: root.canonicalize()?, size_limit })
    }

    /// Makes what is missing of the folders and the salt, and returns the stored salt.
    fn set_up(&self) -> io::Result<String> {
        // The folders are private, because they hold answers and students' programs.
        for folder in [ENTRIES, DRAFTS] {
            DirBuilder::new().recursive(true).mode(0o700).create(self.root.join(folder))?;
        }
        let mut file = open_locked(&self.root.join(SALT))?;
        let mut stored = Vec::new();
        file.read_to_end(&mut stored)?;
        if stored.len() == SALT_LENGTH {
            return Ok(String::from_utf8_lossy(&stored).into_owned());
        }
        file.set_len(0).and_then(|()| file.rewind()).and_then(|()| file.write_all(self.salt.as_bytes()))?;
        Ok(self.salt.clone())
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    fn path_of(&self, kind: &str, key: &Key) -> PathBuf {
        self.root.join(ENTRIES).join(format!("{kind}-{}", self.name_of(key)))
    }

    fn name_of(&self, key: &Key) -> String {
        key.clone().with(&self.salt).hex()
    }

    pub fn get(&self, kind: &str, key: &Key) -> Option<Entry> {
        let path = self.path_of(kind, key);
        let folder = File::open(&path).ok()?;
        folder.lock_shared().ok()?;
        // It may have been trimmed away between the opening and the locking.
        if fs::metadata(&path).ok()?.ino() != folder.metadata().ok()?.ino() {
            return None;
        }
        let seal = fs::read_to_string(path.join(SEAL)).ok()?;
        // The time only orders entries for trimming.
        let _ = folder.set_modified(SystemTime::now());
        Some(Entry { path, seal, _in_use: Arc::new(folder) }).filter(Entry::is_intact)
    }

    /// The entry for `key`, which `fill` makes in an empty folder if it is not there yet.
    /// That folder is renamed afterwards. Nothing is kept if `fill` fails.
    pub fn get_or_make(
        &self,
        kind: &str,
        key: &Key,
        fill: impl FnOnce(&Path) -> Result<()>,
    ) -> Result<Entry> {
        if let Some(entry) = self.get(kind, key) {
            return Ok(entry);
        }
        let fault = |cause: io::Error| unwritable(&self.root, &cause);
        let _turn = self.set_up().and_then(|_| self.wait_for_turn(key)).map_err(fault)?;
        if let Some(entry) = self.get(kind, key) {
            return Ok(entry);
        }
        let draft = self.scratch()?;
        fill(draft.path())?;
        let (path, seal) = (self.path_of(kind, key), seal_of(draft.path()).map_err(fault)?);
        fs::write(draft.path().join(SEAL), &seal).map_err(fault)?;
        if let Some(entry) = self.get(kind, key) {
            return Ok(entry);
        }
        // A damaged entry makes way, and is swept up with the abandoned drafts.
        let _ = fs::rename(&path, self.root.join(DRAFTS).join(random_name()));
        if let Err(cause) = fs::rename(draft.path(), &path) {
            return self.get(kind, key).ok_or_else(|| fault(cause));
        }
        self.account_for(size_of(&path)).map_err(fault)?;
        Ok(Entry { path, seal, _in_use: Arc::new(draft.in_use) })
    }

    /// A private folder that goes when the value does, or at a later run if this one is killed.
    pub fn scratch(&self) -> Result<Scratch> {
        let make = || {
            let drafts = self.root.join(DRAFTS);
            if !drafts.exists() {
                self.set_up()?;
            }
            let _ledger = self.ledger()?;
            for abandoned in fs::read_dir(&drafts)? {
                remove_unless_locked(&abandoned?.path(), &drafts);
            }
            let folder = tempfile::Builder::new().prefix(&random_name()).tempdir_in(&drafts)?;
            let in_use = File::open(folder.path())?;
            in_use.lock_shared()?;
            Ok(Scratch { folder, in_use })
        };
        make().map_err(|cause: io::Error| unwritable(&self.root, &cause))
    }

    /// A file with no name, on the cache's disk.
    pub fn temporary_file(&self) -> Result<File> {
        let file = self.set_up().and_then(|_| tempfile::tempfile_in(self.root.join(DRAFTS)));
        file.map_err(|cause| unwritable(&self.root, &cause))
    }

    /// Keeps two makers from doing the same work. Losing this lock to a sweep costs only time.
    fn wait_for_turn(&self, key: &Key) -> io::Result<File> {
        let turn = File::create(self.root.join(DRAFTS).join(self.name_of(key)))?;
        turn.lock()?;
        Ok(turn)
    }

    /// The locked file that holds the total size, so that adding an entry needs no scan.
    fn ledger(&self) -> io::Result<File> {
        open_locked(&self.root.join(LEDGER))
    }

    fn account_for(&self, added: u64) -> io::Result<()> {
        let mut ledger = self.ledger()?;
        let mut recorded = String::new();
        ledger.read_to_string(&mut recorded)?;
        let total = match recorded.trim().parse::<u64>() {
            Ok(total) if total + added <= self.size_limit => total + added,
            _ => self.trim()?,
        };
        ledger.rewind()?;
        ledger.write_all(format!("{total:20}\n").as_bytes())
    }

    /// Removes the entries longest unused until a quarter of the limit is free; returns the size left.
    fn trim(&self) -> io::Result<u64> {
        let mut entries = Vec::new();
        for entry in fs::read_dir(self.root.join(ENTRIES))? {
            let entry = entry?;
            entries.push((entry.metadata()?.modified()?, size_of(&entry.path()), entry.path()));
        }
        entries.sort();
        let mut total: u64 = entries.iter().map(|(_, size, _)| size).sum();
        for (_, size, path) in entries {
            if total > self.size_limit / 4 * 3 && remove_unless_locked(&path, &self.root.join(DRAFTS)) {
                total -= size;
            }
        }
        Ok(total)
    }
}

pub struct Scratch {
    folder: tempfile::TempDir,
    in_use: File,
}

impl Scratch {
    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}

fn open_locked(path: &Path) -> io::Result<File> {
    let file = File::options().read(true).write(true).create(true).truncate(false).mode(0o600).open(path)?;
    file.lock()?;
    Ok(file)
}

fn remove_unless_locked(path: &Path, drafts: &Path) -> bool {
    let Some(_lock) = File::open(path).ok().filter(|file| file.try_lock().is_ok()) else {
        return false;
    };
    // It moves out first, so that a kill cannot leave half an entry behind.
    let doomed = drafts.join(path.file_name().unwrap_or_default());
    fs::rename(path, &doomed)
        .and_then(|()| fs::remove_file(&doomed).or_else(|_| fs::remove_dir_all(&doomed)))
        .is_ok()
}

fn size_of(folder: &Path) -> u64 {
    WalkDir::new(folder)
        .into_iter()
        .flatten()
        .flat_map(|entry| entry.metadata())
        .map(|file| file.len().next_multiple_of(BLOCK))
        .sum()
}

fn unwritable(root: &Path, cause: &io::Error) -> anyhow::Error {
    anyhow!(
        "{}: the cache cannot be written: {cause}; make room, or set MINOS_CACHE to another folder",
        root.display()
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::files::MIB;

    fn add(cache: &Cache, name: &str) -> Entry {
        let fill = |folder: &Path| Ok(fs::write(folder.join("data"), vec![1; MIB as usize])?);
        cache.get_or_make("test", &Key::new().with(name), fill).unwrap()
    }

    #[test]
    fn trimming_keeps_to_the_limit_and_spares_entries_in_use() {
        let root = tempfile::tempdir().unwrap();
        let cache = Cache::at(root.path(), 4 * MIB).unwrap();
        let held = add(&cache, "held");
        for number in 0..10 {
            add(&cache, &number.to_string());
        }
        assert!(held.path().join("data").exists());
        assert!(cache.get("test", &Key::new().with("0")).is_none());
        assert!(size_of(&root.path().join(ENTRIES)) <= 4 * MIB);
    }

    #[test]
    fn a_failed_or_abandoned_draft_leaves_nothing() {
        let root = tempfile::tempdir().unwrap();
        let cache = Cache::at(root.path(), MIB).unwrap();
        let abandoned = root.path().join(DRAFTS).join("abandoned");
        fs::create_dir_all(abandoned.join("half")).unwrap();
        assert!(cache.get_or_make("test", &Key::new(), |_| Err(anyhow!("failed"))).is_err());
        assert!(cache.get("test", &Key::new()).is_none());
        assert!(!abandoned.exists());
    }

    #[test]
    fn a_damaged_or_deleted_entry_is_made_again_at_its_path() {
        let root = tempfile::tempdir().unwrap();
        let cache = Cache::at(&root.path().join("cache"), 9 * MIB).unwrap();
        let damages: [fn(&Path) -> io::Result<()>; 4] = [
            |entry| fs::write(entry.join("data"), "cut"),
            |entry| fs::remove_file(entry.join("data")),
            |entry| fs::write(entry.join("stray"), ""),
            |entry| fs::remove_dir_all(entry.join("../..").canonicalize()?),
        ];
        for damage in damages {
            let held = add(&cache, "a");
            damage(held.path()).unwrap();
            assert!(!held.is_intact());
            assert!(add(&cache, "a").is_intact());
            assert_eq!(fs::read(held.path().join("data")).unwrap().len() as u64, MIB);
        }
    }

    #[test]
    fn two_caches_name_one_entry_differently() {
        let name = || {
            let root = tempfile::tempdir().unwrap();
            crate::files::name_of(add(&Cache::at(root.path(), MIB).unwrap(), "a").path())
        };
        assert_ne!(name(), name());
    }

    #[test]
    fn parts_of_a_key_do_not_run_together() {
        assert_ne!(Key::new().with("ab").with("c").hex(), Key::new().with("a").with("bc").hex());
    }
}
