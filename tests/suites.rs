use std::fs;

use crate::support::{assert_refused, json_of, stdout_of};

fn forward_row(suite: &str) -> Vec<String> {
    let table = stdout_of(&["compete", "--agent", "forward", "--budget", "off", "--suite", suite]);
    table.lines().last().unwrap().split_whitespace().map(str::to_owned).collect()
}

#[test]
fn forward_scores_what_it_does_in_the_2009_original() {
    let row = forward_row("2009");
    assert_eq!(
        [&row[2..5], &row[8..11]].concat(),
        ["15368.14033203125", "8/40", "3842.0", "6734", "57", "27"]
    );
}

#[test]
fn forward_scores_what_it_does_in_the_gameplay_track() {
    assert_eq!(forward_row("gameplay")[2..5], ["1532459", "114/512", "1127.9"]);
}

#[test]
fn an_unplayable_gameplay_seed_is_refused_with_the_nearest_that_works() {
    let cause = "gives level 475 a length of 0, which cannot be played; the nearest seed that works is 4";
    assert_refused(&["compete", "--agent", "forward", "--suite", "gameplay", "--seed", "5"], cause);
}

#[test]
fn the_genetic_suite_has_the_paper_s_six_scenarios() {
    let games = json_of(&["compete", "--agent", "forward", "--budget", "off", "--suite", "genetic"]);
    assert_eq!(games.len(), 6);
    assert_eq!(games[2]["options"], "-lhb on -lde on -ll 300 -ld 4 -lla on -le off -ls 334");
}

#[test]
fn a_suite_file_lists_option_sets_seeds_and_level_files() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("mine")).unwrap();
    fs::write(folder.path().join("mine/flat.txt"), "M------F-\nXXXXXXXXX\n").unwrap();
    let suite = folder.path().join("suite.toml");
    let text = "version = 1\nedition = 2011\noptions = '-tl 20'\n\
                [[levels]]\noptions = '--length 30'\nseeds = { from = 4, to = 5 }\n\
                [[levels]]\nedition = '2009'\nseeds = [9]\n\
                [[levels]]\nfiles = ['mine']\n";
    fs::write(&suite, format!("\u{feff}{}", text.replace('\n', "\r\n"))).unwrap();

    let games = json_of(&[
        "compete",
        "--agent",
        "forward",
        "--budget",
        "off",
        "--suite",
        suite.to_str().unwrap(),
        "--seed",
        "100",
    ]);
    let levels: Vec<_> = games
        .iter()
        .map(|game| format!("{} {}", game["edition"].as_str().unwrap(), game["options"].as_str().unwrap()))
        .collect();
    assert_eq!(
        levels,
        [
            "2011 -tl 20 --length 30 -ls 104",
            "2011 -tl 20 --length 30 -ls 105",
            "2009 -tl 20 -ls 109",
            "2011 -tl 20"
        ]
    );
    assert!(games[3]["file"].as_str().unwrap().ends_with("flat.txt") && games[3]["outcome"] == "won");
}

#[test]
fn a_bad_suite_file_is_refused_with_its_cause() {
    let folder = tempfile::tempdir().unwrap();
    let suite = folder.path().join("suite.toml");
    let cases = [
        ("version = 2\nnew = 1", "suite format 2"),
        ("[[levels]]", "no edition is given"),
        ("edition = 2010\n[[levels]]", "not an edition"),
        ("edition = 2009\n[[levels]]\nseed = 4", "unknown field `seed`"),
        ("edition = 2009\n[[levels]]\nseeds = '1-5'", "a range such as"),
        ("edition = 2009\n[[levels]]\nseeds = { from = 0, to = 2000000000 }", "at most 100000 levels"),
        ("edition = 2009\n[[levels]]\n[[levels]]\noptions = '-lde on'", "number 2: option \"-lde\""),
        ("edition = 2009\n[[levels]]\nfiles = ['missing.txt']", "missing.txt"),
    ];
    for (text, cause) in cases {
        fs::write(&suite, text).unwrap();
        assert_refused(&["compete", "--agent", "forward", "--suite", suite.to_str().unwrap()], cause);
    }
}
