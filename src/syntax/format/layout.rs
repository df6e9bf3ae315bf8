//! Where the lines of a statement break: before its loosest operators, and after commas.

use super::spacing::Item;
use crate::syntax::brackets::opens;
use crate::syntax::token::Token;

const WIDTH: usize = 120;
const INDENT: usize = 4;
/// Brackets alone can nest without bound. Further in than this, a line is as long as it comes.
const DEEPEST: usize = 200;
pub(super) const BEFORE_COMMENT: &str = "  ";

/// The places at which a line can break, from the loosest to the tightest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Joint {
    Clause,
    Comma,
    Quantifier,
    LeadsTo,
    Iff,
    Implies,
    Or,
    And,
    Until,
    Comparison,
    Sum,
    Product,
}

#[derive(Debug, Default)]
struct Page {
    text: String,
    column: usize,
    /// That of the line at hand.
    indent: usize,
    is_line_empty: bool,
    has_space_due: bool,
    depth: usize,
}

/// A formula with a description starts on a line of its own, and so does any body but a set that needs several.
pub(super) fn statement(items: &[Item<'_>]) -> String {
    let mut page = Page::default();
    let head = top_level(items).take(4).find(|&at| matches!(items[at].token, Token::Colon | Token::Equal));
    let (head, body) = items.split_at(head.map_or(0, |at| at + 1));
    let is_described = matches!(head, [_, _, description, _] if matches!(description.token, Token::Quoted(_)));
    let is_formula = head.last().is_some_and(|last| *last.token == Token::Colon);
    let is_set = body.first().is_some_and(|first| *first.token == Token::OpenSet);
    let is_long = !head.is_empty() && !is_set && !page.fits(items, 0);
    page.put_all(head, INDENT);
    if is_formula && is_described || is_long {
        page.start_line(body, INDENT);
    }
    page.lay(body, INDENT, 0);
    page.text
}

/// The positions of the items outside all brackets, with the opening brackets.
fn top_level<'i>(items: &'i [Item<'_>]) -> impl Iterator<Item = usize> + 'i {
    let next = |&at: &usize| Some(at + items[at].reach + 1).filter(|next| *next < items.len());
    std::iter::successors((!items.is_empty()).then_some(0), next)
}

fn joint_before(item: &Item<'_>) -> Option<Joint> {
    Some(match item.token {
        _ if !item.follows_operand => return None,
        Token::Word("where" | "for" | "unless" | "at" | "during" | "given") => Joint::Clause,
        Token::LeadsTo => Joint::LeadsTo,
        Token::Iff => Joint::Iff,
        Token::Implies => Joint::Implies,
        Token::Or => Joint::Or,
        Token::And => Joint::And,
        Token::Word("until" | "since") => Joint::Until,
        Token::Equal | Token::Unequal | Token::Less | Token::AtMost | Token::Greater | Token::AtLeast => {
            Joint::Comparison
        }
        Token::Plus | Token::Minus => Joint::Sum,
        Token::Star | Token::Slash => Joint::Product,
        _ => return None,
    })
}

/// The items, cut at each joint of the loosest kind that they have.
fn parts<'i, 'a>(items: &'i [Item<'a>]) -> Option<(Joint, Vec<&'i [Item<'a>]>)> {
    let mut joints: Vec<(Joint, usize)> = Vec::new();
    // A quantifier reaches as far as it can, so the operators after it are its own.
    let (mut in_binder, mut in_body) = (false, false);
    for at in top_level(items) {
        let joint = match items[at].token {
            Token::Forall | Token::Exists => {
                in_binder = true;
                None
            }
            Token::Dot => {
                let is_leading = joints.is_empty() && !in_body;
                (in_binder, in_body) = (false, true);
                is_leading.then_some((Joint::Quantifier, at + 1))
            }
            _ if in_binder => None,
            Token::Comma => {
                in_body = false;
                Some((Joint::Comma, at + 1))
            }
            _ => joint_before(&items[at]).filter(|joint| !in_body || *joint == Joint::Clause).map(|joint| (joint, at)),
        };
        joints.extend(joint.filter(|(_, at)| (1..items.len()).contains(at)));
    }
    let loosest = joints.iter().map(|(joint, _)| *joint).min()?;
    let cuts = joints.iter().filter(|(joint, _)| *joint == loosest).map(|(_, at)| *at);
    let cuts: Vec<usize> = [0].into_iter().chain(cuts).chain([items.len()]).collect();
    Some((loosest, cuts.windows(2).map(|pair| &items[pair[0]..pair[1]]).collect()))
}

