//! The problems in the database. Each is kept as its folder, its tests as they are judged and its time
//! limit, and is always judged from that copy.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::config::ProblemData;
use super::store::Store;
use super::{Column, Config, ContestProblem, Refusal, problems};
use crate::files::cache::Key;
use crate::files::{self, MIB, archive};
use crate::judge::Snapshot;
use crate::problem::{self, TimeLimit};
use crate::queue::Queue;

const CHUNK: u64 = MIB;
/// How much is written under one lock, so that submissions go on meanwhile.
const BATCH: usize = 8 << 20;
/// Each one that is open holds a few files open.
const OPEN_PROBLEMS: usize = 48;
const FOLDER: &str = "problem";
/// The only hidden file that a package reader looks at.
const TIME_LIMIT_FILE: &str = ".timelimit";

/// A file, as the hashes of its parts.
type Chunks = Vec<String>;

#[derive(Serialize, Deserialize)]
pub(super) struct Manifest {
    name: String,
    title: String,
    seed: String,
    time_limit: Duration,
    /// A folder's name ends in a slash.
    files: BTreeMap<String, Chunks>,
    /// Each test's input and answer, by its name.
    tests: BTreeMap<String, [Chunks; 2]>,
}

pub struct Library {
    store: Arc<Store>,
    machines: Queue,
    /// What is never copied, though it may lie in a problem's folder.
    private: Vec<PathBuf>,
    open: Mutex<HashMap<String, (Arc<ContestProblem>, Instant)>>,
}

impl Library {
    pub(super) fn new(store: Arc<Store>, machines: Queue, private: &[&Path]) -> Self {
        let private = private.iter().filter_map(|path| path.canonicalize().ok()).collect();
        Self { store, machines, private, open: Mutex::default() }
    }

    /// Checks a problem, makes its tests, and stores it.
    pub(super) fn add(&self, path: &Path, seed: Option<&str>) -> Result<Column> {
        let mut problem = problem::load(path)?;
        problem.ensure_complete()?;
        if seed.is_some_and(|seed| problem.reseed(seed).is_err()) {
            tracing::warn!(
                "{}: no test is generated from a seed, so --seed leaves it as it is",
                problem.name
            );
        }
        let place = || path.display().to_string();
        let snapshot = self.machines.judge().snapshot(problem, &|_| ()).with_context(place)?;
        let manifest = self.store_files(&snapshot)?;
        let version = Key::new().with(serde_json::to_vec(&manifest)?).hex();
        self.store.write().add_manifest(&version, &manifest)?;
        let problem = snapshot.problem();
        // The cases of a suite have no data, so its snapshot stands for them.
        let tests = BTreeSet::from_iter(manifest.tests.values()).into_iter().flatten().flatten();
        let fingerprint =
            if problem.kind.suite().is_some() { snapshot.name() } else { Key::new().with_all(tests).hex() };
        let data = ProblemData {
            version,
            snapshot: snapshot.name(),
            fingerprint,
            time_limit: snapshot.time_limit,
            memory: problem.limits.memory,
            tests: problem.tests.len(),
        };
        let column = Column {
            id: problems::id_for(&problem.name),
            title: problem.title.clone(),
            max_score: problem.max_score(),
            data: Some(data),
            path: Some(path.to_owned()),
            ..Column::default()
        };
        self.get(&column).with_context(place)?;
        Ok(column)
    }

    fn store_files(&self, snapshot: &Snapshot) -> Result<Manifest> {
        let (problem, mut writer) =
            (snapshot.original(), Writer { store: &self.store, batch: HashMap::new(), size: 0 });
        let root = problem.root.canonicalize()?;
        let is_own = |entry: &walkdir::DirEntry| {
            let name = entry.file_name().to_string_lossy();
            let is_inside = |real: PathBuf| real.starts_with(&root) && !self.private.contains(&real);
            (name == TIME_LIMIT_FILE || !files::is_ignored(&name))
                && entry.path().canonicalize().is_ok_and(is_inside)
        };
        let mut files = BTreeMap::new();
        // A broken or circular link is nothing that the problem uses, or it would not have loaded.
        for entry in
            WalkDir::new(&root).follow_links(true).min_depth(1).into_iter().filter_entry(is_own).flatten()
        {
            let name = files::relative(entry.path(), &root);
            if entry.file_type().is_dir() {
                files.insert(name + "/", Vec::new());
            } else if entry.file_type().is_file() {
                files.insert(name, writer.add(files::open(entry.path())?)?);
            }
        }
        let mut tests = BTreeMap::new();
        for (test, case) in snapshot.problem().tests.iter().zip(&*snapshot.cases) {
            tests.insert(
                test.name.clone(),
                [writer.add(case.input.open()?)?, writer.add(case.answer.open()?)?],
            );
        }
        ensure!(tests.len() == snapshot.cases.len(), "{}: two tests have one name; rename one", problem.name);
        writer.flush()?;
        let (name, title, seed) = (problem.name.clone(), problem.title.clone(), problem.seed.clone());
        Ok(Manifest { name, title, seed, time_limit: snapshot.time_limit, files, tests })
    }

