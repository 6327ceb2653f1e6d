//! The side-by-side page.

use crate::common::Desk;
use crate::programs::{function, program};

/// The marked passages of one side of the first pair, with their classes.
fn marks(page: &str, side: usize) -> Vec<(&str, &str)> {
    let opening = format!("<a id=\"m1-{side}-");
    let marks = page.split(&opening).skip(1).map(|rest| rest.split_once("<mark class=\"").unwrap().1);
    marks.map(|rest| rest.split_once("</mark>").unwrap().0.split_once("\">").unwrap()).collect()
}

#[test]
fn moved_functions_are_marked_and_starter_code_is_grey() {
    let desk = Desk::new();
    desk.write("given.py", function(9, "s"));
    desk.write("class/ana.py", program([9, 5, 1, 2], "a") + "print('only mine')\n");
    desk.write("class/bo.py", program([2, 1, 6, 9], "b"));
    desk.minos(&["similar", "class", "--starter", "given.py"])
        .exits(0)
        .says("ana.py  bo.py")
        .says("similar.html");
    let page = desk.read("similar.html");
    for (side, prefix) in ["a", "b"].iter().enumerate() {
        let class_of = |seed: u64| {
            let middle = function(seed, prefix).lines().skip(3).take(3).collect::<Vec<_>>().join("\n");
            let middle = middle.replace('&', "&#38;").replace('<', "&#60;");
            marks(&page, side)
                .iter()
                .find(|(_, text)| text.contains(&middle))
                .map(|(class, _)| *class == "discounted")
        };
        assert_eq!([1, 2, 9].map(class_of), [Some(false), Some(false), Some(true)]);
        assert!(marks(&page, side).iter().all(|(_, text)| !text.contains("only mine")));
    }
}

#[test]
fn students_text_stays_text() {
    let desk = Desk::new();
    let work = program([1], "a") + "print('</pre><script>alert(1)</script>')";
    desk.write_all(&[("class/<img src=x>\x1b[2J.py", &work), ("class/bo.py", &work)]);
    assert!(!desk.minos(&["similar", "class"]).exits(0).stdout.contains('\x1b'));
    let page = desk.read("similar.html");
    assert!(page.contains("alert(1)") && !page.contains("<script") && !page.contains("<img"));
}

#[test]
fn only_its_own_page_is_replaced() {
    let desk = Desk::new();
    desk.write_all(&[("class/ana.py", "print(1)"), ("notes.html", "mine")]);
    desk.minos(&["similar", "class", "--json"]).exits(0);
    assert!(!desk.path("similar.html").exists());
    desk.minos(&["similar", "class"]).exits(0);
    desk.minos(&["similar", "class"]).exits(0);
    desk.minos(&["similar", "class", "--out", "notes.html"]).exits(2).says("name another file");
    assert_eq!(desk.read("notes.html"), "mine");
}
