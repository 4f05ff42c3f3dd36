//! Results as text, one file for each format. Nothing here prints or opens a file.
