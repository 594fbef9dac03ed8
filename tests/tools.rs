//! `trace`, `level` and `solve`.

use std::{
    fs,
    process::{Command, Stdio},
};

use serde_json::Value;

use crate::support::{BINARY, assert_refused, json_of, run, stdout_of};

#[test]
fn a_trace_has_the_level_each_tick_and_the_result() {
    let trace = stdout_of(&["trace", "--edition", "2009", "--options=-ll 30", "--actions=0212"]);
    let kinds: Vec<_> = trace.lines().map(|line| line.split(' ').next().unwrap()).collect();
    assert_eq!(kinds, [&["level"][..], &["row"; 15], &["t"; 3], &["end"]].concat());
    assert!(trace.contains("\nt 1 2 2 42000000 00000000 00000000 40400000 000 0 0 "));
    assert_refused(&["trace", "--actions=123"], "two hex digits");
    assert_refused(&["trace", "--actions=40"], "keys 64");
}

#[test]
fn readable_flags_are_the_original_s_pairs_in_the_order_given() {
    let readable = stdout_of(&[
        "level",
        "--edition",
        "2011",
        "--tubes",
        "on",
        "--flat",
        "on",
        "--gaps",
        "on",
        "--difficulty",
        "6",
        "--seed",
        "-3",
    ]);
    assert_eq!(
        readable,
        stdout_of(&["level", "--edition", "2011", "--options", "-lf on -lg on -ld 6 -ls -3"])
    );
}

#[test]
fn a_closed_pipe_is_not_an_error() {
    let mut command = Command::new(BINARY);
    let mut level = command
        .args(["level", "--length", "20000"])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(level.stdout.take());
    let output = level.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}

#[test]
fn solve_answers_for_each_file_and_goes_on_past_a_bad_one() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
    write("a.txt", &stdout_of(&["level", "--edition", "2011", "--difficulty", "3", "--length", "60"]));
    write("b.txt", "M--\nX\x1bX\n");
    write("c.txt", &format!("M\nX{}X\n", "-".repeat(40)));
    write("notes.md", "not a level");

    let output = run(&["solve", folder.path().to_str().unwrap(), "--edition", "2011", "--json"]);
    let errors = String::from_utf8(output.stderr).unwrap();
    assert!(
        !output.status.success() && errors.contains("b.txt\": line 2, column 2") && !errors.contains('\x1b'),
        "{errors}"
    );
    let verdicts: Vec<Value> = String::from_utf8(output.stdout)
        .unwrap()
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    assert_eq!([&verdicts[0]["verdict"], &verdicts[1]["verdict"]], ["won", "impossible"]);

    let (file, actions) = (verdicts[0]["file"].as_str().unwrap(), verdicts[0]["actions"].as_str().unwrap());
    assert!(
        stdout_of(&["trace", "--edition", "2011", "--level-file", file, "--actions", actions])
            .contains("\nend status=1 ")
    );
}

#[test]
fn solve_says_how_far_it_got_within_its_limit() {
    let verdicts = json_of(&["solve", "--suite", "quick", "--limit", "20"]);
    assert_eq!(verdicts.len(), 6);
    assert!(
        verdicts
            .iter()
            .all(|level| level["verdict"] == "undecided" && level["furthest"].as_f64() > Some(32.0))
    );
}
