//! Where a line may end.

use unicode_linebreak::linebreaks;

/// Whether a character belongs to a script that is written without spaces. Korean has them, and its
/// words are kept whole.
fn is_unspaced(character: char) -> bool {
    matches!(character, '\u{2e80}'..='\u{30ff}' | '\u{31f0}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{ff00}'..='\u{ff9f}' | '\u{20000}'..='\u{3ffff}')
}

/// The last byte offset up to `limit` at which a line may end: at a space, or beside an unspaced
/// character wherever Unicode's line breaking algorithm allows, which keeps closing marks and small
/// kana off the start of a line.
pub(super) fn last_until(text: &str, limit: usize) -> Option<usize> {
    let is_beside_one =
        |&at: &usize| text[..at].ends_with(is_unspaced) || text[at..].starts_with(is_unspaced);
    let allowed = linebreaks(text).map(|(at, _)| at).take_while(|&at| at <= limit);
    text[..limit].rfind(' ').max(allowed.filter(is_beside_one).last())
}

#[cfg(test)]
mod tests {
    use crate::font::Font;

    fn wrapped(text: &str, width: i32) -> Vec<&str> {
        Font::from_cells(1, 1, text.chars().map(|it| (it, Vec::new())), false)
            .unwrap()
            .wrap(text, width)
    }

    #[test]
    fn japanese_breaks_between_characters_and_korean_and_english_at_spaces() {
        assert_eq!(
            wrapped("灯台だ。「火」はきっと", 3),
            ["灯台", "だ。", "「火」", "はきっ", "と"]
        );
        assert_eq!(wrapped("등대가 어둡다", 5), ["등대가", "어둡다"]);
        assert_eq!(wrapped("a well-lit b", 8), ["a", "well-lit", "b"]);
    }
}
