//! The character sets of bitmap fonts: which character the code of a glyph stands for.

use encoding_rs::Encoding;
use oem_cp::code_table::{DECODING_TABLE_CP_MAP, DECODING_TABLE_CP437};
use oem_cp::code_table_type::TableType;

/// What a PC draws for the codes 1 to 31, which tables of its code pages give as control codes.
const DOS_SYMBOLS: &str = "☺☻♥♦♣♠•◘○◙♂♀♪♫☼►◄↕‼¶§▬↨↑↓→←∟↔▲▼";
const DOS_HOUSE: u8 = 0x7F;
static CODE_PAGE_437: TableType = TableType::Complete(&DECODING_TABLE_CP437);

/// Adobe's standard encoding from 0xA0 on, with a space for each unused code.
const ADOBE_HIGH: &str = concat!(
    " ¡¢£⁄¥ƒ§¤'“«‹›ﬁﬂ",
    " –†‡· ¶•‚„”»…‰ ¿",
    " `´ˆ˜¯˘˙¨ ˚¸ ˝˛ˇ",
    "—               ",
    " Æ ª    ŁØŒº    ",
    " æ   ı  łøœß",
);

/// Where Microsoft's tables of the East Asian sets, which `encoding_rs` follows, give one character
/// and the national standards another. Texts have either, so the glyph serves for both.
const VARIANTS: [(char, char); 8] = [
    ('\u{FF5E}', '\u{301C}'),
    ('\u{FF0D}', '\u{2212}'),
    ('\u{2225}', '\u{2016}'),
    ('\u{2015}', '\u{2014}'),
    ('\u{2014}', '\u{2015}'),
    ('\u{FFE0}', '¢'),
    ('\u{FFE1}', '£'),
    ('\u{FFE2}', '¬'),
];

