#[derive(clap::Args)]
pub(super) struct Preview {}

impl Preview {
    pub(super) fn run(&self, _: &crate::Plugs) -> anyhow::Result<()> {
        anyhow::bail!("this command is not written yet")
    }
}
