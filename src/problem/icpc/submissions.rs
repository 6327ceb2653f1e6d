//! The jury's submissions, and what each version of the format demands of them.

use std::path::Path;

use anyhow::{Context, Result, bail};
use globset::{GlobBuilder, GlobMatcher};
use serde_json::{Value, json};

use super::data::Folder;
use super::yaml::{self, Map};
use crate::files::{self, KIB};
use crate::problem::{Demand, JuryProgram, Problem, Rule, Solution, Verdict};

const SPEC: &str = "submissions.yaml";
const REMARKS: [&str; 3] = ["authors", "author", "model_solution"];
/// The least difference between two scores.
const CRUMB: f64 = 1e-6;

pub fn read(
    root: &Path,
    problem: &Problem,
    data: &Folder,
    legacy: bool,
    scoring: bool,
) -> Result<Vec<Solution>> {
    let folder = root.join("submissions");
    let expectations = if legacy { Map::default() } else { with_defaults(Map::read(&folder.join(SPEC))?)? };
    let mut solutions = Vec::new();
    for labelled in files::children(&folder)?.into_iter().filter(|path| path.is_dir()) {
        for path in files::children(&labelled)? {
            let mut solution = unlabelled(&folder, &path)?;
            // 2025-09 dropped this label, but its drafts have it.
            if legacy || solution.label == "partially_accepted" {
                label_by_folder(&mut solution, problem, data, scoring);
            }
            expect(&mut solution, &expectations, problem)
                .with_context(|| folder.join(SPEC).display().to_string())?;
            if solution.rules.is_empty() {
                solution.rules.extend(domjudge_label(&path)?.map(Rule::from));
            }
            solutions.push(solution);
        }
    }
    Ok(solutions)
}

fn unlabelled(folder: &Path, path: &Path) -> Result<Solution> {
    let name = files::relative(path, folder);
    let label = name.split('/').next().unwrap_or_default().to_owned();
    let start = if path.is_file() { files::read_start(path, 80)? } else { Vec::new() };
    let first_line = String::from_utf8_lossy(&start).lines().next().unwrap_or_default().to_owned();
    let language =
        (first_line.starts_with("#!") && first_line.contains("python2")).then(|| "python2".to_owned());
    let program = JuryProgram { language, ..JuryProgram::at(path.to_owned()) };
    Ok(Solution { name, label, program, rules: Vec::new(), settled_by: None, timed_tests: Vec::new() })
}

/// The format has four verdicts. Running out of memory is a crash there, and
/// a flood of output, which other judges let run on, may end as any failure.
fn verdicts(codes: &[impl AsRef<str>]) -> Result<Vec<Verdict>> {
    let mut verdicts = Vec::new();
    for code in codes {
        verdicts.extend(match code.as_ref() {
            "AC" => &[Verdict::Ac][..],
            "WA" => &[Verdict::Wa, Verdict::Ole],
            "TLE" => &[Verdict::Tle, Verdict::Ole],
            "RTE" => &[Verdict::Rte, Verdict::Mle, Verdict::Ole],
            other => bail!("`{other}` is not a verdict; write AC, WA, TLE or RTE"),
        });
    }
    verdicts.sort();
    verdicts.dedup();
    Ok(verdicts)
}

fn label_by_folder(solution: &mut Solution, problem: &Problem, data: &Folder, scoring: bool) {
    use Verdict::{Ac, Mle, Ole, Rte, Tle, Wa};
    let (demands, settled_by) = match solution.label.as_str() {
        // Less than the full score is only a warning, as in problemtools.
        "accepted" if scoring && problem.max_score() > 0.0 => {
            (vec![Demand::Score(None, CRUMB..=f64::INFINITY)], None)
        }
        "accepted" => (vec![Demand::First(vec![Ac])], None),
        "wrong_answer" => (vec![Demand::Only(vec![Ac, Wa, Ole]), Demand::Any(vec![Wa, Ole])], Some(Wa)),
        "time_limit_exceeded" => {
            (vec![Demand::Only(vec![Ac, Wa, Tle, Ole]), Demand::Any(vec![Tle, Ole])], Some(Tle))
        }
        "run_time_error" => (vec![Demand::Any(vec![Rte, Mle, Ole])], Some(Rte)),
        "partially_accepted" => {
            let always_accepts = data.any(&|folder| folder.settings.grader.has("always_accept"));
            (
                vec![Demand::Score(
                    None,
                    if always_accepts { 0.0 } else { CRUMB }..=problem.max_score() - CRUMB,
                )],
                None,
            )
        }
        _ => return,
    };
    let counts =
        |index: &usize| !(data.settings.grader.has("ignore_sample") && problem.tests[*index].is_sample());
    let tests: Vec<usize> = (0..problem.tests.len()).filter(counts).collect();
    if solution.is_accepted() {
        solution.timed_tests.clone_from(&tests);
    }
    solution.settled_by = settled_by;
    let tests = solution.is_accepted().then_some(tests);
    solution.rules = demands.into_iter().map(|demand| Rule { tests: tests.clone(), demand }).collect();
}

