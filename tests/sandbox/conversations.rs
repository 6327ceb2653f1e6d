//! Two programs that talk to each other: no race, no hang, and nobody charged for waiting.

use serde_json::Value;

use crate::arena::{Arena, sandboxed};

const PRELUDE: &str = "#include <stdio.h>\n#include <unistd.h>\nint n;\nint main(void) {\nalarm(100);\n";

/// Judges the body of one `main` against that of another, which accepts with 42 and rejects with 43.
fn converse(arena: &Arena, time: &str, program: &str, interactor: &str) -> Value {
    arena.pose("", &[""]);
    let spec = format!("title = 'Talk'\n[limits]\ntime = '{time}'\n[programs]\ninteractor = 'interactor.c'");
    arena.write("problem/problem.toml", spec);
    arena.write("problem/interactor.c", format!("{PRELUDE}{interactor}\n}}"));
    arena.write("main.c", format!("{PRELUDE}{program}\n}}"));
    let judgement = arena.judgement(&mut arena.judge("main.c"));
    assert!(judgement["tests"][0].is_object(), "{judgement:#}");
    judgement["tests"][0].clone()
}

#[test]
fn the_verdict_does_not_depend_on_which_side_is_slower() {
    let reject_one = r#"return scanf("%d", &n) == 1 && n == 2 ? 42 : 43;"#;
    for arena in sandboxed() {
        for (early, late) in [("usleep(200000);", ""), ("", "usleep(200000);")] {
            let interactor = format!("{late}{reject_one}");
            let wrong_then_crash = format!(r#"puts("1"); fflush(stdout); {early} return 3;"#);
            assert_eq!(converse(&arena, "2s", &wrong_then_crash, &interactor)["verdict"], "WA");
            let silent_crash = format!("{early} return 3;");
            assert_eq!(converse(&arena, "2s", &silent_crash, &interactor)["verdict"], "RTE");
        }
    }
}

#[test]
fn writing_to_a_side_that_has_ended_is_harmless() {
    let flood = r#"usleep(100000); while (n++ < 100000) puts("more");"#;
    for arena in sandboxed() {
        assert_eq!(converse(&arena, "2s", flood, "return 42;")["verdict"], "AC");
        assert_eq!(converse(&arena, "2s", "", &format!("{flood} return 42;"))["verdict"], "AC");
    }
}

/// Were it not noticed, the programs' own alarms would end it, with another verdict.
#[test]
fn a_missing_flush_ends_as_a_deadlock() {
    for arena in sandboxed() {
        let result = converse(&arena, "60s", r#"puts("1"); getchar();"#, "getchar(); return 43;");
        assert_eq!(result["verdict"], "TLE");
        assert!(result["message"].as_str().unwrap().contains("waited for the other"), "{result}");
    }
}

#[test]
fn waiting_for_the_interactor_is_free_and_sleeping_is_not() {
    let slow = r#"usleep(1600000); puts("1"); return 42;"#;
    for arena in sandboxed() {
        assert_eq!(converse(&arena, "100ms", "getchar();", slow)["verdict"], "AC");
        assert_eq!(converse(&arena, "100ms", "sleep(30);", "getchar(); return 43;")["verdict"], "TLE");
    }
}

#[test]
fn a_long_exchange_arrives_intact_and_its_transcript_is_bounded() {
    let program = r#"for (int i = 0; i < 20000; i++) { printf("%d\n", i); fflush(stdout); scanf("%d", &n); if (n != -i) return 1; }"#;
    let interactor = r#"do { if (scanf("%d", &n) != 1) return 43; printf("%d\n", -n); fflush(stdout); } while (n < 19999); getchar(); return getchar() == EOF ? 43 : 1;"#;
    for arena in sandboxed() {
        let result = converse(&arena, "10s", program, interactor);
        let shown = result.to_string();
        assert_eq!(result["verdict"], "WA", "{result}");
        assert!(
            shown.contains(r"> 0\n< 0\n") && shown.contains(r"> 19999\n< -19999\n") && shown.len() < 20_000
        );
    }
}
