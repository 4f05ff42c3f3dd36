//! The gradebook as CSV for a spreadsheet. It holds no timings, so equal grades give equal bytes.

use std::io;

use csv::{Terminator, WriterBuilder};

use super::grid::{Grid, group_scores};
use super::summary::{culprit, gist, points};
use crate::judge::JudgeReport;
use crate::text::{clip, escape_line};

/// Without this mark, Excel reads the file in the system's code page and garbles Korean.
const BOM: &str = "\u{feff}";
/// Excel's cells hold 32,767 characters.
const LONGEST_CELL: usize = 30_000;
const FORMULA_STARTS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

pub(crate) fn render(report: &JudgeReport) -> io::Result<Vec<u8>> {
    let grid = Grid::new(report);
    let groups = grid.scored_groups();
    let mut sheet = WriterBuilder::new().terminator(Terminator::CRLF).from_writer(Vec::from(BOM));
    let titles = ["name", "language", "verdict", "score", "max_score", "passed", "total", "reason", "notes"];
    let names = titles.into_iter().chain(groups.iter().copied()).chain(grid.columns.iter().map(|column| column.name));
    sheet.write_record(names.map(text))?;
    for row in grid.rows {
        let failed = culprit(row).map(|case| format!("{} on {}", case.verdict.meaning(), case.name));
        let mut cells = vec![
            text(&row.name),
            text(row.language.as_deref().unwrap_or_default()),
            row.verdict.to_string(),
            row.score.map(points).unwrap_or_default(),
            row.max_score.map(points).unwrap_or_default(),
            row.passed.to_string(),
            row.total.to_string(),
            text(row.message.as_deref().map(gist).or(failed.as_deref()).unwrap_or_default()),
            text(&row.notes.join("; ")),
        ];
        cells.extend(group_scores(row, &groups));
        cells.extend(grid.cells(row).iter().map(|case| case.map(|case| case.verdict.to_string()).unwrap_or_default()));
        sheet.write_record(cells)?;
    }
    sheet.into_inner().map_err(|failed| failed.into_error())
}

/// Text that cannot become a formula, also where the spreadsheet's locale splits cells at semicolons.
fn text(raw: &str) -> String {
    let defuse = |part: &str| {
        let is_formula = part.trim_start_matches(|c: char| c.is_whitespace() || c == '"').starts_with(FORMULA_STARTS);
        format!("{}{part}", if is_formula { "'" } else { "" })
    };
    clip(&escape_line(raw), LONGEST_CELL).split(';').map(defuse).collect::<Vec<_>>().join(";")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_cell_can_become_a_formula() {
        let raw = ["=1+1", " +1", "-a.py", "@SUM(A1)", "＝1", "\t=1", "\r=1", "a;=1", "김-철수=.py"];
        let safe = ["'=1+1", "' +1", "'-a.py", "'@SUM(A1)", "'＝1", r"\t=1", r"\r=1", "a;'=1", "김-철수=.py"];
        assert_eq!(raw.map(text), safe);
    }
}
