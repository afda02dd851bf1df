//! Where things stand in a game's source, for tools that have something to say about them.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::lexer::{Piece, Token, TokenKind, tokens};
use super::parser;
use super::source::{File, FileId, Sources, Span};
use super::syntax::{Body, Entry};
use rheum_engine::game::Name;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
pub struct Place {
    /// As an editor can open it.
    pub file: String,
    /// Counted from 1.
    pub line: u32,
    /// In characters, counted from 1.
    pub column: u32,
    #[serde(skip)]
    pub is_in_library: bool,
}

/// A declaration, or one of its properties.
pub struct Item {
    pub keyword: Name,
    /// The bare words that follow the keyword, with their places.
    pub words: Vec<(Name, Place)>,
    pub place: Place,
    pub parts: Vec<Item>,
    last_line: u32,
}

/// A comment, and the lines that it speaks of.
struct Remark {
    text: String,
    file: String,
    lines: RangeInclusive<u32>,
}

pub struct Outline<'a> {
    sources: &'a Sources,
    /// The game's own come before the libraries'. A built game has none.
    pub items: Vec<Item>,
    remarks: Vec<Remark>,
    mentions: BTreeMap<String, usize>,
}

impl Place {
    pub(super) fn of(span: Span, sources: &Sources) -> Self {
        let file = sources.file(span.file);
        let before = file.text.get(..span.start).unwrap_or_default();
        Self {
            file: if file.is_library { file.path.clone() } else { sources.shown_path(file) },
            line: sources.line_of(span),
            column: before.chars().rev().take_while(|&it| it != '\n').count() as u32 + 1,
            is_in_library: file.is_library,
        }
    }
}

impl Item {
    fn of(entry: &Entry, sources: &Sources) -> Self {
        let words = entry.arguments.iter().filter_map(Token::as_word);
        let parts = if let Body::Entries(entries) = &entry.body { &entries[..] } else { &[] };
        Self {
            keyword: entry.keyword.name.clone(),
            words: words.map(|word| (word.name, Place::of(word.span, sources))).collect(),
            place: Place::of(entry.keyword.span, sources),
            parts: parts.iter().map(|part| Self::of(part, sources)).collect(),
            last_line: sources.line_of(Span { start: entry.span.end, ..entry.span }),
        }
    }

    pub fn name(&self) -> Option<&Name> {
        self.words.first().map(|(name, _)| name)
    }

    pub fn properties(&self, keyword: &str) -> impl DoubleEndedIterator<Item = &Self> {
        self.parts.iter().filter(move |part| part.keyword.as_str() == keyword)
    }
}

/// The last line of the outermost of `items` that begins on `line`.
fn end_of_item_at(items: &[Item], line: u32) -> Option<u32> {
    let around = items.iter().rfind(|item| (item.place.line..=item.last_line).contains(&line))?;
    if around.place.line == line {
        Some(around.last_line)
    } else {
        end_of_item_at(&around.parts, line)
    }
}

impl<'a> Outline<'a> {
    /// Of `sources` that have compiled.
    pub fn of(sources: &'a Sources) -> Self {
        let (items, remarks, mentions) = Default::default();
        let mut outline = Self { sources, items, remarks, mentions };
        sources.ids().for_each(|file| outline.read(file));
        sources.files.iter().filter(|file| file.is_lua()).for_each(|file| outline.read_lua(file));
        outline
    }

    fn read(&mut self, file: FileId) {
        let (sources, text) = (self.sources, &self.sources.file(file).text);
        let tree = parser::parse(sources, file, &mut Vec::new());
        let items: Vec<_> = tree.entries.iter().map(|entry| Item::of(entry, sources)).collect();
        let tokens = tokens(text, Span { file, start: 0, end: text.len() });
        let is_code = |it: &&Token| !matches!(it.kind, TokenKind::Comment | TokenKind::Break);
        for (at, comment) in tokens.iter().enumerate() {
            if comment.kind != TokenKind::Comment {
                continue;
            }
            let Place { file, line, .. } = Place::of(comment.span, sources);
            let line_of = |token: &Token| sources.line_of(token.span);
            let beside = tokens[..at].iter().rfind(is_code).map(line_of).filter(|&it| it == line);
            let first = beside.or(tokens[at..].iter().find(is_code).map(line_of)).unwrap_or(line);
            self.remarks.push(Remark {
                text: sources.text(comment.span).trim_start_matches('#').trim().into(),
                file,
                lines: first..=end_of_item_at(&items, first).unwrap_or(first),
            });
        }
        self.count_words(text, tokens);
        self.items.extend(items);
    }

    /// A comment speaks of its own line, and of the next if it stands alone.
    fn read_lua(&mut self, file: &File) {
        let remarks = file.text.lines().zip(1..).filter_map(|(text, line)| {
            let (code, comment) = text.rsplit_once("--")?;
            let lines = line..=line + u32::from(code.trim().is_empty());
            Some(Remark { text: comment.trim().into(), file: self.sources.shown_path(file), lines })
        });
        self.remarks.extend(remarks);
    }

    fn count_words(&mut self, text: &str, among: Vec<Token>) {
        for token in among {
            match token.kind {
                TokenKind::Word(word) => *self.mentions.entry(word).or_default() += 1,
                TokenKind::Text(pieces) => {
                    for piece in pieces {
                        if let Piece::Code(span) = piece {
                            self.count_words(text, tokens(text, span));
                        }
                    }
                }
                _ => {}
            }
        }
    }

    /// How often a word is written outside comments and the plain parts of texts.
    pub fn mentions_of(&self, word: &Name) -> usize {
        self.mentions.get(word.as_str()).copied().unwrap_or(0)
    }

    /// Where the code on a line begins. `path` is the file's within the game.
    pub fn line(&self, path: &str, line: u32) -> Place {
        let file = self.sources.files.iter().find(|file| file.path == path);
        let text = self.sources.line(path, line).unwrap_or_default();
        // A built game has only the path, and a library's is in angle brackets.
        let is_in_library = file.map_or(path.starts_with('<'), |file| file.is_library);
        Place {
            file: file.map_or_else(
                || self.sources.folder.join(path).display().to_string(),
                |file| self.sources.shown_path(file),
            ),
            line,
            column: text.chars().take_while(|it| it.is_whitespace()).count() as u32 + 1,
            is_in_library,
        }
    }

    /// The comments on or just above a place's line, or the first line of a declaration round it.
    pub fn remarks_on(&self, place: &Place) -> impl Iterator<Item = &str> {
        let applies = |it: &&Remark| it.file == place.file && it.lines.contains(&place.line);
        self.remarks.iter().filter(applies).map(|remark| remark.text.as_str())
    }
}
