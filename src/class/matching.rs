//! Which of a student's files are for which problem. What is doubtful is said to be so.

use super::assignment::Pattern;
use super::intake::{HandedFile, without_counter};
use crate::files::last_part;
use crate::files::text::{self, letters};

/// Never a solution, so never a cause of doubt.
const SIDE_NAMES: [&str; 5] = ["readme", "license", "makefile", "cmakelists", "requirements"];
const SIDE_EXTENSIONS: [&str; 12] =
    ["md", "in", "out", "ans", "toml", "json", "yml", "yaml", "xml", "iml", "lock", "mod"];
const IMPORT_WORDS: [&str; 5] = ["import", "from", "include", "mod", "require"];

/// How one problem's files are known.
pub struct Sought<'a> {
    pub name: &'a str,
    /// In place of the name, if there are any.
    pub patterns: &'a [Pattern],
}

/// Files are given by their indices.
#[derive(Debug, PartialEq)]
pub enum Match {
    Found {
        own: Vec<usize>,
        helpers: Vec<usize>,
    },
    /// None is surely for this problem, but one of these may be.
    Doubtful(Vec<usize>),
    Nothing,
}

pub struct Matches {
    /// One for each problem.
    pub each: Vec<Match>,
    /// What might be a solution, and went to no problem.
    pub unused: Vec<usize>,
}

pub fn find(files: &[HandedFile], sought: &[Sought]) -> Matches {
    let all = || 0..files.len();
    if let [Sought { patterns: [], .. }] = sought {
        return Matches {
            each: vec![Match::Found { own: all().collect(), helpers: Vec::new() }],
            unused: Vec::new(),
        };
    }
    let owners: Vec<Vec<usize>> = files.iter().map(|file| owners(&file.name, sought)).collect();
    let found = |problem: usize| {
        let own: Vec<usize> = all().filter(|&file| owners[file] == [problem]).collect();
        (helpers(files, &own), own)
    };
    let found: Vec<_> = (0..sought.len()).map(found).collect();
    let is_used =
        |file: &usize| found.iter().any(|(helpers, own)| own.contains(file) || helpers.contains(file));
    let none_used = !all().any(|file| is_used(&file));
    let unused: Vec<usize> =
        all().filter(|file| !is_used(file) && (none_used || !is_side_file(&files[*file].name))).collect();
    let each = found.into_iter().map(|(helpers, own)| match (own.is_empty(), unused.is_empty()) {
        (false, _) => Match::Found { own, helpers },
        (true, false) => Match::Doubtful(unused.clone()),
        (true, true) => Match::Nothing,
    });
    Matches { each: each.collect(), unused }
}

/// The problems that a path is for: by a pattern, or else by the last part of it that names any.
fn owners(path: &str, sought: &[Sought]) -> Vec<usize> {
    let problems = || 0..sought.len();
    let by_pattern =
        problems().filter(|&index| sought[index].patterns.iter().any(|it| it.matches(path))).collect();
    let by_name = path.rsplit('/').map(|part| {
        let words = words(part.rsplit_once('.').map_or(part, |(stem, _)| stem));
        let named = problems()
            .filter(|&index| sought[index].patterns.is_empty() && spells(&words, sought[index].name));
        let named: Vec<(usize, String)> = named.map(|index| (index, letters(sought[index].name))).collect();
        // `maze_a` is for `maze-a`, though it holds `maze` too.
        let is_outdone = |name: &str| named.iter().any(|(_, other)| other != name && other.contains(name));
        named.iter().filter(|(_, name)| !is_outdone(name)).map(|(index, _)| *index).collect()
    });
    std::iter::once(by_pattern)
        .chain(by_name)
        .find(|owners: &Vec<usize>| !owners.is_empty())
        .unwrap_or_default()
}

/// Splits at punctuation, before a capital that starts a word, and between letters and digits.
fn words(name: &str) -> Vec<String> {
    let characters: Vec<char> = name.chars().collect();
    let mut spaced = String::new();
    for (index, &character) in characters.iter().enumerate() {
        let before = index.checked_sub(1).map_or(' ', |index| characters[index]);
        let lower_follows = characters.get(index + 1).is_some_and(|next| next.is_lowercase());
        if character.is_uppercase() && (before.is_lowercase() || lower_follows)
            || character.is_numeric() != before.is_numeric()
        {
            spaced.push(' ');
        }
        spaced.push(if character.is_alphanumeric() { character } else { ' ' });
    }
    spaced.split_whitespace().map(letters).collect()
}

/// Whether some run of whole words spells the name.
fn spells(words: &[String], name: &str) -> bool {
    let name = letters(name);
    (0..words.len()).any(|start| {
        let mut rest = Some(name.as_str());
        words[start..].iter().any(|word| {
            rest = rest.and_then(|rest| rest.strip_prefix(word.as_str()));
            rest == Some("")
        })
    })
}

