//! A fork server outlives its runs, so none of them may learn from it, or reach a later one through it.

use crate::arena::forked;

/// Each test's input is a Python expression, whose value is printed.
const EVALUATE: &str = r#"import os, random, signal
def tries(action, *arguments):
    try:
        action(*arguments)
    except OSError:
        return False
    return True
def others():
    return [other for other in range(max(2, os.getpid() - 30), os.getpid())]
def has_in_memory(start, end):
    with open("/proc/self/maps") as maps, open("/proc/self/mem", "rb", 0) as memory:
        for line in maps.readlines():
            low, high = (int(it, 16) for it in line.split()[0].split("-"))
            if line.split()[1] == "rw-p" and "[stack]" not in line:
                pages = os.pread(memory.fileno(), high - low, low)
                if any(part.startswith(end) for part in pages.split(start)[1:]):
                    return True
    return False
print(eval(input()))
"#;
const IS_FORKED: &str = r"'-c' in open('/proc/self/cmdline').read().split('\0')";

#[test]
fn a_run_cannot_look_into_its_server_or_find_an_earlier_run_in_it() {
    for arena in forked() {
        arena.write("probe/main.py", EVALUATE);
        arena.expect(
            "False",
            &[
                "any(tries(open, f'/proc/{it}/{file}') for it in others() for file in ['mem', 'maps', 'fd/0'])",
                "tries(os.chroot, '.')",
                &format!("not {IS_FORKED}"),
                "setattr(random, 'left', 'left_by_an_earlier_run') or not has_in_memory(b'left_by_an', b'_earlier_run')",
                "hasattr(random, 'left') or has_in_memory(b'left_by_an', b'_earlier_run')",
            ],
        );
    }
}

/// Under `landlock` no such signal is sent, and the numbers would be those of the machine's other processes.
#[test]
fn a_run_that_signals_its_server_does_not_harm_the_next() {
    for arena in forked().filter(|arena| arena.level == "namespaces") {
        arena.write("probe/main.py", EVALUATE);
        let signal = |name| format!("[tries(os.kill, it, signal.{name}) for it in others()] != []");
        let attempts =
            ["SIGSTOP", "SIGINT", "SIGKILL"].map(|name| [signal(name), "True".into(), IS_FORKED.into()]);
        arena.expect("True", attempts.as_flattened());
    }
}

#[test]
fn a_problems_own_flags_never_reach_a_server() {
    for mut arena in forked() {
        arena.spec += "\n[build.python]\nflags = ['-O']";
        arena.write("probe/main.py", EVALUATE);
        arena.expect("False", &["__debug__", IS_FORKED]);
    }
}
