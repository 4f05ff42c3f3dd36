//! The geometry of the time plot: a mark for each run, over its case, at its share of the time limit.

use std::collections::BTreeSet;

use crate::report::grid::Grid;
use crate::verdict::Verdict;

pub(super) const LEFT: i32 = 48;
pub(super) const RIGHT: i32 = 436;
const TOP: i32 = 10;
pub(super) const BOTTOM: i32 = 226;
/// The axis is logarithmic, since most runs take a sliver of the limit. Marks beyond its ends stay at them.
const LEAST: f64 = 0.001;
const MOST: f64 = 2.0;
const TICKS: [(f64, &str); 4] = [(0.001, "0.1%"), (0.01, "1%"), (0.1, "10%"), (1.0, "limit")];
/// The share of a case's strip over which its marks spread, leaving a gap between neighbours.
const SPREAD: f64 = 0.6;

pub(super) struct Plot {
    /// The height and label of each rule, the limit last.
    pub(super) ticks: Vec<(i32, &'static str)>,
    /// An SVG path of dots, for the runs that ended in time.
    pub(super) dots: String,
    /// An SVG path of crosses, for those that did not.
    pub(super) crosses: String,
    /// How many submissions passed a case with more than half of the limit used.
    pub(super) near: usize,
}

impl Plot {
    /// `None` if nothing ran under a known limit.
    pub(super) fn new(grid: &Grid) -> Option<Self> {
        let strip = f64::from(RIGHT - LEFT) / grid.columns.len() as f64;
        // Marks on the same spot are drawn once, which bounds the plot however large the class is.
        let (mut dots, mut crosses, mut near) = (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
        for (place, row) in grid.rows.iter().enumerate() {
            let Some(limit) = row.time_limit_ms else { continue };
            let within = 0.5 + SPREAD * ((place as f64 + 0.5) / grid.rows.len() as f64 - 0.5);
            for (column, case) in grid.cells(row).into_iter().enumerate() {
                let Some(case) = case else { continue };
                let (x, share) = (LEFT + ((column as f64 + within) * strip) as i32, case.cpu_ms / limit);
                // A program that sleeps is over the limit with next to no CPU time.
                match case.verdict {
                    Verdict::TimeLimit => crosses.insert((x, height(share.max(1.0)))),
                    _ if share > 1.0 => crosses.insert((x, height(share))),
                    _ => dots.insert((x, height(share))),
                };
                if case.verdict.is_accepted() && share > 0.5 {
                    near.insert(place);
                }
            }
        }
        (dots.len() + crosses.len() > 0).then(|| Self {
            ticks: TICKS.iter().map(|(share, label)| (height(*share), *label)).collect(),
            dots: dots.iter().map(|(x, y)| format!("M{x} {y}h0")).collect(),
            crosses: crosses.iter().map(|(x, y)| format!("M{x} {y}m-3-3l6 6m0-6l-6 6")).collect(),
            near: near.len(),
        })
    }
}

fn height(share: f64) -> i32 {
    let risen = (share.clamp(LEAST, MOST) / LEAST).ln() / (MOST / LEAST).ln();
    BOTTOM - (risen * f64::from(BOTTOM - TOP)) as i32
}
