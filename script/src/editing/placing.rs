//! Where in a file's text a property is added, and how much goes when one is removed.

use std::ops::Range;

use super::Property;
use super::declaration::Found;
use crate::source::Span;
use crate::syntax::{Body, Entry};

const INDENT: &str = "  ";

/// The line's text before a span, and after it.
fn around(span: Span, text: &str) -> (&str, &str) {
    let before = text[..span.start].rsplit('\n').next().unwrap_or_default();
    (before, text[span.end..].split('\n').next().unwrap_or_default())
}

/// The text that goes with a removed property: its line or its semicolon, but no comment.
pub(super) fn removal(span: Span, text: &str) -> Range<usize> {
    let (before, after) = around(span, text);
    let spaces_in = |rest: &str| after.len() - rest.trim_start().len();
    match (before.trim_end().strip_suffix(';'), after.trim_start().strip_prefix(';')) {
        (_, Some(rest)) => span.start..span.end + spaces_in(rest),
        (Some(earlier), _) => span.start - (before.len() - earlier.len())..span.end,
        _ if before.trim().is_empty() && after.trim().is_empty() => {
            let lines = span.start - before.len()..text.len().min(span.end + after.len() + 1);
            // An empty line that set the property apart would be left beside another, or at an end.
            let next = text[lines.end..].lines().next().unwrap_or_default().trim();
            let is_spare = text[..lines.start].ends_with("\n\n") && ["", "}"].contains(&next);
            lines.start - usize::from(is_spare)..lines.end
        }
        _ => span.start..span.end + spaces_in(after),
    }
}

/// Where a new property goes and its text: on a line of its own, unless the others share one.
pub(super) fn insertion(new: &Property, before: Option<&Entry>, within: &Found) -> (usize, String) {
    let text = within.text;
    let indent_of = |span| {
        let line = around(span, text).0;
        &line[..line.len() - line.trim_start().len()]
    };
    match (before.map(|entry| (entry.span, around(entry.span, text).1)), within.entry) {
        (Some((span, after)), _) if after.trim_start().starts_with([';', '}']) => {
            (span.end, format!("; {}", new.indented(indent_of(span))))
        }
        (Some((span, after)), _) => {
            let (indent, gap) = (indent_of(span), if new.has_lines() { "\n" } else { "" });
            (span.end + after.len(), format!("{gap}\n{indent}{}", new.indented(indent)))
        }
        (None, None) => {
            let gap = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
            (text.len(), format!("{gap}{}\n", new.indented("")))
        }
        (None, Some(Entry { span, body: Body::None, .. })) => {
            (span.end, format!(" {{ {} }}", new.indented(indent_of(*span))))
        }
        (None, Some(&Entry { span, .. })) => {
            let (indent, inside) = (indent_of(span), text[..span.end - 1].trim_end());
            let is_closed = text[inside.len()..span.end].contains('\n');
            let closing = if is_closed { String::new() } else { format!("\n{indent}") };
            let indent = format!("{indent}{INDENT}");
            (inside.len(), format!("\n{indent}{}{closing}", new.indented(&indent)))
        }
    }
}
