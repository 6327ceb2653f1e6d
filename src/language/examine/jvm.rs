//! Java and Kotlin: file names that the compilers accept. The compiled classes say where `main` is.

use std::collections::{HashMap, HashSet};

use super::Draft;
use super::entry::{Start, several_entries};
use super::text::Text;
use crate::base::Fault;
use crate::language::lexer;

/// A first guess, which only tells a program from a library beside a program in another language.
pub fn start(source: &Text) -> Start {
    let tokens: Vec<&str> = lexer::tokens(&source.code).collect();
    let has_main = ["void", "fun"].iter().any(|before| lexer::has_sequence(&tokens, &[before, "main", "("]));
    if has_main { Start::Likely } else { Start::No }
}

/// What one Java file declares outside any class.
#[derive(Default)]
struct Declarations {
    package: String,
    types: Vec<String>,
    public: Option<String>,
    /// A compact source of Java 25 is the body of a class that is named after the file.
    is_compact: bool,
}

impl Declarations {
    fn of(source: &Text) -> Self {
        let tokens = lexer::outermost(&source.code);
        if lexer::has_sequence(&tokens, &["void", "main", "("]) {
            return Self { is_compact: true, ..Self::default() };
        }
        let (mut found, mut is_public) = (Self::default(), false);
        for (index, pair) in tokens.windows(2).enumerate() {
            match pair[0] {
                "package" if index == 0 => {
                    found.package = tokens[1..].iter().copied().take_while(|it| *it != ";").collect()
                }
                "public" => is_public = true,
                "class" | "interface" | "enum" | "record" if pair[1].starts_with(lexer::is_word) => {
                    found.types.push(pair[1].to_owned());
                    if std::mem::take(&mut is_public) && pair[1].len() < 200 {
                        found.public.get_or_insert_with(|| pair[1].to_owned());
                    }
                }
                _ => {}
            }
        }
        found
    }

    fn qualified(&self) -> impl Iterator<Item = String> {
        self.types.iter().map(|name| self.qualify(name))
    }

    fn qualify(&self, name: &str) -> String {
        format!("{}.{name}", self.package)
    }
}

/// The full names of the classes that a Java file declares outside any other.
pub fn classes(source: &Text) -> Vec<String> {
    Declarations::of(source).qualified().map(|name| name.trim_start_matches('.').to_owned()).collect()
}

pub fn arrange_java(draft: &mut Draft) -> Result<(), Fault> {
    let declared: Vec<Declarations> = draft.sources.iter().map(Declarations::of).collect();
    match draft.entry {
        Some(entry) => keep_what_is_used(&mut draft.sources, &declared, entry),
        None => refuse_rival_copies(&draft.sources, &declared)?,
    }
    let scanners = draft.sources.iter().filter(|source| source.is_unit).map(|source| {
        source.code.split_whitespace().collect::<String>().matches("Scanner(System.in").count()
    });
    draft.program.has_two_scanners = scanners.sum::<usize>() > 1;
    let mut taken = HashSet::new();
    if declared.iter().any(|file| file.is_compact) {
        taken.extend(draft.sources.iter().flat_map(|source| lexer::tokens(&source.code)).map(str::to_owned));
    }
    for (index, source) in draft.sources.iter_mut().enumerate() {
        let is_test = source.code.contains("org.junit") && Some(index) != draft.entry;
        source.is_unit &= !is_test && source.stem() != "module-info";
        if let Some(class) =
            declared[index].public.as_ref().filter(|class| source.is_unit && *class != source.stem())
        {
            source.notes.push(format!("built as {class}.java, the name of its public class"));
            // A folder of its own, since another file may have that name.
            source.name = format!("minos.renamed/{index}/{class}.java");
        } else if declared[index].public.is_none() && source.is_unit {
            let mut plain = super::names::plain(source.stem(), &['_']);
            if declared[index].is_compact {
                plain = free_class_name(plain, &mut taken);
            }
            if plain != source.stem() {
                source.name = format!("minos.renamed/{index}/{plain}.java");
            }
        }
    }
    Ok(())
}

/// A name that is no keyword, and hides no type or package that the program uses.
fn free_class_name(stem: String, taken: &mut HashSet<String>) -> String {
    // Keywords are in lower case. A class file's name also has to hold the names of inner classes.
    let is_usable = stem.starts_with(|first: char| first.is_ascii_uppercase()) && stem.len() < 100;
    let mut name = if is_usable { stem } else { "Main".into() };
    while !taken.insert(name.clone()) {
        name.push('_');
    }
    name
}

/// Keeps the entry and the files whose types it names, directly or not, as `javac Main.java` does.
fn keep_what_is_used(sources: &mut [Text], declared: &[Declarations], entry: usize) {
    let mut nearest_first: Vec<usize> = (0..sources.len()).collect();
    nearest_first.sort_by_key(|&index| {
        let is_misnamed =
            declared[index].public.as_deref().is_some_and(|class| class != sources[index].stem());
        (sources[index].folder() != sources[entry].folder(), is_misnamed)
    });
    let mut known: HashSet<String> = declared[entry].qualified().collect();
    let (mut used, mut next) = (vec![entry], 0);
    while let Some(&user) = used.get(next) {
        let words: HashSet<&str> = lexer::tokens(&sources[user].code).collect();
        for &index in &nearest_first {
            let mut named = declared[index].types.iter().filter(|name| words.contains(name.as_str()));
            if named.any(|name| !known.contains(&declared[index].qualify(name))) {
                known.extend(declared[index].qualified());
                used.push(index);
            }
        }
        next += 1;
    }
    for (index, source) in sources.iter_mut().enumerate() {
        source.is_unit = used.contains(&index);
    }
}

/// Two versions of one program would be a compile error, though each alone is right.
fn refuse_rival_copies(sources: &[Text], declared: &[Declarations]) -> Result<(), Fault> {
    let mut owners = HashMap::new();
    for (source, declared) in
        sources.iter().zip(declared).filter(|(source, _)| start(source) == Start::Likely)
    {
        for name in declared.qualified() {
            if let Some(rival) =
                owners.insert(name, &source.own_name).filter(|rival| **rival != source.own_name)
            {
                return Err(several_entries([rival.as_str(), &source.own_name].into_iter()));
            }
        }
    }
    Ok(())
}

pub fn arrange_kotlin(draft: &mut Draft) {
    for (index, source) in draft.sources.iter_mut().enumerate() {
        let is_rival = draft.entry.is_some() && start(source) == Start::Likely;
        let is_test = source.code.contains("org.junit") || source.code.contains("kotlin.test");
        source.is_unit = Some(index) == draft.entry || !is_rival && !is_test;
    }
    draft.simplify_names(&['_']);
}
