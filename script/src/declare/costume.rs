//! Costumes: their frames, animations, heads, cues and transitions.

use super::given::ensure_like_is_first;
use super::{Arguments, Declarer, Given, ME, like, unknown_property};
use crate::diagnostic::Checked;
use crate::source::Span;
use crate::syntax::{Entry, Word};
use rheum_engine::game::program::{
    AnimationSource, CostumeSource, Cue, FrameSource, Piece, Transition,
};
use rheum_engine::game::{Asset, Name, Point};
use rheum_engine::world::commands::Kind;

const PROPERTIES: [&str; 10] =
    ["like", "sheet", "frame", "feet", "head", "neck", "animation", "idle", "cue", "transition"];
const USUAL_TICKS_PER_FRAME: u16 = 6;
const FRAME_NUMBERS: std::ops::RangeInclusive<i32> = 1..=9999;

/// A costume whose properties are being read.
struct Draft<'a> {
    source: CostumeSource,
    given: Given<'a>,
    /// Where the costume's own file is named.
    file_span: Option<Span>,
    pieces: Vec<Piece>,
    transitions: Vec<(Transition, Span)>,
}

impl<'a> Declarer<'a, '_> {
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
        let file = file_span.map(|_| self.path(arguments)).transpose()?.map(FrameSource::Aseprite);
        let (source, pieces, transitions) = Default::default();
        let mut draft =
            Draft { source, given: Given::new(self.sources), file_span, pieces, transitions };
        self.errors.extend(ensure_like_is_first(arguments.entries(), &["sheet", "frame"]).err());
        self.each(arguments.entries(), |this, entry, arguments| {
            this.costume_property(&mut draft, entry, arguments)
        });
        let Draft { mut source, pieces, .. } = draft;
        source.frames = match pieces[..] {
            [] => file.or(source.frames),
            [Piece { picture, cell: Some(cell), feet: None, neck: None }] => {
                Some(FrameSource::Sheet { picture, cell })
            }
            _ => Some(FrameSource::Pieces(pieces)),
        };
        self.out.asset_spans.insert(Asset::Costume(word.name.clone()), word.span);
        self.out.program.costumes.insert(word.name.clone(), source);
        Ok(word.name)
    }

    fn costume_property(
        &mut self,
        Draft { source, given, file_span, pieces, transitions }: &mut Draft,
        entry: &Entry,
        arguments: &mut Arguments<'a>,
    ) -> Checked<()> {
        let span = entry.keyword.span;
        given.among(&["like", "head"], entry)?;
        match entry.keyword.as_str() {
            "like" => *source = like(arguments, "costume", &self.out.program.costumes)?,
            keyword @ ("sheet" | "frame") => {
                if let Some(file) = *file_span {
                    return Err(given.clash(
                        span,
                        "this costume has its frames from a file already",
                        file,
                    ));
                }
                let (picture, cell) = match keyword {
                    "sheet" => {
                        self.sheet(arguments).map(|(picture, cell)| (picture, Some(cell)))?
                    }
                    _ => (self.picture(arguments)?, None),
                };
                let mut point = |word| arguments.take(word).then(|| arguments.point()).transpose();
                pieces.push(Piece { picture, cell, feet: point("feet")?, neck: point("neck")? });
            }
            "feet" => {
                let feet = arguments.point()?;
                let frames = frames_meant(arguments, given, entry)?;
                source.feet = if frames.is_empty() { Some(feet) } else { source.feet };
                source.feet_by_frame.extend(frames.into_iter().map(|frame| (frame, feet)));
            }
            "neck" => {
                let neck: Option<Point> =
                    (!arguments.take("nothing")).then(|| arguments.point()).transpose()?;
                let frames = frames_meant(arguments, given, entry)?;
                source.neck = if frames.is_empty() { neck } else { source.neck };
                source.necks_by_frame.extend(frames.into_iter().map(|frame| (frame, neck)));
            }
            "head" => source.head = Some(self.reference(arguments, Kind::Costume)?),
            "animation" => {
                let (name, frames) = animation_and_frames(arguments)?;
                given.once(&format!("animation {name}"), span)?;
                let ticks = arguments.take("every").then(|| arguments.ticks()).transpose()?;
                let ticks_per_frame = ticks.unwrap_or(USUAL_TICKS_PER_FRAME);
                let has_lip_sync = arguments.take("lip-sync");
                source
                    .animations
                    .insert(name, AnimationSource { frames, ticks_per_frame, has_lip_sync });
            }
            "idle" => {
                let name = animation(arguments)?;
                source
                    .idles
                    .push((name, arguments.expect("after").and_then(|()| arguments.ticks())?));
            }
            "cue" => {
                let (animation, frames) = animation_and_frames(arguments)?;
                let routine = self.routine(arguments, vec![Word { name: ME.into(), span }])?;
                source.cues.push(Cue { animation, frames, routine });
            }
            "transition" => {
                let transition = transition(arguments)?;
                if let Some(&(_, other)) = transitions.iter().find(|it| it.0.rivals(&transition)) {
                    return Err(given.clash(span, "this case has a transition already", other));
                }
                transitions.push((transition.clone(), span));
                source.transitions.retain(|earlier| !earlier.rivals(&transition));
                source.transitions.push(transition);
            }
            _ => return Err(unknown_property(entry, &PROPERTIES)),
        }
        Ok(())
    }
}

/// The frames that the rest of a `feet` or a `neck` names. None stands for all the others.
fn frames_meant(arguments: &mut Arguments, given: &mut Given, entry: &Entry) -> Checked<Vec<u16>> {
    if arguments.is_done() {
        return given.word(&entry.keyword).map(|()| Vec::new());
    }
    let frames = frames(arguments)?;
    for frame in &frames {
        given.once(&format!("{} of frame {frame}", entry.keyword.name), entry.keyword.span)?;
    }
    Ok(frames)
}

/// The names by which code may play an animation: its own, and its action's without the facing.
pub(crate) fn animation_names(name: &Name) -> impl Iterator<Item = Name> + use<> {
    let without = |name: &str, ends: &[&str]| {
        ends.iter().find_map(|it| name.strip_suffix(it)).map(Name::from)
    };
    let (sides, depths) = (["-left", "-right"], ["-front", "-back", "-up", "-down"]);
    let sideless = without(name.as_str(), &sides);
    let action = without(sideless.as_ref().unwrap_or(name).as_str(), &depths);
    action.into_iter().chain(sideless).chain([name.clone()])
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
    Ok((animation(arguments)?, frames(arguments)?))
}

fn frames(arguments: &mut Arguments) -> Checked<Vec<u16>> {
    if !arguments.take("frame") {
        arguments.expect("frames")?;
    }
    arguments.numbers(&FRAME_NUMBERS)
}
