use halo2_zkfft::pasta::{EpAffine, EqAffine, Fp};

use super::openings::assert_same;
use super::*;

type Message = (Vec<Pair<Commitment<EqAffine>>>, Proof<EqAffine>);

fn message() -> Message {
    let setup = Setup::fft(2);
    let instance = setup.instance(2, 1);
    let proof = setup.prove(&instance).unwrap();
    (instance.statement, proof)
}

#[test]
fn text_formats_hold_the_canonical_bytes_in_hex() {
    let message = message();
    let json = serde_json::to_value(&message).unwrap();
    assert_eq!(json[1], hex::encode(message.1.to_bytes()));
    let first = message.0[0];
    assert_eq!(json[0][0]["values"], hex::encode(first.values.to_bytes()));
    assert_eq!(
        json[0][0]["coefficients"],
        hex::encode(first.coefficients.to_bytes())
    );
    let text = json.to_string();
    assert_eq!(
        serde_json::from_reader::<_, Message>(text.as_bytes()).unwrap(),
        message
    );
    assert_eq!(serde_json::from_value::<Message>(json).unwrap(), message);
}

#[test]
fn binary_formats_hold_the_canonical_bytes() {
    let message = message();
    let bytes = postcard::to_allocvec(&message).unwrap();
    assert!(bytes.ends_with(&message.1.to_bytes()));
    assert_eq!(postcard::from_bytes::<Message>(&bytes).unwrap(), message);
}

#[test]
fn deserialising_makes_the_checks_of_from_bytes() {
    let (statement, proof) = message();
    let (proof, commitment) = (proof.to_bytes(), statement[0].values.to_bytes());
    let refusal = |text: String| {
        let parsed = serde_json::from_value::<Proof<EpAffine>>(text.into());
        parsed.unwrap_err().to_string()
    };
    let message = "not a valid zkFFT proof: its curve is \"vesta\", not pallas";
    assert_eq!(refusal(hex::encode(&proof)), message);
    assert_eq!(refusal(hex::encode_upper(&proof)), message);
    assert_eq!(
        refusal(hex::encode(commitment)),
        "not a valid zkFFT proof: it is a commitment"
    );
    assert!(refusal("not hex!".into()).contains("Base16"));
}

#[test]
fn an_opening_is_its_secret_text_or_its_secret_bytes() {
    let opening = Opening::new(&[Fp::ONE; 3], rng(0));
    let json = serde_json::to_value(&opening).unwrap();
    assert_eq!(json, *opening.to_secret_text().unwrap());
    assert_same(&serde_json::from_str(&json.to_string()).unwrap(), &opening);
    assert_same(&serde_json::from_value(json).unwrap(), &opening);

    let bytes = postcard::to_allocvec(&opening).unwrap();
    assert!(bytes.ends_with(&opening.to_secret_bytes().unwrap()));
    assert_same(&postcard::from_bytes(&bytes).unwrap(), &opening);
}

#[test]
fn a_damaged_opening_is_refused_without_being_quoted() {
    let text = Opening::new(&[Fp::ONE], rng(0)).to_secret_text().unwrap();
    let parsed = serde_json::from_value::<Opening<Fp>>(text[..text.len() - 2].into());
    let message = parsed.unwrap_err().to_string();
    assert_eq!(message, "not a valid opening: it is cut short");
}
