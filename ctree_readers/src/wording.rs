//! Phrases that the command's messages share with these readers'.

/// "1 member" and "2 members".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
