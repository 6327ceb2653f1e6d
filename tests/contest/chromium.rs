//! Headless Chromium, which reaches the server as a classroom does: over plain HTTP, by a name.

use std::io::{BufRead, BufReader};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use fantoccini::{Client, ClientBuilder, Locator};
use hyper_util::client::legacy::connect::HttpConnector;
use rustix::process::{Pid, Signal, kill_process_group};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::server::{PASSWORD, PATIENCE, Server, between};

const HOST: &str = "judge.test";

pub struct Driver {
    process: Child,
    url: String,
    _profiles: TempDir,
}

impl Driver {
    pub fn start() -> Self {
        let (mut command, profiles) = (Command::new("chromedriver"), tempfile::tempdir().unwrap());
        command
            .arg("--port=0")
            .env("TMPDIR", profiles.path())
            .env("TZ", "Asia/Tokyo")
            .stdout(Stdio::piped())
            .process_group(0);
        let mut process = command.spawn().unwrap();
        let mut lines = BufReader::new(process.stdout.as_mut().unwrap()).lines().map(Result::unwrap);
        let started = lines.find(|line| line.contains("successfully on port")).unwrap();
        let url = format!("http://127.0.0.1:{}", between(&started, "on port ", "."));
        Self { process, url, _profiles: profiles }
    }

    /// A browser with cookies of its own, in another time zone than the server. No name but the contest's resolves in it.
    pub async fn browser(&self, server: &Server) -> Browser {
        let names = format!("--host-resolver-rules=MAP {HOST} 127.0.0.1, MAP * ~NOTFOUND");
        let args = [
            "--headless",
            "--no-sandbox",
            "--disable-gpu",
            "--disable-dev-shm-usage",
            "--no-proxy-server",
            &names,
        ];
        let Value::Object(capabilities) = json!({"goog:chromeOptions": {"args": args}}) else {
            unreachable!()
        };
        let mut builder = ClientBuilder::new(HttpConnector::new());
        let client = builder.capabilities(capabilities).connect(&self.url).await.unwrap();
        client.set_window_size(1200, 900).await.unwrap();
        Browser { client, url: server.url.replace("127.0.0.1", HOST) }
    }
}

/// Ends the browsers too, which are in its process group.
impl Drop for Driver {
    fn drop(&mut self) {
        let _ = kill_process_group(Pid::from_child(&self.process), Signal::KILL);
        let _ = self.process.wait();
    }
}

pub struct Browser {
    pub client: Client,
    url: String,
}

impl Browser {
    pub async fn open(&self, path: &str) {
        self.client.goto(&format!("{}{path}", self.url)).await.unwrap();
    }

    pub async fn evaluate(&self, expression: &str) -> Value {
        self.client.execute(&format!("return {expression}"), Vec::new()).await.unwrap()
    }

    /// Tries again and again, since a live update may replace an element at any moment.
    async fn persist(&self, what: &str, attempt: impl AsyncFn() -> Option<()>) {
        let began = Instant::now();
        while attempt().await.is_none() {
            if began.elapsed() > PATIENCE {
                panic!("waited in vain for {what} in\n{}", self.evaluate("document.body.innerText").await);
            }
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
    }

    pub async fn click(&self, selector: &str) {
        self.persist(selector, async || {
            self.client.find(Locator::Css(selector)).await.ok()?.click().await.ok()
        })
        .await;
    }

    pub async fn press(&self, selector: &str, keys: &str) {
        let attempt =
            async || self.client.find(Locator::Css(selector)).await.ok()?.send_keys(keys).await.ok();
        self.persist(selector, attempt).await;
    }

    /// Waits until a script's expression is true.
    pub async fn finds(&self, expression: &str) {
        let attempt = async || {
            (self.client.execute(&format!("return {expression}"), Vec::new()).await.ok()? == true)
                .then_some(())
        };
        self.persist(expression, attempt).await;
    }

    pub async fn double_click(&self, selector: &str) {
        use fantoccini::actions::{InputSource, MOUSE_BUTTON_LEFT as LEFT, MouseActions, PointerAction};
        let element = self.client.wait().for_element(Locator::Css(selector)).await.unwrap();
        let mut mouse = MouseActions::new("mouse".into()).then(PointerAction::MoveToElement {
            element,
            duration: None,
            x: 0.0,
            y: 0.0,
        });
        for _ in 0..2 {
            mouse = mouse
                .then(PointerAction::Down { button: LEFT })
                .then(PointerAction::Up { button: LEFT })
                .pause(Duration::from_millis(150));
        }
        self.client.perform_actions(mouse).await.unwrap();
    }

    pub async fn sign_in(&self, username: &str) {
        use fantoccini::key::Key;
        self.press("[name=username]", &format!("{username}{}{PASSWORD}{}", Key::Tab, Key::Enter)).await;
        self.sees(".who", "Sign out").await;
    }

    /// Waits, without loading the page again, until an element holds the text.
    pub async fn sees(&self, selector: &str, text: &str) {
        let attempt = async || {
            let shown = self.client.find(Locator::Css(selector)).await.ok()?.text().await.ok()?;
            shown.contains(text).then_some(())
        };
        self.persist(&format!("`{text}` in {selector}"), attempt).await;
    }
}
