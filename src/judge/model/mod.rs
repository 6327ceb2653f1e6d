//! Asks a problem's model. A setter's own is one Rust file, built with the embedded `reference/` and run in the sandbox.

use std::path::Path;
use std::sync::LazyLock;

use anyhow::{Context, Result, anyhow, bail};
use include_dir::{Dir, include_dir};
use minos_judge::model::Question;

use super::TestResult;
use super::built::Built;
use super::programs::role;
use crate::files::cache::Key;
use crate::files::{self, MIB, embedded, text};
use crate::language::{Build, Executable, Source, SourceFile, Submission};
use crate::problem::{self, JuryProgram, ModelCode, TEST_FILE_LIMIT};
use crate::sandbox::{End, Input, Request};

static REFERENCE: Dir = include_dir!("$CARGO_MANIFEST_DIR/reference");
/// Stands for the code of the bundled models.
pub(super) static REFERENCE_KEY: LazyLock<String> =
    LazyLock::new(|| Key::new().with_files(&embedded::files(&REFERENCE)).hex());

const SOURCE_LIMIT: u64 = MIB;
const DRIVER: &str = "driver.rs";
const SETTER: &str = "setter.rs";
/// An overflow would otherwise become a wrong answer file.
const FLAGS: [&str; 3] = ["--edition=2024", "-Coverflow-checks=on", "-Awarnings"];

role! {
    /// A problem's model, bundled or the setter's own.
    Model
}

impl<'a> Model<'a> {
    /// Puts a question to the model. The inner error is the model's own refusal.
    pub fn ask(&self, question: Question) -> Result<Result<String, String>> {
        let model = self.spec()?;
        let options: Vec<&str> =
            model.options.iter().map(String::as_str).chain(question.options.iter().copied()).collect();
        let question = Question { options: &options, ..question };
        match &model.code {
            ModelCode::Bundled(answer) => Ok(answer(&question)),
            ModelCode::File(path) => self.ask_own_model(path, &question),
        }
    }

    fn spec(&self) -> Result<&problem::Model> {
        let name = &self.problem.name;
        self.problem
            .model
            .as_ref()
            .with_context(|| format!("{name}: has no model; add a [model] table to problem.toml"))
    }

    /// The shapes that picture a run's input and output, if the model reads that input.
    pub fn scene(&self, run: &TestResult) -> Option<String> {
        let seen = run.evidence.as_ref()?;
        // An output that was cut short would seem wrong in another way.
        let output = if seen.output.complete { seen.output.text.as_str() } else { "" };
        let output = if output.trim().is_empty() { "" } else { output };
        let (options, input) = (&self.scene_options(), &seen.input.text);
        let question = Question { verb: "scene", options, input, output, answer: "" };
        seen.input.complete.then(|| self.ask(question).ok()?.ok())?
    }

    /// A picture marks a longer route only where the model's own checker would reject it.
    pub fn scene_options(&self) -> Vec<&'a str> {
        match self.problem.checker {
            problem::Checker::Path => self.0.problem.checker_args.iter().map(String::as_str).collect(),
            _ => vec!["accept=valid"],
        }
    }

    /// A hash of all that makes it behave as it does.
    pub(super) fn key(&self) -> Result<Key> {
        let Some(model) = &self.problem.model else { return Ok(Key::new()) };
        let key = Key::new().with(&*REFERENCE_KEY).with(&model.name).with_all(&model.options);
        match &model.code {
            ModelCode::Bundled(_) => Ok(key),
            ModelCode::File(path) => Ok(key.with(self.own_model(path)?.key())),
        }
    }

    fn ask_own_model(&self, path: &Path, question: &Question) -> Result<Result<String, String>> {
        let mut request: Request = self.own_model(path)?.request(self.limits())?;
        request.argv.extend([question.verb].iter().chain(question.options).map(Into::into));
        let texts = [("input", question.input), ("output", question.output), ("answer", question.answer)];
        request.files.extend(texts.map(|(name, text)| (name.into(), Input::Bytes(text.as_bytes()))));
        let outcome = self.judge.sandbox.run(&request)?;
        let printed = outcome.output(TEST_FILE_LIMIT)?;
        match (outcome.end, String::from_utf8_lossy(&printed).split_once('\0')) {
            (End::Exited(42), Some((_, reply))) => Ok(Ok(reply.to_owned())),
            (End::Exited(43), Some((_, refusal))) => Ok(Err(refusal.to_owned())),
            _ => {
                let doing = format!(" when asked to {}", question.verb);
                let fault = self.fault(&JuryProgram::at(path.to_owned()), &outcome, &doing);
                bail!(self.in_setters_terms(&fault.to_string(), path))
            }
        }
    }

    fn own_model(&self, path: &Path) -> Result<Built> {
        self.built_once(&JuryProgram::at(path.to_owned()), || self.build_model(path).map(Built::Compiled))
    }

    fn build_model(&self, path: &Path) -> Result<Executable> {
        let mut files: Vec<_> = embedded::files(&REFERENCE).iter().map(as_module).collect();
        files.push(SourceFile::new(DRIVER, include_str!("driver.rs")));
        files.push(SourceFile::new(SETTER, files::read(path, SOURCE_LIMIT)?));
        let submission = Submission { entry: Some(DRIVER.into()), ..Source { files }.into() };
        let examined = self.judge.languages().examine(&submission);
        let mut program = examined.map_err(|why| anyhow!(self.in_setters_terms(&why.message, path)))?;
        program.flags.extend(FLAGS.map(String::from));
        match self.judge.builder.build(&program)? {
            Build::Ready(executable) => Ok(executable),
            Build::Failed { log, .. } => {
                bail!("does not compile; correct it\n{}", self.in_setters_terms(&log, path))
            }
        }
    }

    fn in_setters_terms(&self, message: &str, path: &Path) -> String {
        message.replace(&format!("./{SETTER}"), SETTER).replace(SETTER, &self.problem.show(path))
    }
}

/// Moves a file of the library into the driver's module `library`. What the library keeps to its
/// crate is then kept to that module, so a model can use only the public API, which is stable.
fn as_module(file: &SourceFile) -> SourceFile {
    let name = if file.name == "lib.rs" { "mod.rs" } else { &file.name };
    let code = text::decode(&file.bytes).replace("crate::", "crate::library::");
    SourceFile::new(format!("library/{name}"), code.replace("pub(crate)", "pub(in crate::library)"))
}
