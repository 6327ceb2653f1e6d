//! Damaged inputs, outputs and options never panic, and never pass for sound ones.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::*;

#[rustfmt::skip]
const SCRAPS: &[&str] = &[
    "", " ", "\n", "\r\n", "\0", "\x0c", "\u{feff}", "é", "0", "1", "9", "-", "99999999999999999999",
    "S", "E", "#", "U", "d", "(", ")", ",", "=", "..", "/", "FILL(1)", "impossible",
];

/// Edits that each replace a few characters with a scrap.
fn damage() -> impl Strategy<Value = Vec<(Index, usize, &'static str)>> {
    prop::collection::vec((any::<Index>(), 0..3_usize, select(SCRAPS)), 1..4)
}

fn damaged(text: &str, edits: &[(Index, usize, &str)]) -> String {
    let mut characters: Vec<char> = text.chars().collect();
    for (place, length, scrap) in edits {
        let from = place.index(characters.len() + 1);
        characters.splice(from..characters.len().min(from + length), scrap.chars());
    }
    characters.into_iter().collect()
}

fn instance() -> impl Strategy<Value = (&'static str, &'static str)> {
    select(&[("maze", MAZE), ("sliding-puzzle", BOARD), ("jugs", JUGS)][..])
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_damaged_input_is_sound_or_refused_with_a_place((name, input) in instance(), edits in damage()) {
        let (problem, input) = (problem(name, ""), damaged(input, &edits));
        let validity = problem.validate(&input);
        for verb in ["solve", "shrink", "scene search", "check"] {
            match problem.ask(verb, [&input, "", ""]) {
                Ok(_) => {}
                Err(reason) => prop_assert!(validity.is_err() && reason.starts_with("line ")),
            }
        }
        if validity.is_ok() {
            let words = |line: &str| line.split_whitespace().collect::<Vec<_>>().join(" ") + "\n";
            prop_assert_eq!(input.lines().map(words).collect::<String>(), input);
        }
    }

    #[test]
    fn a_damaged_output_is_judged_and_drawn(
        (name, input) in instance(),
        options in select(&["", "output=route", "output=count", "output=yes-no"][..]),
        edits in damage(),
    ) {
        let problem = problem(name, options);
        let answer = problem.solve(input);
        let output = damaged(&answer, &edits);
        // These instances have one shortest route each.
        let bare = |text: &str| text.replace([' ', '\r', '\n', '\x0c'], "").to_uppercase();
        let reply = problem.check(input, &output);
        let harmless = reply == "accepted" && bare(&output) == bare(&answer);
        prop_assert!(harmless || reply.starts_with("wrong: "), "{reply}");
        prop_assert!(problem.scene(input, &output).starts_with("frame "));
        prop_assert!(!problem.check_against(input, &answer, &output).starts_with("wrong"));
    }

    #[test]
    fn damaged_arguments_give_a_valid_input_or_a_reason(
        (name, arguments) in select(&[
            ("maze", "spiral rows=2..4 columns=3 route=cut turn=5"),
            ("maze", "drawn cells=S.#/..E"),
            ("sliding-puzzle", "board tiles=123406758"),
            ("jugs", "random n=3..9 k=0 seed=4"),
        ][..]),
        edits in damage(),
    ) {
        let problem = problem(name, "");
        match problem.generate(&damaged(arguments, &edits)) {
            Ok(input) => prop_assert!(problem.validate(&input).is_ok(), "{input:?}"),
            Err(reason) => prop_assert!(!reason.is_empty()),
        }
    }
}
