//! Golden tests: a walk's shots and listens, compared with the files in `snapshots/` beside it.
//!
//! ```text
//! Walk ─▶ RunResult ─▶ a GoldenCase for each mode or device ─▶ Check ─▶ terminal, pending files, reports
//! ```

mod case;
mod folder;
mod picture;
mod report;
mod review;
mod stale;
mod suite;
mod trace;

pub(crate) use case::HardwareSelection;
pub(crate) use folder::{Folder, is_in_snapshots};
pub(crate) use report::{html_report, junit_report};
pub(crate) use review::Pending;
pub(crate) use suite::{Listings, Policy, Status, Suite, WalkResult};
