//! Wall tiling: raw ground becomes edge and corner tiles.

use super::Layout;
use crate::tile::GROUND;

/// The overground tile for each set of buried corners: top left 1, bottom left 2, top right 4, bottom right 8.
const BY_CORNERS: [u8; 16] = [0, 162, 130, 146, 160, 161, 145, 163, 128, 145, 129, 147, 144, 179, 131, 145];

/// How far a level type's ground tiles lie from the overground ones.
pub(super) fn offset(level_type: i32) -> u8 {
    match level_type {
        1 => 12,
        2 => 8,
        _ => 0,
    }
}

/// A corner is buried when the four cells that meet there are all raw ground.
pub(super) fn tile_walls(layout: &mut Layout, level_type: i32) {
    let (height, offset) = (layout.height() as usize, offset(level_type));
    let stride = height + 2;
    // With the edge cells repeated all round, the next two passes need no bounds.
    let mut ground = vec![0u8; (layout.width() as usize + 2) * stride + 1];
    for (padded, column) in ground[stride..].chunks_exact_mut(stride).zip(layout.tiles.chunks_exact(height)) {
        padded[1..=height].copy_from_slice(column);
        (padded[0], padded[height + 1]) = (column[0], column[height - 1]);
    }
    let last = layout.width() as usize * stride;
    ground.copy_within(stride..2 * stride, 0);
    ground.copy_within(last..last + stride, last + stride);

    let buried =
        squares(&ground, stride, |cells| cells.iter().fold(1, |all, &c| all & u8::from(c == GROUND)));
    let corners = squares(&buried, stride, |[a, b, c, d]| a | b << 1 | c << 2 | d << 3);
    for (column, corners) in layout.tiles.chunks_exact_mut(height).zip(corners.chunks(stride)) {
        for (tile, &corners) in column.iter_mut().zip(corners) {
            let tiled = BY_CORNERS[usize::from(corners & 15)] + offset;
            *tile = if corners == 0 { *tile } else { tiled };
        }
    }
}

/// Combines each two-by-two square of a grid stored by columns: top left, bottom left, top right, bottom right.
fn squares(grid: &[u8], stride: usize, combine: impl Fn([u8; 4]) -> u8) -> Vec<u8> {
    let (left, right) = (grid.iter().zip(&grid[1..]), grid[stride..].iter().zip(&grid[stride + 1..]));
    left.zip(right).map(|((&a, &b), (&c, &d))| combine([a, b, c, d])).collect()
}
