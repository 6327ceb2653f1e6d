//! Runs a command of the teacher's, such as a linter, in the sandbox.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, bail};

use super::{Judge, run};
use crate::files::archive::NamedFile;
use crate::files::cache::Key;
use crate::files::{self, GIB, MIB, atomic, text};
use crate::sandbox::{End, Input, Limits, Request};

const TIME: Duration = Duration::from_secs(60);
const LIMITS: Limits =
    Limits { cpu: TIME, wall: TIME, memory: 2 * GIB, output: 16 * MIB, scratch: 256 * MIB, processes: true };
const RESULT: &str = "result.json";

impl Judge {
    /// Its exit status and all that it printed. `argv[0]` is on `PATH`, or among the files.
    pub fn run_command(&self, argv: &[String], files: &[NamedFile]) -> Result<(i32, String)> {
        let is_given = files.iter().any(|file| file.name == argv[0].trim_start_matches("./"));
        let tool = self.builder.tool(if is_given { "sh" } else { &argv[0] })?;
        // Many linters are written in Python.
        let tools = Vec::from_iter([tool].into_iter().chain(self.builder.toolchain("python").ok()));
        let program =
            if is_given { format!("./{}", argv[0]) } else { tools[0].program.display().to_string() };
        let start = ["/bin/sh", "-c", r#"chmod +x "$0" 2>/dev/null; exec "$0" "$@" 2>&1"#, &program];
        let joined = |of: &dyn Fn(&crate::language::Toolchain) -> String| {
            Vec::from_iter(tools.iter().map(|it| of(it))).join(":")
        };
        let request = Request {
            argv: start.into_iter().chain(argv[1..].iter().map(String::as_str)).map(Into::into).collect(),
            env: vec![
                ("PATH".into(), joined(&|it| it.search_path.clone())),
                ("PYTHONPATH".into(), joined(&|it| it.packages())),
            ],
            toolchain: tools.iter().flat_map(|tool| tool.for_building.clone()).collect(),
            files: files.iter().map(|file| (PathBuf::from(&file.name), Input::Bytes(&file.bytes))).collect(),
            limits: LIMITS,
            ..Request::default()
        };
        let fill = |folder: &Path| {
            let outcome = self.sandbox.run(&request)?;
            let End::Exited(status) = outcome.end else {
                bail!("`{}` {}", argv[0], run::describe(outcome.end, &LIMITS))
            };
            atomic::write(
                &folder.join(RESULT),
                serde_json::to_vec(&(status, text::decode(&outcome.output(LIMITS.output)?)))?,
            )
        };
        let key = Key::new()
            .with_all(argv)
            .with_files(files)
            .with(joined(&|it| it.key.clone()))
            .with(self.isolation().to_string());
        let entry = self.cache.get_or_make("command", &key, fill)?;
        Ok(serde_json::from_slice(&files::read(&entry.path().join(RESULT), GIB)?)?)
    }
}
