//! Tests that the values of a field cannot pass.

use crate::{assert_warnings, warnings};

const LOG: &str = r#"{"t": 1, "type": "a", "n": 1, "s": "x", "b": true, "l": [1, 2], "o": {"k": 1, "in": {"j": 1}}, "p": "[1, 2]", "q": "[x"}
{"t": 2, "type": "m", "key": "hp", "value": 3, "os": [{"k": 1}]}
{"t": 3, "type": "m", "key": "alive", "value": true}"#;

#[test]
fn a_field_against_a_constant() {
    assert_warnings(
        &[LOG],
        &[
            ("never a(n: true)", "`n` holds numbers, such as `1`, and this needs a truth value"),
            ("never a(b: 1)", "and this needs a number"),
            ("never a(b > 0)", "`b` holds truth values"),
            ("never a(s: 1)", "`s` holds texts"),
            ("never a(n != x)", ""),
            ("never m(value: false)", ""),
            ("never m(key: hp, value: false)", "`value` holds numbers"),
            ("never a(n: false)  absent x", "`n` holds numbers"),
            ("never a(n: x)  absent x", ""),
            ("forall X. never (a(b: X) & X in [1, 2])", "`b` holds truth values"),
            ("forall X: {1, 2}. never a(b: X)", "`b` holds truth values"),
            ("forall X. never (a(n: X) & X in [])", ""),
        ],
    );
}

#[test]
fn lists_and_objects() {
    assert_warnings(
        &[LOG],
        &[
            ("forall L. never (a(l: L) & true in L)", "the list `l` holds numbers"),
            ("forall L, X. never (a(l: L) & X in L & X = true)", "the list `l` holds numbers"),
            ("forall L. never (a(p: L) & length(L) > 9)", "`length` counts their characters"),
            ("forall L. never (a(q: L) & length(L) > 9)", ""),
            ("forall L. never (a(b: L) & length(L) > 9)", "and this needs a list"),
            ("never a(o: row(k: 2))", ""),
            ("never a(o: row(k: true))", "`k` holds numbers"),
            ("never a(o: thing(k: 1))", "none is called `thing`"),
            ("never a(s: row(k: 1))", "and this needs an object"),
            ("never a(o: row(z: 1))", "no object in `o` has the field `z`"),
            ("never a(o: row(z: 1))  absent z", ""),
            ("forall S. never (a(s: S) & contains(S, 'X'))", "no text in `s` has"),
            ("forall S. never (a(s: S) & contains(S, 'X'))  absent 'X'", ""),
        ],
    );
}

#[test]
fn a_variable_that_joins_two_places() {
    assert_warnings(
        &[LOG],
        &[
            ("forall X. never (a(n: X) & once a(s: X))", "so they never match"),
            ("forall X, Y. never (a(b: X, n: Y) & X = Y)", "so they never match"),
            ("forall X. never (a(o: X) & once a(s: X))", "so they never match"),
            ("forall X. never (a(b: X) & once m(value: X))", ""),
            ("forall X. never (a(b: X) & once m(key: hp, value: X))", "so they never match"),
            ("forall X. never ((a(n: X) | a(s: X)) & m)", ""),
            ("forall X. never ((a(n: X) & a(s: X)) | m(value: X, key: hp))", "so they never match"),
            ("forall X. never ((a(n: X) | m(value: X, key: hp)) & (a(t: X) | a(s: X)))", "so they never match"),
        ],
    );
}

#[test]
fn the_arguments_of_a_story_mix_names_and_terms() {
    assert_warnings(
        &["0 has(ring)\n0 wants(owns(ann))\n0 age(3)\n0 r(o: f(1), s: x)"],
        &[
            ("never has(owns(_))", ""),
            ("never wants(ring)", ""),
            ("never wants(gets(_))", ""),
            ("never age(owns(_))", "argument 1 of `age` holds numbers"),
            ("never age(ring)", "argument 1 of `age` holds numbers"),
            ("forall X. never (has(X) & wants(X))", ""),
            ("forall X. never (has(X) & age(X))", "so they never match"),
            ("forall X. never (has(X) & X > 3)", "argument 1 of `has` holds texts"),
            ("never r(s: f(1))", ""),
            ("never r(o: x)", "`o` holds objects"),
        ],
    );
}

#[test]
fn a_warning_of_a_value_spares_only_that_of_its_own_place() {
    assert_eq!(warnings(&[LOG], "never a(n: Zed)").len(), 1);
    assert_eq!(warnings(&[LOG], "never (a(s: Zed) | a(n: true))").len(), 2);
}

#[test]
fn several_values_are_shown_at_the_field_that_has_them() {
    let found = warnings(&["t,type,x,y\n1,a,1,5\n1,a,2,5"], "never (a().y < a().x)");
    assert_eq!(found[0].place.as_ref().unwrap().marked, "a().x");
}
