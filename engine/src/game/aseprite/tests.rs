mod writing;

use writing::*;

use rheum_video::{Pixels, Rgb};

use super::render::Renderer;
use super::sprite::Sprite;
use super::{AsepriteFile, CLEAR, Rgba, read};
use crate::game::Facing;
use crate::game::costume::Animation;
use crate::testing::{errors_with_files, game_with_files, project_path};

const RED: Rgba = [255, 0, 0, 255];
const GREEN: Rgba = [0, 255, 0, 255];
const BLUE: Rgba = [0, 0, 255, 255];
const WHITE: Rgba = [255; 4];
const MULTIPLY: u16 = 1;

fn rendered(file: &[u8]) -> Vec<Vec<Rgba>> {
    let sprite = Sprite::read(file).unwrap();
    let renderer = Renderer::new(&sprite).unwrap();
    (0..sprite.frames.len()).map(|frame| renderer.render(frame).unwrap()).collect()
}

/// The one pixel of a sprite of one frame.
fn pixel(header: Header, chunks: &[Vec<u8>]) -> Rgba {
    rendered(&header.file(&[chunks]))[0][0]
}

fn refusal(header: Header, frames: &[&[Vec<u8>]]) -> String {
    format!("{:#}", read(&header.file(frames)).unwrap_err())
}

fn dot(layer: u16, colour: Rgba) -> Vec<u8> {
    Cel { layer, ..CEL }.image([1, 1], &colour)
}

/// The results are those of the crate `asefile`, which is tested against Aseprite's own exports.
#[test]
fn every_blend_mode_rounds_as_aseprite_does() {
    let back = [0xC832_1EFF, 0x14A0_F0FF, 0x5ADC_2896].map(u32::to_be_bytes);
    let front = [0x3C8C_DCFF, 0xF5D2_0AFF, 0xE619_7DC8].map(u32::to_be_bytes);
    let results = [
        [0x3C8C_DCFF, 0xF5D2_0AFF, 0xD234_71E8],
        [0x2F1B_1AFF, 0x1384_09FF, 0x6F33_2BE8],
        [0xD5A3_E0FF, 0xF6EE_F1FF, 0xD8B8_7EE8],
        [0xAB37_34FF, 0x26DD_E2FF, 0xA5A4_38E8],
        [0x3C32_1EFF, 0x14A0_0AFF, 0x7434_38E8],
        [0xC88C_DCFF, 0xF5D2_F0FF, 0xD2B7_71E8],
        [0xFF6F_DBFF, 0xFFFF_FAFF, 0xE3C7_51E8],
        [0x1500_00FF, 0x0A8C_00FF, 0x6924_1EE8],
        [0x5E46_C1FF, 0xEDDD_13FF, 0xCD40_38E8],
        [0xB138_45FF, 0x3CBB_E3FF, 0x95A7_38E8],
        [0x8C5A_BEFF, 0xE132_E6FF, 0x96A6_56E8],
        [0xA688_C6FF, 0xE36A_E8FF, 0xA2AA_71E8],
        [0x176C_C1FF, 0x9E86_00FF, 0xE36D_96E8],
        [0xC134_21FF, 0x0CA2_F7FF, 0x6EBB_2DE8],
        [0x1B6C_BCFF, 0x9E86_00FF, 0xE36D_96E8],
        [0xE852_3EFF, 0x91D7_FFFF, 0x5384_1EE8],
        [0xFFBE_FAFF, 0xFFFF_FAFF, 0xE3C7_8BE8],
        [0x8C00_00FF, 0x0000_E6FF, 0x39A6_1EE8],
        [0xFF5B_23FF, 0x15C2_FFFF, 0x7BCE_54E8],
    ];
    for (blend_mode, result) in (0..).zip(results) {
        let chunks = [
            LAYER.chunk(),
            Layer { blend_mode, ..LAYER }.chunk(),
            CEL.image([3, 1], back.as_flattened()),
            Cel { layer: 1, ..CEL }.image([3, 1], front.as_flattened()),
        ];
        let frames = rendered(&Header { size: [3, 1], ..RGBA }.file(&[&chunks]));
        assert_eq!(frames, [result.map(u32::to_be_bytes)], "mode {blend_mode}");
        assert_eq!(pixel(RGBA, &[chunks[0].clone(), chunks[1].clone(), dot(1, RED)]), RED);
    }
}

