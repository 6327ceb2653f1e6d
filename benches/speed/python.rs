//! What one more tiny Python test costs, with and without `numpy`.

use std::process::Command;

use crate::common::{Desk, SUM_PY, lacks, skip};
use crate::timing::{judge, medians, real_python, start_bare, sum_problem};

const TESTS: usize = 300;
const STARTS: usize = 20;

pub fn run() {
    if lacks("python3") || lacks("g++") {
        return;
    }
    let (desk, python) = (Desk::new(), real_python());
    let many = (TESTS + 1).to_string();
    sum_problem(&desk, "1", 1);
    sum_problem(&desk, &many, TESTS + 1);
    desk.write("sum.cpp", crate::per_test::SUM);
    desk.write("sum.py", SUM_PY);
    desk.write("with_numpy.py", "import numpy\nprint(numpy.array(input().split(), int).sum())\n");
    let has_numpy = Command::new(&python).args(["-c", "import numpy"]).output().unwrap().status.success();
    if !has_numpy {
        skip("`python3` has no numpy");
    }
    // Without `site`, the bare start would not find numpy.
    for (source, flags) in
        [("sum.py", "-IS"), ("with_numpy.py", "-s")].into_iter().take(1 + usize::from(has_numpy))
    {
        let bare = || {
            let mut command = Command::new(&python);
            command.arg(flags).arg(desk.path(source)).env("OPENBLAS_NUM_THREADS", "1");
            start_bare(&desk, "1", &mut command, STARTS)
        };
        let [one, all, one_cpp, all_cpp, bare] = medians([
            &|| judge(&desk, "1", source, 1),
            &|| judge(&desk, &many, source, 1),
            &|| judge(&desk, "1", "sum.cpp", 1),
            &|| judge(&desk, &many, "sum.cpp", 1),
            &bare,
        ]);
        let [each, cpp] = [all - one, all_cpp - one_cpp].map(|it| it * 1e3 / TESTS as f64);
        let bare = bare * 1e3 / STARTS as f64;
        println!(
            "  {source}: {each:.2} ms against a bare start's {bare:.2} ms, {:.1}× faster; {:.1}× a C++ test's {cpp:.2} ms",
            bare / each,
            each / cpp
        );
    }
}
