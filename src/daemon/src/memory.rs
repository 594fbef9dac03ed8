//! The memory that connections hold between them, so that many large requests cannot end the process.

use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering::Relaxed},
};

use bytesize::ByteSize;
use mariod_protocol::{ErrorCode, Refusal};

/// A connection always has this much, which covers an ordinary game whatever other clients do.
const OWN_BYTES: usize = 256 << 10;
/// About what a level takes for each of its cells.
pub(crate) const CELL_BYTES: usize = 8;

pub(crate) struct Budget {
    limit: usize,
    used: AtomicUsize,
}

impl Budget {
    pub const fn new(limit: usize) -> Self {
        Self { limit, used: AtomicUsize::new(0) }
    }

    /// Takes all of `amount` or nothing. The error is what would have been in use.
    pub fn take(&self, amount: usize) -> Result<(), usize> {
        let add = |used: usize| Some(used + amount).filter(|&all| all <= self.limit);
        self.used.fetch_update(Relaxed, Relaxed, add).map(drop).map_err(|used| used + amount)
    }

    pub fn give_back(&self, amount: usize) {
        self.used.fetch_sub(amount, Relaxed);
    }
}

/// One connection's part of a budget of bytes.
pub(crate) struct Claim {
    budget: Arc<Budget>,
    taken: usize,
}

impl Claim {
    pub fn on(budget: Arc<Budget>) -> Self {
        Self { budget, taken: 0 }
    }

    pub fn resize(&mut self, bytes: usize) -> Result<(), Refusal> {
        let wanted = bytes.saturating_sub(OWN_BYTES);
        if wanted < self.taken {
            self.budget.give_back(self.taken - wanted);
        } else if wanted > self.taken && self.budget.take(wanted - self.taken).is_err() {
            let [held, limit] = [bytes, self.budget.limit].map(|bytes| ByteSize(bytes as u64));
            let reason = format!(
                "this connection would hold {held}, and all together more than the daemon's --max-memory of {limit}"
            );
            return Err(Refusal::new(ErrorCode::TooLarge, reason));
        }
        self.taken = wanted;
        Ok(())
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        self.budget.give_back(self.taken);
    }
}
