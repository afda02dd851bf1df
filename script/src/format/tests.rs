use super::*;
use crate::tests::files_in;

fn formatted(text: &str) -> Result<String, String> {
    laid_out(text, FileId::default()).map_err(|error| error.message)
}

/// The tokens, with one break for each run of them. The parser heeds none before a block or `else`.
fn meaning(text: &str) -> Vec<&str> {
    let all = tokens(text, Span { end: text.len(), ..Span::default() });
    let mut words = vec![""];
    for word in all.iter().map(|it| text[it.span.range()].trim_end()) {
        words.pop_if(|last| last.is_empty() && ["", "{", "else"].contains(&word));
        words.push(word);
    }
    words
}

#[test]
fn untidy_source_gets_the_usual_layout() {
    let untidy = "\n\nroom  hall\n{\n\n\tbox a 1 , 2   3,-4 scale 90 %   # Floor  \n\n\n\
            enter{if x<1{log(-x)+1 ;log a -1}\nelse\n{\nlog [1,2 ,[a :3]] (x)-y\n\n}}}\n\
            variable v is [\n1,\n# One\n[\n2]\n]\nscript s {  }\nscript t # Why\n{ case x { when 1,2 {} } }";
    let expected = "room hall {\n  box a 1,2 3,-4 scale 90% # Floor\n\n  \
            enter { if x < 1 { log (-x) + 1; log a -1 } else {\n    log [1, 2, [a: 3]] (x) - y\n  } } }\n\
            variable v is [\n  1,\n  # One\n  [\n    2]\n]\nscript s {}\nscript t # Why\n{ case x { when 1, 2 {} } }\n";
    assert_eq!(formatted(untidy).unwrap(), expected);
    assert_eq!(formatted("room a { log (1 }").unwrap_err(), "this `}` closes nothing");
    assert_eq!(formatted("room a {").unwrap_err(), "this is never closed");
    assert_eq!(formatted("say \"a").unwrap_err(), "this text has no closing quote");
}

#[test]
fn any_tokens_keep_their_meaning_and_a_second_pass_changes_nothing() {
    let pieces = [
        "a", "1", "-1", "-", "+", "+=", "<", ",", ";", "%", ":", "{", "}", "(", ")", "[", "]",
        "else", "\"{a}\"", "# c\n", "#ff0000", "1.5", " ", " ", "\n", "\n",
    ];
    let (mut random, mut count) = (fastrand::Rng::with_seed(1), 0);
    let mut soup = || -> String {
        (0..random.usize(1..14)).map(|_| pieces[random.usize(..pieces.len())]).collect()
    };
    let real = ["demo", "examples/recipes", "script/library"].map(files_in).concat();
    let real = real.into_iter().filter(|(path, _)| crate::is_source(path.as_ref()));
    let real = real.map(|(_, bytes)| String::from_utf8(bytes).unwrap());
    for text in real.chain((0..40_000).map(|_| soup())) {
        let Ok(tidy) = formatted(&text) else { continue };
        assert_eq!(meaning(&tidy), meaning(&text), "{text:?}");
        assert_eq!(formatted(&tidy).unwrap(), tidy, "{text:?}");
        count += 1;
    }
    assert!(count > 5000, "{count}");
}

#[test]
fn points_in_brackets_stay_points_and_a_long_condition_does_not_indent_its_block() {
    for tidy in ["when (1,2), (3,4) {}\n", "class a, b\n", "if (a and\n  b) {\n  log 1\n}\n"] {
        assert_eq!(formatted(&tidy.replace(", ", ",")).unwrap(), tidy);
    }
}
