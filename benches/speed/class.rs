//! Grading a class from an empty cache, against a plain script with no sandbox.

use std::process::Command;

use crate::common::{Desk, lacks, repository};
use crate::timing::{real_python, seconds, succeed, sum_problem};

const STUDENTS: usize = 100;
const TESTS: usize = 40;

// `ID` makes each student's program a different one.
const CPP: &str = r#"#include <bits/stdc++.h>
using namespace std;
int main() {
    vector<long long> numbers;
    for (long long number; cin >> number;) numbers.push_back(number);
    sort(numbers.begin(), numbers.end());
    cout << accumulate(numbers.begin(), numbers.end(), IDLL) - ID << endl;
}
"#;
const PYTHON: &str = "from collections import deque\n\nnumbers = deque(map(int, input().split()))\nprint(sum(numbers, ID) - ID)\n";
const JAVA: &str = r#"import java.util.*;

public class Main {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        long total = ID;
        while (in.hasNextLong()) total += in.nextLong();
        System.out.println(total - ID);
    }
}
"#;

pub fn cpp() {
    if !lacks("g++") {
        compare("main.cpp", CPP, "");
    }
}

pub fn python() {
    if !lacks("python3") {
        // The script gets the real interpreter too, not a shim.
        compare("main.py", PYTHON, &real_python());
    }
}

pub fn java() {
    if !lacks("javac") {
        compare("Main.java", JAVA, "");
    }
}

fn compare(file: &str, source: &str, python: &str) {
    let desk = Desk::new();
    sum_problem(&desk, "sum", TESTS);
    for student in 1..=STUDENTS {
        desk.write(&format!("class/student{student}/{file}"), source.replace("ID", &student.to_string()));
    }
    let mut grade = desk.command(&["grade", "class", "--problem", "sum", "--out", "graded", "--jobs", "2"]);
    let minos = seconds(|| succeed(grade.env("MINOS_CACHE", desk.path("cache"))));
    assert_eq!(desk.read("graded/grades.csv").matches(",100,100,graded").count(), STUDENTS);
    let mut script = Command::new(repository().join("benches/speed/plain.sh"));
    let plain = seconds(|| {
        succeed(script.args(["class", "sum/tests"]).env("PYTHON", python).current_dir(desk.root()))
    });
    println!("  {minos:.1} s against the script's {plain:.1} s, {:.2}× faster", plain / minos);
}
