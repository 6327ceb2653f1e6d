//! Judges what has no stored judgement yet, and repeats alone what ran out of time.

use std::collections::BTreeMap;

use anyhow::Result;

use super::assignment::Credit;
use super::grade::PartResult;
use super::plan::{Candidate, Found, MemberPlan};
use super::records::{Record, Records};
use super::spool::Spool;
use super::{Class, Concern, Member, Progress, credit};
use crate::base::Blame;
use crate::base::parallel::map_in_parallel;
use crate::files::cache::Key;
use crate::judge::{Access, Snapshot};
use crate::judge::{Extent, Judge, Judgement, Options};
use crate::language::Program;
use crate::problem::Verdict;
use crate::queue::{Queue, Slot, Urgency};

pub struct Grader<'a> {
    pub class: &'a Class,
    pub judge: &'a Judge,
    pub queue: &'a Queue,
    /// One for each of the assignment's tasks.
    pub problems: Vec<Snapshot>,
    pub records: &'a Records,
    pub spool: Spool,
    pub jobs: usize,
    pub progress: &'a (dyn Fn(Progress) + Sync),
}

/// One program on one problem. Students who sent the very same files share it.
pub struct GradingJob<'a> {
    pub record: String,
    pub task: usize,
    pub language: &'a str,
    found: &'a Found,
}

/// What the judging of a class came to.
pub struct Judged<'a> {
    pub jobs: Vec<GradingJob<'a>>,
    /// How many of them had no usable record.
    pub fresh: usize,
    names: Names,
    outcomes: BTreeMap<String, PartResult>,
}

/// Names the record of a program.
struct Names {
    /// For each task, a hash of its tests, checker, limits and way of counting.
    tasks: Vec<Key>,
    /// For each language, what its tools are, or else why it cannot be judged.
    toolchains: BTreeMap<String, Result<String, String>>,
}

impl Names {
    /// The record that equal programs share, and the student's own, which a regrade makes.
    fn of(&self, member: &Member, task: usize, found: &Found) -> Result<[String; 2], String> {
        let shared =
            self.tasks[task].clone().with(self.toolchains[&found.language].as_ref()?).with(&found.hash);
        Ok([shared.hex(), shared.with(&member.student.id).hex()])
    }
}

impl Judged<'_> {
    pub fn outcome(&self, member: &Member, task: usize, candidate: &Candidate) -> PartResult {
        match candidate.program.as_ref().map(|found| self.names.of(member, task, found)) {
            Ok(Ok([shared, own])) => {
                let mut outcome = self.outcomes.get(&own).unwrap_or_else(|| &self.outcomes[&shared]).clone();
                if let PartResult::Judged { verdict: Verdict::Ce, doubt: doubt @ None, .. } = &mut outcome
                    && let Ok(Found { is_inferred: true, language, .. }) = &candidate.program
                {
                    let text = format!(
                        "its online text does not compile as {language}; check it, or set their `language`"
                    );
                    *doubt = Some(Concern::of("online text", text));
                }
                outcome
            }
            Ok(Err(missing_toolchain)) => PartResult::Fault(missing_toolchain),
            Err(why) => PartResult::Unjudgeable(why.clone()),
        }
    }
}

