//! The 2011 generator.

mod creatures;
mod decoration;
mod zones;

use super::shapes::Site;
use crate::{Layout, Options, level::tiling, random::Stream};
use creatures::Creatures;
use zones::Setting;

struct Generator<'a> {
    options: &'a Options,
    site: Site,
    creatures: Creatures<'a>,
    ceilings: Stream,
}

pub(super) fn generate(options: &Options) -> Layout {
    let (length, seed) = (options.length, options.seed.wrapping_add(options.level_type));
    let layout = Layout::new(length, options.height.max(15));
    let mut generator = Generator {
        options,
        site: Site { layout, random: Stream::new(seed), difficulty: options.difficulty },
        creatures: Creatures::new(options, seed),
        ceilings: Stream::new(seed),
    };

    let flat_floor = options.flat.then(|| generator.site.draw_floor());
    let setting = Setting::open(length, flat_floor);
    let mut used = generator.opening(0, length, setting);
    while used < length - 10 {
        used += generator.zone(used, setting);
    }
    let mut site = generator.site;
    let floor = flat_floor.unwrap_or_else(|| site.draw_floor());
    site.lay_ground(site.zone(used, length - used, floor));

    let mut layout = site.layout;
    tiling::tile_walls(&mut layout, options.level_type);
    let given_or = |given, automatic| if given == 0 { automatic } else { given };
    let (column, row) = (given_or(options.exit_column, length - 1), given_or(options.exit_row, floor - 1));
    layout.place_2011_exit(column, row);
    layout.start = (32, 32);
    layout
}