/// What the package says of a standard folder replaces the default, key by key.
fn with_defaults(mut expectations: Map) -> Result<Map> {
    let defaults = json!({
        "accepted": {"permitted": ["AC"]},
        "rejected": {"required": ["RTE", "TLE", "WA"]},
        "wrong_answer": {"permitted": ["AC", "WA"], "required": ["WA"]},
        "time_limit_exceeded": {"permitted": ["AC", "TLE"], "required": ["TLE"]},
        "run_time_error": {"permitted": ["AC", "RTE"], "required": ["RTE"]},
        "brute_force": {"permitted": ["AC", "RTE", "TLE"], "required": ["RTE", "TLE"]},
    });
    for (folder, usual) in Map::of(defaults)?.0 {
        let joined = Map::of(usual)?.0.into_iter().chain(expectations.map(&folder)?.0);
        expectations.0.insert(folder, Value::Object(joined.collect()));
    }
    Ok(expectations)
}

fn expect(solution: &mut Solution, expectations: &Map, problem: &Problem) -> Result<()> {
    for (pattern, keys) in &expectations.0 {
        if !covers(&glob(pattern)?, &solution.name) {
            continue;
        }
        let mut keys = Map::of(keys.clone())?;
        let program = &mut solution.program;
        program.language =
            keys.take::<String>("language")?.map(|code| super::language(&code)).or(program.language.take());
        program.entry = keys.take("entrypoint")?.or(program.entry.take());
        demand(solution, &mut keys, (0..problem.tests.len()).collect(), None)?;
        for (pattern, keys) in keys.0.into_iter().filter(|(key, _)| !REMARKS.contains(&key.as_str())) {
            let (glob, mut keys) = (glob(&pattern)?, Map::of(keys).with_context(|| format!("`{pattern}`"))?);
            let tests = (0..problem.tests.len()).filter(|&index| covers(&glob, &problem.tests[index].name));
            demand(solution, &mut keys, tests.collect(), Some(pattern))?;
            keys.finish(&[])?;
        }
    }
    Ok(())
}

fn demand(solution: &mut Solution, keys: &mut Map, tests: Vec<usize>, group: Option<String>) -> Result<()> {
    let mut permitted = keys.words("permitted").map(|codes| verdicts(&codes)).transpose()?;
    let mut required = keys.words("required").map(|codes| verdicts(&codes)).transpose()?;
    let timing = keys.value("use_for_time_limit").as_ref().map(yaml::scalar);
    match timing.as_deref() {
        Some("lower") => permitted = permitted.or(Some(verdicts(&["AC", "WA", "RTE"])?)),
        Some("upper") => required = required.or(Some(verdicts(&["TLE"])?)),
        _ => {}
    }
    if timing.as_deref() != Some("false") && permitted.as_ref().is_some_and(|it| !it.contains(&Verdict::Tle))
    {
        solution.timed_tests.extend(&tests);
    }
    let score = keys.words("score").map(|ends| {
        let ends: Vec<f64> = ends.iter().filter_map(|end| end.parse().ok()).collect();
        let range = ends.first().zip(ends.last()).map(|(least, most)| least - CRUMB..=most + CRUMB);
        range
            .map(|range| Demand::Score(group, range))
            .context("`score` is not one or two numbers; correct it")
    });
    let message = keys.value("message").map(|text| Demand::Message(yaml::scalar(&text)));
    let demands = [permitted.map(Demand::Only), required.map(Demand::Any), score.transpose()?, message];
    solution
        .rules
        .extend(demands.into_iter().flatten().map(|demand| Rule { tests: Some(tests.clone()), demand }));
    Ok(())
}

fn glob(pattern: &str) -> Result<GlobMatcher> {
    // No name in a package has a space, so one in `{a, b}` is only layout.
    let tight = pattern.trim_end_matches('/').replace(' ', "");
    let glob = GlobBuilder::new(&tight).literal_separator(true).empty_alternates(true).build();
    Ok(glob.with_context(|| format!("`{pattern}` is not a pattern"))?.compile_matcher())
}

/// A pattern covers what it matches, and all below that.
fn covers(glob: &GlobMatcher, name: &str) -> bool {
    Path::new(name).ancestors().any(|path| !path.as_os_str().is_empty() && glob.is_match(path))
}

/// DOMjudge lets a submission outside the standard folders name its verdicts in a comment.
fn domjudge_label(path: &Path) -> Result<Option<Demand>> {
    let source = if path.is_file() { files::read_start(path, 256 * KIB)? } else { Vec::new() };
    let source = String::from_utf8_lossy(&source);
    let Some((_, rest)) = source.split_once("@EXPECTED_RESULTS@:") else { return Ok(None) };
    let names = rest.lines().next().unwrap_or_default().to_uppercase().replace('_', "-");
    let verdicts = |name: &str| -> &[Verdict] {
        match name.split_whitespace().next().unwrap_or_default() {
            "CORRECT" | "ACCEPTED" => &[Verdict::Ac],
            "WRONG-ANSWER" | "NO-OUTPUT" => &[Verdict::Wa],
            "TIMELIMIT" | "TIME-LIMIT-EXCEEDED" => &[Verdict::Tle],
            "RUN-ERROR" | "RUN-TIME-ERROR" => &[Verdict::Rte, Verdict::Mle],
            "OUTPUT-LIMIT" => &[Verdict::Ole],
            "COMPILER-ERROR" => &[Verdict::Ce],
            _ => &[],
        }
    };
    Ok(Some(Demand::First(names.split(',').flat_map(verdicts).copied().collect())))
}
