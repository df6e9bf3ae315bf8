//! On statements of every kind, with any white space and comments between their tokens.

use super::{formatted, layout, spacing};
use crate::syntax::print;
use crate::syntax::tree::SyntaxTree;
use proptest::prelude::*;

/// The text has a space wherever one may stand.
fn formula() -> impl Strategy<Value = String> {
    let leaf = prop_oneof![
        "[a-d]{1,30}\\( (X|_|- 3|t'|\"a #b\"|next) , [e-h]{1,20} \\)",
        "row\\( (a\\.b|'x y') : \\[ 1 , 2\\.5 \\] , 1 <= n < N \\+ 1 \\)",
        "(~ p|q @ first|X in S|agent\\( id : A \\)\\.gold \\* 2 - - 1 >= 5%|state\\( t \\) \\|= p)",
    ];
    leaf.prop_recursive(5, 30, 4, |inner| {
        let prefix = "(!|¬|always|once \\[ 0 , 2h \\)|eventually \\( 1 , \\* \\]|next|forall X , Y : 1 \\.\\. 6 \\.|∃ t > 2 \\.)";
        let infix = "(&|\\||=>|<=>|->>|→ \\[ 0 , 1 \\]|until|since \\[ 0 , N \\])";
        prop_oneof![
            (prefix, inner.clone()).prop_map(|(prefix, body)| format!("( {prefix} {body} )")),
            (inner.clone(), infix, inner.clone()).prop_map(|(left, infix, right)| format!("( {left} {infix} {right} )")),
            prop::collection::vec(inner.clone(), 2..5).prop_map(|parts| parts.join(" & ")),
            inner.clone().prop_map(|body| format!("sum( W for A , W where {body} ) > duration( once {body} )")),
            inner.prop_map(|body| format!("∀ x : S [ {body} ]")),
        ]
    })
}

fn file() -> impl Strategy<Value = String> {
    let head = "(property P :|property Q \"a description\" :|define f\\( X , Y \\) =|rule R :|sort S = X where)";
    let statement = prop_oneof![
        4 => (head, formula()).prop_map(|(head, formula)| format!("{head} {formula}")),
        1 => "sort S = \\{ ([a-d]{1,20} , ){0,20}z \\}",
        1 => "read (log )?\\( ([a-d]{1,20} : \"x\" , ){0,20}\\)",
        1 => "(interlevel T <=|group G =) ([A-D]{2,20} & ){0,20}Z",
        1 => "(given G : p during 0 \\.\\. 4 every 9|clock 0 \\.\\. 9 step 1|persist K : p unless q|narrate p : \"a\")",
    ];
    prop::collection::vec(statement, 1..4).prop_map(|statements| statements.join(" \n "))
}

/// With each space outside quotes replaced by one of the gaps.
fn spread(text: &str, gaps: &[String]) -> String {
    let (mut gaps, mut is_quoted) = (gaps.iter().cycle(), false);
    let one = |c: char| {
        is_quoted ^= c == '"';
        if c == ' ' && !is_quoted { gaps.next().unwrap().clone() } else { c.to_string() }
    };
    text.replace("'x y'", "\"x y\"").chars().map(one).collect()
}

fn format(text: &str) -> String {
    formatted(text, &SyntaxTree::parse(0, text))
}

fn meaning(text: &str) -> (Vec<Option<String>>, Vec<String>) {
    let tree = SyntaxTree::parse(0, text);
    assert_eq!(tree.faults().next(), None, "{text}");
    let comments = tree.comments.iter().map(|comment| text[comment.range()].to_owned());
    (tree.statements().map(print::statement).collect(), comments.collect())
}

proptest! {
    #[test]
    fn it_is_stable_and_keeps_the_meaning_and_the_comments(
        file in file(),
        gaps in prop::collection::vec(prop_oneof![12 => "[ \t]{1,3}", 2 => "\n{1,3} ?", 1 => "[ \n]#[a-z\"( ]{0,9}\n"], 1..60),
    ) {
        let old = spread(&file, &gaps);
        let new = format(&old);
        let visible = |text: &str| text.split_whitespace().collect::<String>();
        prop_assert_eq!(visible(&new), visible(&old));
        prop_assert_eq!(meaning(&new), meaning(&old));
        prop_assert_eq!(&format(&new), &new);
        prop_assert_eq!(format(&(old + "\n").replace('\n', "\r\n")), new.replace('\n', "\r\n"));
    }

    #[test]
    fn a_statement_has_one_layout_however_it_was_typed(formula in formula(), gaps in prop::collection::vec("[ \t\n]{1,3}", 1..9)) {
        let [plain, spread] = [&[" ".into()], gaps.as_slice()].map(|gaps| spread(&format!("property P : {formula}"), gaps));
        let tree = SyntaxTree::parse(0, &spread);
        prop_assert_eq!(layout::statement(&spacing::items(&spread, &tree, &tree.entries[0])) + "\n", format(&plain));
    }
}
