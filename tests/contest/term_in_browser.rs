//! A club's term in real Chromium, with no terminal after the first command.

use fantoccini::key::Key;

use crate::chromium::{Browser, Driver};
use crate::common::{Desk, lacks, zip};
use crate::server::{API, PASSWORD, Server, cup, plan, sum_like};

const CODE: &str = "document.querySelector('[name=code]').value";

#[tokio::test]
async fn a_club_runs_its_term_from_the_browser() {
    if lacks("chromedriver") {
        return;
    }
    let desk = cup("");
    let names = Vec::from_iter((1..=14).map(|number| format!("p{number}")));
    names.iter().for_each(|name| sum_like(&desk, name, name));
    plan(&desk, &format!("problems = {names:?}\nduration = '1h'\nstart = 2999-01-01T10:00:00Z"));
    let teams: String =
        (0..40).map(|number| format!("t{number},,The Remarkably Long Team {number},\n")).collect();
    desk.write("accounts.csv", desk.read("accounts.csv") + &teams);
    let (server, driver) = (Server::start(&desk), Driver::start());
    let (team, jury) = (driver.browser(&server).await, driver.browser(&server).await);
    for (browser, username) in [(&team, "ana"), (&jury, "jury")] {
        browser.open("/login").await;
        browser.sign_in(username).await;
    }

    start_and_extend(&team, &jury, &server).await;
    write_and_keep_a_draft(&team, &desk).await;
    project(&jury).await;
    end_and_replay(&team, &jury).await;
    set_homework(&team, &jury, &desk, &server).await;
    manage_accounts(&team, &jury, &server).await;
}

async fn start_and_extend(team: &Browser, jury: &Browser, server: &Server) {
    team.sees("#problems time", "GMT+9").await;
    team.open("/problems/p1").await;
    team.sees("#complaint", "has not started").await;
    jury.click("#start").await;
    jury.client.accept_alert().await.unwrap();
    team.sees("h1", "A. p1").await;
    jury.sees("#end", "End now").await;
    jury.double_click("#extend").await;
    jury.sees("#clock", "1:14:").await;
    jury.click("#times").await;
    assert_eq!(server.stranger().get(API).json()["duration"], "1:15:00.000");
    jury.press("[name=freeze]", "20").await;
    jury.click("#show-preview").await;
    jury.sees("#preview", "It will be running").await;
    jury.click("#apply").await;
    jury.sees("h1", "Admin").await;
    let contest = server.stranger().get(API).json();
    assert_eq!(
        [&contest["duration"], &contest["scoreboard_freeze_duration"]],
        ["1:15:00.000", "0:20:00.000"]
    );
}

async fn write_and_keep_a_draft(team: &Browser, desk: &Desk) {
    // The editor indents, and the keyboard can leave it.
    team.press(".cm-content", "for row in range(99):\nprint('drafted', row)").await;
    team.sees(".cm-content .tok-keyword", "for").await;
    let code = "for row in range(99):\n    print('drafted', row)";
    assert_eq!(team.evaluate(CODE).await, code);
    team.press(".cm-content", &format!("{}{}", Key::Escape, Key::Tab)).await;
    team.finds("document.activeElement.matches('summary')").await;
    team.click("#submit summary").await;
    team.press("[name=input]", "1 2").await;
    team.click("#try").await;
    team.sees("#trial", "output not checked").await;
    team.finds("document.querySelector('#trial .failure').getBoundingClientRect().top < innerHeight - 100")
        .await;
    team.click("#trial .whole summary").await;
    team.sees("#trial .whole pre", "drafted 98").await;

    team.click(".labels a[href='/problems/p2']").await;
    team.sees("#editor-help", "Tab indents").await;
    assert_eq!(team.evaluate(CODE).await, "");
    team.open("/problems/p1").await;
    team.sees(".cm-content", "drafted").await;
    team.client.delete_cookie("minos_session").await.unwrap();
    team.press(".cm-content", &format!("{}  # more", Key::End)).await;
    team.click("#send").await;
    team.click(".remark a").await;
    team.sign_in("bo").await;
    team.sees("#editor-help", "Tab indents").await;
    assert_eq!(
        team.evaluate(&format!("{CODE} + Object.values(localStorage).map(atob).join().includes('drafted')"))
            .await,
        "false"
    );
    team.click(".who button").await;
    team.sees(".who", "Sign in").await;
    team.open("/login?next=/problems/p1").await;
    team.sign_in("ana").await;
    team.sees(".cm-content", "# more").await;

    // A file that is chosen later is sent, in its own language.
    team.press("[type=file]", desk.write("right.py", crate::common::SUM_PY).to_str().unwrap()).await;
    team.finds("document.querySelector('[name=language]').value === ''").await;
    team.double_click("#send").await;
    team.sees("#verdict", "Accepted").await;
    team.sees("h1", "Submission 1").await;
}

