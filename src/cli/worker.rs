//! `minos worker`

use anyhow::{Context, Result};

use super::flags::Jobs;
use super::nats::Connection;
use super::{Status, output};
use crate::judge::Judge;
use crate::queue::{self, Needs, WorkerSetup};
use crate::sandbox::Isolation;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    jobs: Jobs,
    /// Take only these languages, such as cpp,python [default: all that work here]
    #[arg(long, value_name = "L", value_delimiter = ',')]
    languages: Option<Vec<String>>,
    /// Its name on the admin page [default: the machine's]
    #[arg(long)]
    name: Option<String>,
    #[command(flatten)]
    connection: Connection,
}

pub fn run(args: Args) -> Result<Status> {
    let access = args.connection.access()?;
    let judge = Judge::open(false).ok().filter(|judge| judge.isolation() != Isolation::None);
    let judge =
        judge.context("a worker needs the sandbox, which does not work here; `minos doctor` says why")?;
    let id_of = |name: &String| Ok(judge.languages().get(name)?.id.clone());
    let languages = args.languages.map(|names| names.iter().map(id_of).collect::<Result<Needs>>());
    let setup = WorkerSetup {
        access,
        name: args.name.unwrap_or_else(|| rustix::system::uname().nodename().to_string_lossy().into_owned()),
        slots: args.jobs.count(),
        languages: languages.transpose().context("--languages")?,
    };
    output::start_log();
    queue::work(judge, setup)?;
    Ok(Status::Success)
}
