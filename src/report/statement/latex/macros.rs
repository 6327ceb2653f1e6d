//! Commands that a statement defines for itself.

use super::cursor::Cursor;
use super::tokens::{Token, source_of};

pub struct Macro {
    parameters: usize,
    /// Where this is set, the first parameter is optional.
    default: Option<Vec<Token>>,
    body: Vec<Token>,
}

impl Macro {
    /// Reads what follows `\def` or `\newcommand`: the new name, and its meaning.
    pub fn read(cursor: &mut Cursor, is_def: bool) -> (String, Self) {
        cursor.eat('*');
        let name = cursor.word().trim_start_matches('\\').to_owned();
        if is_def {
            let pattern = cursor.until(|token| *token == Token::Open);
            let parameters = pattern.iter().filter(|token| **token == Token::Char('#')).count().min(9);
            return (name, Self { parameters, default: None, body: cursor.group().to_vec() });
        }
        let count = cursor.option().and_then(|count| source_of(count).trim().parse::<usize>().ok());
        let default = cursor.option().map(<[Token]>::to_vec);
        (name, Self { parameters: count.unwrap_or(0).min(9), default, body: cursor.argument().to_vec() })
    }

    /// Reads its arguments and gives its body with them filled in, cut off soon after a weight of `most`.
    pub fn expand(&self, cursor: &mut Cursor, most: usize) -> Vec<Token> {
        let mut arguments = Vec::new();
        if let Some(default) = &self.default {
            arguments.push(cursor.option().unwrap_or(default));
        }
        while arguments.len() < self.parameters {
            arguments.push(cursor.argument());
        }
        let mut expanded = Vec::new();
        let mut body = Cursor(&self.body);
        let mut weight = 0;
        while weight <= most
            && let Some(token) = body.take()
        {
            let is_parameter = *token == Token::Char('#');
            let argument = ('1'..='9').zip(&arguments).find(|(digit, _)| is_parameter && body.eat(*digit));
            let part = argument.map_or(std::slice::from_ref(token), |(_, argument)| argument);
            weight += part.iter().map(Token::weight).sum::<usize>();
            expanded.extend_from_slice(part);
        }
        expanded
    }
}