    /// May have to unpack it, and to build its checker.
    pub fn get(&self, column: &Column) -> Result<Arc<ContestProblem>> {
        let missing =
            || format!("this server has no data for problem {}; an admin can add it again", column.label);
        let version = &column.data.as_ref().ok_or_else(|| Refusal::Invalid(missing()))?.version;
        let known = self.open.lock().get(version).map(|(problem, _)| Arc::clone(problem));
        let problem = match known.filter(|it| it.is_intact()) {
            Some(problem) => problem,
            None => Arc::new(self.restore(version)?),
        };
        let mut open = self.open.lock();
        open.insert(version.clone(), (Arc::clone(&problem), Instant::now()));
        if open.len() > OPEN_PROBLEMS {
            let oldest = open.values().map(|(_, used)| *used).min();
            open.retain(|_, (_, used)| Some(*used) != oldest);
        }
        Ok(problem)
    }

    fn restore(&self, version: &str) -> Result<ContestProblem> {
        let manifest = self.store.read().manifest(version)?;
        // A test that is one of the problem's own files needs no second copy.
        let mut places: HashMap<&Chunks, String> = HashMap::new();
        for (name, chunks) in manifest.files.iter().filter(|(name, _)| !name.ends_with('/')) {
            places.insert(chunks, format!("{FOLDER}/{name}"));
        }
        let mut made = Vec::new();
        for chunks in manifest.tests.values().flatten() {
            places.entry(chunks).or_insert_with(|| {
                made.push((format!("tests/{}", made.len()), chunks));
                made[made.len() - 1].0.clone()
            });
        }
        let entry =
            self.machines.judge().cache().get_or_make("stored", &Key::new().with(version), |folder| {
                let own = manifest.files.iter().map(|(name, chunks)| (format!("{FOLDER}/{name}"), chunks));
                own.chain(made).try_for_each(|(name, chunks)| self.unpack(folder, &name, chunks))
            })?;
        let mut problem = problem::load(&entry.path().join(FOLDER))?;
        (problem.name, problem.title, problem.seed) =
            (manifest.name.clone(), manifest.title.clone(), manifest.seed.clone());
        problem.limits.time = TimeLimit::Given(manifest.time_limit);
        for test in &mut problem.tests {
            let stored = manifest
                .tests
                .get(&test.name)
                .with_context(|| format!("test {} is not stored", test.name))?;
            [test.input, test.answer] =
                stored.each_ref().map(|chunks| Some(entry.path().join(&places[chunks])));
        }
        ContestProblem::new(self.machines.snapshot(problem, &|_| ())?, entry)
    }

    fn unpack(&self, folder: &Path, name: &str, chunks: &Chunks) -> Result<()> {
        let path = folder.join(archive::safe_name(name.trim_end_matches('/'))?);
        if name.ends_with('/') {
            return Ok(fs::create_dir_all(path)?);
        }
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        let mut file = File::create(path)?;
        for hash in chunks {
            let bytes = self.store.read().chunk(hash)?;
            ensure!(hash_of(&bytes) == *hash, "{name}: is damaged in the database; restore a backup");
            file.write_all(&bytes)?;
        }
        Ok(())
    }

    /// Deletes the versions that no contest has any more. Nothing may be added meanwhile.
    pub(super) fn keep_only(&self, configs: &[Arc<Config>]) -> Result<()> {
        let data = configs.iter().flat_map(|it| &it.columns).filter_map(|it| it.data.as_ref());
        let used: HashSet<String> = data.map(|it| it.version.clone()).collect();
        let mut database = self.store.write();
        if database.versions()?.is_subset(&used) {
            return Ok(());
        }
        let mut chunks = HashSet::new();
        for version in &used {
            let Manifest { files, tests, .. } = database.manifest(version)?;
            chunks.extend(files.into_values().chain(tests.into_values().flatten()).flatten());
        }
        database.keep_problems(&used, &chunks)
    }
}

fn hash_of(bytes: &[u8]) -> String {
    blake3::hash(bytes).to_hex().to_string()
}

/// Stores the chunks that the database lacks.
struct Writer<'a> {
    store: &'a Store,
    batch: HashMap<String, Vec<u8>>,
    size: usize,
}

impl Writer<'_> {
    fn add(&mut self, mut file: impl Read) -> Result<Chunks> {
        let mut chunks = Vec::new();
        loop {
            let mut bytes = Vec::new();
            if file.by_ref().take(CHUNK).read_to_end(&mut bytes)? == 0 {
                return Ok(chunks);
            }
            let hash = hash_of(&bytes);
            if !self.store.read().has_chunk(&hash)? {
                self.size += bytes.len();
                self.batch.insert(hash.clone(), bytes);
            }
            chunks.push(hash);
            if self.size >= BATCH {
                self.flush()?;
            }
        }
    }

    fn flush(&mut self) -> Result<()> {
        self.size = 0;
        self.store.write().add_chunks(std::mem::take(&mut self.batch))
    }
}
