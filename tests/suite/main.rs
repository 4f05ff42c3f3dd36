//! Tests through the real binary, one module for each topic. They share one executable to link once.

#![allow(dead_code, unused_macros)]

mod cli;
mod generate;
mod grade;
mod harden;
mod icpc;
mod lookup;
mod merge;
mod new;
mod page;
mod plain;
mod resume;
mod solve;
mod support;
mod testcase_ac;
mod verify;
