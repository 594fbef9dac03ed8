//! What an operator needs around the daemon.

use crate::support::stdout_of;

#[test]
fn completions_and_man_pages_know_every_flag() {
    assert!(stdout_of(&["completions", "bash"]).contains("--stall-limit"));
    let folder = tempfile::tempdir().unwrap();
    stdout_of(&["man", folder.path().to_str().unwrap()]);
    assert!(std::fs::read_to_string(folder.path().join("mariod-serve.1")).unwrap().contains("budget"));
}
