//! What is judged: an immutable copy of a problem, named by the hash of its content.

pub mod copy;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use parking_lot::Mutex;

use super::{Case, Events, Judge, Needs, Programs, Sample, examine, time_limit};
use crate::base::Fault;
use crate::files::archive::NamedFile;
use crate::files::cache::{Entry, Key};
use crate::files::{self, MIB};
use crate::language::{Build, Program, Submission};
use crate::problem::{self, Problem};

/// How often work is done before a cache that keeps changing under it is a judge error.
const MOST_TRIES: usize = 3;

const ATTACHMENT_LIMIT: u64 = 256 * MIB;

/// Makes the cache entry again, at the same path.
type Remake = Box<dyn Fn() -> Result<Entry> + Send + Sync>;

#[derive(Clone)]
pub struct Snapshot {
    /// Run from the copy.
    pub programs: Programs,
    /// Run from the problem's own folder. They are for the setter's commands, and never judge.
    pub source: Programs,
    /// One for each of the problem's tests.
    pub cases: Arc<[Case]>,
    /// Before any language's time multiplier.
    pub time_limit: Duration,
    stored: Arc<Stored>,
}

struct Stored {
    hash: String,
    /// With the number of repairs so far.
    entry: Mutex<(Entry, u64)>,
    remake: Remake,
}

impl Programs {
    /// Makes the tests that are not files, copies all that judging uses, and settles the time limit.
    pub fn snapshot(&self, events: Events) -> Result<Snapshot> {
        examine::check_languages(self.judge.languages(), &self.problem)?;
        if let Some(suite) = self.problem.kind.suite().filter(|_| self.problem.tests.is_empty()) {
            return self.judge.programs(super::suite::with_cases(self, suite, events)?).snapshot(events);
        }
        // A broken checker is found now, not on the first student.
        self.checker().ensure_ready()?;
        let (key, entry) = copy::make(self, events)?;
        let (source, hash) = (self.clone(), copy::hash_in(entry.path())?);
        let remake = move || {
            let restored = problem::restore(&source.problem)?;
            let moved = restored.clone().filter(|it| it.root != source.problem.root);
            let source = moved.map_or_else(|| source.clone(), |it| source.judge.programs(it));
            source.forget_damaged_builds();
            source.judge.cache().get_or_make(copy::KIND, &key, |folder| {
                copy::fill(&source, folder, &|_| ())?;
                ensure!(copy::hash_in(folder)? == hash, "the problem has been edited since; reload it");
                Ok(())
            })
        };
        let frozen = self.judge.programs(copy::rebased(&self.problem, entry.path()));
        time_limit::settle(Snapshot::new(frozen, self.clone(), entry, Box::new(remake))?, events)
    }
}

impl Snapshot {
    fn new(programs: Programs, source: Programs, entry: Entry, remake: Remake) -> Result<Self> {
        let case = |test: &problem::Test| {
            Some(Case { input: test.input.clone()?.into(), answer: test.answer.clone()?.into() })
        };
        let cases = programs.problem.tests.iter().map(case).collect::<Option<_>>();
        let stored = Stored { hash: copy::hash_in(entry.path())?, entry: Mutex::new((entry, 0)), remake };
        let cases = cases.context("a test has no files")?;
        Ok(Self { programs, source, cases, time_limit: Duration::ZERO, stored: stored.into() })
    }

    /// A snapshot that another machine made, and that `fetch` unpacks into the cache. Its time limit
    /// comes with each job, and includes the language's multiplier.
    pub fn received(
        judge: &Judge,
        fetch: impl Fn() -> Result<Entry> + Send + Sync + 'static,
    ) -> Result<Self> {
        let entry = fetch()?;
        let mut problem = copy::read(entry.path())?;
        problem.limits.time_multipliers = false;
        let programs = judge.programs(problem);
        Self::new(programs.clone(), programs, entry, Box::new(fetch))
    }

    /// The hash of all that can change a judgement.
    pub fn name(&self) -> String {
        Key::new().with(&self.stored.hash).with(self.time_limit.as_nanos().to_le_bytes()).hex()
    }

    pub fn problem(&self) -> &Problem {
        &self.programs.problem
    }

    /// The problem as it was read, with the paths of its own folder.
    pub fn original(&self) -> &Problem {
        &self.source.problem
    }

