//! `include_dir` does not notice new or changed files by itself.

fn main() {
    for embedded in ["problems", "reference", "src/author/templates"] {
        println!("cargo::rerun-if-changed={embedded}");
    }
}
