//! Proves that a language works here, with a program that adds two numbers.

use anyhow::{Result, anyhow, ensure};

use super::Builder;
use super::compile::Rejected;
use crate::files::{KIB, MIB, text};
use crate::language::{Executable, Source, SourceFile, Submission};
use crate::sandbox::{End, Input, Limits, Request};

impl Builder {
    pub fn self_test(&self, language: &str) -> Result<()> {
        let executable = self.build_self_test(language, &[])?;
        let executable = executable
            .ok_or_else(|| anyhow!("`{language}` has no `self_test`; add one to its definition"))?;
        let request = executable.request(Limits { memory: 256 * MIB, ..Limits::default() });
        let outcome = self.sandbox.run(&Request { stdin: Input::Bytes(b"20 22\n"), ..request })?;
        let output = text::decode(&outcome.output(KIB)?);
        ensure!(
            outcome.end == End::Exited(0) && output.trim() == "42",
            "a program that adds 20 and 22 printed {output:?} and ended with {:?}\n{}",
            outcome.end,
            text::printable(&text::shorten(&text::decode(&outcome.stderr), 1000))
        );
        Ok(())
    }

    pub(super) fn build_self_test(&self, language: &str, flags: &[String]) -> Result<Option<Executable>> {
        let language = self.languages.get(language)?;
        if language.self_test.is_empty() {
            return Ok(None);
        }
        let files =
            vec![SourceFile::new(format!("sum.{}", language.extensions[0]), language.self_test.as_str())];
        let submission = Submission { language: Some(language.id.clone()), ..Source { files }.into() };
        let mut program = self.languages.examine(&submission)?;
        // A strict warning may fairly object to this program, and says nothing against the other flags.
        let flags = Vec::from_iter(flags.iter().filter(|flag| !flag.starts_with("-Werror")).cloned());
        program.add_flags(&flags, language);
        let remedy = match flags.is_empty() {
            true => "reinstall it, or check its definition",
            false => "correct the problem's `flags`",
        };
        self.try_build(&program)?.map(Some).map_err(|Rejected(log)| {
            anyhow!(
                "the {} toolchain cannot build even a program that adds two numbers; {remedy}\n{}",
                language.name,
                text::printable(&text::shorten(&log, 1000))
            )
        })
    }
}
