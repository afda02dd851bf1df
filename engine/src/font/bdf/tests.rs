use crate::font::Font;

/// A font whose glyphs are each one row, which `rows` gives after its `ENCODING`.
fn file(header: &str, glyphs: &[(&str, &str)]) -> String {
    let glyph = |(code, row): &(&str, &str)| {
        format!("STARTCHAR BITMAP\nENCODING {code}\nBBX 4 1 0 0\nBITMAP\n{row}\nENDCHAR\n")
    };
    let glyphs: String = glyphs.iter().map(glyph).collect();
    format!("STARTFONT 2.1\n{header}\nFONTBOUNDINGBOX 4 1 0 0\nDWIDTH 4 0\n{glyphs}ENDFONT\n")
}

fn font(header: &str, glyphs: &[(&str, &str)]) -> Font {
    Font::read(file(header, glyphs).as_bytes()).unwrap()
}

fn properties(charset: &str) -> String {
    let (registry, encoding) = charset.split_once('-').unwrap();
    format!("CHARSET_REGISTRY \"{registry}\"\nCHARSET_ENCODING \"{encoding}\"")
}

fn characters(font: &Font) -> String {
    font.characters().collect()
}

#[test]
fn a_code_is_of_the_set_that_the_properties_or_the_name_declare() {
    for (charset, code, expected) in [
        ("ISO10646-1", 0x1F600, "😀"),
        ("ISO8859-1", 0xA3, "£"),
        ("iso8859-2", 0xA3, "Ł"),
        ("ISO8859-5", 0xB6, "Ж"),
        ("ISO8859-7", 0xD9, "Ω"),
        ("ISO8859-9", 0xF0, "ğ"),
        ("ISO8859-11", 0xA1, "ก"),
        ("ISO8859-15", 0xA4, "€"),
        ("ISO8859-16", 0xAA, "Ș"),
        ("KOI8-R", 0xF6, "Ж"),
        ("KOI8-U", 0xA4, "є"),
        ("KOI8-U", 0xAE, "╝"),
        ("Microsoft-CP1251", 0xC6, "Ж"),
        ("Microsoft-CP1252", 0x80, "€"),
        ("IBM-437", 0x82, "é"),
        ("IBM-CP437", 0x18, "↑"),
        ("IBM-CP850", 0x9B, "ø"),
        ("IBM-CP866", 0x86, "Ж"),
        ("Apple-Roman", 0x8E, "é"),
        ("Adobe-Standard", 0xFB, "ß"),
        ("JISX0201.1976-0", 0xB1, "ｱ"),
        ("JISX0201.1976-0", 0x5C, "¥"),
        ("JISX0208.1983-0", 0x3441, "漢"),
        ("JISX0208.1983-0", 0x2141, "\u{301C}\u{FF5E}"),
        ("JISX0212.1990-0", 0x3021, "丂"),
        ("GB2312.1980-0", 0x3A3A, "汉"),
        ("GB2312.1980-1", 0xBABA, "汉"),
        ("KSC5601.1987-0", 0x4751, "한"),
        ("Big5.ETen-0", 0xBA7E, "漢"),
        ("Misc-FontSpecific", 0xA3, "£"),
    ] {
        let name = format!("FONT -a-b-medium-r-normal--8-80-75-75-c-80-{charset}");
        let overruled = format!("FONT -a-b-c-r-d--8-80-75-75-c-80-koi8-r\n{}", properties(charset));
        for header in [name, overruled] {
            let font = font(&header, &[(&code.to_string(), "F0")]);
            assert_eq!(characters(&font), expected, "{header}");
            font.ensure_known_charset().unwrap();
        }
    }
}

#[test]
fn a_font_that_declares_no_set_is_unicode_and_an_unknown_set_is_named() {
    let plain = font("FONT my-font-2", &[("321", "F0")]);
    assert_eq!((&*characters(&plain), plain.ensure_known_charset().is_ok()), ("Ł", true));
    for charset in ["CNS11643.1992-1", "ISO8859-12", "KSC5601.1992-3", "IBM-CP999"] {
        let error = font(&properties(charset), &[("65", "F0")]).ensure_known_charset().unwrap_err();
        assert!(error.to_string().contains(&format!("{charset:?} is unknown")), "{error}");
    }
}

#[test]
fn unused_codes_and_blank_dos_symbols_are_left_out() {
    let glyphs = [("24", "00"), ("32", "00"), ("165", "F0"), ("300", "F0")];
    assert_eq!(characters(&font(&properties("IBM-CP437"), &glyphs)), " Ñ");
    assert_eq!(characters(&font(&properties("ISO8859-3"), &glyphs[1..])), " ");
}

#[test]
fn a_non_standard_code_counts_unless_a_standard_one_is_the_same() {
    let glyphs = [("-1 65", "10"), ("65", "80"), ("-1 65", "10"), ("-1 66", "40"), ("-1", "bad")];
    let font = font("", &glyphs);
    assert_eq!((&*characters(&font), font.ink("AB")), ("AB", vec![(0, 0), (5, 0)]));
}

#[test]
fn comments_indents_and_line_endings_make_no_difference() {
    let plain = file("", &[("65", "90"), ("66", "40")]);
    let comments = format!("COMMENT 1\n{}", plain.replace('\n', "\nCOMMENT STARTCHAR BITMAP\n"));
    let ends = ["\r\n", "\r", " \n\n\t"].map(|it| plain.replace('\n', it));
    for text in ends.iter().chain([&comments]) {
        assert_eq!(Font::read(text.as_bytes()).unwrap().ink("AB"), [(0, 0), (3, 0), (5, 0)]);
    }
}

#[test]
fn a_grey_is_ink_from_half_on() {
    for (bits, row) in [(2, "1B"), (4, "078F"), (8, "007F80FF")] {
        let font = font(&format!("SIZE 8 75 75 {bits}"), &[("65", row)]);
        assert_eq!(font.ink("A"), [(2, 0), (3, 0)], "{bits}");
    }
}

#[test]
fn a_missing_row_is_refused() {
    let error = Font::read(file("", &[("65", "")]).as_bytes()).unwrap_err();
    assert_eq!(format!("{error:#}"), "glyph BITMAP: its BITMAP is damaged");
}
