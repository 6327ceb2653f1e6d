//! Reads a Polygon package, whose programs use testlib.

mod testset;
mod xml;

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};

use super::package::unsupported;
use super::{
    Checker, Demand, JuryProgram, Kind, Limits, Problem, Protocol, Solution, Statement, StatementFormat,
    TimeLimit, Verdict,
};
use crate::files::{self, MIB, archive, text};

pub const SPEC: &str = "problem.xml";
/// Polygon states no limit on output, and its tests are often larger than ICPC ones.
const OUTPUT_LIMIT: u64 = 256 * MIB;
const TYPESETTING: [&str; 3] = [".sty", ".tex", ".ftl"];

pub fn read(root: &Path) -> Result<Problem> {
    let path = root.join(SPEC);
    let descriptor: xml::Descriptor = quick_xml::de::from_str(&text::read(&path, 16 * MIB)?)
        .map_err(|cause| anyhow!("{}: {cause}; download the package again", path.display()))?;
    Package::new(root, &descriptor).and_then(|package| package.problem()).context(path.display().to_string())
}

struct Package<'a> {
    root: &'a Path,
    descriptor: &'a xml::Descriptor,
    /// Built with each of the jury's programs.
    resources: Vec<PathBuf>,
    /// An older testlib takes `--group` for the name of a report.
    checker_takes_group: bool,
}

impl<'a> Package<'a> {
    fn new(root: &'a Path, descriptor: &'a xml::Descriptor) -> Result<Self> {
        if let Some(feature) = missing_feature(descriptor) {
            return Err(unsupported(feature));
        }
        let mut package = Self { root, descriptor, resources: Vec::new(), checker_takes_group: false };
        for resource in &descriptor.files.resources.items {
            let path = package.path(&resource.path)?;
            let is_for_solutions_alone =
                !resource.assets.items.is_empty() && resource.assets.items.iter().all(is_solution);
            if path.exists()
                && !is_for_solutions_alone
                && !TYPESETTING.iter().any(|extension| resource.path.ends_with(extension))
            {
                package.resources.push(path);
            }
        }
        let testlib = package.resources.iter().find(|path| path.ends_with("testlib.h"));
        let testlib = testlib.filter(|path| super::package::ensure_inside(root, path).is_ok());
        package.checker_takes_group = testlib.map_or(Ok(true), |path| {
            text::read(path, 16 * MIB).map(|code| code.contains("checker.setGroup"))
        })?;
        Ok(package)
    }

    fn problem(&self) -> Result<Problem> {
        let xml::Descriptor { judging, assets, names, .. } = self.descriptor;
        let testset =
            judging.testsets.iter().find(|testset| testset.name == "tests").or(judging.testsets.first());
        let testset = testset.context("has no testset; download the package again")?;
        let limits = Limits {
            time: TimeLimit::Given(Duration::from_millis(testset.time_limit)),
            memory: testset.memory_limit,
            output: OUTPUT_LIMIT,
            time_multipliers: false,
            tool_time: Duration::from_secs(60),
            ..Limits::default()
        };
        let interactor = assets.interactor.as_ref().map(|program| self.tool(program)).transpose()?;
        let name = names.items.iter().find(|name| name.language == "english").or(names.items.first());
        let validators = assets.validator.iter().chain(&assets.validators.items);
        let main = assets.solutions.items.iter().find(|solution| solution.tag == "main");
        let mut problem = Problem {
            title: name.map(|name| name.value.clone()).unwrap_or_default(),
            statements: self.statements()?,
            limits: limits.checked()?,
            checker: match &assets.checker {
                Some(checker) => Checker::Program(self.tool(checker)?),
                None if interactor.is_some() => Checker::Interactor,
                None => return Err(anyhow!("names no checker; add one under <assets>")),
            },
            interactor,
            validators: validators.map(|validator| self.tool(validator)).collect::<Result<_>>()?,
            solver: main.map(|main| self.program(main)).transpose()?,
            solutions: assets
                .solutions
                .items
                .iter()
                .map(|solution| self.solution(solution))
                .collect::<Result<_>>()?,
            ..Problem::default()
        };
        // An interactor's own input and output are the named files, and the program talks to it as usual.
        let [input, output] = [&judging.input_file, &judging.output_file]
            .map(|name| Some(name.clone()).filter(|name| !matches!(&**name, "" | "stdin" | "stdout")));
        if (input.is_some() || output.is_some()) && problem.interactor.is_none() {
            input.iter().chain(&output).try_for_each(|name| self.path(name).map(drop))?;
            problem.kind = Kind::Files { input, output };
        }
        for resource in
            self.descriptor.files.resources.items.iter().filter(|it| it.assets.items.iter().any(is_solution))
        {
            for language in languages_of(&resource.for_types) {
                problem.provided.entry(language).or_default().push(self.path(&resource.path)?);
            }
        }
        testset::add_tests(&mut problem, self, testset)?;
        Ok(problem)
    }

