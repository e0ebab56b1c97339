//! Proofs as text, after mail and chat have had them.

use curve_trees::{Proof, Vesta};

use crate::frozen::bytes;

fn proof() -> Proof {
    Proof::from_bytes(&bytes("vesta/proof-v3.hex")).unwrap()
}

#[test]
fn it_survives_what_mail_and_chat_do() {
    let text = proof().to_armored();
    assert!(text.lines().all(|line| line.len() <= 64) && !text.contains('='));
    let each_line =
        |prefix| String::from_iter(text.lines().map(|line| format!("{prefix}{line} \n")));
    let utf16 = format!("\u{feff}{text}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let rewrapped = text.replace('\n', " ").into_bytes();
    let forms = [
        text.replace('\n', "\r\n").into_bytes(),
        text.replace('\n', "\r").into(),
        text.replace('\n', "\n\n").into(),
        text.replace("-----", "——-").into(),
        each_line("> > ").into(),
        each_line("\u{a0}\t").into(),
        format!("Grüße, here it is:\n\n```\n{text}```\n-- \nSent from my phone").into(),
        format!("{text}\nAna wrote:\n{}", each_line("> ")).into(),
        format!("{text}\n<html>{}</html>", text.replace('\n', "<br>")).into(),
        format!("Save it from BEGIN CTREE PROOF to END CTREE PROOF.\n{text}").into(),
        rewrapped.chunks(75).collect::<Vec<_>>().join(&b"=\r\n"[..]),
        rewrapped,
        utf16,
        proof().to_bytes(),
    ];
    for form in forms {
        assert_eq!(Proof::from_file_bytes(&form).unwrap(), proof());
    }
}

#[test]
fn damage_is_named() {
    let text = proof().to_armored();
    let other: Proof = Proof::from_bytes(&bytes("vesta/proof.hex")).unwrap();
    let long = text.clone() + &" ".repeat(Proof::<Vesta>::MAX_FILE_LEN);
    let cases = [
        (text.clone() + &other.to_armored(), "it has two proofs"),
        (text[..1000].into(), "its END line is missing"),
        (text.replace("PROOF V1", "PROOF V2"), "an unknown version"),
        (text.replacen("\n", "\n[…]", 3), "is not base64"),
        (
            "BEGIN CTREE PROOF END CTREE PROOF".into(),
            "an unknown version",
        ),
        (long, "over the limit of 1048576 bytes"),
        ("Dear Ana,".into(), "it does not start with"),
    ];
    for (text, cause) in cases {
        let error = Proof::<Vesta>::from_file_bytes(text.as_bytes()).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}
