use std::{thread::sleep, time::Duration};

use crate::support::Daemon;

fn position(observation: &str) -> Vec<&str> {
    observation.split(' ').skip(3 + 484).take(2).collect()
}

#[test]
fn a_game_runs_from_reset_to_fit() {
    let daemon = Daemon::start("--budget off");
    let mut wire = daemon.classic();
    let first = wire.exchange("reset -maxFPS on -vis off -ls 1 -tl 1\r\n");
    assert!(first.starts_with("O false false 0 0 ") && first.ends_with(" 0 32.0 0.0"), "{first}");
    for _ in 2..=15 {
        assert!(wire.exchange("00000\r\n").starts_with("O "));
    }
    assert_eq!(wire.exchange("00000\r\n"), "FIT 0 32.0 0 2 0 ");
    assert_eq!(wire.exchange("reset nothing\n"), first);
    assert_eq!(wire.exchange("ciao\r\n"), "");
}

#[test]
fn lines_may_end_any_way_and_be_split_anywhere() {
    let daemon = Daemon::start("--budget off");
    let mut wire = daemon.connect();
    wire.send("reset is swallowed as a first line\rres");
    sleep(Duration::from_millis(20));
    assert_eq!(position(&wire.exchange("et\r")), ["32.0", "0.0"]);
    assert_eq!(position(&wire.exchange("\n01000\n")), ["32.6", "3.0"]);
    assert_eq!(position(&wire.exchange("x1é--\r\n"))[0], "33.733997");
}

#[test]
fn options_persist_on_a_connection_and_not_beyond() {
    let daemon = Daemon::start("--budget off");
    let mut wire = daemon.classic();
    let compact = wire.exchange("reset -fastTCP true -m file stray\r\n");
    assert_eq!(compact, format!("E00{} 0", "\0".repeat(31)));
    assert_eq!(wire.exchange("reset -ld 0\r\n"), compact);
    assert!(daemon.classic().exchange("reset\r\n").starts_with("O "));
}

#[test]
fn a_bad_line_closes_the_connection_in_silence() {
    let daemon = Daemon::start("--budget off");
    for line in [
        "00000\n",
        "\n",
        "RESET\n",
        "reset -ls abc\n",
        "reset -ll 0\n",
        "reset -ll 20001\n",
        &"x".repeat(5000),
    ] {
        assert_eq!(daemon.classic().exchange(line), "", "{line}");
    }
    let mut wire = daemon.classic();
    wire.exchange("reset\n");
    assert_eq!(wire.exchange("0000\n"), "");
}

#[test]
fn a_native_hello_ended_by_cr_lf_is_a_classic_name() {
    let daemon = Daemon::start("--budget off");
    assert!(daemon.connect().exchange("MARIOD 1 json\r\nreset\r\n").starts_with("O "));
}
