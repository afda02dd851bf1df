//! Where on the screen lines of speech go, and which part of each is on show.

use rheum_video::{Marking, Rgb};

use crate::font::Font;
use crate::font::breaks::page_starts;
use crate::game::{Point, Rect};
use crate::translation::Role;
use crate::world::World;
use crate::world::render::canvas::{Canvas, Ink};
use crate::world::sim::speech::{Speech, Voice};

/// Room for the outline, and one more: Hercules shows no line 199.
const MARGIN: i32 = 2;
const GAP_ABOVE_HEAD: i32 = 4;

impl World {
    pub(super) fn draw_speeches(&self, canvas: &mut Canvas) {
        let (subtitles, program) = (self.subtitle_area(), &self.game.program);
        let (screen, zoom) = (program.screen(), program.zoom());
        let (view, margin) =
            (subtitles.unwrap_or(self.interface().view), Point::new(MARGIN, MARGIN) * zoom);
        let mut taken: Vec<Rect> = Vec::new();
        for speech in self.activity.speeches.iter().filter(|speech| !speech.text.is_empty()) {
            let (colour, anchor) = match &speech.voice {
                Voice::Narrator(at, colour) => (*colour, *at),
                Voice::Thing(name) => {
                    let thing = self.thing(name);
                    let head = Point::new(thing.position().x, thing.top() - GAP_ABOVE_HEAD * zoom);
                    (
                        thing.changes.talk_colour.or(thing.declared.talk_colour),
                        (thing.is_on_show() && subtitles.is_none())
                            .then(|| head + self.room_offset()),
                    )
                }
            };
            let font = self.font_for(self.font_name_of(&speech.voice));
            let area =
                if matches!(speech.voice, Voice::Narrator(Some(_), _)) { screen } else { view };
            let area = Rect { start: area.start + margin, end: area.end - margin };
            let page = self.lines_on_show(speech, font, area.size());

            let width = page.iter().map(|line| font.width_of(line)).max().unwrap_or(0);
            let size = Point::new(width, page.len() as i32 * font.line_height());
            let anchor =
                anchor.unwrap_or(Point::new(area.centre().x, subtitles.map_or(0, |it| it.end.y)));
            let block = place(size, anchor, area, &taken);
            taken.push(block);
            let ink = self.ink(colour.unwrap_or(Rgb::WHITE.into()));
            let placed = page.iter().zip(0..).map(|(line, row)| {
                let inset = Point::new((width - font.width_of(line)) / 2, row * font.line_height());
                (&line[..], font.aligned(block.start + inset))
            });
            self.draw_bands(canvas, font, placed.clone(), ink);
            for (line, corner) in placed {
                canvas.write(font, line, corner, ink, screen);
            }
        }
    }

    /// Fills in behind lines that are to be written over art, on a card with few colours. There the
    /// letters' own colour is all over the art.
    pub(super) fn draw_bands<'a>(
        &self,
        canvas: &mut Canvas,
        font: &Font,
        lines: impl Iterator<Item = (&'a str, Point)>,
        ink: Ink,
    ) {
        let program = &self.game.program;
        let margin = Point::new(2 * MARGIN, 1) * program.zoom();
        for (line, corner) in lines.filter(|it| self.has_few_inks && !it.0.is_empty()) {
            let words = Rect::sized(corner, Point::new(font.width_of(line), font.line_height()));
            let band = Rect { start: words.start - margin, end: words.end + margin };
            canvas.fill(band.within(program.screen()), ink.outline, Marking::Solid);
        }
    }

    /// A translation is cut into as many pages as the author's words. A page that is too tall for
    /// `size` is shown in parts, which share its time.
    pub(in crate::world) fn lines_on_show(
        &self,
        speech: &Speech,
        font: &Font,
        size: Point,
    ) -> Vec<String> {
        let role = match &speech.voice {
            Voice::Thing(name) => Role::Line(name.clone()),
            Voice::Narrator(..) => Role::Narration,
        };
        let (text, ticks) = (self.translate(&speech.text, &role), self.page_ticks(speech));
        let (pages, elapsed) = (ticks.len() - 1, speech.elapsed_at(self.activity.tick));
        let page = ticks[1..pages].partition_point(|&tick| tick <= elapsed);
        let starts = page_starts(&text, pages);
        let words = &text[starts[page]..starts.get(page + 1).copied().unwrap_or(text.len())];

        let lines = font.wrap_evenly(words, self.widest_line().min(size.x));
        let parts = lines.len().div_ceil((size.y / font.line_height()).max(1) as usize);
        let length = (ticks[page + 1] - ticks[page]).max(1);
        let part = (((elapsed - ticks[page]) * parts as u64 / length) as usize).min(parts - 1);
        let shown = &lines[part * lines.len() / parts..(part + 1) * lines.len() / parts];
        shown.iter().map(|&line| line.into()).collect()
    }
}

/// A block of `size` just above `anchor`, moved as little as keeps it in `area` and off `taken`.
fn place(size: Point, anchor: Point, area: Rect, taken: &[Rect]) -> Rect {
    let corners = Rect { end: area.end - size + Point::new(1, 1), ..area };
    let wanted = corners.nearest(anchor - Point::new(size.x / 2, size.y));
    let beside = taken.iter().flat_map(|other| [other.start.y - size.y, other.end.y]);
    let tries = [wanted.y].into_iter().chain(beside).map(|y| Point::new(wanted.x, y));
    let is_free = |&corner: &Point| {
        corners.contains(corner)
            && taken.iter().all(|it| it.within(Rect::sized(corner, size)).is_empty())
    };
    Rect::sized(
        tries.filter(is_free).min_by_key(|corner| corner.y.abs_diff(wanted.y)).unwrap_or(wanted),
        size,
    )
}
