//! What a packager needs.

use crate::support::Folder;

#[test]
fn completions_know_the_commands_and_the_modes() {
    for shell in ["bash", "zsh", "fish"] {
        let script = Folder::new().run(&format!("rheum completions {shell}"));
        assert!(script.contains("disassemble") && script.contains("hercules"), "{shell}");
    }
}

#[test]
fn there_is_a_manual_page_for_the_program_and_for_each_command() {
    let folder = Folder::new();
    folder.run("rheum man -o man1");
    let page = folder.text("man1/rheum.1");
    assert_eq!(folder.run("rheum man"), page);
    for name in folder.names_in("man1").iter().filter_map(|it| it.strip_prefix("rheum-")) {
        assert!(page.contains(&format!("rheum\\-{}(1)", name.trim_end_matches(".1"))), "{name}");
    }
    assert!(folder.text("man1/rheum-convert.1").contains("hercules"));
}
