//! The two level generators. The order of draws is part of the benchmark: none may move or be dropped.

mod edition2009;
mod edition2011;
mod shapes;

use super::Layout;
use crate::{Edition, Options};

pub(super) fn layout(options: &Options) -> Layout {
    match options.edition {
        Edition::Y2009 => edition2009::generate(options),
        Edition::Y2011 => edition2011::generate(options),
    }
}
