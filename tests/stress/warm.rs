//! A search runs many inputs in one process, and reports only what an ordinary run bears out.

use serde_json::Value;

use crate::common::{Desk, lacks};

const PROBLEM: &str = "title = 'Largest'\n[limits]\ntime = '20s'\n[input]\nlayout = \"n\\na[n]\"\n[input.values]\nn = 'int 1..30'\na = 'int 0..99'
[programs]\nsolver = 'solver.py'\n";
const RIGHT: &str = "input()\nxs = list(map(int, input().split()))\nprint(max(xs))\n";

fn stress(solver: &str, files: &[(&str, &str)], budget: &str) -> Value {
    let desk = Desk::new();
    desk.write_all(&[("p/problem.toml", PROBLEM), ("p/solver.py", solver)]);
    files.iter().for_each(|(name, text)| drop(desk.write(&format!("work/{name}"), text)));
    desk.minos(&["stress", "p", "work", "--json", "--jobs", "1", "--budget", budget]).json()
}

/// Such a program can tell the two kinds of run apart, and so shows which kind decides.
fn knowing(rest: &str) -> String {
    format!("import sys\nis_warm = 'Runs a program on input' in open('/proc/self/cmdline').read()\n{rest}")
}

#[test]
fn a_failure_in_a_warm_process_alone_is_not_reported() {
    if lacks("python3") {
        return;
    }
    let moody = knowing(&RIGHT.replace("max(xs)", "max(xs) + is_warm"));
    for (solver, program) in [(RIGHT, moody.as_str()), (&moody, RIGHT)] {
        let result = stress(solver, &[("main.py", program)], "2s");
        assert!(result["found"] == false && result["tried"].as_u64() > Some(3), "{result:#}");
    }
}

#[test]
fn shrinking_that_a_warm_process_misled_is_done_again() {
    if lacks("python3") {
        return;
    }
    // In a warm process it fails on every input, once it has met one on which it really does.
    let wrong = "input()\nxs = list(map(int, input().split()))\nimport time
time.met = len(xs) > 2 or is_warm and getattr(time, 'met', False)\nprint(max(xs) + time.met)\n";
    let result = stress(RIGHT, &[("main.py", &knowing(wrong))], "60s");
    assert_eq!((&result["input"], &result["minimal"]), (&"3\n0 0 0\n".into(), &true.into()), "{result:#}");
}

/// Each is wrong on three numbers in a warm process, and on two in any other. So the result is that of three
/// only if the warm process gets all the smaller inputs right, and is trusted to the end.
#[test]
fn a_warm_process_gives_each_input_a_fresh_start() {
    if lacks("python3") || lacks("javac") {
        return;
    }
    let python = knowing(
        "import atexit, state, threading
def main():
    state.seen += open(0).read().split()[1:]
    out = open(1, 'w')
    atexit.register(lambda: print(max(map(int, state.seen)) + (len(state.seen) > 1 + is_warm), file=out))
threading.Thread(target=main).start()
sys.exit()\n",
    );
    let java = r#"import java.io.*;
import java.util.*;
public class Main {
    static List<Integer> seen = new ArrayList<>();
    public static void main(String[] args) {
        int isWarm = Main.class.getClassLoader() == ClassLoader.getSystemClassLoader() ? 0 : 1;
        new Thread(() -> {
            Scanner in = new Scanner(new FileInputStream(FileDescriptor.in));
            for (int left = in.nextInt(); left > 0; left--) seen.add(in.nextInt());
            in.close();
            System.out.println(Collections.max(seen) + (seen.size() > 1 + isWarm ? 1L : 0L));
            System.out.close();
            System.exit(0);
        }).start();
    }
}"#;
    for files in [&[("main.py", &*python), ("state.py", "seen = []\n")][..], &[("Main.java", java)]] {
        assert_eq!(stress(RIGHT, files, "90s")["input"], "3\n0 0 0\n", "{}", files[0].0);
    }
}
