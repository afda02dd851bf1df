//! Where a line or a page may end.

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
    let space = text[..limit].rfind(' ');
    if text.is_ascii() {
        return space;
    }
    let is_beside_one =
        |&at: &usize| text[..at].ends_with(is_unspaced) || text[at..].starts_with(is_unspaced);
    let allowed = linebreaks(text).map(|(at, _)| at).take_while(|&at| at <= limit);
    space.max(allowed.filter(is_beside_one).last())
}

/// The runs of characters that are kept whole if they fit on a line.
pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|it| it == ' ' || is_unspaced(it))
}

/// The byte offset at which each of `count` pages begins. The pages are about equally long, and end
/// with a sentence or a clause where one ends nearby.
pub(crate) fn page_starts(text: &str, count: usize) -> Vec<usize> {
    let mut starts = vec![0];
    if count < 2 {
        return starts;
    }
    let is_break = |&at: &usize| {
        at < text.len() && (text[..at].ends_with(' ') || text[..at].ends_with(is_unspaced))
    };
    let breaks: Vec<_> = linebreaks(text).map(|(at, _)| at).filter(is_break).collect();
    for pages_left in (2..=count).rev() {
        let start = starts[starts.len() - 1];
        let length = (text.len() - start) / pages_left;
        // What it costs to break at a place, as a distance from the ideal one.
        let cost = |at: &usize| {
            let before = text[..*at].trim_end_matches([' ', '"', '\'', ')', '’', '”', '»', '」']);
            let penalty = match before.chars().next_back() {
                Some('.' | '!' | '?' | '…' | '。' | '！' | '？') => 0,
                Some(',' | ';' | ':' | '–' | '—' | '、' | '，') => length / 5,
                _ => length / 3,
            };
            at.abs_diff(start + length) + penalty
        };
        let later = &breaks[breaks.partition_point(|&at| at <= start)..];
        let near = later.iter().copied().take_while(|&at| at <= start + 2 * length);
        starts.push(near.min_by_key(cost).unwrap_or(start));
    }
    starts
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
    fn even_lines_are_no_more_in_number_and_split_no_word() {
        let even = |text, width| {
            let font =
                Font::from_cells(6, 1, (' '..='z').map(|it| (it, Vec::new())), false).unwrap();
            font.wrap_evenly(text, 6 * width)
        };
        assert_eq!(even("one two six ten it", 16), ["one two", "six ten it"]);
        assert_eq!(even("unsplittable a", 12), ["unsplittable", "a"]);
        assert_eq!(even("a b c d\ne", 6), ["a b", "c d", "e"]);
    }

    #[test]
    fn a_page_ends_with_a_sentence_that_ends_nearby() {
        let starts = super::page_starts;
        assert_eq!(starts("It is a dark night. We go on to the old mill at once.", 2), [0, 20]);
        assert_eq!(starts("No. It is a dark night and we go on to the old mill", 2), [0, 23]);
        assert_eq!(starts("灯台だ。火はきっと", 2), [0, 12]);
        assert_eq!(starts("Aaaaaaaah", 3), [0, 0, 0]);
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
