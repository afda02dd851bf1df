//! Pictures, costumes and fonts.

use super::given::ensure_like_is_first;
use super::{Arguments, Declarer, Given, MAX_TABLE_LENGTH, ME, like, unknown_property};
use crate::diagnostic::{Checked, Diagnostic};
use crate::source::Span;
use crate::syntax::Word;
use rheum_engine::game::program::{
    AnimationSource, Clear, CostumeSource, Cue, FontSource, FrameSource, PictureSource, Transition,
};
use rheum_engine::game::{Asset, Colour, Name, PictureId, Point};

const COSTUME_PROPERTIES: [&str; 6] = ["like", "sheet", "feet", "animation", "cue", "transition"];
const USUAL_TICKS_PER_FRAME: u16 = 6;
const FRAME_NUMBERS: std::ops::RangeInclusive<i32> = 1..=9999;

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

    fn sheet(&mut self, arguments: &mut Arguments) -> Checked<(PictureId, Point)> {
        let picture = self.picture(arguments)?;
        let cell = arguments.expect("cell").and_then(|()| arguments.point());
        Ok((
            picture,
            cell.map_err(|error| error.with_help("give the size of one cell, as in `cell 24,32`"))?,
        ))
    }

    /// Reads a costume that a thing gives as a file, and which has the thing's name.
    pub(super) fn own_costume(&mut self, arguments: &mut Arguments<'a>) -> Checked<Name> {
        let word = Word { name: self.owner.clone(), span: arguments.span() };
        self.claim(&word, "a costume")?;
        self.costume_called(word, arguments)
    }

    pub(super) fn costume(&mut self, arguments: &mut Arguments<'a>) -> Checked<()> {
        let word = self.new_name(arguments, "a costume")?;
        self.costume_called(word, arguments).map(drop)
    }

    fn costume_called(&mut self, word: Word, arguments: &mut Arguments<'a>) -> Checked<Name> {
        let file_span = arguments.is_at_text().then(|| arguments.span());
        let file = file_span.map(|_| self.path(arguments)).transpose()?;
        let mut source =
            CostumeSource { frames: file.map(FrameSource::Aseprite), ..CostumeSource::default() };
        let mut given = Given::new(self.sources);
        let mut transitions = Vec::<(Transition, Span)>::new();
        self.errors.extend(ensure_like_is_first(arguments.entries(), &["sheet"]).err());
        self.each(arguments.entries(), |this, entry, arguments| {
            let span = entry.keyword.span;
            given.among(&["like", "sheet", "feet"], entry)?;
            match entry.keyword.as_str() {
                "like" => {
                    let model = like(arguments, "costume", &this.out.program.costumes)?;
                    source =
                        CostumeSource { frames: source.frames.take().or(model.frames), ..model };
                }
                "sheet" => {
                    if let Some(file) = file_span {
                        let message = "this costume has its frames from a file already";
                        return Err(given.clash(span, message, file));
                    }
                    source.frames = Some(
                        this.sheet(arguments)
                            .map(|(picture, cell)| FrameSource::Sheet { picture, cell })?,
                    );
                }
                "feet" => source.feet = Some(arguments.point()?),
                "animation" => {
                    let (name, frames) = animation_and_frames(arguments)?;
                    given.once(&format!("animation {name}"), span)?;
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
                "transition" => {
                    let transition = transition(arguments)?;
                    if let Some(&(_, other)) =
                        transitions.iter().find(|it| it.0.rivals(&transition))
                    {
                        return Err(given.clash(span, "this case has a transition already", other));
                    }
                    transitions.push((transition.clone(), span));
                    source.transitions.retain(|earlier| !earlier.rivals(&transition));
                    source.transitions.push(transition);
                }
                _ => return Err(unknown_property(entry, &COSTUME_PROPERTIES)),
            }
            Ok(())
        });
        self.out.asset_spans.insert(Asset::Costume(word.name.clone()), word.span);
        self.out.program.costumes.insert(word.name.clone(), source);
        Ok(word.name)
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

/// The names by which code may play an animation: its own, and its action's without the facing.
pub(crate) fn animation_names(name: &Name) -> impl Iterator<Item = Name> + use<> {
    let facings = ["-left", "-right", "-front", "-back", "-up", "-down"];
    let action = facings.iter().find_map(|facing| name.as_str().strip_suffix(facing));
    action.map(Name::from).into_iter().chain([name.clone()])
}

fn animation(arguments: &mut Arguments) -> Checked<Name> {
    Ok(arguments.word("the name of an animation")?.name)
}

/// `ANIMATION to ANIMATION [through ANIMATION]`.
fn transition(arguments: &mut Arguments) -> Checked<Transition> {
    let from = animation(arguments)?;
    let to = arguments.expect("to").and_then(|()| animation(arguments))?;
    let through = arguments.take("through").then(|| animation(arguments)).transpose()?;
    Ok(Transition { from, to, through })
}

fn animation_and_frames(arguments: &mut Arguments) -> Checked<(Name, Vec<u16>)> {
    let name = animation(arguments)?;
    if !arguments.take("frame") {
        arguments.expect("frames")?;
    }
    Ok((name, arguments.numbers(&FRAME_NUMBERS)?))
}
