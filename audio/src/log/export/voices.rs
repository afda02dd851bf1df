//! Which bits of which registers belong to each voice of a card.

use super::registers::{Address, Card, Registers, cms, speaker, tandy};
use crate::log::opl;

/// Those of an FM voice: five for each operator, its feedback, and two for its pitch and key.
const MOST_FIELDS: usize = 13;

/// The value of each of a voice's fields, where it is known. Like voices have like settings.
pub(super) type Settings = [Option<u8>; MOST_FIELDS];

/// Some neighbouring bits of a register.
#[derive(Clone, Copy, Debug)]
pub(super) struct Field {
    pub(super) address: Address,
    mask: u8,
}

impl Field {
    /// The register's value with this field set to `value`.
    pub(super) fn within(self, register: u8, value: u8) -> u8 {
        register & !self.mask | value << self.mask.trailing_zeros()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Fm,
    /// The key of one of the YM3812's five drums.
    FmDrum,
    /// The bits that share a register with those keys. They make no sound of their own.
    FmEffects,
    TandyTone,
    TandyNoise,
    Cms,
    Speaker,
}

#[derive(Clone, Debug)]
pub(super) struct Voice {
    pub(super) kind: Kind,
    /// In an order in which they can be written. The last has the level or the key.
    pub(super) fields: Vec<Field>,
}

impl Voice {
    /// The voices of both of a card's chips. On the AdLib the first nine are the first chip's.
    pub(super) fn all_of(card: Card) -> Vec<Self> {
        [false, true].into_iter().flat_map(|chip| Self::of_chip(card, chip)).collect()
    }

    fn of_chip(card: Card, on_second_chip: bool) -> Vec<Self> {
        let voice = |kind, fields: &[(u8, u8)]| {
            let field =
                |&(register, mask)| Field { address: Address { on_second_chip, register }, mask };
            Self { kind, fields: fields.iter().map(field).collect() }
        };
        let whole = |kind, registers: &[u8]| {
            voice(kind, &registers.iter().map(|&register| (register, 0xFF)).collect::<Vec<_>>())
        };
        match card {
            Card::AdLib => (0..opl::VOICES)
                .map(|it| whole(Kind::Fm, &opl::registers_of(it)))
                .chain([voice(Kind::FmEffects, &[(opl::DRUMS, 0xE0)])])
                .chain((0..5).map(|drum| voice(Kind::FmDrum, &[(opl::DRUMS, 1 << drum)])))
                .collect(),
            Card::Tandy(_) => [0, 2, 4]
                .map(|low| whole(Kind::TandyTone, &[low, low + tandy::UPPER_BITS, low + 1]))
                .into_iter()
                .chain([whole(Kind::TandyNoise, &[tandy::NOISE_CONTROL, tandy::NOISE_CONTROL + 1])])
                .collect(),
            Card::Cms => (0..6)
                .map(|channel| {
                    let fields = [
                        (cms::OFFSET + channel, 0xFF),
                        (cms::OCTAVES + channel / 2, 0x0F << (4 * (channel % 2))),
                        (cms::TONE_ENABLE, 1 << channel),
                        (cms::NOISE_ENABLE, 1 << channel),
                        (cms::AMPLITUDE + channel, 0xFF),
                    ];
                    voice(Kind::Cms, &fields)
                })
                .collect(),
            Card::Speaker => {
                use speaker::{CONTROL, COUNT_HIGH, COUNT_LOW, GATE};
                vec![whole(Kind::Speaker, &[CONTROL, COUNT_LOW, COUNT_HIGH, GATE])]
            }
        }
    }

    pub(super) fn settings(&self, registers: &Registers) -> Settings {
        std::array::from_fn(|index| {
            let Field { address, mask } = *self.fields.get(index)?;
            Some((registers[address]? & mask) >> mask.trailing_zeros())
        })
    }

    /// The bit of its last field that is a key, if it has one.
    pub(super) fn key(&self) -> Option<u8> {
        match self.kind {
            Kind::Fm => Some(opl::KEY),
            Kind::FmDrum => Some(1),
            _ => None,
        }
    }

    /// 0 if it is silent or its key is up, and more the louder it is.
    pub(super) fn level(&self, settings: &Settings) -> u8 {
        let Some(last) = settings[self.fields.len() - 1] else { return 0 };
        match self.kind {
            Kind::Fm => last & opl::KEY,
            Kind::FmDrum => last,
            Kind::FmEffects => 0,
            Kind::TandyTone | Kind::TandyNoise => 15 - last,
            Kind::Cms if settings[2..4] == [Some(0); 2] => 0,
            Kind::Cms => (last >> 4) + (last & 0x0F),
            Kind::Speaker => last >> 1,
        }
    }

    /// Whether two pitches of a voice with no key are about a semitone apart, or more.
    pub(super) fn leaps(&self, from: &Settings, to: &Settings) -> bool {
        let [from, to] = [from, to].map(|settings| {
            let [first, second] = [0, 1].map(|field| u32::from(settings[field].unwrap_or(0)));
            match self.kind {
                Kind::TandyTone => second << 4 | first,
                Kind::Cms => (511 - first) << (7 - (second & 7)),
                _ => 1,
            }
        });
        from.abs_diff(to) * 20 > from.min(to)
    }
}
