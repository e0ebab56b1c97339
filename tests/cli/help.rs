use crate::Folder;

#[test]
fn each_shell_gets_a_script_with_the_flags() {
    let folder = Folder::new();
    for shell in ["bash", "zsh", "fish", "elvish", "powershell"] {
        let script = folder.ok(&format!("completions {shell}"));
        assert!(script.contains("skip-others"), "{shell}");
        let json = folder.json(&format!("completions {shell}"));
        assert_eq!(json["script"].as_str().unwrap().trim_end(), script);
    }
    folder.fails("completions csh", 2, "possible values: bash");
}

#[cfg(target_os = "linux")]
#[test]
fn bash_completes_a_flag_of_a_subcommand() {
    let folder = Folder::new();
    folder.write("script", folder.ok("completions bash"));
    let press_tab = "source ./script; COMP_WORDS=(ctree poll vote --fin); COMP_CWORD=3; \
                     _ctree ctree --fin vote; echo ${COMPREPLY[@]}";
    let mut bash = assert_cmd::Command::new("bash");
    bash.current_dir(&folder.0).args(["-c", press_tab]);
    bash.assert().stdout("--fingerprint\n");
}

#[test]
fn every_command_has_a_man_page_with_its_flags_and_examples() {
    let folder = Folder::new();
    let written = folder.json("man --out man/man1");
    assert_eq!(written["files"].as_array().unwrap().len(), 28);
    assert!(folder.text("man/man1/ctree.1").contains(r"ctree\-poll(1)"));
    let page = folder.text("man/man1/ctree-poll-vote.1");
    assert!(page.contains(r"\-\-fingerprint"));
    assert!(page.contains(".SH EXAMPLES\n.nf\n  ctree poll vote club.poll"));
}

#[test]
fn man_pages_are_replaced_only_by_force_and_never_replace_a_key() {
    let folder = Folder::new();
    folder.write("ctree-verify.1", "my notes");
    folder.fails("man --out .", 2, "add --force");
    folder.ok("man --out . --force");
    folder.ok("man --out . --force");
    assert!(folder.text("ctree-verify.1").contains(".TH"));

    folder.write("ctree-prove.1", folder.read("a.key"));
    folder.fails("man --out . --force", 2, "a man page never replaces");
    folder.fails("man --out a.key", 2, "cannot make this folder");
}
