//! Each way of logging in to NATS works, and no secret is ever shown.

use std::fs::File;
use std::process::Command;

use base64::prelude::{BASE64_URL_SAFE_NO_PAD as BASE64, Engine};
use nkeys::KeyPair;
use serde_json::{Value, json};

use crate::cluster::{Logged, Nats, lacks_tools, worker_command};
use crate::common::{Desk, SUM_PY, lacks, run};
use crate::server::{SERVE, Server, cup};

const SECRET: &str = "hunter2";

#[track_caller]
fn gets_in(desk: &Desk, command: &mut Command) {
    let log = Logged::spawn(desk, command).wait_for("is ready");
    assert!(!log.contains(SECRET), "{log}");
}

#[track_caller]
fn is_refused(command: &mut Command, advice: &str) {
    let ran = run(command).exits(2).says(advice);
    assert!(!format!("{ran:?}").contains(SECRET), "{ran:?}");
}

#[test]
fn a_password_works_in_the_url_or_the_environment_and_shows_nowhere() {
    if lacks_tools() {
        return;
    }
    let (desk, password) = (cup(""), format!("{SECRET}/@"));
    let mut nats = Nats::start_with(&desk, &["-js", "--user", "judge", "--pass", &password]);
    let url = |password: &str| nats.url().replace("//", &format!("//judge:{password}@"));
    let (right, wrong) = (url(&format!("{SECRET}%2F%40")), url(SECRET));
    is_refused(&mut worker_command(&desk, &wrong), "check the user and password");
    is_refused(&mut worker_command(&desk, &format!("{wrong}x")), "URL cannot be read");
    let help = run(desk.command(&["worker", "--help"]).env("NATS_URL", &right).env("NATS_PASSWORD", SECRET));
    assert!(help.stdout.contains("NATS_PASSWORD") && !help.stdout.contains(SECRET));

    let mut command = desk.command(&["worker", "--languages", "python"]);
    command.env("NATS_URL", nats.url()).env("NATS_USER", "judge").env("NATS_PASSWORD", &password);
    let mut worker = Logged::spawn(&desk, &mut command);
    let log = File::create(desk.path("server.log")).unwrap();
    let server = Server::spawn(desk.command(&SERVE).args(["--workers", "0", "--nats", &right]).stderr(log));
    let (ana, jury) = (server.user("ana"), server.user("jury"));
    ana.earns("A", &format!("import os\nassert 'NATS_PASSWORD' not in os.environ\n{SUM_PY}"), "AC");
    nats.running.kill();
    jury.wait_for("/admin", "cannot be reached").hides(SECRET);
    jury.get("/metrics").hides(SECRET);
    let logs = [worker.wait_for("is lost"), desk.read("server.log"), server.greeting.clone()].concat();
    assert!(!logs.contains(SECRET), "{logs}");
}

#[test]
fn a_token_or_an_nkey_works() {
    if lacks_tools() {
        return;
    }
    let desk = Desk::new();
    let nats = Nats::start_with(&desk, &["-js", "--auth", SECRET]);
    gets_in(&desk, &mut worker_command(&desk, &nats.url().replace("//", &format!("//{SECRET}@"))));
    gets_in(&desk, worker_command(&desk, &nats.url()).env("NATS_TOKEN", SECRET));

    let user = KeyPair::new_user();
    desk.write("user.nk", user.seed().unwrap() + "\r\n");
    desk.write("nkey.conf", format!("authorization {{ users: [{{ nkey: {} }}] }}", user.public_key()));
    let nats = Nats::start_with(&desk, &["-js", "-c", "nkey.conf"]);
    gets_in(&desk, worker_command(&desk, &nats.url()).env("NATS_NKEY", "user.nk"));
}

fn jwt(issuer: &KeyPair, subject: &KeyPair, kind: &str, mut nats: Value) -> String {
    (nats["type"], nats["version"]) = (kind.into(), 2.into());
    let claims = json!({"iss": issuer.public_key(), "sub": subject.public_key(), "iat": 1, "nats": nats});
    let parts =
        [json!({"typ": "JWT", "alg": "ed25519-nkey"}), claims].map(|it| BASE64.encode(it.to_string()));
    let signed = parts.join(".");
    format!("{signed}.{}", BASE64.encode(issuer.sign(signed.as_bytes()).unwrap()))
}

