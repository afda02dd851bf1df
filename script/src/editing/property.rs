//! One property of a declaration, as its author wrote it.

use std::fmt;
use std::ops::Range;

use crate::lexer::{Piece, Token, TokenKind, tokens};
use crate::source::Span;
use rheum_engine::game::Point;

/// The text of a property, from its keyword to the end of its line or of its block.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Property(pub(super) String);

/// A point, and where its two numbers stand in the text.
type Written = (Point, [Range<usize>; 2]);

/// A text as the script language writes it, so that nothing in it is taken for code.
pub fn quoted(text: &str) -> String {
    let escaped = text.replace('\\', "\\\\").replace('"', "\\\"").replace('{', "\\{");
    format!("\"{}\"", escaped.replace('\n', "\\n"))
}

/// The words of a text that has no code in it.
pub(super) fn plain_text(token: &Token) -> Option<String> {
    let TokenKind::Text(pieces) = &token.kind else { return None };
    pieces
        .iter()
        .map(|it| if let Piece::Words(words) = it { Some(&**words) } else { None })
        .collect()
}

impl Property {
    /// A property as it would be written, such as `area 0,0 9,9`.
    pub fn new(text: impl Into<String>) -> Self {
        Self(text.into())
    }

    pub(super) fn at(span: Span, text: &str) -> Self {
        Self::new(&text[span.range()])
    }

    /// A declaration with a line for each of its properties.
    pub fn block(head: &str, properties: impl IntoIterator<Item = String>) -> Self {
        let lines = properties.into_iter().flat_map(|line| ["  ".into(), line, "\n".into()]);
        Self(format!("{head} {{\n{}}}", lines.collect::<String>()))
    }

    pub(super) fn tokens(&self) -> impl Iterator<Item = Token> {
        let all = tokens(&self.0, Span { end: self.0.len(), ..Span::default() });
        all.into_iter().take_while(|token| token.kind != TokenKind::End)
    }

    /// The property's tokens before any block.
    pub(super) fn head(&self) -> Vec<Token> {
        self.tokens().take_while(|token| !token.is("{")).collect()
    }

    pub(super) fn has_block(&self) -> bool {
        self.0.ends_with('}')
    }

    pub(super) fn has_lines(&self) -> bool {
        self.0.contains('\n')
    }

    /// Whether the two differ at most in their indentation.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        self.0.lines().map(str::trim_start).eq(other.0.lines().map(str::trim_start))
    }

    /// The text for a line that begins with `indent`, with the block's closing brace under its start.
    pub(super) fn indented(&self, indent: &str) -> String {
        let own = self.0.rsplit_once('\n').and_then(|(_, last)| last.strip_suffix('}'));
        let Some(own) = own.filter(|it| it.trim().is_empty()) else { return self.0.clone() };
        let line = |(index, line): (usize, &str)| match line.strip_prefix(own) {
            Some(rest) if index > 0 && !rest.is_empty() => format!("{indent}{rest}"),
            _ => line.into(),
        };
        self.0.lines().enumerate().map(line).collect::<Vec<_>>().join("\n")
    }

    /// The word at an index before any block, or nothing.
    pub fn word(&self, index: usize) -> &str {
        self.head().get(index).map_or("", |token| &self.0[token.span.range()])
    }

    /// The property's first word.
    pub fn keyword(&self) -> &str {
        self.word(0)
    }

    /// The word after the keyword, which names a box or an animation.
    pub fn name(&self) -> &str {
        self.word(1)
    }

    /// Whether a declaration that had both would heed only one.
    pub(super) fn overrules(&self, other: &Self) -> bool {
        self.keyword() == other.keyword()
            && match self.keyword() {
                "box" | "cue" | "region" => self == other,
                "area" | "stand-at" | "at" | "in" | "facing" | "baseline" | "picture"
                | "costume" | "background" | "default-verb"
                    if !self.has_block() =>
                {
                    true
                }
                "verb" => self.verbs().iter().any(|it| other.verbs().contains(it)),
                "transition" => {
                    self.transition().zip(other.transition()).is_some_and(|(a, b)| a.rivals(&b))
                }
                _ => self.name() == other.name(),
            }
    }

    fn written_points(&self) -> Vec<Written> {
        let head = self.head();
        let first = match self.keyword() {
            "box" | "region" => 2,
            "area" | "stand-at" | "at" => 1,
            _ => head.iter().rposition(|token| token.is("at")).map_or(head.len(), |at| at + 1),
        };
        let point = |[x, comma, y]: &[Token; 3]| match (&x.kind, &y.kind) {
            (&TokenKind::Number(across), &TokenKind::Number(down)) if comma.is(",") => {
                Some(([across, down].into(), [x.span.range(), y.span.range()]))
            }
            _ => None,
        };
        head.get(first..).unwrap_or_default().as_chunks().0.iter().map_while(point).collect()
    }

    /// The corners of a box, a region or an area, the point of `stand-at`, or the one that follows `at`.
    pub fn points(&self) -> Vec<Point> {
        self.written_points().into_iter().map(|(point, _)| point).collect()
    }

    /// This property with other points, of which there must be at least one. All else stays as written.
    #[must_use]
    pub fn with_points(&self, points: &[Point]) -> Self {
        let (mut text, old) = (self.0.clone(), self.written_points());
        let same = old.iter().zip(points).take_while(|((old, _), new)| old == *new).count();
        let end_of = |index: usize| old[index].1[1].end;
        if old.len() == points.len() {
            for ((old, [x, y]), new) in old.iter().zip(points).rev() {
                for (range, old, new) in [(y, old.y, new.y), (x, old.x, new.x)] {
                    if old != new {
                        text.replace_range(range.clone(), &new.to_string());
                    }
                }
            }
            return Self(text);
        }
        match (old.first(), same.checked_sub(1)) {
            (None, _) => return self.clone(),
            (_, Some(kept)) if points.len() > old.len() => {
                text.insert_str(end_of(kept), &format!(" {}", points[same]));
            }
            (Some((_, [x, _])), _) if points.len() > old.len() => {
                text.insert_str(x.start, &format!("{} ", points[0]));
            }
            (_, Some(kept)) => text.replace_range(end_of(kept)..end_of(same), ""),
            (Some((_, [x, _])), _) if old.len() > 1 => {
                text.replace_range(x.start..old[1].1[0].start, "");
            }
            _ => return self.clone(),
        }
        Self(text).with_points(points)
    }
}

impl fmt::Display for Property {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
