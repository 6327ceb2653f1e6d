//! `minos serve`

use std::io::ErrorKind;
use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, anyhow};

use super::flags::{MOST_AT_ONCE, Sandboxing, Seed};
use super::nats::Workers;
use super::progress::Progress;
use super::{Status, output};
use crate::contest::{Config, Opening, Phase, Plan, Setup, Site, Slip, date, judging, now};
use crate::files::{self, text};
use crate::queue::Queue;
use crate::web;

const PORT: u16 = 8080;

#[derive(clap::Args)]
pub struct Args {
    /// Contest files to add or update [default: what is stored, or else the bundled problems]
    #[arg(value_name = "CONTEST")]
    contests: Vec<PathBuf>,
    /// Where to listen; `0.0.0.0:8080` opens it to other machines
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:8080")]
    listen: String,
    /// The folder for the database
    #[arg(long, value_name = "DIR", default_value = "minos-data")]
    data: PathBuf,
    /// How many submissions this machine judges at once [default: one fewer than the cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(..=MOST_AT_ONCE))]
    workers: Option<u16>,
    /// Trust X-Forwarded-For from a proxy at this address; one on this machine is always trusted
    #[arg(long, value_name = "IP")]
    proxy: Vec<IpAddr>,
    /// Give the account `admin` a new password, and print it
    #[arg(long)]
    reset_admin: bool,
    #[command(flatten)]
    seed: Seed,
    #[command(flatten)]
    sandboxing: Sandboxing,
    #[command(flatten)]
    remote: Workers,
}

pub fn run(args: Args) -> Result<Status> {
    output::start_log();
    let plans = args.contests.iter().map(|path| Plan::read(path)).collect::<Result<_>>()?;
    if args.sandboxing.no_sandbox {
        output::warning("with --no-sandbox, anyone who can submit can do all that you can on this machine");
    }
    let workers = args.workers.map_or((crate::base::parallel::cores() - 1).max(1), usize::from);
    let is_new = if args.data.exists() { "" } else { " (new)" };
    let data = format!("{}{is_new}", std::path::absolute(&args.data)?.display());
    let setup = Setup { plans, data: args.data.clone(), seed: args.seed.seed };
    let site = Arc::new(open(args.remote.queue(args.sandboxing.judge()?, workers)?, &setup)?);
    let listener = listen(&args.listen)?;
    let addresses = Addresses::of(listener.local_addr()?);
    let contests = describe_contests(&site)?;
    judging::start(&site)?;
    // Last, so that a failed start cannot swallow the one showing of the password.
    let admin = site.accounts.ensure_admin(args.reset_admin)?;
    output::print(&summary(&site, contests, &addresses, &data, admin))?;
    web::serve(site, listener, addresses.room.into_iter().next(), args.proxy)?;
    Ok(Status::Success)
}

fn open(machines: Queue, setup: &Setup) -> Result<Site> {
    let progress = Progress::new();
    Site::open(machines, setup, &|step| match step {
        Opening::Problem(path) => progress.doing(&format!("checking {}", files::name_of(path))),
        Opening::Accounts(path) => progress.doing(&format!("reading {}", files::name_of(path))),
    })
}

/// Takes `HOST:PORT`, or either alone.
fn listen(address: &str) -> Result<TcpListener> {
    let bound = match (address.parse::<u16>(), address.parse::<IpAddr>()) {
        (Ok(port), _) => TcpListener::bind((Ipv4Addr::LOCALHOST, port)),
        (_, Ok(host)) => TcpListener::bind((host, PORT)),
        _ => TcpListener::bind(address),
    };
    let listener = bound.map_err(|cause| match cause.kind() {
        ErrorKind::AddrInUse => anyhow!("{address}: this port is in use; give another with --listen"),
        _ => anyhow!(
            "{address}: cannot listen here ({cause}); give --listen an address such as 0.0.0.0:{PORT}"
        ),
    })?;
    // A room connects all at once, and the default backlog is 128.
    rustix::net::listen(&listener, 4096)?;
    Ok(listener)
}

struct Addresses {
    own: String,
    /// Those that other machines can use.
    room: Vec<String>,
}

impl Addresses {
    fn of(bound: SocketAddr) -> Self {
        let url = |host: IpAddr| format!("http://{}", SocketAddr::new(host, bound.port()));
        if !bound.ip().is_unspecified() {
            let room = (!bound.ip().is_loopback()).then(|| url(bound.ip()));
            return Self { own: url(bound.ip()), room: Vec::from_iter(room) };
        }
        let interfaces = if_addrs::get_if_addrs().unwrap_or_default();
        let reachable =
            interfaces.iter().filter(|it| it.is_oper_up() && !it.is_loopback() && it.ip().is_ipv4());
        Self { own: url(Ipv4Addr::LOCALHOST.into()), room: reachable.map(|it| url(it.ip())).collect() }
    }
}

/// The heading of the current contest, and the lines on its clock and on the others.
fn describe_contests(site: &Site) -> Result<(String, Vec<String>)> {
    let (current, served) = (site.current()?, site.served());
    let state = current.state();
    let round = &state.round;
    let counts = [
        text::count(round.columns.len(), "problem"),
        text::count(round.teams().count(), "team"),
        text::count(round.submissions.len(), "submission"),
    ];
    let mut lines = vec![format!("  Clock     {}", clock(round))];
    let others = site.contests.all().into_iter().filter(|it| it.id != round.id);
    let (listed, rest): (Vec<_>, Vec<_>) = others.partition(|it| served.contains(&it.id) || !it.is_over());
    for other in listed {
        lines.push(format!("  Also      /contests/{}/ {}", other.slug, clock(&other)));
    }
    if !rest.is_empty() {
        lines.push(format!("  Archive   {}", text::count(rest.len(), "ended contest")));
    }
    Ok((format!("{}: {}", text::printable_line(&round.name), counts.join(", ")), lines))
}

fn summary(
    site: &Site,
    (heading, contests): (String, Vec<String>),
    addresses: &Addresses,
    data: &str,
    admin: Option<Slip>,
) -> String {
    let room = match &addresses.room[..] {
        [] => "cannot connect; add --listen 0.0.0.0:8080".into(),
        room => room.join(" or "),
    };
    let admin = match admin {
        Some(Slip { username, password, .. }) => {
            format!("username {username}, password {password} (shown only this once)")
        }
        None => "as in the accounts file, or as before; --reset-admin makes a new one".into(),
    };
    let mut lines = vec![
        heading,
        format!("  Open      {}", addresses.own),
        format!("  The room  {room}"),
        format!("  Admin     {admin}"),
    ];
    lines.extend(contests);
    lines.push(format!("  Data      {data}"));
    if site.accounts.all().iter().any(|account| !account.has_password()) {
        lines.push("Some accounts have no password yet; print slips for them under Admin, Accounts.".into());
    }
    lines.join("\n") + "\nPress Ctrl-C to stop.\n"
}

fn clock(config: &Config) -> String {
    let (schedule, until) = (config.schedule, if config.is_homework() { "due" } else { "until" });
    let end = schedule.end.map_or("with no end".into(), |end| format!("{until} {}", date(end)));
    let span = format!("from {}, {end}", date(schedule.start));
    match schedule.phase(now()) {
        Phase::Waiting => format!("not started; runs {span}"),
        Phase::Running => format!("running {span}"),
        Phase::Frozen => format!("running {span}; the scoreboard is frozen"),
        Phase::Ended if config.is_homework() => format!("past its deadline; set {span}"),
        Phase::Ended => format!("ENDED; ran {span}"),
    }
}
