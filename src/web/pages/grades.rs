//! Homework: a student's grade with its reasons, and the teacher's table of them all.

use askama::Template;

use super::{Frame, go_within, page, shown};
use crate::contest::homework::{self, Grade};
use crate::contest::scoreboard::points;
use crate::contest::{Account, Millis, Round};
use crate::late::{Base, Policy, roughly};
use crate::problem::FULL_MARKS;
use crate::web::failure::Reply;
use crate::web::visitor::Visitor;

#[derive(Template)]
#[template(path = "web/templates/grade.html")]
struct One<'a> {
    frame: Frame,
    round: &'a Round,
    grade: Grade<'a>,
    due: Millis,
    extension: Millis,
    shows_problems: bool,
}

#[derive(Template)]
#[template(path = "web/templates/gradebook.html")]
struct Gradebook<'a> {
    frame: Frame,
    round: &'a Round,
    grades: Vec<(Account, Grade<'a>)>,
}

/// The late policy in a sentence or two.
pub fn policy_in_words(policy: &Policy) -> String {
    let rates = [
        (policy.flat, "at once"),
        (policy.per_day, "for each day begun"),
        (policy.per_hour, "for each hour begun"),
    ];
    let rates = Vec::from_iter(
        rates.iter().filter(|(rate, _)| rate.0 > 0.0).map(|(rate, when)| format!("{}% {when}", rate.0)),
    );
    let base = if policy.of == Base::Weight { "the problem's points" } else { "the score" };
    let most = policy.max.map(|max| format!(", but at most {}%", max.0)).unwrap_or_default();
    let mut words = match rates.is_empty() {
        true => "Late work is noted, and costs nothing.".to_owned(),
        false => format!("Late work loses a part of {base}: {}{most}.", rates.join(", and ")),
    };
    words.extend(policy.grace.map(|grace| format!(" Up to {} late is on time.", roughly(grace.0))));
    words.extend(policy.cutoff.map(|cutoff| format!(" More than {} late earns nothing.", roughly(cutoff.0))));
    words
}

pub fn show(visitor: &Visitor) -> Reply {
    if !visitor.contest.config().is_homework() {
        return go_within(visitor, "/scoreboard");
    }
    let student = visitor.subject()?;
    let title = if student.is_admin() { "Grades".into() } else { format!("Grade of {}", student.name) };
    let (frame, state) = (Frame::new(visitor, title), visitor.contest.state());
    let round = &state.round;
    if student.is_admin() {
        let grades = homework::students(visitor.site(), round).into_iter().map(|it| (round.grade(it.id), it));
        return page(&Gradebook {
            frame,
            round,
            grades: grades.map(|(grade, student)| (student, grade)).collect(),
        });
    }
    page(&One {
        frame,
        round,
        grade: round.grade(student.id),
        due: round.end_for(student.id).unwrap_or_default(),
        extension: round.participants.get(&student.id).map_or(0, |it| it.extra),
        shows_problems: round.shows_problems(visitor.account.as_ref()),
    })
}
