//! Pictures, costumes, fonts and sounds.

use super::{Arguments, Declarer, MAX_PLACES, ME, like, unknown_property};
use crate::game::program::{
    AnimationSource, Clear, CostumeSource, Cue, FontSource, FrameSource, PictureSource, Sound,
};
use crate::game::{Asset, Colour, Name, PictureId, Point};
use crate::script::diagnostic::{Checked, Diagnostic};
use crate::script::syntax::Word;

const USUAL_TICKS_PER_FRAME: u16 = 6;
const FRAME_NUMBERS: std::ops::RangeInclusive<i32> = 1..=9999;

impl<'a> Declarer<'a, '_> {
    /// A colour that is named here is given a place in every room's palette.
    pub(super) fn colour(&mut self, arguments: &mut Arguments) -> Checked<Colour> {
        let colour = arguments.colour()?;
        self.out.program.colours.insert(colour);
        Ok(colour)
    }

    /// A backslash in a path is Windows' way to part folders, and no escape.
    fn path(&self, arguments: &mut Arguments) -> Checked<String> {
        let span = arguments.span();
        arguments.text()?;
        Ok(self.sources.text(span).trim_matches('"').replace('\\', "/"))
    }

    /// `"FILE" [part RECT] [clear COLOUR]`, or `pixels "LINE"...`.
    pub(super) fn picture(&mut self, arguments: &mut Arguments) -> Checked<PictureId> {
        let span = arguments.span();
        let source = if arguments.take("pixels") {
            let mut lines = Vec::new();
            arguments.expect("[")?;
            while !arguments.take("]") {
                lines.push(arguments.text()?);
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
        if pictures.len() >= MAX_PLACES {
            return Err(Diagnostic::new(span, format!("a game may have {MAX_PLACES} pictures")));
        }
        let id = PictureId(pictures.len() as u16);
        pictures.push(source);
        self.out.asset_spans.insert(Asset::Picture(id), span);
        Ok(id)
    }

    fn sheet(&mut self, arguments: &mut Arguments) -> Checked<(PictureId, Point)> {
        let picture = self.picture(arguments)?;
        let cell = arguments.expect("cell").and_then(|()| arguments.point());
        Ok((
            picture,
            cell.map_err(|error| error.with_help("give the size of one cell, as in `cell 24,32`"))?,
        ))
    }

    /// A file named in a thing is a costume with the thing's name.
    pub(super) fn own_costume(&mut self, arguments: &mut Arguments) -> Checked<Name> {
        let word = Word { name: self.owner.clone(), span: arguments.span() };
        self.claim(&word, "a costume")?;
        let source = CostumeSource {
            frames: Some(FrameSource::Aseprite(self.path(arguments)?)),
            ..CostumeSource::default()
        };
        Ok(self.add_costume(word, source))
    }

    fn add_costume(&mut self, word: Word, source: CostumeSource) -> Name {
        self.out.asset_spans.insert(Asset::Costume(word.name.clone()), word.span);
        self.out.program.costumes.insert(word.name.clone(), source);
        word.name
    }

    pub(super) fn costume(&mut self, arguments: &mut Arguments<'a>) -> Checked<()> {
        let (word, mut source) = (self.new_name(arguments, "a costume")?, CostumeSource::default());
        source.frames = arguments
            .is_at_text()
            .then(|| self.path(arguments).map(FrameSource::Aseprite))
            .transpose()?;
        self.each(arguments.entries(), |this, entry, arguments| {
            match entry.keyword.as_str() {
                "like" => {
                    let model = like(arguments, "costume", &this.out.program.costumes)?;
                    source =
                        CostumeSource { frames: source.frames.take().or(model.frames), ..model };
                }
                "sheet" => {
                    source.frames = Some(
                        this.sheet(arguments)
                            .map(|(picture, cell)| FrameSource::Sheet { picture, cell })?,
                    );
                }
                "feet" => source.feet = Some(arguments.point()?),
                "animation" => {
                    let (name, frames) = animation_and_frames(arguments)?;
                    let ticks_per_frame = if arguments.take("every") {
                        arguments.ticks()?
                    } else {
                        USUAL_TICKS_PER_FRAME
                    };
                    source.animations.insert(name, AnimationSource { frames, ticks_per_frame });
                }
                "cue" => {
                    let (animation, frames) = animation_and_frames(arguments)?;
                    let wearer = Word { name: ME.into(), span: entry.keyword.span };
                    source.cues.push(Cue {
                        animation,
                        frames,
                        routine: this.routine(arguments, vec![wearer])?,
                    });
                }
                _ => {
                    return Err(unknown_property(
                        entry,
                        &["like", "sheet", "feet", "animation", "cue"],
                    ));
                }
            }
            Ok(())
        });
        self.add_costume(word, source);
        Ok(())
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

    pub(super) fn sound(&mut self, arguments: &mut Arguments<'a>) -> Checked<()> {
        let word = self.new_name(arguments, "a sound")?;
        self.out.asset_spans.insert(Asset::Sound(word.name.clone()), arguments.span());
        let path = self.path(arguments)?;
        let priority = if arguments.take("priority") { arguments.number(-128..=127)? } else { 1 };
        self.out.program.sounds.insert(word.name, Sound { path, priority });
        Ok(())
    }
}

fn animation_and_frames(arguments: &mut Arguments) -> Checked<(Name, Vec<u16>)> {
    let name = arguments.word("the name of an animation")?.name;
    if !arguments.take("frame") {
        arguments.expect("frames")?;
    }
    Ok((name, arguments.numbers(&FRAME_NUMBERS)?))
}
