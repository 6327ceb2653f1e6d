use std::collections::BTreeMap;

use proptest::prelude::*;

use super::*;
use crate::damage::{config, damaged};

/// The layout, then `---`, then lines `name = type`, where a name with a space is a graph.
fn describe(text: &str) -> Result<Description> {
    let (lines, types) = text.split_once("---").unwrap_or((text, ""));
    let pairs = types
        .lines()
        .filter_map(|line| line.split_once(" = "))
        .map(|(name, of)| (name.to_owned(), of.to_owned()));
    let (graphs, values) = pairs.partition(|(name, _)| name.contains(' '));
    Description::of_layout(Layout { lines, values: &values, graphs: &graphs, narrower: &BTreeMap::new() })
}

fn declare(parameters: &[&str]) -> Description {
    let parameters = Vec::from_iter(parameters.iter().map(|&it| it.to_owned()));
    Description::Calls(vec![Function::parse("f", &parameters, "int", false, &BTreeMap::new()).unwrap()])
}

fn tests_of(description: &Description, count: usize, seed: u64) -> Result<Vec<String>> {
    let mut tests = Vec::new();
    let mut take = |text: &str| {
        tests.push(text.to_owned());
        Ok(true)
    };
    description.choose_tests(count, seed, &mut take).map(|()| tests)
}

const GRAPH: &str = "n m\na[n]\nrepeat m: u v\n---\nn = int 2..8\nm = int n-1..12\na = int -10^9..10^9\nu = int 1..n\nv = int 1..n\nu v = connected simple";
const LAYOUTS: &[&str] = &[
    GRAPH,
    "n\nrepeat n-1: u v w\n---\nn = int 1..30\nu = int 1..n\nv = int 1..n\nw = long 0..2^62\nu v = tree",
    "n m\nrepeat m: u v\n---\nn = int 1..40\nm = int 0..12\nu = int 0..n-1\nv = int u+1..n-1\nu v = simple",
    "t\nrepeat t:\n  n k\n  a[n]\n  p[n]\n---\nt = int 1..20\nn = int 1..30 total=40\nk = int 0..n/2\na = int 1..25 sorted distinct\np = int 1..n permutation",
    "n m\nrepeat n: row\n---\nn = int 1..9\nm = int 1..min(9, 40/n)\nrow = word .# m",
    "repeat 1..12 until end: op x note\n---\nop = one of push pop\nx = float -1..1 digits=3\nnote = text 0..12",
    "n q\nrepeat n: name\nrepeat q: l r\n---\nn = int 0..9\nq = int 0..5\nname = word a-c 1..2 distinct\nl = int 1..n\nr = int l..n",
    "a b flag s\nxs\n---\na = float 0..100\nb = float 0..a-0.5 digits=1\nflag = bool\ns = word '+-,' 1..9\nxs = list<int 0..len(s)> 0..6 sorted",
];

fn samples() -> Vec<Description> {
    let calls = [
        declare(&["xs: list<int -50..50> 0..20", "k: int 0..len(xs)-1", "ys: list<bool> len(xs)"]),
        declare(&["ages: map<word a-z 1..5, optional<int 0..9>> 0..9", "by: map<int 1..4, text 0..5> 0..9"]),
        declare(&[
            "people: sequence<tuple<one of M F, int 0..99>> 0..6 distinct",
            "grid: list<list<float 0..1> 2> 1..3",
        ]),
        declare(&["order: list<int> 0..7 permutation", "n: long -2^63..2^63-1"]),
    ];
    LAYOUTS.iter().map(|text| describe(text).unwrap()).chain(calls).collect()
}

fn shrunk(description: &Description, input: &str, fails: impl Fn(&str) -> bool) -> String {
    let mut input = input.to_owned();
    while let Some(step) = description.smaller(&input).unwrap().0.into_iter().find(|step| fails(step)) {
        input = step;
    }
    input
}

fn numbers(text: &str) -> Vec<i64> {
    text.split(|it: char| !it.is_ascii_digit() && it != '-').filter_map(|word| word.parse().ok()).collect()
}

