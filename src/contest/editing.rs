//! Making and changing a contest. Every change to its settings, times or problems goes through [`change`].

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

use super::{
    Audience, Change, Column, Config, Contest, Refusal, Round, Schedule, Settings, Site, Timing, Topic,
    clock, file, free_name, judging, limits, now, participation, problems, scoreboard, slug,
};
use crate::files::{archive, text};

/// Where a problem comes from.
pub enum ProblemSource<'a> {
    /// What an entry of the contest file's `problems` takes.
    Path(&'a str),
    /// The version of one that some contest has.
    Stored(&'a str),
    Upload(&'a archive::NamedFile),
}

/// Changes a contest's config under the write lock, and brings its records in line with it.
pub(super) fn change(
    site: &Site,
    contest: &Contest,
    edit: impl FnOnce(&Round, &mut Config) -> Result<(), Refusal>,
) -> Result<()> {
    site.store.check_place()?;
    let mut database = site.store.write();
    let state = contest.state();
    let (before, mut config) = (Arc::clone(&state.round.config), Config::clone(&state.round.config));
    edit(&state.round, &mut config)?;
    relabel(&mut config);
    let entering = participation::entering_under(&state.round, &config, site);
    drop(state);
    // First, so that no crash can leave scores that were cut short.
    judging::complete_scores(&mut database, contest, config.scoring, |_| true)?;
    database.save_config(&config, &entering)?;
    let config = Arc::new(config);
    let frame = |it: &Config| {
        (
            it.schedule.start,
            it.scoring,
            it.rules.kind,
            Vec::from_iter(it.columns.iter().map(|it| it.id.clone())),
        )
    };
    let counts_more = before.is_over() && before.closes() != config.closes() || !entering.is_empty();
    site.contests.put(Arc::clone(&config));
    contest.update(|state| {
        state.round.config = Arc::clone(&config);
        state.round.participants.extend(entering);
        if counts_more || frame(&before) != frame(&config) {
            return state.record_everything();
        }
        state.record(Change::Setup);
        let opened = Vec::from_iter(config.revealed.iter().skip(before.revealed.len()));
        state.record_judgements(|it| {
            let is_opened =
                opened.iter().any(|(team, problem)| (*team, problem) == (it.account, &it.problem));
            before.schedule.is_frozen(it.time) && (is_opened || !config.schedule.is_frozen(it.time))
        });
    });
    drop(database);
    contest.update(|state| state.tell(Topic::Contest, Audience::Everyone));
    judging::queue_unjudged(site, contest);
    Ok(())
}

fn relabel(config: &mut Config) {
    for (position, column) in config.columns.iter_mut().enumerate() {
        column.label = scoreboard::label(position);
    }
}

/// Stores a new contest, at an address made from `name`.
pub(super) fn begin(site: &Site, name: &str, mut config: Config) -> Result<Arc<Contest>> {
    site.store.check_place()?;
    let mut database = site.store.write();
    let all = site.contests.all();
    Refusal::unless(
        all.len() < limits::CONTESTS,
        format!("a site holds at most {} contests", limits::CONTESTS),
    )?;
    config.id = all.iter().map(|it| it.id).max().unwrap_or(0) + 1;
    config.slug = free_name(&slug(name), "contest", |slug| all.iter().any(|it| it.slug == slug));
    relabel(&mut config);
    database.save_config(&config, &[])?;
    let id = config.id;
    site.contests.put(config.into());
    drop(database);
    site.contests.get(id)
}

fn check(site: &Site, settings: &Settings) -> Result<(), Refusal> {
    settings.check()?;
    let fits = settings.name.chars().count() <= limits::NAME;
    Refusal::unless(fits, format!("a name may have at most {} characters; shorten it", limits::NAME))?;
    let mut languages = settings.rules.languages.iter().flatten();
    languages.try_for_each(|id| site.judge.languages().get(id).map(drop)).map_err(Refusal::of_input)
}

pub fn create(
    site: &Site,
    settings: Settings,
    timing: Timing,
    sources: &[ProblemSource],
) -> Result<Arc<Contest>> {
    check(site, &settings)?;
    let mut config = Config { schedule: Schedule::new(timing, now()), ..Config::default() };
    config.set(settings);
    clock::check(&config, &config.schedule)?;
    for source in sources {
        let column = load(site, &config, source)?;
        problems::push(&mut config.columns, column)?;
    }
    begin(site, &config.name.clone(), config)
}

pub fn edit(site: &Site, contest: &Contest, settings: Settings) -> Result<()> {
    check(site, &settings)?;
    change(site, contest, |_, config| {
        Refusal::unless(
            settings.rules.kind == config.rules.kind,
            "the kind cannot change; make a new contest",
        )?;
        config.set(settings);
        Ok(())
    })
}

pub fn delete(site: &Site, contest: &Contest) -> Result<()> {
    let mut database = site.store.write();
    let is_empty = contest.state().round.submissions.is_empty();
    Refusal::unless(is_empty, "this contest has submissions, so it stays")?;
    Refusal::unless(site.contests.count() > 1, "this is the only contest; make another first")?;
    database.delete_contest(contest.id)?;
    site.contests.remove(contest.id);
    site.notifier.tell(Topic::Contest, Audience::Everyone);
    Ok(())
}

fn load(site: &Site, config: &Config, source: &ProblemSource) -> Result<Column> {
    let add = |path: &Path| {
        let refuse =
            |cause| if super::is_storage_fault(&cause) { cause } else { Refusal::of_input(cause).into() };
        site.library.add(path, config.origin.seed.as_deref()).map_err(refuse)
    };
    match *source {
        ProblemSource::Path(name) => {
            let here = std::env::current_dir()?;
            add(&file::locate(
                config.origin.file.as_deref().and_then(Path::parent).unwrap_or(&here),
                name.trim(),
            ))
        }
        ProblemSource::Stored(version) => {
            let all = site.contests.all();
            let mut columns = all.iter().flat_map(|it| &it.columns);
            let found = columns.find(|it| it.data.as_ref().is_some_and(|data| data.version == version));
            Ok(Column { corrected: false, ..found.ok_or(Refusal::Missing("problem"))?.clone() })
        }
        ProblemSource::Upload(zip) => {
            let name = text::printable_line(&text::shorten(&zip.name, limits::NAME));
            Refusal::unless(
                archive::is_zip(&zip.bytes),
                format!("{name}: is not a zip; zip the problem's folder"),
            )?;
            // Browsers save a second `sum.zip` as `sum (1).zip`.
            let stem = Path::new(&zip.name).file_stem().unwrap_or_default().to_string_lossy();
            let stem = stem
                .strip_suffix(')')
                .and_then(|it| it.rsplit_once(" ("))
                .filter(|(_, it)| it.parse::<u8>().is_ok())
                .map_or(&*stem, |(it, _)| it);
            let scratch = site.judge.cache().scratch()?;
            let path = scratch.path().join(format!("{}.zip", problems::id_for(stem)));
            std::fs::write(&path, &zip.bytes)?;
            let added = add(&path).map_err(|cause| match cause.downcast_ref() {
                Some(Refusal::Invalid(message)) => {
                    Refusal::Invalid(message.replace(&*path.to_string_lossy(), &name)).into()
                }
                _ => cause,
            });
            Ok(Column { path: None, ..added? })
        }
    }
}

/// One with the name of a problem that has no data gives it that. With `replace`, it corrects any problem.
pub fn add_problem(site: &Site, contest: &Contest, source: &ProblemSource, replace: bool) -> Result<()> {
    let new = load(site, &contest.config(), source)?;
    change(site, contest, |_, config| {
        match config.columns.iter_mut().find(|it| it.id == new.id && (replace || it.data.is_none())) {
            Some(old) => *old = problems::replacing(old, new),
            None => problems::push(&mut config.columns, new)?,
        }
        Ok(())
    })
}

/// Reads a problem again. If it is broken now, the version in use stays.
pub fn reload_problem(site: &Site, contest: &Contest, id: &str) -> Result<()> {
    let config = contest.config();
    let path = config.column_with_id(id).ok_or(Refusal::Missing("problem"))?.path.as_ref();
    let path =
        path.ok_or(Refusal::Invalid("this problem has no folder on the server; upload its zip".into()))?;
    let new = load(site, &config, &ProblemSource::Path(&path.to_string_lossy()))?;
    let name_kept = format!("the problem's name has changed from `{id}`; restore it, or add it as a new one");
    Refusal::unless(new.id == id, name_kept)?;
    change(site, contest, |_, config| {
        if let Some((listed, data)) = config.origin.versions.get_mut(id).zip(new.data.as_ref()) {
            listed.clone_from(&data.version);
        }
        let old = config.columns.iter_mut().find(|it| it.id == id).ok_or(Refusal::Missing("problem"))?;
        *old = problems::replacing(old, new);
        Ok(())
    })
}

/// Its submissions stay stored, and count again if it comes back.
pub fn remove_problem(site: &Site, contest: &Contest, id: &str) -> Result<()> {
    change(site, contest, |_, config| {
        config.columns.remove(config.position(id).ok_or(Refusal::Missing("problem"))?);
        Ok(())
    })
}
