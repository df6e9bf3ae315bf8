//! `.lt` files, and the traces that they give before and after converting.

use crate::support::Folder;

/// A model that ends at 10, and the lines of its trace after the clock.
pub const MODELS: &[(&str, &str)] = &[
    ("periodic([], range(1, 2), 4, bell).", "1 bell; 5 bell; 9 bell"),
    ("periodic([n:between(1, 2)], n, n+1, 6, bell(n)).", "1 bell(1); 2 bell(2); 7 bell(1); 8 bell(2)"),
    ("periodic(-3, -1, 4, bell).", "1..3 bell; 5..7 bell; 9 bell"),
    ("periodic(0, 3, 2, bell).", "0..10 bell"),
    ("at([], 2, and(lit, not(warm))). between(4, 6, lit).", "2 lit; 2 !warm; 4..6 lit"),
    ("interval([n:between(1, 3) > 2], range(0, 1), cup(n)).", "0 cup(3)"),
    ("interval([n:between(1, 2), m:between(n, 2) \\= 1], 0, 1, cup(n, m)).", "0 cup(1, 2); 0 cup(2, 2)"),
    ("interval(mininf, 2, lit). interval(8, maxinf, lit).", "0..2 lit; 8..10 lit"),
    ("interval(0, 1, cup(0x1F, 0'a, 1.5E-1, 1e3, 'it''s', [a, -2])).", "0 cup(31, 97, 0.15, 1000, \"it's\", [a, -2])"),
    ("interval(0, 1, cup(abs(-9), abs(-9)+0, 7/2, -7 mod 3, 7//2+0, 2**3+0)).", "0 cup(abs(-9), 9, 3.5, 2, 3, 8)"),
    ("interval([n:between(7, 7) > 7 rem 4], 0, 1, cup(n)).", "0 cup(7)"),
    ("interval(0, 7 rem 4, lit).", "0..3 lit"),
    ("interval(0, 1, cup(sum(a), count, now, if(a, b, c), min(a))).", "0 cup(sum(a), count, now, if(a, b, c), min(a))"),
    ("interval(0, 1, input(ann)|tea).", "0 \"|\"(input(ann), tea)"),
    ("constant(w(left), 2). constant(w(left), 3). constant(r, range(1, w(left))). interval([], r, lit).", "1 lit"),
    ("sort_element(s, a). sort_element(s, X) :- member(X, [b]). interval([x:s], 0, 1, cup(x)).", "0 cup(a); 0 cup(b)"),
    ("sort_element(of(L), X) :- member(X, L). interval([x:of([a, b])], 0, 1, cup(x)).", "0 cup(a); 0 cup(b)"),
    ("sort_element(of(A), X) :- member(X, [f(A)]). interval([x:of(a)], 0, 1, cup(x)).", "0 cup(f(a))"),
    ("qterm('sort_element(of(A, B), f(B, A))'). interval([x:of(a, b)], 0, 1, cup(x)).", "0 cup(f(b, a))"),
    ("sortdef(d(n:between(1, 2)), [g(n:between(1, 2))]). interval([x:d(2)], 0, 1, cup(x)).", "0 cup(g(2))"),
    ("sortdef(s, [a]). sortdef(t, ['SUBSORT'(s), f(v:s)]). interval([x:t], 0, 1, x).", "0 a; 0 f(a)"),
    ("interval(0, 3, lit). leadsto(lit, warm, efgh(1, 1, 2, 4)).", "0..3 lit; 3..8 warm"),
    ("interval(0, 1, lit). leadsto(lit, warm, efgh(0, 0, 2, 1)).", "0 lit"),
    ("global_lambda(0.5). interval(0, 1, lit). leadsto(lit, warm, efgh(1, 2, 1, 1)).", "0..1 lit; 2.5..3.5 warm"),
    ("global_lambda(0.25). interval(0, 1, lit). leadsto(lit, warm, efgh(4, 0, 1, 1)).", "0 lit; 4 warm"),
    ("interval(0, 1, lit). leadsto([n:between(1, 2)], lit, warm(n), efgh(n, n, 1, 1)).", "0 lit; 2 warm(1); 3 warm(2)"),
    (
        "interval(0, 1, cup(1)). interval(1, 2, cup(2)). leadsto([n:integer], cup(n), warm, efgh(0, 0, 2, 1)).",
        "0 cup(1); 1 cup(2)",
    ),
    ("interval(0, 1, and(cup(1.5), cup(a))). leadsto([n:integer], cup(n), warm, standard).", "0 cup(1.5); 0 cup(a)"),
    (
        "interval(0, 1, cup(1)). leadsto(['X':'REAL'], and(cup('X'), 'X' < 2), cup('X':'REAL'+1), unit).",
        "0 cup(1); 2 cup(2)",
    ),
    ("interval(0, 1, cup(1, 2)). leadsto([n:integer], cup(n, n+1), warm, standard).", "0 cup(1, 2); 1 warm"),
    ("interval(0, 1, cup(1)). leadsto([n:real], cup(n), and(lit, n > 1, warm), standard).", "0 cup(1); 1 warm"),
    ("interval(0, 1, lit). leadsto(lit, pxor(0, cold, warm), standard).", "0 lit; 1 warm"),
    ("interval(0, 1, lit). leadsto(lit, pxor([pxe(1, warm), pxe(@nil, cold)]), standard).", "0 lit; 1 warm"),
    ("interval(0, 1, lit). leadsto(lit, cup(random(1)+4), standard).", "0 lit; 1 cup(4)"),
    ("interval(0, 1, not(cup(2))). leadsto([n:integer], not(cup(n)), warm(n), standard).", "0 !cup(2); 1 warm(2)"),
    ("constant(d, efgh(0, 0, 1, n)). constant(n, 2). interval(0, 1, lit). leadsto(lit, warm, d).", "0 lit; 1..3 warm"),
    ("constant(both, and(a, b)). interval(0, 1, both). leadsto(both, warm, standard).", "0 a; 0 b; 1 warm"),
    ("interval(0, 1, a). leadsto([x:between(1, 0)], a, warm, standard).", "0 a"),
    ("interval(0, 1, a). leadsto([x:between(1, 2)], a, warm(x), standard).", "0 a; 1 warm(1); 1 warm(2)"),
    (
        "interval(0, 1, cup(2)). leadsto([x:between(1, 3) > 1, y:between(x, 2)], cup(x), warm(y), standard).",
        "0 cup(2); 1 warm(2)",
    ),
    (
        "interval(0, 1, cup(2)). leadsto([x:between(1, 3) > 1], cup(x), forall([y:between(x, 2)], warm(y)), standard).",
        "0 cup(2); 1 warm(2)",
    ),
    (
        "interval(0, 1, cup(2)). leadsto([x:between(1, 2), y:between(1, 2) > x], cup(y), warm, efgh(y, y, 1, 1)).",
        "0 cup(2); 3 warm",
    ),
    ("start_time(2). interval(0, 3, lit). leadsto(lit, warm, standard).", "2 lit; 3 warm"),
    ("cwa(cup(1)). leadsto([n:between(1, 2)], not(cup(n)), warm(n), standard).", "1..10 warm(1)"),
    (
        "cwa(cup(1, _)). interval(0, 1, not(cup(2, a))). leadsto([n:between(0, 2)], not(cup(n+1, a)), warm(n), standard).",
        "0 !cup(2, a); 1..10 warm(0); 1 warm(1)",
    ),
    (
        "cwa(cup/1). interval(0, 4, cup(1)). leadsto(not(cup(1)), warm, standard).",
        "0..4 cup(1); 4..10 !cup(1); 5..10 warm",
    ),
];

