//! Counts, sums and means by group.

use std::borrow::Cow;
use std::collections::BTreeMap;

use rust_decimal::{Decimal, RoundingStrategy};

use crate::{Error, Result};

/// Decimal places of a mean.
const MEAN_PLACES: u32 = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Statistic {
    Sum,
    Mean,
}

#[derive(Default)]
struct Group {
    count: u64,
    /// For each statistic, the total of its column and how many cells were not empty.
    totals: Vec<(Decimal, u64)>,
}

/// What has been seen so far. Several threads may each keep one, and merge them.
#[derive(Default)]
pub struct Tally {
    pub(super) rows: u64,
    pub(super) opted_out: u64,
    pub(super) skipped: u64,
    pub(super) changed_cells: u64,
    pub(super) missing_figures: u64,
    groups: BTreeMap<Vec<String>, Group>,
}

impl Tally {
    pub(super) fn add(
        &mut self,
        key: Vec<String>,
        count: u64,
        totals: impl ExactSizeIterator<Item = (Decimal, u64)>,
    ) -> Result<()> {
        let group = self.groups.entry(key).or_default();
        group.count += count;
        group.totals.resize(totals.len(), Default::default());
        for (known, (total, cells)) in group.totals.iter_mut().zip(totals) {
            *known = (
                known.0.checked_add(total).ok_or_else(|| Error::input("a sum has more than 28 digits"))?,
                known.1 + cells,
            );
        }
        Ok(())
    }

    pub fn merge(&mut self, other: Self) -> Result<()> {
        (self.rows, self.opted_out) = (self.rows + other.rows, self.opted_out + other.opted_out);
        (self.skipped, self.changed_cells) = (self.skipped + other.skipped, self.changed_cells + other.changed_cells);
        self.missing_figures += other.missing_figures;
        other.groups.into_iter().try_for_each(|(key, group)| self.add(key, group.count, group.totals.into_iter()))
    }

    /// Emits the groups of at least `least` rows in order, and returns how many it left out.
    pub(super) fn emit(self, statistics: &[(usize, Statistic)], least: u64, emit: &mut dyn FnMut(&[Cow<str>])) -> u64 {
        let suppressed = self.groups.values().filter(|group| group.count < least).count() as u64;
        for (key, group) in self.groups.into_iter().filter(|(_, group)| group.count >= least) {
            let figures = statistics.iter().zip(group.totals).map(|((_, statistic), (total, cells))| match statistic {
                // A figure that comes from too few people would give them away, however large their group.
                _ if cells < least.max(1) => String::new(),
                Statistic::Sum => total.normalize().to_string(),
                Statistic::Mean => (total / Decimal::from(cells))
                    .round_dp_with_strategy(MEAN_PLACES, RoundingStrategy::MidpointAwayFromZero)
                    .normalize()
                    .to_string(),
            });
            emit(&key.into_iter().chain([group.count.to_string()]).chain(figures).map(Cow::Owned).collect::<Vec<_>>());
        }
        suppressed
    }
}
