//! A Jupyter notebook's code cells, as one Python source.

use serde_json::Value;

use crate::language::{Family, SourceFile, lexer};

/// Cell magics after which the cell is still Python.
const PYTHON_MAGICS: [&str; 6] = ["time", "timeit", "capture", "writefile", "file", "prun"];

/// `None` unless the file is a notebook with Python code.
pub fn python(file: &SourceFile) -> Option<String> {
    file.name.to_lowercase().ends_with(".ipynb").then_some(())?;
    let notebook: Value = serde_json::from_str(&crate::files::text::decode(&file.bytes)).ok()?;
    let metadata = &notebook["metadata"];
    let language = metadata["kernelspec"]["language"].as_str().or(metadata["language_info"]["name"].as_str());
    language.is_none_or(|name| name.to_lowercase().starts_with("python")).then_some(())?;
    let cells = notebook["cells"].as_array()?.iter().filter(|cell| cell["cell_type"] == "code");
    let code: String = cells.map(|cell| without_magics(&text_of(&cell["source"]))).collect();
    (!code.trim().is_empty()).then_some(code)
}

/// The format allows a string or a list of lines.
fn text_of(source: &Value) -> String {
    let lines = source.as_array().map_or(std::slice::from_ref(source), Vec::as_slice);
    lines.iter().filter_map(Value::as_str).collect()
}

/// IPython's own commands, such as `%matplotlib inline` and `!pip list`, are left as comments.
fn without_magics(cell: &str) -> String {
    let magic = cell.trim_start().strip_prefix("%%").and_then(|rest| rest.split_whitespace().next());
    if magic.is_some_and(|magic| !PYTHON_MAGICS.contains(&magic)) {
        return cell.lines().map(|line| format!("# {line}\n")).collect();
    }
    let (mut python, mut open_brackets, mut goes_on) = (String::new(), 0_usize, false);
    for (line, code) in cell.lines().zip(lexer::code_only(cell, Family::Python).lines()) {
        let (indent, statement) = line.split_at(line.len() - line.trim_start().len());
        if open_brackets > 0 || goes_on || !code.trim_start().starts_with(['%', '!']) {
            open_brackets += code.matches(['(', '[', '{']).count();
            open_brackets = open_brackets.saturating_sub(code.matches([')', ']', '}']).count());
            goes_on = code.ends_with('\\');
            python += line;
        } else if let Some(timed) = statement.strip_prefix("%time ") {
            python += &format!("{indent}{}", timed.trim_start());
        } else {
            python += &format!("{indent}pass  # {statement}");
        }
        python.push('\n');
    }
    python + "\n"
}
