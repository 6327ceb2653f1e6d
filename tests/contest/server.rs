//! A running `minos serve`, and clients for it. The benchmark uses these too.

#![allow(dead_code)]

use std::collections::BTreeSet;
use std::io::{BufRead, BufReader};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::Value;
use tungstenite::WebSocket;
use tungstenite::client::IntoClientRequest;
use ureq::http::{HeaderMap, Request, request};
use ureq::unversioned::multipart::{Form, Part};

use crate::common::{Desk, repository};

pub const PATIENCE: Duration = Duration::from_secs(180);
pub const API: &str = "/api/contests/cup";
pub const PASSWORD: &str = "correct horse";
pub const WRONG_PY: &str = "print(3)\n";
pub const SERVE: [&str; 4] = ["serve", "cup.toml", "--listen", "127.0.0.1:0"];

/// Polls until `check` gives something.
#[track_caller]
pub fn eventually<T>(what: &str, mut check: impl FnMut() -> Option<T>) -> T {
    let began = Instant::now();
    loop {
        if let Some(found) = check() {
            return found;
        }
        assert!(began.elapsed() < PATIENCE, "waited in vain for {what}");
        std::thread::sleep(Duration::from_millis(50));
    }
}

/// The text between the first `before` and the next `after`.
#[track_caller]
pub fn between<'a>(text: &'a str, before: &str, after: &str) -> &'a str {
    let (_, rest) = text.split_once(before).unwrap_or_else(|| panic!("no `{before}` in\n{text}"));
    rest.split_once(after).map_or(rest, |(inside, _)| inside)
}

/// A desk with the contest `Cup`: the problem `sum`, the teams `ana` and `bo`, and the admin `jury`.
pub fn cup(settings: &str) -> Desk {
    let desk = Desk::with_sum();
    plan(&desk, &format!("problems = ['sum']\n{settings}"));
    let rows = ["ana,#,Ana,team", "bo,#,Bo,team", "jury,#,Jury,admin"].join("\n").replace('#', PASSWORD);
    desk.write("accounts.csv", format!("username,password,name,role\n{rows}\n"));
    desk
}

pub fn plan(desk: &Desk, settings: &str) {
    desk.write(
        "cup.toml",
        format!("name = 'Cup'\naccounts = 'accounts.csv'\nlanguages = ['python']\n{settings}\n"),
    );
}

/// Writes another contest's file beside the cup's, with the same accounts.
pub fn other(desk: &Desk, id: &str, settings: &str) {
    desk.write(
        &format!("{id}.toml"),
        format!("accounts = 'accounts.csv'\nlanguages = ['python']\n{settings}\n"),
    );
}

/// Writes a problem that is solved like `sum`, and has other tests.
pub fn sum_like(desk: &Desk, name: &str, title: &str) {
    desk.write(&format!("{name}/problem.toml"), format!("title = '{title}'"));
    let number: u32 = name.bytes().map(u32::from).sum();
    desk.write(&format!("{name}/tests/secret/1.in"), format!("{number} 1\n"));
    desk.write(&format!("{name}/tests/secret/1.ans"), format!("{}\n", number + 1));
}

/// Writes the function task `twice`.
pub fn twice(desk: &Desk) {
    let spec = "title = 'Twice'\n[functions.twice]\nparameters = ['n: int 1..99']\nreturns = 'int'\n\
        [programs]\nsolver = 'solve.py'\n[[groups]]\nname = 'all'\ngenerate = 3\n";
    desk.write_all(&[
        ("twice/problem.toml", spec),
        ("twice/solve.py", "def twice(n): return 2 * n\n"),
        ("twice/statement.md", "Double it."),
    ]);
}

/// The moment this many minutes from now, as a contest file takes it.
pub fn in_minutes(minutes: i64) -> String {
    (jiff::Timestamp::now() + jiff::SignedDuration::from_mins(minutes)).strftime("%FT%TZ").to_string()
}

/// Runs SQL on a stopped server's database, as to move stored times.
pub fn edit_database(desk: &Desk, sql: &str) {
    rusqlite::Connection::open(desk.path("minos-data/minos.db")).unwrap().execute_batch(sql).unwrap();
}

pub struct Server {
    pub process: Child,
    pub url: String,
    /// What it printed as it started.
    pub greeting: String,
}

impl Server {
    pub fn start(desk: &Desk) -> Self {
        Self::start_with(desk, &[])
    }

