//! A public key with a checksum: `ctpub1…`, in BIP 350's bech32m. Its data are the format's version,
//! the curve's letter and the compressed point.

use bech32::primitives::decode::CheckedHrpstring;
use bech32::{Bech32m, Fe32, Hrp};

use crate::curve::check_curve;
use crate::{Error, KeyCurve, Kind, PublicKey};

const NAME: &str = "ctpub";
/// The name, the separator, 55 characters for 34 bytes, and 6 for the checksum.
const LEN: usize = NAME.len() + 1 + 55 + 6;

/// No hex key starts with these letters.
pub(super) fn is_claimed_by(text: &str) -> bool {
    let start = text.get(..NAME.len());
    start.is_some_and(|start| start.eq_ignore_ascii_case(NAME))
}

pub(super) fn encode<C: KeyCurve>(key: &PublicKey<C>) -> String {
    let frame = [Kind::PublicKey.newest_version(), C::TAG];
    let data = [&frame[..], &key.to_bytes()].concat();
    bech32::encode::<Bech32m>(Hrp::parse_unchecked(NAME), &data).expect("it is short")
}

pub(super) fn decode<C: KeyCurve>(text: &str) -> Result<PublicKey<C>, Error> {
    let refuse = |cause: String| Kind::PublicKey.malformed(cause);
    // A phone capitalises the first letter, and the checksum does not depend on case.
    let text = text.to_ascii_lowercase();
    let mut characters = (1..).zip(text.chars()).skip(NAME.len() + 1);
    if let Some((place, _)) = characters.find(|&(_, c)| Fe32::from_char(c).is_err()) {
        return Err(refuse(format!(
            "character {place} is not one that ctpub1… keys have"
        )));
    }
    let wrong_len = || {
        let len = text.chars().count();
        refuse(format!("it has {len} characters, and ctpub1… has {LEN}"))
    };
    let parsed = CheckedHrpstring::new::<Bech32m>(&text).map_err(|_| match text.len() {
        LEN => refuse("its checksum is wrong, so it has a typo".into()),
        _ => wrong_len(),
    })?;

    let data: Vec<_> = parsed.byte_iter().collect();
    let [version, curve, point @ ..] = &data[..] else {
        return Err(wrong_len());
    };
    Kind::PublicKey.check_version(*version)?;
    check_curve::<C>(*curve).map_err(refuse)?;
    let key = PublicKey::from_bytes(point.try_into().map_err(|_| wrong_len())?)?;
    // The last character has three spare bits, which must be zero.
    match encode(&key) == text {
        true => Ok(key),
        false => Err(refuse("it is not in its one checked form".into())),
    }
}

#[cfg(test)]
mod tests {
    use bech32::{Bech32, ByteIterExt, Fe32IterExt};

    use super::*;
    use crate::testing::key;
    use crate::{Pallas, Vesta};

    fn cause(text: &str) -> String {
        text.parse::<PublicKey>().unwrap_err().to_string()
    }

    #[test]
    fn every_typo_swap_and_cut_is_refused() {
        let public = key::<Vesta>(0).public_key();
        let text = public.to_checked_text();
        for form in [text.to_uppercase(), text.replacen('c', "C", 1)] {
            assert_eq!(form.parse::<PublicKey>().unwrap(), public);
        }
        let opens = |bytes: &[u8]| str::from_utf8(bytes).unwrap().parse::<PublicKey>().is_ok();
        for i in 0..LEN {
            assert!(!opens(&text.as_bytes()[..i]));
            for typo in (b'0'..=b'9').chain(b'a'..=b'z') {
                let mut mistyped = text.clone().into_bytes();
                mistyped[i] = typo;
                assert_eq!(opens(&mistyped), mistyped == text.as_bytes());
            }
            let mut swapped = text.clone().into_bytes();
            swapped.swap(i, (i + 1) % LEN);
            assert_eq!(opens(&swapped), swapped == text.as_bytes());
        }
        assert!(cause(&text[..60]).ends_with("it has 60 characters, and ctpub1… has 67"));
        assert!(cause(&format!("{}…{}", &text[..9], &text[60..])).contains("character 10"));
        assert!(cause(&text.replacen("1q", "1p", 1)).ends_with("so it has a typo"));
    }

    #[test]
    fn a_right_checksum_over_the_wrong_data_is_refused() {
        let name = Hrp::parse_unchecked(NAME);
        let point = key::<Vesta>(0).public_key().to_bytes();
        let with = |frame: &[u8]| [frame, &point].concat();
        let sealed = |data: &[u8]| bech32::encode::<Bech32m>(name, data).unwrap();
        assert!(cause(&sealed(&with(b"\x02V"))).contains("format version 2"));
        assert!(cause(&sealed(&with(b"\x01V\0"))).contains("has 68 characters"));
        assert!(cause(&sealed(&[])).contains("has 12 characters"));
        let older_checksum = bech32::encode::<Bech32>(name, &with(b"\x01V")).unwrap();
        assert!(cause(&older_checksum).contains("checksum is wrong"));
        let other_curve = key::<Pallas>(0).public_key().to_checked_text();
        assert!(cause(&other_curve).ends_with("it is for leaves on Pallas, not Vesta"));

        let mut digits: Vec<_> = with(b"\x01V").into_iter().bytes_to_fes().collect();
        digits[54] += Fe32::P;
        let padded = digits.into_iter().with_checksum::<Bech32m>(&name);
        assert!(cause(&String::from_iter(padded.chars())).contains("one checked form"));
    }
}
