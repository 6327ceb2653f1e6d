//! Runs the cases of one build of a suite, so that a case which crashes or hangs costs only itself.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::report::{Ended, Report, Status};
use crate::base::parallel::try_in_parallel;
use crate::files::{self, KIB, MIB, text};
use crate::judge::{Programs, run};
use crate::language::suite::{self, Framework};
use crate::language::{Executable, SourceFile};
use crate::problem::{Suite, SuiteCase, Verdict};
use crate::sandbox::{End, Input, Limits, Outcome, Request};

/// So many names fit a command line.
const MOST_AT_ONCE: usize = 500;
const REPORT_LIMIT: u64 = 16 * MIB;
const TRACE_CHARACTERS: usize = 8000;

#[derive(Clone)]
pub struct CaseResult {
    pub verdict: Verdict,
    /// How much of its points it earns.
    pub share: f64,
    pub was_skipped: bool,
    pub message: String,
    pub trace: String,
    pub cpu_ms: f64,
    pub memory_kib: u64,
}

pub struct Session<'a> {
    pub programs: &'a Programs,
    pub suite: &'a Suite,
    /// `None` for a command.
    pub framework: Option<&'a Framework>,
    /// The files of the suite that are in the build.
    pub files: &'a [SourceFile],
    pub executable: &'a Executable,
    /// For one case.
    pub time_limit: Duration,
}

