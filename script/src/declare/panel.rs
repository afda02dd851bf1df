//! Panels that scripts put over the room, and captions.

use super::{Arguments, Declarer, Given, unknown_property};
use crate::diagnostic::{Checked, Diagnostic};
use rheum_engine::game::layout::{Caption, Panel};
use rheum_engine::game::{Name, Point};
use rheum_engine::world::commands::Kind;

const PANEL_PROPERTIES: [&str; 6] = ["area", "picture", "font", "inventory", "button", "stays"];
const CAPTION_PROPERTIES: [&str; 7] = ["at", "align", "width", "font", "text-color", "in", "panel"];

impl<'a> Declarer<'a, '_> {
    pub(super) fn panel(&mut self, arguments: &mut Arguments<'a>) -> Checked<()> {
        let (word, mut panel) = (self.new_name(arguments, "a panel")?, Panel::default());
        let (mut given, mut parts, earlier_errors) =
            (Given::new(self.sources), Vec::new(), self.errors.len());
        self.each(arguments.entries(), |this, entry, arguments| {
            let span = entry.keyword.span;
            if entry.keyword.as_str() == "button" {
                return this.add_button(&mut panel.buttons, &mut parts, span, arguments);
            }
            given.word(&entry.keyword)?;
            match entry.keyword.as_str() {
                "area" => panel.area = this.on_screen(arguments)?,
                "picture" => panel.picture = Some(this.picture(arguments)?),
                "font" => panel.font = Some(this.reference(arguments, Kind::Font)?),
                "inventory" => {
                    parts.push((panel.inventory.insert(this.inventory(arguments)?).area, span));
                }
                "stays" => panel.stays = true,
                _ => this.colours(&mut panel.colours, entry, arguments, &PANEL_PROPERTIES)?,
            }
            Ok(())
        });
        let outside = parts.into_iter().find(|(area, _)| area.within(panel.area) != *area);
        let fault = if panel.area.is_empty() {
            Some(Diagnostic::new(
                word.span,
                format!("`{}` needs an `area` to say where it is", word.name),
            ))
        } else {
            let help = "a panel's parts are in pixels of the screen, as its `area` is";
            outside.map(|(_, span)| {
                Diagnostic::new(span, "this lies outside its panel").with_help(help)
            })
        };
        let is_otherwise_sound = self.errors.len() == earlier_errors;
        self.errors.extend(fault.filter(|_| is_otherwise_sound));
        if self.is_in_library(word.span) {
            panel.enlarge_for(&self.out.program);
        }
        self.out.program.panels.insert(word.name, panel);
        Ok(())
    }

    pub(super) fn caption(
        &mut self,
        arguments: &mut Arguments<'a>,
        room: Option<&Name>,
    ) -> Checked<()> {
        let word = self.new_name(arguments, "a caption")?;
        let text = arguments.is_at_text().then(|| self.shown_text(arguments)).transpose()?;
        let at = Point::new(self.out.program.screen().centre().x, 2 * self.out.program.zoom());
        let mut caption = Caption { text, at, room: room.cloned(), ..Caption::default() };
        let mut given = Given::new(self.sources);
        self.each(arguments.entries(), |this, entry, arguments| {
            given.word(&entry.keyword)?;
            match entry.keyword.as_str() {
                "at" if this.is_in_library(word.span) => {
                    caption.at = this.out.program.stretched(arguments.point()?);
                }
                "at" => caption.at = arguments.point()?,
                "align" => caption.alignment = arguments.one_of()?,
                "width" => caption.width = Some(arguments.number(1..=Point::LIMIT)?),
                "font" => caption.font = Some(this.reference(arguments, Kind::Font)?),
                "text-color" => caption.colour = Some(this.colour(arguments)?),
                "in" => caption.room = Some(this.reference(arguments, Kind::Room)?),
                "panel" => caption.panel = Some(this.reference(arguments, Kind::Panel)?),
                _ => return Err(unknown_property(entry, &CAPTION_PROPERTIES)),
            }
            Ok(())
        });
        self.out.program.captions.insert(word.name, caption);
        Ok(())
    }
}
