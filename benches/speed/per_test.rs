//! What one more tiny test costs, and what the first one does.

use std::process::Command;

use crate::common::{Desk, lacks, peak_kib};
use crate::timing::{build, judge, medians, start_bare, sum_problem};

pub const SUM: &str =
    "#include <iostream>\nint main() { long a, b; std::cin >> a >> b; std::cout << a + b << '\\n'; }\n";
const STARTS: usize = 300;

pub fn run() {
    if lacks("g++") || lacks("bwrap") {
        return;
    }
    let desk = Desk::new();
    desk.write("sum.cpp", SUM);
    for tests in [1, 1001, 10_010] {
        sum_problem(&desk, &tests.to_string(), tests);
    }
    let (dynamic, fixed) = (build(&desk, "sum.cpp", &[]), build(&desk, "sum.cpp", &["-static"]));
    let bwrap = || {
        let mut command = Command::new("bwrap");
        command.args(["--unshare-all", "--ro-bind"]).arg(&fixed).args(["/sum", "/sum"]);
        command
    };
    let [one, many, dynamic, fixed, wrapped] = medians([
        &|| judge(&desk, "1", "sum.cpp", 1),
        &|| judge(&desk, "1001", "sum.cpp", 1),
        &|| start_bare(&desk, "1", &mut Command::new(&dynamic), STARTS),
        &|| start_bare(&desk, "1", &mut Command::new(&fixed), STARTS),
        &|| start_bare(&desk, "1", &mut bwrap(), STARTS),
    ]);
    // Seconds for a thousand tests are milliseconds for one.
    let each = many - one;
    println!("  a cached build and one test: {:.1} ms", one * 1e3);
    println!("  one more test: {each:.3} ms");
    for (baseline, total) in [("a bare start", dynamic), ("a bare static start", fixed), ("bwrap", wrapped)] {
        let start = total * 1e3 / STARTS as f64;
        println!(
            "  {baseline}: {start:.3} ms; Minos takes {:.2}× that, or is {:.2}× faster",
            each / start,
            start / each
        );
    }
    let [few, tenfold] =
        medians([&|| judge(&desk, "1001", "sum.cpp", 1), &|| judge(&desk, "10010", "sum.cpp", 1)]);
    let [small, large] =
        ["1001", "10010"].map(|name| peak_kib(&mut desk.command(&["judge", name, "sum.cpp"])));
    println!("  ten times the tests: {:.1}× the time; {small} KiB, then {large} KiB", tenfold / few);
}