impl<'a> Grader<'a> {
    /// With `regrade`, everything is judged afresh, into records that nobody else shares.
    pub fn judge_all(&self, plans: &'a [MemberPlan<'a>], regrade: bool) -> Result<Judged<'a>> {
        let names = self.names(plans)?;
        let jobs = self.jobs(plans, &names, regrade);
        let is_due = |job: &&GradingJob| {
            // The machine may have been fixed since.
            let is_unsure =
                |it: Record| matches!(it.judgement.blame(), Some(Blame::Problem | Blame::Machine));
            regrade || self.records.get(&job.record).is_none_or(is_unsure)
        };
        let due: Vec<&GradingJob> = jobs.iter().filter(is_due).collect();

        (self.progress)(Progress::Stage("judging", due.len()));
        let tests_at_once = self.queue.own_slots() / due.len().max(1);
        let refusals = map_in_parallel(&due, self.queue.callers(), |job| {
            let refusal = self.judge_and_store(job, tests_at_once);
            (self.progress)(Progress::Step);
            refusal.map(|refusal| refusal.map(|outcome| (job.record.clone(), outcome)))
        });
        let mut outcomes: BTreeMap<String, PartResult> =
            refusals.into_iter().filter_map(Result::transpose).collect::<Result<_>>()?;

        let mut timed_out = Vec::new();
        for job in &jobs {
            let Some(record) = self.records.get(&job.record).filter(|_| !outcomes.contains_key(&job.record))
            else {
                outcomes
                    .entry(job.record.clone())
                    .or_insert_with(|| PartResult::Fault("its stored judgement was lost; run again".into()));
                continue;
            };
            if !record.repeated && !self.timed_out_tests(job, &record.judgement).is_empty() {
                timed_out.push(job);
            }
            outcomes.insert(job.record.clone(), self.outcome(job, &record.judgement));
        }
        (self.progress)(Progress::Stage("repeating time-outs alone", timed_out.len()));
        for job in timed_out {
            outcomes.insert(job.record.clone(), self.repeat_alone(job)?);
            (self.progress)(Progress::Step);
        }
        Ok(Judged { fresh: due.len(), jobs, names, outcomes })
    }

    /// Waits for room to judge in. Grading gives way to any contest that shares its workers.
    fn slot(&self, job: &GradingJob) -> Slot {
        self.queue.slot(&self.problems[job.task].needs(job.language), Urgency::Spare)
    }

    pub fn program(&self, job: &GradingJob) -> Result<Program> {
        self.spool.get(&job.found.spooled)
    }

    /// What students may see.
    pub fn access(&self) -> Access {
        Access::to_tests(self.class.assignment.show_hidden)
    }

    fn names(&self, plans: &[MemberPlan]) -> Result<Names> {
        let task = |(index, problem): (usize, &Snapshot)| {
            let settings = format!("{:?}", (self.options(index, 1).extent, self.judge.isolation()));
            Ok(Key::new().with(env!("CARGO_PKG_VERSION")).with(problem.name()).with(settings))
        };
        let mut toolchains = BTreeMap::new();
        for found in plans.iter().flat_map(|plan| plan.candidates.iter().flatten()).flat_map(|it| &it.program)
        {
            let describe = || self.toolchain(&found.language).map_err(|cause| format!("{cause:#}"));
            toolchains.entry(found.language.clone()).or_insert_with(describe);
        }
        Ok(Names { tasks: self.problems.iter().enumerate().map(task).collect::<Result<_>>()?, toolchains })
    }

    fn toolchain(&self, language: &str) -> Result<String> {
        if self.queue.is_remote() && language != crate::language::OUTPUTS {
            let versions = self.problems.iter().map(|it| self.queue.versions(language, &it.needs(language)));
            let versions = versions.collect::<Result<Vec<_>>>()?;
            return Ok(format!("{:?}", (self.judge.languages().get(language)?, versions)));
        }
        let toolchain = self.judge.builder().toolchain(language)?;
        Ok(format!("{:?}", (self.judge.languages().get(language)?, &toolchain.version, &toolchain.program)))
    }

    fn jobs(&self, plans: &'a [MemberPlan<'a>], names: &Names, regrade: bool) -> Vec<GradingJob<'a>> {
        // In the order of their hashes, slow languages are spread evenly, so the time left is a fair guess.
        let mut jobs = BTreeMap::new();
        for MemberPlan { member, candidates, .. } in plans {
            for (task, candidates) in candidates.iter().enumerate() {
                for candidate in candidates {
                    let Ok(found) = &candidate.program else { continue };
                    let Ok([shared, own]) = names.of(member, task, found) else { continue };
                    let record = if regrade || self.records.has(&own) { own } else { shared };
                    jobs.entry(record.clone()).or_insert(GradingJob {
                        record,
                        task,
                        language: &found.language,
                        found,
                    });
                }
            }
        }
        jobs.into_values().collect()
    }

    fn credit(&self, task: usize) -> Credit {
        self.class.assignment.tasks[task].credit
    }

    fn options(&self, task: usize, jobs: usize) -> Options {
        let extent = if self.credit(task) == Credit::Test { Extent::All } else { Extent::Scoring };
        Options { jobs, extent, only: None, reader: Some(self.access()) }
    }

    /// Returns an outcome only where there is no judgement to store. An error is the grading folder's.
    fn judge_and_store(&self, job: &GradingJob, tests_at_once: usize) -> Result<Option<PartResult>> {
        let (mut slot, options) = (self.slot(job), self.options(job.task, tests_at_once));
        let record = self.program(job).and_then(|program| {
            let judgement = slot.judge(&self.problems[job.task], &program, &options)?;
            Ok(Record::new(judgement, &program, self.judge.languages().get(&program.language)?))
        });
        match record {
            Ok(record) => self.records.put(&job.record, &record).map(|()| None),
            Err(cause) if Blame::of(&cause) == Blame::Files => {
                Ok(Some(PartResult::Unjudgeable(cause.to_string())))
            }
            Err(cause) => Ok(Some(PartResult::Fault(format!("{cause:#}")))),
        }
    }

    fn outcome(&self, job: &GradingJob, judgement: &Judgement) -> PartResult {
        match judgement.verdict {
            Verdict::Je => {
                PartResult::Fault(format!("judge error: {}", judgement.error.as_deref().unwrap_or_default()))
            }
            verdict => match self.share(job, judgement) {
                Ok(share) => {
                    let doubt =
                        judgement.lack.as_ref().map(|lack| Concern::of(&lack.cause, lack.message.clone()));
                    PartResult::Judged { record: job.record.clone(), verdict, share, doubt }
                }
                Err(cause) => PartResult::Fault(cause.to_string()),
            },
        }
    }

    fn share(&self, job: &GradingJob, judgement: &Judgement) -> Result<f64> {
        credit::share(self.problems[job.task].problem(), judgement, self.credit(job.task))
    }

    /// A run is stopped at the limit, so any of these may have been just short of its end.
    fn timed_out_tests(&self, job: &GradingJob, judgement: &Judgement) -> Vec<usize> {
        let tests = &self.problems[job.task].problem().tests;
        let timed_out = judgement
            .tests
            .iter()
            .filter(|test| test.verdict == Verdict::Tle && judgement.verdict != Verdict::Je);
        timed_out.filter_map(|result| tests.iter().position(|test| test.name == result.name)).collect()
    }

    /// If any test now ends in time, the whole program is judged again, and the better judgement stands.
    fn repeat_alone(&self, job: &GradingJob) -> Result<PartResult> {
        let repeat = || -> Result<Record> {
            let mut record = self
                .records
                .get(&job.record)
                .ok_or_else(|| anyhow::anyhow!("its stored judgement was lost; run again"))?;
            let program = self.program(job)?;
            let only = Some(self.timed_out_tests(job, &record.judgement));
            let (mut slot, problem) = (self.slot(job).alone(), &self.problems[job.task]);
            let again =
                slot.judge(problem, &program, &Options { jobs: 1, extent: Extent::All, only, reader: None })?;
            if again.tests.iter().any(|test| test.verdict != Verdict::Tle) || again.verdict == Verdict::Je {
                let alone = slot.judge(problem, &program, &self.options(job.task, 1))?;
                if alone.verdict == Verdict::Je
                    || self.share(job, &alone)? >= self.share(job, &record.judgement)?
                {
                    record.judgement = alone;
                }
            }
            Ok(Record { repeated: true, ..record })
        };
        match repeat() {
            Ok(record) => {
                self.records.put(&job.record, &record).map(|()| self.outcome(job, &record.judgement))
            }
            Err(cause) => Ok(PartResult::Fault(format!("{cause:#}"))),
        }
    }
}
