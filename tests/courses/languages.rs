//! Every type of a function task, in every language that has a caller.

use crate::common::{Desk, lacks};
use crate::{judge, verdicts};

/// Each function's name, parameter and result types, and a call's arguments with its result.
const FUNCTIONS: [(&str, &[&str], &str, &str, &str); 9] = [
    ("a_sum", &["xs: list<int>", "start: long"], "long", "[1, -2], 5000000000", "4999999999"),
    ("b_text", &["s: text", "loud: bool"], "text", "\"é \\\"x\\\"\", true", "\"é \\\"x\\\"!\""),
    ("c_grid", &["rows: list<list<float>>"], "list<list<float>>", "[[0.1, 2], []]", "[[0.1, 2], []]"),
    (
        "d_people",
        &["people: sequence<tuple<word, int>>"],
        "list<tuple<word, int>>",
        "[[\"a\", 1]]",
        "[[\"a\", 1]]",
    ),
    ("e_map", &["ages: map<int, word>"], "map<int, word>", "{\"7\": \"x\"}", "{\"7\": \"x\"}"),
    ("f_maybe", &["n: optional<int>"], "optional<int>", "null", "null"),
    ("g_pair", &["pair: tuple<int, int>"], "tuple<int, int>", "[1, 2]", "[2, 1]"),
    ("h_crash", &["xs: list<int>"], "int", "[]", "0"),
    ("i_missing", &[], "int", "", "0"),
];

/// `source` solves all but the last two: one crashes at `place`, and the other is not defined.
fn check(tool: &str, name: &str, starter: &str, place: &str, source: &str) {
    if lacks(tool) {
        return;
    }
    let (desk, mut spec) = (Desk::new(), "title = \"Types\"\n".to_owned());
    for (name, parameters, returns, arguments, result) in FUNCTIONS {
        spec += &format!("[functions.{name}]\nparameters = {parameters:?}\nreturns = \"{returns}\"\n");
        desk.write(&format!("p/tests/sample/{name}.in"), format!("{name}({arguments})"));
        desk.write(&format!("p/tests/sample/{name}.ans"), result);
    }
    desk.write("p/problem.toml", spec);
    let judgement = judge(&desk, &[(name, source)]);
    assert_eq!(verdicts(&judgement), [&["AC"; 7][..], &["RTE"; 2]].concat(), "{judgement:#}");
    assert!(
        judgement["tests"][7].to_string().contains(&format!("{name}:{place}")),
        "{:#}",
        judgement["tests"][7]
    );
    assert_eq!(judgement["tests"][8]["message"], "there is no function i_missing");

    desk.minos(&["export", "p", "--to", "student", "--out", "copy"]).exits(0);
    let untouched =
        desk.minos(&["judge", "copy", &format!("copy/starter/{starter}"), "--json", "--all"]).json();
    assert_eq!(verdicts(&untouched), ["RTE"; 9], "{untouched:#}");
}

#[test]
fn python() {
    let source = "def h_crash(xs):\n    return xs[0]\ndef a_sum(xs, start): return sum(xs, start)\ndef b_text(s, loud): return s + '!' * loud
c_grid = e_map = f_maybe = lambda it: it\ndef d_people(people): return people + ()\ndef g_pair(pair): return pair[::-1]\n";
    check("python3", "my work.py", "solution.py", "2", source);
}

#[test]
fn java() {
    let source = "package hw.one; import java.util.*;\npublic class Work { int hCrash(int[] xs) { return xs[0]; }
        static class Person { String name; int age; Person(String name, int age) { this.name = name; this.age = age; } }
        static long aSum(ArrayList<Integer> xs, long start) { return aSum(xs, start, 0); }
        static long aSum(List<Integer> xs, long sum, int at) { return at == xs.size() ? sum : aSum(xs, sum + xs.get(at), at + 1); }
        private String b_text(String s, boolean loud) { return loud ? s + '!' : s; }
        double[][] cGrid(double[][] rows) { return rows; }
        List<Person> dPeople(List<Person> people) { return people; }
        Map<Integer, String> eMap(HashMap<Integer, String> ages) { return ages; }
        Integer fMaybe(Integer n) { return n; }
        int[] gPair(List<Integer> pair) { return new int[] {pair.get(1), pair.get(0)}; }
        public static void main(String[] arguments) { throw new Error(); } }";
    check("javac", "Work-1.java", "Solution.java", "2", source);
}

