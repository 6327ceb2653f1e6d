//! `minos grade`: a class's submissions in, a gradebook and feedback out.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};

use super::flags::{self, Encoding, Jobs, MOST_AT_ONCE, Sandboxing, Seed};
use super::nats::Workers;
use super::progress::Progress;
use super::{Status, output};
use crate::class::assignment::Assignment;
use crate::class::intake::Platform;
use crate::class::{self, Class, Settings, terminal};
use crate::language::Languages;

#[derive(clap::Args)]
#[command(override_usage = "minos grade <SUBMISSIONS> --problem <PROBLEM>... --out <DIR> [OPTIONS]")]
pub struct Args {
    /// An LMS's download, zipped or not, or a folder with a file or a folder for each student
    #[arg(value_name = "SUBMISSIONS")]
    path: Option<PathBuf>,
    /// The LMS that the submissions come from, if Minos does not recognise it
    #[arg(long)]
    platform: Option<Platform>,
    /// The problems: folders, zips or the names of bundled ones
    #[arg(long, value_name = "PROBLEM", num_args = 1.., required_unless_present = "assignment")]
    problem: Vec<PathBuf>,
    /// The grading folder: a new one, or one from an earlier run
    #[arg(long, value_name = "DIR", required_unless_present = "dry_run")]
    out: Option<PathBuf>,
    /// A TOML file with problems, weights, the deadline, extensions and overrides
    #[arg(long, value_name = "FILE")]
    assignment: Option<PathBuf>,
    /// The class list as CSV or .xlsx, or the LMS's gradebook or worksheet, which is then filled in
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// The roster's column that holds the download's ids, if Minos does not find it
    #[arg(long, value_name = "TITLE")]
    id_column: Option<String>,
    /// The roster's column that names each student's group
    #[arg(long, value_name = "TITLE")]
    group_column: Option<String>,
    /// The assignment's title in the gradebook of Canvas, Blackboard or Brightspace
    #[arg(long, value_name = "TITLE")]
    column: Option<String>,
    /// Show who and what was found, and judge nothing
    #[arg(long)]
    dry_run: bool,
    /// Judge this student again, by id or name, and leave the others as they are; may be repeated
    #[arg(long, value_name = "STUDENT")]
    only: Vec<String>,
    /// The time for finding small failing inputs, for the whole class; 0 turns it off
    #[arg(long, value_name = "TIME", default_value = "1m", value_parser = flags::budget)]
    budget: Duration,
    /// Let feedback show hidden tests
    #[arg(long)]
    show_hidden: bool,
    #[command(flatten)]
    seed: Seed,
    #[command(flatten)]
    encoding: Encoding,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    sandboxing: Sandboxing,
    /// With --nats, how many submissions this machine judges at once; 0 for none [default: --jobs]
    #[arg(long, value_name = "N", requires = "nats", value_parser = clap::value_parser!(u16).range(..=MOST_AT_ONCE))]
    workers: Option<u16>,
    #[command(flatten)]
    remote: Workers,
}

pub fn run(mut args: Args) -> Result<Status> {
    let languages = Languages::load()?;
    let (path, platform) = (&args.take_submissions()?, &args.platform);
    let class = Class::open(path, *platform, args.assignment(&languages)?, args.out.as_deref(), &languages)?;
    let only =
        args.only.iter().map(|student| class.find(student).context("--only")).collect::<Result<Vec<_>>>()?;
    let Some(out) = args.out.as_deref().filter(|_| !args.dry_run) else {
        output::print(&terminal::dry_run(&class, &only, &languages))?;
        class.warnings.iter().for_each(|warning| output::warning(warning));
        return Ok(Status::Success);
    };

    let judge = args.sandboxing.judge()?;
    let private = [&args.assignment, &class.assignment.roster].into_iter().flatten();
    private.chain([path]).for_each(|path| judge.hide(path));
    output::note(&terminal::found(&class));
    class.warnings.iter().for_each(|warning| output::warning(warning));
    let settings = Settings { out, only, jobs: args.jobs.count(), shrink: args.budget };
    output::start_log();
    let queue = args.remote.queue(judge, args.workers.map_or(settings.jobs, usize::from))?;
    let bar = Progress::new();
    let summary = class::run(&class, &queue, &settings, &|progress| match progress {
        class::Progress::Stage(what, steps) => bar.counting(what, steps),
        class::Progress::Step => bar.step(),
        class::Progress::Warning(warning) => bar.aside(|| output::warning(&warning)),
        // At once, since the run may be stopped before its summary. That will meet any fault in printing.
        class::Progress::Written(changes) => drop(bar.aside(|| output::print(&terminal::changes(changes)))),
    })?;
    drop(bar);
    output::print(&terminal::summary(&summary))?;
    Ok(Status::Success)
}

impl Args {
    /// `--problem` takes every word that follows it, and so SUBMISSIONS too where that comes next.
    fn take_submissions(&mut self) -> Result<PathBuf> {
        if let Some(path) = self.path.take() {
            return Ok(path);
        }
        let least = if self.assignment.is_some() { 1 } else { 2 };
        anyhow::ensure!(
            self.problem.len() >= least,
            "SUBMISSIONS is missing; name the class's zip or folder"
        );
        let is_no_problem = |path: &PathBuf| path.exists() && crate::problem::load(path).is_err();
        let place = self.problem.iter().rposition(is_no_problem).unwrap_or(self.problem.len() - 1);
        Ok(self.problem.remove(place))
    }

    /// A flag takes the place of the same key in the file.
    fn assignment(&self, languages: &Languages) -> Result<Assignment> {
        crate::files::text::encoding(self.encoding.encoding.as_deref()).context("--encoding")?;
        let mut assignment = Assignment::load(self.assignment.as_deref(), &self.problem, languages)?;
        assignment.roster = self.roster.clone().or(assignment.roster);
        assignment.column = self.column.clone().or(assignment.column);
        assignment.id_column = self.id_column.clone().or(assignment.id_column);
        assignment.group_column = self.group_column.clone().or(assignment.group_column);
        assignment.seed = self.seed.seed.clone().or(assignment.seed);
        assignment.encoding = self.encoding.encoding.clone().or(assignment.encoding);
        assignment.show_hidden |= self.show_hidden;
        Ok(assignment)
    }
}
