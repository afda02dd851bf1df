use super::Author;
use crate::testing::night_ferry;
use rheum_engine::world::{Input, Observer, Spot, World};

const GAME: &str = r"variable coins is 9; actor ann { in hall at 0,0 }; room hall { box floor 0,0 99,0 }
script pay price {
  local left is coins - price

  coins is left
}
script chatter { loop { break-here } }
on start {
  start-script chatter
  for price in [2, 3] {
    pay price
    sleep-for 5
  }
}
";

#[test]
fn a_breakpoint_stops_before_its_line_where_locals_can_be_read_and_set() {
    let mut author = Author::of(GAME);
    assert_eq!(author.enter("break a:4"), "breakpoint 1 at a.rheum:5");
    assert_eq!(
        author.enter("continue"),
        "stopped at breakpoint 1\ntask 1 in script pay price, a.rheum:5: coins is left"
    );
    assert_eq!(author.enter("locals\ncoins"), "price is 2\nleft is 7\n9");
    assert_eq!(
        author.enter("left += 10\nframe 1\nstack\nlocals"),
        "task 1 in on start, a.rheum:11: pay price\n  0 script pay price, a.rheum:5: coins is left\n\
         > 1 on start, a.rheum:11: pay price\nprice is 2"
    );
    assert!(author.enter("continue\nleft").ends_with("\n14"));
    assert_eq!(
        author.enter("delete 1\ncontinue\ncoins\nbreak"),
        "14\nthere are no breakpoints or watches"
    );
}

#[test]
fn steps_follow_one_task_through_its_waits() {
    let mut author = Author::of(GAME);
    author.enter("break a.rheum:11\ncontinue\ndelete");
    let lines = ["step", "step", "finish", "next", "next", "next"].map(|command| {
        let answer = author.enter(command);
        answer
            .split("a.rheum:")
            .nth(1)
            .map_or(answer.as_str(), |it| it.split(':').next().unwrap())
            .to_owned()
    });
    assert_eq!(lines, ["3", "5", "12", "11", "12", "task 1 has ended"]);
}

#[test]
fn a_watch_stops_on_a_change_and_says_who_made_it() {
    let mut author = Author::of(GAME);
    assert_eq!(
        author.enter("watch coins\nwatch x-of ann"),
        "watch 1: coins is 9\nwatch 2: x-of ann is 0"
    );
    assert!(
        author
            .enter("continue")
            .starts_with("watch 1: coins was 9 and is 7, by task 1 at a.rheum:5\n")
    );
    assert_eq!(author.enter("delete 1\ncontinue\n"), "the game has waited a minute for the player");
    assert_eq!(author.enter("put ann at 5,0"), "watch 2: x-of ann was 0 and is 5, by the console");
    assert_eq!(
        author.enter("walk ann to 9,0"),
        "watch 2: x-of ann was 5 and is 6, by the engine or the player"
    );
}

#[test]
fn a_line_from_the_console_can_come_to_a_breakpoint() {
    let mut author = Author::of(GAME);
    author.enter("continue\nbreak pay");
    assert!(author.enter("pay 1\nstack").ends_with("  1 the console's `pay 1`"));
    assert_eq!(author.enter("continue\ncoins"), "3");
}

#[test]
fn a_breakpoint_moves_with_its_line_and_a_halted_task_takes_an_edit() {
    let mut author = Author::of(GAME);
    author.enter("break a.rheum:5\ncontinue");
    author.edit("script pay", "# One.\n# Two.\nscript pay");
    author.edit("coins is left", "coins is 100 + left");
    assert_eq!(author.enter("break\ntick\ncoins"), "breakpoint 1 at a.rheum:7\nat tick 1\n107");
}

#[test]
fn rewinding_comes_to_the_very_world_that_was_and_keeps_the_new_code() {
    let mut author = Author::of(GAME);
    author.enter("tick 3\nmeanwhile walk ann to 99,0\ntick 70");
    let earlier = author.session.world().clone();
    author.enter("tick 50\ncoins is 0\ntick 100");
    assert_eq!(author.enter("rewind 2.5 seconds"), "at tick 73");
    assert!(author.session.world().is_in_step_with(&earlier));

    author.edit("[2, 3]", "[1]");
    assert_eq!(author.enter("rewind 9999\ncontinue\ncoins"), "at tick 0\n8");
}

