//! The arguments that lead to NATS, for `serve`, `grade` and `worker`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use crate::judge::Judge;
use crate::queue::{Access, Nats, Queue};

const WORKER_TIMEOUTS: std::ops::RangeInclusive<Duration> = Duration::from_secs(5)..=Duration::from_secs(600);

/// Secrets have no flags, and no variable is read by clap, so that neither help nor an error shows one.
#[derive(clap::Args)]
#[command(next_help_heading = "NATS")]
pub struct Connection {
    /// The NATS server, such as nats://host:4222; with no URL, the one in NATS_URL
    ///
    /// A login may stand in the URL, or in NATS_USER and NATS_PASSWORD, or in NATS_TOKEN.
    #[arg(long, value_name = "URL")]
    nats: Option<Option<String>>,
    /// A .creds file to log in with [env: NATS_CREDS]
    #[arg(long, value_name = "FILE")]
    nats_creds: Option<PathBuf>,
    /// A file with an NKey seed to log in with [env: NATS_NKEY]
    #[arg(long, value_name = "FILE")]
    nats_nkey: Option<PathBuf>,
    /// The authority that signed the server's certificate [env: NATS_CA]
    #[arg(long, value_name = "FILE")]
    nats_ca: Option<PathBuf>,
    /// A client certificate [env: NATS_CERT]
    #[arg(long, value_name = "FILE")]
    nats_cert: Option<PathBuf>,
    /// The client certificate's key [env: NATS_KEY]
    #[arg(long, value_name = "FILE")]
    nats_key: Option<PathBuf>,
}

impl Connection {
    pub fn access(&self) -> Result<Access> {
        let text = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
        let file = |flag: &Option<PathBuf>, name| flag.clone().or_else(|| text(name).map(PathBuf::from));
        let url = self.nats.clone().flatten().or_else(|| text("NATS_URL"));
        let access = Access {
            url: url.context("no NATS server is named; give --nats URL, or set NATS_URL")?,
            user: text("NATS_USER").or_else(|| text("NATS_TOKEN")),
            password: text("NATS_USER").and(text("NATS_PASSWORD")),
            creds: file(&self.nats_creds, "NATS_CREDS"),
            nkey: file(&self.nats_nkey, "NATS_NKEY"),
            ca: file(&self.nats_ca, "NATS_CA"),
            cert: file(&self.nats_cert, "NATS_CERT"),
            key: file(&self.nats_key, "NATS_KEY"),
        };
        ensure!(
            access.cert.is_some() == access.key.is_some(),
            "a client certificate needs its key; give both --nats-cert and --nats-key"
        );
        Ok(access)
    }
}

#[derive(clap::Args)]
pub struct Workers {
    #[command(flatten)]
    connection: Connection,
    /// How long a worker may be silent before its jobs go to others
    #[arg(long, value_name = "TIME", default_value = "30s", value_parser = worker_timeout, requires = "nats", help_heading = "NATS")]
    worker_timeout: Duration,
}

impl Workers {
    /// A queue with `slots` on this machine. Only `--nats` adds workers, whatever the environment holds.
    pub fn queue(&self, judge: Judge, slots: usize) -> Result<Queue> {
        let Connection { nats, nats_creds, nats_nkey, nats_ca, nats_cert, nats_key } = &self.connection;
        let has_files = [nats_creds, nats_nkey, nats_ca, nats_cert, nats_key].iter().any(|it| it.is_some());
        ensure!(nats.is_some() || !has_files, "a --nats-… flag has no effect without --nats; add that too");
        let access = nats.is_some().then(|| self.connection.access()).transpose()?;
        Queue::open(
            judge,
            slots,
            access.map(|access| Nats { access, worker_timeout: self.worker_timeout }).as_ref(),
        )
    }
}

fn worker_timeout(text: &str) -> Result<Duration> {
    let timeout = humantime::parse_duration(text)?;
    ensure!(WORKER_TIMEOUTS.contains(&timeout), "choose from 5s to 10m");
    Ok(timeout)
}
