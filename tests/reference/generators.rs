//! Generators make what they are asked for, and the same thing every time.

use std::collections::HashSet;

use crate::*;

#[test]
fn the_random_numbers_never_change() {
    // The first outputs of SplitMix64 from seed 0.
    let mut rng = minos_judge::Rng::new(0);
    let numbers = [(); 2].map(|()| rng.between(0..=usize::MAX) as u64);
    assert_eq!(numbers, [0xE220_A839_7B1D_CDAF, 0x6E78_9E6A_A1B9_65F4]);
}

#[test]
fn samples_are_valid_repeatable_and_varied() {
    for problem in every_model() {
        let sizes = (1..=30).chain([60, 100, 1000]);
        let inputs: HashSet<String> = sizes.map(|size| problem.sample(size, size)).collect();
        assert!(inputs.len() > 25);
        assert!(inputs.iter().all(|input| problem.validate(input).is_ok()));
        assert!(inputs.contains(&problem.sample(20, 20)));
        let solvable = (0..100).filter(|&seed| problem.cost(&problem.sample(6, seed)).is_some());
        assert!((40..100).contains(&solvable.count()));
    }
}

#[test]
fn mazes_have_the_size_and_the_route_asked_for() {
    let maze = problem("maze", "");
    for walls in ["random walls=25", "carved loops=5", "snake", "spiral", "zigzag"] {
        for (turn, route) in (0..8).zip(["yes", "cut", "sealed"].into_iter().cycle()) {
            for ends in ["random", "corners", "far", "centre"] {
                let arguments = format!("{walls} rows=9 columns=13 ends={ends} route={route} turn={turn}");
                let input = maze.generate(&arguments).expect(&arguments);
                assert_eq!(maze.validate(&input).unwrap(), "rows 9 1 500\ncolumns 13 1 500\n");
                assert_eq!(maze.cost(&input).is_some(), route == "yes", "{arguments}");
            }
        }
    }
}

#[test]
fn corridors_fill_their_share_of_the_maze() {
    let maze = problem("maze", "");
    for (walls, least) in [("snake", 5_000), ("spiral", 5_000), ("zigzag", 6_400)] {
        let input = maze.generate(&format!("{walls} rows=100 columns=100 ends=far")).unwrap();
        assert!(maze.cost(&input).unwrap() >= least, "{walls}");
    }
}

#[test]
fn a_fractal_has_a_crowd_of_cells_at_one_distance() {
    let maze = problem("maze", "");
    let input = maze.generate("fractal rows=124 columns=124 ends=centre").unwrap();
    let scene = maze.ask("scene search", [&input, "", ""]).unwrap();
    let last_wave = scene.lines().rfind(|line| line.starts_with("wave")).unwrap();
    assert!(last_wave.split(' ').count() / 2 >= 4 * 124);
}

#[test]
fn a_lure_is_best_avoided_from_the_first_move() {
    let maze = problem("maze", "");
    let input = maze.generate("lure rows=6 columns=5 ends=sides").unwrap();
    assert_eq!(input, "6 5\n.....\n.###.\nS..#E\n...#.\n...#.\n.....\n");
    assert_eq!(maze.solve(&input), "8\nUURRRRDD\n");
}

#[test]
fn boards_and_jugs_need_the_moves_asked_for() {
    let (sliding, jugs) = (problem("sliding-puzzle", ""), problem("jugs", ""));
    let cost = |problem: Problem, arguments| problem.cost(&problem.generate(arguments).unwrap());
    assert_eq!(cost(sliding, "solvable moves=0"), Some(0));
    assert_eq!(cost(sliding, "solvable moves=23"), Some(23));
    assert_eq!(cost(sliding, "unsolvable moves=9"), None);
    assert_eq!(sliding.generate("board tiles=123406758").unwrap(), BOARD);
    assert_eq!(cost(jugs, "possible moves=40"), Some(40));
    assert_eq!(cost(jugs, "impossible n=50..60 k=1..9"), None);
    assert_eq!(jugs.generate("random n=3 m=5 k=4").unwrap(), JUGS);
    assert!(jugs.generate("possible n=2 m=4 k=3").is_err());
}
