//! What statements and expressions mean.

use super::*;

fn assert_logs(source: &str, expected: &str) {
    let mut player = Player::of(source);
    player.wait(200);
    assert_eq!(player.logged().join(" "), expected, "{source}");
}

/// With variables in place of numbers, so that nothing is worked out by the compiler.
#[test]
fn expressions_have_their_values() {
    for (expression, value) in [
        ("two + 3 * 4 - 1", "13"),
        ("(two + 3) * -two", "-10"),
        ("[-7 / two, -7 mod two]", "-4, 1"),
        ("two seconds + 0.5 seconds + 3 ticks", "153"),
        ("two < 3 and not two is 3", "true"),
        ("two is not 2 or nothing or \"fallback\"", "fallback"),
        ("false and 1 / (two - 2)", "false"),
        ("[1, two] + 3 + [4] - 1", "2, 3, 4"),
        ("[two in [1, 2], two is not in [2]]", "true, false"),
        ("item two of [5, 6] + count-of [[], []]", "8"),
        ("(two,3) + (10,10)", "12,13"),
        ("distance-from (0,0) to (30,40) + x-of (two,9)", "52"),
        ("\"{two} \\{{two + 1}} \\\"{door}\\\" {open}\" + \"!\"", "2 {3} \"the door\" open!"),
        ("(double (double two)) + (one)", "9"),
        ("\"{item two of [\"a}\", \"b\"]}\"", "b"),
        ("light-red", "#ff5555"),
    ] {
        let others = "variable two is 2; object door \"the door\"; script double n { return 2 * n }; script one { return 1 }";
        assert_logs(&format!("{others}; on start {{ log {expression} }}"), value);
    }
}

#[test]
fn control_goes_where_it_is_told() {
    for (body, logged) in [
        (
            "for n from 1 to 4 { if n is 1 { log 10 } else if n < 4 { log n }\n else { log 0 } }",
            "10 2 3 0",
        ),
        (
            "for n in [1, 2, 3] { case n { when 1, 3 { log \"odd\" }\n otherwise { log n } } }",
            "odd 2 odd",
        ),
        ("local n is 3; while n { log n; n -= 1 }", "3 2 1"),
        ("repeat 2 times { loop { log 1; leave }; log 2 }; repeat 0 { log 3 }", "1 2 1 2"),
        (
            "local a is [1]; local b is a; b += 2; if true { local a is 5; log a }; log a; log b",
            "5 1 1, 2",
        ),
        ("log (factorial 5); return; log 0", "120"),
    ] {
        assert_logs(
            &format!(
                "on start {{ {body} }}\nscript factorial n {{ if n < 2 {{ return 1 }}; return n * (factorial n - 1) }}"
            ),
            logged,
        );
    }
}

#[test]
fn random_numbers_follow_the_seed_and_cover_their_range() {
    let rolls = |seed| {
        Player::of(&format!(
            "game \"T\" {{ seed {seed} }}; on start {{ repeat 60 {{ log random 1 to 6 }} }}"
        ))
        .logged()
        .concat()
    };
    assert_eq!(rolls(1), rolls(1));
    assert_ne!(rolls(1), rolls(2));
    assert_eq!(rolls(1).chars().collect::<BTreeSet<_>>(), ('1'..='6').collect());
}

#[test]
fn a_fault_names_its_line_and_stops_only_its_task() {
    for (statement, cause) in [
        ("log 1 / zero", "1 cannot be divided by 0"),
        ("log zero + 2147483647 + 1", "2147483647 + 1 is too large"),
        ("log item zero of [1]", "a list of 1 has no item 0"),
        ("walk zero to 1,1", "`walk` needs an actor, and 0 is not"),
        ("log zero + \"a\"", "`+` cannot be used on 0 and \"a\""),
        ("loop { zero += 0 }", "this has run too long without waiting"),
        ("local text is \"a\"; loop { text += text }", "a text may have 10000 bytes"),
        ("local list is [1]; loop { list += list }", "a list may have 10000 items"),
        ("local list; loop { list is [list] }", "lists may nest 8 deep"),
        ("for n from 1 to 2000 { start-script idle n }", "there are 1000 tasks already"),
        ("bad", "scripts have called each other 100 deep"),
    ] {
        let player = Player::of(&format!(
            "variable zero is 0; script idle n {{ }}\nscript bad {{\n{statement}\n}}\non start {{ start-script bad; start-script good }}; script good {{ log 1 }}"
        ));
        let [fault, good] = &player.notes[..] else { panic!("{statement}: {:?}", player.notes) };
        assert!(
            fault.is_fault && fault.to_string().starts_with(&format!("test.rheum:3: {cause}")),
            "{fault}"
        );
        assert_eq!(good.text, "1");
    }
}

#[test]
fn any_bytes_as_code_give_a_fault_or_an_end() {
    let with_code = |code: Vec<u8>| {
        let mut game = Arc::into_inner(game("actor a; variable v; room r { box b 0,0 }; on start { v is a; say \"Hi\"; change-room r }")).unwrap();
        game.program.routines.last_mut().unwrap().code = code;
        game
    };
    let mut player = Player::new(Arc::new(with_code(vec![0x1F])));
    player.wait(1);
    assert_eq!(player.logged(), ["unknown opcode 1F"]);

    let (mut random, mut game) = (fastrand::Rng::with_seed(6), Arc::new(with_code(Vec::new())));
    for _ in 0..3000 {
        let byte = |random: &mut fastrand::Rng| {
            [random.u8(..), random.u8(..0x19), random.u8(..3)][random.usize(..3)]
        };
        Arc::get_mut(&mut game).unwrap().program.routines.last_mut().unwrap().code =
            (0..12).map(|_| byte(&mut random)).collect();
        let mut world = World::new(game.clone());
        let faults = world.tick(&[]).messages.iter().filter(|note| note.is_fault).count();
        assert!(faults + world.activity.tasks.len() <= 1);
        let (code, mut offset) = (&game.program.routines.last().unwrap().code, 0);
        while let Ok(instruction) = bytecode::Instruction::decode(code, &mut offset) {
            assert!(!instruction.in_words(&game.program).is_empty());
        }
    }
}