/// A model, and a part of its error.
const REFUSED: &[(&str, &str)] = &[
    ("interval(0, X, lit) :- between(1, 3, X).", "Prolog goal"),
    (":- write(hello).", "Prolog goal"),
    ("leadsto(cup(X), warm(X), standard).", "Prolog variable"),
    ("interval([x:real], 0, 1, cup(x)).", "infinite"),
    ("interval([x:dish], 0, 1, cup(x)).", "not defined"),
    ("constant(a, b). constant(b, a). interval(0, 1, cup(a)).", "itself"),
    ("interval(0, 2, lit). interval(1, 3, not(lit)).", "contradiction"),
    ("interval(0, 1, cup(1/0)).", "no value"),
    ("interval(0, 1, cup(left-right)).", "no value"),
    ("leadsto(lit, warm, efgh(0, 0, 0, 1)).", "m.lt:1"),
    ("leadsto(lit, warm, efgh(-1, 0, 1, 1)).", "m.lt:1"),
    ("qterm(cwa('cup(X, X)')).", "same variable twice"),
    ("cwa(cup(1)). leadsto([n:real], and(lit(n), not(cup(n))), warm, standard).", "depends on a variable"),
    ("periodic(0, 1, 0, bell).", "m.lt:1"),
];

const FAMILY: &str = "end_time(3). constant(size, 1). sortdef(dish, [tea, 'Pie']). model(run(n:between(1, 2), d:dish)).
    interval(0, n, cup(d, size)).";