    pub fn start_with(desk: &Desk, flags: &[&str]) -> Self {
        Self::spawn(desk.command(&SERVE).args(flags))
    }

    /// Serves just these files.
    pub fn serving(desk: &Desk, files: &[&str]) -> Self {
        Self::spawn(desk.command(&["serve", "--listen", "127.0.0.1:0"]).args(files))
    }

    pub fn spawn(command: &mut Command) -> Self {
        let mut process = command.stdout(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(process.stdout.take().unwrap()).lines().map(Result::unwrap);
        let greeting: String =
            lines.take_while(|line| !line.contains("Ctrl-C")).map(|line| line + "\n").collect();
        Self { url: between(&greeting, "Open", "\n").trim().to_owned(), process, greeting }
    }

    pub fn stranger(&self) -> Client {
        let config = ureq::Agent::config_builder().http_status_as_error(false).max_redirects(0).proxy(None);
        let agent = config.timeout_global(Some(PATIENCE)).build().into();
        Client { agent, url: self.url.clone(), headers: Vec::new(), csrf: String::new(), api: API.into() }
    }

    /// A client of the API alone.
    pub fn caller(&self, username: &str, password: &str) -> Client {
        let credentials = BASE64_STANDARD.encode(format!("{username}:{password}"));
        self.stranger().with("authorization", &format!("Basic {credentials}"))
    }

    /// Signed in to the pages, and with credentials for the API.
    #[track_caller]
    pub fn user(&self, username: &str) -> Client {
        self.signed_in(username, PASSWORD)
    }

    #[track_caller]
    pub fn signed_in(&self, username: &str, password: &str) -> Client {
        let reply = self.stranger().post("/login", &[("username", username), ("password", password)]).is(303);
        let mut client =
            self.caller(username, password).with("cookie", between(reply.header("set-cookie"), "", ";"));
        client.csrf = between(&client.get("/").body, "name=\"csrf\" value=\"", "\"").to_owned();
        client
    }
}

/// As `kill -9` does.
impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

#[derive(Clone)]
pub struct Client {
    agent: ureq::Agent,
    url: String,
    headers: Vec<(String, String)>,
    pub csrf: String,
    api: String,
}

impl Client {
    pub fn with(mut self, header: &str, value: &str) -> Self {
        self.headers.push((header.into(), value.into()));
        self
    }

    /// The same client, for the API of another contest.
    pub fn at(&self, contest: &str) -> Self {
        Self { api: format!("/api/contests/{contest}"), ..self.clone() }
    }

    fn request(&self, method: &str, path: &str) -> request::Builder {
        let request = Request::builder().method(method).uri(format!("{}{path}", self.url));
        self.headers.iter().fold(request, |request, (name, value)| request.header(name, value))
    }

    fn send(&self, request: Request<impl ureq::AsSendBody>) -> Result<Reply, ureq::Error> {
        let (head, mut body) = self.agent.run(request)?.into_parts();
        let bytes = body.with_config().limit(u64::MAX).read_to_vec()?;
        let body = String::from_utf8_lossy(&bytes).into_owned();
        Ok(Reply { status: head.status.as_u16(), headers: head.headers, body, bytes })
    }

    pub fn get(&self, path: &str) -> Reply {
        self.send(self.request("GET", path).body(()).unwrap()).unwrap()
    }

    /// A reply that does not end, line by line.
    pub fn follow(&self, path: &str) -> impl Iterator<Item = String> + use<> {
        let body = self.agent.run(self.request("GET", path).body(()).unwrap()).unwrap().into_body();
        BufReader::new(body.into_reader()).lines().map(Result::unwrap)
    }

    /// Posts a form, with this session's token.
    pub fn post(&self, path: &str, fields: &[(&str, &str)]) -> Reply {
        let form = fields.iter().fold(Form::new(), |form, (name, value)| form.text(name, value));
        self.try_form(path, form).unwrap()
    }

    pub fn try_form<'a>(&'a self, path: &str, form: Form<'a>) -> Result<Reply, ureq::Error> {
        let kind = format!("multipart/form-data; boundary={}", form.boundary());
        self.send(
            self.request("POST", path)
                .header("content-type", kind)
                .body(form.text("csrf", &self.csrf))
                .unwrap(),
        )
    }

    pub fn post_raw(&self, path: &str, kind: &str, body: &[u8]) -> Reply {
        self.send(self.request("POST", path).header("content-type", kind).body(body).unwrap()).unwrap()
    }

