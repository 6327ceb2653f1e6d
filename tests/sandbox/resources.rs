//! Promises 7 to 10: time, memory and output, for programs and for compilers.

use rustix::thread::{CpuSet, sched_getcpu, sched_setaffinity};
use serde_json::Value;

use crate::arena::{Arena, assert_refused, sandboxed, started_afresh, unprotected, with_namespaces};

const SMALL: &str = "time = '10s'\nmemory = '64MiB'\noutput = '1MiB'";

fn number(result: &Value, field: &str) -> f64 {
    result[field].as_f64().unwrap()
}

#[test]
fn cpu_time_is_complete_and_sleep_meets_the_wall() {
    for arena in sandboxed() {
        let results = arena.with_limits("time = '300ms'").expect_verdicts(&[
            ("spin 100", "AC"),
            ("spin 20000", "TLE"),
            ("spin_in_four_threads 120", "TLE"),
            ("spin_in_kernel 400", "TLE"),
            ("sleep 400", "AC"),
            ("block", "TLE"),
        ]);
        assert!((100.0..150.0).contains(&number(&results[0], "cpu_ms")), "{}", results[0]);
        assert!(number(&results[1], "cpu_ms") < 1500.0, "{}", results[1]);
        assert!(number(&results[5], "cpu_ms") < 100.0, "{}", results[5]);
    }
}

/// Sixty runs share one CPU, so most last far longer than the wall limit of 1.2 s.
#[test]
fn waiting_for_a_cpu_is_not_held_against_a_program() {
    let mut one_cpu = CpuSet::new();
    one_cpu.set(sched_getcpu());
    sched_setaffinity(None, &one_cpu).unwrap();
    let verdict = |arena: Arena| {
        let arena = arena.with_limits("time = '100ms'");
        arena.pose("yes", &["spin 70"; 60]);
        let mut judge = arena.minos(&["judge", "problem", "probe", "--json", "--all", "--jobs", "60"]);
        arena.judgement(&mut judge)["verdict"].clone()
    };
    started_afresh().for_each(|arena| assert_eq!(verdict(arena), "AC"));
    assert_eq!(verdict(unprotected()), "TLE");
}

#[test]
fn going_over_the_memory_limit_is_mle() {
    let hogs = ["touch 70", "touch 400", "touch_shared 100", "hide_shared 300"];
    for arena in sandboxed().map(|arena| arena.with_limits(SMALL)) {
        arena.expect_verdicts(&hogs.map(|hog| (hog, "MLE")));
        arena.expect_verdicts(&[("touch_after_main_thread 100", "MLE"), ("recurse 400", "MLE")]);
    }
    unprotected().with_limits(SMALL).expect("yes", &hogs);
}

/// Such a program is over only by its page tables and its runtime, and only as it ends.
#[test]
fn an_array_the_size_of_the_limit_is_always_mle() {
    if let Some(arena) = with_namespaces() {
        arena.with_limits("time = '10s'\nmemory = '512MiB'").expect_verdicts(&[("touch 512", "MLE"); 6]);
    }
}

#[test]
fn memory_is_only_the_programs_own() {
    let mapping = |pause| format!("scan_mapped_input {pause}\n{}", "padding\n".repeat(3 << 20));
    for arena in sandboxed().map(|arena| arena.with_limits("memory = '16MiB'")) {
        arena.expect("yes", &[mapping(0), mapping(50)]);
        let most = if arena.is_forked { 58.0 } else { 50.5 };
        let results = arena.with_limits(SMALL).expect_verdicts(&[("touch 48", "AC"), ("reserve 2000", "AC")]);
        assert!((47.0..most).contains(&(number(&results[0], "memory_kib") / 1024.0)), "{}", results[0]);
    }
}

#[test]
fn the_helpers_own_size_is_never_held_against_a_program() {
    for arena in started_afresh() {
        let tiny = &arena.results("yes", &["signal_self"; 3])[2];
        assert!((1.0..1024.0).contains(&number(tiny, "memory_kib")), "{tiny}");
        arena.with_limits("memory = '2MiB'").expect_verdicts(&[("touch 1", "AC"), ("touch 48", "MLE")]);
    }
}

#[test]
fn memory_that_no_count_shows_is_refused() {
    assert_refused(|_| vec!["memory_file", "share_zeroes", "pipes 300", "grow_pipe"]);
}

#[test]
fn any_stack_may_grow_to_the_limit() {
    let attempts = ["recurse 55", "recurse_in_thread 55", "recurse_in_huge_thread 55"];
    sandboxed().for_each(|arena| arena.with_limits(SMALL).expect("yes", &attempts));
}

#[test]
fn endless_output_is_stopped_and_standard_error_is_cut() {
    for arena in sandboxed().chain([unprotected()]).map(|arena| arena.with_limits(SMALL)) {
        let cases = [("print 1", "OLE"), ("print_and_stay 500", "OLE"), ("complain 20", "AC")];
        let results = arena.expect_verdicts(&cases);
        assert!(number(&results[1], "wall_ms") < 10_000.0, "{}", results[1]);
        let shown = arena.results("no", &["complain 20"])[0].to_string();
        assert!(shown.contains("first words") && shown.contains("last words") && shown.len() < 80_000);
    }
}

#[test]
fn a_compiler_bomb_is_a_ce_that_names_the_limit() {
    let bombs = [
        ("#include </dev/zero>", "memory limit"),
        (r#"__asm__(".data\n.fill 100000000, 8, 1");"#, "output limit"),
        (r#"__asm__(".rept 100000\n.error \"again\"\n.endr");"#, "again"),
    ];
    for arena in started_afresh() {
        arena.pose("", &[""]);
        for (bomb, words) in bombs {
            arena.write("main.c", format!("{bomb}\nint main(void) {{}}\n"));
            let judgement = arena.judgement(&mut arena.judge("main.c"));
            let log = judgement["compile_log"].as_str().unwrap();
            assert_eq!(judgement["verdict"], "CE", "{judgement}");
            assert!(log.contains(words) && log.len() < 100_000, "{bomb}: {log}");
        }
    }
}
