//! `minos submit`

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail, ensure};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use netrc_rs::{Machine, Netrc};
use serde::de::DeserializeOwned;
use serde_json::Value;
use ureq::http::{Response, Uri, header};
use ureq::unversioned::multipart::{Form, Part};

use super::flags::Reading;
use super::progress::Progress;
use super::{Status, output};
use crate::contest::scoreboard::points;
use crate::files::{MIB, text};
use crate::judge::{Exhibit, Judgement};
use crate::language::{Source, SourceFile};
use crate::problem::Verdict;
use crate::report::failure;

const REQUEST_TIMEOUT: Duration = Duration::from_secs(90);
const POLL: Duration = Duration::from_millis(300);
/// How long the server may be away, as for a restart, while a verdict is awaited.
const PATIENCE: Duration = Duration::from_secs(60);

pub const PASSWORD_HELP: &str =
    "The password comes from MINOS_PASSWORD, from ~/.netrc, or else from a prompt.\n\n";

#[derive(clap::Args)]
pub struct Args {
    /// The files of the submission, or a folder or a zip
    #[arg(required = true, value_name = "SOURCE")]
    sources: Vec<PathBuf>,
    /// The problem's label or name [default: the first file's name]
    #[arg(long, short)]
    problem: Option<String>,
    /// The contest's id, where several are running [default: the current one]
    #[arg(long, short, env = "MINOS_CONTEST")]
    contest: Option<String>,
    /// The server's address, or a contest's
    #[arg(long, env = "MINOS_URL", default_value = "http://127.0.0.1:8080")]
    url: String,
    /// Your username [default: from ~/.netrc, or else asked for]
    #[arg(long, env = "MINOS_USER")]
    user: Option<String>,
    #[command(flatten)]
    reading: Reading,
    /// Do not wait for the verdict
    #[arg(long)]
    no_wait: bool,
}

pub fn run(args: Args) -> Result<Status> {
    let sources = args.sources.iter().map(|path| Source::read(path)).collect::<Result<Vec<_>>>()?;
    let files: Vec<SourceFile> = sources.into_iter().flat_map(|source| source.files).collect();
    let (url, in_address) = args.url.split_once("/contests/").unwrap_or((&args.url, ""));
    let named = args.contest.as_deref().or(in_address.split('/').next().filter(|id| !id.is_empty()));
    let server = Server::new(url, args.user.clone())?;
    let (contest, problem) = choose_contest(&server, named, &args)?;
    let contest = format!("contests/{contest}");

    let mut form = Form::new().text("problem", &problem);
    for (name, value) in [("language", &args.reading.lang), ("entry_point", &args.reading.entry)] {
        if let Some(value) = value {
            form = form.text(name, value);
        }
    }
    for file in &files {
        form = form.part("code[]", Part::bytes(&file.bytes).file_name(&file.name));
    }
    let created: Value = server.post(&format!("{contest}/submissions"), form)?;
    let id = text::printable_line(created["id"].as_str().context("the server gave the submission no id")?);
    output::note(&format!("Submitted for {problem}: {}/submissions/{id}", server.url));
    if args.no_wait {
        return Ok(Status::Success);
    }
    let judgement = server.wait_for(&format!("{contest}/submissions/{id}/result"))?;
    output::print(&text::printable(&describe(&judgement)))?;
    Ok(judgement.verdict.into())
}

/// The contest's id and the problem's. Of several running contests that have the problem, none is guessed.
fn choose_contest(server: &Server, named: Option<&str>, args: &Args) -> Result<(String, String)> {
    let contests: Vec<Value> = server.get("contests")?;
    let ids = |chosen: fn(&&Value) -> bool| {
        Vec::from_iter(contests.iter().filter(chosen).filter_map(|it| it["id"].as_str()))
    };
    let (all, running) = (ids(|_| true), ids(|it| it["under_way"] == true));
    let candidates = match named {
        Some(id) if all.contains(&id) => vec![id],
        Some(id) => bail!("--contest {id}: no such contest; {}", text::suggest(id, all)),
        None if running.len() > 1 => running,
        None => vec![*all.first().context("the server has no contest")?],
    };
    let (mut found, mut refusal) = (Vec::new(), None);
    for id in candidates {
        match choose_problem(&server.get::<Vec<Value>>(&format!("contests/{id}/problems"))?, args) {
            Ok(problem) => found.push((id.to_owned(), problem)),
            Err(cause) => refusal = refusal.or(Some(cause)),
        }
    }
    let ids = Vec::from_iter(found.iter().map(|(id, _)| id.as_str())).join(", ");
    ensure!(found.len() <= 1, "several running contests have this problem; give --contest one of {ids}");
    found.pop().ok_or_else(|| refusal.unwrap_or_else(|| anyhow!("the server has no contest")))
}

fn choose_problem(problems: &[Value], args: &Args) -> Result<String> {
    ensure!(!problems.is_empty(), "the contest has not started yet; submit once it has");
    let stem = |path: &Path| path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let wanted = args.problem.clone().unwrap_or_else(|| stem(&args.sources[0]));
    let names: Vec<[&str; 2]> =
        problems.iter().map(|it| ["label", "id"].map(|key| it[key].as_str().unwrap_or_default())).collect();
    let found = names.iter().find(|names| names.iter().any(|name| name.eq_ignore_ascii_case(&wanted)));
    let known = || names.iter().map(|[label, id]| format!("{label} ({id})")).collect::<Vec<_>>().join(", ");
    found.map(|[_, id]| (*id).to_owned()).with_context(|| {
        format!("`{wanted}` is not a problem of this contest; give --problem one of {}", known())
    })
}

