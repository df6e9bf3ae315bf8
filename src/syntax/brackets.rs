//! Where brackets close, and what lies inside them.

use super::token::{Spanned, Token};

pub(crate) fn opens(token: &Token) -> bool {
    matches!(token, Token::Open | Token::OpenList | Token::OpenSet | Token::OpenWindow(_))
}

pub(crate) fn closes(token: &Token) -> bool {
    matches!(token, Token::Close | Token::CloseList | Token::CloseSet)
}

pub(crate) fn ends_operand(token: &Token) -> bool {
    use Token::{Close, CloseList, CloseSet, Duration, Name, Number, Quoted};
    matches!(token, Name(_) | Quoted(_) | Number(_) | Duration(_) | Close | CloseList | CloseSet)
}

/// What lies directly inside a pair of brackets.
#[derive(Clone, Copy, Default)]
pub(super) struct Inside {
    pub close: Option<usize>,
    pub comma: bool,
    pub has_where: bool,
}

pub(super) fn look_inside(tokens: &[Spanned]) -> Vec<Inside> {
    let mut inside = vec![Inside::default(); tokens.len() + 1];
    let mut open = Vec::new();
    let mut in_binder = false;
    for (index, (_, token, _)) in tokens.iter().enumerate() {
        let name_follows = matches!(tokens.get(index + 1), Some((_, Token::Name(_), _)));
        match (token, open.last().copied()) {
            (Token::Open | Token::OpenList | Token::OpenSet, _) => open.push(index),
            (Token::Close | Token::CloseList | Token::CloseSet, Some(start)) => {
                inside[start].close = Some(index);
                open.pop();
            }
            (Token::Forall | Token::Exists, _) => in_binder = true,
            (Token::Name(name), _) if name_follows && (name == "forall" || name == "exists") => in_binder = true,
            (Token::Dot, _) => in_binder = false,
            (Token::Comma, Some(start)) => inside[start].comma |= !in_binder,
            (Token::Name(name), Some(start)) if name == "where" => {
                inside[start].has_where |= ends_operand(&tokens[index - 1].1)
            }
            _ => {}
        }
    }
    inside
}
