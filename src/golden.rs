//! Golden tests: what walks see and hear, held against the files in `snapshots/` beside them.
//!
//! ```text
//! Walk ─▶ RunResult ─▶ a Rendition for each mode or device ─▶ Check ─▶ terminal, pending files, reports
//! ```

mod folder;
mod picture;
mod rendition;
mod report;
mod review;
mod stale;
mod suite;
mod trace;

pub(crate) use folder::Folder;
pub(crate) use rendition::Equipment;
pub(crate) use report::{html_report, junit_report};
pub(crate) use review::Pending;
pub(crate) use suite::{Policy, Standing, Suite, WalkResult};