async fn project(jury: &Browser) {
    jury.client.set_window_size(1920, 1080).await.unwrap();
    jury.open("/scoreboard/projector").await;
    jury.evaluate("scrollTo(0, 9999)").await;
    jury.finds(
        "scrollY > 0 && [...document.querySelectorAll('thead th')].map((it) => it.getBoundingClientRect())
           .every((it) => it.left >= 0 && it.right <= innerWidth && it.top >= document.querySelector('header').offsetHeight - 1)",
    )
    .await;
    jury.client.set_window_size(1200, 900).await.unwrap();
}

async fn end_and_replay(team: &Browser, jury: &Browser) {
    team.open("/problems/p2").await;
    jury.open("/admin").await;
    jury.click("#end").await;
    jury.client.accept_alert().await.unwrap();
    team.sees("#notice", "this is practice").await;
    team.open("/").await;
    team.click("#start-virtual").await;
    team.client.accept_alert().await.unwrap();
    team.sees("#clock", "Virtual").await;
    team.click("nav a[href='/scoreboard']").await;
    team.sees("tr.marked", "Ana (virtual)").await;
}

async fn set_homework(team: &Browser, jury: &Browser, desk: &Desk, server: &Server) {
    jury.click("a[href$='kind=homework']").await;
    jury.press("[name=name]", "Week 1").await;
    // On the teacher's own clock.
    jury.evaluate("Object.assign(document.querySelector('[name=start]'), {value: '2020-01-01T09:00'})").await;
    jury.evaluate("Object.assign(document.querySelector('[name=end]'), {value: '2020-01-08T09:00'})").await;
    let package = zip(&[("problem.toml", "title = 'Three'"), ("tests/1.in", ""), ("tests/1.ans", "3\n")]);
    jury.press("[name=zips]", desk.write("three.zip", package).to_str().unwrap()).await;
    jury.press("[name=flat]", "25").await;
    jury.click("[name=language][value=python]").await;
    jury.click("#save").await;
    jury.sees("#problem-list", "A. Three").await;
    assert_eq!(
        server.stranger().get("/api/contests/week-1").json()["start_time"],
        "2020-01-01T00:00:00.000+00:00"
    );

    team.click("nav a[href='/contests']").await;
    team.click("a[href='/archive']").await;
    team.click("a[href$='/problems/three']").await;
    team.press(".cm-content", "print(3)").await;
    team.click("#send").await;
    team.sees("#verdict", "Accepted").await;
    team.click("nav a[href$='/grades']").await;
    team.sees("#total", "75 / 100").await;
    jury.click("a[href$='#extra']").await;
    jury.click("#extra option[value='1']").await;
    jury.press("[name=extra]", &format!("10y{}", Key::Enter)).await;
    team.sees("#grade", "with an extension").await;
    jury.click("nav a[href$='/admin']").await;
    jury.click("a[href$='/settings']").await;
    jury.press("[name=name]", &format!(": loops{}", Key::Enter)).await;
    team.sees("#brand", "Week 1: loops").await;
    jury.click("a[href='/admin/progress']").await;
    jury.click(".grid a[href='/progress?account=1']").await;
    jury.sees("#progress", "A. Three").await;
}

async fn manage_accounts(team: &Browser, jury: &Browser, server: &Server) {
    jury.open("/admin/accounts").await;
    jury.press("[name=names]", "Cy").await;
    jury.click("form[action='/admin/accounts'] button").await;
    jury.sees(".slip", "Cy").await;
    let slip = "document.querySelector('.password').textContent";
    let password = jury.evaluate(slip).await;
    jury.client.refresh().await.unwrap();
    assert_eq!(jury.evaluate(slip).await, password);

    jury.open("/admin/accounts/2").await;
    jury.click("#delete").await;
    jury.client.accept_alert().await.unwrap();
    jury.click("a[href='/admin/accounts/1']").await;
    jury.press("[name=name]", &format!(" Lee{}", Key::Enter)).await;
    jury.sees("table", "Ana Lee").await;
    server.caller("bo", PASSWORD).get("/api/").is(401);

    team.click("a[href='/account']").await;
    team.press("[name=old]", &format!("{PASSWORD}{}a new one{}", Key::Tab, Key::Enter)).await;
    team.sees("#changed", "is changed").await;
    server.signed_in("ana", "a new one");
}
