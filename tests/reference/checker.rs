//! What the path checker says about each kind of answer.

use crate::*;

fn assert_replies(problem: Problem, input: &str, cases: &[(&str, &str)]) {
    for (output, reply) in cases {
        assert_eq!(problem.check(input, output), *reply, "for {output:?}");
    }
}

#[test]
fn a_wrong_route_is_told_its_fault_and_the_place() {
    let maze = problem("maze", "output=route");
    #[rustfmt::skip]
    assert_replies(maze, MAZE, &[
        ("LDR", "wrong: move 3 (R) walks into the wall at row 2, column 2"),
        ("LL", "wrong: move 2 (L) walks off the left edge from row 1, column 1"),
        ("LDD", "wrong: the route ends at row 3, column 1, which is not the goal"),
        ("LDDRRRUURRDDU", "wrong: the route ends at row 2, column 6, which is not the goal; it was at the goal after 12 moves"),
        ("LRLDDRRRUURRDD", "wrong: the route is legal but has 14 moves; the shortest has 12 moves"),
        ("X", "wrong: the output says X, but there is a route that has 12 moves"),
        ("LDDRRRUURRDD\ndone\n", "wrong: extra text after the answer: \"done\""),
        ("LDDRRRUURRDD\nLDDRRRUURRDD\n", "wrong: extra text after the answer: \"LDDRRRUURRDD\""),
        ("L D D", "wrong: the route breaks off after move 1: print it as one word, with no spaces"),
        ("LDS", "wrong: cannot read move 3: \"S\" is not one of U D L R"),
        ("12", "wrong: cannot read move 1: \"1\" is not one of U D L R; print only the route, or X if there is none"),
        (" \n", "wrong: the output is empty: expected a route or X"),
    ]);
    #[rustfmt::skip]
    assert_replies(maze, BLOCKED_MAZE, &[
        ("L", "wrong: the route ends at row 1, column 1, which is not the goal; there is no route, so the answer is X"),
        ("X X", "wrong: extra text after the answer: \"X\""),
    ]);
}

#[test]
fn a_count_must_agree_with_its_list() {
    #[rustfmt::skip]
    assert_replies(problem("sliding-puzzle", ""), BOARD, &[
        ("3\nDR", "wrong: the count says 3, but the route has 2 moves"),
        ("2", "wrong: the count says 2, but the route has 0 moves"),
        ("2\nDD", "wrong: move 2 (D) takes the blank off the bottom edge from row 3, column 2"),
        ("2\nRD", "wrong: the route ends at 1 2 3 / 4 6 8 / 7 5 0, which is not the goal"),
        ("DR", "wrong: cannot read \"DR\": expected a whole number or impossible"),
        ("-2\nDR", "wrong: cannot read \"-2\": expected a whole number or impossible"),
        ("2\nDR\n2\nDR", "wrong: extra text after the answer: \"2\""),
    ]);
    #[rustfmt::skip]
    assert_replies(problem("jugs", ""), "3 5 3\n", &[
        ("1\nFILL(1)\nDROP(2)", "wrong: the count says 1, but the route has 2 moves"),
        ("1\nFILL(2)", "wrong: the route ends with 0 in jug 1 and 5 in jug 2, which is not the goal"),
        ("1\nFILL(3)", "wrong: cannot read move 1: \"FILL(3)\" is not one of FILL(1) FILL(2) DROP(1) DROP(2) POUR(1,2) POUR(2,1)"),
        ("2\nDROP(2)\nFILL(1)", "wrong: the route is legal but has 2 moves; the shortest has 1 move"),
    ]);
}

