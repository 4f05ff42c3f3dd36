//! A class on the terminal: a line for each submission, and the figures that sum them up.

use super::grid::Grid;
use super::{overview, style};
use crate::judge::JudgeReport;
use crate::text::{count, escape_line};

/// As many as fit on a line.
const HARDEST: usize = 3;

pub(crate) fn render(report: &JudgeReport, columns: usize) -> String {
    let grid = Grid::new(report);
    let mut text = overview::render(grid.rows, columns) + "\n";
    let hardest = grid.hardest(HARDEST);
    if !hardest.is_empty() {
        let cases: Vec<_> = hardest.iter().map(|(_, case)| format!("{} ({})", case.name, case.rejected)).collect();
        text += &format!("Cases that reject the most (and how many): {}\n", escape_line(cases.join(", ")));
    }
    let noted = grid.rows.iter().filter(|row| !row.notes.is_empty()).count();
    if noted > 0 {
        text += &format!("Notes on {} are in --csv and --html.\n", count(noted, "submission"));
    }
    let shard = report.shard.as_ref().map(|stamp| format!(", shard {}", stamp.part)).unwrap_or_default();
    text += &format!("{}{shard}: {}", style::paint(style::STRONG, escape_line(&report.problem)), grid.headline());
    for (place, (verdict, count)) in grid.verdicts().into_iter().enumerate() {
        text += &format!("{} {count} {}", if place == 0 { ";" } else { "," }, style::verdict(verdict));
    }
    text + "\n"
}
