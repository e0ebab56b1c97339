use std::time::{Duration, Instant};

use super::{assert_gives_both, assert_refused, keys, read, spellings};

const NPUB: &str = "npub10elfcs4fr0l0r8af98jlmgdh9c8tcxjvz9qkw038js35mp4dma8qzvjptg";

/// JSON is easier to read here with single quotes.
fn json(template: &str) -> String {
    template.replace('\'', "\"").replace("$NPUB", NPUB)
}

#[track_caller]
fn assert_all_refused(template: &str, place: &str, cause: &str) {
    for text in spellings(&json(template)) {
        assert_refused(&text, place, cause);
        assert_refused(&text.replace(", ", ",\n"), "", cause);
    }
}

#[test]
fn json_lines_are_read_as_json() {
    let cases: [(&str, &[u32]); 8] = [
        ("{'key':'$A','note':''}\n{'note':'','key':'$B'}\n", &[]),
        (
            r"{'note':'a \'b, #1 \\','key':'$A'}
{'key':'$B','note':'\ud800'}",
            &[],
        ),
        ("['Ana','$A']\n\n['','$B']", &[]),
        ("{'version':1}\n{'key':'$A'},\n{'key':'$B'} # Bob", &[1]),
        (
            "{'key':'$A','n':1,'n':2}\n# {'key':'$A'}\n{'$B':'Bob'}",
            &[2],
        ),
        (
            "{'key':'$A','age':NaN,'note':''}\n{'key':'$B','nostr':'$NPUB'}",
            &[],
        ),
        (
            "{\n 'name': 'Ana',\n 'key': '$A'\n}\n{\n 'key': '$B'\n}\n",
            &[],
        ),
        ("'$A'\n'$B'", &[]),
    ];
    for (template, skipped) in cases {
        assert_gives_both(&json(template), skipped);
    }
    let [a] = keys();
    let escaped: String = a
        .to_string()
        .bytes()
        .map(|byte| format!("\\u{byte:04x}"))
        .collect();
    assert_eq!(read(&format!("{{\"keys\":[\"{escaped}\"]}}")).keys(), [a]);
}

#[test]
fn an_object_is_taken_if_it_has_one_meaning() {
    let cases: [(&str, &[u32]); 9] = [
        ("{'members':['$A','$B']}", &[]),
        (
            "{\n'name': 'Club',\n'people': [\n{'key':'$A'},\n{'key':'$B'}\n],\n'count': 2\n}",
            &[2],
        ),
        ("{'banned':[], 'members':['$A','$B']}", &[1]),
        ("{'banned':['$A','$B']}", &[]),
        ("{'data':{'club':{'keys':['$A','$B']}}}", &[]),
        (
            "{'id':'1BxiMVs0XRA5nFMdKvBdBZjgmUUqptlbs74OgvE2upms','keys':['$A','$B']}",
            &[1],
        ),
        ("{\n'Old Tom': '$A',\n'Mickey': {'key':'$B'}\n}", &[]),
        ("{'names':{'$A':'Ana','$B':'Bob'}}", &[]),
        ("Club\n# of 2026\n{'members':\n['$A','$B']}", &[1]),
    ];
    for (template, skipped) in cases {
        assert_gives_both(&json(template), skipped);
    }
    let [_, text, _] = spellings(&json("{'v':1,'data':{'keys':['$A']}}"));
    assert_eq!(
        read(&text).notes(),
        [
            "line 1 has no key in the field \"v\", which is left out",
            "the members are those in the field \"data\".\"keys\"",
        ]
    );
    let [_, record, _] = spellings(&json("{'name':'Ana','nostr':'$NPUB','public_key':'$A'}"));
    assert_eq!(read(&record).keys(), keys::<1>());
}