#[test]
fn cpp() {
    let source = "#include <map>\n#include <optional>\n#include <string>\n#include <vector>\n#include <tuple>\nusing namespace std;\n#define int long long\n#define get 1
        int hCrash(vector<int> xs) { return xs.at(0); }
        int a_sum(const int *xs, size_t n, int start) { return start + xs[0] + xs[n - 1]; }
        class Solution { public: string bText(const string &s, bool loud) const; static optional<int> fMaybe(optional<int> n) { return n; } };
        string Solution::bText(const string &s, bool loud) const { return loud ? s + '!' : s; }
        template <class T> T c_grid(T rows) { return rows; }
        namespace hw { vector<tuple<string, int>> d_people(vector<tuple<string, int>> &people, int unused = 0) { return people; } }
        map<int, string> e_map(map<int, string> ages, int, int) { return {}; }
        static map<int, string> e_map(map<int, string> ages) { return ages; }
        vector<int> g_pair(pair<int, int> p) { return {p.second, p.first}; }
        signed main() { return 1; }";
    check("g++", "work.cpp", "solution.cpp", "9", source);
}

#[test]
fn c() {
    let source = "#include <stdio.h>\nint h_crash(int *xs, int n) { return ((volatile int *)0)[n]; }
        static long a_sum(const int xs[], size_t n, long start) { return start + xs[0] + xs[n - 1]; }
        const char *b_text(const char *s, int loud) { static char all[99]; sprintf(all, loud ? \"%s!\" : \"%s\", s); return all; }
        double **c_grid(double **rows, int n, int *lens, int *result_len, int **result_lens) { *result_len = n; *result_lens = lens; return rows; }
        struct person { char *first; int second; };
        struct person *dPeople(struct person *people, int n, int *result_len) { *result_len = n; return people; }
        void e_map(int *keys, char **values, int n, int **to_keys, char ***to_values, int *len) { *to_keys = keys; *to_values = values; *len = n; }
        int *f_maybe(int *n) { return n; }
        void g_pair(int a, int b, int *first, int *second) { *first = b; *second = a; }
        int main(void) { return 1; }";
    check("gcc", "work.c", "solution.c", "2", source);
}

#[test]
fn javascript() {
    let source = "'use strict';\nfunction hCrash(xs) { return xs[0].length; }
        const aSum = (xs, start) => xs.reduce((a, b) => a + b, start), c_grid = (it) => it, dPeople = c_grid;
        class Solution { bText(s, loud) { return loud ? s + '!' : s; } static eMap(ages) { return ages; } }
        var fMaybe = async function (n) { return n; };
        const tools = { gPair: ([a, b]) => [b, a] };
        console.log(hCrash([]));";
    check("node", "work.js", "solution.js", "2", source);
}

#[test]
fn rust() {
    let source = "use std::collections::HashMap;\nfn h_crash(xs: Vec<i32>) -> i32 { xs[0] }
        fn a_sum(xs: &[i64], start: i64) -> i64 { start + xs.iter().sum::<i64>() }
        impl Solution { pub fn b_text(s: &str, loud: bool) -> String { s.to_owned() + if loud { \"!\" } else { \"\" } } }
        fn c_grid<T: Clone>(rows: &[T]) -> Vec<T> { rows.to_vec() }
        mod hw { pub fn d_people(people: &mut Vec<(String, u8)>) -> &[(String, u8)] { people } }
        fn e_map(ages: HashMap<usize, char>) -> HashMap<usize, char> { ages }
        fn f_maybe(n: Option<i32>) -> Option<i32> { n }
        fn g_pair((a, b): (i32, i32)) -> [i32; 2] { [b, a] }
        fn main() { panic!() }";
    check("rustc", "work.rs", "solution.rs", "2", source);
}

#[test]
fn go() {
    let source = "package hw\nfunc hCrash(xs []int) int { return xs[0] }
func ASum(xs []int, start int64) int64 { return start + int64(xs[0]+xs[1]) }
type Solution struct{}
func (*Solution) bText(s string, loud bool) (string, error) { return s + \"!\", nil }
func cGrid(rows [][]float64) [][]float64 { return rows }
type person struct { name string; age int }
func dPeople(people []person) []person { return people }
func eMap(ages map[int]string) map[int]string { return ages }
func fMaybe(n *int) *int { return n }
func gPair(pair [2]int) (int, int) { return pair[1], pair[0] }
func main() { panic(1) }\n";
    check("go", "work.go", "solution.go", "2", source);
}
