use super::{Catalogue, Entry};
use crate::translation::{Code, Context, Language, Pattern, Phrase, Role, Setting, Tally, merge};

const POLISH: &str = r#"msgid ""
msgstr "Plural-Forms: nplurals=3; plural=n==1 ? 0 : n%10>=2 && n%10<=4 && n/10%10!=1 ? 1 : 2;\n"

# Mine.
#, no-wrap
msgctxt "narration"
msgid "One coin."
msgid_plural "{coins} coins."
msgstr[0] "{coins} moneta."
msgstr[1] "{coins} monety."
msgstr[2] "{coins} monet."
"#;

fn read(file: impl AsRef<[u8]>) -> Catalogue {
    Catalogue::read(file.as_ref()).unwrap()
}

/// What is written after the header. Reading and writing that again must change nothing.
fn body(catalogue: &Catalogue) -> String {
    let text = catalogue.to_string();
    assert_eq!(read(&text).to_string(), text);
    text.split_once("\n\n").unwrap().1.into()
}

fn updated(file: &str, texts: &[&str]) -> Catalogue {
    let phrase = |text: &&str| Phrase {
        context: Context { role: Role::Narration, room: None },
        pattern: Pattern::read(text),
        place: None,
        note: None,
    };
    merge(&read(file), &texts.iter().map(phrase).collect::<Vec<_>>())
}

fn language(catalogue: &Catalogue) -> anyhow::Result<Language> {
    Language::new(Code::ENGLISH, "a.po", catalogue, &mut |_| unreachable!())
}

fn shown(catalogue: &Catalogue, text: &str) -> String {
    let setting = Setting { role: &Role::Narration, room: None, player: None };
    language(catalogue).unwrap().translate(text, setting)
}