#[test]
fn an_ambiguous_object_is_refused_with_its_fields() {
    for (template, cause) in [
        (
            "{'admin':'$A', 'members':['$A'], 'banned':['$B']}",
            "has keys in the fields \"admin\", \"members\" and \"banned\"",
        ),
        ("{'admin':'$A', 'banned':'$B'}", "\"admin\" and \"banned\""),
        ("{'red':['$A'], 'blue':['$B']}", "\"red\" and \"blue\""),
        ("{'key':'$A', 'sponsor':'$B'}", "\"key\" and \"sponsor\""),
        (
            "{'members':[], 'banned':['$B']}",
            "\"banned\" and none in the field \"members\"",
        ),
        (
            "{'admin':'$A', 'members':['Bob']}",
            "\"admin\" and none in the field \"members\"",
        ),
        (
            "{'members':['$A'], 'guests':['$NPUB']}",
            "\"members\" and \"guests\"",
        ),
        (
            "{'ana':'$A', 'bob':'$B', 'cy':null}",
            "and none in the field \"cy\"",
        ),
        ("{'$A':true, '$B':false}", "not clear who the members are"),
        (
            "{'name':'Club', 'members':[]}",
            "no public key in the fields \"name\" and \"members\"",
        ),
        (
            "{'members':['$A'], 'members':['$B']}",
            "two fields named \"members\"",
        ),
        (
            "{'members':['$A'], 'members':[]}",
            "two fields named \"members\"",
        ),
        ("[{'key':'$A', 'key':'$B'}]", "two fields named \"key\""),
        (
            "[{'key':'$A', 'old':'$B'}]",
            "more than one key, in the fields \"key\" and \"old\"",
        ),
        ("[{'member':'$A'}, {'banned':'$B'}]", "labelled \"banned\""),
        ("{'ana':'$A', 'bob':'$NPUB'}", "a Nostr key"),
    ] {
        assert_all_refused(template, "line 1", cause);
    }
    assert_all_refused(
        "# Club\n{'a':['$A'], 'b':['$B']}",
        "line 2",
        "\"a\" and \"b\"",
    );
}

#[test]
fn a_json_line_without_its_key_is_no_header() {
    for (template, cause) in [
        (
            "{'name':'Ana','key':''}\n{'key':'$B'}",
            "not a valid public key",
        ),
        (
            "{'name':'Ana','publicKey':null}\n{'key':'$B'}",
            "not a valid public key",
        ),
        ("{'id':'$NPUB'}\n{'id':'$B'}", "a Nostr key"),
        ("{'id':1.2e+63}\n{'id':'$B'}", "scientific notation"),
    ] {
        assert_all_refused(template, "line 1: ", cause);
    }
}

#[test]
fn edited_json_is_read_and_cut_json_is_not() {
    let cases: [(&str, &[u32]); 4] = [
        ("{'members': [\n'$A', # Ana\n// '$A',\n'$B',\n],\n}", &[3]),
        ("[ # Club\n/* was\n'$B', */\n'$A',\n'$B']", &[3]),
        ("```json\n['$A', '$B']\n```\n", &[]),
        ("// Club\n{'keys': ['$A', '$B']};\n\u{1a}", &[]),
    ];
    for (template, skipped) in cases {
        assert_gives_both(&json(template), skipped);
    }
    assert_gives_both("{'ana': '$A',\n 'bob': '$B'}", &[]);
    assert_gives_both("{'key': '$A'}\n{'key': '$B'}", &[]);
    assert_all_refused(
        "{'members': ['$A', '$B',",
        "it is not a valid JSON object",
        "EOF",
    );
    assert_all_refused(
        "#\n#\n['$A' '$B']",
        "it is not a valid JSON array",
        "line 3",
    );
    assert_all_refused(
        "{'key':'$A'}\n{'key':'$B','na",
        "line 2",
        "does not end on this line",
    );
}

#[test]
fn field_names_stay_harmless_text() {
    let secret = "nsec1vl029mgpspedva04g90vltkh6fvh240zqtv9k0t9af8935ke9laqsnlfe5";
    let long = "long ".repeat(99);
    let template = format!(r"{{'\u001b[2J\n\u202e':['$A'], '{secret}':['$B'], '{long}':['$B']}}");
    let shown =
        r#""\u{1b}[2J\n\u{202e}", (a name like a key) and "long long long long long long lo…""#;
    assert_all_refused(&template, "line 1", shown);
    let many: Vec<_> = (0..20).map(|i| format!("'team {i}':['$A']")).collect();
    assert_all_refused(
        &format!("{{{}}}", many.join(",")),
        "line 1",
        "\"team 7\" and 12 more",
    );
}

#[test]
fn nesting_is_limited() {
    let nested =
        |open: &str, close: &str, depth| open.repeat(depth) + "'$A'" + &close.repeat(depth);
    let [text, ..] = spellings(&json(&nested("{'a':", "}", 32)));
    assert_eq!(read(&text).keys(), keys::<1>());
    assert_all_refused(&nested("{'a':", "}", 33), "line 1", "over 32 levels");
    assert_all_refused(&nested("[", "]", 40), "line 1", "over 32 levels");
    assert_all_refused(&nested("[", "]", 20_000), "line 1", "over 4096 bytes");
}

/// Work that grew with the square of a string's length would take minutes here.
#[test]
fn a_long_string_is_read_in_linear_time() {
    let text = format!("{{\"a\": \"{}key\"}}", "npub1 ".repeat(20_000));
    let start = Instant::now();
    assert_refused(&text, "line 1", "no public key in the field");
    assert!(start.elapsed() < Duration::from_secs(60));
}