#[test]
fn a_fault_of_an_input_has_its_line_its_value_and_its_bound() {
    let graph = describe(GRAPH).unwrap();
    for (input, message) in [
        ("9 8\n", "line 1: n = 9 is above its greatest, 8"),
        ("3 1\n", "line 1: m = 1 is below its least, n-1 = 2"),
        ("2 1\n5 1000000001\n", "line 2: a[i] = 1000000001 is above its greatest, 10^9 = 1000000000"),
        ("2 1\n5\n1 2\n", "line 2: len(a) = 1 should be n = 2"),
        ("2 1\n5 5 5\n1 2\n", "line 2: `5` is more than the layout has on this line"),
        ("2 1\n5 5 \n1 2\n", "line 2: ends in a space or another blank"),
        ("2  1\n", "line 1: a space too many, or a tab, stands before m"),
        ("02 1\n", "line 1: n = `02` is not an integer, written plainly"),
        ("2 1\n5 5\n", "line 3: the input ends before u"),
        ("2 1\n5 5\n1 2", "line 3: has no line break at its end"),
        ("2 1\n5 5\n1 2\n\n", "line 4: an empty line follows the end of the input"),
        (
            "3 3\n1 2 3\n1 2\n2 1\n2 3\n",
            "line 4: the edge 2 1 is repeated, where the graph is connected, with no loop or repeated edge",
        ),
        ("4 3\n1 2 3 4\n1 2\n2 3\n3 1\n", "line 5: vertex 4 is not connected to vertex 1"),
    ] {
        assert_eq!(graph.validate(input).err().as_deref(), Some(message));
    }
    let cases = describe("t\nrepeat t: n\n---\nt = int 1..5\nn = int 1..9 total=10").unwrap();
    assert_eq!(
        cases.validate("3\n9\n2\n1\n").err().unwrap(),
        "line 3: the sum of n is 11, above its total, 10"
    );
}

#[test]
fn a_wrong_or_impossible_description_names_its_place() {
    for (text, message) in [
        ("n\n---\nn = integer", "[input.values] n: at `integer`: write a type"),
        ("n\n---\nn = int 1..m", "[input.values] n: `m` is not an earlier value"),
        ("n\n---\nn = int 5..1", "[input.values] n: `n` can never be in 5..1"),
        ("n\n---\nn = int 1..10^99", "[input.values] n: a bound is too large"),
        ("n\n---\nn = int 1..1/0", "[input.values] n: a bound divides by zero"),
        ("n\n---\nn = int", "[input.values] n: `n` has no bounds"),
        ("n\nm\n---\nn = int 1..2", "[input] layout, line 2: `m` has no type"),
        ("n\nrepeat n\n---\nn = int 1..2", "[input] layout, line 2: give either one line"),
        ("s n\n---\ns = text 1..5\nn = int 1..2", "[input] layout, line 1: `s` may hold spaces"),
        (
            "n\na[n]\n---\nn = int 5..9\na = int 1..3 distinct",
            "[input.values] a: its bounds hold too few values",
        ),
        (
            "n\nrepeat n: u v\n---\nn = int 2..9\nu = int 1..n\nv = int 1..n\nu v = tree",
            "[input] layout, line 2: a tree has one edge fewer",
        ),
        (
            "n\nrepeat n: a[n]\n---\nn = int 10^8..10^9\na = int 0..1",
            "[input] layout, line 2: an input can have more than",
        ),
    ] {
        let error = describe(text).and_then(|it| tests_of(&it, 3, 1)).unwrap_err();
        assert!(error.starts_with(message), "{error}");
    }
}

#[test]
fn arithmetic_rounds_down_and_binds_as_in_mathematics() {
    for (bound, value) in [
        ("-10^2", -100),
        ("-7/2", -4),
        ("2^3^2", 512),
        ("2+3*4", 14),
        ("max(1, min(5, 3), 2)", 3),
        ("1e3", 1000),
    ] {
        let only = describe(&format!("n\n---\nn = int {bound}")).unwrap();
        assert_eq!(only.sample(1, 1).unwrap(), format!("{value}\n"));
    }
}

#[test]
fn a_dozen_tests_hold_what_a_setter_would_write() {
    let list = describe("n\na[n]\n---\nn = int 1..50\na = int -99..99").unwrap();
    let tests =
        Vec::from_iter(tests_of(&list, 12, 7).unwrap().iter().map(|text| numbers(text)[1..].to_vec()));
    let has = |rule: &dyn Fn(&[i64]) -> bool| tests.iter().any(|test| test.len() > 1 && rule(test));
    assert!(tests.contains(&vec![-99]) && tests.contains(&vec![99; 50]));
    assert!(has(&|it| it.iter().all(|x| *x == 0)) && has(&|it| it.iter().all(|x| (-9..0).contains(x))));
    assert!(
        has(&|it| it.is_sorted() && it.first() < it.last())
            && has(&|it| it.iter().rev().is_sorted() && it.first() > it.last())
    );

    let tree =
        describe("n\nrepeat n-1: u v\n---\nn = int 2..5\nu = int 1..n\nv = int 1..n\nu v = tree").unwrap();
    let tests = tests_of(&tree, 12, 7).unwrap();
    assert!(
        ["5\n1 2\n2 3\n3 4\n4 5\n", "5\n1 2\n1 3\n1 4\n1 5\n"].iter().all(|it| tests.contains(&(*it).into())),
        "{tests:?}"
    );
}

