//! A built program: how to start it, and what its last words mean.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use super::template::Values;
use super::{Lack, Language, diagnose, warm};
use crate::files::cache::Entry;
use crate::files::{self, text};
use crate::sandbox::{ForkServer, Limits, Request};

/// What `{jvm}` stands for.
const JVM_FLAGS: [&str; 13] = [
    // The JVM ignores TMPDIR.
    "-Djava.io.tmpdir=.",
    "-XX:+IgnoreUnrecognizedVMOptions",
    // G1 starts from an archived heap, and has room for one array of nearly the whole limit.
    "-XX:+UseG1GC",
    // Every thread's time counts, so there are as few as may be, whatever the machine.
    "-XX:ParallelGCThreads=1",
    "-XX:ConcGCThreads=1",
    "-XX:G1ConcRefinementThreads=0",
    "-XX:CICompilerCount=2",
    "-XX:-UsePerfData",
    // Code that runs only at the start is not worth compiling.
    "-XX:Tier3InvocationThreshold=2000",
    "-XX:Tier3MinInvocationThreshold=1000",
    "-XX:Tier3CompileThreshold=15000",
    // Otherwise endless recursion spends seconds on a search of its stack, and ends as TLE.
    "-XX:StackReservedPages=0",
    // The JVM would print its own warnings to standard output.
    "-Xlog:disable",
];

#[derive(Clone, Debug)]
pub struct Executable {
    pub language: String,
    /// The compiler's warnings.
    pub log: String,
    /// A hash of all that made it.
    pub key: String,
    /// Whether it was linked for a fast start, which can change what a faulty program does.
    pub has_fast_link: bool,
    /// The data files sent with it: each name in the working directory, and its path here.
    pub data: Vec<(PathBuf, PathBuf)>,
    pub(super) launch: Arc<Launch>,
}

#[derive(Debug)]
pub(super) struct Launch {
    pub language: Language,
    /// The toolchain's.
    pub version: String,
    pub values: Values,
    pub search_path: String,
    pub installation: Vec<PathBuf>,
    /// The build, and whatever else of the cache it reads.
    pub kept: Vec<Entry>,
    /// What examining the source gave cause to suspect.
    pub hints: Vec<String>,
    pub has_two_scanners: bool,
    /// What its fork server imports, if it can have one.
    pub preloads: Option<BTreeSet<&'static str>>,
    /// Each of the student's files: the name that it is built under, and their own.
    pub own_names: Vec<(String, String)>,
}

/// A request that runs a program on input after input.
pub struct Looping {
    pub request: Request<'static>,
    /// Keeps the loop's own build in the cache.
    _runner: Option<Executable>,
}