    pub fn with_time_limit(&self, time_limit: Duration) -> Self {
        Self { time_limit, ..self.clone() }
    }

    pub fn time_limit_for(&self, language: &str) -> Result<Duration> {
        self.programs.multiplied(self.time_limit, language)
    }

    /// Examines a submission under the problem's rules, and joins the problem's files to it.
    pub fn examine(&self, submission: &Submission) -> Result<Program> {
        let languages = self.programs.judge.languages();
        match self.problem().provided.is_empty() && self.problem().kind.suite().is_none() {
            true => examine::examine(languages, self.problem(), submission),
            false => self.reading(|_| examine::examine(languages, self.problem(), submission)),
        }
    }

    pub fn samples(&self) -> Result<Vec<Sample>> {
        self.reading(|_| self.programs.maker().samples())
    }

    /// The files for students: the attachments, the starter files, and the inputs of an output-only task.
    pub fn handouts(&self) -> Result<Vec<NamedFile>> {
        let read =
            |(name, path): &(String, PathBuf)| Ok(NamedFile::new(name, files::read(path, ATTACHMENT_LIMIT)?));
        let mut handouts = self.problem().attachments.iter().map(read).collect::<Result<Vec<_>>>()?;
        for starter in self.programs.starters() {
            let name = format!("starter/{}", starter.file_name);
            // The teacher's own file wins, and PyPy shares Python's.
            if handouts.iter().all(|known| known.name != name) {
                handouts.push(NamedFile::new(name, starter.text));
            }
        }
        if let problem::Kind::Outputs { .. } = self.problem().kind {
            for (test, case) in self.problem().tests.iter().zip(&*self.cases) {
                handouts.push(NamedFile::new(
                    format!("inputs/{}.in", test.name),
                    self.reading(|_| case.input.read())?,
                ));
            }
        }
        Ok(handouts)
    }

    /// The languages that a machine must have to judge a submission in `language`.
    pub fn needs(&self, language: &str) -> Needs {
        let own = Some(language.to_owned()).filter(|language| language != crate::language::OUTPUTS);
        self.source.needs().to_check.iter().cloned().chain(own).collect()
    }

    pub fn needs_to_search(&self, language: &str) -> Needs {
        self.source.needs().to_search.iter().cloned().chain([language.to_owned()]).collect()
    }

    /// Does `work` on the snapshot's folder, and again if that turns out to have been damaged.
    pub fn reading<T>(&self, work: impl Fn(&Path) -> Result<T>) -> Result<T> {
        self.until_sound(|folder| (work(folder), true))
    }

    /// The same, for work on the build of `program`.
    pub fn with_build<T>(&self, program: &Program, work: impl Fn(&Build) -> Result<T>) -> Result<T> {
        // With no sandbox a program may write beside itself, and would do so on every try.
        let may_write = self.programs.judge.isolation() == crate::sandbox::Isolation::None;
        self.until_sound(|_| match self.programs.judge.builder().build(program) {
            Ok(build) => {
                (work(&build), may_write || !matches!(build, Build::Ready(built) if !built.is_intact()))
            }
            Err(error) => (Err(error), true),
        })
    }

    /// `work` also says whether what it alone used is still intact.
    fn until_sound<T>(&self, work: impl Fn(&Path) -> (Result<T>, bool)) -> Result<T> {
        for _ in 0..MOST_TRIES {
            let (entry, repairs) = self.stored.entry.lock().clone();
            let (result, is_intact) = work(entry.path());
            // Another thread may have repaired what this one read.
            if self.repair()? == repairs && is_intact {
                return result;
            }
        }
        bail!(
            "the cache keeps changing during judging; set MINOS_CACHE to a folder that nothing else touches"
        )
    }

    /// Returns the number of repairs so far.
    fn repair(&self) -> Result<u64> {
        let (entry, repairs) = &mut *self.stored.entry.lock();
        if !entry.is_intact() {
            let name = &self.problem().name;
            // Whatever went wrong, it is a judge error.
            let failed = |cause| {
                anyhow::anyhow!("{name}: its copy in the cache is damaged, and {}", Fault::of(&cause))
            };
            *entry = (self.stored.remake)().map_err(failed)?;
            self.programs.forget_builds();
            *repairs += 1;
        }
        *repairs += u64::from(self.programs.forget_damaged_builds());
        Ok(*repairs)
    }
}
