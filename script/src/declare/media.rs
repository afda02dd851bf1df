//! Pictures, colours and fonts.

use std::iter::repeat_n;

use super::{Arguments, Declarer, MAX_TABLE_LENGTH};
use crate::diagnostic::{Checked, Diagnostic};
use rheum_engine::game::program::{Clear, FontSource, PictureSource};
use rheum_engine::game::{Asset, Colour, PictureId, Point};

impl<'a> Declarer<'a, '_> {
    /// Takes a colour, which is then given an entry in every room's palette.
    pub(super) fn colour(&mut self, arguments: &mut Arguments) -> Checked<Colour> {
        let colour = arguments.colour()?;
        self.out.program.colours.insert(colour);
        Ok(colour)
    }

    /// Takes a file's path. A backslash in it parts folders, as on Windows, and is no escape.
    pub(super) fn path(&self, arguments: &mut Arguments) -> Checked<String> {
        let span = arguments.span();
        arguments.text()?;
        Ok(self.sources.text(span).trim_matches('"').replace('\\', "/"))
    }

    /// `"FILE" [part RECT] [clear COLOUR]`, or `pixels "LINE"...`.
    pub(super) fn picture(&mut self, arguments: &mut Arguments) -> Checked<PictureId> {
        let span = arguments.span();
        let source = if arguments.take("pixels") {
            // A library's pictures are drawn for the usual screen.
            let zoom = if self.is_in_library(span) { self.out.program.zoom() as usize } else { 1 };
            let mut lines = Vec::new();
            arguments.expect("[")?;
            while !arguments.take("]") {
                let line = arguments.text()?.chars().flat_map(|it| repeat_n(it, zoom)).collect();
                lines.extend(repeat_n(line, zoom));
                arguments.take(",");
            }
            PictureSource::Pixels(lines)
        } else {
            let path = self.path(arguments)?;
            let part = arguments.take("part").then(|| arguments.rect()).transpose()?;
            let clear = arguments.take("clear").then(|| {
                if arguments.is_at_number() {
                    arguments.number(0..=255).map(Clear::Index)
                } else {
                    arguments.colour().map(Clear::Colour)
                }
            });
            PictureSource::File { path, part, clear: clear.transpose()? }
        };
        let pictures = &mut self.out.program.pictures;
        if pictures.len() >= MAX_TABLE_LENGTH {
            return Err(Diagnostic::new(
                span,
                format!("a game may have {MAX_TABLE_LENGTH} pictures"),
            ));
        }
        let id = PictureId(pictures.len() as u16);
        pictures.push(source);
        self.out.asset_spans.insert(Asset::Picture(id), span);
        Ok(id)
    }

    pub(super) fn sheet(&mut self, arguments: &mut Arguments) -> Checked<(PictureId, Point)> {
        let picture = self.picture(arguments)?;
        let cell = arguments.expect("cell").and_then(|()| arguments.point());
        Ok((
            picture,
            cell.map_err(|error| error.with_help("give the size of one cell, as in `cell 24,32`"))?,
        ))
    }

    pub(super) fn font(&mut self, arguments: &mut Arguments<'a>) -> Checked<()> {
        let word = self.new_name(arguments, "a font")?;
        let source = if arguments.take("sheet") {
            let (picture, cell) = self.sheet(arguments)?;
            let characters = if arguments.take("characters") {
                arguments.text()?
            } else {
                (' '..='~').collect()
            };
            FontSource::Sheet {
                picture,
                cell,
                characters,
                is_proportional: arguments.take("proportional"),
            }
        } else {
            FontSource::File(self.path(arguments)?)
        };
        self.out.asset_spans.insert(Asset::Font(word.name.clone()), word.span);
        self.out.program.fonts.insert(word.name, source);
        Ok(())
    }
}
