//! Verbs, layouts, cursors and the menu.

use strum::VariantNames;

use super::given::ensure_like_is_first;
use super::{Arguments, Declarer, Given, like, unknown_property};
use crate::diagnostic::{Checked, Diagnostic};
use crate::source::Span;
use crate::syntax::Entry;
use rheum_engine::game::layout::{
    Button, ButtonAction, ClickVerb, Colours, Cursor, Interface, Inventory, MenuWord,
};
use rheum_engine::game::program::Verb;
use rheum_engine::game::{Rect, Value};
use rheum_engine::world::commands::Kind;

pub(super) const KINDS: &str = "an interface";
const BUTTON_WORDS: [&str; 3] = ["label", "picture", "key"];
const COLOURS: [&str; 4] = ["paper-color", "text-color", "highlight-color", "sentence-color"];
const PROPERTIES: [&str; 12] = [
    "like",
    "view",
    "backdrop",
    "font",
    "cursor",
    "sentence-line",
    "choices",
    "inventory",
    "button",
    "click",
    "right-click",
    "item-click",
];

impl<'a> Declarer<'a, '_> {
    pub(super) fn verb(&mut self, arguments: &mut Arguments<'a>) -> Checked<()> {
        let word = self.new_name(arguments, "a verb")?;
        let mut verb = Verb { label: self.shown_text(arguments)?, ..Verb::default() };
        let mut given = Given::new(self.sources);
        self.each(arguments.entries(), |this, entry, arguments| {
            given.among(&["link", "key", "cursor", "otherwise"], entry)?;
            match entry.keyword.as_str() {
                "link" => verb.link = Some(this.shown_text(arguments)?),
                "key" => verb.key = Some(arguments.key()?),
                "cursor" => verb.cursor = Some(this.reference(arguments, Kind::Cursor)?),
                "from-afar" => verb.is_used_from_afar = true,
                "otherwise" => verb.fallback = Some(this.handler_routine(arguments)?),
                _ => {
                    return Err(unknown_property(
                        entry,
                        &["link", "key", "cursor", "from-afar", "otherwise"],
                    ));
                }
            }
            Ok(())
        });
        self.out.program.verbs.insert(word.name, verb);
        Ok(())
    }

    pub(super) fn cursor(&mut self, arguments: &mut Arguments<'a>) -> Checked<()> {
        let word = self.new_name(arguments, "a cursor")?;
        let picture = Some(self.picture(arguments)?);
        let hot_spot = arguments.take("hot-spot").then(|| arguments.point()).transpose()?;
        self.out.program.cursors.insert(word.name, Cursor { picture, hot_spot });
        Ok(())
    }

    pub(super) fn menu(&mut self, arguments: &mut Arguments<'a>) {
        let mut menu = self.out.program.menu.clone();
        self.owner = "menu".into();
        self.each(arguments.entries(), |this, entry, arguments| {
            this.given.once(&format!("menu {}", entry.keyword.name), entry.keyword.span)?;
            match (entry.keyword.as_str(), entry.keyword.as_str().parse::<MenuWord>()) {
                (_, Ok(word)) => _ = menu.words.insert(word, this.shown_text(arguments)?),
                ("font", _) => menu.font = Some(this.reference(arguments, Kind::Font)?),
                _ => this.colours(
                    &mut menu.colours,
                    entry,
                    arguments,
                    &[MenuWord::VARIANTS, &["font"]].concat(),
                )?,
            }
            Ok(())
        });
        self.out.program.menu = menu;
    }

    /// Reads one of the colours. If the entry is none of them, it should have been one of `others`.
    pub(super) fn colours(
        &mut self,
        colours: &mut Colours,
        entry: &Entry,
        arguments: &mut Arguments,
        others: &[&str],
    ) -> Checked<()> {
        let Colours { paper, text, highlight, sentence } = colours;
        let named = COLOURS
            .into_iter()
            .zip([paper, text, highlight, sentence])
            .find(|(name, _)| *name == entry.keyword.as_str());
        let (_, colour) =
            named.ok_or_else(|| unknown_property(entry, &[others, &COLOURS].concat()))?;
        *colour = self.colour(arguments)?;
        Ok(())
    }

    pub(super) fn interface(&mut self, arguments: &mut Arguments<'a>) -> Checked<()> {
        let word = self.new_name(arguments, KINDS)?;
        // A library's layouts are written for the usual screen.
        let is_in_library = self.is_in_library(word.span);
        let mut interface = if is_in_library {
            Interface::default()
        } else {
            Interface::filling(&self.out.program)
        };
        let (mut given, mut buttons) = (Given::new(self.sources), Vec::<(Rect, Span)>::new());
        self.errors.extend(ensure_like_is_first(arguments.entries(), &[]).err());
        self.each(arguments.entries(), |this, entry, arguments| {
            let span = entry.keyword.span;
            if entry.keyword.as_str() != "button" {
                given.word(&entry.keyword)?;
                return this.interface_property(&mut interface, entry, arguments);
            }
            this.add_button(&mut interface.buttons, &mut buttons, span, arguments)
        });
        if is_in_library {
            interface.stretch_for(&self.out.program);
        }
        self.interfaces.push(word.name.clone());
        self.out.program.interfaces.insert(word.name, interface);
        Ok(())
    }

    fn interface_property(
        &mut self,
        interface: &mut Interface,
        entry: &Entry,
        arguments: &mut Arguments,
    ) -> Checked<()> {
        match entry.keyword.as_str() {
            "like" => *interface = like(arguments, "interface", &self.out.program.interfaces)?,
            "view" => interface.view = self.on_screen(arguments)?,
            "backdrop" => {
                interface.backdrop = Some((
                    self.picture(arguments)?,
                    arguments.expect("at").and_then(|()| arguments.point())?,
                ));
            }
            "font" => interface.font = Some(self.reference(arguments, Kind::Font)?),
            "cursor" => interface.cursor = Some(self.reference(arguments, Kind::Cursor)?),
            "sentence-line" => interface.sentence_line = Some(self.on_screen(arguments)?),
            "choices" => interface.choices = self.on_screen(arguments)?,
            "inventory" => interface.inventory = Some(self.inventory(arguments)?),
            "click" => interface.click = self.click_verb(arguments)?,
            "right-click" => interface.right_click = self.click_verb(arguments)?,
            "item-click" => interface.item_click = self.click_verb(arguments)?,
            _ => self.colours(&mut interface.colours, entry, arguments, &PROPERTIES)?,
        }
        Ok(())
    }

    /// `VERB`, `default-verb`, or `default-verb or VERB`.
    fn click_verb(&mut self, arguments: &mut Arguments) -> Checked<ClickVerb> {
        let prefers_default = arguments.take("default-verb");
        let verb = (!prefers_default || arguments.take("or"))
            .then(|| self.reference(arguments, Kind::Verb))
            .transpose()?;
        Ok(ClickVerb { prefers_default, verb })
    }

    fn button(&mut self, arguments: &mut Arguments) -> Checked<Button> {
        const ACTIONS: [&str; 5] = ["verb", "start-script", "scroll-back", "scroll-on", "menu"];
        let (area, word) = (self.on_screen(arguments)?, arguments.word("what the button does")?);
        let action = match word.as_str() {
            "verb" => ButtonAction::Verb(self.reference(arguments, Kind::Verb)?),
            "start-script" => ButtonAction::Script(self.reference(arguments, Kind::Script)?),
            "scroll-back" => ButtonAction::Scroll(-1),
            "scroll-on" => ButtonAction::Scroll(1),
            "menu" => ButtonAction::Menu,
            other => {
                return Err(Diagnostic::new(word.span, format!("a button cannot do `{other}`"))
                    .listing(other, &ACTIONS));
            }
        };
        let has_script = matches!(action, ButtonAction::Script(_));
        let value = has_script.then(|| self.button_value(arguments)).transpose()?.flatten();
        let mut button = Button { area, action, label: None, picture: None, key: None, value };
        let mut given = Given::new(self.sources);
        while !arguments.is_done() {
            let word = arguments.word("`label`, `picture` or `key`")?;
            given.word(&word)?;
            match word.as_str() {
                "label" => button.label = Some(self.shown_text(arguments)?),
                "picture" => button.picture = Some(self.picture(arguments)?),
                "key" => button.key = Some(arguments.key()?),
                other => {
                    return Err(Diagnostic::new(word.span, format!("a button has no `{other}`"))
                        .listing(other, &BUTTON_WORDS));
                }
            }
        }
        Ok(button)
    }

    /// Reads a button, which may overlap none of the `earlier` ones of its declaration.
    pub(super) fn add_button(
        &mut self,
        buttons: &mut Vec<Button>,
        earlier: &mut Vec<(Rect, Span)>,
        span: Span,
        arguments: &mut Arguments,
    ) -> Checked<()> {
        let button = self.button(arguments)?;
        let overlaps = |area: Rect| !area.within(button.area).is_empty();
        if let Some(&(_, other)) = earlier.iter().find(|(area, _)| overlaps(*area)) {
            return Err(self.given.clash(span, "this button overlaps another", other));
        }
        // The button replaces any under it that came with `like`.
        buttons.retain(|other| !overlaps(other.area));
        earlier.push((button.area, span));
        buttons.push(button);
        Ok(())
    }

    /// Takes a text, a whole number or a name, unless the button's own words come next.
    fn button_value(&mut self, arguments: &mut Arguments) -> Checked<Option<Value>> {
        Ok(if arguments.is_done() || BUTTON_WORDS.iter().any(|word| arguments.is_at(word)) {
            None
        } else if arguments.is_at_text() {
            Some(Value::Text(arguments.text()?.into()))
        } else if arguments.is_at_number() {
            Some(Value::Number(arguments.number(i32::MIN..=i32::MAX)?))
        } else {
            Some(Value::Name(self.reference(arguments, Kind::Value)?))
        })
    }

    pub(super) fn inventory(&self, arguments: &mut Arguments) -> Checked<Inventory> {
        let area = self.on_screen(arguments)?;
        let mut count = |word| arguments.expect(word).and_then(|()| arguments.number(1..=40));
        Ok(Inventory { area, columns: count("columns")?, rows: count("rows")? })
    }

    pub(super) fn on_screen(&self, arguments: &mut Arguments) -> Checked<Rect> {
        let (area, screen) = (arguments.rect()?, self.out.program.screen());
        (area.within(screen) == area).then_some(area).ok_or_else(|| {
            let last = screen.corners().1;
            Diagnostic::new(arguments.whole_line(), format!("the screen runs from 0,0 to {last}"))
        })
    }
}