#[test]
fn a_condition_sees_the_locals_and_a_faulty_one_stops() {
    let mut author = Author::of(GAME);
    assert_eq!(author.enter("break a:5 if price > 2"), "breakpoint 1 at a.rheum:5 if price > 2");
    assert!(author.enter("continue\nleft").ends_with("coins is left\n4"));
    assert_eq!(
        author.enter("source").lines().skip(3).take(3).collect::<Vec<_>>(),
        ["     4", ">    5    coins is left", "     6  }"]
    );
    assert!(author.enter("break a:5 if prise").starts_with("error: nothing is called `prise`"));
    let heard = author.enter("restart\nbreak a:5 if 1 / (price - 2)\ncontinue");
    assert!(heard.contains("the condition `1 / (price - 2)` fails: "), "{heard}");
}

#[test]
fn a_condition_that_never_holds_costs_no_ticks_and_no_history() {
    let mut author = Author::of(GAME);
    assert!(author.enter("break chatter if coins < 0\ntick 900").ends_with("at tick 900"));
    assert_eq!(author.enter("rewind 899"), "at tick 1");
}

/// Steps over `steps` lines, and then back, which must pass the same lines and values.
pub(super) fn retrace(author: &mut Author, steps: usize, values: &str) {
    let look = |author: &mut Author| {
        let world = author.session.world();
        assert!(world.is_halted());
        (world.ticks_played(), author.enter(&format!("stack\nlocals\n{values}")))
    };
    let mut seen = Vec::new();
    for _ in 0..steps {
        seen.push(look(author));
        author.enter("next");
    }
    for state in seen.iter().rev() {
        author.enter("step-back");
        assert_eq!(look(author), *state);
    }
    author.enter("next");
    assert_eq!(look(author), seen[1]);
}

#[test]
fn stepping_back_retraces_the_steps_through_calls_and_waits() {
    let mut author = Author::of(GAME);
    author.enter("break a:9\ncontinue\ndelete");
    assert_eq!(
        author.enter("step-back"),
        "error: the task has run no earlier line that is remembered"
    );
    retrace(&mut author, 5, "coins");
}

#[test]
fn a_typed_line_is_still_finished_after_a_step_back() {
    let mut author = Author::of(GAME);
    author.enter("continue\ntick 20\nbreak a:5\nrepeat 1 { break-here; pay 1 }\nstep-back\ndelete\nbreak a:9");
    assert_eq!(author.enter("continue\ncoins"), "3");
}

#[test]
fn continuing_back_finds_the_last_breakpoint_whose_condition_held_and_the_last_change() {
    let mut author = Author::of(GAME);
    author.enter("tick 200\nbreak pay if price is 2\nwatch coins");
    assert!(author.enter("continue-back").starts_with("watch 2: coins was 7 and is 4, by task 1"));
    assert!(author.enter("continue-back").starts_with("watch 2: coins was 9 and is 7, by task 1"));
    assert!(author.enter("continue-back").starts_with("stopped at breakpoint 1"));
    assert!(author.enter("continue-back").starts_with("error: no breakpoint or watch"));
    assert_eq!(author.enter("price\ncoins"), "2\n9");
}

#[test]
fn a_request_of_a_halted_tick_is_served_when_the_tick_ends() {
    let game = "variable n is 0; room hall
        script count { loop { n += 1; break-here } }
        script again { sleep-for 3; restart-game }
        on start { start-script again; start-script count }";
    let mut author = Author::of(game);
    assert!(author.enter("break count if n is 3\ncontinue\nn").ends_with("\n3"));
    assert_eq!(author.enter("delete\ntick\nn"), "at tick 0\n0");
}

struct AtEveryChance;

impl Observer for AtEveryChance {
    fn is_active(&self) -> bool {
        true
    }

    fn halts_before(&mut self, _: Spot) -> bool {
        true
    }

    fn halts_after_change(&mut self, _: &World, _: Option<Spot>) -> bool {
        true
    }
}

#[test]
fn halting_changes_nothing_in_a_game() {
    let (mut plain, mut random) = (World::new(night_ferry()), fastrand::Rng::with_seed(5));
    let (mut halted, mut halts) = (plain.clone(), 0);
    for tick in 0..6000 {
        let inputs = [Input::Cycle(random.i8(-9..9)), Input::RightClick, Input::Click];
        let inputs = &inputs[..if tick % 40 == 0 { random.usize(2..=3) } else { 0 }];
        let inputs = if tick % 500 == 30 { &[Input::Skip] } else { inputs };
        plain.tick(inputs);
        halted.tick_observed(inputs, &mut AtEveryChance);
        while halted.is_halted() {
            halted.tick_observed(&[], &mut AtEveryChance);
            halts += 1;
        }
        assert!(halted.is_in_step_with(&plain), "tick {tick}");
    }
    assert!(halts > 6100, "{halts}");
    assert!(plain.ticks_played() > 6000, "nothing was skipped");
}