impl Session<'_> {
    fn limits(&self) -> Limits {
        let startup = self.framework.map_or(Duration::ZERO, Framework::startup);
        let limits = run::limits(&self.programs.problem, self.time_limit + startup);
        Limits { processes: limits.processes || self.framework.is_none(), ..limits }
    }

    /// Each file of test code, with the name that a harness knows it by.
    fn units(&self) -> Result<Vec<(&str, String)>> {
        let family = self.programs.judge.languages().get(&self.executable.language)?.family;
        Ok(self.files.iter().filter_map(|file| Some((&*file.name, suite::unit_of(file, family)?))).collect())
    }

    /// Runs the build once. `adjust` gets the name of the report, which no program can know beforehand.
    fn invoke(&self, adjust: impl FnOnce(&mut Request, &str)) -> Result<(Outcome, String)> {
        let (scratch, name) = (self.programs.judge.cache().scratch()?, format!(".{}", files::random_name()));
        let mut request: Request = self.executable.request(self.limits());
        request
            .files
            .extend(self.executable.data.iter().map(|(name, path)| (name.clone(), Input::Path(path))));
        request.collect = Some(scratch.path().to_owned());
        adjust(&mut request, &name);
        let (outcome, path) = (self.programs.judge.sandbox.run(&request)?, scratch.path().join(name));
        let report = if path.is_file() { files::read_start(&path, REPORT_LIMIT)? } else { Vec::new() };
        Ok((outcome, text::decode(&report)))
    }

    fn invoke_harness(&self, mode: &str, cases: &[&str]) -> Result<(Outcome, Report)> {
        let units = Vec::from_iter(self.units()?.into_iter().map(|(_, unit)| unit)).join("\n");
        let run_disabled = if self.suite.run_disabled { "1" } else { "0" };
        let (outcome, report) = self.invoke(|request, report| {
            request.argv.extend([mode, report, run_disabled, &units].iter().chain(cases).map(Into::into));
        })?;
        Ok((outcome, Report::of_harness(&report)))
    }

    fn invoke_command(&self) -> Result<(Outcome, Report)> {
        let (judge, command) = (&self.programs.judge, &self.suite.command);
        let first = judge.languages().with_tool(&command[0]).map(|language| &language.id);
        let toolchains =
            first.into_iter().chain([&self.executable.language]).map(|id| judge.builder().toolchain(id));
        let toolchains = toolchains.collect::<Result<Vec<_>>>()?;
        let (outcome, report) = self.invoke(|request, report| {
            request.toolchain.extend(toolchains.iter().flat_map(|it| it.for_building.clone()));
            request.env.push((
                "PATH".into(),
                Vec::from_iter(toolchains.iter().map(|it| &*it.search_path)).join(":"),
            ));
            request
                .argv
                .extend([report].into_iter().chain(command.iter().map(String::as_str)).map(Into::into));
        })?;
        Ok((outcome, Report::of_xml(&report)))
    }

    /// Rust's own harness prints its results where the code under test can print too, so its log is read.
    fn invoke_libtest(&self, case: &str) -> Result<(Outcome, Report)> {
        let (test, name) = case.split_once("::").unwrap_or_default();
        let (mut outcome, log) = self.invoke(|request, report| {
            request.argv = vec![self.executable.file(&suite::binary_of(test)).into()];
            let words = ["--exact", name, "--test-threads=1", "--nocapture", "--logfile", report];
            request.argv.extend(
                words
                    .into_iter()
                    .chain(self.suite.run_disabled.then_some("--include-ignored"))
                    .map(Into::into),
            );
        })?;
        let stderr = text::decode(&outcome.stderr);
        let is_noise =
            |line: &&str| line.contains("`--logfile`") || line.starts_with("note: run with `RUST_BACKTRACE");
        let trace = Vec::from_iter(stderr.lines().filter(|line| !is_noise(line))).join("\n");
        let message = self.executable.crash(&outcome.stderr).unwrap_or_else(|| "the case failed".into());
        let status = match log.split([' ', ':']).next() {
            Some("ok") => Some(Status::Pass),
            Some("ignored") => Some(Status::Skip),
            Some("failed") if message.contains("assertion") || !trace.contains("panicked") => {
                Some(Status::Fail)
            }
            Some("failed") => Some(Status::Error),
            _ => None,
        };
        outcome.stderr = trace.clone().into_bytes();
        let ended =
            status.map(|status| Ended { name: case.into(), status, milliseconds: None, message, trace });
        Ok((outcome, Report { is_ready: true, ended: ended.into_iter().collect(), ..Report::default() }))
    }

    /// The cases, for a build of the accepted solution.
    pub fn list(&self) -> Result<Vec<SuiteCase>> {
        let fault = |outcome: &Outcome| {
            let said = [outcome.output(8 * KIB).unwrap_or_default(), outcome.stderr.clone()].concat();
            format!(
                "{}\n{}",
                run::describe(outcome.end, &self.limits()),
                text::printable(&text::decode(&said))
            )
        };
        let (units, mut cases) = (self.units()?, Vec::new());
        match self.framework {
            None => {
                let (outcome, report) = self.invoke_command()?;
                ensure!(
                    !report.ended.is_empty(),
                    "its command wrote no JUnit XML to $MINOS_REPORT, and {}",
                    fault(&outcome)
                );
                let files = Vec::from_iter(self.files.iter().map(|file| file.name.clone()));
                cases.extend(report.ended.into_iter().map(|it| SuiteCase::new(it.name, files.clone())));
            }
            Some(framework) if framework.is_libtest() => {
                for (file, test) in &units {
                    let binary = self.executable.file(&suite::binary_of(test));
                    let (outcome, _) =
                        self.invoke(|request, _| request.argv = vec![binary.into(), "--list".into()])?;
                    let listed = text::decode(&outcome.output(REPORT_LIMIT)?);
                    let ids = listed
                        .lines()
                        .filter_map(|line| Some(format!("{test}::{}", line.strip_suffix(": test")?)));
                    cases.extend(ids.map(|id| SuiteCase::new(id, vec![(*file).to_owned()])));
                }
            }
            Some(_) => {
                let (outcome, report) = self.invoke_harness("list", &[])?;
                ensure!(outcome.end == End::Exited(0), "the run that lists its cases {}", fault(&outcome));
                for mut case in report.listed {
                    let file_of = |named: &String| {
                        let unit = units.iter().find(|(_, unit)| unit == named).map(|(file, _)| *file);
                        let own = self
                            .files
                            .iter()
                            .map(|it| &*it.name)
                            .find(|it| format!("/{named}").ends_with(&format!("/{it}")));
                        unit.or(own).map(str::to_owned)
                    };
                    case.files = case.files.iter().filter_map(file_of).collect();
                    // One that is not in the suite's files is the accepted solution's own test.
                    cases.extend((!case.files.is_empty()).then_some(case));
                }
            }
        }
        let mut seen = HashSet::new();
        cases.retain(|case| seen.insert(case.id.clone()));
        Ok(cases)
    }

    /// With `stops`, cases after a time-out may be left out.
    pub fn run(&self, cases: &[&str], jobs: usize, stops: bool) -> Result<HashMap<String, CaseResult>> {
        let Some(framework) = self.framework else {
            let (outcome, report) = self.invoke_command()?;
            let mut results = self.results_in(&outcome, report.ended, cases);
            for case in cases {
                results.entry((*case).to_owned()).or_insert_with(|| self.unreported(&outcome));
            }
            return Ok(results);
        };
        if framework.batch {
            return self.run_in_batches(cases, stops);
        }
        let has_stopped = std::sync::OnceLock::new();
        let results = try_in_parallel(cases, jobs, |&case| {
            if has_stopped.get().is_some() {
                return Ok(None);
            }
            let (outcome, report) = match framework.is_libtest() {
                true => self.invoke_libtest(case)?,
                false => self.invoke_harness("run", &[case])?,
            };
            let result = self.results_in(&outcome, report.ended, &[case]).remove(case);
            // A crash on the way out, as in a destructor, fails a run of the framework too.
            let result = result.filter(|it| it.verdict != Verdict::Ac || outcome.end == End::Exited(0));
            let result = result.unwrap_or_else(|| self.unreported(&outcome));
            if stops && result.verdict == Verdict::Tle {
                has_stopped.get_or_init(|| ());
            }
            Ok(Some((case.to_owned(), result)))
        })?;
        Ok(results.into_iter().flatten().collect())
    }

    /// A whole batch has the limits of one case. When it is stopped, the next begins with the case that was
    /// under way, so a case fails of a limit only where it had all of that limit to itself.
    fn run_in_batches(&self, cases: &[&str], stops: bool) -> Result<HashMap<String, CaseResult>> {
        let (mut pending, mut results, mut most) = (cases.to_vec(), HashMap::new(), MOST_AT_ONCE);
        while !pending.is_empty() {
            let batch = &pending[..most.min(pending.len())];
            let (outcome, mut report) = self.invoke_harness("run", batch)?;
            // What a case has hoarded may have starved those after it.
            let starved =
                report.ended.iter().position(|it| self.executable.ran_out_of_memory(it.trace.as_bytes()));
            report.ended.truncate(starved.map_or(usize::MAX, |position| position.max(1)));
            // A case that is invoked again, and then stopped, has not passed.
            report.ended.retain(|it| starved.is_some() || Some(&it.name) != report.started.as_ref());
            let mut found = self.results_in(&outcome, report.ended, batch);
            if found.is_empty() && !report.is_ready {
                self.ensure_starts()?;
                // The report is lost, as when the disk was filled, so nothing says which case did that.
                if batch.len() > 1 {
                    most = batch.len() / 2;
                    continue;
                }
            }
            if found.is_empty() {
                let started = batch.iter().filter(|case| Some(**case) == report.started.as_deref());
                let loading = batch
                    .iter()
                    .filter(|case| report.loading.as_ref().is_some_and(|it| case.starts_with(it)));
                let suspects = [started.collect(), loading.collect(), batch.iter().collect::<Vec<_>>()];
                let blamed = suspects.into_iter().find(|cases| !cases.is_empty()).unwrap_or_default();
                found.extend(blamed.into_iter().map(|case| ((*case).to_owned(), self.unreported(&outcome))));
            }
            pending.retain(|case| !found.contains_key(*case));
            let timed_out = found.values().any(|result| result.verdict == Verdict::Tle);
            results.extend(found);
            most = MOST_AT_ONCE;
            if stops && timed_out {
                break;
            }
        }
        Ok(results)
    }

    /// With no case to run, none of the student's code runs either.
    fn ensure_starts(&self) -> Result<()> {
        let (outcome, report) = self.invoke_harness("run", &[])?;
        report.is_ready.then_some(()).with_context(|| {
            let (how, said) = (run::describe(outcome.end, &self.limits()), text::decode(&outcome.stderr));
            format!("the test framework {how} before any case; see `minos doctor`, and the problem's limits\n{said}")
        })
    }

    /// A case that is reported several times has its first failure.
    fn results_in(
        &self,
        outcome: &Outcome,
        ended: Vec<Ended>,
        wanted: &[&str],
    ) -> HashMap<String, CaseResult> {
        let (wanted, mut results) =
            (HashSet::<&&str>::from_iter(wanted), HashMap::<String, CaseResult>::new());
        for Ended { name, status, milliseconds, message, trace } in ended {
            if !wanted.contains(&&*name)
                || results.get(&name).is_some_and(|known| known.verdict != Verdict::Ac)
            {
                continue;
            }
            let summary = || {
                let said = if message.is_empty() { &trace } else { &message };
                let lines = said.lines().take_while(|line| !line.starts_with("    at ")).take(4);
                text::shorten(&Vec::from_iter(lines.flat_map(str::split_whitespace)).join(" "), 300)
            };
            let (verdict, message) = match status {
                Status::Pass => (Verdict::Ac, String::new()),
                Status::Skip => (Verdict::Wa, "the case was skipped, which earns nothing".into()),
                Status::Fail | Status::Part(_) => (Verdict::Wa, summary()),
                Status::Error if self.executable.ran_out_of_memory(trace.as_bytes()) => {
                    (Verdict::Mle, run::describe(End::MemoryLimit, &self.limits()))
                }
                Status::Error => (Verdict::Rte, summary()),
            };
            let share =
                if let Status::Part(share) = status { share } else { f64::from(status == Status::Pass) };
            let usual = CaseResult { share, ..self.unreported(outcome) };
            let (trace, cpu_ms) =
                (text::shorten(&trace, TRACE_CHARACTERS), milliseconds.unwrap_or(usual.cpu_ms));
            results.insert(
                name,
                CaseResult { verdict, was_skipped: status == Status::Skip, message, trace, cpu_ms, ..usual },
            );
        }
        results
    }

    /// The result of a case that the run did not report.
    fn unreported(&self, outcome: &Outcome) -> CaseResult {
        let (verdict, mut message) = run::failure(self.executable, outcome, &self.limits());
        if verdict == Verdict::Rte && outcome.end == End::Exited(0) {
            message = "the program ended before this case was reported".into();
        }
        let trace = text::shorten(&text::decode(&outcome.stderr), TRACE_CHARACTERS);
        let cpu_ms = (outcome.cpu.as_secs_f64() * 1e5).round() / 100.0;
        CaseResult {
            verdict,
            share: 0.0,
            was_skipped: false,
            message,
            trace,
            cpu_ms,
            memory_kib: outcome.memory / KIB,
        }
    }
}