#[test]
fn answers_without_a_route_are_explained_too() {
    let (exists, count) = (problem("maze", "output=yes-no"), problem("maze", "output=count"));
    #[rustfmt::skip]
    assert_replies(exists, MAZE, &[
        ("yes", "accepted"),
        ("NO", "wrong: the output says NO, but there is a route that has 12 moves"),
        ("True", "wrong: cannot read \"True\": expected YES or NO"),
        ("YES 12", "wrong: extra text after the answer: \"12\""),
    ]);
    #[rustfmt::skip]
    assert_replies(count, MAZE, &[
        ("12", "accepted"),
        ("11", "wrong: the output says 11, but the shortest route has 12 moves"),
        ("12.0", "wrong: cannot read \"12.0\": expected a whole number or -1"),
        ("-1", "wrong: the output says -1, but there is a route that has 12 moves"),
    ]);
    let reply = "wrong: there is no route, so the answer is";
    assert_eq!(exists.check(BLOCKED_MAZE, "YES"), format!("{reply} NO"));
    assert_eq!(count.check(BLOCKED_MAZE, "0"), format!("{reply} -1"));
}

#[test]
fn spacing_and_case_are_forgiven() {
    let jugs = problem("jugs", "");
    for (problem, input, output) in [
        (problem("maze", "output=route"), MAZE, "\r\n lddrrruurrDD  \r\n\r\n"),
        (problem("maze", "output=route"), BLOCKED_MAZE, "x"),
        (problem("sliding-puzzle", ""), UNSOLVABLE_BOARD, "Impossible \r\n"),
        (problem("sliding-puzzle", ""), "1 2 3 4 5 6 7 8 0", "0\n\n"),
        (jugs, "3 5 2\n", "2 \r\n\r\nfill( 2 )\r\nPOUR(2, 1)"),
    ] {
        assert_eq!(problem.check(input, output), "accepted", "for {output:?}");
    }
    for last in ["POUR(2,\n1)", "POUR(2 1)", "POUR(2,1", "POUR(2,1))", "PO UR(2,1)", "POUR(2,1)x"] {
        let reply = jugs.check("3 5 2\n", &format!("2\nFILL(2)\n{last}"));
        assert!(reply.starts_with("wrong: cannot read move 2"), "{last}: {reply}");
    }
}

#[test]
fn a_longer_route_earns_what_the_problem_chooses() {
    let reply = |options, output| problem("maze", options).check("2 3\nS.E\n...\n", output);
    assert_eq!(reply("accept=valid", "4 DRRU"), "accepted");
    assert_eq!(reply("accept=partial", "2 RR"), "accepted");
    assert!(reply("accept=partial", "4 DRRU").starts_with("partial 0.5: the route is legal but"));
    assert!(reply("accept=valid", "3 DRR").starts_with("wrong"));
    assert!(reply("accept=partial", "impossible").starts_with("wrong"));
}

#[test]
fn wrong_data_is_never_blamed_on_the_contestant() {
    for (options, input, output, stored) in [
        ("output=route", MAZE, "LDDRRRUURRDD", "X"),
        ("output=route", MAZE, "LDDRRRUURRDD", "LRLDDRRRUURRDD"),
        ("output=route", MAZE, "LDDRRRUURRDD", ""),
        ("output=route", BLOCKED_MAZE, "X", "LDDRRRUURRDD"),
        ("output=count", MAZE, "12", "14"),
        ("output=count", MAZE, "12", "-1"),
        ("output=yes-no", MAZE, "YES", "NO"),
        ("output=yes-no", BLOCKED_MAZE, "NO", "YES"),
    ] {
        let reply = problem("maze", options).check_against(input, output, stored);
        assert!(reply.starts_with("broken: the stored answer is wrong: "), "{stored}: {reply}");
    }
}

#[test]
fn megabytes_of_junk_get_a_short_printable_message() {
    for (name, input) in [("maze", MAZE), ("jugs", JUGS)] {
        for (head, unit) in [("", "9"), ("1 ", "\u{1b}"), ("1 FILL(", " "), ("1 ", "(,")] {
            let junk = format!("{head}{}é", unit.repeat(1 << 20));
            let reply = problem(name, "").check(input, &junk);
            assert!(reply.starts_with("wrong: cannot read") && reply.len() < 300, "{reply}");
            assert!(!reply.contains(char::is_control));
        }
    }
}
