//! Builds C and C++ with the compiler's run-time checks, and reads what they report.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::{Family, Languages, Program};
use crate::files::text;

const FLAGS: [&str; 8] = [
    "-O0",
    "-g1",
    "-w",
    // A fixed address keeps clear of the checks' own memory, however the kernel randomises.
    "-no-pie",
    "-fsanitize=address,bounds,null,return,signed-integer-overflow,integer-divide-by-zero,vla-bound",
    "-fno-sanitize-recover=all",
    "-fno-omit-frame-pointer",
    "-D_GLIBCXX_ASSERTIONS",
];
const OPTIONS: &str = "detect_leaks=0:allocator_may_return_null=1:handle_abort=1:print_stacktrace=1";

/// What a report says, and the same in a student's words.
const CAUSES: [(&str, &str); 14] = [
    ("heap-buffer-overflow", "an access outside allocated memory; check the index"),
    ("stack-buffer-", "an access outside a local array; check the index"),
    ("global-buffer-overflow", "an access outside a global array; check the index"),
    ("heap-use-after-free", "memory is used after it was freed"),
    ("stack-use-after", "a local variable is used after its function or block ended"),
    ("attempting double-free", "memory is freed twice"),
    ("attempting free on address", "a pointer that was not allocated is freed"),
    ("AddressSanitizer: stack-overflow", "the stack overflows, as in endless recursion"),
    ("__n < this->size()", "an index is past the end of a container"),
    ("!this->empty()", "an element is taken from an empty container"),
    ("terminate called after throwing", "an exception is thrown, and never caught"),
    ("points to the zero page", "a null pointer is used"),
    ("AddressSanitizer: SEGV", "an invalid pointer is used"),
    ("AddressSanitizer: FPE", "a division by zero"),
];

impl Program {
    /// The program with run-time checks, if its language has them.
    pub fn sanitized(&self, languages: &Languages) -> Option<Self> {
        (languages.get(&self.language).ok()?.family == Family::C).then(|| Self {
            flags: self.flags.iter().cloned().chain(FLAGS.map(String::from)).collect(),
            ordinary_link: true,
            ..self.clone()
        })
    }

    pub fn sanitizer_environment() -> [(String, String); 2] {
        ["ASAN_OPTIONS", "UBSAN_OPTIONS"].map(|name| (name.into(), OPTIONS.into()))
    }

    /// `FILE:LINE: cause`, for the first place in the student's own files.
    pub fn sanitizer_hint(&self, stderr: &[u8]) -> Option<String> {
        static PLACE: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"([^\s:()]+):(\d+)").expect("the pattern is valid"));
        let stderr = text::decode(stderr);
        let signs = [": runtime error: ", "ERROR: AddressSanitizer"];
        let start = signs.iter().filter_map(|sign| stderr.find(sign)).min()?;
        let report = &stderr[stderr[..start].rfind('\n').map_or(0, |end| end + 1)..];
        let cause = match report.lines().next()?.split_once(signs[0]) {
            Some((_, cause)) => cause,
            None => CAUSES.iter().find(|(sign, _)| stderr.contains(sign))?.1,
        };
        let own = |path: &str| {
            let is_it = |name: &str| path == name || path.ends_with(&format!("/{name}"));
            let file = self.files.iter().find(|file| !path.starts_with("/usr/") && is_it(&file.name))?;
            Some(self.own_names.get(&file.name).unwrap_or(&file.name))
        };
        let place =
            PLACE.captures_iter(report).find_map(|it| Some(format!("{}:{}", own(&it[1])?, &it[2])))?;
        Some(text::printable_line(&format!("{place}: {}", text::shorten(cause, 200))))
    }
}
