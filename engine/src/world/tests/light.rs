//! Tints, dimming and the torch.

use super::*;

const WALL: Rgb = Rgb([200, 160, 80]);
const SKY: Rgb = Rgb([80, 120, 240]);
const COAT: Rgb = Rgb([240, 200, 40]);
const ON_WALL: Point = Point::new(300, 150);
const ON_SKY: Point = Point::new(300, 10);

fn lit_by(code: &str) -> Player {
    let source = format!(
        "game \"T\" {{ interface full-screen }}
        costume coat {{ frame \"coat.png\"; animation stand frame 1 }}
        actor ann {{ in yard at 60,120; costume coat }}
        caption note \"I\" {{ at 20,180; text-color #ff8800 }}
        room yard {{
          background \"yard.png\"; colors sky 1 to 1
          box sun 0,100 159,100 159,199 0,199
          box shade 160,100 319,100 319,199 160,199 brightness 50%
        }}
        on start {{ {code} }}"
    );
    let yard = png((320, 200), &[WALL, SKY], |_, y| Some(u8::from(y < 40)));
    let files = [("yard.png", yard), ("coat.png", png((9, 21), &[COAT], |_, _| Some(0)))];
    let mut player = Player::new(game_with_files(&source, &files));
    player.send(&[Input::PointAt(Point::new(250, 80))]);
    player.wait(1);
    player
}

/// The colours of the wall, the sky and the actor.
fn colours(player: &Player) -> [[u8; 3]; 3] {
    let points = [ON_WALL, ON_SKY, player.position("ann") - Point::new(0, 10)];
    points.map(|point| colour_at(&player.world.frame(), point).0)
}

#[test]
fn a_light_multiplies_the_colours_of_what_it_falls_on_and_no_text() {
    let (half_wall, half_sky, half_coat) = ([100, 80, 40], [40, 60, 120], [120, 100, 20]);
    for (code, wanted) in [
        ("", [WALL.0, SKY.0, COAT.0]),
        ("set-brightness 50%", [half_wall, half_sky, half_coat]),
        ("set-tint #ff00ff", [[200, 0, 80], [80, 0, 240], [240, 0, 40]]),
        ("set-brightness sky 50%", [WALL.0, half_sky, COAT.0]),
        ("set-brightness 50%; set-brightness sky 200%", [half_wall, [160, 240, 255], half_coat]),
        ("set-brightness 10%; set-tint sky white; set-brightness 100%", [WALL.0, SKY.0, COAT.0]),
        ("set-brightness ann 50%", [WALL.0, SKY.0, half_coat]),
        ("put ann at 200,120", [WALL.0, SKY.0, half_coat]),
        ("put ann at 200,120; set-brightness 50%", [half_wall, half_sky, [60, 50, 10]]),
        ("set-brightness 50%; set-brightness 100%", [WALL.0, SKY.0, COAT.0]),
    ] {
        let player = lit_by(code);
        assert_eq!(colours(&player), wanted, "{code}");
        assert!(!pixels_of(&player.world, Rgb([0xFF, 0x88, 0])).is_empty(), "{code}");
    }
}

#[test]
fn a_torch_lifts_the_dark_round_its_bearer_or_the_pointer() {
    let dark = [0; 3];
    let mut player = lit_by("set-brightness 0%; set-torch ann radius 30");
    assert_eq!(colours(&player), [dark, dark, COAT.0]);
    let lit = pixels_of(&player.world, WALL);
    assert!(
        lit.len() > 500 && lit.iter().all(|it| it.distance_squared(Point::new(60, 110)) <= 900)
    );

    player = lit_by("set-brightness 0%; set-torch pointer");
    player.send(&[Input::PointAt(ON_WALL - Point::new(12, 0))]);
    assert_eq!(colours(&player), [WALL.0, dark, dark]);
}

#[test]
fn a_light_changes_evenly_and_changes_only_the_palette() {
    let mut player = lit_by("set-brightness 36% over 32 ticks");
    let indices = player.world.frame().indices().to_vec();
    for red in (72..=196).rev().step_by(4) {
        assert_eq!(colours(&player)[0][0], red);
        assert!(player.world.frame().indices() == indices);
        player.load_in(player.world.game.clone());
        player.wait(1);
    }
}

#[test]
fn a_skip_ends_in_the_same_light() {
    let code = "cut-scene { meanwhile set-tint sky red over 50; set-brightness 30% over 90 }";
    let (mut watcher, mut skipper) = (lit_by(code), lit_by(code));
    watcher.settle();
    skipper.send(&[Input::Skip]);
    assert_eq!(colours(&skipper), colours(&watcher));
    assert_eq!(colours(&watcher)[0], [60, 48, 24]);
}
