//! `mariod evolve`, `mariod agent neat` and `mariod experiment neat`.

use std::fs;

use serde_json::Value;

use crate::support::{assert_refused, json_of, stdout_of};

/// The wins and the mean distance of `neat` and of `forward`, over TCP, on 2011 levels that training never sees.
fn against_forward(difficulty: u32, levels: usize) -> [(usize, f64); 2] {
    let folder = tempfile::tempdir().unwrap();
    let suite = folder.path().join("suite.toml");
    let text = format!(
        "edition = 2011\n[[levels]]\noptions = '-ld {difficulty}'\nseeds = {{ from = 1, to = {levels} }}"
    );
    fs::write(&suite, text).unwrap();
    let flags = ["--budget", "off", "--no-store", "--stall-limit", "150", "--agent", "neat", "forward"];
    let games = json_of(&[&["compete", "--suite", suite.to_str().unwrap()][..], &flags].concat());
    ["neat", "forward"].map(|agent| {
        let own = || games.iter().filter(|game| game["agent"] == agent);
        let distance: f64 = own().map(|game| game["distance"].as_f64().unwrap()).sum();
        (own().filter(|game| game["outcome"] == "won").count(), distance / levels as f64)
    })
}

#[test]
fn the_built_in_genome_wins_easy_levels_and_outruns_forward_on_harder_ones() {
    let [neat, forward] = against_forward(0, 10);
    assert!(neat.0 >= 9 && neat.0 > forward.0, "{neat:?} {forward:?}");
    let [neat, forward] = against_forward(2, 10);
    assert!(neat.1 > 1.2 * forward.1, "{neat:?} {forward:?}");
}

#[test]
fn a_resumed_training_on_other_threads_ends_as_an_unbroken_one_does() {
    let folder = tempfile::tempdir().unwrap();
    let [whole, parts] =
        ["whole.json", "parts.json"].map(|name| folder.path().join(name).to_str().unwrap().to_owned());
    let plan = ["--view", "wide", "--population", "16", "--levels", "6", "--options=-ll 40", "--seed", "4"];
    let evolve = |file, more: &[&str]| json_of(&[&["evolve", file], more].concat());
    let unbroken = evolve(&whole, &[&plan[..], &["--generations", "10", "--jobs", "1"]].concat());
    let mut resumed = evolve(&parts, &[&plan[..], &["--generations", "3", "--jobs", "3"]].concat());
    resumed.extend(evolve(&parts, &["--resume", "--generations", "10"]));
    assert_eq!(resumed, unbroken);
    assert!(unbroken[9]["mean"].as_f64() > unbroken[0]["mean"].as_f64());
    let genome = fs::read(&whole).unwrap();
    assert_eq!(fs::read(&parts).unwrap(), genome);

    assert_refused(&["evolve", &whole], "--resume");
    assert_refused(&["evolve", &whole, "--resume", "--seed", "5"], "cannot be used with");
    fs::remove_file(format!("{whole}.training")).unwrap();
    assert_refused(&["evolve", &whole], "exists");
    assert_eq!(fs::read(&whole).unwrap(), genome);
}

#[test]
fn the_papers_preset_gives_a_genome_that_plays_both_editions() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("paper.json").to_str().unwrap().to_owned();
    assert_eq!(json_of(&["evolve", &file, "--preset", "paper"]).len(), 20);
    let genome: Value = serde_json::from_slice(&fs::read(&file).unwrap()).unwrap();
    assert!(
        genome["mariod_genome"] == 1 && genome["genome"]["inputs"] == 15 && genome["genome"]["outputs"] == 6
    );
    for edition in ["2009", "2011"] {
        let games = json_of(&[
            "compete",
            "--edition",
            edition,
            "--time-limit",
            "5",
            "--budget",
            "off",
            "--agent",
            &format!("neat {file}"),
        ]);
        assert!(games[0]["distance"].as_f64().unwrap() > 100.0, "{games:?}");
    }
    assert_refused(
        &["agent", "neat", &format!("{file}.training"), "--connect", "127.0.0.1:0"],
        "not a genome file",
    );
}

#[test]
fn impossible_plans_are_refused() {
    assert_refused(&["evolve", "a.json", "--population", "1"], "2 to 10000");
    assert_refused(&["evolve", "a.json", "--options=-ll x"], "-ll");
    assert_refused(&["evolve", "a.json", "--preset", "paper", "--levels", "3"], "one level");
    assert_refused(&["evolve", "a.json", "--options=-ld 5"], "leave out -ls and -ld");
    assert_refused(&["evolve", "a.json", "--resume"], "cannot resume");
    assert_refused(&["evolve", "nowhere/a.json"], "nowhere");
}

#[test]
fn the_experiment_shows_learning_in_training_and_in_other_levels() {
    let rows = json_of(&["experiment", "neat"]);
    assert_eq!(rows.len(), 20);
    for measure in ["training", "generalisation"] {
        assert!(
            rows[19][measure]["mean"].as_f64() > rows[0][measure]["interval"]["high"].as_f64(),
            "{measure}"
        );
    }
    let folder = tempfile::tempdir().unwrap();
    assert!(
        stdout_of(&["experiment", "neat", "--runs", "2", "--out", folder.path().to_str().unwrap()])
            .contains("automatic, 2 runs")
    );
    assert!(
        fs::read_to_string(folder.path().join("neat-generalisation.svg")).unwrap().contains("automatic (2)")
    );
}
