//! The phases of a tick, and what they share.

use super::{Sprite, Status, World};
use crate::{Keys, Kind, Level, Rules};

/// A tick in progress.
pub(super) struct Tick<'a> {
    pub level: &'a Level,
    pub rules: &'a Rules,
    pub world: &'a mut World,
    /// How many sprites are in the list. Newborns wait behind them, where nothing can find them.
    pub listed: usize,
    pub fireballs: u32,
    pub any_armed: bool,
    pub any_marked: bool,
}

impl<'a> Tick<'a> {
    #[inline]
    pub fn new(level: &'a Level, world: &'a mut World) -> Self {
        let listed = world.sprites.len();
        Self { level, rules: &level.rules, world, listed, fireballs: 0, any_armed: false, any_marked: false }
    }

    #[inline]
    pub fn play(mut self, keys: Keys) {
        self.world.ticks = self.world.ticks.wrapping_add(1);
        self.world.clock = self.world.clock.wrapping_sub(self.rules.clock_runs.into());
        let is_out_of_time = self.world.clock == 0;
        if is_out_of_time {
            self.kill_mario();
        }
        let is_paused = self.world.out_of_reach && self.rules.is_2009();

        let camera = self.camera();
        self.mark_far_sprites(camera);
        if !is_paused {
            self.world.age = self.world.age.wrapping_add(1);
            self.spawn(camera);
            self.update_sprites();
        }
        self.update_mario(keys, is_out_of_time);
        if !is_paused && self.listed > 0 {
            self.touch_mario(keys);
            if self.any_armed {
                self.strike_with_shells();
            }
            if self.fireballs > 0 || self.any_marked {
                self.strike_with_fireballs();
            }
        }
        self.keep_up_list();
    }

    /// The left edge of the view.
    #[inline]
    fn camera(&self) -> f32 {
        let (left, limit) =
            (self.world.mario.x - 160.0, 16 * self.level.layout().width() - self.rules.view_width);
        let left = if left > 0.0 { left } else { 0.0 };
        if left < limit as f32 { left } else { limit as f32 }
    }

    #[inline]
    fn mark_far_sprites(&mut self, camera: f32) {
        let (right, bottom) = ((self.rules.view_width + 64) as f32, (self.rules.view_height + 64) as f32);
        for sprite in &mut self.world.sprites {
            let x = sprite.x - camera;
            if (x < -64.0) | (x > right) | (sprite.y < -64.0) | (sprite.y > bottom) {
                (sprite.marked, self.any_marked) = (true, true);
            } else {
                self.fireballs += u32::from(sprite.kind == Kind::Fireball);
            }
        }
    }

    /// Gives a new sprite its first update and sets it behind the list.
    pub fn give_birth(&mut self, sprite: Sprite) {
        let sprite = self.updated(sprite);
        self.world.sprites.push(sprite);
    }

    #[inline]
    fn keep_up_list(&mut self) {
        let sprites = &mut self.world.sprites;
        if sprites.len() > self.listed {
            sprites.rotate_left(self.listed);
        }
        if self.any_marked {
            sprites.retain(|sprite| !sprite.marked);
        }
    }

    #[inline]
    pub fn reward(&mut self, points: i32) {
        self.world.counters.reward = self.world.counters.reward.wrapping_add(points);
    }

    pub fn collect_coin(&mut self) {
        self.world.counters.coins += 1;
        self.reward(16);
    }

    pub fn kill_mario(&mut self) {
        (self.world.status, self.world.out_of_reach) = (Status::Dead, true);
        self.reward(-512);
    }

    /// In 2009 a win or a change of size stops the world for a tick.
    pub fn pause(&mut self) {
        self.world.out_of_reach |= self.rules.is_2009();
    }
}
