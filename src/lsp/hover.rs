//! A command's reference, or the declaration and the picture of what a name stands for.

use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use lsp_types::{Hover, HoverContents, MarkupContent, MarkupKind};
use rheum_engine::game::program::{FrameSource, PictureId};
use rheum_engine::game::{Game, Point};
use rheum_engine::world::commands::Command;
use rheum_frontend::input::Stills;
use rheum_script::{Symbol, SymbolKind};
use rheum_video::{Picture, Rgb};

use super::Client;
use super::navigation::symbol_at;
use super::workspace::{Cursor, OpenGame};

const MAX_LINES: usize = 12;
const MAX_DEFINITIONS: usize = 3;

pub(super) fn at(cursor: &Cursor, client: Client) -> Option<Hover> {
    let (analysis, word) = (cursor.game.analysis(), cursor.document.word_at(cursor.offset));
    let value = if let Some(symbol) = symbol_at(cursor, &analysis) {
        of_symbol(symbol, cursor.game, client)
    } else {
        let before = &cursor.document.text[cursor.document.line_start(word.start)..word.start];
        let is_prose = before.matches('"').count() % 2 == 1 || before.contains("# ");
        let forms = Command::named(&cursor.document.text[word.clone()])
            .filter(|it| !it.is_internal() && !is_prose);
        forms.map(of_command).collect::<Vec<_>>().join("\n\n---\n\n")
    };
    let range = Some(cursor.document.range(word));
    (!value.is_empty()).then_some(Hover {
        contents: HoverContents::Markup(MarkupContent { kind: MarkupKind::Markdown, value }),
        range,
    })
}

/// The fence is longer than any in the code, so that an author's text stays text.
fn fenced(code: &str) -> String {
    let longest = code.split(|it| it != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}rheum\n{code}\n{fence}")
}

fn of_command(command: &Command) -> String {
    format!("`{}`\n\n{}\n\n{}", command.syntax, command.summary, fenced(command.example.source()))
}

fn of_symbol(symbol: &Symbol, game: &OpenGame, client: Client) -> String {
    let excerpt = |text: &str| {
        let lines: Vec<_> = text.lines().collect();
        // A parameter's declaration is the whole of its script.
        let most = if symbol.kind == SymbolKind::Local { 1 } else { MAX_LINES };
        let indent = lines.last().map_or(0, |it| it.len() - it.trim_start_matches(' ').len());
        let shown =
            lines.iter().take(most).map(|it| it.strip_prefix(&" ".repeat(indent)).unwrap_or(it));
        fenced(&shown.chain((lines.len() > most).then_some("  …")).collect::<Vec<_>>().join("\n"))
    };
    let written =
        symbol.definitions.iter().take(MAX_DEFINITIONS).filter_map(|it| game.text_at(&it.whole));
    let built = game.built.as_ref().filter(|_| client.shows_pictures);
    let picture = built.and_then(|it| picture_of(symbol, &it.0, &game.folder));
    let picture =
        picture.map(|it| format!("![](data:image/png;base64,{})", STANDARD.encode(it.to_png())));
    picture.into_iter().chain(written.map(excerpt)).collect::<Vec<_>>().join("\n\n")
}

/// A room's background; a thing's picture or icon; or the first frame of a costume.
fn picture_of(symbol: &Symbol, game: &Game, folder: &Path) -> Option<Picture> {
    let program = &game.program;
    let of_costume = |name| match program.costumes.get(name)?.frames.as_ref()? {
        FrameSource::Aseprite(path) => {
            Stills::read(&folder.join(path)).ok()?.frames.into_iter().next()
        }
        FrameSource::Sheet { picture, cell } => corner_of(game, *picture, Some(*cell)),
        pieces @ FrameSource::Pieces(_) => corner_of(game, *pieces.pictures().first()?, None),
    };
    match symbol.kind {
        SymbolKind::Room => corner_of(game, program.rooms.get(&symbol.name)?.background?, None),
        SymbolKind::Costume => of_costume(&symbol.name),
        SymbolKind::Actor | SymbolKind::Object => {
            let thing = program.things.get(&symbol.name)?;
            let by_state = thing.states.iter().filter_map(|it| thing.looks_by_state.get(it));
            let own =
                [&thing.looks].into_iter().chain(by_state).find_map(|it| it.picture.or(it.icon));
            own.map_or_else(|| of_costume(thing.costume.as_ref()?), |it| corner_of(game, it, None))
        }
        _ => None,
    }
}

/// So much of a picture from its top left, or else all of it.
fn corner_of(game: &Game, picture: PictureId, size: Option<Point>) -> Option<Picture> {
    let bitmap = game.media.picture(picture);
    let size = size.unwrap_or(bitmap.size());
    let pixel = |at: i32| {
        let colour = bitmap.colour_at(Point::new(at % size.x, at / size.x));
        colour.map_or((Rgb::BLACK, 0), |it| (it, u8::MAX))
    };
    let (colours, alpha) = (0..size.x * size.y).map(pixel).unzip();
    Picture::true_colour(size.x as usize, size.y as usize, colours).ok()?.with_alpha(alpha).ok()
}
