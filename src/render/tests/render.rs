use std::collections::HashSet;

use mariod_engine::{Edition, Keys, Kind, Layout, Level, Options, Rules, Sprite, Status, World, tile};
use mariod_render::{Animation, Scenery, Secrets, TooLarge, frame, poster};

fn empty_level(width: i32, height: i32) -> Level {
    Level::new(Layout::new(width, height), Rules::new(&Options::new(Edition::Y2011)))
}

#[test]
fn every_kind_of_sprite_looks_different() {
    let level = empty_level(30, 15);
    let with = |kind| {
        let mut world = World::unplayed(&level);
        world.sprites.push(Sprite::new(kind, 100.0, 100.0, 1));
        frame(&level, &world)
    };
    let mut frames: HashSet<_> = Kind::ALL.into_iter().map(with).collect();
    frames.insert(frame(&level, &World::unplayed(&level)));
    assert_eq!(frames.len(), Kind::ALL.len() + 1);
}

#[test]
fn every_tile_that_matters_is_drawn_and_players_see_no_secrets() {
    let level = empty_level(30, 15);
    let piece = |id, secrets| Scenery::new(&level, secrets).piece(id, 5, 5);
    for id in (0..=255).filter(|&id| tile::traits(id, Edition::Y2011) != 0) {
        assert!(piece(id, Secrets::Shown).is_some(), "tile {id}");
    }
    let kinds = [1, 2, 4, 9, 10, 11, 14, 16, 17, 18, 21, 22, 23, 26, 27, 30, 34, 46, 61, 93, 129, 133, 149];
    assert_eq!(HashSet::from(kinds.map(|id| piece(id, Secrets::Shown))).len(), kinds.len());
    assert_eq!(piece(tile::HIDDEN_COIN_BLOCK, Secrets::Hidden), None);
    assert_eq!(piece(tile::POWER_UP_BRICK, Secrets::Hidden), piece(tile::BRICK, Secrets::Hidden));
    assert_eq!(piece(tile::POWER_UP_BLOCK, Secrets::Hidden), piece(tile::COIN_BLOCK, Secrets::Hidden));
}

#[test]
fn frames_are_whole_in_any_level() {
    let generated = |options| Level::generate(&Options::parse(Edition::Y2011, options).unwrap());
    for level in [empty_level(1, 1), generated("-lh 60 -ld 9 -lt 1"), generated("-mix -900 -miy -900 -lt 2")]
    {
        let mut world = World::start(&level);
        while world.status == Status::Running && world.ticks < 60 {
            world.tick(&level, Keys::RIGHT);
            let rgb = frame(&level, &world).rgb();
            assert!(rgb.len() == 320 * 240 * 3 && !rgb.as_chunks().0.contains(&[0; 3]));
        }
    }
}

#[test]
fn a_gif_holds_the_frames_exactly_at_24_a_second() {
    let level = Level::generate(&Options::new(Edition::Y2011));
    let mut world = World::start(&level);
    let mut bytes = Vec::new();
    let mut animation = Animation::new(&mut bytes, 1).unwrap();
    for tick in 0..48 {
        world.tick(&level, if tick < 24 { Keys::NONE } else { Keys::RIGHT });
        animation.push(frame(&level, &world)).unwrap();
    }
    animation.finish().unwrap();
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let frames: Vec<_> = options.read_info(&bytes[..]).unwrap().into_iter().map(Result::unwrap).collect();
    assert_eq!(frames.iter().map(|frame| frame.delay).sum::<u16>(), 200 + 100);
    let last: Vec<_> =
        frames.last().unwrap().buffer.chunks(4).flat_map(|pixel| &pixel[..3]).copied().collect();
    assert!(last == frame(&level, &world).rgb());
}

#[test]
fn a_poster_past_the_limit_is_refused() {
    assert_eq!(poster(&empty_level(5000, 256), 0..5000, &[], 1), Err(TooLarge(5000 * 256 * 256)));
}
