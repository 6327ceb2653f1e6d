//! Java and Kotlin: any class, in any package, within a heap of the memory limit.

use crate::needs;
use crate::teacher::{JAVA, Teacher};

fn class(name: &str) -> String {
    JAVA.replace("Main", name)
}

#[test]
fn any_class_name_works_in_any_file() {
    needs!("javac");
    let teacher = Teacher::new();
    teacher.judge("Main-1.java", JAVA).accepted().noted("built as Main.java");
    teacher
        .judge("a.java", format!("package edu.cs1;\n// public class Decoy {{}}\n{}", class("Solución")))
        .accepted();
    let helper = "class Helper { String s = \"public static void main(\"; }\n";
    teacher.judge("b.java", format!("{helper}class Outer {{ static {} }}", class("Inner"))).accepted();
}

#[test]
fn of_two_mains_in_one_file_the_files_own_class_starts() {
    needs!("javac");
    let trial = "class Trial { public static void main(String... a) {} }";
    let teacher = Teacher::new();
    teacher.judge("Main.java", format!("{JAVA}{trial}")).accepted();
    teacher.judge_with("Main.java", &["--entry", "Trial"]).verdict("WA");
    teacher.judge_with("Main.java", &["--entry", "Nobody"]).refused().says("Trial (in Main.java)");
}

#[test]
fn two_mains_are_listed_and_entry_chooses() {
    needs!("javac");
    let teacher = Teacher::new();
    teacher.write("work/Right.java", class("Right"));
    teacher.write("work/Wrong.java", class("Wrong").replace('+', "-"));
    teacher.judge_with("work", &[]).refused().says("Right.java").says("Wrong.java").says("--entry");
    teacher.judge_with("work", &["--entry", "Right.java"]).accepted();
    teacher.judge_with("work", &["--entry", "Wrong"]).verdict("WA");
}

#[test]
fn two_copies_of_one_class_are_no_compile_error() {
    needs!("javac");
    let teacher = Teacher::new();
    teacher.write("work/Main.java", JAVA.replace('+', "-"));
    teacher.write("work/Main-1.java", JAVA);
    teacher.judge_with("work", &[]).refused().says("Main-1.java and Main.java");
    teacher.judge_with("work", &["--entry", "Main-1.java"]).accepted();
}

#[test]
fn a_program_with_no_main_is_told_so() {
    needs!("javac");
    Teacher::new()
        .judge("Main.java", "public class Main {}")
        .verdict("CE")
        .says("No class has a main method");
}

#[test]
fn the_heap_holds_one_array_of_most_of_the_limit_and_no_more() {
    needs!("javac");
    let teacher = Teacher::new();
    let holding = |mib: u32| {
        JAVA.replace("class Main {", &format!("class Main {{ static byte[] big = new byte[{mib} << 20];"))
    };
    teacher.judge("Main.java", holding(218)).accepted();
    teacher.judge("Main.java", holding(300)).verdict("MLE");
}

#[test]
fn kotlin_starts_in_an_object_in_a_package() {
    needs!("kotlinc");
    let source = r#"package edu.cs1
class Adder { fun add(words: List<String>) = words.map { it.toInt() }.sum() }
object Homework {
    @JvmStatic fun main(args: Array<String>) = println(Adder().add(readLine()!!.split(" ")))
}"#;
    Teacher::new().judge("-my sum (1).KT", source).accepted();
}
