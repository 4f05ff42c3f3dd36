//! Columns that line up in a terminal, whatever script or style their cells are in.

use anstream::adapter::strip_str;

use super::style::{FAINT, paint};
use crate::text;

const GAP: &str = "  ";

/// Cells are single lines, already escaped, and may be painted.
pub(crate) struct Table {
    right: Vec<bool>,
    rows: Vec<Vec<String>>,
}

impl Table {
    /// A title that starts with `>` sets its column flush right. If all are blank, there is no heading.
    pub(crate) fn new(titles: &[&str]) -> Self {
        let right = titles.iter().map(|title| title.starts_with('>')).collect();
        let titles = titles.iter().map(|title| title.trim_start_matches('>'));
        let headed = titles.clone().any(|title| !title.is_empty());
        let heading = titles.map(|title| paint(FAINT, title));
        Self { right, rows: headed.then(|| heading.collect()).into_iter().collect() }
    }

    /// A row may stop short of the last column.
    pub(crate) fn row(&mut self, cells: impl IntoIterator<Item = impl Into<String>>) {
        self.rows.push(cells.into_iter().map(Into::into).collect());
    }

    /// One line for each row, after `indent` spaces. A column with nothing in it takes no room.
    pub(crate) fn render(&self, indent: usize) -> String {
        let widths = self.widths();
        let mut text = String::new();
        for row in &self.rows {
            let mut line = " ".repeat(indent);
            for ((cell, &columns), &right) in row.iter().zip(&widths).zip(&self.right) {
                if columns > 0 {
                    let room = " ".repeat(columns - width(cell));
                    line.extend(if right { [&room, cell, GAP] } else { [cell, &room, GAP] });
                }
            }
            text.extend([line.trim_end(), "\n"]);
        }
        text
    }

    /// Where a further column would start.
    pub(crate) fn next_column(&self) -> usize {
        self.widths().into_iter().filter(|columns| *columns > 0).map(|columns| columns + GAP.len()).sum()
    }

    fn widths(&self) -> Vec<usize> {
        let widest = |column| self.rows.iter().filter_map(|row| row.get(column)).map(|cell: &String| width(cell)).max();
        (0..self.right.len()).map(|column| widest(column).unwrap_or(0)).collect()
    }
}

fn width(cell: &str) -> usize {
    strip_str(cell).map(text::width).sum()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::style::BAD;

    #[test]
    fn korean_and_painted_cells_line_up() {
        let mut table = Table::new(&["name", "", ">score"]);
        table.row(["김철수", "", "7"]);
        table.row([paint(BAD, "amy"), String::new(), "100".into()]);
        table.row(["short"]);
        assert_eq!(strip_str(&table.render(1)).to_string(), " name    score\n 김철수      7\n amy       100\n short\n");
    }
}
