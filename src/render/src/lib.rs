//! A world or a level as pixels. It needs no display, and its pixel art is its own.
//!
//! A [`Scene`] says which pieces of the [`Sheet`] go where. [`frame`] and [`poster`] paint them on a
//! [`Picture`]; the web pages paint the same pieces on a canvas.
//!
//! ```
//! use mariod_engine::{Edition, Level, Options, World};
//! use mariod_render::{FRAME_HEIGHT, FRAME_WIDTH, frame};
//!
//! let level = Level::generate(&Options::new(Edition::Y2011));
//! let rgb = frame(&level, &World::start(&level)).rgb();
//! assert_eq!(rgb.len(), (3 * FRAME_WIDTH * FRAME_HEIGHT) as usize);
//! ```

mod animation;
mod art;
mod font;
mod footage;
mod frames;
mod palette;
mod picture;
mod posters;
mod scene;

pub use animation::{Animation, FRAMES_PER_SECOND};
pub use art::{Piece, Sheet};
pub use footage::{Footage, Moment};
pub use frames::frame;
pub use picture::Picture;
pub use posters::{LARGEST_POSTER, TooLarge, poster};
pub use scene::{FRAME_HEIGHT, FRAME_WIDTH, Figure, Scene, Scenery, Secrets};

/// A place in a level, in pixels from its top left corner.
pub type Point = [f32; 2];
