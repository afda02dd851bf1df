//! Where things stand in a game's source, for tools that have something to say about them.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::analysis::{Analysis, SymbolKind};
use super::lexer::Token;
use super::source::{File, FileId, Place, Sources};
use super::syntax::Entry;
use rheum_engine::game::Name;

/// A declaration, or one of its properties.
pub struct Item {
    /// The first word, such as `room` or `area`.
    pub keyword: Name,
    /// The bare words that follow the keyword, with their places.
    pub words: Vec<(Name, Place)>,
    /// Where the keyword stands.
    pub place: Place,
    /// The properties and declarations in this item's block.
    pub parts: Vec<Item>,
    last_line: u32,
}

/// A comment, and the lines that it speaks of.
struct Comment {
    text: String,
    file: String,
    lines: RangeInclusive<u32>,
}

/// The declarations and comments of a game's source, by line and column.
pub struct Outline<'a> {
    sources: &'a Sources,
    /// The outermost declarations, the game's own before the libraries'. A built game has none.
    pub items: Vec<Item>,
    comments: Vec<Comment>,
    mentions: BTreeMap<Name, usize>,
}

impl Item {
    fn of(entry: &Entry, sources: &Sources) -> Self {
        let words = entry.arguments.iter().filter_map(Token::as_word);
        Self {
            keyword: entry.keyword.name.clone(),
            words: words.map(|word| (word.name, sources.place(word.span))).collect(),
            place: sources.place(entry.keyword.span),
            parts: entry.properties().iter().map(|part| Self::of(part, sources)).collect(),
            last_line: sources.line_of(entry.span.after()),
        }
    }

    /// The first bare word after the keyword, which in a declaration is its name.
    pub fn name(&self) -> Option<&Name> {
        self.words.first().map(|(name, _)| name)
    }

    /// The parts that have this keyword, in the order of the source.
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
    /// The outline of `sources`, from their [`Analysis`].
    pub fn of(sources: &'a Sources) -> Self {
        let (items, comments, mentions) = Default::default();
        let mut outline = Self { sources, items, comments, mentions };
        if sources.is_of_built_game() {
            return outline;
        }
        let analysis = Analysis::of(sources);
        analysis.files().iter().for_each(|&file| outline.read(file));
        let constants = analysis.symbols().iter().filter(|it| it.kind == SymbolKind::Constant);
        outline.mentions = constants
            .map(|it| (it.name.clone(), it.definitions.len() + it.references.len()))
            .collect();
        sources.files.iter().filter(|file| file.is_lua()).for_each(|file| outline.read_lua(file));
        outline
    }

    fn read(&mut self, file: FileId) {
        let (sources, tree) = (self.sources, self.sources.tree(file));
        let items: Vec<_> = tree.entries.iter().map(|entry| Item::of(entry, sources)).collect();
        for comment in &tree.comments {
            let (file, first) =
                (sources.place(comment.span).file, sources.line_of(comment.subject));
            self.comments.push(Comment {
                text: sources.text(comment.span).trim_start_matches('#').trim().into(),
                file,
                lines: first..=end_of_item_at(&items, first).unwrap_or(first),
            });
        }
        self.items.extend(items);
    }

    /// A comment speaks of its own line, and of the next if it stands alone.
    fn read_lua(&mut self, file: &File) {
        let comments = file.text.lines().zip(1..).filter_map(|(text, line)| {
            let (code, comment) = text.rsplit_once("--")?;
            let lines = line..=line + u32::from(code.trim().is_empty());
            Some(Comment {
                text: comment.trim().into(),
                file: self.sources.shown_path(file),
                lines,
            })
        });
        self.comments.extend(comments);
    }

    /// How often a constant's name is written, counting its declaration.
    pub fn mentions_of(&self, word: &Name) -> usize {
        self.mentions.get(word).copied().unwrap_or(0)
    }

    /// Where the code on a line begins. `path` is the file's within the game.
    pub fn line(&self, path: &str, line: u32) -> Place {
        let file = self.sources.id_of(path).map(|file| self.sources.file(file));
        let text = self.sources.line(path, line).unwrap_or_default();
        // A built game has only the path, and a library's is in angle brackets.
        let is_in_library = file.map_or(path.starts_with('<'), |file| file.is_library);
        Place {
            file: file.map_or_else(
                || crate::source::path_in(&self.sources.folder, path).display().to_string(),
                |file| self.sources.shown_path(file),
            ),
            line,
            column: text.chars().take_while(|it| it.is_whitespace()).count() as u32 + 1,
            is_in_library,
        }
    }

    /// The comments on or just above a place's line, or the first line of a declaration round it.
    pub fn comments_on(&self, place: &Place) -> impl Iterator<Item = &str> {
        let applies = |it: &&Comment| it.file == place.file && it.lines.contains(&place.line);
        self.comments.iter().filter(applies).map(|comment| comment.text.as_str())
    }
}
