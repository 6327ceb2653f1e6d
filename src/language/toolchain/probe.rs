//! Asks a tool where it really is, and which version.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use serde::Deserialize;

use super::tool::Tool;
use crate::files::{self, GIB, KIB, text};
use crate::sandbox::{End, Limits, Request, Sandbox};

pub const TOOLS: &str = include_str!("tools.toml");
pub const LOCATE_PYTHON: &str = include_str!("../python/locate.py");

/// Never the whole installation: that may be `/usr/local` or a home folder, with anything in it.
/// conda's OpenSSL has its settings there too, and Node does not start if they cannot be read.
const USUAL_PARTS: [&str; 6] = ["bin", "lib", "lib64", "libexec", "include", "ssl/openssl.cnf"];
const USUAL_SELECTORS: [&str; 2] = ["$HOME/.tool-versions", "$HOME/.config/mise/config.toml"];

/// A tool that is there but does not answer, such as a shim with no version behind it.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Broken(String);

/// One entry of `tools.toml`, which explains the fields.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Habits {
    names: Vec<String>,
    locate: Vec<String>,
    after: String,
    join: Option<String>,
    wrapped: Option<String>,
    lists_packages: bool,
    needs_linker: bool,
    version: Option<String>,
    version_line: String,
    parts: Vec<String>,
    selectors: Vec<String>,
}

fn habits_of(program: &Path) -> Result<Habits> {
    #[derive(Deserialize)]
    struct Table {
        tools: Vec<Habits>,
    }
    let name = files::name_of(program);
    // `python3.12` and `x86_64-linux-gnu-g++-14`, but not `gosh`.
    let is_named =
        |known: &String| name.split(['-', '.']).any(|part| part.trim_end_matches(char::is_numeric) == known);
    let known =
        toml::from_str::<Table>(TOOLS)?.tools.into_iter().find(|habits| habits.names.iter().any(is_named));
    Ok(known.unwrap_or_default())
}

pub fn examine(found: &Path) -> Result<Tool> {
    let habits = habits_of(found)?;
    let (located, packages) = locate(found, &habits)?;
    let real = located.canonicalize().map_err(|cause| Broken(format!("{}: {cause}", located.display())))?;
    // One binary may act by the name it is called: `clang++` is a link to `clang`.
    let by_name = files::name_of(&located).contains("++") && !files::name_of(&real).contains("++");
    let program = if by_name { located.clone() } else { real.clone() };
    let folder = real.parent().unwrap_or(&real);
    let home = folder.parent().filter(|_| folder.ends_with("bin")).unwrap_or(folder).to_owned();

    let selectors = habits.selectors.iter().map(String::as_str).chain(USUAL_SELECTORS).filter_map(expand);
    let watched =
        [located, real.clone()].into_iter().chain(selectors).chain(packages.iter().cloned()).collect();
    let packages: Vec<PathBuf> = packages.iter().filter_map(|folder| folder.canonicalize().ok()).collect();
    let mut exposed = installation(&home, &habits);
    exposed.extend([program.clone(), real].into_iter().chain(packages.iter().cloned()));
    let version = version(&program, &habits)?;
    Ok(Tool {
        program,
        home,
        version,
        exposed,
        packages,
        needs_linker: habits.needs_linker,
        watched,
        ..Tool::default()
    })
}

/// The real program, and the folders for its packages.
fn locate(found: &Path, habits: &Habits) -> Result<(PathBuf, Vec<PathBuf>)> {
    if habits.locate.is_empty() {
        let wrapped = |path: &String| found.canonicalize().ok()?.with_file_name(path).canonicalize().ok();
        return Ok((habits.wrapped.as_ref().and_then(wrapped).unwrap_or(found.to_owned()), Vec::new()));
    }
    let arguments = habits.locate.iter().map(|word| if word == "{locate.py}" { LOCATE_PYTHON } else { word });
    let [output, errors] = ask(found, arguments)?.map_err(Broken)?;
    let said = output.lines().chain(errors.lines()).find_map(|line| line.trim().strip_prefix(&habits.after));
    let located = match (said.map(Path::new).filter(|path| path.is_absolute()), &habits.join) {
        (Some(home), Some(within)) => home.join(within),
        (Some(program), None) => program.to_owned(),
        (None, _) => found.to_owned(),
    };
    let packages = output.lines().skip(1).filter(|_| habits.lists_packages).map(PathBuf::from).collect();
    Ok((if located.exists() { located } else { found.to_owned() }, packages))
}

fn version(program: &Path, habits: &Habits) -> Result<String> {
    let name = files::name_of(program);
    let said = match ask(program, [habits.version.as_deref().unwrap_or("--version")])? {
        Ok(said) => said.concat(),
        Err(_) if habits.names.is_empty() => String::new(),
        Err(cause) => return Err(Broken(cause).into()),
    };
    let is_wanted = |line: &&str| line.contains(&habits.version_line) && line.contains(char::is_numeric);
    let line =
        said.lines().filter(|line| !line.contains("Picked up") && !line.contains("warning")).find(is_wanted);
    let line = text::shorten(
        line.unwrap_or(&name).trim().trim_start_matches("info: ").trim_matches(['[', ']']),
        120,
    );
    Ok(if line.contains(' ') || line == name { line } else { format!("{name} {line}") })
}

fn installation(home: &Path, habits: &Habits) -> Vec<PathBuf> {
    let is_personal =
        std::env::home_dir().is_some_and(|user| user.starts_with(home) || user.join(".local") == home);
    let parts = USUAL_PARTS.into_iter().chain(habits.parts.iter().map(String::as_str));
    let parts =
        parts.filter(|part| !is_personal || !matches!(*part, "bin" | "src")).map(|part| home.join(part));
    parts.filter(|path| path.exists()).collect()
}

/// `$NAME/rest`, if the variable is set.
fn expand(path: &str) -> Option<PathBuf> {
    let (variable, rest) = path.strip_prefix('$')?.split_once('/')?;
    Some(Path::new(&std::env::var_os(variable)?).join(rest))
}

/// Runs the user's own tool in the user's environment, which a shim needs, under a time limit.
/// Gives its output and its errors, or why it failed.
fn ask<'a>(
    program: &Path,
    arguments: impl IntoIterator<Item = &'a str>,
) -> Result<Result<[String; 2], String>> {
    let minute = Duration::from_secs(60);
    let variables =
        std::env::vars_os().filter_map(|(name, value)| name.into_string().ok().zip(value.into_string().ok()));
    let outcome = Sandbox::open(true)?.run(&Request {
        argv: [program.into()].into_iter().chain(arguments.into_iter().map(OsString::from)).collect(),
        env: variables.collect(),
        limits: Limits { cpu: minute, wall: minute, memory: 2 * GIB, processes: true, ..Limits::default() },
        ..Request::default()
    })?;
    let said = [text::decode(&outcome.output(64 * KIB)?), text::decode(&outcome.stderr)];
    if outcome.end == End::Exited(0) {
        return Ok(Ok(said));
    }
    let complaint = said.iter().rev().flat_map(|text| text.lines()).find(|line| !line.trim().is_empty());
    Ok(Err(format!(
        "{}: {}",
        program.display(),
        text::printable_line(complaint.unwrap_or("it gave no answer"))
    )))
}
