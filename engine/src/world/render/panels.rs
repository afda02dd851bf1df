//! Draws what can be clicked outside the room: choices, buttons and inventories.

use rheum_video::Marking;

use crate::game::layout::{ButtonAction, Colours};
use crate::game::{PictureId, Point, Rect};
use crate::translation::Role;
use crate::world::World;
use crate::world::render::canvas::{Canvas, Ink, Sprite};
use crate::world::ui::panel::Target;
use crate::world::ui::pop_ups::PanelView;

impl World {
    fn text_ink(&self, colours: Colours, is_lit: bool) -> Ink {
        self.ink(if is_lit { colours.highlight } else { colours.text })
    }

    pub(super) fn draw_choices(
        &self,
        canvas: &mut Canvas,
        targets: &[(Target, Rect)],
        hot: Option<&Target>,
    ) {
        let (list, colours) = (self.choice_list(), self.interface().colours);
        let outline = self.font().outline();
        canvas.fill(list.area, self.entry(colours.paper), Marking::Art);
        for (line, row) in list.lines_on_show() {
            let is_lit = hot == Some(&Target::Choice(line.choice));
            let size = Point::new(self.font().width_of(&line.text) + 2 * outline, row.size().y);
            let area = Rect::sized(row.start + Point::new(outline + line.indent, 0), size);
            canvas.label(self.font(), &line.text, area, self.text_ink(colours, is_lit), is_lit);
        }
        for (target, area) in targets {
            if let Target::ChoiceScroll(rows) = target {
                let is_lit = hot == Some(target);
                canvas.label(
                    self.font(),
                    if *rows < 0 { "↑" } else { "↓" },
                    *area,
                    self.text_ink(colours, is_lit),
                    is_lit,
                );
            }
        }
    }

    /// Draws the interface's own panel.
    pub(super) fn draw_interface(&self, canvas: &mut Canvas, hot: Option<&Target>) {
        let interface = self.interface();
        if let Some((picture, corner)) = interface.backdrop {
            self.draw_picture(canvas, picture, corner);
        }
        self.draw_targets(canvas, self.interface_panel(), hot);
        if let Some(area) = interface.sentence_line {
            let words = self.sentence_line(hot.and_then(Target::thing));
            let ink = self.ink(interface.colours.sentence);
            canvas.label(self.font(), &words, self.fit_to_font(area), ink, false);
        }
    }

    /// Draws the panels that scripts have shown, from the lowest up.
    pub(super) fn draw_shown_panels(&self, canvas: &mut Canvas, hot: Option<&Target>) {
        for panel in self.shown_panels().rev() {
            let Some(((name, declared), area)) = panel.shown.zip(panel.area()) else { continue };
            if let Some(picture) = declared.picture {
                self.draw_picture(canvas, picture, area.start);
            } else {
                canvas.fill(area, self.entry(panel.colours.paper), Marking::Art);
                canvas.border(area, self.entry(panel.colours.text), self.game.program.zoom());
            }
            self.draw_targets(canvas, panel, hot);
            self.draw_captions(canvas, Some(name), panel.offset);
        }
    }

    fn draw_picture(&self, canvas: &mut Canvas, picture: PictureId, corner: Point) {
        let picture = self.shown_media().picture(picture);
        canvas.draw_sprite(
            Sprite::new(picture, corner, self.game.program.screen()),
            self.shown_scenery(),
        );
    }

    fn draw_targets(&self, canvas: &mut Canvas, panel: PanelView, hot: Option<&Target>) {
        let program = &self.game.program;
        // As in the games of the time, the verb that a right click would use is lit.
        let of_right_click = || self.verb_of(&self.interface().right_click, hot?.thing()?);
        let lit_verb = self.activity.controls.verb.clone().or_else(of_right_click);
        for (target, area) in &self.targets_of(panel) {
            let (picture, label, is_chosen) = match target {
                Target::Button(id) => {
                    let button = &panel.buttons[id.index];
                    let verb = if let ButtonAction::Verb(verb) = &button.action {
                        Some(verb)
                    } else {
                        None
                    };
                    let label = button.label.or_else(|| Some(program.verbs.get(verb?)?.label));
                    (
                        button.picture.map(|it| self.shown_media().picture(it)),
                        label.map(|it| self.translate(program.text(it), &Role::Button)),
                        verb.is_some() && verb == lit_verb.as_ref(),
                    )
                }
                Target::Item(item) => (
                    self.thing(item).icon(),
                    Some(self.shown_label(item)),
                    self.held() == Some(item),
                ),
                _ => continue,
            };
            let is_lit = is_chosen || hot == Some(target);
            let ink = self.text_ink(panel.colours, is_lit);
            if let Some(picture) = picture {
                canvas.draw_sprite(Sprite::centred(picture, *area), self.shown_scenery());
                if is_lit {
                    canvas.border(*area, ink.entry, program.zoom());
                }
            } else {
                let (font, area) = (self.font_for(panel.font), self.fit_to_font(*area));
                canvas.label(font, &label.unwrap_or_default(), area, ink, is_lit);
            }
        }
    }
}
