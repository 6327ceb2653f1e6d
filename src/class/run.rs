//! One run of `minos grade`, from plans to a finished grading folder.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use super::assignment::MarkedPart;
use super::grade::{self, PartResult};
use super::judging::Grader;
use super::marking::{self, Mark, Marked, Marking};
use super::output::{Folder, News, Output, Written};
use super::plan::{Candidate, MemberPlan};
use super::records::Records;
use super::spool::Spool;
use super::{Class, Grade, Move, Status};
use crate::base::parallel::map_in_parallel;
use crate::judge::Snapshot;
use crate::judge::shrink::audit::Audit;
use crate::judge::{Event, shrink};
use crate::queue::Queue;

pub struct Settings<'a> {
    pub out: &'a Path,
    /// Indices of the only members to grade; everyone if it is empty.
    pub only: Vec<usize>,
    pub jobs: usize,
    /// The time for shrinking the whole class's failures. Zero turns it off.
    pub shrink: Duration,
}

pub enum Progress<'a> {
    /// A stage begins, with so many steps.
    Stage(&'static str, usize),
    Step,
    Warning(String),
    /// The grades are on disk.
    Written(&'a Changes),
}

pub struct Changes {
    pub since_last_run: Vec<Move>,
    /// The grades that the LMS has, and that the upload would replace.
    pub by_upload: Vec<Move>,
}

pub struct Summary {
    pub grades: Vec<Grade>,
    /// How many programs were judged, and how many had been before.
    pub judged: usize,
    pub reused: usize,
    pub shrunk: usize,
    pub unshrunk: usize,
    /// For each problem that has any, how many students pass with a wrong program, and the command that catches them.
    pub wrong_anyway: Vec<(usize, String)>,
    /// Each file worth opening, with what it is for.
    pub files: Vec<Written>,
}

pub fn run(
    class: &Class,
    queue: &Queue,
    settings: &Settings,
    progress: &(dyn Fn(Progress) + Sync),
) -> Result<Summary> {
    let (folder, judge) = (Folder::open(settings.out)?, queue.judge());
    judge.hide(settings.out);
    let records = folder.records();
    let before = records.grades();
    let regrade = !settings.only.is_empty();
    ensure!(
        !regrade || before.iter().all(|grade| has_problems_of(class, grade)),
        "the problems or their weights have changed since the last run; grade everyone once, without --only"
    );
    let remembered = folder.seed()?;
    let seed = class.assignment.seed.as_ref().or(remembered.as_ref());
    ensure!(
        !regrade || before.is_empty() || seed == remembered.as_ref() || remembered.is_none(),
        "the seed has changed since the last run; grade everyone once, without --only"
    );
    let marking = Marking::read(class, &folder)?;
    marking.warnings.iter().for_each(|warning| progress(Progress::Warning(warning.clone())));
    let problems = prepare(class, seed, queue, progress)?;
    folder.remember_seed(seed)?;
    let unexplained = problems.iter().filter(|it| !class.assignment.show_hidden && has_only_secrets(it));
    for problem in unexplained {
        let name = &problem.problem().name;
        let remedy = match problem.problem().kind.suite() {
            Some(_) => "make a group of cases `public`, in a file of its own",
            None => {
                "put some in tests/sample/, describe the input under [input], list generator calls under [stress]"
            }
        };
        progress(Progress::Warning(format!(
            "{name} has no public test, so feedback cannot show a failure; {remedy}, or give --show-hidden"
        )));
    }
    let spool = Spool(judge.cache().temporary_file()?.into());
    let grader =
        Grader { class, judge, queue, problems, spool, records: &records, jobs: settings.jobs, progress };

    let chosen = class.chosen(&settings.only);
    progress(Progress::Stage("reading submissions", chosen.len()));
    let plans: Vec<MemberPlan> = map_in_parallel(&chosen, settings.jobs, |member| {
        progress(Progress::Step);
        class.plan(member, judge.languages(), Some(&grader))
    });
    let judged = grader.judge_all(&plans, regrade)?;
    progress(Progress::Stage("working out grades", plans.len()));
    let fresh = map_in_parallel(&plans, settings.jobs, |plan| {
        progress(Progress::Step);
        let outcome = |task, candidate: &Candidate| judged.outcome(plan.member, task, candidate);
        Grade::new(&class.assignment, plan, outcome, |problems| marking.of(&grader, plan.member, problems))
    });
    let mut grades = if regrade { with_the_rest(&grader, &fresh, &before) } else { fresh.clone() };

    let (since_last_run, own_grades) = (grade::moves(&before, &grades), grades.clone());
    let by_upload = class.upload.as_ref().map(|upload| upload.reconcile(&mut grades)).unwrap_or_default();
    let changes = Changes { since_last_run, by_upload };
    let output = Output::new(&grader, &folder, &grades);
    let gradebooks = output.write_gradebooks()?;
    records.put_grades(&own_grades)?;
    progress(Progress::Written(&changes));
    let fresh_ids: HashSet<&str> = fresh.iter().map(|grade| &*grade.id).collect();
    let to_write = || grades.iter().filter(|grade| fresh_ids.contains(&*grade.id));
    // All is written before shrinking, which may be cut short, and again with what it found.
    let write_feedback = |changed: Vec<&Grade>, news: &News| -> Result<Vec<Written>> {
        output.write_pages(&changed)?;
        Ok([vec![output.write_overview(&changes, news)?], gradebooks.clone(), output.pack_feedback()?]
            .concat())
    };
    let mut news = News { warnings: marking.warnings.clone(), ..News::default() };
    write_feedback(to_write().collect(), &news)?;
    let for_marks = marking::write(&grader, &folder, &grades)?;
    let (similar, clusters) = output.write_similar()?.unzip();
    let start = Instant::now();
    let shrunk = grader.shrink_all(&judged.jobs, &fresh, settings.shrink)?;
    let was_searched = |record: &String| shrunk.found.contains(record) || shrunk.fruitless.contains(record);
    output.write_pages(&Vec::from_iter(to_write().filter(|grade| grade.records().any(was_searched))))?;
    let left = settings.shrink.saturating_sub(start.elapsed());
    (news.clusters, news.audits) = (clusters, grader.audit(&judged.jobs, &grades, settings.shrink, left)?);
    let audits = &news.audits;
    let files = [
        write_feedback(Vec::new(), &news)?,
        for_marks,
        Vec::from_iter(similar),
        output.write_new_tests(audits)?,
    ]
    .concat();
    let advice = |(task, audit): (usize, &Audit)| {
        Some((audit.wrong.iter().map(|it| it.students.len()).sum(), output.command_to_add(task, audit)?))
    };
    let wrong_anyway = audits.iter().enumerate().filter_map(advice).collect();
    if !regrade {
        output.remove_stale(&files);
    }
    folder.warnings().into_iter().for_each(|warning| progress(Progress::Warning(warning)));
    let reused = judged.jobs.len() - judged.fresh;
    Ok(Summary {
        grades,
        judged: judged.fresh,
        reused,
        shrunk: shrunk.found.len(),
        unshrunk: shrunk.left
            + if settings.shrink.is_zero() { 0 } else { audits.iter().map(|audit| audit.unsearched).sum() },
        wrong_anyway,
        files,
    })
}

/// Judges a class on its one problem and searches the programs that pass, with no grading folder.
pub fn audit(
    class: &Class,
    queue: &Queue,
    problem: &Snapshot,
    settings: &Settings,
    progress: &(dyn Fn(Progress) + Sync),
) -> Result<Audit> {
    let (judge, records, jobs) = (queue.judge(), &Records(settings.out.to_owned()), settings.jobs);
    let spool = Spool(judge.cache().temporary_file()?.into());
    let grader =
        Grader { class, judge, queue, problems: vec![problem.clone()], spool, records, jobs, progress };
    let members = class.chosen(&[]);
    let plans =
        map_in_parallel(&members, jobs, |member| class.plan(member, judge.languages(), Some(&grader)));
    let judged = grader.judge_all(&plans, false)?;
    let grade = |plan: &MemberPlan| {
        Grade::new(
            &class.assignment,
            plan,
            |task, it| judged.outcome(plan.member, task, it),
            |_| Marked::default(),
        )
    };
    let grades = Vec::from_iter(plans.iter().map(grade));
    Ok(grader.audit(&judged.jobs, &grades, settings.shrink, settings.shrink)?.pop().unwrap_or_default())
}

fn prepare(
    class: &Class,
    seed: Option<&String>,
    queue: &Queue,
    progress: &(dyn Fn(Progress) + Sync),
) -> Result<Vec<Snapshot>> {
    progress(Progress::Stage("preparing tests", class.assignment.tasks.len()));
    let prepare = |task: &super::assignment::Task| {
        let mut problem = task.problem.clone();
        if let Some(seed) = seed {
            problem.reseed(seed)?;
        }
        let snapshot = queue.snapshot(problem, &|_: Event| ()).with_context(|| task.name.clone());
        progress(Progress::Step);
        snapshot
    };
    class.assignment.tasks.iter().map(prepare).collect()
}

fn has_only_secrets(problem: &Snapshot) -> bool {
    !shrink::has_fresh_inputs(&problem.programs, false)
        && problem.problem().tests.iter().all(|test| !test.public)
}

fn has_problems_of(class: &Class, grade: &Grade) -> bool {
    let problems = grade.problems.iter().map(|part| (&*part.name, part.max_score));
    class
        .assignment
        .columns()
        .eq(problems.chain(grade.marks.iter().map(|mark| (&*mark.name, mark.max_score))))
}

/// After a regrade, everyone else keeps the row that they had, even if their files have changed or gone.
fn with_the_rest(grader: &Grader, fresh: &[Grade], before: &[Grade]) -> Vec<Grade> {
    let (class, mut grades) = (grader.class, before.to_vec());
    if grades.is_empty() {
        let waiting = |_, _: &Candidate| PartResult::Fault("not judged yet; run without --only".into());
        let plans = class.members.iter().map(|member| class.plan(member, grader.judge.languages(), None));
        let unmarked = |_: &[_]| {
            let mark = |part: &MarkedPart| Mark {
                name: part.name.clone(),
                max_score: part.weight,
                ..Mark::default()
            };
            Marked { marks: class.assignment.parts.iter().map(mark).collect(), ..Marked::default() }
        };
        grades = plans.map(|plan| Grade::new(&class.assignment, &plan, waiting, unmarked)).collect();
    }
    let places: HashMap<String, usize> =
        grades.iter().enumerate().map(|(index, it)| (it.id.clone(), index)).collect();
    for grade in fresh.iter().cloned() {
        match places.get(&grade.id) {
            Some(&index) => grades[index] = grade,
            None => grades.push(grade),
        }
    }
    grades
}

impl Summary {
    pub fn count(&self, status: Status) -> usize {
        self.grades.iter().filter(|grade| grade.status == status).count()
    }
}
