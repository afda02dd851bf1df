//! A font's glyphs, a page at a time, below a sample.

use std::collections::BTreeSet;

use rheum_video::Rgb;

use crate::terminal::counted;
use rheum_engine::font::Font;
use rheum_engine::game::{Game, Name, Point, Rect};
use rheum_engine::world::tools::PreviewWorld;
use rheum_engine::world::{Canvas, World};

const DEFAULT_SAMPLE: &str = "The quick brown fox jumps over the lazy dog. 0123456789";
/// The space round each glyph: one pixel for its outline, and one clear.
const MARGIN: Point = Point::new(2, 2);
/// The part of the screen that is written on. Hercules shows no line 199, and a composite monitor
/// fringes the edges.
pub(super) const PAGE: Rect = Rect { start: Point::new(4, 2), end: Point::new(316, 198) };

pub(crate) struct FontPreview {
    preview_world: PreviewWorld,
    name: Name,
    sample: String,
    characters: Vec<char>,
    /// The rectangle that holds any glyph with its margin, measured from where the glyph is
    /// written.
    cell: Rect,
    page: usize,
}

impl FontPreview {
    /// The preview on its first page, or `None` if the game has no such font.
    pub(super) fn new(game: &Game, name: &Name, sample: Option<&str>) -> Option<Self> {
        let font = game.media.fonts.get(name)?;
        let characters: Vec<_> = font.characters().collect();
        let (mut first, mut last) = (Point::default(), Point::new(0, font.line_height() - 1));
        for (x, y) in characters.iter().flat_map(|it| font.ink(&it.to_string())) {
            first = Point::new(first.x.min(x), first.y.min(y));
            last = Point::new(last.x.max(x), last.y.max(y));
        }
        Some(Self {
            preview_world: PreviewWorld::of_room(game, None),
            name: name.clone(),
            sample: sample.unwrap_or(DEFAULT_SAMPLE).into(),
            characters,
            cell: Rect::spanning(first - MARGIN, last + MARGIN),
            page: 0,
        })
    }

    pub(super) fn world(&self) -> &World {
        self.preview_world.world()
    }

    fn font(&self) -> &Font {
        self.world().game().font(Some(&self.name))
    }

    pub(crate) fn sample(&self) -> &str {
        &self.sample
    }

    pub(super) fn characters(&self) -> &[char] {
        &self.characters
    }

    /// The font in a few words, such as `95 glyphs, 12 pixels a line`.
    pub(crate) fn facts(&self) -> String {
        let glyphs = counted(self.characters.len(), "glyph");
        format!("{glyphs}, {} pixels a line", self.font().line_height())
    }

    /// Says which characters of the sample come from rheum's own font, if any do.
    pub(crate) fn borrowed_glyphs(&self) -> Option<String> {
        let has = |character: char| self.characters.binary_search(&character).is_ok();
        let is_lacking = |&it: &char| it != '\n' && !has(it) && !it.to_uppercase().any(has);
        let lacking: BTreeSet<_> = self.sample.chars().filter(is_lacking).collect();
        (!lacking.is_empty())
            .then(|| format!("from rheum's own font: {}", String::from_iter(lacking)))
    }

    pub(super) fn sample_lines(&self) -> Vec<&str> {
        self.font().wrap(&self.sample, PAGE.size().x - 2 * MARGIN.x)
    }

    /// Draws one line of the sample, `row` lines from the top of the page.
    pub(super) fn draw_line(&self, canvas: &mut Canvas, line: &str, row: i32) {
        let origin =
            PAGE.start + Point::new(MARGIN.x, row * self.font().line_height() - self.cell.start.y);
        self.write(canvas, line, origin, Rect::SCREEN);
    }

    /// The part of the screen that holds the first row of a sample.
    pub(super) fn line_area(&self) -> Rect {
        Rect::sized(PAGE.start, Point::new(PAGE.size().x, self.cell.size().y)).within(PAGE)
    }

    fn write(&self, canvas: &mut Canvas, text: &str, origin: Point, clip: Rect) {
        canvas.write(self.font(), text, origin, self.world().ink(Rgb::WHITE.into()), clip);
    }

    /// As many cells for glyphs as fit in `area`, and at least one.
    pub(super) fn cells_in(&self, area: Rect) -> Vec<Rect> {
        let size = self.cell.size();
        let grid = Point::new((area.size().x / size.x).max(1), (area.size().y / size.y).max(1));
        let cell =
            |at: Point| Rect::sized(area.start + Point::new(at.x * size.x, at.y * size.y), size);
        Rect::sized(Point::default(), grid).points().map(|at| cell(at).within(area)).collect()
    }

    pub(super) fn draw_glyphs(&self, canvas: &mut Canvas, characters: &[char], cells: &[Rect]) {
        for (character, &cell) in characters.iter().zip(cells) {
            self.write(canvas, &character.to_string(), cell.start - self.cell.start, cell);
        }
    }

    /// How many lines of the sample are shown. They get half the page at most.
    fn sample_rows(&self) -> usize {
        self.sample_lines().len().min((PAGE.size().y / 2 / self.font().line_height()) as usize)
    }

    fn cells_below_sample(&self) -> Vec<Rect> {
        let sample_height = self.sample_rows() as i32 * self.font().line_height() + 4 * MARGIN.y;
        self.cells_in(Rect { start: PAGE.start + Point::new(0, sample_height), ..PAGE })
    }

    pub(crate) fn page(&self) -> usize {
        self.page
    }

    pub(crate) fn page_count(&self) -> usize {
        self.characters.len().div_ceil(self.cells_below_sample().len())
    }

    pub(crate) fn turn_to(&mut self, page: usize) {
        self.page = page.min(self.page_count().saturating_sub(1));
    }

    pub(crate) fn characters_on_page(&self) -> &[char] {
        self.characters.chunks(self.cells_below_sample().len()).nth(self.page).unwrap_or_default()
    }

    pub(super) fn draw(&self, canvas: &mut Canvas) {
        for (line, row) in self.sample_lines().into_iter().take(self.sample_rows()).zip(0..) {
            self.draw_line(canvas, line, row);
        }
        self.draw_glyphs(canvas, self.characters_on_page(), &self.cells_below_sample());
    }
}
