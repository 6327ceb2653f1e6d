//! The validator is strict and says where; the other verbs forgive spacing.

use crate::*;

#[test]
fn valid_inputs_are_measured() {
    let measure = |name, input| problem(name, "").validate(input).unwrap();
    assert_eq!(measure("maze", MAZE), "rows 3 1 500\ncolumns 6 1 500\n");
    assert_eq!(measure("sliding-puzzle", BOARD), "moves 2 0 31\n");
    assert_eq!(measure("sliding-puzzle", UNSOLVABLE_BOARD), "");
    assert_eq!(measure("jugs", JUGS), "n 3 1 100\nm 5 1 100\nk 4 0 100\nmoves 6 0 196\n");
}

#[test]
fn each_fault_is_named_with_its_line_and_column() {
    #[rustfmt::skip]
    let cases = [
        ("jugs", "", "line 1, column 1: expected n, found the end of the input"),
        ("jugs", "3 5\n", "line 1, column 4: expected a space and then k, found the end of the line"),
        ("jugs", "3  5 4\n", "line 1, column 3: expected m, found \" 5 4\""),
        ("jugs", "3 5 4", "line 1, column 6: expected the end of the line, found the end of the input"),
        ("jugs", "3 5 4 \n", "line 1, column 6: expected the end of the line, found \" \""),
        ("jugs", "3 5 4\n\n", "line 2, column 1: expected the end of the input, found the end of the line"),
        ("jugs", "3 5 4\r\n", "line 1, column 6: expected the end of the line, found a carriage return; save the file with LF line ends"),
        ("jugs", "0 5 4\n", "line 1, column 1: n must be a whole number from 1 to 100, not \"0\""),
        ("jugs", "3 05 4\n", "line 1, column 3: m must be a whole number from 1 to 100, not \"05\""),
        ("jugs", "3 5 101\n", "line 1, column 5: k must be a whole number from 0 to 100, not \"101\""),
        ("maze", "501 1\n", "line 1, column 1: rows must be a whole number from 1 to 500, not \"501\""),
        ("maze", "1 1\nS\n", "line 2, column 1: the grid has no E; it needs exactly one"),
        ("maze", "2 2\nSE\n.S\n", "line 3, column 2: the grid has a second S; it needs exactly one"),
        ("maze", "1 3\nSxE\n", "line 2, column 2: expected one of \"#.SE\", found \"xE\""),
        ("maze", "2 2\nSE\n.\n", "line 3, column 1: row 2 has 1 character, not 2"),
        ("maze", "2 2\nSE\n", "line 3, column 1: expected row 2, found the end of the input"),
        ("sliding-puzzle", "1 2 3\n4 2 6\n7 8 0\n", "line 2, column 3: a second 2; each number appears once"),
        ("sliding-puzzle", "1 2 9\n", "line 1, column 5: a tile must be a whole number from 0 to 8, not \"9\""),
    ];
    for (name, input, reason) in cases {
        assert_eq!(problem(name, "").validate(input).unwrap_err(), reason);
    }
}

#[test]
fn an_input_as_an_editor_saves_it_gives_the_same_replies() {
    for (problem, input) in every_model().zip([MAZE, BOARD, JUGS]) {
        let saved = format!("\u{feff}{}", input.replace('\n', " \r\n").trim_end());
        assert!(problem.validate(&saved).is_err());
        assert_eq!(problem.solve(&saved), problem.solve(input));
        assert_eq!(problem.shrink(&saved), problem.shrink(input));
    }
}

#[test]
fn a_bad_question_gets_its_remedy() {
    let refusal = |request| problem("maze", "").ask(request, [MAZE, "", ""]).unwrap_err();
    assert!(refusal("dance").contains("use generate, validate"));
    assert!(refusal("solve output=path").contains("use one of count-and-route, route"));
    assert!(refusal("check accept=any").contains("use one of shortest, valid, partial"));
    assert!(refusal("generate snake row=3 columns=4").contains("unknown option \"row=3\""));
    assert!(refusal("generate snake rows=501").contains("within 1..500"));
    assert!(refusal("generate snake rows=1 columns=1").contains("make it larger"));
    assert!(refusal("generate labyrinth").contains("use one of sample, random"));
    assert!(refusal("generate sample seed=-1").contains("whole number"));
    assert!(model::find("chess").is_none());
}
