//! Joined to the reference library, makes a setter's model a program that answers one question.
//! The verb and the options are its arguments, and the three texts are files.

// The setter's file uses the library by its usual name.
extern crate self as minos_judge;

mod library;
mod setter;

use std::process::ExitCode;

use library::model::{Model, Question};
pub use library::*;

const MODEL: Model = crate::setter::MODEL; // Needs `pub const MODEL: Model = answer::<YourPuzzle>;`

fn main() -> std::io::Result<ExitCode> {
    let words: Vec<String> = std::env::args().skip(1).collect();
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    let read = std::fs::read_to_string;
    let (input, output, answer) = (&read("input")?, &read("output")?, &read("answer")?);
    let (reply, status) = match MODEL(&Question { verb: words[0], options: &words[1..], input, output, answer }) {
        Ok(reply) => (reply, 42),
        Err(refusal) => (refusal, 43),
    };
    // The zero byte parts the reply from whatever the setter printed while debugging.
    print!("\0{reply}");
    Ok(ExitCode::from(status))
}
