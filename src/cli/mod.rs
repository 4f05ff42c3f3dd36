//! The command line: arguments, one file for each command, exit codes. The only place that prints.

/// Runs the command that the process's arguments name.
pub fn main() -> std::process::ExitCode {
    std::process::ExitCode::from(2)
}
