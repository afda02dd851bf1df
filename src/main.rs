//! The `rheum` program.

fn main() {}
