//! What the readers' targets ask of every message. This is no target itself.

/// A message cannot steer a terminal, and has no word long enough to be a secret.
pub fn assert_harmless(message: &str) {
    assert!(!message.contains(char::is_control), "{message:?}");
    let mut words = message.split(|c: char| !c.is_ascii_alphanumeric());
    assert!(words.all(|word| word.len() <= 34), "{message:?}");
}
