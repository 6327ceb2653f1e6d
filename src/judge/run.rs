//! Runs a built submission on one test, and names how it went.

use std::time::Duration;

use anyhow::{Result, bail, ensure};
use bytesize::ByteSize;

use super::check::Feedback;
use super::named_files::{Left, NamedFiles};
use super::{Case, Data, Evidence, Ruling, Snapshot, TestResult, calls, hints};
use crate::base::parallel::try_in_parallel;
use crate::files::{self, MIB};
use crate::language::{self, Build, Executable, Program};
use crate::problem::{Checker, Kind, Problem, Test, Verdict};
use crate::sandbox::{End, Limits, Outcome, Request};

const SCRATCH_BYTES: u64 = 64 * MIB;
/// Added to twice the CPU limit, to give the limit for a program that sleeps or blocks.
const WALL_SLACK: Duration = Duration::from_secs(1);

const FILES_SHOWN: usize = 3;
/// The sanitizers make a program so many times slower and larger.
const SANITIZER_COST: u32 = 4;

/// One start of the submission.
struct Pass {
    outcome: Outcome,
    output: Data,
    left: Left,
    /// In place of the answer, where an expected file is what differs.
    expected: Option<Data>,
    /// `None` if the way that the program ended decides.
    ruling: Option<Ruling>,
    /// What a function did wrong, if it needs no checker to see.
    fault: Option<(Verdict, String)>,
    transcript: String,
    deadlocked: bool,
}

impl Pass {
    fn of(outcome: Outcome, left: Left) -> Self {
        let output = left.output.clone().unwrap_or("".into());
        Self {
            outcome,
            output,
            left,
            expected: None,
            ruling: None,
            fault: None,
            transcript: String::new(),
            deadlocked: false,
        }
    }
}

impl Snapshot {
    /// Runs one test. An error is a JE.
    pub fn run(&self, executable: &Executable, test: &Test, case: &Case) -> Result<TestResult> {
        match self.problem().kind {
            Kind::Outputs { .. } => super::outputs::check(self, executable, test, case),
            _ => Run::new(self, executable, test)?.judge(case, false),
        }
    }

    /// Runs a fresh input, which the solver answers. The result always has its evidence.
    pub fn try_input(&self, executable: &Executable, input: &[u8]) -> Result<TestResult> {
        let input = Data::from(input.to_vec());
        let answer = if self.problem().interactor.is_some() {
            "".into()
        } else {
            self.programs.maker().solve(&input)?
        };
        Run::new(self, executable, &self.programs.fresh_test())?.judge(&Case { input, answer }, true)
    }

    /// Makes many calls of a function task in one process, under the limits of one test. For each call until
    /// the program ends, it tells whether the result is right. That guides a search, and is never a verdict.
    pub(super) fn screen(&self, executable: &Executable, inputs: &[&Data], jobs: usize) -> Result<Vec<bool>> {
        let (programs, test) = (&self.programs, self.programs.fresh_test());
        let answers = try_in_parallel(&[true, false], jobs, |&is_solver| {
            if is_solver {
                return programs.maker().solve_ahead(inputs).map(|()| Vec::new());
            }
            let calls = inputs.iter().map(|input| programs.call_in(input)).collect::<Result<Vec<_>>>()?;
            let run = Run::new(self, executable, &test)?;
            Ok(programs.make_calls(&run.files, run.request(), &executable.language, &calls)?.1)
        })?;
        let mut all = Vec::new();
        for (answer, &input) in answers.into_iter().flatten().zip(inputs) {
            let is_right = answer.ok().is_some_and(|output| {
                let case = programs.maker().solve(input).map(|answer| Case { input: input.clone(), answer });
                let ruling =
                    case.and_then(|case| programs.checker().check(&test, &case, &output.into_bytes().into()));
                // A fault of the problem shows in the ordinary run that follows.
                ruling.is_ok_and(|ruling| ruling.accepted && ruling.score >= test.points)
            });
            all.push(is_right);
            if !is_right {
                break;
            }
        }
        Ok(all)
    }

