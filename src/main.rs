//! The `rheum` program.

fn main() -> std::process::ExitCode {
    rheum::run(&rheum::Plugs::default())
}
