//! The list of contests.

use std::sync::Arc;

use askama::Template;

use super::{Frame, page, shown};
use crate::contest::Config;
use crate::web::failure::Reply;
use crate::web::visitor::Visitor;

#[derive(Template)]
#[template(path = "web/templates/contests.html")]
struct List {
    frame: Frame,
    sections: [(&'static str, Vec<Arc<Config>>); 3],
}

pub fn list(visitor: &Visitor) -> Reply {
    let (ended, rest): (Vec<_>, Vec<_>) =
        visitor.site().contests.all().into_iter().partition(|it| it.is_over());
    let (running, mut coming): (Vec<_>, Vec<_>) = rest.into_iter().partition(|it| it.schedule.has_started());
    coming.reverse();
    page(&List {
        frame: Frame::new(visitor, "Contests"),
        sections: [("Running", running), ("Coming", coming), ("Ended", ended)],
    })
}
