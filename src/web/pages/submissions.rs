//! Submissions: one's own or, for an admin, everyone's.

use askama::Template;

use super::paging::Paging;
use super::shown::{self, Badge, Run};
use super::{Frame, go_to, page};
use crate::contest::judging::explanations::{self, Explanation};
use crate::contest::scoreboard::points;
use crate::contest::submissions::{self, Detail};
use crate::contest::{Column, Round, Scoring, Site, Submitted};
use crate::files::text;
use crate::judge::{Access, StudentView};
use crate::language::Source;
use crate::problem::Verdict;
use crate::report::highlight;
use crate::web::failure::Reply;
use crate::web::visitor::Visitor;

const SHOWN_CHARACTERS: usize = 100_000;

/// A submission in a list.
pub struct Line {
    pub id: i64,
    /// HTML.
    pub when: String,
    pub account: i64,
    pub team: String,
    pub problem_id: String,
    pub problem: String,
    pub language: String,
    pub badge: Badge,
    /// What sets it apart from one that simply counts.
    pub remark: String,
}

impl Line {
    pub fn of(site: &Site, round: &Round, submitted: &Submitted) -> Self {
        let id = &submitted.problem;
        let remark = match round.lateness(submitted) {
            _ if round.is_virtual(submitted) => "virtual".into(),
            _ if !round.counts(submitted) => "practice".into(),
            late => late.map(|late| format!("{} late", crate::late::roughly(late))).unwrap_or_default(),
        };
        Self {
            id: submitted.id,
            when: shown::when(round, submitted.time),
            account: submitted.account,
            team: site.accounts.name_of(submitted.account),
            problem_id: id.clone(),
            problem: round
                .column_with_id(id)
                .map_or_else(|| id.clone(), |it| format!("{}. {}", it.label, it.title)),
            language: site.languages.name(&submitted.language).to_owned(),
            badge: Badge::of(submitted.outcome(), round.scoring),
            remark,
        }
    }
}

struct Filter<'a> {
    problem: &'a str,
    /// A verdict's code, or `pending`.
    verdict: &'a str,
    account: Option<i64>,
}

impl Filter<'_> {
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
    filter: Filter<'a>,
    columns: &'a [Column],
    lines: Vec<Line>,
    paging: Paging,
}

pub fn list(visitor: &Visitor) -> Reply {
    let (frame, viewer, form) = (Frame::new(visitor, "Submissions"), visitor.signed_in()?, &visitor.form);
    let filter = Filter {
        problem: form.text("problem"),
        verdict: form.text("verdict"),
        account: form.number("account").ok(),
    };
    let state = visitor.contest.state();
    let round = &state.round;
    let mut found: Vec<&Submitted> = if viewer.is_admin() {
        round.submissions.values().rev().collect()
    } else {
        round.sent_by(viewer.id).rev().collect()
    };
    found.retain(|it| filter.takes(it));
    let paging = Paging::new(visitor, found.len(), filter.query());
    let lines = found[paging.range.clone()].iter().map(|it| Line::of(visitor.site(), round, it)).collect();
    page(&List { frame, filter, columns: round.visible_columns(Some(viewer)), lines, paging })
}

#[derive(Template)]
#[template(path = "web/templates/submission.html")]
struct One {
    frame: Frame,
    line: Line,
    judgement: Option<StudentView>,
    shows_groups: bool,
    /// Whether the reasons wait for the end of a contest.
    withheld: bool,
    failure: Option<Run>,
    runs: Vec<Run>,
    searching: bool,
    searched_in_vain: bool,
    counterexample: Option<Run>,
    /// Names, and lines of HTML.
    files: Vec<(String, Vec<String>)>,
}

pub fn show(visitor: &Visitor) -> Reply {
    let (site, contest, id) = (visitor.site(), &*visitor.contest, visitor.id()?);
    let Detail { submitted, source, judgement, access } =
        submissions::detail(site, contest, id, visitor.signed_in()?)?;
    let (explains, config) = (access >= Access::PublicTests, contest.config());
    let column = config.column_with_id(&submitted.problem).filter(|_| explains && judgement.is_some());
    let problem = column.and_then(|column| site.library.get(column).ok());
    let snapshot = problem.as_ref().map(|problem| &problem.snapshot);
    let run = |test, is_told: bool| match snapshot {
        _ if !is_told => Run::untold(test, access.shows(&test)),
        Some(snapshot) => Run::told(&snapshot.exhibit(test)),
        None => Run::told_without_problem(test, access.shows(&test)),
    };
    let explanation = problem.as_ref().map(|problem| explanations::find(site, contest, problem, &submitted));
    let explanation = explanation.transpose()?.unwrap_or(Explanation::None);
    let rejected =
        judgement.as_ref().filter(|it| !matches!(it.verdict, Verdict::Ce | Verdict::Je) && !it.is_solved());
    let tests = judgement.iter().flat_map(StudentView::runs);
    let line = Line::of(site, &contest.state().round, &submitted);
    page(&One {
        frame: Frame::new(visitor, format!("Submission {id}")),
        line,
        shows_groups: config.scoring == Scoring::Ioi,
        withheld: !explains && rejected.is_some(),
        failure: rejected.and_then(StudentView::failed_run).map(|test| run(test, true)),
        runs: tests.map(|test| run(test, visitor.is_admin())).collect(),
        searching: matches!(explanation, Explanation::Searching),
        searched_in_vain: matches!(explanation, Explanation::NothingFound),
        counterexample: match explanation {
            Explanation::Found(found) => snapshot.map(|it| Run::told(&it.exhibit_found(&found, access))),
            _ => None,
        },
        files: highlighted(&source),
        judgement: judgement.clone(),
    })
}

fn highlighted(source: &Source) -> Vec<(String, Vec<String>)> {
    let lines = |name, bytes| highlight::lines(name, &text::shorten(&text::decode(bytes), SHOWN_CHARACTERS));
    source
        .files
        .iter()
        .map(|file| (text::printable_line(&file.name), lines(&file.name, &file.bytes)))
        .collect()
}

/// Where DOMjudge's client says that the result will be.
pub fn from_client_link(visitor: &Visitor) -> Reply {
    go_to(&format!("/submissions/{}", visitor.id()?))
}