#[test]
fn opacities_multiply_but_a_layers_counts_only_if_the_header_says_so_and_never_on_a_background() {
    let alpha = |header, flags| {
        let layer = Layer { opacity: 128, flags, ..LAYER };
        pixel(header, &[layer.chunk(), Cel { opacity: 100, ..CEL }.image([1, 1], &RED)])[3]
    };
    assert_eq!(alpha(RGBA, VISIBLE), 50);
    assert_eq!(alpha(Header { flags: 0, ..RGBA }, VISIBLE), 100);
    assert_eq!(alpha(RGBA, VISIBLE | BACKGROUND), 100);
}

#[test]
fn a_group_is_blended_as_one_only_if_the_header_says_so() {
    let inner = Layer { level: 1, ..LAYER }.chunk();
    let shown = |header, group: Layer| {
        let layers = [LAYER.chunk(), group.chunk(), inner.clone(), inner.clone()];
        let cels = [dot(0, [255, 255, 0, 255]), dot(2, GREEN), dot(3, [255, 0, 255, 255])];
        pixel(header, &[&layers[..], &cels].concat())
    };
    assert_eq!(shown(COMPOSITED, Layer { opacity: 51, ..GROUP }), [255, 204, 51, 255]);
    assert_eq!(shown(COMPOSITED, Layer { blend_mode: MULTIPLY, ..GROUP }), RED);
    assert_eq!(
        shown(RGBA, Layer { opacity: 0, blend_mode: MULTIPLY, ..GROUP }),
        [255, 0, 255, 255]
    );
}

#[test]
fn reference_layers_and_all_that_a_hidden_group_holds_are_left_out() {
    for header in [RGBA, COMPOSITED] {
        let chunks = [
            Layer { flags: 0, ..GROUP }.chunk(),
            Layer { level: 1, ..GROUP }.chunk(),
            Layer { level: 2, blend_mode: 99, ..LAYER }.chunk(),
            Layer { level: 1, ..LAYER }.chunk(),
            // Locked, and with its cels linked by preference.
            Layer { flags: VISIBLE | 4 | 16 | 32, opacity: 9, ..LAYER }.chunk(),
            Layer { flags: VISIBLE | REFERENCE, ..LAYER }.chunk(),
            dot(2, BLUE),
            dot(3, BLUE),
            dot(4, RED),
            // A photograph to trace, which is not unpacked and counts for no limit.
            Cel { layer: 5, ..CEL }.image([u16::MAX; 2], &[]),
        ];
        assert_eq!(pixel(header, &chunks), [255, 0, 0, 9]);
    }
}

#[test]
fn a_z_index_counts_hidden_layers_and_groups_and_wins_a_tie() {
    let top = |header, lowest: Layer, [lower_z, upper_z]: [i16; 2]| {
        let chunks = [
            lowest.chunk(),
            Layer { flags: 0, ..GROUP }.chunk(),
            Layer { level: 1, ..LAYER }.chunk(),
            LAYER.chunk(),
            Cel { layer: 3, z_index: upper_z, ..CEL }.image([1, 1], &BLUE),
            Cel { z_index: lower_z, ..CEL }.image([1, 1], &RED),
        ];
        pixel(header, &chunks)
    };
    let z_indices = [[0, 0], [2, 0], [3, 0], [0, -2], [0, -3]];
    assert_eq!(z_indices.map(|it| top(RGBA, LAYER, it)), [BLUE, BLUE, RED, BLUE, RED]);
    assert_eq!(z_indices.map(|it| top(COMPOSITED, LAYER, it)), [BLUE, RED, RED, RED, RED]);
    assert_eq!(top(RGBA, Layer { flags: VISIBLE | BACKGROUND, ..LAYER }, [0, -9]), BLUE);
}

#[test]
fn a_cel_is_cut_to_the_frame_and_a_linked_one_has_its_own_place() {
    let image =
        Cel { position: [-1, -1], ..CEL }.raw([2, 2], [RED, GREEN, BLUE, WHITE].as_flattened());
    let link = |position| Cel { position, ..CEL }.link(0);
    let frames: [&[_]; 4] = [&[LAYER.chunk(), image], &[link([1, 0])], &[link([i16::MAX, 0])], &[]];
    assert_eq!(
        rendered(&Header { size: [2, 1], ..RGBA }.file(&frames)),
        [[WHITE, CLEAR], [CLEAR, RED], [CLEAR; 2], [CLEAR; 2]]
    );
}