/// Whether the part is a law of its own, as each in `(a ->> b) & (forall X. c)`.
fn is_law(part: &[Item<'_>]) -> bool {
    let operand = &part[usize::from(part[0].follows_operand)..];
    let [first, inside @ .., _] = operand else { return false };
    let is_loose = |at: usize| matches!(inside[at].token, Token::LeadsTo | Token::Forall | Token::Implies);
    *first.token == Token::Open && first.reach + 1 == operand.len() && top_level(inside).any(is_loose)
}

fn width(items: &[Item<'_>]) -> usize {
    items.iter().map(|item| item.text.chars().count() + usize::from(item.has_space_before)).sum()
}

impl Page {
    /// Whether the items fit on the rest of this line, and `tail` more characters after them.
    fn fits(&self, items: &[Item<'_>], tail: usize) -> bool {
        let spared = usize::from(self.is_line_empty && items.first().is_some_and(|first| first.has_space_before));
        items.len() <= 2 * WIDTH
            && items.iter().skip(usize::from(self.is_line_empty)).all(|item| item.comments.is_empty())
            && self.column + width(items) + tail - spared <= WIDTH
    }

    /// A line on which these items come next, after their comments.
    fn start_line(&mut self, items: &[Item<'_>], indent: usize) {
        if self.is_line_empty {
            return;
        }
        let margin = format!("\n{:indent$}", "");
        for (comment, has_own_line) in items.first().into_iter().flat_map(|first| &first.comments) {
            self.text += if *has_own_line { &margin } else { BEFORE_COMMENT };
            self.text += comment;
        }
        self.text += &margin;
        (self.column, self.indent, self.is_line_empty) = (indent, indent, true);
    }

    /// Without a break, but for those that comments need.
    fn put_all(&mut self, items: &[Item<'_>], indent: usize) {
        for (at, item) in items.iter().enumerate() {
            if !item.comments.is_empty() {
                self.start_line(&items[at..], indent);
            }
            self.has_space_due |= item.has_space_before;
            if !item.text.is_empty() {
                let space = if std::mem::take(&mut self.has_space_due) && !self.is_line_empty { " " } else { "" };
                self.text.extend([space, item.text]);
                (self.column, self.is_line_empty) = (self.column + space.len() + item.text.chars().count(), false);
            } else if !item.comments.is_empty() {
                self.is_line_empty = true;
            }
        }
    }

    /// Further lines are indented by `indent`, and `tail` characters follow on the last.
    fn lay(&mut self, items: &[Item<'_>], indent: usize, tail: usize) {
        if self.fits(items, tail) || self.depth == DEEPEST {
            return self.put_all(items, indent);
        }
        self.depth += 1;
        match parts(items) {
            Some((joint, parts)) => self.lay_parts(joint, &parts, indent, tail),
            None => self.lay_brackets(items, indent, tail),
        }
        self.depth -= 1;
    }

    fn lay_parts(&mut self, joint: Joint, parts: &[&[Item<'_>]], indent: usize, tail: usize) {
        let is_stacked = joint == Joint::And && parts.iter().any(|part| is_law(part));
        let mut was_broken = false;
        for (position, part) in parts.iter().enumerate() {
            let tail = if position + 1 == parts.len() { tail } else { 0 };
            let stays = match joint {
                _ if position == 0 => true,
                Joint::Quantifier => part[0].comments.is_empty() && self.has_room_for_start(part, indent),
                _ => !is_stacked && !was_broken && self.fits(part, tail),
            };
            if !stays {
                self.start_line(part, indent);
            }
            let start = self.text.len();
            let inner = match joint {
                Joint::Quantifier if stays => indent.max(self.indent + INDENT),
                _ if position == 0 && self.indent < indent && !is_stacked => indent,
                _ => indent + INDENT,
            };
            self.lay(part, inner, tail);
            was_broken = self.text[start..].contains('\n');
        }
    }

    /// Whether the body of a quantifier is better begun here than on a new line.
    fn has_room_for_start(&self, body: &[Item<'_>], indent: usize) -> bool {
        let first = parts(body).map_or(body, |(_, parts)| parts[0]);
        self.fits(first, 0) || indent + width(first) > WIDTH + 1
    }

    /// For one operand: the break goes inside its longest pair of brackets.
    fn lay_brackets(&mut self, items: &[Item<'_>], indent: usize, tail: usize) {
        let is_bracket = |at: &usize| opens(items[*at].token) && !matches!(items[*at].token, Token::OpenWindow(_));
        let operator = usize::from(items[0].follows_operand);
        if operator == 1 && parts(&items[1..]).is_some() {
            self.put_all(&items[..1], indent);
            return self.lay(&items[1..], indent, tail);
        }
        let longest = top_level(items).filter(is_bracket).max_by_key(|&at| items[at].reach);
        let Some(open) = longest.filter(|&at| items[at].reach > 1) else { return self.put_all(items, indent) };
        let (inside, rest) = items[open + 1..].split_at(items[open].reach - 1);
        self.put_all(&items[..=open], indent);
        if *items[open].token == Token::OpenSet || !inside[0].comments.is_empty() {
            let outer = self.indent;
            self.start_line(inside, outer + INDENT);
            self.lay(inside, outer + INDENT, 0);
            self.start_line(rest, outer);
        } else {
            self.lay(inside, indent.max(self.indent + INDENT), tail + width(rest));
        }
        self.put_all(rest, indent);
    }
}
