//! Takes in the contest files: finds each one's contest or begins it, and applies what was edited.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::config::Origin;
use super::{
    Column, Config, ContestId, Plan, Round, Schedule, Site, Timing, editing, now, participation, problems,
};

pub struct Setup {
    pub plans: Vec<Plan>,
    pub data: PathBuf,
    /// Where this is left out, a contest keeps the seed that it was last served with.
    pub seed: Option<String>,
}

/// What takes time as a site opens.
pub enum Opening<'a> {
    Problem(&'a Path),
    Accounts(&'a Path),
}

/// A file with its problems loaded.
struct Prepared {
    plan: Plan,
    known: Option<ContestId>,
    seed: Option<String>,
    listed: Vec<Column>,
    /// Those that an admin added under 0.1.0, as far as they load.
    added: Vec<Column>,
}

pub(super) fn serve(site: &Site, setup: &Setup, progress: &dyn Fn(Opening)) -> Result<()> {
    let mut plans = setup.plans.clone();
    if plans.is_empty() {
        // With no file, a site goes on as it was. Practice would open it to registration.
        let practice = Plan::practice()?;
        let is_practice = |it: &Config| {
            let Origin { key, file, timing, accounts_saved, .. } = &it.origin;
            let is_plain = file.is_none() && accounts_saved.is_none() && *timing == practice.timing;
            *key == practice.key && is_plain && shares_problems(it, &practice)
        };
        let (all, served) = (site.contests.all(), site.served());
        let was_served = |it: &Arc<Config>| served.contains(&it.id) || served.is_empty();
        if !all.is_empty() && !all.iter().any(|it| is_practice(it) && was_served(it)) {
            return Ok(());
        }
        plans.push(practice);
    }
    // Every problem is checked before any contest changes.
    let known = find_all(site, &plans)?;
    let prepare = |(plan, known)| prepare(site, plan, known, setup.seed.clone(), progress);
    let prepared = plans.iter().cloned().zip(known).map(prepare).collect::<Result<Vec<_>>>()?;
    let served = prepared.iter().map(|file| apply(site, file, progress)).collect::<Result<_>>()?;
    site.change_settings(|settings| {
        // Of files that disagree, the stricter one wins.
        let require_login = plans.iter().filter_map(|it| it.require_login).max();
        if require_login != settings.listed[1] {
            settings.require_login = require_login.unwrap_or(settings.require_login);
        }
        let is_open = !settings.require_login && plans.iter().all(|it| it.accounts.is_none());
        let registration = plans.iter().filter_map(|it| it.registration).min().unwrap_or(is_open);
        if Some(registration) != settings.listed[0] {
            settings.registration = registration;
        }
        (settings.listed, settings.served) = ([Some(registration), require_login], served);
    })
}

/// The contest that each file means. No two files mean the same one.
fn find_all(site: &Site, plans: &[Plan]) -> Result<Vec<Option<ContestId>>> {
    for (at, plan) in plans.iter().enumerate() {
        ensure!(
            plans[..at].iter().all(|it| (&it.key, it.timing.start) != (&plan.key, plan.timing.start)),
            "{}: another file has the id `{}` and the same start; give each its own `id`",
            plan.path.as_deref().unwrap_or(Path::new("")).display(),
            plan.key
        );
    }
    let mut found = vec![None; plans.len()];
    for same_start in [true, false] {
        for (at, plan) in plans.iter().enumerate() {
            let mut all = site.contests.all();
            all.retain(|it| it.origin.key == plan.key && !found.contains(&Some(it.id)));
            let is_exact = |it: &Config| {
                it.origin.timing.start == plan.timing.start || Some(it.schedule.start) == plan.timing.start
            };
            let distance =
                |it: &Config| plan.timing.start.map_or(0, |start| start.abs_diff(it.schedule.start));
            let candidates = all.iter().filter(|it| is_exact(it) == same_start);
            let nearest = candidates.min_by_key(|it| (!shares_problems(it, plan), distance(it), -it.id));
            if let Some(config) = nearest.filter(|_| found[at].is_none()) {
                let contest = site.contests.get(config.id)?;
                found[at] = continues(&contest.state().round, plan, same_start).then_some(config.id);
            }
        }
    }
    Ok(found)
}

fn shares_problems(config: &Config, plan: &Plan) -> bool {
    plan.problems.iter().any(|path| config.position(&problems::id_at(path)).is_some())
}

/// Whether a file with a known id still means that contest, rather than another week's.
fn continues(round: &Round, plan: &Plan, same_start: bool) -> bool {
    let is_other_file =
        round.origin.file.as_ref().is_some_and(|it| Some(it) != plan.path.as_ref() && it.exists());
    if !same_start && is_other_file {
        return false;
    }
    if round.counted().next().is_none() {
        return true;
    }
    let times = Schedule::new(plan.timing, round.schedule.start);
    let still_counts = |time| times.covers(time) || round.is_homework() && time >= times.start;
    (same_start || round.counted().any(|it| still_counts(it.time))) && shares_problems(round, plan)
}

fn prepare(
    site: &Site,
    mut plan: Plan,
    known: Option<ContestId>,
    seed: Option<String>,
    progress: &dyn Fn(Opening),
) -> Result<Prepared> {
    for language in plan.settings.rules.languages.iter_mut().flatten() {
        *language =
            site.judge.languages().get(language).context("`languages` in the contest file")?.id.clone();
    }
    let all = site.contests.all();
    let config = all.iter().find(|it| Some(it.id) == known);
    let seed =
        seed.or_else(|| config.or(all.iter().find(|it| it.origin.key == plan.key))?.origin.seed.clone());
    let load = |path: &Path| {
        progress(Opening::Problem(path));
        site.library.add(path, seed.as_deref())
    };
    let mut listed = Vec::new();
    for path in &plan.problems {
        // A bundled problem's name is the only path that is not absolute.
        let is_gone = path.is_absolute() && !path.exists();
        let stored = config.and_then(|it| it.column_with_id(&problems::id_at(path))).filter(|_| is_gone);
        if let Some(column) = stored {
            let instead =
                if column.data.is_some() { "the stored copy is used" } else { "only its results are kept" };
            tracing::warn!("{}: is gone, so {instead}", path.display());
        }
        problems::push(&mut listed, stored.cloned().map_or_else(|| load(path), Ok)?)?;
    }
    let added = config.iter().flat_map(|it| &it.origin.added).filter(|path| !plan.problems.contains(path));
    let warn = |cause| tracing::warn!("a problem that an admin added has no data: {cause:#}");
    let added = added.filter_map(|path| load(path).map_err(warn).ok()).collect();
    Ok(Prepared { plan, known, seed, listed, added })
}

fn apply(site: &Site, file: &Prepared, progress: &dyn Fn(Opening)) -> Result<ContestId> {
    let plan = &file.plan;
    let known = file.known.map(|id| site.contests.get(id)).transpose()?;
    let saved = plan.accounts.as_ref().and_then(|path| path.metadata().and_then(|it| it.modified()).ok());
    let mut listed = Vec::new();
    if let Some(path) = &plan.accounts {
        progress(Opening::Accounts(path));
        let has_read = |it: &Arc<Config>| {
            it.origin.accounts_saved == saved
                && (it.origin.accounts.as_ref() == Some(path) || Some(it.id) == file.known)
        };
        listed = site.accounts.import(path, !site.contests.all().iter().any(has_read))?;
        participation::follow_accounts(site, &listed, false)?;
    }
    let follow = |config: &mut Config| {
        follow_file(config, file);
        (config.origin.accounts, config.origin.accounts_saved) = (plan.accounts.clone(), saved);
    };
    let contest = match known {
        Some(contest) => {
            editing::change(site, &contest, |_, config| {
                follow(config);
                Ok(())
            })?;
            contest
        }
        None => {
            let mut config = Config { schedule: Schedule::new(plan.timing, now()), ..Config::default() };
            config.origin.timing = plan.timing;
            follow(&mut config);
            editing::begin(site, &plan.key, config)?
        }
    };
    participation::enter(&mut site.store.write(), &contest, &listed, now())?;
    Ok(contest.id)
}

/// Takes over what has been edited in the file. Whatever else an admin has changed stands.
fn follow_file(config: &mut Config, file: &Prepared) {
    let plan = &file.plan;
    if config.origin.settings.as_ref() != Some(&plan.settings) {
        config.set(plan.settings.clone());
    }
    if plan.timing != config.origin.timing {
        let is_by_hand = plan.timing.start == config.origin.timing.start;
        let start = plan.timing.start.filter(|_| !is_by_hand);
        let kept = if is_by_hand { config.schedule.start } else { config.schedule.start.min(now()) };
        let start = start.or(Some(kept).filter(|&kept| plan.timing.due.is_none_or(|due| kept < due)));
        config.schedule = config.schedule.moved(Timing { start, ..plan.timing }, now());
        config.revealed.clear();
    }
    config.columns = merged_columns(config, file);
    let versions =
        file.listed.iter().filter_map(|it| Some((it.id.clone(), it.data.as_ref()?.version.clone())));
    let origin = &mut config.origin;
    origin.versions = BTreeMap::from_iter(versions);
    origin
        .added
        .retain(|path| !file.added.iter().chain(&file.listed).any(|it| it.path.as_ref() == Some(path)));
    (origin.key, origin.file, origin.timing) = (plan.key.clone(), plan.path.clone(), plan.timing);
    (origin.settings, origin.seed) = (Some(plan.settings.clone()), file.seed.clone());
}

/// The file's problems, and then those that an admin added.
fn merged_columns(config: &Config, file: &Prepared) -> Vec<Column> {
    let origin = &config.origin;
    let mut columns = Vec::new();
    for column in &file.listed {
        let old = config.column_with_id(&column.id);
        let is_unedited =
            column.data.as_ref().is_some_and(|it| origin.versions.get(&column.id) == Some(&it.version));
        columns.extend(match old {
            // An admin may have replaced or removed it since.
            _ if is_unedited => old.map(|old| Column { path: column.path.clone(), ..old.clone() }),
            Some(old) => Some(problems::replacing(old, column.clone())),
            None => Some(column.clone()),
        });
    }
    let is_added = |it: &&Column| match it.data {
        Some(_) => !origin.versions.contains_key(&it.id),
        None => origin.added.iter().any(|path| problems::id_at(path) == it.id),
    };
    for old in
        config.columns.iter().filter(is_added).filter(|old| file.listed.iter().all(|it| it.id != old.id))
    {
        let loaded = file.added.iter().find(|it| it.id == old.id && old.data.is_none());
        columns.push(loaded.unwrap_or(old).clone());
    }
    columns
}