/// The lines of a trace after its clock, in any order.
fn facts<'a>(lines: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut facts: Vec<String> = lines.map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    facts.sort();
    facts
}

fn folder(model: &str) -> Folder {
    Folder::with(&[("m.lt", &format!("end_time(10). {model}"))])
}

#[test]
fn models_give_their_traces() {
    for (model, expected) in MODELS {
        let run = folder(model).run("simulate m.lt");
        assert_eq!(facts(run.exits(0).stdout.lines().skip(1)), facts(expected.split("; ")), "{model}");
    }
}

#[test]
fn converting_a_model_or_its_trace_keeps_the_trace() {
    for (model, _) in MODELS {
        let folder = folder(model);
        let original = folder.run("simulate m.lt").stdout;
        folder.run("convert m.lt m.ttl").exits(0);
        assert_eq!(folder.run("simulate m.ttl").stdout, original, "{model}");
        for format in ["trace", "tr", "jsonl"] {
            folder.run(&format!("simulate m.lt -o out.{format}")).exits(0);
            let again = folder.run(&format!("convert out.{format}")).stdout;
            assert_eq!(facts(again.lines()), facts(original.lines()), "{model} as {format}");
        }
    }
}

#[test]
fn faulty_models_are_refused() {
    for (model, part) in REFUSED {
        folder(model).run("simulate m.lt").exits(2).complains(part);
    }
}

#[test]
fn chance_follows_the_seed_and_survives_converting() {
    let folder = folder("interval(0, 2, lit). leadsto(lit, pxor(0.5, warm, cold), efgh(1, 3, 1, 1)).");
    folder.run("convert m.lt m.ttl").exits(0);
    let runs = |model: &str| -> Vec<String> {
        (0..12).map(|seed| folder.run(&format!("simulate {model} --seed {seed}")).stdout).collect()
    };
    let traces = runs("m.lt");
    assert_eq!(traces, runs("m.ttl"));
    assert!(traces.iter().all(|trace| trace.matches("warm").count() + trace.matches("cold").count() == 1));
    assert!(["warm", "cold"].iter().all(|atom| traces.iter().any(|trace| trace.contains(atom))));
}

#[test]
fn a_family_names_its_runs() {
    let property = "denotes(p, and(holds(state(run(2, 'Pie'), 1), cup('Pie', 7), true),
        not(holds(state(run(1, tea), 1), cup(tea, 7), true)), sum([m:'TRACE'], 1) = 4)).";
    let folder = Folder::with(&[("m.lt", FAMILY), ("p.fm", property)]);
    folder.run("simulate m.lt --set size=7 -o all.tr").exits(0);
    folder.run("verify all.tr p.fm").exits(0);
    folder.run("convert all.tr each.trace").exits(0).complains("keeps the names");
    folder.run("simulate m.lt -o runs").exits(0);
    assert_eq!(folder.files("runs").len(), 4);
    folder.run("simulate m.lt --set n=2 --set d=tea").exits(0).prints("cup(tea, 1)");
}

#[test]
fn a_comparison_of_prolog_is_not_taken_for_an_atom() {
    for sign in ["=:=", "==", "\\==", "=\\=", "is"] {
        let model = format!("interval(0, 2, p(1)). leadsto([x:integer], and(p(x), x {sign} 1), q, standard).");
        folder(&model).run("simulate m.lt").exits(2).complains("is no comparison here");
    }
}
