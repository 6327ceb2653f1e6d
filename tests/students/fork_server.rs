//! A Python test that starts from a fork server means what it would in a fresh process.

use std::process::Command;

use crate::common::{Desk, lacks, run};

/// Each is a test's input, which the program runs. The answer is what a fresh process makes of it.
const HABITS: &[&str] = &[
    "print(__name__, __package__, __spec__, __doc__, sys.argv[1:], sorted(globals()), sys.flags)",
    "print(sorted(sys.modules))",
    "import atexit; atexit.register(print, 'last'); print('first')",
    "import time; threading.Thread(target=lambda: (time.sleep(0.05), print('late'))).start()",
    "import time; threading.Thread(target=time.sleep, args=[60], daemon=True).start(); print('done')",
    "print(threading.current_thread().name, threading.main_thread().native_id == os.getpid(), threading.active_count())",
    "import time; print(time.clock_gettime(time.pthread_getcpuclockid(threading.get_ident())) > 0)",
    "class Note:\n def __del__(self): print('gone')\nnote = Note(); note.cycle = note",
    "class Note:\n def __del__(self): print('gone')\nrandom.Random.note = Note()",
    "def walk():\n try: yield\n finally: print('closed')\nstep = walk(); next(step)",
    "import weakref\nclass A: pass\na = A(); sys.watch = weakref.ref(a, lambda _: print('gone'))",
    "out = open(1, 'w', closefd=False); out.write('never flushed')",
    "import io; sys.stdout = io.TextIOWrapper(sys.stdout.buffer); print('wrapped')",
    "import io; print('shown'); sys.stdout = io.StringIO(); print('lost')",
    "print('kept'); sys.stdout.close()",
    "print('lost'); os.close(1)",
    "print('lost'); os._exit(0)",
    "print('kept'); sys.stderr.close(); sys.stdin.close()",
    "import ctypes; ctypes.CDLL(None).printf(b'from C')",
    "print('a'); sys.exit(256)",
    "print('a'); sys.exit('why')",
    "print('a'); exit(3)",
    "print('a'); sys.exit(True)",
    "print('a'); raise KeyError('why')",
    "import builtins; builtins.any = builtins.type = builtins.set = print",
    "def depth(n):\n try: return depth(n + 1)\n except RecursionError: return n\nprint(depth(0), sys.getrecursionlimit())",
    "print([(it.name, it.encoding, it.errors, it.seekable(), it.line_buffering) for it in (sys.stdin, sys.stdout, sys.stderr)])",
    "import signal; print(signal.getsignal(2), signal.getsignal(13), signal.pthread_sigmask(0, []))",
    "print(os.listdir('.'), os.path.samefile('.', os.environ['HOME']), os.open('/dev/null', 0), hash('a'))",
    "import resource as r; print([r.getrlimit(it) for it in (r.RLIMIT_STACK, r.RLIMIT_CPU, r.RLIMIT_NOFILE, r.RLIMIT_FSIZE)])",
    "import gc; gc.collect(); print(gc.isenabled(), gc.garbage)",
    "try: os.wait()\nexcept ChildProcessError: print('no child')",
];
const PROGRAM: &str = "import os, random, sys, threading\nexec(sys.stdin.read())\n";
const IS_FORKED: &str = "print('-c' in open('/proc/self/cmdline').read().split('\\0'))";

/// The verdict, the output and the standard error of each input, all of whose answers are wrong.
fn outcomes(desk: &Desk, source: &str, inputs: &[&str], settings: &[(&str, &str)]) -> Vec<[String; 3]> {
    let _ = std::fs::remove_dir_all(desk.path("problem"));
    desk.write("problem/problem.toml", "title = 'Habits'");
    for (number, input) in inputs.iter().enumerate() {
        desk.write(&format!("problem/tests/sample/{number}.in"), input);
        desk.write(&format!("problem/tests/sample/{number}.ans"), "unlike any output");
    }
    let mut judge = desk.command(&["judge", "problem", source, "--json", "--all", "--jobs", "1"]);
    let judgement = run(judge.envs(settings.iter().copied())).json();
    let tests = judgement["tests"].as_array().unwrap();
    assert_eq!(tests.len(), inputs.len(), "{judgement:#}");
    let text = |value: &serde_json::Value| value.as_str().unwrap().to_owned();
    let outcome = |test: &serde_json::Value| {
        // A traceback names the build's folder.
        let stderr =
            text(&test["evidence"]["stderr"]).lines().map(|line| line.rsplit('/').next().unwrap()).collect();
        [text(&test["verdict"]), text(&test["evidence"]["output"]["text"]), stderr]
    };
    tests.iter().map(outcome).collect()
}

#[test]
fn a_copy_behaves_as_a_fresh_process() {
    if lacks("python3") {
        return;
    }
    let desk = Desk::new();
    desk.write("main.py", PROGRAM);
    // The same command, in words that Minos does not know for its own.
    let run = "['{runtime}', '-SB', '{build}/.minos/{flags}launch.pyc', '{entry}']";
    let table = desk.write("languages.toml", format!("[languages.python]\nrun = {run}"));
    let inputs = [&[IS_FORKED], HABITS].concat();
    let fresh = outcomes(&desk, "main.py", &inputs, &[("MINOS_LANGUAGES", table.to_str().unwrap())]);
    let forked = outcomes(&desk, "main.py", &inputs, &[]);
    assert_eq!([&fresh[0][1], &forked[0][1]], ["False\n", "True\n"]);
    for ((habit, fresh), forked) in inputs.iter().zip(fresh).zip(forked).skip(1) {
        assert_eq!(forked, fresh, "{habit}");
    }
}

#[test]
fn each_copy_has_random_numbers_of_its_own() {
    let has_numpy = Command::new("/usr/bin/python3").args(["-c", "import numpy"]).output();
    if !has_numpy.is_ok_and(|it| it.status.success()) {
        return crate::common::skip("python3-numpy is not installed; tests/run installs it");
    }
    let desk = Desk::new();
    desk.write("main.py", format!("import numpy\n{PROGRAM}"));
    let inputs = [["print(random.random())"; 3], ["print(numpy.random.rand())"; 3], [IS_FORKED; 3]].concat();
    let outcomes = outcomes(&desk, "main.py", &inputs, &[("PATH", "/usr/bin:/bin")]);
    let printed = std::collections::BTreeSet::from_iter(outcomes.iter().map(|it| it[1].as_str()));
    assert!(printed.len() == 7 && printed.contains("True\n"), "{outcomes:?}");
}

#[test]
fn a_module_of_the_programs_own_is_found_before_one_that_the_server_has_loaded() {
    if lacks("python3") {
        return;
    }
    let desk = Desk::new();
    desk.write_all(&[
        ("own/main.py", "import heapq\nprint(heapq.whose)\n"),
        ("own/heapq.py", "whose = 'mine'\n"),
    ]);
    assert_eq!(outcomes(&desk, "own", &[""], &[])[0][1], "mine\n");
}
