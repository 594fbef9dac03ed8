//! Finding what grids do not show: what blocks hold, hidden blocks that only creatures meet, and where wave
//! goombas come from.
//!
//! A practice game is played again on the map. Where the two first differ, every small edit that could explain
//! it is tried, and the one that fits the game best is kept.

use std::time::Instant;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    atlas::Atlas,
    record::Record,
    suspects::{Edit, suspects},
};

/// An edit is judged on the game up to this many ticks past the difference that it is to explain.
const HORIZON: usize = 48;
/// A game with more differences than this that nothing explains is of no use.
const MOST_RIDDLES: usize = 4;
/// Edits can undo each other, so none is made more often than this for one game.
const MOST_REPEATS: usize = 3;

#[derive(Default)]
pub struct Repairer {
    /// An edit that is needed again has been undone since, so its rivals come first.
    times_made: FxHashMap<Edit, u32>,
}

impl Repairer {
    pub fn repair(&mut self, atlas: &mut Atlas, record: &Record, deadline: Instant) {
        let (mut misfits, mut tried) = (record.misfits(atlas.level(), None), FxHashSet::default());
        let (mut next, mut riddles, mut made) = (0, 0, Vec::new());
        while riddles < MOST_RIDDLES && Instant::now() < deadline {
            // A difference that only lasts is not looked into again.
            let is_new =
                |&index: &usize| misfits[index] > index.checked_sub(1).map_or(0, |last| misfits[last]);
            let Some(index) = (next..misfits.len()).find(is_new) else { return };
            let part = Record { seen: &record.seen[..misfits.len().min(index + HORIZON)], ..*record };
            let mut edits = suspects(atlas, &Record { seen: &record.seen[index..=index], ..*record });
            let is_spent = |edit| made.iter().filter(|&&other| other == edit).count() >= MOST_REPEATS;
            edits.retain(|&edit| !is_spent(edit) && tried.insert((edit, index)));
            edits.sort_by_key(|edit| self.times_made.get(edit));

            let first_column = edits.iter().filter_map(|edit| edit.first_column()).min().unwrap_or(0);
            let start = record.world_before(atlas.level(), first_column, record.seen[index].tick);
            let judged = start.as_ref().map_or(0, |start| record.index_of(start))..part.seen.len();
            let (mut least, mut best) = (misfits[judged.clone()].iter().sum(), None);
            for &edit in &edits {
                let level = edit.applied_to(atlas.level());
                let after = part.misfits(&level, edit.first_column().and(start.clone()));
                let total = after[judged.clone()].iter().sum::<usize>();
                if total < least && after[index] < misfits[index] {
                    (least, best) = (total, Some((edit, level)));
                }
                if least == 0 {
                    break;
                }
            }
            if let Some((edit, level)) = best {
                *self.times_made.entry(edit).or_default() += 1;
                made.push(edit);
                atlas.set_level(level);
                misfits = record.misfits(atlas.level(), None);
                tried.retain(|&(_, at)| at != index);
            } else {
                (next, riddles) = (index + 1, riddles + usize::from(!edits.is_empty()));
            }
        }
    }
}
