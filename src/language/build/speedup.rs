//! Makes and finds what `speedups.toml` describes: the fastest link, a precompiled header, class archives.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::Result;
use parking_lot::Mutex;
use serde::Deserialize;

use super::BuildContext;
use super::compile::OUTPUT;
use crate::files::cache::{Entry, Key};
use crate::files::{self, KIB, atomic};
use crate::language::{Family, Program, SourceFile};

pub const TABLE: &str = include_str!("speedups.toml");
const WARM_JAVA: &str = include_str!("Warm.java");
/// Marks an entry whose steps all worked. One without it is kept too, so that they are not tried again.
const READY: &str = "ready";

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Recipe {
    links: Vec<Vec<String>>,
    trial: String,
    after: usize,
    files: BTreeMap<String, String>,
    steps: Vec<Vec<String>>,
    compile: Vec<String>,
    compile_env: BTreeMap<String, String>,
    run: Vec<String>,
}

static RECIPES: LazyLock<HashMap<Family, Recipe>> =
    LazyLock::new(|| toml::from_str(TABLE).expect("the embedded table is valid"));

/// What is added to one command of a build.
#[derive(Default)]
pub struct Boost {
    pub flags: Vec<String>,
    pub env: Vec<(String, String)>,
    pub readable: Vec<PathBuf>,
    _kept: Option<Entry>,
}

#[derive(Default)]
pub struct Speedups {
    /// The keys that a thread has set out to make. Others go on without, rather than wait.
    claimed: Mutex<HashSet<String>>,
}

impl Speedups {
    pub(super) fn link_flags(&self, context: BuildContext) -> Result<Vec<String>> {
        let Some(recipe) = RECIPES.get(&context.language.family).filter(|recipe| !recipe.links.is_empty())
        else {
            return Ok(Vec::new());
        };
        let entry = context.cache.get_or_make("link", &context.key(), |folder| {
            atomic::write(&folder.join("flags.json"), serde_json::to_vec(&fastest_link(context, recipe)?)?)
        })?;
        Ok(serde_json::from_slice(&files::read(&entry.path().join("flags.json"), KIB)?)?)
    }

    pub(super) fn for_compiling(
        &self,
        context: BuildContext,
        program: &Program,
        flags: &[String],
    ) -> Result<Boost> {
        let family = context.language.family;
        let applies = |recipe: &&Recipe| {
            !recipe.steps.is_empty() && (family != Family::C || program.starts_with_all_headers)
        };
        let Some(recipe) = RECIPES.get(&family).filter(applies) else { return Ok(Boost::default()) };
        // Folders of the student's own headers are searched after the system's, and change nothing in it.
        let flags: Vec<String> = match family {
            Family::C => flags
                .iter()
                .filter(|flag| !flag.starts_with("-iquote") && !flag.starts_with("-idirafter"))
                .cloned()
                .collect(),
            _ => context.language.flags.clone(),
        };
        let Some(entry) = self.prepared(context, recipe, &flags)?.filter(is_ready) else {
            return Ok(Boost::default());
        };
        let values = context.toolchain.values.clone().with("speedup", entry.path().display());
        Ok(Boost {
            flags: values.command(&recipe.compile),
            env: values.environment(&recipe.compile_env),
            readable: vec![entry.path().to_owned()],
            _kept: Some(entry),
        })
    }

    /// Flags for each run, and the entry that they name, if a build has made it.
    pub(super) fn for_running(&self, context: BuildContext) -> Option<(Vec<String>, Entry)> {
        let is_wanted = context.language.run.iter().any(|word| word == "{speedup}");
        let recipe = is_wanted.then(|| RECIPES.get(&context.language.family))??;
        let entry = context.cache.get("speedup", &key(context, &context.language.flags)).filter(is_ready)?;
        let values = context.toolchain.values.clone().with("speedup", entry.path().display());
        Some((values.command(&recipe.run), entry))
    }

    fn prepared(&self, context: BuildContext, recipe: &Recipe, flags: &[String]) -> Result<Option<Entry>> {
        let (cache, key) = (context.cache, key(context, flags));
        if let Some(entry) = cache.get("speedup", &key) {
            return Ok(Some(entry));
        }
        // Empty entries count the builds so far, also those of earlier runs of Minos.
        let mut tallies = (0..recipe.after).map(|count| key.clone().with(count.to_string()));
        if let Some(tally) = tallies.find(|tally| cache.get("tally", tally).is_none()) {
            return cache.get_or_make("tally", &tally, |_| Ok(())).map(|_| None);
        }
        let claims = || self.claimed.lock();
        if recipe.after > 0 && !claims().insert(key.hex()) {
            return Ok(None);
        }
        let entry = cache.get_or_make("speedup", &key, |folder| prepare(context, recipe, flags, folder));
        claims().remove(&key.hex());
        entry.map(Some)
    }
}

fn key(context: BuildContext, flags: &[String]) -> Key {
    context.key().with(WARM_JAVA).with_all(flags)
}

fn is_ready(entry: &Entry) -> bool {
    entry.path().join(READY).exists()
}

fn fastest_link<'a>(context: BuildContext, recipe: &'a Recipe) -> Result<&'a [String]> {
    let name = format!("trial.{}", context.language.extensions[0]);
    let values =
        context.toolchain.values.clone().with("sources", &name).with("entry", &name).with("output", OUTPUT);
    let files = [SourceFile::new(&name, recipe.trial.as_str())];
    for link in &recipe.links {
        let command = values.clone().with_list("flags", link.clone()).command(&context.language.compile);
        if context.run(command, &files, &Boost::default(), context.cache.scratch()?.path())?.succeeded() {
            return Ok(link);
        }
    }
    Ok(&[])
}

fn prepare(context: BuildContext, recipe: &Recipe, flags: &[String], folder: &Path) -> Result<()> {
    let mut files: Vec<SourceFile> =
        recipe.files.iter().map(|(name, text)| SourceFile::new(name, text.as_str())).collect();
    if context.language.family == Family::Java {
        files.push(SourceFile::new("Warm.java", WARM_JAVA));
    }
    let values =
        context.toolchain.values.clone().with("speedup", folder.display()).with_list("flags", flags.to_vec());
    let earlier_steps = Boost { readable: vec![folder.to_owned()], ..Boost::default() };
    for step in &recipe.steps {
        if !context
            .run(values.command(step), &std::mem::take(&mut files), &earlier_steps, folder)?
            .succeeded()
        {
            return Ok(());
        }
    }
    if context.language.family == Family::Go {
        make_read_only_go_cache(&folder.join(".cache/go-build"))?;
    }
    atomic::write(&folder.join(READY), "")
}

/// Go gives up if it cannot make its 256 folders, or note when it last trimmed them.
fn make_read_only_go_cache(cache: &Path) -> std::io::Result<()> {
    (0..=u8::MAX).try_for_each(|byte| fs::create_dir_all(cache.join(format!("{byte:02x}"))))?;
    let note = cache.join("trim.txt");
    if note.exists() {
        fs::remove_file(&note)?;
    }
    std::os::unix::fs::symlink("/proc/self/cwd/minos.tmp/trim.txt", note)
}
