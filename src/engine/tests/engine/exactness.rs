//! The engine against the original programs.

use mariod_engine::{
    Edition::{Y2009, Y2011},
    Keys, Level, Options, Trace,
};

/// Each line is an edition, options, actions, and the CRC-32 of the trace that the original gave for them.
#[test]
fn recorded_games_replay_bit_for_bit() {
    let cases: Vec<Vec<_>> =
        include_str!("../regression.tsv").lines().map(|line| line.split('\t').collect()).collect();
    assert!(cases.len() > 50);
    for case in cases {
        let options = Options::parse(case[0].parse().unwrap(), case[1]).unwrap();
        let actions: Vec<_> = hex::decode(case[2]).unwrap().into_iter().map(Keys::from_low_bits).collect();
        let trace =
            Trace { level: &Level::generate(&options), merged: options.merged_grid(), actions: &actions };
        assert_eq!(
            format!("{:08x}", crc32fast::hash(trace.to_string().as_bytes())),
            case[3],
            "{} {}",
            case[0],
            case[1]
        );
    }
}

#[test]
fn generated_levels_match_their_check_values() {
    let cases = [
        (Y2009, "", (271, 13), 4, [0, 0, 0], 0x1a6a4d62),
        (Y2009, "-ls 3143 -ld 10 -lt 2 -ll 456", (407, 14), 23, [0, 0, 0], 0x1bb125ef),
        (Y2009, "-ls -7 -ld 2 -lt 1", (269, 12), 6, [0, 0, 0], 0x5a8c56a1),
        (Y2011, "", (255, 13), 41, [285, 0, 40], 0x130f0461),
        (Y2011, "-ls 42 -ld 5 -lt 1", (255, 12), 187, [143, 0, 186], 0x984332fe),
        (Y2011, "-ls 133434 -ld 30 -lde on -lhb on -lla on", (255, 10), 241, [101, 79, 242], 0xf470e371),
        (Y2011, "-ls 7 -ld 2 -lh 20 -le sw:3,gk,gww:2", (255, 18), 108, [264, 0, 107], 0x9692cffb),
        (Y2011, "-lf on -lg on -ld 6 -le g:10", (255, 11), 11, [0, 0, 10], 0x9f9bfc00),
    ];
    for (edition, options, exit, placed, totals, checksum) in cases {
        let level = crate::level(edition, options);
        let layout = level.layout();
        let tiles: Vec<_> = layout.cells().map(|(column, row)| layout.tile(column, row)).collect();
        assert_eq!((layout.exit.column, layout.exit.row), exit, "{options}");
        assert_eq!(layout.creatures(0..layout.width()).count(), placed, "{options}");
        assert_eq!(
            [layout.totals.coins, layout.totals.hidden_blocks, layout.totals.creatures],
            totals,
            "{options}"
        );
        assert_eq!(crc32fast::hash(&tiles), checksum, "{options}");
    }
}
