//! Descriptions as people type them, and the messages for those that are wrong.

use crate::input::spec::tests::*;

#[test]
fn a_description_may_be_saved_in_many_ways() {
    let plain = "n: 2..200000\nrepeat n\n  a: 1..n\nrequire sum(a) <= 2*n\n";
    let typed = [
        "\u{feff}n: 2..200000\r\nrepeat n\r\n\ta: 1..n\r\nrequire sum(a) <= 2*n",
        "  # sizes\n  n : 2 .. 2e5  \n\n  repeat n:\n      a:1..n # each\n  require sum(a) ≤ 2×n\n",
        "n: 2..2*10^5\nrepeat n\n\u{a0}\u{a0}a: 1..n\nrequire sum(a) <= 2 * n\n",
        "n: 2..200_000\rrepeat n\r  a: 1..n\rrequire sum(a) <= 2*n\r",
    ];
    let input = |text| Spec::parse(text).unwrap().input(21, &mut Random::for_input(1, 1)).unwrap();
    typed.into_iter().for_each(|text| assert_eq!(input(text), input(plain), "{text}"));
}

#[test]
fn a_mistake_gets_its_place_and_its_cause() {
    let cases = [
        ("# nothing", "line 1: the description is empty"),
        ("n: 1..100,000", "line 1, column 7: a number has no commas"),
        ("n: 1..9;m: 1..min(n, 200,000)", "line 2, column 14: a number has no commas"),
        ("n: 1-100", "line 1, column 4: write a range with `..`"),
        ("n: 1…100", "line 1, column 5: `…` is not part of the notation: write `..`"),
        ("n: −5..5", "line 1, column 4: `−` is not part of the notation: write a plain `-`"),
        ("n: 1..10⁵", "line 1, column 9: `⁵` is not part of the notation: write a power with `^`"),
        ("“END”", "line 1, column 1: `“` is not part of the notation: write a plain `\"`"),
        ("1 <= n <= 100", "line 1, column 1: a field is a name and a range"),
        ("n: 1..9 m: 1..9", "line 1, column 9: a `,` is missing before this field"),
        ("n: 9..1", "line 1, column 4: the range is empty"),
        ("n: 1..9;a[2n]: 1..9", "line 2, column 4: a number cannot run into a name"),
        ("n: 1..9;a[N]: 1..9", "line 2, column 3: no field before this place is named `N`; did you mean `n`?"),
        ("n: 1..9;n: 1..9", "line 2, column 1: the name `n` is already used on line 1"),
        ("a[3]: 1..9;x: 1..a", "line 2, column 7: `a` has many values here"),
        ("a[3]: 1..9;require distnct(a)", "line 2, column 9: there is no function `distnct`; did you mean `distinct`?"),
        ("n: 1..9;require n = 1", "line 2, column 11: write `==` instead of `=`"),
        ("s: [a-z]{1,50}", "line 1, column 11: write a range of lengths with `..`"),
        ("s: [a-z", "line 1, column 4: the closing `]` is missing"),
        ("repeat 3;x: 1..9", "line 1, column 9: an indented block must follow this line"),
        ("repeat 3;    x: 1..9;  y: 1..9", "line 3, column 3: the indentation of this line matches no block"),
        (
            "repeat 3;\tx: 1..9;        y: 1..9",
            "line 3, column 9: the description is indented with both tabs and spaces",
        ),
        ("n: 1..9^9^9", "line 1, column 7: a number may have at most 100001 digits"),
    ];
    for (text, message) in cases {
        let error = Spec::parse(&lines(text)).unwrap_err().to_string();
        assert!(error.starts_with(message), "{text}: {error}");
    }
}

#[test]
fn size_and_nesting_are_limited() {
    let nested: String = (0..40).map(|depth| format!("{}repeat 1\n", " ".repeat(depth))).collect();
    let cases = [
        (nested, "at most 32 deep"),
        (format!("n: {}1", "(".repeat(5000)), "at most 32 deep"),
        (format!("n: {}1", "-".repeat(5000)), "at most 32 deep"),
        (format!("n: 1, m: n{}", "+n".repeat(5000)), "at most 200 operators"),
        ("\"a\"\n".repeat(1001), "at most 1000 fields"),
        (format!("n: {}0", "-1 | ".repeat(250)), "at most 250 alternatives"),
        ("blank\n".repeat(20_000), "at most 65536 bytes"),
    ];
    for (text, message) in cases {
        let error = Spec::parse(&text).unwrap_err();
        assert!(error.message.contains(message), "{error}");
    }
}

#[test]
fn what_cannot_be_made_is_named() {
    let cases = [
        ("n: 1..9;require n > 9", "line 2: no input was found that meets `n > 9`"),
        ("a[5]: 1..4 distinct", "line 1: no input was found that meets `distinct(a)`"),
        ("n: 2..9;repeat n;  u: 1..n, v: 1..n;require tree(n, u, v)", "line 4: no input was found that meets `tree("),
        ("n: 1..9;m: n+1..n", "line 2: no input was found: the range of `m`"),
        ("n: 1e9..2e9;a[n]: 1..9", "line 2: the input would have more than 64 MiB"),
        ("s: [a]{10^30}", "line 1: the input would have more than 64 MiB"),
    ];
    for (text, message) in cases {
        let error = spec(text).input(0, &mut Random::for_input(1, 0)).unwrap_err().to_string();
        assert!(error.starts_with(message), "{text}: {error}");
    }
}

#[test]
fn a_wrong_argument_of_a_recipe_is_named() {
    let cases = [
        ("m=3", "no field has this name; the fields are n, k, a"),
        ("n=many", "a value is a number"),
        ("path", "the description has no tree and no edges"),
        ("huge", "write `NAME=VALUE`, or one of max, min"),
        ("n=0", "the range of `n`, 1..200000, does not hold what the recipe asks for"),
    ];
    for (arg, message) in cases {
        let error = spec(ARRAY).generate(&[arg.into()], &mut Random::for_input(1, 0)).unwrap_err();
        assert!(error.message.contains(message), "{error}");
    }
}

#[test]
fn vertices_that_are_numbered_past_a_word_give_an_error() {
    let spec = Spec::parse("p[5]: 1\nrequire parents(p, 9223372036854775807)").unwrap();
    for index in 0..40 {
        assert!(spec.input_within(index, 200, &mut Random::for_input(0, index)).is_err());
    }
}