impl Executable {
    /// The caller adds standard input and arguments. A runtime with a heap of its own gets
    /// `limits.memory` for that heap, and room for itself on top.
    pub fn request(&self, limits: Limits) -> Request<'static> {
        Request { fork_server: self.fork_server(), ..self.request_with(self.launch.values.clone(), limits) }
    }

    /// The words that start the interpreter, if the command goes on with Minos's own launcher.
    fn interpreter(&self) -> Option<Vec<String>> {
        let Launch { language, values, .. } = &*self.launch;
        Some(values.command(&language.run[..language.run.iter().position(|word| word == warm::LAUNCHER)?]))
    }

    fn fork_server(&self) -> Option<ForkServer> {
        let (preloads, mut argv) = (self.launch.preloads.as_ref()?, self.interpreter()?);
        let place = argv.len().to_string();
        let own = ["-c", warm::FORK_SERVER, warm::LAUNCH, &place];
        argv.extend(own.into_iter().chain(preloads.iter().copied()).map(String::from));
        Some(ForkServer { argv })
    }

    pub(super) fn looping_in_python(&self, limits: Limits) -> Option<Looping> {
        let (mut request, place) = (self.request(limits), self.interpreter()?.len());
        request.argv.splice(place..place, ["-c", warm::PYTHON_LOOP, warm::LAUNCH].map(Into::into));
        Some(Looping { request: Request { fork_server: None, ..request }, _runner: None })
    }

    pub(super) fn looping_in_java(&self, runner: Executable, limits: Limits) -> Looping {
        let values = self.launch.values.clone();
        let start = [warm::JAVA_LOOP, "{class_path}", "{main_class}"].map(|word| values.word(word));
        let values = values.with_list("main_class", start.into());
        let mut request =
            self.request_with(values.with("class_path", runner.launch.values.word("{class_path}")), limits);
        request.readable.push(runner.launch.kept[0].path().into());
        Looping { request, _runner: Some(runner) }
    }

    fn request_with(&self, values: Values, limits: Limits) -> Request<'static> {
        let Launch { language, installation, kept, .. } = &*self.launch;
        let values = values.with_memory(limits.memory).with_list("jvm", JVM_FLAGS.map(String::from).into());
        let mut env = vec![("ONLINE_JUDGE".to_owned(), "1".to_owned())];
        env.extend(values.environment(&language.env));
        env.extend(limits.processes.then(|| ("PATH".into(), self.launch.search_path.clone())));
        let memory = limits.memory.saturating_add(language.extra_memory.map_or(0, |size| size.0));
        Request {
            argv: values.command(&language.run).into_iter().map(Into::into).collect(),
            env,
            toolchain: installation.clone(),
            readable: kept.iter().map(|entry| entry.path().to_owned()).collect(),
            limits: Limits { memory, ..limits },
            ..Request::default()
        }
    }

    /// A file of the build.
    pub fn file(&self, name: &str) -> PathBuf {
        self.launch.kept[0].path().join(name)
    }

    /// Whether the cache still holds the build as it was made.
    pub fn is_intact(&self) -> bool {
        self.launch.kept.iter().all(Entry::is_intact)
    }

    /// Whether a run that failed says that it was refused memory.
    pub fn ran_out_of_memory(&self, stderr: &[u8]) -> bool {
        let stderr = text::decode(stderr);
        self.launch.language.out_of_memory.iter().any(|sign| stderr.contains(sign))
    }

    /// The runtime's own account of a crash, in one line.
    pub fn crash(&self, stderr: &[u8]) -> Option<String> {
        let line = diagnose::crash(self.launch.language.family, &text::decode(stderr))?;
        let line = line.replace(&format!("{}/", self.launch.kept[0].path().display()), "");
        Some(text::printable_line(&text::shorten(line.trim(), 300)))
    }

    /// `FILE:LINE` of the innermost call in the student's own files, where a crash's trace has one.
    pub fn place_of_crash(&self, stderr: &[u8]) -> Option<String> {
        let stderr = text::decode(stderr);
        diagnose::frames(self.launch.language.family, &stderr).into_iter().find_map(|(path, line)| {
            let (_, own) = self
                .launch
                .own_names
                .iter()
                .find(|(built, _)| files::last_part(built) == files::last_part(path))?;
            Some(text::printable_line(&format!("{own}:{line}")))
        })
    }

    /// What this machine lacks, if that is what a run crashed of.
    pub fn lack(&self, stderr: &[u8]) -> Option<Lack> {
        let Launch { language, version, .. } = &*self.launch;
        let stderr = text::decode(stderr);
        Lack::find(language, version, diagnose::last_report(language.family, &stderr)?)
    }

    /// The same, for the trace of a suite's case.
    pub fn lack_in_case(&self, trace: &str) -> Option<Lack> {
        self.lack(diagnose::as_uncaught(self.launch.language.family, trace).as_bytes())
    }

    /// Familiar causes for a run that was rejected.
    pub fn hints(&self, stderr: &[u8]) -> Vec<String> {
        let (stderr, launch) = (text::decode(stderr), &self.launch);
        // An error that the program caught and printed did not end it.
        let report = diagnose::last_report(launch.language.family, &stderr).unwrap_or_default();
        let found = diagnose::hints(report, &self.log, launch.has_two_scanners);
        found.iter().chain(&self.launch.hints).map(|hint| text::printable_line(hint)).collect()
    }
}
