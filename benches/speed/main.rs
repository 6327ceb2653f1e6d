//! Minos beside its baselines: `cargo bench --bench speed [-- PART...]`. `docs/reference/performance.md` has the results.

mod accuracy;
mod checker;
mod class;
#[path = "../../tests/common/mod.rs"]
mod common;
mod explain;
mod per_test;
mod python;
mod search;
mod stress;
mod timing;
mod workers;

const PARTS: [(&str, fn()); 12] = [
    ("per-test", per_test::run),
    ("python", python::run),
    ("stress-inputs", stress::inputs),
    ("stress-calls", stress::calls),
    ("explain", explain::run),
    ("checker", checker::run),
    ("workers", workers::run),
    ("search", search::run),
    ("accuracy", accuracy::run),
    ("class-cpp", class::cpp),
    ("class-python", class::python),
    ("class-java", class::java),
];

fn main() {
    let wanted: Vec<String> = std::env::args().skip(1).filter(|arg| !arg.starts_with("--")).collect();
    for (name, run) in PARTS {
        if wanted.is_empty() || wanted.iter().any(|part| name.starts_with(part)) {
            println!("{name}");
            run();
        }
    }
}