    /// Runs a failure of C or C++ again with run-time checks. The verdict stands whatever happens here.
    pub(super) fn add_sanitizer_hint(
        &self,
        program: &Program,
        test: &Test,
        case: &Case,
        result: &mut TestResult,
    ) {
        let judge = &self.programs.judge;
        let find = || -> Option<String> {
            let sanitized = program.sanitized(judge.languages())?;
            let Build::Ready(executable) = judge.builder().build(&sanitized).ok()? else { return None };
            let mut run = Run::new(self, &executable, test).ok()?;
            let Limits { cpu, wall, memory, .. } = run.limits;
            let memory = (memory + 256 * MIB) * u64::from(SANITIZER_COST);
            run.limits =
                Limits { cpu: cpu * SANITIZER_COST, wall: wall * SANITIZER_COST, memory, ..run.limits };
            run.env = Program::sanitizer_environment().into();
            let is_plain = self.problem().interactor.is_none() && self.problem().passes.is_none();
            let pass = if is_plain { run.alone(&case.input).ok()? } else { run.all_passes(case).ok()?.0 };
            sanitized.sanitizer_hint(&pass.outcome.stderr)
        };
        if matches!(result.verdict, Verdict::Rte | Verdict::Wa) {
            result.hints.splice(0..0, find());
        }
    }

    /// Runs an input that nothing checks, so AC means only that the program ended well.
    /// The inner error is the log of a failed build.
    pub fn run_unchecked(&self, program: &Program, input: &[u8]) -> Result<Result<TestResult, String>> {
        let test = self.programs.fresh_test();
        let case = Case { input: input.to_vec().into(), answer: "".into() };
        if let Some(Err(why)) =
            (!self.problem().functions().is_empty()).then(|| self.programs.call_in(&case.input))
        {
            return Ok(Ok(TestResult::of(&test, Verdict::Rte, format!("the input was not run: {why}"))));
        }
        self.with_build(program, |build| {
            let executable = match build {
                Build::Ready(executable) => executable,
                Build::Failed { log, .. } => return Ok(Err(log.clone())),
            };
            let run = Run::new(self, executable, &test)?;
            let mut pass = run.alone(&case.input)?;
            pass.ruling =
                (run.ended_well(&pass.outcome) && pass.fault.is_none()).then(|| Ruling::accept(&test));
            let mut result = run.result(&pass);
            result.hints = run.hints_in(&pass.outcome.stderr);
            result.evidence = Some(Evidence { unique: false, ..run.evidence(&case, &pass)? }.into());
            self.add_sanitizer_hint(program, &test, &case, &mut result);
            Ok(Ok(result))
        })
    }
}

struct Run<'a> {
    problem: &'a Snapshot,
    executable: &'a Executable,
    test: &'a Test,
    limits: Limits,
    files: NamedFiles<'a>,
    env: Vec<(String, String)>,
}

impl<'a> Run<'a> {
    fn new(problem: &'a Snapshot, executable: &'a Executable, test: &'a Test) -> Result<Self> {
        let limits = limits(problem.problem(), problem.time_limit_for(&executable.language)?);
        let files = NamedFiles::of(problem.problem(), test, &executable.language, &executable.data)?;
        Ok(Self { problem, executable, test, limits, files, env: Vec::new() })
    }

    fn judge(&self, case: &Case, keep_evidence: bool) -> Result<TestResult> {
        let (pass, mut result) = self.all_passes(case)?;
        if result.verdict != Verdict::Ac {
            result.hints = self.hints(case, &pass)?;
        }
        if result.verdict == Verdict::Rte {
            result.lack = self.executable.lack(&pass.outcome.stderr);
        }
        if keep_evidence || result.verdict != Verdict::Ac || result.score < self.test.points {
            result.evidence = Some(self.evidence(case, &pass)?.into());
        }
        Ok(result)
    }