#[test]
fn greys_have_an_alpha_and_no_modes_of_colour() {
    const SATURATION: u16 = 13;
    let shown = |blend_mode, alpha| {
        let layers = [LAYER.chunk(), Layer { blend_mode, ..LAYER }.chunk()];
        let cels =
            [CEL.image([1, 1], &[100, 255]), Cel { layer: 1, ..CEL }.image([1, 1], &[200, alpha])];
        pixel(Header { bits: 16, ..RGBA }, &[layers, cels].concat())
    };
    assert_eq!(shown(0, 51), [120, 120, 120, 255]);
    assert_eq!(shown(MULTIPLY, 255), [78, 78, 78, 255]);
    assert_eq!(shown(SATURATION, 255), [200, 200, 200, 255]);
}

#[test]
fn the_transparent_index_is_a_colour_only_on_a_visible_background() {
    let shown = |flags| {
        let layers = [Layer { flags, ..LAYER }.chunk(), LAYER.chunk()];
        let cels = [CEL.image([2, 1], &[1, 0]), Cel { layer: 1, ..CEL }.image([2, 1], &[1, 1])];
        let chunks = [&[palette(2, 0, &[RED, GREEN])][..], &layers, &cels].concat();
        rendered(&Header { size: [2, 1], transparent: 1, ..INDEXED }.file(&[&chunks])).remove(0)
    };
    assert_eq!(shown(VISIBLE), [CLEAR, RED]);
    assert_eq!(shown(VISIBLE | BACKGROUND), [GREEN, RED]);
    assert_eq!(shown(BACKGROUND), [CLEAR, CLEAR]);
}

#[test]
fn a_picture_keeps_its_indices_unless_blending_makes_a_new_colour() {
    let picture = |opacity| {
        let cels =
            [CEL.image([3, 1], &[2, 0, 1]), Cel { layer: 1, opacity, ..CEL }.image([1, 1], &[3])];
        let chunks =
            [&[palette(4, 0, &[RED, BLUE, RED, GREEN]), LAYER.chunk(), LAYER.chunk()], &cels[..]];
        let file = Header { size: [3, 1], transparent: 1, ..INDEXED }.file(&[&chunks.concat()]);
        AsepriteFile::read(&file).unwrap().frames.remove(0).0
    };
    let palette: Vec<_> = [RED, BLUE, RED, GREEN].map(|[r, g, b, _]| Rgb([r, g, b])).into();
    for (opacity, indices) in [(0, vec![2, 0, 1]), (255, vec![3, 0, 1])] {
        assert_eq!(
            *picture(opacity).pixels(),
            Pixels::Indexed { indices, palette: palette.clone() }
        );
    }
    assert_eq!(picture(128).rgb_at(0, 0), Rgb([127, 128, 0]));
    assert_eq!(picture(255).alpha(), Some(&[255, 255, 0][..]));
}

#[test]
fn a_palette_holds_until_a_frame_changes_part_of_it() {
    let old = |kind, skip, colour: [u8; 3]| chunk(kind, &[&[1, 0, skip, 1][..], &colour].concat());
    let frames: [&[_]; 6] = [
        &[old(0x0004, 1, [255, 0, 0]), LAYER.chunk(), CEL.image([2, 1], &[1, 2])],
        &[old(0x0011, 2, [0, 63, 0]), CEL.link(0)],
        &[CEL.link(0)],
        &[palette(300, 2, &[BLUE; 298]), old(0x0004, 2, [9; 3]), CEL.link(0)],
        &[palette(300, 1, &[[1, 2, 3, 4]]), CEL.link(0)],
        &[palette(2, 1, &[WHITE]), CEL.link(0)],
    ];
    assert_eq!(
        rendered(&Header { size: [2, 1], ..INDEXED }.file(&frames)),
        [
            [RED, CLEAR],
            [RED, GREEN],
            [RED, GREEN],
            [RED, BLUE],
            [[1, 2, 3, 4], BLUE],
            [WHITE, CLEAR]
        ]
    );
}

