//! The API against other people's work, which is not in this repository. Run these with `--ignored`.

use std::process::Command;

use crate::api::{LISTS, play};
use crate::common::{SUM_PY, repository, run};
use crate::server::{API, PASSWORD, Server, cup};

fn folder(variable: &str) -> std::path::PathBuf {
    std::env::var_os(variable).unwrap_or_else(|| panic!("set {variable} to a checkout")).into()
}

#[test]
#[ignore = "needs CCS_SPECS, a checkout of icpc/ccs-specs on the branch 2023-06, and Python's jsonschema"]
fn every_reply_fits_the_published_schemas() {
    for settings in ["", "scoring = 'ioi'\nduration = '2h'", "duration = '1h'\nfreeze = '1h'"] {
        let desk = cup(settings);
        let server = Server::start(&desk);
        play(&server);
        server.user("jury").post("/admin/end", &[]).is(303);
        for (role, client) in
            [("stranger", server.stranger()), ("team", server.user("ana")), ("admin", server.user("jury"))]
        {
            let mut paths = vec![
                ("api_information", "/api/".into()),
                ("contests", "/api/contests".into()),
                ("contest", API.into()),
            ];
            let endpoints = LISTS.into_iter().chain(["access", "state", "scoreboard"]);
            paths.extend(
                endpoints.filter(|it| *it != "runs" || role == "admin").map(|it| (it, format!("{API}/{it}"))),
            );
            for (schema, path) in paths {
                desk.write(&format!("replies/{role}/{schema}.json"), client.get(&path).is(200).body);
            }
            let feed = client.get(&format!("{API}/event-feed?stream=false")).json_lines();
            desk.write(
                &format!("replies/{role}/event-feed-array.json"),
                serde_json::to_string(&feed).unwrap(),
            );
        }
        let mut check = Command::new("python3");
        check
            .arg(repository().join("tests/contest/check_schemas.py"))
            .arg(folder("CCS_SPECS").join("json-schema"));
        run(check.arg(desk.path("replies"))).exits(0).says("43 replies checked");
    }
}

#[test]
#[ignore = "needs DOMJUDGE, a checkout of DOMjudge/domjudge, and Python's requests"]
fn domjudges_client_submits_unchanged() {
    let desk = cup("");
    let server = Server::start(&desk);
    desk.write("a.py", SUM_PY);
    let netrc = desk.write("netrc", format!("machine 127.0.0.1 login ana password \"{PASSWORD}\"\n"));
    let mut client = Command::new("python3");
    client.arg(folder("DOMJUDGE").join("submit/submit")).args(["-y", "--url", &server.url, "a.py"]);
    run(client.current_dir(desk.root()).env("NETRC", netrc))
        .exits(0)
        .says("Submission received: id = s1")
        .says("team/submission/1");
    let ana = server.user("ana");
    assert_eq!(ana.verdict("1"), "AC");
    assert_eq!(ana.get("/team/submission/1").header("location"), "/submissions/1");
}
