//! The one layout of source. It changes only the space between tokens, and leaves the author to choose
//! where a line ends.

use crate::diagnostic::{Checked, Diagnostic};
use crate::lexer::{Token, TokenKind, tokens};
use crate::report::SourceErrors;
use crate::source::{FileId, Sources, Span};

const INDENT: &str = "  ";
const PAIRS: [(&str, &str); 3] = [("{", "}"), ("(", ")"), ("[", "]")];

/// A file's text in the usual layout, with LF at the end of each line. A file with a token that cannot
/// be read, or with a bracket that has no partner, is refused.
pub fn format(sources: &Sources, file: FileId) -> Result<String, SourceErrors> {
    let text = &sources.file(file).text;
    laid_out(text, file).map_err(|error| SourceErrors::new(vec![error], sources))
}

/// A token, with the space before it.
struct Spaced<'a> {
    token: &'a Token,
    text: &'a str,
    has_gap: bool,
    line_ends: usize,
}

/// A bracket that is open, and the indentation of the line that opened it.
struct Open<'a> {
    token: &'a Token,
    depth: usize,
}

fn laid_out(text: &str, file: FileId) -> Checked<String> {
    let all = tokens(text, Span { file, start: 0, end: text.len() });
    let spaced = with_gaps(text, &all)?;
    let (mut out, mut open, mut depth) = (String::new(), Vec::<Open>::new(), 0);
    let mut first_of_statement = "";
    for (index, now) in spaced.iter().enumerate() {
        let before = index.checked_sub(1).map(|it| &spaced[it]);
        let closed = match PAIRS.iter().find(|pair| now.token.is(pair.1)) {
            Some(pair) => Some(open.pop_if(|it| it.token.is(pair.0)).ok_or_else(|| {
                Diagnostic::new(now.token.span, format!("this `{}` closes nothing", pair.1))
            })?),
            None => None,
        };
        let line_ends = before.map_or(0, |before| line_ends_between(before, now));
        // A block that opens after a bracket of several lines belongs to the first of them.
        depth = closed.as_ref().map_or(depth, |it| it.depth);
        if line_ends > 0 {
            depth = closed.map_or(open.last().map_or(0, |it| it.depth + 1), |it| it.depth);
            out += &("\n".repeat(line_ends) + &INDENT.repeat(depth));
        } else if let Some(before) = before {
            let is_in_list = open.last().is_some_and(|it| it.token.is("["));
            let is_in_point = open.last().is_some_and(|it| it.token.is("("));
            let lists = is_in_list
                || !is_in_point
                    && ["when", "verb", "class", "states"].contains(&first_of_statement);
            let earlier = index.checked_sub(2).map(|it| &spaced[it]);
            out += if has_space_between(earlier, before, now, lists) { " " } else { "" };
        }
        if line_ends > 0 || before.is_none_or(|it| it.text == "{" || it.text == ";") {
            first_of_statement = now.text;
        }
        out += now.text;
        if PAIRS.iter().any(|pair| now.token.is(pair.0)) {
            open.push(Open { token: now.token, depth });
        }
    }
    if let Some(Open { token, .. }) = open.pop() {
        return Err(Diagnostic::new(token.span, "this is never closed"));
    }
    Ok(if out.is_empty() { out } else { out + "\n" })
}

fn with_gaps<'a>(text: &'a str, tokens: &'a [Token]) -> Checked<Vec<Spaced<'a>>> {
    let (mut spaced, mut end) = (Vec::new(), 0);
    for token in tokens {
        if let TokenKind::Bad(error) = &token.kind {
            return Err((**error).clone());
        }
        let own = text[token.span.range()].trim_end();
        if !own.is_empty() {
            let gap = &text[end..token.span.start];
            let line_ends = gap.matches('\n').count();
            spaced.push(Spaced { token, text: own, has_gap: !gap.is_empty(), line_ends });
            end = token.span.end;
        }
    }
    Ok(spaced)
}

fn line_ends_between(before: &Spaced, now: &Spaced) -> usize {
    let may_join = before.token.kind != TokenKind::Comment && before.text != ";";
    match (before.text, now.text) {
        ("}", "else") => 0,
        (_, "{") if may_join => 0,
        ("{" | "[" | "(", _) | (_, "}" | "]" | ")") => now.line_ends.min(1),
        _ => now.line_ends.min(2),
    }
}

/// `lists` says that a comma here parts the items of a list, and not the halves of a point.
fn has_space_between(earlier: Option<&Spaced>, before: &Spaced, now: &Spaced, lists: bool) -> bool {
    let is_number = |it: &Spaced| matches!(it.token.kind, TokenKind::Number(_));
    match (before.text, now.text) {
        _ if now.token.kind == TokenKind::Comment => true,
        ("{", "}") | ("(" | "[", _) | (_, ")" | "]" | "," | ";" | ":" | "%") => false,
        (",", _) if lists => true,
        (",", _) if earlier.is_some_and(is_number) && is_number(now) => false,
        // Only the author knows a point of two names from a list of them.
        (",", _) => now.has_gap,
        // A minus that is written as a sign stays one.
        ("-", _) => {
            let is_leading = before.has_gap || earlier.is_none_or(|it| "([,".contains(it.text));
            now.has_gap || !is_leading
        }
        _ => true,
    }
}

#[cfg(test)]
mod tests;
