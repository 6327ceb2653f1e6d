//! The token checker on a large output, against `cmp`.

use std::process::Command;

use minos_judge::Rng;

use crate::common::{Desk, peak_kib};
use crate::timing::{medians, succeed};

const BYTES: usize = 100_000_000;

pub fn run() {
    let desk = Desk::with_sum();
    let (mut rng, mut text) = (Rng::new(1), String::new());
    while text.len() < BYTES {
        text += &format!("{} {}\n", rng.between(0..=999_999), rng.between(0..=999_999));
    }
    let tenth = &text[..=text[..BYTES / 10].rfind('\n').unwrap()];
    for (name, answer) in [("large", &*text), ("tenth", tenth)] {
        desk.write_all(&[(&format!("{name}.in"), "\n"), (&format!("{name}.ans"), answer), (name, answer)]);
    }
    desk.write("spaced", text.replace('\n', " \n"));
    let check = |input: &str, output: &str| desk.command(&["check", "sum", input, output]);
    let [cmp, large, tenth, spaced] = medians([
        &|| succeed(Command::new("cmp").args([desk.path("large"), desk.path("large.ans")])),
        &|| succeed(&mut check("large.in", "large")),
        &|| succeed(&mut check("tenth.in", "tenth")),
        &|| succeed(&mut check("large.in", "spaced")),
    ]);
    println!("  100 MB: cmp {:.0} ms, Minos {:.0} ms, or {:.2}× that", cmp * 1e3, large * 1e3, large / cmp);
    println!("  with a space more on each line: {:.0} ms, or {:.1}× cmp", spaced * 1e3, spaced / cmp);
    let [small_kib, large_kib] =
        ["tenth", "large"].map(|name| peak_kib(&mut check(&format!("{name}.in"), name)));
    println!("  ten times the output: {:.1}× the time; {small_kib} KiB, then {large_kib} KiB", large / tenth);
}
