//! Tests through the real binary, one module for each topic. They share one executable to link once.

#![allow(dead_code, unused_macros)]

mod addition;
mod builds;
mod checkers;
mod cli;
mod confinement;
mod generate;
mod grade;
mod harden;
mod icpc;
mod languages;
mod library;
mod lookup;
mod merge;
mod new;
mod page;
mod plain;
mod puzzles;
mod real_solutions;
mod resume;
mod running;
mod shrink;
mod solve;
mod stress;
mod support;
mod testcase_ac;
mod toolchains;
mod verdicts;
mod verify;
mod warm;
mod floors;
mod manual;
