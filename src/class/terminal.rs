//! What `minos grade` prints.

use super::plan::Candidate;
use super::{Changes, Class, Move, Status, Summary, grade, member};
use crate::files::text::{count, printable_line, shorten};
use crate::language::Languages;
use crate::report::terminal::style::{GOOD, WARN, paint};

const MOST_CONCERNS: usize = 10;

pub fn found(class: &Class) -> String {
    let senders = class.members.iter().filter(|member| !member.student.attempts.is_empty()).count();
    format!(
        "{} from {}, of whom {senders} sent work",
        count(class.members.len(), "student"),
        class.intake.platform.name()
    )
}

/// Each student, with what would be judged. `only` holds indices of members, or none for all.
pub fn dry_run(class: &Class, only: &[usize], languages: &Languages) -> String {
    let (mut lines, mut doubtful) = (Vec::new(), 0);
    for member in class.chosen(only) {
        let (student, plan) = (&member.student, class.plan(member, languages, None));
        lines.push(name(&student.name, &student.id));
        let mut say = |line: String| lines.push(format!("    {line}"));
        let open = member.concerns.iter().filter(|it| class.assignment.settlement_of(&it.cause).is_none());
        let doubts: Vec<&String> = student.doubt.iter().chain(open.map(|concern| &concern.text)).collect();
        doubts.iter().for_each(|doubt| say(needs_a_look(doubt)));
        member.evidence.iter().for_each(|evidence| say(printable_line(&format!("matched {evidence}"))));
        member.remark.iter().chain(&member.notes).for_each(|remark| say(printable_line(remark)));
        for (task, candidates) in class.assignment.tasks.iter().zip(&plan.candidates) {
            let task = printable_line(&task.name);
            if candidates.is_empty() {
                say(format!("{task}: nothing sent"));
            }
            candidates.iter().for_each(|candidate| say(format!("{task}: {}", describe(class, candidate))));
        }
        let is_doubtful = |it: &Candidate| {
            it.program.is_err() || it.lateness.as_ref().is_some_and(|late| late.percent.is_none())
        };
        if !doubts.is_empty() || plan.candidates.iter().flatten().any(is_doubtful) {
            doubtful += 1;
        } else if !plan.unused.is_empty() {
            say(format!("not used: {}", printable_line(&plan.unused.join(", "))));
        }
    }
    lines.push(format!("\n{}; {doubtful} may need review. Nothing was judged.", found(class)));
    let upload =
        class.upload.iter().map(|upload| format!("{} will be {}", upload.file_name(), upload.purpose()));
    lines.extend(class.matching.iter().cloned().chain(upload).map(|line| printable_line(&line)));
    lines.join("\n") + "\n"
}

fn describe(class: &Class, candidate: &Candidate) -> String {
    let mut facts = vec![match &candidate.program {
        Ok(found) => {
            printable_line(&format!("{} ({})", shorten(&candidate.files.join(", "), 200), found.language))
        }
        Err(why) => needs_a_look(why),
    }];
    facts.extend(candidate.attempt.time.map(|time| class.assignment.late.show(time)));
    facts.extend(candidate.lateness.iter().map(|late| match late.percent {
        Some(percent) => format!("{}, {}% off", late.words, super::points(percent)),
        None => needs_a_look("marked late, with no time"),
    }));
    facts.join(", ")
}

fn needs_a_look(why: &str) -> String {
    format!("{} {}", paint(WARN, "review:"), printable_line(why))
}

fn name(student: &str, id: &str) -> String {
    printable_line(&member::label(student, id))
}

pub fn changes(Changes { since_last_run, by_upload }: &Changes) -> String {
    moves(by_upload, "in the gradebook will be replaced by the upload") + &moves(since_last_run, "changed")
}

fn moves(moves: &[Move], what: &str) -> String {
    if moves.is_empty() {
        return String::new();
    }
    let lines = moves
        .iter()
        .map(|it| format!("  {}: {} -> {}\n", name(&it.student, &it.id), printable_line(&it.from), it.to));
    format!("{} {what}:\n{}\n", count(moves.len(), "grade"), lines.collect::<String>())
}