    /// The last pass, and a result with the highest time and memory of any pass.
    fn all_passes(&self, case: &Case) -> Result<(Pass, TestResult)> {
        let most_passes = self.problem.problem().passes.unwrap_or(1);
        let (mut case, mut feedback) = (case.clone(), Feedback::default());
        let (mut cpu_ms, mut wall_ms, mut memory_kib) = (0.0, 0.0, 0);
        let mut transcript = String::new();
        for _ in 0..most_passes {
            let mut pass = self.pass(&case, &mut feedback)?;
            let result = self.result(&pass);
            (cpu_ms, wall_ms) = (result.cpu_ms.max(cpu_ms), result.wall_ms.max(wall_ms));
            memory_kib = result.memory_kib.max(memory_kib);
            let Some(next_input) = feedback.take_next_input().filter(|_| pass.ruling.is_some()) else {
                if most_passes > 1 {
                    pass.transcript = transcript + &self.transcript_of(&case, &pass)?;
                }
                return Ok((pass, TestResult { cpu_ms, wall_ms, memory_kib, ..result }));
            };
            ensure!(
                result.verdict == Verdict::Ac,
                "the checker wrote nextpass.in but rejected; correct the checker"
            );
            transcript += &(self.transcript_of(&case, &pass)? + "---\n");
            case.input = next_input;
        }
        bail!(
            "the checker asks for more than {most_passes} passes; raise the problem's limit, or correct the checker"
        )
    }

    fn transcript_of(&self, case: &Case, pass: &Pass) -> Result<String> {
        let mut transcript = pass.transcript.clone();
        if self.problem.problem().interactor.is_none() {
            for (mark, data) in [('<', &case.input), ('>', &pass.output)] {
                transcript.extend(data.excerpt()?.text.lines().map(|line| format!("{mark} {line}\n")));
            }
        }
        Ok(transcript)
    }

    fn pass(&self, case: &Case, feedback: &mut Feedback) -> Result<Pass> {
        let programs = &self.problem.programs;
        let Some(interactor) = &programs.problem.interactor else {
            let mut pass = self.alone(&case.input)?;
            if pass.fault.is_some() {
                return Ok(pass);
            } else if self.ended_well(&pass.outcome) {
                pass.ruling = Some(self.rule(case, &mut pass, feedback)?);
            } else if pass.outcome.end == End::Exited(0) && pass.outcome.cpu <= self.limits.cpu {
                let message = format!("exited with status 0, where {} is right", self.test.exit_status);
                pass.ruling = Some(Ruling::reject(message));
            }
            return Ok(pass);
        };
        let (talk, ruling) =
            programs.checker().interact(interactor, &self.request(), self.test, case, feedback)?;
        // An interactor that gives up first decides, since the program only suffers what follows.
        let rejected = !ruling.as_ref().is_ok_and(|ruling| ruling.accepted);
        let decides = (talk.interactor_ended_first && rejected) || self.ended_well(&talk.program);
        let ruling = decides.then_some(ruling).transpose()?;
        Ok(Pass {
            outcome: talk.program,
            output: "".into(),
            left: Left::default(),
            expected: None,
            ruling,
            fault: None,
            transcript: talk.transcript,
            deadlocked: talk.deadlocked,
        })
    }

    /// Checks the output, and then the expected files.
    fn rule(&self, case: &Case, pass: &mut Pass, feedback: &mut Feedback) -> Result<Ruling> {
        let programs = &self.problem.programs;
        let ruling = match self.files.output.filter(|_| pass.left.output.is_none()) {
            _ if self.test.ignores_output => Ruling::accept(self.test),
            Some(name) => {
                Ruling::reject(format!("the program left no file named {name}, where the answer belongs"))
            }
            None => programs.checker().check_pass(self.test, case, &pass.output, feedback)?,
        };
        let mismatch =
            ruling.accepted.then(|| self.files.check(programs, self.test, &case.input, &pass.left));
        match mismatch
            .transpose()?
            .flatten()
            .filter(|it| !it.ruling.accepted || it.ruling.score < ruling.score)
        {
            Some(mismatch) => {
                (pass.output, pass.expected) = (mismatch.got, Some(mismatch.expected));
                Ok(mismatch.ruling)
            }
            None => Ok(ruling),
        }
    }

    fn alone(&self, input: &Data) -> Result<Pass> {
        if !self.problem.problem().functions().is_empty() {
            return self.call(input);
        }
        let (mut outcome, left) = self.files.run(&self.problem.programs, self.request(), input)?;
        if self.files.output.is_some() && left.output.as_ref().map_or(Ok(0), Data::size)? > self.limits.output
        {
            outcome.end = End::OutputLimit;
        }
        Ok(Pass::of(outcome, left))
    }

