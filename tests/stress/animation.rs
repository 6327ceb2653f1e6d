//! The animation, as a real browser plays it.

use std::process::Command;

use serde_json::json;

use crate::*;

const WATCH_JS: &str = include_str!("programs/watch.js");
const QUIET: [&str; 7] = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
];

#[test]
fn the_search_spreads_and_then_the_route_is_traced() {
    if lacks("chromium") {
        return;
    }
    let desk = Desk::new();
    desk.write("in", MAZE);
    desk.minos(&["draw", "maze-c", "in", "--animate", "--out", "a.svg"]).exits(0);
    let page = desk.write("page.html", format!("<body>{}<script>{WATCH_JS}</script>", desk.read("a.svg")));
    let mut chromium = Command::new("chromium");
    chromium.args(QUIET).args(rustix::process::geteuid().is_root().then_some("--no-sandbox"));
    chromium.arg(format!("--user-data-dir={}", desk.path("profile").display()));
    let shown = run(chromium.args(["--virtual-time-budget=2000", "--dump-dom"]).arg(page)).exits(0).stdout;
    let moments = &shown[shown.find('[').unwrap()..=shown.rfind(']').unwrap()];
    let expected = json!([{"waves": 1, "moves": 0}, {"waves": 8, "moves": 0}, {"waves": 13, "moves": 12}]);
    assert_eq!(serde_json::from_str::<Value>(moments).unwrap(), expected);
}
