//! What is to be judged for each student: which attempts can count, and which files make each program.

use std::ops::Range;

use anyhow::{Result, ensure};

use super::assignment::Task;
use super::deadline::Lateness;
use super::intake::{self, Attempt, HandedFile, Platform};
use super::judging::Grader;
use super::matching::{self, Match, Matches, Sought};
use super::{Class, Member};
use crate::files::cache::Key;
use crate::files::text;
use crate::language::{Languages, Program, Source, SourceFile, Submission};

pub struct MemberPlan<'a> {
    pub member: &'a Member,
    /// For each problem, the attempts that can count, the newest first: all of them if the best
    /// counts, and else the late ones and the last on time. There are none if nothing was sent for it.
    pub candidates: Vec<Vec<Candidate<'a>>>,
    /// Files that went to no problem.
    pub unused: Vec<String>,
}

pub struct Candidate<'a> {
    pub attempt: &'a Attempt,
    pub lateness: Option<Lateness>,
    pub files: Vec<String>,
    /// Or why it cannot be judged, in words that the student may read.
    pub program: Result<Found, String>,
}

pub struct Found {
    pub language: String,
    /// Of all that the student's side brings to a judgement.
    pub hash: String,
    /// Where the examined program is in the spool.
    pub spooled: Range<u64>,
    /// Whether it is online text, whose language had to be told from the code.
    pub is_inferred: bool,
}

/// An attempt's files, and the problems that they are for.
struct Loaded {
    files: Vec<HandedFile>,
    matches: Matches,
    is_inferred: bool,
}

impl Class {
    /// Reads and examines one member's files. A dry run has no grader, and keeps no program.
    pub(super) fn plan<'a>(
        &self,
        member: &'a Member,
        languages: &Languages,
        grader: Option<&Grader>,
    ) -> MemberPlan<'a> {
        let tasks = &self.assignment.tasks;
        let mut plan =
            MemberPlan { member, candidates: tasks.iter().map(|_| Vec::new()).collect(), unused: Vec::new() };
        let is_open = |candidates: &Vec<Candidate>| {
            self.assignment.counts_best() || candidates.iter().all(|it| it.lateness.is_some())
        };
        for attempt in member.student.attempts.iter().rev() {
            if !plan.candidates.iter().any(is_open) {
                break;
            }
            let lateness = self.assignment.late.lateness(attempt, member.adjustment.exception());
            let loaded = self.load(member, attempt, languages);
            if let Ok(Loaded { files, matches, .. }) = &loaded {
                // A repository begins with commits that hold no program yet.
                let is_early = attempt.commit.is_some() && Some(attempt) != member.student.attempts.last();
                if is_early && !files.iter().any(|file| languages.is_source(&file.name)) {
                    continue;
                }
                plan.unused.extend(names(files, &matches.unused));
            }
            for (index, candidates) in plan.candidates.iter_mut().enumerate().filter(|(_, it)| is_open(it)) {
                let (files, submission) = match &loaded {
                    Ok(Loaded { matches, .. }) if matches.each[index] == Match::Nothing => continue,
                    Ok(Loaded { files, matches, .. }) => {
                        let found = &matches.each[index];
                        (chosen_names(files, found), self.assemble(member, files, found))
                    }
                    Err(cause) => (Vec::new(), Err(anyhow::anyhow!("{cause:#}"))),
                };
                let is_inferred = loaded.as_ref().is_ok_and(|loaded| loaded.is_inferred);
                let program = submission.and_then(|submission| {
                    let mut program = match grader {
                        Some(grader) => grader.problems[index].examine(&submission)?,
                        None => crate::judge::examine(languages, &tasks[index].problem, &submission)?,
                    };
                    if submission.language.is_none() {
                        settle_language(&mut program, &tasks[index], languages)?;
                    }
                    let spooled = grader.map(|grader| grader.spool.put(&program)).transpose()?;
                    let (hash, spooled) = (hash(&submission), spooled.unwrap_or_default());
                    Ok(Found { language: program.language, hash, spooled, is_inferred })
                });
                let program = program.map_err(|cause| format!("{cause:#}"));
                candidates.push(Candidate { attempt, lateness: lateness.clone(), files, program });
            }
        }
        plan
    }

    fn load(&self, member: &Member, attempt: &Attempt, languages: &Languages) -> Result<Loaded> {
        let mut files = self.intake.load(attempt)?;
        ensure!(
            !files.is_empty() || attempt.commit.is_some(),
            "the submission holds no file; send the program's source code"
        );
        let only_allowed = self.assignment.tasks[0].languages.as_ref().filter(|allowed| allowed.len() == 1);
        let given = member.adjustment.language.as_ref().or(only_allowed.map(|allowed| &allowed[0]));
        let given = given.map(|id| languages.get(id)).transpose()?;
        let is_inferred =
            self.intake.platform == Platform::Moodle && intake::as_source(&mut files, given, languages);
        let sought = self.assignment.tasks.iter().map(|task| Sought {
            name: &task.name,
            patterns: member.adjustment.files.get(&task.name).map_or(&task.patterns, std::slice::from_ref),
        });
        let matches = matching::find(&files, &sought.collect::<Vec<_>>());
        Ok(Loaded { files, matches, is_inferred })
    }

    /// The submission for one problem.
    fn assemble(&self, member: &Member, files: &[HandedFile], found: &Match) -> Result<Submission> {
        let Match::Found { own, helpers } = found else {
            let doubtful = text::shorten(&chosen_names(files, found).join(", "), 200);
            anyhow::bail!("no file is clearly for this problem, but one of these may be: {doubtful}");
        };
        let chosen =
            own.iter().chain(helpers).map(|&index| SourceFile::new(&files[index].name, &*files[index].bytes));
        let mut chosen: Vec<SourceFile> = chosen.collect();
        leave_shared_zip(&mut chosen);
        if self.intake.platform == Platform::Canvas {
            drop_counters(&mut chosen);
        }
        // A helper may be another problem's solution, with an entry point of its own.
        let entry = (own.len() == 1 && !helpers.is_empty()).then(|| chosen[0].name.clone());
        Ok(Submission {
            source: Source::from_files(chosen)?,
            language: member.adjustment.language.clone(),
            entry,
            encoding: member.adjustment.encoding.clone().or_else(|| self.assignment.encoding.clone()),
        })
    }
}

