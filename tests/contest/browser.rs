//! A whole contest, played in real Chromium.

use fantoccini::key::Key;
use fantoccini::wd::WindowHandle;
use jiff::{SignedDuration, Timestamp};

use crate::chromium::{Browser, Driver};
use crate::common::{Desk, SUM_PY, lacks};
use crate::server::{PASSWORD, Server, WRONG_PY, cup, plan};

const TABS: usize = 10;

#[tokio::test]
async fn a_classroom_plays_a_whole_contest() {
    if lacks("chromedriver") {
        return;
    }
    let desk = cup("registration = true\nfeedback = 'full'\nstart = 2999-01-01T10:00:00Z\nduration = '1h'");
    desk.write("sum/statement.md", "Print $a + b$, which is at most $10^9$.\n");
    let (server, driver) = (Server::start(&desk), Driver::start());
    let (team, jury) = (driver.browser(&server).await, driver.browser(&server).await);

    register_and_wait_for_the_start(&team, &jury).await;
    let board_tab = open_tabs(&team).await;
    read_and_try(&team).await;
    submit_wrong_then_right(&team, &desk).await;
    ask(&team, &jury).await;
    team.client.switch_to_window(board_tab).await.unwrap();
    team.sees("tr.marked .cell.first", "2 tries").await;

    // A restart on the same port moves the freeze to now. Open pages find their way back.
    let server = freeze(server, &desk, &team).await;
    server.user("bo").earns("A", "print(3 if input() == '1 2' else 43)\n", "WA");
    team.sees(".board .waits", "1 try").await;
    rejudge(&jury, &desk).await;
    team.sees("tr.marked .cell.tried", "2 tries").await;
    team.sees(".board .waits", "1 try").await;

    reveal(&jury).await;
    team.sees(".board tbody tr:has(.first)", "Bo").await;
    team.sees("#clock", "Ended").await;

    // On a phone the rows wrap, and each cell must stay below its heading.
    team.client.set_window_size(360, 700).await.unwrap();
    let lefts = "row => [...row.cells].map(cell => Math.round(cell.getBoundingClientRect().left)).join()";
    let layouts = format!("new Set([...document.querySelectorAll('.board tr')].map({lefts})).size");
    team.finds(&format!("innerWidth <= 360 && {layouts} == 1")).await;
}

async fn register_and_wait_for_the_start(team: &Browser, jury: &Browser) {
    team.open("/").await;
    assert_eq!(team.evaluate("isSecureContext || 'clipboard' in navigator").await, false);
    team.click("a[href^='/register']").await;
    // By keyboard alone.
    team.press("[name=username]", &format!("zoe{}Zoë{}{PASSWORD}{}", Key::Tab, Key::Tab, Key::Enter)).await;
    team.sees("#problems", "has not started").await;

    jury.open("/admin").await;
    jury.sign_in("jury").await;
    jury.click("#start").await;
    jury.client.accept_alert().await.unwrap();
    team.sees("#problems", "Sum").await;
    team.sees("#clock", "Time left").await;
}

/// Opens more tabs than a browser has connections to one host, and returns the first.
async fn open_tabs(team: &Browser) -> WindowHandle {
    let first = team.client.window().await.unwrap();
    for _ in 1..TABS {
        team.open("/scoreboard").await;
        let tab = team.client.new_window(true).await.unwrap();
        team.client.switch_to_window(tab.handle).await.unwrap();
    }
    first
}

async fn read_and_try(team: &Browser) {
    team.open("/").await;
    team.click("a[href='/problems/sum']").await;
    team.sees(".statement math", "+").await;
    team.click(".sample button.copy").await;
    team.sees(".sample button.copy", "Copied").await;
    team.click("#submit summary").await;
    team.press("[name=input]", &format!("{}v", Key::Control)).await;
    assert_eq!(team.evaluate("document.querySelector('[name=input]').value").await, "1 2\n");

    team.click("#try").await;
    team.sees(".remark", "There is no code").await;
    team.press(".cm-content", WRONG_PY).await;
    team.click("#try").await;
    team.sees("#trial", "output not checked").await;
}

async fn submit_wrong_then_right(team: &Browser, desk: &Desk) {
    team.click("#send").await;
    team.sees("#verdict", "Wrong answer").await;
    team.sees("#result", "This test is hidden").await;
    team.click("main a[href='/problems/sum']").await;
    // Slow enough that the verdict has to arrive live.
    let file = desk.write("right.py", format!("import time\ntime.sleep(1)\n{SUM_PY}"));
    team.press("[type=file]", file.to_str().unwrap()).await;
    team.click("#send").await;
    team.sees("#verdict", "Accepted").await;
    team.sees(".source", "time.sleep(1)").await;
}

async fn ask(team: &Browser, jury: &Browser) {
    team.click("nav a[href='/clarifications']").await;
    team.press("#ask textarea", "Is 0 allowed?").await;
    team.click("#ask button").await;
    jury.sees("nav .count", "1").await;
    jury.click("nav a[href='/clarifications']").await;
    jury.press("#answer-1", "It is.").await;
    jury.click("button[value=everyone]").await;
    team.sees(".answer", "It is.").await;
}

async fn freeze(server: Server, desk: &Desk, team: &Browser) -> Server {
    let address = server.url.replace("http://", "");
    let started: Timestamp = server.stranger().api("state")["started"].as_str().unwrap().parse().unwrap();
    drop(server);
    team.sees("#offline", "cannot be reached").await;
    let left = SignedDuration::from_hours(1) - Timestamp::now().duration_since(started);
    let timing = format!("start = 2999-01-01T10:00:00Z\nduration = '1h'\nfreeze = '{}ms'", left.as_millis());
    plan(desk, &format!("problems = ['sum']\n{timing}"));
    let server = Server::spawn(&mut desk.command(&["serve", "cup.toml", "--listen", &address]));
    team.sees("#board", "is frozen").await;
    server
}

async fn rejudge(jury: &Browser, desk: &Desk) {
    desk.write("sum/tests/secret/1.ans", "43\n");
    jury.open("/admin").await;
    jury.click("#reload-sum").await;
    jury.sees("#problem-list", "3 judged on an older version").await;
    jury.click("#rejudge-sum").await;
    jury.sees("#preview", "3 of 3 judged; 2 with another result").await;
    jury.click("#apply").await;
    jury.sees("#preview", "Applied").await;
}

async fn reveal(jury: &Browser) {
    jury.open("/admin").await;
    jury.click("#end").await;
    jury.client.accept_alert().await.unwrap();
    jury.click("a[href='/scoreboard/projector']").await;
    jury.sees(".board .waits", "?").await;
    jury.press("#reveal", " ").await;
    jury.sees("tr.marked:has(.first)", "Bo").await;
    // The space bar goes on working after a click elsewhere.
    jury.click(".board .rank").await;
    jury.press("body", " ").await;
    jury.sees("#controls:not(:has(*))", "").await;
}
