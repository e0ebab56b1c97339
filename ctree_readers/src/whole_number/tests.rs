use super::NumberError::*;
use super::*;

/// `texts` has | between them.
#[track_caller]
fn assert_all_give(texts: &str, expected: Result<u128, NumberError>) {
    for text in texts.split('|') {
        assert_eq!(parse_whole_number(text), expected, "{text:?}");
    }
}

#[test]
fn what_has_one_meaning_is_taken() {
    assert_all_give("42| 42 |+42|042|42.0|42.00|42,00|42.|42.0000", Ok(42));
    assert_all_give("'42'|\" 42\"|“42”|＋４２．０|\u{feff}42\u{a0}", Ok(42));
    assert_all_give("0|000|0.0|0.000|0,000|.0", Ok(0));
    assert_all_give("1 000|1'000|1’000|1_000|1,000.00|1.000,00", Ok(1000));
    assert_all_give("1\u{a0}000|1\u{2009}000|1\u{202f}000,000", Ok(1000));
    assert_all_give("1,000,000|1.000.000|10,00,000", Ok(1_000_000));
    assert_all_give("1 234\u{a0}567|1.234.567,0", Ok(1_234_567));
}

#[test]
fn one_separator_before_three_digits_is_ambiguous() {
    assert_all_give("1,000|1.000|1.500|+999,999|1000,000", Err(Ambiguous));
}

#[test]
fn fractions_are_refused() {
    assert_all_give("1.5|0,25|.5|0.500|1,000.5|1 000,500", Err(Fractional));
    assert_all_give("1.00000000000000000000000001", Err(Fractional));
}

#[test]
fn separators_must_mark_thousands() {
    assert_all_give("12 34|1,00,0|1,,000|1,000,|_100|1 0000", Err(BadGroups));
    assert_all_give("1,000 000|1 000'000|0 001|31.12.2026", Err(BadGroups));
    assert_all_give("1234,567,890|1.00.000|1,000.000,000", Err(BadGroups));
}

#[test]
fn other_faults_are_named() {
    assert_all_give("| |\"\"", Err(Missing));
    assert_all_give("-1|−1|(1)|1-|-1.5|-1e9", Err(Negative));
    assert_all_give("1.2E+15|1,2E+15|1e3|5e-8", Err(Scientific));
    assert_all_give(
        "$5|5 €|5 BTC|5k|5%|0x10|-|+|.|-x|++5|½|1\n2",
        Err(NotDigits),
    );
}

#[test]
fn the_limit_is_that_of_128_bits() {
    assert_all_give(&u128::MAX.to_string(), Ok(u128::MAX));
    assert_all_give(&format!("{}7", "0".repeat(100)), Ok(7));
    let two_to_128 = "340282366920938463463374607431768211456";
    assert_all_give(two_to_128, Err(TooLarge { bits: 128 }));
}