/// A `.py` file runs under PyPy where that is allowed and CPython is not.
fn settle_language(program: &mut Program, task: &Task, languages: &Languages) -> Result<()> {
    let language = languages.get(&program.language)?;
    let is_allowed =
        |allowed: &Vec<String>| allowed.contains(&language.id) || language.id == crate::language::OUTPUTS;
    let Some(allowed) = task.languages.as_ref().filter(|allowed| !is_allowed(allowed)) else {
        return Ok(());
    };
    let allowed: Vec<_> = allowed.iter().flat_map(|id| languages.get(id)).collect();
    let Some(twin) = allowed.iter().find(|other| other.extensions.first() == language.extensions.first())
    else {
        let names: Vec<&str> = allowed.iter().map(|language| language.name.as_str()).collect();
        anyhow::bail!("written in {}, but this problem takes only {}", language.name, names.join(", "));
    };
    program.language.clone_from(&twin.id);
    Ok(())
}

fn names<'a>(files: &[HandedFile], indices: impl IntoIterator<Item = &'a usize>) -> Vec<String> {
    indices.into_iter().map(|&index| files[index].name.clone()).collect()
}

fn chosen_names(files: &[HandedFile], found: &Match) -> Vec<String> {
    match found {
        Match::Found { own, helpers } => names(files, own.iter().chain(helpers)),
        Match::Doubtful(doubtful) => names(files, doubtful),
        Match::Nothing => Vec::new(),
    }
}

/// Files that all come from one archive are named as they are within it.
fn leave_shared_zip(files: &mut [SourceFile]) {
    const ENDINGS: [&str; 6] = [".zip/", ".tar/", ".tar.gz/", ".tar.xz/", ".tgz/", ".txz/"];
    let Some(first) = files.first().map(|file| file.name.clone()) else { return };
    let ends =
        ENDINGS.iter().filter_map(|ending| Some(first.to_ascii_lowercase().find(ending)? + ending.len()));
    let Some(zip) = ends.min().map(|end| &first[..end]) else { return };
    if files.iter().all(|file| file.name.starts_with(zip)) {
        files.iter_mut().for_each(|file| file.name = file.name.split_off(zip.len()));
    }
}

/// Imports use the names that the files had before Canvas numbered them.
fn drop_counters(files: &mut [SourceFile]) {
    for index in 0..files.len() {
        let name = intake::without_counter(&files[index].name);
        let namesakes = || files.iter().filter(|file| intake::without_counter(&file.name) == name).count();
        if !name.contains('/') && namesakes() == 1 {
            files[index].name = name;
        }
    }
}

fn hash(Submission { source, language, entry, encoding }: &Submission) -> String {
    Key::new().with(format!("{:?}", (language, entry, encoding))).with_files(&source.files).hex()
}
