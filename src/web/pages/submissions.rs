//! Submissions: one's own or, for an admin, everyone's.

use askama::Template;
use axum::Extension;
use axum::extract::{Path, Query, State};
use serde::Deserialize;

use super::paging::Paging;
use super::shown::{self, Badge, Run};
use super::{Frame, Visit, go_to, page};
use crate::contest::scoreboard::{Column, points};
use crate::contest::{self, Contest, Detail, Explanation, Scoring, Submitted};
use crate::files::text;
use crate::judge::StudentView;
use crate::language::Source;
use crate::problem::Verdict;
use crate::web::App;
use crate::web::failure::Reply;
use crate::web::guards::Visitor;

const SHOWN_CHARACTERS: usize = 100_000;

/// A submission in a list.
pub struct Line {
    pub id: i64,
    pub when: String,
    pub account: i64,
    pub team: String,
    pub problem_id: String,
    pub problem: String,
    pub language: String,
    pub badge: Badge,
    pub counts: bool,
}

impl Line {
    pub fn of(contest: &Contest, state: &contest::State, submitted: &Submitted) -> Self {
        let (round, id) = (&state.round, &submitted.problem);
        Self {
            id: submitted.id,
            when: shown::when(&round.schedule, submitted.time),
            account: submitted.account,
            team: state.name_of(submitted.account).to_owned(),
            problem_id: id.clone(),
            problem: round.column(id).map_or_else(|| id.clone(), |it| format!("{}. {}", it.label, it.title)),
            language: contest.language_name(&submitted.language).to_owned(),
            badge: Badge::of(submitted.outcome(), round.scoring),
            counts: round.counts(submitted),
        }
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Filter {
    problem: String,
    /// A verdict's code, or `pending`.
    verdict: String,
    account: Option<i64>,
    page: Option<usize>,
}

impl Filter {
    fn takes(&self, submitted: &Submitted) -> bool {
        let verdict = submitted.outcome().map_or("pending", |outcome| outcome.verdict.code());
        self.account.is_none_or(|account| account == submitted.account)
            && (self.problem.is_empty() || self.problem == submitted.problem)
            && (self.verdict.is_empty() || self.verdict == verdict)
    }

    /// Goes into a link only if something matches, and then holds nothing that needs escaping.
    fn query(&self) -> String {
        let account = self.account.map(|account| format!("account={account}&")).unwrap_or_default();
        format!("problem={}&verdict={}&{account}", self.problem, self.verdict)
    }
}

#[derive(Template)]
#[template(path = "web/templates/submissions.html")]
struct List<'a> {
    frame: Frame,
    filter: Filter,
    columns: &'a [Column],
    lines: Vec<Line>,
    paging: Paging,
}

pub async fn list(Extension(visitor): Visit, Query(filter): Query<Filter>) -> Reply {
    let (frame, viewer) = (Frame::new(&visitor, "Submissions"), visitor.signed_in()?);
    let state = visitor.contest.state();
    let visible =
        state.round.submissions.values().rev().filter(|it| viewer.is_admin() || it.account == viewer.id);
    let found: Vec<&Submitted> = visible.filter(|it| filter.takes(it)).collect();
    let paging = Paging::new(filter.page, found.len(), filter.query());
    let lines = found[paging.range.clone()].iter().map(|it| Line::of(&visitor.contest, &state, it)).collect();
    let columns = if state.round.shows_problems(Some(viewer)) { &state.round.columns[..] } else { &[] };
    page(&List { frame, filter, columns, lines, paging })
}

#[derive(Template)]
#[template(path = "web/templates/submission.html")]
struct One {
    frame: Frame,
    line: Line,
    judgement: Option<StudentView>,
    shows_groups: bool,
    /// Whether the reasons wait for the end of the contest.
    withheld: bool,
    failure: Option<Run>,
    runs: Vec<Run>,
    searching: bool,
    searched_in_vain: bool,
    counterexample: Option<Run>,
    /// Names and texts.
    files: Vec<(String, String)>,
}

pub async fn show(State(app): State<App>, Extension(visitor): Visit, Path(id): Path<i64>) -> Reply {
    app.blocking(move |contest| Ok(one(contest, &visitor, id))).await?
}

fn one(contest: &Contest, visitor: &Visitor, id: i64) -> Reply {
    let Detail { submitted, source, judgement, access } = contest.detail(id, visitor.signed_in()?)?;
    let explains = visitor.is_admin() || contest.explains();
    let problem = contest.state().problem_with_id(&submitted.problem);
    let snapshot = problem.as_ref().map(|problem| &problem.snapshot);
    let run = |test, is_told: bool| match snapshot.filter(|_| is_told) {
        Some(snapshot) => Run::told(&snapshot.exhibit(test)),
        None => Run::untold(test, access.shows(&test)),
    };
    let explanation = if explains { contest.explanation(&submitted)? } else { Explanation::None };
    let rejected =
        judgement.as_ref().filter(|it| !matches!(it.verdict, Verdict::Ce | Verdict::Je) && !it.is_solved());
    let tests = judgement.iter().flat_map(StudentView::runs);
    let line = Line::of(contest, &contest.state(), &submitted);
    page(&One {
        frame: Frame::new(visitor, format!("Submission {id}")),
        line,
        shows_groups: contest.plan.scoring == Scoring::Ioi,
        withheld: !explains && rejected.is_some(),
        failure: rejected.and_then(StudentView::failed_run).map(|test| run(test, true)),
        runs: tests.map(|test| run(test, visitor.is_admin())).collect(),
        searching: matches!(explanation, Explanation::Searching),
        searched_in_vain: matches!(explanation, Explanation::NothingFound),
        counterexample: match explanation {
            Explanation::Found(found) => snapshot.map(|it| Run::told(&it.exhibit_found(&found, access))),
            _ => None,
        },
        files: texts(&source),
        judgement: judgement.clone(),
    })
}

fn texts(source: &Source) -> Vec<(String, String)> {
    let shown = |bytes| text::printable(&text::shorten(&text::decode(bytes), SHOWN_CHARACTERS));
    source.files.iter().map(|file| (text::printable_line(&file.name), shown(&file.bytes))).collect()
}

/// Where DOMjudge's client says that the result will be.
pub async fn from_client_link(Path(id): Path<i64>) -> Reply {
    go_to(&format!("/submissions/{id}"))
}
