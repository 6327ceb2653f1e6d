//! Setting a contest's times after a preview, and a team's extra time.

use std::time::Duration;

use askama::Template;

use super::{Frame, go_within, page, shown};
use crate::contest::clock::{self, Preview};
use crate::contest::scoreboard::points;
use crate::contest::{
    Account, MINUTE, Millis, Phase, Refusal, Round, Schedule, Timing, limits, now, parse_moment,
    participation, timestamp,
};
use crate::files::{natural_order, text};
use crate::web::failure::Reply;
use crate::web::fields::Fields;
use crate::web::visitor::Visitor;

/// What the form's fields hold.
pub struct Times {
    pub start: Moment,
    pub end: Moment,
    /// In minutes.
    pub freeze: String,
}

#[derive(Default)]
pub struct Moment {
    /// On the server's clock, for a browser that runs no script.
    pub local: String,
    pub exact: String,
}

impl Times {
    pub fn of(schedule: &Schedule) -> Self {
        let moment = |time: Millis| Moment {
            local: jiff::tz::TimeZone::system()
                .to_datetime(timestamp(time))
                .strftime("%Y-%m-%dT%H:%M")
                .to_string(),
            exact: timestamp(time).to_string(),
        };
        let freeze = schedule.freeze_length().map(|length| (length / MINUTE).to_string()).unwrap_or_default();
        Self { start: moment(schedule.start), end: schedule.end.map(moment).unwrap_or_default(), freeze }
    }
}

#[derive(Template)]
#[template(path = "web/templates/times.html")]
struct Page<'a> {
    frame: Frame,
    round: &'a Round,
    times: Times,
    preview: Option<Preview>,
    complaint: String,
    teams: Vec<Account>,
}

impl Page<'_> {
    fn outlook(&self, preview: &Preview) -> &'static str {
        match preview.schedule.phase(now()) {
            Phase::Waiting => "It will not have started, so its problems will be hidden.",
            Phase::Running => "It will be running.",
            Phase::Frozen => "It will be running, with the scoreboard frozen.",
            Phase::Ended => "It will have ended.",
        }
    }
}

/// `2d 3h`, or a number of minutes.
pub fn length(typed: &str) -> Result<Duration, Refusal> {
    let minutes = typed.trim().parse::<u32>().map(|minutes| Duration::from_secs(u64::from(minutes) * 60));
    let length = minutes.or_else(|_| humantime::parse_duration(typed.trim())).ok();
    let shown = text::shorten(typed, 40);
    let length = length.filter(|it| it.as_millis() <= limits::DURATION as u128);
    length.ok_or(Refusal::Invalid(format!(
        "`{shown}` is not a time of up to ten years; write one like 15m or 2d"
    )))
}

/// The fields show whole minutes, so one that still shows the `old` value keeps it exactly.
pub fn timing_in(form: &Fields, old: Option<&Schedule>) -> Result<Timing, Refusal> {
    let kept = |new: Millis, old: Option<Millis>| {
        old.filter(|old| old - old.rem_euclid(MINUTE) == new).unwrap_or(new)
    };
    let moment = |name, old| {
        let refusal = Refusal::Invalid(format!("the {name} is not a date and time; give one"));
        form.given(name).map(|text| parse_moment(text).map(|new| kept(new, old)).ok_or(refusal)).transpose()
    };
    let start = moment("start", old.map(|it| it.start))?
        .ok_or(Refusal::Invalid("the start is empty; give one".into()))?;
    let duration = moment("end", old.and_then(|it| it.end))?.map(|end| end - start);
    let freeze = form.given("freeze").map(length).transpose()?;
    let freeze = freeze.map(|it| kept(it.as_millis() as Millis, old.and_then(Schedule::freeze_length)));
    Ok(Timing { start: Some(start), duration, freeze: freeze.filter(|&it| it > 0), due: None })
}

/// With new times in its query, it shows what they would change.
pub fn form(visitor: &Visitor) -> Reply {
    let (site, old) = (visitor.site(), visitor.contest.config().schedule);
    let timing = visitor.form.has("start").then(|| timing_in(&visitor.form, Some(&old)));
    let typed =
        timing.as_ref().and_then(|it| it.as_ref().ok()).map_or(old, |timing| Schedule::new(*timing, 0));
    let (preview, complaint) =
        match timing.map(|timing| clock::preview(site, &visitor.contest, timing?)).transpose() {
            Ok(preview) => (preview, String::new()),
            Err(refusal) => (None, shown::sentence(&refusal.to_string())),
        };
    let mut teams = site.accounts.all();
    teams.retain(|it| !it.is_admin());
    teams.sort_by(|a, b| natural_order(&a.name.to_lowercase(), &b.name.to_lowercase()));
    let (frame, state) = (Frame::new(visitor, "Times"), visitor.contest.state());
    page(&Page { frame, round: &state.round, times: Times::of(&typed), preview, complaint, teams })
}

pub fn apply(visitor: &Visitor) -> Reply {
    let timing = timing_in(&visitor.form, Some(&visitor.contest.config().schedule))?;
    clock::set_times(visitor.site(), &visitor.contest, timing)?;
    go_within(visitor, "/admin")
}

pub fn set_extra(visitor: &Visitor) -> Reply {
    let (account, extra) = (visitor.form.number("account")?, length(visitor.form.text("extra"))?);
    participation::set_extra_time(visitor.site(), &visitor.contest, account, extra.as_millis() as Millis)?;
    go_within(visitor, "/admin/times")
}
