//! Names the files that students send in place of a program.

use super::SourceFile;
use super::table::extension_of;
use crate::files::archive;

const EXECUTABLES: [&[u8]; 5] = [b"\x7fELF", b"MZ\x90\0", b"MZx\0", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"];

const SIGNATURES: [(&[u8], &str); 10] = [
    (b"%PDF-", "a PDF"),
    (b"\xd0\xcf\x11\xe0", "a Word or other Office file"),
    (b"{\\rtf", "a rich text (RTF) document"),
    (b"\x89PNG", "a picture"),
    (b"\xff\xd8\xff", "a picture"),
    (b"GIF8", "a picture"),
    (b"Rar!\x1a", "a RAR archive, and only zip and tar are unpacked"),
    (b"7z\xbc\xaf", "a 7-Zip archive, and only zip and tar are unpacked"),
    (b"\x1f\x8b", "compressed, but not named .tar.gz"),
    (b"\xfd7zXZ", "compressed, but not named .tar.xz"),
];

pub fn is_executable(bytes: &[u8]) -> bool {
    EXECUTABLES.iter().any(|signature| bytes.starts_with(signature))
}

/// What a file is, if it is a zip only in form.
pub fn zipped_document(file: &SourceFile) -> Option<&'static str> {
    if !archive::is_zip(&file.bytes) {
        return None;
    }
    let members = [
        ("word/document.xml", "a Word file"),
        ("[Content_Types].xml", "an Office file"),
        ("META-INF/manifest.xml", "an OpenDocument file"),
        ("Index/Document.iwa", "a Pages document"),
    ];
    let zip = archive::open_zip(std::io::Cursor::new(&file.bytes)).ok();
    let by_member = members
        .iter()
        .find(|(member, _)| zip.as_ref().is_some_and(|zip| zip.index_for_name(member).is_some()));
    by_member.map(|(_, kind)| *kind).or_else(|| by_extension(&file.name))
}

fn by_extension(name: &str) -> Option<&'static str> {
    match extension_of(name)?.to_lowercase().as_str() {
        "doc" | "docx" => Some("a Word file"),
        "pdf" => Some("a PDF"),
        "exe" => Some("an executable"),
        "jar" | "class" => Some("compiled Java, an executable"),
        "pyc" => Some("compiled Python, an executable"),
        "ipynb" => Some("a notebook with no Python code that can be read"),
        "mp4" | "mov" | "mkv" | "avi" | "webm" | "m4v" | "wmv" => Some("a video"),
        _ => None,
    }
}

/// What a file is, if its first bytes or its name show that it is not source code.
pub fn describe(file: &SourceFile) -> Option<&'static str> {
    let by_signature = SIGNATURES.iter().find(|(signature, _)| file.bytes.starts_with(signature));
    by_signature
        .map(|(_, kind)| *kind)
        .or_else(|| zipped_document(file))
        .or_else(|| by_extension(&file.name))
        .or_else(|| is_executable(&file.bytes).then_some("an executable"))
}
