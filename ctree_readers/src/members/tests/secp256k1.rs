use bech32::hrp;
use curve_trees::{KeyKind, PublicKey, Secp256k1};

use super::kinds::{assert_always_refused, assert_gives, error, options, read};
use crate::members::reader::BATCH;
use crate::spelling::bitcoin::taproot_address;
use crate::testing::*;
use crate::{ListOptions, parse_member, spell};

const SECP256K1: Option<KeyKind> = Some(KeyKind::Secp256k1);
/// A follow list of `$A` and `$B`.
const EVENT: &str = "{'id':'$X','pubkey':'$X','created_at':1,'kind':3,\
    'tags':[['p','$A','wss://relay.example.org','ann'],['e','$X'],[],['p','$B']],\
    'content':'$X','sig':'$X$X'}";

fn keys() -> [PublicKey<Secp256k1>; 2] {
    public_keys()
}

fn fill(template: &str) -> String {
    let [a, b] = keys().map(|key| key.to_string());
    let text = template.replace("$A", &a).replace("$B", &b);
    text.replace("$X", NPUB_HEX).replace('\'', "\"")
}

#[test]
fn every_spelling_gives_one_key() {
    let key: PublicKey<Secp256k1> = NPUB_HEX.parse().unwrap();
    assert_eq!(spell(&key), NPUB);
    let mut spellings = vec![
        NPUB.into(),
        NPUB.to_uppercase(),
        format!("nostr:{NPUB}"),
        format!("https://example.org/{NPUB}"),
        format!("02{NPUB_HEX}"),
        format!("0x03{NPUB_HEX}"),
        format!("{NPUB} # {NPUB_HEX}"),
        format!("02{NPUB_HEX} {NPUB_HEX}"),
    ];
    let networks = [hrp::BC, hrp::TB, hrp::BCRT];
    spellings.extend(networks.map(|network| taproot_address(network, &bytes(NPUB_HEX))));
    spellings.push(spellings[8].to_uppercase() + "," + NPUB);
    for text in spellings {
        assert_gives(&text, ListOptions::default(), &[key], &[]);
        assert_eq!(parse_member::<Secp256k1>(&text).unwrap(), key);
    }
}

#[test]
fn no_typo_or_cut_gets_through() {
    for whole in [NPUB, &taproot_address(hrp::BC, &bytes(NPUB_HEX))] {
        for i in 0..whole.len() {
            let (start, end) = whole.split_at(i);
            let typo = if end.starts_with('q') { 'p' } else { 'q' };
            let mut damaged = vec![format!("{start}{typo}{}", &end[1..])];
            damaged.extend((i > 6).then(|| start.into()));
            for key in damaged {
                assert_always_refused(&format!("{key}\n{NPUB}"), "line 1: ", "");
            }
        }
    }
    assert_always_refused("npub10e…jptg", "line 1: ", "it is shortened");
    assert_always_refused(&NPUB[..60], "line 1: ", "60 characters, and npub1… has 63");
}

#[test]
fn the_invalid_keys_of_bip_340_are_refused() {
    for hex in [
        "EEFDEA4CDB677750A420FEE807EACF21EB9898AE79B9768766E4FAA04A2D4A34",
        "FFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFEFFFFFC30",
    ] {
        assert!(error(hex, options(SECP256K1, true)).starts_with("line 1: not a valid"));
        for text in [format!("02{hex}"), taproot_address(hrp::BC, &bytes(hex))] {
            assert_always_refused(&text, "line 1: not a valid public key", "");
        }
    }
}

#[test]
fn the_addresses_of_bip_350_are_members_others_or_faults() {
    let taproot = "bc1p0xlxvlhemja6c4dqv22uapctqupfhlxm9h8z3k2e72q4k9hcz7vqzk5jj0";
    assert_eq!(
        parse_member::<Secp256k1>(taproot).unwrap().to_string(),
        "79be667ef9dcbbac55a06295ce870b07029bfcdb2dce28d959f2815b16f81798"
    );
    for other in [
        "BC1QW508D6QEJXTDG4Y5R3ZARVARY0C5XW7KV8F3T4",
        "tb1qrp33g0q5c5txsp9arysrx4k6zdkfs4nce4xj0gdcccefvpysxf3q0sl5k7",
        "bc1pw508d6qejxtdg4y5r3zarvary0c5xw7kw508d6qejxtdg4y5r3zarvary0c5xw7kt5nd6y",
        "BC1SW50QGDZ25J",
        // These two are older than bech32.
        "1A1zP1eP5QGefi2DMPTfTL5SLmv7DivfNa",
        "3J98t1WpEZ73CNmQviecrnyiWrnqRhWNLy",
    ] {
        let text = format!("{other}\n{taproot}");
        assert!(error(&text, options(None, false)).contains("holds no key; --skip-others"));
        assert_eq!(read(text, options(None, true)).skipped().len(), 1);
    }
    for invalid in [
        "tc1p0xlxvlhemja6c4dqv22uapctqupfhlxm9h8z3k2e72q4k9hcz7vq5zuyut",
        "bc1p0xlxvlhemja6c4dqv22uapctqupfhlxm9h8z3k2e72q4k9hcz7vqh2y7hd",
        "tb1q0xlxvlhemja6c4dqv22uapctqupfhlxm9h8z3k2e72q4k9hcz7vq24jc47",
        "bc1p38j9r5y49hruaue7wxjce0updqjuyyx0kh56v8s25huc6995vvpql3jow4",
        "bc1pw5dgrnzv",
        "tb1p0xlxvlhemja6c4dqv22uapctqupfhlxm9h8z3k2e72q4k9hcz7vq47Zagq",
        "bc1p0xlxvlhemja6c4dqv22uapctqupfhlxm9h8z3k2e72q4k9hcz7v07qwwzcrf",
        "tb1p0xlxvlhemja6c4dqv22uapctqupfhlxm9h8z3k2e72q4k9hcz7vpggkg4j",
        "1A1zP1eP5QGefi2DMPTfTL5SLmv7DivfNb",
    ] {
        assert_always_refused(&format!("{invalid}\n{taproot}"), "line 1: ", "");
    }
}