#[test]
fn a_tile_is_flipped_and_turned() {
    let shown = |position, cells: &[u32]| {
        let tiles =
            tileset(EMBEDDED, 2, [2, 2], [[WHITE; 4], [RED, GREEN, BLUE, WHITE]].as_flattened());
        let chunks = [tiles, TILEMAP.chunk(), Cel { position, ..CEL }.tilemap(cells)];
        rendered(&Header { size: [2, 2], ..RGBA }.file(&[&chunks])).remove(0)
    };
    assert_eq!(shown([0, 0], &[1]), [RED, GREEN, BLUE, WHITE]);
    assert_eq!(shown([0, 0], &[1 | X_FLIP]), [GREEN, RED, WHITE, BLUE]);
    assert_eq!(shown([0, 0], &[1 | Y_FLIP]), [BLUE, WHITE, RED, GREEN]);
    assert_eq!(shown([0, 0], &[1 | DIAGONAL_FLIP]), [RED, BLUE, GREEN, WHITE]);
    // A quarter turn clockwise.
    assert_eq!(shown([0, 0], &[1 | DIAGONAL_FLIP | X_FLIP]), [BLUE, RED, WHITE, GREEN]);
    assert_eq!(shown([-1, -1], &[1, 1]), [WHITE, BLUE, CLEAR, CLEAR]);
    assert_eq!(shown([-1, 0], &[0, 2]), [CLEAR; 4]);
}

/// A file of three frames that each last a tick, and some tags.
fn tagged(tags: &[Tag]) -> Vec<u8> {
    RGBA.file(&[&[LAYER.chunk(), dot(0, RED), Tag::chunk(tags)], &[], &[]])
}

fn frames_of(animation: &Animation, ticks: u64) -> Vec<usize> {
    (0..ticks).map(|tick| animation.frame_at(tick)).collect()
}

#[test]
fn a_tag_plays_in_its_direction_as_often_as_it_says() {
    let played = |direction, repeat, frames| {
        let (_, animations) = read(&tagged(&[Tag { frames, direction, repeat, ..TAG }])).unwrap();
        let animation = &animations["walk"];
        let frames = frames_of(animation, animation.ticks());
        assert_eq!(Some(&animation.frame_at(99)), frames.last());
        frames
    };
    assert_eq!(played(0, 0, [0, 2]), [0, 1, 2]);
    assert_eq!(played(1, 2, [1, 2]), [2, 1, 2, 1]);
    assert_eq!(played(2, 0, [0, 2]), [0, 1, 2, 1]);
    assert_eq!(played(2, 1, [0, 2]), [0, 1, 2]);
    assert_eq!(played(2, 2, [0, 2]), [0, 1, 2, 1, 0]);
    assert_eq!(played(3, 0, [0, 2]), [2, 1, 0, 1]);
    assert_eq!(played(3, 3, [0, 2]), [2, 1, 0, 1, 2, 1, 0]);
    assert_eq!(played(2, 2, [1, 1]), [1, 1]);
}

#[test]
fn a_cue_runs_at_every_repeat_and_may_not_be_on_a_frame_that_is_never_played() {
    let source =
        |frame| format!("costume c \"a\" {{ cue walk frame {frame} {{ say \"Step.\" }} }}");
    let game = game_with_files(&source(2), &[("a", tagged(&[Tag { repeat: 2, ..TAG }]))]);
    let (walk, _) = game.media.costumes["c"].animation("walk", Facing::Right);
    let cued: Vec<_> = (0..12).filter(|&tick| walk.cues_at(tick).count() == 1).collect();
    assert_eq!(cued, [1, 4]);

    let one_way = tagged(&[Tag { direction: 2, repeat: 1, ..TAG }]);
    let errors = errors_with_files(&source(4), &[("a", one_way)]);
    assert!(errors.contains("frame 4 of walk has a cue, but is not played"), "{errors}");
}

#[test]
fn two_tags_may_make_one_animation_only_if_neither_is_lost() {
    let file = |frames| {
        let tags = [Tag { name: "Walk left", ..TAG }, Tag { name: "walk_left", frames, ..TAG }];
        [("a", tagged(&tags))]
    };
    let errors = errors_with_files("costume c \"a\"", &file([1, 1]));
    let expected =
        "a: the tags \"Walk left\" (frames 1 to 3) and \"walk_left\" (frame 2) both make";
    assert!(errors.contains(expected), "{errors}");
    game_with_files("costume c \"a\"", &file(TAG.frames));
    game_with_files("costume c \"a\" { animation walk-left frame 1 }", &file([1, 1]));

    let tags = [Tag { name: "idle", ..TAG }, Tag { name: "stand", frames: [1, 1], ..TAG }];
    let game = game_with_files("costume c \"a\"", &[("a", tagged(&tags))]);
    let ticks = |action| game.media.costumes["c"].animation(action, Facing::Right).0.ticks();
    assert_eq!(["idle", "stand"].map(ticks), [3, 1]);
}

