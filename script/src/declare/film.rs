//! Films, with their sound tracks and parts.

use rheum_video::Reel;

use super::{Arguments, Declarer, Given, check_name, unknown_property};
use crate::diagnostic::{Checked, Diagnostic};
use rheum_engine::game::{Asset, FilmSource};
use rheum_engine::world::commands::Kind;

const LAST_FRAME: i32 = Reel::MAX_FRAMES as i32 - 1;

impl<'a> Declarer<'a, '_> {
    pub(super) fn film(&mut self, arguments: &mut Arguments<'a>) -> Checked<()> {
        let word = self.new_name(arguments, "a film")?;
        self.out.asset_spans.insert(Asset::Film(word.name.clone()), arguments.span());
        let mut source = FilmSource { path: self.path(arguments)?, ..FilmSource::default() };
        let mut given = Given::new(self.sources);
        self.each(arguments.entries(), |this, entry, arguments| match entry.keyword.as_str() {
            "sound" => {
                given.word(&entry.keyword)?;
                this.reference(arguments, Kind::Sound).map(|it| source.sound = Some(it))
            }
            "part" => part(arguments, &mut source),
            _ => Err(unknown_property(entry, &["sound", "part"])),
        });
        self.out.program.films.insert(word.name, source);
        Ok(())
    }
}

/// `NAME frames FIRST to LAST`, or `NAME frame NUMBER`.
fn part(arguments: &mut Arguments, film: &mut FilmSource) -> Checked<()> {
    let word = arguments.word("a name")?;
    check_name(&word)?;
    if film.parts.contains_key(&word.name) {
        let message = format!("this film already has a part called `{}`", word.name);
        return Err(Diagnostic::new(word.span, message));
    }
    if !arguments.take("frame") {
        arguments.expect("frames")?;
    }
    let first: u16 = arguments.number(0..=LAST_FRAME)?;
    let last =
        if arguments.take("to") { arguments.number(first.into()..=LAST_FRAME)? } else { first };
    film.parts.insert(word.name, first..=last);
    Ok(())
}
