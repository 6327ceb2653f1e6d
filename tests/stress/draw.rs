//! `minos draw`, and the pictures in the repository that it made.

use std::fs;

use minos_judge::model::{Question, find};
use quick_xml::events::Event;

use crate::*;

/// Draws, and asserts that the picture is well-formed and can be inlined under a strict CSP.
#[track_caller]
fn draw(desk: &Desk, args: &[&str]) -> String {
    desk.minos(&[&["draw", "--out", "out.svg"], args].concat()).exits(0);
    let svg = desk.read("out.svg");
    let mut reader = quick_xml::Reader::from_str(&svg);
    while reader.read_event().unwrap() != Event::Eof {}
    assert!(["<style", "style=", "<script", " id=", "href"].iter().all(|banned| !svg.contains(banned)));
    svg
}

#[test]
fn the_statements_hold_what_draw_makes() {
    for (problem, sample) in
        ["maze-a", "maze-b", "maze-c"].into_iter().flat_map(|name| [(name, 1), (name, 2)])
    {
        let folder = repository().join("problems").join(problem);
        let (input, picture) =
            (folder.join(format!("tests/sample/{sample}.in")), format!("sample-{sample}.svg"));
        let drawn = draw(&Desk::new(), &[problem, input.to_str().unwrap()]);
        assert_eq!(
            fs::read_to_string(folder.join(&picture)).unwrap(),
            drawn,
            "draw {problem}/{picture} again"
        );
        assert!(fs::read_to_string(folder.join("statement.md")).unwrap().contains(&format!("]({picture})")));
    }
}

#[test]
fn the_animation_in_the_docs_is_what_draw_makes() {
    let images = repository().join("docs/images");
    let drawn = draw(&Desk::new(), &["maze-c", images.join("search.in").to_str().unwrap(), "--animate"]);
    assert_eq!(fs::read_to_string(images.join("search.svg")).unwrap(), drawn);
}

#[test]
fn the_route_is_the_outputs_or_the_solvers_or_left_out() {
    let desk = Desk::new();
    desk.write_all(&[("in", MAZE), ("wall", "LDDRRRR\n"), ("markup", "L<\u{ffff}\x1b]]>&")]);
    let solved = draw(&desk, &["maze-c", "in"]);
    assert!(solved.contains("d=\"M6 3v-2h-2v2h-3v-2h1\"") && !solved.contains("<animate"), "{solved}");
    let wrong = draw(&desk, &["maze-c", "in", "wall"]);
    assert!(wrong.contains("d=\"M4 3h-3v-2h1\"") && wrong.contains("walks into the wall at row 3, column 5"));
    assert!(!draw(&desk, &["maze-c", "in", "--no-route"]).contains("route"));
    assert!(draw(&desk, &["maze-c", "in", "markup"]).contains("&lt;"));
}

#[test]
fn an_input_draws_alike_however_it_was_saved() {
    let desk = Desk::new();
    desk.write_all(&[
        ("clean", MAZE),
        ("windows", &format!("\u{feff}{}", MAZE.replace('\n', "\r\n").trim_end())),
    ]);
    assert_eq!(draw(&desk, &["maze-c", "clean"]), draw(&desk, &["maze-c", "windows"]));
}

#[test]
fn other_puzzles_are_strips_of_frames() {
    let desk = Desk::new();
    desk.write_all(&[("jugs.in", "3 5 4\n"), ("board.in", "1 2 3\n4 0 6\n7 5 8\n")]);
    let jugs = draw(&desk, &["jugs", "jugs.in"]);
    assert!(jugs.contains("move 6: POUR(2,1)") && jugs.contains(">4/5<"), "{jugs}");
    let search = draw(&desk, &["eight-puzzle", "board.in", "--animate"]);
    assert!(
        search.contains("visit 1, at cost 0") && search.contains("move 2: R") && search.contains("<animate")
    );
}

#[test]
fn the_largest_mazes_stay_under_two_megabytes() {
    let generate = |call: &str| {
        let options: Vec<&str> = call.split(' ').chain(["rows=500", "columns=500"]).collect();
        find("maze").unwrap()(&Question { verb: "generate", options: &options, ..Question::default() })
            .unwrap()
    };
    let chequered = format!("{}\n{}\n", ".#".repeat(250), "#.".repeat(250)).repeat(250);
    let chequered = format!("500 500\nS.E{}", &chequered[3..]);
    let desk = Desk::new();
    desk.write("longest", "RL".repeat(200_000));
    for maze in [generate("zigzag ends=far"), generate("random walls=33 ends=centre"), chequered] {
        desk.write("in", maze);
        assert!(draw(&desk, &["maze-c", "in", "--animate"]).len() < 2_000_000);
    }
    assert!(draw(&desk, &["maze-c", "in", "longest"]).len() < 2_000_000);
}

#[test]
fn bad_requests_name_their_cause_and_write_nothing() {
    let desk = Desk::with_sum();
    desk.write_all(&[("in", MAZE), ("bad", "2 2\nS.\n..\n")]);
    desk.minos(&["draw", "maze-c", "bad", "--out", "a.svg"]).exits(2).says("bad: is not a valid input");
    desk.minos(&["draw", "sum", "in", "--out", "a.svg"]).exits(2).says("has no model");
    desk.minos(&["draw", "maze-c", "in", "--out", "in"]).exits(2).says("ends in .svg");
    assert!(!desk.path("a.svg").exists() && desk.read("in") == MAZE);
}
