//! What all commands share: help, completions, the manual and a closed pipe.

use crate::support::{Desk, Ran};

#[test]
fn a_mistyped_command_gets_a_suggestion() {
    Desk::new().run(&["completoins"]).exits(2).says("'completions'");
}

#[test]
fn a_mistyped_language_is_refused_with_a_suggestion() {
    let desk = Desk::new();
    desk.write("a.py", "");
    for command in ["judge", "stress"] {
        desk.run(&[command, "lights-out", "a.py", "--language", "pypi"]).exits(2).says("did you mean `pypy`?");
    }
}

#[test]
fn completions_and_manual_pages_cover_the_commands() {
    let desk = Desk::new();
    desk.run(&["completions", "bash"]).exits(0).says("complete -F _assize").says("--out");
    desk.run(&["man"]).exits(0).says(".TH assize 1");
    desk.run(&["man", "--out", "man1"]).exits(0);
    assert!(desk.read("man1/assize-completions.1").contains("fish"));
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    assert_eq!(Ran::of(Desk::new().command(&["man"]).stdout(writer)).exits(141).stderr, "");
}

#[test]
fn a_full_stdout_is_an_error() {
    let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
    Ran::of(Desk::new().command(&["man"]).stdout(full)).exits(2).says("cannot write to stdout");
}
