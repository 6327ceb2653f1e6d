//! Damaged inputs, outputs and options, held against plain code written here.

use proptest::prelude::*;
use proptest::sample::select;

use crate::damage::{config, damage, damaged};
use crate::*;

const INPUT_SCRAPS: &[&str] = &[" ", "\n", "S", "E", "#", ".", "0", "1", "3", "8"];
const OUTPUT_SCRAPS: &[&str] =
    &[" ", "\n", "U", "d", "L", "R", "LR", "(", ")", ",", "2", "FILL(1)\n", "impossible", "X", "NO", "-1"];
#[rustfmt::skip]
const OPTION_SCRAPS: &[&str] = &[
    " ", "=", "..", "/", "S", "#", "1", " rows=1", " columns=2", " turn=", " ends=far", " route=sealed", " none=",
];
const FORMS: &[&str] = &["", "output=route", "output=count", "output=yes-no"];

/// Each of these has one shortest route, or none.
fn instance() -> impl Strategy<Value = (&'static str, &'static str)> {
    select(&[("maze", MAZE), ("maze", BLOCKED_MAZE), ("sliding-puzzle", BOARD), ("jugs", JUGS)][..])
}

fn damaged_input() -> impl Strategy<Value = (&'static str, String)> {
    (instance(), damage(INPUT_SCRAPS)).prop_map(|((name, input), damage)| (name, damage.to_text(input)))
}

/// The instance in its strict spelling, if the words of `input` are one.
fn respelled(name: &str, input: &str) -> Option<String> {
    let words = Vec::from_iter(input.trim_start_matches('\u{feff}').split_ascii_whitespace());
    let number = |word: &str, least: usize, most: usize| {
        word.parse::<usize>().ok().filter(|it| (least..=most).contains(it) && it.to_string() == word)
    };
    match (name, &words[..]) {
        ("jugs", [n, m, k]) => {
            Some(format!("{} {} {}\n", number(n, 1, 100)?, number(m, 1, 100)?, number(k, 0, 100)?))
        }
        ("sliding-puzzle", tiles) => {
            let is_board = tiles.len() == 9 && (0..9).all(|tile| tiles.contains(&&*tile.to_string()));
            is_board.then(|| tiles.chunks(3).map(|row| row.join(" ") + "\n").collect())
        }
        ("maze", [rows, columns, grid @ ..]) => {
            let (rows, columns) = (number(rows, 1, 500)?, number(columns, 1, 500)?);
            let is_rectangle = grid.len() == rows && grid.iter().all(|row| row.len() == columns);
            let has_ends = ["SE", "ES"].contains(&&*grid.concat().replace(['#', '.'], ""));
            (is_rectangle && has_ends).then(|| format!("{rows} {columns}\n{}\n", grid.join("\n")))
        }
        _ => None,
    }
}

fn is_one_short_line(message: &str) -> bool {
    (1..600).contains(&message.len()) && !message.contains(char::is_control)
}

/// Options as a problem file gives them, where a word may hold anything.
fn ask(name: &str, verb: &str, options: &str, [input, output, answer]: [&str; 3]) -> Result<String, String> {
    let options = Vec::from_iter(options.split(' ').filter(|word| !word.is_empty()));
    model::find(name).unwrap()(&Question { verb, options: &options, input, output, answer })
}

