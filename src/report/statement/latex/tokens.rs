//! LaTeX as tokens, with comments gone and verbatim text kept whole.

const VERBATIM: [&str; 5] = ["verbatim", "verbatim*", "Verbatim", "lstlisting", "minted"];
const NAME_LIMIT: usize = 40;

#[derive(Clone, Debug, PartialEq)]
pub enum Token {
    /// Without its backslash.
    Command(String),
    Begin(String),
    End(String),
    Open,
    Close,
    Char(char),
    Paragraph,
    Verbatim {
        text: String,
        block: bool,
    },
}

impl Token {
    /// Roughly its length in the source.
    pub fn weight(&self) -> usize {
        match self {
            Self::Command(text) | Self::Begin(text) | Self::End(text) | Self::Verbatim { text, .. } => {
                text.len() + 1
            }
            _ => 1,
        }
    }
}

pub fn tokenise(mut source: &str) -> Vec<Token> {
    let mut tokens = Vec::new();
    while let Some(first) = source.chars().next() {
        source = &source[first.len_utf8()..];
        match first {
            '\\' => command(&mut source, &mut tokens),
            '{' => tokens.push(Token::Open),
            '}' => tokens.push(Token::Close),
            '%' => {
                take_until(&mut source, "\n");
                source = source.trim_start_matches([' ', '\t']);
                tokens.extend(source.starts_with('\n').then_some(Token::Paragraph));
            }
            '\n' if source.trim_start_matches([' ', '\t']).starts_with('\n') => {
                source = source.trim_start();
                tokens.push(Token::Paragraph);
            }
            other => tokens.push(Token::Char(other)),
        }
    }
    tokens
}

fn command(source: &mut &str, tokens: &mut Vec<Token>) {
    let letters = source.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(source.len());
    let name;
    (name, *source) = source.split_at(letters.max(source.chars().next().map_or(0, char::len_utf8)));
    match name {
        "begin" | "end" if let Some(environment) = environment_name(source) => {
            tokens.push(match name {
                "end" => Token::End(environment),
                _ if VERBATIM.contains(&environment.as_str()) => verbatim_block(source, &environment),
                _ => Token::Begin(environment),
            });
        }
        "verb" | "lstinline" => {
            let mut characters = source.trim_start_matches('*').chars();
            let close = characters.next().map_or(' ', |open| if open == '{' { '}' } else { open });
            *source = characters.as_str();
            tokens
                .push(Token::Verbatim { text: take_until(source, &close.to_string()).into(), block: false });
        }
        // An address may hold `%`, `~` and `#`.
        "url" | "href" if source.starts_with('{') => {
            let text = take_until(source, "}")[1..].replace('\\', "");
            tokens.extend([Token::Command(name.into()), Token::Verbatim { text, block: false }]);
        }
        _ => tokens.push(Token::Command(name.into())),
    }
}

fn environment_name(source: &mut &str) -> Option<String> {
    let inside = source.trim_start_matches(' ').strip_prefix('{')?;
    let length = inside.bytes().take(NAME_LIMIT).position(|byte| byte == b'}')?;
    *source = &inside[length + 1..];
    Some(inside[..length].to_owned())
}

fn verbatim_block(source: &mut &str, environment: &str) -> Token {
    let body = take_until(source, &format!("\\end{{{environment}}}"));
    let has_options = |line: &str| line.trim().is_empty() || line.starts_with(['[', '{']);
    let text = body.split_once('\n').filter(|(first, _)| has_options(first)).map_or(body, |(_, rest)| rest);
    Token::Verbatim { text: text.trim_end().into(), block: true }
}

/// What comes before `end`, or all that is left.
fn take_until<'a>(source: &mut &'a str, end: &str) -> &'a str {
    let taken;
    (taken, *source) = source.split_once(end).unwrap_or((source, ""));
    taken
}

/// The tokens as LaTeX again.
pub fn source_of(tokens: &[Token]) -> String {
    let mut source = String::new();
    for (index, token) in tokens.iter().enumerate() {
        match token {
            Token::Command(name) => {
                let runs_on = matches!(tokens.get(index + 1), Some(Token::Char(c)) if c.is_ascii_alphabetic())
                    && name.starts_with(char::is_alphabetic);
                source.extend(["\\", name, if runs_on { " " } else { "" }]);
            }
            Token::Begin(name) => source.extend(["\\begin{", name, "}"]),
            Token::End(name) => source.extend(["\\end{", name, "}"]),
            Token::Open => source.push('{'),
            Token::Close => source.push('}'),
            Token::Char(character) => source.push(*character),
            Token::Paragraph => source.push_str("\n\n"),
            Token::Verbatim { text, .. } => source.extend(["\\texttt{", text, "}"]),
        }
    }
    source
}
