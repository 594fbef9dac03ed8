//! Which piece goes where.

use std::ops::Range;

use mariod_engine::{Exit, Kind, Layout, Level, Size, Sprite, Status, World, tile::*, world::Life};

use crate::{
    Picture, Piece, Sheet,
    art::terrain::{BOTTOM, LEFT, RIGHT, TOP},
    palette::{Colour, Shade, Theme},
};

pub const FRAME_WIDTH: i32 = 320;
pub const FRAME_HEIGHT: i32 = 240;
/// The backdrop moves at this fraction of the camera's speed.
const PARALLAX: i32 = 4;
/// An item rises out of its block for this many ticks.
const EMERGING_TICKS: u8 = 9;

/// Whether hidden blocks, and what blocks hold, are drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Secrets {
    #[default]
    Hidden,
    Shown,
}

/// A piece, and the place of its top left corner in the level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Figure {
    pub piece: Piece,
    pub x: i32,
    pub y: i32,
}

impl Figure {
    fn standing(piece: Piece, x: f32, y: f32) -> Self {
        let picture = Sheet::get().picture(piece);
        let pixel = |coordinate: f32| coordinate.clamp(-1e9, 1e9) as i32;
        Self { piece, x: pixel(x) - picture.width() / 2, y: pixel(y) + 1 - picture.height() }
    }
}

/// How a level's tiles look.
#[derive(Clone, Copy)]
pub struct Scenery<'a> {
    layout: &'a Layout,
    theme: Theme,
    secrets: Secrets,
}

impl<'a> Scenery<'a> {
    pub fn new(level: &'a Level, secrets: Secrets) -> Self {
        let layout = level.layout();
        // A level's type shows only in the ids of its ground.
        let theme = match layout.tile(0, layout.height() - 1) {
            id if is_ground(id) && id & 12 == 12 => Theme::Underground,
            id if is_ground(id) && id & 12 == 8 => Theme::Castle,
            _ => Theme::Overground,
        };
        Self { layout, theme, secrets }
    }

    /// The piece for tile `id` in this cell.
    pub fn piece(&self, id: u8, column: i32, row: i32) -> Option<Piece> {
        let sheet = Sheet::get();
        let landscape = &sheet.landscapes[self.theme as usize];
        match id {
            EMPTY => None,
            HILL_TOP_LEFT => Some(landscape.hill[TOP | LEFT]),
            HILL_TOP_RIGHT => Some(landscape.hill[TOP | RIGHT]),
            HILL_TOP | HILL_CORNER_LEFT..=HILL_CORNER_RIGHT | 224..=226 => Some(landscape.hill[TOP]),
            HILL_BODY_LEFT => Some(landscape.hill[LEFT]),
            HILL_BODY => Some(landscape.hill[0]),
            HILL_BODY_RIGHT => Some(landscape.hill[RIGHT]),
            _ if is_ground(id) => {
                let open = |side, across, down: i32| {
                    if is_ground(self.layout.tile(column + across, (row + down).max(0))) { 0 } else { side }
                };
                Some(
                    landscape.ground
                        [open(TOP, 0, -1) | open(LEFT, -1, 0) | open(RIGHT, 1, 0) | open(BOTTOM, 0, 1)],
                )
            }
            _ => sheet.tiles[usize::from(id)][self.secrets as usize],
        }
    }

    pub(crate) fn sky(&self) -> Colour {
        self.theme.colour(Shade::HighSky)
    }

    pub(crate) fn backdrop(&self, x: i32, y: i32) -> Figure {
        Figure { piece: Sheet::get().landscapes[self.theme as usize].backdrop, x, y }
    }

    /// It stands on the ground nearest to the exit's row.
    pub(crate) fn flag(&self) -> Figure {
        let Exit { column, row, .. } = self.layout.exit;
        let is_filled = |row| !matches!(self.layout.tile(column, row), EMPTY | EXIT_MARKER | COIN);
        let floors = (1..self.layout.height()).filter(|&row| is_filled(row) && !is_filled(row - 1));
        let floor = floors.min_by_key(|floor| floor.abs_diff(row)).unwrap_or(self.layout.height());
        Figure::standing(Sheet::get().flag, 16.0 * column as f32 + 8.0, (16 * floor - 1) as f32)
    }
}