    fn call(&self, input: &Data) -> Result<Pass> {
        let programs = &self.problem.programs;
        let call = [programs.call_in(input)?];
        let (outcome, answers) =
            programs.make_calls(&self.files, self.request(), &self.executable.language, &call)?;
        let call = calls::shown(&call[0]);
        let (fault, output) = match answers.into_iter().next() {
            _ if !self.ended_well(&outcome) => {
                let (verdict, why) = failure(self.executable, &outcome, &self.limits);
                let place =
                    self.executable.place_of_crash(&outcome.stderr).map(|place| format!(" at {place}"));
                (Some((verdict, format!("{call} failed{}: {why}", place.unwrap_or_default()))), String::new())
            }
            Some(Ok(result)) => (None, result),
            Some(Err((verdict, why, output))) => (Some((verdict, why)), output),
            None => (
                Some((Verdict::Rte, format!("{call} ended the program, and returned nothing"))),
                String::new(),
            ),
        };
        let mut left = Left::default();
        left.output = Some(output.into_bytes().into());
        Ok(Pass { fault, ..Pass::of(outcome, left) })
    }

    fn request(&self) -> Request<'_> {
        let mut request: Request = self.executable.request(self.limits);
        request.argv.extend(self.test.program_args.iter().map(Into::into));
        request.env.extend(self.env.iter().cloned());
        self.files.add_to(&mut request);
        request
    }

    fn ended_well(&self, outcome: &Outcome) -> bool {
        outcome.end == End::Exited(self.test.exit_status) && outcome.cpu <= self.limits.cpu
    }

    fn hints_in(&self, stderr: &[u8]) -> Vec<String> {
        let mut hints = self.executable.hints(stderr);
        hints.retain(|hint| !self.files.are_used(self.test) || !language::is_about_opening_a_file(hint));
        hints
    }

    fn result(&self, pass: &Pass) -> TestResult {
        let (verdict, message) = match &pass.ruling {
            Some(ruling) => (if ruling.accepted { Verdict::Ac } else { Verdict::Wa }, ruling.message.clone()),
            None if pass.deadlocked => {
                (Verdict::Tle, "the program and the interactor each waited for the other".into())
            }
            None => {
                pass.fault.clone().unwrap_or_else(|| failure(self.executable, &pass.outcome, &self.limits))
            }
        };
        let milliseconds = |time: Duration| (time.as_secs_f64() * 1e5).round() / 100.0;
        TestResult {
            score: pass.ruling.as_ref().map_or(0.0, |ruling| ruling.score),
            jury_message: pass.ruling.as_ref().map(|ruling| ruling.jury_message.clone()).unwrap_or_default(),
            cpu_ms: milliseconds(pass.outcome.cpu),
            wall_ms: milliseconds(pass.outcome.wall),
            memory_kib: pass.outcome.memory / 1024,
            ..TestResult::of(self.test, verdict, message)
        }
    }

    fn hints(&self, case: &Case, pass: &Pass) -> Result<Vec<String>> {
        let problem = self.problem.problem();
        // What a program suffers once the interactor has rejected it and left is no cause.
        let was_left = problem.interactor.is_some() && pass.ruling.is_some();
        let mut found = self.hints_in(if was_left { &[] } else { &pass.outcome.stderr });
        if pass.deadlocked {
            found.push(hints::FLUSH.into());
        } else if !problem.functions().is_empty() {
            let only_prints = pass.output.read()? == b"null\n" && !pass.outcome.output(1)?.is_empty();
            found.extend(
                only_prints
                    .then(|| "the function prints, but what counts is the value that it returns".into()),
            );
        } else if problem.interactor.is_some() || problem.passes.is_some() {
            // The output is one side of an exchange, and is not to be held against the answer.
        } else if pass.expected.is_some() || self.test.ignores_output || self.test.exit_status != 0 {
            // The usual slips of an answer on standard output do not apply.
        } else if let Some(name) = self.files.output {
            let printed = pass.left.output.is_none() && !pass.outcome.output(1)?.is_empty();
            found.extend(
                printed.then(|| format!("the program prints to standard output; it must write {name}")),
            );
        } else if pass.ruling.is_some() {
            found.extend(hints::about_output(&pass.output.excerpt()?.text, &case.answer.excerpt()?.text));
        } else if let End::Exited(status @ 1..) = pass.outcome.end
            && self
                .problem
                .programs
                .checker()
                .check(self.test, case, &pass.output)
                .is_ok_and(|ruling| ruling.accepted)
        {
            found.push(hints::exit_after_right_answer(status));
        }
        Ok(found)
    }

    fn evidence(&self, case: &Case, pass: &Pass) -> Result<Evidence> {
        let problem = self.problem.problem();
        // A checker program may keep anything in the answer file, so a sample's own picture of it comes first.
        let expected = match (&self.test.shown_output, &problem.checker) {
            (Some(shown), _) => shown.clone().into(),
            (None, Checker::Interactor) => "".into(),
            (None, _) => case.answer.clone(),
        };
        let expected = pass.expected.clone().unwrap_or(expected);
        let given = self.test.files.as_deref().map(files::named_descendants).transpose()?.unwrap_or_default();
        let excerpt = |(name, path): (std::path::PathBuf, _)| {
            Ok((name.display().to_string(), Data::from(path).excerpt()?))
        };
        let mut files = given.into_iter().take(FILES_SHOWN).map(excerpt).collect::<Result<Vec<_>>>()?;
        if !problem.functions().is_empty() && !pass.outcome.output(1)?.is_empty() {
            files.push(("Printed".into(), Data::from(pass.outcome.stdout.try_clone()?).excerpt()?));
        }
        Ok(Evidence {
            arguments: shlex::try_join(self.test.program_args.iter().map(String::as_str))?,
            files,
            trace: None,
            input: case.input.excerpt()?,
            output: pass.output.excerpt()?,
            expected: expected.excerpt()?,
            unique: problem.has_unique_answers(),
            stderr: String::from_utf8_lossy(&pass.outcome.stderr).into_owned(),
            transcript: pass.transcript.clone(),
        })
    }
}