#[test]
fn a_string_has_the_escapes_of_c_and_may_lie_on_lines_in_any_way() {
    for (written, meant) in [
        (r#""\a\b\t\n\v\f\r\"\\""#, "\x07\x08\t\n\x0B\x0C\r\"\\"),
        (r#""caf\303\251 \xc3\xA9 \1012 \x0041 \7""#, "café é A2 A \x07"),
        ("\"\\303\"\n\"\\251\"", "é"),
        ("\"e\\314\\201\"", "é"),
        ("\"x\" #|\n#~|\n\"y\"", "xy"),
        ("\n\"x\" \"y\"\"z\"", "xyz"),
        ("\"x\\\ny\\\r\nz\t#\"", "xyz\t#"),
        (r#""\u00e9\ud83d\ude00\/""#, "é😀/"),
    ] {
        let catalogue = read(format!("msgid\"a\" msgstr {written} msgid \"b\" msgstr \"\""));
        assert_eq!((catalogue.len(), &*catalogue.entries[0].translation), (2, meant));
        assert_eq!(read(catalogue.to_string()).entries[0].translation, meant);
    }
    assert_eq!(super::quoted("\x07\x1B1"), r#""\a\0331""#);
}

#[test]
fn text_is_in_the_declared_character_set_and_is_written_in_utf_8() {
    for (charset, bytes, meant) in [
        ("ISO-8859-2", &b"\xA3\\243"[..], "ŁŁ"),
        ("iso-8859-1", b"\\351", "é"),
        ("KOI8-R", b"\xF6", "Ж"),
        ("CP1251", b"\xC6", "Ж"),
        ("CP850", b"\x9B", "ø"),
        ("EUC-JP", b"\xB4\xC1", "漢"),
        // The second byte of each is a backslash.
        ("Shift_JIS", b"\xB1\x95\x5C", "ｱ表"),
        ("BIG5", b"\xB3\x5C", "許"),
        ("CHARSET", "é".as_bytes(), "é"),
        ("ISO-8859-1", "é".as_bytes(), "é"),
        ("VISCII", b"a", "a"),
    ] {
        let header =
            format!("msgid \"\" msgstr \"Content-Type: text/plain; charset={charset}\\n\"\n");
        let entry = [b"#| msgid \"", bytes, b"\"\nmsgid \"a\" msgstr \"", bytes, b"\""].concat();
        let catalogue = read([header.as_bytes(), &entry].concat());
        assert_eq!(
            body(&catalogue),
            format!("#| msgid \"{meant}\"\nmsgid \"a\"\nmsgstr \"{meant}\"\n")
        );
        assert_eq!(catalogue.field("Content-Type"), Some("text/plain; charset=UTF-8"));
    }
}

#[test]
fn any_line_ending_or_byte_order_mark_gives_the_same() {
    let utf_16: Vec<u8> =
        format!("\u{feff}{POLISH}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let others =
        [POLISH.replace('\n', "\r\n"), POLISH.replace('\n', "\r"), format!("\u{feff}{POLISH}")];
    for file in others.map(String::into_bytes).into_iter().chain([utf_16]) {
        assert_eq!(read(file).entries, read(POLISH).entries);
    }
}

#[test]
fn comments_domains_and_obsolete_plurals_are_kept_on_update() {
    let file = r#"msgid "" msgstr ""
# In C:\
msgctxt "narration" msgid "Night." msgstr "Nacht." # Or evening?
#~ #, fuzzy
#~| msgid "Go" msgid_plural "Goes"
#~ msgid "Gone" msgid_plural "All gone"
#~ msgstr [ 0 ] "Fort" msgstr[1] "Alle"
#~ " fort"
domain "other"
msgid "" msgstr "Language: de\n"
msgctxt "narration" msgid "Night." msgstr "Dunkel."
# The end.
"#;
    let expected = [
        "# In C:\\ \n# Or evening?\nmsgctxt \"narration\"\nmsgid \"Night.\"\nmsgstr \"Nacht.\"\n",
        "domain \"other\"\n",
        "msgid \"\"\nmsgstr \"\"\n\"Language: de\\n\"\n",
        "domain \"messages\"\n",
        "#, fuzzy\n#~| msgid \"Go\" msgid_plural \"Goes\"\n#~ msgid \"Gone\"\n\
         #~ msgid_plural \"All gone\"\n#~ msgstr[0] \"Fort\"\n#~ msgstr[1] \"Alle fort\"\n",
        "domain \"other\"\n",
        "#~ msgctxt \"narration\"\n#~ msgid \"Night.\"\n#~ msgstr \"Dunkel.\"\n",
        "# The end.\n",
    ]
    .join("\n");
    let once = updated(file, &["Night."]);
    assert_eq!(body(&once), expected);
    assert_eq!(body(&updated(&once.to_string(), &["Night."])), expected);
    assert_eq!(shown(&read(file), "Night."), "Nacht.");
    assert_eq!(read(b"# caf\xE9\nmsgid \"a\" msgstr \"\"").entries[0].comments, [r"# caf\xe9"]);
}

#[test]
fn a_number_chooses_the_plural_form() {
    let texts = ["One coin.", "1 coins.", "3 coins.", "12 coins.", "-22 coins."];
    assert_eq!(
        texts.map(|it| shown(&read(POLISH), it)),
        ["1 moneta.", "1 moneta.", "3 monety.", "12 monet.", "-22 monety."]
    );
    let unfinished = read(POLISH.replace("{coins} monet.", ""));
    assert_eq!(
        ["3 coins.", "5 coins."].map(|it| shown(&unfinished, it)),
        ["3 monety.", "5 coins."]
    );
    assert!(!Tally::of(&unfinished).is_complete());
    assert_eq!(shown(&read(POLISH.replace("Plural-Forms", "X")), "5 coins."), "5 monety.");

    let error = language(&read(POLISH.replace("n==1", "EXPRESSION"))).err().unwrap();
    assert!(format!("{error:#}").starts_with("Plural-Forms: expected `n`"), "{error:#}");
}

#[test]
fn a_plural_entry_stays_for_either_of_its_texts_and_follows_an_edit() {
    let entry = body(&read(POLISH));
    for texts in [&["One coin."][..], &["{coins} coins."], &["{coins} coins.", "One coin."]] {
        assert_eq!(body(&updated(POLISH, texts)), entry);
    }
    let gone = updated(POLISH, &[]).to_string();
    assert!(gone.contains("#~ msgstr[2] \"{coins} monet.\""), "{gone}");
    assert_eq!(body(&updated(&gone, &["{coins} coins."])), entry);

    let mended = updated(POLISH, &["{coinage} coins."]);
    let [Entry { flags, previous, .. }] = &mended.entries[..] else { panic!("{mended}") };
    assert_eq!(flags, &["fuzzy", "no-wrap"]);
    assert_eq!(previous[2], "msgid_plural \"{coins} coins.\"");
    assert_eq!(shown(&mended, "5 coins."), "5 monet.");
}

#[test]
fn an_obsolete_entry_does_not_replace_the_one_in_use() {
    let entry = |text| format!("msgctxt \"narration\" msgid \"Night.\" msgstr \"{text}\"\n");
    let file = format!("{}#~ {}", entry("Nacht."), entry("Alt."));
    assert_eq!(shown(&updated(&file, &["Night."]), "Night."), "Nacht.");
}

#[test]
fn a_fault_is_told_with_its_line() {
    for (file, message) in [
        (&b"msgid \"a\"\nmsgid \"b\""[..], "line 2: the entry before this has no msgstr"),
        (b"\nmsgstr \"b\"", "line 2: this has no msgid"),
        (b"msgid \"a\nmsgstr \"b\"", "line 1: this string lacks its closing quote"),
        (b"msgid \"a\" msgstr \"\\q\"", "line 1: within a string, write"),
        (b"msgid \"a\" msgstr \"a \"b\" c\"", "line 1: within a string, write"),
        (b"msgid \"a\" msgstr \"\\351\"\n\n#", "line 1: this is not UTF-8"),
        (b"msgid \"a\"\nmsgstr[0] \"b\"", "line 2: this plural form has no msgid_plural"),
        (b"msgid \"a\" msgid_plural \"b\"\nmsgstr[1] \"b\"", "line 2: expected msgstr[0]"),
        (
            b"msgid \"\" msgstr \"charset=VISCII\"\nmsgid \"\xE9\"",
            "line 2: the character set \"VISCII\"",
        ),
        (b"\n\n<<<<<<< HEAD", "line 3: expected msgctxt, msgid or msgstr"),
    ] {
        let error = format!("{:#}", Catalogue::read(file).unwrap_err());
        assert!(error.starts_with(message), "{error}");
    }
}

#[test]
fn a_new_catalogue_has_the_header_fields_that_gettext_expects() {
    let text = crate::translation::new_catalogue("Test", None).to_string();
    for field in ["Project-Id-Version", "PO-Revision-Date", "Last-Translator", "Language-Team"] {
        assert!(text.contains(&format!("\n\"{field}: ")), "{field} is not in {text}");
    }
}
