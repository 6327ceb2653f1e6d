//! Made-up Python programs: the same for one seed, and unrelated for two.

use minos_judge::Rng;

const OPERATORS: [&str; 7] = ["+", "-", "*", "//", "%", "&", "|"];

/// A function of eight statements, whose variables start with `prefix`.
pub fn function(seed: u64, prefix: &str) -> String {
    let mut rng = Rng::new(seed);
    let mut code = format!("def {prefix}_{seed}({prefix}0, {prefix}1, {prefix}2):\n");
    for _ in 0..8 {
        let [target, left, right] = [(); 3].map(|()| format!("{prefix}{}", rng.between(0..=2)));
        let [first, second] = [(); 2].map(|()| rng.pick(&OPERATORS).unwrap());
        let number = rng.between(0..=29);
        code += &match rng.between(0..=3) {
            0 => format!("    if {left} {first} {number} < {right}:\n        {target} {second}= {left}\n"),
            1 => format!("    for {target} in range({number}):\n        {left}[{target}] {first}= {right}\n"),
            2 => format!("    {target}.append(({left} {first} {number}) {second} {right})\n"),
            _ => format!("    {target} = {left} {first} {right} {second} {number}\n"),
        };
    }
    code + &format!("    return {prefix}0\n\n")
}

pub fn program(seeds: impl IntoIterator<Item = u64>, prefix: &str) -> String {
    seeds.into_iter().map(|seed| function(seed, prefix)).collect()
}
