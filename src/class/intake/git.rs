//! A student's clone. Git is shown only its objects and references, never its configuration or hooks.

use std::io::{Read, Seek, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use bytesize::ByteSize;
use jiff::Timestamp;
use wait_timeout::ChildExt;

use super::Upload;
use super::store::Store;
use super::unpack::LIMITS;
use crate::files::archive::{self, NamedFile};
use crate::files::{self, KIB, text};
use crate::language::{Source, describe_non_source};

const MOST_LATE_COMMITS: usize = 200;
const TIME_LIMIT: Duration = Duration::from_secs(30);

/// A bare repository of Minos's own, with links to the clone's data.
#[derive(Debug)]
pub struct Repository {
    bare: tempfile::TempDir,
    /// Where the clone lies below the student's folder, with its last slash.
    prefix: String,
}

#[derive(Clone, Debug)]
pub struct Commit {
    repository: Arc<Repository>,
    pub id: String,
}

impl PartialEq for Commit {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Repository {
    /// The clone that all of a student's files lie in, if there is one.
    pub fn holding(store: &Store, uploads: &[Upload]) -> Result<Option<Arc<Self>>> {
        let Some(first) = uploads.first().filter(|first| first.path != first.name) else { return Ok(None) };
        let own_folder = first.path.len() - first.name.len();
        let folders = first.path.match_indices('/').map(|(slash, _)| &first.path[..=slash]);
        let holds_all = |folder: &&str| {
            folder.len() >= own_folder && uploads.iter().all(|it| it.path.starts_with(folder))
        };
        let bare = tempfile::tempdir()?;
        for folder in folders.filter(holds_all) {
            let Some(git) = store.git_folder(folder, bare.path())? else { continue };
            ensure!(git.join("HEAD").is_file(), "its .git folder has no HEAD; clone it again");
            NamedFile::new("HEAD", files::read(&git.join("HEAD"), KIB)?).write_in(bare.path())?;
            // A zip leaves out empty folders.
            if store.is_zip() {
                std::fs::create_dir_all(git.join("refs"))?;
            }
            for name in
                ["objects", "refs", "packed-refs", "shallow"].into_iter().filter(|it| git.join(it).exists())
            {
                std::os::unix::fs::symlink(git.join(name), bare.path().join(name))?;
            }
            return Ok(Some(Arc::new(Self { bare, prefix: folder[own_folder..].to_owned() })));
        }
        Ok(None)
    }

    /// The commits of the branch that is checked out, newest first, down to the last one by `deadline`.
    pub fn commits(self: &Arc<Self>, deadline: Timestamp) -> Result<Vec<(Timestamp, Commit)>> {
        let most = format!("--max-count={}", MOST_LATE_COMMITS + 1);
        let list = self.git(&["rev-list", "--first-parent", "--timestamp", &most, "HEAD", "--"], b"")?;
        let mut commits = Vec::new();
        for line in text::decode(&list).lines() {
            let (seconds, id) = line.split_once(' ').context("git gave no commit time")?;
            let time = Timestamp::from_second(seconds.parse()?)?;
            commits.push((time, Commit { repository: self.clone(), id: id.to_owned() }));
            if time <= deadline {
                return Ok(commits);
            }
        }
        ensure!(
            commits.len() <= MOST_LATE_COMMITS,
            "more than {MOST_LATE_COMMITS} commits are late; check `due`"
        );
        ensure!(
            !self.bare.path().join("shallow").exists(),
            "the clone is shallow, and lacks the commits before the deadline; clone it in full"
        );
        Ok(commits)
    }

    fn git(&self, arguments: &[&str], input: &[u8]) -> Result<Vec<u8>> {
        let [mut stdin, mut stdout, mut stderr] =
            [tempfile::tempfile()?, tempfile::tempfile()?, tempfile::tempfile()?];
        stdin.write_all(input)?;
        stdin.rewind()?;
        let mut child = Command::new("git")
            .args(["--no-replace-objects", "--git-dir=."])
            .args(arguments)
            .current_dir(self.bare.path())
            .env_clear()
            .envs(std::env::var_os("PATH").map(|path| ("PATH", path)))
            .env("GIT_CONFIG_NOSYSTEM", "1")
            .stdin(Stdio::from(stdin))
            .stdout(stdout.try_clone()?)
            .stderr(stderr.try_clone()?)
            .spawn()
            .map_err(|cause| anyhow!("git cannot be started ({cause}); install it"))?;
        let Some(status) = child.wait_timeout(TIME_LIMIT)? else {
            child.kill().and_then(|()| child.wait())?;
            bail!("git took more than {} s to read it; clone it again", TIME_LIMIT.as_secs());
        };
        let said = if status.success() { &mut stdout } else { &mut stderr };
        let mut bytes = Vec::new();
        said.rewind().and_then(|()| said.take(2 * LIMITS.bytes).read_to_end(&mut bytes))?;
        let complaint = || text::decode(&bytes).lines().next().unwrap_or_default().to_owned();
        ensure!(status.success(), "git cannot read it ({}); clone it again", complaint());
        Ok(bytes)
    }
}

impl Commit {
    /// Its files as they were committed. Of a document or a video there is only the name.
    pub fn files(&self) -> Result<Vec<NamedFile>> {
        let tree = self.repository.git(&["ls-tree", "-r", "-z", "--long", &self.id], b"")?;
        let (mut files, mut sizes, mut wanted) = (Vec::new(), Vec::new(), String::new());
        for entry in String::from_utf8_lossy(&tree).split_terminator('\0') {
            let (facts, name) = entry.split_once('\t').context("git gave no file name")?;
            let [mode, "blob", id, size] = facts.split_whitespace().collect::<Vec<_>>()[..] else { continue };
            if Source::is_clutter(name) {
                continue;
            }
            ensure!(mode != "120000", archive::link_error(name));
            let file = NamedFile::new(Path::new(&self.repository.prefix).join(name).to_string_lossy(), []);
            if describe_non_source(&file).is_none() || name.ends_with(".ipynb") {
                sizes.push((files.len(), size.parse::<usize>()?));
                wanted += &format!("{id}\n");
            }
            files.push(file);
        }
        ensure!(
            files.len() <= LIMITS.files
                && sizes.iter().map(|(_, size)| *size as u64).sum::<u64>() <= LIMITS.bytes,
            "the commit holds more than {} files or {}; leave out what is not needed",
            LIMITS.files,
            ByteSize(LIMITS.bytes)
        );
        // With an empty format, each file comes between two line ends.
        let contents = self.repository.git(&["cat-file", "--batch="], wanted.as_bytes())?;
        let mut rest = &contents[..];
        for (index, size) in sizes {
            let framed = rest.split_off(..size + 2).context("git gave part of a file; clone it again")?;
            files[index].bytes = framed[1..=size].to_vec();
        }
        Ok(files)
    }
}
