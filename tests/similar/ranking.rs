//! What a score sees through, and what it discounts.

use crate::common::Desk;
use crate::programs::program;
use crate::{pairs, score_of};

#[test]
fn two_copiers_lead_a_class_of_five() {
    let desk = Desk::new();
    desk.write("class/ana/bfs.py", program([1, 2, 3], "a"));
    let disguised = program([3, 1, 2], "other").replace(":\n", ":  # mine\n\n").replace(" = ", "=");
    desk.write("class/bo/main.py", format!("import sys\n\"\"\"All my own.\"\"\"\n{disguised}"));
    for (name, seed) in [("cy", 10), ("di", 20), ("ed", 30)] {
        desk.write(&format!("class/{name}.py"), program(seed..seed + 3, "a"));
    }
    let pairs = pairs(&desk, &["class"]);
    assert_eq!(pairs[0].0, "ana/bfs.py bo/main.py");
    assert!(pairs[0].1 > 0.95 && pairs[1].1 < 0.4, "{pairs:?}");
}

#[test]
fn every_language_is_blind_to_names_comments_and_layout() {
    let c = "int AA(int *BB, int CC) { int DD = 0;@ while (CC-- > 0) { DD += BB[CC] * 3; } return DD; }";
    for (ending, comment, source) in [
        ("c", "/* it's mine */", c),
        ("cpp", "// \"mine\n", c),
        (
            "java",
            "/** mine */",
            "class AA { int BB(int[] CC) { int DD = 0;@ for (int x : CC) DD += x * 3; return DD; } }",
        ),
        (
            "kt",
            "/* a /* b */ */",
            "fun AA(BB: List<Int>): Int { var DD = 0@; for (CC in BB) DD += CC * 3; return DD }",
        ),
        (
            "rs",
            "// mine\n",
            "fn AA<'a>(BB: &'a [i32]) -> i32 { let mut DD = 0;@ for CC in BB { DD += CC } DD }",
        ),
        (
            "go",
            "/* mine */",
            "func AA(BB []int) int { DD := 0;@ for _, CC := range BB { DD += CC * 3 }; return DD }",
        ),
        (
            "js",
            "// mine\n",
            "function AA(BB) { let DD = 0;@ for (const CC of BB) DD += CC * 3; return `sum` + DD; }",
        ),
        (
            "py",
            "# it's mine",
            "class AA:\n def BB(self, CC):@\n  self.DD = [x * 3 for x in CC]\n  return self.DD[0]\n",
        ),
    ] {
        let desk = Desk::new();
        desk.write(&format!("two/a.{ending}"), source.replace('@', ""));
        let renamed = ["AA", "BB", "CC", "DD"]
            .iter()
            .fold(source.to_owned(), |it, old| it.replace(old, &format!("my{old}")));
        desk.write(&format!("two/b.{ending}"), renamed.replace('@', comment).replace('(', " (\n\t"));
        let pair = &desk.minos(&["similar", "two", "--json"]).json()["pairs"][0];
        assert!(pair["code"] == 1.0 && pair["score"].as_f64() > Some(0.9), "{pair}");
    }
}

#[test]
fn starter_code_counts_for_nothing() {
    let desk = Desk::new();
    let starter = program(100..110, "s");
    desk.write("class/given.py", &starter);
    desk.write("class/ana.py", starter.clone() + &program([1, 2], "a"));
    desk.write("class/bo.py", starter + &program([3, 4], "a"));
    assert!(score_of(&pairs(&desk, &["class"]), "ana.py bo.py") > 0.5);
    let pairs = pairs(&desk, &["class", "--starter", "class/given.py"]);
    assert!(pairs.iter().all(|(names, score)| names == "ana.py bo.py" && *score < 0.2), "{pairs:?}");
}

/// Twenty students with the same long beginning. `s0` and `s1` share the rest too; `s19` added nothing.
fn class_with_common_code() -> Desk {
    let desk = Desk::new();
    for student in 0..20 {
        let own = if student == 19 { String::new() } else { program([student.max(1)], "a") };
        desk.write(&format!("class/s{student}.py"), program(100..108, "s") + &own);
    }
    desk
}

#[test]
fn what_most_of_the_class_shares_is_discounted() {
    let pairs = pairs(&class_with_common_code(), &["class"]);
    assert_eq!(pairs[0].0, "s0.py s1.py");
    assert!(pairs[0].1 > 0.95 && pairs[1].1 < 0.6, "{:?}", &pairs[..3]);
}

#[test]
fn a_published_solution_is_never_discounted() {
    let desk = class_with_common_code();
    desk.write_all(&[("web/answer.py", &program(100..108, "w")), ("web/mirror.py", &program(100..108, "m"))]);
    let pairs = pairs(&desk, &["class", "--against", "web"]);
    for student in 0..20 {
        assert!(score_of(&pairs, &format!("s{student}.py web/answer.py")) > 0.9, "{pairs:?}");
    }
    assert!(pairs.iter().all(|(names, _)| !names.starts_with("web/")));
}

#[test]
fn padding_does_not_hide_a_copy() {
    let desk = Desk::new();
    desk.write_all(&[("two/a.py", &program(1..4, "a")), ("two/b.py", &program(1..10, "b"))]);
    assert!(pairs(&desk, &["two"])[0].1 > 0.8);
}

#[test]
fn top_keeps_the_best_pairs_in_the_same_order() {
    let desk = class_with_common_code();
    let all = pairs(&desk, &["class"]);
    assert!(all.len() > 20 && all.is_sorted_by(|a, b| a.1 >= b.1));
    assert_eq!(pairs(&desk, &["class", "--top", "3"]), all[..3]);
}
