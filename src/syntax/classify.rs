//! Decides which words are keywords where they stand, and cuts the tokens into statements.
//!
//! Stories use words such as `next`, `state` and `count`, so no word is reserved everywhere.

use super::ast::AggregateOp;
use super::brackets::{Inside, ends_operand, look_inside};
use super::keywords::{FUNCTIONS, INFIXES, PREFIXES, STATEMENTS, TAKE_WINDOWS, TERMS_OR_FUNCTIONS};
use super::token::{Spanned, Token};

fn listed(words: &[&'static str], name: &str) -> Option<&'static str> {
    words.iter().copied().find(|word| *word == name)
}

#[derive(Clone, Copy, PartialEq)]
enum Bracket {
    Formula,
    Rate,
    Arguments,
    /// Of `duration(...)` and the like. A word is a keyword there unless it could be a name in a term.
    TermOrFormula,
    Window,
}

struct Classifier<'a> {
    text: &'a str,
    tokens: &'a [Spanned],
    inside: Vec<Inside>,
    statements: Vec<Vec<Spanned>>,
    brackets: Vec<Bracket>,
    after_operand: bool,
    in_binder: bool,
}

/// The tokens of each statement.
pub(super) fn statements(text: &str, tokens: &[Spanned]) -> Vec<Vec<Spanned>> {
    let mut classifier = Classifier {
        text,
        tokens,
        inside: look_inside(tokens),
        statements: Vec::new(),
        brackets: Vec::new(),
        after_operand: true,
        in_binder: false,
    };
    (0..tokens.len()).for_each(|index| classifier.take(index));
    classifier.statements
}

/// The tokens of a text that is one formula or query, not a file.
pub(super) fn phrase(text: &str, tokens: &[Spanned]) -> Vec<Spanned> {
    let led: Vec<Spanned> = [(0, Token::Colon, 0)].into_iter().chain(tokens.iter().cloned()).collect();
    statements(text, &led).into_iter().flatten().skip(1).collect()
}

impl Classifier<'_> {
    fn peek(&self, index: usize) -> Option<&Token> {
        self.tokens.get(index).map(|(_, token, _)| token)
    }

    fn previous(&self) -> Option<&Token> {
        self.statements.last()?.last().map(|(_, token, _)| token)
    }

    fn in_arguments(&self) -> bool {
        self.brackets.last() == Some(&Bracket::Arguments)
    }

    fn take(&mut self, index: usize) {
        let (start, token, end) = self.tokens[index].clone();
        if self.joins_dotted_name(index) {
            return;
        }
        let token = match token {
            Token::Name(name) if self.previous() == Some(&Token::FieldDot) => Token::Name(name),
            Token::Name(name) => self.word(index, name),
            Token::Dot if self.picks_field(index) => Token::FieldDot,
            Token::Open | Token::OpenList | Token::OpenSet => self.open(index, token),
            token => token,
        };
        let closes = matches!(token, Token::Close | Token::CloseList | Token::CloseSet);
        let closes_window = closes && self.brackets.pop() == Some(Bracket::Window);
        self.in_binder = matches!(token, Token::Forall | Token::Exists) || self.in_binder && token != Token::Dot;
        self.after_operand = ends_operand(&token) && !closes_window;
        match self.statements.last_mut() {
            Some(statement) => statement.push((start, token, end)),
            None => self.statements.push(vec![(start, token, end)]),
        }
    }

    /// Whether the dot stands tightly between a bracket and a name, and ends no list of variables.
    fn picks_field(&self, index: usize) -> bool {
        let Some([(_, Token::Close, close), (start, _, end), (next, Token::Name(_) | Token::Quoted(_), _)]) =
            index.checked_sub(1).and_then(|before| self.tokens.get(before..index + 2))
        else {
            return false;
        };
        !self.in_binder && close == start && end == next
    }

    /// Whether the word could be a name in a term: it is called, or no operand follows it.
    fn may_be_name(&self, index: usize) -> bool {
        match self.tokens.get(index + 1) {
            Some((start, Token::Open, _)) => {
                let Inside { close, comma, .. } = self.inside[index + 1];
                let after = close.and_then(|close| self.peek(close + 1));
                let is_window = comma && !matches!(after, Some(Token::Close | Token::Comma));
                *start == self.tokens[index].2 && !is_window
            }
            Some((_, next, _)) => !matches!(
                next,
                Token::Name(_)
                    | Token::Quoted(_)
                    | Token::OpenList
                    | Token::Not
                    | Token::KnownFalse
                    | Token::Forall
                    | Token::Exists
            ),
            None => true,
        }
    }

    /// Makes one name of `player.name` or `position.0`, except where the dot ends a list of variables.
    fn joins_dotted_name(&mut self, index: usize) -> bool {
        let (start, token, end) = &self.tokens[index];
        let is_part = |token: &Token| matches!(token, Token::Name(_) | Token::Number(_));
        let continues = self.tokens.get(index + 1).is_some_and(|(next, part, _)| next == end && is_part(part));
        match self.statements.last_mut().and_then(|statement| statement.last_mut()) {
            Some((_, Token::Name(name), name_end)) if name_end == start && !self.in_binder => {
                let joins = if name.ends_with('.') { is_part(token) } else { *token == Token::Dot && continues };
                if joins {
                    name.push_str(&self.text[*start..*end]);
                    *name_end = *end;
                }
                joins
            }
            _ => false,
        }
    }

    fn starts_statement(&self, index: usize) -> bool {
        let start = self.tokens[index].0;
        let starts_line = self.text[..start].trim_end_matches([' ', '\t']).ends_with('\n');
        let name_follows = match self.peek(index + 1) {
            Some(Token::Name(next)) => listed(INFIXES, next).is_none() && listed(STATEMENTS, next).is_none(),
            next => matches!(next, Some(Token::Quoted(_))),
        };
        // The second case follows a statement that was left unfinished, and lets the rest of the file be checked.
        self.after_operand && self.brackets.is_empty() || starts_line && name_follows
    }

    fn word(&mut self, index: usize, name: String) -> Token {
        if name == "given" && self.after_operand && self.brackets.last() == Some(&Bracket::Rate) {
            return Token::Word("given");
        }
        if let Some(word) = listed(STATEMENTS, &name).filter(|_| self.starts_statement(index)) {
            self.statements.push(Vec::new());
            self.brackets.clear();
            self.in_binder = false;
            return Token::Word(word);
        }
        if self.after_operand {
            return listed(INFIXES, &name).map_or(Token::Name(name), Token::Word);
        }
        let call = (self.peek(index + 1) == Some(&Token::Open)).then(|| self.inside[index + 1]);
        let after_call = call.and_then(|call| self.peek(call.close? + 1));
        let is_label = self.statements.last().is_some_and(|statement| statement.len() == 1 && self.names_itself(index));
        if call.is_some_and(|call| call.has_where)
            && let Some(op) = AggregateOp::named(&name)
        {
            return Token::Aggregate(op);
        }
        match name.as_str() {
            "state" if matches!(after_call, Some(Token::Satisfies | Token::NotSatisfies)) => Token::Word("state"),
            _ if self.brackets.last() == Some(&Bracket::TermOrFormula) && self.may_be_name(index) => Token::Name(name),
            _ if self.in_arguments() || is_label => Token::Name(name),
            "forall" => Token::Forall,
            "exists" => Token::Exists,
            _ => listed(PREFIXES, &name).map_or(Token::Name(name), Token::Word),
        }
    }

    /// Whether the statement's word is followed by the name that it introduces.
    fn names_itself(&self, index: usize) -> bool {
        match self.previous() {
            Some(Token::Word("given")) => matches!(self.peek(index + 1), Some(Token::Colon | Token::Quoted(_))),
            previous => matches!(previous, Some(Token::Word(_))),
        }
    }

    fn open(&mut self, index: usize, token: Token) -> Token {
        let takes_window = match self.previous() {
            Some(Token::Word(word)) => TAKE_WINDOWS.contains(word),
            previous => previous == Some(&Token::LeadsTo),
        };
        if takes_window && (token == Token::OpenList || token == Token::Open && self.inside[index].comma) {
            self.brackets.push(Bracket::Window);
            return Token::OpenWindow(token == Token::OpenList);
        }
        let is_inside_either = self.brackets.last() == Some(&Bracket::TermOrFormula);
        let is_either = match self.previous() {
            _ if token != Token::Open => false,
            Some(Token::Name(name)) => {
                let name = name.as_str();
                TERMS_OR_FUNCTIONS.contains(&name)
                    || self.in_arguments() && matches!(name, "if" | "rate")
                    || is_inside_either && (FUNCTIONS.contains(&name) || PREFIXES.contains(&name))
            }
            previous => is_inside_either && !matches!(previous, Some(Token::Quoted(_) | Token::Aggregate(_))),
        };
        if is_either {
            self.brackets.push(Bracket::TermOrFormula);
            return token;
        }
        let holds_values = match self.previous() {
            _ if token != Token::Open => true,
            Some(Token::Name(name)) => listed(FUNCTIONS, name).is_none() || self.in_arguments(),
            Some(Token::Aggregate(_)) => false,
            previous => matches!(previous, Some(Token::Quoted(_) | Token::Word("read"))) || self.in_arguments(),
        };
        let is_rate = token == Token::Open && matches!(self.previous(), Some(Token::Name(name)) if name == "rate");
        self.brackets.push(match (holds_values, is_rate) {
            (true, _) => Bracket::Arguments,
            (false, true) => Bracket::Rate,
            (false, false) => Bracket::Formula,
        });
        token
    }
}
