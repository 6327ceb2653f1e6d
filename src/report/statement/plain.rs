//! A statement's tree as text for a terminal: wrapped paragraphs, lists, aligned tables and spelled-out maths.

use unicode_width::UnicodeWidthStr;

use super::tree::Node;

const WIDTH: usize = 80;
const LEAST_WIDTH: usize = 20;
/// A space at which no line breaks.
const GLUE: &str = "\u{a0}";
const CONTAINERS: [&str; 11] =
    ["p", "div", "center", "figure", "figcaption", "article", "aside", "details", "dl", "dt", "hr"];
/// Operators that are written with no space around them.
const TIGHT: &str = "()[]{}|‖⌊⌋⌈⌉⟨⟩!/.′'…⋯\u{2061}";

pub fn text(root: &Node) -> String {
    blocks(root, WIDTH).join("\n\n").replace(GLUE, " ") + "\n"
}

fn blocks(parent: &Node, width: usize) -> Vec<String> {
    let mut blocks = Vec::new();
    let mut paragraph = String::new();
    // Polygon's pages repeat the title and the limits in a header.
    let is_shown = |child: &&Node| parent.class != "problem-statement" || child.class != "header";
    for child in parent.children.iter().filter(is_shown) {
        match block(child, width) {
            Some(block) => blocks.extend([wrap(&std::mem::take(&mut paragraph), width), block]),
            None => paragraph += &inline(child),
        }
    }
    blocks.push(wrap(&paragraph, width));
    blocks.retain(|block| !block.is_empty());
    blocks
}

fn block(node: &Node, width: usize) -> Option<String> {
    let narrower = width.saturating_sub(4).max(LEAST_WIDTH);
    Some(match (node.tag.as_str(), node.class.as_str()) {
        ("h1" | "h2" | "h3" | "h4" | "h5" | "h6", _) | (_, "section-title") => {
            let title = wrap(&inline(node), width);
            format!("{title}\n{}", "-".repeat(title.width().min(width)))
        }
        // Samples are not indented, so that they can be copied.
        ("pre", "sample-input") => format!("Input:\n{}", node.content().trim_end()),
        ("pre", "sample-output") => format!("Output:\n{}", node.content().trim_end()),
        ("pre", _) => indent("    ", typed(node).trim_end()),
        ("ul" | "ol", _) => list(node, narrower),
        ("table", _) => table(node),
        ("blockquote" | "dd", _) => indent("    ", &blocks(node, narrower).join("\n\n")),
        (tag, _) if CONTAINERS.contains(&tag) => blocks(node, width).join("\n\n"),
        _ => return None,
    })
}

fn typed(node: &Node) -> String {
    node.children.iter().map(|child| if child.tag == "br" { "\n".into() } else { child.content() }).collect()
}

fn inline(node: &Node) -> String {
    let inside = || node.children.iter().map(inline).collect::<String>();
    match node.tag.as_str() {
        "" => node.text.replace(['\n', '\t'], " "),
        "br" => "\n".into(),
        "img" if node.text.is_empty() => "[picture]".into(),
        "img" => format!("[picture: {}]", node.text),
        "math" => formula(node).split_whitespace().collect::<Vec<_>>().join(GLUE),
        "sup" => raised(&inside()),
        "sub" => format!("_{}", bracketed(&inside())),
        "p" | "div" | "li" => inside() + " ",
        _ => inside(),
    }
}

fn formula(node: &Node) -> String {
    let parts: Vec<String> = node.children.iter().map(formula).collect();
    match (node.tag.as_str(), parts.as_slice()) {
        ("", _) => node.text.clone(),
        ("mo", _) => operator(&parts.concat()),
        ("mspace", _) => " ".into(),
        ("msup" | "mover", [base, power]) => format!("{}{}", base.trim_end(), raised(power)),
        ("msub" | "munder", [base, index]) => format!("{}_{}", base.trim_end(), bracketed(index)),
        ("msubsup" | "munderover", [base, index, power]) => {
            format!("{}_{}^{} ", base.trim_end(), bracketed(index), bracketed(power))
        }
        ("mfrac", [above, below]) => format!("{}/{}", bracketed(above), bracketed(below)),
        ("msqrt", _) => format!("√{}", bracketed(&parts.concat())),
        ("mroot", [base, degree]) => format!("{}^(1/{degree})", bracketed(base)),
        ("mtable", _) => parts.join("; "),
        ("mtr", _) => parts.join(" "),
        _ => parts.concat(),
    }
    .replace('−', "-")
}

fn operator(sign: &str) -> String {
    match sign {
        "\u{2061}" => String::new(),
        "," | ";" => format!("{sign} "),
        _ if TIGHT.contains(sign) => sign.to_owned(),
        _ => format!(" {sign} "),
    }
}

fn raised(power: &str) -> String {
    match power.trim() {
        mark @ ("′" | "″") => mark.to_owned(),
        "∘" => "°".into(),
        power => format!("^{}", bracketed(power)),
    }
}

fn bracketed(part: &str) -> String {
    let part = part.trim();
    let is_one_term = part.trim_start_matches('-').chars().all(char::is_alphanumeric) || part.width() == 1;
    if is_one_term { part.to_owned() } else { format!("({part})") }
}

fn list(node: &Node, width: usize) -> String {
    let items = node.children.iter().filter(|child| child.tag == "li").zip(1..).map(|(item, number)| {
        let mark = if node.tag == "ol" { format!("{number}. ") } else { "- ".into() };
        let body = indent(&" ".repeat(mark.len()), &blocks(item, width).join("\n"));
        mark + body.trim_start()
    });
    items.collect::<Vec<_>>().join("\n")
}

fn table(node: &Node) -> String {
    let rows = node.children.iter().flat_map(|section| &section.children).filter(|row| row.tag == "tr");
    let cells = |row: &Node| -> Vec<String> {
        let cells = row.children.iter().filter(|cell| !cell.tag.is_empty());
        cells.map(|cell| wrap(&inline(cell).replace('\n', " "), usize::MAX)).collect()
    };
    let rows: Vec<Vec<String>> = rows.map(cells).collect();
    let mut widths = vec![0; rows.iter().map(Vec::len).max().unwrap_or(0)];
    for (column, cell) in rows.iter().flat_map(|row| row.iter().enumerate()) {
        widths[column] = cell.width().clamp(widths[column], WIDTH);
    }
    let line = |row: &Vec<String>| {
        let padded = |(cell, width): (&String, &usize)| {
            format!("{cell}{}  ", " ".repeat(width.saturating_sub(cell.width())))
        };
        format!("  {}", row.iter().zip(&widths).map(padded).collect::<String>()).trim_end().to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}

fn indent(margin: &str, text: &str) -> String {
    text.lines().map(|line| format!("{margin}{line}").trim_end().to_owned()).collect::<Vec<_>>().join("\n")
}

fn wrap(text: &str, width: usize) -> String {
    let mut lines = Vec::new();
    for typed_line in text.trim().lines() {
        let mut line = String::new();
        let mut used = 0;
        for word in typed_line.split_ascii_whitespace() {
            if used > 0 && used + word.width() > width {
                lines.push(std::mem::take(&mut line));
                used = 0;
            }
            line.extend([if used > 0 { " " } else { "" }, word]);
            used += word.width() + 1;
        }
        lines.push(line);
    }
    lines.join("\n")
}
