//! How each kind of sprite moves.

use super::{
    Grip, Life, Sprite, Tick,
    body::{Body, Role},
};
use crate::{Kind, rules::PLAIN_FRICTION};

const WALKING_PACE: f32 = 1.75;
const GLIDING_PACE: f32 = 0.55;
const SHELL_PACE: f32 = 11.0;
const ITEM_RISING_UPDATES: u8 = 9;
/// A resting sprite's vy only has to stay positive, so it is kept out of the slow subnormal range.
const LEAST_RESTING_SPEED: f32 = 1e-30;

impl Tick<'_> {
    #[inline]
    pub fn update_sprites(&mut self) {
        for index in 0..self.listed {
            let mut sprite = self.world.sprites[index];
            self.update(&mut sprite, Some(index));
            self.world.sprites[index] = sprite;
        }
    }

    /// A sprite that is not in the list, one update later.
    #[inline(never)]
    pub fn updated(&mut self, mut sprite: Sprite) -> Sprite {
        self.update(&mut sprite, None);
        sprite
    }

    #[inline(always)]
    fn update(&mut self, sprite: &mut Sprite, index: Option<usize>) {
        let is_2009 = self.rules.is_2009();
        if is_2009 {
            sprite.show();
        }
        match sprite.kind {
            kind if kind.is_walker() && sprite.is_alive() => self.walk(sprite),
            Kind::WaveGoomba | Kind::Plant if self.rules.frozen_creatures => {}
            Kind::Fireball if !sprite.is_alive() => (sprite.marked, self.any_marked) = (true, true),
            _ if !sprite.is_alive() => self.decay(sprite),
            Kind::Bullet => sprite.x += 4.0 * f32::from(sprite.facing),
            Kind::Plant => self.sprout(sprite),
            Kind::WaveGoomba => self.wave(sprite),
            Kind::Fireball => self.fly(sprite),
            Kind::Shell => self.slide(sprite, index),
            kind if kind.is_item() => self.update_item(sprite),
            _ => {}
        }
        if !is_2009 {
            sprite.show();
        }
    }

    #[inline(always)]
    fn walk(&mut self, sprite: &mut Sprite) {
        let is_shy =
            sprite.kind == Kind::RedKoopa || (sprite.kind == Kind::WingedRedKoopa && self.rules.is_2009());
        let role =
            Role::Walker { stops_at_cliffs: is_shy & sprite.grounded, frozen: self.rules.frozen_creatures };
        let vx = self.stride_across(sprite, WALKING_PACE, role);
        sprite.momentum = turning(vx * self.rules.friction(sprite.facing));
        self.stride_vertically(sprite, role);
        if !sprite.winged {
            fall(sprite, self.rules.creature_fall);
        } else if sprite.grounded {
            sprite.vy = -10.0;
        } else {
            sprite.vy = sprite.vy * 0.95 + self.rules.winged_fall;
        }
    }

    fn wave(&mut self, sprite: &mut Sprite) {
        let vx = self.stride_across(
            sprite,
            if sprite.grounded { WALKING_PACE } else { GLIDING_PACE },
            Role::PLAIN,
        );
        if sprite.winged {
            let sine = f64::from(sprite.x / 10.0).sin() as f32;
            sprite.vy = (sine - sprite.vy) * 10.0;
            self.stride_vertically(sprite, Role::PLAIN);
            (sprite.vy, sprite.timer) = (sine, sprite.timer + 1);
            if sprite.timer == 100 {
                (sprite.timer, sprite.facing) = (0, -sprite.facing);
            }
        } else {
            self.stride_vertically(sprite, Role::PLAIN);
            fall(sprite, self.rules.creature_fall);
        }
        sprite.momentum = turning(vx * self.rules.friction(sprite.facing));
    }

    fn slide(&mut self, shell: &mut Sprite, index: Option<usize>) {
        if let Some(index) = index {
            turn(shell);
            shell.armed = shell.grip != Grip::Free || shell.facing != 0;
            self.any_armed |= shell.armed;
            if shell.grip != Grip::Free {
                return;
            }
            // The list's copy takes the hop if the shell jolts itself.
            self.world.sprites[index] = *shell;
            let vx = self.stride_across(shell, SHELL_PACE, Role::Shell(index));
            let listed = self.world.sprites[index];
            shell.vy = listed.vy;
            shell.facing = if vx == 0.0 { -listed.facing } else { listed.facing };
            shell.momentum = turning(vx * PLAIN_FRICTION);
        }
        self.stride_vertically(shell, Role::PLAIN);
        fall(shell, self.rules.creature_fall);
    }

    fn update_item(&mut self, item: &mut Sprite) {
        if item.timer < ITEM_RISING_UPDATES {
            (item.timer, item.y) = (item.timer + 1, item.y - 1.0);
        } else if item.kind != Kind::FireFlower {
            self.stride_across(item, WALKING_PACE, Role::PLAIN);
            self.stride_vertically(item, Role::PLAIN);
            fall(item, 2.0);
        }
    }

    fn fly(&mut self, fireball: &mut Sprite) {
        let facing = fireball.facing;
        if self.stride_across(fireball, 8.0, Role::PLAIN) == 0.0 {
            (fireball.life, fireball.facing, fireball.vy) = (Life::Flat, facing, -5.0);
        }
        self.stride_vertically(fireball, Role::PLAIN);
        fireball.vy = if fireball.grounded { -10.0 * 0.95 } else { fireball.vy * 0.95 + 1.5 };
    }

    #[inline]
    fn sprout(&self, plant: &mut Sprite) {
        let base = (16 * i32::from(plant.home.1) + 24) as f32;
        if plant.y < base {
            plant.timer = 0;
        } else {
            (plant.y, plant.timer) = (base, plant.timer.saturating_add(1));
            let is_clear = (self.world.mario.x - plant.x).abs() >= 25.0;
            plant.vy = if plant.timer > 40 && is_clear { -8.0 } else { 0.0 };
        }
        plant.y += plant.vy;
        plant.vy = (f64::from(plant.vy) * 0.9) as f32 + 0.1;
    }

    #[inline]
    fn decay(&mut self, corpse: &mut Sprite) {
        corpse.timer = corpse.timer.saturating_sub(1);
        if corpse.timer == 0 {
            (corpse.marked, self.any_marked) = (true, true);
        }
        if corpse.life == Life::Falling {
            corpse.x += 2.0 * f32::from(corpse.momentum);
            corpse.y += corpse.vy;
            corpse.vy = (f64::from(corpse.vy) * 0.95) as f32 + 1.0;
        }
    }

    /// Moves at `pace`, turns round if blocked, and returns vx.
    #[inline(always)]
    fn stride_across(&mut self, sprite: &mut Sprite, pace: f32, role: Role) -> f32 {
        turn(sprite);
        let (mut body, mut vx) = (body_of(sprite), f32::from(sprite.facing) * pace);
        if self.move_across(&mut body, vx, role) {
            (sprite.facing, vx) = (-sprite.facing, 0.0);
        }
        sprite.x = body.x;
        vx
    }

    #[inline(always)]
    fn stride_vertically(&mut self, sprite: &mut Sprite, role: Role) {
        let mut body = body_of(sprite);
        let is_blocked = self.move_vertically(&mut body, sprite.vy, role);
        (sprite.y, sprite.grounded) = (body.y, is_blocked && sprite.vy > 0.0);
        if is_blocked && !sprite.grounded {
            sprite.vy = 0.0;
        }
    }
}

#[inline(always)]
fn body_of(sprite: &Sprite) -> Body {
    Body { x: sprite.x, y: sprite.y, height: sprite.kind.height() }
}

/// The way that a body with this vx will be turned.
#[inline(always)]
fn turning(vx: f32) -> i8 {
    i8::from(vx > 2.0) - i8::from(vx < -2.0)
}

#[inline(always)]
fn turn(sprite: &mut Sprite) {
    sprite.facing = if sprite.momentum != 0 { sprite.momentum } else { sprite.facing };
}

#[inline(always)]
fn fall(sprite: &mut Sprite, gravity: f32) {
    let vy = sprite.vy * 0.85;
    sprite.vy = if sprite.grounded { vy.max(LEAST_RESTING_SPEED) } else { vy + gravity };
}