    fn path(&self, name: &str) -> Result<PathBuf> {
        let inside = archive::safe_name(name).ok();
        Ok(self
            .root
            .join(inside.with_context(|| format!("`{name}` is a path that leaves the package; correct it"))?))
    }

    fn program(&self, program: &xml::SourceEntry) -> Result<JuryProgram> {
        let language = match program.source.kind.split('.').collect::<Vec<_>>()[..] {
            ["python", "2" | "pypy2"] => Some("python2"),
            ["python", dialect] if dialect.starts_with("pypy") => Some("pypy"),
            ["cpp", ..] => Some("cpp"),
            _ => None,
        };
        Ok(JuryProgram {
            language: language.map(str::to_owned),
            ..JuryProgram::at(self.path(&program.source.path)?)
        })
    }

    fn tool(&self, program: &xml::SourceEntry) -> Result<JuryProgram> {
        Ok(JuryProgram {
            resources: self.resources.clone(),
            protocol: Protocol::Testlib,
            ..self.program(program)?
        })
    }

    /// The generator that a test's command starts with.
    fn generator(&self, name: &str) -> Result<JuryProgram> {
        let name = Path::new(name).file_stem();
        let executables = &self.descriptor.files.executables.items;
        let found = executables.iter().find(|program| Path::new(&program.source.path).file_stem() == name);
        self.tool(found.context("its generator is not among the executables; download a full package")?)
    }

    fn solution(&self, solution: &xml::SourceEntry) -> Result<Solution> {
        use Verdict::{Ac, Mle, Ole, Rte, Tle, Wa};
        let verdicts: &[Verdict] = match solution.tag.as_str() {
            "main" | "accepted" => &[Ac],
            "wrong-answer" | "presentation-error" => &[Wa],
            "time-limit-exceeded" => &[Tle],
            "time-limit-exceeded-or-accepted" => &[Tle, Ac],
            "time-limit-exceeded-or-memory-limit-exceeded" => &[Tle, Mle],
            "memory-limit-exceeded" => &[Mle],
            "rejected" | "failed" => &[Wa, Tle, Mle, Ole, Rte],
            _ => &[],
        };
        let label =
            if solution.tag == "main" { "accepted".to_owned() } else { solution.tag.replace('-', "_") };
        let program = self.program(solution)?;
        Ok(Solution {
            name: format!("{label}/{}", files::name_of(&program.path)),
            label,
            program,
            rules: Vec::from_iter((!verdicts.is_empty()).then(|| Demand::First(verdicts.to_vec()).into())),
            settled_by: None,
            timed_tests: Vec::new(),
        })
    }

    fn statements(&self) -> Result<Vec<Statement>> {
        let mut statements = Vec::new();
        for listed in &self.descriptor.statements.items {
            let found =
                Statement::named("problem", self.path(&listed.path)?).filter(|found| found.path.exists());
            statements
                .extend(found.map(|found| Statement { language: language_tag(&listed.language), ..found }));
        }
        // Polygon's HTML leaves its maths to a script on its own site.
        if statements.iter().any(|statement| statement.format == StatementFormat::Latex) {
            statements.retain(|statement| statement.format != StatementFormat::Html);
        }
        Statement::keep_best(&mut statements);
        Ok(statements)
    }
}

fn is_solution(asset: &xml::Asset) -> bool {
    asset.name == "solution"
}

/// The languages of patterns such as `cpp.*;java.*`.
fn languages_of(for_types: &str) -> std::collections::BTreeSet<String> {
    let language = |pattern: &str| match pattern.trim().split('.').next().unwrap_or_default() {
        "" | "*" => "all".to_owned(),
        "pas" | "delphi" => "pascal".to_owned(),
        name => name.trim_end_matches(|it: char| it == '*' || it.is_ascii_digit()).to_owned(),
    };
    for_types.split([';', ',']).map(language).collect()
}

fn missing_feature(descriptor: &xml::Descriptor) -> Option<&'static str> {
    let xml::Descriptor { judging, assets, .. } = descriptor;
    let features = [
        (judging.run_count.is_some_and(|runs| runs > 1), "Polygon's problems that run twice (`run-count`)"),
        (judging.points_as_percent, "`treat-points-from-checker-as-percent`"),
        (assets.scorer.is_some(), "scorer programs"),
    ];
    features.into_iter().find(|(used, _)| *used).map(|(_, feature)| feature)
}

fn language_tag(name: &str) -> String {
    const TAGS: [(&str, &str); 8] = [
        ("english", "en"),
        ("russian", "ru"),
        ("chinese", "zh"),
        ("spanish", "es"),
        ("portuguese", "pt"),
        ("french", "fr"),
        ("german", "de"),
        ("ukrainian", "uk"),
    ];
    TAGS.iter().find(|(known, _)| *known == name).map_or(name, |(_, tag)| tag).to_owned()
}
