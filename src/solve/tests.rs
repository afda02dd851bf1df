//! The rule cache and hurrying, checked against playing every move in every state.

use super::*;
use rheum_script as script;

/// Two players, things to pass, a gap to bridge, a dialogue with a local, and two ways to lose.
const SOURCE: &str = r#"
verb use "Use" { link "with"; key "u" }
interface plain {
  view 0,0 319,143
  choices 0,146 319,197
  inventory 160,157 319,198 columns 4 rows 2
  button 0,157 43,170 start-script swap label "Swap"
  click use
}
game "Test" { interface plain }
variable is-trusted is false
actor ann { in yard at 20,130; area 10,100 30,130; speed 900; verb use with anything { hand other to me } }
actor bob { in yard at 60,130; area 50,100 70,130; speed 900; verb use with anything { hand other to me } }
script swap { if player is ann { switch-to bob } else { switch-to ann } }
room yard {
  box near 0,120 150,120 150,140 0,140
  box bridge 150,120 200,120 200,140 150,140 off
  box far 200,120 319,120 319,140 200,140
  object shelf { area 80,40 90,60; verb use { if player is bob and not is-trusted { pick-up plank } } }
  object gap { area 130,40 140,60; verb use with plank { remove plank; set-box bridge on } }
  object guard { area 100,40 110,60; verb use { plead } }
  object gate {
    area 280,40 300,60
    verb use { if is-trusted and count-of (inventory-of ann) > 0 { end-game } }
  }
}
object plank { }
dialogue plead {
  choice "Please?" {
    local tries is 0
    dialogue {
      choice "Pretty please?" { tries += 1; if tries is 2 { is-trusted is true; leave } }
    }
  }
  choice "Bye." { leave }
}
"#;

#[test]
fn cached_rules_and_hurrying_find_what_playing_every_move_does() {
    let (game, sources) = script::compile_bundle(&[("test.rheum", SOURCE.as_bytes())]).unwrap();
    let (dependencies, game) = (script::dependencies(&game, &sources).unwrap(), Arc::new(game));
    let [by_rules, by_play] = [Method::Rules, Method::PlayEverything].map(|method| {
        let report = solve_by(method, &game, &dependencies, usize::MAX, &|_| ()).to_string();
        let (before, after) = report.split_once("states, with ").expect(&report);
        let (moves_played, after) = after.split_once(' ').unwrap();
        (format!("{before}{after}"), moves_played.parse::<usize>().unwrap())
    });
    assert_eq!(by_rules.0, by_play.0);
    assert!(by_rules.0.contains("The game can be lost by 2 moves"), "{}", by_rules.0);
    assert!(by_rules.1 < by_play.1);
}
