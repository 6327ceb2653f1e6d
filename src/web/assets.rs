//! The styles, scripts and icon, all embedded.

use std::borrow::Cow;
use std::sync::LazyLock;

use axum::extract::Path;
use axum::http::header;
use axum::response::IntoResponse;

use super::failure::Reply;
use crate::contest::Refusal;
use crate::files::cache::Key;
use crate::report;

const STYLES: [&str; 6] = [
    report::highlight::CSS,
    report::BASE_CSS,
    report::failure::CSS,
    report::statement::CSS,
    include_str!("assets/pages.css"),
    include_str!("assets/scoreboard.css"),
];
const SCRIPTS: [&str; 6] = [
    include_str!("assets/live.js"),
    include_str!("assets/forms.js"),
    include_str!("assets/times.js"),
    include_str!("assets/projector.js"),
    include_str!("assets/editor.js"),
    include_str!("assets/page.js"),
];
const LIBRARIES: &str = include_str!("assets/vendor/libraries.js");
const LICENSES: &str = include_str!("assets/vendor/LICENSES");
const ICON: &str = include_str!("assets/icon.svg");

/// Goes into each asset's address, so that browsers can keep it for good.
pub static VERSION: LazyLock<String> = LazyLock::new(|| {
    Key::new().with_all(STYLES).with_all(SCRIPTS).with(LIBRARIES).with(ICON).hex()[..8].to_owned()
});

pub async fn serve(Path(name): Path<String>) -> Reply {
    let (kind, text) = match name.as_str() {
        "minos.css" => ("text/css; charset=utf-8", Cow::from(STYLES.concat())),
        "minos.js" => ("text/javascript; charset=utf-8", SCRIPTS.concat().into()),
        "libraries.js" => ("text/javascript; charset=utf-8", LIBRARIES.into()),
        "LICENSES" => ("text/plain; charset=utf-8", LICENSES.into()),
        "icon.svg" => ("image/svg+xml", ICON.into()),
        _ => return Err(Refusal::Missing("file").into()),
    };
    Ok(([(header::CONTENT_TYPE, kind), (header::CACHE_CONTROL, "max-age=31536000, immutable")], text)
        .into_response())
}
