//! Tests through the real binary, one module for each topic. They share one executable to link once.

#![allow(dead_code, unused_macros)]

mod checkers;
mod addition;
mod builds;
mod cli;
mod confinement;
mod generate;
mod grade;
mod harden;
mod icpc;
mod library;
mod languages;
mod lookup;
mod merge;
mod new;
mod page;
mod plain;
mod real_solutions;
mod resume;
mod running;
mod solve;
mod stress;
mod support;
mod testcase_ac;
mod verdicts;
mod toolchains;
mod verify;
mod warm;
