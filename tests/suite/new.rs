//! `assize new`.

use crate::support::{Desk, Ran, need};

#[test]
fn a_new_package_passes_gen_and_verify_at_once() {
    need!("python3");
    let desk = Desk::new();
    desk.run(&["new", "my problem"]).exits(0).says("assize gen 'my problem'");
    assert_eq!(desk.read("my problem/data/sample/01.ans"), "7\n");
    desk.run(&["gen", "my problem"]).exits(0).says("as the recipe says").never_says("warning:");
    desk.run(&["verify", "my problem"]).exits(0).never_says("warning:");
}

#[test]
fn a_folder_in_use_is_left_alone() {
    let desk = Desk::new();
    desk.write("p/notes.txt", "mine").run(&["new", "p"]).exits(2).says("not empty");
    assert_eq!(std::fs::read_dir(desk.path("p")).unwrap().count(), 1);
    desk.run(&["new", "p/notes.txt"]).exits(2).says("p/notes.txt");
}

#[test]
fn without_python_the_package_is_written_all_the_same() {
    let desk = Desk::new();
    desk.write("p/.git/HEAD", "");
    Ran::of(desk.command(&["new", "p"]).env("PATH", "")).exits(0).says("its cases are not made yet");
    assert!(desk.path("p/recipe.toml").is_file());
}
