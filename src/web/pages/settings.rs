//! Making a contest, and editing its rules.

use std::collections::HashSet;

use askama::Template;

use super::times::{self, Times};
use super::{Frame, go_to, go_within, page};
use crate::contest::editing::{self, ProblemSource};
use crate::contest::{
    Feedback, Kind, MINUTE, Refusal, Rules, Schedule, Scoring, Settings, Site, limits, now,
};
use crate::files::spec::Span;
use crate::language::Language;
use crate::late::{Base, Percent, Policy};
use crate::problem;
use crate::web::failure::Reply;
use crate::web::fields::{Fields, UPLOAD_LIMIT};
use crate::web::visitor::Visitor;

const HOUR: i64 = 60 * MINUTE;
/// Marks the value of a problem that is stored, as against a path.
const STORED: &str = "stored:";

#[derive(Template)]
#[template(path = "web/templates/settings.html")]
struct Form<'a> {
    frame: Frame,
    settings: Settings,
    languages: &'a [Language],
    /// For a new contest.
    new: Option<(Times, Vec<Choice>)>,
    is_from_file: bool,
}

impl Form<'_> {
    fn is_homework(&self) -> bool {
        self.settings.rules.kind == Kind::Homework
    }

    fn allows(&self, language: &Language) -> bool {
        self.settings.rules.languages.iter().flatten().any(|id| *id == language.id)
    }

    /// The name, label, value and example of each field of the late policy.
    fn late_fields(&self) -> [(&'static str, &'static str, String, &'static str); 6] {
        let late = &self.settings.rules.late;
        let percent = |it: Percent| if it.0 > 0.0 { format!("{}%", it.0) } else { String::new() };
        let span =
            |it: Option<Span>| it.map(|it| humantime::format_duration(it.0).to_string()).unwrap_or_default();
        [
            ("per_day", "For each day begun", percent(late.per_day), "10%"),
            ("per_hour", "For each hour begun", percent(late.per_hour), "1%"),
            ("flat", "For any late work", percent(late.flat), "20%"),
            ("max", "At most", late.max.map(|it| format!("{}%", it.0)).unwrap_or_default(), "50%"),
            ("grace", "Still on time within", span(late.grace), "15m"),
            ("cutoff", "Earns nothing after", span(late.cutoff), "7d"),
        ]
    }
}

/// A problem that can be added without an upload.
pub struct Choice {
    pub value: String,
    pub words: String,
}

/// The bundled problems, and the newest version of each that a contest has.
pub fn choices(site: &Site) -> Vec<Choice> {
    let bundled = problem::bundled_names();
    let mut choices = Vec::from_iter(
        bundled.iter().map(|&name| Choice { value: name.into(), words: format!("{name} (bundled)") }),
    );
    let mut seen = HashSet::new();
    for config in site.contests.all() {
        for column in &config.columns {
            let is_bundled = column.path.as_ref().is_some_and(|path| path.is_relative());
            if let Some(data) = column
                .data
                .as_ref()
                .filter(|_| !is_bundled && seen.insert((column.id.clone(), column.title.clone())))
            {
                choices.push(Choice {
                    value: format!("{STORED}{}", data.version),
                    words: format!("{} ({})", column.title, config.name),
                });
            }
        }
    }
    choices
}

pub fn sources_in(form: &Fields) -> Vec<ProblemSource<'_>> {
    let named = form.all("problem").filter(|it| !it.trim().is_empty());
    let named =
        named.map(|it| it.strip_prefix(STORED).map_or(ProblemSource::Path(it), ProblemSource::Stored));
    named.chain(form.files.iter().map(ProblemSource::Upload)).collect()
}

pub fn new_form(visitor: &Visitor) -> Reply {
    let (kind, scoring, feedback, hours) = match visitor.form.text("kind") {
        "homework" => (Kind::Homework, Scoring::Ioi, Feedback::Full, 7 * 24),
        _ => (Kind::Contest, Scoring::Icpc, Feedback::Verdict, 2),
    };
    // Tomorrow, so that nothing shows before the admin has looked it over.
    let start = (now() / HOUR + 24) * HOUR;
    let times = Times::of(&Schedule { start, end: Some(start + hours * HOUR), ..Schedule::default() });
    page(&Form {
        frame: Frame::new(visitor, if kind == Kind::Homework { "New homework" } else { "New contest" }),
        settings: Settings {
            name: String::new(),
            scoring,
            rules: Rules { kind, feedback, ..Rules::default() },
        },
        languages: visitor.site().judge.languages().all(),
        new: Some((times, choices(visitor.site()))),
        is_from_file: false,
    })
}

pub fn form(visitor: &Visitor) -> Reply {
    let (config, languages) = (visitor.contest.config(), visitor.site().judge.languages().all());
    let frame = Frame::new(visitor, "Settings");
    page(&Form {
        frame,
        settings: config.settings(),
        languages,
        new: None,
        is_from_file: config.is_from_file(),
    })
}

fn settings_in(form: &Fields) -> Result<Settings, Refusal> {
    let percent = |name| {
        let parse =
            |text: &str| Percent::parse(&format!("{}%", text.trim().trim_end_matches('%').replace(',', ".")));
        let refusal = |text| {
            Refusal::Invalid(format!("`{text}` is not a percentage; write one up to 100, such as 10%"))
        };
        form.given(name).map(|text| parse(text).ok_or_else(|| refusal(text))).transpose()
    };
    let span = |name| form.given(name).map(|text| times::length(text).map(Span)).transpose();
    let late = Policy {
        grace: span("grace")?,
        flat: percent("flat")?.unwrap_or_default(),
        per_day: percent("per_day")?.unwrap_or_default(),
        per_hour: percent("per_hour")?.unwrap_or_default(),
        max: percent("max")?,
        cutoff: span("cutoff")?,
        of: if form.text("of") == "weight" { Base::Weight } else { Base::Score },
    };
    let rules = Rules {
        kind: if form.text("kind") == "homework" { Kind::Homework } else { Kind::Contest },
        feedback: if form.text("feedback") == "full" { Feedback::Full } else { Feedback::Verdict },
        penalty: if form.has("penalty") { form.number("penalty")? } else { Rules::default().penalty },
        languages: form.has("language").then(|| form.all("language").map(str::to_owned).collect()),
        late,
    };
    let scoring = if form.text("scoring") == "ioi" { Scoring::Ioi } else { Scoring::Icpc };
    Ok(Settings { name: Vec::from_iter(form.text("name").split_whitespace()).join(" "), scoring, rules })
}

pub fn create(visitor: &Visitor) -> Reply {
    let form = &visitor.form;
    let (settings, timing) = (settings_in(form)?, times::timing_in(form, None)?);
    let contest = editing::create(visitor.site(), settings, timing, &sources_in(form))?;
    go_to(&format!("/contests/{}/admin", contest.slug))
}

pub fn save(visitor: &Visitor) -> Reply {
    editing::edit(visitor.site(), &visitor.contest, settings_in(&visitor.form)?)?;
    go_within(visitor, "/admin")
}

pub fn delete(visitor: &Visitor) -> Reply {
    editing::delete(visitor.site(), &visitor.contest)?;
    go_to("/contests")
}
