//! Familiar causes of a rejection that show in the output.

use crate::files::text;

pub const FLUSH: &str = "flush the output after each line (`flush=True` in Python, `endl` in C++, `flush()` in Java), \
                         and read only what the interactor sends; if every program ends so, the interactor must flush";

const PROMPT_WORDS: [&str; 5] = ["enter", "input", "please", "type", "请输入"];

pub fn exit_after_right_answer(status: i32) -> String {
    format!(
        "the output is right, but the program then ended with exit status {status}; it must end with status 0"
    )
}

/// For a wrong answer.
pub fn about_output(output: &str, answer: &str) -> Option<String> {
    let Some(first_line) = output.trim_start().lines().next() else {
        return Some(
            "the program printed nothing: no output reached standard output, where the answer belongs".into(),
        );
    };
    let prompt =
        prompt_in(first_line).filter(|prompt| !answer.to_lowercase().contains(&first_word(prompt)))?;
    Some(format!("`{}` looks like a prompt or a label; print the answer alone", text::shorten(prompt, 60)))
}

fn prompt_in(line: &str) -> Option<&str> {
    let up_to_mark = line.split_inclusive([':', '?', '>', '=', '：', '？']).next()?.trim_end();
    let is_marked =
        up_to_mark.ends_with([':', '?', '>', '=', '：', '？']) && up_to_mark.starts_with(char::is_alphabetic);
    let is_worded = PROMPT_WORDS.iter().any(|word| first_word(line).starts_with(word));
    (is_marked || is_worded).then_some(up_to_mark)
}

fn first_word(text: &str) -> String {
    text.chars().take_while(|character| character.is_alphabetic()).collect::<String>().to_lowercase()
}

#[cfg(test)]
mod tests {
    use super::about_output;

    #[test]
    fn a_prompt_is_named_unless_the_answer_has_it_too() {
        assert!(about_output("Enter n: 3\n", "3\n").unwrap().contains("`Enter n:`"));
        assert!(about_output("请输入数字\n3\n", "3\n").unwrap().contains("prompt"));
        assert_eq!(about_output("Case #1: 4\n", "Case #1: 3\n"), None);
        assert_eq!(about_output("12:30\n", "3\n"), None);
    }
}
