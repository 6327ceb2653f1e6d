//! The files that a test puts in a program's working directory, and those that the program must leave there.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{Case, Data, Programs, Ruling};
use crate::files;
use crate::language::caller::wire;
use crate::problem::{Kind, Problem, Test};
use crate::sandbox::{Input, Outcome, Request};

/// The files of one test.
pub struct NamedFiles<'a> {
    /// Names in the working directory, and paths here.
    given: Vec<(PathBuf, PathBuf)>,
    expected: Vec<(PathBuf, PathBuf)>,
    input: Option<&'a str>,
    pub output: Option<&'a str>,
}

/// What a run left.
#[derive(Default)]
pub struct Left {
    /// The named output, or else standard output. `None` if the named one is missing.
    pub output: Option<Data>,
    /// One for each expected file.
    files: Vec<Option<Data>>,
}

/// An expected file that is wrong or missing.
pub struct Mismatch {
    pub ruling: Ruling,
    pub got: Data,
    pub expected: Data,
}

impl<'a> NamedFiles<'a> {
    /// `sent` are the data files of the submission, which never win a clash and never count as output.
    pub fn of(
        problem: &'a Problem,
        test: &Test,
        language: &str,
        sent: &[(PathBuf, PathBuf)],
    ) -> Result<Self> {
        let (input, output) = match &problem.kind {
            Kind::Files { input, output } => (input.as_deref(), output.as_deref()),
            Kind::Functions => (Some(wire::CALLS), Some(wire::RESULTS)),
            _ => (None, None),
        };
        let expected =
            test.expected.as_deref().map(files::named_descendants).transpose()?.unwrap_or_default();
        let mut given = Vec::new();
        for folder in problem.provided_for(language).chain(&test.files) {
            given.extend(files::named_descendants(folder)?);
        }
        given.retain(|(name, _)| name.extension().is_none_or(|extension| extension != "jar"));
        let is_free = |(name, _): &&(PathBuf, PathBuf)| {
            let taken = given.iter().chain(&expected).map(|(taken, _)| taken.as_path());
            let mut taken = taken.chain(input.into_iter().chain(output).map(Path::new));
            !taken.any(|taken| taken.starts_with(name) || name.starts_with(taken))
        };
        let sent = Vec::from_iter(sent.iter().filter(is_free).cloned());
        given.extend(sent);
        Ok(Self { given, expected, input, output })
    }

    /// Whether the program is meant to open a file.
    pub fn are_used(&self, test: &Test) -> bool {
        self.input.or(self.output).is_some()
            || test.files.is_some()
            || test.expected.is_some()
            || !test.program_args.is_empty()
    }

    pub fn add_to(&'a self, request: &mut Request<'a>) {
        request.files.extend(self.given.iter().map(|(name, path)| (name.clone(), Input::Path(path))));
    }

    /// Runs a request on an input, and gathers what it leaves.
    pub fn run(
        &self,
        programs: &Programs,
        mut request: Request<'a>,
        input: &'a Data,
    ) -> Result<(Outcome, Left)> {
        match self.input {
            Some(name) => request.files.push((name.into(), input.as_input())),
            None => request.stdin = input.as_input(),
        }
        let leaves_files = self.output.is_some() || !self.expected.is_empty();
        let scratch = leaves_files.then(|| programs.judge.cache().scratch()).transpose()?;
        request.collect = scratch.as_ref().map(|scratch| scratch.path().to_owned());
        let outcome = programs.judge.sandbox.run(&request)?;
        let open = |name: &Path| {
            let path = Some(scratch.as_ref()?.path().join(name)).filter(|path| path.is_file())?;
            Some(files::open(&path).map(Data::from))
        };
        let output = match self.output {
            Some(name) => open(Path::new(name)).transpose()?,
            None => Some(outcome.stdout.try_clone()?.into()),
        };
        let files = self.expected.iter().map(|(name, _)| open(name).transpose()).collect::<Result<_>>()?;
        Ok((outcome, Left { output, files }))
    }

    /// The expected file that earns least, if any earns less than the test's points.
    pub fn check(
        &self,
        programs: &Programs,
        test: &Test,
        input: &Data,
        left: &Left,
    ) -> Result<Option<Mismatch>> {
        let mut worst: Option<Mismatch> = None;
        for ((name, path), got) in self.expected.iter().zip(&left.files) {
            let case = Case { input: input.clone(), answer: programs.maker().test_file(path)? };
            let mut ruling = match got {
                // Cleaned as the expected file is, so that the very same bytes always pass.
                Some(got) => programs.checker().check(
                    test,
                    &case,
                    &super::clean(got.clone(), programs.judge.cache())?,
                )?,
                None => Ruling::reject("the program left no such file".into()),
            };
            ruling.message = format!("{}: {}", name.display(), ruling.message);
            let least =
                worst.as_ref().map_or((true, test.points), |it| (it.ruling.accepted, it.ruling.score));
            if (ruling.accepted, ruling.score) < least {
                worst =
                    Some(Mismatch { ruling, got: got.clone().unwrap_or("".into()), expected: case.answer });
            }
        }
        Ok(worst)
    }
}
