//! Gives a program for Windows a game's name and icon.

use anyhow::{Context, Result};
use editpe::constants::{
    CODE_PAGE_ID_EN_US, IMAGE_SUBSYSTEM_WINDOWS_GUI, LANGUAGE_ID_EN_US, VS_FILE_DESCRIPTION,
    VS_PRODUCT_NAME,
};
use editpe::types::VersionU16;
use editpe::{Image, VersionInfo, VersionStringTable};
use rheum_engine::game::Game;

/// The sizes that Explorer asks for.
const ICON_SIDES: [u16; 4] = [256, 48, 32, 16];
/// The version resource counts its bytes in 16 bits.
const MAX_TITLE_CHARACTERS: usize = 200;

/// It also marks the program as one that needs no console window.
pub(super) fn rebranded(program: &[u8], game: &Game) -> Result<Vec<u8>> {
    let mut image = Image::parse(program).context("this program for Windows is damaged")?;
    let mut resources = image.resource_directory().cloned().unwrap_or_default();
    if let Some(icon) = ico_file(game) {
        resources.set_main_icon(&icon[..])?;
    }
    let title: String = game.program.title.chars().take(MAX_TITLE_CHARACTERS).collect();
    let names = VersionStringTable {
        key: format!("{LANGUAGE_ID_EN_US:04x}{CODE_PAGE_ID_EN_US:04x}"),
        strings: [VS_PRODUCT_NAME, VS_FILE_DESCRIPTION]
            .map(|it| (it.into(), title.clone()))
            .into_iter()
            .collect(),
    };
    let vars = vec![VersionU16 { major: LANGUAGE_ID_EN_US, minor: CODE_PAGE_ID_EN_US }];
    resources.set_version_info(&VersionInfo {
        strings: vec![names],
        vars,
        ..VersionInfo::default()
    })?;
    image.set_resource_directory(resources)?;
    image.set_subsystem(IMAGE_SUBSYSTEM_WINDOWS_GUI);
    Ok(image.data().into())
}

/// An ICO file of PNG pictures: a header, an entry of 16 bytes for each, and the pictures.
fn ico_file(game: &Game) -> Option<Vec<u8>> {
    let mut file = vec![0, 0, 1, 0, ICON_SIDES.len() as u8, 0];
    let (start, mut pictures) = (file.len() + 16 * ICON_SIDES.len(), Vec::new());
    for side in ICON_SIDES {
        let png = game.icon(side)?.to_png();
        // The width and height, with 0 for 256; no palette; one plane of 32 bits.
        file.extend([side as u8, side as u8, 0, 0, 1, 0, 32, 0]);
        file.extend(
            [png.len(), start + pictures.len()].map(|it| (it as u32).to_le_bytes()).concat(),
        );
        pictures.extend(png);
    }
    Some([file, pictures].concat())
}