#[derive(Clone, Copy)]
pub(super) enum Charset {
    /// Unicode, which also serves for ASCII and Latin-1, its first codes, and for font-specific
    /// codes.
    Unicode,
    /// A part of ISO 8859, which has no characters from 0x80 to 0x9F.
    Iso8859(&'static Encoding),
    /// A code is the one or two bytes of a character.
    Bytes(&'static Encoding),
    /// A code is a row and a column of 94, which this EUC encoding has with their top bits set.
    Euc(&'static Encoding),
    Dos(&'static TableType),
    JisX0201,
    JisX0212,
    Koi8U,
    AdobeStandard,
}

impl Charset {
    /// Code page 437.
    pub(super) const DOS: Self = Self::Dos(&CODE_PAGE_437);

    /// The character set named by the last two fields of an X font's name, such as `ISO8859` and
    /// `2`. Either may be empty.
    pub(super) fn named(registry: &str, encoding: &str) -> Option<Self> {
        let name = format!("{registry}-{encoding}").to_ascii_lowercase().replace("iso-", "iso");
        let name = name.trim_matches('-');
        // A registry may end in the year of its standard, as `JISX0208.1983` does.
        let family = name.split(['.', '-']).next().unwrap_or_default();
        Some(match (family, name) {
            ("" | "iso10646" | "unicode" | "iso646" | "ascii", _)
            | (_, "iso8859" | "iso8859-1" | "1" | "0") => Self::Unicode,
            _ if name.contains("fontspecific") => Self::Unicode,
            ("iso8859", _) => {
                Self::Iso8859(Encoding::for_label(name.replace("iso", "iso-").as_bytes())?)
            }
            ("tis620", _) => Self::Iso8859(encoding_rs::WINDOWS_874),
            (_, "koi8-r") => Self::Bytes(encoding_rs::KOI8_R),
            (_, "koi8-u") => Self::Koi8U,
            (_, "koi8-ru") => Self::Bytes(encoding_rs::KOI8_U),
            (_, "apple-roman") => Self::Bytes(encoding_rs::MACINTOSH),
            (_, "adobe-standard") => Self::AdobeStandard,
            (_, "microsoft-ansi" | "microsoft-win3.1") => Self::Bytes(encoding_rs::WINDOWS_1252),
            ("jisx0201", _) => Self::JisX0201,
            ("jisx0208" | "jisc6226", _) => Self::Euc(encoding_rs::EUC_JP),
            ("jisx0212", _) => Self::JisX0212,
            ("gb2312", _) => Self::Euc(encoding_rs::GBK),
            // Johab is another arrangement of the same characters.
            (_, "ksc5601.1992-3") => return None,
            ("ksc5601" | "ksx1001", _) => Self::Euc(encoding_rs::EUC_KR),
            ("gbk", _) => Self::Bytes(encoding_rs::GBK),
            ("big5" | "big5hkscs", _) => Self::Bytes(encoding_rs::BIG5),
            _ => return Self::code_page(name),
        })
    }

    /// A code page of IBM's or Microsoft's, found by the number that ends a name such as
    /// `ibm-cp850`.
    fn code_page(name: &str) -> Option<Self> {
        let number = name.rsplit(|it: char| !it.is_ascii_digit()).next()?.parse().ok()?;
        Some(Self::Bytes(match number {
            874 | 1250..=1258 => Encoding::for_label(format!("windows-{number}").as_bytes())?,
            932 => encoding_rs::SHIFT_JIS,
            936 => encoding_rs::GBK,
            949 => encoding_rs::EUC_KR,
            950 => encoding_rs::BIG5,
            _ => return DECODING_TABLE_CP_MAP.get(&number).map(Self::Dos),
        }))
    }

    /// Whether fonts often leave this glyph blank, in which case they lack its character.
    pub(super) fn is_optional(self, code: u32) -> bool {
        matches!(self, Self::Dos(_)) && ((1..32).contains(&code) || code == u32::from(DOS_HOUSE))
    }

    /// The characters that the glyph with this code draws: none if the set does not use the code.
    pub(super) fn characters(self, code: u32) -> impl Iterator<Item = char> {
        let character = self.character(code);
        let variant = match self {
            Self::Euc(_) => VARIANTS.iter().find(|it| Some(it.0) == character).map(|it| it.1),
            _ => None,
        };
        character.into_iter().chain(variant)
    }

    fn character(self, code: u32) -> Option<char> {
        if let Self::Unicode = self {
            return char::from_u32(code);
        }
        match (self, u16::try_from(code).ok()?.to_be_bytes()) {
            (Self::Dos(_), [0, code @ 1..32]) => DOS_SYMBOLS.chars().nth(usize::from(code) - 1),
            (Self::Dos(_), [0, DOS_HOUSE]) => Some('⌂'),
            (Self::Dos(table), [0, code]) => table.decode_char_checked(code),
            (Self::JisX0201, [0, b'\\']) => Some('¥'),
            (Self::JisX0201, [0, b'~']) => Some('‾'),
            (_, [0, code @ ..0x80]) => Some(code.into()),
            (Self::JisX0201, [0, code @ 0xA1..=0xDF]) => decoded(encoding_rs::SHIFT_JIS, &[code]),
            // The web's KOI8-U is really KOI8-RU, which has letters for these two box drawings.
            (Self::Koi8U, [0, code @ (0xAE | 0xBE)]) => decoded(encoding_rs::KOI8_R, &[code]),
            (Self::Koi8U, [0, code]) => decoded(encoding_rs::KOI8_U, &[code]),
            (Self::AdobeStandard, [0, code @ 0xA0..=0xFF]) => {
                ADOBE_HIGH.chars().nth(usize::from(code - 0xA0)).filter(|&it| it != ' ')
            }
            (Self::Iso8859(encoding), [0, code @ 0xA0..=0xFF])
            | (Self::Bytes(encoding), [0, code]) => decoded(encoding, &[code]),
            (Self::Bytes(encoding), bytes) => decoded(encoding, &bytes),
            (Self::Euc(encoding), bytes) => decoded(encoding, &in_euc(bytes)?),
            (Self::JisX0212, bytes) => {
                let [row, column] = in_euc(bytes)?;
                decoded(encoding_rs::EUC_JP, &[0x8F, row, column])
            }
            _ => None,
        }
    }
}

fn in_euc(row_and_column: [u8; 2]) -> Option<[u8; 2]> {
    let bytes = row_and_column.map(|it| it | 0x80);
    bytes.iter().all(|it| (0xA1..=0xFE).contains(it)).then_some(bytes)
}

/// The character that some bytes encode, or `None` unless they encode exactly one.
fn decoded(encoding: &'static Encoding, bytes: &[u8]) -> Option<char> {
    encoding.decode_without_bom_handling_and_without_replacement(bytes)?.parse().ok()
}
