//! The 2009 generator.

use std::ops::Range;

use super::shapes::{Site, Zone, ZoneKind};
use crate::{Exit, ExitRule, Kind, Layout, Options, level::tiling, random::Stream, tile};

const HEIGHT: i32 = 15;

pub(super) fn generate(options: &Options) -> Layout {
    let (length, difficulty) = (options.length, options.difficulty);
    let mut site =
        Site { layout: Layout::new(length, HEIGHT), random: Stream::new(options.seed), difficulty };
    let hill_weight = if options.level_type == 0 { 10 } else { 0 };
    let weights = [20, hill_weight, 2 + difficulty, 2 * difficulty, 5 * difficulty - 10, 0];

    site.random.below(10);
    let mut used = (10 + site.random.below(5)).min(length);
    bare_ground(&mut site, 0, used);
    while used < length - 64 {
        let kind = site.choose_zone(weights);
        used += build_zone(&mut site, kind, used).width;
    }
    let run_out = bare_ground(&mut site, used, length - used);
    site.layout.exit = Exit { column: used + 8, row: run_out.floor, rule: ExitRule::AnyHeight };

    if matches!(options.level_type, 1 | 2) {
        ceiling(&mut site);
    }
    tiling::tile_walls(&mut site.layout, options.level_type);
    site.layout
}

fn with_drawn_floor(site: &mut Site, x: i32, width: i32) -> Zone {
    let floor = site.draw_floor();
    site.zone(x, width, floor)
}

fn bare_ground(site: &mut Site, x: i32, width: i32) -> Zone {
    let zone = with_drawn_floor(site, x, width);
    site.lay_ground(zone);
    zone
}

fn build_zone(site: &mut Site, kind: ZoneKind, x: i32) -> Zone {
    if kind == ZoneKind::Gap {
        let banks = 2 + site.random.below(4);
        let width = 2 * banks + 2 + site.random.below(2);
        let stairs = site.random.one_in(3);
        let zone = with_drawn_floor(site, x, width);
        site.gap(zone, banks, stairs);
        return zone;
    }
    let least_width = match kind {
        ZoneKind::Hill => 10,
        ZoneKind::Tubes => 5,
        _ => 2,
    };
    let width = least_width + site.random.below(10);
    let zone = bare_ground(site, x, width);
    match kind {
        ZoneKind::Hill => hill(site, zone),
        ZoneKind::Tubes => _ = site.tubes(zone, |random, _| 2 + random.below(2)),
        ZoneKind::Cannons => _ = site.cannons(zone, |random| 1 + random.below(4)),
        _ if width > 5 => decorate(site, zone.columns(), zone.floor),
        _ => {}
    }
    zone
}

fn hill(site: &mut Site, zone: Zone) {
    patrol(site, zone.x + 1..zone.x + zone.width - 1, zone.floor - 1);
    let (mut top, mut ends) = (zone.floor, Vec::new());
    loop {
        top -= 2 + site.random.below(3);
        if top <= 0 {
            return;
        }
        let width = 3 + site.random.below(5);
        let start = zone.x + 1 + site.random.below(zone.width - width - 2);
        let end = start + width;
        if [start - 1, start, end, end + 1].iter().any(|column| ends.contains(column)) {
            return;
        }
        ends.extend([start, end]);
        patrol(site, start..end, top - 1);
        let is_last = site.random.one_in(4);
        if is_last {
            decorate(site, start - 1..end + 1, top);
        }
        site.hill_tier(start..end, top..zone.floor);
        if is_last {
            return;
        }
    }
}

fn patrol(site: &mut Site, columns: Range<i32>, row: i32) {
    const KINDS: [[Kind; 2]; 4] = [
        [Kind::RedKoopa, Kind::WingedRedKoopa],
        [Kind::GreenKoopa, Kind::WingedGreenKoopa],
        [Kind::Goomba, Kind::WingedGoomba],
        [Kind::Spiky, Kind::WingedSpiky],
    ];
    let Site { layout, random, difficulty } = site;
    for column in columns {
        if random.below(35) <= *difficulty {
            let any = random.below(4);
            let kind = match difficulty {
                ..=0 => 2,
                1 | 2 => random.below(3),
                _ => any,
            };
            let winged = random.below(35) < *difficulty;
            layout.set_creature(column, row, Some(KINDS[kind as usize][usize::from(winged)]));
        }
    }
}

fn decorate(site: &mut Site, span: Range<i32>, base: i32) {
    patrol(site, span.start + 1..span.end - 1, base - 1);
    let coins = site.draw_margins().inner(&span);
    if base > 2 && coins.len() >= 2 {
        site.layout.fill(coins, base - 2..base - 1, tile::COIN);
    }
    let blocks = site.draw_margins().inner(&span);
    if base > 4 && blocks.len() >= 3 {
        for column in blocks {
            let block = if site.draws_question_block(column, &span) {
                if site.random.one_in(4) { tile::POWER_UP_BLOCK } else { tile::COIN_BLOCK }
            } else if site.random.one_in(4) {
                if site.random.one_in(4) { tile::POWER_UP_BRICK } else { tile::COIN_BRICK }
            } else {
                tile::BRICK
            };
            site.layout.set_tile(column, base - 4, block);
        }
    }
}

fn ceiling(site: &mut Site) {
    site.layout.fill(0..1, 0..HEIGHT, tile::GROUND);
    let mut x = 5;
    while x < site.layout.width() {
        let depth = 1 + site.random.below(4);
        let width = 5 + site.random.below(4);
        site.layout.fill(x..x + width, 0..depth, tile::GROUND);
        x += width;
    }
}
