use mariod_engine::{
    Edition::{self, Y2009, Y2011},
    Keys, Kind, Level, Options, Status, World,
    level::text,
    tile,
};
use rand::{SeedableRng, rngs::StdRng};

use crate::random_pairs;

const SMALL: &str = "\
----------------
--Q?--B---------
------b-Tt--%%%-
-M--g-b-tt--|F|-
XXXXXXXXXXXXXXXX
";

fn read(edition: Edition, file: &str) -> Level {
    text::read(file, &Options::new(edition)).unwrap()
}

fn refusal(edition: Edition, file: &str) -> String {
    text::read(file, &Options::new(edition)).unwrap_err().to_string()
}

#[test]
fn any_generated_level_survives_a_round_trip() {
    let both: &[(&str, &[&str])] =
        &[("-ld", &["1", "4", "9", "30"]), ("-lt", &["1", "2", "3"]), ("-ll", &["1", "5", "21", "90"])];
    let only_2011: &[(&str, &[&str])] = &[
        ("-lh", &["16", "40"]),
        ("-lde", &["on"]),
        ("-lhb", &["on"]),
        ("-lla", &["on"]),
        ("-lf", &["off", "off", "on"]),
        ("-ex", &["-4", "1"]),
        ("-ey", &["-2", "3", "14", "99"]),
        ("-mix", &["-40", "100"]),
        ("-miy", &["-8", "230"]),
    ];
    let mut random = StdRng::seed_from_u64(3);
    for (edition, choices) in [(Y2009, both.to_vec()), (Y2011, [both, only_2011].concat())] {
        for _ in 0..500 {
            let options = Options::parse(edition, &random_pairs(&mut random, &choices)).unwrap();
            let (original, copy) = (Level::generate(&options), read(edition, &text::write(&options)));
            assert!(
                original.layout() == copy.layout() && original.rules == copy.rules,
                "{edition} {options}"
            );
        }
    }
}

#[test]
fn symbols_mean_what_they_do_in_the_2019_format() {
    let level = read(Y2011, SMALL);
    let layout = level.layout();
    let tiles = |cells: &[(i32, i32)]| {
        cells.iter().map(|&(column, row)| layout.tile(column, row)).collect::<Vec<_>>()
    };
    assert_eq!(tiles(&[(2, 1), (3, 1), (6, 1), (6, 2), (6, 3)]), [21, 22, 14, 30, 46]);
    assert_eq!(tiles(&[(8, 2), (9, 2), (8, 3), (9, 3)]), [10, 11, 26, 27]);
    // The flag pole has cut the platform.
    assert_eq!(tiles(&[(12, 2), (13, 2), (14, 2)]), [132, 0, 134]);
    assert_eq!(layout.creatures(0..16).collect::<Vec<_>>(), [(4, 3, Kind::Goomba), (8, 2, Kind::Plant)]);
    assert_eq!((layout.start, layout.exit.column, layout.totals.coins), ((24, 63), 13, 1));
}

#[test]
fn without_markers_the_start_and_exit_stand_on_the_outer_columns() {
    let level = read(Y2009, "----\nX---\nX--X\nXX-X\n");
    assert_eq!((level.layout().start, level.layout().exit.column, level.layout().exit.row), ((8, 15), 3, 1));
    assert_eq!(read(Y2009, "--\n-X\n").layout().start, (8, -1));
}

#[test]
fn the_exit_is_passed_at_any_height_in_both_editions() {
    for edition in [Y2009, Y2011] {
        let level = read(edition, "-----F--\n--------\nM-------\nXXXXXXXX\n");
        let mut world = World::start(&level);
        while world.status == Status::Running {
            world.tick(&level, Keys::RIGHT);
        }
        assert_eq!((world.status, world.mario.x), (Status::Won, 80.0));
    }
}

#[test]
fn a_file_reads_alike_however_it_was_saved() {
    let ragged = SMALL
        .lines()
        .map(|line| format!("-{}\n", line[1..].trim_end_matches('-')).replacen("-X", "XX", 1))
        .collect();
    let forms: [String; 7] = [
        SMALL.replace('\n', "\r\n"),
        SMALL.replace('\n', "\r"),
        SMALL.replace('\n', " \t\n"),
        format!("\u{feff}{SMALL}"),
        format!("\n;; a comment\n{SMALL}\n\n"),
        SMALL.trim_end().to_owned(),
        ragged,
    ];
    for form in forms {
        assert_eq!(read(Y2011, &form).layout(), read(Y2011, SMALL).layout(), "{form:?}");
    }
}

#[test]
fn faults_are_named_with_their_place() {
    let cases = [
        (SMALL.replace('g', "é"), "line 4, column 5: 'é'"),
        (SMALL.replace("\n-M", "\n\n-M"), "line 4: a blank line"),
        (format!("{SMALL}; mariod-level 2\n; what-is-new"), "line 6: the file is in level format 2"),
        (format!("{SMALL}; my level"), "line 6: this is no known note"),
        (format!("{SMALL}; store 16 0 3"), "outside the grid"),
        (format!("{SMALL}; tile 0 0 145"), "refines a `X`"),
        (format!("{SMALL}; start 99999999 0"), "a position must be"),
        ("-".repeat(20_001), "at most 20000 columns"),
        ("-\n".repeat(257), "line 257"),
        ("\n".to_owned(), "no rows"),
    ];
    for (file, cause) in cases {
        assert!(refusal(Y2011, &file).contains(cause), "{cause}: {}", refusal(Y2011, &file));
    }
    assert!(refusal(Y2009, "W\nX").contains("wave goombas"));
    let with_seed = text::read(SMALL, &Options::parse(Y2011, "-ls 4").unwrap());
    assert!(with_seed.unwrap_err().to_string().contains("-ls"));
}

#[test]
fn editing_the_grid_of_a_written_level_takes_effect() {
    let file = text::write(&Options::parse(Y2011, "-lf on -ll 30").unwrap());
    let edited = file.replace(['M', 'F'], "-").replacen("-----", "-#-MF", 1);
    let level = read(Y2011, &edited);
    assert_eq!(
        (level.layout().tile(1, 0), level.layout().start, level.layout().exit.column),
        (tile::STONE, (56, 15), 4)
    );
}

#[test]
fn thin_ground_added_to_a_2009_level_is_solid() {
    let file = text::write(&Options::parse(Y2009, "-ll 40").unwrap());
    assert_ne!(read(Y2009, &file.replacen("--M-", "--MX", 1)).traits(3, 0) & tile::SOLID, 0);
    assert!(refusal(Y2009, &file.replacen("--M-", "--MH", 1)).contains("ladders"));
}

#[test]
fn ground_from_2011_is_solid_in_2009() {
    let level = read(Y2009, &text::write(&Options::parse(Y2011, "-le off").unwrap()));
    assert!(level.layout().cells().all(|(column, row)| level.layout().tile(column, row) != tile::GROUND));
}

#[test]
fn a_plain_file_has_only_the_2019_symbols() {
    let file =
        text::write_plain(&Options::parse(Y2011, "-ls 133434 -ld 30 -lde on -lhb on -lla on").unwrap());
    assert!(file.chars().all(|symbol| "-X#SCUQ?2o%|BbtTgkryGKRYMF\n".contains(symbol)));
    assert_eq!((file.lines().count(), file.matches('F').count()), (15, 1));
}
