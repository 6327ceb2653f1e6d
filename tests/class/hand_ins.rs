//! The forms in which work is handed in.

use std::io::Write;

use serde_json::json;

use crate::common::{Desk, SUM_PY};

fn tar(name: &str, bytes: &[u8]) -> Vec<u8> {
    let (mut archive, mut header) = (tar::Builder::new(Vec::new()), tar::Header::new_gnu());
    header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
    header.set_size(bytes.len() as u64);
    header.set_cksum();
    archive.append(&header, bytes).unwrap();
    archive.into_inner().unwrap()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn tars_are_unpacked_under_the_limits_of_zips() {
    let desk = Desk::with_sum();
    let plain = tar("./hw/main.py", SUM_PY.as_bytes());
    desk.write("in/a.tar", &plain);
    desk.write("in/b.tar.gz", gzip(&plain));
    desk.write("c.tar", &plain);
    if !crate::common::lacks("xz") {
        assert!(std::process::Command::new("xz").arg(desk.path("c.tar")).status().unwrap().success());
        assert_eq!(desk.minos(&["judge", "sum", "c.tar.xz", "--json"]).json()["verdict"], "AC");
    }
    desk.write("in/d.tgz", gzip(&tar("../a.py", SUM_PY.as_bytes())));
    desk.write("in/e.tar.gz", gzip(&tar("a.py", &vec![b'\n'; 17 << 20])));
    desk.write("in/f.tar", &plain[..520]);
    desk.grade("in", &[]);
    assert_eq!(desk.totals(), ["a|100", "b|100", "d|", "e|", "f|"]);
    desk.assert_noted("d", "leads out of the archive");
    desk.assert_noted("e", "takes the total past");
}

#[test]
fn a_notebooks_code_cells_are_its_source() {
    let desk = Desk::with_sum();
    let notebook = json!({"nbformat": 4, "metadata": {}, "cells": [
        {"cell_type": "markdown", "source": ["# Sum\n", "print(1)"]},
        {"cell_type": "code", "source": "%matplotlib inline\n!pip list\na, b = map(int, input().split())"},
        {"cell_type": "code", "source": "%%bash\nls -l"},
        {"cell_type": "code", "source": ["%%time\n", "print((a + b)\n", "      % 1000)"]},
    ]});
    desk.write("in/ana.ipynb", notebook.to_string());
    desk.write("in/bo.ipynb", "{");
    desk.grade("in", &[]);
    assert_eq!(desk.totals(), ["ana|100", "bo|"]);
}

#[test]
fn canvas_names_with_a_uuid_still_import_each_other() {
    let desk = Desk::with_sum();
    let uuid = "5d0c7c1e-2a53-4c7e-9f0a-0b1c2d3e4f50";
    desk.write(&format!("in/ana_1_91_main-{uuid}.py"), "import helper\nhelper.add()");
    desk.write(&format!("in/ana_1_92_helper-{uuid}.py"), format!("def add():\n    {SUM_PY}"));
    desk.grade("in", &[]);
    assert_eq!(desk.totals(), ["ana|100"]);
}

#[test]
fn an_assignment_file_that_is_not_utf8_is_refused() {
    let desk = Desk::with_sum();
    desk.write("in/ana.py", SUM_PY);
    desk.write("hw.toml", b"[students.ana]\ncomment = 'Tr\xe8s bien'");
    desk.try_grade("in", &["--assignment", "hw.toml"]).exits(2).says("hw.toml, line 2: is not in UTF-8");
}