/// One moment, from back to front: `behind`, the tiles, and `before`.
#[derive(Clone, Debug, PartialEq)]
pub struct Scene {
    /// The place of the top left corner in the level.
    pub camera: (i32, i32),
    pub behind: Vec<Figure>,
    pub before: Vec<Figure>,
}

impl Scene {
    /// The frame around Mario.
    pub fn of(scenery: &Scenery, world: &World) -> Self {
        let follow = |place: f32, cells: i32, size: i32| {
            (place as i32).saturating_sub(size / 2).min(16 * cells - size).max(0)
        };
        let (mario, layout) = (&world.mario, scenery.layout);
        let (x, y) =
            (follow(mario.x, layout.width(), FRAME_WIDTH), follow(mario.y, layout.height(), FRAME_HEIGHT));
        let seam = x - x / PARALLAX % FRAME_WIDTH;
        let behind = vec![scenery.backdrop(seam, y), scenery.backdrop(seam + FRAME_WIDTH, y)];
        let mut scene = Self { camera: (x, y), behind, before: Vec::new() };
        if scene.columns().contains(&layout.exit.column) {
            scene.behind.push(scenery.flag());
        }
        world.sprites.iter().for_each(|sprite| scene.add_sprite(sprite, world.age));
        scene.add_mario(world);
        scene
    }

    /// The columns that a frame shows.
    pub fn columns(&self) -> Range<i32> {
        self.camera.0 / 16..(self.camera.0 + FRAME_WIDTH + 15) / 16
    }

    pub fn rows(&self) -> Range<i32> {
        self.camera.1 / 16..(self.camera.1 + FRAME_HEIGHT + 15) / 16
    }

    pub(crate) fn add_sprite(&mut self, sprite: &Sprite, age: u32) {
        let sheet = Sheet::get();
        let (looks, side) = (&sheet.kinds[sprite.kind as usize], usize::from(sprite.facing < 0));
        let step = (age / 4 % 2) as usize;
        let piece = match sprite.life {
            Life::Alive => looks.walking[step][side],
            Life::Flat => looks.flat,
            Life::Falling => looks.toppled,
        };
        // A plant is drawn around the short body that harms.
        let body =
            Figure::standing(piece, sprite.x, sprite.y + if sprite.kind == Kind::Plant { 6.0 } else { 0.0 });
        let is_inside = match sprite.kind {
            Kind::Plant => sprite.is_alive(),
            kind => kind.is_item() && sprite.timer < EMERGING_TICKS,
        };
        let layer = if is_inside { &mut self.behind } else { &mut self.before };
        layer.push(body);
        if sprite.winged && sprite.is_alive() {
            let y = sprite.y as i32 - if sprite.kind.is_koopa() { 19 } else { 15 };
            layer.push(Figure { piece: sheet.wings[step][side], x: body.x + [-4, 12][side], y });
        }
    }

    pub(crate) fn add_mario(&mut self, world: &World) {
        let mario = &world.mario;
        let hero = &Sheet::get().heroes[mario.size as usize];
        let pose = match () {
            () if mario.ducking && mario.size != Size::Small => hero.ducking,
            () if !mario.grounded => hero.leaping,
            () if mario.vx != 0.0 && (mario.x / 12.0) as i32 % 2 == 0 => hero.striding,
            () => hero.standing,
        };
        let piece =
            if world.status == Status::Dead { hero.toppled } else { pose[usize::from(mario.facing < 0)] };
        let is_blinking = world.status == Status::Running && mario.grace % 4 == 3;
        if !is_blinking {
            self.before.push(Figure::standing(piece, mario.x, mario.y));
        }
    }

    /// Fills a picture of any size. `tile` gives a cell's tile as it is now.
    pub(crate) fn paint(&self, picture: &mut Picture, scenery: &Scenery, tile: impl Fn(i32, i32) -> u8) {
        let (sheet, (left, top)) = (Sheet::get(), self.camera);
        let (right, bottom) = (left + picture.width(), top + picture.height());
        let mut paste =
            |figure: &Figure| picture.paste(sheet.picture(figure.piece), figure.x - left, figure.y - top);
        self.behind.iter().for_each(&mut paste);
        for column in left / 16..(right + 15) / 16 {
            for row in top / 16..(bottom + 15) / 16 {
                if let Some(piece) = scenery.piece(tile(column, row), column, row) {
                    paste(&Figure { piece, x: 16 * column, y: 16 * row });
                }
            }
        }
        self.before.iter().for_each(paste);
    }
}
