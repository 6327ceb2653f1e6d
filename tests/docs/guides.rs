//! Follows each page's commands, a section at a time, on the files that its reader is taken to have.

use std::fs;

use crate::common::{Desk, SUM_PY, lacks, repository, zip};
use crate::page::{self, Step};
use crate::server::PASSWORD;
use crate::terminal::Terminal;

/// A test for each page: the tools that it needs, and what furnishes the desk of each section.
macro_rules! pages {
    ($($test:ident: $page:literal, $tools:expr, $furnish:expr;)*) => {
        const PAGES: &[&str] = &[$($page),*];
        $(#[test]
        fn $test() {
            follow($page, &$tools, $furnish);
        })*
    };
}

pages! {
    readme: "README.md", ["rustc", "python3"], checkout;
    tutorial: "docs/tutorial.md", ["python3"], |_, _| ();
    installing: "docs/guides/installing.md", [], |_, _| ();
    students: "docs/guides/students.md", ["python3"], student;
    problem_format: "docs/reference/problem-format.md", ["python3"], checkout;
    stress: "docs/guides/stress.md", ["python3"], checkout;
    tasks: "docs/guides/tasks.md", ["gcc", "python3"], |_, _| ();
    describing: "docs/guides/describing.md", ["python3"], |_, _| ();
    functions: "docs/guides/functions.md", ["python3"], |_, _| ();
    marking: "docs/guides/marking.md", ["python3"], teacher;
    suites: "docs/guides/suites.md", ["python3"], |_, _| ();
    setting: "docs/guides/setting.md", ["rustc", "python3"], |_, _| ();
    accuracy: "docs/reference/accuracy.md", ["g++", "python3"], setter_in_a_hurry;
    exporting: "docs/guides/exporting.md", ["g++", "python3"], setter_in_a_hurry;
    grading: "docs/guides/grading.md", ["python3"], teacher;
    similar: "docs/guides/similar.md", [], teacher;
    contest: "docs/guides/contest.md", ["python3"], coach;
    contest_api: "docs/reference/contest-api.md", ["curl", "python3"], coach;
    workers: "docs/guides/workers.md", ["nats-server", "python3"], |terminal, heading| {
        teacher(terminal, heading);
        terminal.desk.write("contest.toml", "problems = ['my-problem']");
    };
}

#[test]
fn every_page_with_a_command_is_followed() {
    for page in page::all().iter().filter(|page| !PAGES.contains(&page.as_str())) {
        let mut steps = page::sections(page).into_iter().flat_map(|section| section.steps);
        assert!(!steps.any(|step| matches!(step, Step::Run { .. })), "{page}");
    }
}

fn follow(page: &str, tools: &[&str], furnish: fn(&mut Terminal, &str)) {
    if tools.iter().any(|tool| lacks(tool)) {
        return;
    }
    let sections = page::sections(page);
    assert!(sections.iter().any(|section| !section.steps.is_empty()));
    for chapter in sections.chunk_by(|_, next| next.is_subsection) {
        // Subsections go on from what their chapter began, or else stand alone.
        let walks = chapter.chunks(if chapter[0].steps.is_empty() { 1 } else { chapter.len() });
        for walk in walks.filter(|walk| !walk[0].steps.is_empty()) {
            let mut terminal = Terminal::new();
            furnish(&mut terminal, &walk[0].heading);
            walk.iter().flat_map(|section| &section.steps).for_each(|step| terminal.take(step));
        }
    }
}

fn solution(problem: &str) -> String {
    fs::read_to_string(repository().join(format!("problems/{problem}/solutions/accepted/bfs.py"))).unwrap()
}

fn own_problem(desk: &Desk) {
    desk.write_all(&[
        ("my-problem/problem.toml", "title = 'Sum'\n"),
        ("my-problem/tests/sample/1.in", "1 2\n"),
        ("my-problem/tests/sample/1.ans", "3\n"),
    ]);
}

