//! The grading folder. Minos replaces a file in it only if it wrote that very content itself.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use crate::class::records::Records;
use crate::files::{self, cache};

/// Marks the folder as Minos's, and holds what a rerun needs.
const STATE: &str = ".minos";
const FORMAT: u32 = 2;
const SETTINGS: &str = "format.toml";

#[derive(Default, Serialize, Deserialize)]
struct Settings {
    format: u32,
    /// Of the private tests, so that no rerun falls back to the public ones.
    seed: Option<String>,
}

pub struct Folder {
    root: PathBuf,
    ledger: Mutex<Ledger>,
    /// Files that the teacher edited, each with the file that has the new contents.
    spared: Mutex<Vec<(String, String)>>,
}

/// A line `HASH NAME` for each file ever written. It is added first, so a kill never disowns a file.
struct Ledger {
    /// Locked for as long as the run lasts.
    file: File,
    lines: HashSet<String>,
}

impl Folder {
    pub fn open(root: &Path) -> Result<Self> {
        let state = root.join(STATE);
        ensure!(
            !root.exists() || state.is_dir() || (root.is_dir() && files::children(root)?.is_empty()),
            "{}: is not a grading folder, and not empty; choose a new folder for --out",
            root.display()
        );
        let unwritable =
            |cause| anyhow!("{}: cannot be written ({cause}); choose another --out", root.display());
        fs::create_dir_all(root).map_err(unwritable)?;
        fs::DirBuilder::new().recursive(true).mode(0o700).create(&state).map_err(unwritable)?;
        let file =
            File::options().append(true).create(true).open(state.join("written")).map_err(unwritable)?;
        ensure!(
            !matches!(file.try_lock(), Err(fs::TryLockError::WouldBlock)),
            "{}: another `minos grade` is using this folder; wait for it to end",
            root.display()
        );
        settings(root)?;
        // Whatever is here, a killed run left.
        let _ = fs::remove_dir_all(state.join("drafts"));
        fs::create_dir_all(state.join("drafts")).map_err(unwritable)?;
        let lines =
            files::text::read(&state.join("written"), files::GIB)?.lines().map(str::to_owned).collect();
        Ok(Self {
            root: root.to_owned(),
            ledger: Mutex::new(Ledger { file, lines }),
            spared: Mutex::default(),
        })
    }

    pub fn seed(&self) -> Result<Option<String>> {
        Ok(settings(&self.root)?.seed)
    }

    pub fn remember_seed(&self, seed: Option<&String>) -> Result<()> {
        let settings = Settings { format: FORMAT, seed: seed.cloned() };
        files::atomic::write(&self.root.join(STATE).join(SETTINGS), toml::to_string(&settings)?)
    }

    /// The file that has what Minos last wrote as `name`, which is another if that one was edited.
    pub fn current(&self, name: &str) -> String {
        self.versions(name).find(|name| self.is_own(name)).unwrap_or_else(|| name.to_owned())
    }

    pub fn records(&self) -> Records {
        Records(self.root.join(STATE).join("records"))
    }

