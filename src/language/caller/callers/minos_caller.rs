//! Reads calls and writes results, in whatever types the student chose. `wire.rs` has the format of the two files.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::hash::Hash;
use std::io::Write;

pub struct Calls(std::iter::Peekable<std::str::SplitWhitespace<'static>>);

/// `call` makes the call of the function with an index, and returns the result's line.
pub fn run(call: fn(usize, &mut Calls) -> String) {
    let text = Box::leak(std::fs::read_to_string("minos.calls").expect("Minos writes it").into_boxed_str());
    let mut results = std::fs::File::create("minos.results").expect("the folder is writable");
    let mut calls = Calls(text.split_whitespace().peekable());
    for _ in 0..calls.parse::<usize>(0) {
        let index = calls.parse(0);
        calls.0.nth(2);
        results.write_all((call(index, &mut calls) + "\n").as_bytes()).expect("the result fits");
    }
}

impl Calls {
    pub fn get<T: In>(&mut self) -> T {
        T::get(self)
    }

    fn parse<T: std::str::FromStr>(&mut self, start: usize) -> T {
        let word = &self.0.next().expect("Minos writes whole calls")[start..];
        word.parse().unwrap_or_else(|_| {
            panic!("a parameter of type {} cannot take {}", std::any::type_name::<T>(), word)
        })
    }

    fn each<T, C: std::iter::FromIterator<T>>(&mut self, item: fn(&mut Self) -> T) -> C {
        (0..self.parse::<usize>(1)).map(|_| item(self)).collect()
    }
}

pub trait In {
    fn get(calls: &mut Calls) -> Self;
}

pub trait Out {
    fn put(&self, line: &mut String);
}

macro_rules! reads {
    ($([$($generics:tt)*] $of:ty, |$calls:ident| $body:expr;)*) => {$(
        impl<$($generics)*> In for $of {
            fn get($calls: &mut Calls) -> Self {
                $body
            }
        }
    )*};
}

macro_rules! writes {
    ($([$($generics:tt)*] $of:ty, |$value:ident, $line:ident| $body:expr;)*) => {$(
        impl<$($generics)*> Out for $of {
            fn put(&self, $line: &mut String) {
                let $value = self;
                $body
            }
        }
    )*};
}

macro_rules! numbers {
    ($letter:expr, $($of:ty)*) => {$(
        reads! { [] $of, |calls| calls.parse(1); }
        writes! { [] $of, |number, line| line.push_str(&format!(" {}{:?}", $letter, number)); }
    )*};
}

macro_rules! tuples {
    ($($count:expr, $($part:ident $index:tt)*;)*) => {$(
        reads! { [$($part: In),*] ($($part,)*), |calls| { calls.0.next(); ($(calls.get::<$part>(),)*) }; }
        writes! { [$($part: Out),*] ($($part,)*), |tuple, line| { line.push_str(concat!(" l", $count)); $(tuple.$index.put(line);)* }; }
    )*};
}

numbers!('i', i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);
numbers!('f', f32 f64);
tuples! { 1, A 0; 2, A 0 B 1; 3, A 0 B 1 C 2; 4, A 0 B 1 C 2 D 3; 5, A 0 B 1 C 2 D 3 E 4; 6, A 0 B 1 C 2 D 3 E 4 F 5; }

fn text(hex: &str) -> String {
    let bytes = (0..hex.len()).step_by(2).filter_map(|at| u8::from_str_radix(&hex[at..at + 2], 16).ok());
    String::from_utf8_lossy(&bytes.collect::<Vec<_>>()).into_owned()
}

reads! {
    [] bool, |calls| calls.parse::<u8>(1) == 1;
    [] String, |calls| text(&calls.parse::<String>(1));
    [] char, |calls| calls.get::<String>().parse().expect("a char takes one letter");
    [] &str, |calls| Box::leak(calls.get::<String>().into_boxed_str());
    [T: In] &T, |calls| Box::leak(Box::new(calls.get()));
    [T: In] &mut T, |calls| Box::leak(Box::new(calls.get()));
    [T: In] &[T], |calls| calls.get::<Vec<T>>().leak();
    [T: In] &mut [T], |calls| calls.get::<Vec<T>>().leak();
    [T: In] Option<T>, |calls| if calls.0.next_if_eq(&"n").is_some() { None } else { Some(calls.get()) };
    [T: In] Vec<T>, |calls| calls.each(T::get);
    [T: In] VecDeque<T>, |calls| calls.each(T::get);
    [T: In + Eq + Hash] HashSet<T>, |calls| calls.each(T::get);
    [T: In + Ord] BTreeSet<T>, |calls| calls.each(T::get);
    [T: In, const N: usize] [T; N], |calls| { calls.0.next(); std::array::from_fn(|_| calls.get()) };
    [K: In + Eq + Hash, V: In] HashMap<K, V>, |calls| calls.each(|calls| (calls.get(), calls.get()));
    [K: In + Ord, V: In] BTreeMap<K, V>, |calls| calls.each(|calls| (calls.get(), calls.get()));
}

fn list<T: Out>(items: impl ExactSizeIterator<Item = T>, line: &mut String) {
    line.push_str(&format!(" l{}", items.len()));
    items.for_each(|item| item.put(line));
}

fn map<K: Out, V: Out>(entries: impl ExactSizeIterator<Item = (K, V)>, line: &mut String) {
    line.push_str(&format!(" m{}", entries.len()));
    for (key, value) in entries {
        key.put(line);
        value.put(line);
    }
}

writes! {
    [] (), |_nothing, line| line.push_str(" n");
    [] bool, |truth, line| line.push_str(if *truth { " b1" } else { " b0" });
    [] str, |text, line| { line.push_str(" s"); line.extend(text.bytes().map(|byte| format!("{:02x}", byte))) };
    [] String, |text, line| text.as_str().put(line);
    [] char, |letter, line| letter.to_string().put(line);
    [T: Out + ?Sized] &T, |inner, line| (**inner).put(line);
    [T: Out + ?Sized] &mut T, |inner, line| (**inner).put(line);
    [T: Out + ?Sized] Box<T>, |inner, line| (**inner).put(line);
    [T: Out] Option<T>, |optional, line| match optional { Some(inner) => inner.put(line), None => ().put(line) };
    [T: Out, E: std::fmt::Debug] Result<T, E>, |result, line| result.as_ref().expect("it returned an error").put(line);
    [T: Out] [T], |items, line| list(items.iter(), line);
    [T: Out] Vec<T>, |items, line| list(items.iter(), line);
    [T: Out] VecDeque<T>, |items, line| list(items.iter(), line);
    [T: Out] HashSet<T>, |items, line| list(items.iter(), line);
    [T: Out] BTreeSet<T>, |items, line| list(items.iter(), line);
    [T: Out, const N: usize] [T; N], |items, line| list(items.iter(), line);
    [K: Out, V: Out] HashMap<K, V>, |entries, line| map(entries.iter(), line);
    [K: Out, V: Out] BTreeMap<K, V>, |entries, line| map(entries.iter(), line);
}
