//! What the pages point to exists.

use std::collections::BTreeSet;
use std::path::Path;

use crate::common::{Desk, repository};
use crate::page;

/// Flags of cargo, compilers and other tools that the pages name.
const FOREIGN: [&str; 16] = [
    "bench",
    "bin",
    "binary",
    "config",
    "create-home",
    "git",
    "home-dir",
    "ignored",
    "locked",
    "now",
    "open",
    "path",
    "release",
    "system",
    "test",
    "unshare-all",
];

fn anchor(heading: &str) -> String {
    let kept = heading.chars().filter(|&letter| letter.is_alphanumeric() || " -_".contains(letter));
    kept.collect::<String>().to_lowercase().replace(' ', "-")
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    for page in page::all() {
        let links = page::sections(&page).into_iter().flat_map(|section| section.links);
        for link in links.filter(|link| !link.contains("://")) {
            let (file, heading) = link.split_once('#').unwrap_or((&link, ""));
            let target =
                if file.is_empty() { page.clone().into() } else { Path::new(&page).with_file_name(file) };
            assert!(repository().join(&target).exists(), "{page}: {link}");
            let has_heading =
                || page::sections(target.to_str().unwrap()).iter().any(|it| anchor(&it.heading) == heading);
            assert!(heading.is_empty() || has_heading(), "{page}: {link}");
        }
    }
}

#[test]
fn the_readme_lists_every_page() {
    let readme = page::text("README.md");
    for page in page::all().iter().filter(|page| page.starts_with("docs/")) {
        assert!(readme.contains(&format!("({page})")), "{page}");
    }
}

fn flags_in(text: &str) -> BTreeSet<String> {
    let words = text.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '-');
    let names = words.filter_map(|word| word.strip_prefix("--"));
    names.filter(|name| name.starts_with(char::is_alphabetic)).map(str::to_owned).collect()
}

#[test]
fn the_pages_name_every_flag_and_no_other() {
    let real = flags_in(&Desk::new().minos(&["completions", "bash"]).exits(0).stdout);
    let mut named = flags_in(&page::all().iter().map(|page| page::text(page)).collect::<String>());
    named.retain(|flag| real.contains(flag) || !FOREIGN.contains(&flag.as_str()));
    assert_eq!(named.symmetric_difference(&real).collect::<Vec<_>>(), [""; 0]);
}
