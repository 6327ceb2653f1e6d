//! The picture of a failure in a terminal.

use crate::*;

/// Judges a program that prints `output`, and looks for the picture.
#[track_caller]
fn assert_drawn(desk: &Desk, output: &str, picture: &[&str]) {
    desk.write("a.py", format!("print({output:?})"));
    let picture: String = picture.iter().map(|line| format!("    {line}\n")).collect();
    desk.minos(&["judge", "p", "a.py"]).exits(1).says(&picture);
}

#[test]
fn a_maze_shows_the_route_and_the_bad_step() {
    let desk = with_maze();
    let into_a_wall = [" |  v <S ### .  .  .  |", " |  v ###### . ### .  |", " |  >  >  >  > [X] E  |"];
    assert_drawn(&desk, "LDDRRRR", &into_a_wall);
    assert_drawn(&desk, "U", &[" +----[X]-------------+", " |  .  S^### .  .  .  |"]);
    assert_drawn(&desk, "LD", &[" | [.]###### . ### .  |"]);
}

#[test]
fn a_wide_maze_is_cut_to_the_part_around_the_fault() {
    let desk = with_model("maze", "route", &format!("1 300\nS{}E\n", ".".repeat(298)));
    let row = format!("{}v{}", " > ".repeat(11) + " ", "  .".repeat(12));
    assert_drawn(&desk, &("R".repeat(150) + "D"), &[&row]);
    desk.minos(&["judge", "p", "a.py"]).says("(only rows 1 to 1 and columns 140 to 163)");
}

#[test]
fn boards_stand_side_by_side_up_to_the_bad_slide() {
    let desk = with_model("sliding-puzzle", "count-and-route", "1 2 3\n4 0 6\n7 5 8\n");
    let boards = [
        " start          move 1: D",
        " +-----------+  +-----------+",
        " |  1  2  3  |  |  1  2  3  |",
        " |  4  _  6  |  |  4  5  6  |",
        " |  7  5  8  |  |  7  v  8  |",
        " +-----------+  +----[X]----+",
    ];
    assert_drawn(&desk, "2\nDD", &boards);
}

#[test]
fn jugs_show_their_levels_step_by_step() {
    let levels = [
        "start              [   ] 0/3  [     ] 0/5",
        "move 1: FILL(2)    [   ] 0/3  [=====] 5/5",
        "move 2: POUR(2,1)  [===] 3/3  [==   ] 2/5  <- it goes wrong here",
    ];
    assert_drawn(&with_model("jugs", "count-and-route", "3 5 4\n"), "2\nFILL(2)\nPOUR(2,1)", &levels);
}
