//! What a statement's HTML may hold: text, tables, MathML, links, and pictures from its folder.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::mpsc;

use percent_encoding::percent_decode_str;

use super::folder::Folder;

pub const MATHS_TAGS: &str = "math mi mn mo ms mtext mspace mrow mfrac msqrt mroot mstyle mpadded mphantom msub \
    msup msubsup munder mover munderover mmultiscripts mprescripts mtable mtr mtd semantics";
pub const MATHS_ATTRIBUTES: &str = "display displaystyle scriptlevel mathvariant stretchy symmetric largeop \
    movablelimits minsize maxsize linethickness accent accentunder lspace rspace width height depth";
/// Only classes that `statement.css` styles, so that a statement cannot pose as part of the page.
const CLASSES: &str = "sample-input sample-output source centred illustration caption footnotes \
    footnote-definition problem-statement header section-title sample-test title tex-font-style-tt \
    tex-font-style-bf tex-font-style-it menv-cells-left menv-alignlike cell-left cell-right";

/// The safe HTML, and the pictures that it names.
pub fn clean(
    untrusted: &str,
    folder: &Folder,
    asset_url: &dyn Fn(&str) -> String,
) -> (String, Vec<(String, PathBuf)>) {
    let mut assets = BTreeMap::new();
    let mut addresses = BTreeMap::new();
    for reference in references(untrusted) {
        let picture = folder.picture(&reference);
        let picture = picture.or_else(|| folder.picture(&percent_decode_str(&reference).decode_utf8_lossy()));
        if let Some((name, path)) = picture {
            addresses.insert(reference, asset_url(&name));
            assets.insert(name, path);
        }
    }
    let mut sanitiser = sanitiser();
    sanitiser.attribute_filter(move |_, attribute, value| match attribute {
        "class" => known_classes(value).map(Cow::Owned),
        "href" | "src" if stands_alone(attribute, value) => Some(value.into()),
        "href" | "src" => addresses.get(value).cloned().map(Cow::Owned),
        _ => Some(value.into()),
    });
    (sanitiser.clean(untrusted).to_string().replace("<p></p>", ""), assets.into_iter().collect())
}

/// Every address in the HTML, as the sanitiser's own parser reads it.
fn references(untrusted: &str) -> BTreeSet<String> {
    let (sender, receiver) = mpsc::channel();
    let mut sanitiser = sanitiser();
    sanitiser.attribute_filter(move |_, attribute, value| {
        if matches!(attribute, "href" | "src") {
            sender.send(value.to_owned()).ok();
        }
        None
    });
    sanitiser.clean(untrusted);
    receiver.try_iter().collect()
}

/// A link may lead to the web, but a picture is never fetched from it.
fn stands_alone(attribute: &str, address: &str) -> bool {
    let starts: &[&str] = match attribute {
        "href" => &["https://", "http://", "mailto:"],
        _ => &["data:image/png;", "data:image/jpeg;", "data:image/gif;", "data:image/webp;"],
    };
    starts.iter().any(|start| address.starts_with(start))
}

fn known_classes(classes: &str) -> Option<String> {
    let is_known = |class: &&str| CLASSES.split_whitespace().any(|known| known == *class);
    let known: Vec<&str> = classes.split_whitespace().filter(is_known).collect();
    (!known.is_empty()).then(|| known.join(" "))
}

fn sanitiser() -> ammonia::Builder<'static> {
    let mut sanitiser = ammonia::Builder::default();
    sanitiser
        .add_tags(MATHS_TAGS.split_whitespace().chain(["tfoot"]))
        .rm_tags(["area", "map", "nav", "header", "footer"])
        .add_clean_content_tags(["title", "annotation", "svg", "textarea", "noscript", "iframe"])
        .add_generic_attributes(["class"])
        .url_schemes(["https", "http", "mailto", "data"].into());
    for tag in MATHS_TAGS.split_whitespace() {
        sanitiser.add_tag_attributes(tag, MATHS_ATTRIBUTES.split_whitespace());
    }
    sanitiser
}