pub fn summary(summary: &Summary) -> String {
    let [graded, missing, review] =
        [Status::Graded, Status::Missing, Status::Review].map(|status| summary.count(status));
    let unmarked = summary.grades.iter().filter(|grade| grade.is_only_unmarked()).count();
    let review = review - unmarked;
    let waiting = paint(if review > 0 { WARN } else { GOOD }, &format!("{review} to review"));
    let mut lines = vec![format!(
        "{}: {graded} graded, {missing} missing, {waiting}",
        count(summary.grades.len(), "student")
    )];
    if unmarked > 0 {
        lines[0] += &format!(", {unmarked} to mark by hand");
    }
    for grade in summary
        .grades
        .iter()
        .filter(|grade| grade.status == Status::Review && !grade.is_only_unmarked())
        .take(MOST_CONCERNS)
    {
        let why = shorten(grade.concerns.first().map_or("", String::as_str), 200);
        lines.push(format!("  {}: {}", name(&grade.student, &grade.id), printable_line(&why)));
    }
    lines.extend((review > MOST_CONCERNS).then(|| format!("  and {} more", review - MOST_CONCERNS)));
    let causes = grade::causes(&summary.grades);
    lines.extend(
        (!causes.is_empty())
            .then(|| "To decide for all with one cause, add to the assignment file:\n  [settle]".into()),
    );
    lines.extend(causes.iter().take(MOST_CONCERNS).map(|(cause, students)| {
        format!(
            "  \"{}\" = \"judged\"   # or a share such as \"80%\"; {}",
            printable_line(cause),
            count(*students, "student")
        )
    }));
    lines.extend(unearned(summary).map(|name| {
        let doubt = format!("Nobody earned a point on {}. Is it the right problem?", printable_line(name));
        paint(WARN, &doubt)
    }));
    lines.push(format!(
        "Judged {}; {} unchanged since the last run.",
        count(summary.judged, "program"),
        summary.reused
    ));
    lines.extend(
        (summary.shrunk > 0)
            .then(|| format!("Found a small failing input for {}.", count(summary.shrunk, "program"))),
    );
    for (students, command) in &summary.wrong_anyway {
        let who = count(*students, "student");
        lines.push(paint(
            WARN,
            &format!("{who} passed every test with a wrong program. No grade has changed."),
        ));
        lines.push(format!(
            "To add tests that catch them, run this, and then grade again:\n  {}",
            printable_line(command)
        ));
    }
    lines.extend((summary.unshrunk > 0).then(|| {
        format!(
            "The time for searching ran out with {} to go; run the same command to continue.",
            summary.unshrunk
        )
    }));
    lines.push("\nOpen the overview first:".into());
    let paths: Vec<String> =
        summary.files.iter().map(|(path, _)| printable_line(&path.to_string_lossy())).collect();
    let width = paths.iter().map(|path| path.chars().count()).max().unwrap_or_default();
    lines.extend(
        paths
            .iter()
            .zip(&summary.files)
            .map(|(path, (_, purpose))| format!("  {path:width$}  {}", printable_line(purpose))),
    );
    lines.join("\n") + "\n"
}

/// The problems on which several programs were judged, all for nothing.
fn unearned(summary: &Summary) -> impl Iterator<Item = &str> {
    let problems = summary.grades.first().map_or(&[][..], |grade| &grade.problems);
    let is_unearned = |index: usize| {
        let judged =
            summary.grades.iter().map(|grade| &grade.problems[index]).filter(|it| it.verdict.is_some());
        judged.clone().count() > 1 && judged.clone().all(|it| it.score == Some(0.0) && it.max_score > 0.0)
    };
    problems
        .iter()
        .enumerate()
        .filter(move |(index, _)| is_unearned(*index))
        .map(|(_, part)| part.name.as_str())
}
