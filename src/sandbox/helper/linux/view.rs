//! Which of the machine's files a run may read.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::os::unix::fs::MetadataExt;
use std::path::{Component, Path, PathBuf};
use std::time::SystemTime;
use std::{fs, io};

use anyhow::{Context, Result};

use crate::sandbox::protocol::RunSpec;

/// Programs, libraries and the settings that they read as they start. Not all of `/usr`, because
/// people keep their own work in `/usr/src` and `/usr/local`.
const SYSTEM: &[&str] = &[
    "/bin",
    "/lib",
    "/lib64",
    "/usr/bin",
    "/usr/include",
    "/usr/lib",
    "/usr/lib64",
    "/usr/libexec",
    "/usr/share",
    "/usr/local/bin",
    "/usr/local/include",
    "/usr/local/lib",
    "/usr/local/lib64",
    "/usr/local/libexec",
    "/nix/store",
    "/etc/alternatives",
    "/etc/crypto-policies",
    "/etc/ld.so.cache",
    "/etc/localtime",
    "/etc/ssl/openssl.cnf",
    "/dev/random",
    "/dev/urandom",
    "/proc/cpuinfo",
    "/proc/meminfo",
    "/sys/devices/system/cpu",
];
/// Folders in `/etc` whose names begin like this belong to a runtime.
const RUNTIME_SETTINGS: &[&str] = &["java", "python", "pypy", "mono", "fpc"];
/// The kernel's own limit on the links in one path.
const MOST_LINKS: usize = 40;
/// How many views a helper keeps built.
const MOST_WARM: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Rule {
    Show,
    Hide,
}

#[derive(Default)]
pub struct View {
    /// By real path, so parents come first. The deepest rule above a file decides.
    pub rules: BTreeMap<PathBuf, Rule>,
    /// The symbolic links on the way to what is shown, with their targets.
    pub links: BTreeMap<PathBuf, PathBuf>,
}

impl View {
    /// The job's single files. They change from test to test, so they are not kept warm.
    pub fn of_files(job: &RunSpec) -> Result<View> {
        let mut view = View::default();
        let paths = job.readable.iter().map(Path::new);
        for path in paths.filter(|path| !path.is_dir()) {
            view.show(path).with_context(|| path.display().to_string())?;
        }
        Ok(view)
    }

    fn of_folders(key: &Key, hidden: &[PathBuf]) -> Result<View> {
        let mut view = View::default();
        // Whatever is not installed is not needed.
        for path in &key.toolchain {
            let _ = view.show(Path::new(path));
        }
        let hidden = hidden.iter().map(|path| (path.clone(), Rule::Hide));
        view.rules.extend(hidden);
        for path in SYSTEM.iter().map(PathBuf::from).chain(runtime_settings()) {
            let _ = view.show(&path);
        }
        for path in key.folders.iter().map(Path::new) {
            view.show(path).with_context(|| path.display().to_string())?;
        }
        view.drop_idle_rules();
        Ok(view)
    }

    fn show(&mut self, path: &Path) -> io::Result<()> {
        let real = path.canonicalize()?;
        if real != path {
            self.note_links(path, MOST_LINKS);
        }
        self.rules.insert(real, Rule::Show);
        Ok(())
    }

    fn note_links(&mut self, path: &Path, depth: usize) {
        let mut real = PathBuf::new();
        for part in path.components() {
            if part == Component::ParentDir {
                real.pop();
                continue;
            }
            let next = real.join(part);
            real = match fs::read_link(&next) {
                Ok(target) if depth > 0 => {
                    self.note_links(&real.join(&target), depth - 1);
                    self.links.insert(next.clone(), target);
                    next.canonicalize().unwrap_or(next)
                }
                _ => next,
            };
        }
    }

    /// Drops each rule that says what the one above it says.
    fn drop_idle_rules(&mut self) {
        for (path, rule) in std::mem::take(&mut self.rules) {
            let above = path.ancestors().find_map(|folder| self.rules.get(folder));
            if rule != above.copied().unwrap_or(Rule::Hide) {
                self.rules.insert(path, rule);
            }
        }
    }
}

fn runtime_settings() -> impl Iterator<Item = PathBuf> {
    let entries = fs::read_dir("/etc").into_iter().flatten().flatten();
    entries
        .filter(|entry| {
            let name = entry.file_name().to_string_lossy().into_owned();
            RUNTIME_SETTINGS.iter().any(|start| name.starts_with(start))
        })
        .map(|entry| entry.path())
}

