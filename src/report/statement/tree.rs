//! Sanitised HTML read back as a tree. The sanitiser closes every tag, so an XML reader will do.

use anyhow::{Result, ensure};
use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

const DEPTH_LIMIT: usize = 200;
const VOID: [&str; 5] = ["br", "hr", "img", "col", "wbr"];

/// An element, or text where `tag` is empty.
#[derive(Default)]
pub struct Node {
    pub tag: String,
    pub class: String,
    /// For a picture, its description or else its name.
    pub text: String,
    pub children: Vec<Node>,
}

impl Node {
    /// All the text in it, as it stands.
    pub fn content(&self) -> String {
        self.children.iter().fold(self.text.clone(), |text, child| text + &child.content())
    }
}

pub fn parse(html: &str) -> Result<Node> {
    let html = html.replace("&nbsp;", "\u{a0}");
    let mut reader = Reader::from_str(&html);
    reader.config_mut().check_end_names = false;
    let mut root = Node::default();
    fill(&mut root, &mut reader, 0)?;
    Ok(root)
}

fn fill(parent: &mut Node, reader: &mut Reader<&[u8]>, depth: usize) -> Result<()> {
    ensure!(depth <= DEPTH_LIMIT, "the statement nests more than {DEPTH_LIMIT} deep; flatten it");
    loop {
        let text = match reader.read_event()? {
            Event::Start(start) => {
                let mut child = element(&start);
                if !VOID.contains(&child.tag.as_str()) {
                    fill(&mut child, reader, depth + 1)?;
                }
                parent.children.push(child);
                continue;
            }
            Event::Text(text) => text.to_string(),
            Event::GeneralRef(name) => quick_xml::escape::unescape(&format!("&{};", &*name))?.into_owned(),
            Event::End(_) | Event::Eof => return Ok(()),
            _ => continue,
        };
        parent.children.push(Node { text, ..Node::default() });
    }
}

fn element(start: &BytesStart) -> Node {
    let attribute = |name: &str| {
        let value = start.try_get_attribute(name).ok()??.value;
        Some(quick_xml::escape::unescape(&value).ok()?.into_owned()).filter(|value| !value.is_empty())
    };
    let name = || attribute("src").filter(|source| !source.starts_with("data:"));
    Node {
        tag: start.name().as_ref().to_owned(),
        class: attribute("class").unwrap_or_default(),
        text: attribute("alt").or_else(name).unwrap_or_default(),
        children: Vec::new(),
    }
}