    pub fn post_json(&self, endpoint: &str, object: &Value) -> Reply {
        self.post_raw(&format!("{}/{endpoint}", self.api), "application/json", object.to_string().as_bytes())
    }

    #[track_caller]
    pub fn api(&self, endpoint: &str) -> Value {
        self.get(&format!("{}/{endpoint}", self.api)).is(200).json()
    }

    /// Sends one file as DOMjudge's client does.
    pub fn try_upload(&self, problem: &str, name: &str, bytes: &[u8]) -> Result<Reply, ureq::Error> {
        let form = Form::new().text("problem", problem).part("code[]", Part::bytes(bytes).file_name(name));
        self.try_form(&format!("{}/submissions", self.api), form)
    }

    pub fn post_file(&self, path: &str, fields: &[(&str, &str)], name: &str, bytes: &[u8]) -> Reply {
        let form = fields.iter().fold(Form::new(), |form, (name, value)| form.text(name, value));
        self.try_form(path, form.part("files", Part::bytes(bytes).file_name(name))).unwrap()
    }

    /// Submits Python, and returns the submission's id.
    #[track_caller]
    pub fn submit(&self, problem: &str, source: &str) -> String {
        let created = self.try_upload(problem, "a.py", source.as_bytes()).unwrap().is(201).json();
        created["id"].as_str().unwrap().to_owned()
    }

    #[track_caller]
    pub fn verdict(&self, id: &str) -> String {
        let verdict = || Some(self.api(&format!("submissions/{id}/result"))["verdict"].as_str()?.to_owned());
        eventually("a verdict", verdict)
    }

    /// Submits Python, asserts its verdict, and returns its id.
    #[track_caller]
    pub fn earns(&self, problem: &str, source: &str, verdict: &str) -> String {
        let id = self.submit(problem, source);
        assert_eq!(self.verdict(&id), verdict);
        id
    }

    #[track_caller]
    pub fn wait_for(&self, path: &str, text: &str) -> Reply {
        eventually(text, || Some(self.get(path)).filter(|reply| reply.body.contains(text)))
    }

    /// Begins a rejudge, waits until all of it is judged, and returns the address of its preview.
    #[track_caller]
    pub fn rejudge(&self, field: &str, value: &str) -> String {
        let preview = self.post("/admin/rejudges", &[(field, value)]).is(303).header("location").to_owned();
        self.wait_for(&preview, "id=\"apply\">");
        preview
    }

    /// Each path that the router names, with each method that the server allows there. For an admin.
    pub fn routes(&self) -> BTreeSet<(String, String)> {
        let source = std::fs::read_to_string(repository().join("src/web/routes.rs")).unwrap();
        let mut routes = BTreeSet::new();
        let named =
            |call: &'static str| source.split(call).skip(1).map(|call| between(call, "\"", "\"").to_owned());
        let long = named(".per_contest(").map(|path| format!("/contests/{{contest}}{path}"));
        for route in named(".route(").chain(named(".per_contest(")).chain(long) {
            let path = route.replace(['{', '}', '*'], "");
            let refusal = self.send(self.request("OPTIONS", &path).body(()).unwrap()).unwrap().is(405);
            let methods = refusal.header("allow").split(',').filter(|method| *method != "HEAD");
            routes.extend(methods.map(|method| (route.to_owned(), method.to_owned())));
        }
        routes
    }

    pub fn live(&self) -> WebSocket<TcpStream> {
        let mut request = format!("{}/live", self.url.replace("http", "ws")).into_client_request().unwrap();
        request.headers_mut().extend(self.request("GET", "/live").headers_ref().unwrap().clone());
        let stream = TcpStream::connect(self.url.trim_start_matches("http://")).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        tungstenite::client(request, stream).unwrap().0
    }
}

pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    pub body: String,
    pub bytes: Vec<u8>,
}

impl Reply {
    #[track_caller]
    pub fn is(self, status: u16) -> Self {
        assert_eq!(self.status, status, "{}", self.body);
        self
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.body.contains(text), "no `{text}` in\n{}", self.body);
        self
    }

    #[track_caller]
    pub fn hides(self, text: &str) -> Self {
        assert!(!self.body.contains(text), "`{text}` is in\n{}", self.body);
        self
    }

    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", |value| value.to_str().unwrap())
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap_or_else(|error| panic!("{error}\n{}", self.body))
    }

    pub fn json_lines(&self) -> Vec<Value> {
        self.body.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}
