//! The results as a web page for people, and as `JUnit` XML for machines.

use anyhow::Result;
use minijinja::{Environment, Value, context};

use super::suite::{Check, Status, WalkResult};
use crate::media::{PAGE_STYLE, data_uri};

/// `text` with spaces for the control characters that XML cannot hold, even escaped.
fn printable(text: &str) -> String {
    let is_barred =
        |it: char| it.is_control() && it != '\n' || matches!(it, '\u{FFFE}' | '\u{FFFF}');
    text.replace(is_barred, " ")
}

fn walks(results: &[WalkResult], facts: impl Fn(&Check) -> Value) -> Vec<Value> {
    let check = |check: &Check| {
        context! {
            name => printable(&check.name),
            status => check.status,
            message => printable(&check.message),
            ..facts(check)
        }
    };
    let walk = |result: &WalkResult| {
        context! {
            name => printable(&result.walk.to_string_lossy()),
            seconds => format!("{:.3}", result.took.as_secs_f64()),
            failures => result.count(Status::Failed),
            errors => result.count(Status::Broken),
            checks => result.checks.iter().map(check).collect::<Vec<_>>(),
        }
    };
    results.iter().map(walk).collect()
}

// In both reports, the extension of the template's name turns on the escaping that keeps users'
// text from being markup.

/// The report as one web page, with its pictures embedded.
pub(crate) fn html_report(results: &[WalkResult]) -> Result<String> {
    let picture = |png: &Option<Vec<u8>>| png.as_ref().map(|png| data_uri("image/png", png));
    let walks = walks(results, |Check { evidence, .. }| {
        context! {
            golden => picture(&evidence.golden),
            now => picture(&evidence.now),
            diff => picture(&evidence.diff),
            excerpts => evidence.excerpts,
        }
    });
    let context = context! { walks, style => Value::from_safe_string(PAGE_STYLE.into()) };
    Ok(Environment::new().render_named_str("report.html", include_str!("report.html"), context)?)
}

pub(crate) fn junit_report(results: &[WalkResult]) -> Result<String> {
    let context = context! { walks => walks(results, |_| context! {}) };
    Ok(Environment::new().render_named_str("junit.xml", include_str!("junit.xml"), context)? + "\n")
}