fn is_side_file(path: &str) -> bool {
    let name = last_part(path).to_lowercase();
    let (stem, extension) = name.rsplit_once('.').unwrap_or((&name, ""));
    SIDE_NAMES.contains(&stem) || SIDE_EXTENSIONS.contains(&extension)
}

/// The other files that these import, and those that they import in turn.
pub fn helpers(files: &[HandedFile], own: &[usize]) -> Vec<usize> {
    let mut taken = own.to_vec();
    let mut others: Vec<usize> = (0..files.len()).filter(|file| !own.contains(file)).collect();
    let mut next = 0;
    while let Some(&user) = taken.get(next) {
        let (name, source) = (&files[user].name, text::decode(&files[user].bytes));
        let imported = imported_words(name, &source);
        let is_imported = |file: &HandedFile| {
            let own_name = without_counter(last_part(&file.name));
            let stem = own_name.split('.').next().unwrap_or_default();
            // A data file is named in quotes, perhaps after its folder.
            let is_named = |quote: &char| source.contains(&format!("{own_name}{quote}"));
            own_name.contains('.') && ['"', '\''].iter().any(is_named)
                || is_jvm(&file.name) == is_jvm(name) && !is_side_file(&file.name) && imported.contains(stem)
        };
        taken.extend(others.extract_if(.., |file| is_imported(&files[*file])));
        next += 1;
    }
    taken.split_off(own.len())
}

fn is_jvm(name: &str) -> bool {
    name.ends_with(".java") || name.ends_with(".kt")
}

/// On the JVM a class needs no import, so any word may name a file, unless the source declares it.
fn imported_words<'a>(name: &str, source: &'a str) -> std::collections::HashSet<&'a str> {
    let words_of = |line: &'a str| {
        line.split(|it: char| !it.is_alphanumeric() && it != '_').filter(|word| !word.is_empty())
    };
    let is_comment =
        |line: &&str| ["//", "/*", "*", "# "].iter().any(|mark| line.trim_start().starts_with(mark));
    let lines = source.lines().filter(|line| !is_comment(line));
    if !is_jvm(name) {
        return lines
            .filter(|line| words_of(line).any(|word| IMPORT_WORDS.contains(&word)))
            .flat_map(words_of)
            .collect();
    }
    let words: Vec<&str> = lines.flat_map(words_of).collect();
    let declared: Vec<&str> =
        words.windows(2).filter(|pair| ["class", "fun"].contains(&pair[0])).map(|pair| pair[1]).collect();
    words.into_iter().filter(|word| !declared.contains(word)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn matches(problems: &[&str], files: &[(&str, &str)]) -> Vec<Match> {
        let file = |(name, text): &(&str, &str)| HandedFile {
            path: String::new(),
            name: (*name).into(),
            bytes: (*text).into(),
        };
        let sought: Vec<_> = problems.iter().map(|name| Sought { name, patterns: &[] }).collect();
        find(&files.iter().map(file).collect::<Vec<_>>(), &sought).each
    }

    #[test]
    fn a_name_is_matched_however_it_is_spelled() {
        let sought = ["maze", "maze-a", "p1", "p10"].map(|name| Sought { name, patterns: &[] });
        for (path, expected) in [
            ("maze_a.py", vec![1]),
            ("MazeA.java", vec![1]),
            ("MazeASolver.java", vec![1]),
            ("ana MAZE-A (2).py.txt", vec![1]),
            ("p1.zip/mazea/src/main.c", vec![1]),
            ("maze_again.py", vec![0]),
            ("P10-1.c", vec![3]),
            ("p1_and_maze.c", vec![0, 2]),
            ("amazed.py", vec![]),
        ] {
            assert_eq!(owners(path, &sought), expected, "{path}");
        }
    }

    #[test]
    fn a_file_that_names_no_problem_is_never_guessed_at() {
        let jugs = || Match::Found { own: vec![0], helpers: vec![] };
        let found = |other| matches(&["jugs", "maze-a"], &[("jugs.py", "def main(): pass"), (other, "")]);
        assert_eq!(found("main.py"), [jugs(), Match::Doubtful(vec![1])]);
        assert_eq!(found("README.md"), [jugs(), Match::Nothing]);
    }

    #[test]
    fn imported_files_go_with_their_importer() {
        let files = [("jugs.cpp", "#include \"grid.h\""), ("grid-1.h", ""), ("grid.cpp", "")];
        let expected = [Match::Found { own: vec![0], helpers: vec![1, 2] }, Match::Nothing];
        assert_eq!(matches(&["jugs", "maze-a"], &files), expected);
    }
}
