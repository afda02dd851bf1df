use super::Author;

const GAME: &str = r#"story.coins = 9
visits = visits or {}
local function pay(price)
  local left = story.coins - price

  story.coins = left
  visits[#visits + 1] = price
end
function chatter()
  while true do log "a"; sleep_for(10) end
end
function remark() log "x" end
function BOOT()
  start_script(chatter)
  for _, price in ipairs { 2, 3 } do
    pay(price)
    sleep_for(5)
  end
  remark()
end
"#;

fn author() -> Author {
    Author::of_files(&[
        ("_system.lua", GAME),
        ("a.rheum", "actor ann { in hall at 0,0 }; room hall"),
    ])
}

#[test]
fn the_console_takes_either_language() {
    let mut author = author();
    for (lines, answer) in [
        ("coins", "9"),
        ("story.coins = story.coins + 1\nstory.coins / 4, ann.x", "2.5, 0"),
        ("for n = 1, 2 do\n visits[n] = { n = n }\nend\nvisits", "{{n = 1}, {n = 2}}"),
        ("ann:put(5, 6)\nposition-of ann", "5,6"),
        ("if true then\n end_game()\nend\n-- Done.\n#visits", "2"),
        ("end-game", ""),
        ("ann.x.y.z", "error: attempt to index a number value (field 'x')"),
    ] {
        assert_eq!(author.enter(lines), answer, "{lines}");
    }
}

#[test]
fn a_breakpoint_stops_lua_where_its_locals_can_be_read_and_set() {
    let mut author = author();
    assert_eq!(author.enter("break _system:5"), "breakpoint 1 at _system.lua:6");
    assert!(
        author
            .enter("continue")
            .ends_with("task 1 in function pay, _system.lua:6: story.coins = left")
    );
    assert_eq!(author.enter("locals\nleft = left + 10\nleft"), "price is 2\nleft is 7\n17");
    assert!(author.enter("stack").ends_with("  1 function BOOT, _system.lua:16: pay(price)"));
    assert!(author.enter("next").contains("_system.lua:7:"));
    assert!(author.enter("finish").contains("_system.lua:17:"));
    assert_eq!(author.enter("delete\nwatch #visits * 1"), "watch 2: #visits * 1 is 1");
    assert!(author.enter("continue").contains("was 1 and is 2, by task 1 at _system.lua:7"));
    assert_eq!(author.enter("story.coins"), "14");
}

#[test]
fn a_condition_is_lua_in_a_lua_call_and_steps_go_back() {
    let mut author = author();
    author.enter("break _system:6 if price == 3 and #visits == 1\ncontinue");
    assert_eq!(author.enter("left"), "4");
    author.enter("break _system:14\ncontinue-back\ndelete");
    super::debugging::retrace(&mut author, 7, "story.coins, #visits");
}

#[test]
fn an_edit_replaces_functions_restarts_a_changed_script_and_keeps_the_data() {
    let mut author = author();
    assert_eq!(author.logs_in(7), ["a"]);
    author.edit("\"x\"", "\"y\"");
    assert_eq!(author.logs_in(5), ["y", "a"]);
    author.edit("\"a\"", "\"b\"");
    assert_eq!(author.logs_in(1), ["b"]);
    assert_eq!(author.enter("visits\ncoins"), "{2, 3}\n4");
    assert!(author.edit("log \"b\"", "log(").starts_with("_system.lua:10: "));
    assert_eq!(author.logs_in(10), ["b"]);
}

#[test]
fn a_task_in_old_code_is_found_at_the_lines_that_it_has_moved_to() {
    let mut author = Author::of_files(&[(
        "_system.lua",
        "function BOOT()\n while true do\n  log 'a'\n  sleep_for(9)\n end\nend\n",
    )]);
    author.enter("tick");
    author.edit("function", "-- One.\nfunction");
    author.edit("-- One.", "-- One.\n-- Two.");
    assert_eq!(
        author.enter("break BOOT\ndelete\nbreak _system:5"),
        "breakpoint 1 at _system.lua:4\nbreakpoint 2 at _system.lua:5"
    );
    assert!(author.enter("continue").ends_with("_system.lua:5: log 'a'"));
    assert!(author.enter("next").ends_with("_system.lua:6: sleep_for(9)"));
}