    /// Those of a folder that is only read.
    pub fn records_in(root: &Path) -> Result<Records> {
        ensure!(
            root.join(STATE).is_dir(),
            "{}: is not a grading folder; name the --out of `minos grade`",
            root.display()
        );
        settings(root).map(|_| Records(root.join(STATE).join("records")))
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root.join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> Result<PathBuf> {
        self.write_with(name, |file| Ok(file.write_all(bytes.as_ref())?))
    }

    /// The same, with no warning, for a file that is meant to be edited.
    pub fn write_beside(&self, name: &str, bytes: impl AsRef<[u8]>) -> Result<PathBuf> {
        let path = self.write(name, bytes)?;
        self.spared.lock().retain(|(spared, _)| spared != name);
        Ok(path)
    }

    /// The file, and those that were written beside it.
    pub fn versions(&self, name: &str) -> impl Iterator<Item = String> {
        spares(name).take_while(|name| self.path(name).exists())
    }

    /// Returns the path that has the contents: `grades.new.csv` if `grades.csv` was edited.
    pub fn write_with(
        &self,
        name: &str,
        fill: impl FnOnce(&mut BufWriter<File>) -> Result<()>,
    ) -> Result<PathBuf> {
        let draft = self.root.join(STATE).join("drafts").join(cache::Key::new().with(name).hex());
        let write = || {
            let mut file = BufWriter::new(File::create(&draft)?);
            fill(&mut file)?;
            file.flush()?;
            self.publish(&draft, name)
        };
        let written = write().with_context(|| {
            format!(
                "{}: cannot be written; close it, and check the folder's free space",
                self.path(name).display()
            )
        });
        let _ = fs::remove_file(&draft);
        written
    }

    fn publish(&self, draft: &Path, name: &str) -> Result<PathBuf> {
        let hash = cache::hash_file(draft)?;
        let is_free = |name: &String| self.path(name).symlink_metadata().is_err() || self.is_own(name);
        let target = spares(name).find(is_free).unwrap_or_default();
        let path = self.path(&target);
        if cache::hash_file(&path).ok() != Some(hash.clone()) {
            self.ledger.lock().add(format!("{hash} {target}"))?;
            fs::create_dir_all(path.parent().unwrap_or(&self.root))?;
            fs::rename(draft, &path)?;
        }
        if target != name {
            self.spared.lock().push((name.to_owned(), target));
        }
        Ok(path)
    }

    /// Whether the file is as Minos wrote it.
    pub fn is_own(&self, name: &str) -> bool {
        let path = self.path(name);
        path.is_file()
            && cache::hash_file(&path)
                .is_ok_and(|hash| self.ledger.lock().lines.contains(&format!("{hash} {name}")))
    }

    /// Removes what Minos once wrote, and that is out of date, unless it was edited.
    pub fn remove_own(&self, is_stale: impl Fn(&str) -> bool) {
        let names = |line: &String| line.split_once(' ').map(|(_, name)| name.to_owned());
        let names: HashSet<String> = self.ledger.lock().lines.iter().filter_map(names).collect();
        let spared = self.spared();
        let is_stale = |name: &&String| is_stale(name) && spared.iter().all(|(_, spare)| spare != *name);
        for name in names.iter().filter(is_stale).filter(|name| self.is_own(name)) {
            // One that stays does no harm, and is tried again next time.
            let _ = fs::remove_file(self.path(name));
        }
    }

    pub fn warnings(&self) -> Vec<String> {
        let warn = |(name, spare): &(String, String)| {
            format!("{}: was edited, so it is kept; the current one is {spare}", self.path(name).display())
        };
        self.spared().iter().map(warn).collect()
    }

    fn spared(&self) -> std::collections::BTreeSet<(String, String)> {
        self.spared.lock().iter().cloned().collect()
    }
}

impl Ledger {
    fn add(&mut self, line: String) -> std::io::Result<()> {
        if !self.lines.contains(&line) {
            // The break comes first, in case a full disk cut the last line short.
            self.file.write_all(format!("\n{line}").as_bytes())?;
            self.lines.insert(line);
        }
        Ok(())
    }
}

/// `grades.csv`, `grades.new.csv`, `grades.new2.csv` and so on.
fn spares(name: &str) -> impl Iterator<Item = String> {
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    let marks = std::iter::once("new".into()).chain((2..).map(|number| format!("new{number}")));
    std::iter::once(name.to_owned()).chain(marks.map(move |mark| format!("{stem}.{mark}.{extension}")))
}

fn settings(root: &Path) -> Result<Settings> {
    let path = root.join(STATE).join(SETTINGS);
    if path.exists() { files::spec::read(&path, FORMAT) } else { Ok(Settings::default()) }
}
