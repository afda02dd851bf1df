//! Lists bytecode beside the source that it came from.

use super::source::Sources;
use rheum_engine::game::Program;
use rheum_engine::game::program::Routine;
use rheum_engine::world::bytecode::Instruction;

/// The longest instruction: a command with three operands of two bytes.
const MAX_BYTES: usize = 7;

/// Lists every routine's bytecode beside its source. A built game has no sources, and then only the
/// lines' numbers are shown.
pub fn disassemble(program: &Program, sources: &Sources) -> String {
    let listings: Vec<_> = program
        .routines
        .iter()
        .map(|routine| listing(routine, program, sources).join("\n"))
        .collect();
    listings.join("\n\n")
}

fn listing(routine: &Routine, program: &Program, sources: &Sources) -> Vec<String> {
    let mut lines =
        vec![format!("{} ({}, {} bytes)", routine.title, routine.file, routine.code.len())];
    let (mut offset, mut last_line) = (0, None);
    while offset < routine.code.len() {
        let (start, number) = (offset, routine.line_at(offset));
        let decoded = Instruction::decode(&routine.code, &mut offset);
        let bytes: Vec<_> =
            routine.code[start..offset].iter().map(|byte| format!("{byte:02X}")).collect();
        let meaning = decoded
            .as_ref()
            .map_or_else(|error| format!("error: {error}"), |it| it.in_words(program));
        let source = (last_line.replace(number) != Some(number)).then(|| {
            format!(
                "{number:>4}: {}",
                sources.line(&routine.file, number).unwrap_or_default().trim()
            )
        });
        let line = format!(
            "  {start:04X}  {:1$} {meaning:40} {2}",
            bytes.join(" "),
            3 * MAX_BYTES,
            source.unwrap_or_default()
        );
        lines.push(line.trim_end().replace(char::is_control, " "));
        if decoded.is_err() {
            break;
        }
    }
    lines
}