proptest! {
    #![proptest_config(config(2000))]

    #[test]
    fn an_input_is_read_only_if_its_words_are_an_instance((name, input) in damaged_input()) {
        let (problem, sound) = (problem(name, ""), respelled(name, &input));
        let (strict, forgiving) = (problem.validate(&input), problem.ask("scene", [&input, "", ""]));
        prop_assert_eq!(strict.is_ok(), sound.as_ref() == Some(&input), "{:?}", strict);
        prop_assert_eq!(forgiving.clone().ok(), sound.map(|sound| problem.scene(&sound, "")));
        for reason in [strict, forgiving].into_iter().filter_map(Result::err) {
            let line = reason.strip_prefix("line ").and_then(|rest| rest.split_once(", column "));
            let line: usize = line.unwrap().0.parse().unwrap();
            prop_assert!(line <= input.split('\n').count() && is_one_short_line(&reason), "{reason:?}");
        }
    }

    #[test]
    fn an_output_is_accepted_only_if_it_spells_the_answer(
        (name, input) in instance(),
        form in select(FORMS),
        damage in damage(OUTPUT_SCRAPS),
    ) {
        let problem = problem(name, form);
        let answer = problem.solve(input);
        let output = damage.to_text(&answer);
        let reply = problem.check_against(input, &output, &answer);
        let words = |text: &str| Vec::from_iter(text.split_ascii_whitespace().map(str::to_ascii_uppercase));
        // Spaces inside brackets are forgiven, so words alone do not settle every case.
        let must_pass = words(&output) == words(&answer);
        let may_pass = words(&output).concat() == words(&answer).concat();
        prop_assert!(if reply == "accepted" { may_pass } else { !must_pass }, "{output:?}: {reply}");
        prop_assert!(reply == "accepted" || reply.starts_with("wrong: "), "{output:?}: {reply}");
        prop_assert!(is_one_short_line(&reply), "{reply:?}");

        let against_damage = problem.check_against(input, &answer, &output);
        prop_assert!(!against_damage.starts_with("wrong"), "a right output is blamed for {output:?}");
    }

    #[test]
    fn the_scene_of_any_output_is_lines_of_shapes(
        (name, input) in instance(),
        form in select(FORMS),
        damage in damage(OUTPUT_SCRAPS),
    ) {
        let problem = problem(name, form);
        let scene = problem.scene(input, &damage.to_text(&problem.solve(input)));
        prop_assert!(scene.starts_with("frame ") && scene.matches("\nframe ").count() < 32);
        for line in scene.lines() {
            let shape = line.split(' ').next().unwrap();
            prop_assert!(["frame", "cell", "level", "target", "route", "fault"].contains(&shape), "{line}");
            prop_assert!(!line.contains(char::is_control), "{line:?}");
        }
    }

    #[test]
    fn options_are_refused_or_tell_right_from_wrong(
        options in damaged(&["output=route none=X", "output=yes-no none=NO", "output=count none=-1 accept=valid"], OPTION_SCRAPS),
    ) {
        let solve = |input| ask("maze", "solve", &options, [input, "", ""]);
        match (solve(MAZE), solve(BLOCKED_MAZE)) {
            (Ok(route), Ok(none)) => {
                for (input, answer) in [(MAZE, &route), (BLOCKED_MAZE, &none)] {
                    prop_assert_eq!(ask("maze", "check", &options, [input, answer, answer]).unwrap(), "accepted\n");
                }
                prop_assert!(ask("maze", "check", &options, [BLOCKED_MAZE, "", &none]).unwrap().starts_with("wrong"));
            }
            (first, second) => prop_assert!(first == second && is_one_short_line(&first.unwrap_err())),
        }
    }
}

proptest! {
    #![proptest_config(config(300))]

    #[test]
    fn an_input_that_is_read_is_solved_and_shrunk((name, input) in damaged_input()) {
        let problem = problem(name, "");
        let Some(sound) = respelled(name, &input) else {
            for verb in ["solve", "shrink", "check", "scene search"] {
                prop_assert!(problem.ask(verb, [&input, "", ""]).is_err(), "{verb}");
            }
            return Ok(());
        };
        prop_assert_eq!(problem.check(&input, &problem.solve(&sound)), "accepted");
        for smaller in problem.shrink(&input) {
            prop_assert_eq!(respelled(name, &smaller), Some(smaller));
        }
    }

    #[test]
    fn arguments_give_a_valid_input_or_a_reason(
        (name, arguments) in (
            select(&[
                ("maze", "spiral rows=2..4 columns=3 route=cut turn=5"),
                ("maze", "carved loops=10 ends=centre seed=7"),
                ("maze", "lure ends=sides"),
                ("maze", "fractal ends=far"),
                ("maze", "drawn cells=S.#/..E"),
                ("sliding-puzzle", "board tiles=123406758"),
                ("jugs", "random n=3..9 k=0 seed=4"),
            ][..]),
            damage(OPTION_SCRAPS),
        ).prop_map(|((name, sample), damage)| (name, damage.to_text(sample))),
    ) {
        // A maze whose size is lost would be large, and slow.
        let size = if name == "maze" && !arguments.contains("drawn") { "rows=1..6 columns=1..6" } else { "" };
        match ask(name, "generate", &format!("{size} {arguments}"), [""; 3]) {
            Ok(input) => prop_assert_eq!(respelled(name, &input), Some(input)),
            Err(reason) => prop_assert!(is_one_short_line(&reason), "{reason:?}"),
        }
    }
}

#[test]
fn a_drawn_maze_loses_stray_spacing() {
    assert_eq!(ask("maze", "generate", "drawn cells=S.#/\t..E\r", [""; 3]).unwrap(), "2 3\nS.#\n..E\n");
}

#[test]
fn the_word_for_no_route_is_visible_and_means_nothing_else() {
    for options in ["none=\u{feff}X", "none=\0", "output=yes-no none=yes"] {
        assert!(
            ask("maze", "solve", options, [MAZE, "", ""]).unwrap_err().starts_with("none is "),
            "{options:?}"
        );
    }
}

#[test]
fn a_second_mark_is_placed_where_it_was_typed() {
    for (input, place) in [("2 2\nS. ES", "line 2, column 5:"), ("2 2\n\nS.\n\n ES", "line 5, column 3:")] {
        let reason = ask("maze", "solve", "", [input, "", ""]).unwrap_err();
        assert!(reason.starts_with(place), "{reason}");
    }
}
