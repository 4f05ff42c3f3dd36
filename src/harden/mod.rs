//! Measures how strong a problem's cases are, and strengthens them.

mod mutate;
