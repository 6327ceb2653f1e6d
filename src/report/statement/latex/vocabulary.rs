//! The commands that need no logic: symbols, accents, type styles and those that only guide page layout.

pub fn symbol(name: &str) -> Option<&str> {
    Some(match name {
        "%" | "$" | "&" | "#" | "_" | "{" | "}" => name,
        " " | "\n" | "space" | "enspace" | ";" | ":" => " ",
        "," | "thinspace" => "\u{202f}",
        "quad" | "qquad" => "\u{2003}",
        "dots" | "ldots" | "textellipsis" => "…",
        "textbackslash" => "\\",
        "textasciitilde" => "~",
        "textasciicircum" => "^",
        "textunderscore" => "_",
        "textbar" => "|",
        "textless" => "<",
        "textgreater" => ">",
        "textquotesingle" => "'",
        "textquotedbl" => "\"",
        "textendash" => "–",
        "textemdash" => "—",
        "textbullet" => "•",
        "textdegree" => "°",
        "texttimes" => "×",
        "texttrademark" => "™",
        "textregistered" => "®",
        "copyright" | "textcopyright" => "©",
        "pounds" => "£",
        "euro" => "€",
        "S" => "§",
        "aa" => "å",
        "AA" => "Å",
        "ae" => "æ",
        "AE" => "Æ",
        "oe" => "œ",
        "o" => "ø",
        "O" => "Ø",
        "l" => "ł",
        "L" => "Ł",
        "ss" => "ß",
        "i" => "i",
        "LaTeX" | "TeX" => name,
        _ => return None,
    })
}

/// The combining mark that follows the accented letter.
pub fn accent(name: &str) -> Option<char> {
    Some(match name {
        "`" => '\u{300}',
        "'" => '\u{301}',
        "^" => '\u{302}',
        "~" => '\u{303}',
        "=" => '\u{304}',
        "u" => '\u{306}',
        "." => '\u{307}',
        "\"" => '\u{308}',
        "r" => '\u{30a}',
        "H" => '\u{30b}',
        "v" => '\u{30c}',
        "c" => '\u{327}',
        "k" => '\u{328}',
        _ => return None,
    })
}

/// The tag around a command's one argument.
pub fn style(name: &str) -> Option<&'static str> {
    Some(match name {
        "textbf" => "b",
        "emph" | "textit" | "textsl" => "em",
        "texttt" | "t" => "code",
        "underline" | "uline" => "u",
        "sout" => "s",
        "textsuperscript" => "sup",
        "textsubscript" => "sub",
        "text" | "textrm" | "textsf" | "textsc" | "textup" | "textnormal" | "mbox" | "hbox" | "fbox" => {
            "span"
        }
        _ => return None,
    })
}

/// The tag around the rest of the group.
pub fn declaration(name: &str) -> Option<&'static str> {
    Some(match name {
        "bf" | "bfseries" => "b",
        "em" | "it" | "sl" | "itshape" | "slshape" => "em",
        "tt" | "ttfamily" => "code",
        _ => return None,
    })
}

/// The English and Russian headings that Polygon's commands stand for.
pub fn polygon_heading(name: &str) -> Option<[&'static str; 2]> {
    Some(match name {
        "InputFile" => ["Input", "Входные данные"],
        "OutputFile" => ["Output", "Выходные данные"],
        "Interaction" => ["Interaction", "Протокол взаимодействия"],
        "Scoring" => ["Scoring", "Система оценки"],
        "Constraints" => ["Constraints", "Ограничения"],
        "Example" | "Examples" => ["Examples", "Примеры"],
        "Note" | "Notes" => ["Notes", "Примечание"],
        "Explanation" | "Explanations" => ["Explanation", "Пояснение"],
        _ => return None,
    })
}

/// The number of arguments of a command that adds nothing to the text. Those of `\textcolor` and
/// its like leave out the last, which is then read as a plain group.
pub fn ignored(name: &str) -> Option<usize> {
    const BARE: &str = "noindent indent centering raggedright raggedleft relax protect sloppy hfill vfill \
        smallskip medskip bigskip newpage clearpage pagebreak nopagebreak maketitle hline toprule midrule \
        bottomrule tiny scriptsize footnotesize small normalsize large Large LARGE huge Huge rm sf sc \
        rmfamily sffamily scshape normalfont xspace nobreak allowbreak makeatletter makeatother \
        nextsample remainingsamples - / @ !";
    Some(match name {
        "problemname" | "plainproblemname" | "label" | "vspace" | "hspace" | "usepackage"
        | "documentclass" | "pagestyle" | "thispagestyle" | "graphicspath" | "cline" | "color"
        | "textcolor" | "colorbox" | "parbox" | "scalebox" | "raisebox" | "phantom" | "captionsetup"
        | "selectlanguage" => 1,
        "setlength" | "addtolength" | "setcounter" | "resizebox" | "multirow" => 2,
        "definecolor" => 3,
        _ if BARE.split_whitespace().any(|bare| bare == name) => 0,
        _ => return None,
    })
}