fn checkout(terminal: &mut Terminal, _: &str) {
    for file in ["problems/maze-c/solutions", "docs/examples", "docs/images/search.in"] {
        let files = walkdir::WalkDir::new(repository().join(file)).into_iter().map(Result::unwrap);
        for file in files.filter(|entry| entry.file_type().is_file()) {
            let name = file.path().strip_prefix(repository()).unwrap().to_str().unwrap();
            terminal.desk.write(name, fs::read(file.path()).unwrap());
        }
    }
    terminal.desk.write_all(&[("maze.in", "2 3\nS#E\n...\n"), ("wrong.out", "RR\n")]);
}

/// The mazes take minutes over these commands, so the smallest problem stands in for them.
fn setter_in_a_hurry(terminal: &mut Terminal, _: &str) {
    terminal.swap("maze-a maze-b maze-c eight-puzzle jugs", "jugs");
    terminal.swap("maze-c", "jugs");
    terminal.swap("--budget 45s", "--budget 1s");
}

fn teacher(terminal: &mut Terminal, heading: &str) {
    let desk = &terminal.desk;
    let (download, files, sheet, rows) = match heading {
        "Canvas" => (
            "submissions.zip",
            ["ana_7_101_maze_a.py", "bo_8_102_maze_a.py"],
            "gradebook.csv",
            "Student,ID,Section,Homework 1 (44)\nPoints Possible,,,10\nana,7,A,\nbo,8,A,\n",
        ),
        "Moodle" => (
            "submissions.zip",
            ["ana_1_assignsubmission_file/maze_a.py", "bo_2_assignsubmission_file/maze_a.py"],
            "worksheet.csv",
            "Identifier,Full name,Grade,Maximum Grade,Last modified (submission),Last modified (grade)\n\
             Participant 1,ana,,10,-,-\nParticipant 2,bo,,10,-,-\n",
        ),
        "Blackboard" => (
            "gradebook.zip",
            ["HW_ana_attempt_2027-01-07-10-00-00_a.py", "HW_bo_attempt_2027-01-07-10-00-00_a.py"],
            "gc.xls",
            "Last Name\tFirst Name\tUsername\tHW [Total Pts: 10 Score] |66\nA\tA\tana\t\nB\tB\tbo\t\n",
        ),
        "Brightspace" => (
            "submissions.zip",
            ["1-7 - Ana Lee - Jan 7, 2027 810 PM/a.py", "2-7 - Bo Kim - Jan 7, 2027 810 PM/a.py"],
            "grades.csv",
            "Username,Last Name,First Name,HW Points Grade <Numeric MaxPoints:10>,End-of-Line Indicator\n\
             #ana,Lee,Ana,,#\n#bo,Kim,Bo,,#\n",
        ),
        _ => ("submissions.zip", ["ana/maze_a.py", "bo/maze_a.py"], "roster.csv", "id\nana\nbo\n"),
    };
    desk.write(download, zip(&files.map(|name| (name, solution("maze-a")))));
    desk.write(sheet, rows);
    desk.write("last-year.zip", zip(&[("di/jugs.py", solution("jugs"))]));
    desk.write("handout/start.py", "rows, columns = map(int, input().split())\n");
    own_problem(desk);
}

fn student(terminal: &mut Terminal, heading: &str) {
    if heading == "From a terminal" {
        return coach(terminal, heading);
    }
    own_problem(&terminal.desk);
    terminal.desk.write("sum.py", SUM_PY);
    terminal.type_in("minos export my-problem --to student --out handout.zip", &[]);
}

fn coach(terminal: &mut Terminal, heading: &str) {
    own_problem(&terminal.desk);
    terminal.desk.write("a.py", solution("maze-a"));
    terminal.desk.write("friday.toml", "problems = ['jugs', './my-problem']");
    if heading != "Run a contest" {
        terminal.desk.write("accounts.csv", format!("username,password\nana,{PASSWORD}\n"));
        let contest = "problems = ['maze-a']\naccounts = 'accounts.csv'\nlanguages = ['python']";
        terminal.desk.write("practice.toml", contest);
        terminal.type_in("minos serve practice.toml", &[]);
        terminal.server().user("ana");
        // In place of the prompts. With --fail, an HTTP error is curl's exit status.
        terminal.type_in(&format!("export MINOS_PASSWORD='{PASSWORD}'"), &[]);
        terminal.swap("curl -u ana", &format!("curl -u 'ana:{PASSWORD}'"));
        terminal.swap("curl ", "curl --fail ");
    }
}
