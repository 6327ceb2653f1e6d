//! What `minos schema` prints takes every file that Minos ships, and refuses mistakes.

use serde_json::Value;
use walkdir::WalkDir;

use crate::common::{Desk, repository};

struct Schema(boon::Schemas, boon::SchemaIndex);

fn printed(kind: &str) -> Value {
    Desk::new().minos(&["schema", kind]).exits(0).json()
}

impl Schema {
    fn of(kind: &str) -> Self {
        let (mut compiler, mut schemas) = (boon::Compiler::new(), boon::Schemas::new());
        compiler.add_resource("urn:schema", printed(kind)).unwrap();
        let index = compiler.compile("urn:schema", &mut schemas).unwrap();
        Self(schemas, index)
    }

    fn check(&self, text: &str) -> Result<(), String> {
        let file = as_json(toml::from_str(text).unwrap());
        self.0.validate(&file, self.1).map_err(|error| format!("{error:#}\n{text}"))
    }
}

/// As editors do it: a date is text.
fn as_json(value: toml::Value) -> Value {
    match value {
        toml::Value::Datetime(moment) => moment.to_string().into(),
        toml::Value::Array(items) => items.into_iter().map(as_json).collect(),
        toml::Value::Table(table) => table.into_iter().map(|(key, value)| (key, as_json(value))).collect(),
        other => serde_json::to_value(other).unwrap(),
    }
}

/// The text of each file below these folders whose path passes the test.
fn texts(folders: &[&str], is_wanted: impl Fn(&str) -> bool) -> Vec<String> {
    let files = folders.iter().flat_map(|folder| WalkDir::new(repository().join(folder))).map(Result::unwrap);
    let is_wanted =
        |path: &std::path::Path| is_wanted(path.strip_prefix(repository()).unwrap().to_str().unwrap());
    files
        .filter(|file| is_wanted(file.path()))
        .map(|file| std::fs::read_to_string(file.path()).unwrap())
        .collect()
}

/// The first TOML block of a reference page, which is a whole file.
fn example_in(page: &str) -> String {
    let [text] = texts(&["docs"], |path| path.ends_with(page)).try_into().unwrap();
    let block = crate::server::between(&text, "```toml", "```");
    block.split_once('\n').unwrap().1.to_owned()
}

#[test]
fn every_shipped_file_passes() {
    let shipped = ["problems", "docs", "src/author/templates", "tests/fixtures"];
    let mut problems = texts(&shipped, |path| path.ends_with("/problem.toml"));
    let kinds: toml::Table = toml::from_str(include_str!("../../src/author/templates/kinds.toml")).unwrap();
    problems.extend(kinds.values().map(|files| files["problem.toml"].as_str().unwrap().to_owned()));
    let contests = texts(&shipped, |path| path.contains("/contest/") && path.ends_with(".toml"));
    let assignments = texts(&shipped, |path| path.ends_with("/assignment.toml"));
    for (kind, mut files, page) in [
        ("problem", problems, "problem-format.md"),
        ("contest", contests, "contest-file.md"),
        ("assignment", assignments, "assignment-file.md"),
    ] {
        assert!(files.len() >= 2, "{kind}");
        files.push(example_in(page));
        let schema = Schema::of(kind);
        files.iter().for_each(|text| schema.check(text).unwrap_or_else(|error| panic!("{kind}: {error}")));
    }
}

/// Each kind of file: the least that it holds, and what then makes it wrong.
const MISTAKES: [(&str, &str, &[&str]); 3] = [
    (
        "problem",
        "title = 'A'",
        &[
            "titel = 'A'",
            "format = 99",
            "[limits]\ntime = 2",
            "[limits]\ntime = '2'",
            "[limits]\nmemory = '256'",
            "[checker]\nkind = 'token'",
            "[[groups]]\npoints = 1",
            "[functions.f]\nreturn = 'int'",
        ],
    ),
    (
        "contest",
        "problems = ['jugs']",
        &["kind = 'exam'", "start = 15:00:00", "penalty = 1.5", "languages = 'c'", "[late]\nper_day = '10'"],
    ),
    (
        "assignment",
        "",
        &[
            "due = 2027-01-08",
            "[[problems]]\nproblem = 'jugs'\nweight = -1",
            "[[parts]]\nname = 'style'\nrubric = { names = 'many' }",
            "[students.ana]\nextention = '2d'",
            "[settle]\ncause = 'half'",
        ],
    ),
];

#[test]
fn what_minos_refuses_the_schema_refuses() {
    for (kind, least, mistakes) in MISTAKES {
        let schema = Schema::of(kind);
        schema.check(least).unwrap();
        let file = match kind {
            "problem" => "sum/problem.toml",
            "contest" => "cup.toml",
            _ => "assignment.toml",
        };
        for text in mistakes.iter().map(|mistake| format!("{least}\n{mistake}\n")) {
            assert!(schema.check(&text).is_err(), "{text}");
            crate::surface::refusal(file, &text).says(", line ");
        }
    }
}

#[test]
fn every_key_is_described() {
    fn count_keys(schema: &Value) -> usize {
        let keys = schema["properties"].as_object().into_iter().flatten();
        let below =
            [&schema["items"], &schema["additionalProperties"]].into_iter().filter(|it| it.is_object());
        let choices = schema["anyOf"].as_array().into_iter().flatten();
        let described = keys.map(|(key, inner)| {
            assert!(inner["description"].is_string(), "give `{key}` a doc comment");
            1 + count_keys(inner)
        });
        described.chain(below.chain(choices).map(count_keys)).sum()
    }
    for (kind, ..) in MISTAKES {
        assert!(count_keys(&printed(kind)) > 20, "{kind}");
    }
}
