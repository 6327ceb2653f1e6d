//! What the scenes show.

use crate::*;

fn lines_of<'a>(scene: &'a str, shape: &str) -> Vec<&'a str> {
    scene.lines().filter(|line| line.starts_with(shape)).collect()
}

#[test]
fn a_maze_shows_the_route_up_to_its_fault() {
    let scene = |output| problem("maze", "output=route").scene("2 2\nS.\n#E\n", output);
    let cells = "cell 1 1 start S\ncell 2 1 wall\ncell 2 2 goal E\n";
    assert_eq!(scene(""), format!("frame 2 2\n{cells}"));
    assert_eq!(scene("RD"), format!("frame 2 2 the route has 2 moves\n{cells}route 1 1 1 2 2 2\n"));
    assert!(scene("RU").ends_with("route 1 1 1 2\nfault 1 2 0 2\n"));
    assert!(scene("R").ends_with("route 1 1 1 2\nfault 1 2\n"));
    let false_claim = scene("X");
    assert!(false_claim.starts_with("frame 2 2 the output says X, but") && false_claim.ends_with("fault\n"));
    for (form, wrong, right) in [("output=count", "3", "2"), ("output=yes-no", "NO", "YES")] {
        let is_marked = |output| problem("maze", form).scene("2 2\nS.\n.E\n", output).contains("\nfault");
        assert_eq!([wrong, right].map(is_marked), [true, false], "{form}");
    }
}

#[test]
fn the_search_spreads_in_waves() {
    let scene = problem("maze", "").ask("scene search", ["2 2\nS.\n.E\n", "", ""]).unwrap();
    assert_eq!(lines_of(&scene, "wave"), ["wave 1 1", "wave 2 1 1 2", "wave 2 2"]);
    assert!(scene.ends_with("route 1 1 2 1 2 2\n"));
    let scene = problem("jugs", "").ask("scene search", [JUGS, "", ""]).unwrap();
    assert!(scene.starts_with("frame 1 2 visit 1, at cost 0\n"));
}

#[test]
fn boards_are_shown_around_the_bad_slide() {
    let scene = problem("sliding-puzzle", "").scene(BOARD, "12\nLRLRLRLRLRDD");
    let frames = lines_of(&scene, "frame");
    assert_eq!(frames[..2], ["frame 3 3 start", "frame 3 3 move 5: L"]);
    assert!(frames[7].starts_with("frame 3 3 move 11: D; move 12 (D) takes the blank off"));
    assert!(scene.ends_with("cell 3 2 blank\ncell 3 3 tile 8\nfault 3 2 4 2\n"));
}

#[test]
fn jugs_are_shown_step_by_step() {
    let expected = "\
frame 1 2 start
level 1 0 3
level 2 0 5
target 4
frame 1 2 move 1: FILL(2); the route ends with 0 in jug 1 and 5 in jug 2, which is not the goal
level 1 0 3
level 2 5 5
target 4
fault
";
    assert_eq!(problem("jugs", "").scene(JUGS, "1\nFILL(2)\n"), expected);
}

#[test]
fn an_endless_route_is_cut_to_its_last_part() {
    let scene = problem("maze", "output=route").scene(MAZE, &"LR".repeat(200_000));
    assert_eq!(lines_of(&scene, "route")[0].split(' ').count(), 1 + 2 * 299_999);
}
