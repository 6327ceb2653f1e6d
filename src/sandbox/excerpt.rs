//! Keeps the two ends of a stream of any length.

use std::collections::VecDeque;

pub struct Excerpt {
    each_end: usize,
    head: Vec<u8>,
    tail: VecDeque<u8>,
    left_out: usize,
}

impl Excerpt {
    pub fn new(each_end: usize) -> Excerpt {
        Excerpt { each_end, head: Vec::new(), tail: VecDeque::new(), left_out: 0 }
    }

    pub fn push(&mut self, bytes: &[u8]) {
        let (first, rest) = bytes.split_at(bytes.len().min(self.each_end - self.head.len()));
        self.head.extend(first);
        self.tail.extend(rest);
        let excess = self.tail.len().saturating_sub(self.each_end);
        self.tail.drain(..excess);
        self.left_out += excess;
    }

    /// The two ends, cut at whole lines where they have any, around a line that marks the gap.
    pub fn finish(mut self) -> Vec<u8> {
        let mut tail = &*self.tail.make_contiguous();
        if self.left_out > 0 {
            let kept = self.head.len() + tail.len();
            if let Some(last) = memchr::memrchr(b'\n', &self.head) {
                self.head.truncate(last);
            }
            if let Some(first) = memchr::memchr(b'\n', &tail[..tail.len() - 1]) {
                tail = &tail[first + 1..];
            }
            let left_out = self.left_out + kept - self.head.len() - tail.len();
            let gap = format!("\n[{left_out} bytes left out]\n");
            self.head.extend(gap.as_bytes());
        }
        self.head.extend(tail);
        self.head
    }
}

#[cfg(test)]
mod tests {
    use super::Excerpt;

    fn excerpt(each_end: usize, text: &str) -> String {
        let mut excerpt = Excerpt::new(each_end);
        text.as_bytes().chunks(3).for_each(|part| excerpt.push(part));
        String::from_utf8(excerpt.finish()).unwrap()
    }

    #[test]
    fn a_stream_that_fits_is_kept_whole() {
        assert_eq!(excerpt(4, "one\ntwo\n"), "one\ntwo\n");
    }

    #[test]
    fn a_long_stream_is_cut_at_lines() {
        let cut = excerpt(6, "one\ntwo\nthree\nfour\n");
        assert_eq!(cut, "one\n[11 bytes left out]\nfour\n");
    }

    #[test]
    fn one_long_line_keeps_both_ends() {
        assert_eq!(excerpt(3, "abcdefgh\n"), "abc\n[3 bytes left out]\ngh\n");
    }
}
