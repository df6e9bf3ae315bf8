//! MonPoly's logs: `@10 approve(ann,1) (bob,2) tick`.

use crate::error::{Code, Diagnostic, NO_POINT, Place, Result};
use crate::read::context::ReadContext;
use crate::read::source::{Input, count_lines};
use crate::term::{Number, Strings, Terms, Value};
use crate::time::Clock;
use crate::trace::{Fact, Facts, Trace};
use logos::Logos;
use std::ops::Range;

#[derive(Logos, Clone, Copy, Debug, PartialEq)]
#[logos(skip r"[ \t\r]+")]
#[logos(skip(r"#[^\n]*", allow_greedy = true))]
enum Token {
    #[token("\n")]
    Newline,
    #[token("@")]
    At,
    #[token(";")]
    End,
    #[token("(")]
    Open,
    #[token(")")]
    Close,
    #[token(",")]
    Comma,
    #[regex(r"[A-Za-z0-9_\[\]/:.!+\-[^\x00-\x7f]]+")]
    Word,
    #[regex(r#""([^"\\]|\\(.|\n))*""#)]
    Quoted,
    Stray,
}

struct Parser<'t> {
    lexer: logos::Lexer<'t, Token>,
    token: Option<Token>,
    line: u64,
    facts: Facts,
    stamps: Vec<Number>,
    args: Vec<Value>,
}

type SyntaxError = (Range<usize>, String);

pub(crate) fn read(input: Input<'_>, context: &ReadContext<'_>) -> Result<Vec<Trace>> {
    if context.statements.iter().any(|options| options.until.is_some() || options.hold.is_some()) {
        let message = "`until` and `hold` are for records, and each event of a MonPoly log has one point";
        return Err(Diagnostic::new(Code::ReadOption, message).in_file(&input.name).into());
    }
    let file = input.name.clone();
    let chunk = input.whole()?;
    let mut faults = context.new_faults();
    let text = chunk.text(&mut faults);
    let mut parser = Parser {
        lexer: Token::lexer(&text),
        token: None,
        line: 1,
        facts: Facts::default(),
        stamps: Vec::new(),
        args: Vec::new(),
    };
    parser.advance();
    while parser.token.is_some() {
        if let Err((span, message)) = parser.point() {
            let fault =
                || Diagnostic::new(Code::Malformed, message).at(Place::within(&file, &text, span.start, span.end));
            let mut hides_points = false;
            while parser.token.is_some_and(|token| token != Token::At) {
                hides_points |= parser.lexer.slice().contains("\n@");
                parser.advance();
            }
            if hides_points {
                faults.push_grave(fault())
            } else {
                faults.push(fault)
            }
            faults.go_on()?;
        }
    }
    let remarks = faults.finish()?;
    let scale = parser.stamps.iter().filter_map(|stamp| stamp.parts()).map(|(_, scale)| scale).max();
    let scale = scale.ok_or_else(|| Diagnostic::new(Code::NoTrace, NO_POINT).in_file(&file))?;
    let ticks: Option<Vec<i128>> = parser
        .stamps
        .iter()
        .map(|stamp| Some(stamp.ticks(scale)).filter(|(_, exact)| *exact).map(|(ticks, _)| ticks))
        .collect();
    let ticks = ticks.ok_or_else(|| {
        Diagnostic::new(Code::Malformed, "the stamps have too many digits to be exact").in_file(&file)
    })?;
    parser.facts.terms.finish_log(Strings::Typed, &Default::default());
    Ok(vec![parser.facts.at_points(&file, Clock::listed(scale, ticks))?.with_remarks(remarks)])
}

impl Parser<'_> {
    fn advance(&mut self) {
        if self.token == Some(Token::Quoted) {
            self.line += count_lines(self.lexer.slice().as_bytes());
        }
        loop {
            self.token = self.lexer.next().map(|token| token.unwrap_or(Token::Stray));
            if self.token != Some(Token::Newline) {
                return;
            }
            self.line += 1;
        }
    }

    fn eat(&mut self, token: Token) -> bool {
        let found = self.token == Some(token);
        if found {
            self.advance();
        }
        found
    }

    fn expected(&self, what: &str) -> SyntaxError {
        let end = self.lexer.source().trim_end().len();
        match self.token {
            Some(_) => (self.lexer.span(), format!("expected {what}")),
            None => (end.saturating_sub(1)..end, format!("expected {what}, but the file ends")),
        }
    }

    fn point(&mut self) -> Result<(), SyntaxError> {
        if !self.eat(Token::At) {
            return Err(self.expected("`@` and a stamp, to open a time point"));
        }
        let stamp = Number::parse(self.lexer.slice())
            .filter(|stamp| stamp.parts().is_some())
            .ok_or_else(|| self.expected("a stamp"))?;
        if let Some(last) = self.stamps.last().filter(|last| stamp < **last) {
            return Err((self.lexer.span(), format!("the stamp falls here, from {last} to {stamp}")));
        }
        self.stamps.push(stamp);
        self.advance();
        while self.token == Some(Token::Word) {
            self.predicate()?;
        }
        while self.eat(Token::End) {}
        Ok(())
    }

    fn predicate(&mut self) -> Result<(), SyntaxError> {
        let name = self.facts.terms.text(self.lexer.slice());
        let mut line = self.line;
        self.advance();
        loop {
            self.args.clear();
            if self.token == Some(Token::Open) {
                line = self.line;
                self.tuple()?;
            }
            let start = Value::from_point(self.stamps.len() as u64 - 1);
            self.facts.add(Fact { name, args: &self.args, truth: true, start, end: Value::MISSING, line });
            if self.token != Some(Token::Open) {
                return Ok(());
            }
        }
    }

    fn tuple(&mut self) -> Result<(), SyntaxError> {
        self.advance();
        while !self.eat(Token::Close) {
            if !self.args.is_empty() && !self.eat(Token::Comma) {
                return Err(self.expected("`,` or `)`"));
            }
            let value =
                value(self.token, self.lexer.slice(), &mut self.facts.terms).ok_or_else(|| self.expected("a value"))?;
            self.args.push(value);
            self.advance();
        }
        Ok(())
    }
}

/// In quotes, a backslash protects the next character and is kept.
fn value(token: Option<Token>, text: &str, terms: &mut Terms) -> Option<Value> {
    match token? {
        Token::Word => Some(terms.text_or_number(text)),
        Token::Quoted => Some(terms.string(&text[1..text.len() - 1])),
        _ => None,
    }
}