/// NATS with one account, which has these limits on JetStream. `user.creds` logs in to it.
fn nats_with_account(desk: &Desk, mut limits: Value) -> Nats {
    let (operator, user) = (KeyPair::new_operator(), KeyPair::new_user());
    let (system, account) = (KeyPair::new_account(), KeyPair::new_account());
    for name in ["subs", "data", "payload", "conn"] {
        limits[name] = json!(-1);
    }
    let config = json!({
        "operator": jwt(&operator, &operator, "operator", json!({})),
        "system_account": system.public_key(),
        "resolver": "MEMORY",
        "resolver_preload": {
            system.public_key(): jwt(&operator, &system, "account", json!({})),
            account.public_key(): jwt(&operator, &account, "account", json!({"limits": limits})),
        },
    });
    desk.write("operator.conf", format!("{config:#}"));
    let block = |what, text| format!("-----BEGIN {what}-----\n{text}\n------END {what}------\n\n");
    let token = jwt(&account, &user, "user", json!({"subs": -1, "data": -1, "payload": -1}));
    desk.write("user.creds", block("NATS USER JWT", token) + &block("USER NKEY SEED", user.seed().unwrap()));
    Nats::start_with(desk, &["-js", "-c", "operator.conf"])
}

#[test]
fn a_creds_file_works() {
    if lacks_tools() {
        return;
    }
    let desk = Desk::new();
    let nats = nats_with_account(&desk, json!({"disk_storage": -1, "streams": -1, "consumer": -1}));
    desk.write("other.creds", SECRET);
    let with = |file| {
        let mut command = worker_command(&desk, &nats.url());
        command.args(["--nats-creds", file]);
        command
    };
    gets_in(&desk, &mut with("user.creds"));
    is_refused(&mut with("other.creds"), "other.creds: holds no user JWT");
    is_refused(&mut with("missing.creds"), "missing.creds: No such file");
}

#[test]
fn an_account_that_requires_max_bytes_judges() {
    if lacks_tools() {
        return;
    }
    let limits = |storage: i64, stream: i64| {
        json!({
            "max_bytes_required": true, "disk_storage": storage, "disk_max_stream_bytes": stream,
            "streams": 2, "consumer": 20, "max_ack_pending": 100,
        })
    };
    let tiered = json!({"tiered_limits": {"R1": limits(20 << 20, -1)}});
    for limits in [limits(-1, -1), limits(100 << 20, 4 << 20), tiered] {
        let desk = cup("");
        let nats = nats_with_account(&desk, limits);
        let creds = ["--nats-creds", "user.creds"];
        let server = Server::spawn(nats.serve_command(&desk, 0).args(creds));
        let _worker = Logged::spawn(&desk, worker_command(&desk, &nats.url()).args(creds));
        server.user("ana").earns("A", SUM_PY, "AC");
    }
}

#[test]
fn tls_works_with_an_authority_and_a_client_certificate() {
    if lacks_tools() || lacks("openssl") {
        return;
    }
    let desk = Desk::new();
    let signed =
        "-CA ca.pem -CAkey ca.key -addext basicConstraints=CA:FALSE -addext subjectAltName=IP:127.0.0.1";
    for (name, more) in [("ca", ""), ("server", signed), ("client", signed)] {
        let request = format!(
            "req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN={name} \
             -keyout {name}.key -out {name}.pem {more}"
        );
        run(Command::new("openssl").args(request.split_whitespace()).current_dir(desk.root())).exits(0);
    }
    // A busy machine may need more than the usual two seconds for a handshake.
    let tls =
        r#"cert_file: "server.pem", key_file: "server.key", ca_file: "ca.pem", verify: true, timeout: 60"#;
    desk.write("tls.conf", format!("tls {{ {tls} }}"));
    let nats = Nats::start_with(&desk, &["-js", "-c", "tls.conf"]);
    let worker = || worker_command(&desk, &nats.url().replace("nats:", "tls:"));
    let client = ["--nats-cert", "client.pem", "--nats-key", "client.key"];
    gets_in(&desk, worker().env("NATS_CA", "ca.pem").args(client));
    is_refused(worker().args(client), "check --nats-ca");
    is_refused(worker().args(&client[..2]), "give both");
}

#[test]
fn nats_without_jetstream_is_named() {
    if lacks_tools() {
        return;
    }
    let desk = cup("");
    let nats = Nats::start_with(&desk, &[]);
    is_refused(&mut nats.serve_command(&desk, 0), "start nats-server with -js");
}
