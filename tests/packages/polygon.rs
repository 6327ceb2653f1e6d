//! Polygon packages. Their programs here follow testlib's protocol without using testlib.

use serde_json::json;

use crate::common::{Desk, assert_verdict, lacks};
use crate::{ECHO, verify};

const CHECKER: &str = "import sys
output, answer = (open(path).read().split() for path in sys.argv[2:4])
if output == ['half']: print('points 5 halfway', file=sys.stderr); exit(7)
if output == ['none']: print('points 0', file=sys.stderr); exit(7)
if output == ['group']: exit(0 if sys.argv[4:] == ['--testset', 'tests', '--group', 'a'] else 1)
if output == ['fail']: exit(3)
if output != answer: print('wrong answer they differ', file=sys.stderr); exit(1)
";

fn package(tests: &str, groups: &str, assets: &str) -> Desk {
    let xml = format!(
        r#"<?xml version="1.0" encoding="utf-8"?>
<problem>
  <names><name language="english" value="Echo"/></names>
  <judging input-file="" output-file="">
    <testset name="tests">
      <time-limit>1500</time-limit><memory-limit>268435456</memory-limit>
      <input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
      <tests>{tests}</tests><groups>{groups}</groups>
    </testset>
  </judging>
  <files>
    <resources><file path="files/word.h" type="h.g++"/></resources>
    <executables><executable><source path="files/gen.cpp" type="cpp.g++17"/><binary path="files/gen.exe"/></executable></executables>
  </files>
  <assets>
    <checker type="testlib"><source path="files/check.py" type="python.3"/></checker>{assets}
    <solutions>
      <solution tag="main"><source path="solutions/main.py" type="python.3"/></solution>
      <solution tag="wrong-answer"><source path="solutions/wrong.py" type="python.3"/></solution>
    </solutions>
  </assets>
</problem>"#
    );
    let desk = Desk::new();
    desk.write_all(&[
        ("p/problem.xml", &xml),
        ("p/tests/01", "one\r\n"),
        ("p/files/word.h", "#define WORD \"made\"\n"),
        ("p/files/gen.cpp", "#include <cstdio>\n#include \"word.h\"\nint main(int n, char **v) { printf(WORD \"%d%s\\n\", n, v[1]); }"),
        ("p/files/check.py", CHECKER),
        ("p/solutions/main.py", ECHO),
        ("p/solutions/wrong.py", "print('one')"),
    ]);
    desk
}

#[test]
fn missing_tests_and_answers_are_built() {
    if lacks("python3") || lacks("g++") {
        return;
    }
    let desk =
        package(r#"<test method="manual" sample="true"/><test method="generated" cmd="gen x"/>"#, "", "");
    let judgement = desk.judge("p", "a.py", "print('one')");
    assert_eq!(judgement["time_limit_ms"], 1500);
    assert_eq!(judgement["tests"][1]["evidence"]["expected"]["text"], "made2x\n");
    assert_eq!(judgement["tests"][1]["message"], "wrong answer they differ");
    assert_verdict(&desk.judge("p", "a.py", "print('fail')"), "JE");
    verify(&desk).exits(0).says("wrong.py");
}

#[test]
fn groups_have_points_policies_and_dependencies() {
    if lacks("python3") {
        return;
    }
    let tests = r#"<test group="a" points="10"/><test group="a" points="10"/><test group="b"/>"#;
    let groups = r#"<group name="a" points-policy="each-test"/>
        <group name="b" points="80" points-policy="complete-group"><dependencies><dependency group="a"/></dependencies></group>"#;
    let desk = package(tests, groups, "");
    desk.write_all(&[("p/tests/02", "two\n"), ("p/tests/03", "one\n")]);
    let score = |source| desk.judge("p", "a.py", source)["score"].clone();
    assert_eq!(
        [score(ECHO), score("print('one')"), score("print(input().replace('two', 'half'))")],
        [json!(100), json!(10), json!(95)]
    );
    assert_eq!(score("print(input().replace('two', 'none'))"), 10, "no points opened the next group");
    assert_eq!(score("print('group')"), 20, "the checker was not told its group");
}

#[test]
fn the_checker_reads_what_the_interactor_wrote() {
    if lacks("python3") {
        return;
    }
    let desk =
        package("<test/>", "", r#"<interactor><source path="files/talk.py" type="python.3"/></interactor>"#);
    let talk = "import sys\nprint(open(sys.argv[1]).read().strip(), flush=True)\nopen(sys.argv[2], 'w').write(input() + '!')";
    desk.write("p/files/talk.py", talk);
    assert_verdict(&desk.judge("p", "a.py", ECHO), "AC");
    assert_verdict(&desk.judge("p", "a.py", "input(); print('two')"), "WA");
}

#[test]
fn paths_that_leave_are_refused() {
    for (from, to, said) in [
        ("files/check.py", "../check.py", "leaves the package"),
        ("<input-path-pattern>tests", "<input-path-pattern>/tests", "leaves the package"),
    ] {
        let desk = package("<test/>", "", "");
        desk.write("p/problem.xml", desk.read("p/problem.xml").replace(from, to));
        desk.minos(&["show", "p"]).exits(2).says("problem.xml").says(said);
    }
}

#[test]
fn named_files_and_graders_load() {
    if lacks("python3") {
        return;
    }
    let desk = package("<test/>", "", "");
    desk.edit(
        "p/problem.xml",
        r#"input-file="" output-file="""#,
        r#"input-file="echo.in" output-file="echo.out""#,
    );
    assert_verdict(&desk.judge("p", "a.py", "open('echo.out', 'w').write(open('echo.in').read())"), "AC");
    assert_verdict(&desk.judge("p", "a.py", "print('one')"), "WA");

    let desk = package("<test/>", "", "");
    let grader = r#"<file path="files/grader.py" for-types="python.*"><assets><asset name="solution"/></assets></file>"#;
    desk.edit("p/problem.xml", "<resources>", &format!("<resources>{grader}"));
    desk.write_all(&[
        ("p/files/grader.py", "import main\nprint(main.echo(input()))"),
        ("p/solutions/main.py", "def echo(a): return a"),
    ]);
    assert_verdict(&desk.judge("p", "main.py", "def echo(word): return word"), "AC");
}