#[test]
fn nostr_json_gives_its_names() {
    let text = fill(
        "{'relays': {'$X': ['wss://relay.example.org']},\n\
         'names': {'_': '$A',\n'pending': '$B'}, 'nip46': {'$X': []}}",
    );
    assert_gives(&text, ListOptions::default(), &keys(), &[]);
    let list = read(text, ListOptions::default());
    assert_eq!(list.place(1), "line 3, entry 2");
    assert!(matches!(&list.notes()[..], [note] if note.contains("nostr.json")));
    for (template, cause) in [
        ("{'names': {'a': '$A', 'a': '$B'}}", "two fields named"),
        ("{'names': {'a': '$A'}, 'old': ['$B']}", "not clear"),
        ("{'names': {'a': '$A', 'b': ''}}", "line 1, entry 2: not a"),
    ] {
        assert!(error(&fill(template), ListOptions::default()).contains(cause));
    }
    let ours = super::keys::<2>();
    let text = format!(
        "{{\"names\": {{\"a\": \"{}\", \"b\": \"{}\"}}}}",
        ours[0], ours[1]
    );
    assert_gives(&text, options(Some(KeyKind::Ctree), false), &ours, &[]);
}

#[test]
fn a_follow_list_gives_its_p_tags() {
    let long = EVENT.replace(
        "'content':'$X'",
        &format!("'content':'{}'", "$X ".repeat(200)),
    );
    for event in [EVENT, &EVENT.replace(',', ",\n  "), &long] {
        for wrapper in ["@\n", "['EVENT','sub',@]", "['EVENT',@]", "```\n[@]\n```"] {
            let text = fill(&wrapper.replace('@', event));
            assert_gives(&text, ListOptions::default(), &keys(), &[]);
        }
        for several in ["@\n@", "[@,@]"] {
            let text = fill(&several.replace('@', event));
            assert_always_refused(&text, "line 1", "a Nostr event among other entries");
        }
    }
    let notes = read(fill(EVENT), ListOptions::default()).notes();
    assert!(matches!(&notes[..], [note] if note.contains("p tags")));
    for (text, start, cause) in [
        (
            EVENT.replace("'kind':3", "'kind':10000"),
            "line 1",
            "kind 10000",
        ),
        (
            EVENT.replace("[]", "['p']"),
            "line 1, entry 2",
            "not a valid",
        ),
    ] {
        assert_always_refused(&fill(&text), start, cause);
    }
}

#[test]
fn keys_may_share_one_line_of_any_length() {
    let hex = options(SECP256K1, false);
    assert_gives(&fill("$A $B"), hex, &keys(), &[]);
    assert_gives(&fill("# Set\n'$A  $B' # two\n# $X\n\n"), hex, &keys(), &[3]);
    assert_gives(&fill("02$A 03$B\n"), ListOptions::default(), &keys(), &[]);

    let long = fill("$A $B ").repeat(BATCH / 2 + 2);
    let list = read(&long, hex);
    assert_eq!(list.keys(), Some(&keys().repeat(BATCH / 2 + 2)[..]));
    assert_eq!(
        list.place(BATCH + 3),
        format!("line 1, entry {}", BATCH + 4)
    );
    for (template, start) in [
        ("$A $B 9c1f22ab", "line 1, entry 3: not a valid public key"),
        ("$A $B$X $B", "line 1, entry 2: not a valid public key"),
        ("$A $B # Bob$X", "line 1: its comment runs into a key"),
        ("$A $B\n$B $A", "line 2: it follows the keys on line 1"),
        ("$A,$B", "line 1: it has more than one key"),
    ] {
        let message = error(&fill(template), hex);
        assert!(message.starts_with(start), "{message}");
    }
}
