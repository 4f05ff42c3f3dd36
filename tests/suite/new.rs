//! `assize new`.

use crate::support::{Desk, need};

#[test]
fn a_new_package_passes_gen_and_verify_at_once() {
    need!("python3");
    let desk = Desk::new();
    desk.run(&["new", "my problem"]).exits(0).says("assize gen 'my problem'");
    desk.run(&["gen", "my problem"]).exits(0).never_says("warning");
    desk.run(&["gen", "my problem", "--check"]).exits(0);
    desk.run(&["verify", "my problem"]).exits(0).never_says("warning");
}

#[test]
fn a_folder_in_use_is_left_alone() {
    let desk = Desk::new();
    desk.write("p/notes.txt", "mine").run(&["new", "p"]).exits(2).says("not empty");
    assert_eq!(std::fs::read_dir(desk.path("p")).unwrap().count(), 1);
    desk.run(&["new", "p/notes.txt"]).exits(2).says("p/notes.txt");
    desk.write("q/.git/HEAD", "").run(&["new", "q"]).exits(0);
}
