//! Tests through the real binary, one module for each topic. They share one executable to link once.

#![allow(dead_code, unused_macros)]

mod cli;
mod generate;
mod icpc;
mod lookup;
mod plain;
mod support;
mod testcase_ac;
mod verify;
