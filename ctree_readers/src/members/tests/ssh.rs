use base64ct::{Base64, Encoding};
use curve_trees::{Ed25519, KeyKind, PublicKey};

use super::kinds::{assert_always_refused, assert_gives, error, options, read};
use crate::testing::*;
use crate::{ListOptions, parse_member, spell};

fn keys() -> [PublicKey<Ed25519>; 2] {
    ["ann.pub", "bob.pub"].map(|name| parse_member(&fixture(name)).unwrap())
}

fn fill(template: &str) -> String {
    let [ann, bob] = keys().map(|key| spell(&key));
    let text = template.replace("$A", &ann).replace("$B", &bob);
    text.replace("$N", NPUB).replace("$HASH", &"f".repeat(64))
}

#[test]
fn files_of_ssh_keygen_are_read() {
    for second in ["bob.pub", "bob.rfc4716"] {
        let text = fixture("ann.pub") + &fixture(second);
        assert_gives(&text, ListOptions::default(), &keys(), &[]);
        assert!(read(text, ListOptions::default()).notes().is_empty());
    }
    let block = fixture("bob.rfc4716");
    let wrapped = block
        .replace("256-bit ", "256-bit \\\n")
        .replace("AAAAI", "AAAA\nI");
    assert_gives(&wrapped, ListOptions::default(), &keys()[1..], &[]);
    assert_always_refused(&block.trim_end().repeat(2), "line 1", "its END line");
}

#[test]
fn options_principals_and_comments_may_hold_anything() {
    for line in [
        r#"no-pty,from="10.0.0.1,10.0.0.2" $A"#,
        r#"command="echo \"a, b\" # $B; x=\"",environment="A=B C" $A ann"#,
        r#"command="grep cert-authority $N $HASH -----" $A"#,
        r#"ann@example.org,*@example.com namespaces="git,file",valid-after="20260101" $A"#,
        r#""Ann Lee" $A"#,
        "ssh-admin $A",
        "$N@example.org $A",
        "[host.example.org]:2222 $A",
        r#"$A Ann's "laptop, #1; é,"x"#,
        "$A $N $HASH 1.2E+63 9c1f…e2 cert-authority ssh-rsa AAAAB3NzaC1yc2E…",
        "$A # $A",
        r#"Ann,"command=""echo $B, x"" $A ann""#,
        r#"{"key": "command=\"$B\" $A"}"#,
    ] {
        let text = fill(&format!("{line}\n$B\n"));
        assert_gives(&text, ListOptions::default(), &keys(), &[]);
    }
    for gap in ["\t", ",", "  "] {
        let text = fill("$A\n$B").replace(' ', gap);
        assert_gives(&text, ListOptions::default(), &keys(), &[]);
    }
}

#[test]
fn what_is_no_member_is_refused_or_left_out() {
    let hardware = Base64::encode_string(&hardware_key_blob());
    for (line, what) in [
        (fixture("rsa.pub"), "an RSA key"),
        (fixture("dsa.pub"), "a DSA key"),
        (fixture("ecdsa.pub"), "an ECDSA key"),
        (fixture("ann-cert.pub"), "an SSH certificate"),
        (
            format!("sk-ssh-ed25519@openssh.com {hardware}"),
            "a hardware token's SSH key",
        ),
        (fill("@revoked * $B"), "a revoked SSH key"),
        (fill("@cert-authority * $B"), "an SSH certificate authority"),
        (
            fill("*\tCert-Authority,no-pty $B"),
            "an SSH certificate auth",
        ),
        (
            fill("*@example.org cert-authority,namespaces=\"git\" $B"),
            "an SSH certificate authority",
        ),
    ] {
        let line = line.trim_end();
        let text = fill(&format!("{line}\n$A\n{line}\n$B\n"));
        let message = error(&text, ListOptions::default());
        assert!(message.starts_with(&format!("line 1: ctree cannot use {what}")));
        assert!(message.contains("--skip-others"));
        assert_gives(&text, options(None, true), &keys(), &[1, 3]);
    }
}

#[test]
fn a_damaged_key_is_never_skipped() {
    for name in ["ann.pub", "ecdsa.pub", "rsa.pub"] {
        let line = fixture(name);
        let [key_type, blob, _] = line.split(' ').collect::<Vec<_>>()[..] else {
            panic!("it has a comment");
        };
        for len in 2..blob.len() {
            let text = fill(&format!("{key_type} {}\n$B", &blob[..len]));
            assert_always_refused(&text, "line 1: ", "");
        }
        assert_always_refused(&format!("ssh-dss {blob}"), "line 1: ", "not of the type");
    }
    let mut identity = [0; 32];
    identity[0] = 1;
    let blob = Base64::encode_string(&ssh_strings(&[b"ssh-ed25519", &identity]));
    assert_always_refused(&format!("ssh-ed25519 {blob}"), "line 1: not a valid", "");
    for line in ["command=\"$A\" ssh-ed25519", "command=\"a,$A ann"] {
        assert_always_refused(&fill(line), "line 1: ", "follows its options");
    }
}

#[test]
fn lists_joined_without_a_line_end_are_refused() {
    let rsa = fixture("rsa.pub");
    for first in ["$A", "$A ", "$A ann", "ann $A", rsa.trim_end()] {
        for second in ["$B", "bob@example.org $B", "from=\"a\" $B"] {
            let text = fill(&format!("{first}{second}"));
            assert_always_refused(&text, "line 1: ", "is a line end missing?");
        }
    }
}

#[test]
fn our_own_key_in_a_comment_stays_the_member() {
    let [ours] = super::keys();
    let text = fill(&format!("$A {ours}"));
    assert_gives(&text, ListOptions::default(), &[ours], &[]);
    let ssh = options(Some(KeyKind::Ed25519), false);
    assert_gives(&text, ssh, &keys()[..1], &[]);
}