#[test]
fn tests_reach_every_bound_that_can_be_reached() {
    for description in [0, 1, 4, 5, 8].map(|index| samples().remove(index)) {
        let tests = tests_of(&description, 12, 3).unwrap();
        let reached = Vec::from_iter(tests.iter().flat_map(|test| description.validate(test).unwrap().ends));
        let missed = Vec::from_iter(description.ends().into_iter().filter(|end| !reached.contains(end)));
        assert!(missed.iter().all(|end| end == "len(xs) = 0"), "{missed:?}");
    }
}

/// Stored tests and locks depend on these very bytes.
#[test]
fn a_seed_gives_the_same_bytes_everywhere() {
    let all: String = samples().iter().flat_map(|it| tests_of(it, 30, 2027).unwrap()).collect();
    assert_eq!(&blake3::hash(all.as_bytes()).to_hex()[..16], "da2b41eb8c9babec");
}

#[test]
fn shrinking_keeps_counts_ties_and_graphs_whole() {
    let three = describe("a b c\n---\na = int -999..999\nb = int -999..999\nc = int -999..999").unwrap();
    let is_tied_at_top = |text: &str| matches!(numbers(text)[..], [a, b, c] if a == b && a > c && c >= 0);
    assert_eq!(shrunk(&three, "731 731 218\n", is_tied_at_top), "1 1 0\n");

    let graph = describe(GRAPH).unwrap();
    let has_cycle = |text: &str| numbers(text)[1] >= numbers(text)[0];
    let ring = "6 6\n9 8 7 6 5 4\n1 2\n2 3\n3 4\n4 5\n5 6\n6 1\n";
    assert!(shrunk(&graph, ring, has_cycle).starts_with("3 3\n0 0 0\n"));

    let grid = describe(LAYOUTS[4]).unwrap();
    assert_eq!(shrunk(&grid, "3 4\n####\n##.#\n####\n", |text| text.contains('.')), "1 1\n.\n");

    let call = declare(&["xs: list<int 1..99> 1..20", "k: int 0..len(xs)"]);
    let repeats = |text: &str| matches!(&numbers(text)[..], [xs @ .., k] if *k >= 2 && xs.iter().any(|x| *x > 1 && xs.iter().filter(|y| *y == x).count() > 1));
    assert_eq!(shrunk(&call, "f([40, 7, 93, 40, 12], 4)\n", repeats), "f([2, 2], 2)\n");
}

#[test]
fn limits_are_stated_in_words() {
    assert_eq!(
        describe(GRAPH).unwrap().limits(),
        "- `2 ≤ n ≤ 8`\n- `n-1 ≤ m ≤ 12`\n- `-10^9 ≤ a[i] ≤ 10^9`\n\
         - The graph with the edges `u v` is connected, with no loop or repeated edge\n- `1 ≤ u ≤ n`\n- `1 ≤ v ≤ n`\n"
    );
}

proptest! {
    #![proptest_config(config(12))]

    #[test]
    fn whatever_is_generated_or_shrunk_validates(seed: u64, size in 1..=30_usize) {
        for description in samples() {
            let sample = description.sample(size, seed).unwrap();
            let steps = description.smaller(&sample).unwrap().0;
            for input in tests_of(&description, 20, seed).unwrap().iter().chain(&steps).chain([&sample]) {
                prop_assert_eq!(description.validate(input).err(), None, "{}", input);
            }
        }
    }
}

proptest! {
    #![proptest_config(config(300))]

    #[test]
    fn a_damaged_description_is_refused_or_works(
        text in damaged(LAYOUTS, &["..", "-", "^", "/", "(", "<", ">", "'", "0", "n", "repeat ", " distinct", "\n  ", "[", " total=5"]),
        seed: u64,
    ) {
        let Ok(description) = describe(&text) else { return Ok(()) };
        let Ok(sample) = description.sample(6, seed) else { return Ok(()) };
        prop_assert_eq!(description.validate(&sample).err(), None, "{}", sample);
    }

    #[test]
    fn a_damaged_input_is_refused_or_shrinks_legally(
        input in damaged(&["3 2\n5 -1 0\n1 2\n3 2\n", "f({\"ab\": null, 'c': 3}, {\"1\": \"\\u00e9 x\"})\n"], &["-", "0", " ", "\n", "[", "\"", "\\", "9"]),
    ) {
        for description in [describe(GRAPH).unwrap(), samples().remove(9)] {
            for step in description.smaller(&input).map(|it| it.0).unwrap_or_default() {
                prop_assert_eq!(description.validate(&step).err(), None, "{}", step);
            }
        }
    }
}