#[test]
fn what_cannot_be_drawn_is_refused_with_its_place() {
    let fault = |chunks: &[Vec<u8>]| refusal(RGBA, &[chunks]);
    assert_eq!(fault(&[dot(0, RED)]), "frame 1: a cel is in no layer");
    assert_eq!(fault(&[LAYER.chunk(), CEL.link(0)]), "frame 1: a cel is linked to nothing");
    assert_eq!(
        fault(&[LAYER.chunk(), CEL.image([1, 2], &RED)]),
        "frame 1: layer \"a\": a cel is damaged"
    );
    assert_eq!(
        fault(&[Layer { blend_mode: 19, ..LAYER }.chunk(), dot(0, RED)]),
        "layer \"a\" has an unknown blend mode"
    );
    assert_eq!(
        fault(&[tileset(0, 2, [1, 1], &[]), TILEMAP.chunk(), CEL.tilemap(&[1])]),
        "layer \"a\": its tiles are in another file; embed the tileset"
    );
    assert_eq!(
        fault(&[Tag::chunk(&[TAG])]),
        "tag \"Walk\" (frames 1 to 3): it runs past the last frame"
    );
    assert_eq!(refusal(INDEXED, &[&[]]), "frame 1: it has indexed colours, but no palette");
}

#[test]
fn a_small_file_that_asks_for_too_much_is_refused_before_it_is_unpacked() {
    let large = Header { size: [8000; 2], ..COMPOSITED };
    let groups = |depth, cel_size| {
        let mut chunks: Vec<_> = (0..depth).map(|level| Layer { level, ..GROUP }.chunk()).collect();
        chunks.push(Layer { level: depth, ..LAYER }.chunk());
        chunks.push(Cel { layer: depth, ..CEL }.image(cel_size, &[]));
        chunks
    };
    let tiles =
        [tileset(EMBEDDED, u32::MAX, [u16::MAX; 2], &[]), TILEMAP.chunk(), CEL.tilemap(&[1])];
    let many_layers = vec![LAYER.chunk(); 1001];
    let many_frames: Vec<_> = [&many_layers[..]].into_iter().chain([&[][..]; 999]).collect();
    for (message, limit) in [
        (refusal(large, &[&[], &[]]), "its frames may have 64000000 pixels"),
        (refusal(RGBA, &[&groups(0, [u16::MAX; 2])]), "its cels may have 256000000 pixels"),
        (refusal(large, &[&groups(2, large.size)]), "the groups around a layer may have 64000000"),
        (refusal(COMPOSITED, &[&groups(5000, [1, 1])]), "its groups may be 64 deep"),
        (refusal(RGBA, &[&tiles]), "its tilesets may have 64000000 pixels"),
        (refusal(RGBA, &many_frames), "a file may have 1000000 cels"),
    ] {
        assert!(message.contains(limit), "{message}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn real_files_have_the_frames_and_layers_that_their_table_gives() {
    let folder = project_path("../shared/corpus/sprites");
    let table = std::fs::read_to_string(folder.join("expected.tsv")).unwrap();
    assert_eq!(table.lines().count(), 5);
    for row in table.lines().skip(1).map(|row| row.split('\t').collect::<Vec<_>>()) {
        let file = std::fs::read(folder.join(row[0])).unwrap();
        let Sprite { size, depth, layers, frames, tags, .. } = Sprite::read(&file).unwrap();
        let counts =
            [frames.len(), size.x as usize, size.y as usize, 8 * depth.bytes(), layers.len()];
        assert_eq!(counts.map(|it| it.to_string()), row[4..9], "{}", row[0]);
        let delays: Vec<_> = frames.iter().map(|it| it.milliseconds.to_string()).collect();
        assert_eq!((&*delays.join(","), tags.len()), (row[9], row[10].split(';').count()));
        assert_eq!(rendered(&file).len(), frames.len());
    }
}