#[derive(PartialEq, Eq)]
struct Key {
    toolchain: Vec<OsString>,
    folders: Vec<OsString>,
}

/// Tells a file from a later one of the same name.
type Identity = Option<(u64, u64, Option<SystemTime>)>;

fn identity(path: &Path) -> Identity {
    let metadata = fs::metadata(path).ok()?;
    Some((metadata.dev(), metadata.ino(), metadata.created().ok()))
}

struct Built<T> {
    key: Key,
    /// If any of these is replaced, the view is out of date.
    witnesses: Vec<(PathBuf, Identity)>,
    value: T,
}

/// What a level has built from the most recent views, the latest last.
pub struct Warm<T> {
    hidden: Vec<PathBuf>,
    built: Vec<Built<T>>,
}

impl<T> Warm<T> {
    pub fn new() -> Warm<T> {
        Warm { hidden: Vec::new(), built: Vec::new() }
    }

    /// Makes the job's view the current one, building it if need be.
    pub fn select(&mut self, job: &RunSpec, build: impl FnOnce(&View) -> Result<T>) -> Result<()> {
        if !job.hidden.is_empty() {
            self.hidden.extend(job.hidden.iter().map(PathBuf::from));
            self.built.clear();
        }
        let folders = job.readable.iter().filter(|path| Path::new(path).is_dir());
        let key = Key { toolchain: job.toolchain.clone(), folders: folders.cloned().collect() };
        let position = self.built.iter().position(|built| built.key == key);
        let warm = position.map(|index| self.built.remove(index));
        let unchanged = |(path, was): &(PathBuf, Identity)| identity(path) == *was;
        let built = match warm.filter(|built| built.witnesses.iter().all(unchanged)) {
            Some(built) => built,
            None => self.build(key, build)?,
        };
        if self.built.len() == MOST_WARM {
            self.built.remove(0);
        }
        self.built.push(built);
        Ok(())
    }

    fn build(&self, key: Key, build: impl FnOnce(&View) -> Result<T>) -> Result<Built<T>> {
        let view = View::of_folders(&key, &self.hidden)?;
        let shown = key.toolchain.iter().chain(&key.folders).map(Path::new);
        let masked = view.rules.iter().filter(|(_, rule)| **rule == Rule::Hide);
        let watched = shown.chain(masked.map(|(path, _)| path.as_path()));
        Ok(Built {
            witnesses: watched.map(|path| (path.into(), identity(path))).collect(),
            value: build(&view)?,
            key,
        })
    }

    pub fn current(&self) -> &T {
        &self.built.last().expect("a view was selected").value
    }

    pub fn current_mut(&mut self) -> &mut T {
        &mut self.built.last_mut().expect("a view was selected").value
    }
}

#[cfg(test)]
mod tests {
    use super::Rule::{Hide, Show};
    use super::*;

    #[test]
    fn only_rules_that_change_something_are_kept() {
        let rules = [
            ("/home", Hide),
            ("/opt/tool", Show),
            ("/opt/tool/bin", Show),
            ("/opt/tool/cache", Hide),
            ("/opt/tool/cache/build", Show),
            ("/opt/tool/cache/tests", Hide),
        ];
        let mut view =
            View { rules: rules.map(|(path, rule)| (path.into(), rule)).into(), ..View::default() };
        view.drop_idle_rules();
        let kept: Vec<_> = view.rules.keys().collect();
        assert_eq!(kept, ["/opt/tool", "/opt/tool/cache", "/opt/tool/cache/build"]);
    }

    #[test]
    fn every_link_on_the_way_is_noted() {
        let folder = tempfile::tempdir().unwrap();
        let top = folder.path().canonicalize().unwrap();
        fs::create_dir_all(top.join("versions/3/bin")).unwrap();
        std::os::unix::fs::symlink("3", top.join("versions/latest")).unwrap();
        std::os::unix::fs::symlink("versions/latest", top.join("current")).unwrap();
        let mut view = View::default();
        view.show(&top.join("current/bin")).unwrap();
        assert!(view.rules.keys().eq([&top.join("versions/3/bin")]));
        let links = [top.join("current"), top.join("versions/latest")];
        assert!(view.links.keys().eq(&links));
    }
}