/// The limits of a submission that has `cpu` for one run.
pub(super) fn limits(problem: &Problem, cpu: Duration) -> Limits {
    let crate::problem::Limits { memory, output, processes, .. } = problem.limits;
    let scratch = if matches!(problem.kind, Kind::Files { .. } | Kind::Functions) {
        SCRATCH_BYTES + output
    } else {
        SCRATCH_BYTES
    };
    Limits { cpu, wall: cpu * 2 + WALL_SLACK, memory, output, scratch, processes }
}

/// The verdict of a run that did not end well.
pub(super) fn failure(executable: &Executable, outcome: &Outcome, limits: &Limits) -> (Verdict, String) {
    let end = match outcome.end {
        End::Exited(_) | End::Signalled(_) if outcome.cpu > limits.cpu => End::CpuLimit,
        End::Exited(_) | End::Signalled(_) if executable.ran_out_of_memory(&outcome.stderr) => {
            End::MemoryLimit
        }
        end => end,
    };
    let words = describe(end, limits);
    match end {
        End::CpuLimit | End::WallLimit => (Verdict::Tle, words),
        End::MemoryLimit => (Verdict::Mle, words),
        End::OutputLimit => (Verdict::Ole, words),
        End::Exited(_) | End::Signalled(_) => {
            (Verdict::Rte, executable.crash(&outcome.stderr).unwrap_or(words))
        }
    }
}

/// How a program ended, in words.
pub(super) fn describe(end: End, limits: &Limits) -> String {
    match end {
        End::Exited(status) => format!("exited with status {status}"),
        End::Signalled(libc::SIGSEGV) => {
            "segmentation fault (a bad index or pointer, or endless recursion)".into()
        }
        End::Signalled(libc::SIGABRT) => {
            "aborted (a failed assertion, an uncaught exception or a damaged heap)".into()
        }
        End::Signalled(libc::SIGFPE) => "arithmetic error (division or remainder by zero)".into(),
        End::Signalled(libc::SIGILL | libc::SIGTRAP) => "illegal instruction (undefined behaviour)".into(),
        End::Signalled(libc::SIGBUS) => "bus error (a bad pointer)".into(),
        End::Signalled(signal) => format!("killed by signal {signal}"),
        End::CpuLimit => format!("used more than {:?} of CPU time", limits.cpu),
        End::WallLimit => format!("was still sleeping or waiting after {:?}", limits.wall),
        End::MemoryLimit => format!("needed more than {} of memory", ByteSize(limits.memory)),
        End::OutputLimit => {
            let (output, files) = (ByteSize(limits.output), ByteSize(limits.scratch));
            format!("wrote more than {output} of output, or {files} of files")
        }
    }
}
