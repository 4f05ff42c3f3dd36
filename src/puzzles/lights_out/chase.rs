//! The `chase` solver: try every first row of presses, after which each row is forced.

use super::board::{Board, LONGEST_SIDE};

/// What comes of pressing a first row, and then each cell that has a lit one above it.
pub(super) struct Chase {
    pub(super) presses: usize,
    /// The cells of the last row that stay lit. All other rows end dark.
    pub(super) residue: u32,
}

/// Chases the lights of `board` down from `first_row`.
pub(super) fn chase(board: &Board, first_row: u32) -> Chase {
    let (mut above, mut current, mut presses) = (0, first_row, 0);
    for lit in board.rows() {
        presses += current.count_ones() as usize;
        (above, current) = (current, lit ^ above ^ board.shape.spread(current));
    }
    Chase { presses, residue: current }
}

/// The fewest presses that darken `board`.
pub(super) fn fewest(board: &Board) -> Option<usize> {
    // In Gray code order each first row differs from the last by one press, which changes the
    // residue by what that press alone leaves on a dark board.
    let dark = Board::empty(board.shape);
    let mut changes = [0; LONGEST_SIDE + 1];
    for (column, change) in changes[..board.shape.width].iter_mut().enumerate() {
        *change = chase(&dark, 1 << column).residue;
    }
    let mut residue = chase(board, 0).residue;
    let mut fewest = None;
    for step in 0..1_u32 << board.shape.width {
        if residue == 0 {
            let presses = chase(board, step ^ step >> 1).presses;
            fewest = Some(presses.min(fewest.unwrap_or(presses)));
        }
        residue ^= changes[step.trailing_ones() as usize];
    }
    fewest
}