fn describe(judgement: &Judgement) -> String {
    let Judgement { verdict, score, max_score, .. } = judgement;
    let mut lines = vec![format!("{verdict}: {}", verdict.words())];
    if !judgement.groups.is_empty() {
        lines[0] += &format!(", {} of {} points", points(*score), points(*max_score));
    }
    lines.extend(judgement.notes.iter().map(|note| format!("note: {note}")));
    if *verdict == Verdict::Ce {
        lines.push(judgement.compile_log.trim_end().to_owned());
    }
    match judgement.first_failure() {
        Some(test) if test.public => {
            lines.push(format!("On test {}: {}", test.name, failure::plain(&Exhibit::bare(test.clone()))))
        }
        Some(test) => lines.push(format!("On test {}, which is hidden.", test.name)),
        None => {}
    }
    lines.join("\n") + "\n"
}

struct Server {
    agent: ureq::Agent,
    url: String,
    authorization: String,
}

impl Server {
    fn new(address: &str, user: Option<String>) -> Result<Self> {
        let scheme = if address.contains("://") { "" } else { "http://" };
        let url = format!("{scheme}{}", address.trim_end_matches('/'));
        let host = url.parse::<Uri>().ok().and_then(|uri| uri.host().map(str::to_owned));
        let host = host
            .with_context(|| format!("{address}: is not an address; give --url one like http://host:8080"))?;
        let (user, password) = credentials(&host, user)?;
        // Someone may have chosen a provider already, and any will do.
        #[allow(
            deprecated,
            reason = "ring has no post-quantum key exchange, but is the one provider built in"
        )]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let config =
            ureq::Agent::config_builder().http_status_as_error(false).timeout_global(Some(REQUEST_TIMEOUT));
        let authorization = format!("Basic {}", BASE64_STANDARD.encode(format!("{user}:{password}")));
        Ok(Self { agent: config.build().into(), url, authorization })
    }

    fn get<T: DeserializeOwned>(&self, endpoint: &str) -> Result<T> {
        let request = self.agent.get(format!("{}/api/{endpoint}", self.url));
        self.read(request.header(header::AUTHORIZATION, &self.authorization).call())
    }

    fn post(&self, endpoint: &str, form: Form) -> Result<Value> {
        let request = self.agent.post(format!("{}/api/{endpoint}", self.url));
        self.read(request.header(header::AUTHORIZATION, &self.authorization).send(form))
    }

    fn read<T: DeserializeOwned>(&self, response: Result<Response<ureq::Body>, ureq::Error>) -> Result<T> {
        let unusable =
            |cause| anyhow!("{}: {cause}; check --url, and that `minos serve` is running", self.url);
        let mut response = response.map_err(unusable)?;
        if response.status().is_success() {
            return response.body_mut().read_json().map_err(unusable);
        }
        let complaint: Value = response.body_mut().read_json().unwrap_or_default();
        match complaint["message"].as_str() {
            Some(message) => bail!("{message}"),
            None => Err(unusable(ureq::Error::StatusCode(response.status().as_u16()))),
        }
    }

    fn wait_for(&self, endpoint: &str) -> Result<Judgement> {
        let (progress, mut last_answer) = (Progress::new(), Instant::now());
        progress.doing("waiting for the verdict");
        loop {
            match self.get(endpoint) {
                Ok(Some(judgement)) => return Ok(judgement),
                Ok(None) => last_answer = Instant::now(),
                Err(cause) if last_answer.elapsed() > PATIENCE => {
                    return Err(cause.context("the submission is stored, but its verdict did not come"));
                }
                Err(_) => {}
            }
            std::thread::sleep(POLL);
        }
    }
}

/// The entries of the file that DOMjudge's client reads too.
fn netrc() -> Result<Vec<Machine>> {
    let path =
        std::env::var_os("NETRC").map(PathBuf::from).or_else(|| Some(std::env::home_dir()?.join(".netrc")));
    let Some(path) = path.filter(|path| path.is_file()) else { return Ok(Vec::new()) };
    let parsed = Netrc::parse(text::read(&path, MIB)?, true);
    Ok(parsed.map_err(|cause| anyhow!("{}: {cause}; correct it", path.display()))?.machines)
}

fn credentials(host: &str, user: Option<String>) -> Result<(String, String)> {
    let password = std::env::var("MINOS_PASSWORD").ok();
    let machines = if user.is_some() && password.is_some() { Vec::new() } else { netrc()? };
    let fits = |it: &Machine| it.name.as_deref() == Some(host) && (user.is_none() || it.login == user);
    let saved = machines.into_iter().find(fits).unwrap_or_default();
    let (user, password) = (user.or(saved.login), password.or(saved.password));
    let ask = |prompt: &str, read: fn(&console::Term) -> std::io::Result<String>| {
        ensure!(
            std::io::stdin().is_terminal() && std::io::stderr().is_terminal(),
            "no account is given; set --user and MINOS_PASSWORD, or add {host} to ~/.netrc"
        );
        let terminal = console::Term::stderr();
        terminal.write_str(prompt)?;
        Ok(read(&terminal)?)
    };
    let user = user.map_or_else(|| ask("Username: ", console::Term::read_line), Ok)?;
    Ok((user, password.map_or_else(|| ask("Password: ", console::Term::read_secure_line), Ok)?))
}
